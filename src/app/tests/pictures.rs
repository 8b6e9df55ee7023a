//! Pictures, gliders and export.

use super::*;
use crate::app::export::FileKind;
use crate::app::export::{ExportChoices, ExportFacts, ExportForm, Exporter, Length};
use crate::app::picture::PicturePreview;
use crate::export::ExportFormat;
use crate::paint::Theme;
use crate::seed::SAMPLE_PICTURES;
use crate::seed::{Crop, Fit, Method};
use crate::session::Moment;

impl Harness {
    fn form(&mut self) -> Mut<'_, ExportForm> {
        self.get_mut::<Exporter>().map_unchanged(|exporter| exporter.form.as_mut().unwrap())
    }

    fn facts(&self) -> &ExportFacts {
        self.get::<Exporter>().preview.facts.as_ref().expect("a preview").as_ref().unwrap()
    }

    fn size(&self) -> Size {
        self.status().topology.unwrap().size()
    }
}

#[test]
fn a_picture_follows_its_settings_until_it_is_drawn_on() {
    let mut app = Harness::new();
    let light = app
        .send(ValueAction::Theme(*Theme::find("mono").unwrap()))
        .send(ValueAction::Sample(&SAMPLE_PICTURES[1]))
        .cells()
        .len();
    assert_eq!(light + app.send(Action::Invert).cells().len(), 60 * 40);
    // Three pixels a cell, and three bytes a pixel.
    let preview = app.get::<PicturePreview>().preview.clone().unwrap();
    assert_eq!(preview.frames[0].pixels.iter().filter(|&&byte| byte == 255).count(), 27 * (60 * 40 - light));

    let drawn = app.stroke(&[(0, 0)]).cells();
    assert_eq!(app.send(ValueAction::Threshold(0)).cells(), drawn);
    assert_eq!(app.send(Action::StartFromPicture).cells(), []);
    assert_eq!(app.send(ValueAction::Fit(None)).size(), Size::clamped(451, 300));
    assert_eq!(
        app.send(ValueAction::Crop("90x50+300+7".parse::<Crop>().unwrap())).size(),
        Size::clamped(90, 50)
    );
    assert_eq!(app.send(ValueAction::Sample(&SAMPLE_PICTURES[0])).document().picture.crop, None);
}

#[test]
fn on_a_light_theme_cells_are_a_pictures_dark_parts_but_still_its_words() {
    let (mut app, paper) = (Harness::new(), *Theme::find("paper").unwrap());
    let light = app.send(ValueAction::Sample(&SAMPLE_PICTURES[1])).cells().len();
    assert_eq!(light + app.send(ValueAction::Theme(paper)).cells().len(), 60 * 40);
    assert!((50..600).contains(&app.send(ValueAction::Text("Life".to_owned())).cells().len()));
    assert_eq!(app.document().name, "Life");
}

#[test]
fn a_rule_that_would_ruin_a_mosaic_is_warned_of() {
    let mut app = Harness::new();
    app.send(ValueAction::Method(Method::Mosaic)).send(Action::StartFromPicture);
    assert!(app.get::<Notices>().shown.iter().all(|notice| notice.severity == Severity::Info));
    assert!(app.send(ValueAction::Rule("B2/S".parse().unwrap())).notice().1.contains("will not stand still"));
}

#[test]
fn a_video_of_a_mosaic_is_long_enough_for_a_crash_to_cross_it() {
    let mut app = Harness::launch(SceneOptions { size: Some(Size::clamped(700, 70)), ..default() }, false);
    app.send(ValueAction::Method(Method::Mosaic))
        .send(ValueAction::Fit(Some(Fit::Stretch)))
        .send(Action::StartFromPicture);
    assert_eq!(app.send(Action::Export).facts().settings.step, 3);
    assert_eq!(app.send(Action::NewSoup).send(Action::Export).facts().settings.step, 1);
}

#[test]
fn a_video_begins_where_the_gliders_were_sent_in() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let mosaic =
        app.send(ValueAction::Method(Method::Mosaic)).send(Action::StartFromPicture).go_to(50).cells();
    let shot = app.send(Action::SendGliders).send(Action::PlayPause).cells();
    assert_ne!(shot, mosaic);
    let now = app.go_to(90).cells();

    app.send(Action::Export);
    assert_eq!(
        (app.form().from, app.facts().settings.hold > 0.0, app.facts().settings.ease > 0.0),
        (Moment::LastChange, true, true)
    );
    app.form().path = folder.path().join("video.mp4").display().to_string();
    app.form().set_kind(FileKind { format: ExportFormat::Raw, is_series: true });
    for (from, cells) in [(Moment::LastChange, shot), (Moment::Start, mosaic), (Moment::Now, now)] {
        app.send(Action::Export);
        app.form().from = from;
        app.form().choices.length = Some(Length::Frames(2));
        app.settle();
        assert_eq!((app.facts().schedule.frame_count(), app.facts().size), (2, [60, 40]));
        let is_frozen = app.send(Action::StartExport).notice().1.contains("frozen");
        assert_eq!(is_frozen, from == Moment::Start, "only the mosaic without gliders stands still");
        let states = std::fs::read(folder.path().join("video/video-00000.raw")).unwrap();
        assert_eq!(
            Vec::from_iter(
                app.size().centred().cells().zip(states).filter(|cell| cell.1 == 1).map(|cell| cell.0)
            ),
            cells
        );
    }
    app.form().set_kind(FileKind { format: ExportFormat::Gif, is_series: false });
    assert_eq!(Path::new(&app.form().path), folder.path().join("video.gif"));
}

#[test]
fn a_cancelled_export_leaves_nothing_and_a_hopeless_one_says_so_beforehand() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    app.send(Action::Export);
    app.form().choices.scale = crate::paint::Scale::Cell(Size::clamped(500, 500));
    app.settle();
    assert!(
        matches!(&app.get::<Exporter>().preview.facts, Some(Err(error)) if error.contains("too large for MP4") && !error.contains("--"))
    );

    app.form().path = folder.path().join("long.gif").display().to_string();
    app.form().choices = ExportChoices { length: Some(Length::Frames(1_000_000)), ..default() };
    app.write(Action::StartExport);
    let running = |app: &Harness| app.get::<Tasks>().listed().find(|task| task.label == "Exporting");
    until_done(|| running(app.update()).is_some());
    let export = running(&app).unwrap().id;
    assert!(app.send(ValueAction::CancelTask(export)).notice().1.contains("nothing was written"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_opened_animation_feeds_the_plain_export() {
    let (mut app, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let animation = folder.path().join("bar.gif");
    let mut encoder = gif::Encoder::new(std::fs::File::create(&animation).unwrap(), 60, 40, &[]).unwrap();
    for left in [5, 45] {
        let grey = |at: usize| if (left..left + 10).contains(&(at % 60)) { 255 } else { 0 };
        let pixels = Vec::from_iter((0..60 * 40).flat_map(|at| [grey(at); 3]));
        encoder.write_frame(&gif::Frame { delay: 10, ..gif::Frame::from_rgb(60, 40, &pixels) }).unwrap();
    }
    drop(encoder);
    app.send(ValueAction::Open(animation)).send(ValueAction::Theme(*Theme::find("mono").unwrap()));
    app.send(Action::Export);
    app.form().path = folder.path().join("fed-%d.png").display().to_string();
    app.form().choices.length = Some(Length::Frames(5));
    app.send(Action::StartExport);
    let is_lit_at_right = |frame: u32| {
        let picture = image::open(folder.path().join(format!("fed-{frame}.png"))).unwrap().into_luma8();
        picture.get_pixel(picture.width() * 5 / 6, picture.height() / 2)[0] > 128
    };
    assert!(!is_lit_at_right(0) && is_lit_at_right(4));
}
