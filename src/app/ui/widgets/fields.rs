//! Text fields.

use std::convert::Infallible;
use std::fmt::Display;

use bevy_egui::egui::text::CCursorRange;
use bevy_egui::egui::text_edit::TextEditOutput;
use bevy_egui::egui::{
    Align, Area, Context, Event, Frame, Id, Key, Label, Margin, Modifiers, Order, Response, RichText, Stroke,
    StrokeKind, TextEdit, Ui, vec2,
};

use super::{ResponseExt, capitalised, control_height, muted};
use crate::app::ui::style::{ROUNDING, colours};

const ERROR_WIDTH: f32 = 260.0;

/// A line of text, `width` wide in all.
pub fn text_box<'a>(ui: &Ui, text: &'a mut String, width: f32) -> TextEdit<'a> {
    let edit = TextEdit::singleline(text).margin(Margin::symmetric(8, 0)).vertical_align(Align::Center);
    edit.desired_width(width).min_size(vec2(width, control_height(ui)))
}

pub fn select_all(ui: &Ui, mut output: TextEditOutput) {
    output.state.cursor.set_char_range(Some(CCursorRange::select_all(&output.galley)));
    output.state.store(ui.ctx(), output.response.response.id);
}

pub fn move_cursor_to_end(ui: &Ui, mut output: TextEditOutput) {
    output.state.cursor.set_char_range(Some(CCursorRange::one(output.galley.end())));
    output.state.store(ui.ctx(), output.response.response.id);
}

/// Takes the Esc that has just left a field, so that it closes nothing else. Returns whether there was one.
pub fn consume_escape(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
}

/// The text that was typed or pasted in this pass.
pub fn typed_text(ctx: &Context) -> String {
    ctx.input(|input| {
        let texts = input.events.iter().filter_map(|event| match event {
            Event::Text(text) | Event::Paste(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    })
}

fn number_field_id() -> Id {
    Id::new("number field")
}

/// Has a phone offer its number pad for a field.
pub fn ask_for_number_pad(field: &Response) {
    if field.has_focus() || field.hovered() && !field.ctx.text_edit_focused() {
        let pass = field.ctx.cumulative_pass_nr();
        field.ctx.data_mut(|data| data.insert_temp(number_field_id(), pass));
    }
}

/// Whether, in the pass that has just ended, a field for a number had the focus or was about to get it.
#[allow(dead_code, reason = "only a page has a number pad")]
pub fn is_number_field_active(ctx: &Context) -> bool {
    let last_asked = ctx.data(|data| data.get_temp::<u64>(number_field_id()));
    last_asked.is_some_and(|pass| pass + 1 >= ctx.cumulative_pass_nr())
}

/// Outlines a field, and says under it what is wrong. The message lies over what follows, so nothing moves.
pub fn show_field_error(ui: &Ui, field: &Response, message: &str) {
    let outline = Stroke::new(1.0, colours().error);
    ui.painter().rect_stroke(field.rect, ROUNDING, outline, StrokeKind::Inside);
    let is_covered = !ui.memory(|memory| memory.allows_interaction(ui.layer_id()));
    if is_covered || !ui.is_rect_visible(field.rect) {
        return;
    }
    let area = Area::new(field.id.with("error")).order(Order::Tooltip).interactable(false).fade_in(false);
    area.fixed_pos(field.rect.left_bottom() + vec2(0.0, 2.0)).show(ui.ctx(), |ui| {
        ui.set_max_width(ERROR_WIDTH);
        Frame::popup(ui.style()).stroke(outline).inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.add(Label::new(RichText::new(capitalised(message)).size(12.0).color(colours().error)).wrap())
                .announced();
        });
    });
}

fn wrong_field_id(ui: &Ui) -> Id {
    Id::new(("wrong field", ui.layer_id()))
}

/// Whether a [`Field`] that this dialog has shown so far holds a wrong value.
pub fn has_wrong_field(ui: &Ui) -> bool {
    let pass = ui.ctx().cumulative_pass_nr();
    ui.data(|data| data.get_temp(wrong_field_id(ui))) == Some(pass)
}

/// What has been typed into a field, and not yet taken.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    /// The field's value at the time.
    typed_over: String,
    /// It has been refused once, so what is wrong with it is shown.
    is_refused: bool,
    /// The pass in which it was last shown.
    pass: u64,
}

/// A field that shows a value until it is typed in.
pub struct Field<'a> {
    /// For screen readers. Two fields in view that have the same need an [`Field::id`] each.
    name: &'a str,
    value: String,
    width: f32,
    tooltip: &'a str,
    id: Id,
    prefix: Option<String>,
    hint: &'a str,
    align: Align,
    is_number: bool,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str, value: impl ToString, width: f32, tooltip: &'a str) -> Self {
        let id = Id::new(("field", name));
        Self {
            name,
            id,
            value: value.to_string(),
            width,
            tooltip,
            prefix: None,
            hint: "",
            align: Align::Min,
            is_number: false,
        }
    }

    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: Some(prefix.into()), ..self }
    }

    pub fn id(self, id: Id) -> Self {
        Self { id, ..self }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub fn for_number(self) -> Self {
        Self { is_number: true, ..self }
    }

    /// Returns the new text on Enter or on leaving the field, but not on Esc.
    pub fn show(self, ui: &mut Ui) -> Option<String> {
        self.parse(ui, |text| Ok::<_, Infallible>(text.to_owned()))
    }

    /// Returns the new value on Enter or on leaving the field. A wrong one stays in it, with the reason, until it is
    /// mended or Esc drops it.
    pub fn parse<T, E: Display>(self, ui: &mut Ui, parse: impl Fn(&str) -> Result<T, E>) -> Option<T> {
        let id = self.id;
        let pass = ui.ctx().cumulative_pass_nr();
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let draft = ui.data_mut(|data| data.remove_temp::<Draft>(id)).filter(|draft| {
            let is_outdated = draft.is_refused && !has_focus && draft.typed_over != self.value;
            draft.pass + 1 >= pass && !is_outdated
        });
        let was_editing = draft.is_some();
        let mut is_refused = draft.as_ref().is_some_and(|draft| draft.is_refused);
        let mut text = draft.map_or_else(|| self.value.clone(), |draft| draft.text);
        let mut edit = text_box(ui, &mut text, self.width).id(id).horizontal_align(self.align);
        if let Some(prefix) = self.prefix {
            edit = edit.prefix(muted(prefix));
        }
        if !self.hint.is_empty() {
            edit = edit.hint_text(self.hint.to_owned());
        }
        let output = edit.show(ui);
        let response = output.response.response.clone().named(self.name).tooltip(self.tooltip);
        if self.is_number {
            ask_for_number_pad(&response);
        }
        if response.has_focus() && !was_editing {
            select_all(ui, output);
        }
        let is_cancelled = consume_escape(&response);
        let parsed = (text != self.value && !is_cancelled).then(|| parse(&text));
        match parsed {
            Some(Err(error)) => {
                is_refused |= !response.has_focus();
                if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                    response.request_focus();
                }
                if is_refused {
                    show_field_error(ui, &response, &error.to_string());
                }
                let wrong_field = wrong_field_id(ui);
                ui.data_mut(|data| data.insert_temp(wrong_field, pass));
            }
            _ if response.has_focus() => {}
            Some(Ok(value)) => return Some(value),
            None => return None,
        }
        ui.data_mut(|data| data.insert_temp(id, Draft { text, typed_over: self.value, is_refused, pass }));
        None
    }
}
