//! Conway's Game of Life: the engines, formats and window behind the `vivarium` program.
//!
//! The library has no public interface: use the program's command line.

mod analysis;
#[cfg(feature = "app")]
mod app;
mod cli;
mod export;
mod formats;
mod job;
mod life;
mod numbers;
mod paint;
mod seed;

/// For the binary, the benchmarks and the tests. It promises nothing.
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::*;
    pub use crate::cli::main;
    pub use crate::export::*;
    pub use crate::formats::*;
    pub use crate::job::*;
    pub use crate::life::*;
    pub use crate::paint::*;
    pub use crate::seed::*;
}
