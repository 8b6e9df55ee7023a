//! Rules that rewrite blocks of 2 x 2 cells, whose grid moves by (1, 1) each generation.
//!
//! The blocks are marked in the cells, as Golly does it: a value v is state 2v + 1 at a block's top left and
//! 2v + 2 elsewhere. State 0 is outside.

use super::StateStyle;
use super::cells::{Cells3x3, E, N, NE, NW, OWN, S, SE, SW, W};
use crate::names;

/// For a cell at the top left, top right, bottom left and bottom right of its block: the block's cells in that
/// order, and the marked cells among the nine.
const CORNERS: [([usize; 4], &[usize]); 4] = [
    ([OWN, E, S, SE], &[OWN]),
    ([W, OWN, SW, S], &[W, E]),
    ([N, NE, OWN, E], &[N, S]),
    ([NW, N, W, OWN], &[NW, NE, SW, SE]),
];

/// What becomes of a block, whose four cells are the bits from the lowest, in reading order.
#[derive(Clone, Copy)]
pub struct Margolus(fn(u8) -> u8);

/// Each rule's name in Golly, and a shorter one.
const RULES: [(&str, &str, Margolus); 4] = [
    ("BBM-Margolus-emulated", "BBM", Margolus(billiard_balls)),
    ("CrittersMargolus_emulated", "Critters", Margolus(critters)),
    ("HPPMargolus_emulated", "HPP gas", Margolus(hpp_gas)),
    ("TripATronMargolus_emulated", "Tron", Margolus(tron)),
];

fn half_turn(block: u8) -> u8 {
    block.reverse_bits() >> 4
}

fn is_diagonal_pair(block: u8) -> bool {
    matches!(block, 0b1001 | 0b0110)
}

fn inverted(block: u8) -> u8 {
    block ^ 0b1111
}

/// A lone ball crosses its block, and two that meet head on turn.
fn billiard_balls(block: u8) -> u8 {
    if block.count_ones() == 1 || is_diagonal_pair(block) { hpp_gas(block) } else { block }
}

fn hpp_gas(block: u8) -> u8 {
    if is_diagonal_pair(block) { inverted(block) } else { half_turn(block) }
}

fn critters(block: u8) -> u8 {
    match block.count_ones() {
        2 => block,
        3 => half_turn(inverted(block)),
        _ => inverted(block),
    }
}

fn tron(block: u8) -> u8 {
    if matches!(block, 0 | 0b1111) { inverted(block) } else { block }
}

impl Margolus {
    pub(super) const STATES: u16 = 5;

    pub(super) fn from_name(typed: &str) -> Option<(&'static str, Self)> {
        let is_meant = |name: &str| names::is_same(name, typed);
        RULES
            .into_iter()
            .find(|(name, short, _)| is_meant(name) || is_meant(short))
            .map(|(name, _, rule)| (name, rule))
    }

    /// A block that is cut by the outside keeps its values. Where the marks make no blocks, nothing changes.
    pub(super) fn next(self, cells: Cells3x3) -> u8 {
        let fits = |marked: &[usize]| {
            (0..9).all(|at| cells[at] == 0 || (cells[at] % 2 == 1) == marked.contains(&at))
        };
        let corner = CORNERS.iter().position(|(_, marked)| fits(marked));
        let Some(corner) = corner.filter(|_| cells[OWN] != 0) else { return cells[OWN] };
        let (block, _) = CORNERS[corner];
        let value_at = |at: usize| (cells[at] - 1) / 2;
        let value = if block.iter().all(|&at| cells[at] != 0) {
            let bits = block.iter().rev().fold(0, |bits, &at| bits << 1 | value_at(at));
            self.0(bits) >> corner & 1
        } else {
            value_at(OWN)
        };
        2 * value + if corner == 3 { 1 } else { 2 }
    }

    pub(super) fn style() -> StateStyle {
        let states = [
            (0x1C2436, "Empty, at a block's top left"),
            (0x171E2D, "Empty"),
            (0xFFD166, "Full, at a block's top left"),
            (0xFFC94D, "Full"),
        ];
        StateStyle::from_list("Outside", states)
    }
}
