//! Cells as a quadtree in which equal blocks are one. It is HashLife's universe, and a macrocell file's.

mod collect;
mod draw;
mod edit;
mod intern;
mod joins;
mod map;
mod memo;
mod merge;
mod node;
mod orient;
mod pair;
mod read;
mod shared;
mod shift;
mod store;

pub use intern::{InternedLeaf, mix};
pub use joins::Joins;
pub use memo::BlockMemo;
pub use merge::SetOperation;
pub use node::{BlockId, EMPTY, UNKNOWN};
pub use orient::Orientation;
pub use pair::{note_key, pair_key};
pub use store::{Access, LEAF_LEVEL, Leaf, LeafStates, Store};

use crate::life::{Cells, Rect};

/// The root of `level` has its top-left cell at `(-2^(level - 1), 1 - 2^(level - 1))`. That is one row lower
/// than one would choose, but it is where macrocell files have it, so they are read and written as they are.
pub struct Quadtree {
    /// The blocks.
    pub store: Store,
    /// The block that holds everything.
    pub root: BlockId,
    /// The root's side is `2^level`. It is above the leaves.
    pub level: u32,
    /// No leaf has more layers than this.
    pub layers: usize,
}

/// The top-left cell of a block, which may lie outside the range of coordinates.
type Corner = [i128; 2];

fn root_corner(level: u32) -> Corner {
    [-(1 << (level - 1)), 1 - (1 << (level - 1))]
}

fn quarter_corner([x, y]: Corner, level: u32, quarter: usize) -> Corner {
    [x + ((quarter as i128 & 1) << (level - 1)), y + ((quarter as i128 >> 1) << (level - 1))]
}

/// Whether a block has any cell in `rect`.
fn intersects([x, y]: Corner, level: u32, rect: Rect) -> bool {
    let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(i128::from);
    let side = 1 << level;
    x <= right && x + side > left && y <= bottom && y + side > top
}

impl Default for Quadtree {
    fn default() -> Self {
        Self { store: Store::default(), root: EMPTY, level: LEAF_LEVEL + 1, layers: 1 }
    }
}

impl std::fmt::Debug for Quadtree {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Quadtree of level {}", self.level)
    }
}

impl Quadtree {
    /// The memory that the blocks take.
    pub fn bytes(&self) -> u64 {
        self.store.bytes()
    }

    /// Whether the leaves of a tree without garbage occur more than twice on average, as a soup's never do.
    pub fn is_repetitive(&self) -> bool {
        self.block_count() > 2 * self.store.leaves.entries.len() as u128
    }

    /// Surrounds the root with empty blocks until it is of `level`.
    pub fn grow_to(&mut self, level: u32) {
        let level = level.max(self.level);
        self.root = self.store.resized(self.root, self.level, level);
        self.level = level;
    }

    /// Takes away the empty blocks around the root's middle, for as long as there are only such.
    pub fn shrink(&mut self) {
        while self.level > LEAF_LEVEL + 1 {
            let quarters = self.store.quarters(self.root);
            let outer = |corner: usize| {
                (0..4).any(|at| at != 3 - corner && self.store.quarters(quarters[corner])[at] != EMPTY)
            };
            if (0..4).any(outer) {
                return;
            }
            self.root = self.store.middle(quarters, self.level - 1);
            self.level -= 1;
        }
    }

    /// Whether every live cell of a tree that has been shrunk has coordinates that are `i64`.
    pub fn is_in_range(&self) -> bool {
        self.level < 64
            || self.level < 66
                && self.extent().is_none_or(|edges| edges.iter().all(|&edge| i64::try_from(edge).is_ok()))
    }
}
