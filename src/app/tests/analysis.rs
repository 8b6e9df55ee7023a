//! What the window tells of a run.

use super::*;
use crate::app::analyst::{Analyst, OnSettling, Sight, Table};
use crate::seed::Exhibit;

impl Harness {
    fn showing(name: &str) -> Self {
        let mut app = Self::new();
        app.send(Change::Exhibit(Exhibit::named(name).unwrap()));
        app
    }

    /// Asks, so that the result does not depend on the clock.
    fn analysed(&mut self) -> &mut Self {
        self.send(Command::Analyse);
        while self.get::<Analyst>().look.is_some() {
            self.0.update();
        }
        self.settle();
        self
    }

    fn headline(&self) -> String {
        self.get::<Analyst>().headline(self.get::<Grid>())
    }
}

#[test]
fn the_status_follows_the_run_and_forgets_at_an_edit() {
    let mut app = Harness::showing("r-pentomino");
    assert_eq!(app.analysed().go_to(1102).headline(), "Still evolving");
    assert_eq!(app.go_to(1103).headline(), "Settled at 1,103, period 2");
    // From long afterwards, it is found in the history.
    assert_eq!(app.go_to(50_000).analysed().headline(), "Settled at 1,103, period 2");
    assert_eq!(app.stroke(&[(0, 0), (3, 0)]).headline(), "Still evolving");
    assert_eq!(Harness::showing("glider").analysed().headline(), "Glider, c/4 diagonal");
}

#[test]
fn a_run_pauses_or_is_sown_again_when_it_settles() {
    let mut app = Harness::showing("die hard");
    app.analysed().send(Change::OnSettling(OnSettling::Pause)).send(Change::Speed("1000".parse().unwrap()));
    app.send(Command::PlayPause).wait(30);
    assert_eq!((app.generation(), app.headline().as_str()), (130, "Died out at 130"));
    app.send(Change::OnSettling(OnSettling::NewSoup)).send(Command::PlayPause).wait(2);
    assert!(app.get::<Grid>().title.soup.is_some());
}

#[test]
fn an_object_is_named_under_the_pointer_and_followed() {
    let mut app = Harness::showing("gosper glider gun");
    let glider = *app.send(Command::Calm).go_to(120).send(Command::Inspect).cells().last().unwrap();
    app.0.world_mut().resource_mut::<Sight>().pointer = Some(glider.into());
    app.settle();
    assert_eq!(
        app.get::<Sight>().under_pointer(app.get::<Grid>(), 1).unwrap().species.describe(),
        "Glider, c/4 diagonal"
    );
    let viewer = app.send(Command::Follow).go_to(4120).get::<Viewer>();
    let [x, y] = viewer.cell_at(viewer.canvas.center());
    assert!(x.abs_diff(glider.0 + 1000).max(y.abs_diff(glider.1 + 1000)) <= 2);
}

#[test]
fn tables_keep_a_files_words_as_text() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("a.rle"), "#N =1+1, \"x\"\n3o!").unwrap();
    app.send(Change::Open(path("a.rle"))).go_to(1).analysed();
    let mut written = |table, name| {
        app.send(Change::SaveTable(table, path(name)));
        std::fs::read_to_string(path(name)).unwrap()
    };
    let scene = "\"'=1+1, \"\"x\"\"\"";
    assert_eq!(
        written(Table::Census, "c.csv"),
        format!("scene,apgcode,name,kind,period,count\n{scene},xp2_7,\"Blinker\",oscillator,2,1\n")
    );
    assert_eq!(
        written(Table::Plots, "p.csv"),
        format!("scene,generation,population,births,deaths\n{scene},0,3,2,2\n{scene},1,3,2,2\n")
    );
    assert!(written(Table::Census, "c.json").starts_with("{\"kind\":\"oscillator\",\"name\":\"Blinker\""));
}
