//! What the cells do and what they are: the analysis, the objects in view, the plots, and tables of those.

mod analyser;
mod objects;
mod plot;
mod tables;

#[cfg(test)]
pub use analyser::AutomaticAnalysis;
pub use analyser::{Analyser, describe_edges};
use bevy::prelude::*;
pub use objects::Inspector;
pub use plot::PopulationPlot;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((analyser::plugin, objects::plugin, plot::plugin, tables::plugin));
}
