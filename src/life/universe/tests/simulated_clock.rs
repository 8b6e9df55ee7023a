//! A clock that moves only while an engine runs, by what a test says that the work costs.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use crate::life::engine::StepRequest;
use crate::life::universe::any_engine::AnyEngine;
use crate::life::universe::clock::Clock;
use crate::life::{Engine, EngineError};

/// A test fails after so many steps, rather than run without end.
const MAX_STEPS: u64 = 2_000_000;

pub struct SimulatedClock {
    /// A real time that is already past.
    origin: Instant,
    /// The seconds that an engine takes for one step of so many generations.
    cost: Box<dyn Fn(Engine, f64) -> f64>,
    steps: Cell<u64>,
    /// In the order of [`Engine::ALL`].
    time_by_engine: Cell<[Duration; 3]>,
    selected: RefCell<Vec<Engine>>,
}

impl SimulatedClock {
    pub fn new(cost: impl Fn(Engine, f64) -> f64 + 'static) -> Self {
        Self {
            origin: Instant::now(),
            cost: Box::new(cost),
            steps: Cell::default(),
            time_by_engine: Cell::default(),
            selected: RefCell::default(),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.since(self.origin).as_secs_f64()
    }

    /// The time that an engine has run, on the universe or on a copy.
    pub fn seconds_in(&self, engine: Engine) -> f64 {
        self.time_by_engine.get()[engine as usize].as_secs_f64()
    }

    /// The engines that the selector has given the universe to, one after another.
    pub fn selected(&self) -> Vec<Engine> {
        self.selected.borrow().clone()
    }

    fn charge(&self, engine: Engine, generations: u128) {
        self.steps.set(self.steps.get() + 1);
        assert!(self.steps.get() < MAX_STEPS, "the run does not end");
        let mut times = self.time_by_engine.get();
        times[engine as usize] += Duration::from_secs_f64((self.cost)(engine, generations as f64));
        self.time_by_engine.set(times);
    }
}

/// A machine so slow that the selector has decisions to make even in a short run.
impl Default for SimulatedClock {
    fn default() -> Self {
        Self::new(|engine, generations| match engine {
            Engine::HashLife => 2e-4,
            // Tiles that all sleep take any number of generations at once.
            Engine::Dense | Engine::Tiles => 1e-4 * generations.clamp(1.0, 32.0),
        })
    }
}

impl Clock for SimulatedClock {
    fn now(&self) -> Instant {
        self.origin + self.time_by_engine.get().iter().sum::<Duration>()
    }

    /// An engine looks at the real clock, so it is told to yield at a time that is past, and takes its shortest
    /// step. A deadline must be past too.
    fn run(&self, engine: &mut AnyEngine, request: &mut StepRequest) -> Result<(), EngineError> {
        if request.yield_at.is_some() {
            let mut selected = self.selected.borrow_mut();
            selected.push(engine.engine());
            selected.dedup();
        }
        loop {
            let mut step = StepRequest { yield_at: request.yield_at.map(|_| self.origin), ..*request };
            let outcome = engine.advance(&mut step);
            self.charge(engine.engine(), request.remaining - step.remaining);
            request.remaining = step.remaining;
            let is_time_up =
                request.deadline.is_some() || request.yield_at.is_some_and(|time| self.now() >= time);
            if outcome.is_err() || request.remaining == 0 || is_time_up {
                return outcome;
            }
        }
    }
}
