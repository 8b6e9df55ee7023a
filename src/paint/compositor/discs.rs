//! How much of each pixel a round cell covers.

use super::scaler::Axis;
use crate::paint::pixels::Rgba;
use crate::paint::theme::CELL_RADIUS;

/// Adding this to a number from 0 to 255 leaves it, rounded, in the low byte. Unlike a cast, that is vectorised.
const ROUNDING_BIAS: f32 = (1 << 23) as f32;

/// Gives the rows of a frame from top to bottom.
pub struct DiscCoverage<'a> {
    /// Each cell's radius, in 255ths of a full one.
    sizes: &'a [u8],
    columns: Columns,
    down: Axis,
    /// The pixels along a cell's side.
    side: f32,
    /// The least that a pixel is covered before `roundness` is applied, from 0 to 1.
    corner_fill: f32,
    roundness: f32,
    /// The row of cells that `radii` is for.
    cell_row: Option<usize>,
    /// For each column of pixels, the distance at which its cell's coverage ends, in pixels.
    radii: Vec<f32>,
    coverage: Vec<Rgba>,
}

struct Columns {
    cells: Vec<usize>,
    /// The square of the distance from each cell's middle, in pixels.
    distances: Vec<f32>,
}

fn squared_distance(axis: &Axis, pixel: usize, side: f32) -> f32 {
    ((axis.position(pixel).rem_euclid(1.0) as f32 - 0.5) * side).powi(2)
}

impl<'a> DiscCoverage<'a> {
    pub fn new(sizes: &'a [u8], across: Axis, down: Axis, roundness: f32, corner_fill: f32) -> Self {
        let side = across.pixels_per_texel.min(down.pixels_per_texel) as f32;
        let width = across.pixels;
        let columns = Columns {
            cells: (0..width).map(|x| across.texel(x)).collect(),
            distances: (0..width).map(|x| squared_distance(&across, x, side)).collect(),
        };
        let (radii, coverage) = (vec![0.0; width], vec![[0; 4]; width]);
        Self { sizes, columns, down, side, corner_fill, roundness, cell_row: None, radii, coverage }
    }

    /// The coverage in 255ths, in each channel.
    pub fn row(&mut self, y: usize) -> &[Rgba] {
        let cell_row = self.down.texel(y);
        let columns = &self.columns;
        if self.cell_row != Some(cell_row) {
            self.cell_row = Some(cell_row);
            let sizes = &self.sizes[cell_row * (self.sizes.len() / self.down.texels)..];
            let pixels_per_size = CELL_RADIUS * self.side / 255.0;
            for (radius, &cell) in self.radii.iter_mut().zip(&columns.cells) {
                *radius = f32::from(sizes[cell]) * pixels_per_size + 0.5;
            }
        }
        let down = squared_distance(&self.down, y, self.side);
        let least = self.corner_fill;
        let square_part = 255.0 * (1.0 - self.roundness);
        let disc_part = 255.0 * self.roundness;
        for ((coverage, radius), across) in self.coverage.iter_mut().zip(&self.radii).zip(&columns.distances)
        {
            let inside = radius - (across + down).sqrt();
            let inside = if inside > least { inside } else { least };
            let inside = if inside < 1.0 { inside } else { 1.0 };
            let byte = (square_part + disc_part * inside + ROUNDING_BIAS).to_bits() & 0xFF;
            let pair = byte | byte << 8;
            *coverage = (pair | pair << 16).to_ne_bytes();
        }
        &self.coverage
    }
}
