//! The camera's way through a video. It is planned beforehand, so that it can begin to move before the cells do.

use std::ops::Range;

use crate::life::Rect;
use crate::paint::{FrameView, Layout};

/// The fewest cells along the shorter side of a frame that fits itself to the cells.
const MIN_FITTED_CELLS: f64 = 44.0;
/// The room around those cells, as a share of their extent.
const FITTED_MARGIN: f64 = 0.12;

/// The share by which a zoom may be changed to make it whole.
const MAX_ZOOM_ROUNDING: f64 = 0.025;

/// The middle of a frame, in cells from the anchor, and its width in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    centre: [f64; 2],
    width: f64,
}

impl Pose {
    /// This pose, moved by `share` of the way to another. A share below 0 or above 1 goes beyond the two.
    fn towards(self, other: Self, share: f64) -> Self {
        let between = |from: f64, to: f64| from + (to - from) * share;
        Self {
            centre: [0, 1].map(|axis| between(self.centre[axis], other.centre[axis])),
            width: between(self.width, other.width),
        }
    }

    pub fn moved(self, by: [f64; 2]) -> Self {
        Self { centre: [0, 1].map(|axis| self.centre[axis] + by[axis]), ..self }
    }
}

/// A frame, and the poses that it can take.
#[derive(Clone, Copy)]
pub struct Camera {
    /// Poses are counted from this cell, so that they are as exact far from the origin as near it.
    anchor: [i64; 2],
    /// Pixels across and down.
    frame: [f64; 2],
    /// A cell's height in the frame as a share of its width.
    cell_shape: f64,
    /// The cells that the frame must not leave.
    limit: Option<Rect>,
}

impl Camera {
    pub fn new(home: Rect, frame: [u128; 2], cell_shape: f64, limit: Option<Rect>) -> Self {
        Self { anchor: [home.left, home.top], frame: frame.map(|side| side as f64), cell_shape, limit }
    }

    /// The cells down a frame as a share of those across it.
    fn view_shape(&self) -> f64 {
        self.frame[1] / self.frame[0] / self.cell_shape
    }

    /// The middle of some cells, and their width and height.
    fn place(&self, cells: Rect) -> ([f64; 2], [f64; 2]) {
        let sides = [cells.width(), cells.height()].map(|side| side as f64);
        let corner = [cells.left, cells.top];
        let from_anchor = |axis: usize| (i128::from(corner[axis]) - i128::from(self.anchor[axis])) as f64;
        ([0, 1].map(|axis| from_anchor(axis) + sides[axis] / 2.0), sides)
    }

    /// The closest pose that shows these cells, as far as the limit allows.
    pub fn showing(&self, cells: Rect) -> Pose {
        let (centre, [width, height]) = self.place(cells);
        self.limited(Pose { centre, width: width.max(height / self.view_shape()) })
    }

    /// About the cells that [`Camera::fitting`] shows, in a frame that is free to take their shape.
    pub fn with_room(cells: Rect) -> Rect {
        let [longer, shorter] =
            [u128::max, u128::min].map(|choose| choose(cells.width(), cells.height()) as f64);
        cells.expanded((FITTED_MARGIN * longer).max((MIN_FITTED_CELLS - shorter) / 2.0).ceil() as i64)
    }

    /// A pose that shows these cells with some room around them.
    pub fn fitting(&self, cells: Rect) -> Pose {
        let (centre, [width, height]) = self.place(cells);
        let least = MIN_FITTED_CELLS / self.view_shape().min(1.0);
        let width = width.max(height / self.view_shape()) * (1.0 + 2.0 * FITTED_MARGIN);
        self.limited(Pose { centre, width: width.max(least) })
    }

    /// The pose with a middle in cells from the anchor, at so many pixels a cell.
    pub fn at_zoom(&self, centre: [f64; 2], zoom: f64) -> Pose {
        Pose { centre, width: self.frame[0] / zoom }
    }

    /// The pixels a cell in a pose.
    pub fn zoom_of(&self, pose: Pose) -> f64 {
        self.frame[0] / pose.width
    }

    /// The pose in which the anchor's view lies as in a layout, on whole pixels.
    pub fn as_laid_out(&self, layout: &Layout) -> Pose {
        let zoom = layout.zoom();
        let centre = [0, 1].map(|axis| (self.frame[axis] / 2.0 - layout.margin[axis] as f64) / zoom[axis]);
        Pose { centre, width: self.frame[0] / zoom[0] }
    }

    /// The nearest pose whose cells lie on whole pixels, if there is one that shows nearly the same.
    pub fn on_whole_pixels(&self, pose: Pose) -> Pose {
        let zoom = self.frame[0] / pose.width;
        if (zoom.round() / zoom - 1.0).abs() > MAX_ZOOM_ROUNDING {
            return pose;
        }
        let zooms = [zoom.round(), zoom.round() * self.cell_shape];
        let centre = [0, 1].map(|axis| {
            let half = self.frame[axis] / 2.0;
            ((pose.centre[axis] * zooms[axis] - half).round() + half) / zooms[axis]
        });
        self.limited(Pose { centre, width: self.frame[0] / zooms[0] })
    }

    /// A pose that keeps more and more within some cells as it comes to show all of them.
    pub fn settling_on(&self, cells: Rect, pose: Pose) -> Pose {
        let within = Self { limit: Some(cells), ..*self };
        pose.towards(within.limited(pose), (pose.width / within.showing(cells).width).min(1.0))
    }

    pub fn limited(&self, pose: Pose) -> Pose {
        let Some(limit) = self.limit else { return pose };
        let (middle, sides) = self.place(limit);
        let width = pose.width.min(sides[0]).min(sides[1] / self.view_shape());
        let extent = [width, width * self.view_shape()];
        let centre = [0, 1].map(|axis| {
            let play = ((sides[axis] - extent[axis]) / 2.0).max(0.0);
            pose.centre[axis].clamp(middle[axis] - play, middle[axis] + play)
        });
        Pose { centre, width }
    }

    pub fn view(&self, pose: Pose) -> FrameView {
        let extent = [pose.width, pose.width * self.view_shape()];
        let offset = [0, 1].map(|axis| pose.centre[axis] - extent[axis] / 2.0);
        FrameView::new(self.anchor, offset, [0, 1].map(|axis| self.frame[axis] / extent[axis]))
    }
}

/// Poses at even intervals, from a video's first frame to its last.
pub struct CameraPath(Vec<Pose>);

impl CameraPath {
    /// The most poses that are planned, however long the video.
    pub const MAX_POSES: u32 = 1024;

    /// There is at least one pose.
    pub fn new(poses: Vec<Pose>) -> Self {
        Self(poses)
    }

    /// A move that starts and stops gently. It zooms by an even factor, about the one point that both poses share.
    pub fn eased(from: Pose, to: Pose, during: &Range<f64>) -> Self {
        let factor = to.width / from.width;
        let pose = |index: u32| {
            let time = f64::from(index) / f64::from(Self::MAX_POSES - 1);
            let time = ((time - during.start) / (during.end - during.start)).clamp(0.0, 1.0);
            let eased = time * time * (3.0 - 2.0 * time);
            let is_pan = (factor - 1.0).abs() < 1e-6;
            from.towards(to, if is_pan { eased } else { (factor.powf(eased) - 1.0) / (factor - 1.0) })
        };
        Self((0..Self::MAX_POSES).map(pose).collect())
    }

    /// Each pose becomes a weighted mean of those up to `reach` away. Cells that all of those show are in the mean too.
    pub fn smoothed(self, reach: usize) -> Self {
        let Self(poses) = self;
        let last = poses.len() as isize - 1;
        let reach = (reach as isize).min(last);
        // Past an end the path is mirrored through that end, so that an even motion stays even.
        let extended = |index: isize| {
            let end = index.clamp(0, last);
            poses[end as usize]
                .towards(poses[(2 * end - index) as usize], if end == index { 0.0 } else { -1.0 })
        };
        let mean_at = |middle: isize| {
            let mut mean = extended(middle);
            let mut total_weight = 0.0;
            for offset in -reach..=reach {
                let weight = 1.0 + (std::f64::consts::PI * offset as f64 / (reach + 1) as f64).cos();
                total_weight += weight;
                mean = mean.towards(extended(middle + offset), weight / total_weight);
            }
            mean
        };
        Self((0..=last).map(mean_at).collect())
    }

    /// The pose at some share of the video's length.
    pub fn at(&self, time: f64) -> Pose {
        let last = self.0.len() - 1;
        let position = time * last as f64;
        let index = (position as usize).min(last);
        self.0[index].towards(self.0[(index + 1).min(last)], position - index as f64)
    }

    /// The pose that shows the most.
    pub fn widest(&self) -> Pose {
        self.0
            .iter()
            .copied()
            .fold(self.0[0], |widest, pose| if pose.width > widest.width { pose } else { widest })
    }
}
