//! The dialogs: a typed path, a generation to go to, a stamp that does not suit, and the list of keys.

use bevy_egui::egui::{self, Align, Context, Frame, Key, Layout, Modal, RichText, ScrollArea, Ui};

use super::widgets::{self, muted};
use super::{Desk, export, search, share, style, tour};
use crate::app::action::{Action, ValueAction};
use crate::app::editor::PasteChoice;
use crate::app::files::FilePurpose;
use crate::numbers::{parse_count, pluralise, with_commas};

const MOUSE: [(&str, &str); 4] = [
    ("Use the tool", "Left button"),
    ("Pan", "Right or middle drag"),
    ("Zoom", "Wheel or pinch"),
    ("Open", "Drop a file"),
];

pub fn show(ctx: &Context, desk: &mut Desk) {
    if desk.files.prompt.is_some() && !dialog(ctx, "path", 440.0, |ui| typed_path(ui, desk)) {
        desk.files.prompt = None;
    }
    if desk.state.go_to.is_some() && !dialog(ctx, "go to", 360.0, |ui| go_to(ui, desk)) {
        desk.state.go_to = None;
    }
    if desk.exporter.is_open && !dialog(ctx, "export", 740.0, |ui| export::show(ui, desk)) {
        desk.exporter.is_open = false;
    }
    if desk.sharer.is_open && !dialog(ctx, "share", 440.0, |ui| share::dialog(ui, desk)) {
        desk.sharer.is_open = false;
    }
    if desk.editor.paste_conflict.is_some() && !dialog(ctx, "offer", 440.0, |ui| offer(ui, desk)) {
        desk.change(ValueAction::PasteChoice(PasteChoice::Cancel));
    }
    if desk.state.tour.is_some() && !dialog(ctx, "tour", 340.0, |ui| tour::dialog(ui, desk)) {
        desk.state.tour = None;
    }
    if desk.state.asks_to_forget {
        desk.state.asks_to_forget = dialog(ctx, "forget", 360.0, |ui| forget(ui, desk));
    }
    if desk.state.help_open {
        desk.state.help_open = dialog(ctx, "help", 860.0, help);
    }
    // Last, or the key that chooses a command would also reach the dialog that it opens.
    if desk.state.search.is_some() && !dialog(ctx, "search", 480.0, |ui| search::dialog(ui, desk)) {
        desk.state.search = None;
    }
}

/// Returns whether the dialog stays open.
fn dialog(ctx: &Context, name: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(20);
    let modal = Modal::new(egui::Id::new(name)).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.viewport_rect().width() - 64.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        content(ui);
    });
    !modal.should_close()
}

/// The row of buttons that ends a dialog. Says whether the main one was pressed; either closes it.
fn buttons(ui: &mut Ui, main: &str, can_cancel: bool) -> bool {
    let size = egui::vec2(ui.available_width(), widgets::height(ui));
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let pressed = widgets::primary(ui, main, 88.0).clicked();
        if pressed || can_cancel && ui.button(Action::Cancel.info().label).clicked() {
            ui.close();
        }
        pressed
    });
    row.inner
}

/// The field that a dialog opens in, with its text selected. Says whether Enter was pressed there.
fn main_field(ui: &mut Ui, text: &mut String, hint: &'static str) -> bool {
    let output = widgets::text_box(ui, text, ui.available_width()).hint_text(hint).show(ui);
    let field = output.response.response.clone();
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
        widgets::select_all(ui, output);
    }
    entered
}

fn go_to(ui: &mut Ui, desk: &mut Desk) {
    let Some(text) = &mut desk.state.go_to else { return };
    ui.heading("Go to generation");
    let entered = main_field(ui, text, "1000, 1e9, 2^40 or +500");
    let (base, number) =
        text.trim().strip_prefix('+').map_or((0, &text[..]), |more| (desk.grid.status.generation, more));
    let target = parse_count(number).map(|number| number.saturating_add(base));
    let note = match target {
        _ if text.trim().is_empty() => muted("Earlier or later. Changes made on the way are made again."),
        Ok(target) => muted(format!("Generation {}", with_commas(target))),
        Err(error) => RichText::new(error.to_string()).color(style::colours().error),
    };
    ui.label(note.size(12.0));
    if (buttons(ui, "Go", true) || entered)
        && let Ok(target) = target
    {
        desk.change(ValueAction::GoTo(target));
        ui.close();
    }
}

fn typed_path(ui: &mut Ui, desk: &mut Desk) {
    let Some(prompt) = &mut desk.files.prompt else { return };
    let (purpose, opening) = (prompt.purpose, !prompt.purpose.is_saving());
    ui.heading(if opening { "Open a pattern or a picture" } else { "Save as a file" });
    let entered = main_field(
        ui,
        &mut prompt.text,
        if crate::IN_BROWSER { "The name of the download" } else { "Type or paste a path" },
    );

    let path = prompt.path();
    let replaces = !opening && path.as_ref().is_some_and(|path| path.exists());
    let note = match (opening, replaces) {
        (true, _) => muted("Any pattern or picture file. You can also drop one on the window."),
        (_, true) => RichText::new("This file exists, and will be replaced.").color(style::colours().warning),
        _ if matches!(purpose, FilePurpose::Table(_)) => muted("End the name in .csv or .json."),
        _ => muted("End the name in .rle for a pattern, .mc for a vast one, or .png for a picture."),
    };
    ui.label(note.size(12.0));
    let verb = if opening {
        "Open"
    } else if replaces {
        "Replace"
    } else {
        "Save"
    };
    if (buttons(ui, verb, true) || entered)
        && let Some(path) = path
    {
        desk.change(purpose.change(path));
        ui.close();
    }
}

fn forget(ui: &mut Ui, desk: &mut Desk) {
    ui.heading("Forget earlier scenes");
    ui.label(format!(
        "This deletes {} for good. The present one stays.",
        pluralise(desk.store.earlier.len() as u128, "scene")
    ));
    if buttons(ui, "Delete", true) {
        desk.store.forget_earlier();
    }
}

fn offer(ui: &mut Ui, desk: &mut Desk) {
    let Some(offer) = &desk.editor.paste_conflict else { return };
    ui.heading(if offer.has_other_rule { "Another rule" } else { "A large pattern" });
    ui.label(&offer.question);
    let answers: &[_] = match offer.has_other_rule {
        true => &[
            ("Switch the rule", PasteChoice::SwitchRule),
            ("Keep mine", PasteChoice::KeepRule),
            ("Open on its own", PasteChoice::Open),
            ("Cancel", PasteChoice::Cancel),
        ],
        false => &[
            ("Open on its own", PasteChoice::Open),
            ("Place it anyway", PasteChoice::KeepRule),
            ("Cancel", PasteChoice::Cancel),
        ],
    };
    let entered =
        ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    ui.horizontal_wrapped(|ui| {
        for (index, &(label, answer)) in answers.iter().enumerate() {
            if if index == 0 {
                widgets::primary(ui, label, 124.0).clicked() || entered
            } else {
                ui.button(label).clicked()
            } {
                desk.change(ValueAction::PasteChoice(answer));
            }
        }
    });
}

fn help(ui: &mut Ui) {
    ui.heading(Action::Help.info().label);
    let keys = Action::ALL
        .iter()
        .filter_map(|&command| Some((command.info().label, widgets::shortcut(ui.ctx(), command)?)));
    let lines: Vec<_> = keys.chain(MOUSE.map(|(action, how)| (action, how.to_owned()))).collect();
    let count = (ui.available_width() as usize / 260).max(1);
    ScrollArea::vertical().max_height(ui.ctx().viewport_rect().height() - 180.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(40.0, 4.0);
        ui.columns(count, |columns| {
            for (ui, lines) in columns.iter_mut().zip(lines.chunks(lines.len().div_ceil(count))) {
                lines.iter().for_each(|(action, key)| {
                    widgets::row(ui, 22.0, *action, |ui| widgets::key_cap(ui, key))
                });
            }
        });
    });
    buttons(ui, "Close", false);
}
