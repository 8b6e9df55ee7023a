//! What a screen reader is told, and what Tab reaches, on every screen of the interface.

use std::collections::BTreeSet;

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Key, Rect, vec2};
use egui_kittest::kittest::NodeT;

use super::window::Window;
use crate::app::action::{Action, ValueAction};
use crate::app::preferences::UserPreferences;
use crate::app::ui::state::CanvasCursor;

/// Each is reached from the first screen by clicking these.
const SCREENS: &[&[&str]] = &[
    &[],
    &["Spray"],
    &["Line"],
    &["Stamp"],
    &["Edit", "Select all"],
    &["Picture"],
    &["Look"],
    &["Analyse"],
    &["Analyse", "Search soups"],
    &["Run", "Experiment…"],
    &["Run", "Compare…"],
    &["Show me"],
    &["Go to generation…"],
    &["Share…"],
    &["Export…"],
    &["Export…", "Living", "Crop"],
    &["Export…", "More"],
    &["Help", "Keys and mouse"],
    &["Edit", "Add a label…"],
    &["Edit", "Name and comments…"],
];
const MENUS: &[&[&str]] = &[
    &["File"],
    &["View"],
    &["Rule"],
    &["Choose…"],
    &["Soup area"],
    &["Patterns"],
    &["Picture", "More pictures"],
    &["Look", "Background: pick a colour"],
    &["Search…"],
    &["File", "Earlier scenes…"],
];

const FILE_PICKERS: &[&[&str]] = &[&["Open…"], &["Save…"]];

fn open(clicks: &[&str]) -> Window {
    let mut window = Window::with_size(1280.0, 720.0);
    window.get_mut::<UserPreferences>().system_file_dialogs = false;
    for name in clicks {
        window.click(name);
    }
    window
}

#[test]
fn every_control_has_a_name_a_role_and_a_value() {
    let mut faults = Vec::new();
    for clicks in SCREENS.iter().chain(MENUS).chain(FILE_PICKERS) {
        for control in open(clicks).controls() {
            let node = control.accesskit_node();
            let has_name = node.label().is_some_and(|name| name.chars().any(char::is_alphanumeric));
            let has_role_and_value = match node.role() {
                Role::Button | Role::Image => true,
                Role::Switch | Role::RadioButton => node.toggled().is_some(),
                Role::Tab => node.is_selected().is_some(),
                Role::Slider => node.numeric_value().is_some(),
                Role::ComboBox
                | Role::TextInput
                | Role::MultilineTextInput
                | Role::ColorWell
                | Role::Application => node.value().is_some(),
                _ => false,
            };
            if !has_name || !has_role_and_value {
                faults.push(format!(
                    "{:?} {:?} at {:?} after {clicks:?}",
                    node.role(),
                    node.label(),
                    control.rect()
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn tab_comes_to_every_control_and_shows_it() {
    let screen = Rect::from_min_size(Default::default(), vec2(1280.0, 720.0));
    let mut faults = Vec::new();
    for clicks in SCREENS {
        let mut window = open(clicks);
        let is_in_dialog =
            window.controls().iter().any(|control| is_within_dialog(&control.accesskit_node()));
        let controls = window.controls().into_iter().filter(|control| {
            let node = control.accesskit_node();
            node.role() != Role::Image && is_within_dialog(&node) == is_in_dialog
        });
        let mut missed: BTreeSet<_> =
            controls.filter_map(|control| control.accesskit_node().label()).collect();
        for _ in 0..2 * missed.len() + 10 {
            let Some(name) = window.press(Key::Tab).focused_name() else { continue };
            // Scrolling to it takes one more pass.
            window.draw();
            let control = window.focused().unwrap();
            let has_ring = window.has_ring_around(control.rect) || window.get::<CanvasCursor>().is_active;
            if !screen.contains_rect(control.rect) || !has_ring {
                faults.push(format!(
                    "{name} at {:?} {:?} shows no focus after {clicks:?}",
                    control.rect, control.interact_rect
                ));
            }
            missed.remove(&name);
            if missed.is_empty() {
                break;
            }
        }
        faults.extend(missed.iter().map(|name| format!("{name} is missed after {clicks:?}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn tab_stops_only_at_the_file_pickers_controls() {
    for clicks in FILE_PICKERS {
        let mut window = open(clicks);
        let names = Vec::from_iter((0..60).map(|_| window.press(Key::Tab).focused_name()));
        let has = |name: &str| names.contains(&Some(name.to_owned()));
        assert!(names.iter().all(Option::is_some) && has("Parent folder") && !has("Pencil"), "{names:?}");
    }
}

fn is_within_dialog(node: &egui_kittest::kittest::AccessKitNode) -> bool {
    node.role() == Role::Dialog || node.parent().is_some_and(|parent| is_within_dialog(&parent))
}

#[test]
fn a_menu_takes_the_focus_and_gives_it_back() {
    let mut window = Window::new();
    window.tab_to("Run").press(Key::Enter);
    assert_eq!(window.focused_name().unwrap(), "Play or pause");
    window.press(Key::Tab).press(Key::Enter).wait(1);
    assert_eq!((window.generation(), window.focused_name().unwrap()), (1, "Run".to_owned()));
    window.press(Key::Enter).press(Key::Escape);
    assert!(!window.has_button("Faster"));
    assert_eq!(window.focused_name().unwrap(), "Run");
}

#[test]
fn a_screen_reader_presses_buttons_and_hears_values() {
    let mut window = Window::new();
    window.button("Step").click_accesskit();
    window.refresh().wait(1);
    assert_eq!(window.refresh().value_of("Go to generation…"), "1");
    window.send(ValueAction::GoTo(100)).send(Action::StepBack);
    assert_eq!(window.refresh().value_of("Timeline"), "Generation 99, of 0 to 100");
    assert_eq!(window.value_of("Play or pause"), "Paused");
    assert!(window.value_of("Density").ends_with(" %"));
}
