//! Where a frame lies among the cells, to a fraction of a pixel.

use crate::life::Viewport;

/// The position and the zoom of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameView {
    /// The cell under the frame's top-left corner, which may lie beyond the plane's edge.
    corner: [i128; 2],
    /// How far into that cell the corner lies.
    fraction: [f64; 2],
    /// Pixels a cell, across and down.
    zoom: [f64; 2],
}

impl FrameView {
    /// A view whose top-left corner lies `offset` cells from that of the cell `anchor`.
    pub fn new(anchor: [i64; 2], offset: [f64; 2], zoom: [f64; 2]) -> Self {
        Self {
            corner: [0, 1].map(|axis| i128::from(anchor[axis]).saturating_add(offset[axis].floor() as i128)),
            fraction: offset.map(|offset| offset - offset.floor()),
            zoom,
        }
    }

    /// The same cells in a frame that is `factor` times as large.
    pub fn scaled(self, factor: f64) -> Self {
        Self { zoom: self.zoom.map(|zoom| zoom * factor), ..self }
    }

    /// The pixels along a cell's shorter side.
    pub fn cell_pixels(&self) -> f64 {
        self.zoom[0].min(self.zoom[1])
    }

    /// The lowest level at which no texel is smaller than a pixel.
    pub fn level(&self) -> u32 {
        // Rounding must not tip a zoom of exactly one pixel a cell over.
        ((-self.cell_pixels().log2() - 1e-9).ceil() as u32).min(62)
    }

    /// Pixels a texel, across and down.
    pub(super) fn texel_pixels(&self) -> [f64; 2] {
        self.zoom.map(|zoom| zoom * f64::from(self.level()).exp2())
    }

    /// The texels under a frame of this size, and `margin` more on each side.
    pub fn viewport(&self, frame: [usize; 2], margin: usize) -> Viewport {
        let level = self.level();
        let [(left, width), (top, height)] = [0, 1].map(|axis| {
            let lowest = i128::from(i64::MIN >> level);
            let highest = i128::from(i64::MAX >> level);
            let count =
                (frame[axis] as f64 / self.texel_pixels()[axis]).ceil() as i128 + 1 + 2 * margin as i128;
            let first = (self.corner[axis] >> level).saturating_sub(margin as i128);
            let last = first.saturating_add(count - 1).clamp(lowest, highest);
            let first = first.clamp(lowest, highest);
            (first as i64, (last - first + 1) as usize)
        });
        Viewport { left, top, width, height, level }
    }

    /// How many cells the frame's top-left corner lies from that of a cell.
    pub(super) fn cells_from(&self, cell: [i64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.corner[axis].saturating_sub(cell[axis].into()) as f64 + self.fraction[axis])
    }

    /// Where a cell's top-left corner lies, in pixels from the frame's.
    pub fn pixel_of(&self, cell: [i64; 2]) -> [f64; 2] {
        let cells = self.cells_from(cell);
        [0, 1].map(|axis| -cells[axis] * self.zoom[axis])
    }

    /// How many texels the frame's top-left corner lies from that of a viewport.
    pub(super) fn texels_from(&self, viewport: &Viewport) -> [f64; 2] {
        let cells = self.cells_from([viewport.left, viewport.top].map(|texel| texel << viewport.level));
        cells.map(|cells| cells / f64::from(viewport.level).exp2())
    }

    /// Pixels a cell, across and down.
    pub(super) fn zoom(&self) -> [f64; 2] {
        self.zoom
    }
}
