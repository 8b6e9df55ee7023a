//! The Export dialog: the video's settings beside a preview that plays it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};

use super::export_preview::{Forecast, PreviewPlayer};
use super::{Dialog, modal};
use crate::app::action::Action;
use crate::app::export::{ExportArea, ExportForm, Exporter};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, Choice, Dropdown, Field, ResponseExt, choice};
use crate::export::{ExportFormat, ExportSettings, ExportTarget, PlayOrder};
use crate::life::Size;
use crate::numbers::{parse_count, pluralise, with_commas};
use crate::paint::Scale;
use crate::session::Moment;

#[derive(Clone, Copy, PartialEq)]
struct FileKind {
    format: ExportFormat,
    /// A numbered file for each frame.
    is_series: bool,
}

const fn single(format: ExportFormat) -> FileKind {
    FileKind { format, is_series: false }
}

const fn series(format: ExportFormat) -> FileKind {
    FileKind { format, is_series: true }
}

const FILE_KINDS: [Choice<FileKind>; 7] = [
    choice(single(ExportFormat::Mp4), "MP4 video", "Plays on phones and in browsers"),
    choice(single(ExportFormat::Gif), "GIF", "Plays anywhere, and repeats. Best small and short"),
    choice(single(ExportFormat::Apng), "Animated PNG", "Like a GIF, but exact in a picture's colours too"),
    choice(single(ExportFormat::Png), "One PNG", "Just the first frame"),
    choice(series(ExportFormat::Png), "PNG series", "A numbered file for each frame"),
    choice(series(ExportFormat::Npy), "NumPy series", "A .npy array of states for each frame"),
    choice(series(ExportFormat::Raw), "Raw series", "A byte a cell, row by row, for each frame"),
];

const PLAY_ORDERS: [Choice<PlayOrder>; 4] = [
    choice(PlayOrder::Forward, "Forward", "As it happens"),
    choice(PlayOrder::Reverse, "Reverse", "Backwards, so that chaos gathers into the start"),
    choice(PlayOrder::Bounce, "Bounce", "There and back"),
    choice(PlayOrder::Loop, "Loop", "Exactly one period, following a spaceship"),
];

const MOMENTS: [Choice<Moment>; 3] = [
    choice(Moment::Start, "The start", "The scene as it was before it first ran"),
    choice(Moment::LastChange, "The last change", "When you last drew on it or sent gliders in"),
    choice(Moment::Now, "Now", "The generation in the window"),
];

/// The selection comes last, since it is offered only if there is one.
const AREAS: [Choice<ExportArea>; 3] = [
    choice(ExportArea::Everything, "Everything", "The whole grid, or on the plane all of the run"),
    choice(ExportArea::Visible, "Current view", "What the window shows"),
    choice(ExportArea::Selection, "Selection", "The selected rectangle"),
];

const SCALES: [Scale; 9] = [
    Scale::Auto,
    Scale::Cell(Size::clamped(1, 1)),
    Scale::Cell(Size::clamped(2, 2)),
    Scale::Cell(Size::clamped(8, 8)),
    Scale::Frame(Size::clamped(1280, 720)),
    Scale::Frame(Size::clamped(1920, 1080)),
    Scale::Frame(Size::clamped(3840, 2160)),
    Scale::Frame(Size::clamped(1080, 1080)),
    Scale::Frame(Size::clamped(1080, 1920)),
];

pub fn show(
    InMut(ui): InMut<Ui>,
    mut exporter: ResMut<Exporter>,
    simulation: Res<Simulation>,
    mut sender: Sender,
    mut player: Local<PreviewPlayer>,
) {
    if !exporter.is_open {
        return;
    }
    let Exporter { form: Some(form), preview, is_open, .. } = &mut *exporter else { return };
    let has_selection = simulation.document().selection.is_some();
    let dialog = modal(ui.ctx(), "export", 740.0, |ui| {
        ui.heading("Export");
        let forecast = Forecast::new(form, preview);
        let height = ui.ctx().viewport_rect().height() - 220.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(360.0)).show(ui, |ui| {
            if ui.available_width() < 640.0 {
                player.show(ui, 200.0, &forecast, preview);
                form_controls(ui, form, has_selection, &mut sender);
                return;
            }
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 20.0;
                column(ui, ui.available_width() - 300.0, |ui| player.show(ui, 304.0, &forecast, preview));
                column(ui, 280.0, |ui| form_controls(ui, form, has_selection, &mut sender));
            });
        });
        path_row(ui, &mut form.path, &mut sender);
        footer(ui, form, &Forecast::new(form, preview), &mut sender);
    });
    *is_open = dialog == Dialog::StaysOpen;
}

fn column(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), content);
}

fn form_controls(ui: &mut Ui, form: &mut ExportForm, has_selection: bool, sender: &mut Sender) {
    ui.spacing_mut().item_spacing = vec2(8.0, 4.0);
    let target = form.target().ok();
    let kind = target.as_ref().map_or(single(ExportFormat::Mp4), |target| FileKind {
        format: target.format(),
        is_series: target.is_series(),
    });
    if let Some(kind) = dropdown_row(ui, "Format", "The kind of file", &FILE_KINDS, kind) {
        form.set_format(kind.format, kind.is_series);
    }
    if let Some(from) = dropdown_row(ui, "From", "Where the video begins", &MOMENTS, form.from) {
        form.from = from;
    }
    let areas = if has_selection { &AREAS[..] } else { &AREAS[..2] };
    if let Some(area) = dropdown_row(ui, "Area", "What is in the frame", areas, form.view) {
        form.view = area;
    }
    let settings = &mut form.settings;
    ui.add_enabled_ui(!kind.format.is_numeric(), |ui| {
        widgets::row(ui, "Size", |ui| scale_menu(ui, &mut settings.scale, sender));
    });
    NumberRow::new("Skip generations", "The generations before the first frame").show(
        ui,
        &mut settings.start,
        |text| parse_in_range(text, 0..=u128::MAX),
        sender,
    );
    let is_still = target.as_ref().is_some_and(ExportTarget::is_still);
    ui.add_enabled_ui(!is_still, |ui| timing_controls(ui, settings, sender));
}

fn timing_controls(ui: &mut Ui, settings: &mut ExportSettings, sender: &mut Sender) {
    if let Some(order) = widgets::segmented(ui, settings.play, PLAY_ORDERS) {
        settings.play = order;
    }
    ui.add_enabled_ui(settings.play != PlayOrder::Loop, |ui| {
        let parse = |text: &str| Ok(parse_in_range(text, 1..=ExportSettings::MAX_FRAMES.into())? as u32);
        let frames = NumberRow::new("Frames", "Before any are added to hold and to ease");
        frames.show(ui, &mut settings.snapshots, parse, sender);
    });
    let step = NumberRow::new("Generations a frame", "More makes Life faster");
    step.show(ui, &mut settings.step, |text| parse_in_range(text, 1..=u128::MAX), sender);
    let fps = NumberRow::new("Frames a second", "A GIF can show 50 at most");
    fps.show(ui, &mut settings.fps, ExportSettings::parse_fps, sender);
    let hold = NumberRow::new("Hold, in seconds", "Linger on the first generation");
    hold.show(ui, &mut settings.hold, ExportSettings::parse_seconds, sender);
    let ease = NumberRow::new("Ease, in seconds", "Gather speed over this time");
    ease.show(ui, &mut settings.ease, ExportSettings::parse_seconds, sender);
}

fn dropdown_row<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    choices: &[Choice<T>],
    current: T,
) -> Option<T> {
    widgets::row(ui, label, |ui| Dropdown::new(label, tooltip, choices).show(ui, current))
}

struct NumberRow {
    label: &'static str,
    tooltip: &'static str,
}

impl NumberRow {
    fn new(label: &'static str, tooltip: &'static str) -> Self {
        Self { label, tooltip }
    }

    fn show<T: Display>(
        self,
        ui: &mut Ui,
        value: &mut T,
        parse: impl Fn(&str) -> Result<T, String>,
        sender: &mut Sender,
    ) {
        let field = Field::new(self.label, &value, 88.0, self.tooltip).align(Align::Max);
        let text = widgets::row(ui, self.label, |ui| field.show(ui));
        if let Some(typed) = sender.ok_or_notify(self.label, text.as_deref().map(parse)) {
            *value = typed;
        }
    }
}

fn parse_in_range(text: &str, range: RangeInclusive<u128>) -> Result<u128, String> {
    let count = parse_count(text).map_err(|error| error.to_string())?;
    if range.contains(&count) {
        Ok(count)
    } else {
        Err(format!("expected a number from {} to {}", range.start(), with_commas(*range.end())))
    }
}

fn scale_label(scale: Scale) -> String {
    match scale {
        Scale::Auto => "Automatic".to_owned(),
        Scale::Cell(size) if size.width() == size.height() => {
            format!("{} a cell", pluralise(size.width().into(), "pixel"))
        }
        Scale::Cell(size) => format!("{} × {} pixels a cell", size.width(), size.height()),
        Scale::Frame(size) => format!("{} × {}", size.width(), size.height()),
    }
}

fn scale_menu(ui: &mut Ui, scale: &mut Scale, sender: &mut Sender) {
    let opener = widgets::dropdown_button(ui, "Size", scale_label(*scale), colours().inset);
    widgets::menu(&opener.tooltip("The size of a cell, or of the frame"), 200.0, |ui| {
        for offered in SCALES {
            let entry = widgets::menu_entry(ui, &scale_label(offered), "", offered == *scale);
            if entry.tooltip("Four pixels a cell is automatic, up to 3840 × 2160").clicked() {
                *scale = offered;
            }
        }
        ui.separator();
        let cell =
            Field::new("Cell size", "", 200.0, "Pixels a cell").hint("Another cell: 6, or 4x2").show(ui);
        let frame =
            Field::new("Frame size", "", 200.0, "Pixels in all").hint("Another frame: 800x600").show(ui);
        let typed = cell.as_deref().map(Scale::parse_cell).or(frame.as_deref().map(Scale::parse_frame));
        if let Some(typed) = sender.ok_or_notify("Size", typed) {
            *scale = typed;
            ui.close();
        }
    });
}

fn path_row(ui: &mut Ui, path: &mut String, sender: &mut Sender) {
    ui.horizontal(|ui| {
        let can_browse = Action::ChooseExportPath.is_available();
        let width = ui.available_width() - if can_browse { 108.0 } else { 0.0 };
        let field = ui.add(widgets::text_box(ui, path, width).hint_text("Where to save it"));
        widgets::consume_escape(
            &field.named("Export path").tooltip("The end of the name chooses the format"),
        );
        if can_browse {
            sender.button(ui, Action::ChooseExportPath, 100.0);
        }
    });
}

fn footer(ui: &mut Ui, form: &ExportForm, forecast: &Forecast, sender: &mut Sender) {
    let mut warnings = Vec::new();
    let mut replaces = false;
    if let Ok(target) = form.target() {
        (_, warnings) = target.adapt(&form.settings);
        replaces = target.first_file().exists();
    }
    if replaces {
        warnings.push("this file exists, and will be replaced".to_owned());
    }
    widgets::right_aligned_row(ui, |ui| {
        ui.add_enabled_ui(!matches!(forecast, Forecast::Impossible(_)), |ui| {
            let start = widgets::primary_button(ui, if replaces { "Replace" } else { "Export" }, 100.0);
            sender.send_on_click(start, Action::StartExport);
        });
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        let text =
            RichText::new(widgets::capitalised(&warnings.join("; "))).size(12.0).color(colours().warning);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).wrap()));
    });
}
