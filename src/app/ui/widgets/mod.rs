//! The controls that the interface is built from. None of them knows a resource.

mod buttons;
mod choices;
mod colour;
mod crop;
mod fields;
mod images;
mod slider;
mod touch;

use bevy_egui::egui::accesskit::{Live, Role};
use bevy_egui::egui::{
    self, Align, Color32, Frame, Key, Layout, Margin, Rect, Response, RichText, Sense, Stroke, StrokeKind,
    Ui, WidgetInfo, WidgetText, WidgetType, vec2,
};
pub use buttons::*;
pub use choices::*;
pub use colour::*;
pub use crop::*;
pub use fields::*;
pub use images::*;
pub use slider::*;
pub use touch::*;

use super::style::{self, colours};
use crate::app::action::Action;

pub trait ResponseExt {
    fn tooltip(self, text: &str) -> Self;

    /// Adds a tooltip that also shows the shortcuts of some actions.
    fn tooltip_with_keys(self, text: &str, actions: &[Action]) -> Self;

    /// Sets the name that a screen reader says.
    fn named(self, name: &str) -> Self;

    /// Sets the kind of control that a screen reader takes it for.
    fn with_role(self, role: Role) -> Self;

    /// Sets what a screen reader says that it holds.
    fn with_value(self, value: &str) -> Self;

    /// Has a screen reader say a text whenever it changes, wherever the focus is.
    fn announced(self) -> Self;
}

impl ResponseExt for Response {
    fn tooltip(self, text: &str) -> Self {
        self.tooltip_with_keys(text, &[])
    }

    fn tooltip_with_keys(self, text: &str, actions: &[Action]) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_description(text));
        self.on_hover_ui(|ui| {
            ui.spacing_mut().interact_size.y = 20.0;
            let keys = Vec::from_iter(actions.iter().filter_map(|&action| shortcut_text(ui.ctx(), action)));
            if keys.is_empty() {
                ui.label(text);
                return;
            }
            ui.horizontal(|ui| {
                ui.label(text);
                for key in &keys {
                    key_cap(ui, key);
                }
            });
        })
    }

    fn named(self, name: &str) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_label(name));
        self
    }

    fn with_role(self, role: Role) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_role(role));
        self
    }

    fn with_value(self, value: &str) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_value(value));
        self
    }

    fn announced(self) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_live(Live::Polite));
        self
    }
}

pub fn control_height(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(colours().muted)
}

/// The text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// An action's first shortcut, as it is written.
pub fn shortcut_text(ctx: &egui::Context, action: Action) -> Option<String> {
    let shortcut = action.shortcuts().first()?;
    let sign = match shortcut.logical_key {
        Key::ArrowLeft => "←",
        Key::ArrowRight => "→",
        Key::ArrowUp => "↑",
        Key::ArrowDown => "↓",
        Key::Period => ">",
        Key::Comma => "<",
        key if shortcut.modifiers.is_none() => key.symbol_or_name(),
        _ => return Some(ctx.format_shortcut(shortcut)),
    };
    Some(sign.to_owned())
}

pub fn key_cap(ui: &mut Ui, key: &str) {
    let galley = ui.painter().layout_no_wrap(key.to_owned(), style::text(12.0), colours().muted);
    let (rect, response) =
        ui.allocate_exact_size(vec2((galley.size().x + 12.0).max(20.0), 20.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, key));
    ui.painter().rect(rect, 4, colours().inset, Stroke::new(1.0, colours().hovered), StrokeKind::Inside);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colours().muted);
}

/// A part of a tab, with a line under it. It begins with a [`heading`].
pub fn section(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let margin = Margin { left: 16, right: 16, top: 8, bottom: 12 };
    let frame = Frame::new().inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        content(ui);
    });
    let rect = frame.response.rect;
    ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, colours().raised));
}

pub fn heading(ui: &mut Ui, title: &str) {
    heading_with(ui, title, |_| {});
}

/// A section's heading, with small controls at its right.
pub fn heading_with<R>(ui: &mut Ui, title: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let title = muted(title.to_uppercase()).font(style::strong(11.0)).extra_letter_spacing(0.6);
    row_of_height(ui, control_height(ui) - 4.0, title, |ui| {
        ui.spacing_mut().interact_size.y -= 4.0;
        controls(ui)
    })
}

/// A label at the left, and controls laid out from the right.
pub fn row<R>(ui: &mut Ui, label: impl Into<WidgetText>, controls: impl FnOnce(&mut Ui) -> R) -> R {
    row_of_height(ui, control_height(ui), label, controls)
}

pub fn row_of_height<R>(
    ui: &mut Ui,
    height: f32,
    label: impl Into<WidgetText>,
    controls: impl FnOnce(&mut Ui) -> R,
) -> R {
    let size = vec2(ui.available_width(), height);
    let row = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.label(label);
        ui.with_layout(Layout::right_to_left(Align::Center), controls).inner
    });
    row.inner
}

/// A row of controls laid out from the right, as at the foot of a dialog.
pub fn right_aligned_row<R>(ui: &mut Ui, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), control_height(ui));
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), controls).inner
}

/// Space for a control that paints itself, with a name for screen readers .
pub fn custom_control(ui: &mut Ui, size: egui::Vec2, sense: Sense, name: &str) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(size, sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), name));

    (rect, response)
}

/// Tells screen readers whether a control is on.
pub fn report_toggled(response: &Response, is_on: bool) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_toggled(is_on.into()));
}

/// The colours of a control that can be on.
pub struct ToggleColours {
    pub fill: Color32,
    pub text: Color32,
}

impl ToggleColours {
    pub fn new(is_on: bool, response: &Response) -> Self {
        if is_on {
            Self { fill: colours().accent_fill, text: colours().accent }
        } else if response.hovered() {
            Self { fill: colours().raised, text: colours().text }
        } else {
            Self { fill: Color32::TRANSPARENT, text: colours().muted }
        }
    }
}
