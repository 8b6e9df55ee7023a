//! The picture itself, shown over its cells at first. It breaks up into a dot for every cell, and then the dots of
//! the dead cells fade. That begins far from the subject and reaches it last.

use std::array::from_fn;
use std::ops::Range;

use super::cells::{CellPlane, SMALLEST_SIZE};
use super::noise::{ragged, smoothstep};
use super::scaler::{Axis, Filter, RowScaler};
use super::view::FrameView;
use crate::life::Viewport;
use crate::paint::Lattice;
use crate::paint::pixels::{Rgba, interpolate, opaque};
use crate::seed::Tint;

/// The part of a cell's own time in which the picture breaks up, and where the fading of its dot begins.
const BREAKING_UP: Range<f32> = 0.0..0.28;
const DOT_FADES_FROM: f32 = 0.14;
/// The first dots take this share of the time that the last ones do.
const QUICKEST_DOT: f32 = 0.55;
/// The side of the patches that make the front ragged, as a share of the picture's longer side.
const PATCH_SIDE: f32 = 0.14;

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
    /// The share of that time which the front takes to reach the subject.
    pub front_time: f32,
    /// The strength that the dots keep for ever, from 0 to 1.
    pub lasting_dots: f32,
}

impl PictureFade {
    /// How far the fade has come at some share of the video's length, unless nothing is left of the picture.
    pub fn progress(&self, time: f32) -> Option<f32> {
        Some(share_of(&self.time, time).clamp(0.0, 1.0))
            .filter(|&progress| progress < 1.0 || self.lasting_dots > 0.0)
    }

    /// Adds the dots to the cells, and returns the picture's opacity over each, unless it shows nowhere.
    pub(super) fn apply(
        &self,
        progress: f32,
        cells: &mut CellPlane,
        background: Rgba,
        lattice: Lattice,
    ) -> Option<Vec<Rgba>> {
        let own_time =
            |delay: usize| (progress - self.front_time * delay as f32 / 255.0) / (1.0 - self.front_time);
        let opacities: [u8; 256] = from_fn(|delay| {
            (255.0 * (1.0 - smoothstep(share_of(&BREAKING_UP, own_time(delay))))).round() as u8
        });
        let strengths: [u16; 256] = from_fn(|delay| {
            let end = QUICKEST_DOT + (1.0 - QUICKEST_DOT) * delay as f32 / 255.0;
            let faded = smoothstep(share_of(&(DOT_FADES_FROM..end), own_time(delay)));
            (256.0 * (1.0 - faded * (1.0 - self.lasting_dots))).round() as u16
        });

        let delays = lattice.draw_with(&cells.viewport, |view| self.delays(view));
        let dots = lattice.draw_with(&cells.viewport, |view| self.dots.sample(view));
        let texels = cells.colours.iter_mut().zip(&mut cells.sizes).zip(dots).zip(&delays);
        for (((colour, size), [red, green, blue, alpha]), delay) in texels {
            let Some(delay) = delay else { continue };
            let strength = strengths[usize::from(*delay)] * u16::from(alpha) / 255;
            let dot = interpolate(background, opaque([red, green, blue]), strength);
            let distance = |colour: Rgba, channel: usize| colour[channel].abs_diff(background[channel]);
            *colour = from_fn(|channel| {
                if distance(dot, channel) > distance(*colour, channel) {
                    dot[channel]
                } else {
                    colour[channel]
                }
            });
            *size = (*size).max(SMALLEST_SIZE + ((u16::from(255 - SMALLEST_SIZE) * strength) >> 8) as u8);
        }
        let opacity_of = |delay: &Option<u8>| [delay.map_or(0, |delay| opacities[usize::from(delay)]); 4];
        (opacities[255] > 0).then(|| delays.iter().map(opacity_of).collect())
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

    /// How late the front reaches each texel, from 0 to 255. `None` beside the picture.
    fn delays(&self, view: &Viewport) -> Vec<Option<u8>> {
        let area = self.picture.area();
        let sides = [area.width() as f32, area.height() as f32];
        let patch = PATCH_SIDE * sides[0].max(sides[1]);
        let subject = [0, 1].map(|axis| self.subject[axis] * sides[axis]);
        // The front is an ellipse, with a radius each way that reaches the picture's edge but is not too slim.
        let radius = |axis: usize, offset: f32| {
            let to_edge = if offset < 0.0 { subject[axis] } else { sides[axis] - subject[axis] };
            to_edge.midpoint(sides[axis] * 0.5)
        };
        let delay_at = |x: i64, y: i64| {
            area.contains(x, y).then(|| {
                let place = [(x - area.left) as f32, (y - area.top) as f32];
                let [across, down] = [0, 1].map(|axis| place[axis] - subject[axis]);
                let distance =
                    ((across / radius(0, across)).powi(2) + (down / radius(1, down)).powi(2)).sqrt();
                (255.0 * (1.0 - 0.9 * distance + 0.7 * (ragged(place[0], place[1], patch) - 0.5))) as u8
            })
        };
        let cell = |first: i64, texel: usize| (first + texel as i64) << view.level;
        let row = |y: usize| (0..view.width).map(move |x| delay_at(cell(view.left, x), cell(view.top, y)));
        (0..view.height).flat_map(row).collect()
    }
}

fn share_of(range: &Range<f32>, value: f32) -> f32 {
    (value - range.start) / (range.end - range.start)
}
