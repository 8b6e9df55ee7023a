//! Ends the window when it is told to from outside, even while it sleeps.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};

use crate::job::{Signal, on_signal};
use crate::session::SceneWriter;

/// How long the window gets to finish its saves and to take unfinished exports away.
const CLOSING_TIME: Duration = Duration::from_secs(20);

/// The first signal saves the scene at once, and then closes the window as Quit does. Another Ctrl-C gives up
/// whatever is left. Returns where the first signal will be noted.
pub fn listen(app: &mut App, writer: Arc<SceneWriter>) -> std::io::Result<Arc<OnceLock<Signal>>> {
    let received = Arc::new(OnceLock::new());
    let waker = Arc::new(OnceLock::new());
    app.add_systems(Startup, {
        let waker = waker.clone();
        move |proxy: Res<EventLoopProxyWrapper>| {
            waker.get_or_init(|| (**proxy).clone());
        }
    });
    app.add_systems(Update, {
        let received = received.clone();
        move |mut exit: MessageWriter<AppExit>| {
            if received.get().is_some() {
                exit.write(AppExit::Success);
            }
        }
    });
    let noted = received.clone();
    on_signal(move |signal| {
        let is_first = noted.set(signal).is_ok();
        if is_first {
            let writer = writer.clone();
            let waker = waker.clone();
            std::thread::spawn(move || {
                writer.finish();
                if let Some(waker) = waker.get() {
                    let _ = waker.send_event(WinitUserEvent::WakeUp);
                }
                std::thread::sleep(CLOSING_TIME);
                std::process::exit(signal.exit_status().into());
            });
        } else if signal == Signal::CtrlC {
            std::process::exit(signal.exit_status().into());
        }
    })?;
    Ok(received)
}
