//! Messages for the user, which the panel shows as toasts.

use std::fmt::Display;
use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

/// The most toasts on the screen.
const MAX_SHOWN: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, expire);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

#[derive(Debug)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    expires: Instant,
}

#[derive(Resource, Default)]
pub struct Notices {
    pub shown: Vec<Notice>,
}

impl Notices {
    pub fn post(&mut self, severity: Severity, text: impl Display) {
        let mut text = text.to_string();
        // Messages begin in lower case for the terminal. One that begins with a file's name stays as it is.
        if text
            .split(' ')
            .next()
            .is_some_and(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()))
        {
            text[..1].make_ascii_uppercase();
        }
        let seconds = if severity == Severity::Info { 4 } else { 10 };
        self.shown.retain(|notice| notice.text != text);
        self.shown.push(Notice { severity, text, expires: Instant::now() + Duration::from_secs(seconds) });
        self.shown.drain(..self.shown.len().saturating_sub(MAX_SHOWN));
    }
}

fn expire(mut notices: ResMut<Notices>) {
    notices.shown.retain(|notice| notice.expires > Instant::now());
}
