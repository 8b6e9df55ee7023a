//! The heart of HashLife: a block's middle some generations later, from the same for smaller blocks.

use crate::life::engine::StepRequest;
use crate::life::quadtree::{Access, BlockId, EMPTY, Interned, Store, UNKNOWN};

/// The blocks that are worked out between two checks of the clock and the memory.
const CHECK_INTERVAL: u64 = 64;

/// Threads claim blocks from this many levels above the leaves. Smaller ones are done sooner than a claim is seen.
const CLAIM_HEIGHT: u32 = 2;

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
}

/// The end of the recursion: what is done with leaves.
pub trait BaseCase: Clone + Sync {
    type Leaf: Interned<Key = Self::Leaf>;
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

/// The recursion, on one thread.
///
/// Where the store is shared, a thread that needs several futures first works out those that no other has claimed,
/// and then joins in on the rest, by the same recursion. So none ever waits, and there is no queue of tasks.
/// Game programs search their trees in this way (Weill's ABDADA).
pub struct Solver<'a, B: BaseCase, A: Access> {
    store: &'a mut Store<B::Leaf, A>,
    base: &'a mut B,
    settings: StepSettings<'a>,
    /// In 256ths, how far into a list of blocks this thread starts, to keep clear of the others.
    offset: usize,
    pub work: StepWork,
    /// With this many blocks done, it stops with [`Interrupt::LongStep`].
    pub max_blocks: u64,
    /// After an interrupt: the blocks on the way to where it was.
    pub pinned: Vec<BlockId>,
}

impl<'a, B: BaseCase, A: Access> Solver<'a, B, A> {
    pub fn new(store: &'a mut Store<B::Leaf, A>, base: &'a mut B, settings: StepSettings<'a>) -> Self {
        Self {
            store,
            base,
            settings,
            offset: 0,
            work: StepWork::default(),
            max_blocks: u64::MAX,
            pinned: Vec::new(),
        }
    }

    /// Makes it number `thread` of `threads`.
    pub fn for_thread(self, thread: usize, threads: usize) -> Self {
        Self { offset: 256 * thread / threads, ..self }
    }

    /// The middle of a block, a step later or, if it is too small for that, a quarter of its side later.
    #[inline(always)]
    pub fn future(&mut self, id: BlockId, level: u32) -> Result<BlockId, Interrupt> {
        match self.known_future(id, level) {
            UNKNOWN if level == B::LEAF_LEVEL + 1 => Ok(self.step_leaves(id)),
            UNKNOWN => self.compute_future(id, level),
            known => Ok(known),
        }
    }

    #[inline(always)]
    fn known_future(&self, id: BlockId, level: u32) -> BlockId {
        let node = self.store.node(id);
        if level - 2 <= self.settings.step || id == EMPTY {
            node.future()
        } else {
            node.near_future(self.settings.near_step)
        }
    }

    #[inline(always)]
    fn memoise(&mut self, id: BlockId, level: u32, future: BlockId) -> BlockId {
        let node = self.store.node(id);
        if level - 2 <= self.settings.step {
            node.set_future(future);
        } else {
            node.set_near_future(self.settings.near_step, future);
            self.work.short_blocks += 1;
        }
        future
    }

    fn step_leaves(&mut self, id: BlockId) -> BlockId {
        let leaves = self.store.quarters(id);
        let future = self.base.future(self.store, leaves, 1 << self.settings.step.min(B::LEAF_LEVEL - 1));
        self.memoise(id, B::LEAF_LEVEL + 1, future)
    }

    #[inline]
    fn middle(&mut self, blocks: [BlockId; 4], level: u32) -> BlockId {
        if level == B::LEAF_LEVEL {
            B::middle(self.store, blocks)
        } else {
            self.store.middle_of_nodes(blocks)
        }
    }

    fn compute_future(&mut self, id: BlockId, level: u32) -> Result<BlockId, Interrupt> {
        // Until the next call, a thread adds at most some hundred leaves and nodes, and ten nodes for each level.
        if self.store.is_nearly_full() {
            return Err(Interrupt::TableFull);
        }
        let [nw, ne, sw, se] = self.store.quarters(id);
        let [a, b, c, d] = [
            self.store.quarters(nw),
            self.store.quarters(ne),
            self.store.quarters(sw),
            self.store.quarters(se),
        ];
        let between = [
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ];

        // Nine blocks that overlap give the middles of a 3 x 3 array: half way into the future, or as they are.
        let nine = if level - 2 <= self.settings.step {
            let [north, west, centre, east, south] = self.store.join_all(between);
            self.futures([nw, north, ne, west, centre, east, sw, south, se], level - 1)?
        } else {
            let [north, west, centre, east, south] = between;
            [a, north, b, west, centre, east, c, south, d].map(|blocks| self.middle(blocks, level - 2))
        };
        let square = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let four = self.store.join_all([square(0), square(1), square(3), square(4)]);
        let quarters = match self.futures(four, level - 1) {
            Ok(quarters) => quarters,
            Err(reason) => return Err(self.pin_first_half(between, [nw, ne, sw, se], reason)),
        };
        let future = self.store.join(quarters);
        self.memoise(id, level, future);

        self.work.blocks += 1;
        if self.work.blocks.is_multiple_of(CHECK_INTERVAL) {
            if self.store.bytes() > self.settings.memory {
                return Err(Interrupt::MemoryFull);
            } else if self.settings.request.should_stop() {
                return Err(Interrupt::Deadline);
            } else if self.work.blocks >= self.max_blocks {
                return Err(Interrupt::LongStep);
            }
        }
        Ok(future)
    }

    #[inline(always)]
    fn futures<const N: usize>(
        &mut self,
        blocks: [BlockId; N],
        level: u32,
    ) -> Result<[BlockId; N], Interrupt> {
        if A::IS_SHARED && level >= B::LEAF_LEVEL + CLAIM_HEIGHT {
            self.compute_with_others(&blocks, level).inspect_err(|_| self.pinned.extend(blocks))?;
        }
        let mut futures = [EMPTY; N];
        for (future, id) in futures.iter_mut().zip(blocks) {
            *future = self.future(id, level).inspect_err(|_| self.pinned.extend(blocks))?;
        }
        Ok(futures)
    }

    /// Sees to it that the futures of these blocks are known.
    #[inline(always)]
    fn compute_with_others(&mut self, blocks: &[BlockId], level: u32) -> Result<(), Interrupt> {
        let (last, first) = blocks.split_at(self.offset * blocks.len() / 256);
        let mut has_skipped = false;
        for &id in first.iter().chain(last) {
            if self.known_future(id, level) != UNKNOWN {
                continue;
            }
            if self.store.node(id).try_claim() {
                let outcome = self.compute_future(id, level);
                self.store.node(id).release_claim();
                outcome?;
            } else {
                has_skipped = true;
            }
        }
        if has_skipped {
            for &id in first.iter().chain(last) {
                self.future(id, level)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn pin_first_half(
        &mut self,
        between: [[BlockId; 4]; 5],
        corners: [BlockId; 4],
        reason: Interrupt,
    ) -> Interrupt {
        self.pinned.extend(corners.into_iter().chain(self.store.join_all(between)));
        reason
    }
}
