//! A rule that is no mere count of eight neighbours, as a short list of two-way choices.
//!
//! Every signal is known by its truth table over the 512 neighbourhoods. A wanted function is split on one
//! input after another, and each part matters only in the cases that lead to it. That freedom lets most parts
//! be a signal that exists already, or one choice among such (Kwan's method for bit-sliced DES).

use std::array::from_fn;

use super::machine::start;
use crate::life::rule::{CENTRE, Table};

/// The signals that are given: the nine cells by their bit in a [`crate::life::rule::Nine`], no cells, all
/// cells, and the four bits of the number of neighbours. The results of choices are numbered after them.
pub const NONE: usize = 9;
pub const EVERY: usize = 10;
pub const COUNT: usize = 11;
const GIVEN: usize = 15;

/// The orders of splitting that are tried: by count first or not at all, and the neighbours by edges, by
/// corners, round the ring or in rows.
const FIRST: [&[usize]; 4] = [&[4, 14, 13, 12, 11], &[14, 13, 12, 11, 4], &[11, 12, 13, 14, 4], &[4]];
const THEN: [[usize; 8]; 4] =
    [[7, 3, 1, 5, 6, 0, 2, 8], [6, 0, 2, 8, 7, 3, 1, 5], [7, 6, 3, 0, 1, 2, 5, 8], [8, 7, 6, 5, 3, 2, 1, 0]];

/// `if inputs[0] { inputs[1] } else { inputs[2] }`. Signals are named by where their places [`start`].
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub inputs: [usize; 3],
    /// The input that is the result of the choice before.
    pub last: Option<u8>,
    /// `None` if only the next choice needs the result.
    pub to: Option<usize>,
}

#[derive(Debug)]
pub struct Program {
    pub choices: Vec<Choice>,
    pub result: usize,
    /// A place is used again once its signal is no longer needed.
    pub places: usize,
    pub counts: bool,
}

type Cases = [u64; 8];

struct Builder {
    signals: Vec<Cases>,
    choices: Vec<[usize; 3]>,
    wanted: Cases,
}

impl Program {
    pub fn new(table: &Table) -> Self {
        let given = Vec::from_iter((0..GIVEN).map(|signal| {
            Table::of(|nine| match signal {
                0..NONE => nine >> signal & 1 == 1,
                NONE | EVERY => signal == EVERY,
                _ => (nine & !CENTRE).count_ones() >> (signal - COUNT) & 1 == 1,
            })
            .0
        }));
        let orders = FIRST.iter().flat_map(|first| THEN.iter().map(move |then| [first, &then[..]].concat()));
        let programs = orders.map(|order| {
            let mut builder = Builder { signals: given.clone(), choices: Vec::new(), wanted: table.0 };
            let result = builder.build([!0; 8], &order);
            Self::placed(&builder.choices, result)
        });
        programs
            .min_by_key(|program| program.choices.len() + 5 * usize::from(program.counts))
            .expect("there are orders")
    }

    fn placed(choices: &[[usize; 3]], result: usize) -> Self {
        let last_use = |signal: usize| choices.iter().rposition(|inputs| inputs.contains(&signal));
        let (mut place_of, mut free, mut places) = (Vec::from_iter(0..GIVEN), Vec::new(), GIVEN);
        let mut placed = Vec::new();
        for (index, inputs) in choices.iter().enumerate() {
            let starts = inputs.map(|signal| start(place_of[signal]));
            let last =
                inputs.iter().position(|&signal| index > 0 && signal == GIVEN + index - 1).map(|at| at as u8);
            for &signal in inputs.iter().filter(|&&signal| signal >= GIVEN && last_use(signal) == Some(index))
            {
                free.extend(Some(place_of[signal]).filter(|place| !free.contains(place)));
            }
            let to = free.pop().unwrap_or(places);
            places = places.max(to + 1);
            place_of.push(to);
            let uses = choices.as_flattened().iter().filter(|&&signal| signal == GIVEN + index).count();
            let is_passed_on =
                uses == 1 && last_use(GIVEN + index) == Some(index + 1) && GIVEN + index != result;
            placed.push(Choice { inputs: starts, last, to: (!is_passed_on).then_some(start(to)) });
        }
        let counts =
            choices.as_flattened().iter().chain([&result]).any(|signal| (COUNT..GIVEN).contains(signal));
        Self { choices: placed, result: start(place_of[result]), places, counts }
    }
}

impl Builder {
    /// A signal that is right in the `cases` that matter. All that `order` lacks has been split on.
    fn build(&mut self, cases: Cases, order: &[usize]) -> usize {
        if let Some(signal) = self.right_in(&cases) {
            return signal;
        }
        let single = (0..self.signals.len()).find_map(|choice| {
            let [yes, no] = self.split(&cases, choice);
            Some([choice, self.right_in(&yes)?, self.right_in(&no)?])
        });
        let inputs = single.unwrap_or_else(|| {
            let [yes, no] = self.split(&cases, order[0]);
            [order[0], self.build(yes, &order[1..]), self.build(no, &order[1..])]
        });
        // What was made for one side may suit both.
        self.right_in(&cases).unwrap_or_else(|| {
            let [choice, yes, no] = inputs.map(|signal| self.signals[signal]);
            self.signals.push(from_fn(|word| choice[word] & yes[word] | !choice[word] & no[word]));
            self.choices.push(inputs);
            self.signals.len() - 1
        })
    }

    fn split(&self, cases: &Cases, signal: usize) -> [Cases; 2] {
        [0, !0].map(|flip| from_fn(|word| cases[word] & (self.signals[signal][word] ^ flip)))
    }

    fn right_in(&self, cases: &Cases) -> Option<usize> {
        let is_right =
            |signal: &Cases| (0..8).all(|word| (signal[word] ^ self.wanted[word]) & cases[word] == 0);
        self.signals.iter().position(is_right)
    }
}
