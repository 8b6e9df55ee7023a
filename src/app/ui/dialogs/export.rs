//! The Export dialog: the film's settings beside a preview that plays it.

use std::fmt::Display;
use std::sync::Arc;

use bevy_egui::egui::{
    Align, Align2, ColorImage, Label, Layout, RichText, ScrollArea, Sense, TextureFilter, TextureHandle,
    TextureOptions, Ui, vec2,
};

use super::style::{self, ROUNDING, colours};
use super::widgets::{self, muted};
use super::{Desk, picture};
use crate::app::action::Action;
use crate::app::export::ExportArea;
use crate::app::export::ExportForm;
use crate::app::runner::Moment;
use crate::export::{ExportFormat, ExportSettings, ExportTarget, FrameSchedule, PlayOrder, PreviewFrame};
use crate::life::Size;
use crate::numbers::{parse_count, pluralise, with_commas};
use crate::paint::Scale;

/// A format, and whether it is a numbered series.
const KINDS: [((ExportFormat, bool), &str, &str); 7] = [
    ((ExportFormat::Mp4, false), "MP4 video", "Plays on phones and in browsers"),
    ((ExportFormat::Gif, false), "GIF", "Plays anywhere, and repeats. Best small and short"),
    ((ExportFormat::Apng, false), "Animated PNG", "Like a GIF, but exact in a picture's colours too"),
    ((ExportFormat::Png, false), "One PNG", "Just the first frame"),
    ((ExportFormat::Png, true), "PNG series", "A numbered file for each frame"),
    ((ExportFormat::Npy, true), "NumPy series", "A .npy array of states for each frame"),
    ((ExportFormat::Raw, true), "Raw series", "A byte a cell, row by row, for each frame"),
];

const PLAYS: [(PlayOrder, &str, &str); 4] = [
    (PlayOrder::Forward, "Forward", "As it happens"),
    (PlayOrder::Reverse, "Reverse", "Backwards, so that chaos gathers into the start"),
    (PlayOrder::Bounce, "Bounce", "There and back"),
    (PlayOrder::Loop, "Loop", "Exactly one period, following a spaceship"),
];

const MOMENTS: [(Moment, &str, &str); 3] = [
    (Moment::Start, "The start", "The scene as it was before it first ran"),
    (Moment::LastChange, "The last change", "When you last drew on it or sent gliders in"),
    (Moment::Now, "Now", "The generation in the window"),
];

const VIEWS: [(ExportArea, &str, &str); 3] = [
    (ExportArea::Everything, "Everything", "The whole grid, or on the plane all of the run"),
    (ExportArea::Visible, "Current view", "What the window shows"),
    (ExportArea::Selection, "Selection", "The selected rectangle"),
];

const SCALES: [(Scale, &str); 9] = [
    (Scale::Auto, "Automatic"),
    (Scale::Cell(Size::clamped(1, 1)), "1 pixel a cell"),
    (Scale::Cell(Size::clamped(2, 2)), "2 pixels a cell"),
    (Scale::Cell(Size::clamped(8, 8)), "8 pixels a cell"),
    (Scale::Frame(Size::clamped(1280, 720)), "1280 × 720"),
    (Scale::Frame(Size::clamped(1920, 1080)), "1920 × 1080"),
    (Scale::Frame(Size::clamped(3840, 2160)), "3840 × 2160"),
    (Scale::Frame(Size::clamped(1080, 1080)), "1080 × 1080"),
    (Scale::Frame(Size::clamped(1080, 1920)), "1080 × 1920"),
];

/// The frame of the preview that has been handed to egui, and when it began to play.
#[derive(Default)]
pub struct Screen {
    shown: Option<(Arc<PreviewFrame>, TextureHandle)>,
    began: Option<f64>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(mut plan) = desk.exporter.form.clone() else { return };
    ui.heading("Export");
    let height = ui.ctx().viewport_rect().height() - 220.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(360.0)).show(ui, |ui| {
        if ui.available_width() < 640.0 {
            screen(ui, desk, &plan, 200.0);
            return controls(ui, desk, &mut plan);
        }
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 20.0;
            let column = |width: f32| (vec2(width, 0.0), Layout::top_down(Align::Min));
            let (size, layout) = column(ui.available_width() - 300.0);
            ui.allocate_ui_with_layout(size, layout, |ui| screen(ui, desk, &plan, 304.0));
            let (size, layout) = column(280.0);
            ui.allocate_ui_with_layout(size, layout, |ui| controls(ui, desk, &mut plan));
        });
    });
    ui.horizontal(|ui| {
        let can_browse = Action::ChooseExportPath.is_available();
        let width = ui.available_width() - if can_browse { 108.0 } else { 0.0 };
        let field = ui.add(widgets::text_box(ui, &mut plan.path, width).hint_text("Where to save it"));
        widgets::tip(field, "The end of the name chooses the format", &[]);
        if can_browse {
            let button =
                ui.add_sized(vec2(100.0, widgets::height(ui)), widgets::button(Action::ChooseExportPath));
            desk.wire(button, Action::ChooseExportPath);
        }
    });
    footer(ui, desk, &plan);
    desk.exporter.form = Some(plan);
}

/// The film as the target will hold it, its timeline and the size of its frames.
type Outlook = (ExportSettings, FrameSchedule, [usize; 2]);

/// Or why there can be no such film; `None` until that is known.
fn outlook(desk: &Desk, plan: &ExportForm) -> Option<Result<Outlook, String>> {
    let film = match plan.target() {
        Ok(target) => target.adapt(&plan.settings).0,
        Err(error) => return Some(Err(error.to_string())),
    };
    Some(desk.exporter.preview.facts.clone()?.and_then(|(shots, size)| {
        let timeline = FrameSchedule::new(&film, shots.into()).map_err(|error| error.to_string())?;
        Ok((film, timeline, size))
    }))
}

fn screen(ui: &mut Ui, desk: &mut Desk, plan: &ExportForm, height: f32) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(frame, ROUNDING, colours().well);
    let (film, timeline, [width, height]) = match outlook(desk, plan) {
        Some(Ok(outlook)) => outlook,
        other => {
            let (text, colour) = other
                .and_then(Result::err)
                .map_or(("Getting ready…".to_owned(), colours().muted), |error| (error, colours().error));
            let galley = ui.painter().layout(text, style::text(13.0), colour, frame.width() - 48.0);
            ui.painter().galley(
                Align2::CENTER_CENTER.anchor_size(frame.center(), galley.size()).min,
                galley,
                colour,
            );
            ui.label(muted(" ").size(12.0));
            return;
        }
    };
    // It plays once all of it is there, and shows the first shot until then.
    let (rushes, screen, now) =
        (&desk.exporter.preview, &mut desk.state.screen, ui.input(|input| input.time));
    screen.began = screen.began.or(Some(now)).filter(|_| !rushes.is_busy());
    let at = screen.began.map(|began| ((now - began) * film.fps) as usize % timeline.frame_count() as usize);
    let shot = at.and_then(|at| timeline.order().nth(at)).unwrap_or(0);
    if let Some(rush) = rushes.frames.iter().rfind(|rush| rush.snapshot <= shot) {
        if screen.shown.as_ref().is_none_or(|(shown, _)| !Arc::ptr_eq(shown, rush)) {
            let options = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
            let options = if [width, height] == rush.size { options } else { TextureOptions::LINEAR };
            screen.shown = Some((
                rush.clone(),
                ui.ctx().load_texture("rush", ColorImage::from_rgb(rush.size, &rush.pixels), options),
            ));
        }
        screen.shown.iter().for_each(|(_, texture)| _ = picture::paint(ui, texture, frame.shrink(8.0)));
    }
    let mut facts = format!("{width} × {height}, {}", pluralise(timeline.frame_count().into(), "frame"));
    if timeline.frame_count() > 1 {
        let (line, share) =
            (frame.shrink2(vec2(8.0, 3.0)), at.unwrap_or(0) as f32 / timeline.frame_count() as f32);
        ui.painter().hline(
            line.left()..=line.left() + share * line.width(),
            line.bottom(),
            (2.0, colours().accent),
        );
        facts += &format!(", {:.1} seconds", f64::from(timeline.frame_count()) / film.fps);
    }
    ui.label(muted(facts).size(12.0));
}

fn controls(ui: &mut Ui, desk: &mut Desk, plan: &mut ExportForm) {
    ui.spacing_mut().item_spacing = vec2(8.0, 4.0);
    let (target, height) = (plan.target().ok(), widgets::height(ui));
    let kind =
        target.as_ref().map_or((ExportFormat::Mp4, false), |target| (target.format(), target.is_series()));
    let chosen =
        widgets::row(ui, height, "Format", |ui| widgets::picker(ui, kind, &KINDS, "The kind of file", false));
    chosen.into_iter().for_each(|(format, is_series)| plan.set_format(format, is_series));
    let chosen = widgets::row(ui, height, "From", |ui| {
        widgets::picker(ui, plan.from, &MOMENTS, "Where the film begins", false)
    });
    plan.from = chosen.unwrap_or(plan.from);
    let chosen = widgets::row(ui, height, "View", |ui| {
        widgets::picker(
            ui,
            plan.view,
            &VIEWS[..2 + usize::from(desk.editor.selection.is_some())],
            "What is in the frame",
            false,
        )
    });
    plan.view = chosen.unwrap_or(plan.view);
    let film = &mut plan.settings;
    ui.add_enabled_ui(!kind.0.is_numeric(), |ui| {
        widgets::row(ui, height, "Size", |ui| scale(ui, desk, &mut film.scale))
    });

    let count = |least: u128, most: u128| {
        move |text: &str| match parse_count(text) {
            Ok(count) if (least..=most).contains(&count) => Ok(count),
            Ok(_) => Err(format!("expected a number from {least} to {}", with_commas(most))),
            Err(error) => Err(error.to_string()),
        }
    };
    number(
        ui,
        desk,
        ("Skip generations", "The generations before the first frame"),
        &mut film.start,
        count(0, u128::MAX),
    );
    ui.add_enabled_ui(!target.as_ref().is_some_and(ExportTarget::is_still), |ui| {
        film.play = widgets::choices(ui, film.play, PLAYS).unwrap_or(film.play);
        ui.add_enabled_ui(film.play != PlayOrder::Loop, |ui| {
            let shots =
                |text: &str| count(1, ExportSettings::MAX_FRAMES.into())(text).map(|count| count as u32);
            number(
                ui,
                desk,
                ("Frames", "Before any are added to hold and to ease"),
                &mut film.snapshots,
                shots,
            );
        });
        number(
            ui,
            desk,
            ("Generations a frame", "More makes Life faster"),
            &mut film.step,
            count(1, u128::MAX),
        );
        number(
            ui,
            desk,
            ("Frames a second", "A GIF can show 50 at most"),
            &mut film.fps,
            ExportSettings::parse_fps,
        );
        number(
            ui,
            desk,
            ("Hold, in seconds", "Linger on the first generation"),
            &mut film.hold,
            ExportSettings::parse_seconds,
        );
        number(
            ui,
            desk,
            ("Ease, in seconds", "Gather speed over this time"),
            &mut film.ease,
            ExportSettings::parse_seconds,
        );
    });
}

fn number<T: Display>(
    ui: &mut Ui,
    desk: &mut Desk,
    (label, tooltip): (&str, &str),
    value: &mut T,
    parse: impl Fn(&str) -> Result<T, String>,
) {
    let typed = widgets::row(ui, widgets::height(ui), label, |ui| {
        widgets::field(ui, label, value.to_string(), 88.0, tooltip, |edit| edit.horizontal_align(Align::Max))
    });
    if let Some(typed) = desk.accept(label, typed.map(|text| parse(&text))) {
        *value = typed;
    }
}

fn scale(ui: &mut Ui, desk: &mut Desk, scale: &mut Scale) {
    let name = match (SCALES.iter().find(|(known, _)| known == scale), *scale) {
        (None, Scale::Cell(size)) => format!("{} × {} pixels a cell", size.width(), size.height()),
        (None, Scale::Frame(size)) => format!("{} × {}", size.width(), size.height()),
        (known, _) => known.map_or("", |(_, name)| name).to_owned(),
    };
    let opener =
        widgets::tip(widgets::dropdown(ui, name, colours().well), "The size of a cell, or of the frame", &[]);
    widgets::menu(&opener, 200.0, |ui| {
        for (choice, name) in SCALES {
            if widgets::choice(
                ui,
                name,
                "",
                choice == *scale,
                "Four pixels a cell is automatic, up to 3840 × 2160",
            ) {
                *scale = choice;
            }
        }
        ui.separator();
        let cell = widgets::field(ui, "cell size", String::new(), 200.0, "Pixels a cell", |edit| {
            edit.hint_text("Another cell: 6, or 4x2")
        });
        let frame = widgets::field(ui, "resolution", String::new(), 200.0, "Pixels in all", |edit| {
            edit.hint_text("Another frame: 800x600")
        });
        if let Some(typed) = desk.accept(
            "Size",
            cell.map(|text| Scale::parse_cell(&text)).or(frame.map(|text| Scale::parse_frame(&text))),
        ) {
            *scale = typed;
            ui.close();
        }
    });
}

fn footer(ui: &mut Ui, desk: &mut Desk, plan: &ExportForm) {
    let target = plan.target().ok();
    let replaces = target.as_ref().is_some_and(|target| target.first_file().exists());
    let mut notes = target.map(|target| target.adapt(&plan.settings).1).unwrap_or_default();
    notes.extend(replaces.then(|| "this file exists, and will be replaced".to_owned()));
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), widgets::height(ui)),
        Layout::right_to_left(Align::Center),
        |ui| {
            let is_possible = !matches!(outlook(desk, plan), Some(Err(_)));
            let start = ui.add_enabled_ui(is_possible, |ui| {
                widgets::primary(ui, if replaces { "Replace" } else { "Export" }, 100.0)
            });
            desk.wire(start.inner, Action::StartExport);
            if ui.button(Action::Cancel.info().label).clicked() {
                ui.close();
            }
            let mut notes = notes.join("; ");
            notes.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(notes).size(12.0).color(colours().warning)).wrap())
            });
        },
    );
}
