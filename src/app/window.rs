//! The window itself: what it needs of the machine, its title and icon, and when it sleeps.

use std::time::Duration;

use bevy::ecs::system::NonSendMarker;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::{RequestRedraw, WindowCreated, WindowEvent, WindowMode, WindowResizeConstraints};
use bevy::winit::{UpdateMode, WINIT_WINDOWS, WinitSettings};

use super::Stage;
use super::analyst::{Analyst, Plot, Sight};
use super::camera::Viewer;
use super::command::Command;
use super::editor::Editor;
use super::export::Exporter;
use super::files::Files;
use super::gliders::Gliders;
use super::grid::Grid;
use super::look::Look;
use super::notices::Notices;
use super::playback::Playback;
use super::preview::Previewer;
use super::scenes::Loader;
use super::store::Store;

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[cfg(target_os = "linux")]
    #[error(
        "there is no display to open a window on ({0}); start Vivarium from a desktop with X11 or XWayland, \
         or use `vivarium run`, which needs none"
    )]
    NoDisplay(x11rb::errors::ConnectError),
    #[cfg(target_os = "linux")]
    #[error("the keyboard library is missing; install it (on Debian and Ubuntu: libxkbcommon-x11-0)")]
    NoKeyboard,
    #[error(
        "there is no graphics adapter; install a driver for Vulkan, Metal or DirectX 12 (on Debian and Ubuntu: \
         mesa-vulkan-drivers), or use `vivarium run`, which needs none"
    )]
    NoAdapter,
    #[error("the window has lost its display or its graphics adapter; start Vivarium again")]
    Lost,
}

/// Looks for what Bevy would panic without.
pub(super) fn check_machine() -> Result<(), WindowError> {
    #[cfg(target_os = "linux")]
    {
        x11rb::connect(None).map_err(WindowError::NoDisplay)?;
        xkbcommon_dl::x11::xkbcommon_x11_option().ok_or(WindowError::NoKeyboard)?;
    }
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
    wanted.backends = WgpuSettings::default().backends.unwrap_or_default();
    let adapter = wgpu::Instance::new(wanted).request_adapter(&default());
    bevy::tasks::block_on(adapter).map(drop).map_err(|_| WindowError::NoAdapter)
}

/// A window of so many points.
pub(super) fn plugin(size: [u32; 2]) -> impl Plugin {
    move |app: &mut App| open(app, size)
}

fn open(app: &mut App, [width, height]: [u32; 2]) {
    let window = Window {
        title: "Vivarium".to_owned(),
        name: Some("vivarium".to_owned()),
        resolution: (width.clamp(360, 7680), height.clamp(480, 4320)).into(),
        resize_constraints: WindowResizeConstraints { min_width: 360.0, min_height: 480.0, ..default() },
        ..default()
    };
    app.add_plugins(
        DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(LogPlugin { level: Level::ERROR, filter: "rfd=off".to_owned(), ..default() })
            // Otherwise a paused window could fall asleep before its shaders are ready.
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() }),
    )
    .insert_resource(asleep(false))
    .add_systems(Update, set_icon.run_if(on_message::<WindowCreated>))
    .add_systems(PostUpdate, (set_title, fill_screen, quit, stay_awake).in_set(Stage::Paint));
}

fn set_icon(_main_thread: NonSendMarker) -> Result {
    let pixels = image::load_from_memory(include_bytes!("../../assets/icon.png"))?.into_rgba8();
    let icon = winit::window::Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height())?;
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().for_each(|window| window.set_window_icon(Some(icon.clone())))
    });
    Ok(())
}

fn set_title(grid: Res<Grid>, mut window: Single<&mut Window>) {
    let title = format!("{} – Vivarium", grid.title.name.replace(char::is_control, " "));
    if window.title != title {
        window.title = title;
    }
}

fn fill_screen(look: Res<Look>, mut window: Single<&mut Window>) {
    if look.full_screen == (window.mode == WindowMode::Windowed) {
        window.mode = if look.full_screen {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        };
    }
}

fn quit(mut commands: MessageReader<Command>, mut exit: MessageWriter<AppExit>) {
    if commands.read().any(|command| *command == Command::Quit) {
        exit.write(AppExit::Success);
    }
}

/// Asks for frames while anything moves, and for a few more, since the panel shows a change a frame late.
fn stay_awake(
    (playback, viewer, notices): (Res<Playback>, Res<Viewer>, Res<Notices>),
    (loader, files, previewer, editor): (Res<Loader>, Res<Files>, Res<Previewer>, Res<Editor>),
    (exporter, gliders, store): (Res<Exporter>, Res<Gliders>, Res<Store>),
    (analyst, sight, plot, grid): (Res<Analyst>, Res<Sight>, Res<Plot>, Res<Grid>),
    (mut events, mut redraw): (MessageReader<WindowEvent>, MessageWriter<RequestRedraw>),
    mut quiet_frames: Local<u32>,
    mut settings: ResMut<WinitSettings>,
) {
    let working = loader.is_busy() || files.is_busy() || previewer.is_busy() || editor.holds_the_run();
    let working = working || exporter.is_busy() || exporter.is_open || gliders.is_busy();
    let working = working || analyst.look.is_some() || sight.is_busy() || plot.is_busy();
    let moving = events.read().count() > 0 || playback.is_active() || viewer.is_gliding() || working;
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
