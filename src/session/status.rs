//! The facts about a universe that a frame shows, copied so that reading them never waits.

use super::document::{History, holds_work};
use crate::life::{Cells, Engine, Rect, RevisionId, Rule, Topology};

/// Nothing that is done with a universe of fewer bytes can hold up a frame.
const SMALL_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug)]
pub struct Status {
    /// A number that no other scene has.
    pub scene: RevisionId,
    /// A number that stays the same for as long as the cells only run.
    pub revision: RevisionId,
    /// Grows with every change, undo and redo.
    pub version: u64,
    pub first_generation: u128,
    /// The generation of the last change, or else the first.
    pub changed_at: u128,
    pub generation: u128,
    /// Under a rule with marks, only the live cells.
    pub population: u128,
    pub rule: Rule,
    /// `None` on the infinite plane.
    pub topology: Option<Topology>,
    /// The rule and the grid at the end of the timeline.
    pub last_choices: (Rule, Option<Topology>),
    /// The grid, or on the plane the live cells.
    pub extent: Option<Rect>,
    pub engine: Engine,
    /// So small that nothing done with it can hold up a frame.
    pub is_small: bool,
    /// The scene could not simply be made again.
    pub holds_work: bool,
    /// Nothing has been done to the scene's first cells but to run them.
    pub has_only_run: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

impl Status {
    /// Whether the rule or the grid is changed later on the timeline.
    pub(super) fn has_later_choices(&self) -> bool {
        let (rule, topology) = &self.last_choices;
        (rule, *topology) != (&self.rule, self.topology)
    }

    pub(super) fn from_history(history: &History) -> Self {
        let universe = history.universe();
        let topology = universe.topology();
        let around_cells = || universe.bounds().map(|bounds| Topology::rect_or_else(topology, || bounds));
        Self {
            scene: history.scene(),
            revision: history.revision(),
            version: history.version(),
            first_generation: history.first_generation(),
            changed_at: history.last_change_generation(),
            generation: universe.generation(),
            population: universe.reported_population(),
            rule: universe.rule().clone(),
            topology,
            extent: Topology::finite_rect(topology).or_else(around_cells),
            last_choices: history.last_rule_and_grid(),
            engine: universe.engine(),
            is_small: universe.bytes() < SMALL_BYTES,
            holds_work: holds_work(history),
            has_only_run: history.revision() == history.scene(),
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
        }
    }
}
