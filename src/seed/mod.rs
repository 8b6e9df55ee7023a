//! Where a universe's first cells come from: a soup, a picture, some words or a pattern file.

mod dice;
mod gliders;
mod picture;
mod scene;
mod soup;
mod source;
mod symmetry;

pub use gliders::{MOST_GLIDERS, send_gliders};
pub use picture::{
    Conversion, Crop, CropError, Fit, Framing, Method, Picture, PictureError, SAMPLES, Sample, Shades,
    TextError, Tint, disturbance,
};
pub use scene::{Options, Scene, SceneError};
pub use soup::{Density, DensityError, Soup};
pub use source::{Source, SourceError};
pub use symmetry::Symmetry;
