//! The Look tab: themes, grid lines and motion.

use bevy_egui::egui::{Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::style::{self, ACCENT, MUTED, RAISED, TEXT};
use super::{Desk, widgets};
use crate::app::command::{Change, Command};
use crate::paint::{THEMES, Theme};

/// A glider and its trail, as shades.
const SWATCH: [[u8; 4]; 4] = [[40, 70, 0, 0], [60, 110, 220, 0], [0, 90, 127, 150], [0, 255, 190, 128]];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(
        ui,
        desk,
        "Theme",
        |_, _| {},
        |ui, desk| {
            for theme in &THEMES {
                if card(ui, theme, desk.look.theme == theme) {
                    desk.change(Change::Theme(theme));
                }
            }
        },
    );
    widgets::section(
        ui,
        desk,
        "Display",
        |_, _| {},
        |ui, desk| {
            for (command, on) in [(Command::GridLines, desk.look.grid_lines), (Command::Calm, desk.look.calm)]
            {
                desk.wire(widgets::switch(ui, command.about().label, on), command);
            }
        },
    );
}

fn card(ui: &mut Ui, theme: &Theme, chosen: bool) -> bool {
    let (rect, response) = widgets::control(ui, vec2(ui.available_width(), 64.0), Sense::click(), theme.name);
    let painter = ui.painter();
    let fill = if chosen || response.hovered() { RAISED } else { Color32::TRANSPARENT };
    painter.rect(rect, 8, fill, Stroke::new(1.0, if chosen { ACCENT } else { RAISED }), StrokeKind::Inside);

    let palette = theme.cell_palette().map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    let swatch = Rect::from_min_size(rect.min + Vec2::splat(8.0), Vec2::splat(48.0));
    painter.rect_filled(swatch, style::ROUNDING, palette[0]);
    for (y, row) in (0u8..).zip(SWATCH) {
        for (x, shade) in (0u8..).zip(row) {
            let cell = Rect::from_min_size(
                swatch.min + vec2(x.into(), y.into()) * 9.0 + Vec2::splat(6.0),
                Vec2::splat(9.0),
            );
            painter.rect_filled(
                cell.shrink(if theme.soft { 0.5 } else { 0.0 }),
                if theme.soft { 4 } else { 0 },
                palette[usize::from(shade)],
            );
        }
    }
    let (text, name) =
        (swatch.right_center() + vec2(12.0, 0.0), theme.name[..1].to_uppercase() + &theme.name[1..]);
    painter.text(text, Align2::LEFT_BOTTOM, name, style::strong(13.0), TEXT);
    painter.text(text + vec2(0.0, 3.0), Align2::LEFT_TOP, theme.description, style::text(11.0), MUTED);
    widgets::tip(response, &format!("On the command line: --theme {}", theme.name), &[]).clicked()
}
