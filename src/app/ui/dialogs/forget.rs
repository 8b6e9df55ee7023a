//! The dialog that asks before earlier scenes are deleted.

use bevy::prelude::{InMut, ResMut};
use bevy_egui::egui::Ui;

use super::{Dialog, OpenDialogs, confirm_buttons, modal};
use crate::app::store::Store;
use crate::numbers::pluralise;

pub fn show(InMut(ui): InMut<Ui>, mut open: ResMut<OpenDialogs>, mut store: ResMut<Store>) {
    if !open.forget {
        return;
    }
    let dialog = modal(ui.ctx(), "forget", 360.0, |ui| {
        ui.heading("Forget earlier scenes");
        let scenes = pluralise(store.earlier.len() as u128, "scene");
        ui.label(format!("This deletes {scenes} for good. The present one stays."));
        if confirm_buttons(ui, "Delete", true) {
            store.forget_earlier();
            ui.close();
        }
    });
    open.forget = dialog == Dialog::StaysOpen;
}
