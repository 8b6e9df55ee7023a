//! HashLife: the universe as a quadtree in which every block remembers its future.

mod edge;
mod future;

use future::{Interrupt, ODD_STEP, Solver, StepWork};

use super::{EngineError, StepRequest};
use crate::life::kernel::Circuit;
use crate::life::quadtree::{BlockId, EMPTY, LEAF_LEVEL, Quadtree, Store, UNKNOWN};
use crate::life::{Limits, Rule, Topology};

/// A step that works out fewer blocks than this is quick, some tens of milliseconds.
const QUICK_STEP_BLOCKS: u64 = 8192;

pub struct HashLife {
    pub tree: Quadtree,
    topology: Option<Topology>,
    circuit: Circuit,
    pub limits: Limits,
    /// The longest step to try next is `2^max_step` generations.
    max_step: u32,
    /// The generations done so far. Steps keep to multiples of their length, since a pattern that is seen
    /// in the same phases again has the same blocks again.
    generations_done: u128,
    /// What was left of the last run, if there was one.
    last_remaining: Option<u128>,
    /// The step that was cut off, and what it has taken so far.
    unfinished: Option<(u32, StepWork)>,
}

impl HashLife {
    pub fn new(mut tree: Quadtree, topology: Option<Topology>, rule: Rule, limits: Limits) -> Self {
        tree.store.set_max_bytes(limits.memory);
        tree.layers = rule.layers();
        Self {
            tree,
            topology,
            circuit: Circuit::new(rule),
            limits,
            max_step: LEAF_LEVEL - 1,
            generations_done: 0,
            last_remaining: None,
            unfinished: None,
        }
    }

    /// For a pattern that came as a quadtree, and so most likely repeats: short steps would only walk all of
    /// it again and again.
    pub fn with_long_steps(self) -> Self {
        Self { max_step: 12, ..self }
    }

    pub fn set_rule(&mut self, rule: Rule) {
        *self = Self::new(self.tree.duplicate(), self.topology, rule, self.limits);
    }

    /// Frees all but the cells.
    pub fn clear_cache(&mut self) {
        self.tree.store.collect_garbage(std::slice::from_mut(&mut self.tree.root), false);
    }

    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        if self.tree.cell(x, y) != state {
            self.tree.set_cell(x, y, state);
            self.unfinished = None;
        }
    }

    /// The generations of the step that is under way.
    pub fn pending_generations(&self) -> u128 {
        self.unfinished.map_or(0, |(step, _)| 1 << step)
    }

    pub fn advance(&mut self, request: &mut StepRequest) -> Result<(), EngineError> {
        // On the way to a fixed goal, the odd generations are taken first, while steps are short anyway. If
        // the goal keeps moving, there would be no end to them.
        let is_goal_fixed = self.last_remaining.is_none_or(|left| left == request.remaining);
        while request.remaining > 0 {
            let to_boundary = self.steps_to_boundary();
            if self.tree.root == EMPTY && to_boundary > 0 {
                request.remaining = 0;
                break;
            }
            let strobes = self.circuit.rule.is_strobing();
            let reach =
                if strobes && request.is_odd() { 1 } else { request.remaining.min(to_boundary.max(1)) };
            let longest = self.max_step.min(reach.ilog2());
            let phase = (if is_goal_fixed { request.remaining } else { self.generations_done })
                & !u128::from(strobes);
            let fresh = (longest.min(phase.trailing_zeros()), StepWork::default());
            let (step, mut work) =
                self.unfinished.take().filter(|&(step, _)| step <= longest).unwrap_or(fresh);
            match self.take_step(step, to_boundary == 0, &mut work, request) {
                Ok(true) => {
                    request.remaining -= 1 << step;
                    // A step that had to be short loses the phase anyway.
                    self.generations_done = if is_goal_fixed || longest < self.max_step {
                        0
                    } else {
                        self.generations_done.wrapping_add(1 << step)
                    };
                    self.adapt_step(step, work);
                }
                Ok(false) => self.unfinished = Some((step, work)),
                // A shorter step needs less room, and may stay in range.
                Err(_) if step > 0 => self.max_step = step - 1,
                Err(error) => return Err(error),
            }
            if request.should_stop() {
                break;
            }
        }
        self.last_remaining = Some(request.remaining);
        Ok(())
    }

    /// Steps grow for as long as that saves work. Beyond that they would only show progress more rarely.
    fn adapt_step(&mut self, step: u32, StepWork { blocks, short_blocks }: StepWork) {
        if step == self.max_step && (blocks < QUICK_STEP_BLOCKS || short_blocks > blocks / 8) {
            self.max_step = (step + 1).min(u128::BITS - 1);
        } else if step == self.max_step && blocks > 16 * QUICK_STEP_BLOCKS && short_blocks < blocks / 64 {
            self.max_step = step.saturating_sub(1);
        }
    }

    /// Advances by `2^step` generations, and returns `false` if time ran out. Unless it succeeds, the cells stay.
    fn take_step(
        &mut self,
        step: u32,
        at_edge: bool,
        work: &mut StepWork,
        request: &StepRequest,
    ) -> Result<bool, EngineError> {
        let memory = self.limits.available_memory().min(Store::MAX_BYTES);
        let mut pinned = Vec::new();
        loop {
            if !pinned.is_empty() || self.tree.store.bytes() > memory {
                self.collect(std::mem::take(&mut pinned), memory)?;
            }
            self.tree.shrink();
            let before = (self.tree.root, self.tree.level);
            let outcome = if at_edge { self.add_ghosts() } else { Ok(()) }.map(|()| {
                // With room for all that can grow out of the pattern in this step.
                self.tree.grow_to((self.tree.level - 1).max(step) + 3);
                let Quadtree { store, root, level, layers } = &mut self.tree;
                let kernel = self.limits.kernel;
                let circuit = &self.circuit;
                pinned.push(*root);
                Solver {
                    store,
                    kernel,
                    circuit,
                    step,
                    near_step: if circuit.rule.is_strobing() && request.is_odd() { ODD_STEP } else { step },
                    request,
                    memory,
                    work,
                    pinned: &mut pinned,
                    rings: &mut vec![Default::default(); *layers],
                }
                .future(*root, *level)
            });
            if let Ok(Ok(future)) = outcome {
                self.tree.root = future;
                self.tree.level -= 1;
                if let Some(grid) = self.topology.filter(|_| at_edge) {
                    self.tree.root = self.tree.clipped_root(grid.rect());
                }
                self.tree.shrink();
                if self.tree.is_in_range() {
                    return Ok(true);
                }
            }
            (self.tree.root, self.tree.level) = before;
            match outcome? {
                Ok(_) => return Err(EngineError::OutOfRange),
                Err(Interrupt::Deadline) => return Ok(false),
                Err(Interrupt::MemoryFull) => {}
            }
        }
    }

    /// Makes room. It keeps the cells and the `pinned` blocks, and whatever else is remembered of them if
    /// that leaves enough.
    fn collect(&mut self, pinned: Vec<BlockId>, memory: u64) -> Result<(), EngineError> {
        let store = &mut self.tree.store;
        let futures = pinned.iter().flat_map(|&id| [store.node(id).future, store.node(id).near_future]);
        let mut roots: Vec<BlockId> =
            [self.tree.root].into_iter().chain(futures.filter(|&id| id != UNKNOWN)).collect();
        roots.extend(pinned);
        store.collect_garbage(&mut roots, true);
        if store.bytes() > memory / 8 * 5 {
            store.collect_garbage(&mut roots, false);
        }
        self.tree.root = roots[0];
        // With less than an eighth free, there would be little but collecting.
        Ok(self
            .limits
            .check_usage((store.bytes() / 7 * 8).saturating_add(self.limits.available_memory() - memory))?)
    }
}
