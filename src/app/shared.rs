//! The universe, as it is shared with the thread that advances it.
//!
//! The thread works in short slices, and between two of them anyone may look. Now and then a slice runs
//! long, to collect garbage or to change engines. Frames then go on with what they saw last.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::job::Progress;
use crate::life::{Halt, Pattern, Universe};

/// How long a frame waits for a slice to end.
const GLANCE: Duration = Duration::from_millis(12);

/// A larger universe is not copied after every change.
const LARGEST_COPIED: u64 = 32 << 20;

/// A point in a scene's past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    LastChange,
    Now,
}

pub struct Shared {
    /// Held while waiting for the universe, so that the thread cannot take that again first.
    turnstile: Mutex<()>,
    universe: Mutex<Universe>,
    debt: Mutex<Debt>,
    changed: AtomicBool,
    /// The last slice ended about when it should have.
    punctual: AtomicBool,
    /// The cells as they were before they first ran. `None` until then.
    start: Mutex<Option<Arc<Pattern>>>,
    last_change: Mutex<LastChange>,
}

#[derive(Clone, Default)]
enum LastChange {
    #[default]
    None,
    /// The universe has not run since.
    Fresh,
    Kept(Arc<Pattern>),
}

#[derive(Clone, Default)]
struct Debt {
    generations: u128,
    /// How often it has been forgiven. A slice pays nothing towards a debt that is newer than itself.
    stops: u64,
    /// Why the last one could not be paid.
    halt: Option<Halt>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub fn new(universe: Universe, start: Option<Arc<Pattern>>) -> Self {
        let (turnstile, debt, punctual, last_change) = Default::default();
        Self {
            turnstile,
            universe: universe.into(),
            debt,
            changed: true.into(),
            punctual,
            start: start.into(),
            last_change,
        }
    }

    pub fn start(&self) -> Option<Arc<Pattern>> {
        lock(&self.start).clone()
    }

    pub fn is_punctual(&self) -> bool {
        self.punctual.load(Relaxed)
    }

    fn take_turn(&self) -> MutexGuard<'_, Universe> {
        let _turn = lock(&self.turnstile);
        lock(&self.universe)
    }

    /// Looks at the universe, once the slice under way has ended.
    pub fn read<T>(&self, look: impl FnOnce(&Universe) -> T) -> T {
        look(&self.take_turn())
    }

    /// Changes the universe, unless that would hold up the frame. Until it has run, that changes its start too.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Universe) -> T) -> Option<T> {
        self.take_turn_soon().map(|universe| self.change(universe, change))
    }

    /// Likewise, once the slice under way has ended.
    pub fn write<T>(&self, change: impl FnOnce(&mut Universe) -> T) -> T {
        self.change(self.take_turn(), change)
    }

    fn change<T>(&self, mut universe: MutexGuard<Universe>, change: impl FnOnce(&mut Universe) -> T) -> T {
        self.changed.store(true, Relaxed);
        let mut start = lock(&self.start);
        start.take_if(|start| start.generation == universe.generation());
        *lock(&self.last_change) = if start.is_some() { LastChange::Fresh } else { LastChange::None };
        drop(start);
        change(&mut universe)
    }

    /// Whether it has been changed after it began to run.
    pub fn has_been_changed(&self) -> bool {
        !matches!(*lock(&self.last_change), LastChange::None)
    }

    /// A copy of the universe with the cells of some moment, under the present rule and on the present grid.
    pub fn universe_at(&self, moment: Moment, progress: &Progress) -> Result<Universe, Halt> {
        let now = self.take_turn();
        let last_change = lock(&self.last_change).clone();
        let then = match (moment, last_change) {
            (Moment::Start, _) | (Moment::LastChange, LastChange::None) => self.start(),
            (Moment::LastChange, LastChange::Kept(pattern)) => Some(pattern),
            _ => None,
        };
        let Some(then) = then else { return now.copied(progress) };
        let (rule, topology, resources) = (now.rule(), now.topology(), now.resources());
        drop(now);
        Ok(Universe::new(&Pattern { rule, topology, ..then.with_cells(&then.cells) }, resources, progress)?.0)
    }

    /// Looks at the universe, unless that would hold up the frame.
    pub fn glance<T>(&self, look: impl FnOnce(&Universe) -> T) -> Option<T> {
        self.take_turn_soon().map(|universe| look(&universe))
    }

    fn take_turn_soon(&self) -> Option<MutexGuard<'_, Universe>> {
        let (deadline, mut turn) = (Instant::now() + GLANCE, None);
        while Instant::now() < deadline {
            turn = turn.or_else(|| self.turnstile.try_lock().ok());
            if let Ok(universe) = self.universe.try_lock() {
                return Some(universe);
            }
            std::thread::sleep(Duration::from_micros(100));
        }
        None
    }

    pub fn glance_if_changed<T>(&self, look: impl FnOnce(&Universe) -> T) -> Option<T> {
        let look = |universe: &Universe| {
            self.changed.store(false, Relaxed);
            look(universe)
        };
        self.changed.load(Relaxed).then(|| self.glance(look))?
    }

    /// Works off owed generations for about `time`, and says whether any are left.
    pub fn work(&self, time: Duration) -> bool {
        let mut universe = self.take_turn();
        let (Debt { generations, stops, .. }, before) = (lock(&self.debt).clone(), universe.generation());
        if generations > 0 && self.start().is_none() {
            let start = Arc::new(universe.snapshot(Default::default()));
            *lock(&self.start) = Some(start);
        }
        if generations > 0 && matches!(*lock(&self.last_change), LastChange::Fresh) {
            let kept =
                (universe.bytes() <= LARGEST_COPIED).then(|| Arc::new(universe.snapshot(Default::default())));
            *lock(&self.last_change) = kept.map_or(LastChange::None, LastChange::Kept);
        }
        let deadline = Instant::now() + time;
        let outcome = universe.advance(generations, Some(deadline));
        self.punctual.store(Instant::now() < deadline + GLANCE, Relaxed);
        self.changed.fetch_or(universe.generation() > before, Relaxed);
        let mut debt = lock(&self.debt);
        match outcome {
            // The last generation that can be counted ends a run.
            Ok(done) if debt.stops == stops => {
                debt.generations = debt.generations.saturating_sub(done).min(u128::MAX - before - done)
            }
            Ok(_) => {}
            Err(halt) => (debt.generations, debt.halt) = (0, Some(halt)),
        }
        debt.generations > 0
    }

    pub fn owed(&self) -> u128 {
        lock(&self.debt).generations
    }

    /// Adds to the generations that are owed, up to `most`: what is past that is dropped, not queued.
    pub fn owe(&self, generations: u128, most: u128) {
        let mut debt = lock(&self.debt);
        debt.generations = debt.generations.saturating_add(generations).min(most);
    }

    /// Forgives what is owed. Only the slice under way may still finish a generation.
    pub fn stop(&self) {
        let mut debt = lock(&self.debt);
        (debt.generations, debt.stops) = (0, debt.stops + 1);
    }

    /// Why the universe could not go on, once.
    pub fn take_halt(&self) -> Option<Halt> {
        lock(&self.debt).halt.take()
    }
}
