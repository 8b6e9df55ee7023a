//! The dialog that asks what to do with pasted cells that are of another rule, or too large for the grid.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::Ui;

use super::{Dialog, is_enter_unclaimed, modal};
use crate::app::action::{PasteChoice, ValueAction};
use crate::app::editor::Editor;
use crate::app::ui::sender::Sender;
use crate::app::ui::widgets;

/// In each, Enter takes the first.
const OTHER_RULE_ANSWERS: &[(&str, PasteChoice)] = &[
    ("Place, with its rule", PasteChoice::SwitchRule),
    ("Place, with mine", PasteChoice::KeepRule),
    ("Open", PasteChoice::Open),
    ("Cancel", PasteChoice::Cancel),
];
const TOO_LARGE_ANSWERS: &[(&str, PasteChoice)] =
    &[("Open", PasteChoice::Open), ("Place anyway", PasteChoice::KeepRule), ("Cancel", PasteChoice::Cancel)];

pub fn show(InMut(ui): InMut<Ui>, editor: Res<Editor>, mut sender: Sender) {
    let Some(conflict) = &editor.paste_conflict else { return };
    let answers = if conflict.has_other_rule { OTHER_RULE_ANSWERS } else { TOO_LARGE_ANSWERS };
    let dialog = modal(ui.ctx(), "Pasted pattern", 440.0, |ui| {
        ui.heading(if conflict.has_other_rule { "Another rule" } else { "A large pattern" });
        ui.label(format!("{} Open shows it as a new scene.", conflict.question));
        ui.horizontal_wrapped(|ui| {
            for (index, &(label, answer)) in answers.iter().enumerate() {
                let is_chosen = match index {
                    0 => widgets::primary_button(ui, label, 148.0).clicked() || is_enter_unclaimed(ui),
                    _ => ui.button(label).clicked(),
                };
                if is_chosen {
                    sender.send_value(ValueAction::PasteChoice(answer));
                }
            }
        });
    });
    if dialog == Dialog::Closed {
        sender.send_value(ValueAction::PasteChoice(PasteChoice::Cancel));
    }
}
