//! From a universe, a view and a theme to a frame, and from a frame to pixels.

mod canvas;
mod colour;
mod compositor;
mod glow;
mod lattice;
mod layout;
mod painter;
mod pixels;
mod raster;
mod state_colours;
mod theme;

pub use canvas::Canvas;
pub use colour::{ColourError, Rgb, gradient, luma, mix, parse_colour, series_colour, to_hex};
pub use compositor::{
    Composition, Compositor, CrossFade, FrameView, Layer, Look, PictureFade, ScriptMoment, ShadePlane,
    TintStyle,
};
pub use glow::{Glow, GlowError};
pub use lattice::Lattice;
pub use layout::{Aspect, Layout, Scale};
pub use painter::{Frame, Painter};
pub use pixels::{PixelFormat, RasterImage, Rgba, opaque, unmultiplied, without_alpha};
pub use raster::Rasteriser;
pub use theme::{CellShape, Palette, THEMES, Theme};
