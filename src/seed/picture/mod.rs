//! Pictures into cells: decoded and set upright, scaled to the grid, then converted by one of six methods.

mod decode;
mod edges;
mod framing;
mod method;
mod mosaic;
mod samples;
mod shades;
mod text;
mod tint;
mod tones;

pub use decode::{Picture, PictureError};
pub use framing::{Crop, CropError, Fit, Framing};
pub use method::{Conversion, Method};
pub use mosaic::disturbance;
pub use samples::{SAMPLES, Sample};
pub use shades::Shades;
pub use text::TextError;
pub use tint::Tint;

#[cfg(test)]
mod tests;
