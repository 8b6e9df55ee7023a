//! The Patterns tab: the library by kind, with a search field.

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::text::{LayoutJob, TextFormat, TextWrapping};
use bevy_egui::egui::{
    Align, Color32, Frame, Image, Key, Margin, Rect, Response, RichText, ScrollArea, Sense, Stroke,
    StrokeKind, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icon;

use super::thumbnails::{ThumbnailStyle, Thumbnails};
use crate::app::action::Action;
use crate::app::appearance::Appearance;
use crate::app::editor::{Editor, Tool};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::{Sender, pattern_action};
use crate::app::ui::state::Panels;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, Choice, Dropdown, ResponseExt, choice, muted};
use crate::life::Rule;
use crate::seed::{LIBRARY_KINDS, LibraryPattern, library};

const COLUMNS: usize = 3;
const GAP: f32 = 8.0;
/// The room for a name under its thumbnail.
const CAPTION_HEIGHT: f32 = 32.0;

/// Whether a click stamps.
const MODES: [Choice<bool>; 2] = [
    choice(false, "Open on its own", "A click opens the pattern as a new scene"),
    choice(true, "Stamp into this scene", "A click picks the pattern up, to be put down on the grid"),
];

#[derive(Default)]
pub struct LibraryTab {
    query: String,
    /// Only patterns of this kind are shown.
    kind: Option<&'static str>,
    thumbnails: Thumbnails,
}

/// The matching patterns of one kind.
struct Group {
    heading: &'static str,
    patterns: Vec<&'static LibraryPattern>,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    editor: Res<Editor>,
    mut panels: ResMut<Panels>,
    mut sender: Sender,
    mut tab: Local<LibraryTab>,
) {
    let is_stamping = editor.tool == Tool::Stamp;
    Frame::new().inner_margin(Margin { left: 16, right: 16, top: 10, bottom: 0 }).show(ui, |ui| {
        if let Some(stamps) = widgets::segmented(ui, is_stamping, MODES) {
            sender.send(if stamps { Action::Stamp } else { Action::Pencil });
        }
    });
    let is_entered =
        Frame::new().inner_margin(Margin::symmetric(16, 10)).show(ui, |ui| tab.filters(ui)).inner;

    let room = ui.available_width() - 32.0 - GAP * (COLUMNS - 1) as f32;
    let side = (room / COLUMNS as f32).floor().clamp(16.0, 160.0);
    let theme = appearance.theme;
    let background = Color32::from_rgb(theme.dead[0], theme.dead[1], theme.dead[2]);
    tab.thumbnails.set_style(ThumbnailStyle { theme, side: (side * ui.pixels_per_point()).round() as u32 });

    let groups = tab.groups();
    let mut hovered = None;
    let mut chosen = None;
    if is_entered {
        chosen = LibraryPattern::find(&tab.query).or(groups.first().map(|group| group.patterns[0]));
    }
    ScrollArea::vertical().id_salt((tab.kind, &tab.query)).auto_shrink(false).show(ui, |ui| {
        if groups.is_empty() {
            Frame::new().inner_margin(16).show(ui, |ui| tab.suggestions(ui));
        }
        for group in groups {
            show_group(ui, &group, |ui, pattern| {
                let is_open = simulation.document().name == pattern.name;
                let response = Card { pattern, side, background, is_open }.show(ui, &mut tab.thumbnails);
                if response.hovered() || response.has_focus() {
                    hovered = hovered.or(Some(pattern));
                }
                if response.clicked() {
                    chosen = Some(pattern);
                }
            });
        }
    });
    tab.thumbnails.update(ui.ctx(), hovered.as_slice(), simulation.limits());
    if let Some(pattern) = chosen {
        panels.is_sheet_open = false;
        sender.send_value(pattern_action(pattern, is_stamping));
    }
}

impl LibraryTab {
    fn groups(&self) -> Vec<Group> {
        let kinds = LIBRARY_KINDS.into_iter().filter(|&(kind, _)| self.kind.is_none_or(|only| only == kind));
        let groups = kinds.map(|(kind, heading)| {
            let patterns =
                library().iter().filter(|pattern| pattern.kind == kind && pattern.matches(&self.query));
            Group { heading, patterns: patterns.collect() }
        });
        groups.filter(|group| !group.patterns.is_empty()).collect()
    }

    /// Returns whether Enter was pressed on a query.
    fn filters(&mut self, ui: &mut Ui) -> bool {
        let row = ui.horizontal(|ui| {
            let field = widgets::text_box(ui, &mut self.query, ui.available_width() - 124.0);
            let field = ui.add(field.prefix(muted(icon::MAGNIFYING_GLASS)).hint_text("Search"));
            let mut kinds = vec![choice(None, "All kinds", "The whole library")];
            kinds.extend(LIBRARY_KINDS.map(|(kind, heading)| choice(Some(kind), heading, "Show only these")));
            if let Some(kind) = Dropdown::new("Kind", "The kind of pattern", &kinds).show(ui, self.kind) {
                self.kind = kind;
            }
            field.named("Search the library").tooltip("A name, a discoverer, a rule, or a period such as p30")
        });
        row.inner.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.query.trim().is_empty()
    }

    fn suggestions(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.label(muted(if self.kind.is_some() {
            "No pattern of this kind matches."
        } else {
            "No pattern matches."
        }));
        for pattern in LibraryPattern::similar_to(&self.query) {
            if ui.button(format!("Try {}", pattern.name)).clicked() {
                self.query = pattern.name.clone();
                self.kind = None;
            }
        }
    }
}

fn show_group(ui: &mut Ui, group: &Group, mut show_card: impl FnMut(&mut Ui, &'static LibraryPattern)) {
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, group.heading, |ui| {
            ui.label(muted(group.patterns.len().to_string()).size(12.0))
        });
        for row in group.patterns.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for pattern in row {
                    show_card(ui, pattern);
                }
            });
        }
    });
}

/// A pattern's thumbnail and name.
struct Card {
    pattern: &'static LibraryPattern,
    side: f32,
    background: Color32,
    is_open: bool,
}

impl Card {
    fn show(self, ui: &mut Ui, thumbnails: &mut Thumbnails) -> Response {
        let Self { pattern, side, background, is_open } = self;
        let size = vec2(side, side + CAPTION_HEIGHT);
        let (rect, response) = widgets::custom_control(ui, size, Sense::click(), &pattern.name);
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let picture = Rect::from_min_size(rect.min, Vec2::splat(side));
        ui.painter().rect_filled(picture, ROUNDING, background);
        if let Some(texture) = thumbnails.request(pattern) {
            Image::new(texture).corner_radius(ROUNDING).paint_at(ui, picture);
        }
        let (outline, text_colour) = if is_open {
            (colours().accent, colours().accent)
        } else if response.hovered() || response.has_focus() {
            (colours().hovered, colours().text)
        } else {
            (colours().raised, colours().muted)
        };
        ui.painter().rect_stroke(picture, ROUNDING, Stroke::new(1.0, outline), StrokeKind::Inside);

        let name =
            if pattern.kind == "soup" { pattern.name.trim_end_matches(" soup") } else { &pattern.name };
        let mut caption =
            LayoutJob::single_section(name.to_owned(), TextFormat::simple(style::text(11.0), text_colour));
        caption.halign = Align::Center;
        caption.wrap = TextWrapping { max_width: side, max_rows: 2, ..Default::default() };
        let anchor = picture.center_bottom() + vec2(0.0, 4.0);
        ui.painter().galley(anchor, ui.painter().layout_job(caption), text_colour);
        response.on_hover_ui(|ui| describe(ui, pattern))
    }
}

fn describe(ui: &mut Ui, pattern: &LibraryPattern) {
    ui.set_max_width(260.0);
    ui.label(RichText::new(&pattern.name).font(style::strong(13.0)));
    let facts = [
        pattern.period.filter(|&period| period > 1).map(|period| format!("Period {period}")),
        (pattern.rule != Rule::LIFE).then(|| format!("Rule {}", pattern.rule.label())),
        pattern.discoverer.map(|name| format!("Found by {name}")),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten());
    if !facts.is_empty() {
        ui.label(muted(facts.join(" · ")).size(12.0));
    }
    ui.label(&pattern.description);
}
