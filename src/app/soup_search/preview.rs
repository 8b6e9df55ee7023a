//! The moving thumbnail of a find, as lists of cells.

use crate::formats;
use crate::job::Progress;
use crate::life::{Cells, Limits, Pattern, Rect, Universe, live_runs};
use crate::seed::HashSoup;

/// Of a longer period only so many generations are shown, and of a larger object only so many cells.
const MAX_FRAMES: u32 = 64;
const MAX_CELLS: usize = 1000;

/// An object's generations. A spaceship stays in place.
#[derive(Default)]
pub struct FindPreview {
    /// The middle of each cell, from the middle of the square.
    pub frames: Vec<Vec<[f32; 2]>>,
    /// Of the square that holds them all, in cells.
    pub side: f32,
}

impl FindPreview {
    /// What has no cells in its code, such as a puffer, is shown by the start of its soup.
    pub fn new(code: &str, soup: &HashSoup, limits: Limits, progress: &Progress) -> Option<Self> {
        let limits = Limits { threads: 1, ..limits };
        let period = match code.split_once('_').and_then(|(prefix, _)| prefix.split_at_checked(2)) {
            Some(("xs", _)) => Some(1),
            Some(("xp" | "xq", period)) => period.parse::<u32>().ok(),
            _ => None,
        };
        let pattern = match period {
            Some(_) => Pattern {
                rule: soup.rule.clone(),
                ..formats::read(code.as_bytes(), limits, progress).ok()?.pattern
            },
            None => soup.to_pattern(),
        };
        let (mut universe, _) = Universe::new(&pattern, limits, progress).ok()?;
        let first_bounds = universe.bounds()?;
        let count = period.unwrap_or(MAX_FRAMES).min(MAX_FRAMES);
        let mut frames = Vec::new();
        for _ in 0..count {
            frames.push(cells_of(&universe));
            universe.run(1, progress).ok()?;
        }
        let last_bounds = universe.bounds().filter(|_| period == Some(count)).unwrap_or(first_bounds);
        Some(Self::centred(frames, first_bounds, last_bounds))
    }

    /// The bounds are those of the first frame, and of the one that would follow the last.
    fn centred(mut frames: Vec<Vec<[f32; 2]>>, first_bounds: Rect, last_bounds: Rect) -> Self {
        let moved = [last_bounds.left - first_bounds.left, last_bounds.top - first_bounds.top];
        let count = frames.len() as f32;
        let mut side = 0.0f32;
        for axis in 0..2 {
            for (index, cells) in frames.iter_mut().enumerate() {
                for cell in cells {
                    cell[axis] -= moved[axis] as f32 * index as f32 / count;
                }
            }
            let positions = || frames.iter().flatten().map(|cell| cell[axis]);
            let least = positions().fold(f32::MAX, f32::min);
            let most = positions().fold(f32::MIN, f32::max);
            side = side.max(most - least + 1.0);
            for cell in frames.iter_mut().flatten() {
                cell[axis] -= least.midpoint(most);
            }
        }
        Self { frames, side }
    }
}

fn cells_of(universe: &Universe) -> Vec<[f32; 2]> {
    let mut cells = Vec::new();
    universe.for_each_span(|span| {
        cells.extend(live_runs(span.bits).flatten().map(|at| [(span.x + at as i64) as f32, span.y as f32]));
    });
    cells.truncate(MAX_CELLS);
    cells
}
