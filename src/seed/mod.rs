//! Where a universe's first cells come from: a soup, a picture or a pattern file.

mod picture;
mod scene;
mod soup;
mod source;

pub use picture::{Fit, Picture, PictureError, SAMPLES, Sample, Shades, Threshold};
pub use scene::{Options, Scene, SceneError};
pub use soup::{Density, DensityError, Soup};
pub use source::{Source, SourceError};
