//! Moving pictures and the camera.

use image::RgbaImage;

use super::*;
use crate::life::{Edges, RuleSpec, Viewport};
use crate::seed::Method;
use crate::seed::footage_tests::{apng, square_cells, square_frame};

const YELLOW: [u8; 4] = [255, 255, 0, 255];

fn frame(left: u32) -> RgbaImage {
    square_frame(left, YELLOW, |_, _| [0, 0, 0, 255])
}

/// A session in which a picture gets one cell for each pixel.
fn own_size() -> Fixture {
    let mut app = Fixture::new();
    app.act(|session| session.change_picture(PictureChange::Fit(None)));
    app
}

/// A session with an animation of a square that jumps from 4 to 40 after half a second, and stays for a minute.
fn with_animation() -> Fixture {
    let mut app = own_size();
    let path = app.folder.join("square.png");
    fs::write(&path, apng(&[(frame(4), 500), (frame(40), 60_000)])).unwrap();
    app.load(file(path));
    app
}

impl Fixture {
    fn finish_decoding(&mut self) {
        until_done(|| !self.settle().session.is_decoding());
    }

    /// Plays at 60 generations a second.
    fn play_for(&mut self, ticks: u32) -> &mut Self {
        if !self.session.playback().is_playing() {
            self.session.play();
        }
        for _ in 0..ticks {
            self.finish_decoding();
            self.session.tick(Speed::nearest(60.0));
            self.wait(1.0 / 60.0);
        }
        self
    }

    fn count_in(&self, rect: Rect) -> usize {
        self.cells().into_iter().filter(|&(x, y)| rect.contains(x, y)).count()
    }
}

#[test]
fn an_animation_feeds_the_cells_and_their_colours() {
    let mut app = with_animation();
    let scene = app.session.status().scene;
    assert_eq!(app.play_for(20).count_in(square_cells(4)), 256);
    assert_eq!(app.play_for(16).count_in(square_cells(40)), 256);
    assert!((10..128).contains(&app.count_in(square_cells(4))), "the trail");
    assert_eq!(app.document().tint().unwrap().sample(&Viewport::covering(Rect::cell(0, 0), 0)), [YELLOW]);
    assert_eq!(app.session.status().scene, scene);

    app.act(Session::restart);
    assert_eq!((app.generation(), app.cells().len(), app.count_in(square_cells(4))), (0, 256, 256));
    for _ in 0..18 {
        app.finish_decoding();
        app.session.step();
        app.session.tick(Speed::nearest(60.0));
    }
    assert_eq!(app.settle().count_in(square_cells(40)), 256);
}

#[test]
fn frames_are_no_steps_and_take_no_room_and_cannot_be_rewound() {
    let mut app = with_animation();
    let soup = own_size().cells();
    let history =
        |app: &Fixture| app.session.runner().read_history(|history| (history.step_count(), history.bytes()));
    let early = history(app.play_for(2));
    assert_eq!(history(app.play_for(40)), early);
    let fed = app.act(Session::pause).cells();
    let generation = app.generation();
    assert_eq!(app.act(Session::step_back).generation(), generation);
    assert_eq!(app.cells(), fed);
    assert_eq!(app.undo().cells(), soup);
    assert_eq!(app.act(Session::redo).cells(), fed);
}

#[test]
fn an_edit_stops_the_picture_and_undoing_it_lets_that_go_on() {
    let mut app = with_animation();
    let block = [(40, 0), (41, 0), (40, 1), (41, 1)];
    let fed = app.play_for(4).act(Session::pause).cells();
    app.draw(&block).play_for(4);
    assert!(app.has_notice("has stopped") && app.document().feed().is_none());
    assert!(block.iter().all(|cell| app.cells().contains(cell)));
    assert!(app.count_in(square_cells(4)) < 100);
    assert_eq!(app.undo().undo().cells(), fed);
    assert_eq!(app.play_for(4).count_in(square_cells(4)), 256);
}

#[test]
fn the_picture_goes_on_under_another_rule_and_on_other_grids() {
    let mut app = with_animation();
    app.act(|session| session.set_rule("345/2/4".parse::<RuleSpec>().unwrap().rule, None));
    assert_eq!(app.play_for(3).cells().len(), 256);
    app.act(|session| session.change_grid(GridChange::Size(Size::clamped(72, 8))));
    assert_eq!(app.play_for(3).cells().len(), 64);
    app.act(|session| session.change_grid(GridChange::Edges(Edges::Infinite)));
    assert_eq!(app.play_for(3).cells().len(), 256);
}

#[test]
fn the_autosave_waits_and_then_brings_back_a_true_start_and_the_animation() {
    let mut app = with_animation();
    let generation = app.wait(1.0).play_for(40).after_kill().generation();
    assert_eq!(generation, 0);
    let fed = app.wait(30.0).cells();
    let mut restored = app.after_kill();
    assert_eq!(restored.act(Session::pause).cells(), fed);
    assert_eq!(restored.act(Session::step_back).cells(), fed);
    assert_eq!(restored.play_for(3).count_in(square_cells(4)), 256);
}

#[test]
fn the_settings_that_suit_an_animation_end_with_it() {
    let mut app = own_size();
    let path = app.folder.join("dark.png");
    let dark = |left| (square_frame(left, [0, 0, 0, 255], |_, _| [255; 4]), 100);
    fs::write(&path, apng(&[dark(4), dark(8)])).unwrap();
    assert_eq!(app.load(file(path)).cells().len(), 256);
    assert!(app.document().picture.inverts());
    let settings = &app.load(photograph()).document().picture;
    assert_eq!((settings.method, settings.level, settings.inverts()), (Method::Threshold, 128, false));
    assert!(app.document().feed().is_none());
}

#[test]
fn a_camera_feeds_the_cells_until_it_is_stopped_and_only_those_are_stored() {
    let mut app = own_size();
    app.act(|session| session.start_webcam(frame(4)));
    assert_eq!(app.document().picture.method, Method::Dither);
    app.act(|session| session.change_picture(PictureChange::Method(Method::Threshold))).play_for(4);
    app.session.push_webcam_frame(frame(60));
    assert_eq!(app.play_for(4).count_in(square_cells(60)), 256);
    app.act(|session| session.change_picture(PictureChange::Level(90))).play_for(2);
    assert_eq!((app.cells().len(), app.count_in(square_cells(60))), (256, 256));
    assert!(app.session.is_webcam_on());

    app.act(Session::stop_webcam).play_for(2);
    assert!(app.count_in(square_cells(60)) < 100);
    let cells = app.act(Session::pause).cells();
    let restored = app.restart();
    assert_eq!((restored.document().name.as_str(), restored.cells()), ("Camera", cells));
    assert!(restored.document().placement().is_none());
    let histories = restored.files_in("history");
    assert!(!histories.is_empty());
    for path in histories {
        let json = String::from_utf8(fs::read(path).unwrap()).unwrap();
        assert!(json.contains("Camera") && !json.contains("base64"));
    }
}

#[test]
fn a_camera_goes_off_with_its_scene_and_undo_does_not_turn_it_on() {
    let leave: [fn(&mut Session); 3] =
        [Session::new_soup, Session::undo, |session| session.edit(drawing(&[(40, 0)]))];
    for leave in leave {
        let mut app = own_size();
        app.act(|session| session.start_webcam(frame(4))).play_for(2);
        assert!(app.session.is_webcam_on());
        assert!(!app.act(leave).session.is_webcam_on());
        assert!(!app.undo().session.is_webcam_on() && app.document().feed().is_none());
    }
}
