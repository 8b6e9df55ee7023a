//! Moves a quadtree by any distance, with work in proportion to its distinct neighbourhoods of blocks.

use rustc_hash::FxHashMap;

use super::{BlockId, EMPTY, LEAF_LEVEL, Leaf, Quadtree, Store};
use crate::life::{Limits, OutOfMemory};

impl Quadtree {
    /// Moves the cells, which stay within the range of coordinates.
    pub fn shift(&mut self, by: [i128; 2], limits: Limits) -> Result<(), OutOfMemory> {
        let farthest = by[0].unsigned_abs().max(by[1].unsigned_abs()).max(1);
        let level = self.level.max(farthest.ilog2() + 2) + 1;
        self.grow_to(level + 1);
        let quarters = self.store.quarters(self.root);
        let offset = by.map(|by| (1 << (level - 1)) - by);
        let mut shifter = Shifter { store: &mut self.store, offset, limits, memo: FxHashMap::default() };
        self.root = shifter.cut(quarters, level)?;
        self.level = level;
        self.shrink();
        Ok(())
    }
}

/// Cuts a block out of four of its own size. The offset is the same throughout a level, so each four are cut once.
struct Shifter<'a> {
    store: &'a mut Store,
    offset: [i128; 2],
    limits: Limits,
    memo: FxHashMap<[BlockId; 4], BlockId>,
}

impl Shifter<'_> {
    fn cut(&mut self, four: [BlockId; 4], level: u32) -> Result<BlockId, OutOfMemory> {
        if let Some(id) = self.memo.get(&four).copied().or((four == [EMPTY; 4]).then_some(EMPTY)) {
            return Ok(id);
        }
        let id = if level == LEAF_LEVEL {
            let [x, y] = self.offset.map(|offset| offset as usize % 32);
            self.store.combine(four, &|four| {
                let mut leaf = Leaf::default();
                for row in y..y + 32 {
                    let [west, east] = [0, 1].map(|side| u64::from(four[row / 32 * 2 + side].row(row % 32)));
                    leaf.add(row - y, ((west | east << 32) >> x) as u32);
                }
                leaf
            })
        } else {
            let [x, y] = self.offset.map(|offset| (offset >> (level - 1) & 1) as usize);
            let sixteen = four.map(|id| self.store.quarters(id));
            let at = |x: usize, y: usize| sixteen[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
            let mut quarters = [EMPTY; 4];
            for (quarter, (x, y)) in quarters.iter_mut().zip([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)])
            {
                *quarter = self.cut([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)], level - 1)?;
            }
            self.store.join(quarters)
        };
        self.memo.insert(four, id);
        Limits { in_use: 0, ..self.limits }
            .check_usage(self.store.bytes() + 64 * self.memo.len() as u64)
            .map(|()| id)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::life::Rect;
    use crate::life::reference::{cell_set, live_cells, seeded_rng};

    #[test]
    fn every_cell_moves_by_the_distance() {
        let rng = &mut seeded_rng(1);
        let limits = Limits::default();
        for scale in [0, 1, 3, 6, 9, 30, 61].into_iter().cycle().take(70) {
            let [x, y, across, down] = [(); 4].map(|()| rng.random_range(-1i64 << scale..1 << scale));
            let cells: Vec<_> = Rect::cell(x, y)
                .expanded(rng.random_range(0..40))
                .cells()
                .filter(|_| rng.random_bool(0.3))
                .collect();
            let mut tree = Quadtree::from_cells(&cell_set(&cells), limits).unwrap();
            tree.shift([across.into(), down.into()], limits).unwrap();
            assert_eq!(
                live_cells(&tree),
                cells.iter().map(|(x, y)| (x + across, y + down)).collect::<Vec<_>>()
            );
        }
    }
}
