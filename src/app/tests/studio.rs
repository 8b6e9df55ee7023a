//! Pictures, gliders and export.

use super::*;
use crate::app::export::Plan;
use crate::app::picture::PictureSeed;
use crate::app::shared::Moment;
use crate::export::{Film, Format};
use crate::paint::Theme;
use crate::seed::{Crop, Fit, Method};

impl Harness {
    fn plan(&mut self) -> Mut<'_, Plan> {
        self.0
            .world_mut()
            .resource_mut::<Exporter>()
            .map_unchanged(|exporter| exporter.plan.as_mut().unwrap())
    }

    fn size(&self) -> Size {
        self.get::<Grid>().status.topology.unwrap().size()
    }
}

#[test]
fn a_picture_follows_its_settings_until_it_is_drawn_on() {
    let mut app = Harness::new();
    let light = app
        .send(Change::Theme(*Theme::named("mono").unwrap()))
        .send(Change::Sample(&SAMPLES[1]))
        .cells()
        .len();
    assert_eq!(light + app.send(Command::Invert).cells().len(), 60 * 40);
    // Three pixels a cell, and three bytes a pixel.
    let preview = app.get::<Previewer>().preview.clone().unwrap();
    assert_eq!(preview.frames[0].pixels.iter().filter(|&&byte| byte == 255).count(), 27 * (60 * 40 - light));

    let drawn = app.stroke(&[(0, 0)]).cells();
    assert_eq!(app.send(Change::Threshold(0)).cells(), drawn);
    assert_eq!(app.send(Command::SeedPicture).cells(), []);
    assert_eq!(app.send(Change::Fit(None)).size(), Size::nearest(451, 300));
    assert_eq!(app.send(Change::Crop("90x50+300+7".parse::<Crop>().unwrap())).size(), Size::nearest(90, 50));
    assert_eq!(app.send(Change::Sample(&SAMPLES[0])).get::<PictureSeed>().crop, None);
}

#[test]
fn on_a_light_theme_cells_are_a_pictures_dark_parts_but_still_its_words() {
    let (mut app, paper) = (Harness::new(), *Theme::named("paper").unwrap());
    let light = app.send(Change::Sample(&SAMPLES[1])).cells().len();
    assert_eq!(light + app.send(Change::Theme(paper)).cells().len(), 60 * 40);
    assert!((50..600).contains(&app.send(Change::Text("Life".to_owned())).cells().len()));
    assert_eq!(app.get::<Grid>().title.name, "Life");
}

#[test]
fn a_rule_that_would_ruin_a_mosaic_is_warned_of() {
    let mut app = Harness::new();
    app.send(Change::Method(Method::Mosaic)).send(Command::SeedPicture);
    assert!(app.get::<Notices>().shown.is_empty());
    assert!(app.send(Change::Rule("B2/S".parse().unwrap())).notice().1.contains("will not stand still"));
}

#[test]
fn a_film_of_a_mosaic_is_long_enough_for_a_crash_to_cross_it() {
    let mut app = Harness::launch(Options { size: Some(Size::nearest(700, 70)), ..default() }, false);
    app.send(Change::Method(Method::Mosaic)).send(Change::Fit(Some(Fit::Stretch))).send(Command::SeedPicture);
    assert_eq!(app.send(Command::Export).plan().film.step, 3);
    assert_eq!(app.send(Command::NewSoup).send(Command::Export).plan().film.step, 1);
}

#[test]
fn a_film_begins_where_the_gliders_were_sent_in() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let mosaic = app.send(Change::Method(Method::Mosaic)).send(Command::SeedPicture).go_to(50).cells();
    let shot = app.send(Command::SendGliders).send(Command::PlayPause).cells();
    assert_ne!(shot, mosaic);
    let now = app.go_to(90).cells();

    app.send(Command::Export);
    assert_eq!(
        (app.plan().from, app.plan().film.hold > 0.0, app.plan().film.ease > 0.0),
        (Moment::LastChange, true, true)
    );
    app.plan().path = folder.path().join("film.mp4").display().to_string();
    app.plan().choose(Format::Raw, true);
    for (from, cells) in [(Moment::LastChange, shot), (Moment::Start, mosaic), (Moment::Now, now)] {
        app.send(Command::Export);
        (app.plan().from, app.plan().film) = (from, Film { shots: 2, ..default() });
        app.settle();
        assert_eq!(app.get::<Exporter>().rushes.facts, Some(Ok((2, [60, 40]))));
        assert_eq!(app.send(Command::StartExport).notice().0, Tone::Done);
        let states = std::fs::read(folder.path().join("film/film-00000.raw")).unwrap();
        assert_eq!(
            Vec::from_iter(
                app.size().centred().cells().zip(states).filter(|cell| cell.1 == 1).map(|cell| cell.0)
            ),
            cells
        );
    }
    app.plan().choose(Format::Gif, false);
    assert_eq!(Path::new(&app.plan().path), folder.path().join("film.gif"));
}

#[test]
fn a_cancelled_export_leaves_nothing_and_a_hopeless_one_says_so_beforehand() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    app.send(Command::Export);
    app.plan().film.scale = crate::paint::Scale::Cell(Size::nearest(500, 500));
    app.settle();
    assert!(
        matches!(&app.get::<Exporter>().rushes.facts, Some(Err(error)) if error.contains("too large for MP4"))
    );

    (app.plan().path, app.plan().film) =
        (folder.path().join("long.gif").display().to_string(), Film { shots: 1_000_000, ..default() });
    app.0.world_mut().write_message(Command::StartExport);
    app.0.update();
    assert!(app.send(Command::CancelExport).notice().1.contains("nothing was written"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
