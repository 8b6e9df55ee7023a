//! The heart of HashLife: a block's middle some generations later, from the same for smaller blocks.

use std::array::from_fn;

use crate::life::engine::Run;
use crate::life::engine::kernel::{Circuit, Film, Kernel};
use crate::life::quadtree::{EMPTY, Id, LEAF_LEVEL, Leaf, Store, UNKNOWN};

/// The blocks that are worked out between two looks at the clock and the memory.
const LOOK_EVERY: u64 = 64;

/// The single step from an odd generation of a rule that strobes. All longer ones start from an even one.
pub const ODD_STEP: u32 = 1000;

/// Why the work was broken off. All that it had finished is remembered, so the same call takes it up again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Break {
    Late,
    Full,
}

/// The blocks that have been worked out for a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub all: u64,
    /// Those that went less far than their size allows. A longer step would have spared them.
    pub held_back: u64,
}

pub struct Solver<'a> {
    pub store: &'a mut Store,
    pub kernel: Kernel,
    pub circuit: &'a Circuit,
    /// The step is `2^step` generations.
    pub step: u32,
    /// What the futures of small blocks are remembered under: the step, or [`ODD_STEP`].
    pub near_step: u32,
    pub run: &'a Run,
    pub memory: u64,
    pub effort: &'a mut Effort,
    /// After a break: the blocks on the way to where it was, which a collection must keep.
    pub trail: &'a mut Vec<Id>,
    /// One for each layer.
    pub films: &'a mut [Film],
}

impl Solver<'_> {
    /// The middle of a block, a step later or, if it is too small for that, a quarter of its side later.
    #[inline(always)]
    pub fn future(&mut self, id: Id, level: u32) -> Result<Id, Break> {
        let node = self.store.node(id);
        let known = match node.future {
            future if level - 2 <= self.step || id == EMPTY => future,
            _ if node.near_step == self.near_step => node.near_future,
            _ => UNKNOWN,
        };
        match known {
            UNKNOWN if level == LEAF_LEVEL + 1 => Ok(self.run_kernel(id)),
            UNKNOWN => self.work_out(id, level),
            known => Ok(known),
        }
    }

    #[inline(always)]
    fn remember(&mut self, id: Id, level: u32, future: Id) -> Id {
        let node = self.store.node_mut(id);
        if level - 2 <= self.step {
            node.future = future;
        } else {
            (node.near_future, node.near_step) = (future, self.near_step);
            self.effort.held_back += 1;
        }
        future
    }

    fn work_out(&mut self, id: Id, level: u32) -> Result<Id, Break> {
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
            Err(reason) => return Err(self.keep_first_half(between, [nw, ne, sw, se], reason)),
        };
        let future = self.store.join(quarters);
        self.remember(id, level, future);

        self.effort.all += 1;
        if self.effort.all.is_multiple_of(LOOK_EVERY) {
            if self.store.bytes() > self.memory {
                return Err(Break::Full);
            } else if self.run.is_late() {
                return Err(Break::Late);
            }
        }
        Ok(future)
    }

    #[inline(always)]
    fn futures<const N: usize>(&mut self, blocks: [Id; N], level: u32) -> Result<[Id; N], Break> {
        let mut futures = [EMPTY; N];
        for (future, id) in futures.iter_mut().zip(blocks) {
            match self.future(id, level) {
                Ok(id) => *future = id,
                Err(reason) => {
                    self.trail.extend(blocks);
                    return Err(reason);
                }
            }
        }
        Ok(futures)
    }

    #[cold]
    fn keep_first_half(&mut self, between: [[Id; 4]; 5], corners: [Id; 4], reason: Break) -> Break {
        self.trail.extend(corners.into_iter().chain(self.store.join_all(between)));
        reason
    }

    /// Four leaves are one square of the kernel, and their middle is a leaf again.
    fn run_kernel(&mut self, id: Id) -> Id {
        const LOW: u64 = u32::MAX as u64;
        let kernel = self.kernel;
        let future = kernel.vectorised(
            #[inline(always)]
            || {
                let mut stacks = self.store.quarters(id);
                for film in self.films.iter_mut() {
                    let [nw, ne, sw, se] = from_fn(|quarter| self.store.leaf(stacks[quarter]));
                    for (i, rows) in film[0].0.iter_mut().enumerate() {
                        let [a, b, c, d] = [nw.0[i], ne.0[i], sw.0[i], se.0[i]];
                        *rows =
                            [a & LOW | b << 32, a >> 32 | b & !LOW, c & LOW | d << 32, c >> 32 | d & !LOW];
                    }
                    stacks = from_fn(|quarter| self.store.unstack(stacks[quarter]).1);
                }
                let generations = 1 << self.step.min(LEAF_LEVEL - 1);
                kernel.step_square(self.circuit, self.near_step == ODD_STEP, self.films, generations);
                let mut future = EMPTY;
                for film in self.films.iter().rev() {
                    let square = &film[generations % 3].0;
                    let first = self
                        .store
                        .add_leaf(Leaf(from_fn(|i| square[i][1] >> 16 & LOW | square[i][2] << 16 & !LOW)));
                    future = self.store.stack(first, future);
                }
                future
            },
        );
        self.remember(id, LEAF_LEVEL + 1, future)
    }
}
