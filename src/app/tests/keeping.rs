//! The autosave and the settings.

use std::fs;

use super::*;
use crate::app::appearance::Appearance;
use crate::app::store::Store;

const SAMPLES: [(&str, &str); 2] = [
    ("autosave.rle", include_str!("../../../tests/stored/scene-1.rle")),
    ("settings.json", include_str!("../../../tests/stored/settings-1.json")),
];

impl Harness {
    pub(super) fn restored(folder: &Path) -> Self {
        Self::launch_in(folder, default(), false)
    }

    /// Lets the time for the next save come, and waits for that.
    pub(super) fn autosave(&mut self) -> &mut Self {
        self.0.world_mut().resource_mut::<Store>().due = Some(std::time::Instant::now());
        self.0.update();
        while self.get::<Store>().is_writing() {
            self.0.update();
        }
        self
    }

    pub(super) fn earlier(&mut self) -> Vec<std::path::PathBuf> {
        self.0.world_mut().resource_mut::<Store>().look_for_earlier();
        self.get::<Store>().earlier.iter().map(|earlier| earlier.path.clone()).collect()
    }
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn the_files_of_version_1_open_whole() {
    let folder = folder_with(&SAMPLES);
    let mut app = Harness::restored(folder.path());
    let (grid, look, settings) =
        (app.get::<Simulation>(), app.get::<Appearance>(), &app.get::<Store>().settings);
    assert!(app.get::<Notices>().shown.is_empty());
    assert_eq!(app.cells(), [(4, -7), (5, -6), (3, -5), (4, -5), (5, -5)]);
    assert_eq!(
        (grid.title.name.as_str(), grid.status.generation, grid.status.topology),
        ("A glider", 12, "T60,40".parse().ok())
    );
    assert_eq!((grid.title.metadata.comments.len(), app.get::<Playback>().speed.per_second()), (1, 6.0));
    assert_eq!(
        (app.get::<ViewCamera>().zoom(), app.get::<ViewCamera>().cell_at(DVec2::new(308.0, 208.0))),
        (24.0, [3, -7])
    );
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
    assert_eq!((settings.window, settings.recent.len(), settings.tour_offered), ([1024, 768], 1, true));
    app.send(ValueAction::Open(folder.path().join("autosave.rle")));
    assert_eq!(app.get::<Appearance>().theme.name, "ember");
}

#[test]
fn work_comes_back_after_a_window_that_never_closed_properly_and_after_one_that_did() {
    let folder = folder_with(&[]);
    let mut app = Harness::restored(folder.path());
    let cells = app.send(Action::LightInterface).go_to(9).glider().autosave().cells();
    let name = app.get::<Simulation>().title.name.clone();
    drop(app);

    let mut app = Harness::restored(folder.path());
    assert_eq!(
        (
            app.cells(),
            app.generation(),
            &app.get::<Simulation>().title.name,
            app.get::<Appearance>().light_interface
        ),
        (cells, 9, &name, true)
    );
    // A vast scene changes the format.
    app.send(ValueAction::LibraryPattern(crate::seed::LibraryPattern::find("gosper glider gun").unwrap()))
        .go_to(30 << 30)
        .send(AppExit::Success);
    drop(app);
    assert!(!folder.path().join("autosave.rle").exists());
    assert_eq!(Harness::restored(folder.path()).get::<Simulation>().status.population, 36 + (5 << 30));
}

#[test]
fn another_source_and_a_second_window_keep_the_earlier_scene_under_file() {
    let folder = folder_with(&SAMPLES);
    let mut first = Harness::launch_in(folder.path(), SceneOptions { seed: Some(5), ..default() }, false);
    let (soup, earlier) = (first.autosave().cells(), first.earlier());
    let mut second = Harness::restored(folder.path());
    let drawing = second.send(Action::Clear).stroke(&[(0, 0)]).autosave().cells();
    assert_eq!(second.send(ValueAction::Open(earlier[0].clone())).generation(), 12);
    let newest = first.earlier().remove(0);
    assert_eq!(first.send(ValueAction::Open(newest)).cells(), drawing);
    drop((first, second));
    assert_eq!(Harness::restored(folder.path()).cells(), soup);
}

#[test]
fn work_that_is_replaced_in_the_window_is_kept_and_outlasts_any_number_of_soups() {
    let folder = folder_with(&[]);
    let mut app = Harness::restored(folder.path());
    assert_eq!(app.autosave().send(Action::Clear).autosave().earlier().len(), 0);
    let work = app.glider().autosave().cells();
    let kept = app.send(Action::NewSoup).autosave().earlier();
    drop(app);
    for seed in 0..14 {
        Harness::launch_in(folder.path(), SceneOptions { seed: Some(seed), ..default() }, false).autosave();
    }
    let mut app = Harness::restored(folder.path());
    assert_eq!((app.earlier().len(), app.send(ValueAction::Open(kept[0].clone())).cells()), (11, work));
}

#[test]
fn damaged_files_are_set_aside_and_told_of() {
    let [(scene, whole), (settings, _)] = SAMPLES;
    for (name, text) in [
        (scene, ""),
        (scene, &whole[..whole.len() - 3]),
        (scene, "\0\0\0"),
        (settings, "{\"version\": 1, \"win"),
        (settings, "[]"),
    ] {
        let folder = folder_with(&[(name, text)]);
        let mut app = Harness::restored(folder.path());
        assert!(app.autosave().notice().1.contains("could not be read") && !app.cells().is_empty(), "{text}");
        let kept = fs::read_dir(folder.path().join("damaged")).unwrap().next().unwrap().unwrap().path();
        assert_eq!(fs::read_to_string(kept).unwrap(), text);
    }
}

#[test]
fn files_of_a_later_version_are_never_written_over() {
    let later = [
        ("autosave.rle", "#C vivarium-scene 2 new\nx = 1, y = 1, rule = Future\no!"),
        ("settings.json", "{\"version\": 2, \"window\": true}"),
    ];
    let folder = folder_with(&later);
    let mut app = Harness::restored(folder.path());
    app.send(Action::ReduceMotion).glider().autosave().send(AppExit::Success);
    assert_eq!(
        app.get::<Notices>().shown.iter().filter(|notice| notice.text.contains("later version")).count(),
        2
    );
    assert!(later.iter().all(|(name, text)| fs::read_to_string(folder.path().join(name)).unwrap() == *text));
    assert_eq!(fs::read_dir(folder.path().join("earlier")).unwrap().count(), 1);
}

#[test]
fn a_folder_that_cannot_be_written_is_told_of() {
    let folder = folder_with(&[("file", "")]);
    assert!(
        Harness::restored(&folder.path().join("file/data")).autosave().notice().1.contains("not being kept")
    );
}

#[test]
fn after_a_panic_the_scene_is_saved_and_so_is_the_one_before() {
    let folder = folder_with(&[]);
    let mut app = Harness::restored(folder.path());
    let (cells, keeper) = (app.autosave().go_to(2).cells(), app.get::<Store>().keeper.clone());
    app.0.add_systems(Update, |grid: Res<Simulation>| {
        grid.runner().write(|_| assert_eq!(grid.change_count, 0, "a fault"))
    });
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || app.0.update())).is_err());
    assert!(keeper.rescue().contains(&folder.path().join("autosave.rle").display().to_string()));
    drop(keeper);
    let mut app = Harness::restored(folder.path());
    assert_eq!((app.cells(), app.earlier().len()), (cells, 1));
}
