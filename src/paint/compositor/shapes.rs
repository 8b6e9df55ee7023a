//! Cells as hexagons, triangles or icons, which are worked out pixel by pixel.

use super::cells::{CellPlane, widened};
use super::scaler::Axis;
use crate::life::Icons;
use crate::paint::pixels::{Rgba, interpolate, opaque};
use crate::paint::{Lattice, Theme};

/// Draws over a frame whose cells are squares so far.
pub struct ShapedCells<'a> {
    cells: &'a CellPlane,
    lattice: Lattice,
    icons: Option<&'a Icons>,
    background: Rgba,
    /// For each column of pixels, its texel and the place within that.
    columns: Vec<(i64, f32)>,
    down: Axis,
    /// The pixels along a cell's side.
    side: f32,
    /// The part of a cell that is left free along its outline.
    gap: f32,
    /// How far the shapes replace the squares, in 256ths.
    strength: u16,
}

fn split(position: f64) -> (i64, f32) {
    (position.floor() as i64, position.rem_euclid(1.0) as f32)
}

impl<'a> ShapedCells<'a> {
    /// `None` for plain squares or discs, and where cells of `cell_pixels` are too small for more.
    pub fn new(
        cells: &'a CellPlane,
        (lattice, icons): (Lattice, Option<&'a Icons>),
        [across, down]: [Axis; 2],
        theme: &Theme,
        cell_pixels: f32,
        background: Rgba,
    ) -> Option<Self> {
        let icons = icons.filter(|_| lattice == Lattice::Square);
        let strength = match lattice {
            Lattice::Square if icons.is_none() => 0.0,
            Lattice::Square => Theme::icon_strength(cell_pixels),
            _ => Theme::outline_strength(cell_pixels),
        };
        (strength > 0.0).then(|| Self {
            cells,
            lattice,
            icons,
            background,
            columns: (0..across.pixels).map(|x| split(across.position(x))).collect(),
            down,
            side: across.pixels_per_texel.min(down.pixels_per_texel) as f32,
            gap: theme.outline_gap(),
            strength: (256.0 * strength) as u16,
        })
    }

    pub fn draw_row(&self, y: usize, pixels: &mut [Rgba]) {
        let viewport = self.cells.viewport;
        let (row, down) = split(self.down.position(y));
        for (pixel, &(column, across)) in pixels.iter_mut().zip(&self.columns) {
            let square = [viewport.left.saturating_add(column), viewport.top.saturating_add(row)];
            let hit = self.lattice.hit(square, [across, down]);
            let [x, y] = [hit.cell[0].wrapping_sub(viewport.left), hit.cell[1].wrapping_sub(viewport.top)]
                .map(|at| at as usize);
            let index = (x < viewport.width && y < viewport.height).then(|| y * viewport.width + x);
            let shaped = match (index, self.icons) {
                (Some(index), Some(icons)) if self.cells.shades[index] != 0 => {
                    self.icon_colour(icons, index, [across, down])
                }
                (Some(index), None) => {
                    let coverage = ((hit.depth - self.gap) * self.side + 0.5).clamp(0.0, 1.0);
                    interpolate(self.background, self.cells.colours[index], (256.0 * coverage) as u16)
                }
                _ => self.background,
            };
            *pixel = interpolate(*pixel, shaped, self.strength);
        }
    }

    /// The mean of nine samples over the pixel.
    fn icon_colour(&self, icons: &Icons, index: usize, within: [f32; 2]) -> Rgba {
        let icon = icons.of(self.cells.shades[index]);
        let [columns, rows] = within.map(|middle| {
            [-1.0, 0.0, 1.0].map(|step: f32| {
                (((middle + step / 3.0 / self.side) * icons.side as f32) as usize).min(icons.side - 1)
            })
        });
        let mut sum = [0; 4];
        for at in rows.into_iter().flat_map(|row| columns.map(|column| row * icons.side + column)) {
            let [red, green, blue, opacity] = icon[at];
            let colour = if icons.is_tinted { self.cells.colours[index] } else { opaque([red, green, blue]) };
            for (total, channel) in sum.iter_mut().zip(interpolate(self.background, colour, widened(opacity)))
            {
                *total += u16::from(channel);
            }
        }
        sum.map(|total| ((total + 4) / 9) as u8)
    }
}
