//! What a pattern does as it runs: its period, when it settles, and what it leaves.

mod apgcode;
mod cells;
mod census;
mod meeting;
mod parts;
mod period;
mod remains;
mod search;
mod species;
mod survey;
#[cfg(test)]
mod tests;
mod verdict;
mod vitals;

pub use census::{Tally, census};
pub use period::{Course, Period, course};
pub use search::{DEFAULT_GENERATIONS, GLIMPSE, Limits, REST};
pub use species::Species;
pub use survey::{Object, sight};
pub use verdict::{Analysis, Kind, analyse, analyse_after};
pub use vitals::{Vitals, vitals};
