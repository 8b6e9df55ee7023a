//! Logos, drawings and words: *ink* on a plain or a transparent background.

use std::collections::VecDeque;

use image::{GrayImage, Luma, Rgba, RgbaImage};

use crate::life::Size;
use crate::paint::{Rgb, luma, mix, without_alpha};
use crate::seed::{Crop, Fit, Framing, Picture};

/// The size at which a picture is looked at.
const THUMBNAIL: Size = Size::clamped(256, 256);
/// A colour is the background's if no channel differs by more.
const TOLERANCE: u8 = 14;
/// The least shares of the border and of the whole picture that a background covers.
const MIN_BORDER_SHARE: f32 = 0.85;
const MIN_AREA_SHARE: f32 = 0.2;
/// A night sky is dark all round too, but has stars at its border.
const MIN_DARK_BORDER_SHARE: f32 = 0.99;
/// Ink that is this far from the background is solid.
const SOLID_CONTRAST: u8 = 90;
/// Transparent pictures go on white if their ink is darker than this.
const DARK_INK: f32 = 70.0;

/// What was found of a picture that is a graphic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Graphic {
    /// Its own, or one that suits the ink where it is transparent.
    pub background: Rgb,
    /// The part of the picture that holds all the ink.
    pub ink: Crop,
}

impl Graphic {
    /// `None` for a photograph, or for a picture without ink.
    pub fn detect(picture: &Picture, part: Crop, dark_background: Rgb) -> Option<Self> {
        let small = picture.sharp_colours(Framing::new(part, THUMBNAIL, Fit::Contain));
        let (width, height) = small.dimensions();
        let on_border =
            |&(x, y, _): &(u32, u32, &Rgba<u8>)| x == 0 || y == 0 || x == width - 1 || y == height - 1;
        let border = Vec::from_iter(small.enumerate_pixels().filter(on_border).map(|(_, _, pixel)| pixel.0));
        let median = [0, 1, 2, 3].map(|channel| {
            let mut values = Vec::from_iter(border.iter().map(|pixel| pixel[channel]));
            values.sort_unstable();
            values[values.len() / 2]
        });
        let is_transparent = median[3] < 128;
        let is_ink = |pixel: &[u8; 4]| match is_transparent {
            true => pixel[3] >= 128,
            false => contrast(flattened(*pixel, without_alpha(median)), without_alpha(median)) > TOLERANCE,
        };
        let ink = Vec::from_iter(small.enumerate_pixels().filter(|(_, _, pixel)| is_ink(&pixel.0)));
        let border_share =
            1.0 - border.iter().filter(|pixel| is_ink(pixel)).count() as f32 / border.len() as f32;
        let area_share = 1.0 - ink.len() as f32 / (width * height) as f32;
        let least_border_share =
            if luma(without_alpha(median)) < 128 { MIN_DARK_BORDER_SHARE } else { MIN_BORDER_SHARE };
        if !is_transparent && (border_share < least_border_share || area_share < MIN_AREA_SHARE) {
            return None;
        }

        let span = |places: &mut dyn Iterator<Item = u32>, small: u32, full: u32| {
            let (first, last) =
                places.map(|place| (place, place)).reduce(|(a, b), (c, d)| (a.min(c), b.max(d)))?;
            let scaled = |place: u32| (u64::from(place) * u64::from(full) / u64::from(small)) as u32;
            let start = scaled(first.saturating_sub(1));
            Some((start, scaled((last + 2).min(small)) - start))
        };
        let (left, across) = span(&mut ink.iter().map(|&(x, ..)| x), width, part.size.width())?;
        let (top, down) = span(&mut ink.iter().map(|&(_, y, _)| y), height, part.size.height())?;
        let ink_luma = ink.iter().map(|(_, _, pixel)| f32::from(luma(without_alpha(pixel.0)))).sum::<f32>()
            / ink.len() as f32;
        let background = match is_transparent {
            true if ink_luma < DARK_INK => [u8::MAX; 3],
            true => dark_background,
            false => without_alpha(median),
        };
        Some(Self {
            background,
            ink: Crop { left: part.left + left, top: part.top + top, size: Size::clamped(across, down) },
        })
    }
}

/// A pixel as it looks on a background.
pub fn flattened(pixel: [u8; 4], background: Rgb) -> Rgb {
    mix(background, without_alpha(pixel), pixel[3])
}

/// The largest difference in any channel.
pub fn contrast(colour: Rgb, other: Rgb) -> u8 {
    (0..3).map(|channel| colour[channel].abs_diff(other[channel])).max().unwrap_or(0)
}

/// How much ink each pixel has.
pub fn ink_amounts(pixels: &RgbaImage, background: Rgb) -> GrayImage {
    let contrast_of =
        |pixel: &Rgba<u8>| contrast(flattened(pixel.0, background), background).saturating_sub(TOLERANCE);
    let solid = u32::from(pixels.pixels().map(contrast_of).max().unwrap_or(0).clamp(1, SOLID_CONTRAST));
    GrayImage::from_fn(pixels.width(), pixels.height(), |x, y| {
        Luma([(u32::from(contrast_of(pixels.get_pixel(x, y))) * 255 / solid).min(255) as u8])
    })
}

/// Gives every pixel the colour of the nearest solid ink, so that cells which leave the ink can still be seen.
pub fn spread_ink(pixels: &mut RgbaImage, background: Rgb) {
    let (width, height) = pixels.dimensions();
    let amounts = ink_amounts(pixels, background);
    let neighbours = |(x, y): (u32, u32)| {
        [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]
            .into_iter()
            .filter(|&(x, y)| x < width && y < height)
    };
    // A pixel at the ink's edge is mixed with the background, so it takes the colour of its strongest neighbour.
    let original = pixels.clone();
    let colour_at = |(x, y): (u32, u32)| flattened(original.get_pixel(x, y).0, background);
    let mut is_coloured = vec![false; (width * height) as usize];
    let mut queue = VecDeque::new();
    for (x, y, _) in amounts.enumerate_pixels().filter(|(_, _, amount)| amount[0] >= 128) {
        let strongest = neighbours((x, y))
            .chain([(x, y)])
            .map(colour_at)
            .max_by_key(|&colour| contrast(colour, background));
        pixels.put_pixel(x, y, Rgba(crate::paint::opaque(strongest.unwrap_or(background))));
        is_coloured[(y * width + x) as usize] = true;
        queue.push_back((x, y));
    }
    while let Some((x, y)) = queue.pop_front() {
        for (next_x, next_y) in neighbours((x, y)) {
            let is_done = &mut is_coloured[(next_y * width + next_x) as usize];
            if !*is_done {
                *is_done = true;
                pixels.put_pixel(next_x, next_y, *pixels.get_pixel(x, y));
                queue.push_back((next_x, next_y));
            }
        }
    }
}
