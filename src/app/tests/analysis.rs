//! What the window tells of a run.

use super::*;
use crate::app::action::{OnSettling, TableKind};
use crate::app::inspector::{Analyser, AutomaticAnalysis, Inspector};
use crate::seed::LibraryPattern;

impl Harness {
    fn showing(name: &str) -> Self {
        let mut app = Self::new();
        app.send(ValueAction::LibraryPattern(LibraryPattern::find(name).unwrap()));
        app
    }

    /// Asks, so that the result does not depend on the clock.
    fn analysed(&mut self) -> &mut Self {
        self.send(Action::Analyse)
    }

    fn summary(&self) -> String {
        self.get::<Analyser>().summary(self.get::<Simulation>())
    }
}

#[test]
fn the_status_follows_the_run_and_forgets_at_an_edit() {
    let mut app = Harness::showing("r-pentomino");
    assert_eq!(app.analysed().go_to(1102).summary(), "Still evolving");
    assert_eq!(app.go_to(1103).summary(), "Settled at 1,103, period 2");
    // From long afterwards, it is found in the history.
    assert_eq!(app.go_to(50_000).analysed().summary(), "Settled at 1,103, period 2");
    assert_eq!(app.stroke(&[(0, 0), (3, 0)]).summary(), "Still evolving");
    assert_eq!(Harness::showing("glider").analysed().summary(), "Glider, c/4 diagonal");
}

#[test]
fn a_run_pauses_or_makes_a_new_soup_when_it_settles() {
    let mut app = Harness::showing("die hard");
    app.analysed()
        .send(ValueAction::OnSettling(OnSettling::Pause))
        .send(ValueAction::Speed("1000".parse().unwrap()));
    app.send(Action::PlayPause).wait(30);
    assert_eq!((app.generation(), app.summary().as_str()), (130, "Died out at 130"));
    app.send(ValueAction::OnSettling(OnSettling::NewSoup)).send(Action::PlayPause).wait(2);
    assert!(app.document().original_soup().is_some());
}

#[test]
fn an_object_is_named_under_the_pointer_and_followed() {
    let mut app = Harness::showing("gosper glider gun");
    let glider = *app.send(Action::ReduceMotion).go_to(120).send(Action::Inspect).cells().last().unwrap();
    app.get_mut::<Inspector>().pointer = Some(glider.into());
    app.settle();
    assert_eq!(
        app.get::<Inspector>().under_pointer(app.get::<Simulation>(), 1).unwrap().species.describe(),
        "Glider, c/4 diagonal"
    );
    let camera = app.send(Action::Follow).go_to(4120).get::<ViewCamera>();
    let [x, y] = camera.cell_at(camera.canvas.center());
    assert!(x.abs_diff(glider.0 + 1000).max(y.abs_diff(glider.1 + 1000)) <= 2);
}

#[test]
fn tables_keep_a_files_words_as_text() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("a.rle"), "#N =1+1, \"x\"\n3o!").unwrap();
    app.send(ValueAction::Open(path("a.rle"))).go_to(1).analysed();
    let mut written = |table, name| {
        app.send(ValueAction::SaveTable(table, path(name)));
        std::fs::read_to_string(path(name)).unwrap()
    };
    let scene = "\"'=1+1, \"\"x\"\"\"";
    assert_eq!(
        written(TableKind::Census, "c.csv"),
        format!("scene,apgcode,name,kind,period,count\n{scene},xp2_7,Blinker,oscillator,2,1\n")
    );
    assert_eq!(
        written(TableKind::Plots, "p.csv"),
        format!("scene,generation,population,births,deaths\n{scene},0,3,2,2\n{scene},1,3,2,2\n")
    );
    assert!(
        written(TableKind::Census, "c.json").starts_with("{\"kind\":\"oscillator\",\"name\":\"Blinker\"")
    );
}

#[test]
fn cells_are_analysed_without_anyone_asking() {
    let mut app = Harness::showing("block");
    app.app.insert_resource(AutomaticAnalysis { first_time_limit: std::time::Duration::from_secs(1) });
    until_done(|| app.send(Action::Step).wait(1).summary() != "Still evolving");
    assert!(app.summary().starts_with("Block"));
}

#[test]
fn a_table_is_of_the_scene_that_it_was_asked_for_in() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plots.csv");
    let mut app = Harness::showing("blinker");
    app.send(Action::ExportPlots)
        .send(Action::NewSoup)
        .send(ValueAction::SaveTable(TableKind::Plots, path.clone()));
    assert!(std::fs::read_to_string(path).unwrap().ends_with("Blinker,0,3,2,2\n"));
}

#[test]
fn the_plots_table_covers_the_run_before_an_edit_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plots.csv");
    let mut app = Harness::showing("blinker");
    app.go_to(2)
        .stroke(&[(20, 20), (22, 20)])
        .go_to(2100)
        .send(ValueAction::SaveTable(TableKind::Plots, path.clone()));
    let table = std::fs::read_to_string(path).unwrap();
    let rows = Vec::from_iter(table.lines());
    assert_eq!((rows.len(), &rows[2..4]), (2102, &["Blinker,1,3,2,2", "Blinker,2,6,4,4"][..]));
}
