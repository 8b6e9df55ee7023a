//! The time that the engine selector measures by.

use std::time::Duration;

use web_time::Instant;

use super::any_engine::AnyEngine;
use crate::life::EngineError;
use crate::life::engine::StepRequest;

/// Tells the time. Engines run through it, so that a simulated clock can say how long their work took.
pub(super) trait Clock {
    fn now(&self) -> Instant;

    /// Advances an engine. The request's `yield_at` is a time of this clock.
    fn run(&self, engine: &mut AnyEngine, request: &mut StepRequest) -> Result<(), EngineError>;

    fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }
}

/// The machine's own clock.
pub(super) struct SystemClock;

impl Clock for SystemClock {
    #[inline]
    fn now(&self) -> Instant {
        Instant::now()
    }

    #[inline]
    fn run(&self, engine: &mut AnyEngine, request: &mut StepRequest) -> Result<(), EngineError> {
        engine.advance(request)
    }
}
