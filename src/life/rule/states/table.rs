//! A rule as a list of transitions, of which the first that matches applies.

use super::cells::{Cells3x3, OWN};
use crate::life::bits;
use crate::life::rule::Neighbourhood;

/// Some of the 256 states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    /// Whether a state is in the set.
    pub fn contains(self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    fn members(self) -> impl Iterator<Item = u8> {
        (0..4)
            .flat_map(move |word| bits::set_bits(self.0[word]).map(move |bit| (64 * word) as u8 + bit as u8))
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut set = Self::default();
        for state in states {
            set.0[usize::from(state / 64)] |= 1 << (state % 64);
        }
        set
    }
}

/// The `@TABLE` of a `.rule` file, with its bound variables and its rotations and reflections written out.
#[derive(Clone)]
pub struct TransitionTable {
    states: u16,
    neighbourhood: Neighbourhood,
    /// Where the neighbours lie among the nine, in the order of a transition.
    places: &'static [usize],
    /// For each 64 transitions, for the cell and each neighbour, for each state: the transitions that accept it.
    accepting: Vec<u64>,
    outcomes: Vec<Outcome>,
}

#[derive(Clone)]
struct Outcome {
    state: u8,
    /// If the neighbours may come in any order, their sets. `accepting` then takes any of those in any place.
    unordered: Option<Box<[StateSet]>>,
}

impl TransitionTable {
    /// A table under which nothing changes. `places` are indices of nine cells in reading order.
    pub fn new(states: u16, neighbourhood: Neighbourhood, places: &'static [usize]) -> Self {
        Self { states, neighbourhood, places, accepting: Vec::new(), outcomes: Vec::new() }
    }

    /// The number of transitions.
    pub fn transition_count(&self) -> usize {
        self.outcomes.len()
    }

    /// Adds a transition.
    pub fn push(&mut self, own: StateSet, neighbours: &[StateSet], state: u8) {
        self.accept(own, neighbours.iter().copied());
        self.outcomes.push(Outcome { state, unordered: None });
    }

    /// Adds a transition whose neighbours may come in any order.
    pub fn push_unordered(&mut self, own: StateSet, neighbours: &[StateSet], state: u8) {
        let any = neighbours.iter().flat_map(|set| set.members()).collect();
        self.accept(own, neighbours.iter().map(|_| any));
        self.outcomes.push(Outcome { state, unordered: Some(neighbours.into()) });
    }

    fn block_length(&self) -> usize {
        (1 + self.places.len()) * usize::from(self.states)
    }

    fn accept(&mut self, own: StateSet, neighbours: impl Iterator<Item = StateSet>) {
        let index = self.outcomes.len();
        let start = index / 64 * self.block_length();
        self.accepting.resize(start + self.block_length(), 0);
        let by_place = self.accepting[start..].chunks_mut(self.states.into());
        for (by_state, set) in by_place.zip([own].into_iter().chain(neighbours)) {
            for state in set.members() {
                by_state[usize::from(state)] |= 1 << (index % 64);
            }
        }
    }

    pub(super) fn states(&self) -> u16 {
        self.states
    }

    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub(super) fn next(&self, cells: Cells3x3) -> u8 {
        let mut neighbours = [0; 8];
        for (neighbour, &at) in neighbours.iter_mut().zip(self.places) {
            *neighbour = cells[at];
        }
        let neighbours = &neighbours[..self.places.len()];
        let states = usize::from(self.states);
        for (block, outcomes) in self.accepting.chunks(self.block_length()).zip(self.outcomes.chunks(64)) {
            let accepted =
                (1..).zip(neighbours).fold(block[usize::from(cells[OWN])], |accepted, (place, &state)| {
                    accepted & block[place * states + usize::from(state)]
                });
            let mut candidates = bits::set_bits(accepted).map(|index| &outcomes[index as usize]);
            let matches =
                |outcome: &&Outcome| outcome.unordered.as_ref().is_none_or(|sets| can_pair(neighbours, sets));
            if let Some(outcome) = candidates.find(matches) {
                return outcome.state;
            }
        }
        cells[OWN]
    }
}

/// Whether each state can be given a set of its own that holds it: a bipartite matching, by augmenting paths.
fn can_pair(states: &[u8], sets: &[StateSet]) -> bool {
    fn place(state: u8, sets: &[StateSet], holders: &mut [Option<u8>; 8], tried: &mut u8) -> bool {
        for (index, set) in sets.iter().enumerate() {
            if *tried >> index & 1 == 1 || !set.contains(state) {
                continue;
            }
            *tried |= 1 << index;
            let is_freed = holders[index].is_none_or(|holder| place(holder, sets, holders, tried));
            if is_freed {
                holders[index] = Some(state);
                return true;
            }
        }
        false
    }
    let mut holders = [None; 8];
    states.iter().all(|&state| place(state, sets, &mut holders, &mut 0))
}
