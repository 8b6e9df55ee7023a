//! The halo around cells. The window and the export both take it from here, at one value a texel, and interpolate it.

use std::array::from_fn;
use std::fmt;
use std::str::FromStr;

use super::Theme;
use super::pixels::{Rgba, interpolate};

/// The wide part of the halo is worked out on blocks of so many texels a side.
const BLOCK: usize = 4;
/// The shares of the narrow and of the wide part at full strength.
const NARROW_SHARE: f32 = 0.75;
const WIDE_SHARE: f32 = 0.6;
/// While it is blurred, light has this many bits more than a byte. A blur adds up 16 times as much, in 16 bits.
const FRACTION_BITS: u32 = 4;

/// How strongly cells glow, in percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Glow(u16);

/// A strength of glow was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a strength from 0% to {}", Glow::MAX)]
pub struct GlowError;

impl Glow {
    /// No glow.
    pub const OFF: Self = Self(0);
    /// The strongest glow.
    pub const MAX: Self = Self(400);
    /// No cell glows on a texel that is farther away than this.
    pub const REACH: usize = 4 * BLOCK;

    /// A strength, or the greatest if that is less.
    pub const fn from_percent(percent: u16) -> Self {
        if percent < Self::MAX.0 { Self(percent) } else { Self::MAX }
    }

    /// The strength.
    pub fn percent(self) -> u16 {
        self.0
    }

    /// The colour that a halo leads towards: a dark background is lit, and a light one is shaded.
    pub fn limit(theme: &Theme) -> Rgba {
        if theme.is_light() { [0, 0, 0, u8::MAX] } else { [u8::MAX; 4] }
    }

    /// For each channel of each texel, how far it is moved towards the [limit](Self::limit), in 255ths.
    pub fn halo(self, colours: &[Rgba], width: usize, background: Rgba) -> Vec<Rgba> {
        if colours.is_empty() {
            return Vec::new();
        }
        let light_of = |colour: &Rgba| -> Light {
            from_fn(|channel| u16::from(colour[channel].abs_diff(background[channel])) << FRACTION_BITS)
        };
        let narrow = LightPlane { width, texels: colours.iter().map(light_of).collect() }.blurred();
        let wide = narrow.reduced().blurred();
        let strength = f32::from(self.0) / 100.0;
        let wide_bytes =
            Vec::from_iter(wide.texels.iter().map(|&light| to_bytes(light, gain(WIDE_SHARE * strength))));
        let narrow_gain = gain(NARROW_SHARE * strength);

        let mut halo = Vec::with_capacity(colours.len());
        let mut wide_row = vec![[0; 4]; wide.width];
        let columns = Vec::from_iter((0..width).map(|x| blocks_around(x, wide.width)));
        for (y, narrow_row) in narrow.texels.chunks(width).enumerate() {
            let (above, below, share) = blocks_around(y, wide.height());
            for (x, blended) in wide_row.iter_mut().enumerate() {
                *blended = interpolate(
                    wide_bytes[above * wide.width + x],
                    wide_bytes[below * wide.width + x],
                    share,
                );
            }
            let start = halo.len();
            halo.extend(
                columns
                    .iter()
                    .map(|&(left, right, share)| interpolate(wide_row[left], wide_row[right], share)),
            );
            for (byte, &light) in halo[start..].as_flattened_mut().iter_mut().zip(narrow_row.as_flattened()) {
                *byte = byte.saturating_add(to_byte(light, narrow_gain));
            }
        }
        halo
    }
}

impl FromStr for Glow {
    type Err = GlowError;

    fn from_str(text: &str) -> Result<Self, GlowError> {
        let percent = text.trim().trim_end_matches('%').trim_end().parse().map_err(|_| GlowError)?;
        if percent <= Self::MAX.0 { Ok(Self(percent)) } else { Err(GlowError) }
    }
}

impl fmt::Display for Glow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}

/// How far each channel of a colour is from the background's.
type Light = [u16; 4];

/// The factor that [`to_byte`] takes.
fn gain(factor: f32) -> u16 {
    (factor * (1 << (16 - FRACTION_BITS)) as f32) as u16
}

#[inline]
fn to_byte(light: u16, gain: u16) -> u8 {
    (((u32::from(light) * u32::from(gain)) >> 16) as u16).min(255) as u8
}

fn to_bytes(light: Light, gain: u16) -> Rgba {
    light.map(|channel| to_byte(channel, gain))
}

/// The two blocks whose middles lie around that of a texel, and the second one's share in 256ths.
fn blocks_around(texel: usize, blocks: usize) -> (usize, usize, u16) {
    let position = ((2 * texel + 1) * 128 / BLOCK).saturating_sub(128);
    (position / 256, (position / 256 + 1).min(blocks - 1), (position % 256) as u16)
}

struct LightPlane {
    width: usize,
    texels: Vec<Light>,
}

impl LightPlane {
    fn height(&self) -> usize {
        self.texels.len() / self.width
    }

    /// Blurs by the binomial filter 1 4 6 4 1, with darkness beyond the edges.
    fn blurred(mut self) -> Self {
        let width = self.width;
        let mut padded = vec![[0; 4]; width + 4];
        let mut across = vec![[0; 4]; self.texels.len() + 4 * width];
        for (row, blurred) in self.texels.chunks(width).zip(across.chunks_mut(width).skip(2)) {
            padded[2..][..width].copy_from_slice(row);
            binomial_sum(blurred, from_fn(|shift| &padded[shift..]));
        }
        binomial_sum(&mut self.texels, from_fn(|shift| &across[shift * width..]));
        self
    }

    /// The mean of each block.
    fn reduced(&self) -> Self {
        let width = self.width.div_ceil(BLOCK);
        let mut texels = Vec::new();
        let mut sums = vec![[0; 4]; width * BLOCK];
        for rows in self.texels.chunks(self.width * BLOCK) {
            sums.fill([0; 4]);
            for row in rows.chunks(self.width) {
                for (sum, light) in sums.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
                    *sum += light;
                }
            }
            texels.extend(sums.as_chunks::<BLOCK>().0.iter().map(|block| -> Light {
                from_fn(|channel| {
                    block.iter().map(|light| light[channel]).sum::<u16>() / (BLOCK * BLOCK) as u16
                })
            }));
        }
        Self { width, texels }
    }
}

fn binomial_sum(sums: &mut [Light], terms: [&[Light]; 5]) {
    let sums = sums.as_flattened_mut();
    let [a, b, c, d, e] = terms.map(|term| &term.as_flattened()[..sums.len()]);
    for (at, sum) in sums.iter_mut().enumerate() {
        *sum = (a[at] + 4 * (b[at] + d[at]) + 6 * c[at] + e[at] + 8) >> 4;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 64;
    const BLACK: Rgba = [0, 0, 0, 255];

    #[test]
    fn an_even_field_glows_by_the_sum_of_the_two_shares() {
        let halo = Glow::from_percent(100).halo(&[[100, 0, 20, 255]; SIDE * SIDE], SIDE, BLACK);
        let [red, green, blue, _] = halo[SIDE * SIDE / 2 + SIDE / 2];
        assert!(red.abs_diff(135) <= 2 && green == 0 && blue.abs_diff(27) <= 2, "{red} {blue}");
    }

    #[test]
    fn a_halo_is_centred_on_its_cells_and_ends_within_its_reach() {
        let is_lit = |at: usize| [at % SIDE, at / SIDE].iter().all(|place| (28..36).contains(place));
        let colours = Vec::from_iter((0..SIDE * SIDE).map(|at| if is_lit(at) { [255; 4] } else { BLACK }));
        let halo = Glow::MAX.halo(&colours, SIDE, BLACK);
        let row = Vec::from_iter(halo[32 * SIDE..][..SIDE].iter().map(|texel| texel[0]));
        assert!(row.iter().eq(row.iter().rev()) && row[..32].is_sorted(), "{row:?}");
        assert!(row[24] > 0 && row[..28 - Glow::REACH].iter().all(|&light| light == 0), "{row:?}");
    }
}
