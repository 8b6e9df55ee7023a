//! The dialog that asks before earlier scenes are deleted.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::Ui;

use super::{Dialog, OpenDialogs, confirm_buttons, modal};
use crate::app::action::ValueAction;
use crate::app::autosave::EarlierScenes;
use crate::app::ui::sender::Sender;
use crate::numbers::pluralise;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut open: ResMut<OpenDialogs>,
    earlier: Res<EarlierScenes>,
    mut sender: Sender,
) {
    if !open.forget {
        return;
    }
    let forgettable = Vec::from_iter(earlier.scenes.iter().filter(|scene| scene.can_be_forgotten()));
    let dialog = modal(ui.ctx(), "forget", 360.0, |ui| {
        ui.heading("Forget earlier scenes");
        let scenes = pluralise(forgettable.len() as u128, "scene");
        ui.label(format!("This deletes {scenes} for good. The present one stays."));
        if confirm_buttons(ui, "Delete", !forgettable.is_empty()) {
            let paths = forgettable.iter().map(|scene| scene.path.clone()).collect();
            sender.send_value(ValueAction::ForgetEarlier(paths));
            ui.close();
        }
    });
    open.forget = dialog == Dialog::StaysOpen;
}
