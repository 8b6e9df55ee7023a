//! Files: the system's, or in a page those that the browser stores, was given and offers as downloads.

#[cfg(not(target_family = "wasm"))]
mod atomic;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use {atomic::*, system::*};

/// How the names of unfinished files and folders begin.
pub const TEMP_PREFIX: &str = ".vivarium-";
