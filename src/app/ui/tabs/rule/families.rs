//! The families of rules, as a grid of moving thumbnails.

use bevy_egui::egui::{Align2, Color32, Image, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::MENU_WIDTH;
use crate::app::appearance::Appearance;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::tabs::thumbnails::{ThumbnailStyle, Thumbnails};
use crate::app::ui::widgets::{self, ResponseExt};
use crate::life::{Limits, RuleFamily};
use crate::seed::LibraryPattern;

const COLUMNS: usize = 4;
const GAP: f32 = 4.0;
/// The scroll bar takes some of the menu's width.
const CARD_WIDTH: f32 = (MENU_WIDTH - 8.0 - GAP * (COLUMNS - 1) as f32) / COLUMNS as f32;
const PICTURE_HEIGHT: f32 = 44.0;
const CAPTION_HEIGHT: f32 = 20.0;

/// Each family, with the pattern of the library that shows it.
const EXAMPLES: [(RuleFamily, &str); 12] = [
    (RuleFamily::LifeLike, "HighLife soup"),
    (RuleFamily::Generations, "Star Wars soup"),
    (RuleFamily::NonTotalistic, "Snowflakes soup"),
    (RuleFamily::Hexagonal, "Hexagonal Generations soup"),
    (RuleFamily::LargerThanLife, "Waffle soup"),
    (RuleFamily::Triangular, "Triangular Generations soup"),
    (RuleFamily::History, "Acorn with its history"),
    (RuleFamily::WireWorld, "WireWorld diodes"),
    (RuleFamily::Turmite, "Symmetric ant"),
    (RuleFamily::Margolus, "Gas in a box"),
    (RuleFamily::VonNeumann, "Signal ring"),
    (RuleFamily::OneDimensional, "Rule 30"),
];

/// Returns the family that was clicked.
pub fn show(
    ui: &mut Ui,
    shown: RuleFamily,
    thumbnails: &mut Thumbnails,
    appearance: &Appearance,
    limits: Limits,
) -> Option<RuleFamily> {
    let theme = appearance.theme;
    let background = Color32::from_rgb(theme.dead[0], theme.dead[1], theme.dead[2]);
    thumbnails.set_style(ThumbnailStyle { theme, side: (CARD_WIDTH * ui.pixels_per_point()).round() as u32 });
    let mut chosen = None;
    let mut moving = Vec::new();
    for row in EXAMPLES.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for &(family, example) in row {
                let (name, description) = family.name_and_description();
                let (rect, response) = widgets::custom_control(
                    ui,
                    vec2(CARD_WIDTH, PICTURE_HEIGHT + CAPTION_HEIGHT),
                    Sense::click(),
                    &format!("{name} rules"),
                );
                widgets::report_toggled(&response, family == shown);
                let picture = rect.with_max_y(rect.top() + PICTURE_HEIGHT);
                ui.painter().rect_filled(picture, ROUNDING, background);
                let pattern = LibraryPattern::find(example);
                moving.extend(pattern.filter(|_| !appearance.reduce_motion));
                if let Some(texture) = pattern.and_then(|pattern| thumbnails.request(pattern)) {
                    let middle =
                        Rect::from_center_size(pos2(0.5, 0.5), vec2(1.0, PICTURE_HEIGHT / CARD_WIDTH));
                    Image::new(texture).uv(middle).corner_radius(ROUNDING).paint_at(ui, picture);
                }
                let (outline, text) = match (family == shown, response.hovered()) {
                    (true, _) => (colours().accent, colours().accent),
                    (_, true) => (colours().hovered, colours().text),
                    _ => (colours().raised, colours().muted),
                };
                ui.painter().rect_stroke(picture, ROUNDING, Stroke::new(1.0, outline), StrokeKind::Inside);
                ui.painter().text(
                    picture.center_bottom() + vec2(0.0, 2.0),
                    Align2::CENTER_TOP,
                    name,
                    style::text(11.0),
                    text,
                );
                if response.tooltip(description).clicked() {
                    chosen = Some(family);
                }
            }
        });
    }
    thumbnails.update(ui.ctx(), &moving, limits);
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_is_of_its_family() {
        for (family, example) in EXAMPLES {
            assert_eq!(
                LibraryPattern::find(example).map(|pattern| RuleFamily::of(&pattern.rule)),
                Some(family),
                "{example}"
            );
        }
    }
}
