//! The Look tab: themes, colours of one's own, the shape of cells, glow, grid lines, motion and the interface.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{Align2, Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::app::action::{Action, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, colours};
use crate::app::ui::widgets::{self, Field, ResponseExt};
use crate::paint::{CellShape, THEMES, Theme, parse_colour, to_hex};

/// A glider and its trail, as indices into a theme's palette.
const SWATCH: [[u8; 4]; 4] = [[40, 70, 0, 0], [60, 110, 220, 0], [0, 90, 127, 150], [0, 255, 190, 128]];

pub fn show(InMut(ui): InMut<Ui>, appearance: Res<Appearance>, mut sender: Sender) {
    widgets::section(ui, |ui| themes(ui, &appearance.theme, &mut sender));
    widgets::section(ui, |ui| own_colours(ui, &appearance.theme, &mut sender));
    widgets::section(ui, |ui| {
        widgets::heading(ui, "Display");
        sender.send_value(widgets::glow_slider(ui, appearance.glow).map(ValueAction::Glow));
        ui.spacing_mut().item_spacing.y = 2.0;
        sender.switch(ui, Action::RoundCells, appearance.theme.shape == CellShape::Round);
        sender.switch(ui, Action::PictureColours, appearance.picture_colours);
        sender.switch(ui, Action::GridLines, appearance.grid_lines);
        sender.switch(ui, Action::ReduceMotion, appearance.reduce_motion);
    });
    widgets::section(ui, |ui| {
        widgets::heading(ui, "Interface");
        sender.switch(ui, Action::LightInterface, appearance.light_interface);
        widgets::row_of_height(ui, 36.0, "Scale", |ui| {
            sender.icon_button(ui, Action::LargerInterface, false);
            ui.label(format!("{:.0} %", appearance.interface_scale * 100.0));
            sender.icon_button(ui, Action::SmallerInterface, false);
        });
    });
}

fn themes(ui: &mut Ui, current: &Theme, sender: &mut Sender) {
    widgets::heading(ui, "Theme");
    let width = ((ui.available_width() - 6.0) / 2.0).floor();
    for pair in THEMES.chunks(2) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            for theme in pair {
                if theme_card(ui, theme, width, theme.name == current.name).clicked() {
                    sender.send_value(ValueAction::Theme(*theme));
                }
            }
        });
    }
}

fn own_colours(ui: &mut Ui, theme: &Theme, sender: &mut Sender) {
    widgets::heading(ui, "Your own colours");
    let live = colour_row(ui, "Live cells", theme.live_colour());
    let dead = colour_row(ui, "Background", theme.dead);
    if live.is_some() || dead.is_some() {
        let flat = Theme::flat(live.unwrap_or(theme.live_colour()), dead.unwrap_or(theme.dead));
        sender.send_value(ValueAction::Theme(flat.with_shape(theme.shape)));
    }
}

/// Returns the colour that was typed or picked.
fn colour_row(ui: &mut Ui, label: &str, colour: [u8; 3]) -> Option<[u8; 3]> {
    widgets::row(ui, label, |ui| {
        let typed =
            Field::new(label, to_hex(colour), 84.0, "A colour such as #5eead4").parse(ui, parse_colour);
        widgets::colour_button(ui, &format!("{label}: pick a colour"), colour).or(typed)
    })
}

fn theme_card(ui: &mut Ui, theme: &Theme, width: f32, is_chosen: bool) -> Response {
    let name = widgets::capitalised(theme.name);
    let (rect, response) = widgets::custom_control(ui, vec2(width, 52.0), Sense::click(), &name);
    widgets::report_toggled(&response, is_chosen);
    let painter = ui.painter();
    let fill = if is_chosen || response.hovered() { colours().raised } else { Color32::TRANSPARENT };
    let outline = if is_chosen { colours().accent } else { colours().raised };
    painter.rect(rect, 8, fill, Stroke::new(1.0, outline), StrokeKind::Inside);

    let swatch = Rect::from_min_size(rect.min + Vec2::splat(6.0), Vec2::splat(40.0));
    paint_swatch(ui, swatch, theme);
    let anchor = swatch.right_center() + vec2(7.0, 0.0);
    painter.text(anchor, Align2::LEFT_BOTTOM, name, style::strong(13.0), colours().text);
    painter.text(
        anchor + vec2(0.0, 3.0),
        Align2::LEFT_TOP,
        theme.description,
        style::text(10.0),
        colours().muted,
    );
    response.tooltip("Show the cells in these colours")
}

fn paint_swatch(ui: &Ui, rect: Rect, theme: &Theme) {
    let palette = theme.cell_palette().map(|([red, green, blue], _)| Color32::from_rgb(red, green, blue));
    ui.painter().rect_filled(rect, style::ROUNDING, palette[0]);
    let is_round = theme.shape == CellShape::Round;
    let gap = if is_round { 0.5 } else { 0.0 };
    let rounding = if is_round { 4 } else { 0 };
    for (y, row) in (0u8..).zip(SWATCH) {
        for (x, index) in (0u8..).zip(row) {
            let corner = rect.min + vec2(x.into(), y.into()) * 8.0 + Vec2::splat(4.0);
            let cell = Rect::from_min_size(corner, Vec2::splat(8.0));
            ui.painter().rect_filled(cell.shrink(gap), rounding, palette[usize::from(index)]);
        }
    }
}
