//! Why a moving picture could not be read or played.

use crate::job::Cancelled;
use crate::life::{EngineError, OutOfMemory};
use crate::seed::PictureError;

/// Why a moving picture could not be read or played.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum FootageError {
    #[error(
        "reading a video takes ffmpeg, and there is none on the PATH; install it, or convert the video to a GIF"
    )]
    NoFfmpeg,
    #[error("ffmpeg could not be run: {0}")]
    Ffmpeg(std::io::Error),
    #[error("the page cannot read video files; convert the video to a GIF, or use the desktop app")]
    VideoInBrowser,
    #[error("a video cannot be read from a pipe; give the name of its file")]
    NotAFile,
    #[error("this file holds no video stream")]
    NoVideoStream,
    #[error("the video is damaged or cut short, or this ffmpeg cannot decode it ({0})")]
    DamagedVideo(String),
    #[error("the animation is damaged or cut short ({0})")]
    DamagedAnimation(String),
    #[error(transparent)]
    Picture(#[from] PictureError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
