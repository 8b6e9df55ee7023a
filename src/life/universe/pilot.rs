//! Chooses the engine while a universe runs, by measuring.
//!
//! The dense engine and the tiles show their pace within a few generations, so now and then the other one is
//! timed on a copy. HashLife starts slowly and may then outrun both by any factor, so it has to be tried in
//! earnest: it gets the universe, and keeps it until it has fallen too far behind the best of the others.
//! Either way, what may be lost is a small share of the time that the run takes.

use std::time::Duration;

use web_time::Instant;

use super::core::{Core, Setting};
use crate::life::engine::{Dense, Run, Tiles};
use crate::life::{Cells, Engine, Topology};

/// The share of a run's time that may go to timing copies.
const PROBING_SHARE: f64 = 0.04;
/// The share that HashLife may fall behind by. A machine repeats only after a whole period, which is worth
/// waiting for; a soup that is still thinning out does not repeat at all.
const HASHING_SHARE: f64 = 0.2;
const HASHING_SHARE_WHILE_THINNING: f64 = 0.03;
/// However long the run, HashLife may lose at most this many seconds and this share of the time so far.
const HASHING_AT_MOST: (f64, f64) = (1.0, 0.3);
/// The other stepper takes over if it needs less than this share of the time.
const GAIN: f64 = 0.8;
/// On the plane a box only grows while its soup only thins, so the dense engine must gain much more.
const GAIN_TO_BOX: f64 = 0.25;
const PACES: usize = 3;
/// Work that is over in fewer seconds than this is not worth a thought.
const TRIFLE: f64 = 0.002;
/// Rough times in seconds. They decide only what is worth measuring.
const TO_MOVE_A_BLOCK: f64 = 1e-6;
const TO_STEP_A_QUIET_BLOCK: f64 = 4e-9;
const TO_STEP_A_DENSE_BYTE: f64 = 30e-12;
/// A bounded grid promises to need little beyond its two bits a cell, so its tiles may take only this much.
const SPARE_BYTES: u64 = 16 << 20;

/// Generations done in some time.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    seconds: f64,
    generations: f64,
}

impl Tally {
    fn add(&mut self, other: Tally) {
        (self.seconds, self.generations) =
            (self.seconds + other.seconds, self.generations + other.generations);
    }

    /// Seconds a generation.
    fn pace(self) -> f64 {
        self.seconds / self.generations
    }
}

#[derive(Debug, Default)]
pub(super) struct Pilot {
    /// All the time spent advancing.
    spent: f64,
    /// Since the last decision.
    recent: Tally,
    /// The engine's pace at its last few decisions. The best of them counts: a slow one was cold, or interrupted.
    paces: Vec<f64>,
    /// Since HashLife was last ahead of its rival.
    behind: Tally,
    /// HashLife has been ahead since it took over.
    has_led: bool,
    /// The engine that HashLife has to beat.
    rival: Option<Rival>,
    lost_probing: f64,
    lost_hashing: f64,
    /// When to count the blocks again, and when to time another engine again, in time spent.
    next_count: f64,
    next_probe: f64,
    blocks: f64,
    /// By what share the blocks grew between the last two counts.
    growth: f64,
    population: f64,
    /// A large population fell between the last two counts.
    thinning: bool,
}

#[derive(Clone, Copy, Debug)]
struct Rival {
    engine: Engine,
    pace: f64,
    /// The pace was measured on much the same cells: HashLife has not been ahead since.
    fresh: bool,
}

impl Pilot {
    /// How long to run before the next decision.
    pub fn slice(&self) -> Duration {
        Duration::from_secs_f64((self.spent / 16.0).clamp(0.0002, 0.04))
    }

    /// Takes note of `done` generations in `time`, of `asked`, and names the engine to go on with.
    pub fn steer(
        &mut self,
        core: &Core,
        setting: &Setting,
        (done, asked): (u128, u128),
        time: Duration,
    ) -> Engine {
        let (slice, asked) = (self.slice().as_secs_f64(), asked as f64);
        self.spent += time.as_secs_f64();
        self.recent.add(Tally { seconds: time.as_secs_f64(), generations: done as f64 });
        let under_way = if let Core::HashLife(hashlife) = core { hashlife.under_way() as f64 } else { 0.0 };
        if self.recent.seconds < slice || self.recent.generations + under_way == 0.0 {
            return core.engine();
        }
        let recent = std::mem::take(&mut self.recent);
        self.paces.insert(0, recent.pace());
        self.paces.truncate(PACES);
        let pace = self.paces.iter().copied().fold(f64::INFINITY, f64::min);
        if core.engine() != Engine::HashLife && (self.paces.len() < PACES || asked * pace < TRIFLE) {
            return core.engine();
        }
        if self.spent >= self.next_count {
            let began = Instant::now();
            let before = std::mem::replace(&mut self.blocks, core.blocks() as f64);
            self.growth = if before > 0.0 { (self.blocks / before - 1.0).clamp(0.0, 1.0) } else { 0.0 };
            let before = std::mem::replace(&mut self.population, core.population() as f64);
            self.thinning = self.population > 2000.0 && (before == 0.0 || self.population < 0.98 * before);
            self.next_count =
                self.spent + (self.spent / 2.0).min(2.0).max(100.0 * began.elapsed().as_secs_f64());
        }
        let next = match core.engine() {
            Engine::HashLife => self.judge_hashlife(core, setting, recent, under_way, asked),
            _ => self.judge_stepper(core, setting, pace, asked),
        };
        if next != core.engine() {
            self.paces.clear();
        }
        next
    }

    /// The time that a change of engine takes.
    fn moving(&self) -> f64 {
        self.blocks * TO_MOVE_A_BLOCK
    }

    /// What HashLife may still lose, if the others would need `ahead` seconds more at their present pace.
    fn hashing_allowance(&self, ahead: f64) -> f64 {
        let whole = self.spent + ahead * (1.0 + 8.0 * self.growth);
        let share = if self.thinning { HASHING_SHARE_WHILE_THINNING } else { HASHING_SHARE };
        (share * whole).min(HASHING_AT_MOST.0 + HASHING_AT_MOST.1 * self.spent) - self.lost_hashing
    }

    fn may_probe(&self, ahead: f64) -> bool {
        let cost = 2.0 * self.moving();
        // While a soup thins out, the answer would soon be out of date.
        let worth = if self.thinning && self.rival.is_none() { 30.0 } else { 4.0 } * cost;
        self.spent > self.next_probe.max(worth)
            && self.lost_probing + cost < PROBING_SHARE * (self.spent + ahead)
    }

    fn judge_stepper(&mut self, core: &Core, setting: &Setting, pace: f64, asked: f64) -> Engine {
        let (other, to_beat) = match (core.engine(), setting.topology) {
            (Engine::Tiles, None) => (Engine::Dense, GAIN_TO_BOX * pace),
            (Engine::Tiles, Some(_)) => (Engine::Dense, GAIN * pace),
            _ => (Engine::Tiles, GAIN * pace),
        };
        if self.may_probe(asked * pace)
            && let Some(theirs) = self.probe(other, core, setting, to_beat)
            && theirs < to_beat
            && asked * (pace - theirs) + self.spent / 8.0 > 2.0 * self.moving()
        {
            return other;
        }
        // Each trial is at least as long as all before it, or none would ever be long enough.
        let shortest = self.lost_hashing.max(10.0 * self.moving()).max(TRIFLE / 2.0);
        let allowance = self.hashing_allowance(asked * pace);
        if self.spent < 2.0 * self.moving() || allowance < shortest || allowance > 4.0 * asked * pace {
            return core.engine();
        }
        self.lost_hashing += 2.0 * self.moving() + TRIFLE / 8.0;
        // At a boundary HashLife can only take single steps.
        let is_clear =
            |grid: Topology| core.bounds().is_some_and(|bounds| grid.rect().room_around(bounds) >= 8);
        if !setting.topology.is_none_or(|grid| is_clear(grid) && self.tiles_fit(core, setting)) {
            self.lost_hashing *= 2.0;
            return core.engine();
        }
        (self.rival, self.behind) =
            (Some(Rival { engine: core.engine(), pace, fresh: true }), Tally::default());
        Engine::HashLife
    }

    fn judge_hashlife(
        &mut self,
        core: &Core,
        setting: &Setting,
        recent: Tally,
        under_way: f64,
        asked: f64,
    ) -> Engine {
        let guess = Rival { engine: Engine::Tiles, pace: self.blocks * TO_STEP_A_QUIET_BLOCK, fresh: false };
        let mut rival = self.rival.unwrap_or(guess);
        self.behind.add(recent);
        if self.behind.seconds <= self.behind.generations * rival.pace {
            (self.behind, self.has_led, rival.fresh) = (Tally::default(), true, false);
        }
        // Once HashLife has shown its worth, the step under way counts as done: it is left only when it is
        // behind for certain.
        let under_way = if self.has_led { under_way } else { 0.0 };
        let has_lost = |pilot: &Self, Rival { pace, fresh, .. }: Rival| {
            let lag = pilot.behind.seconds - (pilot.behind.generations + under_way) * pace;
            lag > pilot
                .hashing_allowance(asked * pace)
                .max(if fresh { 4.0 } else { 12.0 } * pilot.moving())
                .max(TRIFLE / 2.0)
        };
        // The rival may have become faster too, as a soup settles.
        let lead = (recent.generations + under_way) * rival.pace / recent.seconds;
        let is_close = self.has_led
            && lead < 16.0
            && self.may_probe(if lead < 3.0 { 3.0 * asked * rival.pace } else { 0.0 });
        if if has_lost(self, rival) { !rival.fresh } else { is_close } {
            let measured = [Engine::Tiles, Engine::Dense].into_iter().find_map(|engine| {
                Some(Rival { engine, pace: self.probe(engine, core, setting, recent.pace())?, fresh: true })
            });
            // Where neither fits, HashLife is let alone for longer each time.
            rival = measured.unwrap_or(Rival { pace: 4.0 * rival.pace, fresh: false, ..rival });
        }
        self.rival = Some(rival);
        if rival.fresh && has_lost(self, rival) {
            self.lost_hashing += self.behind.seconds - self.behind.generations * rival.pace;
            (self.rival, self.behind, self.has_led) = (None, Tally::default(), false);
            return rival.engine;
        }
        Engine::HashLife
    }

    fn tiles_fit(&self, core: &Core, setting: &Setting) -> bool {
        let room = match (core, setting.topology) {
            (Core::Dense(dense), Some(_)) => SPARE_BYTES.max(dense.bytes() / 8),
            _ => u64::MAX,
        };
        let room = room
            .min(setting.memory_for(Engine::Tiles))
            .min(setting.resources.memory.saturating_sub(core.bytes()));
        Tiles::bytes_for(self.blocks as u128, setting.rule) <= room.into()
    }

    /// The pace of the tiles or the dense engine on a copy of the cells, unless it cannot beat `pace`.
    fn probe(&mut self, engine: Engine, core: &Core, setting: &Setting, pace: f64) -> Option<f64> {
        let began = Instant::now();
        let has_a_chance = if engine == Engine::Tiles {
            self.tiles_fit(core, setting)
        } else {
            let bytes = Dense::bytes_for(core, setting.topology, setting.rule) as f64;
            let threads = (bytes / 1e6).clamp(1.0, setting.resources.threads.max(1) as f64);
            bytes * TO_STEP_A_DENSE_BYTE / threads < pace
                && bytes < 8.0 * Tiles::bytes_for(self.blocks as u128, setting.rule) as f64
        };
        let measured = has_a_chance.then(|| time(engine, core, setting)).flatten();
        let cost = began.elapsed().as_secs_f64();
        self.lost_probing += cost;
        self.next_probe = self.spent + self.spent.min(2.0).max(8.0 * cost);
        measured
    }
}

fn time(engine: Engine, core: &Core, setting: &Setting) -> Option<f64> {
    let mut copy = setting.build(engine, core, core.bytes()).ok()?;
    // At first every tile is awake, and the dense engine's memory is untouched.
    copy.advance(&mut Run::new(0, 2, None)).ok()?;
    let (began, mut generations) = (Instant::now(), 0.0);
    while generations == 0.0 || generations < 256.0 && began.elapsed() < Duration::from_micros(200) {
        copy.advance(&mut Run::new(0, 8, None)).ok()?;
        generations += 8.0;
    }
    Some(began.elapsed().as_secs_f64() / generations)
}
