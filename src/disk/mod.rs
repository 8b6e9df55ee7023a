//! Files: the system's, or in a page those that the browser stores, was given and offers as downloads.

#[cfg(not(target_family = "wasm"))]
mod atomic;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod folders;
#[cfg(not(target_family = "wasm"))]
mod immediate;
#[cfg(not(target_family = "wasm"))]
mod slot_lock;
#[cfg(not(target_family = "wasm"))]
mod system;
mod typed_path;
mod write_state;

#[cfg(target_family = "wasm")]
pub use browser::*;
pub use typed_path::{names_a_format, typed_path, with_default_extension};
pub use write_state::WriteState;
#[cfg(not(target_family = "wasm"))]
pub use {atomic::*, folders::*, immediate::*, slot_lock::*, system::*};

/// How the names of unfinished files and folders begin.
pub const TEMP_PREFIX: &str = ".vivarium-";

/// Finds out whether a file can be made, and leaves nothing but its folder behind.
pub fn check_writable(path: &std::path::Path) -> std::io::Result<()> {
    AtomicFile::new(path).map(drop)
}

/// Writes a file, which holds either what it did or all of the bytes, however that is cut off.
pub fn write_whole(path: &std::path::Path, bytes: &[u8]) -> std::io::Result<()> {
    let file = AtomicFile::new(path)?;
    std::io::Write::write_all(&mut file.file(), bytes)?;
    file.finish()
}
