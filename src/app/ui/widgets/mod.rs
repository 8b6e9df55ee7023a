//! The controls that the panel is built from.

use std::ops::RangeInclusive;

use bevy_egui::egui::{
    self, Align, Align2, Button, Color32, EventFilter, Frame, Key, Layout, Margin, Popup, PopupCloseBehavior,
    Rect, Response, RichText, Sense, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use egui_phosphor::regular as icon;

use super::style::{self, ROUNDING, colours};
use crate::app::action::Action;

/// The height of a control.
pub fn height(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(colours().muted)
}

/// A command's first shortcut, as it is written.
pub fn shortcut(ctx: &egui::Context, command: Action) -> Option<String> {
    let shortcut = command.shortcuts().first()?;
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
    let (rect, _) = ui.allocate_exact_size(vec2((galley.size().x + 12.0).max(20.0), 20.0), Sense::hover());
    ui.painter().rect(rect, 4, colours().well, Stroke::new(1.0, colours().hovered), StrokeKind::Inside);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colours().muted);
}

/// Adds a tooltip, with the shortcuts of `commands`.
pub fn tip(response: Response, text: &str, commands: &[Action]) -> Response {
    response.on_hover_ui(|ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        let keys: Vec<_> = commands.iter().filter_map(|&command| shortcut(ui.ctx(), command)).collect();
        if keys.is_empty() {
            ui.label(text);
        } else {
            ui.horizontal(|ui| {
                ui.label(text);
                keys.iter().for_each(|key| key_cap(ui, key));
            });
        }
    })
}

/// A part of the panel under a heading. `aside` adds what stands at the heading's right.
pub fn section<T>(
    ui: &mut Ui,
    state: &mut T,
    title: &str,
    aside: impl FnOnce(&mut Ui, &mut T),
    body: impl FnOnce(&mut Ui, &mut T),
) {
    let margin = Margin { left: 16, right: 16, top: 8, bottom: 12 };
    let frame = Frame::new().inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        let title = RichText::new(title.to_uppercase())
            .font(style::strong(11.0))
            .color(colours().muted)
            .extra_letter_spacing(0.6);
        row(ui, height(ui) - 4.0, title, |ui| {
            ui.spacing_mut().interact_size.y -= 4.0;
            aside(ui, state);
        });
        body(ui, state);
    });
    let rect = frame.response.rect;
    ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, colours().raised));
}

/// A label at the left, and controls laid out from the right.
pub fn row<R>(
    ui: &mut Ui,
    height: f32,
    label: impl Into<egui::WidgetText>,
    controls: impl FnOnce(&mut Ui) -> R,
) -> R {
    let inner = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), height),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.label(label);
            ui.with_layout(Layout::right_to_left(Align::Center), controls).inner
        },
    );
    inner.inner
}

/// Space for a control that paints itself, with a name for screen readers and a ring for the keyboard's focus.
pub fn control(ui: &mut Ui, size: egui::Vec2, sense: Sense, name: &str) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(size, sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if response.has_focus() {
        ui.painter().rect_stroke(rect, ROUNDING, Stroke::new(1.0, colours().accent), StrokeKind::Outside);
    }
    (rect, response)
}

/// The fill and the ink of a control that can be on.
fn fill_and_ink(on: bool, response: &Response) -> (Color32, Color32) {
    match (on, response.hovered()) {
        (true, _) => (colours().accent_wash, colours().accent),
        (false, true) => (colours().raised, colours().text),
        (false, false) => (Color32::TRANSPARENT, colours().muted),
    }
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, on: bool) -> Response {
    text_button(ui, icon, 19.0, name, on)
}

/// A square button with a sign or a short text of some size.
pub fn text_button(ui: &mut Ui, text: &str, size: f32, name: &str, on: bool) -> Response {
    let (rect, response) = control(ui, egui::Vec2::splat(height(ui).max(36.0)), Sense::click(), name);
    let (fill, ink) = fill_and_ink(on, &response);
    ui.painter().rect_filled(rect, 8, fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, style::text(size), ink);
    response
}

/// A button with a command's icon and label.
pub fn button(command: Action) -> Button<'static> {
    let about = command.info();
    Button::new((RichText::new(about.icon).size(15.0), about.label)).gap(6.0)
}

/// The button that does what its place is for.
pub fn primary(ui: &mut Ui, label: &str, width: f32) -> Response {
    let (rect, response) = control(ui, vec2(width, height(ui)), Sense::click(), label);
    ui.painter().rect_filled(rect, ROUNDING, accent_for(&response));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, label, style::strong(13.0), colours().well);
    response
}

pub fn accent_for(response: &Response) -> Color32 {
    if response.hovered() { colours().accent.lerp_to_gamma(colours().text, 0.35) } else { colours().accent }
}

/// A labelled slider over whole numbers. Returns the value that it was moved to.
pub fn slider(
    ui: &mut Ui,
    (label, shown): (&str, String),
    value: u32,
    range: RangeInclusive<u32>,
    (tooltip, commands): (&str, &[Action]),
) -> Option<u32> {
    const KNOB: f32 = 7.0;
    row(ui, 16.0, label, |ui| ui.label(RichText::new(shown).font(style::strong(13.0))));
    let (rect, response) =
        control(ui, vec2(ui.available_width(), height(ui) - 10.0), Sense::click_and_drag(), label);
    let (track, values) = (rect.x_range().shrink(KNOB), *range.start() as f32..=*range.end() as f32);
    let mut wanted =
        response.interact_pointer_pos().map_or(value as f32, |at| egui::remap(at.x, track, values.clone()));
    if response.has_focus() {
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(
                response.id,
                EventFilter { horizontal_arrows: true, ..Default::default() },
            )
        });
        wanted += ui.input(|input| {
            input.num_presses(Key::ArrowRight) as f32 - input.num_presses(Key::ArrowLeft) as f32
        });
    }
    let wanted = (wanted.round() as u32).clamp(*range.start(), *range.end());

    let knob = pos2(egui::remap(wanted as f32, values, track), rect.center().y);
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width(), 4.0));
    ui.painter().rect_filled(rail, 2, colours().hovered);
    ui.painter().rect_filled(rail.with_max_x(knob.x), 2, colours().accent);
    if response.hovered() || response.dragged() {
        ui.painter().circle_filled(knob, KNOB + 4.0, colours().accent.gamma_multiply(0.18));
    }
    ui.painter().circle_filled(knob, KNOB, colours().text);
    tip(response, tooltip, commands);
    (wanted != value).then_some(wanted)
}

/// A row of choices in one well. Returns each one's response.
pub fn segments<const N: usize>(ui: &mut Ui, labels: [&str; N], chosen: usize) -> [Response; N] {
    let (well, _) = ui.allocate_exact_size(vec2(ui.available_width(), height(ui) + 2.0), Sense::hover());
    ui.painter().rect_filled(well, ROUNDING + 2, colours().well);
    let galleys = labels.map(|label| {
        ui.painter().layout_no_wrap(
            label.to_owned(),
            style::text(if N > 5 { 12.0 } else { 12.5 }),
            Color32::PLACEHOLDER,
        )
    });
    let padding = (well.width() - 4.0 - galleys.iter().map(|galley| galley.size().x).sum::<f32>()) / N as f32;
    let mut inner = ui.new_child(
        egui::UiBuilder::new().max_rect(well.shrink(2.0)).layout(Layout::left_to_right(Align::Center)),
    );
    inner.spacing_mut().item_spacing.x = 0.0;
    std::array::from_fn(|index| {
        let galley = galleys[index].clone();
        let (rect, response) = control(
            &mut inner,
            vec2(galley.size().x + padding, well.height() - 4.0),
            Sense::click(),
            labels[index],
        );
        let (fill, ink) = fill_and_ink(index == chosen, &response);
        inner.painter().rect_filled(rect, ROUNDING, fill);
        inner.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
        response
    })
}

pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, tabs: &[(T, &str, &str)]) {
    let width_of = |ui: &Ui, label: &str| {
        ui.painter().layout_no_wrap(label.to_owned(), style::text(13.0), Color32::WHITE).size().x
    };
    let padding =
        (ui.available_width() - tabs.iter().map(|tab| width_of(ui, tab.1)).sum::<f32>()) / tabs.len() as f32;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &(tab, label, tooltip) in tabs {
            let size = vec2((width_of(ui, label) + padding).floor(), height(ui).max(36.0));
            let (rect, response) = control(ui, size, Sense::click(), label);
            let ink = if tab == *current || response.hovered() { colours().text } else { colours().muted };
            let line = if tab == *current {
                Stroke::new(2.0, colours().accent)
            } else {
                Stroke::new(1.0, colours().raised)
            };
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, label, style::text(13.0), ink);
            ui.painter().hline(rect.x_range(), rect.bottom() - line.width / 2.0, line);
            if tip(response, tooltip, &[]).clicked() {
                *current = tab;
            }
        }
    });
}

/// A labelled switch.
pub fn switch(ui: &mut Ui, label: &str, on: bool) -> Response {
    let (rect, response) = control(ui, vec2(ui.available_width(), height(ui)), Sense::click(), label);
    let track = Align2::RIGHT_CENTER.anchor_size(rect.right_center(), vec2(34.0, 18.0));
    let along = ui.ctx().animate_bool(response.id, on);
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, style::text(13.0), colours().text);
    ui.painter().rect_filled(track, 9, colours().hovered.lerp_to_gamma(colours().accent, along));
    ui.painter().circle_filled(
        track.left_center() + vec2(9.0 + 16.0 * along, 0.0),
        6.5,
        colours().text.lerp_to_gamma(colours().well, along),
    );
    response
}

/// A line of text in a well, `width` wide in all.
pub fn text_box<'a>(ui: &Ui, text: &'a mut String, width: f32) -> TextEdit<'a> {
    let edit = TextEdit::singleline(text).margin(Margin::symmetric(8, 0)).vertical_align(Align::Center);
    edit.desired_width(width).min_size(vec2(width, height(ui)))
}

pub fn select_all(ui: &Ui, mut output: egui::text_edit::TextEditOutput) {
    output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
    output.state.store(ui.ctx(), output.response.response.id);
}

/// A field that shows `value` until it is typed in. Returns the new text on Enter or on leaving it, but not on Esc.
pub fn field(
    ui: &mut Ui,
    name: &str,
    value: String,
    width: f32,
    tooltip: &str,
    dress: impl FnOnce(TextEdit) -> TextEdit,
) -> Option<String> {
    let id = egui::Id::new(name);
    let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let mut text = draft.clone().unwrap_or(value.clone());
    let output = dress(text_box(ui, &mut text, width).id(id)).show(ui);
    let response = output.response.response.clone();
    if response.has_focus() {
        if draft.is_none() {
            select_all(ui, output);
        }
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let left = !tip(response, tooltip, &[]).has_focus() && draft.is_some();
    (left && text != value && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// A button that shows a choice and opens the others.
pub fn dropdown(ui: &mut Ui, text: impl Into<egui::WidgetText>, fill: Color32) -> Response {
    ui.add(Button::new((text.into(), muted(icon::CARET_DOWN).size(11.0))).fill(fill))
}

/// The menu of a button. It stays open until [`Ui::close`], Esc or a click outside.
pub fn menu(opener: &Response, width: f32, content: impl FnOnce(&mut Ui)) {
    Popup::menu(opener).close_behavior(PopupCloseBehavior::CloseOnClickOutside).gap(4.0).show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        egui::ScrollArea::vertical().max_height(ui.ctx().viewport_rect().height() - 48.0).show(ui, content);
    });
}

/// A line of a menu, with a note at its right. Choosing it closes the menu.
pub fn choice(ui: &mut Ui, label: &str, note: &str, chosen: bool, tooltip: &str) -> bool {
    let label = RichText::new(label).color(if chosen { colours().accent } else { colours().text });
    let clicked =
        tip(ui.add(Button::selectable(chosen, label).right_text(muted(note))), tooltip, &[]).clicked();
    if clicked {
        ui.close();
    }
    clicked
}

/// One of some values, each with its label and tooltip, from a menu. A `quiet` one suits a heading.
pub fn picker<T: Copy + PartialEq>(
    ui: &mut Ui,
    current: T,
    all: &[(T, &str, &str)],
    tooltip: &str,
    quiet: bool,
) -> Option<T> {
    let name = all.iter().find(|(value, ..)| *value == current).map_or("", |(_, name, _)| name);
    let opener = if quiet {
        dropdown(ui, muted(name).size(12.0), Color32::TRANSPARENT)
    } else {
        dropdown(ui, name, colours().well)
    };
    let mut chosen = None;
    menu(&tip(opener, tooltip, &[]), 160.0, |ui| {
        for &(value, name, tooltip) in all {
            chosen = chosen.or(choice(ui, name, "", value == current, tooltip).then_some(value));
        }
    });
    chosen
}

/// Likewise, with all of them in view.
pub fn choices<T: Copy + PartialEq, const N: usize>(
    ui: &mut Ui,
    current: T,
    all: [(T, &str, &str); N],
) -> Option<T> {
    let responses = segments(
        ui,
        all.map(|(_, name, _)| name),
        all.iter().position(|(value, ..)| *value == current).unwrap_or(N),
    );
    let clicked = all
        .into_iter()
        .zip(responses)
        .filter(|((.., tooltip), response)| tip(response.clone(), tooltip, &[]).clicked());
    clicked.last().map(|((value, ..), _)| value)
}
