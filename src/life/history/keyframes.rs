//! Copies of the cells along the way, spaced by the time that it took to get from one to the next.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::log::{Change, Log, RevisionId, restore_universe};
use crate::life::{Engine, EngineError, Limits, Metadata, Pattern, Universe};

/// So many times the cost of a copy goes into running before the next is made.
const SPACING: u32 = 24;
const MIN_SPACING: Duration = Duration::from_micros(500);
/// More would only make thinning slow.
const MAX_KEYFRAMES: usize = 2048;
/// Before any copy has been timed, one is taken to get through so many bytes in a second.
const BYTES_PER_SECOND: f64 = 2e9;

struct Keyframe {
    revision: RevisionId,
    pattern: Arc<Pattern>,
    /// The one that had been found best, which need not be found again.
    engine: Engine,
    /// All the time spent running, when it was made.
    clock: Duration,
}

#[derive(Default)]
pub struct Keyframes {
    /// The oldest first.
    frames: Vec<Keyframe>,
    bytes: u64,
    clock: Duration,
    /// What the last copy took.
    cost: Duration,
}

/// A point of a timeline that can be reached at once.
pub struct RestorePoint {
    /// Its revision's index on the path.
    pub index: usize,
    pub generation: u128,
    pattern: Arc<Pattern>,
    engine: Option<Engine>,
}

impl RestorePoint {
    pub fn universe(&self, limits: Limits) -> Result<Universe, EngineError> {
        let mut universe = restore_universe(
            &self.pattern,
            self.generation,
            Limits { engine: limits.engine.or(self.engine), ..limits },
        )?;
        universe.force_engine(limits.engine);
        Ok(universe)
    }
}

impl Keyframes {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How long a universe should run from one keyframe to the next.
    pub fn spacing(&self, universe: &Universe) -> Duration {
        let guess = || Duration::from_secs_f64(universe.bytes() as f64 / BYTES_PER_SECOND);
        (if self.cost.is_zero() { guess() } else { self.cost } * SPACING).max(MIN_SPACING)
    }

    /// Keeps a universe that has run for `time` since it was last kept.
    pub fn add(&mut self, revision: RevisionId, universe: &Universe, time: Duration) {
        let started = Instant::now();
        let pattern = Arc::new(universe.snapshot(Metadata::default()));
        self.cost = started.elapsed();
        self.clock += time;
        self.bytes += bytes_of(&pattern);
        self.frames.push(Keyframe { revision, pattern, engine: universe.engine(), clock: self.clock });
    }

    /// The last keyframe or whole pattern of a path that does not lie after a generation.
    pub fn restore_point(&self, path: &[RevisionId], generation: u128, log: &Log) -> RestorePoint {
        let last = log.index_on_path(path, generation);
        let whole = (0..=last).rev().find_map(|index| match &log[path[index]].change {
            Change::Whole(pattern) => Some((index, log[path[index]].generation, pattern, None)),
            _ => None,
        });
        let kept = self.frames.iter().filter_map(|Keyframe { revision, pattern, engine, .. }| {
            let index = path[..=last].binary_search(revision).ok()?;
            let end = if index == last { generation } else { log[path[index + 1]].generation };
            (pattern.generation <= end).then_some((index, pattern.generation, pattern, Some(*engine)))
        });
        let (index, generation, pattern, engine) = kept
            .chain(whole)
            .max_by_key(|&(index, generation, ..)| (index, generation))
            .expect("a path begins with a whole pattern");
        RestorePoint { index, generation, pattern: pattern.clone(), engine }
    }

    /// Drops those that are missed least: first the ones off the path, and then so that the oldest gaps are about
    /// three times as long as the newest.
    pub fn thin(&mut self, room: u64, path: &[RevisionId]) {
        while self.bytes > room || self.frames.len() > MAX_KEYFRAMES {
            let clock =
                |index: usize| self.frames.get(index).map_or(self.clock, |frame| frame.clock).as_secs_f64();
            let worth = |index: usize| {
                let gap = clock(index + 1) - index.checked_sub(1).map_or(0.0, clock);
                let on_path = path.binary_search(&self.frames[index].revision).is_ok();
                gap / (1.5 * self.clock.as_secs_f64() - clock(index)) * if on_path { 1.0 } else { 0.01 }
            };
            let least = (0..self.frames.len())
                .map(|index| (worth(index), index))
                .min_by(|(a, _), (b, _)| a.total_cmp(b));
            let Some((_, index)) = least else { return };
            self.bytes -= bytes_of(&self.frames.remove(index).pattern);
        }
    }

    pub fn retain_logged(&mut self, log: &Log) {
        self.frames.retain(|frame| log.contains(frame.revision));
        self.bytes = self.frames.iter().map(|frame| bytes_of(&frame.pattern)).sum();
    }
}

fn bytes_of(pattern: &Pattern) -> u64 {
    pattern.cells.bytes() + size_of::<Pattern>() as u64
}
