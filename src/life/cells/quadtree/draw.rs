//! Draws a viewport from a quadtree, with work in proportion to the texels and never to the population.

use super::read::CountMemo;
use super::{BlockId, EMPTY, LEAF_LEVEL, Quadtree, root_corner};
use crate::life::{Rect, TexelPlotter, Viewport, density};

/// Up to this level, walking a block's last row is quicker than looking its count up.
const MAX_UNMEMOISED_LEVEL: u32 = LEAF_LEVEL + 2;

/// The cells that a block hands down to the texel below its own.
#[derive(Clone, Copy, Default)]
struct Carry {
    /// The row of texels that they belong to.
    row: i64,
    count: u128,
}

impl Quadtree {
    /// `texels` is all zeros. See [`crate::life::Universe::draw`].
    pub fn draw(&self, view: &Viewport, texels: &mut [u8]) {
        let Some(visible) = view.cells() else { return };
        if view.level >= LEAF_LEVEL {
            return self.draw_blocks(view, visible, texels);
        }
        let mut plotter = TexelPlotter::new(view, texels);
        for layer in 0..view.visible_layers(self.layers) {
            self.for_each_row_in(layer, visible, |x, y, row| plotter.add(layer, x, y, row.into()));
        }
        plotter.finish();
    }

    /// Draws texels that are as large as a block. Blocks lie one row of cells lower than texels, so a texel is
    /// its block without the last row, plus the last row of the block above. The walk goes down each column
    /// in order, so one carry a column is enough.
    fn draw_blocks(&self, view: &Viewport, visible: Rect, texels: &mut [u8]) {
        let mut large_counts = CountMemo::default();
        let mut last_row_counts = CountMemo::default();
        let mut carries = vec![Carry::default(); view.width];
        let mut draw_block = |id: BlockId, level: u32, [x, y]: [i128; 2]| {
            let column = ((x >> view.level) as i64 - view.left) as usize;
            let row = ((y - 1) >> view.level) as i64 - view.top;
            // A quarter of a small root may end before its texel does.
            let reaches_next_texel = level == view.level || y < 0;
            let handed_down =
                if reaches_next_texel { self.count_last_row(id, level, &mut last_row_counts) } else { 0 };
            let carry = &mut carries[column];
            if row >= 0 {
                let own = self.count(id, level, &mut large_counts) - handed_down;
                let from_above = if carry.row == row { carry.count } else { 0 };
                texels[row as usize * view.width + column] =
                    density(own.saturating_add(from_above), view.level);
            }
            if handed_down > 0 && row + 1 < view.height as i64 {
                // The block below draws this texel again, unless it is empty.
                texels[(row + 1) as usize * view.width + column] = density(handed_down, view.level);
                *carry = Carry { row: row + 1, count: handed_down };
            }
        };
        self.walk(self.root, self.level, root_corner(self.level), (visible, view.level), &mut draw_block);
    }

    /// The live cells in a block's last row.
    fn count_last_row(&self, id: BlockId, level: u32, memo: &mut CountMemo) -> u128 {
        if id == EMPTY {
            return 0;
        } else if level == LEAF_LEVEL {
            return self.store.leaf(id).row(31).count_ones().into();
        }
        let [_, _, south_west, south_east] = self.store.quarters(id);
        let is_memoised = level > MAX_UNMEMOISED_LEVEL && [south_west, south_east] != [EMPTY; 2];
        if is_memoised && let Some(&count) = memo.get(&id) {
            return count;
        }
        let count = self.count_last_row(south_west, level - 1, memo)
            + self.count_last_row(south_east, level - 1, memo);
        if is_memoised {
            memo.insert(id, count);
        }
        count
    }
}
