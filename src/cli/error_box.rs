//! After a double click nobody reads standard error, so what kept the window from opening is shown in a message box.

/// Shows the error and waits for the box to be closed, unless a terminal or a script has been told already.
pub(super) fn show_if_unread(error: &str) {
    if is_stderr_read() {
        return;
    }
    let text = Vec::from_iter(error.lines().map(super::printable)).join("\n");
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Vivarium")
        .set_description(text)
        .show();
}

#[cfg(windows)]
fn is_stderr_read() -> bool {
    super::console::has_stderr()
}

/// Desktops start a program without a terminal, and send its messages to a log or to the null device.
#[cfg(unix)]
fn is_stderr_read() -> bool {
    use std::io::{IsTerminal, stderr};

    use rustix::fs::{FileType, fstat};

    let is_pipe = fstat(stderr()).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode) == FileType::Fifo);
    is_pipe || stderr().is_terminal() || std::fs::File::open("/dev/tty").is_ok()
}
