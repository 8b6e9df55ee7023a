//! The first picture in a TIFF. `image` reads only plain grey, RGB and CMYK, and the last without its profile.

mod camera_raw;
mod colours;
mod directory;
mod fax;
mod header;
mod samples;

use image::metadata::Orientation;
use tiff::tags::Tag;

use super::error::PictureError;
use super::raster::Decoded;
use super::size;
use crate::life::Limits;
use directory::Directory;
use header::Header;

pub fn decode(file: &[u8], limits: Limits) -> Result<Decoded, PictureError> {
    let tags = Directory::first(file).ok_or(PictureError::Truncated)?;
    if let Some(name) = camera_raw::detect(tags) {
        return Err(PictureError::CameraRaw(name));
    }
    let header = Header::read(tags)?;
    size::check_memory(file, (header.width, header.height), samples::memory_needed(&header), limits)?;
    let image = colours::to_image(&header, samples::read(&header)?)?;
    let orientation =
        tags.number(Tag::Orientation).and_then(|value| Orientation::from_exif(value.try_into().ok()?));
    Ok(Decoded { image, orientation: orientation.unwrap_or(Orientation::NoTransforms) })
}
