//! A window on the desktop: its title, icon and size, and how it ends.

mod clipboard;
mod file_dialog;
mod graphics;
mod requirements;
mod screen_reader;
mod signals;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::ecs::system::NonSendMarker;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::{
    Monitor, WindowCloseRequested, WindowCreated, WindowMode, WindowOccluded, WindowResizeConstraints,
};
use bevy::winit::{DisplayHandleWrapper, WINIT_WINDOWS, WinitPlugin};
use requirements::MissingRequirement;

use super::window;
use crate::app::action::Action;
use crate::app::appearance::Appearance;
use crate::app::preferences::UserPreferences;
use crate::app::quitting::Quitting;
use crate::app::simulation::Simulation;
use crate::app::{Stage, add_model};
use crate::disk::data_folder;
use crate::session::{Clock, Launch, Preferences, StorageError};

/// The least and the most that the window opens with, in points.
const MIN_SIZE: UVec2 = UVec2::new(360, 480);
const MAX_SIZE: UVec2 = UVec2::new(7680, 4320);
/// The pause after each frame of a hidden window. It is short enough for a run to keep its speed.
const HIDDEN_FRAME_PAUSE: Duration = Duration::from_millis(80);

/// Why there is no window, or none any more.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(transparent)]
    Missing(#[from] MissingRequirement),
    #[error("the window has lost its display or its graphics adapter; start Vivarium again")]
    Lost,
    #[error("signals cannot be handled: {0}")]
    Signals(std::io::Error),
    #[error("Vivarium has met a fault of its own; your scene is saved as {}, and comes back at the next start", .0.display())]
    Fault(PathBuf),
    #[error(
        "Vivarium has met a fault of its own; the scene was not saved ({0}). The last autosave is listed under File"
    )]
    FaultAndUnsaved(StorageError),
}

/// The preferences that a window would open with. Nothing in the data folder is changed.
pub fn saved_preferences() -> Preferences {
    let file = data_folder().and_then(|folder| std::fs::read(folder.join(Preferences::FILE_NAME)).ok());
    file.and_then(|file| Preferences::from_json(&file).ok()).unwrap_or_default()
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    #[cfg(target_os = "linux")]
    requirements::check_display()?;
    let mut app = App::new();
    // It comes first, for the display that the graphics need.
    app.add_plugins(WinitPlugin::default());
    let render_creation =
        graphics::render_creation(app.world().resource::<DisplayHandleWrapper>().0.clone())?;
    let launched = launch.start(data_folder(), Clock::system(), rand::random());
    let writer = launched.autosaver.writer().clone();
    let size = UVec2::from(launched.preferences.window_size).clamp(MIN_SIZE, MAX_SIZE);
    let window = Window {
        title: "Vivarium".to_owned(),
        name: Some("vivarium".to_owned()),
        resolution: size.into(),
        resize_constraints: WindowResizeConstraints {
            min_width: MIN_SIZE.x as f32,
            min_height: MIN_SIZE.y as f32,
            ..default()
        },
        ..default()
    };
    let log = LogPlugin { level: Level::ERROR, filter: "rfd=off,sctk_adwaita=off".to_owned(), ..default() };
    app.add_plugins((
        window::bevy_plugins(window, render_creation)
            .set(log)
            .disable::<TerminalCtrlCHandlerPlugin>()
            .disable::<WinitPlugin>(),
        window::plugin,
        clipboard::plugin,
        file_dialog::plugin,
        screen_reader::plugin,
    ))
    .add_systems(Startup, fit_screen)
    .add_systems(Update, (set_icon.run_if(on_message::<WindowCreated>), remember_size, quit_on_close))
    .add_systems(PostUpdate, (set_title, set_window_mode, exit).in_set(Stage::Paint))
    .add_systems(Last, pause_while_hidden);
    add_model(&mut app, launched);
    let signal = signals::listen(&mut app, writer.clone()).map_err(WindowError::Signals)?;
    let outcome = catch_unwind(AssertUnwindSafe(|| app.run()));
    if let (Ok(_), Some(signal)) = (&outcome, signal.get()) {
        std::process::exit(signal.exit_status().into());
    }
    match outcome {
        Ok(exit) if exit.is_success() => Ok(()),
        Ok(_) => Err(WindowError::Lost),
        Err(_) => Err(writer.rescue().map_or_else(WindowError::FaultAndUnsaved, WindowError::Fault)),
    }
}

/// Not every system shrinks a window that is larger than all of its screens.
fn fit_screen(monitors: Query<&Monitor>, mut window: Single<&mut Window>) {
    let sizes =
        monitors.iter().map(|monitor| monitor.physical_size().as_vec2() / monitor.scale_factor as f32);
    if let Some(largest) = sizes.reduce(Vec2::max).filter(|size| size.min_element() > 0.0) {
        let size = window.size().min(largest);
        if size != window.size() {
            window.resolution.set(size.x, size.y);
        }
    }
}

fn remember_size(
    window: Single<&Window>,
    appearance: Res<Appearance>,
    mut preferences: ResMut<UserPreferences>,
) {
    if !appearance.full_screen && window.height() > 1.0 {
        preferences.window_size = window.size().as_uvec2().into();
    }
}

fn set_icon(_main_thread: NonSendMarker) -> Result {
    let pixels = image::load_from_memory(include_bytes!("../../../../assets/icon.png"))?.into_rgba8();
    let icon = winit::window::Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height())?;
    WINIT_WINDOWS.with_borrow(|all| {
        for window in all.windows.values() {
            window.set_window_icon(Some(icon.clone()));
        }
    });
    Ok(())
}

fn set_title(simulation: Res<Simulation>, mut window: Single<&mut Window>) {
    let title = window::title(&simulation);
    if window.title != title {
        window.title = title;
    }
}

fn set_window_mode(appearance: Res<Appearance>, mut window: Single<&mut Window>) {
    let is_full_screen = window.mode != WindowMode::Windowed;
    if appearance.full_screen && !is_full_screen {
        window.mode = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    } else if !appearance.full_screen && is_full_screen {
        window.mode = WindowMode::Windowed;
    }
}

/// What paces the frames is the wait for the screen. Some systems skip that for a window that cannot be seen.
fn pause_while_hidden(
    mut occlusion: MessageReader<WindowOccluded>,
    mut is_occluded: Local<bool>,
    _main_thread: NonSendMarker,
) {
    if let Some(change) = occlusion.read().last() {
        *is_occluded = change.occluded;
    }
    // Windows reports no occlusion.
    let is_minimised = cfg!(windows)
        && WINIT_WINDOWS
            .with_borrow(|all| all.windows.values().any(|window| window.is_minimized() == Some(true)));
    if *is_occluded || is_minimised {
        std::thread::sleep(HIDDEN_FRAME_PAUSE);
    }
}

fn quit_on_close(mut requests: MessageReader<WindowCloseRequested>, mut actions: MessageWriter<Action>) {
    actions.write_batch(requests.read().map(|_| Action::Quit));
}

fn exit(quitting: Res<Quitting>, mut exit: MessageWriter<AppExit>) {
    if *quitting == Quitting::Now {
        exit.write(AppExit::Success);
    }
}
