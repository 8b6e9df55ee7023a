//! Ways to choose one of several values: tabs, segments and menus.

use bevy_egui::egui::accesskit::{HasPopup, Role};
use bevy_egui::egui::{
    Align, Align2, Button, Color32, FocusDirection, Key, LayerId, Layout, Popup, PopupCloseBehavior,
    Response, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetText, vec2,
};
use egui_phosphor::regular as icon;

use super::{ResponseExt, ToggleColours, control_height, custom_control, muted, report_toggled, scrolled};
use crate::app::ui::style::{self, ROUNDING, colours};

/// A value that can be chosen.
#[derive(Clone, Copy)]
pub struct Choice<T> {
    pub value: T,
    pub label: &'static str,
    pub tooltip: &'static str,
}

pub const fn choice<T>(value: T, label: &'static str, tooltip: &'static str) -> Choice<T> {
    Choice { value, label, tooltip }
}

/// A row of labels in one box, of which one may be chosen. Returns each one's response.
pub fn segments<const N: usize>(ui: &mut Ui, labels: [&str; N], chosen: Option<usize>) -> [Response; N] {
    let (frame, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), control_height(ui) + 2.0), Sense::hover());
    ui.painter().rect_filled(frame, ROUNDING + 2, colours().inset);
    let font = style::text(if N > 5 { 12.0 } else { 12.5 });
    let galleys =
        labels.map(|label| ui.painter().layout_no_wrap(label.to_owned(), font.clone(), Color32::PLACEHOLDER));
    let text_width: f32 = galleys.iter().map(|galley| galley.size().x).sum();
    let padding = (frame.width() - 4.0 - text_width) / N as f32;
    let mut inner = ui
        .new_child(UiBuilder::new().max_rect(frame.shrink(2.0)).layout(Layout::left_to_right(Align::Center)));
    inner.spacing_mut().item_spacing.x = 0.0;
    std::array::from_fn(|index| {
        let galley = galleys[index].clone();
        let size = vec2(galley.size().x + padding, frame.height() - 4.0);
        let (rect, response) = custom_control(&mut inner, size, Sense::click(), labels[index]);
        report_toggled(&response, chosen == Some(index));
        let look = ToggleColours::new(chosen == Some(index), &response);
        inner.painter().rect_filled(rect, ROUNDING, look.fill);
        inner.painter().galley(rect.center() - galley.size() / 2.0, galley, look.text);
        response.with_role(Role::RadioButton)
    })
}

/// Shows all the choices side by side, and returns the one that was clicked.
pub fn segmented<T: Copy + PartialEq, const N: usize>(
    ui: &mut Ui,
    current: T,
    choices: [Choice<T>; N],
) -> Option<T> {
    let chosen = choices.iter().position(|choice| choice.value == current);
    let responses = segments(ui, choices.map(|choice| choice.label), chosen);
    let mut clicked = None;
    for (choice, response) in choices.into_iter().zip(responses) {
        if response.tooltip(choice.tooltip).clicked() {
            clicked = Some(choice.value);
        }
    }
    clicked
}

pub fn tab_bar<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, tabs: &[Choice<T>]) {
    let width_of = |ui: &Ui, label: &str| {
        ui.painter().layout_no_wrap(label.to_owned(), style::text(13.0), Color32::WHITE).size().x
    };
    let text_width: f32 = tabs.iter().map(|tab| width_of(ui, tab.label)).sum();
    let padding = (ui.available_width() - text_width) / tabs.len() as f32;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for tab in tabs {
            let size = vec2((width_of(ui, tab.label) + padding).floor(), control_height(ui).max(36.0));
            let (rect, response) = custom_control(ui, size, Sense::click(), tab.label);
            let is_current = tab.value == *current;
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_selected(is_current));
            let colour = if is_current || response.hovered() { colours().text } else { colours().muted };
            let line = if is_current {
                Stroke::new(2.0, colours().accent)
            } else {
                Stroke::new(1.0, colours().raised)
            };
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, tab.label, style::text(13.0), colour);
            ui.painter().hline(rect.x_range(), rect.bottom() - line.width / 2.0, line);
            if response.with_role(Role::Tab).tooltip(tab.tooltip).clicked() {
                *current = tab.value;
            }
        }
    });
}

/// A button that shows what is chosen, and opens a [`menu`]. Screen readers get both the name and the text.
pub fn dropdown_button(ui: &mut Ui, name: &str, text: impl Into<WidgetText>, fill: Color32) -> Response {
    let text = text.into();
    let value = text.text().to_owned();
    let button = Button::new((text, muted(icon::CARET_DOWN).size(11.0))).fill(fill);
    ui.add(button).named(name).with_role(Role::ComboBox).with_value(&value)
}

/// The menu of a button. It stays open until [`Ui::close`], Esc or a click outside.
pub fn menu(opener: &Response, width: f32, content: impl FnOnce(&mut Ui)) {
    // Its background takes clicks, but not the focus.
    let popup = Popup::menu(opener)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .gap(4.0)
        .sense(Sense::CLICK);
    // The button may change its size with what is chosen. The menu stays where it opened.
    let is_opening = opener.clicked();
    let anchor = opener.ctx.data_mut(|data| {
        let anchor = data.get_temp_mut_or(opener.id.with("menu anchor"), opener.rect);
        if is_opening {
            *anchor = opener.rect;
        }
        *anchor
    });
    let is_open = popup.is_open();
    opener.ctx.accesskit_node_builder(opener.id, |node| {
        node.set_has_popup(HasPopup::Menu);
        node.set_expanded(is_open);
    });
    let shown = popup.anchor(anchor).show(|ui| {
        // Tab would otherwise come to the menu only after all that lies behind it.
        let is_opened_by_key = opener.has_focus() && !is_opening;
        if is_opened_by_key && !ui.is_sizing_pass() {
            opener.surrender_focus();
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::Next));
        }
        ui.set_width(width);
        ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        // A menu may gain lines while it is open, and must then grow past the size that it was measured at.
        let height = (ui.ctx().viewport_rect().height() - 48.0).max(64.0);
        scrolled(ui, ScrollArea::vertical().max_height(height).min_scrolled_height(height), content);
    });
    follow_focus(opener, shown.map(|shown| shown.response.layer_id));
}

/// Closes a menu that the keyboard has left, and gives the focus back to the button of one that it has closed.
fn follow_focus(opener: &Response, menu_layer: Option<LayerId>) {
    let ctx = &opener.ctx;
    let id = opener.id.with("menu has focus");
    let focused = ctx.memory(|memory| memory.focused()).and_then(|focused| ctx.read_response(focused));
    let focused_layer = focused.map(|focused| focused.layer_id);
    let had_focus = ctx.data(|data| data.get_temp(id)).unwrap_or(false);
    let is_key =
        ctx.input(|input| [Key::Enter, Key::Space, Key::Escape].iter().any(|&key| input.key_pressed(key)));
    let is_open = Popup::is_id_open(ctx, Popup::default_response_id(opener));
    if had_focus && !is_open && is_key {
        opener.request_focus();
    } else if had_focus && focused_layer.is_some() && focused_layer != menu_layer {
        Popup::close_id(ctx, Popup::default_response_id(opener));
    }
    // A text field takes the focus from the mouse too, and then Enter must go on being a shortcut.
    let is_by_keyboard = had_focus || !ctx.text_edit_focused();
    let has_focus = focused_layer.map_or(had_focus, |layer| Some(layer) == menu_layer && is_by_keyboard);
    ctx.data_mut(|data| data.insert_temp(id, is_open && has_focus));
}

/// A line of a menu, with a note at its right. Choosing it closes the menu.
pub fn menu_entry(ui: &mut Ui, label: &str, note: &str, is_chosen: bool) -> Response {
    let text = RichText::new(label).color(if is_chosen { colours().accent } else { colours().text });
    let response = ui.add(Button::selectable(is_chosen, text).right_text(muted(note))).named(label);
    if response.clicked() {
        ui.close();
    }
    response
}

/// A menu of some values, under a button that shows the current one.
pub struct Dropdown<'a, T> {
    name: &'a str,
    tooltip: &'a str,
    choices: &'a [Choice<T>],
    is_subtle: bool,
}

impl<'a, T: Copy + PartialEq> Dropdown<'a, T> {
    pub fn new(name: &'a str, tooltip: &'a str, choices: &'a [Choice<T>]) -> Self {
        Self { name, tooltip, choices, is_subtle: false }
    }

    /// Small and without a background, to suit a heading.
    pub fn subtle(self) -> Self {
        Self { is_subtle: true, ..self }
    }

    /// Returns the value that was clicked.
    pub fn show(self, ui: &mut Ui, current: T) -> Option<T> {
        let label =
            self.choices.iter().find(|choice| choice.value == current).map_or("", |choice| choice.label);
        let opener = if self.is_subtle {
            dropdown_button(ui, self.name, muted(label).size(12.0), Color32::TRANSPARENT)
        } else {
            dropdown_button(ui, self.name, label, colours().inset)
        };
        let mut clicked = None;
        menu(&opener.tooltip(self.tooltip), 160.0, |ui| {
            for choice in self.choices {
                if menu_entry(ui, choice.label, "", choice.value == current).tooltip(choice.tooltip).clicked()
                {
                    clicked = Some(choice.value);
                }
            }
        });
        clicked
    }
}
