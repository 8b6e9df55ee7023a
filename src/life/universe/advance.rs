//! Runs a universe: in slices, between which it skips cycles and changes engines.

use web_time::Instant;

use super::any_engine::AnyEngine;
use super::clock::{Clock, SystemClock};
use super::selector::Slice;
use super::{BLOCK_BYTES, Universe};
use crate::job::Progress;
use crate::life::engine::StepRequest;
use crate::life::{Cells, Engine, EngineError};

impl Universe {
    pub(super) fn switch_engine(&mut self, engine: Engine) -> Result<(), EngineError> {
        if engine != self.engine() {
            let build = |active: &AnyEngine| self.config.build(engine, active, active.bytes());
            self.active = match (build(&self.active), &mut self.active) {
                // What HashLife remembers is about to go anyway.
                (Err(EngineError::Memory(_)), AnyEngine::HashLife(hashlife)) => {
                    hashlife.clear_cache();
                    build(&self.active)?
                }
                (built, _) => built?,
            };
        }
        Ok(())
    }

    /// Advances by `generations`, or by as many as can be done before `deadline`, and returns how many
    /// that were. Every call gets some work done. A generation that is cut off stays hidden, and the
    /// next call goes on with it. After an error, the universe holds the last generation that it reached.
    pub fn advance(&mut self, generations: u128, deadline: Option<Instant>) -> Result<u128, EngineError> {
        self.advance_with_clock(generations, deadline, &SystemClock)
    }

    /// [`Universe::advance`], with the engines timed by `clock`.
    pub(super) fn advance_with_clock(
        &mut self,
        generations: u128,
        deadline: Option<Instant>,
        clock: &impl Clock,
    ) -> Result<u128, EngineError> {
        let start = self.generation;
        let forced = self.config.only_engine();
        let mut request = StepRequest::new(start, generations.min(u128::MAX - start), deadline);
        if forced.is_none() {
            let first = self.selector.select_first(&self.active, &self.config, request.remaining);
            // If there is no room for it, the present engine begins.
            let _ = self.switch_engine(first);
        }
        // The engines that have failed at the present generation.
        let mut failed = Vec::new();
        while request.remaining > 0 {
            let skipped = self.cycles.skippable(request.remaining);
            if skipped > 0 {
                request.remaining -= skipped;
                self.generation += skipped;
                continue;
            }
            if let Some(engine) = forced {
                self.switch_engine(engine)?;
            }
            let asked = request.remaining;
            let next_look = self.cycles.next_look(&self.active, self.topology(), self.generation, asked);
            let length = next_look.unwrap_or(asked);
            let began = clock.now();
            let yield_at = forced.is_none().then(|| began + self.selector.slice_duration());
            let mut slice = StepRequest { yield_at, ..StepRequest::new(self.generation, length, deadline) };
            let outcome = clock.run(&mut self.active, &mut slice);
            let time = clock.since(began);
            let done = length - slice.remaining;
            request.remaining -= done;
            self.generation += done;
            self.cycles.record(done, time);
            if next_look == Some(done) {
                self.cycles.look(&self.active, self.generation, clock);
            }
            if done > 0 {
                failed.clear();
            }
            match outcome {
                Err(error) if forced.is_some() => return Err(error),
                Err(error) => {
                    failed.push(self.engine());
                    self.hand_over(&failed).ok_or(error)?;
                    continue;
                }
                Ok(()) if forced.is_none() => {
                    let slice = Slice { asked, done, time };
                    let next = self.selector.select(&self.active, &self.config, slice, clock);
                    // If there is no room for it, the present engine simply goes on.
                    let _ = self.switch_engine(next);
                }
                Ok(()) => {}
            }
            if request.should_stop() {
                break;
            }
        }
        Ok(self.generation - start)
    }

    /// Switches to the first engine that has not failed and can hold the cells, and returns it.
    fn hand_over(&mut self, failed: &[Engine]) -> Option<Engine> {
        for engine in [Engine::Tiles, Engine::HashLife, Engine::Dense] {
            if failed.contains(&engine) || !self.could_take_over(engine) {
                continue;
            }
            let switched = self.switch_engine(engine);
            if switched.is_ok() {
                return Some(engine);
            }
        }
        None
    }

    /// Advances by `generations`, unless it is cancelled.
    pub fn run(&mut self, mut generations: u128, progress: &Progress) -> Result<(), EngineError> {
        generations = generations.min(u128::MAX - self.generation);
        while generations > 0 {
            progress.check()?;
            generations -= self.advance(generations, Some(Instant::now() + crate::job::CHECK_INTERVAL))?;
        }
        Ok(())
    }

    /// A quadtree may hold more cells than could ever be listed, so that is not even begun.
    fn could_take_over(&self, engine: Engine) -> bool {
        engine.supports(self.rule())
            && (engine == Engine::HashLife
                || self.block_count().saturating_mul(BLOCK_BYTES) <= self.limits().memory.into())
    }
}
