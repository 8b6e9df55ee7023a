//! The Patterns tab: the library by kind, with search and with thumbnails that move under the pointer.

use std::collections::HashMap;
use std::time::Duration;

use bevy_egui::egui::text::{LayoutJob, TextFormat, TextWrapping};
use bevy_egui::egui::{
    Align, Color32, ColorImage, Context, Frame, Image, Key, Margin, Rect, RichText, ScrollArea, Sense,
    Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icon;

use super::Desk;
use super::style::{self, ROUNDING, colours};
use super::widgets::{self, muted};
use crate::app::action::{Action, ValueAction};
use crate::app::editor::Tool;
use crate::export::{PreviewFrame, thumbnail};
use crate::job::Job;
use crate::life::{Limits, Rule};
use crate::paint::Theme;
use crate::seed::{LIBRARY_KINDS, LibraryPattern, library};

const COLUMNS: usize = 3;
const GAP: f32 = 8.0;
/// The room for a name under its thumbnail.
const CAPTION: f32 = 32.0;
/// Shots a second: slowly for a short period, which would otherwise only flicker.
const PACES: [f64; 2] = [5.0, 16.0];

const MODES: [(bool, &str, &str); 2] = [
    (false, "Open on its own", "A click opens the pattern as a new scene"),
    (true, "Stamp into this scene", "A click picks the pattern up, to be put down on the grid"),
];

type Shown = &'static LibraryPattern;
type Stills = Vec<(Shown, Vec<PreviewFrame>)>;

/// What the tab remembers.
#[derive(Default)]
pub struct Shelf {
    query: String,
    kind: Option<&'static str>,
    /// The theme and the side in pixels that the thumbnails have.
    look: Option<(Theme, u32)>,
    /// By name. `None` where there was no memory to make one.
    stills: HashMap<&'static str, Option<TextureHandle>>,
    /// Those in view that are still to be made.
    wanted: Vec<Shown>,
    making: Option<Job<Stills>>,
    playing: Option<Playing>,
}

/// The film of the card under the pointer.
struct Playing {
    exhibit: Shown,
    job: Job<Vec<PreviewFrame>>,
    shots: Vec<PreviewFrame>,
    began: f64,
    texture: Option<TextureHandle>,
}

fn texture(ctx: &Context, rush: &PreviewFrame) -> TextureHandle {
    ctx.load_texture("pattern", ColorImage::from_rgb(rush.size, &rush.pixels), TextureOptions::LINEAR)
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (theme, limits) = (desk.look.theme, desk.grid.limits);
    let stamps = desk.editor.tool == Tool::Stamp;
    let mode = Frame::new()
        .inner_margin(Margin { left: 16, right: 16, top: 10, bottom: 0 })
        .show(ui, |ui| widgets::choices(ui, stamps, MODES));
    mode.inner.into_iter().for_each(|stamps| desk.send(if stamps { Action::Stamp } else { Action::Pencil }));
    let (open, shelf) = (&desk.grid.title.name, &mut desk.state.shelf);
    let entered =
        Frame::new().inner_margin(Margin::symmetric(16, 10)).show(ui, |ui| filters(ui, shelf)).inner;
    let side = ((ui.available_width() - 32.0 - GAP * (COLUMNS - 1) as f32) / COLUMNS as f32)
        .floor()
        .clamp(16.0, 160.0);
    let look = (theme, (side * ui.pixels_per_point()).round() as u32);
    if shelf.look.replace(look) != Some(look) {
        (shelf.stills, shelf.making, shelf.playing) = Default::default();
    }

    let kinds = LIBRARY_KINDS.iter().filter(|kind| shelf.kind.is_none_or(|only| only == kind.0));
    let of_kind = |kind: &str| {
        Vec::from_iter(
            library().iter().filter(|exhibit| exhibit.kind == kind && exhibit.matches(&shelf.query)),
        )
    };
    let groups = Vec::from_iter(
        kinds.map(|(kind, heading)| (heading, of_kind(kind))).filter(|group| !group.1.is_empty()),
    );
    let mut chosen = entered
        .then(|| LibraryPattern::find(&shelf.query).or(groups.first().map(|group| group.1[0])))
        .flatten();
    let mut hovered = None;
    ScrollArea::vertical().id_salt((shelf.kind, &shelf.query)).auto_shrink(false).show(ui, |ui| {
        if groups.is_empty() {
            Frame::new().inner_margin(16).show(ui, |ui| nothing_found(ui, shelf));
        }
        for (heading, exhibits) in groups {
            let count =
                |ui: &mut Ui, _: &mut ()| drop(ui.label(muted(exhibits.len().to_string()).size(12.0)));
            widgets::section(ui, &mut (), heading, count, |ui, ()| {
                for row in exhibits.chunks(COLUMNS) {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = GAP;
                        for &exhibit in row {
                            let (is_hovered, clicked) =
                                card(ui, shelf, exhibit, (theme, side), *open == exhibit.name);
                            (hovered, chosen) = (
                                hovered.or(is_hovered.then_some(exhibit)),
                                chosen.or(clicked.then_some(exhibit)),
                            );
                        }
                    });
                }
            });
        }
    });
    shelf.make_stills(ui.ctx(), look, limits);
    shelf.play(ui.ctx(), hovered, look, limits);
    desk.state.sheet_open &= chosen.is_none();
    desk.change(chosen.map(|exhibit| {
        if stamps && exhibit.kind != "soup" {
            ValueAction::Stamp(exhibit)
        } else {
            ValueAction::LibraryPattern(exhibit)
        }
    }));
}

/// Returns whether Enter was pressed in the search field.
fn filters(ui: &mut Ui, shelf: &mut Shelf) -> bool {
    let inner = ui.horizontal(|ui| {
        let width = ui.available_width() - 124.0;
        let search = widgets::text_box(ui, &mut shelf.query, width).prefix(muted(icon::MAGNIFYING_GLASS));
        let response = ui.add(search.hint_text("Search"));
        let every = (None, "All kinds", "The whole library");
        let kinds = Vec::from_iter(
            [every]
                .into_iter()
                .chain(LIBRARY_KINDS.map(|(kind, heading)| (Some(kind), heading, "Show only these"))),
        );
        shelf.kind =
            widgets::picker(ui, shelf.kind, &kinds, "The kind of pattern", false).unwrap_or(shelf.kind);
        widgets::tip(response, "A name, a discoverer, a rule, or a period such as p30", &[]).lost_focus()
    });
    inner.inner && ui.input(|input| input.key_pressed(Key::Enter)) && !shelf.query.trim().is_empty()
}

fn nothing_found(ui: &mut Ui, shelf: &mut Shelf) {
    ui.spacing_mut().item_spacing.y = 8.0;
    ui.label(muted(if shelf.kind.is_some() {
        "No pattern of this kind matches."
    } else {
        "No pattern matches."
    }));
    for exhibit in LibraryPattern::similar_to(&shelf.query) {
        if ui.button(format!("Try {}", exhibit.name)).clicked() {
            (shelf.query, shelf.kind) = (exhibit.name.clone(), None);
        }
    }
}

/// Returns whether the card is under the pointer or the keyboard's focus, and whether it was clicked.
fn card(
    ui: &mut Ui,
    shelf: &mut Shelf,
    exhibit: Shown,
    (theme, side): (Theme, f32),
    is_open: bool,
) -> (bool, bool) {
    let (rect, response) = widgets::control(ui, vec2(side, side + CAPTION), Sense::click(), &exhibit.name);
    let is_hovered = response.hovered() || response.has_focus();
    if ui.is_rect_visible(rect) {
        let (picture, [red, green, blue]) = (Rect::from_min_size(rect.min, Vec2::splat(side)), theme.dead);
        ui.painter().rect_filled(picture, ROUNDING, Color32::from_rgb(red, green, blue));
        let moving = shelf
            .playing
            .as_ref()
            .filter(|playing| playing.exhibit == exhibit)
            .and_then(|playing| playing.texture.as_ref());
        let still = shelf.stills.get(exhibit.name.as_str());
        if let Some(texture) = moving.or(still.and_then(Option::as_ref)) {
            Image::new(texture).corner_radius(ROUNDING).paint_at(ui, picture);
        }
        shelf.wanted.extend(still.is_none().then_some(exhibit));
        let outline = if is_open {
            colours().accent
        } else if is_hovered {
            colours().hovered
        } else {
            colours().raised
        };
        ui.painter().rect_stroke(picture, ROUNDING, Stroke::new(1.0, outline), StrokeKind::Inside);

        let ink = if is_open {
            colours().accent
        } else if is_hovered {
            colours().text
        } else {
            colours().muted
        };
        let name =
            if exhibit.kind == "soup" { exhibit.name.trim_end_matches(" soup") } else { &exhibit.name };
        let mut caption =
            LayoutJob::single_section(name.to_owned(), TextFormat::simple(style::text(11.0), ink));
        (caption.halign, caption.wrap) =
            (Align::Center, TextWrapping { max_width: side, max_rows: 2, ..Default::default() });
        ui.painter().galley(picture.center_bottom() + vec2(0.0, 4.0), ui.painter().layout_job(caption), ink);
    }
    (is_hovered, response.on_hover_ui(|ui| describe(ui, exhibit)).clicked())
}

fn describe(ui: &mut Ui, exhibit: Shown) {
    ui.set_max_width(260.0);
    ui.label(RichText::new(&exhibit.name).font(style::strong(13.0)));
    let facts = [
        exhibit.period.filter(|&period| period > 1).map(|period| format!("Period {period}")),
        (exhibit.rule != Rule::LIFE).then(|| format!("Rule {}", exhibit.rule)),
        exhibit.discoverer.map(|name| format!("Found by {name}")),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten());
    if !facts.is_empty() {
        ui.label(muted(facts.join(" · ")).size(12.0));
    }
    ui.label(&exhibit.description);
}

impl Shelf {
    fn make_stills(&mut self, ctx: &Context, look: (Theme, u32), limits: Limits) {
        let wanted = std::mem::take(&mut self.wanted);
        if let Some(made) = self.making.as_mut().and_then(Job::poll) {
            self.stills.extend(made.into_iter().map(|(exhibit, shots)| {
                (exhibit.name.as_str(), shots.first().map(|shot| texture(ctx, shot)))
            }));
            self.making = None;
        } else if wanted.is_empty() {
            return;
        } else if self.making.is_none() {
            self.making = Some(Job::spawn(move |progress| {
                let still = |exhibit| {
                    (exhibit, thumbnail(exhibit, look, false, limits, progress).unwrap_or_default())
                };
                wanted.into_iter().map(still).collect()
            }));
        }
        ctx.request_repaint();
    }

    fn play(&mut self, ctx: &Context, hovered: Option<Shown>, look: (Theme, u32), limits: Limits) {
        let (hovered, now) =
            (hovered.filter(|exhibit| exhibit.kind != "still life"), ctx.input(|input| input.time));
        if self.playing.as_ref().map(|playing| playing.exhibit) != hovered {
            self.playing = hovered.map(|exhibit| {
                let job = Job::spawn(move |progress| {
                    thumbnail(exhibit, look, true, limits, progress).unwrap_or_default()
                });
                Playing { exhibit, job, shots: Vec::new(), began: now, texture: None }
            });
        }
        let Some(playing) = &mut self.playing else { return };
        if let Some(shots) = playing.job.poll() {
            (playing.shots, playing.began) = (shots, now);
        }
        let pace = PACES[usize::from(playing.shots.len() > 8)];
        let shot = ((now - playing.began) * pace) as usize % playing.shots.len().max(1);
        if let Some(rush) = playing.shots.get(shot) {
            match &mut playing.texture {
                Some(texture) => {
                    texture.set(ColorImage::from_rgb(rush.size, &rush.pixels), TextureOptions::LINEAR)
                }
                none => *none = Some(texture(ctx, rush)),
            }
        }
        ctx.request_repaint_after(Duration::from_secs_f64(0.5 / PACES[1]));
    }
}
