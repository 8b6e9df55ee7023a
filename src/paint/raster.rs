//! Turns the shades of square cells into pixels for files, as `app/canvas/cells.wgsl` does for the screen.
//!
//! Without a picture's colours there are never more than 255 colours, so that a GIF loses nothing.

use std::collections::BTreeSet;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::painter::reachable_shades;
use super::theme::{CELL_RADIUS, brightness};
use super::{Layout, Palette, PixelFormat, RasterImage, Rgb, Theme, mix, opaque};
use crate::life::{Rule, Viewport};
use crate::seed::Tint;

/// The most steps in a cell's smoothed edge. With every shade that a cell can reach, they fit a palette.
const MAX_COVERAGE_LEVELS: usize = 6;
/// In the map of a row or a column: no cell.
const NO_CELL: u32 = u32::MAX;

/// Makes the images of one export.
pub struct Rasteriser {
    layout: Layout,
    /// The texels of a frame.
    view: Viewport,
    shades: Palette,
    /// For each column and row of pixels, the column and row of the plane that it shows.
    columns: Vec<u32>,
    rows: Vec<u32>,
    /// The strengths that pixels give to their cells' colours, in 255ths.
    coverages: Vec<u8>,
    /// The distinct rows of indices into `coverages`, and the one for each row of pixels.
    stencils: Vec<Vec<u8>>,
    stencil_of: Vec<usize>,
    colouring: Colouring,
}

enum Colouring {
    /// The colours, the background first, and the index of the colour for each coverage and shade.
    Indexed { palette: Vec<Rgb>, index_of: Vec<[u8; 256]> },
    /// A picture's colour for each texel of the plane.
    Tinted(Vec<[u8; 4]>),
}

/// Where a pixel lies along one axis.
#[derive(Clone, Copy)]
struct AxisPixel {
    /// The cell that it shows, or `NO_CELL`.
    cell: u32,
    /// Its position within that cell.
    offset: u32,
    /// That cell's side in pixels.
    side: u32,
}

fn axis_pixels(frame: u128, margin: u128, inner: u128, cells: u128) -> Vec<AxisPixel> {
    let mut pixels = vec![AxisPixel { cell: NO_CELL, offset: 0, side: 1 }; frame as usize];
    for cell in 0..cells {
        let [from, to] = [cell, cell + 1].map(|edge| (margin + edge * inner / cells) as usize);
        for (offset, pixel) in (0..).zip(&mut pixels[from..to]) {
            *pixel = AxisPixel { cell: cell as u32, offset, side: (to - from) as u32 };
        }
    }
    pixels
}

impl Rasteriser {
    /// A rasteriser for frames of `view`, which comes from the layout.
    pub fn new(layout: Layout, view: Viewport, rule: &Rule, theme: &Theme, tint: Option<&Tint>) -> Self {
        let Layout { frame, inner, margin, .. } = layout;
        let plane = if layout.is_downscaled() { inner } else { [view.width as u128, view.height as u128] };
        let [across, down] =
            [0, 1].map(|axis| axis_pixels(frame[axis], margin[axis], inner[axis], plane[axis]));
        let side = (inner[0] as f32 / plane[0] as f32).min(inner[1] as f32 / plane[1] as f32);
        let roundness = theme.roundness(side);
        let corner_fill = theme.corner_fill(side);
        let strength = |x: &AxisPixel, (y_offset, y_side): (u32, u32)| {
            let from_centre = |offset: u32, side: u32| (offset as f32 + 0.5) / side as f32 - 0.5;
            let distance = from_centre(x.offset, x.side).hypot(from_centre(y_offset, y_side));
            let coverage = ((CELL_RADIUS - distance) * side + 0.5).clamp(corner_fill, 1.0);
            (255.0 * (1.0 - roundness * (1.0 - coverage))).round() as u8
        };
        // Rows of pixels that are equally far from the middle of equally high cells share a stencil.
        let kind = |y: &AxisPixel| {
            if roundness == 0.0 { (0, 1) } else { (y.offset.min(y.side - 1 - y.offset), y.side) }
        };
        let kinds = Vec::from_iter(BTreeSet::from_iter(down.iter().map(kind)));
        let mut stencils: Vec<Vec<u8>> =
            kinds.iter().map(|&y| across.iter().map(|x| strength(x, y)).collect()).collect();
        let mut coverages = Vec::from_iter(BTreeSet::from_iter(stencils.iter().flatten().copied()));
        if coverages.len() > MAX_COVERAGE_LEVELS {
            let least = usize::from(coverages[0]);
            coverages = (0..MAX_COVERAGE_LEVELS)
                .map(|step| (least + (255 - least) * step / (MAX_COVERAGE_LEVELS - 1)) as u8)
                .collect();
        }
        let coverage_index = nearest_indices(&coverages);
        for strength in stencils.iter_mut().flatten() {
            *strength = coverage_index[usize::from(*strength)];
        }

        let shades = if layout.is_downscaled() { theme.brightness_palette() } else { theme.palette(rule, 0) };
        let colouring = match tint {
            Some(tint) => Colouring::Tinted(resample_nearest(&tint.sample(&view), &view, plane)),
            None if layout.is_downscaled() => indexed_colouring(
                &shades,
                &Vec::from_iter((0..=255).filter(|&shade| shade != 254)),
                &coverages,
            ),
            None => indexed_colouring(&shades, &reachable_shades(), &coverages),
        };
        Self {
            stencil_of: down.iter().map(|y| kinds.partition_point(|other| *other < kind(y))).collect(),
            columns: across.iter().map(|pixel| pixel.cell).collect(),
            rows: down.iter().map(|pixel| pixel.cell).collect(),
            layout,
            view,
            shades,
            coverages,
            stencils,
            colouring,
        }
    }

    /// What its images have in common.
    pub fn pixel_format(&self) -> PixelFormat {
        let palette = self.palette().map(<[Rgb]>::to_vec);
        PixelFormat { size: self.size(), palette, background: opaque(self.background()) }
    }

    fn size(&self) -> [usize; 2] {
        [self.columns.len(), self.rows.len()]
    }

    /// The colours that pixels are indices of, the background first. `None` with a picture's colours.
    fn palette(&self) -> Option<&[Rgb]> {
        if let Colouring::Indexed { palette, .. } = &self.colouring { Some(palette) } else { None }
    }

    /// The colour where nothing has been.
    fn background(&self) -> Rgb {
        let (background, _) = self.shades[0];
        background
    }

    /// Colours that stand for those of a whole video, to choose a palette from.
    pub fn sample_colours(&self) -> Vec<Rgb> {
        const SAMPLE_COUNT: usize = 60_000;
        let tint = match &self.colouring {
            Colouring::Indexed { palette, .. } => return palette.clone(),
            Colouring::Tinted(tint) => tint,
        };
        // Half are live cells. The strides are primes, so that they do not keep step with the rows.
        let sample = |index: usize| {
            let shade = if index.is_multiple_of(2) {
                255
            } else {
                index * 37 % if self.layout.is_downscaled() { 256 } else { 128 }
            };
            let colour = self.tinted_colour(shade as u8, tint[index * 7919 % tint.len()]);
            mix(self.background(), colour, self.coverages[index / 2 % self.coverages.len()])
        };
        (0..SAMPLE_COUNT).map(sample).collect()
    }

    #[inline]
    fn tinted_colour(&self, shade: u8, [red, green, blue, alpha]: [u8; 4]) -> Rgb {
        let (own, weight) = self.shades[usize::from(shade)];
        if weight == 0 { own } else { mix(own, mix(self.background(), [red, green, blue], weight), alpha) }
    }

    /// The picture of a frame's shades, or where the view is downscaled of its states or densities.
    pub fn rasterise(&self, texels: &[u8]) -> RasterImage {
        let downscaled = self.layout.is_downscaled().then(|| self.downscale(texels));
        let (plane, pitch) = downscaled
            .as_deref()
            .map_or((texels, self.view.width), |plane| (plane, self.layout.inner[0] as usize));
        let [width, height] = self.size();
        let depth = if self.palette().is_some() { 1 } else { 4 };
        let mut bytes = Vec::with_capacity(width * height * depth);
        let mut shades = vec![0; width];
        let mut colours = Vec::new();
        for (y, &row) in self.rows.iter().enumerate() {
            let is_same_row = y > 0 && self.rows[y - 1] == row;
            if is_same_row && self.stencil_of[y - 1] == self.stencil_of[y] {
                bytes.extend_from_within(bytes.len() - width * depth..);
                continue;
            }
            let range = if row == NO_CELL { 0..0 } else { row as usize * pitch..(row as usize + 1) * pitch };
            let stencil = &self.stencils[self.stencil_of[y]];
            match &self.colouring {
                Colouring::Indexed { index_of, .. } => {
                    if !is_same_row {
                        let cells = &plane[range];
                        for (shade, &x) in shades.iter_mut().zip(&self.columns) {
                            *shade = *cells.get(x as usize).unwrap_or(&0);
                        }
                    }
                    let pixels = stencil.iter().zip(&shades);
                    bytes.extend(
                        pixels.map(|(&coverage, &shade)| index_of[usize::from(coverage)][usize::from(shade)]),
                    );
                }
                Colouring::Tinted(tint) => {
                    if !is_same_row {
                        colours.clear();
                        colours.extend(
                            plane[range.clone()]
                                .iter()
                                .zip(&tint[range])
                                .map(|(&shade, &tint)| self.tinted_colour(shade, tint)),
                        );
                    }
                    let background = self.background();
                    for (&coverage, &x) in stencil.iter().zip(&self.columns) {
                        let colour = *colours.get(x as usize).unwrap_or(&background);
                        let coverage = self.coverages[usize::from(coverage)];
                        bytes.extend(opaque(if coverage == 255 || colour == background {
                            colour
                        } else {
                            mix(background, colour, coverage)
                        }));
                    }
                }
            }
        }
        RasterImage { width, height, bytes }
    }

    /// The brightness of each pixel.
    fn downscale(&self, texels: &[u8]) -> Vec<u8> {
        let Viewport { width, height, level, .. } = self.view;
        let curve: [u8; 256] = std::array::from_fn(|texel| brightness(texel as u8, level));
        // Where a pixel holds few cells they are averaged first, and the curve comes after.
        let before = |&texel: &u8| if level == 0 { texel.min(1) * 255 } else { curve[usize::from(texel)] };
        let fine = Vec::from_iter(texels.iter().map(before));
        let [across, down] = self.layout.inner.map(|side| side as u32);
        let mut coarse = vec![0; across as usize * down as usize];
        let from =
            TypedImageRef::<U8>::from_buffer(width as u32, height as u32, &fine).expect("a byte a texel");
        let mut to = TypedImage::from_buffer(across, down, &mut coarse).expect("a byte a pixel");
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Hamming));
        Resizer::new().resize_typed(&from, &mut to, &options).expect("nothing is cropped");
        if level == 0 {
            for pixel in &mut coarse {
                *pixel = curve[usize::from(*pixel)];
            }
        }
        coarse
    }
}

/// For each byte, the index of the nearest of some values.
fn nearest_indices(values: &[u8]) -> [u8; 256] {
    std::array::from_fn(|byte| {
        (0..values.len()).min_by_key(|&at| values[at].abs_diff(byte as u8)).unwrap_or(0) as u8
    })
}

/// A palette of the `kept` shades at every coverage. Any other shade takes the nearest that is kept.
fn indexed_colouring(shades: &Palette, kept: &[u8], coverages: &[u8]) -> Colouring {
    let (background, _) = shades[0];
    let kept_index_of = nearest_indices(kept);
    let mut palette = vec![background];
    let mut index_of = |coverage: u8| {
        kept_index_of.map(|kept_index| {
            let (full_colour, _) = shades[usize::from(kept[usize::from(kept_index)])];
            let colour = mix(background, full_colour, coverage);
            let known = palette.iter().position(|&known| known == colour);
            known.unwrap_or_else(|| {
                palette.push(colour);
                palette.len() - 1
            }) as u8
        })
    };
    let indices = coverages.iter().map(|&coverage| index_of(coverage)).collect();
    Colouring::Indexed { palette, index_of: indices }
}

/// Scales texels to the size of a plane, by taking the nearest.
fn resample_nearest(texels: &[[u8; 4]], view: &Viewport, plane: [u128; 2]) -> Vec<[u8; 4]> {
    let [width, height] = plane.map(|side| side as usize);
    let rows = (0..height).map(|y| &texels[(2 * y + 1) * view.height / (2 * height) * view.width..]);
    rows.flat_map(|row| (0..width).map(move |x| row[(2 * x + 1) * view.width / (2 * width)])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;
    use crate::paint::{CellShape, Scale, THEMES};

    fn rasteriser(cells: Size, scale: Scale, theme: &Theme) -> Rasteriser {
        let layout = Layout::new(cells.centred(), scale);
        Rasteriser::new(layout, layout.viewport(0, 0), &Rule::LIFE, theme, None)
    }

    #[test]
    fn every_theme_leaves_a_gif_one_spare_colour() {
        for theme in &THEMES {
            for side in [3, 10, 31, 40, 47, 120, 640] {
                let theme = theme.with_shape(CellShape::Round);
                let rasteriser =
                    rasteriser(Size::clamped(10, 10), Scale::Frame(Size::clamped(side, side)), &theme);
                assert!(rasteriser.palette().unwrap().len() <= 255, "{} at {side}", theme.name);
            }
        }
    }

    #[test]
    fn a_round_cell_covers_the_area_of_its_disc() {
        let mono = Theme::find("mono").unwrap().with_shape(CellShape::Round);
        let rasteriser = rasteriser(Size::clamped(2, 1), Scale::Cell(Size::clamped(40, 40)), &mono);
        let image = rasteriser.rasterise(&[255, 0]);
        let light: f32 =
            rasteriser.pixel_format().to_rgba(image).iter().map(|&[grey, ..]| f32::from(grey) / 255.0).sum();
        assert!(
            (light / (std::f32::consts::PI * (CELL_RADIUS * 40.0).powi(2)) - 1.0).abs() < 0.01,
            "{light}"
        );
    }

    #[test]
    fn only_small_cells_colour_their_corners() {
        let aurora = Theme::find("aurora").unwrap();
        for (side, is_filled) in [(8, true), (40, false)] {
            let rasteriser = rasteriser(Size::clamped(2, 1), Scale::Cell(Size::clamped(side, side)), aurora);
            assert_eq!(
                rasteriser.pixel_format().to_rgba(rasteriser.rasterise(&[255, 0]))[0] != opaque(aurora.dead),
                is_filled,
                "{side}"
            );
        }
    }
}
