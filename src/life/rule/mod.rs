//! Rules: any function of a cell and its eight neighbours, with or without states for dying cells.

mod hensel;
mod parse;
mod presets;
mod spec;
#[cfg(test)]
mod tests;
mod write;

pub use parse::RuleError;
pub use presets::{RulePreset, presets};
pub use spec::RuleSpec;

/// A cell and its eight neighbours as bits, in the order of Golly's `MAP` rules.
///
/// ```text
/// NW N NE      bit 8 7 6
/// W  C E           5 4 3
/// SW S SE          2 1 0
/// ```
pub type NeighbourMask = u16;
/// The cell itself among the nine.
pub const CENTRE: NeighbourMask = 0b000_010_000;
const ALL: NeighbourMask = 0b111_111_111;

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
    fn mask(self) -> NeighbourMask {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// How many neighbours a cell has.
    pub fn neighbour_count(self) -> u32 {
        self.mask().count_ones()
    }

    fn count_live(self, cells: NeighbourMask) -> u32 {
        (cells & self.mask()).count_ones()
    }
}

/// A set of the 512 values of [`NeighbourMask`], one bit each.
///
/// ```text
/// mask bit   8  7  6  | 5  4  3  2  1  0
/// cell       NW N  NE | W  C  E  SW S  SE
///            the word | the bit in that word
/// ```
///
/// Any rule of nine cells fits these 64 bytes, so rules are copied freely and are equal whatever their
/// spelling, and the kernel's compiler can work on 64 cases at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleTable(pub [u64; 8]);

impl RuleTable {
    /// The values that pass a test.
    pub fn from_fn(test: impl Fn(NeighbourMask) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(test(word as NeighbourMask * 64 + bit)) << bit)
        }))
    }

    /// Whether a value is in the set.
    pub const fn contains(&self, cells: NeighbourMask) -> bool {
        self.0[cells as usize / 64] >> (cells % 64) & 1 == 1
    }
}

/// What becomes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Where the cell lives on. Only cells in state 1 count.
    table: RuleTable,
    neighbourhood: Neighbourhood,
    /// From 2 to 256. With more than 2, a cell that fails to survive counts up through the others.
    states: u16,
}

impl Rule {
    /// Conway's B3/S23.
    pub const LIFE: Rule = {
        let mut table = [0; 8];
        let mut cells = 0 as NeighbourMask;
        while cells <= ALL {
            let lives = (cells & !CENTRE).count_ones() == 3 || cells.count_ones() == 3;
            table[cells as usize / 64] |= (lives as u64) << (cells % 64);
            cells += 1;
        }
        Rule { table: RuleTable(table), neighbourhood: Neighbourhood::Moore, states: 2 }
    };

    /// Whether the cell in the middle of these nine is alive in the next generation.
    #[inline]
    pub fn lives(&self, cells: NeighbourMask) -> bool {
        self.table.contains(cells)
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
    pub fn is_strobing(self) -> bool {
        self.lives(0) && !self.lives(ALL)
    }

    /// The step that the engines take from an even or an odd generation. They hold the difference from the
    /// background, so that empty space stays empty under B0 too.
    pub fn step_table(self, odd: bool) -> RuleTable {
        if !self.lives(0) {
            return self.table;
        }
        let background = if self.is_strobing() && !odd { 0 } else { ALL };
        RuleTable::from_fn(|cells| self.lives(cells ^ background) != self.lives(background))
    }

    /// Whether a dead or a live cell lives with so many neighbours; `None` if that depends on where they are.
    pub fn outcome_for_count(self, alive: bool, count: u32) -> Option<bool> {
        let mut outcomes = self.masks_with_count(alive, count).map(|cells| self.lives(cells));
        outcomes.next().filter(|&first| outcomes.all(|other| other == first))
    }

    /// This rule with another outcome for so many neighbours, wherever they are.
    pub fn with_outcome_for_count(self, alive: bool, count: u32, lives: bool) -> Result<Self, RuleError> {
        let is_meant =
            |cells| (cells & CENTRE != 0) == alive && self.neighbourhood.count_live(cells) == count;
        let table = RuleTable::from_fn(|cells| if is_meant(cells) { lives } else { self.lives(cells) });
        Self { table, ..self }.validated(None)
    }

    fn masks_with_count(self, alive: bool, count: u32) -> impl Iterator<Item = NeighbourMask> {
        (0..=ALL).filter(move |&cells| {
            (cells & CENTRE != 0) == alive && self.neighbourhood.count_live(cells) == count
        })
    }

    /// Dying cells cannot be told as a difference from the background.
    fn validated(self, typed: Option<&str>) -> Result<Self, RuleError> {
        if self.states > 2 && self.lives(0) {
            let typed = typed.map_or_else(|| self.to_string(), str::to_owned);
            return Err(RuleError::Unsupported(typed, "a Generations rule with B0"));
        }
        Ok(self)
    }

    /// The preset for this rule, if it has one.
    pub fn preset(self) -> Option<&'static RulePreset> {
        presets().iter().find(|named| named.rule == self)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
