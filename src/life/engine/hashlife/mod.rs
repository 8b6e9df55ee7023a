//! HashLife: the universe as a quadtree in which every block remembers its future.

mod edge;
mod future;

use future::{Break, Effort, ODD_STEP, Solver};

use super::kernel::Circuit;
use super::{Halt, Run};
use crate::life::quadtree::{EMPTY, Id, LEAF_LEVEL, Quadtree, Store, UNKNOWN};
use crate::life::{Resources, Rule, Topology};

/// A step that works out fewer blocks than this is quick, some tens of milliseconds.
const QUICK: u64 = 8192;

pub struct HashLife {
    pub tree: Quadtree,
    topology: Option<Topology>,
    circuit: Circuit,
    pub resources: Resources,
    /// The longest step to try next is `2^stride` generations.
    stride: u32,
    /// The generations done so far. Steps keep to multiples of their length, since a pattern that is seen
    /// in the same phases again has the same blocks again.
    age: u128,
    /// What was left of the last run, if there was one.
    left: Option<u128>,
    /// The step that was cut off, and what it has taken so far.
    unfinished: Option<(u32, Effort)>,
}

impl HashLife {
    pub fn new(mut tree: Quadtree, topology: Option<Topology>, rule: Rule, resources: Resources) -> Self {
        tree.store.expect(resources.memory);
        tree.layers = rule.layers();
        Self {
            tree,
            topology,
            circuit: Circuit::new(rule),
            resources,
            stride: LEAF_LEVEL - 1,
            age: 0,
            left: None,
            unfinished: None,
        }
    }

    /// For a pattern that came as a quadtree, and so most likely repeats: short steps would only walk all of
    /// it again and again.
    pub fn with_long_steps(self) -> Self {
        Self { stride: 12, ..self }
    }

    pub fn set_rule(&mut self, rule: Rule) {
        *self = Self::new(self.tree.copied(), self.topology, rule, self.resources);
    }

    /// Frees all but the cells.
    pub fn forget(&mut self) {
        self.tree.store.collect(std::slice::from_mut(&mut self.tree.root), false);
    }

    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        if self.tree.cell(x, y) != state {
            self.tree.set_cell(x, y, state);
            self.unfinished = None;
        }
    }

    /// The generations of the step that is under way.
    pub fn under_way(&self) -> u128 {
        self.unfinished.map_or(0, |(step, _)| 1 << step)
    }

    pub fn advance(&mut self, run: &mut Run) -> Result<(), Halt> {
        // On the way to a firm goal, the odd generations are taken first, while steps are short anyway. If
        // the goal keeps moving, there would be no end to them.
        let is_firm = self.left.is_none_or(|left| left == run.left);
        while run.left > 0 {
            let room = self.room();
            if self.tree.root == EMPTY && room > 0 {
                run.left = 0;
                break;
            }
            let strobes = self.circuit.rule.strobes();
            let reach = if strobes && run.is_odd() { 1 } else { run.left.min(room.max(1)) };
            let longest = self.stride.min(reach.ilog2());
            let phase = (if is_firm { run.left } else { self.age }) & !u128::from(strobes);
            let fresh = (longest.min(phase.trailing_zeros()), Effort::default());
            let (step, mut effort) =
                self.unfinished.take().filter(|&(step, _)| step <= longest).unwrap_or(fresh);
            match self.take_step(step, room == 0, &mut effort, run) {
                Ok(true) => {
                    run.left -= 1 << step;
                    // A step that had to be short loses the phase anyway.
                    self.age =
                        if is_firm || longest < self.stride { 0 } else { self.age.wrapping_add(1 << step) };
                    self.adapt(step, effort);
                }
                Ok(false) => self.unfinished = Some((step, effort)),
                // A shorter step needs less room, and may stay in range.
                Err(_) if step > 0 => self.stride = step - 1,
                Err(halt) => return Err(halt),
            }
            if run.is_late() {
                break;
            }
        }
        self.left = Some(run.left);
        Ok(())
    }

    /// Steps grow for as long as that saves work. Beyond that they would only show progress more rarely.
    fn adapt(&mut self, step: u32, Effort { all, held_back }: Effort) {
        if step == self.stride && (all < QUICK || held_back > all / 8) {
            self.stride = (step + 1).min(u128::BITS - 1);
        } else if step == self.stride && all > 16 * QUICK && held_back < all / 64 {
            self.stride = step.saturating_sub(1);
        }
    }

    /// Advances by `2^step` generations, or says that time ran out. Unless it succeeds, the cells stay.
    fn take_step(&mut self, step: u32, at_edge: bool, effort: &mut Effort, run: &Run) -> Result<bool, Halt> {
        let memory = self.resources.room().min(Store::MOST_BYTES);
        let mut trail = Vec::new();
        loop {
            if !trail.is_empty() || self.tree.store.bytes() > memory {
                self.collect(std::mem::take(&mut trail), memory)?;
            }
            self.tree.shrink();
            let before = (self.tree.root, self.tree.level);
            let outcome = if at_edge { self.add_ghosts() } else { Ok(()) }.map(|()| {
                // With room for all that can grow out of the pattern in this step.
                self.tree.grow_to((self.tree.level - 1).max(step) + 3);
                let Quadtree { store, root, level, layers } = &mut self.tree;
                let (kernel, circuit) = (self.resources.kernel, &self.circuit);
                trail.push(*root);
                Solver {
                    store,
                    kernel,
                    circuit,
                    step,
                    near_step: if circuit.rule.strobes() && run.is_odd() { ODD_STEP } else { step },
                    run,
                    memory,
                    effort,
                    trail: &mut trail,
                    films: &mut vec![Default::default(); *layers],
                }
                .future(*root, *level)
            });
            if let Ok(Ok(future)) = outcome {
                (self.tree.root, self.tree.level) = (future, self.tree.level - 1);
                if let Some(grid) = self.topology.filter(|_| at_edge) {
                    self.tree.root = self.tree.clipped(grid.rect());
                }
                self.tree.shrink();
                if self.tree.is_in_range() {
                    return Ok(true);
                }
            }
            (self.tree.root, self.tree.level) = before;
            match outcome? {
                Ok(_) => return Err(Halt::OutOfRange),
                Err(Break::Late) => return Ok(false),
                Err(Break::Full) => {}
            }
        }
    }

    /// Makes room. It keeps the cells and the work on `trail`, and whatever else is remembered of them if
    /// that leaves enough.
    fn collect(&mut self, trail: Vec<Id>, memory: u64) -> Result<(), Halt> {
        let store = &mut self.tree.store;
        let futures = trail.iter().flat_map(|&id| [store.node(id).future, store.node(id).near_future]);
        let mut roots: Vec<Id> =
            [self.tree.root].into_iter().chain(futures.filter(|&id| id != UNKNOWN)).collect();
        roots.extend(trail);
        store.collect(&mut roots, true);
        if store.bytes() > memory / 8 * 5 {
            store.collect(&mut roots, false);
        }
        self.tree.root = roots[0];
        // With less than an eighth free, there would be little but collecting.
        Ok(self.resources.fill((store.bytes() / 7 * 8).saturating_add(self.resources.room() - memory))?)
    }
}
