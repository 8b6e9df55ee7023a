//! Text fields.

use bevy_egui::egui::text::CCursorRange;
use bevy_egui::egui::text_edit::TextEditOutput;
use bevy_egui::egui::{Align, Context, Event, Id, Key, Margin, Modifiers, Response, TextEdit, Ui, vec2};

use super::{ResponseExt, control_height, muted};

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

/// A field that shows a value until it is typed in.
pub struct Field<'a> {
    /// For screen readers. No two fields in view have the same.
    name: &'a str,
    value: String,
    width: f32,
    tooltip: &'a str,
    prefix: Option<String>,
    hint: &'a str,
    align: Align,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str, value: impl ToString, width: f32, tooltip: &'a str) -> Self {
        Self { name, value: value.to_string(), width, tooltip, prefix: None, hint: "", align: Align::Min }
    }

    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: Some(prefix.into()), ..self }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Returns the new text on Enter or on leaving the field, but not on Esc.
    pub fn show(self, ui: &mut Ui) -> Option<String> {
        let id = Id::new(("field", self.name));
        let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
        let was_editing = draft.is_some();
        let mut text = draft.unwrap_or_else(|| self.value.clone());
        let mut edit = text_box(ui, &mut text, self.width).id(id).horizontal_align(self.align);
        if let Some(prefix) = self.prefix {
            edit = edit.prefix(muted(prefix));
        }
        if !self.hint.is_empty() {
            edit = edit.hint_text(self.hint.to_owned());
        }
        let output = edit.show(ui);
        let response = output.response.response.clone().named(self.name).tooltip(self.tooltip);
        if response.has_focus() {
            if !was_editing {
                select_all(ui, output);
            }
            ui.data_mut(|data| data.insert_temp(id, text));
            return None;
        }
        let is_cancelled = consume_escape(&response);
        (was_editing && !is_cancelled && text != self.value).then_some(text)
    }
}
