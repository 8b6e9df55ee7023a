//! How long a soup lives: until its population repeats for ever.

use crate::life::{EngineError, SmallTiles, Universe};

/// A population is compared with that of at most so many generations later.
const MAX_PERIOD: u128 = 4000;

/// A soup that has settled, and may be among the longest-lived.
#[derive(Clone, Copy, Debug)]
pub struct SettledSoup {
    pub number: u64,
    /// No less than its lifespan.
    pub settled_by: u64,
    /// The generations after which its population repeats.
    pub period: u128,
}

pub struct Lifespan {
    pub generations: u64,
    pub final_population: u128,
}

/// `None` if its period is too long to follow. `universe_at` gives the soup at a multiple of [`SmallTiles::STEP`].
pub fn measure(
    SettledSoup { settled_by, period, .. }: SettledSoup,
    mut universe_at: impl FnMut(u64) -> Result<Universe, EngineError>,
) -> Result<Option<Lifespan>, EngineError> {
    if period > MAX_PERIOD {
        return Ok(None);
    }
    // Single steps are slow, and the end is seldom long before it was noticed.
    let mut span = 128;
    loop {
        let start = settled_by.saturating_sub(span) / SmallTiles::STEP * SmallTiles::STEP;
        let mut universe = universe_at(start)?;
        let mut populations = Vec::new();
        for _ in start..=settled_by + period as u64 {
            populations.push(universe.population());
            universe.advance(1, None)?;
        }
        let last_change =
            populations.iter().zip(&populations[period as usize..]).rposition(|(now, later)| now != later);
        if last_change.is_some() || start == 0 {
            let index = last_change.map_or(0, |last| last + 1);
            return Ok(Some(Lifespan {
                generations: start + index as u64,
                final_population: populations[index],
            }));
        }
        span *= 4;
    }
}
