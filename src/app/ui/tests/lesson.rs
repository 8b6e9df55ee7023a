//! The lesson and its puzzles, done as a newcomer would.

use bevy_egui::egui::Key;

use super::window::Window;
use crate::app::action::ValueAction;
use crate::app::camera::ViewCamera;
use crate::app::editor::{Editor, Tool};
use crate::app::lesson::{Fate, Lesson, STEPS};
use crate::app::preferences::UserPreferences;

fn at_step(index: usize) -> Window {
    let mut window = Window::new();
    window.click("Show me").send(ValueAction::LessonStep(Some(index)));
    window.refresh();
    window
}

fn click_cells<'a>(window: &'a mut Window, cells: &[(i64, i64)]) -> &'a mut Window {
    for &cell in cells {
        window.drag_over_cells(&[cell]);
    }
    window
}

#[test]
fn the_lesson_is_offered_once_and_every_step_shows_its_cells() {
    for width in [360.0, 1280.0] {
        let mut window = Window::with_size(width, 640.0);
        assert!(window.get::<UserPreferences>().tour_offered);
        assert!(!window.click("Show me").shows("New to Life?"));
        for step in &STEPS {
            assert!(window.shows(step.text) && window.document().name == step.scene_name());
            let camera = window.get::<ViewCamera>();
            assert!(window.cells().iter().all(|&(x, y)| camera.shows_cell([x, y])), "{}", step.title);
            assert!(window.cells().len() > 10 || camera.zoom() > 24.0, "{}", step.title);
            window.click(if step.puzzle.is_some() { "Skip" } else { "Next" });
        }
        assert!(window.get::<Lesson>().step().is_none() && window.is_on("Patterns"));
    }
}

#[test]
fn pointing_tells_a_fate_which_a_step_bears_out() {
    let mut window = at_step(1);
    let before = window.cells();
    assert!(window.point_at((-4, 0)).shows("Alive, with 1 live neighbour: too few, so it dies."));
    assert!(window.point_at((2, 0)).shows("Alive, with 4 live neighbours: too many, so it dies."));
    assert!(window.point_at((1, 0)).shows("Alive, with 3 live neighbours: it lives on."));
    assert!(window.point_at((1, 1)).shows("Dead, with 3 live neighbours: it comes to life."));
    assert!(window.point_at((0, 0)).shows("Dead, with 1 live neighbour: it stays dead."));
    // A finger points too, and draws nothing.
    let lonely = window.centre_of((-3, -1));
    assert!(window.tap(lonely).shows("too few"));
    assert_eq!(window.cells(), before);

    assert_eq!(at_step(2).click("Step").wait(1).cells().len(), 1);
    let mut window = at_step(3);
    for _ in 0..6 {
        let mut expected = window.cells();
        for &([x, y], fate) in &window.get::<Lesson>().changes {
            expected.retain(|&cell| cell != (x, y));
            expected.extend((fate == Fate::IsBorn).then_some((x, y)));
        }
        expected.sort_by_key(|&(x, y)| (y, x));
        assert_eq!(window.click("Step").wait(1).cells(), expected);
        window.refresh();
    }
}

#[test]
fn the_puzzles_tell_wrong_answers_from_right_ones() {
    let mut window = at_step(4);
    assert!(click_cells(&mut window, &[(0, 0)]).shows("Not yet: this dies out."));
    assert!(click_cells(&mut window, &[(1, 0), (0, 1)]).shows("something else, in 1 generation"));
    assert!(click_cells(&mut window, &[(1, 1)]).shows("Solved!"));

    window.click("Next");
    assert!(
        click_cells(&mut window, &[(0, 0), (1, 0), (0, 1), (1, 1)]).shows("Not yet: this never changes.")
    );
    assert!(window.click("Hint").shows("in a row"));
    window.click("Clear everything");
    assert!(click_cells(&mut window, &[(-1, 0), (0, 0), (1, 0)]).shows("back every 2 generations"));

    window.click("Next");
    assert!(click_cells(&mut window, &[(-2, -3)]).shows("Not yet"));
    assert!(click_cells(&mut window, &[(-2, -3), (0, -1)]).shows("Solved!"));
    window.click("Step").wait(1);
    assert!(window.refresh().shows("Solved!"));

    window.click("Next").click("Step").wait(1);
    window.click("Step back");
    assert!(!window.shows("Not yet") && !window.shows("Solved!"));
    let leftmost = window.cells().into_iter().min().unwrap();
    assert!(click_cells(&mut window, &[(leftmost.0, leftmost.1 - 4)]).shows("Not yet: it still fires."));
    assert!(window.has_button("Skip"));
    // Three cells of a block grow the fourth again.
    assert!(click_cells(window.click("Undo"), &[leftmost]).shows("Not yet: it still fires."));
    for (x, y) in [(16, 1), (24, -4)] {
        let cell = (leftmost.0 + x, leftmost.1 + y);
        assert!(click_cells(window.click("Undo"), &[cell]).shows("Solved!"), "without {cell:?}");
    }
}

#[test]
fn another_scene_ends_the_lesson_and_another_rule_halts_it() {
    let mut window = at_step(0);
    window.send(ValueAction::Rule("B36/S23".parse().unwrap()));
    assert!(window.point_at((0, 0)).shows("The lesson needs Life") && !window.shows("live neighbours:"));
    assert!(window.click("Start this step again").point_at((0, 0)).shows("live neighbours:"));
    window.press(Key::N);
    assert!(window.get::<Lesson>().step().is_none());
    assert_eq!(window.get::<Editor>().tool, Tool::Pencil);
}
