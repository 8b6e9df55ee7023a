//! The heart of HashLife: a block's middle some generations later, from the same for smaller blocks.

use crate::life::engine::StepRequest;
use crate::life::quadtree::{BlockId, EMPTY, Interned, Store, UNKNOWN};

/// The blocks that are worked out between two checks of the clock and the memory.
const CHECK_INTERVAL: u64 = 64;

/// The single step from an odd generation of a rule that strobes. All longer ones start from an even one.
pub const ODD_STEP: u32 = 1000;

/// Why the work was interrupted. All that it had finished is remembered, so the same call takes it up again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    Deadline,
    MemoryFull,
}

/// The blocks that have been worked out for a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepWork {
    pub blocks: u64,
    /// Those that went less far than their size allows. A longer step would have spared them.
    pub short_blocks: u64,
}

/// The end of the recursion: what is done with leaves.
pub trait BaseCase {
    type Leaf: Interned<Key = Self::Leaf>;
    const LEAF_LEVEL: u32;

    /// The leaf in the middle of four.
    fn middle(store: &mut Store<Self::Leaf>, leaves: [BlockId; 4]) -> BlockId;

    /// The same, some generations later: at most half a leaf's side.
    fn future(&mut self, store: &mut Store<Self::Leaf>, leaves: [BlockId; 4], generations: usize) -> BlockId;
}

/// One attempt at a step.
pub struct Attempt<'a> {
    /// The step is `2^step` generations.
    pub step: u32,
    /// What the futures of small blocks are remembered under: the step, or [`ODD_STEP`].
    pub near_step: u32,
    pub request: &'a StepRequest,
    pub memory: u64,
    pub work: &'a mut StepWork,
    /// After an interrupt: the blocks on the way to where it was, which a collection must keep.
    pub pinned: &'a mut Vec<BlockId>,
}

impl<'a> Attempt<'a> {
    /// The middle of a block, a step later.
    pub fn future<B: BaseCase>(
        self,
        store: &'a mut Store<B::Leaf>,
        base: B,
        id: BlockId,
        level: u32,
    ) -> Result<BlockId, Interrupt> {
        self.pinned.push(id);
        Solver { store, base, attempt: self }.future(id, level)
    }
}

struct Solver<'a, B: BaseCase> {
    store: &'a mut Store<B::Leaf>,
    base: B,
    attempt: Attempt<'a>,
}

impl<B: BaseCase> Solver<'_, B> {
    /// The middle of a block, a step later or, if it is too small for that, a quarter of its side later.
    #[inline(always)]
    fn future(&mut self, id: BlockId, level: u32) -> Result<BlockId, Interrupt> {
        let node = self.store.node(id);
        let known = match node.future {
            future if level - 2 <= self.attempt.step || id == EMPTY => future,
            _ if node.near_step == self.attempt.near_step => node.near_future,
            _ => UNKNOWN,
        };
        match known {
            UNKNOWN if level == B::LEAF_LEVEL + 1 => Ok(self.step_leaves(id)),
            UNKNOWN => self.compute_future(id, level),
            known => Ok(known),
        }
    }

    #[inline(always)]
    fn memoise(&mut self, id: BlockId, level: u32, future: BlockId) -> BlockId {
        let node = self.store.node_mut(id);
        if level - 2 <= self.attempt.step {
            node.future = future;
        } else {
            node.near_future = future;
            node.near_step = self.attempt.near_step;
            self.attempt.work.short_blocks += 1;
        }
        future
    }

    fn step_leaves(&mut self, id: BlockId) -> BlockId {
        let leaves = self.store.quarters(id);
        let future = self.base.future(self.store, leaves, 1 << self.attempt.step.min(B::LEAF_LEVEL - 1));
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
        let nine = if level - 2 <= self.attempt.step {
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

        self.attempt.work.blocks += 1;
        if self.attempt.work.blocks.is_multiple_of(CHECK_INTERVAL) {
            if self.store.bytes() > self.attempt.memory {
                return Err(Interrupt::MemoryFull);
            } else if self.attempt.request.should_stop() {
                return Err(Interrupt::Deadline);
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
        let mut futures = [EMPTY; N];
        for (future, id) in futures.iter_mut().zip(blocks) {
            match self.future(id, level) {
                Ok(id) => *future = id,
                Err(reason) => {
                    self.attempt.pinned.extend(blocks);
                    return Err(reason);
                }
            }
        }
        Ok(futures)
    }

    #[cold]
    fn pin_first_half(
        &mut self,
        between: [[BlockId; 4]; 5],
        corners: [BlockId; 4],
        reason: Interrupt,
    ) -> Interrupt {
        self.attempt.pinned.extend(corners.into_iter().chain(self.store.join_all(between)));
        reason
    }
}
