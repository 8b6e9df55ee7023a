//! The frame of HashLife's recursion: which nodes still need their futures, who works them out, and when to stop.

use std::ops::Range;

use crate::life::engine::StepRequest;
use crate::life::quadtree::{Access, BlockId, EMPTY, InternedLeaf, Joins, Store, UNKNOWN};

/// The blocks that are worked out between two checks of the clock and the memory.
const CHECK_INTERVAL: u64 = 64;

/// The most blocks that are worked out together.
const BATCH_BLOCKS: usize = 16;

/// The single step from an odd generation of a rule that strobes. All longer ones start from an even one.
pub const ODD_STEP: u16 = 1000;

/// Why the work was interrupted. All that it had finished is remembered, so the same call takes it up again.
/// The most urgent is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interrupt {
    MemoryFull,
    Deadline,
    /// A shared store had to grow.
    TableFull,
    /// The step has turned out to be worth more threads.
    LongStep,
}

/// The blocks that have been worked out for a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepWork {
    pub blocks: u64,
    /// Those that went less far than their size allows. A longer step would have spared them.
    pub short_blocks: u64,
    /// Roughly how much of the step is done, from 0 to 1, by where in the recursion it was interrupted.
    pub share: f32,
    pub pairs: PairCounts,
}

/// The large pairs of blocks, neither of them empty, that have been worked out while streams were kept apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairCounts {
    pub all: u64,
    /// Those that were two streams, and were advanced each alone.
    pub separate: u64,
}

impl PairCounts {
    pub fn add(&mut self, other: Self) {
        self.all += other.all;
        self.separate += other.separate;
    }
}

impl StepWork {
    /// Adds the work of another thread, or of a later attempt.
    pub fn add(&mut self, other: Self) {
        self.blocks += other.blocks;
        self.short_blocks += other.short_blocks;
        self.share = self.share.max(other.share);
        self.pairs.add(other.pairs);
    }
}

/// The end of the recursion: what is done with leaves.
pub trait BaseCase: Clone + Sync {
    type Leaf: InternedLeaf;
    const LEAF_LEVEL: u32;

    /// The leaf in the middle of four.
    fn middle(store: &mut Store<Self::Leaf, impl Access>, leaves: [BlockId; 4]) -> BlockId;

    /// The same, some generations later: at most half a leaf's side.
    fn future(
        &mut self,
        store: &mut Store<Self::Leaf, impl Access>,
        leaves: [BlockId; 4],
        generations: usize,
    ) -> BlockId;

    /// The start of the recursion.
    fn future_of_root<A: Access>(
        solver: &mut Solver<Self, A>,
        id: BlockId,
        level: u32,
    ) -> Result<BlockId, Interrupt> {
        let root = solver.push([id]);
        let future = solver.futures(root, level)?;
        Ok(solver.stack[future.start])
    }
}

/// What all threads of a step go by.
#[derive(Clone, Copy)]
pub struct StepSettings<'a> {
    /// The step is `2^step` generations.
    pub step: u32,
    /// What the futures of small blocks are remembered under: the step, or [`ODD_STEP`].
    pub near_step: u16,
    pub request: &'a StepRequest,
    pub memory: u64,
}

/// Some nodes of one level, by where their ids are on a solver's stack.
pub type List = Range<usize>;

/// A function of a solver that works out and remembers the futures of some nodes of a level.
pub trait Compute<S>: Fn(&mut S, List, u32) -> Result<(), Interrupt> + Copy {}

impl<S, F: Fn(&mut S, List, u32) -> Result<(), Interrupt> + Copy> Compute<S> for F {}

/// The recursion, on one thread.
///
/// Nearly all its time would go to waiting for memory, one look-up after another. So it takes several blocks through each
/// stage together, and their look-ups overlap.
///
/// Where the store is shared, a thread first works out the blocks that no other has claimed,
/// and then joins in on the rest, by the same recursion. So none ever waits, and there is no queue of tasks.
/// Game programs search their trees in this way (Weill's ABDADA).
pub struct Solver<'a, B: BaseCase, A: Access> {
    pub store: &'a mut Store<B::Leaf, A>,
    pub base: &'a mut B,
    pub settings: StepSettings<'a>,
    /// The lists of all levels. An interrupt leaves them there: they are the blocks on the way to where it was.
    pub stack: Vec<BlockId>,
    pub joins: Joins,
    /// In 256ths, how far into a list this thread starts, to keep clear of the others.
    offset: usize,
    pub work: StepWork,
    /// With this many blocks done, it stops with [`Interrupt::LongStep`].
    pub max_blocks: u64,
}

impl<'a, B: BaseCase, A: Access> Solver<'a, B, A> {
    pub fn new(store: &'a mut Store<B::Leaf, A>, base: &'a mut B, settings: StepSettings<'a>) -> Self {
        Self {
            store,
            base,
            settings,
            stack: Vec::new(),
            joins: Joins::default(),
            offset: 0,
            work: StepWork::default(),
            max_blocks: u64::MAX,
        }
    }

    /// Makes it number `thread` of `threads`.
    pub fn for_thread(self, thread: usize, threads: usize) -> Self {
        Self { offset: 256 * thread / threads, ..self }
    }

    /// After an interrupt: the blocks that a collection must keep.
    pub fn into_pinned(mut self) -> Vec<BlockId> {
        self.stack.retain(|&id| id != UNKNOWN);
        self.stack
    }

    #[inline(always)]
    pub fn push(&mut self, ids: impl IntoIterator<Item = BlockId>) -> List {
        let start = self.stack.len();
        self.stack.extend(ids);
        start..self.stack.len()
    }

    /// What some nodes remember as their futures. `compute` works out those that are missing.
    #[inline(always)]
    pub fn futures_by(
        &mut self,
        nodes: List,
        level: u32,
        compute: impl Compute<Self>,
    ) -> Result<List, Interrupt> {
        let start = self.stack.len();
        let mut is_complete = true;
        self.stack.extend_from_within(nodes.clone());
        let slot = self.future_slot(level);
        for id in &mut self.stack[start..] {
            *id = slot.read(self.store, *id);
            is_complete &= *id != UNKNOWN;
        }
        let futures = start..self.stack.len();
        if self.store.counts_uses {
            self.count_uses(nodes.clone(), futures.clone());
        }
        if !is_complete {
            self.fill_in(nodes.clone(), futures.clone(), level, compute)
                .inspect_err(|_| self.estimate_share(nodes, level))?;
        }
        Ok(futures)
    }

    #[inline(never)]
    fn count_uses(&self, nodes: List, futures: List) {
        for (&id, &future) in self.stack[nodes].iter().zip(&self.stack[futures]) {
            if future != UNKNOWN {
                self.store.node(id).count_use();
            }
        }
    }

    /// After an interrupt: turns the share of a batch that is done into the share of its list.
    #[cold]
    fn estimate_share(&mut self, nodes: List, level: u32) {
        let slot = self.future_slot(level);
        let filled = || self.stack[nodes.clone()].iter().filter(|&&id| id != EMPTY);
        let missing = filled().filter(|&&id| slot.read(self.store, id) == UNKNOWN).count();
        let under_way = missing.min(BATCH_BLOCKS) as f32 * self.work.share;
        self.work.share = 1.0 - (missing as f32 - under_way) / filled().count().max(1) as f32;
    }

    /// After an interrupt in one half of a block's step: turns the share of that which is done into the share of both.
    #[cold]
    pub fn add_share_of_half(&mut self, is_second: bool, level: u32) {
        let first = if self.takes_full_step(level) { 9.0 / 13.0 } else { 0.0 };
        let share = self.work.share;
        self.work.share = if is_second { first + (1.0 - first) * share } else { first * share };
    }

    /// Works out the futures that a list lacks: first those that this thread can claim, and then any that are left.
    #[inline(always)]
    fn fill_in(
        &mut self,
        nodes: List,
        futures: List,
        level: u32,
        compute: impl Compute<Self>,
    ) -> Result<(), Interrupt> {
        let slot = self.future_slot(level);
        let first = self.offset * nodes.len() / 256;
        for claims in [true, false] {
            let mut is_complete = true;
            for at in (first..nodes.len()).chain(0..first) {
                if self.stack[futures.start + at] != UNKNOWN {
                    continue;
                }
                let id = self.stack[nodes.start + at];
                let future = slot.read(self.store, id);
                self.stack[futures.start + at] = future;
                if future != UNKNOWN {
                    continue;
                }
                is_complete = false;
                let is_ours = if claims {
                    self.store.node(id).try_claim()
                } else {
                    !self.stack[futures.end..].contains(&id)
                };
                if is_ours {
                    self.stack.push(id);
                    if self.stack.len() - futures.end == BATCH_BLOCKS {
                        self.compute_batch(futures.end, level, claims, compute)?;
                    }
                }
            }
            if is_complete {
                return Ok(());
            }
            if self.stack.len() > futures.end {
                self.compute_batch(futures.end, level, claims, compute)?;
            }
        }
        for (node, future) in nodes.zip(futures) {
            self.stack[future] = slot.read(self.store, self.stack[node]);
        }
        Ok(())
    }

    /// Works out the nodes from `start` to the top of the stack, and takes them off it.
    #[inline(always)]
    fn compute_batch(
        &mut self,
        start: usize,
        level: u32,
        are_claimed: bool,
        compute: impl Compute<Self>,
    ) -> Result<(), Interrupt> {
        let batch = start..self.stack.len();
        let outcome = self.check_room().and_then(|()| compute(self, batch.clone(), level));
        if are_claimed {
            for &id in &self.stack[batch] {
                self.store.node(id).release_claim();
            }
        }
        outcome?;
        self.stack.truncate(start);
        Ok(())
    }

    /// Whether a block of `level` goes as far as its size allows.
    #[inline(always)]
    pub fn takes_full_step(&self, level: u32) -> bool {
        level - 2 <= self.settings.step
    }

    #[inline(always)]
    fn future_slot(&self, level: u32) -> FutureSlot {
        if self.takes_full_step(level) { FutureSlot::Full } else { FutureSlot::Near(self.settings.near_step) }
    }

    #[inline(always)]
    pub fn memoise(&mut self, id: BlockId, level: u32, future: BlockId) {
        match self.future_slot(level) {
            FutureSlot::Full => self.store.node(id).set_future(future),
            FutureSlot::Near(step) => {
                self.store.node(id).set_near_future(step, future);
                self.work.short_blocks += 1;
            }
        }
    }

    /// It comes before each stage of a batch, which adds at most nine blocks for each of its own, with all their layers.
    #[inline(always)]
    pub fn check_room(&self) -> Result<(), Interrupt> {
        if self.store.is_nearly_full() { Err(Interrupt::TableFull) } else { Ok(()) }
    }

    /// Remembers the futures of some nodes and counts them, and now and then sees whether to stop.
    #[inline(always)]
    pub fn finish(&mut self, nodes: List, level: u32, futures: List) -> Result<(), Interrupt> {
        let checks_before = self.work.blocks / CHECK_INTERVAL;
        self.work.blocks += nodes.len() as u64;
        for (node, future) in nodes.zip(futures) {
            self.memoise(self.stack[node], level, self.stack[future]);
        }
        if self.work.blocks / CHECK_INTERVAL == checks_before {
            Ok(())
        } else if self.store.bytes() > self.settings.memory {
            Err(Interrupt::MemoryFull)
        } else if self.settings.request.should_stop() {
            Err(Interrupt::Deadline)
        } else if self.work.blocks >= self.max_blocks {
            Err(Interrupt::LongStep)
        } else {
            Ok(())
        }
    }
}

/// Where the nodes of a level keep the futures of this step.
#[derive(Clone, Copy)]
enum FutureSlot {
    Full,
    Near(u16),
}

impl FutureSlot {
    #[inline(always)]
    fn read<L: InternedLeaf>(self, store: &Store<L, impl Access>, id: BlockId) -> BlockId {
        match self {
            Self::Near(step) if id != EMPTY => store.node(id).near_future(step),
            _ => store.node(id).future(),
        }
    }
}
