//! The app's systems in a Bevy `App` without a screen, on a clock that the tests turn.

mod analysis;
mod editing;
mod keeping;
mod library;
mod monkey;
mod sharing;
mod studio;

use std::path::Path;
use std::time::Duration;

use bevy::math::DVec2;
use bevy::time::TimeUpdateStrategy;
use bevy::window::FileDragAndDrop;

use super::camera::{Move, Pixels, Viewer};
use super::command::{Change, Command};
use super::editor::{Editor, Stroke};
use super::export::Exporter;
use super::files::Files;
use super::gliders::Gliders;
use super::grid::Grid;
use super::notices::{Notices, Tone};
use super::playback::Playback;
use super::preview::Previewer;
use super::scenes::Loader;
use super::*;
use crate::life::plain::{Plain, listed};
use crate::life::{Boundary, Edges, Rect, Resources, Rule, Size};
use crate::seed::{Density, Options, SAMPLES, Source};

struct Harness(
    App,
    #[allow(dead_code, reason = "it is removed when it is dropped")] Option<tempfile::TempDir>,
);

impl Harness {
    /// A paused soup of 60 x 40 cells, fitted to the canvas at 10 pixels a cell.
    fn new() -> Self {
        Self::launch(Options { size: Some(Size::nearest(60, 40)), seed: Some(1), ..default() }, false)
    }

    fn launch(options: Options, fill_canvas: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(Self::launch_in(folder.path(), options, fill_canvas).0, Some(folder))
    }

    /// With a data folder. As on the command line, the last scene comes back if no other is asked for.
    fn launch_in(folder: &Path, options: Options, fill_canvas: bool) -> Self {
        let opened = Opened::new(
            Source::Soup,
            None,
            &options,
            Resources { memory: 64 << 20, ..default() },
            &default(),
        )
        .unwrap();
        let mut app = App::new();
        app.add_plugins(MinimalPlugins)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
        let (restore, history) = (options == default(), crate::life::DEFAULT_HISTORY);
        let launch = Launch {
            opened,
            options,
            restore,
            fill_canvas,
            speed: None,
            paused: true,
            theme: None,
            picture_colours: false,
            history,
        };
        add_model(&mut app, launch.resources(Some(folder.to_owned())));
        app.world_mut().resource_mut::<Viewer>().canvas =
            Pixels { min: DVec2::ZERO, max: DVec2::new(616.0, 416.0) };
        let mut harness = Self(app, None);
        harness.settle();
        harness
    }

    fn get<R: Resource>(&self) -> &R {
        self.0.world().resource()
    }

    /// Runs frames until no job is left. The clock stands still meanwhile, however long they take.
    fn settle(&mut self) {
        self.0.world_mut().resource_mut::<Time<Virtual>>().pause();
        self.0.update();
        while self.get::<Loader>().is_busy()
            || self.get::<Editor>().is_busy()
            || self.get::<super::analyst::Sight>().is_busy()
            || self.get::<Files>().is_busy()
            || self.get::<super::share::Sharer>().is_busy()
            || self.get::<Previewer>().is_busy()
            || self.get::<Gliders>().is_busy()
            || self.get::<Exporter>().is_busy()
            || self.get::<Grid>().shared().work(Duration::from_secs(1))
        {
            self.0.update();
        }
        self.0.update();
        self.0.world_mut().resource_mut::<Time<Virtual>>().unpause();
    }

    fn send(&mut self, message: impl Message) -> &mut Self {
        self.0.world_mut().write_message(message);
        self.settle();
        self
    }

    /// Lets so many sixtieths of a second go by.
    fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.0.update();
            self.get::<Grid>().shared().work(Duration::from_secs(1));
        }
        self.settle();
        self
    }

    fn generation(&self) -> u128 {
        self.get::<Grid>().status.generation
    }

    fn cells(&self) -> Vec<(i64, i64)> {
        self.get::<Grid>().shared().read(listed)
    }

    fn notice(&self) -> (Tone, &str) {
        self.get::<Notices>().shown.last().map(|notice| (notice.tone, &notice.text[..])).expect("a notice")
    }

    fn glider(&mut self) -> &mut Self {
        self.stroke(&[(1, 0), (2, 1), (2, 2), (0, 2)])
    }

    /// Goes to a generation, and waits until it is there or has given up.
    fn go_to(&mut self, generation: u128) -> &mut Self {
        self.send(Change::GoTo(generation));
        while self.get::<Playback>().is_active() {
            self.wait(1);
        }
        self
    }

    /// Strokes through the middles of these cells, in one frame.
    fn stroke(&mut self, cells: &[(i64, i64)]) -> &mut Self {
        for &(x, y) in cells {
            let pixel = self.get::<Viewer>().pixels_of_cell(x, y).center();
            self.0.world_mut().write_message(Stroke::To(pixel));
        }
        self.send(Stroke::End)
    }
}

#[test]
fn the_first_soup_fills_the_canvas() {
    let app = Harness::launch(default(), true);
    let status = app.get::<Grid>().status;
    assert_eq!(
        (status.topology.unwrap().to_string(), app.get::<Viewer>().zoom()),
        ("T100,66".to_owned(), 6.0)
    );
    assert!((800..1200).contains(&status.population));
}

#[test]
fn playing_follows_the_speed_and_the_plain_stepper() {
    let mut app = Harness::new();
    let mut plain = Plain::of(app.get::<Grid>().status.topology.unwrap(), &app.cells());
    assert_eq!(app.wait(30).generation(), 0);
    for (speed, generations) in [("30", 60), ("0.5", 1), ("120", 240)] {
        let before = app.generation();
        app.send(Change::Speed(speed.parse().unwrap()))
            .send(Command::PlayPause)
            .wait(120)
            .send(Command::PlayPause);
        assert!(
            (app.generation() - before).abs_diff(generations + 1) <= 2,
            "{speed}: {}",
            app.generation() - before
        );
    }
    (0..app.generation()).for_each(|_| plain.step(Rule::LIFE));
    assert_eq!(app.cells(), plain.listed());
}

#[test]
fn what_cannot_be_done_is_dropped_and_a_pause_is_final() {
    let mut app = Harness::new();
    // A glider on a torus never comes to rest.
    app.send(Command::Clear)
        .glider()
        .send(Change::Speed("1e12".parse().unwrap()))
        .0
        .world_mut()
        .write_message(Command::PlayPause);
    (0..40).for_each(|_| app.0.update());
    assert!((1..=125_000_000_000).contains(&app.get::<Grid>().shared().owed()));
    let reached = app.send(Command::PlayPause).generation();
    assert!(reached > 0);
    assert_eq!(app.wait(10).generation(), reached);
}

#[test]
fn a_step_pauses_and_the_start_keeps_only_edits_made_there() {
    let mut app = Harness::new();
    app.send(Command::Clear).stroke(&[(-1, 0), (1, 0)]).send(Command::PlayPause).send(Command::Step).wait(5);
    assert_eq!((app.generation(), app.get::<Playback>().playing), (1, false));
    assert_eq!(app.cells(), [(0, -1), (0, 0), (0, 1)]);
    app.stroke(&[(9, 9)]).send(Command::Restart);
    assert_eq!((app.generation(), app.cells()), (0, vec![(-1, 0), (0, 0), (1, 0)]));
    app.stroke(&[(9, 9)]).send(Command::Step).wait(5).send(Command::Restart);
    assert_eq!(app.cells(), [(-1, 0), (0, 0), (1, 0), (9, 9)]);
}

#[test]
fn a_fast_stroke_has_no_gaps_and_can_be_erased() {
    let mut app = Harness::new();
    let mut cells = app.send(Command::Clear).stroke(&[(-25, -15), (25, 3)]).cells();
    cells.sort();
    assert_eq!((cells.len(), cells[0], cells[50]), (51, (-25, -15), (25, 3)));
    assert!(
        cells.windows(2).all(|pair| pair[1].0 - pair[0].0 == 1 && (0..=1).contains(&(pair[1].1 - pair[0].1)))
    );
    assert_eq!(app.send(Command::Eraser).stroke(&[(-25, -15), (25, 3)]).cells(), []);
}

#[test]
fn the_density_rolls_the_same_seed_again() {
    let mut app = Harness::new();
    let thin = app.cells();
    let thick = app.send(Change::Density(Density::nearest(0.4))).cells();
    assert!(thick.len() > 2 * thin.len() && thin.iter().all(|cell| thick.contains(cell)));
    assert_ne!(app.send(Command::NewSoup).cells(), thick);
    assert_eq!(app.send(Change::Seed(1)).cells(), thick);
    let patch = Size::nearest(16, 16);
    assert!(
        app.send(Change::Patch(Some(patch))).cells().iter().all(|&(x, y)| patch.centred().contains(x, y))
    );
}

#[test]
fn boundary_size_and_rule_keep_the_cells() {
    let mut app = Harness::new();
    let cells = app.send(Command::Step).wait(2).cells();
    for boundary in Boundary::NAMED {
        assert_eq!(app.send(Change::Edges(Edges::Bounded(boundary))).cells(), cells);
    }
    assert_eq!(app.send(Change::Rule("HighLife".parse().unwrap())).cells(), cells);
    let status = app.get::<Grid>().status;
    assert_eq!(
        (status.generation, format!("{}:{}", status.rule, status.topology.unwrap())),
        (1, "B36/S23:A60,60".to_owned())
    );

    let small = Size::nearest(20, 20);
    let inside: Vec<_> = cells.iter().copied().filter(|&(x, y)| small.centred().contains(x, y)).collect();
    assert_eq!(app.send(Change::Size(small)).cells(), inside);
    assert!(app.notice().1.starts_with(&format!("{} live cells", cells.len() - inside.len())));
}

#[test]
fn a_failure_is_told_and_leaves_the_universe_as_it_was() {
    let mut app = Harness::new();
    let cells = app.cells();
    let case = |name| Change::Open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name));
    let failures = [
        (case("absent.rle"), "no such file"),
        (case("cut-short.png"), "cut short"),
        (case("wireworld.rle"), "WireWorld"),
        (Change::Save("pattern.doc".into()), ".rle"),
    ];
    for (change, cause) in failures {
        assert_eq!(app.send(change).cells(), cells);
        assert!(app.notice().0 == Tone::Error && app.notice().1.contains(cause), "{:?}", app.notice());
    }
}

#[test]
fn a_saved_scene_comes_back_when_it_is_dropped() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("new folder/scène.rle");
    let cells = app
        .send(Change::Edges(Edges::Bounded(Boundary::Klein)))
        .send(Command::Step)
        .wait(2)
        .send(Change::Save(path.clone()))
        .cells();
    assert_eq!(app.notice().0, Tone::Done);
    app.send(Change::Edges(Edges::Infinite)).send(Command::NewSoup);
    app.send(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path });
    let grid = app.get::<Grid>();
    assert_eq!(
        (app.cells(), app.generation(), grid.status.topology.unwrap().to_string()),
        (cells, 1, "K60*,40".to_owned())
    );
    assert_eq!(grid.title.name, "scène");
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer_and_fit_comes_back() {
    let mut app = Harness::new();
    let about = DVec2::new(113.0, 303.0);
    let cell = app.get::<Viewer>().cell_at(about);
    assert_eq!(cell, [-20, 9]);
    app.send(Move::Zoom { factor: 4.0, about });
    for _ in 0..40 {
        assert_eq!(app.wait(1).get::<Viewer>().cell_at(about), cell);
    }
    assert_eq!(app.get::<Viewer>().zoom(), 40.0);
    assert_eq!(app.send(Move::Pan(DVec2::new(-80.0, 40.0))).get::<Viewer>().cell_at(about), [-18, 8]);
    let viewer = app.send(Command::Fit).wait(60).get::<Viewer>();
    assert_eq!((viewer.zoom(), viewer.cell_at(about)), (10.0, cell));
}

#[test]
fn the_texture_is_never_larger_than_the_canvas() {
    let mut app = Harness::launch(
        Options { size: Some(Size::nearest(5000, 5000)), patch: Some(Size::nearest(9, 9)), ..default() },
        false,
    );
    app.send(Command::Calm);
    for _ in 0..30 {
        let viewer = app.send(Move::Zoom { factor: 1.3, about: DVec2::new(300.0, 200.0) }).get::<Viewer>();
        let viewport = viewer.viewport(Rect::centred(5000, 5000));
        assert!(viewport.area() > 0 && viewport.width <= 617 && viewport.height <= 417, "{viewport:?}");
    }
}

#[test]
fn going_to_a_generation_far_ahead_and_back_again() {
    let mut app = Harness::new();
    let glider = app.send(Command::Clear).glider().send(Change::Edges(Edges::Infinite)).cells();
    let flown = |distance: i64| glider.iter().map(|(x, y)| (x + distance, y + distance)).collect::<Vec<_>>();
    assert_eq!(app.go_to(1 << 62).cells(), flown(1 << 60));

    // So far out, a stroke still lands on the very cell.
    app.send(Command::Fit).wait(300).stroke(&[((1 << 60) - 7, (1 << 60) - 5)]);
    assert_eq!(app.cells()[0], ((1 << 60) - 7, (1 << 60) - 5));
    assert_eq!((app.go_to(40).cells(), app.generation()), (flown(10), 40));

    app.go_to(1 << 70);
    assert!(app.notice().1.contains("range of coordinates") && app.cells().len() == 5);
}

#[test]
fn escape_ends_a_journey() {
    let mut app = Harness::new();
    app.send(Command::Clear).glider().0.world_mut().write_message(Change::GoTo(1 << 100));
    while app.generation() == 0 {
        app.0.update();
    }
    let reached = app.send(Command::Cancel).wait(2).generation();
    assert!(app.get::<Playback>().journey.is_none());
    assert_eq!(app.wait(5).generation(), reached);
}

#[test]
fn keeping_the_fit_follows_a_glider_until_the_view_is_moved() {
    let mut app = Harness::new();
    app.send(Command::Clear)
        .glider()
        .send(Change::Edges(Edges::Infinite))
        .send(Command::Calm)
        .send(Command::KeepFitting);
    let in_view = |app: &Harness| {
        app.get::<Viewer>()
            .viewport(Rect::ALL)
            .cells()
            .unwrap()
            .holds(app.get::<Grid>().status.extent.unwrap())
    };
    assert!(in_view(app.go_to(1000)) && in_view(app.go_to(1_000_000)));
    assert!(!in_view(app.send(Move::Pan(DVec2::ONE)).go_to(2_000_000)));
}

#[test]
fn the_plane_zooms_out_to_a_limit_and_a_grid_made_from_it_keeps_the_cells() {
    let mut app = Harness::new();
    let cells = app.send(Change::Edges(Edges::Infinite)).go_to(200).cells();
    app.send(Command::Calm).send(Move::Zoom { factor: 1e-30, about: DVec2::new(5.0, 400.0) });
    assert_eq!(app.get::<Viewer>().viewport(Rect::ALL).level, 50);
    assert_eq!(app.send(Change::Edges(Edges::Bounded(Boundary::Dead))).cells().len(), cells.len());

    app.send(Command::Clear).send(Change::Size(Size::nearest(60, 40))).send(Command::Fit).glider();
    app.send(Change::Edges(Edges::Infinite))
        .go_to(1 << 40)
        .send(Change::Edges(Edges::Bounded(Boundary::Torus)));
    assert_eq!(
        (app.cells().len(), app.get::<Grid>().status.topology.unwrap().to_string()),
        (5, "T60,40".to_owned())
    );
}
