//! From a picture file to upright grey pixels.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{
    DynamicImage, GenericImageView, GrayAlphaImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    Limits, RgbaImage,
};

use crate::life::{OutOfMemory, Resources, Size};
use crate::numbers::grouped;

/// The most pixels in a picture: twice what the largest phone cameras take.
const MOST_PIXELS: u64 = 400_000_000;
/// The longer side of the colour thumbnail.
const THUMBNAIL: u32 = 192;

/// A decoded picture, upright.
#[derive(Debug)]
pub struct Picture {
    /// Grey multiplied by alpha, and alpha: so scaled, transparent pixels lend no colour to their neighbours.
    pub(super) pixels: GrayAlphaImage,
    thumbnail: RgbaImage,
}

/// Why a picture could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum PictureError {
    #[error("this picture is in {0} format, which Vivarium does not read; save it as JPEG or PNG")]
    OtherFormat(&'static str),
    #[error("the picture claims {} x {} pixels, and the limit is {} megapixels", grouped(.0), grouped(.1), MOST_PIXELS / 1_000_000)]
    TooLarge(u32, u32),
    #[error("the picture is cut short: the file ends before its last pixels")]
    CutShort,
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
            ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => Self::CutShort,
            ImageError::Unsupported(_) => Self::Unsupported(error),
            _ => Self::Damaged(error),
        }
    }
}

impl Picture {
    /// The bytes that [`Picture::recognises`] needs.
    pub const SIGNATURE: u64 = 32;

    /// Whether a file that begins so is a picture, though perhaps not in a format that can be read.
    pub fn recognises(head: &[u8]) -> bool {
        format_of(head).is_some()
    }

    /// Decodes a picture, or the first frame of an animation. Its size is checked before anything is allocated.
    pub fn decode(file: &[u8], resources: Resources) -> Result<Self, PictureError> {
        let format = format_of(file).unwrap_or(Err("an unknown")).map_err(PictureError::OtherFormat)?;
        if let Some((width, height)) = claimed_size(file, format) {
            check_size(width, height)?;
        }
        let mut reader = ImageReader::with_format(Cursor::new(file), format);
        let mut limits = Limits::no_limits();
        limits.max_alloc = Some(resources.memory);
        reader.limits(limits);
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let grey_bytes = 2 * check_size(width, height)?;
        let needed = file.len() as u64 + decoder.total_bytes().max(grey_bytes) + grey_bytes;
        resources.afford(needed.into(), || {
            format!("a picture of {} x {} pixels", grouped(width), grouped(height))
        })?;
        if format == ImageFormat::Jpeg && !jpeg_is_whole(file) {
            return Err(PictureError::CutShort);
        }

        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let decoded = DynamicImage::from_decoder(decoder)?;
        let (mut thumbnail, mut pixels) =
            (DynamicImage::from(thumbnail(&decoded)), DynamicImage::from(greyed(decoded)));
        thumbnail.apply_orientation(orientation);
        pixels.apply_orientation(orientation);
        Ok(Self { pixels: pixels.into_luma_alpha8(), thumbnail: thumbnail.into_rgba8() })
    }

    /// The size in pixels.
    pub fn size(&self) -> Size {
        Size::nearest(self.pixels.width(), self.pixels.height())
    }

    /// The grid for this picture where none is asked for: its own size, scaled down to fit 500 x 500.
    pub fn grid_size(&self) -> Size {
        let frame = Size::nearest(500, 500);
        if frame.holds(self.size()) { self.size() } else { self.size().scaled_into(frame) }
    }

    /// A small copy in colour.
    pub fn thumbnail(&self) -> &RgbaImage {
        &self.thumbnail
    }
}

/// The format of a picture, or the name of one that cannot be read.
fn format_of(head: &[u8]) -> Option<Result<ImageFormat, &'static str>> {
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

/// The size in the header of formats whose decoders would report another fault first.
fn claimed_size(file: &[u8], format: ImageFormat) -> Option<(u32, u32)> {
    let field = |at: usize| file.get(at..)?.first_chunk::<4>().copied();
    match format {
        ImageFormat::Png if &field(12)? == b"IHDR" => {
            Some((u32::from_be_bytes(field(16)?), u32::from_be_bytes(field(20)?)))
        }
        ImageFormat::Bmp if u32::from_le_bytes(field(14)?) >= 40 => Some((
            i32::from_le_bytes(field(18)?).unsigned_abs(),
            i32::from_le_bytes(field(22)?).unsigned_abs(),
        )),
        _ => None,
    }
}

/// Returns the number of pixels.
fn check_size(width: u32, height: u32) -> Result<u64, PictureError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(PictureError::Empty),
        pixels @ ..=MOST_PIXELS => Ok(pixels),
        _ => Err(PictureError::TooLarge(width, height)),
    }
}

/// Whether an end marker follows the first scan. The decoder would fill a missing part with grey.
fn jpeg_is_whole(file: &[u8]) -> bool {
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
fn greyed(picture: DynamicImage) -> GrayAlphaImage {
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

/// Averages nine samples a pixel, so that the cost does not grow with the picture.
fn thumbnail(picture: &DynamicImage) -> RgbaImage {
    let (width, height) = picture.dimensions();
    let size = Size::nearest(width, height).scaled_into(Size::nearest(THUMBNAIL, THUMBNAIL));
    let (across, down) = (3 * size.width(), 3 * size.height());
    let at = |index: u32, count: u32, side: u32| {
        (u64::from(2 * index + 1) * u64::from(side) / u64::from(2 * count)) as u32
    };
    let samples =
        RgbaImage::from_fn(across, down, |x, y| picture.get_pixel(at(x, across, width), at(y, down, height)));
    image::imageops::thumbnail(&samples, size.width(), size.height())
}
