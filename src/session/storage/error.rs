//! Why something could not be saved to the data folder, or brought back from it.

use std::io;
use std::path::PathBuf;

use crate::formats::{LineError, ReadError, SaveError};
use crate::life::InvalidRecord;
use crate::seed::{PictureError, SceneError};
use crate::session::event::AnyError;

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("this system names no folder for a program's data")]
    NoFolder,
    #[error("{} cannot be written: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} cannot be moved: {cause}", path.display())]
    Move { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Scene(#[from] SaveError),
    #[error("the history cannot be encoded: {0}")]
    Encode(#[from] io::Error),
    #[error("there was none yet")]
    NothingToSave,
    #[error("the fault is in the cells")]
    FaultInCells,
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    /// No version of Vivarium will read the file, on any machine.
    #[error(transparent)]
    Damaged(AnyError),
    /// There is nothing wrong with the file as far as is known. It is past a cap, say, or may not be read.
    #[error(transparent)]
    Unavailable(AnyError),
    #[error("it is from a later version of Vivarium")]
    LaterVersion,
}

impl RestoreError {
    pub(super) fn damaged(cause: impl Into<AnyError>) -> Self {
        Self::Damaged(cause.into())
    }
}

impl From<io::Error> for RestoreError {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, Other, UnexpectedEof};
        // These come from unpacking what a browser has stored. The system's own errors are of other kinds.
        match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof | Other => Self::damaged(error),
            _ => Self::Unavailable(error.into()),
        }
    }
}

impl From<ReadError> for RestoreError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::TooLong(_)
            | ReadError::DecompressionBomb(_)
            | ReadError::AtLine(_, LineError::Memory(_))
            | ReadError::Io(_)
            | ReadError::Cancelled(_) => Self::Unavailable(error.into()),
            _ => Self::damaged(error),
        }
    }
}

impl From<PictureError> for RestoreError {
    fn from(error: PictureError) -> Self {
        match error {
            PictureError::Memory(_) | PictureError::Damaged(image::ImageError::Limits(_)) => {
                Self::Unavailable(error.into())
            }
            _ => Self::damaged(error),
        }
    }
}

impl From<SceneError> for RestoreError {
    fn from(error: SceneError) -> Self {
        Self::Unavailable(error.into())
    }
}

impl From<serde_json::Error> for RestoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::damaged(error)
    }
}

impl From<InvalidRecord> for RestoreError {
    fn from(error: InvalidRecord) -> Self {
        Self::damaged(error)
    }
}
