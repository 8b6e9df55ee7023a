//! Files: the system's, or in a page those that the browser stores, was given and offers as downloads.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod draft;
#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use {draft::*, system::*};

/// How the names of unfinished files and folders begin.
pub const DRAFT_PREFIX: &str = ".vivarium-";
