//! A document's picture, and how it becomes cells.

use std::sync::{Arc, OnceLock};

use image::RgbaImage;

use crate::life::{Limits, Size};
use crate::seed::{
    Conversion, Crop, Fit, Footage, Framing, Method, Picture, SamplePicture, SceneOptions, Tint,
};

/// A picture with its name.
#[derive(Clone, Debug)]
pub struct SourceImage {
    pub picture: Arc<Picture>,
    pub name: String,
    pub kind: ImageKind,
    /// The moving picture that `picture` is the first frame of.
    pub footage: Option<Footage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageKind {
    /// From a file or the clipboard.
    User,
    Sample(&'static SamplePicture),
    /// It shows the words of its name.
    Text,
    /// From a camera, and therefore never stored.
    Camera,
}

impl SourceImage {
    pub fn from_sample(sample: &'static SamplePicture) -> Self {
        let unlimited = Limits { memory: u64::MAX, ..Limits::default() };
        let picture = Picture::decode(sample.bytes, unlimited).expect("the samples are valid pictures");
        Self {
            picture: Arc::new(picture),
            name: sample.name.to_owned(),
            kind: ImageKind::Sample(sample),
            footage: None,
        }
    }

    pub fn is_text(&self) -> bool {
        self.kind == ImageKind::Text
    }

    /// Who made it, if it is built in.
    pub fn credit(&self) -> Option<&'static str> {
        match self.kind {
            ImageKind::Sample(sample) => Some(sample.credit),
            ImageKind::User | ImageKind::Text | ImageKind::Camera => None,
        }
    }
}

/// The chosen picture, and the settings of the Picture tab.
#[derive(Clone, Debug)]
pub struct PictureSettings {
    pub image: SourceImage,
    pub method: Method,
    pub level: u8,
    /// `None` gives the grid the picture's own size.
    pub fit: Option<Fit>,
    pub crop: Option<Crop>,
    /// Light and dark are the other way round from what suits the theme.
    pub(super) flipped: bool,
    /// The theme that the settings were last used with is light.
    pub(super) on_light_theme: bool,
}

/// A new value for one of the [`PictureSettings`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PictureChange {
    Method(Method),
    Level(u8),
    Invert(bool),
    Fit(Option<Fit>),
    Crop(Option<Crop>),
}

impl PictureSettings {
    /// The settings that the command line's options ask for.
    pub(super) fn new(image: SourceImage, options: &SceneOptions, on_light_theme: bool) -> Self {
        let Conversion { method, level, invert } = options.conversion;
        let fit = options.size.map(|_| options.fit);
        let suits_inverting = Conversion::suits_inverting(on_light_theme, image.is_text());
        let flipped =
            if image.footage.is_some() { invert != suits_inverting } else { invert && !suits_inverting };
        Self { image, method, level, fit, crop: None, flipped, on_light_theme }
    }

    /// Whether the dark parts of the chosen picture are alive.
    pub fn inverts(&self) -> bool {
        self.conversion(self.image.is_text()).invert
    }

    /// How a picture, or a picture of words, becomes cells.
    pub(super) fn conversion(&self, is_text: bool) -> Conversion {
        let invert = self.flipped != Conversion::suits_inverting(self.on_light_theme, is_text);
        Conversion { method: self.method, level: self.level, invert }
    }

    /// Goes back to the usual conversion, or for a moving picture to the one that suits it.
    pub(super) fn reset_conversion(&mut self, footage: Option<&Footage>) {
        let suits_inverting = Conversion::suits_inverting(self.on_light_theme, false);
        let conversion = match footage {
            Some(footage) => footage.suitable_conversion(self.on_light_theme),
            None => Conversion { invert: suits_inverting, ..Conversion::default() },
        };
        self.method = conversion.method;
        self.level = conversion.level;
        self.flipped = conversion.invert != suits_inverting;
    }

    pub(super) fn apply(&mut self, change: PictureChange) {
        match change {
            PictureChange::Method(method) => self.method = method,
            PictureChange::Level(level) => {
                self.level = level;
                // Whoever moves the threshold no longer wants it chosen for them.
                if self.method == Method::Auto {
                    self.method = Method::Threshold;
                }
            }
            PictureChange::Invert(invert) => self.flipped ^= invert != self.inverts(),
            PictureChange::Fit(fit) => self.fit = fit,
            PictureChange::Crop(crop) => {
                if crop.is_none_or(|crop| crop.check_inside(self.image.picture.size()).is_ok()) {
                    self.crop = crop;
                }
            }
        }
    }
}

/// How a document's picture lies under the cells that were made from it.
#[derive(Debug)]
pub struct PicturePlacement {
    pub method: Method,
    pub(super) crop: Crop,
    /// The cells that the picture covers.
    pub(super) cells: Size,
    /// The crop's edges were cut off to suit the cells.
    pub(super) covers: bool,
    tint: OnceLock<Tint>,
}

impl PicturePlacement {
    pub(super) fn new(method: Method, crop: Crop, cells: Size, covers: bool) -> Self {
        Self { method, crop, cells, covers, tint: OnceLock::new() }
    }

    /// The colours under the cells, which the first call works out.
    pub(super) fn tint(&self, picture: &Picture) -> &Tint {
        self.tint.get_or_init(|| picture.tint(self.framing()))
    }

    pub(super) fn framing(&self) -> Framing {
        Framing::new(self.crop, self.cells, if self.covers { Fit::Cover } else { Fit::Stretch })
    }
}

/// A copy of some pixels that fits a frame.
pub fn thumbnail(pixels: &RgbaImage, frame: Size) -> RgbaImage {
    let size = Size::clamped(pixels.width(), pixels.height());
    let size = if frame.can_contain(size) { size } else { size.scaled_to_fit(frame) };
    image::imageops::thumbnail(pixels, size.width(), size.height())
}
