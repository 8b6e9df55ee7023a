//! Messages for the user, which the interface shows as toasts.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;

use crate::remedies;
pub use crate::session::Severity;

const MAX_SHOWN: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Last, expire);
}

#[derive(Debug)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    /// In real time. `None` until the end of the frame that it was posted in.
    expires: Option<Duration>,
}

#[derive(Resource, Default)]
pub struct Notices {
    pub shown: Vec<Notice>,
}

impl Notices {
    pub fn post(&mut self, severity: Severity, text: impl Display) {
        let mut text = remedies::for_window(&text.to_string());
        // Messages begin in lower case for the terminal. One that begins with a file's name stays as it is.
        let first_word = text.split(' ').next().unwrap_or_default();
        if !first_word.is_empty() && first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            text[..1].make_ascii_uppercase();
        }
        self.shown.retain(|notice| notice.text != text);
        self.shown.push(Notice { severity, text, expires: None });
        self.shown.drain(..self.shown.len().saturating_sub(MAX_SHOWN));
    }

    /// Says that a file has been written, and where.
    pub fn post_saved(&mut self, path: &Path) {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.post(Severity::Info, format!("Saved {}", absolute.display()));
    }
}

fn expire(time: Res<Time<Real>>, mut notices: ResMut<Notices>) {
    let now = time.elapsed();
    for notice in &mut notices.shown {
        let seconds = if notice.severity == Severity::Info { 4 } else { 10 };
        notice.expires.get_or_insert(now + Duration::from_secs(seconds));
    }
    notices.shown.retain(|notice| notice.expires.is_some_and(|expires| expires > now));
}
