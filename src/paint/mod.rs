//! From a universe, a view and a theme to a frame, and from a frame to pixels.

mod colour;
mod lattice;
mod layout;
mod painter;
mod raster;
mod theme;

pub use colour::{ColourError, Rgb, hex, mix, parse_colour};
pub use lattice::Lattice;
pub use layout::{Layout, Scale};
pub use painter::{Frame, Painter};
pub use raster::{Image, Raster};
pub use theme::{Palette, Shape as CellShape, THEMES, Theme};
