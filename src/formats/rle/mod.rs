//! Run-length encoding, the format in which the Life community trades patterns.

mod header;
mod read;
mod runs;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use write::write;
