//! The Export dialog's controls. One that has been left alone shows what the preset or the format has decided.

use std::fmt::Display;
use std::ops::RangeInclusive;

use bevy_egui::egui::{Align, Button, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::app::action::Action;
use crate::app::export::{
    CameraChoice, ExportArea, ExportChoices, ExportFacts, ExportForm, FileKind, Length, Pace,
};
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, Choice, Dropdown, Field, ResponseExt, choice, muted};
use crate::export::{CameraMove, ExportFormat, ExportSettings, ExportTarget, PlayOrder};
use crate::life::Size;
use crate::numbers::{parse_count, pluralise, with_commas};
use crate::paint::{Aspect, Scale, THEMES, Theme};
use crate::session::{Document, Moment};

const fn single(format: ExportFormat) -> FileKind {
    FileKind { format, is_series: false }
}

const fn series(format: ExportFormat) -> FileKind {
    FileKind { format, is_series: true }
}

const FILE_KINDS: [Choice<FileKind>; 8] = [
    choice(single(ExportFormat::Mp4), "MP4 video", "Plays on phones and in browsers"),
    choice(single(ExportFormat::Gif), "GIF", "Plays anywhere, and repeats. Best small and short"),
    choice(single(ExportFormat::Apng), "Animated PNG", "Like a GIF, but exact in a picture's colours too"),
    choice(single(ExportFormat::Png), "One PNG", "Just the first frame"),
    choice(single(ExportFormat::Svg), "SVG", "Just the first frame, sharp at any size"),
    choice(series(ExportFormat::Png), "PNG series", "A numbered file for each frame"),
    choice(series(ExportFormat::Npy), "NumPy series", "A .npy array of states for each frame"),
    choice(series(ExportFormat::Raw), "Raw series", "A byte a cell, row by row, for each frame"),
];

const PLAY_ORDERS: [Choice<PlayOrder>; 5] = [
    choice(PlayOrder::Forward, "Forward", "As it happens"),
    choice(PlayOrder::Reverse, "Reverse", "Backwards, so that chaos gathers into the start"),
    choice(PlayOrder::Bounce, "Bounce", "There and back"),
    choice(PlayOrder::Loop, "Loop", "Exactly one period, following a spaceship"),
    choice(PlayOrder::Seamless, "Seamless", "A loop of anything: whole periods, or else a cross-fade"),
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

const SHAPES: [Choice<Option<Aspect>>; 4] = [
    choice(None, "Auto", "The shape that suits the scene"),
    choice(Some(Aspect::Portrait), "9:16", "Fill an upright frame, for phones"),
    choice(Some(Aspect::Square), "1:1", "Fill a square frame"),
    choice(Some(Aspect::Landscape), "16:9", "Fill a wide frame"),
];

/// The last is offered only for the window's own cells.
const CAMERAS: [Choice<Option<CameraChoice>>; 6] = [
    choice(None, "Automatic", "As the preset has it, or else fixed"),
    choice(Some(CameraChoice::Move(CameraMove::Fixed)), "Fixed", "Stand still"),
    choice(Some(CameraChoice::Move(CameraMove::Follow)), "Follow", "Keep up with a spaceship or a puffer"),
    choice(Some(CameraChoice::Move(CameraMove::Fit)), "Fit", "Zoom out as the pattern grows"),
    choice(
        Some(CameraChoice::Move(CameraMove::Changes)),
        "Changes",
        "Close in on the first change, and zoom out as changes spread",
    ),
    choice(Some(CameraChoice::ToCurrentView), "To the current view", "Ease to what the window shows"),
];

const CELL_SIDES: [u32; 3] = [1, 2, 8];
/// The frames that are offered without a shape, and the shorter sides of those with one.
const FRAMES: [Size; 5] = [
    Size::clamped(1280, 720),
    Size::clamped(1920, 1080),
    Size::clamped(3840, 2160),
    Size::clamped(1080, 1080),
    Size::clamped(1080, 1920),
];
const FRAME_SIDES: [u32; 4] = [360, 720, 1080, 2160];

pub struct Controls<'a, 'w> {
    pub form: &'a mut ExportForm,
    /// Those of the last preview.
    pub facts: Option<&'a ExportFacts>,
    pub document: &'a Document,
    pub is_cropping: &'a mut bool,
    pub shows_more: &'a mut bool,
    pub sender: &'a mut Sender<'w>,
}

impl Controls<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = vec2(8.0, 4.0);
        let target = self.form.target().ok();
        let kind = self.form.kind;
        let moves = !target.as_ref().is_some_and(ExportTarget::is_still);
        let has_look = !kind.format.is_numeric();

        if let Some(kind) = dropdown_row(ui, "Format", "The kind of file", &FILE_KINDS, kind) {
            self.form.set_kind(kind);
        }
        ui.add_enabled_ui(has_look, |ui| self.shape(ui));
        ui.add_enabled_ui(moves, |ui| self.seconds(ui));
        ui.add_enabled_ui(has_look, |ui| theme_menu(ui, &mut self.form.choices.theme));
        self.picture(ui);
        let is_plain = self.form.preset.is_none();
        if is_plain {
            self.extent(ui, moves, has_look);
        }
        self.more_row(ui);
        if !*self.shows_more {
            return;
        }
        if !is_plain {
            self.extent(ui, moves, has_look);
        }
        widgets::heading(ui, "Motion");
        let skip = NumberRow::new("Skip generations", "The generations before the first frame", Some(0));
        skip.edit(ui, &mut self.form.choices.start, |text| parse_in_range(text, 0..=u128::MAX));
        ui.add_enabled_ui(moves, |ui| self.motion(ui));
        widgets::heading(ui, "Look");
        ui.add_enabled_ui(has_look, |ui| self.look(ui, kind.format));
    }

    fn shape(&mut self, ui: &mut Ui) {
        let choices = &mut self.form.choices;
        let shape = widgets::row(ui, "Shape", |ui| {
            let size = vec2(ui.available_width().min(196.0), widgets::control_height(ui) + 2.0);
            ui.allocate_ui(size, |ui| widgets::segmented(ui, choices.aspect, SHAPES)).inner
        });
        if let Some(aspect) = shape {
            choices.set_aspect(aspect);
        }
    }

    fn seconds(&mut self, ui: &mut Ui) {
        let length = &mut self.form.choices.length;
        let chosen = if let Some(Length::Seconds(seconds)) = *length { Some(seconds) } else { None };
        let usual =
            self.facts.map(|facts| rounded(f64::from(facts.schedule.frame_count()) / facts.settings.fps));
        let row = NumberRow::new("Length, in seconds", "Holding and easing included", usual);
        if let Some(seconds) = row.show(ui, chosen, ExportSettings::parse_duration) {
            *length = seconds.map(Length::Seconds);
        }
    }

    /// The crop, and for a preset that has no picture in the scene a way to choose one.
    fn picture(&mut self, ui: &mut Ui) {
        let picture = &self.document.picture;
        let is_in_scene = self.document.placement().is_some();
        if !is_in_scene && !self.form.uses_cells(self.document) {
            widgets::row(ui, "Picture", |ui| {
                self.sender.send_on_click(ui.button("Choose yours…"), Action::ChoosePicture);
            });
        }
        let is_used = self.document.is_unedited_picture() || !self.form.uses_cells(self.document);
        if !is_used || picture.image.is_text() {
            *self.is_cropping = false;
            return;
        }
        let text =
            picture.crop.map_or("Choose a part".to_owned(), |crop| scale_label(Scale::Frame(crop.size)));
        widgets::row(ui, "Crop", |ui| {
            let button = ui.add(Button::new((icon::CROP, text)).selected(*self.is_cropping)).named("Crop");
            if button.tooltip("Choose the part of the picture that is used").clicked() {
                *self.is_cropping ^= true;
            }
        });
    }

    /// Which cells and generations there are, in how many pixels and frames.
    fn extent(&mut self, ui: &mut Ui, moves: bool, has_look: bool) {
        let form = &mut *self.form;
        if form.uses_cells(self.document) {
            if let Some(from) = dropdown_row(ui, "From", "Where the video begins", &MOMENTS, form.from) {
                form.from = from;
            }
            let areas = if self.document.selection.is_some() { &AREAS[..] } else { &AREAS[..2] };
            if let Some(area) = dropdown_row(ui, "Area", "What is in the frame", areas, form.view) {
                form.view = area;
            }
        }
        let choices = &mut form.choices;
        ui.add_enabled_ui(has_look, |ui| widgets::row(ui, "Size", |ui| scale_menu(ui, choices)));
        ui.add_enabled_ui(moves && choices.play != Some(PlayOrder::Loop), |ui| {
            let chosen = if let Some(Length::Frames(frames)) = choices.length { Some(frames) } else { None };
            let usual = self.facts.map(|facts| facts.schedule.snapshots());
            let parse = |text: &str| Ok(parse_in_range(text, 1..=ExportSettings::MAX_FRAMES.into())? as u32);
            let row = NumberRow::new(
                "Frames",
                "In place of a length, before any are added to hold and ease",
                usual,
            );
            if let Some(frames) = row.show(ui, chosen, parse) {
                choices.length = frames.map(Length::Frames);
            }
        });
    }

    fn more_row(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let caret = if *self.shows_more { icon::CARET_DOWN } else { icon::CARET_RIGHT };
            ui.spacing_mut().button_padding.x = 6.0;
            let more = ui.add(Button::new((muted(caret), muted("More"))).frame_when_inactive(false));
            widgets::report_toggled(&more, *self.shows_more);
            if more.named("More").tooltip("Pace, camera, glow and the rest").clicked() {
                *self.shows_more ^= true;
            }
            if self.form.choices != ExportChoices::default() {
                let reset = widgets::right_aligned_row(ui, |ui| {
                    ui.add(Button::new(muted("Reset").size(12.0)).frame_when_inactive(false))
                });
                if reset.tooltip("Leave everything to the card again").clicked() {
                    self.form.choices = ExportChoices::default();
                }
            }
        });
    }

    fn motion(&mut self, ui: &mut Ui) {
        let cameras = if self.form.uses_cells(self.document) { &CAMERAS[..] } else { &CAMERAS[..5] };
        let choices = &mut self.form.choices;
        let usual = self.facts.map(|facts| &facts.settings);
        let play = choices.play.or(usual.map(|usual| usual.play)).unwrap_or_default();
        if let Some(order) = dropdown_row(ui, "Order", "How the frames are played", &PLAY_ORDERS, play) {
            choices.play = Some(order);
        }
        let camera = choices.camera.filter(|&camera| cameras.iter().any(|offer| offer.value == Some(camera)));
        if let Some(camera) = dropdown_row(ui, "Camera", "How the frame moves", cameras, camera) {
            choices.camera = camera;
        }

        let (step, speed) = match choices.pace {
            Some(Pace::GenerationsPerFrame(step)) => (Some(step), None),
            Some(Pace::GenerationsPerSecond(speed)) => (None, Some(speed)),
            None => (None, None),
        };
        let usual_speed = usual.map(|usual| rounded(usual.speed.unwrap_or(usual.step as f64 * usual.fps)));
        let row = NumberRow::new("Generations a second", "How fast Life runs: 8, or 0.5", usual_speed);
        if let Some(speed) = row.show(ui, speed, ExportSettings::parse_speed) {
            choices.pace = speed.map(Pace::GenerationsPerSecond);
        }
        let usual_step = usual.filter(|usual| usual.speed.is_none()).map(|usual| usual.step);
        let row = NumberRow::new("Generations a frame", "In place of generations a second", usual_step);
        if let Some(step) = row.show(ui, step, |text| parse_in_range(text, 1..=u128::MAX)) {
            choices.pace = step.map(Pace::GenerationsPerFrame);
        }
        let fades = choices.fade.or(usual.map(|usual| usual.fade)).unwrap_or_default();
        if is_switched(ui, "Fade between generations", "Makes a slow run fluid", fades) {
            choices.fade = Some(!fades);
        }

        let fps =
            NumberRow::new("Frames a second", "A GIF can show 50 at most", usual.map(|usual| usual.fps));
        fps.edit(ui, &mut choices.fps, ExportSettings::parse_fps);
        let usual_hold = usual.map(|usual| rounded(usual.hold));
        let hold = NumberRow::new("Hold, in seconds", "Linger on the first generation", usual_hold);
        hold.edit(ui, &mut choices.hold, ExportSettings::parse_seconds);
        let usual_ease = usual.map(|usual| rounded(usual.ease));
        let ease = NumberRow::new("Ease, in seconds", "Gather speed over this time", usual_ease);
        ease.edit(ui, &mut choices.ease, ExportSettings::parse_seconds);
    }

    fn look(&mut self, ui: &mut Ui, format: ExportFormat) {
        let has_picture = self.document.placement().is_some() || !self.form.uses_cells(self.document);
        let choices = &mut self.form.choices;
        let usual = self.facts.map(|facts| &facts.settings);
        let glow = choices.glow.or(usual.map(|usual| usual.glow)).unwrap_or_default();
        choices.glow = widgets::glow_slider(ui, glow).or(choices.glow);
        if has_picture {
            let is_tinted =
                choices.picture_colours.unwrap_or(usual.is_some_and(|usual| usual.tint.is_some()));
            let info = Action::PictureColours.info();
            if is_switched(ui, info.label, info.tooltip, is_tinted) {
                choices.picture_colours = Some(!is_tinted);
            }
        }
        choices.caption ^= is_switched(ui, "Caption", "Write the generation on each frame", choices.caption);
        let can_be_transparent = format.can_be_transparent();
        let transparency = ui.add_enabled_ui(can_be_transparent, |ui| {
            let is_on = choices.transparent && can_be_transparent;
            choices.transparent ^= is_switched(ui, "Transparent background", "Only the cells", is_on);
        });
        transparency.response.on_disabled_hover_text("For PNG, animated PNG and SVG");
    }
}

fn rounded(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

fn is_switched(ui: &mut Ui, label: &str, tooltip: &str, is_on: bool) -> bool {
    widgets::switch(ui, label, is_on).tooltip(tooltip).clicked()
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

/// A number that can be left empty.
struct NumberRow<T> {
    label: &'static str,
    tooltip: &'static str,
    /// What holds while it is empty.
    usual: Option<T>,
}

impl<T: Copy + Display> NumberRow<T> {
    fn new(label: &'static str, tooltip: &'static str, usual: Option<T>) -> Self {
        Self { label, tooltip, usual }
    }

    /// Returns the new content, if that was changed.
    fn show(
        self,
        ui: &mut Ui,
        chosen: Option<T>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Option<Option<T>> {
        let [text, hint] =
            [chosen, self.usual].map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        let field =
            Field::new(self.label, text, 88.0, self.tooltip).hint(&hint).align(Align::Max).for_number();
        let parse_or_empty =
            |text: &str| if text.trim().is_empty() { Ok(None) } else { parse(text).map(Some) };
        widgets::row(ui, self.label, |ui| field.parse(ui, parse_or_empty))
    }

    fn edit(self, ui: &mut Ui, chosen: &mut Option<T>, parse: impl Fn(&str) -> Result<T, String>) {
        *chosen = self.show(ui, *chosen, parse).unwrap_or(*chosen);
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
        Scale::Frame(size) | Scale::Fill(size) => format!("{} × {}", size.width(), size.height()),
    }
}

fn scale_menu(ui: &mut Ui, choices: &mut ExportChoices) {
    let frames = match choices.aspect {
        Some(aspect) => FRAME_SIDES.map(|side| aspect.frame(side)).to_vec(),
        None => FRAMES.to_vec(),
    };
    let cells = CELL_SIDES.map(|side| Scale::Cell(Size::clamped(side, side)));
    let scale = &mut choices.scale;
    let opener = widgets::dropdown_button(ui, "Size", scale_label(*scale), colours().inset);
    widgets::menu(&opener.tooltip("The size of a cell, or of the frame"), 200.0, |ui| {
        for offered in [Scale::Auto].into_iter().chain(cells).chain(frames.into_iter().map(Scale::Frame)) {
            if widgets::menu_entry(ui, &scale_label(offered), "", offered == *scale).clicked() {
                *scale = offered;
            }
        }
        ui.separator();
        let cell = Field::new("Cell size", "", 200.0, "Pixels a cell")
            .hint("Another cell: 6, or 4x2")
            .parse(ui, Scale::parse_cell);
        let frame = Field::new("Frame size", "", 200.0, "Pixels in all")
            .hint("Another frame: 800x600")
            .parse(ui, Scale::parse_frame);
        if let Some(typed) = cell.or(frame) {
            *scale = typed;
            ui.close();
        }
    });
}

fn theme_menu(ui: &mut Ui, chosen: &mut Option<Theme>) {
    let label = chosen.map_or("Automatic".to_owned(), |theme| widgets::capitalised(theme.name));
    widgets::row(ui, "Theme", |ui| {
        let opener = widgets::dropdown_button(ui, "Theme", label, colours().inset);
        widgets::menu(&opener.tooltip("The colours of this export only"), 230.0, |ui| {
            let automatic = widgets::menu_entry(ui, "Automatic", "", chosen.is_none());
            if automatic.tooltip("As in the window, or for a preset the picture's own").clicked() {
                *chosen = None;
            }
            for &theme in &THEMES {
                let name = widgets::capitalised(theme.name);
                if widgets::menu_entry(ui, &name, theme.description, *chosen == Some(theme)).clicked() {
                    *chosen = Some(theme);
                }
            }
        });
    });
}
