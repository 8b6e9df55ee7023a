//! Tells a subject from a background of one colour.

use image::RgbaImage;

use crate::seed::{Conversion, Method};

/// Red, green, blue and alpha.
pub type Colour = [u8; 4];

/// Colours that are no farther apart may be the same one, with the noise of a camera or of compression.
const MAX_NOISE: u8 = 20;
/// A plain background is at least so many percent of the border, which the subject may touch, and of the whole.
const MIN_BORDER_PERCENT: u64 = 70;
const MIN_AREA_PERCENT: u64 = 25;
/// A subject is of one tone if so many percent of it are.
const MIN_FLAT_PERCENT: usize = 75;
/// A cut-out whose median grey is below this would hardly show unless its dark parts were alive.
const MAX_DARK_GREY: u8 = 64;

/// The colour as cells see it: either opaque, or transparent and black.
pub fn flatten([red, green, blue, alpha]: Colour) -> Colour {
    if alpha < 128 { [0; 4] } else { [red, green, blue, 255] }
}

/// The largest difference in any channel.
#[inline]
pub fn distance(one: Colour, other: Colour) -> u8 {
    let apart = |channel: usize| one[channel].abs_diff(other[channel]);
    apart(0).max(apart(1)).max(apart(2)).max(apart(3))
}

#[inline]
pub fn differ(one: Colour, other: Colour) -> bool {
    distance(one, other) > MAX_NOISE
}

/// The colour of the background, if it has only one. `pixels` are flattened, in rows of `width`.
pub fn plain_colour(pixels: &[Colour], width: usize) -> Option<Colour> {
    let sides = pixels.chunks(width).flat_map(|row| [row[0], row[width - 1]]);
    let mut border = Vec::from_iter(sides);
    border.extend(&pixels[..width]);
    border.extend(&pixels[pixels.len() - width..]);
    border.sort_unstable();
    let colour = border[border.len() / 2];
    let percent_of = |pixels: &[Colour]| {
        100 * pixels.iter().filter(|&&pixel| !differ(pixel, colour)).count() as u64 / pixels.len() as u64
    };
    let is_plain = percent_of(&border) >= MIN_BORDER_PERCENT && percent_of(pixels) >= MIN_AREA_PERCENT;
    is_plain.then_some(colour)
}

fn grey(colour: Colour) -> u8 {
    let [red, green, blue, _] = colour.map(u32::from);
    ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8
}

pub fn suitable_conversion(frame: &RgbaImage, is_light_theme: bool) -> Conversion {
    let dither = |invert| Conversion { method: Method::Dither, invert, ..Conversion::default() };
    let pixels = Vec::from_iter(frame.pixels().map(|pixel| flatten(pixel.0)));
    let Some(background) = plain_colour(&pixels, frame.width() as usize) else {
        return dither(Conversion::suits_inverting(is_light_theme, false));
    };
    let is_cut_out = background == [0; 4];
    let mut counts = [0; 256];
    for &pixel in pixels.iter().filter(|&&pixel| differ(pixel, background)) {
        counts[usize::from(grey(pixel))] += 1;
    }
    let total: usize = counts.iter().sum();
    let up_to = |grey: u8| counts[..=usize::from(grey)].iter().sum::<usize>();
    let median = (0..=255).find(|&grey| 2 * up_to(grey) >= total).unwrap_or_default();
    let near_median = (0..=255u8).filter(|grey| grey.abs_diff(median) <= MAX_NOISE);
    let near_median: usize = near_median.map(|grey| counts[usize::from(grey)]).sum();
    let is_flat = total > 0 && 100 * near_median >= MIN_FLAT_PERCENT * total;
    let background = grey(background);
    if is_flat && is_cut_out {
        Conversion { method: Method::Threshold, level: 0, invert: false }
    } else if is_flat && median.abs_diff(background) > MAX_NOISE {
        let level = median.midpoint(background);
        Conversion { method: Method::Threshold, level, invert: median < background }
    } else if is_cut_out {
        dither(if is_light_theme {
            median < 255 - MAX_DARK_GREY
        } else {
            total > 0 && median < MAX_DARK_GREY
        })
    } else {
        dither(background >= 128)
    }
}
