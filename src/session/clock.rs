//! The time, which a test can set by hand.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

/// Tells the time since it was made. Clones tell the same time.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Duration + Send + Sync>);

impl Clock {
    pub fn system() -> Self {
        let start = Instant::now();
        Self(Arc::new(move || start.elapsed()))
    }

    pub fn now(&self) -> Duration {
        self.0()
    }
}

/// Time that stands still until it is advanced.
#[cfg(test)]
#[derive(Clone, Default)]
pub struct ManualClock(Arc<std::sync::Mutex<Duration>>);

#[cfg(test)]
impl ManualClock {
    pub fn advance(&self, time: Duration) {
        *self.0.lock().unwrap() += time;
    }

    pub fn clock(&self) -> Clock {
        let now = self.0.clone();
        Clock(Arc::new(move || *now.lock().unwrap()))
    }
}
