//! Where a glider or a reaction is at each time, and whether two of them ever come near each other.
//!
//! Time runs backwards here, so a glider's track begins at its collision and has no end.

use std::collections::BTreeMap;

use crate::seed::picture::small_pattern::{Point, are_near, corners, shifted};

/// A glider moves by one cell each way in this many generations.
pub const GLIDER_PERIOD: i32 = 4;

/// The course of a glider or a reaction, relative to the block that it makes and to the time when that is done.
pub struct Course {
    /// The cells at each time from `start` on. A glider's repeat, moved by `direction`.
    frames: Vec<Vec<Point>>,
    start: i32,
    /// 1 or -1 along each axis for a glider, and 0 for a reaction.
    direction: Point,
    /// The least and the greatest `GLIDER_PERIOD * position - direction * time` of any cell at any time.
    extent: [Point; 2],
}

impl Course {
    pub fn new(frames: Vec<Vec<Point>>, start: i32, direction: Point) -> Self {
        let mut cells = Vec::new();
        for (time, frame) in (start..).zip(&frames) {
            let comoving =
                |cell: &Point| [0, 1].map(|axis| GLIDER_PERIOD * cell[axis] - direction[axis] * time);
            cells.extend(frame.iter().map(comoving));
        }
        Self { frames, start, direction, extent: corners(&cells) }
    }

    fn is_glider(&self) -> bool {
        self.direction != [0, 0]
    }
}

/// A course at a place and a time.
#[derive(Clone, Copy)]
pub struct Track<'a> {
    course: &'a Course,
    origin: Point,
    first_time: i32,
    last_time: i32,
    /// As [`Course::extent`].
    extent: [Point; 2],
}

/// Cells that are near each other differ by at most this much in an extent's units.
const NEAR: i32 = 2 * GLIDER_PERIOD;

impl<'a> Track<'a> {
    /// The course for the block at `origin` that is done at `time`.
    pub fn new(course: &'a Course, origin: Point, time: i32) -> Self {
        let first_time = time + course.start;
        let last_time =
            if course.is_glider() { i32::MAX } else { first_time + course.frames.len() as i32 - 1 };
        let extent = course.extent.map(|corner| {
            [0, 1].map(|axis| corner[axis] + GLIDER_PERIOD * origin[axis] - course.direction[axis] * time)
        });
        Self { course, origin, first_time, last_time, extent }
    }

    pub fn first_time(&self) -> i32 {
        self.first_time
    }

    /// A frame of the course, and how far it is moved. `time` must lie within the track.
    fn frame_at(&self, time: i32) -> (&'a [Point], Point) {
        let age = time - self.first_time;
        let count = self.course.frames.len() as i32;
        let offset = [0, 1].map(|axis| self.origin[axis] + age / count * self.course.direction[axis]);
        (&self.course.frames[(age % count) as usize], offset)
    }

    /// The cells at a time, which are none outside the track.
    pub fn cells_at(&self, time: i32) -> Vec<Point> {
        if !(self.first_time..=self.last_time).contains(&time) {
            return Vec::new();
        }
        let (frame, offset) = self.frame_at(time);
        shifted(frame, offset)
    }

    /// A time from which on no cell lies between these corners.
    pub fn time_outside(&self, [least, greatest]: [Point; 2]) -> i32 {
        let [low, high] = self.extent;
        let along = |axis: usize| match self.course.direction[axis] {
            0 => self.last_time + 1,
            1 => GLIDER_PERIOD * greatest[axis] - low[axis] + 1,
            _ => high[axis] - GLIDER_PERIOD * least[axis] + 1,
        };
        along(0).min(along(1)).max(self.first_time)
    }

    /// Whether a cell of each ever has a neighbour in common.
    fn meets(&self, other: &Self) -> bool {
        let mut first = self.first_time.max(other.first_time);
        let mut last = self.last_time.min(other.last_time);
        let [low, high] = self.extent;
        let [other_low, other_high] = other.extent;
        for axis in 0..2 {
            // The extents are near while `speed * time` lies from `least` to `most`.
            let speed = self.course.direction[axis] - other.course.direction[axis];
            let least = other_low[axis] - high[axis] - NEAR;
            let most = other_high[axis] - low[axis] + NEAR;
            if speed != 0 {
                let [from, to] = if speed > 0 { [least, most] } else { [-most, -least] };
                first = first.max(from.div_euclid(speed.abs()));
                last = last.min(to.div_euclid(speed.abs()));
            } else if least > 0 || most < 0 {
                return false;
            }
        }
        if last == i32::MAX {
            // Gliders that fly side by side keep their distance.
            last = first + GLIDER_PERIOD - 1;
        }
        (first..=last).any(|time| {
            let (cells, [x, y]) = self.frame_at(time);
            let (other_cells, [other_x, other_y]) = other.frame_at(time);
            cells.iter().any(|&[cell_x, cell_y]| {
                let cell = [cell_x + x - other_x, cell_y + y - other_y];
                other_cells.iter().any(|&other_cell| are_near(cell, other_cell))
            })
        })
    }

    /// The bands that the track lies in, widened by `margin`. Tracks that meet have a band in common.
    fn bands(&self, margin: i32) -> Vec<Band> {
        let [[left, top], [right, bottom]] = self.extent;
        let [across, down] = self.course.direction;
        let mut bands = Vec::new();
        let mut add = |measure: Measure, least: i32, most: i32| {
            let indices = least.div_euclid(BAND_WIDTH)..=most.div_euclid(BAND_WIDTH);
            bands.extend(indices.map(|index| Band { measure, index }));
        };
        if self.course.is_glider() {
            add(Measure::Column { direction: across }, left - margin, right + margin);
            add(Measure::Row { direction: down }, top - margin, bottom + margin);
        }
        if across == down {
            add(Measure::FallingLane, left - bottom - 2 * margin, right - top + 2 * margin);
        }
        if across == -down {
            add(Measure::RisingLane, left + top - 2 * margin, right + bottom + 2 * margin);
        }
        bands
    }
}

/// Something about a track that does not change as it moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    /// Its x among all gliders that move this way along x.
    Column { direction: i32 },
    /// Its y among all gliders that move this way along y.
    Row { direction: i32 },
    /// x - y.
    FallingLane,
    /// x + y.
    RisingLane,
}

const BAND_WIDTH: i32 = 8 * GLIDER_PERIOD;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Band {
    measure: Measure,
    index: i32,
}

/// Tracks, filed so that a new one is compared only with those that it might meet.
#[derive(Default)]
pub struct TrackIndex<'a>(BTreeMap<Band, Vec<Track<'a>>>);

impl<'a> TrackIndex<'a> {
    pub fn insert(&mut self, track: Track<'a>) {
        for band in track.bands(0) {
            self.0.entry(band).or_default().push(track);
        }
    }

    /// Whether any of them meets this one.
    pub fn any_meets(&self, track: &Track<'a>) -> bool {
        let bands = track.bands(NEAR);
        let nearby = bands.iter().filter_map(|band| self.0.get(band));
        nearby.flat_map(|tracks| tracks.iter().rev()).any(|other| track.meets(other))
    }
}
