//! Moving pictures as input: an animation, a video or a camera, whose frames feed a running universe.

mod animation;
mod backdrop;
mod canvas;
mod error;
mod feed;
#[cfg(not(target_family = "wasm"))]
mod ffmpeg;
mod overlay;
mod player;
mod recording;
#[cfg(test)]
pub mod tests;
mod trails;

pub use error::FootageError;
pub use feed::{Feed, Feeder};
pub use overlay::Overlay;
pub use recording::{Footage, VideoFormat};
