//! Running, soups, grids, files and the camera.

use bevy::window::FileDragAndDrop;

use super::*;
use crate::life::Rule;
use crate::life::reference::ReferenceGrid;

#[test]
fn the_first_soup_fills_the_canvas() {
    let app = Harness::launch(default(), true);
    let status = app.status();
    assert_eq!(
        (status.topology.unwrap().to_string(), app.get::<ViewCamera>().zoom()),
        ("T100,66".to_owned(), 6.0)
    );
    assert!((800..1200).contains(&status.population));
}

#[test]
fn playing_follows_the_speed_and_the_reference_stepper() {
    let mut app = Harness::new();
    let mut reference = ReferenceGrid::from_cells(app.status().topology.unwrap(), &app.cells());
    assert_eq!(app.wait(30).generation(), 0);
    for (speed, generations) in [("30", 60), ("0.5", 1), ("120", 240)] {
        let before = app.generation();
        app.send(ValueAction::Speed(speed.parse().unwrap()))
            .send(Action::PlayPause)
            .wait(120)
            .send(Action::PlayPause);
        assert!(
            (app.generation() - before).abs_diff(generations + 1) <= 2,
            "{speed}: {}",
            app.generation() - before
        );
    }
    (0..app.generation()).for_each(|_| reference.step(&Rule::LIFE));
    assert_eq!(app.cells(), reference.positions());
}

#[test]
fn what_cannot_be_done_is_dropped_and_a_pause_is_final() {
    let mut app = Harness::new();
    // A glider on a torus never comes to rest.
    app.send(Action::Clear)
        .glider()
        .send(ValueAction::Speed("1e12".parse().unwrap()))
        .write(Action::PlayPause);
    for _ in 0..40 {
        app.tick();
    }
    until_done(|| app.update().generation() > 0);
    let reached = app.send(Action::PlayPause).generation();
    assert!(reached > 0);
    assert_eq!(app.wait(10).generation(), reached);
}

#[test]
fn a_step_pauses_and_the_start_keeps_only_edits_made_there() {
    let mut app = Harness::new();
    app.send(Action::Clear).stroke(&[(-1, 0), (1, 0)]).send(Action::PlayPause).send(Action::Step).wait(5);
    assert_eq!((app.generation(), app.get::<Simulation>().playback().is_playing()), (1, false));
    assert_eq!(app.cells(), [(0, -1), (0, 0), (0, 1)]);
    app.stroke(&[(9, 9)]).send(Action::Restart);
    assert_eq!((app.generation(), app.cells()), (0, vec![(-1, 0), (0, 0), (1, 0)]));
    app.stroke(&[(9, 9)]).send(Action::Step).wait(5).send(Action::Restart);
    assert_eq!(app.cells(), [(-1, 0), (0, 0), (1, 0), (9, 9)]);
}

#[test]
fn a_fast_stroke_has_no_gaps_and_can_be_erased() {
    let mut app = Harness::new();
    let mut cells = app.send(Action::Clear).stroke(&[(-25, -15), (25, 3)]).cells();
    cells.sort();
    assert_eq!((cells.len(), cells[0], cells[50]), (51, (-25, -15), (25, 3)));
    assert!(
        cells.windows(2).all(|pair| pair[1].0 - pair[0].0 == 1 && (0..=1).contains(&(pair[1].1 - pair[0].1)))
    );
    assert_eq!(app.send(Action::Eraser).stroke(&[(-25, -15), (25, 3)]).cells(), []);
}

#[test]
fn the_density_makes_the_same_seed_again() {
    let mut app = Harness::new();
    let thin = app.cells();
    let thick = app.send(ValueAction::Density(Density::from_fraction(0.4))).cells();
    assert!(thick.len() > 2 * thin.len() && thin.iter().all(|cell| thick.contains(cell)));
    assert_ne!(app.send(Action::NewSoup).cells(), thick);
    assert_eq!(app.send(ValueAction::Seed(1)).cells(), thick);
    let patch = Size::clamped(16, 16);
    assert!(
        app.send(ValueAction::Patch(Some(patch)))
            .cells()
            .iter()
            .all(|&(x, y)| patch.centred().contains(x, y))
    );
}

#[test]
fn boundary_size_and_rule_keep_the_cells() {
    let mut app = Harness::new();
    let cells = app.send(Action::Step).wait(2).cells();
    for boundary in Boundary::NAMED {
        assert_eq!(app.send(ValueAction::Edges(Edges::Bounded(boundary))).cells(), cells);
    }
    assert_eq!(app.send(ValueAction::Rule("HighLife".parse().unwrap())).cells(), cells);
    let status = app.status();
    assert_eq!(
        (status.generation, format!("{}:{}", status.rule, status.topology.unwrap())),
        (1, "B36/S23:A60,60".to_owned())
    );

    let small = Size::clamped(20, 20);
    let inside: Vec<_> = cells.iter().copied().filter(|&(x, y)| small.centred().contains(x, y)).collect();
    assert_eq!(app.send(ValueAction::Size(small)).cells(), inside);
    assert!(app.notice().1.starts_with(&format!("{} live cells", cells.len() - inside.len())));
}

#[test]
fn a_failure_is_told_and_leaves_the_universe_as_it_was() {
    let mut app = Harness::new();
    let cells = app.cells();
    let case = |name| ValueAction::Open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name));
    let failures = [
        (case("absent.rle"), "no such file"),
        (case("cut-short.png"), "cut short"),
        (case("missing-rule.rle"), "Saltmarsh.rule"),
        (ValueAction::Save("pattern.doc".into()), ".rle"),
    ];
    for (change, cause) in failures {
        assert_eq!(app.send(change).cells(), cells);
        assert!(app.notice().0 == Severity::Error && app.notice().1.contains(cause), "{:?}", app.notice());
    }
}

#[test]
fn a_saved_scene_comes_back_when_it_is_dropped() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("new folder/scène.rle");
    let cells = app
        .send(ValueAction::Edges(Edges::Bounded(Boundary::Klein)))
        .send(Action::Step)
        .wait(2)
        .send(ValueAction::Save(path.clone()))
        .cells();
    assert_eq!(app.notice().0, Severity::Info);
    app.send(ValueAction::Edges(Edges::Infinite)).send(Action::NewSoup);
    app.send(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path });
    let simulation = app.get::<Simulation>();
    assert_eq!(
        (app.cells(), app.generation(), simulation.status().topology.unwrap().to_string()),
        (cells, 1, "K60*,40".to_owned())
    );
    assert_eq!(simulation.document().name, "scène");
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer_and_fit_comes_back() {
    let mut app = Harness::new();
    let about = DVec2::new(113.0, 303.0);
    let cell = app.get::<ViewCamera>().cell_at(about);
    assert_eq!(cell, [-20, 9]);
    app.send(CameraGesture::Zoom { factor: 4.0, about });
    for _ in 0..40 {
        assert_eq!(app.wait(1).get::<ViewCamera>().cell_at(about), cell);
    }
    assert_eq!(app.get::<ViewCamera>().zoom(), 40.0);
    assert_eq!(
        app.send(CameraGesture::Pan(DVec2::new(-80.0, 40.0))).get::<ViewCamera>().cell_at(about),
        [-18, 8]
    );
    let camera = app.send(Action::Fit).wait(60).get::<ViewCamera>();
    assert_eq!((camera.zoom(), camera.cell_at(about)), (10.0, cell));
}

#[test]
fn the_texture_is_never_larger_than_the_canvas() {
    let mut app = Harness::launch(
        SceneOptions { size: Some(Size::clamped(5000, 5000)), patch: Some(Size::clamped(9, 9)), ..default() },
        false,
    );
    app.send(Action::ReduceMotion);
    for _ in 0..30 {
        let camera = app
            .send(CameraGesture::Zoom { factor: 1.3, about: DVec2::new(300.0, 200.0) })
            .get::<ViewCamera>();
        let viewport = camera.viewport(Rect::centred(5000, 5000));
        assert!(viewport.area() > 0 && viewport.width <= 617 && viewport.height <= 417, "{viewport:?}");
    }
}

#[test]
fn going_to_a_generation_far_ahead_and_back_again() {
    let mut app = Harness::new();
    let glider = app.send(Action::Clear).glider().send(ValueAction::Edges(Edges::Infinite)).cells();
    let flown = |distance: i64| glider.iter().map(|(x, y)| (x + distance, y + distance)).collect::<Vec<_>>();
    assert_eq!(app.go_to(1 << 62).cells(), flown(1 << 60));

    // So far out, a stroke still lands on the very cell.
    app.send(Action::Fit).wait(300).stroke(&[((1 << 60) - 7, (1 << 60) - 5)]);
    assert_eq!(app.cells()[0], ((1 << 60) - 7, (1 << 60) - 5));
    assert_eq!((app.go_to(40).cells(), app.generation()), (flown(10), 40));

    app.go_to(1 << 70);
    assert!(app.notice().1.contains("range of coordinates") && app.cells().len() == 5);
}

#[test]
fn escape_ends_a_long_seek() {
    let mut app = Harness::new();
    app.send(Action::Clear).glider().write(ValueAction::GoTo(1 << 100));
    until_done(|| app.tick().generation() > 0);
    let reached = app.send(Action::Cancel).wait(2).generation();
    assert!(!app.get::<Simulation>().playback().is_seeking());
    assert_eq!(app.wait(5).generation(), reached);
}

#[test]
fn keeping_the_fit_follows_a_glider_until_the_view_is_moved() {
    let mut app = Harness::new();
    app.send(Action::Clear)
        .glider()
        .send(ValueAction::Edges(Edges::Infinite))
        .send(Action::ReduceMotion)
        .send(Action::KeepFitting);
    let in_view = |app: &Harness| {
        app.get::<ViewCamera>()
            .viewport(Rect::ALL)
            .cells()
            .unwrap()
            .contains_rect(app.status().extent.unwrap())
    };
    assert!(in_view(app.go_to(1000)) && in_view(app.go_to(1_000_000)));
    assert!(!in_view(app.send(CameraGesture::Pan(DVec2::ONE)).go_to(2_000_000)));
}

#[test]
fn the_plane_zooms_out_to_a_limit_and_a_grid_made_from_it_keeps_the_cells() {
    let mut app = Harness::new();
    let cells = app.send(ValueAction::Edges(Edges::Infinite)).go_to(200).cells();
    app.send(Action::ReduceMotion).send(CameraGesture::Zoom { factor: 1e-30, about: DVec2::new(5.0, 400.0) });
    assert_eq!(app.get::<ViewCamera>().viewport(Rect::ALL).level, 50);
    assert_eq!(app.send(ValueAction::Edges(Edges::Bounded(Boundary::Dead))).cells().len(), cells.len());

    app.send(Action::Clear).send(ValueAction::Size(Size::clamped(60, 40))).send(Action::Fit).glider();
    app.send(ValueAction::Edges(Edges::Infinite))
        .go_to(1 << 40)
        .send(ValueAction::Edges(Edges::Bounded(Boundary::Torus)));
    assert_eq!((app.cells().len(), app.status().topology.unwrap().to_string()), (5, "T60,40".to_owned()));
}
