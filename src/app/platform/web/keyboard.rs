//! Which keys are the app's, and text from a phone's keyboard or the clipboard.

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::{EguiInput, EguiOutput, EguiPostUpdateSet, EguiPreUpdateSet};
use wasm_bindgen::prelude::*;

use super::inbox::input;
use crate::app::action::Action;

#[wasm_bindgen(raw_module = "./keyboard.js")]
extern "C" {
    #[wasm_bindgen(js_name = followField)]
    fn follow_field(is_typing: bool, is_over_field: bool);
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        copy_keys.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    )
    .add_systems(PostUpdate, tell_page.after(EguiPostUpdateSet::ProcessOutput));
}

/// Whether a key is a shortcut of the app's.
#[wasm_bindgen]
pub fn is_shortcut(key: &str, command: bool, shift: bool) -> bool {
    let held = Modifiers { ctrl: command, command, shift, ..Modifiers::NONE };
    Key::from_name(key).and_then(|key| Action::for_key(key, held)).is_some()
}

/// Text for the field that has the focus.
#[wasm_bindgen]
pub fn type_text(text: String) {
    input(Event::Paste(text));
}

/// A key such as `Backspace` or `Enter`, pressed and let go.
#[wasm_bindgen]
pub fn type_key(name: &str) {
    for (key, pressed) in Key::from_name(name).into_iter().flat_map(|key| [(key, true), (key, false)]) {
        input(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE });
    }
}

fn copy_keys(mut input: Single<&mut EguiInput>) {
    let more = Vec::from_iter(input.events.iter().filter_map(|event| match event {
        Event::Key { key: Key::C, pressed: true, modifiers, .. } if modifiers.command => Some(Event::Copy),
        Event::Key { key: Key::X, pressed: true, modifiers, .. } if modifiers.command => Some(Event::Cut),
        _ => None,
    }));
    input.events.extend(more);
}

fn tell_page(output: Single<&EguiOutput>, mut told: Local<(bool, bool)>) {
    let now = (output.platform_output.ime.is_some(), output.platform_output.mutable_text_under_cursor);
    if std::mem::replace(&mut *told, now) != now {
        follow_field(now.0, now.1);
    }
}
