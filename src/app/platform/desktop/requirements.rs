//! What the window needs of the machine, looked for before Bevy would panic without it.

#[derive(Debug, thiserror::Error)]
pub enum MissingRequirement {
    #[cfg(target_os = "linux")]
    #[error(
        "there is no display to open a window on ({0}); start Vivarium from a desktop with X11 or Wayland, \
         or use `vivarium run`, which needs none"
    )]
    Display(x11rb::errors::ConnectError),
    #[cfg(target_os = "linux")]
    #[error(
        "the Wayland display that WAYLAND_DISPLAY names cannot be reached ({0}); unset that variable to use X11"
    )]
    WaylandDisplay(std::io::Error),
    #[cfg(target_os = "linux")]
    #[error("the keyboard library is missing; install it (on Debian and Ubuntu: libxkbcommon-x11-0)")]
    Keyboard,
    #[error(
        "there is no graphics adapter; install a driver for Vulkan, Metal, DirectX 12 or OpenGL (on Debian and Ubuntu: \
         mesa-vulkan-drivers), or use `vivarium run`, which needs none"
    )]
    Adapter,
}

fn environment(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Whether winit will choose Wayland. It looks no further than these variables.
pub fn is_on_wayland() -> bool {
    cfg!(target_os = "linux") && environment("WAYLAND_DISPLAY").or(environment("WAYLAND_SOCKET")).is_some()
}

#[cfg(target_os = "linux")]
pub fn check_display() -> Result<(), MissingRequirement> {
    if !is_on_wayland() {
        x11rb::connect(None).map_err(MissingRequirement::Display)?;
        xkbcommon_dl::x11::xkbcommon_x11_option().ok_or(MissingRequirement::Keyboard)?;
    } else if let (Some(display), None) = (environment("WAYLAND_DISPLAY"), environment("WAYLAND_SOCKET")) {
        let socket = std::path::Path::new(&environment("XDG_RUNTIME_DIR").unwrap_or_default()).join(display);
        std::os::unix::net::UnixStream::connect(socket).map_err(MissingRequirement::WaylandDisplay)?;
    }
    Ok(())
}
