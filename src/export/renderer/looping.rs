//! Finds the part of a run that makes a loop.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::analysis::{self, Period, Recurrence};
use crate::export::ExportError;
use crate::job::Progress;
use crate::life::{Cells, EngineError, Rect, Universe, Viewport};
use crate::paint::Lattice;

/// The longest period of a whole pattern that is looked for.
const MAX_PERIOD: u128 = 20_000;
/// For how many generations a view is watched at most and at least, and how many texels that may take in all.
const MOST_WATCHED: usize = 4096;
const LEAST_WATCHED: usize = 256;
const WATCHED_TEXELS: usize = 1 << 29;
/// A cycle is ash, and no use as a loop, if it changes less than this share of what the busiest generation did.
const MIN_ACTIVITY: f64 = 0.2;
/// A cross-faded loop leaves out so many generations, in which random cells mostly die.
const SKIPPED_GENERATIONS: usize = 6;
/// A pattern on the plane is framed as it lies in so many first generations.
const FRAMED_GENERATIONS: u32 = 120;

/// A part of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The generations before it.
    pub skip: u128,
    /// `None` if its end must fade into its start.
    pub period: Option<Period>,
}

/// The period of a universe that is on its cycle, after `start` generations.
pub fn exact_period(universe: &Universe, start: u128, progress: &Progress) -> Result<Period, ExportError> {
    match analysis::find_recurrence(universe, MAX_PERIOD, progress)? {
        Recurrence::Recurs(period) => Ok(period),
        Recurrence::Settles(after, period) => {
            Err(ExportError::LoopStartsLater { start: start + after, period })
        }
        Recurrence::Unknown(generations) => Err(ExportError::NoLoop(generations)),
    }
}

/// The period of a universe that comes back to its present cells soon.
pub fn short_period(universe: &Universe, progress: &Progress) -> Result<Option<Period>, EngineError> {
    Ok(match analysis::find_recurrence(universe, MOST_WATCHED as u128, progress)? {
        Recurrence::Recurs(period) => Some(period),
        Recurrence::Settles(..) | Recurrence::Unknown(_) => None,
    })
}

/// The cells, as they are drawn, that a pattern takes up at first.
pub fn early_bounds(universe: &Universe, progress: &Progress) -> Result<Rect, EngineError> {
    let mut copy = universe.duplicate(progress)?;
    let mut seen = universe.bounds();
    for _ in 0..FRAMED_GENERATIONS {
        copy.run(1, progress)?;
        seen = seen.into_iter().chain(copy.bounds()).reduce(Rect::union);
    }
    Ok(Lattice::for_rule(universe.rule()).sheared_rect(seen.unwrap_or(Rect::cell(0, 0))))
}

/// The cycle that a view comes to, if that is lively. Otherwise the liveliest `span` generations.
pub fn lively_loop(
    universe: &Universe,
    view: Viewport,
    span: f64,
    progress: &Progress,
) -> Result<Loop, EngineError> {
    let generations = (WATCHED_TEXELS / view.area()).clamp(LEAST_WATCHED, MOST_WATCHED);
    let lattice = Lattice::for_rule(universe.rule());
    let mut copy = universe.duplicate(progress)?;
    let mut hashes = Vec::new();
    let mut changes = Vec::new();
    let mut texels = Vec::new();
    let mut previous = Vec::new();
    for _ in 0..generations {
        lattice.draw(&copy, &view, &mut texels);
        let mut hasher = DefaultHasher::new();
        texels.hash(&mut hasher);
        hashes.push(hasher.finish());
        changes.push(texels.iter().zip(&previous).filter(|(now, before)| now != before).count() as f64);
        std::mem::swap(&mut texels, &mut previous);
        copy.run(1, progress)?;
    }

    if let Some((first, period)) = final_cycle(&hashes) {
        let busiest = changes.iter().copied().fold(1.0, f64::max);
        if changes[generations - period..].iter().sum::<f64>() / period as f64 >= MIN_ACTIVITY * busiest {
            let period = Period { generations: period as u128, displacement: [0, 0] };
            return Ok(Loop { skip: first as u128, period: Some(period) });
        }
    }
    // The square root favours a span that is busy all through over one with a burst.
    let liveliness =
        |start: usize| changes[start..].iter().take(span as usize + 1).map(|count| count.sqrt()).sum::<f64>();
    let liveliest = (SKIPPED_GENERATIONS..generations).rev().max_by_key(|&start| liveliness(start) as u64);
    Ok(Loop { skip: liveliest.unwrap_or_default() as u128, period: None })
}

/// Where a series begins to repeat, and its period, if at least its second half does.
fn final_cycle(series: &[u64]) -> Option<(usize, usize)> {
    (1..=series.len() / 4).find_map(|period| {
        let last_mismatch = (0..series.len() - period).rfind(|&at| series[at] != series[at + period]);
        let first = last_mismatch.map_or(0, |at| at + 1);
        (first <= series.len() / 2).then_some((first, period))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_found_from_its_first_element_on() {
        assert_eq!(final_cycle(&[9, 8, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1]), Some((2, 3)));
        assert_eq!(final_cycle(&[7; 8]), Some((0, 1)));
        assert_eq!(final_cycle(&[1, 2, 3, 4, 5, 6, 6, 6]), None);
    }
}
