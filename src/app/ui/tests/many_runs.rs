//! The soup search, the experiment and the comparison.

use super::window::Window;
use crate::app::action::{Action, TableKind, ValueAction};
use crate::app::camera::ViewCamera;
use crate::app::inspector::Experimenter;
use crate::life::{Boundary, Size, Topology};

#[test]
fn the_search_tab_comes_when_asked_for_and_a_find_is_flown_to() {
    let mut window = Window::new();
    assert!(!window.has_button("Search"));
    window.send(Action::ReduceMotion);
    window
        .click("Run")
        .click("Search soups")
        .enter("Soups to search", "3")
        .enter("Root", "k_test")
        .click("Start searching");
    assert!(window.has_button("Search"));
    assert_eq!([window.value_of("Tub"), window.value_of("Block")], ["1 in 3", "11.0 a soup"]);
    assert!(window.button("Tub").rect().top() < window.button("Block").rect().top());

    window.click("Tub").refresh().wait(2);
    assert_eq!(window.document().name, "C1 soup k_test1");
    let camera = window.get::<ViewCamera>();
    let [x, y] = camera.cell_at(camera.canvas.center());
    let near = Vec::from_iter(
        window.cells().into_iter().filter(|cell| cell.0.abs_diff(x).max(cell.1.abs_diff(y)) <= 1),
    );
    assert_eq!(near, [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)]);
    assert!(window.click("Search more").shows("6 soups of Life"));
}

#[test]
fn a_run_of_the_experiment_opens_as_its_soup_and_all_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new();
    window
        .click("Run")
        .click("Experiment…")
        .enter("Densities", "30%, 40%")
        .enter("Sizes", "24x20")
        .enter("Boundaries", "dead");
    window.enter("Soups of each", "3").click("Run the soups");
    assert!(window.shows("6 of 6 runs"));
    window.send(ValueAction::SaveTable(TableKind::Experiment, folder.path().join("runs.csv")));
    assert_eq!(std::fs::read_to_string(folder.path().join("runs.csv")).unwrap().lines().count(), 7);

    let fate = window
        .get::<Experimenter>()
        .runs
        .iter()
        .map(|run| run.fate)
        .max_by_key(|fate| fate.settled_at)
        .unwrap();
    window.refresh().click("Open the longest-lived").go_to(fate.settled_at.unwrap());
    assert_eq!(window.status().topology, Topology::new(Boundary::Dead, Size::clamped(24, 20)).ok());
    assert_eq!(Some(window.status().population), fate.population);
}

#[test]
fn a_comparison_runs_in_step_and_leaves_the_scene_alone() {
    let mut window = Window::with_size(640.0, 480.0);
    window
        .send(ValueAction::OpenText("x = 3, y = 1, rule = B3/S23:T9,9\n3o!".to_owned()))
        .send(Action::Compare);
    window.refresh().click("Universe 3").click("Another rule").enter("Rule of universe 3", "B/S");
    let first = window.refresh().value_of("The universes");
    assert!(
        first.starts_with("Generation 0. Life: 3 cells; Cell")
            && first.ends_with("flipped: 2 cells; B/S: 3 cells"),
        "{first}"
    );
    window.wait(8);
    let later = window.refresh().value_of("The universes");
    assert!(later.contains("Life: 3 cells") && later.ends_with("flipped: 0 cells; B/S: 0 cells"), "{later}");
    assert_eq!(window.click("Pause").click("Start again").refresh().value_of("The universes"), first);
    assert_eq!((window.click("Close").generation(), window.cells().len()), (0, 3));
}
