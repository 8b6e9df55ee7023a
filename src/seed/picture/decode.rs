//! From a picture file to upright pixels.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{
    DynamicImage, GenericImageView, GrayAlphaImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba,
    RgbaImage,
};

use crate::life::{Limits, OutOfMemory, Size};
use crate::numbers::with_commas;

/// The most pixels in a picture: twice what the largest phone cameras take.
const MAX_PIXELS: u64 = 400_000_000;
/// Colours are kept no finer than this, which is also the largest texture that every adapter takes.
const MAX_COLOUR_SIZE: Size = Size::clamped(2048, 2048);

/// A file up to this size stays with its picture, so that the picture can be saved again without loss.
const MAX_KEPT_FILE_BYTES: usize = 16 << 20;

/// A decoded picture, upright.
#[derive(Debug)]
pub struct Picture {
    /// Grey multiplied by alpha, and alpha: so scaled, transparent pixels lend no colour to their neighbours.
    pub(super) pixels: GrayAlphaImage,
    colours: RgbaImage,
    file: Option<Vec<u8>>,
}

/// Why a picture could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum PictureError {
    #[error("this picture is in {0} format, which Vivarium does not read; save it as JPEG or PNG")]
    OtherFormat(&'static str),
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

impl Picture {
    /// The bytes that [`Picture::has_signature`] needs.
    pub const SIGNATURE_BYTES: u64 = 32;

    /// Whether a file that begins so is a picture, though perhaps not in a format that can be read.
    pub fn has_signature(head: &[u8]) -> bool {
        detect_format(head).is_some()
    }

    /// Decodes a picture, or the first frame of an animation. Its size is checked before anything is allocated.
    pub fn decode(file: &[u8], limits: Limits) -> Result<Self, PictureError> {
        let format = detect_format(file).unwrap_or(Err("an unknown")).map_err(PictureError::OtherFormat)?;

        let mut reader = ImageReader::with_format(Cursor::new(file), format);
        let mut decoder_limits = image::Limits::no_limits();
        decoder_limits.max_alloc = Some(limits.memory);
        reader.limits(decoder_limits);
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let grey_bytes = 2 * check_size(width, height)?;
        let needed = file.len() as u64
            + decoder.total_bytes().max(grey_bytes)
            + grey_bytes
            + 2 * grey_bytes.min(2 * MAX_COLOUR_SIZE.area());
        limits.check_allocation(needed.into(), || {
            format!("a picture of {} x {} pixels", with_commas(width), with_commas(height))
        })?;
        if format == ImageFormat::Jpeg && !is_jpeg_complete(file) {
            return Err(PictureError::Truncated);
        }

        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let picture = Self::with_orientation(DynamicImage::from_decoder(decoder)?, orientation);
        Ok(Self { file: (file.len() <= MAX_KEPT_FILE_BYTES).then(|| file.to_vec()), ..picture })
    }

    /// A picture from an image that is upright already, and has at least one pixel.
    pub fn from_image(pixels: DynamicImage) -> Self {
        Self::with_orientation(pixels, Orientation::NoTransforms)
    }

    fn with_orientation(decoded: DynamicImage, orientation: Orientation) -> Self {
        let mut colours = DynamicImage::from(downscale_colours(&decoded));
        let mut pixels = DynamicImage::from(to_grey_alpha(decoded));
        colours.apply_orientation(orientation);
        pixels.apply_orientation(orientation);
        Self { pixels: pixels.into_luma_alpha8(), colours: colours.into_rgba8(), file: None }
    }

    /// The file that it was decoded from, unless that is very large.
    pub fn file(&self) -> Option<&[u8]> {
        self.file.as_deref()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        (self.pixels.len() + self.colours.len() + self.file().map_or(0, <[u8]>::len)) as u64
    }

    /// The size in pixels.
    pub fn size(&self) -> Size {
        Size::clamped(self.pixels.width(), self.pixels.height())
    }

    /// The picture in colour, at most 2048 pixels each way.
    pub fn colours(&self) -> &RgbaImage {
        &self.colours
    }
}

/// The format of a picture, or the name of one that cannot be read.
fn detect_format(head: &[u8]) -> Option<Result<ImageFormat, &'static str>> {
    match head.get(4..12) {
        Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1" | b"ftypmsf1") => {
            return Some(Err("HEIC"));
        }
        Some(b"ftypavif" | b"ftypavis") => return Some(Err("AVIF")),
        Some(b"JXL \r\n\x87\n") => return Some(Err("JPEG XL")),
        _ => {}
    }
    // "BM" may begin a sentence too, but only a picture holds a zero so soon.
    let is_picture = |format: &ImageFormat| *format != ImageFormat::Bmp || head.contains(&0);
    image::guess_format(head).ok().filter(ImageFormat::reading_enabled).filter(is_picture).map(Ok)
}

/// Refuses a picture that is empty or too large, and returns the number of pixels.
fn check_size(width: u32, height: u32) -> Result<u64, PictureError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(PictureError::Empty),
        pixels @ ..=MAX_PIXELS => Ok(pixels),
        _ => Err(PictureError::TooLarge(width, height)),
    }
}

/// Whether an end marker follows the first scan. The decoder would fill a missing part with grey.
fn is_jpeg_complete(file: &[u8]) -> bool {
    let mut rest = &file[2..];
    // Segments are skipped by their lengths: the EXIF thumbnail inside one has markers of its own.
    loop {
        rest = match *rest {
            [0xFF, 0xDA, ..] => return rest.windows(2).any(|pair| pair == [0xFF, 0xD9]),
            [0xFF, 0xC0..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or(&[])
            }
            [_, ..] => &rest[1..],
            [] => return false,
        };
    }
}

/// Grey by ITU-R BT.601, where `image` would use BT.709 and drop the alpha.
fn to_grey_alpha(picture: DynamicImage) -> GrayAlphaImage {
    fn convert<const N: usize>(samples: &[u8], rgba: impl Fn([u8; N]) -> [u8; 4]) -> Vec<u8> {
        let pixels = samples.as_chunks::<N>().0.iter().map(|pixel| {
            let [red, green, blue, alpha] = rgba(*pixel).map(u32::from);
            let grey = (299 * red + 587 * green + 114 * blue + 500) / 1000;
            [((grey * alpha + 127) / 255) as u8, alpha as u8]
        });
        pixels.collect::<Vec<_>>().into_flattened()
    }
    let (width, height) = picture.dimensions();
    let pixels = match (picture.color().has_color(), picture.color().has_alpha()) {
        (false, false) => convert(&picture.into_luma8(), |[grey]| [grey, grey, grey, 255]),
        (false, true) => convert(&picture.into_luma_alpha8(), |[grey, alpha]| [grey, grey, grey, alpha]),
        (true, false) => convert(&picture.into_rgb8(), |[red, green, blue]| [red, green, blue, 255]),
        (true, true) => convert(&picture.into_rgba8(), |rgba| rgba),
    };
    GrayAlphaImage::from_raw(width, height, pixels).expect("two bytes for each pixel")
}

/// Averages four samples a pixel, so that the cost does not grow with the picture.
fn downscale_colours(picture: &DynamicImage) -> RgbaImage {
    let whole = Size::clamped(picture.width(), picture.height());
    if MAX_COLOUR_SIZE.can_contain(whole) {
        return picture.to_rgba8();
    }
    let size = whole.scaled_to_fit(MAX_COLOUR_SIZE);
    let pairs = |count: u32, side: u32| -> Vec<[u32; 2]> {
        let at = |quarter: u32| (u64::from(quarter) * u64::from(side) / u64::from(4 * count)) as u32;
        (0..count).map(|index| [at(4 * index + 1), at(4 * index + 3)]).collect()
    };
    let columns = pairs(size.width(), whole.width());
    let rows = pairs(size.height(), whole.height());
    RgbaImage::from_fn(size.width(), size.height(), |x, y| {
        let samples = [0, 1, 2, 3].map(|at| {
            picture.get_pixel(columns[x as usize][at % 2], rows[y as usize][at / 2]).0.map(u32::from)
        });
        let alpha: u32 = samples.iter().map(|sample| sample[3]).sum();
        let mean = |channel: usize| {
            samples.iter().map(|sample| sample[channel] * sample[3]).sum::<u32>() / alpha.max(1)
        };
        Rgba([mean(0), mean(1), mean(2), alpha / 4].map(|channel| channel as u8))
    })
}
