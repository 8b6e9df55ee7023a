//! Tells other windows that a saved scene is still being worked on.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::atomic::ensure_parent_folder;

/// A claim on the files with one path but for the extension. The system lets go of it however the program ends.
pub struct SlotLock {
    path: PathBuf,
    file: Option<File>,
}

fn lock_path(slot: &Path) -> PathBuf {
    slot.with_extension("lock")
}

impl SlotLock {
    /// Claims a slot that no other window knows of yet. Where no lock can be made, no scene can be saved either.
    pub fn acquire(slot: &Path) -> Self {
        let path = lock_path(slot);
        let file = ensure_parent_folder(&path).and_then(|_| File::create(&path)).ok();
        if let Some(file) = &file {
            let _ = file.try_lock();
        }
        Self { path, file }
    }

    /// Whether a window that is still open has claimed a slot. What a killed one has left is removed.
    pub fn is_held(slot: &Path) -> bool {
        let path = lock_path(slot);
        let Ok(file) = File::open(&path) else { return false };
        let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if !is_held {
            drop(file);
            let _ = fs::remove_file(path);
        }
        is_held
    }
}

impl Drop for SlotLock {
    fn drop(&mut self) {
        self.file = None;
        let _ = fs::remove_file(&self.path);
    }
}
