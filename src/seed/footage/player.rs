//! Finds the frame that is shown at a time. A recording repeats when it ends.

use std::sync::Arc;

use image::RgbaImage;

use super::animation::AnimationFrames;
#[cfg(not(target_family = "wasm"))]
use super::ffmpeg::VideoFrames;
use super::recording::Kind;
use super::{Footage, FootageError};
use crate::job::Progress;
use crate::life::Limits;
use crate::seed::Framing;

/// A frame that is due within so many seconds is shown, so that rounding never holds one back.
const TOLERANCE: f64 = 1e-6;

enum Frames {
    Animation(AnimationFrames),
    #[cfg(not(target_family = "wasm"))]
    Video(VideoFrames),
}

impl Frames {
    fn read(&mut self) -> Result<Option<(RgbaImage, f64)>, FootageError> {
        match self {
            Self::Animation(frames) => frames.read(),
            #[cfg(not(target_family = "wasm"))]
            Self::Video(frames) => frames.read(),
        }
    }
}

pub struct Player {
    footage: Footage,
    framing: Framing,
    limits: Limits,
    /// `None` before each pass through the recording.
    frames: Option<Frames>,
    /// When the pass began.
    pass_start: f64,
    /// When the last frame that was read gives way to the next.
    next_due: f64,
    /// The camera's frame that was returned last.
    last_live: Option<Arc<RgbaImage>>,
}

impl Player {
    pub fn new(footage: Footage, framing: Framing, limits: Limits) -> Self {
        Self { footage, framing, limits, frames: None, pass_start: 0.0, next_due: 0.0, last_live: None }
    }

    /// How the frames lie on the grid. Those of a video come cropped and scaled.
    pub fn framing(&self) -> Framing {
        match *self.footage.kind {
            #[cfg(not(target_family = "wasm"))]
            Kind::Video(_) => Framing::whole(self.framing.cells),
            _ => self.framing,
        }
    }

    /// The frame at a time, unless that is the one that was returned last. Time never goes back.
    pub fn frame_at(&mut self, seconds: f64, progress: &Progress) -> Result<Option<RgbaImage>, FootageError> {
        if let Some(newest) = self.footage.newest_frame() {
            let is_new = newest.as_ref().map(Arc::as_ptr) != self.last_live.as_ref().map(Arc::as_ptr);
            self.last_live.clone_from(&newest);
            return Ok(newest.as_deref().filter(|_| is_new).cloned());
        }
        let mut shown = None;
        while self.next_due <= seconds + TOLERANCE {
            progress.check()?;
            if self.frames.is_none() {
                self.frames = self.open()?;
            }
            if let Some((frame, delay)) = self.frames.as_mut().map_or(Ok(None), Frames::read)? {
                shown = Some(frame);
                self.next_due += delay;
            } else {
                // Passes that nobody would see are not decoded.
                let duration = self.next_due - self.pass_start;
                self.next_due += ((seconds - self.next_due) / duration).floor().max(0.0) * duration;
                self.pass_start = self.next_due;
                self.frames = None;
            }
        }
        Ok(shown)
    }

    fn open(&self) -> Result<Option<Frames>, FootageError> {
        Ok(match &*self.footage.kind {
            Kind::Animation(animation) => {
                Some(Frames::Animation(animation.frames(self.limits.available_memory())?))
            }
            #[cfg(not(target_family = "wasm"))]
            Kind::Video(video) => {
                let part = self.framing.fractions_of(self.footage.first_picture().size());
                Some(Frames::Video(video.frames(part, self.framing.cells)?))
            }
            Kind::Live(_) => None,
        })
    }
}
