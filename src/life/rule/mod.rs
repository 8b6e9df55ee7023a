//! Rules, in three families that need different engines.

mod bit;
mod error;
mod family;
mod neighbourhood;
mod presets;
mod range;
mod spec;
mod states;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub use bit::{BitRule, RuleTable};
pub use error::RuleError;
pub use family::RuleFamily;
pub use neighbourhood::{CENTRE, NeighbourMask, Neighbourhood};
pub use presets::{RulePreset, presets};
pub use range::{Counts, RangeRule, RangeStep};
pub use spec::RuleSpec;
pub(super) use states::CachedTransition;
pub use states::{
    DecisionTree, Icon, Icons, MarkerFamily, Markers, StateRule, StateSet, StateStyle, Transition,
    TransitionTable, cells as places,
};

use super::layers;

/// What becomes of a cell. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A table of which of nine cells are alive: Life and its kin.
    Bits(BitRule),
    /// A sum over a larger neighbourhood: Larger than Life and HROT.
    Range(Arc<RangeRule>),
    /// Any function of the states of nine cells.
    States(Arc<StateRule>),
}

/// The shape of the cells that a rule is meant for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tiling {
    /// Squares.
    #[default]
    Square,
    /// Hexagons. NE and SW are no neighbours.
    Hexagonal,
    /// Triangles, which point down where x + y is even.
    Triangular,
}

impl Rule {
    /// Conway's B3/S23.
    pub const LIFE: Rule = Rule::Bits(BitRule::LIFE);

    /// A rule with every state, for cells that are only kept and never run.
    pub const ANY_STATES: Rule = Rule::Bits(BitRule::LIFE.with_all_states());

    /// The number of states, the dead one included.
    pub fn states(&self) -> u16 {
        match self {
            Self::Bits(rule) => rule.states(),
            Self::Range(rule) => rule.states(),
            Self::States(rule) => rule.states(),
        }
    }

    /// The bits that a cell takes: see [`layers`].
    pub fn layers(&self) -> usize {
        layers::count_for(self.states())
    }

    /// Whether empty space comes alive and dies again by turns.
    pub fn is_strobing(&self) -> bool {
        match self {
            Self::Bits(rule) => rule.is_strobing(),
            Self::Range(rule) => rule.is_strobing(),
            Self::States(_) => false,
        }
    }

    /// The farthest that a cell looks along either axis.
    pub fn reach(&self) -> u32 {
        if let Self::Range(rule) = self { rule.reach() } else { 1 }
    }

    /// The shortest side that a grid can have.
    pub fn min_grid_side(&self) -> u32 {
        if let Self::Range(rule) = self { 2 * rule.reach() } else { 0 }
    }

    /// The shape of its cells.
    pub fn tiling(&self) -> Tiling {
        let neighbourhood = match self {
            Self::Range(rule) => return rule.tiling(),
            Self::Bits(rule) => rule.neighbourhood(),
            Self::States(rule) => rule.neighbourhood(),
        };
        if neighbourhood == Neighbourhood::Hexagonal { Tiling::Hexagonal } else { Tiling::Square }
    }

    /// Whether cells that are moved so far behave as they did. Triangles must not turn over.
    pub fn is_same_after_moving(&self, [across, down]: [i64; 2]) -> bool {
        !matches!(self, Self::Range(rule) if rule.alternates()) || (across ^ down) & 1 == 0
    }

    /// The marks, if this is a History, Super or Investigator rule.
    pub fn markers(&self) -> Option<&Markers> {
        self.as_states()?.markers()
    }

    /// The rule of nine cells that live cells follow where nothing marks them.
    pub fn base(&self) -> Option<BitRule> {
        if let Self::Bits(rule) = self { Some(*rule) } else { self.markers().map(|markers| markers.base) }
    }

    /// The rule, if each of its states has a meaning of its own. Other rules have only dead, alive and dying.
    pub fn as_states(&self) -> Option<&StateRule> {
        if let Self::States(rule) = self { Some(rule) } else { None }
    }

    /// This rule with another [base](Rule::base), under the same marks. `None` if the marks cannot have that.
    pub fn with_base(&self, base: BitRule) -> Option<Self> {
        match self.markers() {
            Some(markers) => {
                Markers::new(markers.family, base).map(|markers| StateRule::from(markers).into())
            }
            None => Some(base.into()),
        }
    }

    /// The text of the `.rule` file that must be kept with the cells.
    pub fn file_text(&self) -> Option<&str> {
        self.as_states()?.file_text()
    }

    /// What a state is called.
    pub fn state_name(&self, state: u8) -> String {
        match (self.as_states(), state) {
            (Some(rule), _) => {
                rule.style().name(state).map_or_else(|| format!("State {state}"), str::to_owned)
            }
            (None, 0) => "Dead".to_owned(),
            (None, 1) => "Alive".to_owned(),
            (None, _) => format!("Dying {}", state - 1),
        }
    }

    /// What each state becomes when the rule changes to `other`. Marks that it lacks give way to the cells under them.
    pub fn states_under(&self, other: &Rule) -> [u8; 256] {
        std::array::from_fn(|state| {
            let state = state as u8;
            match self.markers() {
                Some(markers)
                    if !other.markers().is_some_and(|theirs| markers.keeps_meaning(state, theirs)) =>
                {
                    markers.is_alive(state).into()
                }
                _ if u16::from(state) < other.states() => state,
                _ => 0,
            }
        })
    }

    /// Whether an engine can change between two rules, and leave its cells as they are.
    pub fn has_same_storage(&self, other: &Rule) -> bool {
        matches!((self, other), (Self::Bits(ours), Self::Bits(theirs)) if ours.states() == theirs.states())
    }

    /// Its spelling for people. Files may need another, which Golly reads.
    pub fn label(&self) -> String {
        match self {
            Self::Bits(rule) => rule.to_conditions().unwrap_or_else(|| rule.to_string()),
            _ => self.to_string(),
        }
    }

    /// Its name, or its spelling if it has none.
    pub fn name_or_label(&self) -> String {
        self.preset().map_or_else(|| self.label(), |preset| preset.name.to_owned())
    }

    /// The preset for this rule, if it has one.
    pub fn preset(&self) -> Option<&'static RulePreset> {
        presets().iter().find(|named| named.rule == *self)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl From<BitRule> for Rule {
    fn from(rule: BitRule) -> Self {
        Self::Bits(rule)
    }
}

impl From<RangeRule> for Rule {
    fn from(rule: RangeRule) -> Self {
        Self::Range(Arc::new(rule))
    }
}

impl From<StateRule> for Rule {
    fn from(rule: StateRule) -> Self {
        Self::States(Arc::new(rule))
    }
}

/// Writes a rule as Golly does, so that Golly reads it.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bits(rule) => rule.fmt(f),
            Self::Range(rule) => rule.fmt(f),
            Self::States(rule) => f.write_str(rule.name()),
        }
    }
}
