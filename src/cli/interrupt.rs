//! Ctrl-C, SIGTERM and SIGHUP, for every command that runs long.
//!
//! The first of them asks the command to stop and save what it has. Only Ctrl-C can go further, since a scheduler or a
//! closing terminal may send several signals and still wants the save: a second Ctrl-C gives up the save, and a third
//! ends the program at once.

use std::io;
use std::time::{Duration, Instant};

use super::print_stderr;
use crate::job::{Progress, Signal, on_signal};

/// The exit status after any of the signals. It is the one that shells give to a program that Ctrl-C ended.
pub(super) const INTERRUPTED_STATUS: u8 = Signal::CtrlC.exit_status();
/// A signal this soon after the last request is the same request: `timeout` sends it twice, and so do nervous fingers.
const REPEAT_WINDOW: Duration = Duration::from_secs(1);

/// What the signals cancel.
#[derive(Clone, Default)]
pub(super) struct Interrupts {
    /// For computing. The first signal cancels it.
    pub work: Progress,
    /// For saving the result. A second Ctrl-C cancels it.
    pub save: Progress,
}

impl Interrupts {
    /// Handles the signals from now on. A command calls this once, before it makes any temporary file.
    pub fn listen() -> io::Result<Self> {
        let interrupts = Self::default();
        let mut handler = Handler { interrupts: interrupts.clone(), last_request: None };
        on_signal(move |signal| match handler.handle(signal, Instant::now()) {
            Response::Stop if signal == Signal::CtrlC => hint_if_slow(),
            Response::Exit => std::process::exit(INTERRUPTED_STATUS.into()),
            _ => {}
        })?;
        Ok(interrupts)
    }
}

/// Tells the user why the program has not ended, unless it ends first.
fn hint_if_slow() {
    std::thread::spawn(|| {
        std::thread::sleep(REPEAT_WINDOW);
        print_stderr("finishing; press Ctrl-C again to give up what is not yet saved");
    });
}

#[derive(Debug, PartialEq, Eq)]
enum Response {
    Ignore,
    Stop,
    AbandonSave,
    Exit,
}

struct Handler {
    interrupts: Interrupts,
    last_request: Option<Instant>,
}

impl Handler {
    fn handle(&mut self, signal: Signal, now: Instant) -> Response {
        let response = match self.last_request {
            None => Response::Stop,
            Some(last) if signal != Signal::CtrlC || now - last < REPEAT_WINDOW => return Response::Ignore,
            Some(_) if self.interrupts.save.is_cancelled() => Response::Exit,
            Some(_) => Response::AbandonSave,
        };
        self.last_request = Some(now);
        self.interrupts.work.cancel();
        if response == Response::AbandonSave {
            self.interrupts.save.cancel();
        }
        response
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_later_ctrl_c_gives_up_the_save() {
        let mut handler = Handler { interrupts: Interrupts::default(), last_request: None };
        let start = Instant::now();
        let steps = [
            (0, Signal::Terminate, Response::Stop, false),
            (900, Signal::CtrlC, Response::Ignore, false),
            (5000, Signal::Hangup, Response::Ignore, false),
            (5001, Signal::CtrlC, Response::AbandonSave, true),
            (5002, Signal::CtrlC, Response::Ignore, true),
            (7000, Signal::CtrlC, Response::Exit, true),
        ];
        for (millis, signal, response, is_save_cancelled) in steps {
            assert_eq!(
                handler.handle(signal, start + Duration::from_millis(millis)),
                response,
                "at {millis}"
            );
            assert!(handler.interrupts.work.is_cancelled());
            assert_eq!(handler.interrupts.save.is_cancelled(), is_save_cancelled, "at {millis}");
        }
    }
}
