//! A wrong value is shown at its field, and nothing is lost or closed.

use bevy_egui::egui::{Key, Modifiers};

use super::window::Window;
use crate::life::Size;

#[test]
fn export_waits_while_a_field_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("life.gif");
    let mut window = Window::new();
    window.click("Export…").enter("Export path", path.to_str().unwrap()).enter("Frames", "2");
    window.click_field("Frames").press_with(Modifiers::COMMAND, Key::A).type_text("2.5").click("Export");
    assert!(!window.is_enabled("Export") && !path.exists());
    assert_eq!(window.field_text("Frames"), "2.5");
    assert!(window.shows("whole number"));

    // What is still being typed counts, without Enter.
    window.click_field("Frames").press_with(Modifiers::COMMAND, Key::A).type_text("3").click("Export");
    assert_eq!(gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap().into_iter().count(), 3);
}

#[test]
fn export_stays_open_if_it_cannot_work() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    std::fs::write(&file, "").unwrap();
    let mut window = Window::new();
    assert!(window.click("Export…").enter("Export path", "life.avi").shows("must end in"));
    assert!(!window.is_enabled("Export"));
    window.enter("Frames", "2").enter("Export path", file.join("life.gif").to_str().unwrap());
    assert!(window.click("Export").shows("cannot be written") && window.has_button("Export"));
}

#[test]
fn a_wrong_path_keeps_its_dialog_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("file"), "").unwrap();
    let cases = [
        ("Save to a typed path…", path("a.jpg"), "no format .jpg"),
        ("Save to a typed path…", path("file/a.rle"), "cannot be written"),
        ("Open a typed path…", path("missing.rle"), "no such file"),
    ];
    let mut window = Window::new();
    for (item, typed, error) in cases {
        assert!(window.click("File").click(item).type_text(&typed).press(Key::Enter).shows(error), "{typed}");
        assert_eq!(window.field_text("Path"), typed);
        window.click("Cancel");
    }
}

#[test]
fn a_side_takes_a_whole_size_as_its_message_suggests() {
    let mut window = Window::new();
    let size = |window: &mut Window| window.status().topology.unwrap().size();
    assert!(window.enter("Width", "wide").shows("such as 320x180"));
    assert_eq!(size(window.enter("Width", "320x180")), Size::clamped(320, 180));
    assert!(!window.shows("such as"));
    assert_eq!(size(window.enter("Height", "64 × 48")), Size::clamped(64, 48));
}

#[test]
fn escape_drops_a_wrong_value() {
    let mut window = Window::new();
    window.click("Picture").enter("Crop", "9999x9999+0+0");
    assert_eq!(window.field_text("Crop"), "9999x9999+0+0");
    assert_eq!(window.press(Key::Escape).field_text("Crop"), "");
    window.click("Look").enter("Background", "dark");
    assert_eq!(window.field_text("Background"), "dark");
    assert!(window.press(Key::Escape).field_text("Background").starts_with('#'));
}
