//! The Search tab: the soup search's controls, and the gallery of what it has found.

use std::time::Duration;

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{Align, Button, Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::analysis::{PatternKind, SearchSpecError};
use crate::app::action::{Action, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::simulation::Simulation;
use crate::app::soup_search::{FindPreview, Gallery, GalleryFind, SoupSearcher};
use crate::app::ui::sender::Sender;
use crate::app::ui::state::Panels;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, Dropdown, Field, ResponseExt, choice, muted};
use crate::numbers::{parse_count, pluralise, with_commas};
use crate::seed::{HASH_SYMMETRIES, HashSoup};

const COLUMNS: usize = 3;
const GAP: f32 = 8.0;
/// The room for a name and a rarity under a thumbnail.
const CAPTION_HEIGHT: f32 = 34.0;
const FRAMES_PER_SECOND: f64 = 6.0;

pub fn show_controls(
    InMut(ui): InMut<Ui>,
    mut searcher: ResMut<SoupSearcher>,
    simulation: Res<Simulation>,
    mut sender: Sender,
) {
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, "Soup search", |ui| {
            let choices =
                HASH_SYMMETRIES.map(|name| choice(name.parse().ok(), name, describe_symmetry(name)));
            let dropdown =
                Dropdown::new("Symmetry of the soups", "Symmetric soups give rarer objects", &choices);
            if let Some(Some(symmetry)) = dropdown.subtle().show(ui, Some(searcher.symmetry)) {
                searcher.symmetry = symmetry;
            }
        });
        ui.horizontal(|ui| {
            let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
            let soups = Field::new(
                "Soups to search",
                with_commas(searcher.soups),
                width,
                "It stops after so many more",
            );
            if let Some(soups) = soups.prefix("Soups").for_number().parse(ui, parse_count) {
                searcher.soups = soups.try_into().unwrap_or(u64::MAX);
            }
            let root = Field::new(
                "Root",
                &searcher.root,
                width,
                "How each soup's seed begins. The same root gives the same soups",
            );
            let check = |text: &str| {
                Some(text.trim().to_owned())
                    .filter(|root| root.is_empty() || HashSoup::is_seed(root))
                    .ok_or(SearchSpecError::Root)
            };
            if let Some(root) = root.prefix("Root").hint("random").parse(ui, check) {
                searcher.root = root;
            }
        });
        let label = match (searcher.is_running(), searcher.would_go_on(&simulation)) {
            (true, _) => "Stop",
            (false, true) => "Search more",
            (false, false) => "Start searching",
        };
        sender
            .send_on_click(widgets::primary_button(ui, label, ui.available_width()), Action::StartSoupSearch);
        let Some(Gallery { result, .. }) = &searcher.gallery else {
            ui.label(muted(
                "Runs small random soups to their ends, and counts what they leave. Nothing is uploaded.",
            ));
            return;
        };
        let rate = with_commas((result.soups() as f64 / result.seconds.max(1e-6)) as u64);
        let soups = pluralise(result.soups().into(), "soup");
        ui.label(
            muted(format!("{soups} of {}, {rate} a second", result.spec.rule().name_or_label())).size(12.0),
        );
        if let Some(longest) = result.longest_lived.first() {
            let text = format!("Longest-lived: {}", pluralise(longest.lifespan.into(), "generation"));
            let button = ui.add_sized([ui.available_width(), widgets::control_height(ui)], Button::new(text));
            if button.tooltip(&format!("Open the soup {}", result.spec.soup(longest.soup).id())).clicked() {
                sender.send_value(ValueAction::OpenSearchedSoup(longest.soup));
            }
        }
    });
}

fn describe_symmetry(name: &str) -> &'static str {
    match name.get(..2) {
        Some("C1") => "No symmetry",
        Some("C2") => "The same upside down",
        Some("C4") => "The same after a quarter turn",
        Some("D2") => "Mirrored once",
        Some("D4") => "Mirrored twice",
        Some("D8") => "Mirrored along both axes and both diagonals",
        _ => "No symmetry, in a longer soup",
    }
}

pub fn show_gallery(
    InMut(ui): InMut<Ui>,
    searcher: Res<SoupSearcher>,
    appearance: Res<Appearance>,
    mut panels: ResMut<Panels>,
    mut sender: Sender,
) {
    let Some(gallery) = &searcher.gallery else { return };
    let frame = if appearance.reduce_motion {
        0
    } else {
        (ui.input(|input| input.time) * FRAMES_PER_SECOND) as usize
    };
    widgets::section(ui, |ui| {
        widgets::heading(ui, "Finds, the rarest first");
        let side =
            ((ui.available_width() - GAP * (COLUMNS - 1) as f32) / COLUMNS as f32).floor().clamp(16.0, 160.0);
        for row in gallery.finds.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for find in row {
                    let card = Card { find, soups: gallery.result.soups(), side, frame };
                    if card.show(ui, &appearance).clicked() {
                        panels.is_sheet_open = false;
                        sender.send_value(ValueAction::OpenFind(find.code.clone()));
                    }
                }
            });
        }
    });
}

/// A find's thumbnail, name and rarity.
struct Card<'a> {
    find: &'a GalleryFind,
    soups: u64,
    side: f32,
    frame: usize,
}

impl Card<'_> {
    fn rarity(&self) -> String {
        let soups_for_one = self.soups as f64 / self.find.count as f64;
        if soups_for_one >= 1.5 {
            format!("1 in {}", with_commas(soups_for_one.round() as u64))
        } else {
            format!("{:.1} a soup", 1.0 / soups_for_one)
        }
    }

    fn show(&self, ui: &mut Ui, appearance: &Appearance) -> Response {
        let Self { find, side, .. } = *self;
        let name = find.name.unwrap_or(&find.code);
        let (rect, response) =
            widgets::custom_control(ui, vec2(side, side + CAPTION_HEIGHT), Sense::click(), name);
        let response = response.with_value(&self.rarity());
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let picture = Rect::from_min_size(rect.min, Vec2::splat(side));
        let outline = if response.hovered() { colours().hovered } else { colours().raised };
        ui.painter().rect(picture, ROUNDING, colours().inset, Stroke::new(1.0, outline), StrokeKind::Inside);
        let colour = match find.code.get(..2) {
            Some("xs") => style::kind_colour(PatternKind::StillLife, appearance.light_interface),
            Some("xp") => style::kind_colour(PatternKind::Oscillator, appearance.light_interface),
            Some("xq") => style::kind_colour(PatternKind::Spaceship, appearance.light_interface),
            _ => colours().text,
        };
        paint_frame(ui, picture.shrink(8.0), &find.preview, self.frame, colour);
        if find.preview.frames.len() > 1 && !appearance.reduce_motion {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(0.5 / FRAMES_PER_SECOND));
        }
        for (text, down, colour) in
            [(name.to_owned(), 3.0, colours().text), (self.rarity(), 17.0, colours().muted)]
        {
            let mut line = LayoutJob::simple_singleline(text, style::text(11.0), colour);
            line.halign = Align::Center;
            line.wrap =
                TextWrapping { max_width: side, max_rows: 1, break_anywhere: true, ..Default::default() };
            ui.painter().galley(
                picture.center_bottom() + vec2(0.0, down),
                ui.painter().layout_job(line),
                colour,
            );
        }
        let title = find.name.map_or(String::new(), |name| format!("{name}\n"));
        let soups = pluralise(self.soups.into(), "soup");
        response.tooltip(&format!(
            "{title}{}\n{} in {soups}, first in {}",
            find.code,
            with_commas(find.count),
            find.soup.id()
        ))
    }
}

fn paint_frame(ui: &Ui, rect: Rect, preview: &FindPreview, frame: usize, colour: Color32) {
    let Some(cells) = preview.frames.get(frame % preview.frames.len().max(1)) else { return };
    let cell_size = (rect.width() / preview.side).min(9.0);
    for &cell in cells {
        ui.painter().circle_filled(
            rect.center() + Vec2::from(cell) * cell_size,
            (0.45 * cell_size).max(0.5),
            colour,
        );
    }
}
