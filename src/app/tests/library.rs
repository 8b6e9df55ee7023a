//! The library and the gallery of rules.

use super::*;
use crate::life::{RuleSpec, presets};
use crate::seed::LibraryPattern;

fn named(name: &str) -> ValueAction {
    ValueAction::NamedRule(presets().iter().find(|named| named.name == name).unwrap())
}

#[test]
fn a_library_pattern_brings_its_name_rule_and_plane() {
    let mut app = Harness::new();
    app.send(ValueAction::LibraryPattern(LibraryPattern::find("replicator").unwrap())).go_to(12);
    let simulation = app.get::<Simulation>();
    assert_eq!(
        (simulation.document().name.as_str(), simulation.status().rule.to_string().as_str()),
        ("Replicator", "B36/S23")
    );
    assert_eq!((simulation.status().topology, simulation.status().population), (None, 24));
}

#[test]
fn a_named_rule_makes_a_soup_again_and_keeps_any_other_cells() {
    let mut app = Harness::new();
    app.go_to(5).send(named("Day & Night"));
    assert!(app.generation() == 0 && (1100..1300).contains(&app.cells().len()));
    let glider = app.send(Action::Clear).glider().cells();
    assert_eq!(app.send(named("Star Wars")).cells(), glider);
    assert_eq!(app.status().rule.to_string(), "345/2/4");
}

#[test]
fn dying_cells_that_a_rule_has_no_state_for_are_counted() {
    let mut app = Harness::new();
    app.send(Action::Clear).stroke(&[(0, 0), (1, 0)]).send(named("Brian's Brain")).go_to(1);
    assert_eq!(app.cells().len(), 6);
    assert_eq!(app.send(ValueAction::Rule(RuleSpec::default())).cells().len(), 4);
    assert!(app.notice().1.contains("no state for 2 cells"));
}

#[test]
fn the_pencil_finds_its_cell_on_a_sheared_grid() {
    let mut app = Harness::new();
    app.send(named("Hexagonal Life")).send(Action::Clear);
    let cells = [(-30, -20), (4, -7), (3, 0), (29, 19)];
    for cell in cells {
        app.stroke(&[cell]);
    }
    assert_eq!(app.cells(), cells);
    let camera = app.get::<ViewCamera>();
    assert_eq!(camera.pixels_of_cell(0, 0).min.x - camera.pixels_of_cell(0, 1).min.x, camera.zoom() / 2.0);
}
