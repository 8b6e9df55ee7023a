//! Turns and mirrors a quadtree, with work in proportion to its distinct blocks.

use std::array::from_fn;

use super::{Leaf, Quadtree};
use crate::life::{Limits, OutOfMemory};

/// One of the eight ways to lay a square on itself: x and y may be exchanged, and then either may be negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "described above")]
pub struct Orientation {
    pub swaps: bool,
    pub negates: [bool; 2],
}

impl Orientation {
    /// Where a point goes.
    pub fn apply(self, [x, y]: [i128; 2]) -> [i128; 2] {
        let point = if self.swaps { [y, x] } else { [x, y] };
        from_fn(|axis| if self.negates[axis] { -point[axis] } else { point[axis] })
    }

    /// Where a cell of a square comes from.
    fn source_of(self, cell: [usize; 2], side: usize) -> [usize; 2] {
        let [x, y] = from_fn(|axis| if self.negates[axis] { side - 1 - cell[axis] } else { cell[axis] });
        if self.swaps { [y, x] } else { [x, y] }
    }
}

impl Quadtree {
    /// Turns the cells about the origin and then moves them. They end within the range of coordinates.
    pub fn orient(
        &mut self,
        orientation: Orientation,
        by: [i128; 2],
        limits: Limits,
    ) -> Result<(), OutOfMemory> {
        let order = from_fn(|at| {
            let [x, y] = orientation.source_of([at % 2, at / 2], 2);
            2 * y + x
        });
        self.map_blocks(order, limits, |store, id| {
            store.combine([id], &|[leaf]| oriented_leaf(leaf, orientation))
        })?;
        // Blocks turn about the middle of the root. In halves of a cell, it lies here from the origin.
        let middle = [-1, 1];
        let turned = orientation.apply(middle);
        self.shift(from_fn(|axis| by[axis] + (turned[axis] - middle[axis]) / 2), limits)
    }
}

fn oriented_leaf(leaf: &Leaf, orientation: Orientation) -> Leaf {
    let mut turned = Leaf::default();
    for row in 0..32 {
        for column in 0..32 {
            let [x, y] = orientation.source_of([column, row], 32);
            turned.add(row, (leaf.row(y) >> x & 1) << column);
        }
    }
    turned
}
