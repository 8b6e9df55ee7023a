//! A document's picture as a history file holds it.

use std::io;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageResult, RgbaImage};
use serde::{Deserialize, Serialize};

use super::error::RestoreError;
use crate::life::{Limits, Size};
use crate::seed::{Crop, Footage, Picture, SAMPLE_PICTURES};
use crate::session::picture::{ImageKind, SourceImage, thumbnail};

/// The largest picture file that is stored as it is. Each save packs it again, and a page draws no frame meanwhile.
const MAX_FILE_BYTES: usize = if crate::IN_BROWSER { 2 << 20 } else { 16 << 20 };
/// The sizes of the copy that is stored of a larger one: as JPEG, and as PNG where it has transparent parts.
const REDUCED_JPEG: Size = Size::clamped(1024, 1024);
const REDUCED_PNG: Size = Size::clamped(400, 400);

#[derive(Clone, Serialize, Deserialize)]
pub struct PictureJson {
    name: String,
    content: Content,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    /// The built-in one of this name.
    Sample,
    File {
        base64: String,
        /// That of the picture which the document's crops refer to. The file may hold a smaller copy.
        size: [u32; 2],
        is_text: bool,
    },
}

/// A picture that has been brought back.
pub struct RestoredPicture {
    pub image: SourceImage,
    original_size: [u32; 2],
}

impl PictureJson {
    pub fn encode(image: &SourceImage) -> io::Result<Self> {
        let content = match image.kind {
            ImageKind::Sample(_) => Content::Sample,
            ImageKind::Camera => {
                return Ok(Self { name: SAMPLE_PICTURES[0].name.to_owned(), content: Content::Sample });
            }
            ImageKind::User | ImageKind::Text => {
                let size = image.picture.size();
                let base64 = match image.picture.file().filter(|file| file.len() <= MAX_FILE_BYTES) {
                    Some(file) => BASE64_STANDARD.encode(file),
                    None => BASE64_STANDARD.encode(
                        encode_copy(image.picture.colours(), MAX_FILE_BYTES).map_err(io::Error::other)?,
                    ),
                };
                Content::File { base64, size: [size.width(), size.height()], is_text: image.is_text() }
            }
        };
        Ok(Self { name: image.name.clone(), content })
    }

    pub fn decode(&self, limits: Limits) -> Result<RestoredPicture, RestoreError> {
        match &self.content {
            Content::Sample => {
                let sample = SAMPLE_PICTURES.iter().find(|sample| sample.name == self.name);
                let image = SourceImage::from_sample(
                    sample.ok_or(RestoreError::damaged("it names no known sample"))?,
                );
                let size = image.picture.size();
                Ok(RestoredPicture { image, original_size: [size.width(), size.height()] })
            }
            Content::File { base64, size, is_text } => {
                let file = BASE64_STANDARD.decode(base64).map_err(RestoreError::damaged)?;
                let picture = Arc::new(Picture::decode(&file, limits)?);
                let footage = Footage::from_animation(&file, &picture);
                let kind = if *is_text { ImageKind::Text } else { ImageKind::User };
                Ok(RestoredPicture {
                    image: SourceImage { picture, name: self.name.clone(), kind, footage },
                    original_size: *size,
                })
            }
        }
    }
}

impl RestoredPicture {
    /// The part of this picture that shows what a crop of the original did.
    pub fn scale_crop(&self, crop: Crop) -> Crop {
        let size = self.image.picture.size();
        let scale_axis = |start: u32, length: u32, original: u32, restored: u32| {
            let scale = |pixels: u32| {
                (u64::from(pixels) * u64::from(restored) / u64::from(original.max(1))).min(restored.into())
                    as u32
            };
            let start = scale(start).min(restored - 1);
            (start, scale(length).clamp(1, restored - start))
        };
        let [original_width, original_height] = self.original_size;
        let (left, width) = scale_axis(crop.left, crop.size.width(), original_width, size.width());
        let (top, height) = scale_axis(crop.top, crop.size.height(), original_height, size.height());
        Crop { left, top, size: Size::clamped(width, height) }
    }
}

/// A file for pixels that came without one, or with one that is too large.
fn encode_copy(pixels: &RgbaImage, max_bytes: usize) -> ImageResult<Vec<u8>> {
    // No photograph packs to less than an eighth without loss.
    if pixels.len() <= 8 * max_bytes {
        let file = encode_png(pixels)?;
        if file.len() <= max_bytes {
            return Ok(file);
        }
    }
    if pixels.pixels().any(|pixel| pixel[3] < u8::MAX) {
        return encode_png(&thumbnail(pixels, REDUCED_PNG));
    }
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, 85).encode_image(&thumbnail(pixels, REDUCED_JPEG))?;
    Ok(file)
}

/// Asking for a format by its name would put every encoder into the page's download.
fn encode_png(pixels: &RgbaImage) -> ImageResult<Vec<u8>> {
    let mut file = Vec::new();
    pixels.write_with_encoder(PngEncoder::new(&mut file))?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_that_take_too_much_room_are_stored_smaller_and_keep_their_transparency() {
        for (alpha, width) in [(255, 1024), (100, 400)] {
            let pixels = RgbaImage::from_pixel(2048, 32, [200, 100, 0, alpha].into());
            let copy = image::load_from_memory(&encode_copy(&pixels, 100).unwrap()).unwrap().into_rgba8();
            assert_eq!((copy.width(), copy.get_pixel(0, 0)[3]), (width, alpha));
            assert!(copy.get_pixel(0, 0)[0].abs_diff(200) <= 3);
        }
    }
}
