//! A universe on its way along a timeline.

use std::time::Duration;

use web_time::Instant;

use super::keyframes::Keyframes;
use super::log::{Cause, Id, Log, Spot};
use crate::life::{Halt, Universe};

pub struct Walker {
    pub universe: Universe,
    /// The timeline's eras, and the place of the one that it is in.
    pub path: Vec<Id>,
    pub place: usize,
    /// The time that it has run since the last keyframe.
    unkept: Duration,
}

impl Walker {
    pub fn new(universe: Universe, path: Vec<Id>, place: usize) -> Self {
        Self { universe, path, place, unkept: Duration::ZERO }
    }

    pub fn era(&self) -> Id {
        self.path[self.place]
    }

    pub fn spot(&self) -> Spot {
        Spot { tip: self.path[self.path.len() - 1], generation: self.universe.generation() }
    }

    /// Leaves the rest of the timeline for a new era.
    pub fn enter(&mut self, era: Id) {
        self.place += 1;
        self.path.splice(self.place.., [era]);
    }

    /// Runs towards a generation, and makes each change on the way when its time comes.
    pub fn walk<S>(
        &mut self,
        to: u128,
        deadline: Option<Instant>,
        log: &mut Log<S>,
        keyframes: &mut Keyframes,
    ) -> Result<(), Halt> {
        let mut is_late = false;
        loop {
            let (now, next) =
                (self.universe.generation(), self.path.get(self.place + 1).map(|&next| &log[next]));
            if let Some(due) = next.filter(|next| next.at <= now) {
                due.cause.apply(&mut self.universe)?;
                self.place += 1;
                continue;
            } else if now >= to || is_late {
                return Ok(());
            }
            let (began, spacing) = (Instant::now(), keyframes.spacing(&self.universe));
            let pause = began + spacing.saturating_sub(self.unkept).max(spacing / 2);
            let stop = next.map_or(to, |next| next.at.min(to));
            let outcome = self
                .universe
                .advance(stop - now, Some(deadline.map_or(pause, |deadline| deadline.min(pause))));
            log.reach(self.era(), self.universe.generation());
            self.unkept += began.elapsed();
            if outcome? > 0 && self.unkept >= spacing / 4 * 3 {
                keyframes.keep(self.era(), &self.universe, std::mem::take(&mut self.unkept));
            }
            is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        }
    }

    /// Crosses to the same generation of another path, if the two differ only by edits of this generation.
    pub fn patch_over_to<S>(&mut self, path: &[Id], log: &Log<S>) -> Result<bool, Halt> {
        let now = self.universe.generation();
        let (ours, theirs) = (&self.path[..=self.place], &path[..=log.place_of(path, now)]);
        let shared = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        let patches = |eras: &[Id]| -> Option<Vec<_>> {
            let patch = |&era: &Id| {
                if let Cause::Patch(patch) = &log[era].cause {
                    Some(patch).filter(|_| log[era].at == now)
                } else {
                    None
                }
            };
            eras[shared..].iter().map(patch).collect()
        };
        let Some((undone, done)) = patches(ours).zip(patches(theirs)) else { return Ok(false) };
        undone.iter().rev().try_for_each(|patch| patch.revert(&mut self.universe))?;
        done.iter().try_for_each(|patch| patch.apply(&mut self.universe))?;
        (self.path, self.place) = (path.to_vec(), theirs.len() - 1);
        Ok(true)
    }
}
