//! Pictures into cells: decoded and set upright, scaled to the grid, then cut at a threshold.

mod decode;
mod samples;
mod shades;

pub use decode::{Picture, PictureError};
pub use samples::{SAMPLES, Sample};
pub use shades::{Fit, Shades, Threshold};

#[cfg(test)]
mod tests;
