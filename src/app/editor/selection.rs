//! The actions on the selection.

use bevy::prelude::*;

use super::{Editor, Tool};
use crate::app::action::{Action, AddEscapeHandler, EscapeLayer};
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::session::{EditTask, SelectionEdit};

pub(super) fn plugin(app: &mut App) {
    app.add_escape_handler(EscapeLayer::Selection, deselect);
}

pub(super) fn handle_actions(
    mut actions: MessageReader<Action>,
    editor: Res<Editor>,
    mut simulation: ResMut<Simulation>,
    mut notices: ResMut<Notices>,
) {
    for &action in actions.read() {
        let edit = match action {
            Action::SelectAll => {
                let everything = simulation.status().extent;
                if everything.is_none() {
                    notices.post(Severity::Info, "There are no live cells to select");
                }
                simulation.select(everything);
                continue;
            }
            Action::Copy => {
                simulation.edit(EditTask::Copy);
                continue;
            }
            Action::Cut => SelectionEdit::Cut,
            Action::ClearSelection => SelectionEdit::Clear,
            Action::InvertSelection => SelectionEdit::Invert,
            Action::FillSelection => SelectionEdit::Fill { seed: simulation.random_seed() },
            Action::CropToSelection => SelectionEdit::Crop,
            _ => match action.transform() {
                Some(transform) if editor.tool != Tool::Stamp => SelectionEdit::Transform(transform),
                _ => continue,
            },
        };
        simulation.edit(EditTask::Selection(edit));
    }
}

fn deselect(mut simulation: ResMut<Simulation>) -> bool {
    let has_selection = simulation.document().selection.is_some();
    if has_selection {
        simulation.select(None);
    }
    has_selection
}
