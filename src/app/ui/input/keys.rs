//! Turns keys into actions.

use bevy::prelude::*;
use bevy_egui::EguiInput;
use bevy_egui::egui::{Context, Event, Key, Modifiers, Ui};

use super::cursor;
use crate::app::action::Action;
use crate::app::editor::{Editor, Tool};
use crate::app::simulation::Simulation;
use crate::app::ui::state::{CanvasPointer, Panels};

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

/// What has the keyboard's focus.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Focus {
    #[default]
    None,
    /// A control that was reached with Tab.
    Control,
    /// The canvas, whose cursor the arrows move.
    Canvas,
    TextField,
}

impl Focus {
    fn current(ctx: &Context) -> Self {
        if ctx.text_edit_focused() {
            Self::TextField
        } else if ctx.memory(|memory| memory.has_focus(cursor::canvas_id())) {
            Self::Canvas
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
            Self::Canvas => matches!(key, Space | Escape | ArrowLeft | ArrowRight | ArrowUp | ArrowDown),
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
