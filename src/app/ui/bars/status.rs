//! Controls that send a command, and the status bar.

use bevy_egui::egui::{Align, Label, Layout, RichText, Sense, Ui};

use super::widgets::{self, muted};
use super::{Desk, Tab, style};
use crate::app::action::Action::{self, *};
use crate::app::editor::{self, Tool};
use crate::app::speed::rate;
use crate::life::Engine;
use crate::numbers::{abbreviate, with_commas};
use crate::paint::CellShape;

fn is_on(desk: &Desk, command: Action) -> bool {
    match command {
        RoundCells => desk.look.theme.shape == CellShape::Round,
        PictureColours => desk.look.picture_colours,
        GridLines => desk.look.grid_lines,
        ColourByKind => desk.sight.overlay,
        ReduceMotion => desk.look.reduce_motion,
        LightInterface => desk.look.light_interface,
        Mirror => desk.editor.mirror != editor::Mirror::None,
        KeepFitting => desk.viewer.keeps_fitting,
        _ => false,
    }
}

fn is_possible(desk: &Desk, command: Action) -> bool {
    match command {
        Undo => desk.grid.status.can_undo,
        Redo => desk.grid.status.can_redo,
        _ if command.is_transform() && desk.editor.tool == Tool::Stamp => true,
        _ => !command.needs_selection() || desk.editor.selection.is_some(),
    }
}

pub fn switch(ui: &mut Ui, desk: &mut Desk, command: Action) {
    desk.wire(widgets::switch(ui, command.info().label, is_on(desk, command)), command);
}

pub fn menu_item(ui: &mut Ui, desk: &mut Desk, command: Action) {
    let shortcut = muted(widgets::shortcut(ui.ctx(), command).unwrap_or_default());
    let response = ui.add_enabled(
        is_possible(desk, command),
        widgets::button(command).gap(10.0).right_text(shortcut).selected(is_on(desk, command)),
    );
    if response.clicked() {
        ui.close();
    }
    desk.wire(response, command);
}

pub fn icon_command(ui: &mut Ui, desk: &mut Desk, command: Action, on: bool) {
    let about = command.info();
    let button = |ui: &mut Ui| widgets::icon_button(ui, about.icon, about.label, on);
    desk.wire(ui.add_enabled(is_possible(desk, command), button), command);
}

pub fn status(ui: &mut Ui, desk: &mut Desk) {
    let small = |text: String| muted(text).size(12.0);
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_centered(|ui| {
        ui.label(small("Population".to_owned()));
        ui.label(
            RichText::new(abbreviate(desk.grid.status.population, if desk.state.narrow { 7 } else { 15 }))
                .font(style::strong(12.0)),
        );
        ui.add_space(if desk.state.narrow { 0.0 } else { 16.0 });
        let headline =
            ui.add(Label::new(small(desk.analyst.summary(&desk.grid))).truncate().sense(Sense::click()));
        if widgets::tip(headline, "Click for the Analyse tab", &[]).clicked() {
            (desk.state.tab, desk.state.sheet_open) = (Tab::Analyse, true);
        }
        if ui.available_width() < 130.0 {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            let speed = match (desk.playback.playing, desk.playback.reached) {
                (false, _) => "Paused".to_owned(),
                (true, None) => "Running".to_owned(),
                (true, Some(reached)) => {
                    format!("{}{} gen/s", if desk.playback.backwards { "−" } else { "" }, rate(reached))
                }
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
                    ui.label(small(format!("x {}  y {}", with_commas(x), with_commas(y)).replace('-', "−")));
                }
            }
        });
    });
}
