//! How long a soup lives: until its population repeats for ever.

use crate::job::Progress;
use crate::life::{Engine, EngineError, Limits, Pattern, Universe};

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

/// `None` if its period is too long to follow.
pub fn measure(
    soup: &Pattern,
    SettledSoup { settled_by, period, .. }: SettledSoup,
    limits: Limits,
    progress: &Progress,
) -> Result<Option<Lifespan>, EngineError> {
    if period > MAX_PERIOD {
        return Ok(None);
    }
    let limits = Limits { engine: Some(Engine::Tiles), ..limits };
    // Single steps are slow, and the end is seldom long before it was noticed.
    let mut span = 512;
    loop {
        let start = settled_by.saturating_sub(span);
        let (mut universe, _) = Universe::new(soup, limits, progress)?;
        universe.run(start.into(), progress)?;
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
