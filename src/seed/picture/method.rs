//! The methods by which a picture becomes cells, and their settings.

use crate::life::Size;

/// The default grid of a mosaic, whose longer side is 144 still lifes or 126 oscillators.
const MOSAIC_GRID: Size = Size::clamped(1008, 1008);
/// The sites for blocks in an assembled picture of the default size.
const ASSEMBLY_SITES: f64 = 3000.0;
/// The longest side of a picture that gliders build.
pub(super) const MAX_ASSEMBLY_SIDE: u32 = 4000;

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
    /// Gliders that fly in from outside and build the picture out of blocks
    Assemble,
    /// Oscillators: the picture shimmers for ever
    Living,
}

impl Method {
    /// The grid for a picture of this size in pixels, where none is asked for.
    pub fn default_grid(self, picture: Size) -> Size {
        let frame = Size::clamped(500, 500);
        match self {
            Self::Mosaic | Self::Living => picture.scaled_to_fit(MOSAIC_GRID),
            Self::Assemble => {
                let sites_per_pixel = (ASSEMBLY_SITES / picture.area() as f64).sqrt();
                let [width, height] = [picture.width(), picture.height()].map(|pixels| {
                    let sites = (f64::from(pixels) * sites_per_pixel).round().max(1.0) as u32;
                    sites.saturating_mul(self.tile_side()).min(MAX_ASSEMBLY_SIDE)
                });
                Size::clamped(width, height)
            }
            _ if frame.can_contain(picture) => picture,
            _ => picture.scaled_to_fit(frame),
        }
    }

    /// The side in cells of the square that each object has to itself, or 1 where a method has no tiles.
    pub const fn tile_side(self) -> u32 {
        match self {
            Self::Mosaic => 7,
            Self::Assemble => 5,
            Self::Living => 8,
            Self::Threshold | Self::Auto | Self::Dither | Self::Grain | Self::Edges => 1,
        }
    }

    /// Whether the picture can still be seen however long it runs.
    pub fn lasts(self) -> bool {
        matches!(self, Self::Mosaic | Self::Assemble | Self::Living)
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
