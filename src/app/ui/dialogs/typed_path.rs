//! The dialog that opens or saves a typed path. In a page it asks for the name of the download.

use std::path::is_separator;

use bevy::prelude::{InMut, Local, ResMut};
use bevy_egui::egui::{RichText, Ui};

use super::{Dialog, MainField, confirm_buttons, modal};
use crate::app::files::{FilePurpose, Files, PathPrompt};
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, Dropdown, choice, muted};

/// `is_suggested` is whether the dialog opened with a file's name, as against nothing or a folder to add to.
pub fn show(
    InMut(ui): InMut<Ui>,
    mut files: ResMut<Files>,
    mut sender: Sender,
    mut is_suggested: Local<Option<bool>>,
) {
    let Some(prompt) = &mut files.prompt else {
        *is_suggested = None;
        return;
    };
    let is_suggested = *is_suggested.get_or_insert(prompt.text.ends_with(|last| !is_separator(last)));
    let purpose = prompt.purpose;
    let dialog = modal(ui.ctx(), "Typed path", 440.0, |ui| {
        ui.heading(if purpose.is_opening() { "Open a pattern or a picture" } else { "Save as a file" });
        let hint = if crate::IN_BROWSER { "The name of the download" } else { "Type or paste a path" };
        let before = prompt.text.clone();
        let (field, is_entered) = MainField { name: "Path", hint, is_suggested }.show(ui, &mut prompt.text);
        if prompt.text != before {
            prompt.error = None;
        }
        if let Some(error) = &prompt.error {
            widgets::show_field_error(ui, &field, error);
        }
        if purpose.is_saving() {
            format_row(ui, prompt);
        }

        let path = prompt.path();
        let replaces = !purpose.is_opening() && path.as_ref().is_some_and(|path| path.is_file());
        let note = if replaces {
            RichText::new("This file exists, and will be replaced.").color(colours().warning)
        } else {
            muted(advice(purpose))
        };
        ui.label(note.size(12.0));
        let verb = match (purpose.is_opening(), replaces) {
            (true, _) => "Open",
            (false, true) => "Replace",
            (false, false) => "Save",
        };
        let is_confirmed = confirm_buttons(ui, verb, path.is_some()) || is_entered;
        if is_confirmed && let Some(path) = path {
            prompt.error = purpose.check(&path).err();
            if prompt.error.is_none() {
                sender.send_value(purpose.action(path));
                ui.close();
            }
        }
    });
    if dialog == Dialog::Closed {
        files.prompt = None;
    }
}

fn format_row(ui: &mut Ui, prompt: &mut PathPrompt) {
    let filters = prompt.purpose.filters().iter();
    let formats = Vec::from_iter(
        filters.map(|filter| choice(filter.extensions[0], filter.name, "Save in this format")),
    );
    let dropdown = Dropdown::new("Format", "A name without an extension gets this one's", &formats);
    if let Some(format) = widgets::row(ui, "Format", |ui| dropdown.show(ui, prompt.shown_format())) {
        prompt.set_format(format);
    }
}

fn advice(purpose: FilePurpose) -> &'static str {
    match purpose {
        FilePurpose::Open | FilePurpose::Picture => {
            "Any pattern or picture file. You can also drop one on the window."
        }
        FilePurpose::Save | FilePurpose::SaveSelection => {
            "RLE keeps the whole scene, and Macrocell suits a vast one."
        }
        FilePurpose::Table(_) => "A spreadsheet opens CSV.",
        FilePurpose::Export | FilePurpose::Comparison => "The end of the name chooses the format.",
    }
}
