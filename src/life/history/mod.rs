//! A universe with its past. Undo and rewind share one log.
//!
//! A run is deterministic, so the log holds only what was done to it: a tree of revisions, each begun by one
//! change at some generation. A timeline is a path from a root to a tip. Editing in the past grows a new
//! tip, and undo goes back to the old one. Any moment is reached from the nearest keyframe by running again.

mod edit;
mod keyframes;
mod log;
mod overwrite;
mod record;
mod replayer;
mod seek;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use edit::{Edit, Patch};
use keyframes::Keyframes;
use log::Log;
pub use log::{Change, Position, Revision, RevisionId, Timeline};
pub use record::{HistoryRecord, InvalidRecord};
use replayer::Replayer;
use web_time::Instant;

use super::{Cells, EngineError, Metadata, Pattern, Rule, Topology, Universe};

/// The memory for history, unless another cap is asked for.
pub const DEFAULT_HISTORY_BYTES: u64 = 256 << 20;

/// Changes in the same group, one after another, are one step to undo. `None` is a step of its own.
pub type UndoGroup = Option<u64>;

/// A universe with a copy of its cells, which is slow to make and so is made beforehand.
pub struct Checkpoint {
    universe: Universe,
    pattern: Arc<Pattern>,
    document_bytes: u64,
}

impl Checkpoint {
    /// Copies the cells.
    pub fn new(universe: Universe) -> Self {
        Self { pattern: Arc::new(universe.snapshot(Metadata::default())), universe, document_bytes: 0 }
    }

    /// Counts memory that the scene's documents hold, such as a picture, towards the history's cap.
    pub fn with_document_bytes(self, document_bytes: u64) -> Self {
        Self { document_bytes, ..self }
    }

    /// The universe.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }
}

/// A moment that undo or redo leads to, and the document as it was then.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "described above")]
pub struct UndoStep<D> {
    pub position: Position,
    pub document: D,
}

/// A universe, and the ways to all its earlier states. `D` is the document: whatever else undo brings back.
pub struct History<D> {
    now: Replayer,
    document: D,
    log: Log,
    keyframes: Keyframes,
    cap: u64,
    /// Where the last change, undo or redo left off. Any move in time since then is one step.
    settled: Position,
    undo: Vec<UndoStep<D>>,
    redo: Vec<UndoStep<D>>,
    group: UndoGroup,
    seek: Option<Seek>,
    version: u64,
}

/// A move in time that is under way.
struct Seek {
    kind: SeekKind,
    from: u128,
    to: u128,
    /// The universe that makes the move out of sight; `None` if the present one just runs on.
    background: Option<Replayer>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SeekKind {
    Generation,
    Undo,
    Redo,
}

impl<D: Clone> History<D> {
    /// A history of at most `cap` bytes, beside the present scene's start.
    pub fn new(start: Checkpoint, document: D, group: UndoGroup, cap: u64) -> Self {
        let mut log = Log::default();
        let root = log.add_root(start.pattern, start.document_bytes);
        let now = Replayer::new(start.universe, vec![root], 0);
        Self { group, ..Self::without_steps(now, document, log, cap) }
    }

    fn without_steps(now: Replayer, document: D, log: Log, cap: u64) -> Self {
        Self {
            settled: now.position(),
            now,
            document,
            log,
            keyframes: Keyframes::default(),
            cap,
            undo: Vec::new(),
            redo: Vec::new(),
            group: None,
            seek: None,
            version: 0,
        }
    }

    /// The present.
    pub fn universe(&self) -> &Universe {
        &self.now.universe
    }

    /// The present document.
    pub fn document(&self) -> &D {
        &self.document
    }

    /// The present document, to change. That is no step to undo: it goes with the last change of cells.
    pub fn document_mut(&mut self) -> &mut D {
        self.version += 1;
        &mut self.document
    }

    /// Changes every document of the present scene, so that undo does not take the change back.
    pub fn update_scene_documents(&mut self, update: impl Fn(&mut D)) {
        let scene = self.scene();
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            if self.log[step.position.tip].root == scene {
                update(&mut step.document);
            }
        }
        update(self.document_mut());
    }

    /// A number that no other scene has: its first revision.
    pub fn scene(&self) -> RevisionId {
        self.now.path[0]
    }

    /// A number that stays the same for as long as the cells only run, and comes back with them.
    pub fn revision(&self) -> RevisionId {
        self.now.revision()
    }

    /// The present timeline and generation.
    pub fn position(&self) -> Position {
        self.now.position()
    }

    /// Grows with every change, undo and redo, but not as the cells run.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Whether the timeline holds any change, before or after the present.
    pub fn has_changes(&self) -> bool {
        self.now.path.len() > 1
    }

    /// Whether the timeline holds an edit after the present, which a change now would leave behind.
    pub fn has_edits_ahead(&self) -> bool {
        self.now.path[self.now.index + 1..].iter().any(|&id| matches!(self.log[id].change, Change::Patch(_)))
    }

    /// The scene's first generation.
    pub fn first_generation(&self) -> u128 {
        self.log[self.scene()].generation
    }

    /// The generation of the last change before the present, or else the first.
    pub fn last_change_generation(&self) -> u128 {
        self.log[self.revision()].generation
    }

    /// The rule and the grid at the end of the timeline: the last that were chosen.
    pub fn last_rule_and_grid(&self) -> (Rule, Option<Topology>) {
        let mut later_rule = None;
        for &id in self.now.path[self.now.index + 1..].iter().rev() {
            match &self.log[id].change {
                Change::Whole(pattern) => {
                    return (later_rule.unwrap_or(&pattern.rule).clone(), pattern.topology);
                }
                Change::Rule(rule) => later_rule = later_rule.or(Some(rule)),
                Change::Patch(_) => {}
            }
        }
        (later_rule.unwrap_or(self.universe().rule()).clone(), self.universe().topology())
    }

    /// Whether the present comes of running the scene's first cells, all the way under one rule and on one grid.
    pub fn has_only_run(&self) -> bool {
        let Change::Whole(first) = &self.log[self.scene()].change else { return false };
        // A change of grid only cuts cells off or moves them, and either would show in their bounds.
        let keeps_cells = |revision: &Revision| match &revision.change {
            Change::Whole(pattern) => pattern.cells.bounds() == first.cells.bounds(),
            Change::Rule(_) => true,
            Change::Patch(_) => false,
        };
        let mut changes = self.now.path[1..=self.now.index].iter().map(|&id| &self.log[id]);
        changes.all(|revision| revision.generation == 0 && keeps_cells(revision))
    }

    /// Notes the present population for the graph, and returns the whole timeline.
    pub fn timeline(&mut self, population: u128) -> Timeline {
        self.log.record_population(self.now.revision(), self.universe().generation(), population);
        self.log.timeline(&self.now.path)
    }

    /// How many steps there are to undo and redo.
    pub fn step_count(&self) -> usize {
        self.undo.len() + self.redo.len()
    }

    /// The memory that counts towards the cap.
    pub fn bytes(&self) -> u64 {
        self.log.bytes() - self.log[self.scene()].content_bytes() + self.keyframes.bytes()
    }

    /// Begins another scene, and returns the universe that it replaces.
    pub fn begin_scene(&mut self, start: Checkpoint, document: D, group: UndoGroup) -> Universe {
        let root = self.log.add_root(start.pattern, start.document_bytes);
        self.switch_scene(Replayer::new(start.universe, vec![root], 0), document, group)
    }

    fn switch_scene(&mut self, now: Replayer, document: D, group: UndoGroup) -> Universe {
        self.begin_step(group);
        let replaced = std::mem::replace(&mut self.now, now);
        self.document = document;
        self.settled = self.now.position();
        self.collect_garbage();
        self.trim();
        replaced.universe
    }

    /// Goes on with other cells, another grid or another rule, at the present generation. Returns the universe that
    /// they replace.
    pub fn replace_cells(&mut self, mut cells: Checkpoint, group: UndoGroup) -> Universe {
        self.begin_step(group);
        cells.universe.set_generation(self.universe().generation());
        let replaced = std::mem::replace(&mut self.now.universe, cells.universe);
        self.branch(Change::Whole(cells.pattern));
        replaced
    }

    /// Changes to a rule with as many states.
    pub fn set_rule(&mut self, rule: Rule, group: UndoGroup) -> Result<(), EngineError> {
        if rule != *self.universe().rule() {
            self.now.universe.set_rule(rule.clone())?;
            self.begin_step(group);
            self.branch(Change::Rule(rule));
        }
        Ok(())
    }

    /// Changes cells, and says whether any was different before. The cost depends on their number alone.
    pub fn edit(&mut self, edit: &Edit, group: UndoGroup) -> Result<bool, EngineError> {
        let Some(patch) = edit.to_patch(self.universe()) else { return Ok(false) };
        if let Err(error) = patch.apply(&mut self.now.universe) {
            // The first error is the one worth telling.
            let _ = patch.revert(&mut self.now.universe);
            return Err(error);
        }
        self.begin_step(group);
        self.branch(Change::Patch(patch));
        Ok(true)
    }

    fn begin_step(&mut self, group: UndoGroup) {
        if group.is_none() || group != self.group {
            self.push_undo_steps(self.now.position());
        }
        self.group = group;
        self.seek = None;
        self.redo.clear();
        self.version += 1;
    }

    /// Makes a step of a position, and before it one of the move in time that led there.
    fn push_undo_steps(&mut self, position: Position) {
        if self.settled != position {
            self.undo.push(self.step_at(self.settled));
        }
        self.undo.push(self.step_at(position));
    }

    fn step_at(&self, position: Position) -> UndoStep<D> {
        UndoStep { position, document: self.document.clone() }
    }

    fn branch(&mut self, change: Change) {
        let revision = self.log.add_child(self.now.revision(), self.universe().generation(), change);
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

    /// Keeps to the cap. Keyframes only save time, so they give way first, down to half of it. Then the oldest
    /// steps go.
    fn trim(&mut self) {
        self.keyframes.thin(self.room_for_keyframes().max(self.cap / 2), &self.now.path);
        while self.bytes() > self.cap && self.seek.is_none() {
            if !self.undo.is_empty() {
                self.undo.drain(..self.undo.len().div_ceil(4));
            } else if !self.redo.is_empty() {
                self.redo.drain(..self.redo.len().div_ceil(4));
            } else if self.keyframes.bytes() > 0 {
                self.keyframes.thin(self.room_for_keyframes(), &self.now.path);
            } else {
                return self.squash_changes();
            }
            self.collect_garbage();
        }
    }

    fn room_for_keyframes(&self) -> u64 {
        self.cap.saturating_sub(self.bytes() - self.keyframes.bytes())
    }

    /// The changes of one timeline have outgrown the cap. They become a single one, from the start's own
    /// future to the present. That waits while any of them lies ahead.
    fn squash_changes(&mut self) {
        if self.now.path.len() > 2 && self.now.index + 1 == self.now.path.len() {
            let change = Change::Whole(Arc::new(self.universe().snapshot(Metadata::default())));
            self.now.index = 0;
            let revision = self.log.add_child(self.now.revision(), self.universe().generation(), change);
            self.now.enter(revision);
            self.settled = self.now.position();
            self.version += 1;
            self.collect_garbage();
        }
    }

    fn collect_garbage(&mut self) {
        let steps = self.undo.iter().chain(&self.redo).map(|step| step.position.tip);
        self.log.retain_paths_to(steps.chain([self.settled.tip, self.now.position().tip]));
        self.keyframes.retain_logged(&self.log);
    }
}
