//! Reads a `@TABLE`, and writes out its bound variables and its symmetries.

use std::collections::BTreeMap;

use super::{FILLS_EMPTY_SPACE, Fault, NumberedLine, parse_state_count, without_comments};
use crate::life::places::{E, N, NE, NW, S, SE, SW, W};
use crate::life::{Neighbourhood, StateSet, Transition, TransitionTable};
use crate::numbers::with_commas;

/// The most transitions, once each binding, rotation and reflection has one of its own.
const MAX_TRANSITIONS: usize = 500_000;

/// A value of `neighborhood:`.
struct Layout {
    name: &'static str,
    neighbourhood: Neighbourhood,
    /// The neighbours in the order of a transition, which is round a ring.
    places: &'static [usize],
    /// Its values of `symmetries:` beside `none` and `permute`: name, number of rotations, and whether it reflects.
    symmetries: &'static [(&'static str, usize, bool)],
}

const LAYOUTS: [Layout; 4] = [
    Layout {
        name: "vonNeumann",
        neighbourhood: Neighbourhood::VonNeumann,
        places: &[N, E, S, W],
        symmetries: &[("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true)],
    },
    Layout {
        name: "Moore",
        neighbourhood: Neighbourhood::Moore,
        places: &[N, NE, E, SE, S, SW, W, NW],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
            ("rotate8", 8, false),
            ("rotate8reflect", 8, true),
        ],
    },
    Layout {
        name: "hexagonal",
        neighbourhood: Neighbourhood::Hexagonal,
        places: &[N, E, SE, S, W, NW],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    // On a ring of two, to reflect is to turn by half.
    Layout {
        name: "oneDimensional",
        neighbourhood: Neighbourhood::VonNeumann,
        places: &[W, E],
        symmetries: &[("reflect", 2, false)],
    },
];

#[derive(Clone, Copy)]
enum Symmetry {
    Ring { rotations: usize, reflects: bool },
    Permute,
}

#[derive(Default)]
struct Reader {
    states: Option<u16>,
    layout: Option<&'static Layout>,
    symmetry: Option<Symmetry>,
    /// Each variable's states, in the order of their declaration.
    variables: BTreeMap<String, Vec<u8>>,
    table: Option<TransitionTable>,
    /// The first transition that takes in empty space keeps it empty.
    keeps_empty_space: bool,
}

/// `tag_line` is the number of the line before `lines`.
pub fn parse(tag_line: u64, lines: &[NumberedLine]) -> Result<Transition, Fault> {
    let mut reader = Reader::default();
    for (number, line) in without_comments(lines) {
        reader.read_line(line).map_err(|fault| (number, fault))?;
    }
    let (states, layout, _) = reader.settings().map_err(|fault| (tag_line, fault))?;
    Ok(Transition::Table(reader.table.unwrap_or_else(|| layout.empty_table(states))))
}

impl Layout {
    fn empty_table(&self, states: u16) -> TransitionTable {
        TransitionTable::new(states, self.neighbourhood, self.places)
    }

    fn symmetry(&self, name: &str) -> Result<Symmetry, String> {
        let all = || std::iter::once(("none", 1, false)).chain(self.symmetries.iter().copied());
        match all().find(|(own, ..)| own.eq_ignore_ascii_case(name)) {
            Some((_, rotations, reflects)) => Ok(Symmetry::Ring { rotations, reflects }),
            None if name.eq_ignore_ascii_case("permute") => Ok(Symmetry::Permute),
            None => {
                let names = Vec::from_iter(all().map(|(name, ..)| name)).join(", ");
                Err(format!("the symmetries of {} are {names} and permute, not {name}", self.name))
            }
        }
    }
}

impl Symmetry {
    /// The distinct ways in which some neighbours can lie.
    fn images(self, ring: &[StateSet]) -> Vec<Vec<StateSet>> {
        let Self::Ring { rotations, reflects } = self else { return vec![ring.to_vec()] };
        let length = ring.len();
        let mut images = Vec::new();
        for start in (0..length).step_by(length / rotations) {
            for direction in [1].into_iter().chain(reflects.then_some(length - 1)) {
                let image = Vec::from_iter((0..length).map(|at| ring[(start + at * direction) % length]));
                if !images.contains(&image) {
                    images.push(image);
                }
            }
        }
        images
    }
}

fn split_list(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ', '\t', '{', '}', '=']).filter(|word| !word.is_empty())
}

impl Reader {
    fn settings(&self) -> Result<(u16, &'static Layout, Symmetry), String> {
        match (self.states, self.layout, self.symmetry) {
            (Some(states), Some(layout), Some(symmetry)) => Ok((states, layout, symmetry)),
            _ => Err("a table must begin with n_states:, neighborhood: and symmetries:".into()),
        }
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        if let Some((key, value)) = line.split_once(':') {
            return self.read_setting(&key.trim().to_ascii_lowercase(), value.trim());
        }
        let (states, layout, _) = self.settings()?;
        let mut words = Vec::from_iter(split_list(line));
        if let [keyword, name, values @ ..] = &words[..]
            && keyword.eq_ignore_ascii_case("var")
        {
            let mut all = Vec::new();
            for value in values {
                for state in self.states_of(value)? {
                    if !all.contains(&state) {
                        all.push(state);
                    }
                }
            }
            if all.is_empty() {
                return Err(format!("the variable {name} has no states"));
            }
            self.variables.insert((*name).to_owned(), all);
            return Ok(());
        }
        if states <= 10
            && words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
            && words.len() == 1
        {
            words = line.matches(|c: char| c.is_ascii_digit()).collect();
        }
        let needed = layout.places.len() + 2;
        if words.len() != needed {
            return Err(format!(
                "a transition has {needed} entries (the cell, its {} neighbours and the result), and this has {}",
                needed - 2,
                words.len()
            ));
        }
        self.read_transition(&words)
    }

    fn read_setting(&mut self, key: &str, value: &str) -> Result<(), String> {
        let has_begun = self.table.is_some() || !self.variables.is_empty();
        match key {
            "n_states" | "neighborhood" if has_begun => {
                return Err(format!("{key} must come before all variables and transitions"));
            }
            "n_states" => self.states = Some(parse_state_count(value)?),
            "neighborhood" => {
                let layout = LAYOUTS.iter().find(|layout| layout.name.eq_ignore_ascii_case(value));
                let unknown = || {
                    format!(
                        "the neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional, not {value}"
                    )
                };
                self.layout = Some(layout.ok_or_else(unknown)?);
                self.symmetry = None;
            }
            "symmetries" => {
                self.symmetry =
                    Some(self.layout.ok_or("neighborhood: must come before symmetries:")?.symmetry(value)?)
            }
            _ => return Err(format!("a table has no setting \"{key}\"")),
        }
        Ok(())
    }

    /// The states of a variable, or the one of a number.
    fn states_of(&self, word: &str) -> Result<Vec<u8>, String> {
        match (self.variables.get(word), word.parse::<u64>()) {
            (Some(states), _) => Ok(states.clone()),
            (None, Ok(state)) if state < self.states.unwrap_or(0).into() => Ok(vec![state as u8]),
            (None, Ok(state)) => {
                Err(format!("there is no state {state}, since n_states is {}", self.states.unwrap_or(0)))
            }
            (None, Err(_)) => {
                Err(format!("\"{word}\" is neither a state nor a variable that has been declared"))
            }
        }
    }

    /// `words` are the cell, its neighbours and the result.
    fn read_transition(&mut self, words: &[&str]) -> Result<(), String> {
        let (states, layout, symmetry) = self.settings()?;
        let values = words.iter().map(|word| self.states_of(word)).collect::<Result<Vec<_>, _>>()?;
        let result = words.len() - 1;
        // A variable that is used twice has one value in both places. The first by name changes fastest.
        let is_bound = |word: &str| words.iter().filter(|&&other| other == word).count() > 1;
        let bound = BTreeMap::from_iter(
            words.iter().zip(&values).filter(|(word, values)| values.len() > 1 && is_bound(word)),
        );
        if values[result].len() > 1 && !is_bound(words[result]) {
            return Err(format!(
                "the result {} is a variable that the transition does not use before",
                words[result]
            ));
        }
        let mut sets =
            Vec::from_iter(values.iter().map(|states| StateSet::from_iter(states.iter().copied())));
        let bindings = bound.values().fold(1usize, |count, states| count.saturating_mul(states.len()));
        let table = self.table.get_or_insert_with(|| layout.empty_table(states));
        for binding in 0..bindings {
            if table.transition_count().saturating_add(bindings - binding) > MAX_TRANSITIONS {
                return Err(format!(
                    "with its bound variables and symmetries written out, the table passes the limit of {} transitions",
                    with_commas(MAX_TRANSITIONS)
                ));
            }
            let mut next = values[result][0];
            let mut rest = binding;
            for (name, states) in &bound {
                let state = states[rest % states.len()];
                rest /= states.len();
                for (set, _) in sets.iter_mut().zip(words).filter(|(_, word)| word == name) {
                    *set = StateSet::from_iter([state]);
                }
                if words[result] == **name {
                    next = state;
                }
            }
            if !self.keeps_empty_space && sets[..result].iter().all(|set| set.contains(0)) {
                if next != 0 {
                    return Err(FILLS_EMPTY_SPACE.into());
                }
                self.keeps_empty_space = true;
            }
            for image in symmetry.images(&sets[1..result]) {
                match symmetry {
                    Symmetry::Ring { .. } => table.push(sets[0], &image, next),
                    Symmetry::Permute => table.push_unordered(sets[0], &image, next),
                }
            }
        }
        Ok(())
    }
}
