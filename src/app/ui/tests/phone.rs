//! The interface on a phone: fingers, a narrow window, and a keyboard that takes half of it.

use bevy_egui::egui::{Pos2, Rect, TouchPhase, vec2};

use super::window::Window;
use crate::app::ui::widgets::is_number_field_active;

fn phone() -> Window {
    Window::with_size(360.0, 640.0)
}

/// Swipes upwards at the sheet's edge until a place is in the sheet's middle.
fn scroll_to(window: &mut Window, place: impl Fn(&Window) -> Pos2) -> Pos2 {
    for _ in 0..12 {
        let distance = (place(window).y - 500.0).min(120.0);
        if distance < 20.0 {
            return place(window);
        }
        window.swipe(Pos2::new(4.0, 560.0), vec2(0.0, -distance));
    }
    panic!("the sheet does not scroll that far");
}

#[test]
fn a_picture_clear_and_export_are_in_sight() {
    for width in [320.0, 360.0, 430.0] {
        let window = Window::with_size(width, 640.0);
        let right = window.context().viewport_rect().right();
        let names = ["Menu", "Picture from a file…", "Export…", "Clear everything", "Undo", "Search…"];
        let buttons = names.map(|name| window.button(name).rect());
        assert!(buttons[0].left() >= 0.0 && buttons[5].right() <= right, "{buttons:?}");
        assert!(buttons.is_sorted_by(|left, right| left.right() <= right.left() + 0.5), "{buttons:?}");
        let least = 44.0 * window.context().zoom_factor() - 0.5;
        assert!(buttons.iter().all(|button| button.size().min_elem() >= least), "{buttons:?}");
    }
    let mut window = phone();
    assert_eq!(window.click("Menu").click("Run").click("Step").wait(1).generation(), 1);
}

#[test]
fn a_swipe_that_begins_on_a_slider_scrolls() {
    let mut window = phone();
    window.click("Settings");
    let slider = |window: &Window| window.slider("Density").rect().lerp_inside([0.9, 0.5]);
    let start = scroll_to(&mut window, slider);
    let (cells, density) = (window.cells(), window.slider_value("Density"));
    window.swipe(start, vec2(20.0, -60.0));
    assert_eq!((window.cells(), window.slider_value("Density")), (cells, density));
    assert!(slider(&window).y < start.y - 40.0);

    let start = slider(&window);
    window.swipe(start, vec2(-240.0, 30.0));
    assert!(window.slider_value("Density") < 20.0);
    assert_eq!(slider(&window), start);
    assert!(window.tap(start).slider_value("Density") > 80.0);
}

#[test]
fn a_swipe_that_begins_on_the_picture_scrolls() {
    let mut window = phone();
    window.click("Settings").click("Picture");
    let picture = |window: &Window| window.button("Drag to crop").rect().center();
    let start = scroll_to(&mut window, picture);
    window.swipe(start, vec2(12.0, -50.0));
    assert_eq!(window.document().picture.crop, None);
    assert!(picture(&window).y < start.y - 30.0);
    let start = picture(&window);
    assert!(window.swipe(start, vec2(50.0, 40.0)).document().picture.crop.is_some());
}

#[test]
fn a_cancelled_touch_lets_go_of_a_slider() {
    let mut window = phone();
    window.click("Settings");
    let name = "Generations per second";
    let start = window.slider(name).rect().center();
    let end = start - vec2(60.0, 0.0);
    window
        .touch(TouchPhase::Start, start)
        .touch(TouchPhase::Move, end)
        .touch(TouchPhase::Cancel, end)
        .refresh();
    let speed = window.slider_value(name);
    window.swipe(Pos2::new(20.0, 100.0), vec2(300.0, 0.0));
    assert_eq!(window.slider_value(name), speed);
}

#[test]
fn a_field_stays_above_the_keyboard() {
    let fields: [(&[&str], &str); 6] = [
        (&["Settings"], "Height"),
        (&["Settings", "Look"], "Background"),
        (&["Go to generation…"], "Generation"),
        (&["Export…"], "Export path"),
        (&["Export…"], "Length, in seconds"),
        (&["Menu", "Share…"], "Page address"),
    ];
    for (clicks, name) in fields {
        let mut window = phone();
        for click in clicks {
            window.click(click);
        }
        window.field(name).focus();
        window.refresh().resize(360.0, 290.0);
        assert_eq!(window.focused_name().as_deref(), Some(name));
        let field = window.focused().unwrap();
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(360.0, 290.0));
        assert!(
            screen.intersect(field.interact_rect).expand(1.0).contains_rect(field.rect),
            "{name}: {field:?}"
        );
    }
}

#[test]
fn only_a_number_asks_for_the_number_pad() {
    let mut window = Window::new();
    assert!(is_number_field_active(window.click_field("Soup seed").context()));
    assert!(!is_number_field_active(window.click("Picture").click_field("Words").context()));

    assert!(is_number_field_active(window.click("World").click("Go to generation…").context()));
}
