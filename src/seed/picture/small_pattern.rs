//! Patterns of a few dozen cells as sorted lists, from which the tables of tiles and collisions are worked out.

use crate::life::BitRule;

/// A position or an offset: x, then y.
pub type Point = [i32; 2];

/// The cells of rows that are written with `o` for alive and `/` between them.
pub fn parse(rows: &str) -> Vec<Point> {
    let mut cells = Vec::new();
    for (y, row) in (0..).zip(rows.split('/')) {
        cells.extend((0..).zip(row.bytes()).filter(|&(_, mark)| mark == b'o').map(|(x, _)| [x, y]));
    }
    sorted(cells)
}

/// The cells in order, each once.
pub fn sorted(cells: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    cells.dedup();
    cells
}

pub fn shifted(cells: &[Point], [across, down]: Point) -> Vec<Point> {
    cells.iter().map(|&[x, y]| [x + across, y + down]).collect()
}

/// The next generation under a two-state rule without B0.
pub fn step(cells: &[Point], rule: BitRule) -> Vec<Point> {
    let mut bits = Vec::new();
    for &[x, y] in cells {
        // A rule reads the nine cells from the high bit down.
        bits.extend((0..9).map(|bit| ([x + bit % 3 - 1, y + bit / 3 - 1], 1_u16 << bit)));
    }
    bits.sort_unstable();
    let neighbourhoods = bits.chunk_by(|(a, _), (b, _)| a == b);
    let living = neighbourhoods.filter(|bits| rule.lives(bits.iter().map(|&(_, bit)| bit).sum()));
    living.map(|bits| bits[0]).map(|(cell, _)| cell).collect()
}

/// Whether two cells have a neighbour in common. Patterns without such a pair cannot affect each other.
pub fn are_near([x, y]: Point, [other_x, other_y]: Point) -> bool {
    (x - other_x).abs() <= 2 && (y - other_y).abs() <= 2
}

/// The least and the greatest coordinates of some cells.
pub fn corners(cells: &[Point]) -> [Point; 2] {
    let along = |axis: usize| cells.iter().map(move |cell| cell[axis]);
    let least = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let greatest = [0, 1].map(|axis| along(axis).max().unwrap_or(0));
    [least, greatest]
}

/// One of the eight ways to turn and mirror a square.
#[derive(Clone, Copy)]
pub struct Orientation {
    swaps_axes: bool,
    mirrors: [bool; 2],
}

impl Orientation {
    /// Those that do not mirror.
    pub const ROTATIONS: [Self; 4] = [
        Self { swaps_axes: false, mirrors: [false, false] },
        Self { swaps_axes: false, mirrors: [true, true] },
        Self { swaps_axes: true, mirrors: [true, false] },
        Self { swaps_axes: true, mirrors: [false, true] },
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { swaps_axes: bits & 4 != 0, mirrors: [bits & 1 != 0, bits & 2 != 0] })
    }

    /// Where a cell goes, if the square reaches from 0 to `last` each way.
    pub fn apply(self, [x, y]: Point, last: i32) -> Point {
        let cell = if self.swaps_axes { [y, x] } else { [x, y] };
        [0, 1].map(|axis| if self.mirrors[axis] { last - cell[axis] } else { cell[axis] })
    }
}
