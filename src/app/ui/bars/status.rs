//! The status bar.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{Align, Label, Layout, RichText, Sense, Ui};

use crate::app::autosave::Autosave;
use crate::app::camera::ViewCamera;
use crate::app::inspector::Analyser;
use crate::app::simulation::Simulation;
use crate::app::ui::state::{CanvasPointer, Panels, Tab};
use crate::app::ui::style;
use crate::app::ui::widgets::{ResponseExt, muted};
use crate::life::Engine;
use crate::numbers::{abbreviate, with_commas};
use crate::session::{Playback, SaveState, format_rate};

pub fn show(
    InMut(ui): InMut<Ui>,
    mut panels: ResMut<Panels>,
    pointer: Res<CanvasPointer>,
    simulation: Res<Simulation>,

    analyser: Res<Analyser>,
    camera: Res<ViewCamera>,
    autosave: Res<Autosave>,
) {
    let status = simulation.status();
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_centered(|ui| {
        ui.label(small("Population"));
        let population = abbreviate(status.population, if panels.is_narrow { 7 } else { 15 });
        ui.label(RichText::new(population).font(style::strong(12.0)));
        ui.add_space(if panels.is_narrow { 0.0 } else { 16.0 });
        // The tab itself is the way there by keyboard.
        let summary = Label::new(small(analyser.summary(&simulation))).truncate().sense(Sense::CLICK);
        if ui.add(summary).tooltip("Click for the Analyse tab").clicked() {
            panels.open_tab(Tab::Analyse);
        }
        if ui.available_width() < 130.0 {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            show_speed(ui, simulation.playback());
            if !panels.is_narrow || !status.holds_work {
                show_engine(ui, status.engine);
            }
            if !panels.is_narrow {
                show_zoom(ui, camera.zoom());
            }
            if status.holds_work {
                show_save_state(ui, autosave.state(&simulation));
            }
            if let Some(cell) = pointer.cell_on_grid().filter(|_| !panels.is_narrow) {
                show_coordinates(ui, cell);
            }
        });
    });
}

fn small(text: impl Into<String>) -> RichText {
    muted(text).size(12.0)
}

fn show_speed(ui: &mut Ui, playback: &Playback) {
    let text = match playback.measured_speed() {
        _ if !playback.is_playing() => "Paused".to_owned(),
        None => "Running".to_owned(),
        Some(speed) => {
            format!("{}{} gen/s", if playback.is_backwards() { "−" } else { "" }, format_rate(speed))
        }
    };
    ui.label(small(text)).tooltip("The speed really reached");
}

fn show_engine(ui: &mut Ui, engine: Engine) {
    let (name, tooltip) = match engine {
        Engine::Dense => ("Dense", "The engine at work: every cell, in every generation"),
        Engine::Tiles => ("Tiles", "The engine at work: only where something happens"),
        Engine::HashLife => ("HashLife", "The engine at work: it remembers whatever repeats"),
    };
    ui.label(small(name)).tooltip(tooltip);
}

fn show_save_state(ui: &mut Ui, state: SaveState) {
    let (text, tooltip) = match state {
        SaveState::Saved => (small("Saved"), "Vivarium keeps your work by itself. Save… makes a file of it"),
        SaveState::Pending => (small("Saving…"), "Your work is saved by itself"),
        SaveState::Failing => {
            (small("Not saved").color(style::colours().error), "Use Save… to keep your work as a file")
        }
    };
    ui.label(text).tooltip(tooltip);
}

fn show_zoom(ui: &mut Ui, zoom: f64) {
    ui.label(small(if zoom > 0.99 {
        format!("{} px per cell", format_rate(zoom))
    } else {
        format!("{} cells per px", format_rate(zoom.recip()))
    }));
}

/// Shows nothing if the numbers are too long for the room that is left.
fn show_coordinates(ui: &mut Ui, [x, y]: [i64; 2]) {
    let digits = x.unsigned_abs().max(y.unsigned_abs()).max(1).ilog10();
    if ui.available_width() > 90.0 + 20.0 * digits as f32 {
        ui.label(small(format!("x {}  y {}", with_commas(x), with_commas(y)).replace('-', "−")));
    }
}
