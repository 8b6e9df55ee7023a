//! Rules: any function of a cell and its eight neighbours, with or without states for dying cells.

mod gallery;
mod parse;
mod shapes;
#[cfg(test)]
mod tests;
mod write;

pub use gallery::{NamedRule, gallery};
pub use parse::RuleError;

use super::{Pattern, Topology};

/// Nine cells as bits, from high to low: NW, N, NE, W, the cell itself, E, SW, S, SE.
pub type Nine = u16;
/// The cell itself among the nine.
pub const CENTRE: Nine = 0b000_010_000;
const ALL: Nine = 0b111_111_111;

/// The cells that count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    /// All eight.
    Moore,
    /// Six: without NE and SW.
    Hexagonal,
    /// N, E, S and W.
    VonNeumann,
}

impl Neighbourhood {
    fn mask(self) -> Nine {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// How many neighbours a cell has.
    pub fn size(self) -> u32 {
        self.mask().count_ones()
    }

    fn count(self, nine: Nine) -> u32 {
        (nine & self.mask()).count_ones()
    }
}

/// A set of the 512 values of [`Nine`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Table(pub [u64; 8]);

impl Table {
    /// The values that pass a test.
    pub fn of(test: impl Fn(Nine) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(test(word as Nine * 64 + bit)) << bit)
        }))
    }

    /// Whether a value is in the set.
    pub const fn has(&self, nine: Nine) -> bool {
        self.0[nine as usize / 64] >> (nine % 64) & 1 == 1
    }
}

/// What becomes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Where the cell lives on. Only cells in state 1 count.
    table: Table,
    neighbourhood: Neighbourhood,
    /// From 2 to 256. With more than 2, a cell that fails to survive counts up through the others.
    states: u16,
}

impl Rule {
    /// Conway's B3/S23.
    pub const LIFE: Rule = {
        let (mut table, mut nine) = ([0; 8], 0 as Nine);
        while nine <= ALL {
            let lives = (nine & !CENTRE).count_ones() == 3 || nine.count_ones() == 3;
            table[nine as usize / 64] |= (lives as u64) << (nine % 64);
            nine += 1;
        }
        Rule { table: Table(table), neighbourhood: Neighbourhood::Moore, states: 2 }
    };

    /// Whether the cell in the middle of these nine is alive in the next generation.
    #[inline]
    pub fn lives(&self, nine: Nine) -> bool {
        self.table.has(nine)
    }

    /// The cells that count.
    pub fn neighbourhood(self) -> Neighbourhood {
        self.neighbourhood
    }

    /// The number of states, the dead one included.
    pub fn states(self) -> u16 {
        self.states
    }

    /// The bits that a cell takes: see [`super::layers`].
    pub fn layers(self) -> usize {
        1 + (u16::BITS - (self.states - 2).leading_zeros()) as usize
    }

    /// Whether empty space comes alive and dies again by turns: B0 without S8.
    pub fn strobes(self) -> bool {
        self.lives(0) && !self.lives(ALL)
    }

    /// The step that the engines take from an even or an odd generation. They hold the difference from the
    /// background, so that empty space stays empty under B0 too.
    pub fn step_from(self, odd: bool) -> Table {
        if !self.lives(0) {
            return self.table;
        }
        let background = if self.strobes() && !odd { 0 } else { ALL };
        Table::of(|nine| self.lives(nine ^ background) != self.lives(background))
    }

    /// Whether a dead or a live cell lives with so many neighbours; `None` if that depends on where they are.
    pub fn at_count(self, alive: bool, count: u32) -> Option<bool> {
        let mut outcomes = self.cases(alive, count).map(|nine| self.lives(nine));
        outcomes.next().filter(|&first| outcomes.all(|other| other == first))
    }

    /// This rule with another outcome for so many neighbours, wherever they are.
    pub fn with_count(self, alive: bool, count: u32, lives: bool) -> Result<Self, RuleError> {
        let is_meant = |nine| (nine & CENTRE != 0) == alive && self.neighbourhood.count(nine) == count;
        let table = Table::of(|nine| if is_meant(nine) { lives } else { self.lives(nine) });
        Self { table, ..self }.checked(None)
    }

    fn cases(self, alive: bool, count: u32) -> impl Iterator<Item = Nine> {
        (0..=ALL)
            .filter(move |&nine| (nine & CENTRE != 0) == alive && self.neighbourhood.count(nine) == count)
    }

    /// Dying cells cannot be told as a difference from the background.
    fn checked(self, typed: Option<&str>) -> Result<Self, RuleError> {
        if self.states > 2 && self.lives(0) {
            let typed = typed.map_or_else(|| self.to_string(), str::to_owned);
            return Err(RuleError::Unsupported(typed, "a Generations rule with B0"));
        }
        Ok(self)
    }

    /// The gallery's entry for this rule.
    pub fn named(self) -> Option<&'static NamedRule> {
        gallery().iter().find(|named| named.rule == self)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

/// A rule as it is written in files and typed: with or without a grid suffix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleSpec {
    /// The rule itself.
    pub rule: Rule,
    /// The grid of the suffix.
    pub topology: Option<Topology>,
    /// A History or Super rule: its further states only mark cells, and the odd ones are alive.
    pub marked: bool,
}

impl RuleSpec {
    /// A pattern's rule and grid.
    pub fn of<C>(pattern: &Pattern<C>) -> Self {
        Self { rule: pattern.rule, topology: pattern.topology, marked: false }
    }

    /// The state that a file's state stands for; `None` if the rule has no such state.
    pub fn state(&self, written: u32) -> Option<u8> {
        if self.marked {
            return Some(written as u8 % 2);
        }
        (written < self.rule.states.into()).then_some(written as u8)
    }
}
