//! What the window says: it is true, it comes in time, and nothing happens in silence.

use std::time::Duration;

use bevy_egui::egui::{Key, Modifiers};

use super::window::Window;
use crate::app::action::ValueAction;
use crate::app::inspector::{AutomaticAnalysis, PopulationPlot};
use crate::seed::LibraryPattern;

fn showing(name: &str) -> Window {
    let mut window = Window::new();
    window.send(ValueAction::LibraryPattern(LibraryPattern::find(name).unwrap()));
    window.refresh();
    window
}

/// The plots and the fate are worked on only while each frame shows them.
fn watch_until(window: &mut Window, is_done: impl Fn(&Window) -> bool) {
    crate::session::tests::fixture::until_done(|| {
        window.draw();
        window.update();
        is_done(window)
    });
}

#[test]
fn the_plots_say_that_more_is_coming_and_show_no_old_figure() {
    let mut window = showing("gosper glider gun");
    window.click("Analyse").go_to(3000);
    window.draw();
    assert!(window.shows("Plotting…"));
    // A glider every 30 generations.
    assert_eq!(window.value_of("Plot of the population"), "Population 536, at 3,000");
    assert_eq!(window.value_of("Plot of births and deaths"), "Births …, Deaths …");
    watch_until(&mut window, |window| !window.shows("Plotting…"));
    assert!(window.value_of("Plot of births and deaths").ends_with("at 3,000"));
    assert_eq!(window.get::<PopulationPlot>().samples(window.status()).len(), 1501);

    window.go_to(30);
    window.draw();
    watch_until(&mut window, |window| !window.shows("Plotting…"));
    assert_eq!(window.get::<PopulationPlot>().samples(window.status()).len(), 31);
}

#[test]
fn the_fate_is_looked_for_until_it_is_found() {
    let mut window = showing("die hard");
    window.app.insert_resource(AutomaticAnalysis { first_time_limit: Duration::from_nanos(1) });
    window.click("Analyse");
    watch_until(&mut window, |window| {
        window.shows("On the infinite plane it will die out at generation 130.")
    });
    assert!(window.shows("It leaves nothing"));
}

#[test]
fn a_fate_on_a_grid_names_the_boundary() {
    let mut window = showing("r-pentomino");
    window.click("Dead edge").enter("Width", "16x16").click("Analyse").click("Analyse further");
    assert!(window.shows("On this 16 × 16 grid, with a dead edge, it will"));
    window.go_to(5000);
    window.click("World");
    assert!(window.shows(", with a dead edge"), "the status bar has it too");
}

#[test]
fn messages_name_the_windows_controls() {
    let mut window = Window::new();
    window.click("Start").slide("Threshold", 0.0).click("Invert");
    assert!(window.shows("or switch Invert off") && !window.shows("--"));
}

#[test]
fn copied_appears_only_once_it_was() {
    let mut window = showing("glider");
    assert!(!window.press_with(Modifiers::COMMAND, Key::C).shows("Copied"));
    assert!(window.take_copied().is_some());
    assert!(window.refresh().shows("Copied 5 live cells"));

    assert!(window.click("Share…").shows("characters") && !window.shows("Copied:"));
    window.take_copied();
    assert!(window.refresh().shows("Copied:"));

    window.click("Close").click("Clear everything").press_with(Modifiers::COMMAND, Key::C);
    assert!(window.shows("no live cells to copy"));
    assert_eq!(window.take_copied(), None);
}

#[test]
fn what_can_do_nothing_says_so() {
    for (button, notice) in [
        ("Back to the start", "start already"),
        ("Step back", "start already"),
        ("Play backwards", "start already"),
    ] {
        assert!(Window::new().click(button).shows(notice), "{button}");
    }
    let mut window = Window::new();
    assert!(window.press_with(Modifiers::COMMAND, Key::Z).shows("nothing to undo"));
    assert!(window.press_with(Modifiers::COMMAND, Key::Y).shows("nothing to redo"));
    assert!(window.click("Invert").shows("Start uses this setting"));
    assert!(
        window.press(Key::Slash).type_text("export the census").press(Key::Enter).shows("no census until")
    );
    assert!(!window.has_button("Cancel"));
    assert!(window.press(Key::C).shows("once the cells come from a picture"));
    assert!(window.drag_over_cells(&[(0, -23)]).shows("outside the grid"));
    assert!(window.click("Infinite").enter("Width", "99").shows("New soup uses this size"));
    window.click("Clear everything").click("Select").drag_over_cells(&[(0, 0), (3, 3)]);
    assert!(window.click("Clear selection").shows("changes none of the selected cells"));
    assert!(window.click("Inspect").drag_over_cells(&[(0, 0)]).shows("is known here"));
    window.click("Start").click("Pencil").drag_over_cells(&[(0, 0), (3, 3)]);
    assert!(window.click("Invert").shows("Your edits stay as they are"));
}

#[test]
fn the_status_bar_shows_that_work_has_been_saved() {
    let mut window = Window::new();
    assert!(!window.shows("Saving") && !window.shows("Saved"));
    assert!(window.drag_over_cells(&[(0, 0), (9, 0)]).shows("Saving…"));
    window.wait(60);
    assert!(window.refresh().shows("Saved") && !window.shows("Saving…"));
}
