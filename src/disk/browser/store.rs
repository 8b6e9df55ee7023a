//! The files that the browser keeps, gzipped. `web/page/storage.js` is the other half.
//!
//! A change shows here at once, and reaches the browser's database later, with all others of the same turn or not at all.

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use wasm_bindgen::prelude::*;
use web_time::SystemTime;

use crate::disk::WriteState;

/// The folder that stands for the browser's storage, named as messages should name it.
pub const STORAGE: &str = "browser storage";

mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./storage.js")]
    extern "C" {
        /// Only the beginning, if the file is not whole.
        pub fn get(name: &str) -> Option<Vec<u8>>;
        #[wasm_bindgen(js_name = isWhole)]
        pub fn is_whole(name: &str) -> bool;
        /// In milliseconds.
        pub fn modified(name: &str) -> Option<f64>;
        pub fn put(name: &str, bytes: Vec<u8>);
        pub fn rename(from: &str, to: &str);
        pub fn forget(name: &str);
        pub fn names() -> Vec<String>;
        #[wasm_bindgen(js_name = fetchScene)]
        pub fn fetch_scene(name: &str);
        #[wasm_bindgen(js_name = isWriting)]
        pub fn is_writing() -> bool;
        /// In words for the user.
        #[wasm_bindgen(js_name = writeFailure)]
        pub fn write_failure() -> Option<String>;
        #[wasm_bindgen(js_name = isFull)]
        pub fn is_full() -> bool;
    }
}

#[wasm_bindgen(raw_module = "./tabs.js")]
extern "C" {
    #[wasm_bindgen(js_name = isFirstTab)]
    fn is_first_tab() -> bool;
    #[wasm_bindgen(js_name = resumedSlot)]
    fn resumed_slot_name() -> Option<String>;
    #[wasm_bindgen(js_name = holdSlot)]
    fn hold_slot(name: &str);
    #[wasm_bindgen(js_name = isSlotHeld)]
    fn is_slot_held(name: &str) -> bool;
}

pub(super) fn stored_name(path: &Path) -> Option<&str> {
    path.strip_prefix(STORAGE).ok()?.to_str()
}

fn stored_path(name: String) -> PathBuf {
    Path::new(STORAGE).join(name)
}

/// Stands for the rest of a file of which only the beginning has been fetched.
struct Unfetched;

impl Unfetched {
    fn error() -> io::Error {
        io::Error::new(io::ErrorKind::ResourceBusy, "the browser has not handed it over")
    }
}

impl Read for Unfetched {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(Self::error())
    }
}

pub(super) fn read(path: &Path) -> io::Result<Box<dyn Read>> {
    let name = stored_name(path).ok_or(io::ErrorKind::NotFound)?;
    let zipped = Cursor::new(page::get(name).ok_or(io::ErrorKind::NotFound)?);
    let rest: Box<dyn Read> = if page::is_whole(name) { Box::new(io::empty()) } else { Box::new(Unfetched) };
    Ok(Box::new(GzDecoder::new(zipped.chain(rest))))
}

pub(super) fn write(name: &str, bytes: &[u8]) -> io::Result<()> {
    let mut zipped = GzEncoder::new(Vec::new(), Compression::new(2));
    zipped.write_all(bytes)?;
    page::put(name, zipped.finish()?);
    Ok(())
}

/// Makes the whole of a saved scene and of its history readable by the next job that starts.
pub fn fetch_scene(path: &Path) {
    if let Some(name) = stored_name(path) {
        page::fetch_scene(name);
    }
}

/// How far the browser has come with the changes so far.
pub fn write_state() -> WriteState {
    if page::is_writing() {
        return WriteState::UnderWay;
    }
    let kind = if page::is_full() { io::ErrorKind::StorageFull } else { io::ErrorKind::Other };
    page::write_failure().map_or(WriteState::Done, |cause| WriteState::Failed(io::Error::new(kind, cause)))
}

/// When a file was last written, or `None` if there is no such file.
pub fn modified(path: &Path) -> Option<SystemTime> {
    let millis = page::modified(stored_name(path)?)?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(millis as u64))
}

/// The stored files in a folder.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    page::names().into_iter().map(stored_path).filter(|path| path.parent() == Some(folder)).collect()
}

/// Moves a stored file.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let (from, to) = stored_name(from).zip(stored_name(to)).ok_or(io::ErrorKind::NotFound)?;
    if !page::is_whole(from) {
        return Err(Unfetched::error());
    }
    page::rename(from, to);
    Ok(())
}

/// Removes a stored file.
pub fn remove(path: impl AsRef<Path>) -> io::Result<()> {
    stored_name(path.as_ref()).map(page::forget).ok_or(io::ErrorKind::NotFound.into())
}

/// Where this tab saved among the earlier scenes before it was reloaded, if no other tab saves there.
pub fn resumed_slot() -> Option<PathBuf> {
    resumed_slot_name().map(stored_path)
}

/// An exclusive lock on the storage, which the browser releases with the tab.
pub struct FolderLock;

impl FolderLock {
    /// Takes the lock, or returns `None` if another tab has it.
    pub fn try_acquire(_folder: &Path) -> Option<Self> {
        is_first_tab().then_some(Self)
    }
}

/// A claim on the stored files with one path but for the extension, which the browser lets go of with the tab.
pub struct SlotLock;

impl SlotLock {
    /// Claims a slot that no other tab has.
    pub fn acquire(slot: &Path) -> Self {
        hold_slot(stored_name(slot).unwrap_or_default());
        Self
    }

    /// Whether a tab that is still open has claimed a slot.
    pub fn is_held(slot: &Path) -> bool {
        stored_name(slot).is_some_and(is_slot_held)
    }
}
