//! Skips whole cycles on a grid, where every run comes to repeat itself.
//!
//! The cells are looked at every so many generations, and compared with an earlier look that moves up whenever the
//! time since has doubled (Brent's method). A look is kept as a SHA-256, so it takes no memory.

use std::convert::Infallible;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::any_engine::AnyEngine;
use super::clock::Clock;
use crate::life::{Cells, Engine, Span, Topology};

/// The generations between looks. It is even, so a rule that strobes is always in the same phase.
const STRIDE: u128 = 512;
/// A shorter run is not looked at.
const MIN_GENERATIONS: u128 = 1 << 16;
/// The looks may take this share of the time that the rest of the run would.
const LOOKING_SHARE: f64 = 0.1;
/// More blocks than this are not listed.
const MAX_BLOCKS: u128 = 1 << 19;

/// The cells of one generation.
struct Look {
    generation: u128,
    population: u128,
    digest: [u8; 32],
}

/// What is known of a run since its cells or its rule were last changed.
#[derive(Default)]
pub(super) struct CycleFinder {
    earlier: Option<Look>,
    /// The generation at which a new look takes the place of the earlier one.
    renew_at: u128,
    /// From now on, the cells repeat after so many generations.
    cycle: Option<u128>,
    seconds_looking: f64,
    /// The engine's seconds a generation, at the last measure.
    pace: Option<f64>,
}

impl CycleFinder {
    /// How many of the remaining generations are whole cycles.
    pub fn skippable(&self, remaining: u128) -> u128 {
        self.cycle.map_or(0, |cycle| remaining - remaining % cycle)
    }

    /// The generations until the next look, if one is worth taking.
    pub fn next_look(
        &self,
        active: &AnyEngine,
        grid: Option<Topology>,
        generation: u128,
        remaining: u128,
    ) -> Option<u128> {
        let rect = Topology::finite_rect(grid)?;
        // HashLife's steps are as long as the room around the cells allows, and looks must not cut them short.
        let stride = match active.engine() {
            Engine::HashLife => STRIDE.max(rect.width().min(rect.height()).next_power_of_two() / 4),
            Engine::Dense | Engine::Tiles => STRIDE,
        };
        let is_affordable =
            self.pace.is_none_or(|pace| self.seconds_looking <= LOOKING_SHARE * pace * remaining as f64);
        (self.cycle.is_none() && remaining >= MIN_GENERATIONS.max(2 * stride) && is_affordable)
            .then(|| stride - generation % stride)
    }

    /// Takes note of how fast the engine runs.
    pub fn record(&mut self, generations: u128, time: Duration) {
        if generations > 0 {
            self.pace = Some(time.as_secs_f64() / generations as f64);
        }
    }

    /// Compares the cells with the earlier look.
    pub fn look(&mut self, active: &AnyEngine, generation: u128, clock: &impl Clock) {
        let began = clock.now();
        let population = active.population();
        let is_due = generation >= self.renew_at;
        let may_recur = self.earlier.as_ref().is_some_and(|earlier| earlier.population == population);
        if (is_due || may_recur) && active.block_count() <= MAX_BLOCKS {
            let digest = digest_of(active);
            let elapsed = self.earlier.as_ref().map_or(0, |earlier| generation - earlier.generation);
            if self.earlier.as_ref().is_some_and(|earlier| earlier.digest == digest) {
                self.cycle = Some(elapsed);
            } else if is_due {
                self.earlier = Some(Look { generation, population, digest });
                self.renew_at = generation.saturating_add(elapsed.saturating_mul(2).max(STRIDE));
            }
        }
        self.seconds_looking += clock.since(began).as_secs_f64();
    }
}

/// Engines may list the same cells in other spans, which only puts a match off.
fn digest_of(cells: &impl Cells) -> [u8; 32] {
    let mut hasher = Sha256::new();
    for layer in 0..cells.layers() {
        let Ok(()) = cells.try_for_each_span_in::<Infallible>(layer, |Span { x, y, bits }| {
            for (x, &word) in (x..).step_by(64).zip(bits).filter(|&(_, &word)| word != 0) {
                hasher.update(bytemuck::bytes_of(&[layer as i64, x, y, word as i64]));
            }
            Ok(())
        });
    }
    hasher.finalize().into()
}
