//! Where a universe's first cells come from: a soup, a picture, some words, a pattern file or the library.

mod footage;
mod gliders;
mod hash_soup;
mod library;
mod link;
mod picture;
mod rng;
mod scene;
mod soup;
mod source;
mod symmetry;

#[cfg(test)]
pub use footage::tests as footage_tests;
pub use footage::{Feed, Feeder, Footage, FootageError, Overlay, VideoFormat};
pub use gliders::{MAX_GLIDERS, send_glider_from_afar, send_gliders};
pub use hash_soup::{HASH_SYMMETRIES, HashSoup, HashSymmetry, UnknownSymmetry};
pub use library::{LIBRARY_KINDS, LibraryPattern, library};
pub use link::{BaseUrl, Link, LinkError};
pub use picture::{
    Assembly, AssemblyError, Conversion, Crop, CropError, FONT, Fit, Framing, Greyscale, LIVING_PERIOD,
    MAX_BLOCKS, Method, Picture, PictureError, SAMPLE_PICTURES, SamplePicture, TextError, Tint,
};
pub use scene::{Scene, SceneError, SceneOptions, dropped_states_warning};
pub use soup::{Density, DensityError, Soup};
pub use source::{Source, SourceError, did_you_mean};
pub use symmetry::Symmetry;
