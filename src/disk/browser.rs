//! A page's files. Those under [`STORAGE`] are kept by the browser. Any other that is written becomes a download,
//! and any other that is read was handed to the page.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen::prelude::*;
use web_time::SystemTime;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::numbers::format_memory;

/// The folder that stands for the browser's storage, named as messages should name it.
pub const STORAGE: &str = "browser storage";
const MAX_DOWNLOAD_BYTES: usize = 512 << 20;
/// A larger file would not fit in the storage, even compressed.
const MAX_STORED_BYTES: usize = 24 << 20;

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn get(name: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch)]
    fn put(name: &str, value: &str) -> Result<(), JsValue>;
    fn forget(name: &str);
    fn names() -> Vec<String>;
    #[wasm_bindgen(js_name = isFirstTab)]
    fn is_first_tab() -> bool;
    #[wasm_bindgen(js_name = holdSlot)]
    fn hold_slot(name: &str);
    #[wasm_bindgen(js_name = isSlotHeld)]
    fn is_slot_held(name: &str) -> bool;
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
}

thread_local! {
    /// The last file that the page was given, until it is read.
    static RECEIVED_FILE: RefCell<Option<(PathBuf, Vec<u8>)>> = RefCell::default();
}

/// Makes a file that the user has chosen, dropped or pasted ready to be opened once.
pub fn receive(path: PathBuf, bytes: Vec<u8>) {
    RECEIVED_FILE.set(Some((path, bytes)));
}

fn stored_name(path: &Path) -> Option<&str> {
    path.strip_prefix(STORAGE).ok()?.to_str()
}

fn storage_error(reason: JsValue) -> io::Error {
    match reason.as_string().as_deref() {
        Some("full") => io::Error::new(
            io::ErrorKind::StorageFull,
            "the browser's storage is full. Save the scene as a file, or delete some under File, Earlier scenes",
        ),
        _ => io::Error::other("the browser's storage is blocked. Save the scene as a file"),
    }
}

/// A value is the time in milliseconds, a space, and the gzipped file in Base64.
fn stored_value(path: &Path) -> io::Result<String> {
    // A store that is blocked holds nothing, and says why when it is written to.
    stored_name(path).and_then(|name| get(name).ok()?).ok_or(io::ErrorKind::NotFound.into())
}

/// A file's content, and its length if that is known.
pub fn open(path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
    if let Some((_, bytes)) =
        RECEIVED_FILE.with_borrow_mut(|given| given.take_if(|(name, _)| name.as_path() == path))
    {
        let length = bytes.len() as u64;
        return Ok((Box::new(Cursor::new(bytes)), length));
    }
    let value = stored_value(path)?;
    let zipped =
        BASE64_STANDARD.decode(value.split_once(' ').unwrap_or_default().1).map_err(io::Error::other)?;
    Ok((Box::new(flate2::read::GzDecoder::new(Cursor::new(zipped))), 0))
}

/// When a file was last written, or `None` if there is no such file.
pub fn modified(path: &Path) -> Option<SystemTime> {
    let millis = stored_value(path).ok()?.split(' ').next()?.parse().unwrap_or(0);
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(millis))
}

/// The stored files in a folder.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    names()
        .into_iter()
        .map(|name| Path::new(STORAGE).join(name))
        .filter(|path| path.parent() == Some(folder))
        .collect()
}

/// Moves a stored file. There may be no room for it twice, so it is taken out first.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let value = stored_value(from)?;
    let [from, to] = [from, to].map(|path| stored_name(path).unwrap_or_default());
    forget(from);
    put(to, &value).or_else(|reason| put(from, &value).and(Err(reason))).map_err(storage_error)
}

/// Removes a stored file.
pub fn remove(path: impl AsRef<Path>) -> io::Result<()> {
    stored_name(path.as_ref()).map(forget).ok_or(io::ErrorKind::NotFound.into())
}

/// The folder that a file is in. A page has no folders to make.
pub fn ensure_parent_folder(path: &Path) -> io::Result<&Path> {
    Ok(path.parent().unwrap_or(path))
}

/// A file without a name.
pub fn anonymous_file(_folder: &Path) -> io::Result<File> {
    Ok(File::new(MAX_DOWNLOAD_BYTES))
}

/// The most bytes that can be written.
pub fn free_space(_folder: &Path) -> Option<u128> {
    Some(MAX_DOWNLOAD_BYTES as u128)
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
    /// Claims a slot that no other tab knows of yet.
    pub fn acquire(slot: &Path) -> Self {
        hold_slot(stored_name(slot).unwrap_or_default());
        Self
    }

    /// Whether a tab that is still open has claimed a slot.
    pub fn is_held(slot: &Path) -> bool {
        stored_name(slot).is_some_and(is_slot_held)
    }
}

/// Bytes in memory, written through a shared reference as the system's files are.
pub struct File {
    bytes: Mutex<Cursor<Vec<u8>>>,
    max_bytes: usize,
}

impl File {
    fn new(max_bytes: usize) -> Self {
        Self { bytes: Mutex::default(), max_bytes }
    }

    fn lock(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for &File {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.lock();
        if bytes.position() as usize + more.len() > self.max_bytes {
            return Err(io::Error::other(format!(
                "it is past the limit of {} in a browser",
                format_memory(self.max_bytes as u128)
            )));
        }
        bytes.get_mut().try_reserve(more.len())?;
        bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for &File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.lock().read(buffer)
    }
}

impl Seek for &File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.lock().seek(to)
    }
}

/// A file that is stored or offered only when it is whole.
pub struct AtomicFile {
    file: File,
    path: PathBuf,
}

impl AtomicFile {
    /// An empty file that can take the place of `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        let max_bytes = if stored_name(path).is_some() { MAX_STORED_BYTES } else { MAX_DOWNLOAD_BYTES };
        Ok(Self { file: File::new(max_bytes), path: path.to_owned() })
    }

    /// The file to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Stores the file, or offers it.
    pub fn finish(self) -> io::Result<()> {
        let bytes = self.file.lock();
        let Some(name) = stored_name(&self.path) else {
            download(&self.path.file_name().unwrap_or_default().to_string_lossy(), bytes.get_ref());
            return Ok(());
        };
        let mut zipped = GzEncoder::new(Vec::new(), Compression::new(2));
        zipped.write_all(bytes.get_ref())?;
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
        put(name, &format!("{now} {}", BASE64_STANDARD.encode(zipped.finish()?))).map_err(storage_error)
    }
}

/// Files that leave together, as one zip.
pub struct FileBatch {
    name: String,
    zip: Option<ZipWriter<Cursor<Vec<u8>>>>,
    bytes: usize,
}

impl FileBatch {
    /// A batch that is downloaded as `archive_name`.
    pub fn new(_folder: &Path, archive_name: &Path) -> io::Result<Self> {
        Ok(Self {
            name: archive_name.display().to_string(),
            zip: Some(ZipWriter::new(Cursor::default())),
            bytes: 0,
        })
    }

    /// Nothing stands in the way of a name.
    pub fn check(&self, _name: &str) -> io::Result<()> {
        Ok(())
    }

    /// Adds a file.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.bytes += bytes.len();
        if self.bytes > MAX_DOWNLOAD_BYTES {
            return Err(io::Error::other(format!(
                "it is past the limit of {} in a browser",
                format_memory(MAX_DOWNLOAD_BYTES as u128)
            )));
        }
        let method =
            if name.ends_with(".png") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let zip = self.zip.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        zip.write_all(bytes)
    }

    /// Offers the zip.
    pub fn finish(&mut self) -> io::Result<()> {
        download(&self.name, self.zip.take().ok_or(io::ErrorKind::BrokenPipe)?.finish()?.get_ref());
        Ok(())
    }
}
