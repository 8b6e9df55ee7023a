//! Turns keys into commands.

use std::collections::VecDeque;

use bevy::ecs::message::MessageCursor;
use bevy::input::keyboard::{self, KeyboardInput};
use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy_egui::EguiInput;
use bevy_egui::egui::{Context, Event, Key, Modifiers};

use crate::app::action::Action;

/// bevy_egui gives every key of a frame the modifiers that are held at its end, which turns a quick Ctrl+S in
/// a slow frame into a plain S. So a modifier that changes after a key waits for the next frame.
pub fn keep_chords(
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
pub fn drop_idle_modifiers(mut input: Single<&mut EguiInput>, mut known: Local<Modifiers>) {
    input.events.retain(|event| !matches!(*event, Event::ModifiersChanged(held) if std::mem::replace(&mut *known, held) == held));
}

/// If Shift is let go first, "+" goes down and "=" comes up. egui would take every later "+" for a repeat.
pub fn release_together(ctx: &Context) {
    ctx.input_mut(|input| {
        if input.events.iter().any(|event| matches!(event, Event::Key { pressed: false, .. })) {
            input.keys_down.clear();
        }
    });
}

/// The commands for the keys of this frame.
pub fn pressed(ctx: &Context) -> Vec<Action> {
    // A control that was reached with Tab keeps the keys that work it.
    let focused = ctx.memory(|memory| memory.focused().is_some());
    let works_control = |key| {
        matches!(
            key,
            Key::Enter | Key::Space | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown
        )
    };
    ctx.input(|input| {
        let mut commands = Vec::new();
        for (index, event) in input.events.iter().enumerate() {
            let Event::Key { key, pressed: true, repeat, modifiers, .. } = *event else { continue };
            // A key comes after the text that it typed, which alone knows of signs such as "?" on any layout.
            let typed = match index.checked_sub(1).map(|before| &input.events[before]) {
                Some(Event::Text(text)) if text == ">" => Some(Key::Period),
                Some(Event::Text(text)) if text == "<" => Some(Key::Comma),
                Some(Event::Text(text)) if !text.chars().any(char::is_alphanumeric) => Key::from_name(text),
                _ => None,
            };
            let command =
                typed.map_or(Action::for_key(key, modifiers), |sign| Action::for_key(sign, Modifiers::NONE));
            commands.extend(
                command.filter(|command| (!repeat || command.repeats()) && !(focused && works_control(key))),
            );
        }
        commands
    })
}
