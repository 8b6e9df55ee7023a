//! A universe with its past. Undo and rewind share one log.
//!
//! A run is deterministic, so the log holds only what was done to it: a tree of eras, each begun by one
//! change at some generation. A timeline is a path from a start to a tip. Editing in the past grows a new
//! tip, and undo goes back to the old one. Any moment is reached from the nearest keyframe by running again.

mod edit;
mod keyframes;
mod log;
mod replayer;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use edit::Edit;
use keyframes::Keyframes;
pub use log::Timeline;
use log::{Change, Log, Position};
use replayer::Replayer;
use web_time::Instant;

use super::{EngineError, Metadata, Pattern, Rule, Universe};
use crate::job::Progress;

/// The memory for history, unless another cap is asked for.
pub const DEFAULT_HISTORY_BYTES: u64 = 256 << 20;

/// Changes with the same gesture, one after another, are one step to undo.
pub type UndoGroup = Option<u64>;

/// A universe with a copy of its cells, which is slow to make and so is made beforehand.
pub struct Checkpoint {
    universe: Universe,
    pattern: Arc<Pattern>,
}

impl Checkpoint {
    /// Copies the cells.
    pub fn new(universe: Universe) -> Self {
        Self { pattern: Arc::new(universe.snapshot(Metadata::default())), universe }
    }

    /// The universe.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }
}

/// A universe, and the ways to all its earlier states. `S` is whatever else belongs to a scene.
pub struct History<S> {
    now: Replayer,
    log: Log<S>,
    keyframes: Keyframes,
    cap: u64,
    /// Where the last change, undo or redo left off. Any move in time since then is one step.
    settled: Position,
    undo: Vec<Position>,
    redo: Vec<Position>,
    group: UndoGroup,
    seek: Option<Seek>,
}

/// A move in time that is under way.
struct Seek {
    kind: SeekKind,
    from: u128,
    to: u128,
    /// The universe that makes the trip out of sight; `None` if the present one just runs on.
    background: Option<Replayer>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SeekKind {
    Generation,
    Undo,
    Redo,
}

impl<S> History<S> {
    /// A history of at most `cap` bytes, beside the present scene's start.
    pub fn new(Checkpoint { universe, pattern }: Checkpoint, scene: S, group: UndoGroup, cap: u64) -> Self {
        let mut log = Log::default();
        let now = Replayer::new(universe, vec![log.start(pattern, scene)], 0);
        let (settled, keyframes, undo, redo) = (now.position(), Keyframes::default(), Vec::new(), Vec::new());
        Self { now, log, keyframes, cap, settled, undo, redo, group, seek: None }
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
    pub fn revision(&self) -> u64 {
        self.now.revision()
    }

    /// The first generation of the scene, and that of the last change before the present.
    pub fn landmarks(&self) -> [u128; 2] {
        [self.now.path[0], self.now.revision()].map(|revision| self.log[revision].generation)
    }

    /// Notes the present population for the graph, and returns the whole timeline.
    pub fn timeline(&mut self, population: u128) -> Timeline {
        self.log.record_population(self.now.revision(), self.universe().generation(), population);
        self.log.timeline(&self.now.path)
    }

    /// Whether there is anything to undo, and to redo.
    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        [self.undo_target().is_some(), !self.redo.is_empty()]
    }

    /// The memory that counts towards the cap.
    pub fn bytes(&self) -> u64 {
        self.log.bytes() - self.log[self.now.path[0]].change.bytes() + self.keyframes.bytes()
    }

    /// Begins another scene.
    pub fn begin_scene(&mut self, Checkpoint { universe, pattern }: Checkpoint, scene: S, group: UndoGroup) {
        self.begin_step(group);
        self.now = Replayer::new(universe, vec![self.log.start(pattern, scene)], 0);
        self.settled = self.now.position();
        self.collect_garbage();
        self.trim();
    }

    /// Goes on with other cells, another grid or another rule, at the present generation.
    pub fn replace_cells(&mut self, Checkpoint { mut universe, pattern }: Checkpoint, group: UndoGroup) {
        self.begin_step(group);
        let generation = self.universe().generation();
        universe.set_generation(generation);
        self.now.universe = universe;
        self.branch(Change::Whole(pattern));
    }

    /// Changes to a rule with as many states.
    pub fn set_rule(&mut self, rule: Rule, group: UndoGroup) -> Result<(), EngineError> {
        if rule != self.universe().rule() {
            self.now.universe.set_rule(rule)?;
            self.begin_step(group);
            self.branch(Change::Rule(rule));
        }
        Ok(())
    }

    /// Changes cells. The cost depends on their number alone.
    pub fn edit(&mut self, edit: &Edit, group: UndoGroup) -> Result<(), EngineError> {
        let Some(patch) = edit.to_patch(self.universe()) else { return Ok(()) };
        patch.apply(&mut self.now.universe).inspect_err(|_| drop(patch.revert(&mut self.now.universe)))?;
        self.begin_step(group);
        self.branch(Change::Patch(patch));
        Ok(())
    }

    fn begin_step(&mut self, group: UndoGroup) {
        if group.is_none() || group != self.group {
            self.push_undo_step();
        }
        (self.group, self.seek, self.redo) = (group, None, Vec::new());
    }

    fn push_undo_step(&mut self) {
        let position = self.now.position();
        self.undo
            .extend(Some(self.settled).filter(|&settled| settled != position).into_iter().chain([position]));
    }

    fn branch(&mut self, change: Change) {
        let revision = self.log.branch(self.now.revision(), self.universe().generation(), change);
        self.now.enter(revision);
        self.settled = self.now.position();
        self.trim();
    }

    /// Runs on, through any changes that the timeline holds, as [`Universe::advance`] does.
    pub fn advance(&mut self, generations: u128, deadline: Option<Instant>) -> Result<u128, EngineError> {
        let before = self.universe().generation();
        let outcome =
            self.now.run_to(before.saturating_add(generations), deadline, &mut self.log, &mut self.keyframes);
        self.trim();
        outcome.map(|()| self.universe().generation() - before)
    }

    /// Sets out for a generation of the timeline, or for its first. [`History::continue_seek`] does the work.
    pub fn seek(&mut self, generation: u128) -> Result<(), EngineError> {
        self.start_seek(
            SeekKind::Generation,
            Position { generation: generation.max(self.landmarks()[0]), ..self.now.position() },
        )
    }

    fn undo_target(&self) -> Option<Position> {
        Some(self.settled).filter(|&settled| settled != self.now.position()).or(self.undo.last().copied())
    }

    /// Likewise for the state before the last step.
    pub fn undo(&mut self) -> Result<(), EngineError> {
        self.undo_target().map_or(Ok(()), |position| self.start_seek(SeekKind::Undo, position))
    }

    /// Likewise for the state that was last undone.
    pub fn redo(&mut self) -> Result<(), EngineError> {
        self.redo.last().copied().map_or(Ok(()), |position| self.start_seek(SeekKind::Redo, position))
    }

    fn start_seek(&mut self, kind: SeekKind, position: Position) -> Result<(), EngineError> {
        self.seek = None;
        let (left, path) = (self.now.position(), self.log.path_to(position.tip));
        if position.generation == left.generation && self.now.try_patch_to(&path, &self.log)? {
            self.finish_seek(kind, left);
            return Ok(());
        }
        let base = self.keyframes.restore_point(&path, position.generation, &self.log);
        let is_on_the_way = (base.index, base.generation) <= (self.now.index, left.generation)
            && left.generation <= position.generation;
        let background = match kind {
            SeekKind::Generation if is_on_the_way => None,
            _ => Some(Replayer::new(base.universe(self.universe().limits())?, path, base.index)),
        };
        let from = background.as_ref().unwrap_or(&self.now).universe.generation();
        self.seek = Some(Seek { kind, from, to: position.generation, background });
        Ok(())
    }

    /// Works on the move that is under way. If that fails, it is given up.
    pub fn continue_seek(&mut self, deadline: Option<Instant>) -> Result<(), EngineError> {
        let Some(mut seek) = self.seek.take() else { return Ok(()) };
        let left = self.now.position();
        let replayer = seek.background.as_mut().unwrap_or(&mut self.now);
        replayer.run_to(seek.to, deadline, &mut self.log, &mut self.keyframes)?;
        if replayer.universe.generation() < seek.to {
            self.seek = Some(seek);
        } else if let Some(background) = seek.background {
            self.now = background;
            self.finish_seek(seek.kind, left);
        }
        self.trim();
        Ok(())
    }

    fn finish_seek(&mut self, kind: SeekKind, left: Position) {
        match kind {
            SeekKind::Generation => return,
            SeekKind::Undo => {
                self.undo.pop_if(|_| self.settled == left);
                self.redo.push(left);
            }
            SeekKind::Redo => {
                self.redo.pop();
                self.undo
                    .extend(Some(self.settled).filter(|&settled| settled != left).into_iter().chain([left]));
            }
        }
        (self.settled, self.group) = (self.now.position(), None);
    }

    /// How far the move under way has come, from 0 to 1.
    pub fn seek_progress(&self) -> Option<f32> {
        let Seek { from, to, background, .. } = self.seek.as_ref()?;
        Some(
            (background.as_ref().unwrap_or(&self.now).universe.generation() - from) as f32
                / (to - from).max(1) as f32,
        )
    }

    /// Whether that move is a mere seek, which a later one may replace.
    pub fn is_seeking(&self) -> bool {
        self.seek.as_ref().is_some_and(|seek| seek.kind == SeekKind::Generation)
    }

    /// Gives that move up.
    pub fn cancel_seek(&mut self) {
        self.seek = None;
    }

    /// A way to a generation of the timeline that needs the history no more, so that it can be taken elsewhere.
    pub fn replay_to(
        &self,
        generation: u128,
    ) -> impl FnOnce(&Progress) -> Result<Universe, EngineError> + use<S> {
        let (base, limits) =
            (self.keyframes.restore_point(&self.now.path, generation, &self.log), self.universe().limits());
        let revisions = self.now.path[base.index + 1..].iter().map(|&revision| &self.log[revision]);
        let changes = Vec::from_iter(
            revisions
                .take_while(|revision| revision.generation <= generation)
                .map(|revision| (revision.generation, revision.change.clone())),
        );
        move |progress| {
            let mut universe = base.universe(limits)?;
            for (at, change) in changes {
                universe.run(at - universe.generation(), progress)?;
                change.apply(&mut universe)?;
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
        while self.bytes() > self.cap && self.seek.is_none() {
            if !self.undo.is_empty() {
                self.undo.drain(..self.undo.len().div_ceil(4));
            } else if !self.redo.is_empty() {
                self.redo.drain(..self.redo.len().div_ceil(4));
            } else if self.keyframes.bytes() > 0 {
                self.keyframes
                    .thin(self.cap.saturating_sub(self.bytes() - self.keyframes.bytes()), &self.now.path);
            } else {
                return self.squash_changes();
            }
            self.collect_garbage();
        }
    }

    /// The changes of one timeline have outgrown the cap. They become a single one, from the start's own
    /// future to the present.
    fn squash_changes(&mut self) {
        if self.now.path.len() > 2 {
            let change = Change::Whole(Arc::new(self.universe().snapshot(Metadata::default())));
            self.now.index = 0;
            let revision = self.log.branch(self.now.revision(), self.universe().generation(), change);
            self.now.enter(revision);
            self.settled = self.now.position();
            self.collect_garbage();
        }
    }

    fn collect_garbage(&mut self) {
        let positions =
            self.undo.iter().chain(&self.redo).copied().chain([self.settled, self.now.position()]);
        self.log.retain_paths_to(positions.map(|position| position.tip));
        self.keyframes.retain_logged(&self.log);
    }
}
