//! Which keys are the app's, and the text and keys that are typed into the page's own field.

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::{EguiContext, EguiInput, EguiOutput, EguiPostUpdateSet, EguiPreUpdateSet};
use wasm_bindgen::prelude::*;

use super::inbox::{self, input};
use crate::app::action::Action;
use crate::app::ui::is_number_field_active;

#[wasm_bindgen(raw_module = "./keyboard.js")]
extern "C" {
    #[wasm_bindgen(js_name = followField)]
    fn follow_field(is_typing: bool, is_over_field: bool, is_number: bool, x: f32, y: f32);
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, copy_keys.after(inbox::deliver).before(EguiPreUpdateSet::BeginPass))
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

/// A key such as `Backspace` or `Enter`, pressed and let go. `meta` is a Mac's Cmd.
#[wasm_bindgen]
pub fn type_key(name: &str, shift: bool, alt: bool, ctrl: bool, meta: bool) {
    let Some(key) = Key::from_name(name) else { return };
    let modifiers = Modifiers { alt, ctrl, shift, mac_cmd: meta, command: ctrl || meta };
    for pressed in [true, false] {
        input(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
    }
}

fn copy_keys(mut input: Single<&mut EguiInput>) {
    for event in std::mem::take(&mut input.events) {
        let clipboard_event = match event {
            Event::Key { key: Key::C, pressed: true, modifiers, .. } if modifiers.command => {
                Some(Event::Copy)
            }
            Event::Key { key: Key::X, pressed: true, modifiers, .. } if modifiers.command => Some(Event::Cut),
            _ => None,
        };
        input.events.push(event);
        input.events.extend(clipboard_event);
    }
}

/// What the page knows of the app's text fields.
#[derive(Clone, Copy, Default, PartialEq)]
struct FieldState {
    /// The foot of the text cursor, in the page's pixels, if a field has the focus.
    cursor: Option<Vec2>,
    is_over_field: bool,
    is_number: bool,
}

fn tell_page(context: Single<(&mut EguiContext, &EguiOutput)>, mut told: Local<FieldState>) {
    let (mut context, output) = context.into_inner();
    let ctx = context.get_mut();
    let cursor = output.platform_output.ime.map(|ime| ime.cursor_rect.left_bottom() * ctx.zoom_factor());
    let state = FieldState {
        cursor: cursor.map(|cursor| Vec2::new(cursor.x, cursor.y)),
        is_over_field: output.platform_output.mutable_text_under_cursor,
        is_number: is_number_field_active(ctx),
    };
    if *told != state {
        let Vec2 { x, y } = state.cursor.unwrap_or_default();
        follow_field(state.cursor.is_some(), state.is_over_field, state.is_number, x, y);
        *told = state;
    }
}
