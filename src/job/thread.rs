//! Where there are threads, each job has one.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How long work may go on between two checks of its progress.
pub const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Whether frames are drawn while a job runs.
pub fn runs_in_background() -> bool {
    true
}

/// Runs work that holds a lock which frames need. Only a page has to do anything for that.
pub fn without_yielding<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub(super) fn yield_if_due() {}

pub(super) struct Worker<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> Worker<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    pub fn start_without_yielding(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::start(work)
    }

    pub fn poll(&mut self, deadline: Option<Instant>) -> Option<T> {
        while !self.0.as_ref()?.is_finished() {
            if deadline.is_none_or(|deadline| Instant::now() >= deadline) {
                return None;
            }
            std::thread::sleep(Duration::from_micros(100));
        }
        self.wait()
    }

    pub fn wait(&mut self) -> Option<T> {
        Some(self.0.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
