//! The states of a rule, to choose the one that is drawn.

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{Align2, Color32, Mesh, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::app::action::{Action, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt, ToggleColours};
use crate::life::Rule;
use crate::paint::Theme;

const MENU_WIDTH: f32 = 280.0;
const SWATCH_SIDE: f32 = 18.0;
/// A longer name is cut short on the button.
const MAX_NAME_LENGTH: usize = 24;

/// A menu of the states, and under a rule with marks the buttons for those.
pub fn show(ui: &mut Ui, rule: &Rule, chosen: u8, appearance: &Appearance, sender: &mut Sender) {
    let theme = appearance.theme.for_rule(rule);
    let mut name = LayoutJob::default();
    let text = String::from_iter(rule.state_name(chosen).chars().take(MAX_NAME_LENGTH));
    name.append(&text, SWATCH_SIDE + 6.0, TextFormat::simple(style::text(13.0), colours().text));
    let opener = widgets::dropdown_button(ui, "State", name, Color32::TRANSPARENT);
    paint_swatch(ui, opener.rect, rule, chosen, &theme);
    widgets::menu(&opener.tooltip("The state that is drawn"), MENU_WIDTH, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().viewport_rect().height() - 200.0).max(120.0);
        ScrollArea::vertical().max_height(height).show(ui, |ui| {
            for state in (1..rule.states()).map(|state| state as u8) {
                if state_row(ui, rule, state, state == chosen, &theme) {
                    sender.send_value(ValueAction::DrawingState(state));
                    ui.close();
                }
            }
        });
    });
    if rule.markers().is_some() {
        sender.toggle_button(ui, Action::ShowMarks, appearance.shows_marks);
        sender.icon_button(ui, Action::ClearMarks, false);
    }
    ui.separator();
}

/// Returns whether it was clicked.
fn state_row(ui: &mut Ui, rule: &Rule, state: u8, is_chosen: bool, theme: &Theme) -> bool {
    let name = rule.state_name(state);
    let size = vec2(MENU_WIDTH, widgets::control_height(ui).max(28.0));
    let (rect, response) = widgets::custom_control(ui, size, Sense::click(), &name);
    widgets::report_toggled(&response, is_chosen);
    if ui.is_rect_visible(rect) {
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, ROUNDING, ToggleColours::new(is_chosen, &response).fill);
        paint_swatch(ui, rect, rule, state, theme);
        painter.text(
            rect.right_center() - vec2(14.0, 0.0),
            Align2::RIGHT_CENTER,
            state,
            style::text(12.0),
            colours().muted,
        );
        let name_painter = painter.with_clip_rect(rect.with_max_x(rect.right() - 40.0));
        name_painter.text(
            rect.left_center() + vec2(SWATCH_SIDE + 16.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            style::text(13.0),
            colours().text,
        );
    }
    response.clicked()
}

/// A cell as the canvas shows it, at the left of a row.
fn paint_swatch(ui: &Ui, row: Rect, rule: &Rule, state: u8, theme: &Theme) {
    let swatch =
        Align2::LEFT_CENTER.anchor_size(row.left_center() + vec2(8.0, 0.0), vec2(SWATCH_SIDE, SWATCH_SIDE));
    let [own, background] = [theme.state_colour(rule, state), theme.dead]
        .map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    let icons = theme.icons(rule);
    let fill = if icons.is_some() { background } else { own };
    ui.painter().rect(swatch, 3, fill, Stroke::new(1.0, colours().hovered), StrokeKind::Outside);
    let Some(icons) = icons else { return };
    let mut mesh = Mesh::default();
    let dot = vec2(1.0, 1.0) * SWATCH_SIDE / icons.side as f32;
    for (at, &[red, green, blue, opacity]) in
        icons.of(state).iter().enumerate().filter(|(_, [.., opacity])| *opacity > 0)
    {
        let corner = swatch.min + vec2((at % icons.side) as f32, (at / icons.side) as f32) * dot;
        let colour = if icons.is_tinted { own } else { Color32::from_rgb(red, green, blue) };
        mesh.add_colored_rect(Rect::from_min_size(corner, dot), colour.gamma_multiply_u8(opacity));
    }
    ui.painter().add(mesh);
}
