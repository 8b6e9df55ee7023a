//! The heart of HashLife: a block's middle some generations later, from the same for smaller blocks.

use std::array::from_fn;

use crate::life::engine::StepRequest;
use crate::life::kernel::{Circuit, Kernel, SquareRing};
use crate::life::quadtree::{BlockId, EMPTY, LEAF_LEVEL, Leaf, Store, UNKNOWN};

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

pub struct Solver<'a> {
    pub store: &'a mut Store,
    pub kernel: Kernel,
    pub circuit: &'a Circuit,
    /// The step is `2^step` generations.
    pub step: u32,
    /// What the futures of small blocks are remembered under: the step, or [`ODD_STEP`].
    pub near_step: u32,
    pub request: &'a StepRequest,
    pub memory: u64,
    pub work: &'a mut StepWork,
    /// After an interrupt: the blocks on the way to where it was, which a collection must keep.
    pub pinned: &'a mut Vec<BlockId>,
    /// One for each layer.
    pub rings: &'a mut [SquareRing],
}

impl Solver<'_> {
    /// The middle of a block, a step later or, if it is too small for that, a quarter of its side later.
    #[inline(always)]
    pub fn future(&mut self, id: BlockId, level: u32) -> Result<BlockId, Interrupt> {
        let node = self.store.node(id);
        let known = match node.future {
            future if level - 2 <= self.step || id == EMPTY => future,
            _ if node.near_step == self.near_step => node.near_future,
            _ => UNKNOWN,
        };
        match known {
            UNKNOWN if level == LEAF_LEVEL + 1 => Ok(self.run_kernel(id)),
            UNKNOWN => self.compute_future(id, level),
            known => Ok(known),
        }
    }

    #[inline(always)]
    fn memoise(&mut self, id: BlockId, level: u32, future: BlockId) -> BlockId {
        let node = self.store.node_mut(id);
        if level - 2 <= self.step {
            node.future = future;
        } else {
            node.near_future = future;
            node.near_step = self.near_step;
            self.work.short_blocks += 1;
        }
        future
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
        let nine = if level - 2 <= self.step {
            let [north, west, centre, east, south] = self.store.join_all(between);
            self.futures([nw, north, ne, west, centre, east, sw, south, se], level - 1)?
        } else {
            let [north, west, centre, east, south] = between;
            [a, north, b, west, centre, east, c, south, d].map(|blocks| self.store.middle(blocks, level - 2))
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
            if self.store.bytes() > self.memory {
                return Err(Interrupt::MemoryFull);
            } else if self.request.should_stop() {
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
                    self.pinned.extend(blocks);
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
        self.pinned.extend(corners.into_iter().chain(self.store.join_all(between)));
        reason
    }

    /// Four leaves are one square of the kernel, and their middle is a leaf again.
    fn run_kernel(&mut self, id: BlockId) -> BlockId {
        const LOW: u64 = u32::MAX as u64;
        let kernel = self.kernel;
        let future = kernel.vectorised(
            #[inline(always)]
            || {
                let mut stacks = self.store.quarters(id);
                for ring in self.rings.iter_mut() {
                    let [nw, ne, sw, se] = from_fn(|quarter| self.store.leaf(stacks[quarter]));
                    for (i, rows) in ring[0].0.iter_mut().enumerate() {
                        let [a, b, c, d] = [nw.0[i], ne.0[i], sw.0[i], se.0[i]];
                        *rows =
                            [a & LOW | b << 32, a >> 32 | b & !LOW, c & LOW | d << 32, c >> 32 | d & !LOW];
                    }
                    stacks = from_fn(|quarter| self.store.upper_layers(stacks[quarter]));
                }
                let generations = 1 << self.step.min(LEAF_LEVEL - 1);
                kernel.step_square(self.circuit, self.near_step == ODD_STEP, self.rings, generations);
                let mut future = EMPTY;
                for ring in self.rings.iter().rev() {
                    let square = &ring[generations % 3].0;
                    let first = self
                        .store
                        .add_leaf(Leaf(from_fn(|i| square[i][1] >> 16 & LOW | square[i][2] << 16 & !LOW)));
                    future = self.store.stack(first, future);
                }
                future
            },
        );
        self.memoise(id, LEAF_LEVEL + 1, future)
    }
}
