//! The base case for intricate rules of two states: leaves of 8 x 8 cells, stepped through the rule's table.

use std::array::from_fn;
use std::sync::Arc;

use super::small_tree::{SmallLeaf, SmallLeafRule};
use super::solver::BaseCase;
use crate::life::kernel::{LookupTable, TableLogic};
use crate::life::quadtree::{Access, BlockId, InternedLeaf, Leaf, Quadtree, Store, mix};

const SIDE: usize = 8;

/// A byte a row. Column `x` is bit `x` of it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WordLeaf([u8; SIDE]);

impl InternedLeaf for WordLeaf {
    #[inline(always)]
    fn hash(&Self(rows): &Self) -> u64 {
        mix(mix(u64::from_le_bytes(rows), 0), 0)
    }
}

impl SmallLeaf for WordLeaf {
    const LEVEL: u32 = SIDE.ilog2();
    type Whole = Leaf;

    fn read_whole(tree: &Quadtree, id: BlockId) -> Leaf {
        *tree.store.leaf(id)
    }

    fn add_whole(tree: &mut Quadtree, whole: &Leaf) -> BlockId {
        tree.store.add_leaf(*whole)
    }

    fn cut(whole: &Leaf, [x, y]: [usize; 2]) -> Self {
        Self(from_fn(|row| (whole.row(y + row) >> x) as u8))
    }

    fn paste(&self, whole: &mut Leaf, [x, y]: [usize; 2]) {
        for (row, cells) in (y..).zip(self.0) {
            whole.add(row, u32::from(cells) << x);
        }
    }
}

impl SmallLeafRule for Arc<TableLogic> {
    type Leaf = WordLeaf;

    fn base_case(&self) -> impl BaseCase<Leaf = WordLeaf> {
        WordLeaves(self.lookup())
    }
}

#[derive(Clone)]
struct WordLeaves<'a>(&'a LookupTable);

impl BaseCase for WordLeaves<'_> {
    type Leaf = WordLeaf;
    const LEAF_LEVEL: u32 = WordLeaf::LEVEL;

    #[inline]
    fn middle(store: &mut Store<WordLeaf, impl Access>, leaves: [BlockId; 4]) -> BlockId {
        leaf_within(&rows_of(store, leaves), SIDE / 2).add_to(store)
    }

    #[inline]
    fn future(
        &mut self,
        store: &mut Store<WordLeaf, impl Access>,
        leaves: [BlockId; 4],
        generations: usize,
    ) -> BlockId {
        let inner = self.0.step_inner(rows_of(store, leaves), generations);
        leaf_within(&inner, SIDE / 2 - generations).add_to(store)
    }
}

#[inline(always)]
fn rows_of(store: &Store<WordLeaf, impl Access>, leaves: [BlockId; 4]) -> [u16; 2 * SIDE] {
    let leaves = leaves.map(|id| store.plain_leaf(id).0);
    from_fn(|y| u16::from_le_bytes([0, 1].map(|side| leaves[y / SIDE * 2 + side][y % SIDE])))
}

/// The leaf that lies so many cells from the top and the left.
#[inline(always)]
fn leaf_within(rows: &[u16; 2 * SIDE], margin: usize) -> WordLeaf {
    WordLeaf(from_fn(|y| (rows[margin + y] >> margin) as u8))
}
