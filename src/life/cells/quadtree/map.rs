//! Changes every block of a quadtree in the same way, with work in proportion to its distinct blocks.

use super::{BlockId, BlockMemo, EMPTY, LEAF_LEVEL, Quadtree, Store};
use crate::life::{Limits, OutOfMemory, layers};

impl Quadtree {
    /// Gives each cell the state that a table has for its own. Dead cells stay dead, and no state rises.
    pub fn map_states(&mut self, table: &[u8; 256], limits: Limits) -> Result<(), OutOfMemory> {
        let layer_count = self.layers;
        self.map_blocks([0, 1, 2, 3], limits, |store, id| {
            let states = store.states(id).map(|row| row.map(|state| table[usize::from(state)]));
            store.add_states(&states, layer_count)
        })?;
        let highest = table.iter().copied().max().unwrap_or(0);
        self.layers = self.layers.min(layers::count_for(u16::from(highest.max(1)) + 1));
        Ok(())
    }

    /// Replaces each block of the leaves' level, and takes each node's quarters in another `order`.
    pub(super) fn map_blocks(
        &mut self,
        order: [usize; 4],
        limits: Limits,
        map_leaf: impl Fn(&mut Store, BlockId) -> BlockId,
    ) -> Result<(), OutOfMemory> {
        let memo = BlockMemo::new(&self.store);
        self.root =
            Mapper { store: &mut self.store, order, map_leaf, limits, memo }.map(self.root, self.level)?;
        Ok(())
    }
}

struct Mapper<'a, F> {
    store: &'a mut Store,
    order: [usize; 4],
    map_leaf: F,
    limits: Limits,
    memo: BlockMemo<BlockId>,
}

impl<F: Fn(&mut Store, BlockId) -> BlockId> Mapper<'_, F> {
    fn map(&mut self, id: BlockId, level: u32) -> Result<BlockId, OutOfMemory> {
        if let Some(mapped) = (id == EMPTY).then_some(EMPTY).or_else(|| self.memo.get(id)) {
            return Ok(mapped);
        }
        let mapped = if level == LEAF_LEVEL {
            (self.map_leaf)(self.store, id)
        } else {
            let mut quarters = self.order.map(|at| self.store.quarters(id)[at]);
            for quarter in &mut quarters {
                *quarter = self.map(*quarter, level - 1)?;
            }
            self.store.join(quarters)
        };
        self.memo.insert(id, mapped);
        self.limits.check_usage(self.store.bytes())?;
        Ok(mapped)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::life::Rect;
    use crate::life::reference::{cell_set, live_cells, seeded_rng};

    #[test]
    fn without_room_for_the_new_blocks_the_cells_stay() {
        let rng = &mut seeded_rng(1);
        let cells = Vec::from_iter(Rect::cell(0, 0).expanded(150).cells().filter(|_| rng.random_bool(0.3)));
        let mut tree = Quadtree::from_cells(&cell_set(&cells), Limits::default()).unwrap();
        let memory = tree.bytes() / 2 * 3;
        let mirror = crate::life::Orientation { swaps: true, negates: [false; 2] };
        let outcome = tree.orient(mirror, [0, 0], Limits { memory, ..Limits::default() });
        assert_eq!(outcome, Err(OutOfMemory::Full(memory)));
        assert!(tree.bytes() < memory + 1000);
        assert_eq!(live_cells(&tree), cells);
    }
}
