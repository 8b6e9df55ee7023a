//! Experiments: many soups for each combination of rule, boundary, size and density.

mod fate;
mod lists;
mod plan;
mod summary;
#[cfg(test)]
mod tests;

pub use fate::Fate;
pub use lists::{parse_boundaries, parse_densities, parse_rules, parse_sizes};
pub use plan::{Conditions, Experiment, ExperimentError, Run};
pub use summary::{Estimate, Measure, Summary};
