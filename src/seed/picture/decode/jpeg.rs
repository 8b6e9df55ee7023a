//! What JPEG needs beyond `image`: a check for its end, and CMYK inks for their profile.

use image::{ImageDecoder, ImageFormat, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::error::PictureError;
use super::profile::CmykProfile;
use super::raster::{self, Decoded};
use super::size;
use crate::life::Limits;

/// What a file's segments say of it.
#[derive(Default)]
struct Outline {
    /// The marker of the frame's header, which names the way it is coded.
    frame_marker: u8,
    bits_per_sample: u8,
    components: u8,
    /// Whether an end marker follows the first scan. The decoder would fill a missing part with grey.
    is_complete: bool,
}

impl Outline {
    fn read(file: &[u8]) -> Self {
        let mut outline = Self::default();
        let mut rest = &file[2..];
        // Segments are skipped by their lengths: the EXIF thumbnail inside one has markers of its own.
        loop {
            if let [0xFF, marker @ 0xC0..=0xCF, _, _, bits, _, _, _, _, components, ..] = *rest
                && ![0xC4, 0xC8, 0xCC].contains(&marker)
            {
                outline.frame_marker = marker;
                outline.bits_per_sample = bits;
                outline.components = components;
            }
            rest = match *rest {
                [0xFF, 0xDA, ..] => {
                    outline.is_complete = memchr::memmem::find(rest, &[0xFF, 0xD9]).is_some();
                    return outline;
                }
                [0xFF, 0xC0..=0xFE, high, low, ..] => {
                    rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or(&[])
                }
                [_, ..] => &rest[1..],
                [] => return outline,
            };
        }
    }

    /// The rare feature that explains why the decoder has failed.
    fn rare_feature(&self) -> Option<String> {
        match self.frame_marker {
            0xC9..=0xCF => Some("arithmetic coding".to_owned()),
            0xC5..=0xC7 => Some("hierarchical coding".to_owned()),
            0xC3 => Some("lossless coding".to_owned()),
            _ => (self.bits_per_sample == 12).then(|| "12 bits a sample".to_owned()),
        }
    }
}

pub fn decode(file: &[u8], limits: Limits) -> Result<Decoded, PictureError> {
    let outline = Outline::read(file);
    match (read(file, &outline, limits), outline.rare_feature()) {
        (Err(PictureError::Damaged(_) | PictureError::Unsupported(_)), Some(feature)) => {
            Err(PictureError::unsupported("JPEG", feature))
        }
        (result, _) => result,
    }
}

fn read(file: &[u8], outline: &Outline, limits: Limits) -> Result<Decoded, PictureError> {
    let mut decoder = raster::open(file, ImageFormat::Jpeg, limits)?;
    if !outline.is_complete && !has_all_pixels(file, outline) {
        return Err(PictureError::Truncated);
    }
    if outline.components == 4
        && let Ok(Some(icc)) = decoder.icc_profile()
        && let Some(profile) = CmykProfile::parse(&icc)
    {
        let (width, height) = decoder.dimensions();
        size::check_memory(file, (width, height), 7 * u64::from(width) * u64::from(height), limits)?;
        let image = RgbImage::from_raw(width, height, profile.to_srgb(&read_inks(file)?));
        let image = image.ok_or(PictureError::Truncated)?.into();
        return Ok(Decoded { image, orientation: raster::orientation(&mut decoder) });
    }
    raster::read_pixels(decoder)
}

/// Whether a file without an end marker lacks nothing else. A progressive one may lack whole scans, which cannot be told.
fn has_all_pixels(file: &[u8], outline: &Outline) -> bool {
    const PROGRESSIVE: u8 = 0xC2;
    let options =
        DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let closed = [file.strip_suffix(&[0xFF]).unwrap_or(file), &[0xFF, 0xD9]].concat();
    outline.frame_marker != PROGRESSIVE
        && JpegDecoder::new_with_options(ZCursor::new(closed), options).decode().is_ok()
}

/// Four inks a pixel, with 0 for none. `image` would turn them into RGB without their profile.
fn read_inks(file: &[u8]) -> Result<Vec<u8>, PictureError> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::CMYK);
    let decoded = JpegDecoder::new_with_options(ZCursor::new(file), options).decode();
    let mut inks = decoded.map_err(|cause| PictureError::damaged(ImageFormat::Jpeg, cause))?;
    // JPEG stores 255 for no ink.
    for ink in &mut inks {
        *ink = !*ink;
    }
    Ok(inks)
}
