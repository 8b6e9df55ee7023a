//! A universe with its past. Undo and rewind share one log.
//!
//! A run is deterministic, so the log holds only what was done to it: a tree of eras, each begun by one
//! change at some generation. A timeline is a path from a start to a tip. Editing in the past grows a new
//! tip, and undo goes back to the old one. Any moment is reached from the nearest keyframe by running again.

mod edit;
mod keyframes;
mod log;
#[cfg(test)]
mod tests;
mod walker;

use std::sync::Arc;

pub use edit::Edit;
use keyframes::Keyframes;
pub use log::Chronicle;
use log::{Cause, Log, Spot};
use walker::Walker;
use web_time::Instant;

use super::{Credits, Halt, Pattern, Rule, Universe};
use crate::job::Progress;

/// The memory for history, unless another cap is asked for.
pub const DEFAULT_HISTORY: u64 = 256 << 20;

/// Changes with the same gesture, one after another, are one step to undo.
pub type Gesture = Option<u64>;

/// A universe with a copy of its cells, which is slow to make and so is made beforehand.
pub struct Outset {
    universe: Universe,
    pattern: Arc<Pattern>,
}

impl Outset {
    /// Copies the cells.
    pub fn new(universe: Universe) -> Self {
        Self { pattern: Arc::new(universe.snapshot(Credits::default())), universe }
    }

    /// The universe.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }
}

/// A universe, and the ways to all its earlier states. `S` is whatever else belongs to a scene.
pub struct History<S> {
    now: Walker,
    log: Log<S>,
    keyframes: Keyframes,
    cap: u64,
    /// Where the last change, undo or redo left off. Any move in time since then is one step.
    settled: Spot,
    undo: Vec<Spot>,
    redo: Vec<Spot>,
    gesture: Gesture,
    trip: Option<Trip>,
}

/// A move in time that is under way.
struct Trip {
    purpose: Purpose,
    from: u128,
    to: u128,
    /// The universe that makes the trip out of sight; `None` if the present one just runs on.
    scout: Option<Walker>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Seek,
    Undo,
    Redo,
}

impl<S> History<S> {
    /// A history of at most `cap` bytes, beside the present scene's start.
    pub fn new(Outset { universe, pattern }: Outset, scene: S, gesture: Gesture, cap: u64) -> Self {
        let mut log = Log::default();
        let now = Walker::new(universe, vec![log.start(pattern, scene)], 0);
        let (settled, keyframes, undo, redo) = (now.spot(), Keyframes::default(), Vec::new(), Vec::new());
        Self { now, log, keyframes, cap, settled, undo, redo, gesture, trip: None }
    }

    /// The present.
    pub fn universe(&self) -> &Universe {
        &self.now.universe
    }

    /// What belongs to the present scene, and a number that no other scene has.
    pub fn scene(&self) -> (&S, u64) {
        (self.log.scene(self.now.path[0]), self.now.path[0])
    }

    /// A number that stays the same for as long as the cells only run, and comes back with them.
    pub fn era(&self) -> u64 {
        self.now.era()
    }

    /// The first generation of the scene, and that of the last change before the present.
    pub fn landmarks(&self) -> [u128; 2] {
        [self.now.path[0], self.now.era()].map(|era| self.log[era].at)
    }

    /// Notes the present population for the graph, and returns the whole timeline.
    pub fn timeline(&mut self, population: u128) -> Chronicle {
        self.log.note(self.now.era(), self.universe().generation(), population);
        self.log.timeline(&self.now.path)
    }

    /// Whether there is anything to undo, and to redo.
    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        [self.undo_target().is_some(), !self.redo.is_empty()]
    }

    /// The memory that counts towards the cap.
    pub fn bytes(&self) -> u64 {
        self.log.bytes() - self.log[self.now.path[0]].cause.bytes() + self.keyframes.bytes()
    }

    /// Begins another scene.
    pub fn begin(&mut self, Outset { universe, pattern }: Outset, scene: S, gesture: Gesture) {
        self.open_step(gesture);
        self.now = Walker::new(universe, vec![self.log.start(pattern, scene)], 0);
        self.settled = self.now.spot();
        self.sweep();
        self.trim();
    }

    /// Goes on with other cells, another grid or another rule, at the present generation.
    pub fn recast(&mut self, Outset { mut universe, pattern }: Outset, gesture: Gesture) {
        self.open_step(gesture);
        let generation = self.universe().generation();
        universe.set_generation(generation);
        self.now.universe = universe;
        self.branch(Cause::Whole(pattern));
    }

    /// Changes to a rule with as many states.
    pub fn set_rule(&mut self, rule: Rule, gesture: Gesture) -> Result<(), Halt> {
        if rule != self.universe().rule() {
            self.now.universe.set_rule(rule)?;
            self.open_step(gesture);
            self.branch(Cause::Rule(rule));
        }
        Ok(())
    }

    /// Changes cells. The cost depends on their number alone.
    pub fn edit(&mut self, edit: &Edit, gesture: Gesture) -> Result<(), Halt> {
        let Some(patch) = edit.patch(self.universe()) else { return Ok(()) };
        patch.apply(&mut self.now.universe).inspect_err(|_| drop(patch.revert(&mut self.now.universe)))?;
        self.open_step(gesture);
        self.branch(Cause::Patch(patch));
        Ok(())
    }

    fn open_step(&mut self, gesture: Gesture) {
        if gesture.is_none() || gesture != self.gesture {
            self.leave_a_step();
        }
        (self.gesture, self.trip, self.redo) = (gesture, None, Vec::new());
    }

    fn leave_a_step(&mut self) {
        let spot = self.now.spot();
        self.undo.extend(Some(self.settled).filter(|&settled| settled != spot).into_iter().chain([spot]));
    }

    fn branch(&mut self, cause: Cause) {
        let era = self.log.branch(self.now.era(), self.universe().generation(), cause);
        self.now.enter(era);
        self.settled = self.now.spot();
        self.trim();
    }

    /// Runs on, through any changes that the timeline holds, as [`Universe::advance`] does.
    pub fn advance(&mut self, generations: u128, deadline: Option<Instant>) -> Result<u128, Halt> {
        let before = self.universe().generation();
        let walked =
            self.now.walk(before.saturating_add(generations), deadline, &mut self.log, &mut self.keyframes);
        self.trim();
        walked.map(|()| self.universe().generation() - before)
    }

    /// Sets out for a generation of the timeline, or for its first. [`History::travel`] does the work.
    pub fn seek(&mut self, generation: u128) -> Result<(), Halt> {
        self.set_out(
            Purpose::Seek,
            Spot { generation: generation.max(self.landmarks()[0]), ..self.now.spot() },
        )
    }

    fn undo_target(&self) -> Option<Spot> {
        Some(self.settled).filter(|&settled| settled != self.now.spot()).or(self.undo.last().copied())
    }

    /// Likewise for the state before the last step.
    pub fn undo(&mut self) -> Result<(), Halt> {
        self.undo_target().map_or(Ok(()), |spot| self.set_out(Purpose::Undo, spot))
    }

    /// Likewise for the state that was last undone.
    pub fn redo(&mut self) -> Result<(), Halt> {
        self.redo.last().copied().map_or(Ok(()), |spot| self.set_out(Purpose::Redo, spot))
    }

    fn set_out(&mut self, purpose: Purpose, spot: Spot) -> Result<(), Halt> {
        self.trip = None;
        let (left, path) = (self.now.spot(), self.log.path_to(spot.tip));
        if spot.generation == left.generation && self.now.patch_over_to(&path, &self.log)? {
            self.arrive(purpose, left);
            return Ok(());
        }
        let base = self.keyframes.base(&path, spot.generation, &self.log);
        let is_on_the_way = (base.place, base.generation) <= (self.now.place, left.generation)
            && left.generation <= spot.generation;
        let scout = match purpose {
            Purpose::Seek if is_on_the_way => None,
            _ => Some(Walker::new(base.universe(self.universe().resources())?, path, base.place)),
        };
        let from = scout.as_ref().unwrap_or(&self.now).universe.generation();
        self.trip = Some(Trip { purpose, from, to: spot.generation, scout });
        Ok(())
    }

    /// Works on the move that is under way. If that fails, it is given up.
    pub fn travel(&mut self, deadline: Option<Instant>) -> Result<(), Halt> {
        let Some(mut trip) = self.trip.take() else { return Ok(()) };
        let left = self.now.spot();
        let walker = trip.scout.as_mut().unwrap_or(&mut self.now);
        walker.walk(trip.to, deadline, &mut self.log, &mut self.keyframes)?;
        if walker.universe.generation() < trip.to {
            self.trip = Some(trip);
        } else if let Some(scout) = trip.scout {
            self.now = scout;
            self.arrive(trip.purpose, left);
        }
        self.trim();
        Ok(())
    }

    fn arrive(&mut self, purpose: Purpose, left: Spot) {
        match purpose {
            Purpose::Seek => return,
            Purpose::Undo => {
                self.undo.pop_if(|_| self.settled == left);
                self.redo.push(left);
            }
            Purpose::Redo => {
                self.redo.pop();
                self.undo
                    .extend(Some(self.settled).filter(|&settled| settled != left).into_iter().chain([left]));
            }
        }
        (self.settled, self.gesture) = (self.now.spot(), None);
    }

    /// How far the move under way has come, from 0 to 1.
    pub fn travelled(&self) -> Option<f32> {
        let Trip { from, to, scout, .. } = self.trip.as_ref()?;
        Some(
            (scout.as_ref().unwrap_or(&self.now).universe.generation() - from) as f32
                / (to - from).max(1) as f32,
        )
    }

    /// Whether that move is a mere seek, which a later one may replace.
    pub fn is_seeking(&self) -> bool {
        self.trip.as_ref().is_some_and(|trip| trip.purpose == Purpose::Seek)
    }

    /// Gives that move up.
    pub fn stay(&mut self) {
        self.trip = None;
    }

    /// A way to a generation of the timeline that needs the history no more, so that it can be taken elsewhere.
    pub fn way_to(&self, generation: u128) -> impl FnOnce(&Progress) -> Result<Universe, Halt> + use<S> {
        let (base, resources) =
            (self.keyframes.base(&self.now.path, generation, &self.log), self.universe().resources());
        let eras = self.now.path[base.place + 1..].iter().map(|&era| &self.log[era]);
        let changes = Vec::from_iter(
            eras.take_while(|era| era.at <= generation).map(|era| (era.at, era.cause.clone())),
        );
        move |progress| {
            let mut universe = base.universe(resources)?;
            for (at, cause) in changes {
                universe.run(at - universe.generation(), progress)?;
                cause.apply(&mut universe)?;
            }
            universe.run(generation.saturating_sub(universe.generation()), progress).map(|()| universe)
        }
    }

    /// Keeps to the cap. Keyframes only save time, so they give way first, down to half of it. Then the oldest
    /// steps go.
    fn trim(&mut self) {
        self.keyframes.thin(
            self.cap.saturating_sub(self.bytes() - self.keyframes.bytes()).max(self.cap / 2),
            &self.now.path,
        );
        while self.bytes() > self.cap && self.trip.is_none() {
            if !self.undo.is_empty() {
                self.undo.drain(..self.undo.len().div_ceil(4));
            } else if !self.redo.is_empty() {
                self.redo.drain(..self.redo.len().div_ceil(4));
            } else if self.keyframes.bytes() > 0 {
                self.keyframes
                    .thin(self.cap.saturating_sub(self.bytes() - self.keyframes.bytes()), &self.now.path);
            } else {
                return self.forget_the_changes();
            }
            self.sweep();
        }
    }

    /// The changes of one timeline have outgrown the cap. They become a single one, from the start's own
    /// future to the present.
    fn forget_the_changes(&mut self) {
        if self.now.path.len() > 2 {
            let cause = Cause::Whole(Arc::new(self.universe().snapshot(Credits::default())));
            self.now.place = 0;
            let era = self.log.branch(self.now.era(), self.universe().generation(), cause);
            self.now.enter(era);
            self.settled = self.now.spot();
            self.sweep();
        }
    }

    fn sweep(&mut self) {
        let spots = self.undo.iter().chain(&self.redo).copied().chain([self.settled, self.now.spot()]);
        self.log.keep_paths_to(spots.map(|spot| spot.tip));
        self.keyframes.keep_those_of(&self.log);
    }
}
