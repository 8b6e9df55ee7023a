//! One tile: where it lies, how its cells are kept, and how it takes a step.
//!
//! A tile owns 48 x 48 cells, in the middle of a square of 64 x 64. The halo around them is kept empty. For
//! a step it is filled from the eight neighbours, which is enough for eight generations.
//!
//! ```text
//!               bits 0..8 |  8..56  | 56..64
//! rows  0..8         NW   |    N    |   NE
//! rows  8..56        W    |  owned  |   E
//! rows 56..64        SW   |    S    |   SE
//! ```
//!
//! A row is one word, so the kernel never carries a bit from one word to another. With the halo empty, a row
//! is gathered from three tiles by two shifts of 48 and no mask.

use std::array::from_fn;

use crate::life::Rect;
use crate::life::kernel::{Square, SquareRing};

pub const SIDE: i64 = 48;
pub const HALO: i64 = 8;

/// The bits of a row that the tile owns.
const OWNED_BITS: u64 = ((1 << SIDE) - 1) << HALO;

/// Some of the 3 x 3 tiles around one, as bits in reading order, which is that of a tile's list of neighbours.
///
/// ```text
/// 0 1 2
/// 3 4 5      4 is the tile itself, and 8 - n lies opposite n
/// 6 7 8
/// ```
pub type TileMask = u16;
pub const CENTRE: usize = 4;
pub const ALL_TILES: TileMask = 0x1FF;

/// A tile's column and row.
pub type TileKey = (i64, i64);

/// The tile of a cell.
#[inline]
pub fn key_of(x: i64, y: i64) -> TileKey {
    (x.div_euclid(SIDE), y.div_euclid(SIDE))
}

/// The tile of a cell, and the cell's column and row in that tile's square.
#[inline]
pub fn locate(x: i64, y: i64) -> (TileKey, usize, usize) {
    (key_of(x, y), (x.rem_euclid(SIDE) + HALO) as usize, (y.rem_euclid(SIDE) + HALO) as usize)
}

/// The cells that a tile owns.
pub fn rect_of((column, row): TileKey) -> Rect {
    let (left, top) = (column * SIDE, row * SIDE);
    Rect { left, top, right: left + SIDE - 1, bottom: top + SIDE - 1 }
}

pub fn neighbour_key((column, row): TileKey, direction: usize) -> TileKey {
    (column + direction as i64 % 3 - 1, row + direction as i64 / 3 - 1)
}

/// Makes a tile's square with its halo filled, from the 3 x 3 tiles around it.
#[inline(always)]
pub fn gather(neighbours: [&Square; 9], square: &mut Square) {
    let across = |first: usize, index: usize, lane: usize| {
        neighbours[first].0[index][lane] >> SIDE
            | neighbours[first + 1].0[index][lane]
            | neighbours[first + 2].0[index][lane] << SIDE
    };
    for index in 0..16 {
        square.0[index] = from_fn(|lane| across(3, index, lane));
    }
    for index in 0..8 {
        square.0[index][0] = across(0, index, 3);
        square.0[index + 8][3] = across(6, index + 8, 0);
    }
}

/// The cells that any tile owns.
pub static OWNED_CELLS: Square = {
    let mut square = Square([[OWNED_BITS; 4]; 16]);
    let mut index = 0;
    while index < 8 {
        square.0[index][0] = 0;
        square.0[index + 8][3] = 0;
        index += 1;
    }
    square
};

/// The tiles whose squares hold any of the cells that one tile owns, given by index and lane.
#[inline(always)]
pub fn affected_tiles(cells: impl Fn(usize, usize) -> u64) -> TileMask {
    let mut upper = [0; 4];
    let mut lower = [0; 4];
    for index in 0..8 {
        upper = from_fn(|lane| upper[lane] | cells(index, lane));
        lower = from_fn(|lane| lower[lane] | cells(index + 8, lane));
    }
    let anywhere = upper.iter().chain(&lower).fold(0, |all, word| all | word);
    let sideways = |row: u64| {
        TileMask::from(row << SIDE != 0)
            | TileMask::from(row != 0) << 1
            | TileMask::from(row >> SIDE != 0) << 2
    };
    sideways(lower[0]) | sideways(anywhere) << 3 | sideways(upper[3]) << 6
}

/// What a step made of a tile.
#[derive(Clone, Copy, Default)]
pub struct StepResult {
    /// The tiles that can see a cell which differs from two generations ago.
    pub to_wake: TileMask,
    pub is_empty: bool,
    /// A tile that stays awake for another long step has no use for the generation before, and saves the copy.
    pub has_before: bool,
    pub now: Square,
    pub before: Square,
}

impl StepResult {
    /// Takes the cells in `owned` from a ring that has run for `depth` generations.
    #[inline(always)]
    pub fn read_from(&mut self, ring: &SquareRing, depth: usize, owned: &Square) {
        let now = &ring[depth % 3].0;
        let before = &ring[(depth + 2) % 3].0;
        let earlier = &ring[(depth + 1) % 3].0;
        self.to_wake = affected_tiles(
            #[inline(always)]
            |index, lane| (now[index][lane] ^ earlier[index][lane]) & owned.0[index][lane],
        );
        self.has_before = self.to_wake == 0 || depth < HALO as usize;
        let mut any = [0; 4];
        let length = if self.has_before { 2 } else { 1 };
        for (to, from) in [(&mut self.now, now), (&mut self.before, before)].into_iter().take(length) {
            for ((to, from), owned) in to.0.iter_mut().zip(from).zip(&owned.0) {
                *to = from_fn(|lane| from[lane] & owned[lane]);
                any = from_fn(|lane| any[lane] | to[lane]);
            }
        }
        self.is_empty = self.has_before && any == [0; 4];
    }
}
