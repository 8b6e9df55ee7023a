//! The game itself: rules, boundaries, cells, and the universe that advances them.

mod bits;
mod boundary;
mod cells;
mod clip;
mod engine;
mod geometry;
mod history;
pub(crate) mod layers;
mod limits;
mod pattern;
mod plot;
pub(crate) mod quadtree;
#[cfg(test)]
pub(crate) mod reference;
mod rule;
mod topology;
mod universe;

pub use bits::live_runs;
pub use boundary::{Boundary, Edges};
pub use cells::{CellSet, Cells, Span};
pub use clip::{Clip, ClipError, Transform};
pub use engine::{Engine, EngineError, Kernel, KernelError};
pub use geometry::{Rect, Size, SizeError, Viewport};
pub use history::{
    Change, Checkpoint, DEFAULT_HISTORY_BYTES, Edit, History, HistoryRecord, InvalidRecord, Patch, Position,
    Revision, RevisionId, Timeline, UndoGroup, UndoStep,
};
pub use layers::StateRun;
pub use limits::{Limits, OutOfMemory};
pub use pattern::{Metadata, Pattern, StoredCells};
use plot::{TexelPlotter, density};
pub use quadtree::Quadtree;
pub use rule::{Neighbourhood, Rule, RuleError, RulePreset, RuleSpec, presets};
pub use topology::{GhostCell, Topology, TopologyError};
pub use universe::Universe;
