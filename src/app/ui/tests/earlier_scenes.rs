use bevy_egui::egui::Key;

use super::window::Window;
use crate::app::autosave::{Autosave, EarlierScenes};

impl Window {
    fn draw_row(&mut self, length: i64) -> &mut Self {
        self.click("Clear everything").drag_over_cells(&[(0, 0), (length - 1, 0)])
    }

    /// Replaces the scene, waits until it is kept, and opens the dialog.
    fn list_earlier(&mut self) -> &mut Self {
        self.click("New soup").wait(600);
        self.click("File").click("Earlier scenes…").refresh()
    }

    fn earlier_names(&self) -> Vec<String> {
        self.get::<Autosave>().earlier_scenes().into_iter().map(|scene| scene.name).collect()
    }
}

#[test]
fn each_has_a_thumbnail_and_a_population_and_can_be_named() {
    let mut window = Window::new();
    let drawn = window.draw_row(7).cells();
    assert!(window.list_earlier().shows("7 cells · just now"));
    let summary = window.get::<EarlierScenes>().summaries.values().next().unwrap().as_ref().unwrap();
    assert!(summary.thumbnail.pixels.iter().any(|&channel| channel > 128));

    assert!(window.enter("Name of Untitled", " ").shows("Expected a name"));
    window.enter("Name of Untitled", "Seven in a row").click("Close");
    window.click("File").click("Earlier scenes…").click("Open Seven in a row");
    assert_eq!(window.cells(), drawn);
    assert_eq!(window.document().name, "Seven in a row");
}

#[test]
fn one_is_deleted_when_the_dialog_closes_unless_it_is_restored() {
    let mut window = Window::new();
    window.draw_row(3).list_earlier().enter("Name of Untitled", "Three").click("Close");
    window.draw_row(4).list_earlier().click_twice("Delete Untitled").click("Close");
    assert_eq!(window.earlier_names(), ["Untitled", "Three"]);
    window.click("File").click("Earlier scenes…").click("Delete Untitled").press(Key::Escape);
    assert_eq!(window.earlier_names(), ["Three"]);
    window.draw_row(5).list_earlier().click("Delete all").click("Close");
    assert!(window.click("File").click("Earlier scenes…").shows("None yet"));
}

#[test]
fn there_are_no_copies_and_no_untouched_soups() {
    let mut window = Window::new();
    let link = window.click("Share…").click("Copy and close").take_copied().unwrap();
    window.click("New soup").wait(600);
    window.send(crate::app::action::ValueAction::Paste(link)).wait(600);
    assert_eq!(window.earlier_names(), [""; 0]);

    // Drawn twice, and then opened and run.
    window.draw_row(3).draw_row(3).list_earlier().click("Open Untitled").go_to(5);
    window.refresh().list_earlier();
    assert_eq!(window.earlier_names(), ["Untitled"]);
    window.click("Delete Untitled").click("Close");
    assert_eq!(window.earlier_names(), [""; 0]);
}

#[test]
fn the_same_cells_with_other_later_edits_are_no_copy() {
    let mut window = Window::new();
    for cell in [(9, 9), (-9, 9)] {
        window.draw_row(3).go_to(10);
        window.refresh().drag_over_cells(&[cell]).click("Back to the start");
    }
    assert_eq!(window.list_earlier().earlier_names(), ["Untitled"; 2]);
}

#[test]
fn later_edits_are_kept_when_the_start_is_replayed_under_another_boundary() {
    let mut window = Window::new();
    window.click("Clear everything").go_to(10);
    let drawn = window.refresh().drag_over_cells(&[(0, 0), (2, 0)]).cells();
    assert!(window.click("Dead edge").click("Back to the start").shows("Your later edits"));
    window.wait(600);
    window.click("File").click("Earlier scenes…").click("Open Untitled");
    assert_eq!(window.go_to(10).cells(), drawn);
}
