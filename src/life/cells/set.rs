//! Cells kept in memory row by row, and the runs of one state that go into and come out of them.

use super::{Cells, Layer, Span};
use crate::life::layers::{self, MAX_LAYERS, state_from_layers};
use crate::life::{bits, live_runs};

/// Cells of one state, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct StateRun {
    pub x: i64,
    pub y: i64,
    pub length: usize,
    pub state: u8,
}

impl StateRun {
    /// Visits the cells that are not dead, in reading order. One run may continue another.
    #[inline]
    pub fn try_for_each<E>(
        cells: &impl Cells,
        mut visit: impl FnMut(StateRun) -> Result<(), E>,
    ) -> Result<(), E> {
        let age_layers =
            Vec::from_iter((1..cells.layers()).map(|layer| CellSet::from_cells(&Layer(cells, layer))));
        cells.try_for_each_span(|Span { x, y, bits }| {
            if age_layers.is_empty() {
                return live_runs(bits).try_for_each(|run| {
                    visit(StateRun { x: x + run.start as i64, y, length: run.len(), state: 1 })
                });
            }
            for (index, &word) in bits.iter().enumerate().filter(|(_, word)| **word != 0) {
                let x = x + 64 * index as i64;
                let mut words = [word; MAX_LAYERS];
                words[1..]
                    .iter_mut()
                    .zip(&age_layers)
                    .for_each(|(word, age_layers)| *word = age_layers.word_at(x, y));
                for at in bits::set_bits(word) {
                    let state = state_from_layers(1 + age_layers.len(), |layer| words[layer] >> at & 1 == 1);
                    visit(StateRun { x: x + i64::from(at), y, length: 1, state })?;
                }
            }
            Ok(())
        })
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
    /// Live cells as `(x, y)`, in any order and perhaps more than once.
    pub fn from_coordinates(cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.dedup();
        let mut set = Self::default();
        for (x, y) in cells {
            set.push_run(x, y, 1);
        }
        set
    }

    /// A copy of `cells`.
    pub fn from_cells(cells: &impl Cells) -> Self {
        let age_layers =
            (1..cells.layers()).map(|layer| Self::from_first_layer(&Layer(cells, layer))).collect();
        Self { age_layers, ..Self::from_first_layer(cells) }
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

    /// Adds cells of any state. They must come after all that were added before.
    pub fn push(&mut self, StateRun { x, y, length, state }: StateRun) {
        let needed = (u8::BITS - state.saturating_sub(1).leading_zeros()) as usize;
        self.age_layers.resize(self.age_layers.len().max(needed), Self::default());
        for layer in (0..=needed).filter(|&layer| layers::has_state(layer, state)) {
            if layer == 0 { &mut *self } else { &mut self.age_layers[layer - 1] }.push_run(x, y, length);
        }
    }

    /// Adds the live cells of a word that is not empty. They must come after all that were added before.
    pub fn push_word(&mut self, x: i64, y: i64, word: u64) {
        let x = x + i64::from(word.trailing_zeros());
        let word = word >> word.trailing_zeros();
        let (words, first) = self.extend_last_span(x, y, word.ilog2() as usize + 1);
        let shifted = u128::from(word) << (first % 64);
        words[first / 64..]
            .iter_mut()
            .zip([shifted as u64, (shifted >> 64) as u64])
            .for_each(|(word, cells)| *word |= cells);
    }

    /// The last span's words, made to end with `length` cells from `(x, y)`, and the first one's index in them.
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
            span.x = span.x.wrapping_add(across as i64);
            span.y = span.y.wrapping_add(down as i64);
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
        let mut set = Self::default();
        let mut cells = Vec::from_iter(cells);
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
    use crate::life::Rect;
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
