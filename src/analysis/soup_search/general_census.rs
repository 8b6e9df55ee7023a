//! The census of a soup that the small tiles cannot finish: it settles far away or late, or it grows for ever.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::iter::repeat_n;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::codes::census_code;
use crate::analysis::Object;
use crate::analysis::cells::{Cell, isolated_universe, list_cells, translated};
use crate::analysis::growth::{MAX_GROWTH_PERIOD, chaotic_growth_code, linear_growth};
use crate::analysis::search::{SearchLimits, SearchOutcome, search};
use crate::analysis::survey::{SurveyDurations, survey};
use crate::job::Progress;
use crate::life::{EngineError, Limits, Pattern, Universe};

/// A soup with more cells than this is exploding, and counts as one object.
pub const EXPLODING_POPULATION: u128 = 100_000;
/// For how long a soup is given to settle.
const MAX_GENERATIONS: u128 = 1 << 17;
/// From this generation on, and at this interval, apgsearch looks at the middle of a soup that is still growing.
const FIRST_LOOK: u128 = 19_800;
const LOOK_INTERVAL: u128 = 30;
const MAX_LOOKS: usize = 4000;
/// The generations for which cells are followed to see what belongs to a growing object.
const GROWTH_WINDOW: u128 = 1280;
const ATTEMPTS: u32 = 3;
const UNKNOWN_OBJECT: &str = "PATHOLOGICAL";

#[derive(Default)]
pub struct GeneralCensus {
    pub objects: Vec<Object>,
    /// The codes of what does not repeat.
    pub other_codes: Vec<String>,
    pub settled_by: Option<u64>,
}

impl GeneralCensus {
    pub fn codes(&self) -> impl Iterator<Item = String> {
        self.objects.iter().map(|object| census_code(&object.species)).chain(self.other_codes.iter().cloned())
    }
}

pub fn take_census(
    soup: &Pattern,
    limits: Limits,
    progress: &Progress,
) -> Result<GeneralCensus, EngineError> {
    let start = || Ok::<_, EngineError>(Universe::new(soup, limits, progress)?.0);
    let mut universe = start()?;
    while universe.generation() < MAX_GENERATIONS {
        let was_before_first_look = universe.generation() < FIRST_LOOK;
        let generations = (universe.generation() / 2).max(1024);
        let (outcome, error) = search(&mut universe, SearchLimits { generations, deadline: None }, progress);
        if let Some(error) = error {
            return Err(error);
        } else if let SearchOutcome::Settled(ash) = outcome {
            let settled_by = Some(ash.generation as u64);
            return Ok(GeneralCensus { objects: ash.survey.objects, other_codes: Vec::new(), settled_by });
        } else if universe.population() > EXPLODING_POPULATION {
            let code = chaotic_growth_code(start()?, EXPLODING_POPULATION, progress)?;
            let other_codes = vec![code.unwrap_or(UNKNOWN_OBJECT).to_owned()];
            return Ok(GeneralCensus { other_codes, ..GeneralCensus::default() });
        }
        // Steady growth so late is not going to settle, and to follow a stream of gliders further takes seconds.
        let has_passed_first_look = was_before_first_look && universe.generation() >= FIRST_LOOK;
        if has_passed_first_look && linear_growth(&universe, MAX_GROWTH_PERIOD, progress)?.is_some() {
            break;
        }
    }
    let mut universe = start()?;
    run_until_middle_repeats(&mut universe, progress)?;
    census_with_growth(universe, progress)
}

/// The debris of a puffer is counted too, so a census depends on when it is taken. This is when apgsearch takes it.
fn run_until_middle_repeats(universe: &mut Universe, progress: &Progress) -> Result<(), EngineError> {
    universe.run(FIRST_LOOK, progress)?;
    let mut seen_at = FxHashMap::default();
    for _ in 0..MAX_LOOKS {
        universe.run(LOOK_INTERVAL, progress)?;
        let mut hasher = FxBuildHasher.build_hasher();
        for cell in list_cells(universe).into_iter().filter(is_in_middle) {
            cell.hash(&mut hasher);
        }
        if let Some(earlier) = seen_at.insert(hasher.finish(), universe.generation()) {
            return universe.run(universe.generation() - earlier, progress);
        }
    }
    Ok(())
}

/// For apgsearch the middle is 120 of its tiles each way. With AVX-512 they are 28 x 44 cells, and lie like bricks.
fn is_in_middle(&(y, x, _): &Cell) -> bool {
    // Its soup is the mirror image, with the corner at (23, 16).
    let row = (y + 16).div_euclid(44);
    let column = (23 - x - 14 * row).div_euclid(28);
    column * column + column * row + row * row < 120 * 120
}

fn census_with_growth(mut universe: Universe, progress: &Progress) -> Result<GeneralCensus, EngineError> {
    let mut attempt = 1;
    loop {
        let durations = SurveyDurations {
            lead: GROWTH_WINDOW,
            window: 12,
            isolated: GROWTH_WINDOW * u128::from(attempt),
        };
        let found = survey(universe.duplicate(progress)?, durations, true, progress)?;
        let generation = universe.generation() + durations.lead;
        let mut other_codes = Vec::new();
        let mut chaotic = Vec::new();
        for (shape, count) in count_shapes(&found.aperiodic) {
            let alone = isolated_universe(&shape, universe.rule(), generation, universe.limits())?;
            match linear_growth(&alone, MAX_GROWTH_PERIOD, progress)? {
                Some(growth) => other_codes.extend(repeat_n(growth.code, count)),
                None => chaotic.push((alone, count)),
            }
            if !chaotic.is_empty() && attempt < ATTEMPTS {
                break;
            }
        }
        if chaotic.is_empty() || attempt == ATTEMPTS {
            // Beside a puffer, what is unknown is a part of its exhaust.
            let has_linear_growth = !other_codes.is_empty();
            for (alone, count) in chaotic {
                let code = chaotic_growth_code(alone, EXPLODING_POPULATION, progress)?;
                if let Some(code) = code.or((!has_linear_growth).then_some(UNKNOWN_OBJECT)) {
                    other_codes.extend(repeat_n(code.to_owned(), count));
                }
            }
            return Ok(GeneralCensus { objects: found.objects, other_codes, settled_by: None });
        }
        universe.run(GROWTH_WINDOW + 120 * 4u128.pow(attempt - 1), progress)?;
        attempt += 1;
    }
}

/// Each shape among some clusters, with how many have it. A replicator leaves many that are alike.
fn count_shapes(clusters: &[Vec<Cell>]) -> BTreeMap<Vec<Cell>, usize> {
    let mut counts = BTreeMap::new();
    for cells in clusters {
        let (y, x, _) = cells[0];
        *counts.entry(translated(cells, [-x, -y]).collect()).or_default() += 1;
    }
    counts
}
