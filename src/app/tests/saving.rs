//! What is saved, and what comes back, as the features and the session work together.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::app::appearance::Appearance;
use crate::app::autosave::EarlierScenes;
use crate::app::files::Files;
use crate::paint::{Glow, Theme};

impl Harness {
    pub(super) fn earlier(&mut self) -> Vec<PathBuf> {
        self.send(Action::EarlierScenes)
            .get::<EarlierScenes>()
            .scenes
            .iter()
            .map(|scene| scene.path.clone())
            .collect()
    }

    /// Answers the dialog that is open, as the interface would.
    fn choose_path(&mut self, path: &Path) -> &mut Self {
        let mut files = self.get_mut::<Files>();
        let request = files.picker.take().or(files.system_dialog.take()).expect("a dialog");
        let action = files.accept(request.purpose, path, request.purpose.format_of(&request.suggested));
        self.send(action.expect("a path that can be used"))
    }
}

#[test]
fn the_files_of_version_1_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("autosave.rle"), include_str!("../../../tests/stored/scene-1.rle")).unwrap();
    fs::write(folder.path().join("settings.json"), include_str!("../../../tests/stored/settings-1.json"))
        .unwrap();
    let mut app = Harness::restore(folder.path());
    assert!(app.get::<Notices>().shown.is_empty());
    assert_eq!(app.cells(), [(4, -7), (5, -6), (3, -5), (4, -5), (5, -5)]);
    assert_eq!((app.generation(), app.status().topology), (12, "T60,40".parse().ok()));
    assert_eq!((app.document().name.as_str(), app.document().metadata.comments.len()), ("A glider", 1));
    let camera = app.get::<ViewCamera>();
    assert_eq!((camera.zoom(), camera.cell_at(DVec2::new(308.0, 208.0))), (24.0, [3, -7]));
    let look = app.get::<Appearance>();
    assert_eq!(
        (
            look.theme.live_colour(),
            look.light_interface,
            look.interface_scale,
            look.grid_lines,
            look.reduce_motion
        ),
        ([255, 0, 0], true, 1.25, false, true)
    );
    let preferences = app.get::<UserPreferences>();
    assert_eq!(
        (preferences.window_size, preferences.recent.len(), preferences.tour_offered),
        ([1024, 768], 1, true)
    );
    assert_eq!((preferences.speed.per_second(), app.document().soup.density.fraction()), (6.0, 0.25));
    app.send(ValueAction::Open(folder.path().join("autosave.rle")));
    assert_eq!(app.get::<Appearance>().theme.name, "ember");
}

#[test]
fn work_is_saved_when_the_window_ends_with_or_without_a_message() {
    let endings: [fn(&mut Harness); 2] = [
        |app| {
            app.write(AppExit::Success).update();
        },
        // All that Bevy does when macOS ends the program.
        |app| app.app.world_mut().clear_all(),
    ];
    for end in endings {
        let folder = tempfile::tempdir().unwrap();
        let mut app = Harness::restore(folder.path());
        app.send(Action::Clear).send(ValueAction::Size(Size::clamped(60, 40))).glider();
        end(&mut app);
        assert!(fs::read_to_string(folder.path().join("autosave.rle")).unwrap().ends_with("bo$2bo$3o!\n"));
    }
}

#[test]
fn what_is_saved_is_what_was_there_when_saving_was_asked_for() {
    for (action, size) in [(Action::SaveSelection, "x = 3, y = 2,"), (Action::Save, "x = 10, y = 10,")] {
        let folder = tempfile::tempdir().unwrap();
        let mut app = Harness::with_selected_hook();
        app.send(Action::Pencil).stroke(&[(9, 9)]).send(Action::Select).stroke(&[(0, 0), (2, 1)]);
        app.send(action).send(Action::Cancel).send(Action::NewSoup).choose_path(&folder.path().join("saved"));
        assert!(fs::read_to_string(folder.path().join("saved.rle")).unwrap().contains(size));
    }
}

#[test]
fn without_a_selection_none_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.rle");
    let mut app = Harness::new();
    assert!(app.send(ValueAction::SaveSelection(path.clone())).notice().1.contains("Select some cells"));
    assert!(!path.exists() && !app.send(Action::SaveSelection).get::<Files>().is_asking());
}

#[test]
fn a_stroke_does_not_go_on_in_another_scene() {
    let mut app = Harness::blank();
    app.drag(&[(0, 0), (5, 0)]).settle().send(ValueAction::Seed(7));
    let soup = app.cells();
    assert_eq!(app.stroke(&[(5, 9)]).cells(), soup);
    assert_eq!(app.send(Action::Undo).cells().len(), 6);
}

#[test]
fn a_links_look_lasts_only_as_long_as_its_scene() {
    let mut sender = Harness::new();
    let link = sender.send(ValueAction::Theme(*Theme::find("ember").unwrap())).send(Action::Faster).link();
    let mut app = Harness::new();
    let own = Theme::flat([255, 0, 0], [0, 0, 32]);
    let look = |app: &Harness| {
        let speed = app.get::<Simulation>().speed(app.get::<UserPreferences>());
        (app.get::<Appearance>().theme.name, speed.per_second())
    };
    app.send(ValueAction::Theme(own)).send(ValueAction::Paste(link));
    assert_eq!(look(&app), ("ember", 45.0));
    assert_eq!(
        (app.get::<UserPreferences>().theme, app.get::<UserPreferences>().speed.per_second()),
        (own, 30.0)
    );
    assert_eq!(look(app.send(Action::Undo)), (own.name, 30.0));
    assert_eq!(look(app.send(Action::Redo)), ("ember", 45.0));
    assert_eq!(look(app.send(Action::NewSoup)), (own.name, 30.0));
}

#[test]
fn glow_is_kept_among_the_preferences() {
    let folder = tempfile::tempdir().unwrap();
    let glow = Glow::from_percent(80);
    Harness::restore(folder.path()).send(ValueAction::Glow(glow)).write(AppExit::Success).update();
    assert_eq!(Harness::restore(folder.path()).get::<Appearance>().glow, glow);
}
