//! Cells at one byte each, in square tiles wherever any is not dead.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::life::{Cells, Limits, OutOfMemory, Rect, Span, TexelPlotter, Topology, Viewport, layers};

/// A tile's row and column, so that the natural order is the reading order.
pub type TileKey = (i64, i64);

/// What a tile takes beside its cells, in the tables that list it.
const TILE_OVERHEAD: u64 = 256;

/// Where the tiles lie.
#[derive(Clone, Copy)]
pub struct TileLayout {
    /// A tile's side is `2^level`.
    pub level: u32,
    /// The first cell of tile (0, 0): the grid's corner, so that as few tiles as possible cover it.
    origin: [i64; 2],
}

impl TileLayout {
    fn side(self) -> usize {
        1 << self.level
    }

    pub fn tile_bytes(self) -> u64 {
        (1 << (2 * self.level)) + TILE_OVERHEAD
    }

    fn key_of(self, x: i64, y: i64) -> TileKey {
        let [left, top] = self.origin;
        (y.saturating_sub(top) >> self.level, x.saturating_sub(left) >> self.level)
    }

    fn rect_of(self, (row, column): TileKey) -> Rect {
        let left = (column << self.level) + self.origin[0];
        let top = (row << self.level) + self.origin[1];
        let last = self.side() as i64 - 1;
        Rect { left, top, right: left + last, bottom: top + last }
    }

    /// The parts of a rectangle within the grid, tile by tile.
    pub fn split(self, rect: Rect) -> impl Iterator<Item = (TileKey, Rect)> {
        let (top, left) = self.key_of(rect.left, rect.top);
        let (bottom, right) = self.key_of(rect.right, rect.bottom);
        let keys = Rect { left, top, right, bottom }.cells().map(|(column, row)| (row, column));
        keys.filter_map(move |key| Some((key, self.rect_of(key).intersection(rect)?)))
    }

    /// Where each row of a rectangle lies among the cells of its tile.
    #[inline(always)]
    fn rows(self, key: TileKey, part: Rect) -> impl Iterator<Item = Range<usize>> {
        let tile = self.rect_of(key);
        let first = ((part.top - tile.top) as usize) * self.side() + (part.left - tile.left) as usize;
        let width = part.width() as usize;
        (first..).step_by(self.side()).take(part.height() as usize).map(move |start| start..start + width)
    }
}

pub struct TileGrid {
    pub(super) layout: TileLayout,
    layers: usize,
    tiles: FxHashMap<TileKey, Box<[u8]>>,
}

/// The cells of up to 64 states that pass a test, as bits.
#[inline(always)]
fn to_word(states: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    states.iter().rev().fold(0, |word, &state| word << 1 | u64::from(test(state)))
}

#[inline(always)]
fn is_empty(states: &[u8]) -> bool {
    states.chunks(64).all(|chunk| chunk.iter().fold(0, |any, state| any | state) == 0)
}

/// Copies the first `width` cells of each row. Rows are too short to be worth a call each, so they are copied as two
/// pieces that may overlap.
#[inline(always)]
fn copy_rows<'a>(rows: impl Iterator<Item = (&'a mut [u8], &'a [u8])>, width: usize) {
    #[inline(always)]
    fn in_pieces<'a, const N: usize>(rows: impl Iterator<Item = (&'a mut [u8], &'a [u8])>, width: usize) {
        for (to, from) in rows {
            let (to, from) = (&mut to[..width], &from[..width]);
            to[..N].copy_from_slice(&from[..N]);
            to[width - N..].copy_from_slice(&from[width - N..]);
        }
    }
    match width {
        1..=2 => in_pieces::<1>(rows, width),
        3..=4 => in_pieces::<2>(rows, width),
        5..=8 => in_pieces::<4>(rows, width),
        9..=16 => in_pieces::<8>(rows, width),
        17..=32 => in_pieces::<16>(rows, width),
        33..=64 => in_pieces::<32>(rows, width),
        65..=128 => in_pieces::<64>(rows, width),
        _ => rows.for_each(|(to, from)| to[..width].copy_from_slice(&from[..width])),
    }
}

impl TileGrid {
    pub(super) fn new(level: u32, layers: usize, topology: Option<Topology>) -> Self {
        let corner = Topology::rect_or_else(topology, || Rect::cell(0, 0));
        Self {
            layout: TileLayout { level, origin: [corner.left, corner.top] },
            layers,
            tiles: FxHashMap::default(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * self.layout.tile_bytes()
    }

    fn tile_mut(&mut self, key: TileKey) -> &mut [u8] {
        let area = self.layout.side().pow(2);
        self.tiles.entry(key).or_insert_with(|| vec![0; area].into())
    }

    fn index_of(&self, key: TileKey, x: i64, y: i64) -> usize {
        let tile = self.layout.rect_of(key);
        ((y - tile.top) as usize) * self.layout.side() + (x - tile.left) as usize
    }

    /// Adds cells where all are dead.
    pub(super) fn add(&mut self, cells: &impl Cells, limits: Limits) -> Result<(), OutOfMemory> {
        for layer in 0..cells.layers().min(self.layers) {
            cells.try_for_each_span_in(layer, |span| {
                for (index, &word) in (0..).zip(span.bits).filter(|(_, word)| **word != 0) {
                    let first = span.x + 64 * index;
                    let [left, right] =
                        [word.trailing_zeros(), word.ilog2()].map(|bit| first + i64::from(bit));
                    for (key, part) in self.layout.split(Rect { left, right, top: span.y, bottom: span.y }) {
                        let start = self.index_of(key, part.left, part.top);
                        let cells = word >> (part.left - first);
                        for (bit, state) in
                            self.tile_mut(key)[start..][..part.width() as usize].iter_mut().enumerate()
                        {
                            *state += layers::weight(layer) * (cells >> bit & 1) as u8;
                        }
                        limits.check_usage(self.bytes())?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    pub fn cell(&self, x: i64, y: i64) -> u8 {
        let key = self.layout.key_of(x, y);
        self.tiles.get(&key).map_or(0, |tile| tile[self.index_of(key, x, y)])
    }

    pub(super) fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        let key = self.layout.key_of(x, y);
        let index = self.index_of(key, x, y);
        self.tile_mut(key)[index] = state;
    }

    pub(super) fn has_tile(&self, key: TileKey) -> bool {
        self.tiles.contains_key(&key)
    }

    /// Copies the cells of a rectangle within the grid over rows of zeros that are `stride` apart.
    pub(super) fn read(&self, rect: Rect, into: &mut [u8], stride: usize) {
        for (key, part) in self.layout.split(rect) {
            let Some(tile) = self.tiles.get(&key) else { continue };
            let start = (part.top - rect.top) as usize * stride + (part.left - rect.left) as usize;
            let rows = tile[self.index_of(key, part.left, part.top)..].chunks(self.layout.side());
            copy_rows(
                into[start..].chunks_mut(stride).zip(rows).take(part.height() as usize),
                part.width() as usize,
            );
        }
    }

    /// Overwrites a part of one tile with rows that are `stride` apart.
    pub(super) fn write(&mut self, key: TileKey, part: Rect, from: &[u8], stride: usize) {
        let start = self.index_of(key, part.left, part.top);
        let side = self.layout.side();
        let rows = self.tile_mut(key)[start..].chunks_mut(side);
        copy_rows(rows.zip(from.chunks(stride)).take(part.height() as usize), part.width() as usize);
    }

    pub(super) fn remove_if_empty(&mut self, key: TileKey) {
        if self.tiles.get(&key).is_some_and(|tile| is_empty(tile)) {
            self.tiles.remove(&key);
        }
    }

    /// For each tile, the rectangle around the cells that are not dead.
    pub(super) fn occupied_rects(&self) -> impl Iterator<Item = Rect> {
        let side = self.layout.side();
        self.tiles.iter().filter_map(move |(&key, tile)| {
            let top = tile.chunks(side).position(|row| !is_empty(row))?;
            let bottom = tile.chunks(side).rposition(|row| !is_empty(row))?;
            let mut columns = vec![0; side];
            for row in tile[top * side..(bottom + 1) * side].chunks(side) {
                for (column, state) in columns.iter_mut().zip(row) {
                    *column |= state;
                }
            }
            let left = columns.iter().position(|&column| column != 0)?;
            let right = columns.iter().rposition(|&column| column != 0)?;
            let within =
                Rect { left: left as i64, top: top as i64, right: right as i64, bottom: bottom as i64 };
            let corner = self.layout.rect_of(key);
            Some(within.moved([corner.left, corner.top]))
        })
    }

    /// The number of cells whose state passes a test.
    #[inline(always)]
    pub fn count(&self, test: impl Fn(u8) -> bool) -> u128 {
        let count_chunk =
            |chunk: &[u8]| chunk.iter().fold(0u8, |count, &state| count + u8::from(test(state)));
        self.tiles
            .values()
            .flat_map(|tile| tile.chunks(128))
            .map(|chunk| u64::from(count_chunk(chunk)))
            .sum::<u64>()
            .into()
    }

    pub fn population(&self) -> u128 {
        self.count(|state| state != 0)
    }

    /// `texels` is all zeros. See [`crate::life::Universe::draw`].
    pub fn draw(&self, view: &Viewport, texels: &mut [u8]) {
        let Some(visible) = view.cells() else { return };
        let parts = self
            .tiles
            .iter()
            .filter_map(|(&key, tile)| Some((key, tile, self.layout.rect_of(key).intersection(visible)?)));
        if view.level == 0 {
            for (_, _, part) in parts {
                let start = (part.top - view.top) as usize * view.width + (part.left - view.left) as usize;
                self.read(part, &mut texels[start..], view.width);
            }
            return;
        }
        let mut plotter = TexelPlotter::new(view, texels);
        for (key, tile, part) in parts {
            for (y, row) in (part.top..=part.bottom).zip(self.layout.rows(key, part)) {
                for (index, states) in (0..).zip(tile[row].chunks(64)).filter(|(_, states)| !is_empty(states))
                {
                    plotter.add(0, part.left + 64 * index, y, to_word(states, |state| state != 0));
                }
            }
        }
        plotter.finish();
    }
}

impl Cells for TileGrid {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        self.layers
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let side = self.layout.side();
        let mut tiles = Vec::from_iter(&self.tiles);
        tiles.sort_unstable_by_key(|&(&key, _)| key);
        let mut words = Vec::new();
        for strip in tiles.chunk_by(|((row, _), _), ((next_row, _), _)| row == next_row) {
            for line in 0..side {
                for &(&key, tile) in strip {
                    let row = &tile[line * side..][..side];
                    if !is_empty(row) {
                        words.clear();
                        words.extend(
                            row.chunks(64)
                                .map(|states| to_word(states, |state| layers::has_state(layer, state))),
                        );
                        let corner = self.layout.rect_of(key);
                        visit(Span { x: corner.left, y: corner.top + line as i64, bits: &words })?;
                    }
                }
            }
        }
        Ok(())
    }

    fn bounds(&self) -> Option<Rect> {
        self.occupied_rects().reduce(Rect::union)
    }

    fn block_count(&self) -> u128 {
        self.occupied_rects().map(Rect::block_count).sum()
    }
}
