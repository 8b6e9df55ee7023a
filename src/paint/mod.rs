//! From a universe, a view and a theme to a frame, and from a frame to pixels.

mod colour;
mod lattice;
mod layout;
mod painter;
mod raster;
mod theme;

pub use colour::{ColourError, Rgb, mix, parse_colour, to_hex};
pub use lattice::Lattice;
pub use layout::{Layout, Scale};
pub use painter::{Frame, Painter};
pub use raster::{RasterImage, Rasteriser};
pub use theme::{CellShape, Palette, THEMES, Theme};
