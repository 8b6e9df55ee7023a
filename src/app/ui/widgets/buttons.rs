//! Buttons and switches.

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Align2, Button, Color32, Response, RichText, Sense, Ui, Vec2, vec2};

use super::{ResponseExt, ToggleColours, control_height, custom_control, report_toggled};
use crate::app::action::Action;
use crate::app::ui::style::{self, ROUNDING, colours};

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, is_on: bool) -> Response {
    square_button(ui, icon, 19.0, name, is_on)
}

/// A square button with an icon or a short text.
pub fn square_button(ui: &mut Ui, text: &str, font_size: f32, name: &str, is_on: bool) -> Response {
    let size = Vec2::splat(control_height(ui).max(36.0));
    let (rect, response) = custom_control(ui, size, Sense::click(), name);
    if is_on {
        report_toggled(&response, true);
    }
    let look = ToggleColours::new(is_on, &response);
    ui.painter().rect_filled(rect, 8, look.fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, style::text(font_size), look.text);
    response
}

/// A button with an action's icon and label.
pub fn action_button(action: Action) -> Button<'static> {
    let info = action.info();
    Button::new((RichText::new(info.icon).size(15.0), info.label)).gap(6.0)
}

/// The main button of a section or a dialog.
pub fn primary_button(ui: &mut Ui, label: &str, width: f32) -> Response {
    let (rect, response) = custom_control(ui, vec2(width, control_height(ui)), Sense::click(), label);
    ui.painter().rect_filled(rect, ROUNDING, primary_fill(&response));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, label, style::strong(13.0), colours().inset);
    response
}

pub fn primary_fill(response: &Response) -> Color32 {
    if response.hovered() { colours().accent.lerp_to_gamma(colours().text, 0.35) } else { colours().accent }
}

/// A labelled switch.
pub fn switch(ui: &mut Ui, label: &str, is_on: bool) -> Response {
    let size = vec2(ui.available_width(), control_height(ui));
    let (rect, response) = custom_control(ui, size, Sense::click(), label);
    report_toggled(&response, is_on);
    let track = Align2::RIGHT_CENTER.anchor_size(rect.right_center(), vec2(34.0, 18.0));
    let travel = ui.ctx().animate_bool(response.id, is_on);
    let knob = track.left_center() + vec2(9.0 + 16.0 * travel, 0.0);
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, style::text(13.0), colours().text);
    ui.painter().rect_filled(track, 9, colours().hovered.lerp_to_gamma(colours().accent, travel));
    ui.painter().circle_filled(knob, 6.5, colours().text.lerp_to_gamma(colours().inset, travel));
    response.with_role(Role::Switch)
}
