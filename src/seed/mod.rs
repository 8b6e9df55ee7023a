//! Where a universe's first cells come from: a soup, a picture, some words, a pattern file or the library.

mod dice;
mod gliders;
mod library;
mod link;
mod picture;
mod scene;
mod soup;
mod source;
mod symmetry;

pub use gliders::{MOST_GLIDERS, send_gliders};
pub use library::{Exhibit, KINDS, library};
pub use link::{Base, Link, LinkError};
pub use picture::{
    Conversion, Crop, CropError, Fit, Framing, Method, Picture, PictureError, SAMPLES, Sample, Shades,
    TextError, Tint, disturbance,
};
pub use scene::{Options, Scene, SceneError, dropped_states};
pub use soup::{Density, DensityError, Soup};
pub use source::{Source, SourceError, suggestion};
pub use symmetry::Symmetry;
