//! Text on its way to the clipboard. The platform takes it there, and says whether it arrived.

use bevy::prelude::*;

use super::notices::{Notices, Severity};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Clipboard>().add_observer(confirm);
}

/// The system's clipboard now holds this text.
#[derive(Event)]
pub struct TextCopied(pub String);

#[derive(Clone, Copy, PartialEq, Eq)]
enum CopyState {
    Requested,
    Sent,
    Confirmed,
}

struct Copying {
    text: String,
    /// What to tell the user once it has arrived.
    notice: Option<String>,
    state: CopyState,
}

/// The last text that was to be copied.
#[derive(Resource, Default)]
pub struct Clipboard(Option<Copying>);

impl Clipboard {
    pub fn copy(&mut self, text: String, notice: Option<String>) {
        self.0 = Some(Copying { text, notice, state: CopyState::Requested });
    }

    /// The text that the platform has yet to copy, once.
    pub fn take_request(&mut self) -> Option<String> {
        let copying = self.0.as_mut().filter(|copying| copying.state == CopyState::Requested)?;
        copying.state = CopyState::Sent;
        Some(copying.text.clone())
    }

    pub fn is_confirmed(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|copying| copying.state == CopyState::Confirmed && copying.text == text)
    }
}

fn confirm(copied: On<TextCopied>, mut clipboard: ResMut<Clipboard>, mut notices: ResMut<Notices>) {
    let TextCopied(text) = copied.event();
    let Some(copying) = clipboard.0.as_mut().filter(|copying| copying.text == *text) else { return };
    copying.state = CopyState::Confirmed;
    if let Some(notice) = copying.notice.take() {
        notices.post(Severity::Info, notice);
    }
}
