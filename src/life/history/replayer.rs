//! A universe on its way along a timeline.

use std::time::Duration;

use web_time::Instant;

use super::keyframes::Keyframes;
use super::log::{Change, Log, Position, RevisionId};
use crate::life::{EngineError, Universe};

pub struct Replayer {
    pub universe: Universe,
    /// The timeline's eras, and the place of the one that it is in.
    pub path: Vec<RevisionId>,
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

    /// Leaves the rest of the timeline for a new era.
    pub fn enter(&mut self, revision: RevisionId) {
        self.index += 1;
        self.path.splice(self.index.., [revision]);
    }

    /// Runs towards a generation, and makes each change on the way when its time comes.
    pub fn run_to<S>(
        &mut self,
        to: u128,
        deadline: Option<Instant>,
        log: &mut Log<S>,
        keyframes: &mut Keyframes,
    ) -> Result<(), EngineError> {
        let mut is_late = false;
        loop {
            let (now, next) =
                (self.universe.generation(), self.path.get(self.index + 1).map(|&next| &log[next]));
            if let Some(due) = next.filter(|next| next.generation <= now) {
                due.change.apply(&mut self.universe)?;
                self.index += 1;
                continue;
            } else if now >= to || is_late {
                return Ok(());
            }
            let (began, spacing) = (Instant::now(), keyframes.spacing(&self.universe));
            let pause = began + spacing.saturating_sub(self.since_keyframe).max(spacing / 2);
            let stop = next.map_or(to, |next| next.generation.min(to));
            let outcome = self
                .universe
                .advance(stop - now, Some(deadline.map_or(pause, |deadline| deadline.min(pause))));
            log.mark_reached(self.revision(), self.universe.generation());
            self.since_keyframe += began.elapsed();
            if outcome? > 0 && self.since_keyframe >= spacing / 4 * 3 {
                keyframes.add(self.revision(), &self.universe, std::mem::take(&mut self.since_keyframe));
            }
            is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        }
    }

    /// Crosses to the same generation of another path, if the two differ only by edits of this generation.
    pub fn try_patch_to<S>(&mut self, path: &[RevisionId], log: &Log<S>) -> Result<bool, EngineError> {
        let now = self.universe.generation();
        let (ours, theirs) = (&self.path[..=self.index], &path[..=log.index_on_path(path, now)]);
        let shared = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        let patches = |revisions: &[RevisionId]| -> Option<Vec<_>> {
            let patch = |&revision: &RevisionId| {
                if let Change::Patch(patch) = &log[revision].change {
                    Some(patch).filter(|_| log[revision].generation == now)
                } else {
                    None
                }
            };
            revisions[shared..].iter().map(patch).collect()
        };
        let Some((undone, done)) = patches(ours).zip(patches(theirs)) else { return Ok(false) };
        undone.iter().rev().try_for_each(|patch| patch.revert(&mut self.universe))?;
        done.iter().try_for_each(|patch| patch.apply(&mut self.universe))?;
        (self.path, self.index) = (path.to_vec(), theirs.len() - 1);
        Ok(true)
    }
}
