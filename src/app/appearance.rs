//! How the cells and the interface are shown: as the user prefers, unless the scene has brought a theme.

use bevy::prelude::*;

use super::Stage;
use super::action::{Action, ActionOrder, AddEscapeHandler, EscapeLayer, ValueAction};
use super::notices::{Notices, Severity};
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use crate::paint::{CellShape, Glow, Theme};
use crate::session::INTERFACE_SCALES;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Appearance>()
        .add_systems(
            PostUpdate,
            (handle_actions.in_set(ActionOrder::Appearance), refresh.in_set(Stage::Follow)),
        )
        .add_escape_handler(EscapeLayer::FullScreen, leave_full_screen);
}

/// The look that is in effect. All but its last three fields are worked out anew in each frame.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Appearance {
    pub theme: Theme,
    pub glow: Glow,
    /// Cells take the colours of the picture that they came from.
    pub picture_colours: bool,
    pub grid_lines: bool,
    /// No ages, trails or eased camera moves.
    pub reduce_motion: bool,
    pub light_interface: bool,
    pub interface_scale: f32,
    /// The window fills the screen, and only the cells show.
    pub full_screen: bool,
    pub shows_marks: bool,
    pub shows_labels: bool,
}

impl Appearance {
    fn new(simulation: &Simulation, preferences: &UserPreferences) -> Self {
        Self {
            theme: simulation.document().theme(preferences),
            glow: preferences.glow,
            picture_colours: preferences.picture_colours,
            grid_lines: preferences.grid_lines,
            reduce_motion: preferences.reduce_motion,
            light_interface: preferences.light_interface,
            interface_scale: preferences.interface_scale,
            full_screen: false,
            shows_marks: true,
            shows_labels: true,
        }
    }
}

impl FromWorld for Appearance {
    fn from_world(world: &mut World) -> Self {
        Self::new(world.resource(), world.resource())
    }
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    mut simulation: ResMut<Simulation>,
    mut preferences: ResMut<UserPreferences>,
    mut appearance: ResMut<Appearance>,
    mut notices: ResMut<Notices>,
) {
    for action in actions.read() {
        let scale = preferences.interface_scale;
        match action {
            Action::GridLines => preferences.grid_lines ^= true,
            Action::PictureColours => {
                preferences.picture_colours ^= true;
                if preferences.picture_colours && simulation.document().tint().is_none() {
                    notices.post(Severity::Info, "Picture colours show once the cells come from a picture");
                }
            }
            Action::ReduceMotion => preferences.reduce_motion ^= true,
            Action::LightInterface => preferences.light_interface ^= true,
            Action::RoundCells => {
                let shape = match simulation.document().theme(&preferences).shape {
                    CellShape::Round => CellShape::Square,
                    CellShape::Square => CellShape::Round,
                };
                simulation.choose_cell_shape(shape, &mut preferences);
            }
            Action::LargerInterface => {
                preferences.interface_scale =
                    INTERFACE_SCALES.into_iter().find(|&next| next > scale).unwrap_or(scale);
            }
            Action::SmallerInterface => {
                preferences.interface_scale =
                    INTERFACE_SCALES.into_iter().rfind(|&next| next < scale).unwrap_or(scale);
            }
            Action::FullScreen => appearance.full_screen ^= true,
            Action::ShowMarks if simulation.status().rule.markers().is_none() => {
                notices.post(Severity::Info, "Only History, Super and Investigator rules have marks");
            }
            Action::ShowMarks => appearance.shows_marks ^= true,
            Action::ShowLabels if simulation.script().is_none_or(|script| script.annotations.is_empty()) => {
                notices.post(Severity::Info, "This pattern has no labels. Edit has Add a label");
            }
            Action::ShowLabels => appearance.shows_labels ^= true,
            _ => {}
        }
        let is_scaling = matches!(action, Action::LargerInterface | Action::SmallerInterface);
        if is_scaling && preferences.interface_scale == scale {
            notices.post(Severity::Info, "The interface goes no further that way");
        }
    }
    for value in values.read() {
        match *value {
            ValueAction::Theme(theme) => simulation.choose_theme(theme, &mut preferences),
            ValueAction::Glow(glow) => preferences.glow = glow,
            // What is added or drawn must not be out of sight.
            ValueAction::Describe(_) => appearance.shows_labels = true,
            ValueAction::DrawingState(2..) => appearance.shows_marks = true,
            _ => {}
        }
    }
}

fn refresh(
    simulation: Res<Simulation>,
    preferences: Res<UserPreferences>,
    mut appearance: ResMut<Appearance>,
) {
    let Appearance { full_screen, shows_marks, shows_labels, .. } = *appearance;
    *appearance =
        Appearance { full_screen, shows_marks, shows_labels, ..Appearance::new(&simulation, &preferences) };
}

fn leave_full_screen(mut appearance: ResMut<Appearance>) -> bool {
    std::mem::take(&mut appearance.full_screen)
}
