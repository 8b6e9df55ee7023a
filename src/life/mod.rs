//! The game itself: rules, boundaries, cells, and the universe that advances them.

mod bits;
mod boundary;
mod cells;
mod clip;
mod engine;
mod geometry;
mod history;
pub(crate) mod layers;
mod pattern;
#[cfg(test)]
pub(crate) mod plain;
mod plot;
pub(crate) mod quadtree;
mod resources;
mod rule;
mod topology;
mod universe;

pub use bits::live_runs;
pub use boundary::{Boundary, Edges};
pub use cells::{CellSet, Cells, Span};
pub use clip::{Clip, ClipError, Turn};
pub use engine::{Engine, Halt, Kernel, KernelError};
pub use geometry::{Rect, Size, SizeError, Viewport};
pub use history::{Chronicle, DEFAULT_HISTORY, Edit, Gesture, History, Outset};
pub use layers::Stretch;
pub use pattern::{Credits, Pattern, Shape};
use plot::{Plot, density};
pub use quadtree::Quadtree;
pub use resources::{OutOfMemory, Resources};
pub use rule::{NamedRule, Neighbourhood, Rule, RuleError, RuleSpec, gallery};
pub use topology::{Beyond, Topology, TopologyError};
pub use universe::Universe;
