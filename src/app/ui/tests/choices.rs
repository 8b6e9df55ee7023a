//! Choosing a rule, a boundary or a picture does what was meant, and lasts as long as it should.

use bevy_egui::egui::Key;

use super::window::Window;
use crate::app::appearance::Appearance;
use crate::life::{Boundary, Edges, Rule};
use crate::seed::Method;

#[test]
fn nothing_moves_under_the_pointer() {
    let mut window = Window::new();
    window.click("Rule").click("HighLife").click_twice("Born 6");
    assert_eq!(window.status().rule.to_string(), "B36/S23");
    let toggle = window.button("Born 6").rect();
    assert_eq!(
        window.enter("Typed rule", "B3/S23:what is this supposed to be").button("Born 6").rect(),
        toggle
    );

    let mut window = Window::new();
    let wrap = window.button("Wrap").rect();
    assert_eq!(window.click("More boundaries").click("Cross-surface").button("Wrap").rect(), wrap);

    let field = window.click("File").click("Save to a typed path…").field("Path").rect();
    assert_eq!(window.enter("Path", "a.jpg").field("Path").rect(), field);
}

#[test]
fn typing_filters_the_rules() {
    let mut window = Window::new();
    assert!(window.shows("RULE"));
    window.click("Rule").type_text("high");
    assert!(window.has_button("HighLife") && !window.has_button("Seeds"));
    assert_eq!(window.press(Key::Enter).status().rule.to_string(), "B36/S23");
}

#[test]
fn the_same_start_is_replayed_under_a_later_choice() {
    let mut chosen_first = Window::new();
    let start = chosen_first.cells();
    chosen_first.click("Dead edge").click("Rule").click("Born 6").press(Key::Escape).go_to(100);

    let mut window = Window::new();
    window.go_to(100);
    window.refresh().click("Dead edge").click("Rule").click("Born 6").press(Key::Escape);
    let mixed = window.cells();
    assert_eq!(window.click("Back to the start").cells(), start);
    assert_eq!(window.status().rule.to_string(), "B36/S23");
    assert_eq!(Edges::from_topology(window.status().topology), Edges::Bounded(Boundary::Dead));
    assert_eq!(window.go_to(100).cells(), chosen_first.cells());

    window.refresh().click("Undo").click("Undo").click("Undo");
    assert_eq!(window.cells(), mixed);
}

#[test]
fn going_back_on_the_timeline_shows_the_past_as_it_was_and_says_so() {
    let mut window = Window::new();
    window.go_to(10);
    window.refresh().click("Rule").click("Born 6").press(Key::Escape).click("Step back").wait(1);
    assert_eq!(window.status().rule, Rule::LIFE);
    assert!(window.refresh().shows("before you changed the rule"));
    assert_eq!(window.click("Back to the start").status().rule.to_string(), "B36/S23");
}

#[test]
fn a_new_picture_or_word_starts_from_fresh_settings() {
    let mut fresh = Window::new();
    fresh.click("Picture").enter("Words", "Hi");

    let mut window = Window::new();
    window.click("Picture");
    assert!(window.button("Choose your picture…").rect().top() < window.button("Drag to crop").rect().top());
    window.click("Start").click("Dither").click("Invert").click("Picture colours").slide("Middle grey", 0.9);
    assert!(window.get::<Appearance>().picture_colours);
    window.enter("Words", "Hi");
    assert_eq!(window.cells(), fresh.cells());
    assert_eq!(window.document().picture.method, Method::Threshold);
    assert!(!window.get::<Appearance>().picture_colours);
    assert!(window.press(Key::C).document().tint().is_none());
}

#[test]
fn a_soup_is_shared_as_its_recipe_whatever_its_rule() {
    let shared_again = |window: &mut Window| {
        window.go_to(5);
        let cells = window.cells();
        let link = window.refresh().click("Share…").click("Copy and close").take_copied().unwrap();
        assert!(link.len() < 400, "{}", link.len());
        window.click("Clear everything").send(crate::app::action::ValueAction::Paste(link)).wait(1);
        assert_eq!(window.cells(), cells);
    };
    let mut window = Window::new();
    window.click("Patterns").enter("Search the library", "fireworks");
    shared_again(&mut window);
    assert_eq!(window.document().name, "Fireworks soup");

    let mut window = Window::new();
    window
        .enter("Width", "300x200")
        .click("New soup")
        .click("Dead edge")
        .click("Rule")
        .click("Born 6")
        .press(Key::Escape);
    shared_again(&mut window);
}
