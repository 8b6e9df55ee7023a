//! Mends key presses before bevy_egui reads them, so that they mean the same on any layout and in any browser.

use std::collections::VecDeque;

use bevy::ecs::message::MessageCursor;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput, NativeKeyCode};
use bevy::prelude::*;
use bevy::window::RequestRedraw;

pub fn mend_key_presses(
    mut messages: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    waiting.extend(cursor.read(&messages).flat_map(mended));
    let count = count_for_this_frame(&waiting);
    messages.clear();
    messages.write_batch(waiting.drain(..count));
    cursor.clear(&messages);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

fn is_modifier(input: &KeyboardInput) -> bool {
    matches!(input.logical_key, Key::Control | Key::Shift | Key::Alt | Key::Super | Key::Meta)
}

/// bevy_egui gives every key of a frame the modifiers that are held at its end, which turns a quick Ctrl+S in
/// a slow frame into a plain S. So a modifier that changes after a key waits for the next frame.
fn count_for_this_frame(waiting: &VecDeque<KeyboardInput>) -> usize {
    let first_key = waiting.iter().position(|input| input.state.is_pressed() && !is_modifier(input));
    let end = first_key.and_then(|first| (first..waiting.len()).find(|&at| is_modifier(&waiting[at])));
    end.unwrap_or(waiting.len())
}

/// What egui should hear of one press or release.
fn mended(input: &KeyboardInput) -> Vec<KeyboardInput> {
    if is_modifier(input) {
        return vec![input.clone()];
    }
    let input = KeyboardInput { key_code: key_code_to_fall_back_on(input), ..input.clone() };
    if !input.state.is_pressed() || input.repeat {
        return vec![input];
    }
    let release = KeyboardInput { state: ButtonState::Released, text: None, ..input.clone() };
    if input.logical_key == Key::AltGraph {
        // Browsers on Windows report a Ctrl before it, which would make shortcuts of "€" and "@".
        return vec![KeyboardInput { logical_key: Key::Control, key_code: KeyCode::ControlLeft, ..release }];
    }
    // egui takes a press for a repeat until it has seen that key come up. It never does under Cmd in a Mac's
    // browsers, nor if "+" goes down with Shift and comes up as "=".
    vec![release, input]
}

/// bevy_egui takes a key whose sign it does not know for what an American keyboard has in its place. That is
/// right for the letters of other scripts, but would make "ß" and a French ")" into "-".
fn key_code_to_fall_back_on(input: &KeyboardInput) -> KeyCode {
    match &input.logical_key {
        Key::Character(sign) if sign == ">" => KeyCode::Period,
        Key::Character(sign) if sign == "<" => KeyCode::Comma,
        Key::Character(letter) if letter.chars().any(is_of_another_script) => input.key_code,
        Key::Character(_) | Key::Dead(_) => KeyCode::Unidentified(NativeKeyCode::Unidentified),
        _ => input.key_code,
    }
}

/// From Greek and Cyrillic to Hangul, without the Latin letters and the signs that lie between.
fn is_of_another_script(letter: char) -> bool {
    matches!(letter, '\u{370}'..='\u{1CFF}' | '\u{3040}'..='\u{D7FF}')
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui;
    use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};

    use super::*;

    fn press(logical_key: Key, key_code: KeyCode) -> KeyboardInput {
        let state = ButtonState::Pressed;
        KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window: Entity::PLACEHOLDER }
    }

    #[test]
    fn only_letters_of_other_scripts_stand_for_the_key_in_their_place() {
        let typed = |text: &str| Key::Character(text.into());
        let cases = [
            ("Russian", typed("ы"), KeyCode::KeyS, Some(egui::Key::S)),
            ("Russian", typed("х"), KeyCode::BracketLeft, Some(egui::Key::OpenBracket)),
            ("Greek", typed("ζ"), KeyCode::KeyZ, Some(egui::Key::Z)),
            ("French", typed("a"), KeyCode::KeyQ, Some(egui::Key::A)),
            ("French", typed(")"), KeyCode::Minus, None),
            ("French", Key::Dead(Some('^')), KeyCode::BracketLeft, None),
            ("German", typed("z"), KeyCode::KeyY, Some(egui::Key::Z)),
            ("German", typed("ß"), KeyCode::Minus, None),
            ("German", typed("@"), KeyCode::KeyQ, None),
            ("German", typed("€"), KeyCode::KeyE, None),
            ("German", typed(">"), KeyCode::IntlBackslash, Some(egui::Key::Period)),
            ("Polish", typed("ś"), KeyCode::KeyS, None),
        ];
        for (layout, key, key_code, expected) in cases {
            let input = mended(&press(key.clone(), key_code)).pop().unwrap();
            let heard = bevy_to_egui_key(&input.logical_key).or(bevy_to_egui_physical_key(&input.key_code));
            assert_eq!(heard, expected, "{key:?} on a {layout} keyboard");
        }
    }

    #[test]
    fn a_new_press_follows_a_release_and_a_repeat_does_not() {
        let states = |input: &KeyboardInput| Vec::from_iter(mended(input).iter().map(|input| input.state));
        let key = press(Key::Character("s".into()), KeyCode::KeyS);
        assert_eq!(states(&key), [ButtonState::Released, ButtonState::Pressed]);
        assert_eq!(states(&KeyboardInput { repeat: true, ..key }), [ButtonState::Pressed]);
        assert_eq!(states(&press(Key::Super, KeyCode::SuperLeft)), [ButtonState::Pressed]);
    }
}
