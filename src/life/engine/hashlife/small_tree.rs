//! A second tree with smaller leaves, for rules whose cells are costly to step.
//!
//! Such a rule's blocks must be remembered down to a much smaller size than the quadtree's leaves. The quadtree
//! still holds the cells for everyone else. Before and after a step, the blocks that are new are translated.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::attempt::Attempt;
use super::collect::collect_store;
use super::solver::{BaseCase, Interrupt};
use crate::life::quadtree::{Access, BlockId, EMPTY, InternedLeaf, LEAF_LEVEL, Quadtree, Store};
use crate::life::{Limits, OutOfMemory};

/// What a block's translation takes, in the tables for both ways.
const TRANSLATION_BYTES: u64 = 48;

/// A leaf of `2^LEVEL` cells each way.
pub trait SmallLeaf: InternedLeaf {
    const LEVEL: u32;
    /// The cells of one of the quadtree's leaves.
    type Whole: Default;

    fn read_whole(tree: &Quadtree, id: BlockId) -> Self::Whole;

    fn add_whole(tree: &mut Quadtree, whole: &Self::Whole) -> BlockId;

    /// The leaf with this first cell.
    fn cut(whole: &Self::Whole, corner: [usize; 2]) -> Self;

    fn paste(&self, whole: &mut Self::Whole, corner: [usize; 2]);

    #[inline(always)]
    fn add_to(self, store: &mut Store<Self, impl Access>) -> BlockId {
        if self == Self::default() { EMPTY } else { store.intern_leaf(self) }
    }
}

/// A rule that is run in a [`SmallTree`].
pub trait SmallLeafRule: Send + Sync {
    type Leaf: SmallLeaf;

    fn base_case(&self) -> impl BaseCase<Leaf = Self::Leaf>;
}

/// A [`SmallTree`] of any rule.
pub trait AnySmallTree: Send + Sync {
    fn bytes(&self) -> u64;

    /// Frees all blocks.
    fn clear(&mut self, limits: Limits);

    /// Makes room within `memory`, after the quadtree's ids have changed.
    fn collect(&mut self, pinned: Vec<BlockId>, memory: u64);

    /// The middle of the quadtree's root a step later, as a block of the quadtree.
    fn future(
        &mut self,
        tree: &mut Quadtree,
        attempt: Attempt,
        limits: Limits,
    ) -> Result<Result<BlockId, Interrupt>, OutOfMemory>;
}

/// The blocks of a tree with small leaves, and which of them are which in the quadtree.
pub struct SmallTree<R: SmallLeafRule> {
    rule: R,
    store: Store<R::Leaf>,
    from_quadtree: FxHashMap<BlockId, BlockId>,
    to_quadtree: FxHashMap<BlockId, BlockId>,
}

impl<R: SmallLeafRule> AnySmallTree for SmallTree<R> {
    fn bytes(&self) -> u64 {
        self.store.bytes() + self.translation_bytes()
    }

    fn clear(&mut self, limits: Limits) {
        self.forget_translations();
        self.store = Store::default();
        self.store.set_limits(limits);
    }

    fn collect(&mut self, pinned: Vec<BlockId>, memory: u64) {
        self.forget_translations();
        collect_store(&mut self.store, &mut [], pinned, memory);
    }

    fn future(
        &mut self,
        tree: &mut Quadtree,
        mut attempt: Attempt,
        limits: Limits,
    ) -> Result<Result<BlockId, Interrupt>, OutOfMemory> {
        let Quadtree { root, level, .. } = *tree;
        let root = self.import(tree, root, level, &limits)?;
        let others = tree.bytes() + self.translation_bytes();
        attempt.settings.memory = attempt.settings.memory.saturating_sub(others);
        let future = attempt.future(&mut self.store, self.rule.base_case(), root, level);
        match future {
            Ok(future) => Ok(Ok(self.export(tree, future, level - 1, &limits)?)),
            Err(interrupt) => Ok(Err(interrupt)),
        }
    }
}

impl<R: SmallLeafRule> SmallTree<R> {
    pub fn new(rule: R, limits: Limits) -> Self {
        let mut store = Store::default();
        store.set_limits(limits);
        Self { rule, store, from_quadtree: FxHashMap::default(), to_quadtree: FxHashMap::default() }
    }

    fn translation_bytes(&self) -> u64 {
        self.to_quadtree.len() as u64 * TRANSLATION_BYTES
    }

    fn forget_translations(&mut self) {
        self.from_quadtree = FxHashMap::default();
        self.to_quadtree = FxHashMap::default();
    }

    /// Notes that two blocks are the same, if there is room.
    fn note(
        &mut self,
        tree: &Quadtree,
        theirs: BlockId,
        ours: BlockId,
        limits: &Limits,
    ) -> Result<(), OutOfMemory> {
        self.from_quadtree.insert(theirs, ours);
        self.to_quadtree.insert(ours, theirs);
        limits.check_usage(tree.bytes() + self.bytes())
    }

    /// The block of this tree for one of the quadtree.
    fn import(
        &mut self,
        tree: &Quadtree,
        id: BlockId,
        level: u32,
        limits: &Limits,
    ) -> Result<BlockId, OutOfMemory> {
        if let Some(known) = self.from_quadtree.get(&id).copied().or((id == EMPTY).then_some(EMPTY)) {
            return Ok(known);
        }
        let ours = if level == LEAF_LEVEL {
            self.add_square(&R::Leaf::read_whole(tree, id), LEAF_LEVEL, [0, 0])
        } else {
            let mut quarters = tree.store.quarters(id);
            for quarter in &mut quarters {
                *quarter = self.import(tree, *quarter, level - 1, limits)?;
            }
            self.store.join(quarters)
        };
        self.note(tree, id, ours, limits).map(|()| ours)
    }

    /// The block of the quadtree for one of this tree.
    fn export(
        &mut self,
        tree: &mut Quadtree,
        id: BlockId,
        level: u32,
        limits: &Limits,
    ) -> Result<BlockId, OutOfMemory> {
        if let Some(known) = self.to_quadtree.get(&id).copied().or((id == EMPTY).then_some(EMPTY)) {
            return Ok(known);
        }
        let theirs = if level == LEAF_LEVEL {
            let mut whole = Default::default();
            self.read_square(id, LEAF_LEVEL, [0, 0], &mut whole);
            R::Leaf::add_whole(tree, &whole)
        } else {
            let mut quarters = self.store.quarters(id);
            for quarter in &mut quarters {
                *quarter = self.export(tree, *quarter, level - 1, limits)?;
            }
            tree.store.join(quarters)
        };
        self.note(tree, theirs, id, limits).map(|()| theirs)
    }

    fn add_square(&mut self, whole: &Whole<R>, level: u32, [x, y]: [usize; 2]) -> BlockId {
        if level == R::Leaf::LEVEL {
            return R::Leaf::cut(whole, [x, y]).add_to(&mut self.store);
        }
        let half = 1 << (level - 1);
        let quarters =
            from_fn(|at| self.add_square(whole, level - 1, [x + at % 2 * half, y + at / 2 * half]));
        self.store.join(quarters)
    }

    fn read_square(&self, id: BlockId, level: u32, [x, y]: [usize; 2], whole: &mut Whole<R>) {
        if level == R::Leaf::LEVEL {
            return self.store.plain_leaf(id).paste(whole, [x, y]);
        }
        let half = 1 << (level - 1);
        for (at, quarter) in self.store.quarters(id).into_iter().enumerate().filter(|&(_, id)| id != EMPTY) {
            self.read_square(quarter, level - 1, [x + at % 2 * half, y + at / 2 * half], whole);
        }
    }
}

type Whole<R> = <<R as SmallLeafRule>::Leaf as SmallLeaf>::Whole;
