//! Golly's macrocell format: a quadtree, node by node. It is never expanded to a list of cells.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use write::write;

/// How the first line begins.
pub const MAGIC: &str = "[M2]";
/// A comment of our own, with the root's level. Without it, a file that is cut after a whole subtree looks whole.
const LEVEL_COMMENT: &str = "#LEVEL ";
/// A comment of our own, with a line of the `.rule` file. Golly takes no other text after the nodes.
const RULE_COMMENT: &str = "#@";
