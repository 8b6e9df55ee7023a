//! A window on the desktop: what it needs of the machine, its title and icon, and how it ends.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::ecs::system::NonSendMarker;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::settings::WgpuSettings;
use bevy::window::{Monitor, WindowCreated, WindowMode, WindowResizeConstraints};
use bevy::winit::WINIT_WINDOWS;

use super::action::Action;
use super::appearance::Appearance;
use super::simulation::Simulation;
use super::store::Settings;
use super::{Launch, Stage, add_model, add_screen, files, window};
use crate::seed::BaseUrl;

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[cfg(target_os = "linux")]
    #[error(
        "there is no display to open a window on ({0}); start Vivarium from a desktop with X11 or Wayland, \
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
    #[error("Vivarium has met a fault of its own; {0}")]
    Fault(String),
}

/// Whether winit will find Wayland. It looks no further than these variables.
#[cfg(target_os = "linux")]
fn is_on_wayland() -> bool {
    let named = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let socket = named("WAYLAND_DISPLAY")
        .map(|name| std::path::Path::new(&named("XDG_RUNTIME_DIR").unwrap_or_default()).join(name));
    named("WAYLAND_SOCKET").is_some()
        || socket.is_some_and(|socket| std::os::unix::net::UnixStream::connect(socket).is_ok())
}

/// Starts the program again without Wayland if there is X11 too, where winit delivers dropped files, or if the
/// Wayland that is named is gone. Bevy has no other way to choose.
#[cfg(target_os = "linux")]
pub fn prefer_x11() {
    use std::os::unix::process::CommandExt;
    let is_named = std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty());
    if let Ok(program) = std::env::current_exe()
        && is_named
        && (!is_on_wayland() || x11rb::connect(None).is_ok())
    {
        // If that fails, Wayland will do.
        let _ = std::process::Command::new(program)
            .args(std::env::args_os().skip(1))
            .env_remove("WAYLAND_DISPLAY")
            .exec();
    }
}

/// Only the window itself may read Wayland's clipboard, and gets only text.
#[cfg(target_os = "linux")]
fn paste_on_wayland(
    mut commands: MessageReader<Action>,
    mut changes: MessageWriter<super::action::ValueAction>,
    (mut clipboard, mut loader): (ResMut<bevy_egui::EguiClipboard>, ResMut<super::scenes::Loader>),
) {
    use super::action::ValueAction;
    loader.reads_clipboard = false;
    if commands.read().any(|command| *command == Action::Paste) {
        let text = clipboard.get_text().unwrap_or_default();
        changes.write(
            files::typed_path(&text)
                .filter(|path| path.is_file())
                .map_or(ValueAction::Paste(text), ValueAction::Open),
        );
    }
}

/// Looks for what Bevy would panic without.
fn check_machine() -> Result<(), WindowError> {
    #[cfg(target_os = "linux")]
    if !is_on_wayland() {
        x11rb::connect(None).map_err(WindowError::NoDisplay)?;
        xkbcommon_dl::x11::xkbcommon_x11_option().ok_or(WindowError::NoKeyboard)?;
    }
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
    wanted.backends = WgpuSettings::default().backends.unwrap_or_default();
    let adapter = wgpu::Instance::new(wanted).request_adapter(&default());
    bevy::tasks::block_on(adapter).map(drop).map_err(|_| WindowError::NoAdapter)
}

/// The platform's folder for Vivarium's data.
fn data_folder() -> Option<std::path::PathBuf> {
    dirs::data_dir().map(|folder| folder.join("vivarium"))
}

/// The page that the settings name for links.
pub fn link_base() -> Option<BaseUrl> {
    Settings::parse(&std::fs::read(data_folder()?.join(Settings::FILE)).ok()?).ok()?.link_base.parse().ok()
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    check_machine()?;
    let (mut app, model) = (App::new(), launch.limits(data_folder()));
    let (keeper, [width, height]) = (model.store.keeper.clone(), model.store.settings.window);
    let window = Window {
        title: "Vivarium".to_owned(),
        name: Some("vivarium".to_owned()),
        resolution: (width.clamp(360, 7680), height.clamp(480, 4320)).into(),
        resize_constraints: WindowResizeConstraints { min_width: 360.0, min_height: 480.0, ..default() },
        ..default()
    };
    let log = LogPlugin { level: Level::ERROR, filter: "rfd=off,sctk_adwaita=off".to_owned(), ..default() };
    app.add_plugins((window::bevy_with(window).set(log), files::dialog::plugin))
        .add_systems(Startup, fit_screen)
        .add_systems(Update, set_icon.run_if(on_message::<WindowCreated>))
        .add_systems(PostUpdate, (set_title, fill_screen, quit).in_set(Stage::Paint));
    #[cfg(target_os = "linux")]
    if is_on_wayland() {
        app.add_systems(
            PostUpdate,
            paste_on_wayland.after(bevy_egui::EguiPostUpdateSet::EndPass).before(Stage::Commands),
        );
    }
    add_screen(&mut app);
    add_model(&mut app, model);
    #[cfg(unix)]
    keeper.clone().finish_on_signal();
    let exit =
        catch_unwind(AssertUnwindSafe(|| app.run())).map_err(|_| WindowError::Fault(keeper.rescue()))?;
    keeper.finish();
    // Bevy ends with 130 after Ctrl-C.
    if exit.is_success() || exit == AppExit::from_code(130) { Ok(()) } else { Err(WindowError::Lost) }
}

/// Not every system shrinks a window that is larger than all of its screens.
fn fit_screen(monitors: Query<&Monitor>, mut window: Single<&mut Window>) {
    let sizes =
        monitors.iter().map(|monitor| monitor.physical_size().as_vec2() / monitor.scale_factor as f32);
    if let Some(room) = sizes.reduce(Vec2::max).filter(|room| room.min_element() > 0.0) {
        let size = window.size().min(room);
        if size != window.size() {
            window.resolution.set(size.x, size.y);
        }
    }
}

fn set_icon(_main_thread: NonSendMarker) -> Result {
    let pixels = image::load_from_memory(include_bytes!("../../assets/icon.png"))?.into_rgba8();
    let icon = winit::window::Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height())?;
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().for_each(|window| window.set_window_icon(Some(icon.clone())))
    });
    Ok(())
}

fn set_title(grid: Res<Simulation>, mut window: Single<&mut Window>) {
    let title = window::title(&grid);
    if window.title != title {
        window.title = title;
    }
}

fn fill_screen(look: Res<Appearance>, mut window: Single<&mut Window>) {
    if look.full_screen == (window.mode == WindowMode::Windowed) {
        window.mode = if look.full_screen {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        };
    }
}

fn quit(mut commands: MessageReader<Action>, mut exit: MessageWriter<AppExit>) {
    if commands.read().any(|command| *command == Action::Quit) {
        exit.write(AppExit::Success);
    }
}
