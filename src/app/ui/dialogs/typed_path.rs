//! The dialog that opens or saves a typed path. In a page it asks for the name of the download.

use std::path::is_separator;

use bevy::prelude::{InMut, Local, ResMut};
use bevy_egui::egui::{RichText, Ui};

use super::{Dialog, MainField, confirm_buttons, modal};
use crate::app::files::{FilePurpose, Files};
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::muted;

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
    let dialog = modal(ui.ctx(), "typed path", 440.0, |ui| {
        ui.heading(if purpose.is_opening() { "Open a pattern or a picture" } else { "Save as a file" });
        let hint = if crate::IN_BROWSER { "The name of the download" } else { "Type or paste a path" };
        let is_entered = MainField { name: "Path", hint, is_suggested }.show(ui, &mut prompt.text);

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
            sender.send_value(purpose.action(path));
            ui.close();
        }
    });
    if dialog == Dialog::Closed {
        files.prompt = None;
    }
}

fn advice(purpose: FilePurpose) -> &'static str {
    match purpose {
        FilePurpose::Open | FilePurpose::Picture => {
            "Any pattern or picture file. You can also drop one on the window."
        }
        FilePurpose::Save | FilePurpose::SaveSelection => {
            "End the name in .rle for a pattern, .mc for a vast one, or .png for a picture."
        }
        FilePurpose::Table(_) => "End the name in .csv or .json.",
        FilePurpose::Export => "The end of the name chooses the format.",
    }
}
