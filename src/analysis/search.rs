//! Runs a universe until it can be shown to have settled.
//!
//! It stops for a check at ever longer intervals. A check samples the population, and only if that repeats are
//! the cells themselves examined.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::ash::{Ash, PeriodGuess};
use super::cells::{Cell, try_list_cells};
use crate::job::{CHECK_INTERVAL, Progress};
use crate::life::{Cells, EngineError, Topology, Universe};

/// The generations that are searched, unless another limit is asked for.
pub const DEFAULT_GENERATIONS: u128 = 100_000;

/// An analysis in the background of a run searches for this long at a time.
pub const BACKGROUND_SEARCH_TIME: Duration = Duration::from_millis(400);
/// A background analysis pauses for this many times as long as it worked, so that it hardly slows the run.
pub const BACKGROUND_PAUSE_FACTOR: u32 = 19;

/// The generations from one sample to the next. Nearly all ash looks the same after this many.
const SAMPLE_INTERVAL: u128 = 12;
const MIN_SAMPLES: u128 = 8;
const MAX_SAMPLES: u128 = 4096;
/// A population that has risen by a tenth at this many checks in a row, which span a sixfold time, is growing.
const RISES_FOR_GROWTH: u32 = 8;
/// Growth to this many blocks of 32 x 32 is not followed further.
const MAX_GROWING_BLOCKS: u128 = 20_000;
/// The generations that are kept, on a grid, to compare later ones with.
const MAX_SNAPSHOTS: usize = 8;

/// How far an analysis may go.
#[derive(Clone, Copy, Debug)]
pub struct SearchLimits {
    /// The most generations to search, from the universe's own generation on.
    pub generations: u128,
    /// When to stop searching.
    pub deadline: Option<Instant>,
}

pub enum SearchOutcome {
    Settled(Ash),
    Growing,
    Unknown,
}

struct Search<'a> {
    universe: &'a mut Universe,
    first_generation: u128,
    last_generation: u128,
    deadline: Option<Instant>,
    progress: &'a Progress,
    /// The checks in a row at which the population had risen.
    consecutive_rises: u32,
    /// The latest first.
    snapshots: VecDeque<Snapshot>,
}

struct Snapshot {
    generation: u128,
    cells: Vec<Cell>,
}

/// Searches for a settled state, and leaves the universe at the last generation that was reached. Running out of
/// memory or coordinates ends the search like any other limit, and is returned beside the outcome.
pub fn search(
    universe: &mut Universe,
    search_limits: SearchLimits,
    progress: &Progress,
) -> (SearchOutcome, Option<EngineError>) {
    let first_generation = universe.generation();
    let first_population = universe.population();
    let last_generation = first_generation.saturating_add(search_limits.generations);
    let mut search = Search {
        universe,
        first_generation,
        last_generation,
        deadline: search_limits.deadline,
        progress,
        consecutive_rises: 0,
        snapshots: VecDeque::new(),
    };
    let outcome = search.run();
    let has_grown = search.consecutive_rises >= RISES_FOR_GROWTH
        && search.universe.population() > first_population.saturating_mul(4).max(1000);
    match outcome {
        Ok(Some(ash)) => (SearchOutcome::Settled(ash), None),
        _ if has_grown && Topology::finite_rect(search.universe.topology()).is_none() => {
            (SearchOutcome::Growing, outcome.err())
        }
        _ => (SearchOutcome::Unknown, outcome.err()),
    }
}

/// The least period of some samples that they show at least twice.
fn shortest_period(samples: &[u128]) -> Option<usize> {
    (1..=(samples.len() / 2).max(1))
        .find(|&period| samples.iter().zip(samples.iter().skip(period)).all(|(a, b)| a == b))
}

impl Search<'_> {
    fn run(&mut self) -> Result<Option<Ash>, EngineError> {
        let is_bounded = self.universe.topology().is_some();
        let mut previous_population = u128::MAX;
        loop {
            let now = self.universe.generation();
            let population = self.universe.population();
            let has_risen = population > previous_population.saturating_add(previous_population / 10);
            self.consecutive_rises = if has_risen { self.consecutive_rises + 1 } else { 0 };
            previous_population = population;
            let gap = ((now - self.first_generation) / 4).max(2 * MIN_SAMPLES * SAMPLE_INTERVAL)
                / SAMPLE_INTERVAL
                * SAMPLE_INTERVAL;
            let next = now.saturating_add(gap).min(self.last_generation);
            let is_too_large = self.consecutive_rises > 0 && self.universe.block_count() > MAX_GROWING_BLOCKS;
            if is_too_large && self.consecutive_rises >= RISES_FOR_GROWTH {
                return Ok(None);
            }

            // A grid's cycle may end anywhere, so all of it is sampled.
            let sample_count = if is_bounded {
                (next - now) / SAMPLE_INTERVAL
            } else {
                ((next - now) / SAMPLE_INTERVAL).min(gap / SAMPLE_INTERVAL * 2 / 3).min(MAX_SAMPLES)
            };
            let is_growing = self.consecutive_rises >= RISES_FOR_GROWTH;
            if !has_risen || !is_growing && (is_bounded || next == self.last_generation) {
                if let Some(ash) = self.check_settled(sample_count, is_bounded)? {
                    return Ok(Some(ash));
                }
            } else if next == self.last_generation {
                return Ok(None);
            }
            if self.universe.generation() == self.last_generation {
                return Ok(None);
            }
            let has_arrived = self.advance_to(next)?;
            if !has_arrived {
                return Ok(None);
            }
        }
    }

    /// Returns whether the generation was reached before the deadline.
    fn advance_to(&mut self, generation: u128) -> Result<bool, EngineError> {
        while self.universe.generation() < generation {
            let now = Instant::now();
            let left = generation - self.universe.generation();
            if self.deadline.is_some_and(|deadline| now >= deadline) {
                return Ok(false);
            }
            let done = (self.universe.generation() - self.first_generation) as f64
                / (self.last_generation - self.first_generation) as f64;
            self.progress.report((done * 1e6) as u64, 1_000_000)?;
            self.universe.advance(left, Some(now + CHECK_INTERVAL))?;
        }
        Ok(true)
    }

    /// Takes `sample_count` samples of the population, and examines the cells if those repeat.
    fn check_settled(&mut self, sample_count: u128, is_bounded: bool) -> Result<Option<Ash>, EngineError> {
        if is_bounded {
            self.snapshots.truncate(MAX_SNAPSHOTS - 1);
            // A generation that is too large to keep may yet thin out.
            if let Ok(cells) = try_list_cells(self.universe) {
                self.snapshots.push_front(Snapshot { generation: self.universe.generation(), cells });
            }
        }
        let mut samples = VecDeque::from([self.universe.population()]);
        for _ in 0..sample_count {
            let has_arrived = self.advance_to(self.universe.generation() + SAMPLE_INTERVAL)?;
            if !has_arrived {
                return Ok(None);
            }
            if samples.len() as u128 > MAX_SAMPLES {
                samples.pop_front();
            }
            samples.push_back(self.universe.population());
            if let Some(length) = self.cycle_length(samples[samples.len() - 1])? {
                return Ash::on_cycle(self.universe, length, self.progress).map(Some);
            }
        }
        // One sample suggests nothing, though at the start it may be all that the limit allows.
        if sample_count == 0 && self.universe.generation() > self.first_generation {
            return Ok(None);
        }
        let Some(period) =
            shortest_period(samples.make_contiguous()).map(|period| period as u128 * SAMPLE_INTERVAL)
        else {
            return Ok(None);
        };
        let examine = match self.universe.topology() {
            None => Ash::on_plane,
            Some(grid) if grid.endless_axes().contains(&true) => Ash::on_tube,
            Some(_) => Ash::on_sparse_torus,
        };
        examine(
            self.universe,
            PeriodGuess { period, max_window: (self.universe.generation() - self.first_generation) / 8 },
            self.progress,
        )
    }

    /// How long ago the cells were just the same, if they are those of a snapshot.
    fn cycle_length(&self, population: u128) -> Result<Option<u128>, EngineError> {
        let candidates =
            || self.snapshots.iter().filter(|snapshot| snapshot.cells.len() as u128 == population);
        // A few cells tell most generations apart.
        let is_likely = |cells: &[Cell]| {
            cells.iter().step_by(cells.len() / 64 + 1).all(|&(y, x, state)| self.universe.cell(x, y) == state)
        };
        if !candidates().any(|snapshot| is_likely(&snapshot.cells)) {
            return Ok(None);
        }
        let now = try_list_cells(self.universe)?;
        Ok(candidates()
            .find(|snapshot| snapshot.cells == now)
            .map(|snapshot| self.universe.generation() - snapshot.generation))
    }
}
