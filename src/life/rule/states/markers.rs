//! History, Super and Investigator: a two-state rule, with further states that mark cells.
//!
//! The state numbers are Golly's. Their meanings are in the lists of names at the end.

use super::StateStyle;
use super::cells::{Cells3x3, OWN};
use crate::life::rule::{BitRule, RuleTable};

/// A set of marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerFamily {
    /// Cells that have ever lived, marks that last, and walls: the first 7 states of Super.
    History,
    /// More kinds of marks and trails, and labels.
    Super,
    /// Cells that never change, and that act on their neighbours.
    Investigator,
}

/// A rule with marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Markers {
    /// The set of marks.
    pub family: MarkerFamily,
    /// The rule that live cells follow.
    pub base: BitRule,
    /// The base rule's step, in which empty space stays empty.
    step: RuleTable,
}

/// Under History and Super, the state that kills its neighbours.
const WALL: u8 = 6;

/// A set of states below 32.
#[derive(Clone, Copy)]
struct States(u32);

impl States {
    const ODD: Self = Self(0xAAAA_AAAA);

    fn of(states: impl IntoIterator<Item = u8>) -> Self {
        Self(states.into_iter().fold(0, |set, state| set | 1 << state))
    }

    fn has_any(self, states: impl IntoIterator<Item = u8>) -> bool {
        self.0 & Self::of(states).0 != 0
    }

    fn members(self) -> Vec<u8> {
        (0..32).filter(|state| self.0 >> state & 1 == 1).collect()
    }
}

impl MarkerFamily {
    /// All three.
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    /// A line on what its marks do.
    pub fn description(self) -> &'static str {
        match self {
            Self::History => "Shows where cells have lived, with marks that last and walls",
            Self::Super => "As History, with more colours of trail and with labels",
            Self::Investigator => "Adds cells that never change, and that kill or give birth",
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    /// What stands before the suffix of a name, and the suffix's family.
    pub(super) fn split_name(name: &str) -> Option<(&str, Self)> {
        Self::ALL.into_iter().find_map(|family| {
            let (base, end) = name.split_at_checked(name.len().checked_sub(family.suffix().len())?)?;
            end.eq_ignore_ascii_case(family.suffix()).then_some((base, family))
        })
    }

    pub(super) fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    pub(super) fn style(self) -> StateStyle {
        let states = if self == Self::Investigator { &INVESTIGATOR_STATES[..] } else { &SUPER_STATES[..] };
        StateStyle::from_list("Dead", states[..usize::from(self.states()) - 1].iter().copied())
    }
}

impl Markers {
    /// `None` if the base rule has dying states or strobes.
    pub fn new(family: MarkerFamily, base: BitRule) -> Option<Self> {
        (base.states() == 2 && !base.is_strobing()).then(|| Self {
            family,
            base,
            step: base.step_table(false),
        })
    }

    pub(super) fn name(&self) -> String {
        let base = if self.base == BitRule::LIFE { "Life".to_owned() } else { self.base.to_base_notation() };
        base + self.family.suffix()
    }

    /// Whether a state is a live cell, with a mark or without.
    pub fn is_alive(&self, state: u8) -> bool {
        if self.family == MarkerFamily::Investigator { state == 1 } else { state % 2 == 1 }
    }

    /// Whether a state changes what the live cells do. Other marks only show something.
    pub fn affects_live_cells(&self, state: u8) -> bool {
        if self.family == MarkerFamily::Investigator { state > 1 } else { state == WALL }
    }

    /// Whether a state means the same under other marks.
    pub(in crate::life::rule) fn keeps_meaning(&self, state: u8, other: &Self) -> bool {
        let is_investigator = |markers: &Self| markers.family == MarkerFamily::Investigator;
        is_investigator(self) == is_investigator(other) && u16::from(state) < other.family.states()
    }

    pub(super) fn next(&self, cells: Cells3x3) -> u8 {
        let mask = self.base.neighbourhood().mask();
        let neighbours = States::of((0..9).filter(|at| mask >> (8 - at) & 1 == 1).map(|at| cells[at]));
        if self.family == MarkerFamily::Investigator {
            self.next_under_investigator(cells, neighbours)
        } else {
            self.next_under_super(cells, neighbours)
        }
    }

    /// What the base rule makes of the cell, if some states count as alive.
    fn lives(&self, cells: Cells3x3, is_alive: impl Fn(u8) -> bool) -> bool {
        self.step.contains(cells.iter().fold(0, |bits, &state| bits << 1 | u16::from(is_alive(state))))
    }

    fn next_under_super(&self, cells: Cells3x3, neighbours: States) -> u8 {
        let own = cells[OWN];
        let is_beside_wall = neighbours.has_any([WALL]);
        let lives = self.lives(cells, |state| self.is_alive(state));
        let live_neighbours = States(neighbours.0 & States::ODD.0);
        let is_beside_life = live_neighbours.0 != 0;
        match own {
            7 | 8 | 13.. if is_beside_wall => 0,
            _ if self.is_alive(own) && lives && !is_beside_wall => own,
            1 => 2,
            3 | 5 => 4,
            7 | 9 | 11 => own + 1,
            _ if self.is_alive(own) => 0,
            4 | 8 if lives => own - 1,
            WALL => WALL,
            _ if lives => match live_neighbours.members()[..] {
                [only @ 9..=25] | [3, only @ 13..=25] | [7, only @ (9 | 11)] => only,
                [13..=25, ..] | [7] | [7, 13..=25, ..] => 13,
                _ => 1,
            },
            14 => 0,
            16 if is_beside_life || neighbours.has_any([14]) => 14,
            24 if is_beside_life || neighbours.has_any([14, 18]) => 18,
            18 if neighbours.has_any([22]) => 22,
            20 if neighbours.has_any([18]) => 18,
            22 if neighbours.has_any([20]) => 20,
            _ => own,
        }
    }

    fn next_under_investigator(&self, cells: Cells3x3, neighbours: States) -> u8 {
        let own = cells[OWN];
        let counts = |state: u8| match state {
            1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16 => true,
            17 | 19 => own == 0,
            18 | 20 => own == 1,
            _ => false,
        };
        match own {
            6 | 10 | 12 | 19 => own + 1,
            7 | 11 | 13 | 20 => own - 1,
            2.. => own,
            1 if neighbours.has_any([2, 3, 6, 7, 14, 16]) => 0,
            0 if neighbours.has_any([8, 9, 12, 13, 14]) => 1,
            0 if neighbours.has_any([15, 16]) && !neighbours.has_any([1]) => 0,
            _ => self.lives(cells, counts).into(),
        }
    }
}

const SUPER_STATES: [(u32, &str); 25] = [
    (0x34E073, "Alive"),
    (0x17246B, "Has lived"),
    (0xDFFFE0, "Marked, alive"),
    (0xE5382F, "Marked, dead"),
    (0xFFE433, "Starting cell"),
    (0x666B73, "Wall"),
    (0xFF8A2B, "Second mark, alive"),
    (0x8A3B12, "Second mark, dead"),
    (0x4CC9FF, "Blue trail, alive"),
    (0x124A66, "Blue trail"),
    (0xD98CFF, "Violet trail, alive"),
    (0x4B2273, "Violet trail"),
    (0x9DF5C8, "No trail, alive"),
    (0x8A8F99, "Label, vanishing"),
    (0xFF6B8B, "No trail, pink"),
    (0xB9A3D9, "Label that vanishes on touch"),
    (0xFFB866, "No trail, amber"),
    (0xC9C46B, "Label, first phase"),
    (0xC8F560, "No trail, lime"),
    (0x6BA8C9, "Label, second phase"),
    (0x5EEAD4, "No trail, teal"),
    (0xC96B8F, "Label, third phase"),
    (0x8FA8FF, "No trail, indigo"),
    (0xD9C7A3, "Label that changes on touch"),
    (0xFFFFFF, "No trail, white"),
];

const INVESTIGATOR_STATES: [(u32, &str); 20] = [
    (0x34E073, "Alive"),
    (0xFF5A4D, "Kills, counts as alive"),
    (0x992019, "Kills, counts as dead"),
    (0xE8ECF2, "Always alive"),
    (0x565C66, "Always dead"),
    (0xFF9E3D, "Kills and blinks, alive"),
    (0x99541A, "Kills and blinks, dead"),
    (0x4CC9FF, "Gives birth, counts as alive"),
    (0x1A6699, "Gives birth, counts as dead"),
    (0xFFE433, "Blinks, alive"),
    (0x8F8019, "Blinks, dead"),
    (0x5EEAD4, "Gives birth and blinks, alive"),
    (0x1F8073, "Gives birth and blinks, dead"),
    (0xD98CFF, "Kills and gives birth"),
    (0xB8C7E8, "Alive, but gives no birth alone"),
    (0xFF8AB8, "Kills, and gives no birth alone"),
    (0x8FA8FF, "Alive to dead cells"),
    (0x4B4FB8, "Alive to live cells"),
    (0xC8F560, "Alternates, alive to dead cells"),
    (0x6B8F24, "Alternates, alive to live cells"),
];
