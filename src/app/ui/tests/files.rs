use std::path::Path;

use bevy_egui::egui::{Key, Modifiers};

use super::window::Window;

use crate::app::files::{FilePurpose, FileRequest, Files};
use crate::app::preferences::UserPreferences;

fn with_picker() -> Window {
    let mut window = Window::new();
    window.get_mut::<UserPreferences>().system_file_dialogs = false;
    window
}

fn show_picker(window: &mut Window, purpose: FilePurpose, suggested: &Path) {
    window.get_mut::<Files>().picker = Some(FileRequest { purpose, suggested: suggested.to_owned() });
    window.refresh();
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn typed_paths_save_and_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    let mut window = Window::new();
    let cells = window.cells();
    window.click("File").click("Save to a typed path…");
    assert_eq!(window.field_text("Path"), "soup-1.rle");
    window.type_text(text(&path.with_extension(""))).press(Key::Enter);
    assert!(path.is_file());

    window.click("New soup").click("File").click("Save to a typed path…").type_text(text(&path));
    assert!(window.has_button("Replace"));
    window.click("Cancel").click("File").click("Open a typed path…").type_text(text(&path)).click("Open");
    assert_eq!(window.cells(), cells);
    assert_eq!(window.click("New soup").click("File").click("kept.rle").cells(), cells);
}

#[test]
fn the_picker_takes_whole_paths() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.mc");
    let mut window = with_picker();
    let cells = window.cells();
    window.press_with(Modifiers::COMMAND, Key::S).type_text(text(&path)).press(Key::Enter);
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("[M2]"));
    window.click("New soup").press_with(Modifiers::COMMAND, Key::O).type_text(text(&path)).press(Key::Enter);
    assert_eq!(window.cells(), cells);
    assert!(!window.get::<Files>().is_asking());
}

#[test]
fn the_picker_saves_under_a_typed_name_and_asks_before_replacing() {
    let folder = tempfile::tempdir().unwrap();
    let suggested = folder.path().join("soup.rle");
    let path = folder.path().join("kept.rle");
    let mut window = with_picker();
    show_picker(&mut window, FilePurpose::Save, &suggested);
    let cells = window.type_text("kept.rle").press(Key::Enter).cells();
    let saved = std::fs::read(&path).unwrap();

    window.click("New soup");
    for name in ["kept.rle", "kept"] {
        show_picker(&mut window, FilePurpose::Save, &suggested);
        assert!(window.type_text(name).press(Key::Enter).has_button("Replace"), "{name}");
        window.press(Key::Escape).press(Key::Escape);
        assert_eq!(std::fs::read(&path).unwrap(), saved);
    }
    show_picker(&mut window, FilePurpose::Open, &suggested);
    assert_eq!(window.type_text("kept.rle").press(Key::Enter).cells(), cells);
}

#[test]
fn the_picker_lists_only_what_can_be_opened() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("BLINKER.RLE"), "x = 3, y = 1\n3o!").unwrap();
    std::fs::write(folder.path().join("notes.doc"), "").unwrap();
    let entry = |name| format!("{} {name}", egui_phosphor::regular::FILE);
    let mut window = with_picker();
    show_picker(&mut window, FilePurpose::Open, &folder.path().join("any"));
    assert!(!window.has_button(&entry("notes.doc")));
    assert_eq!(window.click(&entry("BLINKER.RLE")).click("Open").cells().len(), 3);
}

#[test]
fn escape_closes_the_picker_and_nothing_else() {
    let mut window = with_picker();
    window.click("Select").drag_over_cells(&[(0, 0), (5, 5)]);
    for key in [Key::S, Key::O] {
        assert!(window.press_with(Modifiers::COMMAND, key).get::<Files>().picker.is_some());
        assert!(!window.press(Key::Escape).get::<Files>().is_asking());
        assert!(window.document().selection.is_some());
    }
    window.click("Export…").click("Browse…").press(Key::Escape);
    assert!(window.has_button("Browse…"));
}

#[test]
fn export_makes_the_file_that_the_form_describes() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = with_picker();
    window
        .click("Export…")
        .click("Browse…")
        .type_text(text(&folder.path().join("life.mp4")))
        .press(Key::Enter);
    window.click("Format").click("GIF").click("Size").click("2 pixels a cell").enter("Frames", "0");
    assert!(window.shows("Expected a number from 1"));
    assert!(window.enter("Frames", "3").shows("120 × 80, 3 frames"));
    window.click("Export");
    let file = std::fs::File::open(folder.path().join("life.gif")).unwrap();
    let gif = gif::Decoder::new(file).unwrap();
    assert_eq!([gif.width(), gif.height()], [120, 80]);
    assert_eq!(gif.into_iter().count(), 3);
}

#[test]
fn a_name_without_an_extension_gets_the_chosen_formats() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut window = with_picker();
    window.click("File").click("Save to a typed path…").type_text(text(&path("take 1.5"))).press(Key::Enter);
    assert!(path("take 1.5.rle").is_file());
    window.click("File").click("Save to a typed path…").click("Format").click("Macrocell pattern");
    assert_eq!(window.field_text("Path"), text(&path("take 1.5.mc")));
    window.enter("Path", text(&path("vast")));
    assert!(std::fs::read_to_string(path("vast.mc")).unwrap().starts_with("[M2]"));

    show_picker(&mut window, FilePurpose::Save, &path("soup.rle"));
    window.type_text("plain").click("Plaintext pattern").click("Save");
    assert!(path("plain.cells").is_file());

    window
        .click("Export…")
        .click("Format")
        .click("GIF")
        .enter("Frames", "2")
        .enter("Export path", text(&path("take 1.5")));
    window.click("Export");
    assert!(std::fs::read(path("take 1.5.gif")).unwrap().starts_with(b"GIF89a"));
}

#[test]
fn a_scene_is_offered_the_file_that_it_was_saved_as() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("My design.rle");
    let mut window = Window::new();
    let offered = |window: &mut Window| {
        let name = window.click("File").click("Save to a typed path…").field_text("Path");
        window.click("Cancel");
        name
    };
    window.click("Clear everything").drag_over_cells(&[(0, 0), (2, 0)]);
    window.click("File").click("Save to a typed path…").type_text(text(&path)).press(Key::Enter);
    assert_eq!(window.document().name, "My design");
    assert_eq!(offered(window.drag_over_cells(&[(5, 5)]).click("Undo").click("Undo")), text(&path));
    assert!(offered(window.click("New soup")).starts_with("soup-"));
    assert_eq!(offered(window.click("File").click("My design.rle")), text(&path));
}
