//! The Share dialog.

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::{Label, RichText, Ui};

use super::{Dialog, modal};
use crate::app::action::{Action, ValueAction};
use crate::app::clipboard::Clipboard;
use crate::app::preferences::UserPreferences;
use crate::app::share::ShareLink;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, Field, muted};
use crate::numbers::pluralise;
use crate::seed::BaseUrl;

/// `copied` is the link that the open dialog has sent to the clipboard.
pub fn show(
    InMut(ui): InMut<Ui>,
    mut share: ResMut<ShareLink>,
    preferences: Res<UserPreferences>,
    mut clipboard: ResMut<Clipboard>,
    mut sender: Sender,
    mut copied: Local<Option<String>>,
) {
    if !share.is_open {
        *copied = None;
        return;
    }
    let link = share.link(&preferences);
    if link != *copied {
        if let Some(link) = &link {
            clipboard.copy(link.clone(), None);
        }
        *copied = link.clone();
    }
    let error = share.fragment.as_ref().and_then(|fragment| fragment.as_ref().err());
    let dialog = modal(ui.ctx(), "Share", 440.0, |ui| {
        ui.heading("Share this scene");
        if let Some(link) = &link {
            show_link(ui, link, clipboard.is_confirmed(link));
            if !crate::IN_BROWSER {
                base_field(ui, &preferences.link_base, &mut sender);
            }
        } else if let Some(error) = error {
            ui.label(widgets::capitalised(&format!("{error}.")));
        } else {
            ui.label(muted("Making the link…"));
        }
        widgets::right_aligned_row(ui, |ui| {
            if let Some(link) = link {
                let button = |ui: &mut Ui| widgets::primary_button(ui, "Copy and close", 132.0);
                if ui.add_enabled(!widgets::has_wrong_field(ui), button).clicked() {
                    clipboard.copy(link, Some("Copied the link".to_owned()));
                    ui.close();
                }
            } else if error.is_some() && widgets::primary_button(ui, "Save as a file…", 132.0).clicked() {
                sender.send(Action::Save);
                ui.close();
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
        });
    });
    if dialog == Dialog::Closed {
        share.is_open = false;
    }
}

fn show_link(ui: &mut Ui, link: &str, is_copied: bool) {
    let text = RichText::new(link).color(colours().accent);
    ui.add(Label::new(text).truncate().show_tooltip_when_elided(false));
    let length = pluralise(link.len() as u128, "character");
    let state = if is_copied { "Copied: " } else { "" };
    ui.label(
        muted(format!("{state}{length}. The scene is in the link itself, so no server sees it.")).size(12.0),
    );
}

fn base_field(ui: &mut Ui, base: &str, sender: &mut Sender) {
    ui.label(if base.is_empty() {
        "This link opens when it is pasted into Vivarium. For one that opens in a browser, give the address of a \
         Vivarium page:"
    } else {
        "The page that opens it:"
    });
    let field =
        Field::new("Page address", base, ui.available_width(), "Kept for later links").hint("https://…");
    let base = field.parse(ui, |text| text.parse::<BaseUrl>().map(|_| text.trim().to_owned()));
    sender.send_value(base.map(ValueAction::LinkBase));
}
