//! Runs a universe until it can be shown to have settled.
//!
//! It stops for a look at ever longer intervals. A look samples the population, and only if that repeats are the
//! cells themselves examined.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::cells::{Cell, listed};
use super::remains::{Hunch, Remains};
use crate::job::{BETWEEN_CHECKS, Progress};
use crate::life::{Cells, Halt, Topology, Universe};

/// The generations that are looked at, unless another limit is asked for.
pub const DEFAULT_GENERATIONS: u128 = 100_000;

/// Whoever watches a run from the side searches for this long at a time.
pub const GLIMPSE: Duration = Duration::from_millis(400);
/// And then waits so many times as long as the whole look took, so that the run hardly feels it.
pub const REST: u32 = 19;

/// From one sample to the next. Nearly all debris looks the same after so many generations.
const STRIDE: u128 = 12;
const FEWEST_SAMPLES: u128 = 8;
const MOST_SAMPLES: u128 = 4096;
/// A population that has risen by a tenth at so many looks in a row, which span a sixfold time, is growing.
const STEADY_RISES: u32 = 8;
/// Growth to this many blocks of 32 x 32 is not followed further.
const VAST: u128 = 20_000;
/// The generations that are kept, on a grid, to compare later ones with.
const MARKS: usize = 8;

/// How far an analysis may go.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// From the universe's own generation on.
    pub generations: u128,
    /// When to stop searching.
    pub deadline: Option<Instant>,
}

pub enum Found {
    Settled(Remains),
    Growing,
    Nothing,
}

struct Search<'a> {
    universe: &'a mut Universe,
    first: u128,
    last: u128,
    deadline: Option<Instant>,
    progress: &'a Progress,
    /// The looks in a row at which the population had risen.
    rises: u32,
    marks: VecDeque<(u128, Vec<Cell>)>,
}

/// Afterwards the universe is at the last generation that was looked at. Running out of memory or coordinates ends
/// the search like any other limit, and is returned beside what was found.
pub fn search(universe: &mut Universe, limits: Limits, progress: &Progress) -> (Found, Option<Halt>) {
    let (first, start) = (universe.generation(), universe.population());
    let last = first.saturating_add(limits.generations);
    let mut search = Search {
        universe,
        first,
        last,
        deadline: limits.deadline,
        progress,
        rises: 0,
        marks: VecDeque::new(),
    };
    let outcome = search.run();
    let has_grown =
        search.rises >= STEADY_RISES && search.universe.population() > start.saturating_mul(4).max(1000);
    match outcome {
        Ok(Some(remains)) => (Found::Settled(remains), None),
        _ if has_grown && Topology::finite(search.universe.topology()).is_none() => {
            (Found::Growing, outcome.err())
        }
        _ => (Found::Nothing, outcome.err()),
    }
}

/// The least period of some samples that they show at least twice.
fn period_of(samples: &[u128]) -> Option<usize> {
    (1..=(samples.len() / 2).max(1))
        .find(|&period| samples.iter().zip(samples.iter().skip(period)).all(|(a, b)| a == b))
}

impl Search<'_> {
    fn run(&mut self) -> Result<Option<Remains>, Halt> {
        let (is_bounded, mut before) = (self.universe.topology().is_some(), u128::MAX);
        loop {
            let (now, population) = (self.universe.generation(), self.universe.population());
            let has_risen = population > before.saturating_add(before / 10);
            (self.rises, before) = (if has_risen { self.rises + 1 } else { 0 }, population);
            let gap = ((now - self.first) / 4).max(2 * FEWEST_SAMPLES * STRIDE) / STRIDE * STRIDE;
            let next = now.saturating_add(gap).min(self.last);
            let is_vast = self.rises > 0 && self.universe.blocks() > VAST;
            if is_vast && self.rises >= STEADY_RISES {
                return Ok(None);
            }

            // A grid's cycle may end anywhere, so all of it is sampled.
            let count = if is_bounded {
                (next - now) / STRIDE
            } else {
                ((next - now) / STRIDE).min(gap / STRIDE * 2 / 3).min(MOST_SAMPLES)
            };
            if is_bounded && self.rises < STEADY_RISES
                || !has_risen
                || next == self.last && self.rises < STEADY_RISES
            {
                if let Some(remains) = self.look(count, is_bounded)? {
                    return Ok(Some(remains));
                }
            } else if next == self.last {
                return Ok(None);
            }
            if self.universe.generation() == self.last || !self.go_to(next)? {
                return Ok(None);
            }
        }
    }

    /// Says whether there was time to get there.
    fn go_to(&mut self, generation: u128) -> Result<bool, Halt> {
        while self.universe.generation() < generation {
            let (now, left) = (Instant::now(), generation - self.universe.generation());
            if self.deadline.is_some_and(|deadline| now >= deadline) {
                return Ok(false);
            }
            let done = (self.universe.generation() - self.first) as f64 / (self.last - self.first) as f64;
            self.progress.report((done * 1e6) as u64, 1_000_000)?;
            self.universe.advance(left, Some(now + BETWEEN_CHECKS))?;
        }
        Ok(true)
    }

    fn look(&mut self, count: u128, is_bounded: bool) -> Result<Option<Remains>, Halt> {
        if is_bounded {
            self.marks.truncate(MARKS - 1);
            // A generation that is too large to keep may yet thin out.
            listed(self.universe)
                .into_iter()
                .for_each(|cells| self.marks.push_front((self.universe.generation(), cells)));
        }
        let mut samples = VecDeque::from([self.universe.population()]);
        for _ in 0..count {
            if !self.go_to(self.universe.generation() + STRIDE)? {
                return Ok(None);
            }
            if samples.len() as u128 > MOST_SAMPLES {
                samples.pop_front();
            }
            samples.push_back(self.universe.population());
            if let Some(length) = self.cycle(samples[samples.len() - 1])? {
                return Remains::on_cycle(self.universe, length, self.progress).map(Some);
            }
        }
        // One sample suggests nothing, though at the outset it may be all that the limit allows.
        if count == 0 && self.universe.generation() > self.first {
            return Ok(None);
        }
        let Some(period) = period_of(samples.make_contiguous()).map(|period| period as u128 * STRIDE) else {
            return Ok(None);
        };
        let examine = match self.universe.topology() {
            None => Remains::on_plane,
            Some(grid) if grid.endless().contains(&true) => Remains::on_tube,
            Some(_) => Remains::on_open_torus,
        };
        examine(
            self.universe,
            Hunch { period, effort: (self.universe.generation() - self.first) / 8 },
            self.progress,
        )
    }

    /// How long ago the cells were just the same, if they are those of a mark.
    fn cycle(&self, population: u128) -> Result<Option<u128>, Halt> {
        let alike = || self.marks.iter().filter(|(_, cells)| cells.len() as u128 == population);
        // A few cells tell most generations apart.
        let is_likely = |cells: &[Cell]| {
            cells.iter().step_by(cells.len() / 64 + 1).all(|&(y, x, state)| self.universe.cell(x, y) == state)
        };
        if !alike().any(|(_, cells)| is_likely(cells)) {
            return Ok(None);
        }
        let now = listed(self.universe)?;
        Ok(alike()
            .find(|(_, cells)| *cells == now)
            .map(|(generation, _)| self.universe.generation() - generation))
    }
}
