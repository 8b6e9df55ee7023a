//! The universe and its history, as they are shared with the thread that advances them.
//!
//! The thread works in short slices, and between two of them anyone may look. Now and then a slice runs
//! long, to collect garbage or to change engines. Frames then go on with what they saw last.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use crate::job::{Cancelled, Progress, without_yielding};
use crate::life::{EngineError, Metadata, Universe};
use crate::seed::{Soup, Tint};

/// How long a frame waits for a slice to end.
const GLANCE: Duration = Duration::from_millis(12);

/// What belongs to a scene beside its cells.
#[derive(Clone, Default)]
pub struct SceneInfo {
    pub name: String,
    pub metadata: Metadata,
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

impl SceneInfo {
    /// The name as one line.
    pub fn plain_name(&self) -> String {
        self.name.replace(char::is_control, " ")
    }
}

pub type History = crate::life::History<SceneInfo>;

/// A point in a scene's past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    LastChange,
    Now,
}

/// A move in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HistoryRequest {
    Seek(u128),
    Back(u128),
    Undo,
    Redo,
}

pub struct Runner {
    /// Held while waiting for the history, so that the thread cannot take that again first.
    turnstile: Mutex<()>,
    history: Mutex<History>,
    debt: Mutex<Pending>,
    changed: AtomicBool,
    /// The last slice ended about when it should have.
    punctual: AtomicBool,
}

#[derive(Default)]
struct Pending {
    generations: u128,
    /// How often they have been forgiven. A slice pays nothing towards a debt that is newer than itself.
    stops: u64,
    /// They come before the generations.
    errands: VecDeque<HistoryRequest>,
    /// How far the errand under way has come.
    seek_progress: Option<f32>,
    given_up: bool,
    /// Why the last debt could not be paid.
    halt: Option<EngineError>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Runner {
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
        self.read_history(|history| look(history.universe()))
    }

    /// Likewise at the whole history.
    pub fn read_history<T>(&self, look: impl FnOnce(&History) -> T) -> T {
        without_yielding(|| look(&self.take_turn()))
    }

    /// Likewise, unless the cells have been changed since some era. Work for those is as good as cancelled.
    pub fn read_revision<T>(&self, era: u64, look: impl FnOnce(&History) -> T) -> Result<T, Cancelled> {
        self.read_history(|history| (history.revision() == era).then(|| look(history)).ok_or(Cancelled))
    }

    /// Looks at the universe, unless that would hold up the frame.
    pub fn try_read<T>(&self, look: impl FnOnce(&Universe) -> T) -> Option<T> {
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
        without_yielding(|| change(&mut history))
    }

    /// A copy of the universe as it was at some moment.
    pub fn universe_at(&self, moment: Moment, progress: &Progress) -> Result<Universe, EngineError> {
        if moment == Moment::Now {
            return self.read(|universe| universe.duplicate(progress));
        }
        self.read_history(|history| {
            history.replay_to(history.landmarks()[usize::from(moment == Moment::LastChange)])
        })(progress)
    }

    /// Works off errands and owed generations for about `time`, and says whether any are left.
    pub fn work(&self, time: Duration) -> bool {
        let (mut history, mut debt) = (self.take_turn(), lock(&self.debt));
        let is_replaced =
            history.is_seeking() && matches!(debt.errands.front(), Some(HistoryRequest::Seek(_)));
        if std::mem::take(&mut debt.given_up) || is_replaced {
            history.cancel_seek();
        }
        let errand = debt.errands.pop_front_if(|_| history.seek_progress().is_none());
        debt.seek_progress = history.seek_progress().or(errand.map(|_| 0.0));
        let (generations, stops, is_travelling) =
            (debt.generations, debt.stops, debt.seek_progress.is_some());
        drop(debt);

        let (before, deadline) = (history.universe().generation(), Instant::now() + time);
        let outcome = match errand {
            Some(HistoryRequest::Seek(to)) => history.seek(to),
            Some(HistoryRequest::Back(by)) => history.seek(before.saturating_sub(by)),
            Some(HistoryRequest::Undo) => history.undo(),
            Some(HistoryRequest::Redo) => history.redo(),
            None => Ok(()),
        }
        .and_then(|()| {
            if is_travelling {
                history.continue_seek(Some(deadline)).map(|()| 0)
            } else {
                history.advance(generations, Some(deadline))
            }
        });
        self.punctual.store(Instant::now() < deadline + GLANCE, Relaxed);
        let (now, seek_progress) = (history.universe().generation(), history.seek_progress());
        self.changed.fetch_or(now != before || is_travelling && seek_progress.is_none(), Relaxed);

        let mut debt = lock(&self.debt);
        debt.seek_progress = seek_progress;
        match outcome {
            // The last generation that can be counted ends a run.
            Ok(done) if debt.stops == stops => {
                debt.generations = debt.generations.saturating_sub(done).min(u128::MAX - now)
            }
            Ok(_) => {}
            Err(halt) => (debt.generations, debt.errands, debt.halt) = (0, VecDeque::new(), Some(halt)),
        }
        debt.generations > 0 || debt.seek_progress.is_some() || !debt.errands.is_empty()
    }

    pub fn queued_generations(&self) -> u128 {
        lock(&self.debt).generations
    }

    /// Adds to the generations that are owed, up to `most`: what is past that is dropped, not queued.
    pub fn queue_generations(&self, generations: u128, most: u128) {
        let mut debt = lock(&self.debt);
        debt.generations = debt.generations.saturating_add(generations).min(most);
    }

    /// Forgives the generations that are owed. Only the slice under way may still finish one.
    pub fn stop(&self) {
        let mut debt = lock(&self.debt);
        (debt.generations, debt.stops) = (0, debt.stops + 1);
    }

    /// Of several seeks in a row, as from the timeline, only the last counts.
    pub fn send(&self, errand: HistoryRequest) {
        self.stop();
        let errands = &mut lock(&self.debt).errands;
        match (errands.back_mut(), errand) {
            (Some(last @ HistoryRequest::Seek(_)), HistoryRequest::Seek(_)) => *last = errand,
            (Some(HistoryRequest::Back(all)), HistoryRequest::Back(more)) => *all = all.saturating_add(more),
            _ => errands.push_back(errand),
        }
    }

    /// How far the errands have come, if there are any.
    pub fn seek_progress(&self) -> Option<f32> {
        let debt = lock(&self.debt);
        debt.seek_progress.or(debt.errands.front().map(|_| 0.0))
    }

    /// Drops all errands.
    pub fn cancel_seek(&self) {
        let mut debt = lock(&self.debt);
        (debt.errands, debt.given_up) = (VecDeque::new(), debt.seek_progress.is_some());
    }

    /// Why the universe could not go on, once.
    pub fn take_halt(&self) -> Option<EngineError> {
        lock(&self.debt).halt.take()
    }
}
