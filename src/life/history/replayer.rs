//! A universe on its way along a timeline.

use std::time::Duration;

use web_time::Instant;

use super::edit::Patch;
use super::keyframes::Keyframes;
use super::log::{Change, Log, Position, RevisionId};
use crate::life::{EngineError, Universe};

pub struct Replayer {
    pub universe: Universe,
    /// The timeline's revisions.
    pub path: Vec<RevisionId>,
    /// Which of them the universe is in.
    pub index: usize,
    /// The time that it has run since the last keyframe.
    since_keyframe: Duration,
}

impl Replayer {
    pub fn new(universe: Universe, path: Vec<RevisionId>, index: usize) -> Self {
        Self { universe, path, index, since_keyframe: Duration::ZERO }
    }

    pub fn revision(&self) -> RevisionId {
        self.path[self.index]
    }

    pub fn position(&self) -> Position {
        Position { tip: self.path[self.path.len() - 1], generation: self.universe.generation() }
    }

    /// Leaves the rest of the timeline for a new revision.
    pub fn enter(&mut self, revision: RevisionId) {
        self.index += 1;
        self.path.truncate(self.index);
        self.path.push(revision);
    }

    /// Runs towards a generation, and makes each change on the way when its time comes.
    pub fn run_to(
        &mut self,
        target: u128,
        deadline: Option<Instant>,
        log: &mut Log,
        keyframes: &mut Keyframes,
    ) -> Result<(), EngineError> {
        let mut is_late = false;
        loop {
            let generation = self.universe.generation();
            let next = self.path.get(self.index + 1).map(|&id| &log[id]);
            if let Some(due) = next.filter(|next| next.generation <= generation) {
                due.change.apply(&mut self.universe)?;
                self.index += 1;
                continue;
            }
            if generation >= target || is_late {
                return Ok(());
            }
            let started = Instant::now();
            let spacing = keyframes.spacing(&self.universe);
            let next_keyframe = started + spacing.saturating_sub(self.since_keyframe).max(spacing / 2);
            let pause_at = deadline.map_or(next_keyframe, |deadline| deadline.min(next_keyframe));
            let stop = next.map_or(target, |next| next.generation.min(target));
            let outcome = self.universe.advance(stop - generation, Some(pause_at));
            log.mark_reached(self.revision(), self.universe.generation());
            self.since_keyframe += started.elapsed();
            if outcome? > 0 && self.since_keyframe >= spacing / 4 * 3 {
                keyframes.add(self.revision(), &self.universe, self.since_keyframe);
                self.since_keyframe = Duration::ZERO;
            }
            is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        }
    }

    /// Crosses to the same generation of another path, if the two differ only by edits of this generation.
    /// Says whether it did.
    pub fn try_patch_to(&mut self, path: &[RevisionId], log: &Log) -> Result<bool, EngineError> {
        let generation = self.universe.generation();
        let index = log.index_on_path(path, generation);
        let shared = self.path[..=self.index].iter().zip(&path[..=index]).take_while(|(a, b)| a == b).count();
        let undone = patches_at(generation, &self.path[shared..=self.index], log);
        let done = patches_at(generation, &path[shared..=index], log);
        let (Some(undone), Some(done)) = (undone, done) else { return Ok(false) };
        for patch in undone.iter().rev() {
            patch.revert(&mut self.universe)?;
        }
        for patch in done {
            patch.apply(&mut self.universe)?;
        }
        self.path = path.to_vec();
        self.index = index;
        Ok(true)
    }
}

/// The patches of some revisions, if all of them are edits of one generation.
fn patches_at<'a>(generation: u128, ids: &[RevisionId], log: &'a Log) -> Option<Vec<&'a Patch>> {
    let patch = |&id: &RevisionId| match &log[id].change {
        Change::Patch(patch) if log[id].generation == generation => Some(&**patch),
        _ => None,
    };
    ids.iter().map(patch).collect()
}
