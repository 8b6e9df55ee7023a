//! The signals that ask the program to end, for the commands and for the window.

use std::io;

/// A request from outside to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// SIGHUP: the terminal has closed.
    Hangup = 1,
    /// SIGINT.
    CtrlC = 2,
    /// SIGTERM, as job schedulers send it.
    Terminate = 15,
}

impl Signal {
    /// The status that a shell gives to a program which this signal has ended.
    pub const fn exit_status(self) -> u8 {
        128 + self as u8
    }
}

/// Calls `handle` on a thread of its own for each signal from now on. A program does this once.
#[cfg(unix)]
pub fn on_signal(mut handle: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let was_ignored = ignore_hangups();
    let wanted: &[_] = if was_ignored { &[SIGINT, SIGTERM] } else { &[SIGHUP, SIGINT, SIGTERM] };
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    std::thread::spawn(move || {
        for number in signals.forever() {
            handle(match number {
                SIGINT => Signal::CtrlC,
                SIGHUP => Signal::Hangup,
                _ => Signal::Terminate,
            });
        }
    });
    Ok(())
}

/// Ignores SIGHUP until it gets a handler, and returns whether it was ignored already, as it is under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn ignore_hangups() -> bool {
    const SIG_IGN: usize = 1;
    unsafe extern "C" {
        fn signal(number: std::ffi::c_int, handler: usize) -> usize;
    }
    // SAFETY: this is C's `signal`, and `SIG_IGN` installs no code.
    unsafe { signal(signal_hook::consts::SIGHUP, SIG_IGN) == SIG_IGN }
}

/// Calls `handle` on a thread of its own for each Ctrl-C from now on. A program does this once.
#[cfg(windows)]
pub fn on_signal(mut handle: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handle(Signal::CtrlC)).map_err(io::Error::other)
}
