//! HashLife: the universe as a quadtree in which every block remembers its future.

mod attempt;
mod bit_leaves;
mod byte_leaves;
mod collect;
mod edge;
mod future;
mod parts;
mod small_tree;
mod solver;
mod streams;
mod word_leaves;

use attempt::Attempt;
use bit_leaves::BitLeaves;
use collect::collect_store;
use small_tree::{AnySmallTree, SmallTree};
use solver::{Interrupt, ODD_STEP, StepSettings, StepWork};
use streams::Streams;

use super::{EngineError, StepRequest};
use crate::life::kernel::Circuit;
use crate::life::quadtree::{BlockId, EMPTY, LEAF_LEVEL, Quadtree, Store};
use crate::life::{BitRule, Limits, Rule, Topology};

/// A step that works out fewer blocks than this is quick, a hundredth of a second or so.
const QUICK_STEP_BLOCKS: u64 = 32_768;

pub struct HashLife {
    pub tree: Quadtree,
    topology: Option<Topology>,
    stepper: Stepper,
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
    /// The blocks that finished steps have worked out.
    blocks_done: u64,
    streams: Streams,
}

/// What a rule is run by.
enum Stepper {
    /// The kernel, on the quadtree's own leaves.
    Bits(Box<Circuit>),
    SmallLeaves(Box<dyn AnySmallTree>),
}

impl Stepper {
    fn new(rule: &Rule, limits: Limits) -> Self {
        match rule {
            Rule::Bits(rule) => {
                let circuit = Circuit::new(*rule);
                match circuit.intricate_table() {
                    Some(table) => Self::SmallLeaves(Box::new(SmallTree::new(table.clone(), limits))),
                    None => Self::Bits(Box::new(circuit)),
                }
            }
            Rule::States(rule) => Self::SmallLeaves(Box::new(SmallTree::new(rule.clone(), limits))),
            Rule::Range(_) => unreachable!("the universe asks which rules an engine supports"),
        }
    }
}

impl HashLife {
    pub fn new(mut tree: Quadtree, topology: Option<Topology>, rule: &Rule, limits: Limits) -> Self {
        tree.store.set_limits(limits);
        tree.layers = rule.layers();
        Self {
            tree,
            topology,
            stepper: Stepper::new(rule, limits),
            limits,
            max_step: LEAF_LEVEL - 1,
            generations_done: 0,
            last_remaining: None,
            unfinished: None,
            blocks_done: 0,
            streams: Streams::default(),
        }
    }

    /// For a pattern that came as a quadtree, and so most likely repeats: short steps would only walk all of
    /// it again and again.
    pub fn with_long_steps(self) -> Self {
        Self { max_step: 12, ..self }
    }

    pub fn set_rule(&mut self, rule: BitRule) {
        self.clear_cache();
        self.tree.store.forget_futures();
        *self = Self::new(std::mem::take(&mut self.tree), self.topology, &rule.into(), self.limits);
    }

    pub fn bytes(&self) -> u64 {
        self.tree.bytes()
            + if let Stepper::SmallLeaves(small_tree) = &self.stepper { small_tree.bytes() } else { 0 }
    }

    fn strobes(&self) -> bool {
        matches!(&self.stepper, Stepper::Bits(circuit) if circuit.rule.is_strobing())
    }

    /// Frees all but the cells.
    pub fn clear_cache(&mut self) {
        if let Stepper::SmallLeaves(small_tree) = &mut self.stepper {
            small_tree.clear(self.limits);
        }
        self.streams = Streams::default();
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

    /// Roughly how much of that step is done, from 0 to 1.
    pub fn pending_share(&self) -> f32 {
        self.unfinished.map_or(0.0, |(_, work)| work.share)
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
            let strobes = self.strobes();
            let reach =
                if strobes && request.is_odd() { 1 } else { request.remaining.min(to_boundary.max(1)) };
            let longest = self.max_step.min(reach.ilog2());
            let phase = (if is_goal_fixed { request.remaining } else { self.generations_done })
                & !u128::from(strobes);
            let fresh = (longest.min(phase.trailing_zeros()), StepWork::default());
            let (step, mut work) =
                self.unfinished.take().filter(|&(step, _)| step <= longest).unwrap_or(fresh);
            self.look_for_streams(self.blocks_done + work.blocks);
            match self.take_step(step, to_boundary == 0, &mut work, request) {
                Ok(true) => {
                    request.remaining -= 1 << step;
                    // A step that had to be short loses the phase anyway.
                    self.generations_done = if is_goal_fixed || longest < self.max_step {
                        0
                    } else {
                        self.generations_done.wrapping_add(1 << step)
                    };
                    self.blocks_done += work.blocks;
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

    /// Streams are kept apart only under rules of two states, in which nothing comes from nothing.
    fn look_for_streams(&mut self, blocks_done: u64) {
        if let Stepper::Bits(circuit) = &self.stepper
            && circuit.rule.layers() == 1
            && !circuit.rule.is_strobing()
        {
            self.streams.sample(
                &mut self.tree,
                BitLeaves::new(self.limits.kernel, circuit, false),
                blocks_done,
            );
        }
    }

    /// Steps grow for as long as that saves work. Beyond that they would only show progress more rarely.
    fn adapt_step(&mut self, step: u32, StepWork { blocks, short_blocks, .. }: StepWork) {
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
        let memory = self.working_memory();
        let near_step = if self.strobes() && request.is_odd() { ODD_STEP } else { step as u16 };
        let settings = StepSettings { step, near_step, request, memory };
        let mut pinned = Vec::new();
        loop {
            if !pinned.is_empty() || self.bytes() > memory {
                self.collect(std::mem::take(&mut pinned), memory)?;
            }
            self.tree.shrink();
            let before = (self.tree.root, self.tree.level);
            let outcome = if at_edge { self.add_ghosts() } else { Ok(()) }.and_then(|()| {
                // With room for all that can grow out of the pattern in this step.
                self.tree.grow_to((self.tree.level - 1).max(step) + 3);
                self.future_of_root(Attempt {
                    settings,
                    threads: self.limits.threads,
                    work,
                    pinned: &mut pinned,
                })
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
                Err(Interrupt::TableFull | Interrupt::LongStep) if self.bytes() <= memory => pinned.clear(),
                Err(_) => {}
            }
        }
    }

    /// The memory that a step may fill. With small leaves, some is kept for translating its result.
    fn working_memory(&self) -> u64 {
        let memory = self.limits.available_memory().min(Store::MAX_BYTES);
        if matches!(self.stepper, Stepper::Bits(_)) { memory } else { memory / 8 * 7 }
    }

    fn future_of_root(&mut self, mut attempt: Attempt) -> Result<Result<BlockId, Interrupt>, EngineError> {
        let Self { tree, stepper, limits, streams, .. } = self;
        let Quadtree { root, level, .. } = *tree;
        match stepper {
            Stepper::Bits(circuit) => {
                let base = BitLeaves::new(limits.kernel, circuit, attempt.settings.near_step == ODD_STEP);
                if streams.are_kept_apart(attempt.settings.step) {
                    return Ok(streams.future(tree, base, attempt, *limits)?);
                }
                Ok(attempt.future(&mut tree.store, base, root, level))
            }
            Stepper::SmallLeaves(small_tree) => Ok(small_tree.future(tree, attempt, *limits)?),
        }
    }

    /// Makes room. It keeps the cells and the `pinned` blocks, and as many of the most useful futures as leave enough.
    fn collect(&mut self, pinned: Vec<BlockId>, memory: u64) -> Result<(), EngineError> {
        match &mut self.stepper {
            Stepper::Bits(_) => {
                let [cells, pair] = &mut self.streams.roots;
                collect_store(&mut self.tree.store, &mut [&mut self.tree.root, cells, pair], pinned, memory);
            }
            Stepper::SmallLeaves(small_tree) => {
                self.tree.store.collect_garbage(std::slice::from_mut(&mut self.tree.root), false);
                small_tree.collect(pinned, (memory / 8 * 7).saturating_sub(2 * self.tree.bytes()));
            }
        }
        // With less than an eighth free, there would be little but collecting. Translations take less than their blocks.
        let translations =
            if matches!(self.stepper, Stepper::SmallLeaves(_)) { self.tree.bytes() } else { 0 };
        let needed = (self.bytes() + translations) / 7 * 8;
        Ok(self.limits.check_usage(needed.saturating_add(self.limits.available_memory() - memory))?)
    }
}
