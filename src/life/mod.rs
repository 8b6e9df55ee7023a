//! The game itself: rules, boundaries, cells, and the universe that advances them.

mod bits;
mod boundary;
mod cells;
mod engine;
mod geometry;
mod pattern;
#[cfg(test)]
pub(crate) mod plain;
mod plot;
pub(crate) mod quadtree;
mod resources;
mod rule;
mod universe;

pub use bits::live_runs;
pub use boundary::{Beyond, Boundary, Edges, Topology, TopologyError};
pub use cells::{CellSet, Cells, Span};
pub use engine::{Engine, Halt, Kernel, KernelError};
pub use geometry::{Rect, Size, SizeError, Viewport};
pub use pattern::{Credits, Pattern, Shape};
use plot::{Plot, density};
pub use quadtree::Quadtree;
pub use resources::{OutOfMemory, Resources};
pub use rule::{NAMED_RULES, Rule, RuleError, RuleSpec};
pub use universe::Universe;
