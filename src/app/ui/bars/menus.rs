//! The menu bar.

use bevy_egui::egui::{Align, Button, Label, Layout, RichText, Ui};

use web_time::SystemTime;

use super::bars::{icon_command, menu_item};
use super::widgets::{self, muted};
use super::{Desk, search, style};
use crate::app::action::Action::{self, *};
use crate::app::action::ValueAction;
use crate::numbers::pluralise;

/// Each menu's groups of commands.
const MENUS: [(&str, &[&[Action]]); 5] = [
    ("File", &[&[Open, OpenTyped], &[Save, SaveTyped, Export, Share], &[Quit]]),
    (
        "Edit",
        &[
            &[Undo, Redo],
            &[Cut, Copy, Paste, SelectAll, Clear],
            &[RotateRight, RotateLeft, FlipHorizontal, FlipVertical],
            &[InvertSelection, FillSelection, CropToSelection, SaveSelection, ExportSelection],
            &[Mirror],
        ],
    ),
    (
        "Run",
        &[
            &[PlayPause, Step, PlayBackwards, StepBack, Restart, GoTo],
            &[Faster, Slower],
            &[NewSoup, SendGliders],
        ],
    ),
    (
        "View",
        &[
            &[ZoomIn, ZoomOut, Fit, KeepFitting],
            &[RoundCells, PictureColours, ColourByKind, GridLines, ReduceMotion],
            &[LightInterface, LargerInterface, SmallerInterface, FullScreen],
        ],
    ),
    ("Help", &[&[Search, Help, Tour]]),
];
/// A longer name is cut short in a menu.
const LONGEST_NAME: usize = 22;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal_centered(|ui| {
        if !desk.state.narrow {
            ui.add_space(8.0);
            ui.label(RichText::new("Vivarium").font(style::strong(14.0)));
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        for (title, groups) in MENUS {
            let opener = ui.add(Button::new(muted(title)).frame_when_inactive(false));
            if title == "File" && opener.clicked() {
                desk.store.look_for_earlier();
            }
            widgets::menu(&opener, 264.0, |ui| {
                for (index, group) in groups.iter().filter(|group| group[0].is_available()).enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    group
                        .iter()
                        .filter(|command| command.is_available())
                        .for_each(|&command| menu_item(ui, desk, command));
                }
                if title == "File" {
                    files(ui, desk);
                }
            });
        }
        if desk.state.narrow {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                [Search, Undo].map(|command| icon_command(ui, desk, command, false))
            });
        } else {
            ui.add_space(4.0);
            [Undo, Redo].into_iter().for_each(|command| icon_command(ui, desk, command, false));
            ui.add_space(12.0);
            search::opener(ui, desk, (ui.available_width() - 560.0).clamp(112.0, 320.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| actions(ui, desk));
        }
    });
}

fn actions(ui: &mut Ui, desk: &mut Desk) {
    for command in [Share, Export, Save, Open] {
        if ui.available_width() > 110.0 {
            ui.add_space(8.0);
            // In a layout of its own, or the icon would follow the label.
            let layout = Layout::left_to_right(Align::Center).with_main_justify(true);
            let button = ui
                .allocate_ui_with_layout([94.0, 28.0].into(), layout, |ui| ui.add(widgets::button(command)));
            desk.wire(button.inner, command);
        }
    }
    if ui.available_width() > 80.0 {
        ui.add_space(16.0);
        let room = [ui.available_width() - 12.0, 28.0].into();
        ui.allocate_ui_with_layout(room, *ui.layout(), |ui| {
            ui.add(Label::new(muted(&desk.grid.title.name)).truncate())
        });
    }
}

/// Recent files, and the scenes that were put aside.
fn files(ui: &mut Ui, desk: &mut Desk) {
    let recent = desk.store.settings.recent.iter().map(|path| {
        (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), String::new(), path)
    });
    let earlier = desk.store.earlier.iter().map(|scene| (scene.name.clone(), age(scene.saved), &scene.path));
    let mut chosen = None;
    for (heading, entries) in
        [("Recent files", Vec::from_iter(recent)), ("Earlier scenes", Vec::from_iter(earlier))]
    {
        if !entries.is_empty() {
            ui.separator();
            ui.label(muted(heading).size(11.0));
        }
        for (name, note, path) in entries {
            let longest = if note.is_empty() { LONGEST_NAME + 12 } else { LONGEST_NAME };
            let name =
                String::from_iter(name.chars().take(longest).chain(name.chars().nth(longest).map(|_| '…')));
            chosen = chosen
                .or(widgets::choice(ui, &name, &note, false, &path.to_string_lossy()).then(|| path.clone()));
        }
    }
    desk.change(chosen.map(ValueAction::Open));
    if !desk.store.earlier.is_empty() {
        menu_item(ui, desk, ForgetEarlier);
    }
}

fn age(time: SystemTime) -> String {
    let minutes = u128::from(time.elapsed().unwrap_or_default().as_secs() / 60);
    match minutes {
        0 => "just now".to_owned(),
        1..60 => format!("{minutes} min ago"),
        60..1440 => format!("{} ago", pluralise(minutes / 60, "hour")),
        _ => format!("{} ago", pluralise(minutes / 1440, "day")),
    }
}
