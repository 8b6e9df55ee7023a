use bevy_egui::egui::Key;

use super::window::Window;
use crate::app::appearance::Appearance;
use crate::app::editor::{Editor, Tool};
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::life::{Boundary, Edges, Rule, Size};
use crate::seed::{Method, Symmetry};
use crate::session::Speed;

#[test]
fn the_speed_slider_follows_the_pointer_and_the_arrows() {
    let mut window = Window::new();
    let speed = |window: &Window| window.get::<Simulation>().speed(window.get::<UserPreferences>());
    let before = speed(&window);
    window.focus_slider("Generations per second").press(Key::ArrowRight);
    assert_eq!(speed(&window), before.faster());
    window.slide("Generations per second", 0.999);
    assert_eq!(speed(&window), Speed::at_stop(Speed::LAST_STOP));
    assert!(window.shows("Generations per step"));
}

#[test]
fn a_click_that_is_over_within_a_frame_moves_a_slider_like_any_other() {
    let name = "Generations per second";
    let mut window = Window::new();
    let held = window.slide(name, 0.1).slider_value(name);
    assert_ne!(window.slide(name, 0.3).slider_value(name), held);
    assert_eq!(window.slide_briefly(name, 0.1).slider_value(name), held);
}

#[test]
fn density_makes_an_unedited_soup_again() {
    let mut window = Window::new();
    let sparse = window.cells();
    window.slide("Density", 0.5);
    assert_eq!(window.document().soup.density.fraction(), 0.5);
    let dense = window.cells();
    assert!((1100..1300).contains(&dense.len()), "{}", dense.len());
    assert!(sparse.iter().all(|cell| dense.contains(cell)));
    assert!(!window.shows("NEXT SOUP"));
}

#[test]
fn once_a_soup_is_drawn_on_its_settings_are_for_the_next() {
    let mut window = Window::new();
    let drawn = window.drag_over_cells(&[(-9, 0), (9, 0)]).cells();
    assert!(window.shows("NEXT SOUP"));
    window.slide("Density", 0.999).click("Rule").click("HighLife").press(Key::Escape).slide("Density", 0.999);
    assert_eq!(window.cells(), drawn);
    window.click("New soup");
    assert_eq!(window.cells().len(), 60 * 40);
    assert!(!window.shows("NEXT SOUP"));
}

#[test]
fn a_typed_seed_gives_its_soup_and_a_bad_one_stays_in_its_field() {
    let mut window = Window::new();
    let first = window.cells();
    assert_ne!(window.enter("Soup seed", "2").cells(), first);
    assert_eq!(window.document().name, "Soup 2");
    window.enter("Soup seed", "two");
    assert!(window.shows("Expected a whole number"));
    assert_eq!(window.field_text("Soup seed"), "two");
    assert_eq!(window.enter("Soup seed", "1").cells(), first);
}

#[test]
fn the_soup_takes_a_symmetry_and_an_area() {
    let mut window = Window::new();
    let cells = window.click("Symmetry").click("Mirror").click("Soup area").click("16 × 16").cells();
    assert!(!cells.is_empty());
    assert!(
        cells
            .iter()
            .all(|&(x, y)| (-8..8).contains(&y) && (-8..8).contains(&x) && cells.contains(&(-1 - x, y)))
    );
    window.click("Soup area").enter("Another soup area", "40x20");
    assert_eq!(window.chosen("Soup area"), "40 × 20");
}

#[test]
fn after_undo_the_panel_shows_what_made_the_cells() {
    let mut window = Window::new();
    let density = window.slider_value("Density");
    let cells = window.cells();
    window.slide("Density", 0.5).click("Symmetry").click("Half turn");
    assert_eq!(window.document().soup.symmetry, Symmetry::Rotate2);
    window.click("Undo");
    assert_eq!(window.chosen("Symmetry"), "No symmetry");
    assert_eq!(window.slider_value("Density"), 50.0);
    window.click("Undo");
    assert_eq!(window.slider_value("Density"), density);
    assert_eq!(window.cells(), cells);
    assert!(!window.is_enabled("Undo"));

    window.click("Start").click("Method").click("Dither").click("Invert").click("Undo").click("Undo");
    assert_eq!(window.chosen("Method"), "Threshold");
    assert!(!window.is_on("Invert"));
}

#[test]
fn boundary_and_size_keep_the_cells() {
    let mut window = Window::new();
    let cells = window.cells();
    let edges = |window: &Window| Edges::from_topology(window.status().topology);
    assert_eq!(edges(window.click("Dead edge")), Edges::Bounded(Boundary::Dead));
    assert!(window.is_on("Dead edge"));
    assert_eq!(edges(window.click("More boundaries").click("Klein bottle")), Edges::Bounded(Boundary::Klein));
    window.enter("Width", "80").enter("Height", "50");
    assert_eq!(window.status().topology.unwrap().size(), Size::clamped(80, 50));
    window.enter("Width", "0");
    assert!(window.shows("each side must be at least 1"));
    window.press(Key::Escape);
    assert_eq!(edges(window.click("Infinite")), Edges::Infinite);
    assert_eq!(window.cells(), cells);
}

#[test]
fn a_rule_is_typed_toggled_or_picked() {
    let mut window = Window::new();
    window.click("Rule").enter("Typed rule", "B9");
    assert_eq!(window.status().rule, Rule::LIFE);
    window.enter("Typed rule", "b36s23");
    assert_eq!(window.status().rule.to_string(), "B36/S23");
    window.click("Rule").click("Born 6").click("Survives 4");
    assert_eq!(window.status().rule.to_string(), "B3/S234");
    assert_eq!(window.field_text("Typed rule"), "B3/S234");
    assert_eq!(window.click("Life").status().rule, Rule::LIFE);
}

#[test]
fn the_library_finds_opens_and_stamps() {
    let mut window = Window::new();
    window.click("Patterns").enter("Search the library", "gosper glider");
    assert_eq!(window.document().name, "Gosper glider gun");
    assert_eq!(window.cells().len(), 36);

    window
        .enter("Search the library", "acron")
        .click("Try Acorn")
        .click("Stamp into this scene")
        .click("Acorn");
    assert_eq!(window.get::<Editor>().tool, Tool::Stamp);
    assert_eq!(window.chosen("Stamp pattern"), "Acorn");
    assert_eq!(window.document().name, "Gosper glider gun");
}

#[test]
fn picture_settings_change_the_cells_only_once_it_is_started() {
    let mut window = Window::new();
    let soup = window.cells();
    window.click("Picture").click("Fit to the grid").click("Stretch").slide("Threshold", 0.25);
    assert!(window.shows("NEXT CELLS"));
    assert_eq!(window.cells(), soup);

    let light = window.click("Start").cells();
    assert!(!window.shows("NEXT CELLS"));
    let lighter = window.slide("Threshold", 0.75).cells();
    assert!(lighter.len() < light.len() && lighter.iter().all(|cell| light.contains(cell)));
    assert_eq!(window.click("Invert").cells().len(), 60 * 40 - lighter.len());
    let inverted = window.cells();
    assert_ne!(window.click("Dither").cells(), inverted);
    assert_eq!(window.document().placement().unwrap().method, Method::Dither);
}

#[test]
fn a_picture_is_cropped_by_dragging_or_typing() {
    let mut window = Window::new();
    window
        .click("Picture")
        .click("Fit to the grid")
        .click("Own size")
        .enter("Crop", "40x30+10+20")
        .click("Start");
    assert_eq!(window.status().topology.unwrap().size(), Size::clamped(40, 30));
    assert_eq!(window.click("Whole picture").document().picture.crop, None);
    let place = window.button("Drag to crop").rect();
    window.drag(&[0.25, 0.5, 0.75].map(|fraction| place.lerp_inside([fraction, fraction])));
    let whole = window.document().picture.image.picture.size();
    let crop = window.document().picture.crop.unwrap();
    assert!(crop.size.width().abs_diff(whole.width() / 2) < whole.width() / 10, "{crop}");
    assert_eq!(window.field_text("Crop"), crop.to_string());
}

#[test]
fn the_look_tab_sets_the_preferences() {
    let mut window = Window::new();
    window.click("Look").click("Ember").click("Grid lines").click("Light interface");
    let appearance = *window.get::<Appearance>();
    assert_eq!(appearance.theme.name, "ember");
    assert!(appearance.light_interface && !appearance.grid_lines);
    assert!(window.is_on("Ember") && !window.is_on("Grid lines"));
    window.enter("Background", "#102030");
    assert_eq!(window.get::<UserPreferences>().theme.dead, [0x10, 0x20, 0x30]);
    assert!(window.click("Larger interface").shows("125 %"));
}

#[test]
fn the_analyse_tab_tells_the_fate_and_goes_to_what_is_left() {
    let mut window = Window::new();
    window.click("Patterns").enter("Search the library", "r-pentomino").click("Analyse");
    window.click("Analyse further");
    assert!(window.shows("On the infinite plane it will settle at generation 1,103"));
    window.click("Loaf, still life").wait(2);
    assert_eq!(window.generation(), 1103);
}

#[test]
fn a_narrow_window_has_the_tabs_in_a_sheet() {
    let mut window = Window::with_size(360.0, 640.0);
    assert!(!window.has_button("Patterns"));
    window.click("Settings").click("Patterns").enter("Search the library", "glider");
    assert_eq!(window.cells().len(), 5);
    assert!(!window.has_button("Patterns"));
}
