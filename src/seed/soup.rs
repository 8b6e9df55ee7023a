//! Random soups. A soup is a pure function of its recipe, on every platform and in every release.

use std::str::FromStr;

use rand::Rng;

use super::Symmetry;
use super::rng::{self, StreamKind};
use crate::life::{Cells, RulePreset, Size, Span};

/// The fraction of cells that live, in 65,536ths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Density(u32);

const DENSITY_SCALE: u32 = 1 << 16;

/// Why a density was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum DensityError {
    #[error("expected a density such as 15% or 0.15")]
    Malformed,
    #[error("a density lies between 0% and 100%, or without the percent sign between 0 and 1")]
    OutOfRange,
}

impl Density {
    /// The density that is nearest to a fraction from 0 to 1.
    pub fn from_fraction(fraction: f64) -> Self {
        Self((fraction.clamp(0.0, 1.0) * f64::from(DENSITY_SCALE)).round() as u32)
    }

    /// The density that suits a preset rule.
    pub fn from_preset(preset: &RulePreset) -> Self {
        Self::from_fraction(f64::from(preset.density) / 100.0)
    }

    /// Whether one cell of an endless soup lives. It is no part of any recipe.
    pub fn is_alive_at(self, seed: u64, [x, y]: [i64; 2]) -> bool {
        let mut stream = rng::stream(seed, StreamKind::Soup, (x as u64).rotate_left(32) ^ y as u64);
        rng::next_below(&mut stream, DENSITY_SCALE.into()) < self.0.into()
    }

    /// The density as a number from 0 to 1.
    pub fn fraction(self) -> f64 {
        f64::from(self.0) / f64::from(DENSITY_SCALE)
    }

    /// The fraction with the fewest digits that gives this density: 0.15, where [`Self::fraction`] is 0.149994.
    pub fn decimal(self) -> f64 {
        let rounded =
            (0..=5).map(|digits| (self.fraction() * 10f64.powi(digits)).round() / 10f64.powi(digits));
        rounded.into_iter().find(|&decimal| Self::from_fraction(decimal) == self).unwrap_or(self.fraction())
    }
}

impl Default for Density {
    fn default() -> Self {
        Self::from_fraction(0.15)
    }
}

impl FromStr for Density {
    type Err = DensityError;

    fn from_str(text: &str) -> Result<Self, DensityError> {
        let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        let fraction =
            number.trim().replace(',', ".").parse::<f64>().map_err(|_| DensityError::Malformed)? / whole;
        if (0.0..=1.0).contains(&fraction) {
            Ok(Self::from_fraction(fraction))
        } else {
            Err(DensityError::OutOfRange)
        }
    }
}

/// The recipe for random cells in a rectangle around the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Soup {
    pub seed: u64,
    pub density: Density,
    /// Square, if the symmetry needs that.
    pub size: Size,
    pub symmetry: Symmetry,
}

impl Soup {
    /// The size where none is asked for.
    pub const DEFAULT_SIZE: Size = Size::clamped(320, 180);

    /// A fresh seed, short enough to read out.
    pub fn random_seed() -> u64 {
        Self::seed_from(&mut rand::rng())
    }

    /// The next seed from a generator, short enough to read out.
    pub fn seed_from(rng: &mut impl Rng) -> u64 {
        rand::RngExt::random_range(rng, 0..1_000_000_000)
    }
}

impl Cells for Soup {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        if self.density.0 == 0 {
            return Ok(());
        } else if self.symmetry != Symmetry::None {
            return self.try_for_each_symmetric_row(visit);
        }
        self.try_for_each_random_row(visit)
    }

    fn block_count(&self) -> u128 {
        if self.density.0 == 0 { 0 } else { self.size.centred().block_count() }
    }
}

impl Soup {
    /// Visits the rows of a soup in which each cell copies its source cell in the soup without symmetry.
    fn try_for_each_symmetric_row<E>(&self, mut visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        let last_y = self.size.height() as usize - 1;
        let last_x = self.size.width() as usize - 1;
        let mut kept = Vec::new();
        let mut y = 0;
        let mut row = vec![0; last_x / 64 + 1];
        self.try_for_each_random_row(|span| {
            // A source cell lies in the same row, or in an earlier one of the upper half.
            if self.symmetry != Symmetry::Mirror && y <= last_y / 2 {
                kept.extend_from_slice(span.bits);
            }
            row.fill(0);
            for x in 0..=last_x {
                let (from_y, from_x) = self.symmetry.source_cell((y, x), (last_y, last_x));
                let word =
                    if from_y == y { span.bits[from_x / 64] } else { kept[from_y * row.len() + from_x / 64] };
                row[x / 64] |= (word >> (from_x % 64) & 1) << (x % 64);
            }
            y += 1;
            visit(Span { bits: &row, ..span })
        })
    }

    /// Each row has a stream of its own, and every 16 words of it give 64 cells a number of 16 bits each,
    /// lowest bit first. A cell lives if its number is below the density, so a higher density only adds cells.
    fn try_for_each_random_row<E>(&self, mut visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        let rect = self.size.centred();
        let width = self.size.width() as usize;
        let density_bits: [u64; 17] =
            std::array::from_fn(|bit| 0u64.wrapping_sub((self.density.0 >> bit & 1).into()));
        let mut bits = vec![0; width.div_ceil(64)];
        (rect.top..=rect.bottom).zip(0u64..).try_for_each(|(y, row)| {
            let mut stream = rng::stream(self.seed, StreamKind::Soup, row);
            for word in &mut bits {
                let below = (0..16).fold(0, |below, bit| {
                    let zeros = !stream.next_u64();
                    let ones = density_bits[bit];
                    zeros & ones | below & (zeros | ones)
                });
                *word = below | density_bits[16];
            }
            bits[(width - 1) / 64] &= !0 >> (63 - (width - 1) % 64);
            visit(Span { x: rect.left, y, bits: &bits })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::life::reference::live_cells;

    fn soup(seed: u64, density: &str, width: u32, height: u32) -> Vec<(i64, i64)> {
        live_cells(&Soup {
            seed,
            density: density.parse().unwrap(),
            size: Size::clamped(width, height),
            symmetry: Symmetry::None,
        })
    }

    /// The figures come from a separate program that follows the recipe in `docs/formats.md` cell by cell.
    /// They are a promise to users: if this test fails, the code is wrong.
    #[test]
    fn seeds_give_the_same_soups_for_good() {
        let digest = |cells: Vec<(i64, i64)>| {
            (
                cells.len(),
                cells.iter().fold(0i64, |sum, (x, y)| (sum * 31 + x * 1000 + y).rem_euclid(1_000_000_007)),
            )
        };
        assert_eq!(digest(soup(7, "15%", 320, 180)), (8754, 11_890_914));
        assert_eq!(digest(soup(u64::MAX, "0.5", 67, 5)), (168, 342_729_303));
    }

    #[test]
    fn the_density_is_met_and_raising_it_only_adds_cells() {
        assert_eq!([soup(1, "0%", 70, 3).len(), soup(1, "100%", 70, 3).len()], [0, 210]);
        let thin = soup(1, "15%", 500, 400);
        let thick = soup(1, "16%", 500, 400);
        // Four standard deviations of the binomial distribution.
        assert!(thin.len().abs_diff(30_000) < 640 && thick.len().abs_diff(32_000) < 660);
        assert!(thin.iter().all(|&(x, y)| thick.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).is_ok()));
    }

    #[test]
    fn densities_as_typed() {
        for text in ["15%", "0.15", " 15 % ", "0,15"] {
            assert_eq!(text.parse(), Ok(Density::default()), "{text}");
        }
        for text in ["150%", "15", "-1%", "NaN"] {
            assert_eq!(text.parse::<Density>(), Err(DensityError::OutOfRange), "{text}");
        }
    }

    #[test]
    fn each_soup_has_just_its_own_symmetries_and_the_asymmetric_soups_first_cells() {
        // Which of: left to right, top to bottom, half turn, quarter turn, diagonal.
        let expected = [
            (Symmetry::None, "....."),
            (Symmetry::Mirror, "x...."),
            (Symmetry::Quad, "xxx.."),
            (Symmetry::Rotate2, "..x.."),
            (Symmetry::Rotate4, "..xx."),
            (Symmetry::Kaleidoscope, "xxxxx"),
        ];
        for (symmetry, has) in expected {
            for (width, height) in [(70, 70), (67, 67), (131, 40), (30, 45)] {
                let size = symmetry.fit_size(Size::clamped(width, height));
                let soup = Soup { seed: 3, density: "40%".parse().unwrap(), size, symmetry };
                // Doubled, so that the middle is a whole number.
                let rect = size.centred();
                let centred =
                    |(x, y): (i64, i64)| (2 * x - rect.left - rect.right, 2 * y - rect.top - rect.bottom);
                let cells = BTreeSet::from_iter(live_cells(&soup).into_iter().map(centred));
                let found = (0..5).map(|which| {
                    let image = |&(x, y): &(i64, i64)| [(-x, y), (x, -y), (-x, -y), (-y, x), (y, x)][which];
                    if cells.iter().all(|cell| cells.contains(&image(cell))) { 'x' } else { '.' }
                });
                assert_eq!(String::from_iter(found), has, "{symmetry:?} {size}");
                assert_eq!(
                    live_cells(&soup)[..4],
                    live_cells(&Soup { symmetry: Symmetry::None, ..soup })[..4]
                );
            }
        }
    }
}
