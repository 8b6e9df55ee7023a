//! Soups, grids, rules and patterns: the actions that put other cells in place.

use bevy::prelude::*;

use super::action::{Action, ActionOrder, ValueAction};
use super::camera::ViewCamera;
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use crate::life::UndoGroup;
use crate::session::{GridChange, SceneSource, SoupChange};

/// The size of a cell in the first soup, in points.
const FIRST_CELL_POINTS: f64 = 6.0;

pub(super) fn plugin(app: &mut App) {
    let fill_canvas = fill_canvas.run_if(resource_exists::<FillCanvas>);
    app.add_systems(
        PostUpdate,
        (fill_canvas, handle_actions, handle_values).chain().in_set(ActionOrder::Scenes),
    );
}

/// The first soup is to be made again as large as the canvas, in this undo group.
#[derive(Resource)]
pub struct FillCanvas(pub UndoGroup);

fn fill_canvas(
    mut commands: Commands,
    wanted: Res<FillCanvas>,
    camera: Res<ViewCamera>,
    mut simulation: ResMut<Simulation>,
) {
    if !camera.has_canvas() || simulation.is_busy() {
        return;
    }
    // A link that the page was opened with may have taken the first soup's place already.
    if simulation.status().version == 0 {
        let group = simulation.undo_group();
        simulation.set_undo_group(wanted.0);
        simulation.load(SceneSource::ResizedSoup(camera.cells_that_fit(FIRST_CELL_POINTS)));
        simulation.set_undo_group(group);
    }
    commands.remove_resource::<FillCanvas>();
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    camera: Res<ViewCamera>,
    mut simulation: ResMut<Simulation>,
) {
    for action in actions.read() {
        match action {
            Action::NewSoup => simulation.new_soup(),
            Action::Clear => simulation.clear(),
            Action::SurpriseRule => simulation.find_lively_rule(false),
            Action::MutateRule => simulation.find_lively_rule(true),
            Action::FillView => simulation.change_grid(GridChange::Size(camera.cells_in_view())),
            _ => {}
        }
    }
}

fn handle_values(
    mut values: MessageReader<ValueAction>,
    mut simulation: ResMut<Simulation>,
    mut preferences: ResMut<UserPreferences>,
) {
    for value in values.read() {
        match *value {
            ValueAction::Density(density) => {
                preferences.density = density;
                simulation.change_soup(SoupChange::Density(density));
            }
            ValueAction::Patch(patch) => simulation.change_soup(SoupChange::Patch(patch)),
            ValueAction::Symmetry(symmetry) => simulation.change_soup(SoupChange::Symmetry(symmetry)),
            ValueAction::Seed(seed) => simulation.load(SceneSource::Soup { seed }),
            ValueAction::Edges(edges) => simulation.change_grid(GridChange::Edges(edges)),
            ValueAction::Size(size) => simulation.change_grid(GridChange::Size(size)),
            ValueAction::Rule(ref spec) => simulation.set_rule(spec.rule.clone(), spec.topology),
            ValueAction::Describe(ref metadata) => simulation.describe(metadata.clone()),
            ValueAction::NamedRule(preset) => simulation.set_preset(preset),
            ValueAction::LibraryPattern(entry) => simulation.load(SceneSource::Library(entry)),
            ValueAction::OpenText(ref text) => simulation.load(SceneSource::OpenedText(text.clone())),
            ValueAction::Paste(ref text) => simulation.load(SceneSource::PastedText(text.clone())),
            _ => {}
        }
    }
}
