//! Population, births and deaths.

use serde::Serialize;

use crate::job::Progress;
use crate::life::{CellSet, Cells, EngineError, Metadata, Span, Universe};

/// Births are not counted in a pattern of more blocks than this.
const MAX_BLOCKS: u128 = 1 << 19;

/// One generation. Births and deaths are those of the step to the next; a dying cell dies when it is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "described above")]
pub struct PopulationSample {
    pub generation: u128,
    pub population: u128,
    pub births: Option<u128>,
    pub deaths: Option<u128>,
}

/// Samples the present generation. Counting births and deaths advances the universe by one generation.
pub fn sample_population(
    universe: &mut Universe,
    progress: &Progress,
) -> Result<PopulationSample, EngineError> {
    let generation = universe.generation();
    let population = universe.reported_population();
    let counted = |universe: &Universe| match universe.as_pattern(Metadata::default()).live_cells() {
        Some(live) => CellSet::from_cells(&live),
        None => CellSet::from_cells(universe),
    };
    let before =
        (population <= MAX_BLOCKS || universe.block_count() <= MAX_BLOCKS).then(|| counted(universe));
    universe.run(1, progress)?;
    let births = before.map(|before| {
        let mut births = 0;
        let mut count_births = |span: Span| {
            for (index, word) in (0..).zip(span.bits).filter(|(_, word)| **word != 0) {
                births += u128::from((word & !before.word_at(span.x + 64 * index, span.y)).count_ones());
            }
        };
        match universe.as_pattern(Metadata::default()).live_cells() {
            Some(live) => live.for_each_span(&mut count_births),
            None => universe.for_each_span(&mut count_births),
        }
        births
    });
    Ok(PopulationSample {
        generation,
        population,
        births,
        deaths: births.map(|births| population + births - universe.reported_population()),
    })
}
