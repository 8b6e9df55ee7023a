//! Golly's `.rule` files: a table or a tree, with colours, names and icons.

mod error;
mod icons;
mod style;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use error::RuleFileError;
pub use text::RuleText;
pub(super) use text::{MAX_RULE_BYTES, begins_rule, is_name};

const FILLS_EMPTY_SPACE: &str = "empty space must stay empty, and this brings it to life";

/// A line of a file, counted from 1.
type NumberedLine = (u64, String);

/// What is wrong, and on which line.
type Fault = (u64, String);

/// The lines of a table or a tree that say something, without their comments.
fn without_comments(lines: &[NumberedLine]) -> impl Iterator<Item = (u64, &str)> {
    let bare = lines.iter().map(|(number, line)| (*number, line.split('#').next().unwrap_or("").trim()));
    bare.filter(|(_, line)| !line.is_empty())
}

/// The value after `n_states:` or `num_states=`.
fn parse_state_count(text: &str) -> Result<u16, String> {
    let count = text.parse().ok().filter(|count| (2..=256).contains(count));
    count.ok_or_else(|| format!("a rule has from 2 to 256 states, not {text}"))
}
