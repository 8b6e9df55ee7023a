use bevy_egui::egui::{Event, Key, TouchDeviceId, TouchId, TouchPhase};

use super::window::Window;
use crate::app::action::ValueAction;
use crate::app::camera::ViewCamera;
use crate::app::editor::Stroke;
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::app::tests::harness::Harness;

#[test]
fn the_transport_steps_plays_and_goes_back() {
    let mut window = Window::new();
    let start = window.cells();
    let second = window.click("Step").wait(1).cells();
    assert_ne!(second, start);
    assert_eq!(window.click("Step").wait(1).generation(), 2);
    assert_eq!(window.click("Step back").wait(1).cells(), second);

    window.click("Play or pause").wait(60);
    assert!(window.generation() > 20);
    window.click("Play or pause");
    assert!(!window.get::<Simulation>().playback().is_playing());
    assert!(window.shows("Paused"));
    assert_eq!(window.click("Back to the start").cells(), start);
}

#[test]
fn the_timeline_scrubs() {
    let mut window = Window::new();
    window.go_to(200);
    let timeline = window.refresh().slider("Timeline").rect();
    window.drag(&[timeline.right_center(), timeline.center()].map(|at| timeline.shrink(1.0).clamp(at)));
    assert_eq!(window.generation(), 100);
}

#[test]
fn the_pencil_draws_and_the_eraser_erases() {
    let mut window = Window::new();
    window.click("Clear everything").drag_over_cells(&[(0, 0), (3, 0)]);
    assert_eq!(window.cells(), [(0, 0), (1, 0), (2, 0), (3, 0)]);
    assert_eq!(window.click("Eraser").drag_over_cells(&[(1, 0), (2, 0)]).cells(), [(0, 0), (3, 0)]);
    assert_eq!(window.click("Undo").cells().len(), 4);
    assert_eq!(window.click("Undo").cells(), []);
}

#[test]
fn the_strip_sets_the_shape_the_brush_and_the_mirror() {
    let mut window = Window::new();
    window.click("Clear everything").click("Line").click("Rectangle").drag_over_cells(&[(2, 2), (5, 4)]);
    assert_eq!(window.cells().len(), 10);
    window.click("Clear everything").click("Pencil").click("Brush size 2");
    window.click("Mirror drawing").click("Mirror both ways").drag_over_cells(&[(9, 9)]);
    assert_eq!(window.cells().len(), 4 * 4);
}

#[test]
fn the_spray_has_a_density_of_its_own() {
    let mut window = Window::new();
    let soup = window.document().soup;
    let cells = window.cells();
    window.click("Spray").slide("Spray density", 0.999);
    assert_eq!(window.get::<UserPreferences>().spray_density.fraction(), 1.0);
    assert_eq!(window.document().soup, soup);
    assert_eq!(window.cells(), cells);

    let dense = window.click("Clear everything").drag_over_cells(&[(-20, 0), (20, 0)]).cells().len();
    window.slide("Spray density", 0.25).click("Clear everything").drag_over_cells(&[(-20, 0), (20, 0)]);
    assert!((1..dense / 2).contains(&window.cells().len()));
}

#[test]
fn delete_after_undo_clears_only_the_selection() {
    let mut window = Window::new();
    window.click("Clear everything").drag_over_cells(&[(0, 0), (2, 0)]).drag_over_cells(&[(9, 9)]);
    window.click("Select").drag_over_cells(&[(0, -1), (2, 1)]);
    assert!(window.shows("3 × 3"));
    assert_eq!(window.click("Rotate right").cells(), [(1, -1), (1, 0), (1, 1), (9, 9)]);
    assert_eq!(window.click("Undo").press(Key::Delete).cells(), [(9, 9)]);
}

#[test]
fn a_pencil_stroke_that_starts_on_a_live_cell_erases() {
    let mut window = Window::new();
    window.click("Clear everything").drag_over_cells(&[(0, 0), (4, 0)]);
    assert_eq!(window.drag_over_cells(&[(3, 0), (8, 0)]).cells(), [(0, 0), (1, 0), (2, 0)]);
    assert_eq!(window.drag_over_cells(&[(3, 0), (-1, 0)]).cells().len(), 5);
    // Two clicks that arrive in one frame still cancel out.
    let app: &mut Harness = &mut window;
    assert_eq!(app.drag(&[(9, 9)]).write(Stroke::End).stroke(&[(9, 9)]).cells().len(), 5);
}

#[test]
fn an_empty_scene_is_shown_close_enough_to_draw_until_another_comes() {
    let mut window = Window::new();
    let zoom = |window: &mut Window| window.get::<ViewCamera>().zoom();
    let fitted = zoom(window.enter("Width", "400x400"));
    assert!(fitted < 3.0);
    assert_eq!(zoom(window.click("Clear everything")), 16.0);
    assert_eq!(zoom(window.click("New soup")), fitted);
    assert_eq!(zoom(window.click("Infinite").click("Clear everything")), 16.0);
}

#[test]
fn a_short_run_fills_the_timeline() {
    let mut window = Window::new();
    window.go_to(10);
    assert_eq!(window.refresh().value_of("Timeline"), "Generation 10, of 0 to 10");
    let middle = window.slider("Timeline").rect().center();
    assert_eq!(window.drag(&[middle]).generation(), 5);
}

#[test]
fn a_pasted_pattern_is_placed_or_opened_in_words() {
    let glider = || ValueAction::Paste("#N Mine\nx = 3, y = 3\nbo$2bo$3o!".to_owned());
    let mut window = Window::new();
    window.click("Clear everything").drag_over_cells(&[(9, 9)]).send(glider());
    assert_eq!(window.refresh().click("Place").cells().len(), 6);
    assert!(window.has_button("Paste"), "what was placed is selected");
    window.send(glider());
    assert_eq!(window.refresh().click("Open").cells().len(), 5);
    assert_eq!(window.document().name, "Mine");
    assert_eq!(window.press(Key::Slash).type_text("3o!").click("Open these cells").cells().len(), 3);
}

#[test]
fn backspace_clears_a_selection_and_otherwise_steps_back() {
    let mut window = Window::new();
    window.click("Clear everything").drag_over_cells(&[(0, 0), (2, 0)]).go_to(3);
    assert_eq!(window.press(Key::Backspace).generation(), 2);
    window.click("Select").drag_over_cells(&[(0, -1), (1, 1)]).press(Key::Backspace);
    assert_eq!((window.generation(), window.cells()), (2, vec![(2, 0)]));
}

#[test]
fn a_cancelled_touch_ends_its_stroke() {
    let mut window = Window::new();
    let touch =
        |phase, pos| Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None };
    let [start, end] = [(0, 0), (3, 0)].map(|cell| window.click("Clear everything").centre_of(cell));
    window.queue(touch(TouchPhase::Start, start)).hold(&[start, end]);
    window.queue(touch(TouchPhase::Cancel, end)).queue(Event::PointerGone).refresh();
    assert!(!window.get::<Simulation>().is_changing(), "the run is no longer held");
    assert_eq!(window.drag_over_cells(&[(9, 9)]).cells().len(), 4 + 1);
}

#[test]
fn a_paste_that_is_dropped_gives_the_tool_back() {
    let mut window = Window::new();
    window.click("Eraser").send(ValueAction::Paste("3o!".to_owned()));
    assert!(window.refresh().is_on("Stamp"));
    assert!(window.press(Key::Escape).is_on("Eraser"));
}
