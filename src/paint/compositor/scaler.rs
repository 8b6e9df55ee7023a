//! Scales a plane of colours up to a frame, a row at a time.

use crate::paint::pixels::{Rgba, interpolate, interpolate_rows};

/// How a pixel is made from the two texels nearest to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    /// By the share of the pixel that each covers, so that texels are squares.
    Area,
    /// By its distance from their middles, so that texels run into each other.
    Linear,
}

/// How the pixels along one axis of a frame lie over texels.
#[derive(Clone, Copy)]
pub struct Axis {
    /// Where the first pixel begins, in texels.
    pub start: f64,
    pub pixels_per_texel: f64,
    pub pixels: usize,
    pub texels: usize,
}

/// The two texels of a pixel, and the second one's share in 256ths.
#[derive(Clone, Copy)]
struct Taps {
    first: u32,
    second: u32,
    share: u16,
}

impl Axis {
    /// Where the middle of a pixel lies, in texels.
    pub fn position(&self, pixel: usize) -> f64 {
        self.start + (pixel as f64 + 0.5) / self.pixels_per_texel
    }

    /// The texel under the middle of a pixel, or else the nearest.
    pub fn texel(&self, pixel: usize) -> usize {
        (self.position(pixel) as usize).min(self.texels - 1)
    }

    /// This axis for a row that is drawn half a cell to the right.
    pub fn staggered(self) -> Self {
        Self { start: self.start - 0.5, ..self }
    }

    fn taps(&self, filter: Filter) -> Vec<Taps> {
        let sharpness = if filter == Filter::Area { self.pixels_per_texel.max(1.0) } else { 1.0 };
        let taps_of = |pixel: usize| {
            let position = self.position(pixel) - 0.5;
            let between = position - position.floor();
            let share = (256.0 * ((between - 0.5) * sharpness + 0.5).clamp(0.0, 1.0)).round() as u16;
            let [first, second] =
                [0.0, 1.0].map(|next| ((position.floor() + next) as usize).min(self.texels - 1) as u32);
            match share {
                0 => Taps { first, second: first, share },
                256 => Taps { first: second, second, share: 0 },
                _ => Taps { first, second, share },
            }
        };
        (0..self.pixels).map(taps_of).collect()
    }
}

/// A row of the plane, scaled across.
struct ScaledRow {
    index: Option<u32>,
    pixels: Vec<Rgba>,
}

/// Gives the rows of a frame from top to bottom. Each row of the plane is scaled across only once.
pub struct RowScaler<'a> {
    plane: &'a [Rgba],
    plane_width: usize,
    /// For the plane's even and odd rows.
    columns: [Vec<Taps>; 2],
    rows: Vec<Taps>,
    scaled: [ScaledRow; 2],
    blended: Vec<Rgba>,
}

impl<'a> RowScaler<'a> {
    /// `across` has the axis for the plane's even rows, and that for its odd ones.
    pub fn new(plane: &'a [Rgba], across: [Axis; 2], down: Axis, filter: Filter) -> Self {
        let blank_row = || vec![[0; 4]; across[0].pixels];
        Self {
            plane,
            plane_width: across[0].texels,
            columns: across.map(|axis| axis.taps(filter)),
            rows: down.taps(filter),
            scaled: [(); 2].map(|()| ScaledRow { index: None, pixels: blank_row() }),
            blended: blank_row(),
        }
    }

    pub fn row(&mut self, y: usize) -> &[Rgba] {
        let Taps { first, second, share } = self.rows[y];
        self.scale(first);
        self.scale(second);
        let [upper, lower] = [first, second].map(|index| &self.scaled[index as usize % 2].pixels);
        if first == second {
            return upper;
        }
        interpolate_rows(&mut self.blended, upper, lower, share);
        &self.blended
    }

    fn scale(&mut self, index: u32) {
        let parity = index as usize % 2;
        let scaled = &mut self.scaled[parity];
        if scaled.index == Some(index) {
            return;
        }
        scaled.index = Some(index);
        let texels = &self.plane[index as usize * self.plane_width..][..self.plane_width];
        if texels.iter().all(|texel| *texel == texels[0]) {
            return scaled.pixels.fill(texels[0]);
        }
        for (pixel, taps) in scaled.pixels.iter_mut().zip(&self.columns[parity]) {
            *pixel = interpolate(texels[taps.first as usize], texels[taps.second as usize], taps.share);
        }
    }
}
