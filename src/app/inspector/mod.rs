//! What the cells do and what they are: the analysis, the objects in view, the plots, experiments, and tables of those.

mod analyser;
mod experiment;
mod objects;
mod plot;
mod tables;

#[cfg(test)]
pub use analyser::AutomaticAnalysis;
pub use analyser::{Analyser, describe_edges};
use bevy::prelude::*;
pub use experiment::{ExperimentForm, Experimenter};
pub use objects::Inspector;
pub use plot::PopulationPlot;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((analyser::plugin, experiment::plugin, objects::plugin, plot::plugin, tables::plugin));
}
