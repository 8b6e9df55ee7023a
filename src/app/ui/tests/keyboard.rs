//! What otherwise takes a mouse, done with the keyboard alone.

use bevy_egui::egui::{Key, Modifiers};

use super::window::Window;
use crate::app::action::Action;
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::ui::state::CanvasCursor;
use crate::life::Rect;

/// An empty grid with the cursor on it, and where that is.
fn with_cursor() -> (Window, (i64, i64)) {
    let mut window = Window::new();
    let [x, y] = window.press(Key::Delete).press(Key::W).get::<CanvasCursor>().cell;
    (window, (x, y))
}

fn drag(window: &mut Window, keys: &[Key]) {
    window.hold_modifiers(Modifiers::SHIFT);
    for &key in keys {
        window.press_with(Modifiers::SHIFT, key);
    }
    window.hold_modifiers(Modifiers::NONE);
}

#[test]
fn space_draws_and_erases_at_the_cursor() {
    let (mut window, (x, y)) = with_cursor();
    assert_eq!(window.value_of("Cells"), format!("Dead, x {x}, y {y}"));
    window.press(Key::Space).press(Key::ArrowRight).press(Key::Space).press(Key::ArrowDown).press(Key::Space);
    assert_eq!(window.cells(), [(x, y), (x + 1, y), (x + 1, y + 1)]);
    assert_eq!(window.value_of("Cells"), format!("Alive, x {}, y {}", x + 1, y + 1));
    assert_eq!(window.press(Key::Space).cells(), [(x, y), (x + 1, y)]);
    // Once Esc has left the canvas, Space steps again.
    assert_eq!(window.press(Key::Escape).press(Key::Space).wait(1).generation(), 1);
}

#[test]
fn shift_drags_with_any_tool() {
    let (mut window, (x, y)) = with_cursor();
    drag(&mut window, &[Key::ArrowRight, Key::ArrowRight]);
    assert_eq!(window.cells(), [(x, y), (x + 1, y), (x + 2, y)]);
    assert_eq!(window.press_with(Modifiers::COMMAND, Key::Z).cells(), []);

    drag(window.press(Key::U), &[Key::ArrowLeft, Key::ArrowLeft, Key::ArrowDown, Key::ArrowDown]);
    assert_eq!(window.cells().len(), 8);
    drag(window.press(Key::S), &[Key::ArrowUp, Key::ArrowRight]);
    assert_eq!(window.document().selection, Some(Rect { left: x, top: y + 1, right: x + 1, bottom: y + 2 }));
    assert_eq!(window.press(Key::Delete).cells().len(), 5);
    window.send(Action::Clear);
    assert_eq!(window.press(Key::T).press(Key::Space).cells().len(), 5);
}

#[test]
fn the_cursor_stays_on_the_grid_and_in_view() {
    let (mut window, _) = with_cursor();
    window.get_mut::<Appearance>().reduce_motion = true;
    window.press(Key::CloseBracket).press(Key::CloseBracket);
    for _ in 0..5 {
        window.press_with(Modifiers::COMMAND, Key::ArrowLeft);
    }
    let cell = window.get::<CanvasCursor>().cell;
    assert_eq!(cell[0], window.status().topology.unwrap().rect().left);
    assert!(window.get::<ViewCamera>().shows_cell(cell));
}

#[test]
fn the_arrows_crop_a_picture() {
    let mut window = Window::new();
    window.click("Picture").tab_to("Drag to crop");
    let whole = window.document().picture.image.picture.size();
    let step = whole.width().div_ceil(40);
    window.press_with(Modifiers::SHIFT, Key::ArrowLeft).press(Key::ArrowRight);
    let crop = window.document().picture.crop.unwrap();
    assert_eq!(
        (crop.left, crop.size.width(), crop.size.height()),
        (step, whole.width() - step, whole.height())
    );
}

#[test]
fn the_arrows_pick_a_colour() {
    let mut window = Window::new();
    window.click("Look").enter("Live cells", "#ff0000").tab_to("Live cells: pick a colour").press(Key::Enter);
    assert_eq!(window.focused_name().unwrap(), "Hue");
    let [red, green, blue] = window.press(Key::ArrowRight).get::<Appearance>().theme.live_colour();
    assert!(red == 255 && green > 0 && blue == 0, "{red} {green} {blue}");
}
