//! What a window on the desktop and one in a page have in common: Bevy's set-up, and when they sleep.

use std::time::Duration;

use bevy::a11y::ActionRequest;
use bevy::app::PluginGroupBuilder;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::RenderCreation;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{UpdateMode, WinitSettings};

use crate::app::autosave::Autosave;
use crate::app::camera::ViewCamera;
use crate::app::export::Exporter;
use crate::app::inspector::Analyser;
use crate::app::notices::Notices;
use crate::app::simulation::Simulation;
use crate::app::tasks::Tasks;
use crate::app::{canvas, ui};

/// The interface shows a change a frame late, so a few frames follow the last one.
const TRAILING_FRAMES: u32 = 4;
const IDLE_WAIT: Duration = Duration::from_secs(60);
/// The wait while a notice or an analysis has yet to come or go, and around a save.
const SHORT_WAIT: Duration = Duration::from_secs(1);
const SAVING_WAIT: Duration = Duration::from_millis(50);

/// All that needs a screen.
pub(super) fn plugin(app: &mut App) {
    app.add_plugins((canvas::plugin, ui::plugin))
        .insert_resource(waking_after(IDLE_WAIT))
        .add_systems(Last, (stay_awake, set_wake_time));
}

pub fn bevy_plugins(window: Window, render_creation: RenderCreation) -> PluginGroupBuilder {
    DefaultPlugins
        // Closing it is the action Quit, which may ask first.
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        // Otherwise a paused window could fall asleep before its shaders are ready.
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
}

pub fn title(simulation: &Simulation) -> String {
    format!("{} – Vivarium", simulation.document().title())
}

#[derive(SystemParam)]
struct UserInput<'w, 's> {
    events: MessageReader<'w, 's, WindowEvent>,
    screen_reader_requests: MessageReader<'w, 's, ActionRequest>,
}

/// Asks for frames while anything moves.
fn stay_awake(
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    tasks: Res<Tasks>,
    exporter: Res<Exporter>,
    mut input: UserInput,
    mut redraw: MessageWriter<RequestRedraw>,
    mut quiet_frames: Local<u32>,
) {
    let has_input = input.events.read().count() + input.screen_reader_requests.read().count() > 0;
    // An event from late in a frame is passed on in the next. The Export dialog plays its preview.
    let is_working =
        simulation.is_changing() || simulation.has_events() || tasks.is_busy() || exporter.is_open;
    let is_moving = has_input || simulation.playback().is_active() || camera.is_moving() || is_working;
    *quiet_frames = if is_moving { 0 } else { quiet_frames.saturating_add(1) };
    if *quiet_frames < TRAILING_FRAMES {
        redraw.write(RequestRedraw);
    }
}

/// Without input, the next frame comes when something is due.
fn set_wake_time(
    simulation: Res<Simulation>,
    autosave: Res<Autosave>,
    notices: Res<Notices>,
    analyser: Res<Analyser>,
    mut settings: ResMut<WinitSettings>,
) {
    let is_save_near =
        autosave.is_saving() || autosave.due().is_some_and(|due| due < simulation.now() + SHORT_WAIT);
    let is_waiting = autosave.due().is_some() || !notices.shown.is_empty() || analyser.is_due(&simulation);
    *settings = waking_after(if is_save_near {
        SAVING_WAIT
    } else if is_waiting {
        SHORT_WAIT
    } else {
        IDLE_WAIT
    });
}

fn waking_after(wait: Duration) -> WinitSettings {
    let mode = UpdateMode::reactive_low_power(wait);
    WinitSettings { focused_mode: mode, unfocused_mode: mode }
}
