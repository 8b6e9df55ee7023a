//! Any function of whether a cell and its eight neighbours are alive, with or without states for dying cells.

mod hensel;
mod hexagonal;
mod parse;
mod write;

pub(super) use parse::parse;

use super::neighbourhood::{ALL, CENTRE, NeighbourMask};
use super::{Neighbourhood, RuleError};
use crate::life::layers;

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
pub struct BitRule {
    /// Where the cell lives on. Only cells in state 1 count.
    table: RuleTable,
    neighbourhood: Neighbourhood,
    /// From 2 to 256. With more than 2, a cell that fails to survive counts up through the others.
    states: u16,
}

impl BitRule {
    /// Conway's B3/S23.
    pub const LIFE: BitRule = {
        let mut table = [0; 8];
        let mut cells = 0 as NeighbourMask;
        while cells <= ALL {
            let lives = (cells & !CENTRE).count_ones() == 3 || cells.count_ones() == 3;
            table[cells as usize / 64] |= (lives as u64) << (cells % 64);
            cells += 1;
        }
        BitRule { table: RuleTable(table), neighbourhood: Neighbourhood::Moore, states: 2 }
    };

    pub(super) const fn with_all_states(self) -> Self {
        Self { states: 256, ..self }
    }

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

    /// The bits that a cell takes: see [`layers`].
    pub fn layers(self) -> usize {
        layers::count_for(self.states)
    }

    /// Whether empty space comes alive and dies again by turns: B0 without S8.
    pub fn is_strobing(self) -> bool {
        self.lives(0) && !self.lives(ALL)
    }

    /// Whether it is the same when turned or mirrored on a square grid.
    pub fn is_isotropic(self) -> bool {
        let permuted = |cells: NeighbourMask, places: [u8; 9]| {
            (0..9).fold(0, |moved, bit| moved | (cells >> bit & 1) << places[bit])
        };
        let mirror_and_transpose = [[2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]];
        mirror_and_transpose
            .into_iter()
            .all(|places| (0..=ALL).all(|cells| self.lives(cells) == self.lives(permuted(cells, places))))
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

    /// The rule of an even Wolfram number. Live cells stay, and a dead one follows the three cells above it.
    fn from_wolfram_number(number: u8) -> Self {
        let table = RuleTable::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
        Self { table, ..Self::LIFE }
    }

    /// Its number, if this is a one-dimensional rule.
    pub fn wolfram_number(self) -> Option<u8> {
        let number = (1..8).fold(0, |number, above| number | u8::from(self.lives(above << 6)) << above);
        (self == Self::from_wolfram_number(number)).then_some(number)
    }
}

impl Neighbourhood {
    /// The letter of the shape that the live neighbours make: a space where their count has only one.
    fn letter(self, cells: NeighbourMask) -> char {
        match self {
            Self::Moore => hensel::letter(cells),
            Self::Hexagonal => hexagonal::letter(cells),
            Self::VonNeumann => ' ',
        }
    }

    /// The letters for so many neighbours, in order.
    fn letters(self, count: u32) -> String {
        match self {
            Self::Moore => hensel::letters(count),
            Self::Hexagonal => hexagonal::letters(count),
            Self::VonNeumann => String::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Burnside's lemma gives 51 ways for eight neighbours to lie, and 13 for six.
    #[test]
    fn the_letters_name_every_shape() {
        for (neighbourhood, count) in [(Neighbourhood::Moore, 51), (Neighbourhood::Hexagonal, 13)] {
            let shapes = BTreeSet::from_iter(
                (0..=ALL).map(|cells| (neighbourhood.count_live(cells), neighbourhood.letter(cells))),
            );
            assert_eq!(shapes.len(), count);
            for (count, letter) in shapes {
                let letters = neighbourhood.letters(count);
                assert!(letters.contains(letter) || letters.is_empty() && letter == ' ');
            }
        }
    }
}
