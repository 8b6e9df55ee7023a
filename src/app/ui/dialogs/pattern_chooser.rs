//! The dialog that asks which of a text's patterns is wanted.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{
    Color32, FontId, Pos2, Rect, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};

use super::{Dialog, is_enter_unclaimed, modal};
use crate::app::action::ValueAction;
use crate::app::pattern_chooser::PatternChooser;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt, ToggleColours, capitalised};
use crate::formats::PostPattern;
use crate::life::Rule;
use crate::numbers::pluralise;
use crate::remedies;

const ROW_HEIGHT: f32 = 72.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    chooser: Res<PatternChooser>,
    mut sender: Sender,
    mut textures: Local<Vec<Option<TextureHandle>>>,
) {
    textures.truncate(chooser.summaries.len());
    if !chooser.is_open() {
        return;
    }
    for summary in &chooser.summaries[textures.len()..] {
        let image = summary.as_ref().map(|summary| widgets::frame_image(&summary.thumbnail));
        textures
            .push(image.map(|image| ui.ctx().load_texture("offered pattern", image, TextureOptions::LINEAR)));
    }
    let patterns = &chooser.offer.patterns;
    let mut chosen = None;
    let dialog = modal(ui.ctx(), "Several patterns", 440.0, |ui| {
        let verb = if chooser.offer.is_pasted { "place" } else { "open" };
        ui.heading(format!("Which of {} patterns do you want to {verb}?", patterns.len()));
        let height = (ui.ctx().viewport_rect().height() - 200.0).clamp(ROW_HEIGHT, 6.5 * ROW_HEIGHT);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, pattern) in patterns.iter().enumerate() {
                let summary = chooser.summaries.get(index).and_then(Option::as_ref);
                let thumbnail = textures.get(index).and_then(Option::as_ref);
                if show_row(ui, index, pattern, summary.map(|summary| summary.population), thumbnail) {
                    chosen = Some(index);
                }
            }
        });
        if is_enter_unclaimed(ui) {
            chosen = patterns.iter().position(|pattern| pattern.parsed.is_ok());
        }
        if widgets::right_aligned_row(ui, |ui| ui.button("Cancel")).clicked() {
            ui.close();
        }
    });
    if chosen.is_some() || dialog == Dialog::Closed {
        sender.send_value(ValueAction::ChoosePattern(chosen));
    }
}

/// Returns whether it was clicked. One that is broken says why, and cannot be.
fn show_row(
    ui: &mut Ui,
    index: usize,
    offered: &PostPattern,
    population: Option<u128>,
    thumbnail: Option<&TextureHandle>,
) -> bool {
    let pattern = offered.parsed.as_ref().map(|parsed| &parsed.pattern);
    let own_name = pattern.ok().and_then(|pattern| pattern.metadata.name.clone());
    let name = own_name.unwrap_or_else(|| format!("Pattern {}", index + 1));
    let (facts, colour) = match pattern {
        Ok(pattern) => {
            let mut facts = vec![format!("From {}", offered.place)];
            facts.extend(population.map(|population| pluralise(population, "cell")));
            facts.extend((pattern.rule != Rule::LIFE).then(|| format!("Rule {}", pattern.rule)));
            (facts.join(" · "), colours().muted)
        }
        Err(error) => (capitalised(&remedies::for_window(&error.to_string())), colours().error),
    };
    let sense = if pattern.is_ok() { Sense::click() } else { Sense::hover() };
    let (rect, response) = widgets::custom_control(ui, vec2(ui.available_width(), ROW_HEIGHT), sense, &name);
    if pattern.is_ok() {
        ui.painter().rect_filled(rect, ROUNDING, ToggleColours::new(false, &response).fill);
    }
    let picture = Rect::from_min_size(rect.min, Vec2::splat(ROW_HEIGHT)).shrink(4.0);
    ui.painter().rect_filled(picture, ROUNDING, colours().inset);
    if let Some(thumbnail) = thumbnail {
        widgets::paint_fitted(ui, thumbnail, picture);
    }
    let corner = picture.right_top() + vec2(12.0, 12.0);
    let width = rect.right() - corner.x - 8.0;
    let paint_text = |at: Pos2, text: &str, font: FontId, colour: Color32, max_rows: usize| {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
        job.wrap = TextWrapping { max_width: width, max_rows, ..Default::default() };
        ui.painter().galley(at, ui.painter().layout_job(job), colour);
    };
    paint_text(corner, &name, style::strong(13.0), colours().text, 1);
    paint_text(corner + vec2(0.0, 20.0), &facts, style::text(12.0), colour, 2);
    response.with_value(&facts).clicked()
}
