//! The dialog that goes to a typed generation.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{RichText, Ui};

use super::{Dialog, MainField, OpenDialogs, confirm_buttons, modal};
use crate::app::action::ValueAction;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{ask_for_number_pad, capitalised, muted};
use crate::numbers::{parse_count, with_commas};

pub fn show(
    InMut(ui): InMut<Ui>,
    mut open: ResMut<OpenDialogs>,
    simulation: Res<Simulation>,
    mut sender: Sender,
) {
    let Some(text) = &mut open.go_to else { return };
    let dialog = modal(ui.ctx(), "Go to generation", 360.0, |ui| {
        ui.heading("Go to generation");
        let field = MainField { name: "Generation", hint: "1000, 1e9, 2^40 or +500", is_suggested: false };
        let (field, is_entered) = field.show(ui, text);
        ask_for_number_pad(&field);
        let target = match text.trim().strip_prefix('+') {
            Some(more) => parse_count(more).map(|more| more.saturating_add(simulation.status().generation)),
            None => parse_count(text),
        };
        let first = simulation.status().first_generation;
        let target = target.map_err(|error| error.to_string()).and_then(|target| {
            if target < first {
                Err(format!("This scene begins at generation {}", with_commas(first)))
            } else {
                Ok(target)
            }
        });
        let note = match &target {
            _ if text.trim().is_empty() => muted("Earlier or later. Changes made on the way are made again."),
            Ok(target) => muted(format!("Generation {}", with_commas(*target))),
            Err(error) => RichText::new(capitalised(error)).color(colours().error),
        };
        ui.label(note.size(12.0));
        let is_confirmed = confirm_buttons(ui, "Go", target.is_ok()) || is_entered;
        if is_confirmed && let Ok(target) = target {
            sender.send_value(ValueAction::GoTo(target));
            ui.close();
        }
    });
    if dialog == Dialog::Closed {
        open.go_to = None;
    }
}
