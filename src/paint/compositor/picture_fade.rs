//! The picture itself, shown over its cells at first. It breaks up into a dot for every cell, and then the dots of
//! the dead cells fade. Both begin far from the subject and reach it last.

use std::ops::Range;

use super::cells::{CellPlane, SMALLEST_SIZE};
use super::scaler::{Axis, Filter, RowScaler};
use super::view::FrameView;
use crate::life::{Rect, Viewport};
use crate::paint::Lattice;
use crate::paint::pixels::{Rgba, interpolate, opaque};
use crate::seed::Tint;

/// The part of the fade in which the picture breaks up, and that in which the dots fade.
const BREAKING_UP: Range<f32> = 0.0..0.42;
const DOTS_FADING: Range<f32> = 0.12..1.0;
/// The share of each part that one cell takes.
const BREAKING_UP_PER_CELL: f32 = 0.3;
const DOTS_FADING_PER_CELL: f32 = 0.55;
/// The sides of the patches of noise that make the front ragged, as shares of the picture's longer side.
const NOISE_SCALES: [f32; 2] = [0.16, 0.05];

/// A picture that fades into its cells.
#[derive(Clone, Debug, PartialEq)]
pub struct PictureFade {
    /// At about the size of the frame, and multiplied by its opacity.
    pub picture: Tint,
    /// The dot for each cell, which is not multiplied by its opacity.
    pub dots: Tint,
    /// Where the subject is, as shares of the picture's width and height.
    pub subject: [f32; 2],
    /// When it begins and ends, as shares of the video's length.
    pub time: Range<f32>,
}

impl PictureFade {
    /// How far the fade has come at some share of the video's length, unless it is over.
    pub fn progress(&self, time: f32) -> Option<f32> {
        Some(share_of(&self.time, time).max(0.0)).filter(|&progress| progress < 1.0)
    }

    /// Adds the dots to the cells, and returns the picture's opacity over each, unless it shows nowhere.
    pub(super) fn apply(
        &self,
        progress: f32,
        cells: &mut CellPlane,
        background: Rgba,
        lattice: Lattice,
    ) -> Option<Vec<Rgba>> {
        let delays = lattice.draw_with(&cells.viewport, |view| self.delays(view));
        let remaining = |part: Range<f32>, per_cell: f32| -> [u8; 256] {
            std::array::from_fn(|delay| {
                let start = delay as f32 / 255.0 * (1.0 - per_cell);
                let done = share_of(&(start..start + per_cell), share_of(&part, progress)).clamp(0.0, 1.0);
                (255.0 * (1.0 - done * done * (3.0 - 2.0 * done))).round() as u8
            })
        };
        let strengths = remaining(DOTS_FADING, DOTS_FADING_PER_CELL);
        let dots = lattice.draw_with(&cells.viewport, |view| self.dots.sample(view));
        let texels = cells.colours.iter_mut().zip(&mut cells.sizes).zip(dots).zip(&delays);
        for (((colour, size), [red, green, blue, alpha]), delay) in texels {
            let Some(delay) = delay else { continue };
            let strength = u16::from(strengths[usize::from(*delay)]) * u16::from(alpha) / 255;
            let dot = interpolate(background, opaque([red, green, blue]), strength * 7 / 8);
            *colour = std::array::from_fn(|channel| {
                let distance = |colour: Rgba| colour[channel].abs_diff(background[channel]);
                if distance(dot) > distance(*colour) { dot[channel] } else { colour[channel] }
            });
            *size = (*size).max(SMALLEST_SIZE + (u16::from(255 - SMALLEST_SIZE) * strength / 255) as u8);
        }
        let opacities = remaining(BREAKING_UP, BREAKING_UP_PER_CELL);
        let opacity_of = |delay: &Option<u8>| [delay.map_or(0, |delay| opacities[usize::from(delay)]); 4];
        (progress < BREAKING_UP.end).then(|| delays.iter().map(opacity_of).collect())
    }

    /// The picture's rows, as they lie in a frame.
    pub(super) fn scaler(&self, view: &FrameView, frame: [usize; 2]) -> RowScaler<'_> {
        let area = self.picture.area();
        let pixels = self.picture.pixels();
        let start = view.cells_from([area.left, area.top]);
        let sides = [(pixels.width(), area.width()), (pixels.height(), area.height())];
        let [across, down] = [0, 1].map(|axis| {
            let (texels, cells) = sides[axis];
            let texels_per_cell = f64::from(texels) / cells as f64;
            Axis {
                start: start[axis] * texels_per_cell,
                pixels_per_texel: view.zoom()[axis] / texels_per_cell,
                pixels: frame[axis],
                texels: texels as usize,
            }
        });
        RowScaler::new(pixels.as_chunks().0, [across; 2], down, Filter::Linear)
    }

    /// How late the fade reaches each texel, from 0 to 255. `None` beside the picture.
    fn delays(&self, view: &Viewport) -> Vec<Option<u8>> {
        let area = self.picture.area();
        let sides = [area.width() as f32, area.height() as f32];
        let longer = sides[0].max(sides[1]);
        let subject = [0, 1].map(|axis| self.subject[axis] * sides[axis]);
        let [far_x, far_y] = [0, 1].map(|axis| subject[axis].max(sides[axis] - subject[axis]));
        let farthest = far_x.hypot(far_y);
        let delay_at = |(x, y): (i64, i64)| {
            let (x, y) = (x << view.level, y << view.level);
            area.contains(x, y).then(|| {
                let [x, y] = [(x - area.left) as f32, (y - area.top) as f32];
                let distance = ((x - subject[0]).powi(2) + (y - subject[1]).powi(2)).sqrt() / farthest;
                let [coarse, fine] =
                    NOISE_SCALES.map(|scale| smooth_noise(x / (scale * longer), y / (scale * longer)));
                let delay =
                    0.66 * (1.0 - distance) + 0.17 * coarse + 0.08 * fine + 0.09 * noise(x as u32, y as u32);
                (255.0 * delay) as u8
            })
        };
        let last = |first: i64, count: usize| first + (count as i64 - 1);
        let texels = Rect {
            left: view.left,
            top: view.top,
            right: last(view.left, view.width),
            bottom: last(view.top, view.height),
        };
        texels.cells().map(delay_at).collect()
    }
}

fn share_of(range: &Range<f32>, value: f32) -> f32 {
    (value - range.start) / (range.end - range.start)
}

/// A number from 0 to 1 that looks random.
fn noise(x: u32, y: u32) -> f32 {
    let hash = x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77);
    ((hash ^ hash >> 15).wrapping_mul(0xC2B2_AE3D) >> 16) as f32 / 65_535.0
}

/// [`noise`], interpolated between whole coordinates.
fn smooth_noise(x: f32, y: f32) -> f32 {
    let (column, row) = (x as u32, y as u32);
    let between = |from: f32, to: f32, share: f32| from + (to - from) * share * share * (3.0 - 2.0 * share);
    let [upper, lower] =
        [row, row + 1].map(|row| between(noise(column, row), noise(column + 1, row), x - column as f32));
    between(upper, lower, y - row as f32)
}
