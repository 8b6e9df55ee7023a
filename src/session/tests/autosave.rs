//! When work is saved, and which files a window may move or delete.

use super::*;

const SCENE_1: &str = include_str!("../../../tests/stored/scene-1.rle");

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn soup_with_seed(seed: u64) -> Launch {
    launch_of(SceneOptions { seed: Some(seed), ..small_soup() }, TEST_MEMORY)
}

#[test]
fn an_edit_is_on_disk_within_a_third_of_a_second_and_a_run_within_five() {
    let mut app = Fixture::blank();
    assert_eq!(app.wait(10.0).draw(&GLIDER).wait(0.3).after_kill().cells(), GLIDER);
    assert_eq!(app.go_to(8).wait(1.0).after_kill().generation(), 0);
    assert_eq!(app.wait(4.0).after_kill().generation(), 8);
    app.go_to(9).autosaver.hurry();
    assert_eq!(app.settle().after_kill().generation(), 9);
}

#[test]
fn an_edit_of_the_last_frame_is_saved() {
    let mut app = Fixture::blank();
    app.session.select(None);
    app.session.edit(drawing(&GLIDER));
    app.session.finish_edits();
    assert_eq!(app.restart().cells(), GLIDER);
}

#[test]
fn drawings_that_are_replaced_before_any_save_are_earlier_scenes() {
    let mut app = Fixture::blank();
    app.draw(&GLIDER).act(Session::clear).draw(&BLOCK).act(Session::new_soup);
    assert!(app.has_notice("edited scene is kept"));
    let mut app = app.restart();
    let mut kept = [0, 1].map(|index| app.open_earlier(index).cells());
    kept.sort();
    assert_eq!(kept, [BLOCK.to_vec(), GLIDER.to_vec()]);
}

#[test]
fn a_scene_is_kept_once_however_often_it_is_replaced() {
    let mut app = Fixture::blank();
    app.draw(&GLIDER).act(Session::new_soup).undo().act(Session::new_soup).wait(1.0);
    app.open_earlier(0).act(Session::new_soup).wait(1.0);
    assert_eq!(app.autosaver.earlier_scenes().len(), 1);
    app.forget_earlier();
    assert_eq!(app.files_in("history").len(), 1, "only the autosave's is left");
    assert_eq!(app.undo().act(Session::new_soup).wait(1.0).open_earlier(0).cells(), GLIDER);
}

#[test]
fn work_outlasts_any_number_of_soups() {
    let mut app = Fixture::blank();
    app.draw(&GLIDER);
    let folder = app.quit();
    for seed in 0..14 {
        Fixture::launch(folder.path(), soup_with_seed(seed));
    }
    let mut app = Fixture::restore(folder.path());
    assert_eq!(
        (app.autosaver.earlier_scenes().len(), app.files_in("history").len()),
        (1, 12),
        "soups are not listed, and ten of them are kept"
    );
    assert_eq!(app.open_earlier(0).cells(), GLIDER);
}

#[test]
fn forgetting_spares_the_scenes_of_open_windows() {
    let mut first = Fixture::blank();
    first.draw(&GLIDER).act(Session::clear).draw(&BLOCK).wait(1.0);
    let mut second = Fixture::restore(&first.folder);
    second.act(Session::clear).draw(&[(5, 5)]).wait(1.0);
    first.forget_earlier();
    second.forget_earlier();
    assert_eq!((first.autosaver.earlier_scenes().len(), second.autosaver.earlier_scenes().len()), (1, 1));
    assert_eq!(first.after_kill().cells(), BLOCK);
    assert_eq!(first.after_kill().open_earlier(0).cells(), [(5, 5)]);

    drop(second);
    first.forget_earlier();
    assert_eq!(first.files_in("earlier"), [] as [PathBuf; 0]);
}

#[test]
fn a_scene_that_is_past_the_memory_cap_is_left_for_a_later_start() {
    let large = SceneOptions { size: Some(Size::clamped(3000, 3000)), ..small_soup() };
    // In the second case only the scene's past is too large.
    for is_cleared in [false, true] {
        let folder = folder_with(&[]);
        let mut app = Fixture::launch(folder.path(), launch_of(large.clone(), TEST_MEMORY));
        if is_cleared {
            app.act(|session| session.change_grid(GridChange::Size(Size::clamped(9, 9))));
        }
        let population = app.session.status().population;
        drop(app);

        let mut starved = Fixture::launch(folder.path(), launch_of(SceneOptions::default(), 1 << 20));
        assert!(starved.draw(&GLIDER).wait(1.0).has_notice("left alone"), "{:?}", starved.notices);
        assert!(!folder.path().join("damaged").exists());
        drop(starved);
        let app = Fixture::restore(folder.path());
        assert_eq!((app.session.status().population, app.autosaver.earlier_scenes().len()), (population, 1));
    }
}

#[test]
fn damaged_files_are_set_aside_and_told_of() {
    for (name, text) in [
        ("autosave.rle", ""),
        ("autosave.rle", &SCENE_1[..SCENE_1.len() - 3]),
        ("autosave.rle", "\0\0\0"),
        ("settings.json", "{\"version\": 1, \"win"),
        ("settings.json", "[]"),
    ] {
        let folder = folder_with(&[(name, text)]);
        let mut app = Fixture::restore(folder.path());
        assert!(app.wait(5.0).has_notice("could not be read") && !app.cells().is_empty(), "{text}");
        assert_eq!(fs::read_to_string(&app.files_in("damaged")[0]).unwrap(), text);
    }
}

#[test]
fn the_history_of_a_damaged_autosave_is_set_aside_with_it() {
    let folder = Fixture::new().quit();
    fs::write(folder.path().join("autosave.rle"), "").unwrap();
    assert_eq!(Fixture::restore(folder.path()).files_in("damaged").len(), 2);
}

#[test]
fn files_of_a_later_version_are_never_written_over() {
    let later = [
        ("autosave.rle", "#C vivarium-scene 2 new\nx = 1, y = 1, rule = Future\no!"),
        ("settings.json", "{\"version\": 2, \"window\": true}"),
    ];
    let folder = folder_with(&later);
    let mut app = Fixture::restore(folder.path());
    app.preferences.reduce_motion = true;
    app.draw(&GLIDER).wait(1.0);
    assert_eq!(app.notices.iter().filter(|notice| notice.contains("later version")).count(), 2);
    drop(app);
    assert!(later.iter().all(|(name, text)| fs::read_to_string(folder.path().join(name)).unwrap() == *text));
    assert_eq!(fs::read_dir(folder.path().join("earlier")).unwrap().count(), 1);
}

#[test]
fn a_failure_is_told_once_and_what_was_replaced_meanwhile_is_saved_when_that_is_possible() {
    let folder = folder_with(&[("blocked", "")]);
    let mut app = Fixture::restore(&folder.path().join("blocked"));
    app.act(Session::clear).draw(&GLIDER).act(Session::new_soup).wait(1.0).wait(30.0);
    assert_eq!(app.notices.iter().filter(|notice| notice.contains("not being kept")).count(), 1);
    fs::remove_file(folder.path().join("blocked")).unwrap();
    assert_eq!(app.wait(30.0).open_earlier(0).cells(), GLIDER);
}

#[test]
fn after_a_panic_the_scene_is_saved_and_so_is_the_one_before() {
    let folder = folder_with(&[]);
    let mut app = Fixture::restore(folder.path());
    let before = app.draw(&GLIDER).wait(5.0).cells();
    let cells = app.go_to(2).cells();
    let writer = app.autosaver.writer().clone();
    let fault = std::panic::AssertUnwindSafe(move || {
        app.act(|session| session.runner.write(|_| panic!("a fault"))).cells()
    });
    assert!(std::panic::catch_unwind(fault).is_err());
    assert_eq!(writer.rescue().unwrap(), folder.path().join("autosave.rle"));
    drop(writer);
    let mut app = Fixture::restore(folder.path());
    assert_eq!((app.cells(), app.open_earlier(0).cells()), (cells, before));
}

#[test]
fn soups_that_are_made_again_are_no_earlier_scenes_but_a_photograph_is() {
    let mut app = Fixture::new();
    for preset in &crate::life::presets()[..5] {
        app.act(|session| session.set_preset(preset)).wait(1.0);
    }
    app.load(photograph()).act(|session| session.change_picture(PictureChange::Level(99)));
    assert_eq!(app.load(SceneSource::Picture).wait(1.0).autosaver.earlier_scenes(), []);
    assert_eq!(app.act(Session::new_soup).wait(1.0).open_earlier(0).document().picture.level, 99);
}

#[test]
fn a_history_that_is_past_the_cap_is_left_for_a_later_start() {
    let mut app = Fixture::blank();
    for x in 0..20 {
        app.draw(&[(x, 0)]);
    }
    let folder = app.quit();
    let launch = Launch { history_bytes: 4000, ..launch_of(SceneOptions::default(), TEST_MEMORY) };
    assert!(Fixture::launch(folder.path(), launch).has_notice("--history"));
    let mut app = Fixture::restore(folder.path());
    for _ in 0..19 {
        app.undo();
    }
    assert_eq!(app.cells(), [(0, 0)]);
}

#[test]
fn the_present_scene_is_saved_although_an_earlier_one_cannot_be() {
    let mut app = Fixture::blank();
    fs::write(app.folder.join("earlier"), "").unwrap();
    app.draw(&GLIDER).act(Session::clear).draw(&BLOCK).wait(1.0);
    let mut app = app.after_kill();
    assert_eq!((app.cells(), app.undo().undo().cells()), (BLOCK.to_vec(), GLIDER.to_vec()));
}
