//! From a universe, a view and a theme to a frame.

mod painter;
mod theme;

pub use painter::{Frame, Painter};
pub use theme::{Palette, Rgb, THEMES, Theme};
