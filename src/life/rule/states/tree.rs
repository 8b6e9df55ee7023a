//! A rule as a decision tree, which asks for one cell's state at each level.

use std::sync::Arc;

use super::cells::{Cells3x3, E, N, NE, NW, OWN, S, SE, SW, W};
use crate::life::rule::Neighbourhood;

/// The order in which cells are asked for. With four neighbours, the first four are left out.
const ORDER: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, OWN];

/// The `@TREE` of a `.rule` file.
#[derive(Clone)]
pub struct DecisionTree {
    states: u16,
    neighbourhood: Neighbourhood,
    /// For each node, an entry a state: the number of the next node, or at the last level the result.
    entries: Arc<[u32]>,
}

impl DecisionTree {
    /// A tree whose last node is the root, and whose entries have been checked.
    pub fn new(states: u16, neighbourhood: Neighbourhood, entries: Vec<u32>) -> Self {
        Self { states, neighbourhood, entries: entries.into() }
    }

    pub(super) fn states(&self) -> u16 {
        self.states
    }

    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub(super) fn next(&self, cells: Cells3x3) -> u8 {
        let states = usize::from(self.states);
        let order = &ORDER[8 - self.neighbourhood.neighbour_count() as usize..];
        let root = self.entries.len() / states - 1;
        order.iter().fold(root, |node, &at| self.entries[node * states + usize::from(cells[at])] as usize)
            as u8
    }
}
