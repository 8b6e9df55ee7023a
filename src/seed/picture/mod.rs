//! Pictures into cells: decoded and set upright, scaled to the grid, then converted by one of six methods.

mod convert;
mod decode;
mod edges;
mod framing;
mod greyscale;
mod method;
mod mosaic;
mod samples;
mod text;
mod tint;
mod tones;

pub use decode::{Picture, PictureError};
pub use framing::{Crop, CropError, Fit, Framing};
pub use greyscale::Greyscale;
pub use method::{Conversion, Method};
pub use mosaic::mosaic_warning;
pub use samples::{SAMPLE_PICTURES, SamplePicture};
pub use text::{FONT, TextError};
pub use tint::Tint;

#[cfg(test)]
mod tests;
