//! Turns a greyscale picture into cells by the chosen method.

use rand::Rng;

use super::assembly::Blocks;
use super::tones::{ErrorDiffusion, FULL_TONE, Histogram, ToneCurve};
use super::{Assembly, AssemblyError, Conversion, Greyscale, Method, edges, living, mosaic};
use crate::job::{Cancelled, Progress};
use crate::life::{BitRule, CellSet, Edges, Rule};
use crate::seed::rng::{self, StreamKind};

/// The density of grain where the picture is lightest, in percent. A denser soup dies of crowding, and
/// would turn highlights dark.
const MAX_GRAIN_PERCENT: u64 = 45;

impl Method {
    /// Why a picture that should last would not, under this rule or within these edges.
    pub fn warning(self, rule: &Rule, edges: Edges) -> Option<String> {
        match self {
            Self::Mosaic => mosaic::warning(rule, edges),
            Self::Living => living::warning(rule, edges),
            Self::Assemble if rule.base() != Some(BitRule::LIFE) => Some(format!(
                "the picture may not be assembled under the rule {rule}: its collisions are those of B3/S23"
            )),
            _ => None,
        }
    }
}

impl Greyscale {
    /// The threshold of [`Method::Auto`].
    pub fn auto_level(&self) -> u8 {
        Histogram::new(self).otsu_threshold().unwrap_or(Conversion::default().level)
    }

    /// The live cells. Only grain uses the seed. Of [`Method::Assemble`], these are the finished blocks.
    pub fn to_cells(
        &self,
        conversion: Conversion,
        seed: u64,
        progress: &Progress,
    ) -> Result<CellSet, Cancelled> {
        let Conversion { method, level, invert } = conversion;
        let stretched = || self.stretched_tones(conversion);
        match method {
            Method::Threshold | Method::Auto => {
                let level = if method == Method::Auto { self.auto_level() } else { level };
                self.collect_cells(progress, |y, row| self.threshold_row(y, level, invert, row))
            }
            Method::Dither => self.dither(&ToneCurve::new([0, 255], conversion), progress),
            Method::Grain => self.grain(&stretched(), seed, progress),
            Method::Edges => edges::convert(self, level, progress),
            Method::Mosaic => mosaic::convert(self, &stretched(), progress),
            Method::Assemble => Ok(Blocks::new(self, &stretched(), progress)?.cells()),
            Method::Living => living::convert(self, &stretched(), progress),
        }
    }

    /// The gliders that build the blocks of [`Method::Assemble`].
    pub fn to_assembly(
        &self,
        conversion: Conversion,
        progress: &Progress,
    ) -> Result<Assembly, AssemblyError> {
        Blocks::new(self, &self.stretched_tones(conversion), progress)?.assemble(progress)
    }

    fn stretched_tones(&self, conversion: Conversion) -> ToneCurve {
        ToneCurve::new(Histogram::new(self).range(), conversion)
    }

    /// Dithers over the full range of densities: thinned out, its evenly spread cells would all die within ten generations.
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
