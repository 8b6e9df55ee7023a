//! The system's files.

use std::fs::{self, TryLockError};
pub use std::fs::{File, remove_file as remove};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::atomic::{ensure_parent_folder, rename_with_retries};

/// A file's content, and its length.
pub fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// When a file was last written, or `None` if there is no such file.
pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// What is in a folder, as far as that can be told.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Moves a file, into a folder that is made if it is missing.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    ensure_parent_folder(to).and_then(|_| rename_with_retries(from, to))
}

/// A file without a name, so that nothing is ever left behind.
pub fn anonymous_file(folder: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder)
}

/// The free bytes on a folder's disk, where the system tells that.
#[cfg(unix)]
pub fn free_space(folder: &Path) -> Option<u128> {
    // Some file systems report no size at all.
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(u128::from(disk.f_bavail) * u128::from(disk.f_frsize))
}

/// The free bytes on a folder's disk, where the system tells that.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library cannot ask for free space")]
pub fn free_space(folder: &Path) -> Option<u128> {
    use std::os::windows::ffi::OsStrExt;

    use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;

    // A network share's name must end in a separator.
    let name = Vec::from_iter(folder.join("").as_os_str().encode_wide().chain([0]));
    let mut free = 0;
    let mut total = 0;
    // SAFETY: the name ends in a zero, both counts outlive the call, and the last pointer may be null.
    let status =
        unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &raw mut free, &raw mut total, std::ptr::null_mut()) };
    (status != 0 && total > 0).then_some(free.into())
}

/// An exclusive lock on a folder. The system releases it however the program ends.
pub struct FolderLock {
    _lock: Option<File>,
}

impl FolderLock {
    /// Takes the lock, or returns `None` if another window has it.
    /// One that has just been closed or killed may need a moment to let go.
    pub fn try_acquire(folder: &Path) -> Option<Self> {
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("lock"))).ok();
        for _ in 0..20 {
            if !lock.as_ref().is_some_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock))) {
                return Some(Self { _lock: lock });
            }
            std::thread::sleep(Duration::from_millis(40));
        }
        None
    }
}
