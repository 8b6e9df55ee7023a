//! Live cells on their way between sources, engines and files.

use std::cell::Cell;
use std::convert::Infallible;

use rustc_hash::FxHashSet;

use super::layers::{self, Layer};
use super::{Quadtree, Rect, StateRun, bits};
use crate::job::Progress;

/// A stretch of one row. Bit `i` of word `k` is the cell `(x + 64k + i, y)`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "described above")]
pub struct Span<'a> {
    pub x: i64,
    pub y: i64,
    pub bits: &'a [u64],
}

impl Span<'_> {
    /// From the first live cell to the last.
    #[inline]
    pub fn bounds(&self) -> Option<Rect> {
        let (first, last) = bits::extent(self.bits)?;
        Some(Rect { left: self.x + first as i64, top: self.y, right: self.x + last as i64, bottom: self.y })
    }
}

/// Anything that can list its live cells. They are streamed, so a large soup goes into a universe, and
/// a universe into a file, with no copy in between.
pub trait Cells {
    /// Visits spans that hold every live cell once, top to bottom and left to right, until `visit` fails.
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E>;

    /// How many [`layers`] the cells have. All else here speaks of layer 0, where dying cells count as live.
    fn layers(&self) -> usize {
        1
    }

    /// Visits the spans of any layer.
    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        if layer == 0 { self.try_for_each_span(visit) } else { Ok(()) }
    }

    /// Visits every span.
    fn for_each_span(&self, mut visit: impl FnMut(Span)) {
        let Ok(()) = self.try_for_each_span::<Infallible>(|span| {
            visit(span);
            Ok(())
        });
    }

    /// The smallest rectangle around the live cells.
    fn bounds(&self) -> Option<Rect> {
        let mut bounds: Option<Rect> = None;
        self.for_each_span(|span| bounds = bounds.into_iter().chain(span.bounds()).reduce(Rect::union));
        bounds
    }

    /// About how many blocks of 32 x 32 hold live cells, which tells what the cells cost to keep and to move.
    fn block_count(&self) -> u128 {
        let (mut blocks, mut strip, mut columns) = (0, 0, FxHashSet::default());
        self.for_each_span(|Span { x, y, bits }| {
            if std::mem::replace(&mut strip, y >> 5) != strip {
                columns = FxHashSet::default();
            }
            let halves = bits.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
            blocks +=
                (x >> 5..).zip(halves).filter(|&(column, half)| half != 0 && columns.insert(column)).count()
                    as u128;
        });
        blocks
    }

    /// The cells as a quadtree, if that is how they are kept. There may then be too many to visit.
    fn as_quadtree(&self) -> Option<&Quadtree> {
        None
    }
}

impl<C: Cells> Cells for &C {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        C::try_for_each_span(self, visit)
    }

    fn layers(&self) -> usize {
        C::layers(self)
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        C::try_for_each_span_in(self, layer, visit)
    }

    fn bounds(&self) -> Option<Rect> {
        C::bounds(self)
    }

    fn block_count(&self) -> u128 {
        C::block_count(self)
    }

    fn as_quadtree(&self) -> Option<&Quadtree> {
        C::as_quadtree(self)
    }
}

/// The cells that lie in a grid. A visit reports its progress, and ends early if it is cancelled.
pub(super) struct CroppedCells<'a, C> {
    cells: &'a C,
    rect: Rect,
    progress: &'a Progress,
    dropped: Cell<u128>,
}

impl<'a, C: Cells> CroppedCells<'a, C> {
    pub fn new(cells: &'a C, grid: Option<Rect>, progress: &'a Progress) -> Self {
        Self { cells, rect: grid.unwrap_or(Rect::ALL), progress, dropped: Cell::new(0) }
    }

    /// How many cells the last visit left out.
    pub fn dropped_count(&self) -> u128 {
        self.dropped.get()
    }
}

impl<C: Cells> Cells for CroppedCells<'_, C> {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        self.cells.layers()
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let (rect, mut outside) = (self.rect, 0);
        let visited = self.cells.try_for_each_span_in(layer, |span| {
            self.progress
                .report(span.y.abs_diff(rect.top), rect.bottom.abs_diff(rect.top))
                .map_err(|_| None)?;
            let Some(live) = span.bounds() else { return Ok(()) };
            if rect.contains_rect(live) {
                return visit(span).map_err(Some);
            }
            outside += u128::from(bits::count(span.bits));
            let Some(part) = live.intersection(rect) else { return Ok(()) };
            let starts = (part.left - span.x..=part.right - span.x).step_by(64);
            let mut bits: Vec<_> = starts.map(|start| bits::word_at(span.bits, start)).collect();
            bits::truncate(&mut bits, part.width() as usize);
            outside -= u128::from(bits::count(&bits));
            visit(Span { x: part.left, y: span.y, bits: &bits }).map_err(Some)
        });
        if layer == 0 {
            self.dropped.set(outside);
        }
        visited.or_else(|error| error.map_or(Ok(()), Err))
    }

    fn block_count(&self) -> u128 {
        self.cells.block_count().min(self.rect.block_count())
    }
}

/// Live cells kept in memory: about a bit a cell where they are dense, and nothing for the space
/// between them where they are not.
#[derive(Clone, Debug, Default)]
pub struct CellSet {
    spans: Vec<StoredSpan>,
    words: Vec<u64>,
    /// The layers after the first.
    age_layers: Vec<CellSet>,
}

/// A span whose words reach from `start` to the next span's.
#[derive(Clone, Copy, Debug)]
struct StoredSpan {
    x: i64,
    y: i64,
    start: usize,
}

/// A gap of more cells than this takes more room than a new span.
const MAX_GAP: u64 = 8 * size_of::<StoredSpan>() as u64;

impl CellSet {
    /// A copy of `cells`.
    pub fn from_cells(cells: &impl Cells) -> Self {
        let ages = (1..cells.layers()).map(|layer| Self::from_first_layer(&Layer(cells, layer))).collect();
        Self { age_layers: ages, ..Self::from_first_layer(cells) }
    }

    fn from_first_layer(cells: &impl Cells) -> Self {
        let mut set = Self::default();
        cells.for_each_span(|Span { x, y, bits }| {
            if let Some((first, last)) = bits::extent(bits) {
                set.spans.push(StoredSpan { x: x + (first / 64 * 64) as i64, y, start: set.words.len() });
                set.words.extend_from_slice(&bits[first / 64..=last / 64]);
            }
        });
        set
    }

    /// Adds `length` live cells from `(x, y)` rightwards. They must come after all that were added before.
    pub fn push_run(&mut self, x: i64, y: i64, length: usize) {
        let (words, first) = self.extend_last_span(x, y, length);
        bits::fill(words, first..first + length);
    }

    /// Likewise adds cells of any state.
    pub fn push(&mut self, StateRun { x, y, length, state }: StateRun) {
        let needed = (u8::BITS - state.saturating_sub(1).leading_zeros()) as usize;
        self.age_layers.resize(self.age_layers.len().max(needed), Self::default());
        for layer in (0..=needed).filter(|&layer| layers::has_state(layer, state)) {
            if layer == 0 { &mut *self } else { &mut self.age_layers[layer - 1] }.push_run(x, y, length);
        }
    }

    /// Likewise adds the cells of a word that is not empty.
    pub fn push_word(&mut self, x: i64, y: i64, word: u64) {
        let (x, word) = (x + i64::from(word.trailing_zeros()), word >> word.trailing_zeros());
        let (words, first) = self.extend_last_span(x, y, word.ilog2() as usize + 1);
        let shifted = u128::from(word) << (first % 64);
        words[first / 64..]
            .iter_mut()
            .zip([shifted as u64, (shifted >> 64) as u64])
            .for_each(|(word, cells)| *word |= cells);
    }

    /// The last span's words, made to end with `length` cells from `(x, y)`, and the first one's place in them.
    #[inline]
    fn extend_last_span(&mut self, x: i64, y: i64, length: usize) -> (&mut [u64], usize) {
        let near = |last: &&StoredSpan| {
            last.y == y && x.abs_diff(last.x) <= (self.words.len() - last.start) as u64 * 64 + MAX_GAP
        };
        let span = self.spans.last().filter(near).copied().unwrap_or_else(|| {
            let span = StoredSpan { x, y, start: self.words.len() };
            self.spans.push(span);
            span
        });
        let first = (x - span.x) as usize;
        self.words.resize(span.start + (first + length).div_ceil(64), 0);
        (&mut self.words[span.start..], first)
    }

    /// The 64 cells from `(x, y)` rightwards.
    pub fn word_at(&self, x: i64, y: i64) -> u64 {
        let last = self.spans.partition_point(|span| (span.y, span.x) <= (y, x.saturating_add(63)));
        let mut word = 0;
        for (index, span) in self.spans[..last].iter().enumerate().rev().take_while(|(_, span)| span.y == y) {
            let end = self.spans.get(index + 1).map_or(self.words.len(), |next| next.start);
            word |= bits::word_at(&self.words[span.start..end], x.saturating_sub(span.x));
            if span.x <= x {
                break;
            }
        }
        word
    }

    /// Moves the cells, which stay within the range of coordinates.
    pub fn shift(&mut self, [across, down]: [i128; 2]) {
        for span in &mut self.spans {
            (span.x, span.y) = (span.x.wrapping_add(across as i64), span.y.wrapping_add(down as i64));
        }
        self.age_layers.iter_mut().for_each(|layer| layer.shift([across, down]));
    }

    /// The memory that the cells take.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.spans[..]) + size_of_val(&self.words[..])) as u64
            + self.age_layers.iter().map(Self::bytes).sum::<u64>()
    }
}

/// From cells in any order, which may repeat.
impl FromIterator<(i64, i64)> for CellSet {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Self {
        let (mut set, mut cells) = (Self::default(), Vec::from_iter(cells));
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.into_iter().for_each(|(x, y)| set.push_run(x, y, 1));
        set
    }
}

impl Cells for CellSet {
    fn try_for_each_span<E>(&self, mut visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        let ends = self.spans.iter().skip(1).map(|next| next.start).chain([self.words.len()]);
        let mut spans = self.spans.iter().zip(ends);
        spans.try_for_each(|(span, end)| {
            visit(Span { x: span.x, y: span.y, bits: &self.words[span.start..end] })
        })
    }

    fn layers(&self) -> usize {
        1 + self.age_layers.len()
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let set = if layer == 0 { Some(self) } else { self.age_layers.get(layer - 1) };
        set.map_or(Ok(()), |set| set.try_for_each_span(visit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::reference::live_cells;

    #[test]
    fn far_apart_cells_take_no_room_between_them() {
        let mut set = CellSet::default();
        set.push_run(-3, 0, 2);
        set.push_run(70, 0, 1);
        set.push_run(3_000_000_000, 0, 1);
        set.push_run(5, 2_000_000_000, 1);
        assert_eq!(live_cells(&set), [(-3, 0), (-2, 0), (70, 0), (3_000_000_000, 0), (5, 2_000_000_000)]);
        assert_eq!(
            set.bounds(),
            Some(Rect { left: -3, top: 0, right: 3_000_000_000, bottom: 2_000_000_000 })
        );
        assert!(set.bytes() < 200);
        assert_eq!(live_cells(&CellSet::from_cells(&set)), live_cells(&set));
    }
}
