//! The families of rules, the palette, marks and labels.

use bevy_egui::egui::Key;

use super::window::Window;

use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::simulation::Simulation;
use crate::life::Rule;
use crate::life::reference::{CellStates, states};
use crate::session::SceneSource;

impl Window {
    fn states(&self) -> CellStates {
        self.get::<Simulation>().runner().read(states)
    }

    fn open_text(&mut self, text: &str) -> &mut Self {
        self.get_mut::<Simulation>().load(SceneSource::OpenedText(text.to_owned()));
        self.refresh()
    }
}

#[test]
fn a_family_lists_its_rules_and_its_examples() {
    let mut window = Window::new();
    assert!(!window.has_button("State"));
    window.click("Rule").click("Larger rules").click("Bosco's rule");
    assert_eq!(window.status().rule.to_string(), "R5,C0,M1,S34..58,B34..45,NM");
    window.click("WireWorld rules").click("WireWorld diodes");
    assert_eq!((window.status().rule.to_string(), window.status().population), ("WireWorld".to_owned(), 60));
}

#[test]
fn the_palette_chooses_the_state_that_is_drawn() {
    let mut window = Window::new();
    window.click("Clear everything").click("Rule").enter("Typed rule", "wireworld");
    let [head, wire] = [1, 3].map(|state| window.status().rule.state_name(state));
    window.click("State").click(&wire).drag_over_cells(&[(0, 0), (2, 0)]);
    window.click("State").click(&head).drag_over_cells(&[(0, 0)]);
    assert_eq!(window.states(), [(0, 0, 1), (1, 0, 3), (2, 0, 3)]);
    window.click("Step").wait(1);
    assert_eq!(window.states(), [(0, 0, 2), (1, 0, 1), (2, 0, 3)]);
}

#[test]
fn marks_are_hidden_and_cleared_and_come_back_with_undo() {
    let mut window = Window::new();
    window.open_text("x = 3, y = 1, rule = LifeHistory\nACA!").go_to(1);
    let marked = window.refresh().states();
    assert_eq!(marked, [(1, -1, 1), (0, 0, 2), (1, 0, 3), (2, 0, 2), (1, 1, 1)]);
    assert!(!window.click("Marks").get::<Appearance>().shows_marks);
    assert_eq!(window.states(), marked);
    assert_eq!(window.click("Clear marks").states(), [(1, -1, 1), (1, 0, 1), (1, 1, 1)]);
    assert_eq!(window.click("Undo").states(), marked);
}

#[test]
fn surprise_and_mutate_are_one_step_to_undo_each() {
    let mut window = Window::new();
    let start = window.cells();
    for button in ["Surprise me", "Mutate"] {
        window.click("Rule").click(button);
        assert_ne!(window.status().rule, Rule::LIFE);
        window.press(Key::Escape).click("Undo");
        assert_eq!((&window.status().rule, &window.cells()), (&Rule::LIFE, &start));
    }
}

#[test]
fn a_label_and_an_author_are_added_and_a_label_is_deleted() {
    let mut window = Window::new();
    window.open_text("#CXRLE Pos=10,20\nx = 2, y = 2\n2o$2o!").click("Edit").click("Select all");
    window.click("Edit").click("Add a label…").enter("Label", "A \"block\"");
    window.click("Edit").click("Name and comments…").click_field("Author").type_text("Ann").click("Apply");
    let metadata = window.document().metadata.clone();
    let [label] = &metadata.comments[..] else { panic!("{metadata:?}") };
    assert_eq!(metadata.author.as_deref(), Some("Ann"));
    assert!(label.starts_with("[[ LABEL ") && label.ends_with(" FIXED \"A \\\"block\\\"\" ]]"), "{label}");

    window.click("Edit").click("Name and comments…").click("Delete label 1").click("Apply");
    assert!(window.document().metadata.comments.is_empty());
}

#[test]
fn the_camera_follows_a_script() {
    let mut window = Window::new();
    window.open_text("x = 3, y = 3\nbo$2bo$3o!\n[[ AUTOSTART ZOOM 12 TRACK 1/4 1/4 STOP 40 ]]");
    let first = window.centre_of((0, 0));
    window.wait(90);
    assert_eq!((window.refresh().generation(), window.get::<ViewCamera>().zoom()), (40, 12.0));
    assert!(window.centre_of((10, 10)).distance(first) < 1.0);
}
