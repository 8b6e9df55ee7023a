//! The engines that advance cells.

mod byte_tiles;
mod dense;
mod hashlife;
mod small_tiles;
mod tiles;

pub use byte_tiles::ByteTiles;
pub use dense::Dense;
pub use hashlife::HashLife;
pub use small_tiles::{ReachedEdge, SmallTiles, SmallTilesStop};
pub use tiles::Tiles;
use web_time::Instant;

use super::OutOfMemory;
use crate::job::Cancelled;

/// Why an engine cannot take some cells, or cannot go on with them. It keeps the last whole generation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum EngineError {
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("the pattern would leave the range of coordinates, which ends 2^63 cells from the origin")]
    OutOfRange,
    #[error("this rule needs a grid that ends on every side, and has at least {0} cells each way")]
    GridTooSmall(u32),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What is asked of an engine, which counts it down as it goes.
#[derive(Clone, Copy, Debug)]
pub struct StepRequest {
    /// The generations still to be done.
    pub remaining: u128,
    /// When to stop, though only after some work has been done.
    pub deadline: Option<Instant>,
    /// When to come back at the next chance. Unlike the deadline, it is no reason to take smaller steps.
    pub yield_at: Option<Instant>,
    /// The goal is an odd generation.
    pub ends_odd: bool,
}

impl StepRequest {
    pub fn new(from: u128, remaining: u128, deadline: Option<Instant>) -> Self {
        Self { remaining, deadline, yield_at: None, ends_odd: (from ^ remaining) & 1 == 1 }
    }

    /// Whether the present generation is odd, which matters to a rule that strobes.
    pub fn is_odd(&self) -> bool {
        self.ends_odd != (self.remaining & 1 == 1)
    }

    /// Whether the deadline or the time to yield has come.
    pub fn should_stop(&self) -> bool {
        self.deadline.into_iter().chain(self.yield_at).min().is_some_and(|time| Instant::now() >= time)
    }
}
