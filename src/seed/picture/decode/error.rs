//! Why a picture could not be read.

use std::error::Error;

use image::error::DecodingError;
use image::{ImageError, ImageFormat};

use crate::life::OutOfMemory;
use crate::numbers::with_commas;

/// The most pixels in a picture: twice what the largest phone cameras take.
pub const MAX_PIXELS: u64 = 400_000_000;

/// Why a picture could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum PictureError {
    #[error("this picture is in {0} format, which Vivarium does not read; save it as JPEG or PNG")]
    OtherFormat(&'static str),
    #[error("this is a camera's raw file ({0}), which Vivarium does not read; export it as JPEG or PNG")]
    CameraRaw(&'static str),
    #[error("this is a {format} with {feature}, which Vivarium does not read; save it as PNG")]
    UnsupportedFeature { format: &'static str, feature: String },
    #[error("the picture claims {} x {} pixels, and the limit is {} megapixels", with_commas(.0), with_commas(.1), MAX_PIXELS / 1_000_000)]
    TooLarge(u32, u32),
    #[error("the picture is too large to decode ({0})")]
    TooLargeToDecode(ImageError),
    #[error("the picture is cut short: the file ends before its last pixels")]
    Truncated,
    #[error("the picture has no pixels")]
    Empty,
    #[error("the picture is damaged or cut short ({0})")]
    Damaged(ImageError),
    #[error("{0}; save it as JPEG or PNG")]
    Unsupported(ImageError),
    #[error("this is a web page or other XML, not an SVG picture or a pattern")]
    NotSvg,
    #[error("the SVG is damaged or cut short ({0})")]
    DamagedSvg(String),
    #[error("the SVG is past the limit of {0}")]
    SvgPastLimit(String),
    #[error("the SVG draws nothing. Pictures in other files are not read, so embed any that it links to")]
    BlankSvg,
    #[error("in a browser, an SVG opens only as a file whose name ends in .svg or .svgz")]
    SvgInBrowser,
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::Truncated
            }
            ImageError::Limits(_) => Self::TooLargeToDecode(error),
            // The BMP decoder's own limits have no error kind, only these words.
            _ if error.to_string().contains("too large") => Self::TooLargeToDecode(error),
            ImageError::Unsupported(_) => Self::Unsupported(error),
            _ => Self::Damaged(error),
        }
    }
}

impl PictureError {
    pub(super) fn damaged(format: ImageFormat, cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Damaged(ImageError::Decoding(DecodingError::new(format.into(), cause)))
    }

    pub(super) fn unsupported(format: &'static str, feature: impl Into<String>) -> Self {
        Self::UnsupportedFeature { format, feature: feature.into() }
    }
}
