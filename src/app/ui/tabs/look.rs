//! The Look tab: themes, colours of one's own, the shape of cells, grid lines, motion and the interface.

use bevy_egui::egui::{Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::style::{self, colours};
use super::{Desk, bars, widgets};
use crate::app::action::{Action, ValueAction};
use crate::paint::{CellShape, THEMES, Theme, parse_colour, to_hex};

/// A glider and its trail, as shades.
const SWATCH: [[u8; 4]; 4] = [[40, 70, 0, 0], [60, 110, 220, 0], [0, 90, 127, 150], [0, 255, 190, 128]];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, desk, "Theme", |_, _| {}, themes);
    widgets::section(ui, desk, "Your own colours", |_, _| {}, own_colours);
    widgets::section(ui, desk, "Display", |_, _| {}, display);
    widgets::section(ui, desk, "Interface", |_, _| {}, interface);
}

fn themes(ui: &mut Ui, desk: &mut Desk) {
    let width = ((ui.available_width() - 6.0) / 2.0).floor();
    for pair in THEMES.chunks(2) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            for theme in pair {
                if card(ui, theme, width, desk.look.theme.name == theme.name) {
                    desk.change(ValueAction::Theme(*theme));
                }
            }
        });
    }
}

fn own_colours(ui: &mut Ui, desk: &mut Desk) {
    let theme = desk.look.theme;
    for (index, label) in ["Live cells", "Ground"].into_iter().enumerate() {
        let with = |colour| {
            let mut both = [theme.live_colour(), theme.dead];
            both[index] = colour;
            ValueAction::Theme(Theme::flat(both[0], both[1]).with_shape(theme.shape))
        };
        widgets::row(ui, widgets::height(ui), label, |ui| {
            let mut colour = [theme.live_colour(), theme.dead][index];
            let typed =
                widgets::field(ui, label, to_hex(colour), 84.0, "A colour such as #5eead4", |edit| edit);
            desk.submit(label, typed.map(|text| parse_colour(&text).map(with)));
            if widgets::tip(ui.color_edit_button_srgb(&mut colour), "Pick a colour", &[]).changed() {
                desk.change(with(colour));
            }
        });
    }
}

fn display(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for command in [Action::RoundCells, Action::PictureColours, Action::GridLines, Action::ReduceMotion] {
        bars::switch(ui, desk, command);
    }
}

fn interface(ui: &mut Ui, desk: &mut Desk) {
    bars::switch(ui, desk, Action::LightInterface);
    widgets::row(ui, 36.0, "Scale", |ui| {
        bars::icon_command(ui, desk, Action::LargerInterface, false);
        ui.label(format!("{:.0} %", desk.look.interface_scale * 100.0));
        bars::icon_command(ui, desk, Action::SmallerInterface, false);
    });
}

fn card(ui: &mut Ui, theme: &Theme, width: f32, chosen: bool) -> bool {
    let (rect, response) = widgets::control(ui, vec2(width, 52.0), Sense::click(), theme.name);
    let painter = ui.painter();
    let fill = if chosen || response.hovered() { colours().raised } else { Color32::TRANSPARENT };
    painter.rect(
        rect,
        8,
        fill,
        Stroke::new(1.0, if chosen { colours().accent } else { colours().raised }),
        StrokeKind::Inside,
    );

    let palette = theme.cell_palette().map(|([red, green, blue], _)| Color32::from_rgb(red, green, blue));
    let swatch = Rect::from_min_size(rect.min + Vec2::splat(6.0), Vec2::splat(40.0));
    painter.rect_filled(swatch, style::ROUNDING, palette[0]);
    let (gap, rounding) = if theme.shape == CellShape::Round { (0.5, 4) } else { (0.0, 0) };
    for (y, row) in (0u8..).zip(SWATCH) {
        for (x, shade) in (0u8..).zip(row) {
            let cell = Rect::from_min_size(
                swatch.min + vec2(x.into(), y.into()) * 8.0 + Vec2::splat(4.0),
                Vec2::splat(8.0),
            );
            painter.rect_filled(cell.shrink(gap), rounding, palette[usize::from(shade)]);
        }
    }
    let (text, name) =
        (swatch.right_center() + vec2(7.0, 0.0), theme.name[..1].to_uppercase() + &theme.name[1..]);
    painter.text(text, Align2::LEFT_BOTTOM, name, style::strong(13.0), colours().text);
    painter.text(
        text + vec2(0.0, 3.0),
        Align2::LEFT_TOP,
        theme.description,
        style::text(10.0),
        colours().muted,
    );
    widgets::tip(response, &format!("On the command line: --theme {}", theme.name), &[]).clicked()
}
