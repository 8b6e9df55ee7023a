//! Turns keys into actions.

use std::collections::VecDeque;

use bevy::ecs::message::MessageCursor;
use bevy::input::keyboard::{self, KeyboardInput};
use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy_egui::EguiInput;
use bevy_egui::egui::{Context, Event, Key, Modifiers, Ui};

use crate::app::action::Action;
use crate::app::editor::{Editor, Tool};
use crate::app::simulation::Simulation;
use crate::app::ui::state::{CanvasPointer, Panels};

/// bevy_egui gives every key of a frame the modifiers that are held at its end, which turns a quick Ctrl+S in
/// a slow frame into a plain S. So a modifier that changes after a key waits for the next frame.
pub fn delay_modifier_changes(
    mut messages: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    use keyboard::Key::{Alt, Control, Shift, Super};
    waiting.extend(cursor.read(&messages).cloned());
    let is_modifier = |input: &KeyboardInput| matches!(input.logical_key, Control | Shift | Alt | Super);
    let first_key = waiting.iter().position(|input| input.state.is_pressed() && !is_modifier(input));
    let end = first_key.and_then(|first| (first..waiting.len()).find(|&at| is_modifier(&waiting[at])));
    let end = end.unwrap_or(waiting.len());
    messages.clear();
    messages.write_batch(waiting.drain(..end));
    cursor.clear(&messages);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

/// bevy_egui reports the modifiers in every frame, and egui answers any event by asking for another frame.
/// The window would never sleep.
pub fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut known: Local<Modifiers>) {
    input.events.retain(|event| {
        let Event::ModifiersChanged(held) = *event else { return true };
        let has_changed = held != *known;
        *known = held;
        has_changed
    });
}

/// If Shift is let go first, "+" goes down and "=" comes up. egui would take every later "+" for a repeat.
pub fn release_all_keys_together(ctx: &Context) {
    ctx.input_mut(|input| {
        if input.events.iter().any(|event| matches!(event, Event::Key { pressed: false, .. })) {
            input.keys_down.clear();
        }
    });
}

/// What has the keyboard's focus.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Focus {
    #[default]
    None,
    /// A control that was reached with Tab.
    Control,
    TextField,
}

impl Focus {
    fn current(ctx: &Context) -> Self {
        if ctx.text_edit_focused() {
            Self::TextField
        } else if ctx.memory(|memory| memory.focused().is_some()) {
            Self::Control
        } else {
            Self::None
        }
    }

    /// Whether the key is for the focused widget, and so is no shortcut.
    fn takes(self, key: Key) -> bool {
        use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Escape, Space};
        match self {
            Self::None => false,
            Self::Control => {
                matches!(key, Enter | Space | Escape | ArrowLeft | ArrowRight | ArrowUp | ArrowDown)
            }
            Self::TextField => true,
        }
    }
}

/// Sends the actions for the keys that no menu, dialog or field has a use for.
pub fn send_shortcuts(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    pointer: Res<CanvasPointer>,
    editor: Res<Editor>,
    simulation: Res<Simulation>,
    mut actions: MessageWriter<Action>,
    mut last_focus: Local<Focus>,
) {
    // egui drops the focus on Esc before the pass begins, so the last pass must say who had it.
    let focus = [*last_focus, Focus::current(ui.ctx())];
    *last_focus = Focus::current(ui.ctx());
    if panels.is_covered {
        return;
    }
    for (key, action) in pressed_actions(ui.ctx(), |key| focus.iter().any(|focus| focus.takes(key))) {
        // Some keys act on what is in hand, if anything is.
        actions.write(match action {
            Action::Step if editor.tool == Tool::Stamp && pointer.is_on_grid => Action::StepStamp,
            Action::Clear if simulation.document().selection.is_some() => Action::ClearSelection,
            // On a Mac, the key marked "delete" is Backspace.
            _ if key == Key::Backspace && simulation.document().selection.is_some() => Action::ClearSelection,
            other => other,
        });
    }
}

fn pressed_actions(ctx: &Context, is_taken: impl Fn(Key) -> bool) -> Vec<(Key, Action)> {
    ctx.input(|input| {
        let mut actions = Vec::new();
        for (index, event) in input.events.iter().enumerate() {
            let Event::Key { key, pressed: true, repeat, modifiers, .. } = *event else { continue };
            // A key comes after the text that it typed, which alone knows of signs such as "?" on any layout.
            let sign = match input.events[..index].last() {
                Some(Event::Text(text)) if text == ">" => Some(Key::Period),
                Some(Event::Text(text)) if text == "<" => Some(Key::Comma),
                Some(Event::Text(text)) if !text.chars().any(char::is_alphanumeric) => Key::from_name(text),
                _ => None,
            };
            let action = match sign {
                Some(sign) => Action::for_key(sign, Modifiers::NONE),
                None => Action::for_key(key, modifiers),
            };
            let action = action.filter(|action| (!repeat || action.repeats()) && !is_taken(key));
            actions.extend(action.map(|action| (key, action)));
        }
        actions
    })
}
