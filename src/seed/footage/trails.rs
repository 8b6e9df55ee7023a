//! Finds the subject in each frame, and keeps track of where it has been.
//!
//! The subject is what differs from the background. That is one colour if the frame's border says so, and otherwise
//! whatever each cell last showed for a whole second. Where the subject leaves, a soup starts and runs by the rule.
//! Its cells return to the picture one small square after another, so the frame never fills with ash.

use std::ops::Range;

use rand::SeedableRng;

use super::backdrop::{Colour, differ, distance};
use super::overlay::Mark;
use crate::seed::rng::{SeededRng, next_below};

/// What has not changed for so many seconds is background.
const SETTLING_TIME: f64 = 1.0;
/// The subject is kept clear of trails by up to so many cells on every side.
const MARGIN: usize = 3;
/// In front of a background that is not plain, fewer differing cells within the margin are only noise.
const MIN_SUBJECT_CELLS: u8 = 14;
/// The milliseconds that a trail lasts. Each square of [`SQUARE_SIDE`] cells has a time of its own.
const TRAIL_TIME: Range<u128> = 1000..3500;
const SQUARE_SIDE: usize = 4;
const SOUP_PERCENT: u128 = 30;

/// What is remembered of one cell.
#[derive(Clone, Copy)]
struct Cell {
    background: Colour,
    /// The colour that it has had, but for noise, and since when.
    steady: Colour,
    steady_since: f64,
    /// The subject's colour when it was last here.
    subject: Colour,
    /// The subject has been here, and has yet to leave a trail.
    owes_trail: bool,
    /// What the cell starts its trail as, until that has been passed on.
    start: Mark,
    trail_ends: f64,
}

pub struct Trails {
    width: usize,
    cells: Vec<Cell>,
    /// The seconds that a trail lasts, for each square.
    square_times: Vec<f32>,
    rng: SeededRng,
}

impl Trails {
    pub const BYTES_PER_CELL: usize = size_of::<Cell>();

    /// `first_frame` has a flattened colour for each cell, in rows of `width`. Its subject is found by [`Trails::follow`].
    pub fn new(first_frame: &[Colour], width: usize, seed: u64) -> Self {
        let cell = |&colour: &Colour| Cell {
            background: colour,
            steady: colour,
            steady_since: 0.0,
            subject: colour,
            owes_trail: false,
            start: Mark::Free,
            trail_ends: 0.0,
        };
        let mut rng = SeededRng::seed_from_u64(seed);
        let squares = width.div_ceil(SQUARE_SIDE) * (first_frame.len() / width).div_ceil(SQUARE_SIDE);
        let milliseconds = |_| TRAIL_TIME.start + next_below(&mut rng, TRAIL_TIME.end - TRAIL_TIME.start);
        let square_times = (0..squares).map(milliseconds).map(|time| time as f32 / 1000.0).collect();
        Self { width, cells: first_frame.iter().map(cell).collect(), square_times, rng }
    }

    /// Takes in the next frame, with the colour of its background if that is `plain`.
    pub fn follow(&mut self, frame: &[Colour], plain: Option<Colour>, seconds: f64) {
        let differing = self.cells.iter_mut().zip(frame).map(|(cell, &colour)| {
            cell.update_background(colour, plain, seconds);
            u8::from(differ(colour, cell.background))
        });
        let differing = Vec::from_iter(differing);
        let nearby = sum_within_margin(&differing, self.width);
        let min_subject_cells = if plain.is_some() { 1 } else { MIN_SUBJECT_CELLS };
        for (index, cell) in self.cells.iter_mut().enumerate() {
            if nearby[index] >= min_subject_cells {
                cell.trail_ends = 0.0;
                if differing[index] == 1 {
                    cell.cover(frame[index]);
                }
            } else if cell.owes_trail {
                let square_row = index / self.width / SQUARE_SIDE;
                let square = square_row * self.width.div_ceil(SQUARE_SIDE) + index % self.width / SQUARE_SIDE;
                cell.owes_trail = false;
                cell.trail_ends = seconds + f64::from(self.square_times[square]);
                cell.start = if next_below(&mut self.rng, 100) < SOUP_PERCENT {
                    Mark::StartsAlive
                } else {
                    Mark::StartsDead
                };
            }
        }
    }

    /// The frame's marks, with the trails in their places. Each start is given once.
    pub fn mark(&mut self, frame: &[Mark], seconds: f64) -> Vec<Mark> {
        let marks = self.cells.iter_mut().zip(frame).map(|(cell, &mark)| {
            let start = std::mem::replace(&mut cell.start, Mark::Free);
            if seconds < cell.trail_ends { start } else { mark }
        });
        marks.collect()
    }

    /// The frame's colours, in which a trail has those of the subject that left it.
    pub fn colour(&self, frame: &[Colour], seconds: f64) -> Vec<Colour> {
        let cells = self.cells.iter().zip(frame);
        cells.map(|(cell, &colour)| if seconds < cell.trail_ends { cell.subject } else { colour }).collect()
    }
}

impl Cell {
    #[inline]
    fn update_background(&mut self, colour: Colour, plain: Option<Colour>, seconds: f64) {
        if differ(colour, self.steady) {
            self.steady = colour;
            self.steady_since = seconds;
        }
        if let Some(plain) = plain {
            self.background = plain;
        } else if seconds - self.steady_since > SETTLING_TIME {
            self.background = colour;
            self.owes_trail = false;
        }
    }

    #[inline]
    fn cover(&mut self, colour: Colour) {
        // The subject's outline is the last to pass, and is mixed with the background.
        let is_outline = distance(colour, self.background) < distance(self.subject, self.background) / 4 * 3;
        if !(self.owes_trail && is_outline) {
            self.subject = colour;
        }
        self.owes_trail = true;
    }
}

/// For each value, the sum of those within [`MARGIN`] each way.
fn sum_within_margin(values: &[u8], width: usize) -> Vec<u8> {
    let add = |sums: &mut [u8], values: &[u8]| {
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum += value;
        }
    };
    let mut columns = values.to_vec();
    for offset in (1..=MARGIN).map(|rows| rows * width).filter(|&offset| offset < values.len()) {
        add(&mut columns, &values[offset..]);
        add(&mut columns[offset..], values);
    }
    let mut sums = columns.clone();
    for (sums, columns) in sums.chunks_mut(width).zip(columns.chunks(width)) {
        for offset in 1..=MARGIN.min(width) {
            add(sums, &columns[offset..]);
            add(&mut sums[offset..], columns);
        }
    }
    sums
}
