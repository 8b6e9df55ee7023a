//! A history as plain data, to be saved and brought back. It holds neither the present cells nor keyframes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::log::{Change, Log, Position, Revision, RevisionId};
use super::replayer::Replayer;
use super::{History, UndoGroup, UndoStep};
use crate::life::Universe;

/// The revisions of a history, and the steps that lead to them.
#[derive(Clone)]
pub struct HistoryRecord<D> {
    /// A parent's id is lower than its children's.
    pub revisions: BTreeMap<RevisionId, Revision>,
    /// The present timeline and document, at the generation where the last change, undo or redo left off.
    pub present: UndoStep<D>,
    /// The oldest first.
    pub undo: Vec<UndoStep<D>>,
    /// The farthest first.
    pub redo: Vec<UndoStep<D>>,
}

/// A record that no history could have made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its revisions do not fit together")]
pub struct InvalidRecord;

impl<D> HistoryRecord<D> {
    /// Every step, the present one too.
    pub fn steps(&self) -> impl Iterator<Item = &UndoStep<D>> {
        self.undo.iter().chain(&self.redo).chain([&self.present])
    }

    /// The memory that the cells of all revisions take.
    pub fn cell_bytes(&self) -> u64 {
        self.revisions.values().map(|revision| revision.change.bytes()).sum()
    }

    /// Keeps only the present timeline.
    pub fn drop_all_steps(&mut self) {
        self.undo.clear();
        self.redo.clear();
        self.drop_unused_revisions();
    }

    /// Drops the older half of the steps to undo, or if there are none, of those to redo.
    pub fn drop_oldest_steps(&mut self) {
        let steps = if self.undo.is_empty() { &mut self.redo } else { &mut self.undo };
        steps.drain(..steps.len().div_ceil(2));
        self.drop_unused_revisions();
    }

    fn drop_unused_revisions(&mut self) {
        let mut used: BTreeSet<RevisionId> = self.steps().map(|step| step.position.tip).collect();
        for (id, revision) in self.revisions.iter().rev() {
            if used.contains(id) {
                used.extend(revision.parent);
            }
        }
        self.revisions.retain(|id, _| used.contains(id));
    }

    /// Checks all that a history relies on, for present cells at `generation`.
    pub fn check(&self, generation: u128) -> Result<(), InvalidRecord> {
        let is_valid_revision = |(&id, revision): (&RevisionId, &Revision)| {
            let follows_parent = match revision.parent {
                None => revision.root == id && matches!(revision.change, Change::Whole(_)),
                Some(parent_id) => self.revisions.get(&parent_id).is_some_and(|parent| {
                    parent_id < id && parent.root == revision.root && parent.generation <= revision.generation
                }),
            };
            let generations = revision.graph.iter().map(|&(generation, _)| generation);
            let is_in_order = [revision.generation].into_iter().chain(generations).is_sorted();
            follows_parent && is_in_order && revision.generation <= revision.reached
        };
        let is_valid_position = |position: Position| {
            let root = self.revisions.get(&position.tip).and_then(|tip| self.revisions.get(&tip.root));
            root.is_some_and(|root| root.generation <= position.generation)
        };
        let is_valid = self.revisions.iter().all(is_valid_revision)
            && self.steps().all(|step| is_valid_position(step.position))
            && is_valid_position(Position { generation, ..self.present.position });
        if is_valid { Ok(()) } else { Err(InvalidRecord) }
    }

    /// Adds the revisions to a log, and gives the steps the ids that they have there.
    fn move_revisions_to(&mut self, log: &mut Log) {
        let mut new_ids = BTreeMap::new();
        for (id, revision) in std::mem::take(&mut self.revisions) {
            let parent = revision.parent.map(|parent| new_ids[&parent]);
            new_ids.insert(id, log.add(Revision { parent, ..revision }));
        }
        for step in self.undo.iter_mut().chain(&mut self.redo).chain([&mut self.present]) {
            step.position.tip = new_ids[&step.position.tip];
        }
    }
}

impl<D: Clone> History<D> {
    /// All of the history but the present cells. The cells of revisions are shared, not copied.
    pub fn record(&self) -> HistoryRecord<D> {
        let mut record = HistoryRecord {
            revisions: self.log.revisions().map(|(id, revision)| (id, revision.clone())).collect(),
            present: self.step_at(self.settled),
            undo: self.undo.clone(),
            redo: self.redo.clone(),
        };
        record.drop_unused_revisions();
        record
    }

    /// The history of a record that has passed [`HistoryRecord::check`], with `universe` as its present.
    pub fn from_record(mut record: HistoryRecord<D>, universe: Universe, cap: u64) -> Self {
        let mut log = Log::default();
        record.move_revisions_to(&mut log);
        let now = resume(&mut log, record.present.position.tip, universe);
        let mut history = Self {
            settled: record.present.position,
            undo: record.undo,
            redo: record.redo,
            ..Self::without_steps(now, record.present.document, log, cap)
        };
        history.keep_present_as_keyframe();
        history
    }

    /// Begins another scene with the present timeline of a record that has passed [`HistoryRecord::check`].
    /// Returns the universe that it replaces.
    pub fn begin_recorded_scene(
        &mut self,
        mut record: HistoryRecord<D>,
        universe: Universe,
        group: UndoGroup,
    ) -> Universe {
        record.drop_all_steps();
        record.move_revisions_to(&mut self.log);
        let now = resume(&mut self.log, record.present.position.tip, universe);
        let replaced = self.switch_scene(now, record.present.document, group);
        self.keep_present_as_keyframe();
        replaced
    }

    /// The way from the scene's start to the present may have taken hours.
    fn keep_present_as_keyframe(&mut self) {
        self.keyframes.add(self.now.revision(), &self.now.universe, Duration::from_secs(1));
        self.trim();
    }
}

/// Puts a universe on the timeline that ends in `tip`, at its own generation.
fn resume(log: &mut Log, tip: RevisionId, universe: Universe) -> Replayer {
    let path = log.path_to(tip);
    let index = log.index_on_path(&path, universe.generation());
    log.mark_reached(path[index], universe.generation());
    Replayer::new(universe, path, index)
}
