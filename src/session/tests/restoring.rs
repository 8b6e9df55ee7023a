//! The whole document comes back, with its timeline and its undo steps.

use std::sync::Arc;

use image::RgbaImage;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::life::reference::{seeded_rng, states};
use crate::life::{Edges, RuleSpec, Transform, Viewport};
use crate::seed::{Crop, LibraryPattern, Method, Picture, Source};

#[test]
fn a_drawing_that_has_run_comes_back_from_its_start() {
    let mut app = Fixture::blank();
    let flown = app.draw(&GLIDER).go_to(50).cells();
    let mut app = app.restart();
    assert_eq!((app.cells(), app.generation(), app.notices.len()), (flown, 50, 0));
    assert_eq!(app.act(Session::restart).cells(), GLIDER);
    assert_eq!(app.undo().cells(), []);
}

#[test]
fn edits_that_lie_ahead_of_the_moment_on_the_screen_come_back() {
    let mut app = Fixture::blank();
    let edited = app.draw(&GLIDER).go_to(4).draw(&BLOCK).go_to(9).cells();
    app.act(Session::restart);
    let mut app = app.restart();
    assert_eq!(
        (app.cells(), &app.session.timeline().marks, app.session.timeline().span),
        (GLIDER.to_vec(), &vec![0, 4], [0, 9])
    );
    assert_eq!(app.go_to(9).cells(), edited);

    // An earlier scene has its timeline too.
    app.act(Session::restart).act(Session::new_soup).wait(1.0);
    assert_eq!(app.open_earlier(0).go_to(9).cells(), edited);
}

#[test]
fn a_photograph_comes_back_with_its_crop_colours_and_first_generation() {
    let crop: Crop = "200x150+120+40".parse().unwrap();
    let colours =
        |app: &Fixture| app.document().tint().unwrap().sample(&Viewport::covering(Rect::centred(60, 40), 0));
    let mut app = Fixture::new();
    app.load(photograph()).act(|session| session.change_picture(PictureChange::Crop(Some(crop))));
    let edges = app.act(|session| session.change_picture(PictureChange::Method(Method::Edges))).cells();
    let dithered = app.act(|session| session.change_picture(PictureChange::Method(Method::Dither))).cells();
    let tint = colours(app.go_to(20));

    let mut app = app.restart();
    let picture = &app.document().picture;
    assert_eq!(
        (picture.image.name.as_str(), picture.crop, picture.method),
        ("cat", Some(crop), Method::Dither)
    );
    assert_eq!((colours(&app), app.act(Session::restart).cells()), (tint, dithered));
    assert_eq!(
        app.act(|session| session.change_picture(PictureChange::Method(Method::Edges))).cells(),
        edges
    );
}

#[test]
fn a_large_picture_without_a_file_comes_back_smaller_with_the_same_part_cropped() {
    let pixels = RgbaImage::from_fn(4096, 64, |x, _| if x < 2048 { [0, 0, 0, 255] } else { [255; 4] }.into());
    let picture = Source::Picture(Arc::new(Picture::from_image(pixels.into())));
    let mut app = Fixture::new();
    app.load(SceneSource::Clipboard(Box::new(|_, _, _| Ok((picture, None)))));
    let cells =
        app.act(|session| session.change_picture(PictureChange::Crop("96x64+2000+0".parse().ok()))).cells();
    let mut app = app.restart();
    assert_eq!(app.document().picture.crop, "48x32+1000+0".parse().ok());
    assert_eq!(app.load(SceneSource::Picture).cells(), cells);
}

#[test]
fn a_vast_scene_comes_back_as_macrocell() {
    let mut app = Fixture::new();
    app.wait(5.0)
        .load(SceneSource::Library(LibraryPattern::find("gosper glider gun").unwrap()))
        .go_to(30 << 30);
    let mut app = app.restart();
    assert!(!app.folder.join("autosave.rle").exists());
    assert_eq!(app.session.status().population, 36 + (5 << 30));
    assert_eq!(app.act(Session::restart).cells().len(), 36);
}

#[test]
fn a_restarted_session_behaves_like_one_that_stayed_open() {
    let rules = ["Life", "HighLife", "Star Wars", "B013568/S01", "B2/S34H"];
    let state = |app: &Fixture| {
        let Status { generation, rule, topology, can_undo, can_redo, .. } = app.session.status().clone();
        let Document { name, edited, selection, soup, .. } = app.document().clone();
        let cells = app.session.runner().read(states);
        (cells, (generation, rule, topology, can_undo, can_redo), (name, edited, selection, soup))
    };
    let rng = &mut seeded_rng(12);
    for case in 0..6 {
        let mut open = Fixture::new();
        let mut restarted = Fixture::new();
        for turn in 0..60 {
            let kind = rng.random_range(0..16);
            let number = rng.random_range(0..12);
            let rule = rules.choose(rng).unwrap().parse::<RuleSpec>().unwrap().rule;
            let edges = *Vec::from_iter(Edges::all_named()).choose(rng).unwrap();
            let rect = Rect::cell(rng.random_range(-25..25), rng.random_range(-15..15)).expanded(3);
            for app in [&mut open, &mut restarted] {
                app.act(|session| match kind {
                    0 => session.edit(drawing(&Vec::from_iter(rect.cells()))),
                    1 | 2 => session.select(Some(rect)),
                    3 => session
                        .edit(EditTask::Selection(SelectionEdit::Transform(Transform::RotateClockwise))),
                    4 => session.edit(EditTask::Selection(SelectionEdit::Invert)),
                    5 => session.set_rule(rule.clone(), None),
                    6 => session.change_grid(GridChange::Edges(edges)),
                    7 => session.load(SceneSource::Soup { seed: number }),
                    8 => session.change_soup(density(number as f64 / 20.0)),
                    9..=11 => session.go_to(number.into()),
                    12..=14 => session.undo(),
                    _ => session.redo(),
                });
            }
            if turn % 5 == 4 {
                restarted = restarted.restart();
                assert_eq!(restarted.notices, [] as [String; 0]);
            }
            assert_eq!(state(&restarted), state(&open), "case {case}, turn {turn}");
        }
    }
}

#[test]
fn a_history_that_is_damaged_or_gone_leaves_the_cells() {
    let damages: [fn(String) -> Option<String>; 5] = [
        |_| None,
        |json| Some(json[..json.len() / 2].to_owned()),
        |json| Some(json.replace("\"tip\":", "\"tip\":9")),
        |json| Some(json.replace("\"parent\":null", "\"parent\":1")),
        |json| Some(json.replace("\"scene\":0", "\"scene\":7")),
    ];
    for damage in damages {
        let mut app = Fixture::blank();
        let cells = app.draw(&GLIDER).go_to(4).cells();
        let folder = app.quit();
        let path = crate::disk::entries(&folder.path().join("history")).remove(0);
        let damaged = damage(fs::read_to_string(&path).unwrap());
        match &damaged {
            Some(json) => fs::write(&path, json).unwrap(),
            None => fs::remove_file(&path).unwrap(),
        }
        let app = Fixture::restore(folder.path());
        assert_eq!((app.cells(), app.has_notice("history")), (cells, true));
        assert_eq!(app.files_in("damaged").len(), usize::from(damaged.is_some()));
    }
}

#[test]
fn a_history_of_a_later_version_is_left_alone() {
    let folder = Fixture::new().quit();
    let path = crate::disk::entries(&folder.path().join("history")).remove(0);
    let scene = fs::read(folder.path().join("autosave.rle")).unwrap();
    fs::write(&path, "{\"version\":2}").unwrap();
    assert!(Fixture::restore(folder.path()).draw(&GLIDER).has_notice("later version"));
    assert!(path.exists() && fs::read(folder.path().join("autosave.rle")).unwrap() == scene);
}

#[test]
fn the_history_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("history")).unwrap();
    fs::write(folder.path().join("autosave.rle"), include_str!("../../../tests/stored/history-1.rle"))
        .unwrap();
    fs::write(folder.path().join("history/1.json"), include_str!("../../../tests/stored/history-1.json"))
        .unwrap();
    let mut app = Fixture::restore(folder.path());
    assert_eq!((app.notices.len(), app.generation(), app.document().name.as_str()), (0, 4, "Untitled"));
    assert_eq!(app.document().selection, Some(Rect::from_corners([0, 0], [5, 5])));
    assert_eq!(app.cells(), GLIDER.map(|(x, y)| (x + 1, y + 1)));
    assert_eq!(app.act(Session::redo).session.status().rule.to_string(), "B36/S23");
    assert_eq!(app.undo().undo().cells(), GLIDER);

    app.undo().undo();
    let picture = &app.document().picture;
    assert_eq!(
        (picture.image.name.as_str(), picture.method, picture.crop),
        ("halves", Method::Dither, "6x4+1+0".parse().ok())
    );
    let right_half = Vec::from_iter(Rect::from_corners([0, -20], [29, 19]).cells());
    assert!(app.cells().iter().filter(|cell| right_half.contains(cell)).count() > 1000);

    while app.session.status().can_undo {
        app.undo();
    }
    assert_eq!((app.cells(), app.document().is_unedited_soup()), (Fixture::new().cells(), true));
}
