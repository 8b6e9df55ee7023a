//! What only a page has to wait for or to remember. The system's files are read and written at once.

use std::path::{Path, PathBuf};

use super::WriteState;

/// Every file can be read as it is.
pub fn fetch_scene(_path: &Path) {}

/// A file that could not be written has said so already.
pub fn write_state() -> WriteState {
    WriteState::Done
}

/// A window is never reloaded.
pub fn resumed_slot() -> Option<PathBuf> {
    None
}
