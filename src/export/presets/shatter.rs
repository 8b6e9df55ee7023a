//! Finds a glider that brings a mosaic down, and how long that takes.

use crate::job::Progress;
use crate::life::{EngineError, Rect, Universe, Viewport};
use crate::seed::send_glider_from_afar;

/// The steps along its diagonal that the glider is seen to fly.
const RUN_UP: i64 = 5;
/// So many gliders are tried, unless one does this share of the damage that can be done.
const MAX_TRIES: u64 = 6;
const ENOUGH_DAMAGE: f64 = 0.75;
/// The damage is looked at every so many generations, for at most so many times.
const INTERVAL: u128 = 64;
const MAX_INTERVALS: usize = 120;
/// The video ends when this share of the final damage is done.
const SHOWN_DAMAGE: f64 = 0.85;

/// Adds the most destructive of a few gliders, and returns the generations that it needs.
pub fn add_glider(
    universe: &mut Universe,
    mosaic: Rect,
    seed: u64,
    progress: &Progress,
) -> Result<u128, EngineError> {
    let mut best = None::<(Universe, Damage)>;
    for attempt in 0..MAX_TRIES {
        let mut hit = universe.duplicate(progress)?;
        send_glider_from_afar(&mut hit, RUN_UP, seed.wrapping_add(attempt))?;
        let damage = Damage::measure(&hit, mosaic, progress)?;
        let is_enough = damage.share >= ENOUGH_DAMAGE;
        if best.as_ref().is_none_or(|(_, most)| damage.share > most.share) {
            best = Some((hit, damage));
        }
        if is_enough {
            break;
        }
    }
    let (hit, damage) = best.expect("there is at least one try");
    *universe = hit;
    Ok(damage.generations)
}

pub struct Damage {
    /// Of the cells that were alive at first, those that have died.
    share: f64,
    /// Until nearly all of that is done.
    pub generations: u128,
}

impl Damage {
    pub fn measure(universe: &Universe, mosaic: Rect, progress: &Progress) -> Result<Self, EngineError> {
        let viewport = Viewport::covering(mosaic, 0);
        let mut copy = universe.duplicate(progress)?;
        let mut intact = Vec::new();
        let mut texels = Vec::new();
        copy.draw(&viewport, &mut intact);
        let count = |texels: &[u8]| texels.iter().filter(|&&texel| texel != 0).count().max(1) as f64;
        let at_first = count(&intact);
        let mut shares = Vec::<f64>::new();
        while shares.len() < MAX_INTERVALS {
            copy.run(INTERVAL, progress)?;
            copy.draw(&viewport, &mut texels);
            for (cell, now) in intact.iter_mut().zip(&texels) {
                *cell = (*cell).min(*now);
            }
            shares.push(1.0 - count(&intact) / at_first);
            if let [.., earlier, _, _, _, latest] = shares[..]
                && latest - earlier <= 0.002 * latest
            {
                break;
            }
        }
        let share = shares[shares.len() - 1];
        let intervals = shares.partition_point(|&so_far| so_far < SHOWN_DAMAGE * share) + 1;
        Ok(Self { share, generations: intervals as u128 * INTERVAL })
    }
}
