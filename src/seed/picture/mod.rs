//! Pictures into cells: decoded and set upright, scaled to the grid, then converted by one of eight methods.

mod assembly;
mod convert;
mod decode;
mod edges;
mod framing;
mod greyscale;
mod living;
mod method;
mod mosaic;
mod samples;
mod small_pattern;
mod text;
mod tile_grid;
mod tint;
mod tones;

pub use assembly::{Assembly, AssemblyError, MAX_BLOCKS};
pub use decode::{Picture, PictureError};
pub use framing::{Crop, CropError, Fit, Framing};
pub use greyscale::Greyscale;
pub use living::LIVING_PERIOD;
pub use method::{Conversion, Method};
pub use samples::{SAMPLE_PICTURES, SamplePicture};
pub use text::{FONT, TextError};
pub use tint::Tint;

#[cfg(test)]
mod tests;
