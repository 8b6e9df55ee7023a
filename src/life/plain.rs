//! The plain stepper: one cell at a time, short enough to check by eye. Every fast path is tested against it.

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Boundary, CellSet, Cells, Rule, RuleSpec, Topology, live_runs};

const AROUND: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A bounded grid as rows of booleans.
#[derive(Clone, Debug)]
pub struct Plain {
    pub topology: Topology,
    pub rows: Vec<Vec<bool>>,
}

impl Plain {
    pub fn random(topology: Topology, density: f64, dice: &mut Dice) -> Self {
        let size = topology.size();
        let rows = (0..size.height()).map(|_| (0..size.width()).map(|_| dice.random_bool(density)).collect());
        Self { topology, rows: rows.collect() }
    }

    pub fn of(topology: Topology, cells: &[(i64, i64)]) -> Self {
        let rect = topology.rect();
        let mut rows = vec![vec![false; rect.width() as usize]; rect.height() as usize];
        cells.iter().for_each(|(x, y)| rows[(y - rect.top) as usize][(x - rect.left) as usize] = true);
        Self { topology, rows }
    }

    pub fn step(&mut self, rule: Rule) {
        let mut next = self.rows.clone();
        for (y, row) in (0..).zip(&mut next) {
            for (x, cell) in (0..).zip(row) {
                let neighbours = AROUND.iter().filter(|(dx, dy)| self.read(x + dx, y + dy)).count();
                *cell = rule.lives(*cell, neighbours as u32);
            }
        }
        self.rows = next;
    }

    /// The cell at `(x, y)`, counted from 0, which may lie just outside.
    fn read(&self, x: i64, y: i64) -> bool {
        let (w, h) = (self.rows[0].len() as i64, self.rows.len() as i64);
        let (past_side, past_end) = (x < 0 || x >= w, y < 0 || y >= h);
        if !past_side && !past_end {
            return self.rows[y as usize][x as usize];
        }
        let nearest = (x.clamp(0, w - 1), y.clamp(0, h - 1));
        let (x, y) = match self.topology.boundary() {
            Boundary::Dead => return false,
            Boundary::Alive => return true,
            Boundary::Mirror => nearest,
            Boundary::Cross | Boundary::Sphere if past_side && past_end => nearest,
            Boundary::Klein | Boundary::Cross if past_end => (w - 1 - x, y),
            Boundary::KleinSideways | Boundary::Cross if past_side => (x, h - 1 - y),
            Boundary::Sphere if past_end => (nearest.1, x),
            Boundary::Sphere => (y, nearest.0),
            _ => (x, y),
        };
        self.rows[y.rem_euclid(h) as usize][x.rem_euclid(w) as usize]
    }

    /// The live cells in reading order, in the universe's coordinates.
    pub fn listed(&self) -> Vec<(i64, i64)> {
        let rect = self.topology.rect();
        let rows = (rect.top..).zip(&self.rows);
        rows.flat_map(|(y, row)| (rect.left..).zip(row).filter(|cell| *cell.1).map(move |(x, _)| (x, y)))
            .collect()
    }

    pub fn cells(&self) -> CellSet {
        set_of(&self.listed())
    }
}

/// The seeded generator of the property tests.
pub type Dice = Xoshiro256PlusPlus;

pub fn dice(seed: u64) -> Dice {
    Dice::seed_from_u64(seed)
}

/// Any rule without B0. Sparse ones are as likely as full ones.
pub fn random_rule(dice: &mut Dice) -> Rule {
    let share = dice.random_range(0.1..0.7);
    let mut digits = |from| (from..='8').filter(|_| dice.random_bool(share)).collect::<String>();
    format!("B{}/S{}", digits('1'), digits('0')).parse::<RuleSpec>().unwrap().rule
}

/// The live cells in reading order.
pub fn listed(cells: &impl Cells) -> Vec<(i64, i64)> {
    let mut list = Vec::new();
    cells.for_each_span(|span| {
        list.extend(live_runs(span.bits).flatten().map(|x| (span.x + x as i64, span.y)))
    });
    list
}

/// The cells of a list.
pub fn set_of(list: &[(i64, i64)]) -> CellSet {
    list.iter().copied().collect()
}

/// A generation on the infinite plane.
pub fn step_plane(cells: &[(i64, i64)], rule: Rule) -> Vec<(i64, i64)> {
    let mut seen: BTreeMap<(i64, i64), (bool, u32)> = BTreeMap::new();
    for &(x, y) in cells {
        seen.entry((y, x)).or_default().0 = true;
        AROUND.iter().for_each(|(dx, dy)| seen.entry((y + dy, x + dx)).or_default().1 += 1);
    }
    seen.into_iter()
        .filter(|&(_, (alive, neighbours))| rule.lives(alive, neighbours))
        .map(|((y, x), _)| (x, y))
        .collect()
}
