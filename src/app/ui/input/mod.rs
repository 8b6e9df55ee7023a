//! Keys, the keyboard's focus, and the pointer and the cursor on the canvas.

pub mod cursor;
pub mod focus;
pub mod keys;
pub mod layouts;
pub mod pointer;

use bevy::prelude::*;
use bevy_egui::egui::{Event, Ui};

use crate::app::simulation::Simulation;

/// Makes all that one click, drag or key asks for one step to undo.
pub fn group_undo_steps(InMut(ui): InMut<Ui>, mut simulation: ResMut<Simulation>) {
    let is_key_press = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
    let begins = ui.input(|input| input.pointer.any_pressed() || input.events.iter().any(is_key_press));
    let goes_on = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    if begins {
        let group = simulation.new_undo_group();
        simulation.set_undo_group(group);
    } else if !goes_on {
        simulation.set_undo_group(None);
    }
}
