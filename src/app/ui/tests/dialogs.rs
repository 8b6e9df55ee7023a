use bevy_egui::egui::{Key, Modifiers};

use super::window::Window;
use crate::app::action::{Action, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::editor::{Editor, Tool};
use crate::app::export::Exporter;
use crate::app::notices::{Notices, Severity};
use crate::app::quitting::Quitting;
use crate::app::tasks::{TaskKind, Tasks};
use crate::life::Rule;

#[test]
fn go_to_takes_a_generation_or_a_distance() {
    let mut window = Window::new();
    window.click("Go to generation…").type_text("ten").press(Key::Enter);
    assert!(!window.is_enabled("Go"));
    assert_eq!(window.enter("Generation", "1e2").generation(), 100);
    window.press(Key::G).type_text("+2^3");
    assert!(window.shows("Generation 108"));
    assert_eq!(window.click("Go").generation(), 108);
    assert!(!window.has_button("Go"));
}

#[test]
fn shortcuts_work_in_the_very_next_frame_after_a_dialog() {
    let mut window = Window::new();
    window.press(Key::G).type_text("5").queue_key(Modifiers::NONE, Key::Enter).draw();
    window.settle();
    assert_ne!(window.press(Key::N).document().name, "Soup 1");
}

#[test]
fn a_dialog_opens_however_its_action_was_sent() {
    let mut window = Window::new();
    window.send(Action::Help);
    assert!(window.refresh().shows("Keys and mouse") && window.shows("Play backwards"));
    assert_eq!(window.press(Key::Space).wait(1).generation(), 0, "a dialog keeps the keys to itself");
    assert!(!window.click("Close").shows("Keys and mouse"));
}

#[test]
fn search_runs_commands_and_opens_patterns_and_rules() {
    let mut window = Window::new();
    window.click("Search…").type_text("grid lines").press(Key::Enter);
    assert!(!window.get::<Appearance>().grid_lines);
    window.press(Key::Slash).type_text("b36s23").press(Key::Enter);
    assert_eq!(window.status().rule.to_string(), "B36/S23");
    window.press(Key::Slash).type_text("gosper").click("Gosper glider gun");
    assert_eq!(window.cells().len(), 36);
    assert!(window.press(Key::Slash).type_text("qqqq").shows("Nothing has such a name"));
}

#[test]
fn the_enter_that_chooses_a_dialog_does_not_reach_it() {
    let mut window = Window::new();

    assert!(window.press(Key::Slash).type_text("export").press(Key::Enter).get::<Exporter>().is_open);
}

const POST: &str = "A blinker:\n#N Blinker\nx = 3, y = 1\n3o!\nA broken one:\nx = 2, y = 2, rule = B9/S\n2o$2o!\n\
    And in HighLife:\nx = 2, y = 2, rule = B36/S23\n2o$2o!\n";

#[test]
fn a_post_with_several_patterns_offers_the_choice() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("post.rle");
    std::fs::write(&path, POST).unwrap();
    let mut window = Window::new();
    let soup = window.cells();
    window.send(ValueAction::Open(path.clone()));
    assert!(window.refresh().shows("Which of 3 patterns do you want to open?"));
    assert_eq!(window.value_of("Blinker"), "From line 3 · 3 cells");
    assert_eq!(window.value_of("Pattern 3"), "From line 9 · 4 cells · Rule B36/S23");
    assert!(window.click("Pattern 2").value_of("Pattern 2").contains("B9"));
    assert_eq!(window.press(Key::Escape).cells(), soup);

    window.send(ValueAction::Open(path));
    window.refresh().click("Pattern 3");
    assert_eq!((window.cells().len(), window.status().rule.to_string()), (4, "B36/S23".to_owned()));
    // Saving must not offer to replace the post by one of its patterns.
    assert_eq!(window.document().file, None);
}

#[test]
fn the_chosen_pattern_of_a_pasted_post_is_placed() {
    let mut window = Window::new();
    window.click("Clear everything").send(ValueAction::Paste(POST.to_owned()));
    window.refresh().click("Blinker").click("Place");
    assert_eq!(window.cells().len(), 3);
}

#[test]
fn quitting_asks_while_a_file_is_being_made() {
    let mut window = Window::new();
    let (finish, finished) = std::sync::mpsc::channel::<()>();
    let task = window.get_mut::<Tasks>().spawn(TaskKind::Background, "Exporting", move |_| finished.recv());
    let step = |window: &mut Window| {
        for _ in 0..4 {
            window.draw();
            window.update();
        }
        *window.get::<Quitting>()
    };
    window.write(Action::Quit);
    assert_eq!(step(&mut window), Quitting::AfterWork);
    assert!(window.shows("Still exporting"));
    window.button("Stay").click();
    assert_eq!(step(&mut window), Quitting::No);
    window.write(Action::Quit);
    step(&mut window);
    window.button("Quit now").click();
    assert_eq!(step(&mut window), Quitting::Now);

    *window.get_mut::<Quitting>() = Quitting::AfterWork;
    drop((finish, task));
    assert_eq!(step(&mut window), Quitting::Now);
    *window.get_mut::<Quitting>() = Quitting::AfterWork;
    window.get_mut::<Notices>().post(Severity::Error, "The disk is full");
    assert_eq!(step(&mut window), Quitting::No);
}

#[test]
fn a_pasted_pattern_of_another_rule_asks_first() {
    let mut window = Window::new();
    let paste = |window: &mut Window| {
        window.send(ValueAction::Paste("x = 3, y = 1, rule = B36/S23\n3o!".to_owned()));
        assert!(window.refresh().shows("Another rule"));
    };
    paste(&mut window);
    window.press(Key::Escape);
    assert_eq!(window.get::<Editor>().tool, Tool::Pencil);
    paste(&mut window);
    assert_eq!(window.click("Place, with mine").status().rule, Rule::LIFE);
    assert_eq!(window.get::<Editor>().tool, Tool::Stamp);
    paste(&mut window);
    assert_eq!(window.click("Place, with its rule").status().rule.to_string(), "B36/S23");
}

#[test]
fn a_shared_link_holds_the_scene() {
    let mut window = Window::new();
    let cells = window.drag_over_cells(&[(-9, 0), (9, 0)]).cells();
    window.click("Share…").enter("Page address", "https://example.org/life/");
    let link = window.click("Copy and close").take_copied().expect("a link");
    assert!(link.starts_with("https://example.org/life/#"), "{link}");
    assert!(!window.refresh().has_button("Copy and close"));
    window.click("New soup").send(ValueAction::Paste(link));
    assert_eq!(window.cells(), cells);
}
