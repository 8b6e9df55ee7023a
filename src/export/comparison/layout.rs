//! Where the panes and the plot of a comparison lie in a frame, and the camera that the panes share.

use crate::life::Rect;
use crate::paint::FrameView;

/// The height of text as a share of the frame's shorter side, and its least in pixels.
const TEXT_SHARE: f32 = 0.028;
const MIN_TEXT_HEIGHT: f32 = 11.0;
/// The plot's share of the frame's height.
const PLOT_SHARE: f32 = 0.2;
/// In pixels a cell.
const MAX_ZOOM: f64 = 64.0;
const MIN_ZOOM: f64 = 1e-15;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelBox {
    pub corner: [usize; 2],
    pub size: [usize; 2],
}

/// The parts of a comparison's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct ComparisonLayout {
    pub(super) size: [usize; 2],
    /// All of one size. Each has its label above it.
    pub(super) panes: Vec<PixelBox>,
    pub(super) plot: PixelBox,
    pub(super) text_height: f32,
}

impl ComparisonLayout {
    /// The least frame that has room for all.
    pub const MIN_SIZE: [usize; 2] = [200, 160];

    /// Lays out `count` panes in as many columns as show `cells` largest.
    pub fn new(size: [usize; 2], count: usize, cells: Rect) -> Self {
        let size = [0, 1].map(|axis| size[axis].max(Self::MIN_SIZE[axis]));
        let [width, height] = size;
        let text_height = (TEXT_SHARE * height.min(width) as f32).max(MIN_TEXT_HEIGHT);
        let gap = (0.7 * text_height) as usize;
        let heading = (1.9 * text_height) as usize;
        let plot_height = (PLOT_SHARE * height as f32) as usize;
        let pane_size = |columns: usize| {
            let row_height = (height - plot_height - gap) / count.div_ceil(columns);
            [(width - gap) / columns - gap, row_height.saturating_sub(heading).max(1)]
        };
        let zoom = |columns: &usize| fitting_zoom(pane_size(*columns), cells);
        let columns = (1..=count).max_by(|a, b| zoom(a).total_cmp(&zoom(b))).unwrap_or(1);
        let pane = pane_size(columns);
        let corner = |index: usize| {
            [gap + index % columns * (pane[0] + gap), heading + index / columns * (pane[1] + heading)]
        };
        Self {
            size,
            panes: (0..count).map(|index| PixelBox { corner: corner(index), size: pane }).collect(),
            plot: PixelBox {
                corner: [gap, height - plot_height],
                size: [width - 2 * gap, plot_height - gap],
            },
            text_height,
        }
    }

    /// The camera that shows all of `cells` in each pane.
    pub fn fit(&self, cells: Rect) -> ComparisonCamera {
        let zoom = fitting_zoom(self.panes[0].size, cells).min(MAX_ZOOM);
        let middle = |first: i64, last: i64| (first as f64 + last as f64 + 1.0) / 2.0;
        ComparisonCamera { centre: [middle(cells.left, cells.right), middle(cells.top, cells.bottom)], zoom }
    }

    /// How far a pixel of the frame lies from the middle of the pane that it is in.
    pub fn offset_in_pane(&self, pixel: [f64; 2]) -> Option<[f64; 2]> {
        self.panes.iter().find_map(|pane| {
            let offset =
                [0, 1].map(|axis| pixel[axis] - pane.corner[axis] as f64 - pane.size[axis] as f64 / 2.0);
            (0..2).all(|axis| 2.0 * offset[axis].abs() <= pane.size[axis] as f64).then_some(offset)
        })
    }

    /// The cells that a camera shows.
    pub fn cells_in_view(&self, camera: ComparisonCamera) -> Rect {
        let edge = |axis: usize, side: f64| {
            camera.centre[axis] + side * self.panes[0].size[axis] as f64 / camera.zoom
        };
        Rect::from_corners(
            [0, 1].map(|axis| edge(axis, -0.5).ceil() as i64),
            [0, 1].map(|axis| edge(axis, 0.5).floor() as i64 - 1),
        )
    }

    pub(super) fn view(&self, camera: ComparisonCamera) -> FrameView {
        let corner =
            [0, 1].map(|axis| camera.centre[axis] - self.panes[0].size[axis] as f64 / 2.0 / camera.zoom);
        FrameView::new([0, 0], corner, [camera.zoom; 2])
    }
}

fn fitting_zoom([width, height]: [usize; 2], cells: Rect) -> f64 {
    f64::min(width as f64 / cells.width() as f64, height as f64 / cells.height() as f64)
}

/// What every pane of a comparison looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ComparisonCamera {
    centre: [f64; 2],
    /// Pixels a cell.
    zoom: f64,
}

impl ComparisonCamera {
    /// Moves the cells by some pixels.
    pub fn drag_by(&mut self, pixels: [f64; 2]) {
        self.centre = [0, 1].map(|axis| self.centre[axis] - pixels[axis] / self.zoom);
    }

    /// Zooms about the point that lies some pixels from the middle of a pane.
    pub fn zoom_about(&mut self, factor: f64, offset: [f64; 2]) {
        self.drag_by(offset.map(|pixels| -pixels));
        self.zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        self.drag_by(offset);
    }
}
