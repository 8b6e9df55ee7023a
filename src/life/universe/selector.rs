//! Chooses the engine while a universe runs, by measuring.
//!
//! The two steppers, the dense engine and the tiles, show their pace (seconds a generation) within a few
//! generations, so now and then the other one is probed: timed on a copy. HashLife starts slowly and may then
//! outrun both by any factor, so it gets the universe on trial, and keeps it until it has fallen too far behind
//! its baseline, the best of the others.
//! Either way, what may be lost is a small share of the time that the run takes.

use std::time::Duration;

use super::any_engine::{AnyEngine, EngineConfig};
use super::clock::Clock;
use crate::life::engine::StepRequest;
use crate::life::{Cells, Engine, Topology};

/// The share of a run's time that may go to timing copies.
const PROBING_SHARE: f64 = 0.04;
/// The share that HashLife may fall behind by. A construction repeats only after a whole period, which is worth
/// waiting for; a soup that is still thinning out does not repeat at all.
const HASHLIFE_SHARE: f64 = 0.2;
const HASHLIFE_SHARE_WHILE_THINNING: f64 = 0.03;
/// However long the run, HashLife may lose at most this many seconds and this share of the time so far.
const MAX_HASHLIFE_LOSS_SECONDS: f64 = 1.0;
const MAX_HASHLIFE_LOSS_SHARE: f64 = 0.3;
/// The other stepper takes over if it needs less than this share of the time.
const SWITCH_RATIO: f64 = 0.8;
/// On the plane a box only grows while its soup only thins, so the dense engine must gain much more.
const SWITCH_RATIO_TO_DENSE_ON_PLANE: f64 = 0.25;
const PACE_SAMPLES: usize = 3;
/// Work that is over in fewer seconds than this is not worth a change of engine.
const NEGLIGIBLE_SECONDS: f64 = 0.002;
/// Rough times in seconds. They decide only what is worth measuring.
const SECONDS_TO_MOVE_BLOCK: f64 = 1e-6;
const SECONDS_TO_STEP_QUIET_BLOCK: f64 = 4e-9;
const SECONDS_TO_STEP_DENSE_BYTE: f64 = 30e-12;
const SECONDS_TO_STEP_INTRICATE_BLOCK: f64 = 100e-9;
/// Counts as part of a change of engine, until the steppers have found their program for an intricate rule.
const PROGRAM_SECONDS: f64 = 0.001;
/// Under an intricate rule, a first run of so many generations of so few blocks begins in HashLife.
const MIN_INTRICATE_GENERATIONS: u128 = 1024;
const MAX_INTRICATE_BLOCKS: u128 = 512;
/// A bounded grid promises to need little beyond its two bits a cell, so its tiles may take only this much.
const MAX_EXTRA_TILE_BYTES: u64 = 16 << 20;

/// One uninterrupted run of the active engine.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    /// The generations that were still to be done when it began.
    pub asked: u128,
    pub done: u128,
    pub time: Duration,
}

/// What a decision is about, and what it measures with.
struct Context<'a, C> {
    active: &'a AnyEngine,
    config: &'a EngineConfig,
    clock: &'a C,
    /// The generations that the caller still wants.
    asked: f64,
}

/// Generations done in some time.
#[derive(Clone, Copy, Debug, Default)]
struct Timing {
    seconds: f64,
    generations: f64,
}

impl Timing {
    fn add(&mut self, other: Timing) {
        self.seconds += other.seconds;
        self.generations += other.generations;
    }

    /// Seconds a generation.
    fn pace(self) -> f64 {
        self.seconds / self.generations
    }
}

#[derive(Debug, Default)]
pub(super) struct EngineSelector {
    /// All the time spent advancing.
    spent: f64,
    /// Since the last decision.
    recent: Timing,
    /// The engine's pace at its last few decisions. The best of them counts: a slow one was cold, or interrupted.
    paces: Vec<f64>,
    /// Since HashLife was last ahead of its baseline.
    behind: Timing,
    /// HashLife has been ahead since it took over, or is expected to be.
    has_led: bool,
    /// The engine that HashLife has to beat.
    baseline: Option<Baseline>,
    lost_to_probes: f64,
    lost_to_hashlife: f64,
    /// When to count the blocks again, and when to time another engine again, in time spent.
    next_count: f64,
    next_probe: f64,
    blocks: f64,
    /// By what share the blocks grew between the last two counts.
    growth: f64,
    population: f64,
    /// A large population fell between the last two counts.
    is_thinning: bool,
    /// HashLife has had the universe from the start under an intricate rule, and no stepper has been timed yet.
    lacks_program: bool,
}

#[derive(Clone, Copy, Debug)]
struct Baseline {
    engine: Engine,
    pace: f64,
    /// The pace was measured on much the same cells: HashLife has not been ahead since.
    is_fresh: bool,
}

impl EngineSelector {
    /// For a universe that starts in `active`. HashLife is trusted with a pattern that is made of repeated parts:
    /// its first step may be the whole run, and shows no progress until it ends.
    pub fn new(active: &AnyEngine) -> Self {
        let has_led = matches!(active, AnyEngine::HashLife(hashlife) if hashlife.tree.is_repetitive());
        Self { has_led, ..Self::default() }
    }

    /// The engine to begin a run with. Under an intricate rule, HashLife's small leaves are about as quick as the tiles
    /// even on a small pattern that never repeats, and they need no program.
    pub fn select_first(&mut self, active: &AnyEngine, config: &EngineConfig, asked: u128) -> Engine {
        let suits_hashlife = self.spent == 0.0
            && asked >= MIN_INTRICATE_GENERATIONS
            && config.topology.is_none()
            && config.has_intricate_rule()
            && (active.engine() == Engine::HashLife || active.block_count() <= MAX_INTRICATE_BLOCKS);
        self.lacks_program |= suits_hashlife;
        if suits_hashlife { Engine::HashLife } else { active.engine() }
    }

    /// How long to run before the next decision.
    pub fn slice_duration(&self) -> Duration {
        Duration::from_secs_f64((self.spent / 16.0).clamp(0.0002, 0.04))
    }

    /// Takes note of a slice, and names the engine to go on with.
    pub fn select(
        &mut self,
        active: &AnyEngine,
        config: &EngineConfig,
        Slice { asked, done, time }: Slice,
        clock: &impl Clock,
    ) -> Engine {
        let slice_seconds = self.slice_duration().as_secs_f64();
        let asked = asked as f64;
        self.spent += time.as_secs_f64();
        self.recent.add(Timing { seconds: time.as_secs_f64(), generations: done as f64 });
        let pending = if let AnyEngine::HashLife(hashlife) = active {
            hashlife.pending_generations() as f64
        } else {
            0.0
        };
        if self.recent.seconds < slice_seconds || self.recent.generations + pending == 0.0 {
            return active.engine();
        }
        let recent = std::mem::take(&mut self.recent);
        self.paces.insert(0, recent.pace());
        self.paces.truncate(PACE_SAMPLES);
        let pace = self.paces.iter().copied().fold(f64::INFINITY, f64::min);
        if active.engine() != Engine::HashLife
            && (self.paces.len() < PACE_SAMPLES || asked * pace < NEGLIGIBLE_SECONDS)
        {
            return active.engine();
        }
        if self.spent >= self.next_count {
            self.count_cells(active, clock);
        }
        let context = Context { active, config, clock, asked };
        let next = match active.engine() {
            Engine::HashLife => self.select_from_hashlife(&context, recent, pending),
            _ => self.select_from_stepper(&context, pace),
        };
        if next != active.engine() {
            self.paces.clear();
        }
        next
    }

    /// Finds out how large the pattern is, and whether it grows or thins out.
    fn count_cells(&mut self, active: &AnyEngine, clock: &impl Clock) {
        let began = clock.now();
        let blocks = active.block_count() as f64;
        self.growth = if self.blocks > 0.0 { (blocks / self.blocks - 1.0).clamp(0.0, 1.0) } else { 0.0 };
        self.blocks = blocks;
        let population = active.population() as f64;
        self.is_thinning =
            population > 2000.0 && (self.population == 0.0 || population < 0.98 * self.population);
        self.population = population;
        let cost = clock.since(began).as_secs_f64();
        self.next_count = self.spent + (self.spent / 2.0).min(2.0).max(100.0 * cost);
    }

    /// The time that a change of engine takes.
    fn switch_cost(&self) -> f64 {
        self.blocks * SECONDS_TO_MOVE_BLOCK + if self.lacks_program { PROGRAM_SECONDS } else { 0.0 }
    }

    /// What HashLife may still lose, if the others would need `ahead` seconds more at their present pace.
    fn hashlife_allowance(&self, ahead: f64) -> f64 {
        let whole = self.spent + ahead * (1.0 + 8.0 * self.growth);
        let share = if self.is_thinning { HASHLIFE_SHARE_WHILE_THINNING } else { HASHLIFE_SHARE };
        (share * whole).min(MAX_HASHLIFE_LOSS_SECONDS + MAX_HASHLIFE_LOSS_SHARE * self.spent)
            - self.lost_to_hashlife
    }

    /// Whether there is time for a probe, if the run has `ahead` seconds to go.
    fn may_probe(&self, ahead: f64) -> bool {
        let cost = 2.0 * self.switch_cost();
        // While a soup thins out, the answer would soon be out of date.
        let worth = if self.is_thinning && self.baseline.is_none() { 30.0 } else { 4.0 } * cost;
        self.spent > self.next_probe.max(worth)
            && self.lost_to_probes + cost < PROBING_SHARE * (self.spent + ahead)
    }

    /// Keeps a stepper that runs at `pace`, switches to the other, or puts HashLife on trial.
    fn select_from_stepper(&mut self, context: &Context<impl Clock>, pace: f64) -> Engine {
        let Context { active, config, asked, .. } = *context;
        let (other, to_beat) = match (active.engine(), config.topology) {
            (Engine::Tiles, None) => (Engine::Dense, SWITCH_RATIO_TO_DENSE_ON_PLANE * pace),
            (Engine::Tiles, Some(_)) => (Engine::Dense, SWITCH_RATIO * pace),
            _ => (Engine::Tiles, SWITCH_RATIO * pace),
        };
        let probed = if self.may_probe(asked * pace) { self.probe(other, context, to_beat) } else { None };
        if let Some(theirs) = probed
            && theirs < to_beat
            && asked * (pace - theirs) + self.spent / 8.0 > 2.0 * self.switch_cost()
        {
            return other;
        }
        // Each trial is at least as long as all before it, or none would ever be long enough.
        let shortest = self.lost_to_hashlife.max(10.0 * self.switch_cost()).max(NEGLIGIBLE_SECONDS / 2.0);
        let allowance = self.hashlife_allowance(asked * pace);
        if self.spent < 2.0 * self.switch_cost() || allowance < shortest || allowance > 4.0 * asked * pace {
            return active.engine();
        }
        self.lost_to_hashlife += 2.0 * self.switch_cost() + NEGLIGIBLE_SECONDS / 8.0;
        // At a boundary HashLife can only take single steps.
        let is_clear =
            |grid: Topology| active.bounds().is_some_and(|bounds| grid.rect().min_margin_around(bounds) >= 8);
        if !config.topology.is_none_or(|grid| is_clear(grid) && self.tiles_fit(active, config)) {
            self.lost_to_hashlife *= 2.0;
            return active.engine();
        }
        self.baseline = Some(Baseline { engine: active.engine(), pace, is_fresh: true });
        self.behind = Timing::default();
        Engine::HashLife
    }

    /// Keeps HashLife or goes back to its baseline. `pending` is the generations of the step under way.
    fn select_from_hashlife(
        &mut self,
        context: &Context<impl Clock>,
        recent: Timing,
        pending: f64,
    ) -> Engine {
        let asked = context.asked;
        let block_pace =
            if self.lacks_program { SECONDS_TO_STEP_INTRICATE_BLOCK } else { SECONDS_TO_STEP_QUIET_BLOCK };
        let guess = Baseline { engine: Engine::Tiles, pace: self.blocks * block_pace, is_fresh: false };
        let mut baseline = self.baseline.unwrap_or(guess);
        self.behind.add(recent);
        if self.behind.seconds <= self.behind.generations * baseline.pace {
            self.behind = Timing::default();
            self.has_led = true;
            baseline.is_fresh = false;
        }
        // Once HashLife has shown its worth, the step under way counts as done: it is left only when it is
        // behind for certain.
        let pending = if self.has_led { pending } else { 0.0 };
        let has_lost = |selector: &Self, Baseline { pace, is_fresh, .. }: Baseline| {
            let lag = selector.behind.seconds - (selector.behind.generations + pending) * pace;
            lag > selector
                .hashlife_allowance(asked * pace)
                .max(if is_fresh { 4.0 } else { 12.0 } * selector.switch_cost())
                .max(NEGLIGIBLE_SECONDS / 2.0)
        };
        // The baseline may have become faster too, as a soup settles.
        let lead = (recent.generations + pending) * baseline.pace / recent.seconds;
        let is_close = self.has_led
            && lead < 16.0
            && self.may_probe(if lead < 3.0 { 3.0 * asked * baseline.pace } else { 0.0 });
        let should_probe = if has_lost(self, baseline) { !baseline.is_fresh } else { is_close };
        if should_probe {
            let measured = [Engine::Tiles, Engine::Dense].into_iter().find_map(|engine| {
                Some(Baseline { engine, pace: self.probe(engine, context, recent.pace())?, is_fresh: true })
            });
            // Where neither fits, HashLife is let alone for longer each time.
            baseline =
                measured.unwrap_or(Baseline { pace: 4.0 * baseline.pace, is_fresh: false, ..baseline });
        }
        self.baseline = Some(baseline);
        if baseline.is_fresh && has_lost(self, baseline) {
            self.lost_to_hashlife += self.behind.seconds - self.behind.generations * baseline.pace;
            self.baseline = None;
            self.behind = Timing::default();
            self.has_led = false;
            return baseline.engine;
        }
        Engine::HashLife
    }

    /// Whether there is memory for the tiles beside the active engine.
    fn tiles_fit(&self, active: &AnyEngine, config: &EngineConfig) -> bool {
        let room = match (active, config.topology) {
            (AnyEngine::Dense(dense), Some(_)) => MAX_EXTRA_TILE_BYTES.max(dense.bytes() / 8),
            _ => u64::MAX,
        };
        let room = room
            .min(config.memory_for(Engine::Tiles))
            .min(config.limits.memory.saturating_sub(active.bytes()));
        config.tile_bytes(self.blocks as u128) <= room.into()
    }

    /// The pace of the tiles or the dense engine on a copy of the cells, unless it cannot beat `pace`.
    fn probe(&mut self, engine: Engine, context: &Context<impl Clock>, pace: f64) -> Option<f64> {
        let Context { active, config, clock, .. } = *context;
        let began = clock.now();
        let has_a_chance = if engine == Engine::Tiles {
            self.tiles_fit(active, config)
        } else if let Some(bytes) = config.dense_bytes(active) {
            let bytes = bytes as f64;
            let threads = (bytes / 1e6).clamp(1.0, config.limits.threads.max(1) as f64);
            bytes * SECONDS_TO_STEP_DENSE_BYTE / threads < pace
                && bytes < 8.0 * config.tile_bytes(self.blocks as u128) as f64
        } else {
            false
        };
        let measured = has_a_chance.then(|| measure_pace(engine, context)).flatten();
        self.lacks_program = false;
        let cost = clock.since(began).as_secs_f64();
        self.lost_to_probes += cost;
        self.next_probe = self.spent + self.spent.min(2.0).max(8.0 * cost);
        measured
    }
}

/// The seconds a generation that an engine takes on a copy of the cells.
fn measure_pace(engine: Engine, context: &Context<impl Clock>) -> Option<f64> {
    let Context { active, config, clock, .. } = *context;
    let mut copy = config.build(engine, active, active.bytes()).ok()?;
    // At first every tile is awake, and the dense engine's memory is untouched.
    clock.run(&mut copy, &mut StepRequest::new(0, 2, None)).ok()?;
    let began = clock.now();
    let mut generations = 0.0;
    while generations == 0.0 || generations < 256.0 && clock.since(began) < Duration::from_micros(200) {
        clock.run(&mut copy, &mut StepRequest::new(0, 8, None)).ok()?;
        generations += 8.0;
    }
    Some(clock.since(began).as_secs_f64() / generations)
}
