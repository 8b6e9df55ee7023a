//! The Share dialog.

use bevy_egui::egui::{Align, Label, Layout, RichText, Ui, vec2};

use super::widgets::{self, muted};
use super::{Desk, style};
use crate::app::action::{Action, ValueAction};
use crate::numbers::pluralise;
use crate::seed::BaseUrl;

pub fn dialog(ui: &mut Ui, desk: &mut Desk) {
    ui.heading("Share this scene");
    let link = desk.sharer.link(&desk.store);
    match (&link, &desk.sharer.fragment) {
        (Some(link), _) => made(ui, link, desk),
        (_, Some(Err(error))) => {
            let mut text = error.to_string() + ".";
            text[..1].make_ascii_uppercase();
            ui.label(text);
        }
        _ => _ = ui.label(muted("Making the link…")),
    }
    let size = vec2(ui.available_width(), widgets::height(ui));
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        if let Some(link) = link {
            if widgets::primary(ui, "Copy and close", 132.0).clicked() {
                ui.ctx().copy_text(link);
                ui.close();
            }
        } else if desk.sharer.fragment.is_some() && widgets::primary(ui, "Save as a file…", 132.0).clicked()
        {
            desk.send(Action::Save);
            ui.close();
        }
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
}

fn made(ui: &mut Ui, link: &str, desk: &mut Desk) {
    if desk.sharer.copied.replace(link.to_owned()).as_deref() != Some(link) {
        ui.ctx().copy_text(link.to_owned());
    }
    ui.add(
        Label::new(RichText::new(link).color(style::colours().accent))
            .truncate()
            .show_tooltip_when_elided(false),
    );
    let length = pluralise(link.len() as u128, "character");
    ui.label(
        muted(format!("Copied: {length}. The scene is in the link itself, so no server sees it.")).size(12.0),
    );
    if crate::IN_BROWSER {
        return;
    }
    let base = desk.store.settings.link_base.clone();
    let note = match base.is_empty() {
        true => {
            "This link opens when it is pasted into Vivarium. For one that opens in a browser, give the address of a Vivarium page:"
        }
        false => "The page that opens it:",
    };
    ui.label(note);
    let width = ui.available_width();
    let typed = widgets::field(ui, "link base", base, width, "Kept for later links", |edit| {
        edit.hint_text("https://…")
    });
    desk.submit(
        "The address",
        typed.map(|text| text.parse::<BaseUrl>().map(|_| ValueAction::LinkBase(text.trim().to_owned()))),
    );
}
