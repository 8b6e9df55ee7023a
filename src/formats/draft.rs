//! A file that is written under a temporary name, and takes its place only when it is whole.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

/// How the names of unfinished files and folders begin.
pub const DRAFT_PREFIX: &str = ".vivarium-";

/// Dropping a draft removes it, and leaves what was there before.
pub struct Draft {
    file: NamedTempFile,
    /// With links followed.
    target: PathBuf,
}

/// The folder that a file is in, made if it is missing.
pub fn made_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.exists() {
        fs::create_dir_all(folder)?;
    }
    Ok(folder)
}

/// What is at a path now, unless that must not be replaced.
pub fn replaceable(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::metadata(path).ok() {
        Some(old) if !old.is_file() => Err(io::Error::other("it is a folder or a device, not a file")),
        Some(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        existing => Ok(existing),
    }
}

impl Draft {
    /// An empty file that can take the place of `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = replaceable(&target)?;
        // Made like any other file: a temporary one would be private to its owner.
        let file = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .make_in(made_folder_of(&target)?, |name| fs::File::create_new(name))?;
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
    pub fn finish(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.file.persist(self.target).map(drop).map_err(|failure| failure.error)
    }
}
