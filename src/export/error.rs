//! Why a video was not made.

use std::io;
use std::path::PathBuf;

use super::MAX_FRAMES;
use crate::analysis::Period;
use crate::job::Cancelled;
use crate::life::{EngineError, OutOfMemory};
use crate::numbers::with_commas;
use crate::remedies::LATER_START;
use crate::seed::FootageError;

/// Why a video was not made.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ExportError {
    #[error("{}: the name must end in .mp4, .gif, .apng, .png, .svg, .npy or .raw, which chooses the format", .0.display())]
    Extension(PathBuf),
    #[error("{}: only .png, .npy and .raw make a numbered series; leave out the %d", .0.display())]
    NotASeries(PathBuf),
    #[error("{}: a series takes one number, of at most 20 digits, in the name of its files: life-%05d.png", .0.display())]
    Numbering(PathBuf),
    #[error("{}: a comparison is one .mp4, .gif, .apng or .png file", .0.display())]
    ComparisonFormat(PathBuf),
    #[error("{name} cannot be written: {cause}")]
    Io { name: String, cause: io::Error },
    #[error("a frame of {} x {} {unit} is too large for {format}, {limit}; {remedy}", with_commas(size[0]), with_commas(size[1]))]
    TooLarge {
        size: [u128; 2],
        unit: &'static str,
        format: &'static str,
        limit: &'static str,
        remedy: String,
    },
    #[error("the video would have {} frames, and the limit is {}", with_commas(.0), with_commas(MAX_FRAMES))]
    TooLong(u128),
    #[error(
        "the video would be over before it leaves the first generation: hold and ease for less, or make it longer"
    )]
    HoldTooLong,
    #[error("the video would pass the last generation that can be counted, 2^128 - 1")]
    GenerationOverflow,
    #[error("there is no loop: the pattern does not come back to itself within {} generations; seamless fades its end into its start, and bounce plays it there and back", with_commas(.0))]
    NoLoop(u128),
    #[error("there is no loop yet: the pattern repeats, with period {}, {} {start} on", with_commas(period.generations), LATER_START.command_line)]
    LoopStartsLater { start: u128, period: Period },
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Footage(FootageError),
}

impl ExportError {
    /// Whether it was the user who stopped it.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Engine(EngineError::Cancelled(_)))
    }
}

impl From<Cancelled> for ExportError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Engine(cancelled.into())
    }
}

impl From<FootageError> for ExportError {
    fn from(error: FootageError) -> Self {
        match error {
            FootageError::Engine(error) => Self::Engine(error),
            FootageError::Cancelled(cancelled) => cancelled.into(),
            other => Self::Footage(other),
        }
    }
}

impl From<OutOfMemory> for ExportError {
    fn from(error: OutOfMemory) -> Self {
        Self::Engine(error.into())
    }
}
