//! Labels, arrows and polygons: where and when they show.

use crate::numbers::with_commas;

/// Something that a script draws over the cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// What it is.
    pub kind: AnnotationKind,
    /// In cells from the script's origin for labels.
    pub(super) points: Vec<[f64; 2]>,
    /// The pixels a cell at which it has its size.
    pub(super) zoom: f64,
    /// How it looks.
    pub style: AnnotationStyle,
}

/// The things that a script can draw.
#[derive(Clone, Debug, PartialEq)]
pub enum AnnotationKind {
    /// Text, centred on one point.
    Label(String),
    /// From one point to another.
    Arrow,
    /// Through all its points.
    Line,
    /// Within its points.
    Area,
}

/// The settings that hold for all later annotations of a kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnnotationStyle {
    /// `None` for the theme's.
    pub colour: Option<[u8; 3]>,
    /// Clockwise, in degrees.
    pub angle: f64,
    /// The height of letters or the width of a line, in pixels.
    pub(super) size: f64,
    pub(super) opacity: f64,
    pub(super) zoom_range: Option<[f64; 2]>,
    /// The first generation, the last, and how many it takes to fade.
    pub(super) times: Option<[f64; 3]>,
    /// Cells a generation.
    pub(super) velocity: Option<[f64; 2]>,
    /// It shows only within so many cells of the middle of the view.
    pub(super) view_distance: Option<f64>,
}

impl AnnotationStyle {
    pub(super) fn of_size(size: f64) -> Self {
        Self {
            colour: None,
            angle: 0.0,
            size,
            opacity: 1.0,
            zoom_range: None,
            times: None,
            velocity: None,
            view_distance: None,
        }
    }
}

impl Annotation {
    /// Its points after some generations, in cells from the top-left corner of the origin's cell.
    pub fn points(&self, elapsed: f64) -> impl Iterator<Item = [f64; 2]> {
        let velocity = self.style.velocity.unwrap_or_default();
        self.points.iter().map(move |point| [0, 1].map(|axis| point[axis] + 0.5 + velocity[axis] * elapsed))
    }

    /// The height of its letters or the width of its lines, at so many pixels a cell.
    pub fn size(&self, zoom: f64) -> f64 {
        self.style.size * zoom / self.zoom
    }

    /// From 0 to 1. `view_middle` is counted as the points are.
    pub fn opacity(&self, zoom: f64, elapsed: f64, view_middle: [f64; 2]) -> f64 {
        let style = &self.style;
        let [least, most] = style.zoom_range.unwrap_or([self.zoom / 4.0, self.zoom * 4.0]);
        // It fades over the last half of a doubling. A range that ends at its own zoom would otherwise hide it there.
        let room = f64::min(zoom / least, most / zoom).log2();
        let own_room = f64::min(self.zoom / least, most / self.zoom).log2();
        let by_zoom = if room < 0.0 {
            0.0
        } else if own_room < 0.5 {
            1.0
        } else {
            2.0 * room
        };
        let by_time = style.times.map_or(1.0, |[from, to, fade]| {
            let room = f64::min(elapsed - from, to - elapsed);
            if room < 0.0 {
                0.0
            } else if fade > 0.0 {
                room / fade
            } else {
                1.0
            }
        });
        let by_distance =
            style.view_distance.zip(self.points(elapsed).next()).map_or(1.0, |(most, [x, y])| {
                4.0 * (1.0 - (x - view_middle[0]).hypot(y - view_middle[1]) / most)
            });
        [by_zoom, by_time, by_distance]
            .iter()
            .fold(style.opacity, |opacity, share| opacity * share.clamp(0.0, 1.0))
    }

    /// A label's text, with the generation in place of `#G` and the population in place of `#P`.
    pub fn fill_in(text: &str, generation: u128, population: u128) -> String {
        text.replace("#G", &with_commas(generation)).replace("#P", &with_commas(population))
    }

    /// The two other ends of an arrow's head, for an arrow between two points on the screen.
    pub fn barbs([from, to]: [[f32; 2]; 2], width: f32) -> [[f32; 2]; 2] {
        let back = (from[1] - to[1]).atan2(from[0] - to[0]);
        let length = (5.0 * width + 4.0).min((from[0] - to[0]).hypot(from[1] - to[1]) / 2.0);
        [-0.45, 0.45]
            .map(|turn: f32| [to[0] + length * (back + turn).cos(), to[1] + length * (back + turn).sin()])
    }
}
