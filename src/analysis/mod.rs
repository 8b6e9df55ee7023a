//! What a pattern does as it runs: its period, when it settles, and what it leaves.

mod apgcode;
mod ash;
mod cells;
mod census;
mod classify;
mod collision;
mod comparison;
mod experiment;
mod growth;
mod lively_rules;
mod names;
mod period;
mod population;
mod pseudo_objects;
mod search;
mod soup_search;
mod species;
mod survey;
mod tables;
#[cfg(test)]
mod tests;
mod threads;

pub use census::{CensusEntry, census};
pub use classify::{Analysis, PatternKind, analyse, analyse_with_history};
pub use comparison::{Compared, Comparison, ComparisonError, MAX_VARIATIONS, Variation};
pub use experiment::*;
pub use growth::{Emitter, EmitterKind, Growth};
pub use lively_rules::{LivelyRule, RuleSearchError, find_lively_rule};
pub use names::name_of;
pub use period::{Period, Recurrence, find_recurrence};
pub use population::{PopulationSample, sample_population};
pub use search::{BACKGROUND_PAUSE_FACTOR, BACKGROUND_SEARCH_TIME, DEFAULT_GENERATIONS, SearchLimits};
pub use soup_search::*;
pub use species::Species;
pub use survey::{Object, find_objects_in};
pub use tables::{PopulationCsv, census_csv};
