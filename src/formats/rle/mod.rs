//! Run-length encoding, the format in which the Life community trades patterns.

mod header;
mod read;
mod runs;
#[cfg(test)]
mod tests;
mod write;

pub use header::Header;
pub use read::read;
pub use runs::{Dialect, RunReader};
pub use write::write;
