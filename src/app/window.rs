//! What a window on the desktop and one in a page have in common: Bevy's set-up, and when they sleep.

use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{UpdateMode, WinitSettings};

use super::Stage;
use super::analyst::{Analyser, Inspector, PopulationPlot};
use super::camera::ViewCamera;
use super::editor::Editor;
use super::export::Exporter;
use super::files::Files;
use super::gliders::Gliders;
use super::notices::Notices;
use super::playback::Playback;
use super::preview::PicturePreview;
use super::scenes::Loader;
use super::share::ShareLink;
use super::simulation::Simulation;
use super::store::Store;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(asleep(false)).add_systems(PostUpdate, stay_awake.in_set(Stage::Paint));
}

pub fn bevy_with(window: Window) -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        // Otherwise a paused window could fall asleep before its shaders are ready.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
}

pub fn title(grid: &Simulation) -> String {
    format!("{} – Vivarium", grid.title.plain_name())
}

/// Asks for frames while anything moves, and for a few more, since the panel shows a change a frame late.
fn stay_awake(
    (playback, viewer, notices): (Res<Playback>, Res<ViewCamera>, Res<Notices>),
    (loader, files, previewer, editor): (Res<Loader>, Res<Files>, Res<PicturePreview>, Res<Editor>),
    (exporter, gliders, store, sharer): (Res<Exporter>, Res<Gliders>, Res<Store>, Res<ShareLink>),
    (analyst, sight, plot, grid): (Res<Analyser>, Res<Inspector>, Res<PopulationPlot>, Res<Simulation>),
    (mut events, mut redraw): (MessageReader<WindowEvent>, MessageWriter<RequestRedraw>),
    mut quiet_frames: Local<u32>,
    mut settings: ResMut<WinitSettings>,
) {
    let working = loader.is_busy() || files.is_busy() || previewer.is_busy() || editor.holds_the_run();
    let working = working || exporter.is_busy() || exporter.is_open || gliders.is_busy() || sharer.is_busy();
    let working = working || analyst.look.is_some() || sight.is_busy() || plot.is_busy();
    let moving = events.read().count() > 0 || playback.is_active() || viewer.is_moving() || working;
    *quiet_frames = if moving { 0 } else { quiet_frames.saturating_add(1) };
    if *quiet_frames < 4 {
        redraw.write(RequestRedraw);
    } else {
        *settings = asleep(!notices.shown.is_empty() || store.is_busy() || analyst.is_due(&grid));
    }
}

/// No frames until there is input, but one a second while a notice, an autosave or an analysis is waiting for its time.
fn asleep(is_waiting: bool) -> WinitSettings {
    let mode = UpdateMode::reactive_low_power(Duration::from_secs(if is_waiting { 1 } else { 60 }));
    WinitSettings { focused_mode: mode, unfocused_mode: mode }
}
