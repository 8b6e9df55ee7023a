//! The list of keys.

use bevy::prelude::{InMut, ResMut};
use bevy_egui::egui::{ScrollArea, Ui, vec2};

use super::{Dialog, OpenDialogs, modal};
use crate::app::action::Action;
use crate::app::ui::widgets;

const MOUSE: [(&str, &str); 4] = [
    ("Use the tool", "Left button"),
    ("Pan", "Right or middle drag"),
    ("Zoom", "Wheel or pinch"),
    ("Open", "Drop a file"),
];

pub fn show(InMut(ui): InMut<Ui>, mut open: ResMut<OpenDialogs>) {
    if open.help {
        open.help = modal(ui.ctx(), "Keys and mouse", 860.0, show_content) == Dialog::StaysOpen;
    }
}

fn show_content(ui: &mut Ui) {
    ui.heading(Action::Help.info().label);
    let keys = Action::ALL
        .iter()
        .filter_map(|&action| Some((action.info().label, widgets::shortcut_text(ui.ctx(), action)?)));
    let lines = Vec::from_iter(keys.chain(MOUSE.map(|(label, gesture)| (label, gesture.to_owned()))));
    let column_count = (ui.available_width() as usize / 260).max(1);
    ScrollArea::vertical().max_height(ui.ctx().viewport_rect().height() - 180.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(40.0, 4.0);
        ui.columns(column_count, |columns| {
            for (ui, lines) in columns.iter_mut().zip(lines.chunks(lines.len().div_ceil(column_count))) {
                for (label, key) in lines {
                    widgets::row_of_height(ui, 22.0, *label, |ui| widgets::key_cap(ui, key));
                }
            }
        });
    });
    if widgets::right_aligned_row(ui, |ui| widgets::primary_button(ui, "Close", 88.0)).clicked() {
        ui.close();
    }
}
