//! The formats that `image` decodes whole.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::error::PictureError;
use super::{profile, size};
use crate::life::Limits;

/// Pixels in sRGB, as they lie in their file.
pub struct Decoded {
    pub image: DynamicImage,
    /// What sets them upright.
    pub orientation: Orientation,
}

pub fn decode(file: &[u8], format: ImageFormat, limits: Limits) -> Result<Decoded, PictureError> {
    read_pixels(open(file, format, limits)?)
}

/// Reads the header, and refuses a picture that is past the limits.
pub fn open(file: &[u8], format: ImageFormat, limits: Limits) -> Result<impl ImageDecoder, PictureError> {
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    let mut decoder_limits = image::Limits::no_limits();
    decoder_limits.max_alloc = Some(limits.memory);
    reader.limits(decoder_limits);
    let decoder = reader.into_decoder()?;
    size::check_memory(file, decoder.dimensions(), decoder.total_bytes(), limits)?;
    Ok(decoder)
}

pub fn read_pixels(mut decoder: impl ImageDecoder) -> Result<Decoded, PictureError> {
    let orientation = orientation(&mut decoder);
    let icc = decoder.icc_profile().unwrap_or_default();
    let image = profile::to_srgb(DynamicImage::from_decoder(decoder)?, icc.as_deref());
    Ok(Decoded { image, orientation })
}

pub fn orientation(decoder: &mut impl ImageDecoder) -> Orientation {
    let exif = decoder.exif_metadata().unwrap_or_default().unwrap_or_default();
    // Many programs copy JPEG's mark for EXIF into WebP and PNG, where it does not belong.
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif);
    Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms)
}
