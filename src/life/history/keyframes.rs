//! Copies of the cells along the way, spaced by the time that it took to get from one to the next.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::log::{Cause, Id, Log, revived};
use crate::life::{Credits, Engine, Halt, Pattern, Resources, Universe};

/// So many times the cost of a copy goes into running before the next is made.
const SPACING: u32 = 24;
const CLOSEST: Duration = Duration::from_micros(500);
/// More would only make thinning slow.
const MOST: usize = 2048;
/// Before any copy has been timed, one is taken to get through so many bytes in a second.
const BYTES_A_SECOND: f64 = 2e9;

struct Keyframe {
    era: Id,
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
pub struct Base {
    /// Its era's place on the path.
    pub place: usize,
    pub generation: u128,
    pattern: Arc<Pattern>,
    engine: Option<Engine>,
}

impl Base {
    pub fn universe(&self, resources: Resources) -> Result<Universe, Halt> {
        let mut universe = revived(
            &self.pattern,
            self.generation,
            Resources { engine: resources.engine.or(self.engine), ..resources },
        )?;
        universe.keep_to(resources.engine);
        Ok(universe)
    }
}

impl Keyframes {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How long a universe should run from one keyframe to the next.
    pub fn spacing(&self, universe: &Universe) -> Duration {
        let guess = || Duration::from_secs_f64(universe.bytes() as f64 / BYTES_A_SECOND);
        (if self.cost.is_zero() { guess() } else { self.cost } * SPACING).max(CLOSEST)
    }

    /// Keeps a universe that has run for `time` since it was last kept.
    pub fn keep(&mut self, era: Id, universe: &Universe, time: Duration) {
        let began = Instant::now();
        let pattern = Arc::new(universe.snapshot(Credits::default()));
        (self.clock, self.bytes, self.cost) =
            (self.clock + time, self.bytes + bytes_of(&pattern), began.elapsed());
        self.frames.push(Keyframe { era, pattern, engine: universe.engine(), clock: self.clock });
    }

    /// The last keyframe or whole pattern of a path that does not lie after a generation.
    pub fn base<S>(&self, path: &[Id], generation: u128, log: &Log<S>) -> Base {
        let last = log.place_of(path, generation);
        let whole = (0..=last).rev().find_map(|place| match &log[path[place]].cause {
            Cause::Whole(pattern) => Some((place, log[path[place]].at, pattern, None)),
            _ => None,
        });
        let kept = self.frames.iter().filter_map(|Keyframe { era, pattern, engine, .. }| {
            let place = path[..=last].binary_search(era).ok()?;
            let end = if place == last { generation } else { log[path[place + 1]].at };
            (pattern.generation <= end).then_some((place, pattern.generation, pattern, Some(*engine)))
        });
        let (place, generation, pattern, engine) = kept
            .chain(whole)
            .max_by_key(|base| (base.0, base.1))
            .expect("a path begins with a whole pattern");
        Base { place, generation, pattern: pattern.clone(), engine }
    }

    /// Drops those that are missed least: first the ones off the path, and then so that the oldest gaps are about
    /// three times as long as the newest.
    pub fn thin(&mut self, room: u64, path: &[Id]) {
        while self.bytes > room || self.frames.len() > MOST {
            let clock =
                |index: usize| self.frames.get(index).map_or(self.clock, |frame| frame.clock).as_secs_f64();
            let worth = |index: usize| {
                let gap = clock(index + 1) - index.checked_sub(1).map_or(0.0, clock);
                let on_path = path.binary_search(&self.frames[index].era).is_ok();
                gap / (1.5 * self.clock.as_secs_f64() - clock(index)) * if on_path { 1.0 } else { 0.01 }
            };
            let least =
                (0..self.frames.len()).map(|index| (worth(index), index)).min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, index)) = least else { return };
            self.bytes -= bytes_of(&self.frames.remove(index).pattern);
        }
    }

    pub fn keep_those_of<S>(&mut self, log: &Log<S>) {
        self.frames.retain(|frame| log.has(frame.era));
        self.bytes = self.frames.iter().map(|frame| bytes_of(&frame.pattern)).sum();
    }
}

fn bytes_of(pattern: &Pattern) -> u64 {
    pattern.cells.bytes() + size_of::<Pattern>() as u64
}
