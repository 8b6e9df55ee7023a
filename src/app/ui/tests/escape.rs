use std::sync::mpsc;
use std::time::Duration;

use bevy_egui::egui::{Event, Key, Modifiers};

use super::window::Window;
use crate::app::tasks::{TaskKind, Tasks};

fn with_selection() -> Window {
    let mut window = Window::new();
    window.click("Select").drag_over_cells(&[(0, 0), (5, 5)]);
    assert!(window.document().selection.is_some());
    window
}

#[test]
fn escape_closes_a_menu_then_a_dialog_then_drops_the_selection() {
    let mut window = with_selection();
    window.press_with(Modifiers::COMMAND, Key::E).click("Format");
    assert!(window.has_button("GIF"));
    window.press(Key::Escape);
    assert!(!window.has_button("GIF") && window.has_button("Format"));
    window.press(Key::Escape);
    assert!(!window.has_button("Format") && window.document().selection.is_some());
    assert_eq!(window.press(Key::Escape).document().selection, None);
}

#[test]
fn escape_in_a_field_only_drops_what_was_typed() {
    let mut window = with_selection();
    window.click_field("Soup seed").type_text("5").press(Key::Escape);
    assert_eq!(window.field_text("Soup seed"), "1");
    assert!(window.document().selection.is_some());

    window.click("Export…");
    let frames = window.field_text("Frames");
    window.click_field("Frames").type_text("7").press(Key::Escape);
    assert_eq!(window.field_text("Frames"), frames);
}

#[test]
fn escape_closes_each_dialog_and_keeps_the_selection() {
    let mut window = with_selection();
    for (modifiers, key, button) in [
        (Modifiers::NONE, Key::G, "Go"),
        (Modifiers::NONE, Key::H, "Close"),
        (Modifiers::NONE, Key::Slash, "Faster"),
        (Modifiers::SHIFT, Key::S, "Copy and close"),
    ] {
        assert!(window.press_with(modifiers, key).has_button(button), "{key:?}");
        assert!(!window.press(Key::Escape).has_button(button), "{key:?}");
        assert!(window.document().selection.is_some(), "{key:?}");
    }
}

#[test]
fn escape_abandons_a_drag_for_good() {
    let mut window = Window::new();
    window.click("Clear everything").click("Line");
    let [from, to] = [(0, 0), (9, 0)].map(|cell| window.centre_of(cell));
    window.hold(&[from]);
    window.queue(Event::PointerMoved(to)).press(Key::Escape).queue(Event::PointerMoved(from)).release(to);
    assert_eq!(window.cells(), []);
    assert_eq!(window.drag(&[from, to]).cells().len(), 10);
}

#[test]
fn a_toast_cancels_its_own_task_and_no_other() {
    let mut window = Window::new();
    // Each task lasts until its sender is dropped.
    let [(_first_sender, first), (_second_sender, second)] = ["Saving", "Exporting"].map(|label| {
        let (sender, receiver) = mpsc::channel::<()>();
        let work = move |_: &_| receiver.recv_timeout(Duration::from_secs(300));
        (sender, window.get_mut::<Tasks>().spawn(TaskKind::Background, label, work))
    });
    let run_frames = |window: &mut Window, count| {
        for _ in 0..count {
            window.draw();
            window.tick();
        }
    };
    run_frames(&mut window, 5);
    assert!(!window.shows("Saving…"), "a task that has only just begun has no toast");
    run_frames(&mut window, 20);
    window.button("Cancel: Saving").click();
    run_frames(&mut window, 3);
    assert!(first.is_cancelled() && !second.is_cancelled());
    assert!(!window.shows("Saving…") && window.shows("Exporting…"));
}
