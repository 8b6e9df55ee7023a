//! A cell, its live neighbours and its fate under Life.

use crate::life::{Rect, Universe};
use crate::numbers::pluralise;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    StaysDead,
    IsBorn,
    LivesOn,
    Dies,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbourhood {
    pub cell: [i64; 2],
    is_alive: bool,
    /// In reading order.
    pub live_neighbours: Vec<(i64, i64)>,
}

impl Neighbourhood {
    pub fn of(universe: &Universe, [x, y]: [i64; 2]) -> Self {
        let around = Rect::cell(x, y).expanded(1).cells().filter(|&other| other != (x, y));
        let live_neighbours = around.filter(|&(x, y)| universe.cell(x, y) != 0).collect();
        Self { cell: [x, y], is_alive: universe.cell(x, y) != 0, live_neighbours }
    }

    pub fn fate(&self) -> Fate {
        match (self.is_alive, self.live_neighbours.len()) {
            (true, 2 | 3) => Fate::LivesOn,
            (true, _) => Fate::Dies,
            (false, 3) => Fate::IsBorn,
            (false, _) => Fate::StaysDead,
        }
    }

    pub fn describe(&self) -> String {
        let count = self.live_neighbours.len();
        let fate = match self.fate() {
            Fate::StaysDead => "it stays dead",
            Fate::IsBorn => "it comes to life",
            Fate::LivesOn => "it lives on",
            Fate::Dies if count < 2 => "too few, so it dies",
            Fate::Dies => "too many, so it dies",
        };
        let state = if self.is_alive { "Alive" } else { "Dead" };
        format!("{state}, with {}: {fate}.", pluralise(count as u128, "live neighbour"))
    }
}
