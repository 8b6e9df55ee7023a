//! Conway's Game of Life: the engines, formats and window behind the `vivarium` program.
//!
//! The library has no public interface: use the program's command line.

mod analysis;
#[cfg(feature = "app")]
mod app;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod disk;
mod export;
mod formats;
mod job;
mod life;
mod numbers;
mod paint;
mod seed;

/// This is the build for a page.
const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// For the binary, the benchmarks and the tests. It promises nothing.
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::*;
    #[cfg(all(target_family = "wasm", feature = "app"))]
    pub use crate::app::run as main;
    #[cfg(not(target_family = "wasm"))]
    pub use crate::cli::main;
    pub use crate::disk::*;
    pub use crate::export::*;
    pub use crate::formats::*;
    pub use crate::job::*;
    pub use crate::life::*;
    pub use crate::paint::*;
    pub use crate::seed::*;
}
