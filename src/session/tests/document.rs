//! The document stays true to the cells, and requests reach the scene that they were meant for.

use std::sync::{Mutex, mpsc};

use super::*;
use crate::life::{Transform, presets};
use crate::paint::Theme;
use crate::seed::{Link, Method, SAMPLE_PICTURES, Soup, Source, Symmetry};

fn set_preset(session: &mut Session) {
    session.set_preset(presets().iter().find(|preset| preset.name == "Day & Night").unwrap());
}

/// A soup that is loaded only once the sender has been dropped.
fn slow_scene() -> (SceneSource, mpsc::Sender<()>) {
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    let read = move |_: &_, _, _: &_| {
        receiver.lock().unwrap().recv().unwrap_err();
        Ok((Source::Soup, None))
    };
    (SceneSource::Clipboard(Box::new(read)), sender)
}

#[test]
fn undo_brings_back_the_settings_that_made_the_cells() {
    let mut app = Fixture::new();
    let state = |app: &Fixture| {
        let Document { soup, picture, .. } = app.document();
        (app.cells(), *soup, picture.image.name.clone(), picture.method, picture.crop, picture.inverts())
    };
    let steps: [fn(&mut Session); 8] = [
        |session| session.change_soup(density(0.4)),
        |session| session.change_soup(SoupChange::Symmetry(Symmetry::Quad)),
        Session::new_soup,
        |session| session.load(SceneSource::Sample(&SAMPLE_PICTURES[1])),
        |session| session.change_picture(PictureChange::Method(Method::Dither)),
        |session| session.change_picture(PictureChange::Crop("90x50+300+7".parse().ok())),
        |session| session.change_picture(PictureChange::Invert(true)),
        |session| session.load(SceneSource::Text("Life".to_owned())),
    ];
    let mut states = vec![state(&app)];
    states.extend(steps.map(|step| state(app.act(step))));
    assert!(states.windows(2).all(|pair| pair[0].0 != pair[1].0), "each step makes other cells");
    let mut app = app.restart();
    for earlier in states.iter().rev().skip(1) {
        assert_eq!(&state(app.undo()), earlier);
    }
    for later in &states[1..] {
        assert_eq!(&state(app.act(Session::redo)), later);
    }
}

#[test]
fn only_an_unedited_soup_is_made_again() {
    let changes: [fn(&mut Session); 4] = [
        |session| session.change_soup(density(0.6)),
        |session| session.change_soup(SoupChange::Symmetry(Symmetry::Quad)),
        |session| session.change_soup(SoupChange::Patch(Some(Size::clamped(16, 16)))),
        set_preset,
    ];
    for change in changes {
        let mut app = Fixture::new();
        let soup = app.cells();
        let drawing = app.draw(&GLIDER).cells();
        assert_eq!(app.act(change).cells(), drawing);
        let settings = app.document().soup;
        assert_eq!(app.act(Session::new_soup).document().soup.density, settings.density);

        while app.session.status().can_undo {
            app.undo();
        }
        assert_eq!(app.cells(), soup);
        assert_ne!(app.act(change).cells(), soup);
        assert_eq!(app.undo().cells(), soup, "it is one step");

        let picture = app.load(photograph()).cells();
        assert_eq!(app.act(change).cells(), picture);
    }
}

#[test]
fn a_setting_that_does_not_reach_the_cells_is_told_of() {
    let mut app = Fixture::new();
    assert!(
        app.draw(&GLIDER).act(|session| session.change_soup(density(0.6))).has_notice("New soup uses this")
    );
    app.load(photograph()).draw(&BLOCK).act(|session| session.change_picture(PictureChange::Level(9)));
    assert!(app.has_notice("Start makes the picture again"));
}

#[test]
fn undo_brings_the_selection_back_with_the_cells() {
    let mut app = Fixture::blank();
    let hook = Rect::from_corners([0, 0], [2, 1]);
    app.draw(&[(0, 0), (1, 0), (2, 0), (0, 1)]).draw(&BLOCK).act(|session| session.select(Some(hook)));
    let rotated =
        app.edit_selection(SelectionEdit::Transform(Transform::RotateClockwise)).document().selection;
    assert_ne!(rotated, Some(hook));
    assert_eq!(app.undo().document().selection, Some(hook));
    assert_eq!(app.act(Session::redo).document().selection, rotated);
    assert_eq!(app.undo().edit_selection(SelectionEdit::Clear).cells(), BLOCK);
}

#[test]
fn edits_in_one_frame_find_the_selection_as_the_last_has_left_it() {
    let mut app = Fixture::blank();
    let line = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)];
    app.draw(&line).act(|session| {
        session.select(Some(Rect::from_corners([0, 0], [4, 0])));
        for _ in 0..2 {
            session.edit(EditTask::Selection(SelectionEdit::Transform(Transform::RotateClockwise)));
        }
        session.select(None);
    });
    assert_eq!((app.cells(), app.document().selection), (line.to_vec(), None));
}

#[test]
fn edits_made_while_a_scene_loads_stay_with_the_scene_on_the_screen() {
    let mut app = Fixture::blank();
    let (scene, gate) = slow_scene();
    app.session.load(scene);
    app.update();
    app.session.edit(drawing(&GLIDER));
    until_done(|| {
        app.update();
        app.session.status().population > 0
    });
    app.session.edit(drawing(&BLOCK));
    drop(gate);
    assert_eq!(app.settle().cells(), Fixture::new().cells());
    assert_eq!(app.undo().cells(), [&BLOCK[..], &GLIDER].concat());
}

#[test]
fn edits_follow_a_clear_and_gliders_follow_a_picture() {
    let mut app = Fixture::new();
    app.act(|session| {
        session.clear();
        session.edit(drawing(&GLIDER));
    });
    assert_eq!(app.cells(), GLIDER);
    app.act(|session| {
        session.load(photograph());
        session.edit(EditTask::SendGliders { count: 1, seed: 1 });
    });
    assert!(app.document().placement().is_some() && app.document().edited);
}

#[test]
fn a_soup_that_is_drawn_on_while_it_is_made_again_is_kept() {
    let mut app = Fixture::new();
    let drawing_on_soup = Fixture::new().draw(&GLIDER).cells();
    app.act(|session| {
        session.change_soup(density(0.9));
        session.edit(drawing(&GLIDER));
    });
    assert_eq!(app.cells(), drawing_on_soup);
}

#[test]
fn a_load_is_cancelled_by_undo_or_by_its_activity() {
    let ways: [fn(&mut Session); 2] =
        [Session::undo, |session| session.activities().next().unwrap().progress.cancel()];
    for cancel in ways {
        let mut app = Fixture::blank();
        let (scene, _gate) = slow_scene();
        app.draw(&GLIDER).session.load(scene);
        app.update();
        assert_eq!(app.act(cancel).cells(), GLIDER);
    }
}

#[test]
fn a_scenes_look_is_never_saved_as_the_users_and_gives_way_to_their_choice() {
    let soup = Soup {
        seed: 3,
        density: Density::from_fraction(0.5),
        size: Size::clamped(8, 8),
        symmetry: Symmetry::Mirror,
    };
    let view = SceneView { theme: Some("ember".to_owned()), speed: Some(6.0), ..SceneView::default() };
    let link = Link::encode_fragment(
        &crate::life::Pattern::from_cells(soup),
        Some(soup),
        &view,
        &Default::default(),
    );
    let look = |app: &Fixture| {
        (app.document().theme(&app.preferences).name, app.session.speed(&app.preferences).per_second())
    };

    let mut app = Fixture::new();
    app.load(SceneSource::PastedText(link.unwrap()));
    assert_eq!((app.document().soup.density, app.document().soup.symmetry), (soup.density, soup.symmetry));
    let mut app = app.restart();
    assert_eq!((look(&app), &app.preferences), (("ember", 6.0), &Preferences::default()));
    assert_eq!(look(app.undo()), ("aurora", 30.0));

    app.act(Session::redo).draw(&BLOCK);
    app.session.choose_theme(*Theme::find("neon").unwrap(), &mut app.preferences);
    assert_eq!(look(app.settle().undo()), ("neon", 6.0));
}

#[test]
fn an_edit_does_not_wait_behind_a_rule_that_waits_for_a_scene() {
    let mut app = Fixture::blank();
    let (scene, gate) = slow_scene();
    app.session.load(scene);
    app.update();
    set_preset(&mut app.session);
    app.session.edit(drawing(&BLOCK));
    drop(gate);
    assert!(!app.settle().document().edited);
    assert_eq!(app.wait(1.0).open_earlier(0).cells(), BLOCK);
}

#[test]
fn an_edit_ends_a_long_seek() {
    let mut app = Fixture::blank();
    // A glider on a torus never comes to rest.
    app.draw(&GLIDER).session.go_to(1 << 100);
    app.update();
    app.session.run_queued();
    assert!(app.draw(&BLOCK).session.status().changed_at < 1 << 100);
}

#[test]
fn invert_says_what_the_cells_are_after_a_change_of_theme() {
    for generation in [0, 3] {
        let mut app = Fixture::new();
        let light_parts = app.load(photograph()).cells();
        app.go_to(generation);
        app.session.choose_theme(*Theme::find("paper").unwrap(), &mut app.preferences);
        assert_eq!(app.settle().document().picture.inverts(), generation == 0);
        for invert in [true, false] {
            app.act(|session| session.change_picture(PictureChange::Invert(invert)));
            assert_eq!((app.document().picture.inverts(), app.cells() != light_parts), (invert, invert));
        }
    }
}

#[test]
fn flags_change_only_their_own_part_of_a_restored_look() {
    let mut app = Fixture::new();
    app.session.choose_theme(*Theme::find("ember").unwrap(), &mut app.preferences);
    let light_parts = app.load(photograph()).cells().len();
    let folder = app.quit();
    let restoring = || launch_of(SceneOptions::default(), TEST_MEMORY);
    let square =
        Fixture::launch(folder.path(), Launch { cell_shape: Some(CellShape::Square), ..restoring() });
    assert_eq!(square.preferences.theme, Theme::find("ember").unwrap().with_shape(CellShape::Square));
    drop(square);
    let paper =
        Fixture::launch(folder.path(), Launch { theme: Theme::find("paper").copied(), ..restoring() });
    assert_eq!(paper.cells().len() + light_parts, 60 * 40);
}

#[test]
fn assembling_moves_to_the_plane_and_the_next_method_moves_back_to_a_grid() {
    let mut app = Fixture::new();
    let choose = |app: &mut Fixture, method| {
        app.act(|session| session.change_picture(PictureChange::Method(method))).cells()
    };
    let plain = app.load(SceneSource::Text("Life".to_owned())).cells();
    let grid = app.session.status().topology;
    let gliders = choose(&mut app, Method::Assemble);
    assert!(grid.is_some() && app.session.status().topology.is_none() && !app.has_notice("boundary"));
    assert_eq!(app.go_to(20_000).cells().len() * 10, gliders.len() * 4);
    assert_eq!(choose(&mut app, Method::Threshold), plain);
    assert_eq!(app.session.status().topology, grid);
}
