//! A handle to a moving picture, whatever its kind.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::RgbaImage;

use super::animation::Animation;
#[cfg(not(target_family = "wasm"))]
use super::ffmpeg::Video;
use super::{FootageError, backdrop};
use crate::life::Limits;
use crate::seed::{Conversion, Method, Picture};

/// The containers that are handed to ffmpeg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoFormat {
    /// MP4 and MOV.
    QuickTime,
    /// MKV and WebM.
    Matroska,
    /// AVI.
    Avi,
}

impl VideoFormat {
    /// The format of a file that begins so.
    pub fn detect(head: &[u8]) -> Option<Self> {
        // HEIC and AVIF begin as MP4 does. Text may have the same words in it, but not a zero.
        if Picture::has_signature(head) || !head.contains(&0) {
            return None;
        }
        match (head.get(..4)?, head.get(4..8)?, head.get(8..12)?) {
            (_, b"ftyp" | b"moov" | b"mdat" | b"wide" | b"free", _) => Some(Self::QuickTime),
            ([0x1A, 0x45, 0xDF, 0xA3], ..) => Some(Self::Matroska),
            (b"RIFF", _, b"AVI ") => Some(Self::Avi),
            _ => None,
        }
    }
}

/// An animation, a video or a camera. Clones share it, and are equal.
#[derive(Clone)]
pub struct Footage {
    first_picture: Arc<Picture>,
    pub(super) kind: Arc<Kind>,
}

pub(super) enum Kind {
    Animation(Animation),
    #[cfg(not(target_family = "wasm"))]
    Video(Video),
    /// The newest frame of a camera, until that has been turned off.
    Live(Mutex<Option<Arc<RgbaImage>>>),
}

impl Footage {
    /// The animation in a file that `first_picture` was decoded from; `None` for a still picture.
    pub fn from_animation(file: &[u8], first_picture: &Arc<Picture>) -> Option<Self> {
        Some(Self::new(first_picture.clone(), Kind::Animation(Animation::detect(file)?)))
    }

    /// Opens a video file with the user's ffmpeg.
    #[cfg(not(target_family = "wasm"))]
    pub fn from_video(
        path: Option<&Path>,
        format: VideoFormat,
        limits: Limits,
    ) -> Result<Self, FootageError> {
        let demuxer = match format {
            VideoFormat::QuickTime => "mov",
            VideoFormat::Matroska => "matroska",
            VideoFormat::Avi => "avi",
        };
        let (video, first_picture) = Video::open(path.ok_or(FootageError::NotAFile)?, demuxer, limits)?;
        Ok(Self::new(Arc::new(first_picture), Kind::Video(video)))
    }

    /// A page has no ffmpeg.
    #[cfg(target_family = "wasm")]
    pub fn from_video(_: Option<&Path>, _: VideoFormat, _: Limits) -> Result<Self, FootageError> {
        Err(FootageError::VideoInBrowser)
    }

    /// A camera, whose later frames come through [`Footage::push_frame`]. The first has at least one pixel.
    pub fn live(first_frame: RgbaImage) -> Self {
        let first_picture = Arc::new(Picture::from_image(first_frame.clone().into()));
        Self::new(first_picture, Kind::Live(Mutex::new(Some(Arc::new(first_frame)))))
    }

    fn new(first_picture: Arc<Picture>, kind: Kind) -> Self {
        Self { first_picture, kind: Arc::new(kind) }
    }

    /// Gives a camera its newest frame. One of another size is dropped.
    pub fn push_frame(&self, frame: RgbaImage) {
        if let Some(Some(newest)) = self.newest_frame().as_deref_mut()
            && frame.dimensions() == newest.dimensions()
        {
            *newest = Arc::new(frame);
        }
    }

    /// Turns a camera off for good.
    pub fn end(&self) {
        if let Some(mut newest) = self.newest_frame() {
            *newest = None;
        }
    }

    /// Whether it is a camera that has been turned off.
    pub fn has_ended(&self) -> bool {
        self.newest_frame().is_some_and(|newest| newest.is_none())
    }

    pub(super) fn newest_frame(&self) -> Option<MutexGuard<'_, Option<Arc<RgbaImage>>>> {
        match &*self.kind {
            Kind::Live(newest) => Some(newest.lock().unwrap_or_else(PoisonError::into_inner)),
            _ => None,
        }
    }

    /// Whether it is a camera.
    pub fn is_live(&self) -> bool {
        matches!(*self.kind, Kind::Live(_))
    }

    /// The first frame. A crop or a framing is in its pixels.
    pub fn first_picture(&self) -> &Arc<Picture> {
        &self.first_picture
    }

    /// The seconds after which it repeats, if that is known.
    pub fn duration(&self) -> Option<f64> {
        match &*self.kind {
            Kind::Animation(animation) => Some(animation.duration()),
            #[cfg(not(target_family = "wasm"))]
            Kind::Video(video) => video.duration,
            Kind::Live(_) => None,
        }
    }

    /// The memory that it takes beside its first picture.
    pub fn bytes(&self) -> u64 {
        match &*self.kind {
            Kind::Animation(animation) => animation.bytes(),
            _ => 0,
        }
    }

    /// The method and polarity that show the subject best: a plain background is dead, a subject of one tone is
    /// solid, and all else is dithered.
    pub fn suitable_conversion(&self, is_light_theme: bool) -> Conversion {
        // A camera's first frame tells little, and a face before a white wall must not be a negative.
        if self.is_live() {
            let invert = Conversion::suits_inverting(is_light_theme, false);
            return Conversion { method: Method::Dither, invert, ..Conversion::default() };
        }
        backdrop::suitable_conversion(self.first_picture.colours(), is_light_theme)
    }
}

impl PartialEq for Footage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.kind, &other.kind)
    }
}

impl fmt::Debug for Footage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Footage of {} pixels", self.first_picture.size())
    }
}
