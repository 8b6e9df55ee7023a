//! What can be read from a picture's histogram: a threshold, and the range of its greys.

use std::array::from_fn;

use super::{Conversion, Greyscale};

/// A tone of this much is as alive as a method can make it.
pub const FULL_TONE: i32 = 1 << 12;
/// This many of the darkest and of the lightest pixels, in thousandths, are ignored when levels are stretched.
const OUTLIERS_PER_MILLE: u64 = 10;
/// A picture that spans fewer greys is flat, and stretching it would only show its noise.
const MIN_RANGE: i32 = 16;

/// How often each grey occurs.
pub struct Histogram([u64; 256]);

impl Histogram {
    pub fn new(greyscale: &Greyscale) -> Self {
        let mut counts = [0; 256];
        for grey in greyscale.greys().flatten() {
            counts[usize::from(grey)] += 1;
        }
        Self(counts)
    }

    /// Otsu's threshold: the first grey of the light class, where dark and light are farthest apart.
    pub fn otsu_threshold(&self) -> Option<u8> {
        // The number of pixels in a class, and their mean grey.
        let class = |counts: &[u64], first: usize| {
            let pixels: f64 = counts.iter().map(|&count| count as f64).sum();
            let total: f64 = (first..).zip(counts).map(|(grey, &count)| grey as f64 * count as f64).sum();
            (pixels, total / pixels)
        };
        let variances: [f64; 256] = from_fn(|level| {
            let (dark_pixels, dark_mean) = class(&self.0[..level], 0);
            let (light_pixels, light_mean) = class(&self.0[level..], level);
            let distance = dark_mean - light_mean;
            dark_pixels * light_pixels * distance * distance
        });
        // An empty class gives no number, and `max` passes that over.
        let most = variances.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        // Between two peaks with nothing between them, every level is as good: take the middle.
        let first = variances.iter().position(|&distance| distance == most)?;
        let equals = variances[first..].iter().take_while(|&&distance| distance == most).count();
        Some((first + equals / 2) as u8)
    }

    /// The darkest and the lightest grey that matter.
    pub fn range(&self) -> [i32; 2] {
        let total: u64 = self.0.iter().sum();
        let count_outliers = |counts: &mut dyn Iterator<Item = &u64>| {
            let running_totals = counts.scan(0, |seen, &count| {
                *seen += count;
                Some(*seen)
            });
            running_totals.take_while(|&seen| seen * 1000 <= total * OUTLIERS_PER_MILLE).count() as i32
        };
        let dark = count_outliers(&mut self.0.iter());
        let light = 255 - count_outliers(&mut self.0.iter().rev());
        if light - dark < MIN_RANGE { [0, 255] } else { [dark, light] }
    }
}

/// How alive each grey is, from 0 to [`FULL_TONE`].
pub struct ToneCurve([i32; 256]);

impl ToneCurve {
    /// Greys from `dark` to `light` span all tones. The level bends the curve, so that a higher one darkens
    /// the picture as it does for a threshold; at 128 the curve is straight.
    pub fn new([dark, light]: [i32; 2], Conversion { level, invert, .. }: Conversion) -> Self {
        let level = i64::from(level.max(1));
        Self(from_fn(|grey| {
            let grey = (grey as i32).clamp(dark, light);
            let up = i64::from(grey - dark) * (256 - level);
            let down = i64::from(light - grey) * level;
            (i64::from(FULL_TONE) * if invert { down } else { up } / (up + down)) as i32
        }))
    }

    /// Transparent is dead.
    pub fn tone(&self, grey: Option<u8>) -> i32 {
        grey.map_or(0, |grey| self.0[usize::from(grey)])
    }
}

/// Floyd and Steinberg's error diffusion, a row at a time and to and fro.
pub struct ErrorDiffusion {
    /// The error that is carried into this row and the next, in sixteenths, with one more entry at each end.
    errors: [Vec<i32>; 2],
    leftwards: bool,
}

impl ErrorDiffusion {
    pub fn new(width: usize) -> Self {
        Self { errors: [vec![0; width + 2], vec![0; width + 2]], leftwards: false }
    }

    /// `choose` gets each column and the tone that is wanted there, and returns the tone that it used.
    /// Pure black and pure white take no error from their neighbours, so they stay clean.
    pub fn diffuse_row(&mut self, tones: &[i32], mut choose: impl FnMut(usize, i32) -> i32) {
        let [here, below] = &mut self.errors;
        for step in 0..tones.len() {
            let x = if self.leftwards { tones.len() - 1 - step } else { step };
            let (behind, ahead) = if self.leftwards { (x + 2, x) } else { (x, x + 2) };
            let wanted = tones[x] + if tones[x] % FULL_TONE == 0 { 0 } else { here[x + 1] / 16 };
            let error = wanted - choose(x, wanted);
            here[ahead] += 7 * error;
            below[behind] += 3 * error;
            below[x + 1] += 5 * error;
            below[ahead] += error;
        }
        here.fill(0);
        self.errors.swap(0, 1);
        self.leftwards ^= true;
    }
}
