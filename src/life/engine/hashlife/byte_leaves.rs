//! The base case for state rules: leaves of 4 x 4 states. Stepping such a cell costs as much as a hundred of Life's.

use std::array::from_fn;
use std::sync::Arc;

use super::small_tree::{SmallLeaf, SmallLeafRule};
use super::solver::BaseCase;
use crate::life::StateRule;
use crate::life::quadtree::{Access, BlockId, InternedLeaf, LeafStates, Quadtree, Store, mix};
use crate::life::rule::CachedTransition;

const SIDE: usize = 4;

/// A square of states, row by row.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ByteLeaf([[u8; SIDE]; SIDE]);

impl InternedLeaf for ByteLeaf {
    #[inline(always)]
    fn hash(Self(rows): &Self) -> u64 {
        let words = rows.as_flattened().as_chunks::<8>().0.as_chunks::<2>().0;
        words.iter().fold(0, |hash, &[a, b]| mix(hash ^ u64::from_le_bytes(a), u64::from_le_bytes(b)))
    }
}

impl SmallLeaf for ByteLeaf {
    const LEVEL: u32 = SIDE.ilog2();
    type Whole = LeafStates;

    fn read_whole(tree: &Quadtree, id: BlockId) -> LeafStates {
        tree.store.states(id)
    }

    fn add_whole(tree: &mut Quadtree, whole: &LeafStates) -> BlockId {
        tree.store.add_states(whole, tree.layers)
    }

    fn cut(whole: &LeafStates, corner: [usize; 2]) -> Self {
        leaf_at(whole, corner)
    }

    fn paste(&self, whole: &mut LeafStates, [x, y]: [usize; 2]) {
        for (row, cells) in whole[y..].iter_mut().zip(&self.0) {
            row[x..x + SIDE].copy_from_slice(cells);
        }
    }
}

impl SmallLeafRule for Arc<StateRule> {
    type Leaf = ByteLeaf;

    fn base_case(&self) -> impl BaseCase<Leaf = ByteLeaf> {
        ByteLeaves(self.cached())
    }
}

/// Four leaves. Each row has a spare byte or more, which the transition reads and ignores.
type Square = [[u8; 2 * SIDE + 8]; 2 * SIDE];

#[inline(always)]
fn to_square(store: &Store<ByteLeaf, impl Access>, leaves: [BlockId; 4]) -> Square {
    let mut square = [[0; _]; _];
    for (quarter, id) in leaves.into_iter().enumerate() {
        for (row, cells) in square[quarter / 2 * SIDE..].iter_mut().zip(&store.plain_leaf(id).0) {
            row[quarter % 2 * SIDE..][..SIDE].copy_from_slice(cells);
        }
    }
    square
}

/// The leaf whose first cell is at `(x, y)` in some rows.
#[inline(always)]
fn leaf_at<const WIDTH: usize>(rows: &[[u8; WIDTH]], [x, y]: [usize; 2]) -> ByteLeaf {
    ByteLeaf(from_fn(|row| from_fn(|column| rows[y + row][x + column])))
}

#[derive(Clone)]
struct ByteLeaves<'a>(CachedTransition<'a>);

impl BaseCase for ByteLeaves<'_> {
    type Leaf = ByteLeaf;
    const LEAF_LEVEL: u32 = ByteLeaf::LEVEL;

    #[inline]
    fn middle(store: &mut Store<ByteLeaf, impl Access>, leaves: [BlockId; 4]) -> BlockId {
        let square = to_square(store, leaves);
        leaf_at(&square, [SIDE / 2; 2]).add_to(store)
    }

    fn future(
        &mut self,
        store: &mut Store<ByteLeaf, impl Access>,
        leaves: [BlockId; 4],
        generations: usize,
    ) -> BlockId {
        let mut square = to_square(store, leaves);
        // Each generation is wanted for one cell less on each side.
        for margin in SIDE / 2 + 1 - generations..=SIDE / 2 {
            let before = square;
            for (y, next) in square.iter_mut().enumerate().take(2 * SIDE - margin).skip(margin) {
                let rows = [y - 1, y, y + 1].map(|row| &before[row][margin - 1..]);
                self.0.step_row(rows, &mut next[margin..2 * SIDE - margin]);
            }
        }
        leaf_at(&square, [SIDE / 2; 2]).add_to(store)
    }
}
