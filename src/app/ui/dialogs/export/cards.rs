//! The cards that choose between the plain export and the presets.

use bevy_egui::egui::{Align2, Image, Rect, Sense, Stroke, StrokeKind, TextureHandle, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;

use super::player::FrameTexture;
use crate::app::export::{ExportCards, ExportPreview};
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt};
use crate::export::Preset;

const COUNT: usize = Preset::ALL.len() + 1;
const GAP: f32 = 8.0;
const MIN_WIDTH: f32 = 80.0;
const MAX_PICTURE_HEIGHT: f32 = 88.0;
const LABEL_HEIGHT: f32 = 24.0;
/// A card plays so many times as fast as its video.
const SPEED: f64 = 2.0;
/// How far into its video a card stands, while motion is reduced.
const STILL_SHARE: f64 = 0.4;

#[derive(Default)]
pub struct CardRow {
    textures: [FrameTexture; COUNT],
}

pub fn description(preset: Option<Preset>) -> &'static str {
    match preset {
        None => "The scene as the window shows it",
        Some(Preset::Dissolve) => "The picture melts into cells",
        Some(Preset::Reveal) => "Chaos gathers into the picture",
        Some(Preset::Assemble) => "Gliders fly in and build the picture",
        Some(Preset::Living) => "A mosaic that shimmers for ever",
        Some(Preset::Shatter) => "A glider hits a mosaic, and the damage spreads",
        Some(Preset::Wallpaper) => "A lively, seamless loop",
    }
}

/// What a card shows until it has a preview.
fn placeholder(preset: Option<Preset>) -> &'static str {
    match preset {
        None => icon::FILM_STRIP,
        Some(Preset::Dissolve) => icon::DROP,
        Some(Preset::Reveal) => icon::EYE,
        Some(Preset::Assemble) => icon::SQUARES_FOUR,
        Some(Preset::Living) => icon::SPARKLE,
        Some(Preset::Shatter) => icon::LIGHTNING,
        Some(Preset::Wallpaper) => icon::INFINITY,
    }
}

impl CardRow {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        chosen: &mut Option<Preset>,
        previews: Option<&ExportCards>,
        is_still: bool,
    ) {
        let room = ui.available_width() + GAP;
        let columns = if room / COUNT as f32 >= MIN_WIDTH + GAP { COUNT } else { COUNT.div_ceil(2) };
        let width = (room / columns as f32 - GAP).max(1.0);
        let size = vec2(width, (0.8 * width).min(MAX_PICTURE_HEIGHT).round() + LABEL_HEIGHT);
        let presets = Vec::from_iter([None].into_iter().chain(Preset::ALL.map(Some)));
        for (presets, textures) in presets.chunks(columns).zip(self.textures.chunks_mut(columns)) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (&preset, texture) in presets.iter().zip(textures) {
                    let preview = previews.and_then(|previews| previews.preview(preset));
                    let texture = preview.and_then(|preview| present_frame(ui, texture, preview, is_still));
                    if card(ui, size, preset, texture, preset == *chosen) {
                        *chosen = preset;
                    }
                }
            });
        }
    }
}

fn present_frame<'a>(
    ui: &Ui,
    texture: &'a mut FrameTexture,
    preview: &ExportPreview,
    is_still: bool,
) -> Option<&'a TextureHandle> {
    let facts = preview.facts.as_ref()?.as_ref().ok()?;
    let frame_count = f64::from(facts.schedule.frame_count());
    let played = ui.input(|input| input.time) * SPEED * facts.settings.fps;
    let position = if is_still { STILL_SHARE * frame_count } else { played % frame_count };
    texture.at(ui, preview, facts, position as usize)
}

/// Returns whether it was clicked.
fn card(
    ui: &mut Ui,
    size: Vec2,
    preset: Option<Preset>,
    texture: Option<&TextureHandle>,
    is_chosen: bool,
) -> bool {
    let name = widgets::capitalised(preset.map_or("plain", Preset::name));
    let (rect, response) = widgets::custom_control(ui, size, Sense::click(), &name);
    widgets::report_toggled(&response, is_chosen);
    let painter = ui.painter();
    let (fill, text_colour) = match (is_chosen, response.hovered()) {
        (true, _) => (colours().accent_fill, colours().accent),
        (false, true) => (colours().hovered, colours().text),
        (false, false) => (colours().raised, colours().text),
    };
    painter.rect_filled(rect, ROUNDING + 2, fill);
    let picture = rect.shrink(3.0).with_max_y(rect.bottom() - LABEL_HEIGHT);
    match texture {
        Some(texture) => paint_covering(ui, texture, picture),
        None => {
            painter.rect_filled(picture, ROUNDING, colours().inset);
            let font = style::text(22.0);
            painter.text(picture.center(), Align2::CENTER_CENTER, placeholder(preset), font, colours().muted);
        }
    }
    let anchor = rect.center_bottom() - vec2(0.0, LABEL_HEIGHT / 2.0);
    painter.text(anchor, Align2::CENTER_CENTER, name, style::strong(12.0), text_colour);
    if is_chosen {
        painter.rect_stroke(rect, ROUNDING + 2, Stroke::new(1.5, colours().accent), StrokeKind::Inside);
    }
    response.tooltip(description(preset)).clicked()
}

/// Fills `frame` with a texture. What is over is cut off, more from the bottom than from the top, where faces are.
fn paint_covering(ui: &Ui, texture: &TextureHandle, frame: Rect) {
    let scale = frame.size() / texture.size_vec2();
    let shown = scale / scale.max_elem();
    let part = Rect::from_min_size(pos2(0.5 * (1.0 - shown.x), 0.2 * (1.0 - shown.y)), shown);
    Image::new(texture).uv(part).corner_radius(ROUNDING).paint_at(ui, frame);
}
