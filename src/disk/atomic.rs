//! Files that are written under temporary names, and take their places only when they are whole.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use tempfile::{NamedTempFile, TempDir};

use super::TEMP_PREFIX;

/// A file that another program has open is waited for, two seconds in all.
const RENAME_RETRIES: u32 = 100;
const RENAME_PAUSE: Duration = Duration::from_millis(20);

/// A temporary file that replaces its target when it is finished. If it is dropped, the target stays as it was.
pub struct AtomicFile {
    file: NamedTempFile,
    /// The final path, with symbolic links resolved.
    target: PathBuf,
}

/// The folder that a file is in, made if it is missing.
pub fn ensure_parent_folder(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.exists() {
        fs::create_dir_all(folder)?;
    }
    Ok(folder)
}

/// The metadata of the file at a path, if there is one. It is an error if that must not be replaced.
fn check_replaceable(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::metadata(path).ok() {
        Some(old) if !old.is_file() => Err(io::Error::other("it is a folder or a device, not a file")),
        Some(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        existing => Ok(existing),
    }
}

/// Network shares cannot sync a file, which is no reason to lose it. A full or failing disk is.
fn ignore_unsupported(error: io::Error) -> io::Result<()> {
    #[cfg(unix)]
    let is_refused = {
        use rustix::io::Errno;
        matches!(Errno::from_io_error(&error), Some(Errno::NOTSUP | Errno::NOTTY | Errno::INVAL))
    };
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let is_refused = matches!(error.raw_os_error(), Some(1 | 50));
    if is_refused || error.kind() == io::ErrorKind::Unsupported { Ok(()) } else { Err(error) }
}

/// Windows can refuse to move or replace a file that is open, and virus scanners open every new one for a moment.
pub(super) fn rename_with_retries(from: &Path, to: &Path) -> io::Result<()> {
    // ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION.
    let is_in_use = |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32));
    for _ in 0..RENAME_RETRIES {
        match fs::rename(from, to) {
            Err(error) if is_in_use(&error) => std::thread::sleep(RENAME_PAUSE),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

impl AtomicFile {
    /// An empty file that can take the place of `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = check_replaceable(&target)?;
        // Made like any other file: a temporary one would be private to its owner.
        let file = tempfile::Builder::new()
            .prefix(TEMP_PREFIX)
            .make_in(ensure_parent_folder(&target)?, |name| fs::File::create_new(name))?;
        if let Some(old) = existing {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, target })
    }

    /// The file to write to.
    pub fn file(&self) -> &fs::File {
        self.file.as_file()
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> io::Result<()> {
        self.file().sync_all().or_else(ignore_unsupported)?;
        rename_with_retries(self.file.path(), &self.target)?;
        self.file.disable_cleanup(true);
        Ok(())
    }
}

/// Files that gather in a hidden folder, and are moved out only when all are there.
pub struct FileBatch {
    folder: PathBuf,
    temp_folder: TempDir,
}

impl FileBatch {
    /// A batch for `folder`. The archive's name is used only in a browser, where the batch is one zip.
    pub fn new(folder: &Path, _archive_name: &Path) -> io::Result<Self> {
        let temp_folder = tempfile::Builder::new().prefix(TEMP_PREFIX).tempdir_in(folder);
        Ok(Self {
            folder: folder.to_owned(),
            temp_folder: temp_folder.map_err(|cause| io::Error::from(cause.kind()))?,
        })
    }

    /// Finds out whether anything stands in the way of a name.
    pub fn check(&self, name: &str) -> io::Result<()> {
        check_replaceable(&self.folder.join(name))
            .map(drop)
            .map_err(|cause| io::Error::other(format!("{name}: {cause}")))
    }

    /// Adds a file.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        fs::write(self.temp_folder.path().join(name), bytes)
    }

    /// Puts the files in their places.
    pub fn finish(&mut self) -> io::Result<()> {
        let names = fs::read_dir(self.temp_folder.path())?.map(|entry| Ok(entry?.file_name()));
        let names = names.collect::<io::Result<Vec<_>>>()?;
        names.iter().try_for_each(|name| {
            rename_with_retries(&self.temp_folder.path().join(name), &self.folder.join(name))
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_share_that_cannot_sync_fails_no_save_but_a_full_disk_does() {
        for (cause, is_saved) in [
            (Errno::NOTSUP, true),
            (Errno::NOTTY, true),
            (Errno::INVAL, true),
            (Errno::NOSPC, false),
            (Errno::IO, false),
        ] {
            assert_eq!(ignore_unsupported(cause.into()).is_ok(), is_saved, "{cause}");
        }
    }
}
