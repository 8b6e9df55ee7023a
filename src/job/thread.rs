//! Where there are threads, each job has one.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How long work may go on between two checks of its progress.
pub const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Whether frames go on while a job runs.
pub fn runs_in_background() -> bool {
    true
}

/// For work that holds a lock which frames need. Threads need no such care.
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
            deadline.filter(|&deadline| Instant::now() < deadline)?;
            std::thread::sleep(Duration::from_micros(100));
        }
        self.wait()
    }

    pub fn wait(&mut self) -> Option<T> {
        Some(self.0.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
