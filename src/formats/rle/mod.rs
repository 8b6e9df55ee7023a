//! Run-length encoding, the format in which the Life community trades patterns.

mod header;
mod named_rule;
mod read;
mod runs;
#[cfg(test)]
mod tests;
mod write;

pub use header::{Header, SizeLine, is_broken_header, rule_of_comment};
pub use named_rule::NamedRule;
pub use read::read;
pub use runs::{Dialect, RunReader, is_runs, looks_like_cells};
pub use write::write;
