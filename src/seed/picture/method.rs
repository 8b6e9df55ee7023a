//! The methods by which a picture becomes cells, and their settings.

use crate::life::Size;

/// The default grid of a mosaic, whose longer side is 144 tiles.
const MOSAIC_GRID: Size = Size::clamped(1008, 1008);

/// How a picture becomes cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// Alive where the picture is light. Solid areas die at once, and their outlines grow
    #[default]
    Threshold,
    /// A threshold that is chosen to suit the picture (Otsu's)
    Auto,
    /// Evenly spread cells: the sharpest start, which dissolves fast
    Dither,
    /// Random cells, denser where it is light: the picture lasts longest
    Grain,
    /// The picture's outlines
    Edges,
    /// Still lifes: the picture stands until something hits it
    Mosaic,
}

impl Method {
    /// The grid for a picture of this size in pixels, where none is asked for.
    pub fn default_grid(self, picture: Size) -> Size {
        let frame = Size::clamped(500, 500);
        match self {
            Self::Mosaic => picture.scaled_to_fit(MOSAIC_GRID),
            _ if frame.can_contain(picture) => picture,
            _ => picture.scaled_to_fit(frame),
        }
    }

    /// The most bytes that converting takes for each cell.
    pub fn bytes_per_cell(self) -> u128 {
        if self == Self::Edges { 14 } else { 3 }
    }
}

/// A method with its settings. Transparent is always dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    /// The method.
    pub method: Method,
    /// The threshold. With every method but `Auto`, a higher level leaves less of what is light.
    pub level: u8,
    /// Dark is alive.
    pub invert: bool,
}

impl Conversion {
    /// Whether dark is alive unless someone says otherwise. On a light theme cells stand for the dark parts of
    /// a picture, or it would be a negative. Words are the cells on any theme.
    pub fn suits_inverting(is_light_theme: bool, is_text: bool) -> bool {
        is_light_theme && !is_text
    }
}

impl Default for Conversion {
    fn default() -> Self {
        Self { method: Method::default(), level: 128, invert: false }
    }
}
