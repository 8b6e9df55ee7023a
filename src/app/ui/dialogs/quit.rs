//! The dialog that asks before quitting would cut an export or a save short.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::Ui;

use super::{Dialog, is_enter_unclaimed, modal};
use crate::app::action::Action;
use crate::app::quitting::Quitting;
use crate::app::tasks::Tasks;
use crate::app::ui::sender::Sender;
use crate::app::ui::widgets;

pub fn show(InMut(ui): InMut<Ui>, mut quitting: ResMut<Quitting>, tasks: Res<Tasks>, mut sender: Sender) {
    let Some(work) = tasks.background_work().filter(|_| *quitting == Quitting::AfterWork) else { return };
    let dialog = modal(ui.ctx(), "Quit", 360.0, |ui| {
        ui.heading(format!("Still {}", work.to_lowercase()));
        ui.label("Vivarium quits once that is done. If it quits now, the file is not made.");
        widgets::right_aligned_row(ui, |ui| {
            if widgets::primary_button(ui, "Stay", 88.0).clicked() || is_enter_unclaimed(ui) {
                ui.close();
            }
            sender.send_on_click(ui.button(Action::QuitNow.info().label), Action::QuitNow);
        });
    });
    if dialog == Dialog::Closed {
        *quitting = Quitting::No;
    }
}
