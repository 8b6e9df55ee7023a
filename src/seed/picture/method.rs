//! The ways in which greys become cells.

use rand::Rng;

use super::tones::{ErrorDiffusion, FULL_TONE, Histogram, ToneCurve};
use super::{Greyscale, edges, mosaic};
use crate::job::{Cancelled, Progress};
use crate::life::{CellSet, Size};
use crate::seed::rng::{self, StreamKind};

/// The density of grain where the picture is lightest, in percent. A denser soup dies of crowding, and
/// would turn highlights dark.
const MAX_GRAIN_PERCENT: u64 = 45;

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
    /// The grid for a picture of so many pixels, where none is asked for.
    pub fn default_grid(self, picture: Size) -> Size {
        let frame = Size::clamped(500, 500);
        match self {
            Self::Mosaic => picture.scaled_to_fit(mosaic::DEFAULT_GRID),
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

impl Greyscale {
    /// The threshold of [`Method::Auto`].
    pub fn auto_level(&self) -> u8 {
        Histogram::new(self).otsu_threshold().unwrap_or(Conversion::default().level)
    }

    /// The live cells. Only grain uses the seed.
    pub fn to_cells(
        &self,
        conversion: Conversion,
        seed: u64,
        progress: &Progress,
    ) -> Result<CellSet, Cancelled> {
        let Conversion { method, level, invert } = conversion;
        let stretched = || ToneCurve::new(Histogram::new(self).range(), conversion);
        match method {
            Method::Threshold | Method::Auto => {
                let level = if method == Method::Auto { self.auto_level() } else { level };
                self.collect_cells(progress, |y, row| self.threshold_row(y, level, invert, row))
            }
            Method::Dither => self.dither(&ToneCurve::new([0, 255], conversion), progress),
            Method::Grain => self.grain(&stretched(), seed, progress),
            Method::Edges => edges::convert(self, level, progress),
            Method::Mosaic => mosaic::convert(self, &stretched(), progress),
        }
    }

    /// Over the full range: thinned out, its evenly spread cells would all die within ten generations.
    fn dither(&self, tones: &ToneCurve, progress: &Progress) -> Result<CellSet, Cancelled> {
        let mut diffusion = ErrorDiffusion::new(self.width());
        self.collect_cells(progress, |y, row| {
            diffusion.diffuse_row(&Vec::from_iter(self.row(y).map(|grey| tones.tone(grey))), |x, wanted| {
                row[x] = wanted >= FULL_TONE / 2;
                if row[x] { FULL_TONE } else { 0 }
            });
        })
    }

    fn grain(&self, tones: &ToneCurve, seed: u64, progress: &Progress) -> Result<CellSet, Cancelled> {
        self.collect_cells(progress, |y, row| {
            let mut stream = rng::stream(seed, StreamKind::Grain, y as u64);
            for (cell, grey) in row.iter_mut().zip(self.row(y)) {
                let chance = (tones.tone(grey) as u64 * MAX_GRAIN_PERCENT) << 32;
                *cell = (stream.next_u64() >> 32) * 100 * (FULL_TONE as u64) < chance;
            }
        })
    }
}
