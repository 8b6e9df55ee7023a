//! A page without special headers has one thread, so jobs take turns with its frames.
//!
//! `web/page/jobs.js` runs each on a stack of its own, and suspends it whenever it checks its progress after its
//! time is up. In a browser that cannot switch stacks, a job runs to its end.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_time::Instant;

/// How long work may go on between two checks of its progress.
pub const CHECK_INTERVAL: Duration = Duration::from_millis(5);

thread_local! {
    static QUEUE: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    /// When the running job's time slice ends. `None` while no job may be suspended.
    static SLICE_DEADLINE: Cell<Option<Instant>> = Cell::default();
}

#[wasm_bindgen(raw_module = "./jobs.js")]
extern "C" {
    fn enlist();
    /// Whether frames are drawn while a job runs.
    #[wasm_bindgen(js_name = canPause)]
    pub fn runs_in_background() -> bool;
}

/// Declared without wasm-bindgen, whose JavaScript wrapper could not be suspended.
#[allow(unsafe_code, reason = "only a declaration, of a function that takes and gives nothing")]
mod raw {
    #[link(wasm_import_module = "./jobs.js")]
    unsafe extern "C" {
        pub safe fn pause();
    }
}

fn begin_time_slice() {
    SLICE_DEADLINE.set(runs_in_background().then(|| Instant::now() + CHECK_INTERVAL));
}

/// The page calls this once for each job that was enlisted.
#[wasm_bindgen]
pub fn run_job() {
    begin_time_slice();
    if let Some(work) = QUEUE.with_borrow_mut(VecDeque::pop_front) {
        work();
    }
    SLICE_DEADLINE.set(None);
}

/// Runs work without suspending it. That is for work that holds a lock which frames need: they could not wait for it.
pub fn without_yielding<T>(work: impl FnOnce() -> T) -> T {
    let deadline = SLICE_DEADLINE.take();
    let outcome = work();
    SLICE_DEADLINE.set(deadline);
    outcome
}

pub(super) fn yield_if_due() {
    if SLICE_DEADLINE.get().is_some_and(|end| Instant::now() >= end) {
        SLICE_DEADLINE.set(None);
        raw::pause();
        begin_time_slice();
    }
}

pub(super) struct Worker<T>(Arc<Mutex<Option<T>>>);

impl<T: 'static> Worker<T> {
    pub fn start(work: impl FnOnce() -> T + 'static) -> Self {
        let outcome = Arc::new(Mutex::new(None));
        let shared_outcome = outcome.clone();
        let work = move || {
            let done = work();
            if let Ok(mut place) = shared_outcome.lock() {
                *place = Some(done);
            }
        };
        QUEUE.with_borrow_mut(|waiting| waiting.push_back(Box::new(work)));
        enlist();
        Self(outcome)
    }

    pub fn start_without_yielding(work: impl FnOnce() -> T) -> Self {
        Self(Arc::new(Mutex::new(Some(without_yielding(work)))))
    }

    /// Nothing happens while the only thread waits, so it never does.
    pub fn poll(&mut self, _deadline: Option<Instant>) -> Option<T> {
        self.wait()
    }

    pub fn wait(&mut self) -> Option<T> {
        self.0.lock().ok()?.take()
    }
}
