//! The universe and its history, as they are shared with the thread that advances them.
//!
//! The thread works in short slices, and between two of them anyone may look. Now and then a slice runs
//! long, to collect garbage or to change engines. Frames then go on with what they saw last.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use crate::job::{Cancelled, Progress, unbroken};
use crate::life::{Credits, Halt, Universe};
use crate::seed::{Soup, Tint};

/// How long a frame waits for a slice to end.
const GLANCE: Duration = Duration::from_millis(12);

/// What belongs to a scene beside its cells.
#[derive(Clone, Default)]
pub struct Title {
    pub name: String,
    pub credits: Credits,
    /// The picture that the cells came from.
    pub tint: Option<Tint>,
    /// The seed of the soup that they came from.
    pub soup: Option<u64>,
    /// And its recipe, if nothing was added to the soup.
    pub recipe: Option<Soup>,
    /// It came in a link.
    pub is_linked: bool,
    /// Someone had worked on it before it was opened.
    pub edited: bool,
}

impl Title {
    /// The name as one line.
    pub fn plain_name(&self) -> String {
        self.name.replace(char::is_control, " ")
    }
}

pub type History = crate::life::History<Title>;

/// A point in a scene's past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    LastChange,
    Now,
}

/// A move in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Seek(u128),
    Back(u128),
    Undo,
    Redo,
}

pub struct Shared {
    /// Held while waiting for the history, so that the thread cannot take that again first.
    turnstile: Mutex<()>,
    history: Mutex<History>,
    debt: Mutex<Debt>,
    changed: AtomicBool,
    /// The last slice ended about when it should have.
    punctual: AtomicBool,
}

#[derive(Default)]
struct Debt {
    generations: u128,
    /// How often they have been forgiven. A slice pays nothing towards a debt that is newer than itself.
    stops: u64,
    /// They come before the generations.
    errands: VecDeque<Errand>,
    /// How far the errand under way has come.
    travelled: Option<f32>,
    given_up: bool,
    /// Why the last debt could not be paid.
    halt: Option<Halt>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub fn new(history: History) -> Self {
        let (turnstile, debt, punctual) = Default::default();
        Self { turnstile, history: history.into(), debt, changed: true.into(), punctual }
    }

    pub fn is_punctual(&self) -> bool {
        self.punctual.load(Relaxed)
    }

    fn take_turn(&self) -> MutexGuard<'_, History> {
        let _turn = lock(&self.turnstile);
        lock(&self.history)
    }

    fn take_turn_soon(&self) -> Option<MutexGuard<'_, History>> {
        let (deadline, mut turn) = (Instant::now() + GLANCE, None);
        while Instant::now() < deadline {
            turn = turn.or_else(|| self.turnstile.try_lock().ok());
            if let Ok(history) = self.history.try_lock() {
                return Some(history);
            }
            std::thread::sleep(Duration::from_micros(100));
        }
        None
    }

    /// Looks at the universe, once the slice under way has ended.
    pub fn read<T>(&self, look: impl FnOnce(&Universe) -> T) -> T {
        self.recall(|history| look(history.universe()))
    }

    /// Likewise at the whole history.
    pub fn recall<T>(&self, look: impl FnOnce(&History) -> T) -> T {
        unbroken(|| look(&self.take_turn()))
    }

    /// Likewise, unless the cells have been changed since some era. Work for those is as good as cancelled.
    pub fn in_era<T>(&self, era: u64, look: impl FnOnce(&History) -> T) -> Result<T, Cancelled> {
        self.recall(|history| (history.era() == era).then(|| look(history)).ok_or(Cancelled))
    }

    /// Looks at the universe, unless that would hold up the frame.
    pub fn glance<T>(&self, look: impl FnOnce(&Universe) -> T) -> Option<T> {
        self.take_turn_soon().map(|history| look(history.universe()))
    }

    pub fn glance_if_changed<T>(&self, look: impl FnOnce(&mut History) -> T) -> Option<T> {
        let mut history = self.changed.load(Relaxed).then(|| self.take_turn_soon())??;
        self.changed.store(false, Relaxed);
        Some(look(&mut history))
    }

    /// Makes a change, unless that would hold up the frame.
    pub fn edit<T>(&self, change: impl FnOnce(&mut History) -> T) -> Option<T> {
        let mut history = self.take_turn_soon()?;
        self.changed.store(true, Relaxed);
        Some(change(&mut history))
    }

    /// Likewise, once the slice under way has ended.
    pub fn write<T>(&self, change: impl FnOnce(&mut History) -> T) -> T {
        let mut history = self.take_turn();
        self.changed.store(true, Relaxed);
        unbroken(|| change(&mut history))
    }

    /// A copy of the universe as it was at some moment.
    pub fn universe_at(&self, moment: Moment, progress: &Progress) -> Result<Universe, Halt> {
        if moment == Moment::Now {
            return self.read(|universe| universe.copied(progress));
        }
        self.recall(|history| history.way_to(history.landmarks()[usize::from(moment == Moment::LastChange)]))(
            progress,
        )
    }

    /// Works off errands and owed generations for about `time`, and says whether any are left.
    pub fn work(&self, time: Duration) -> bool {
        let (mut history, mut debt) = (self.take_turn(), lock(&self.debt));
        let is_replaced = history.is_seeking() && matches!(debt.errands.front(), Some(Errand::Seek(_)));
        if std::mem::take(&mut debt.given_up) || is_replaced {
            history.stay();
        }
        let errand = debt.errands.pop_front_if(|_| history.travelled().is_none());
        debt.travelled = history.travelled().or(errand.map(|_| 0.0));
        let (generations, stops, is_travelling) = (debt.generations, debt.stops, debt.travelled.is_some());
        drop(debt);

        let (before, deadline) = (history.universe().generation(), Instant::now() + time);
        let outcome = match errand {
            Some(Errand::Seek(to)) => history.seek(to),
            Some(Errand::Back(by)) => history.seek(before.saturating_sub(by)),
            Some(Errand::Undo) => history.undo(),
            Some(Errand::Redo) => history.redo(),
            None => Ok(()),
        }
        .and_then(|()| {
            if is_travelling {
                history.travel(Some(deadline)).map(|()| 0)
            } else {
                history.advance(generations, Some(deadline))
            }
        });
        self.punctual.store(Instant::now() < deadline + GLANCE, Relaxed);
        let (now, travelled) = (history.universe().generation(), history.travelled());
        self.changed.fetch_or(now != before || is_travelling && travelled.is_none(), Relaxed);

        let mut debt = lock(&self.debt);
        debt.travelled = travelled;
        match outcome {
            // The last generation that can be counted ends a run.
            Ok(done) if debt.stops == stops => {
                debt.generations = debt.generations.saturating_sub(done).min(u128::MAX - now)
            }
            Ok(_) => {}
            Err(halt) => (debt.generations, debt.errands, debt.halt) = (0, VecDeque::new(), Some(halt)),
        }
        debt.generations > 0 || debt.travelled.is_some() || !debt.errands.is_empty()
    }

    pub fn owed(&self) -> u128 {
        lock(&self.debt).generations
    }

    /// Adds to the generations that are owed, up to `most`: what is past that is dropped, not queued.
    pub fn owe(&self, generations: u128, most: u128) {
        let mut debt = lock(&self.debt);
        debt.generations = debt.generations.saturating_add(generations).min(most);
    }

    /// Forgives the generations that are owed. Only the slice under way may still finish one.
    pub fn stop(&self) {
        let mut debt = lock(&self.debt);
        (debt.generations, debt.stops) = (0, debt.stops + 1);
    }

    /// Of several seeks in a row, as from the timeline, only the last counts.
    pub fn send(&self, errand: Errand) {
        self.stop();
        let errands = &mut lock(&self.debt).errands;
        match (errands.back_mut(), errand) {
            (Some(last @ Errand::Seek(_)), Errand::Seek(_)) => *last = errand,
            (Some(Errand::Back(all)), Errand::Back(more)) => *all = all.saturating_add(more),
            _ => errands.push_back(errand),
        }
    }

    /// How far the errands have come, if there are any.
    pub fn travelled(&self) -> Option<f32> {
        let debt = lock(&self.debt);
        debt.travelled.or(debt.errands.front().map(|_| 0.0))
    }

    /// Drops all errands.
    pub fn stay(&self) {
        let mut debt = lock(&self.debt);
        (debt.errands, debt.given_up) = (VecDeque::new(), debt.travelled.is_some());
    }

    /// Why the universe could not go on, once.
    pub fn take_halt(&self) -> Option<Halt> {
        lock(&self.debt).halt.take()
    }
}
