//! Keys, and the pointer on the canvas.

pub mod keys;
pub mod pointer;

use bevy::prelude::*;
use bevy_egui::egui::{Event, Ui};

use crate::app::scenes::Loader;
use crate::app::simulation::new_undo_group;

/// Makes all that one click, drag or key asks for one step to undo.
pub fn group_undo_steps(InMut(ui): InMut<Ui>, mut loader: ResMut<Loader>) {
    let is_key_press = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
    let begins = ui.input(|input| input.pointer.any_pressed() || input.events.iter().any(is_key_press));
    let goes_on = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    if begins {
        loader.gesture = new_undo_group();
    } else if !goes_on {
        loader.gesture = None;
    }
}
