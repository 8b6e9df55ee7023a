//! What a pattern does as it runs: its period, when it settles, and what it leaves.

mod apgcode;
mod ash;
mod cells;
mod census;
mod classify;
mod collision;
mod lively_rules;
mod period;
mod population;
mod pseudo_objects;
mod search;
mod species;
mod survey;
mod tables;
#[cfg(test)]
mod tests;

pub use census::{CensusEntry, census};
pub use classify::{Analysis, PatternKind, analyse, analyse_with_history};
pub use lively_rules::{LivelyRule, RuleSearchError, find_lively_rule};
pub use period::{Period, Recurrence, find_recurrence};
pub use population::{PopulationSample, sample_population};
pub use search::{BACKGROUND_PAUSE_FACTOR, BACKGROUND_SEARCH_TIME, DEFAULT_GENERATIONS, SearchLimits};
pub use species::Species;
pub use survey::{Object, find_objects_in};
pub use tables::{census_csv, population_csv};
