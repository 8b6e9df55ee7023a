//! The menu bar, the tool bar and the status bar.

use bevy_egui::egui::{Align, Button, Label, Layout, RichText, Ui};

use super::widgets::{self, muted};
use super::{Desk, style};
use crate::app::command::Command::{self, *};
use crate::app::speed::rate;
use crate::app::tools::Tool;
use crate::life::Engine;
use crate::numbers::{brief, grouped};
use crate::paint::CellShape;

/// Each menu's groups of commands.
const MENUS: [(&str, &[&[Command]]); 4] = [
    ("File", &[&[Open, OpenTyped, Paste], &[Save, SaveTyped, Export], &[Quit]]),
    ("Run", &[&[PlayPause, Step, Restart, GoTo], &[Faster, Slower], &[NewSoup, SendGliders, Clear]]),
    ("View", &[&[ZoomIn, ZoomOut, Fit, KeepFitting], &[RoundCells, PictureColours, GridLines, Calm]]),
    ("Help", &[&[Help]]),
];

pub fn menus(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal_centered(|ui| {
        ui.add_space(8.0);
        ui.label(RichText::new("Vivarium").font(style::strong(14.0)));
        ui.spacing_mut().item_spacing.x = 0.0;
        for (title, groups) in MENUS {
            let opener = ui.add(Button::new(muted(title)).frame_when_inactive(false));
            widgets::menu(&opener, 240.0, |ui| {
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|&command| menu_item(ui, desk, command));
                }
            });
        }
        if !desk.state.narrow {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for command in [Export, Save, Open] {
                    ui.add_space(8.0);
                    // In a layout of its own, or the icon would follow the label.
                    let button = ui.allocate_ui_with_layout(
                        [88.0, 28.0].into(),
                        Layout::left_to_right(Align::Center).with_main_justify(true),
                        |ui| ui.add(widgets::button(command)),
                    );
                    desk.wire(button.inner, command);
                }
                ui.add_space(16.0);
                ui.add(Label::new(muted(&desk.grid.name)).truncate());
            });
        }
    });
}

fn is_on(desk: &Desk, command: Command) -> bool {
    match command {
        RoundCells => desk.look.theme.shape == CellShape::Round,
        PictureColours => desk.look.picture_colours,
        GridLines => desk.look.grid_lines,
        Calm => desk.look.calm,
        KeepFitting => desk.viewer.keeps_fitting,
        _ => false,
    }
}

pub fn switch(ui: &mut Ui, desk: &mut Desk, command: Command) {
    desk.wire(widgets::switch(ui, command.about().label, is_on(desk, command)), command);
}

pub fn menu_item(ui: &mut Ui, desk: &mut Desk, command: Command) {
    let shortcut = muted(widgets::shortcut(ui.ctx(), command).unwrap_or_default());
    let response =
        ui.add(widgets::button(command).gap(10.0).right_text(shortcut).selected(is_on(desk, command)));
    if response.clicked() {
        ui.close();
    }
    desk.wire(response, command);
}

pub fn icon_command(ui: &mut Ui, desk: &mut Desk, command: Command, on: bool) {
    let about = command.about();
    desk.wire(widgets::icon_button(ui, about.icon, about.label, on), command);
}

/// A column, or in a narrow window a row.
pub fn tools(ui: &mut Ui, desk: &mut Desk) {
    let (forwards, backwards) = match desk.state.narrow {
        true => (Layout::left_to_right(Align::Center), Layout::right_to_left(Align::Center)),
        false => (Layout::top_down(Align::Center), Layout::bottom_up(Align::Center)),
    };
    let end = if desk.state.narrow { 0.0 } else { 8.0 };
    ui.spacing_mut().item_spacing = [4.0; 2].into();
    ui.with_layout(forwards, |ui| {
        ui.add_space(end);
        for (tool, command) in Tool::ALL {
            icon_command(ui, desk, command, desk.tools.tool == tool);
        }
        icon_command(ui, desk, Clear, false);
        ui.with_layout(backwards, |ui| {
            ui.add_space(end);
            [ZoomOut, ZoomIn, Fit].into_iter().for_each(|command| icon_command(ui, desk, command, false));
            if !desk.state.narrow && desk.grid.status.topology.is_none() {
                icon_command(ui, desk, KeepFitting, desk.viewer.keeps_fitting);
            }
        });
    });
}

pub fn status(ui: &mut Ui, desk: &mut Desk) {
    let small = |text: String| muted(text).size(12.0);
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_centered(|ui| {
        ui.label(small("Population".to_owned()));
        ui.label(
            RichText::new(brief(desk.grid.status.population, if desk.state.narrow { 7 } else { 15 }))
                .font(style::strong(12.0)),
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            let speed = match (desk.playback.playing, desk.playback.reached) {
                (false, _) if desk.playback.journey.is_some() => "Running".to_owned(),
                (false, _) => "Paused".to_owned(),
                (true, None) => "Running".to_owned(),
                (true, Some(reached)) => format!("{} gen/s", rate(reached)),
            };
            widgets::tip(ui.label(small(speed)), "The speed really reached", &[]);
            let engine = match desk.grid.status.engine {
                Engine::Dense => ("Dense", "The engine at work: every cell, in every generation"),
                Engine::Tiles => ("Tiles", "The engine at work: only where something happens"),
                Engine::HashLife => ("HashLife", "The engine at work: it remembers whatever repeats"),
            };
            widgets::tip(ui.label(small(engine.0.to_owned())), engine.1, &[]);
            if !desk.state.narrow {
                let zoom = desk.viewer.zoom();
                ui.label(small(if zoom > 0.99 {
                    format!("{} px per cell", rate(zoom))
                } else {
                    format!("{} cells per px", rate(zoom.recip()))
                }));
                if let Some([x, y]) = desk.state.hovered.filter(|at| {
                    ui.available_width()
                        > 90.0
                            + 20.0
                                * at.iter().map(|c| c.unsigned_abs().max(1).ilog10()).max().unwrap_or(0)
                                    as f32
                }) {
                    ui.label(small(format!("x {}  y {}", grouped(x), grouped(y)).replace('-', "−")));
                }
            }
        });
    });
}
