//! Long work that reports how far it has come and can be cancelled.

#[cfg(not(target_family = "wasm"))]
mod signal;
#[cfg_attr(target_family = "wasm", path = "fibre.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "thread.rs")]
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

#[cfg(not(target_family = "wasm"))]
pub use signal::{Signal, on_signal};
use web_time::Instant;
use worker::Worker;
pub use worker::{CHECK_INTERVAL, runs_in_background, without_yielding};

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// How far some work has come, and whether it has been cancelled. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    state: Arc<ProgressState>,
    /// It is for a part of the work, whose reports would say nothing of the whole.
    is_for_part: bool,
}

#[derive(Debug, Default)]
struct ProgressState {
    /// The bits of an `f32` from 0 to 1.
    fraction: AtomicU32,
    cancelled: AtomicBool,
    /// Whether a page may suspend the work. Work outside a [`Job`] must not be, since its caller waits for it.
    may_yield: bool,
}

impl Progress {
    /// Records that `done` of `total` units are finished, and says whether to go on.
    pub fn report(&self, done: u64, total: u64) -> Result<(), Cancelled> {
        if !self.is_for_part {
            let fraction = (done as f32 / total.max(1) as f32).min(1.0);
            self.state.fraction.store(fraction.to_bits(), Relaxed);
        }
        self.check()
    }

    /// For one of many parts of the work. It is cancelled with the whole, and its reports are ignored.
    pub fn for_part(&self) -> Self {
        Self { is_for_part: true, ..self.clone() }
    }

    /// Says whether to go on.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.state.may_yield {
            worker::yield_if_due();
        }
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Whether the work has been asked to stop. Unlike [`Progress::check`], this never yields.
    pub fn is_cancelled(&self) -> bool {
        self.state.cancelled.load(Relaxed)
    }

    /// How far the work has come, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.state.fraction.load(Relaxed))
    }

    /// Asks the work to stop at its next report.
    pub fn cancel(&self) {
        self.state.cancelled.store(true, Relaxed);
    }
}

/// Work that runs in the background, and is polled for its result. Dropping a job cancels it.
pub struct Job<T> {
    worker: Worker<T>,
    progress: Progress,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`.
    pub fn spawn(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let state = Arc::new(ProgressState { may_yield: true, ..ProgressState::default() });
        let progress = Progress { state, is_for_part: false };
        let worker_progress = progress.clone();
        Self { worker: Worker::start(move || work(&worker_progress)), progress }
    }

    /// Starts work that runs [`without_yielding`] from end to end, and which a page therefore does at once.
    pub fn spawn_without_yielding(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Progress::default();
        let worker_progress = progress.clone();
        Self { worker: Worker::start_without_yielding(move || work(&worker_progress)), progress }
    }

    /// The result, once and as soon as there is one.
    pub fn poll(&mut self) -> Option<T> {
        self.worker.poll(None)
    }

    /// Like [`Job::poll`], but waits for the result until `deadline`.
    pub fn poll_until(&mut self, deadline: Instant) -> Option<T> {
        self.worker.poll(Some(deadline))
    }

    /// Blocks until the work ends, unless it is in a page. `None` if the result has been taken already.
    pub fn wait(&mut self) -> Option<T> {
        self.worker.wait()
    }

    /// How far the work has come.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_gives_its_result_once() {
        let mut job = Job::spawn(|progress| progress.report(1, 4).map(|()| 7));
        assert_eq!(job.wait(), Some(Ok(7)));
        assert_eq!(job.progress().fraction(), 0.25);
        assert_eq!(job.poll(), None);
    }

    #[test]
    fn dropping_a_job_stops_its_work() {
        let (sender, stopped) = std::sync::mpsc::channel();
        drop(Job::spawn(move |progress| {
            while progress.check().is_ok() {
                std::thread::yield_now();
            }
            sender.send(()).unwrap();
        }));
        stopped.recv_timeout(std::time::Duration::from_secs(300)).expect("the work stops");
    }
}
