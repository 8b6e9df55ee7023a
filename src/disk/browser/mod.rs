//! A page's files. Those under [`STORAGE`] are kept by the browser. Any other that is written becomes a download,
//! and any other that is read was handed to the page.

mod store;

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use store::stored_name;
pub use store::*;
use wasm_bindgen::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::numbers::format_memory;

const MAX_DOWNLOAD_BYTES: usize = 512 << 20;
/// A save holds the page until it is done.
const MAX_STORED_BYTES: usize = 128 << 20;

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

/// A file's content, and its length if that is known.
pub fn open(path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
    if let Some((_, bytes)) =
        RECEIVED_FILE.with_borrow_mut(|given| given.take_if(|(name, _)| name.as_path() == path))
    {
        let length = bytes.len() as u64;
        return Ok((Box::new(Cursor::new(bytes)), length));
    }
    Ok((store::read(path)?, 0))
}

/// Where the autosave, the settings and the user's own rules are.
pub fn data_folder() -> Option<PathBuf> {
    Some(STORAGE.into())
}

/// A page cannot see an installed Golly.
pub fn golly_rule_folders() -> Vec<PathBuf> {
    Vec::new()
}

/// A folder as a message names it, if the page can see into it.
pub fn describe_folder(folder: &Path) -> Option<String> {
    folder.starts_with(STORAGE).then(|| "this browser's storage".to_owned())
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
        store::write(name, bytes.get_ref())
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
