//! The reference stepper: one cell at a time, short enough to check by eye. Every fast path must match it.

use std::collections::BTreeMap;

use base64::Engine;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Layer;
use super::layers::weight;
use super::{BitRule, Boundary, CellSet, Cells, Rect, Rule, RuleSpec, StateRun, Topology, live_runs};

/// The cells that are not dead, as `(x, y, state)` in reading order.
pub type CellStates = Vec<(i64, i64, u8)>;

const NEIGHBOURHOOD: [(i64, i64); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The next state of the cell in the middle of nine. Under B0, states are differences from the background.
fn next_bit_state(rule: BitRule, generation: u128, nine: [u8; 9]) -> u8 {
    let background = |generation: u128| rule.lives(0) && (rule.lives(511) || generation % 2 == 1);
    let own = nine[4];
    let flipped = background(generation);
    let bits = nine.iter().fold(0, |bits, &state| bits << 1 | u16::from((state == 1) != flipped));
    match (own, rule.lives(bits) != background(generation + 1)) {
        (0 | 1, true) => 1,
        (0, false) => 0,
        _ => ((u16::from(own) + 1) % rule.states()) as u8,
    }
}

/// The next state of a cell that sees `read(dx, dy)`. `is_odd` is the parity of its x + y.
fn next_state(rule: &Rule, generation: u128, is_odd: bool, read: impl Fn(i64, i64) -> u8) -> u8 {
    let nine = || NEIGHBOURHOOD.map(|(dx, dy)| read(dx, dy));
    let range = match rule {
        Rule::Bits(rule) => return next_bit_state(*rule, generation, nine()),
        Rule::States(rule) => return rule.transition().next(nine()),
        Rule::Range(range) => range,
    };
    let down = if range.alternates() && is_odd { -1 } else { 1 };
    let value =
        |state: u8| range.state_weights().map_or(u8::from(state == 1), |weights| weights[usize::from(state)]);
    let weighted = |([dx, dy], weight): ([i32; 2], i32)| {
        i64::from(weight) * i64::from(value(read(dx.into(), down * i64::from(dy))))
    };
    let sum = range.weights().map(weighted).sum();
    let step = range.step(generation % 2 == 1);
    match read(0, 0) {
        0 => step.birth.contains(sum).into(),
        1 if step.survival.contains(sum) => 1,
        own => ((u16::from(own) + 1) % rule.states()) as u8,
    }
}

/// A bounded grid as rows of states.
#[derive(Clone, Debug)]
pub struct ReferenceGrid {
    pub topology: Topology,
    pub rows: Vec<Vec<u8>>,
    pub generation: u128,
}

impl ReferenceGrid {
    pub fn random(topology: Topology, density: f64, rng: &mut TestRng) -> Self {
        Self::from_cells(
            topology,
            &Vec::from_iter(topology.rect().cells().filter(|_| rng.random_bool(density))),
        )
    }

    pub fn from_cells(topology: Topology, cells: &[(i64, i64)]) -> Self {
        Self::from_states(topology, &as_live_states(cells))
    }

    pub fn from_states(topology: Topology, cells: &[(i64, i64, u8)]) -> Self {
        let rect = topology.rect();
        let mut rows = vec![vec![0; rect.width() as usize]; rect.height() as usize];
        cells
            .iter()
            .for_each(|&(x, y, state)| rows[(y - rect.top) as usize][(x - rect.left) as usize] = state);
        Self { topology, rows, generation: 0 }
    }

    pub fn step(&mut self, rule: &Rule) {
        let mut next = self.rows.clone();
        for (y, row) in (0..).zip(&mut next) {
            for (x, cell) in (0..).zip(row) {
                *cell =
                    next_state(rule, self.generation, (x + y) % 2 == 1, |dx, dy| self.read(x + dx, y + dy));
            }
        }
        self.rows = next;
        self.generation += 1;
    }

    /// The cell at `(x, y)`, counted from 0, which may lie outside.
    fn read(&self, x: i64, y: i64) -> u8 {
        let (w, h) = (self.rows[0].len() as i64, self.rows.len() as i64);
        let past_side = x < 0 || x >= w;
        let past_end = y < 0 || y >= h;
        if !past_side && !past_end {
            return self.rows[y as usize][x as usize];
        }
        let reflected = |at: i64, side: i64| if at < 0 { -1 - at } else { at.min(2 * side - 1 - at) };
        let (near_x, near_y) = (reflected(x, w), reflected(y, h));
        let [across, down] = self.topology.shift();
        let (x, y) = match self.topology.boundary() {
            Boundary::Dead => return 0,
            Boundary::Alive => return 1,
            Boundary::Mirror => (near_x, near_y),
            Boundary::Torus => (x + across * y.div_euclid(h), y + down * x.div_euclid(w)),
            Boundary::Cross | Boundary::Sphere if past_side && past_end => (near_x, near_y),
            Boundary::Klein | Boundary::Cross if past_end => (w - 1 - across - x, y),
            Boundary::KleinSideways | Boundary::Cross if past_side => (x, h - 1 - down - y),
            Boundary::Sphere if past_end => (near_y, x),
            Boundary::Sphere => (y, near_x),
            _ => (x, y),
        };
        self.rows[y.rem_euclid(h) as usize][x.rem_euclid(w) as usize]
    }

    /// In the universe's coordinates.
    pub fn states(&self) -> CellStates {
        let cells = self.topology.rect().cells().zip(self.rows.iter().flatten());
        cells.filter(|(_, state)| **state != 0).map(|((x, y), &state)| (x, y, state)).collect()
    }

    pub fn positions(&self) -> Vec<(i64, i64)> {
        self.states().into_iter().map(|(x, y, _)| (x, y)).collect()
    }

    pub fn cells(&self) -> CellSet {
        cell_set_from_states(&self.states())
    }
}

/// A generation on the infinite plane.
pub fn step_states(cells: &[(i64, i64, u8)], rule: &Rule, generation: u128) -> CellStates {
    let states = FxHashMap::from_iter(cells.iter().map(|&(x, y, state)| ((x, y), state)));
    let near = FxHashSet::from_iter(
        cells.iter().flat_map(|&(x, y, _)| Rect::cell(x, y).expanded(rule.reach().into()).cells()),
    );
    let next = near.into_iter().map(|(x, y)| {
        let read = |dx, dy| states.get(&(x + dx, y + dy)).copied().unwrap_or(0);
        (x, y, next_state(rule, generation, (x ^ y) & 1 == 1, read))
    });
    let mut next = Vec::from_iter(next.filter(|&(_, _, state)| state != 0));
    next.sort_unstable_by_key(|&(x, y, _)| (y, x));
    next
}

/// A generation of a two-state rule on the infinite plane.
pub fn step_plane(cells: &[(i64, i64)], rule: Rule) -> Vec<(i64, i64)> {
    step_states(&as_live_states(cells), &rule, 0).into_iter().map(|(x, y, _)| (x, y)).collect()
}

/// The seeded generator of the property tests.
pub type TestRng = Xoshiro256PlusPlus;

pub fn seeded_rng(seed: u64) -> TestRng {
    TestRng::seed_from_u64(seed)
}

/// A two-state rule that counts eight neighbours, without B0. Sparse ones are as likely as full ones.
pub fn random_life_like_rule(rng: &mut TestRng) -> Rule {
    let share = rng.random_range(0.1..0.7);
    let mut digits = |from| (from..='8').filter(|_| rng.random_bool(share)).collect::<String>();
    format!("B{}/S{}", digits('1'), digits('0')).parse::<RuleSpec>().unwrap().rule
}

/// A rule of nine bits, of any kind.
pub fn random_rule(rng: &mut TestRng) -> Rule {
    loop {
        let share = rng.random_range(0.1..0.7);
        let family = rng.random_range(0..6);
        let (max_count, suffix) = [(8, ""), (8, ""), (8, ""), (6, "H"), (4, "V"), (0, "")][family];
        let mut half = || {
            let condition = |count: u32| {
                let shapes = if family == 2 && !count.is_multiple_of(8) {
                    &["", "c", "-e", "ce", "-ce"][..]
                } else {
                    &[""]
                };
                rng.random_bool(share).then(|| format!("{count}{}", shapes.choose(rng).unwrap()))
            };
            String::from_iter((0..=max_count).filter_map(condition))
        };
        let birth = half();
        let survival = half();
        let states = [2, 2, 2, 3, 4, 7, 18, 256].choose(rng).unwrap();
        let text = if family == 5 {
            let bytes =
                Vec::from_iter((0..*[64, 64, 16, 4].choose(rng).unwrap()).map(|_| rng.random::<u8>()));
            format!("MAP{}/{states}", base64::engine::general_purpose::STANDARD.encode(bytes))
        } else {
            format!("B{birth}/S{survival}/{states}{suffix}")
        };
        match text.parse::<RuleSpec>() {
            Ok(spec) => return spec.rule,
            Err(error) => assert!(error.to_string().contains("with B0"), "{error}"),
        }
    }
}

/// A range rule of any shape, with a reach of at most 4.
pub fn random_range_rule(rng: &mut TestRng) -> Rule {
    loop {
        let range: usize = rng.random_range(1..=3);
        let states = *[2, 2, 3, 5].choose(rng).unwrap();
        let mut digits = |count: usize, max: u32| {
            String::from_iter((0..count).map(|_| char::from_digit(rng.random_range(0..=max), 16).unwrap()))
        };
        let weights = digits((2 * range + 1).pow(2), 10);
        let listed = [
            format!("@{}", digits(range * (range + 1), 15)),
            format!("W{weights}"),
            format!("W{weights}L"),
            format!("W{weights},0{}", digits(states - 1, 3)),
        ];
        let shapes = Vec::from_iter("MMNC2BD+X*#HA3LG".chars().map(String::from).chain(listed));
        let shape = shapes.choose(rng).unwrap();
        let mut interval = || {
            let low = rng.random_range(0..4 * range);
            format!("{low}-{}", low + rng.random_range(0..3 * range))
        };
        let text = format!("R{range},C{states},S{},{},B{},N{shape}", interval(), interval(), interval());
        match text.parse::<RuleSpec>() {
            Ok(spec) if spec.rule.reach() <= 4 => return spec.rule,
            _ => {}
        }
    }
}

/// One of the rules in which each state has a meaning of its own.
pub fn random_state_rule(rng: &mut TestRng) -> Rule {
    let names = [
        "WireWorld",
        "LifeHistory",
        "B2/S34HSuper",
        "LifeInvestigator",
        "JvN29",
        "Nobili32",
        "Hutton32",
        "Langtons-Ant",
        "Critters",
    ];
    names.choose(rng).unwrap().parse::<RuleSpec>().unwrap().rule
}

/// The cells that are not dead, in reading order.
pub fn live_cells(cells: &impl Cells) -> Vec<(i64, i64)> {
    let mut list = Vec::new();
    cells.for_each_span(|span| {
        list.extend(live_runs(span.bits).flatten().map(|x| (span.x + x as i64, span.y)))
    });
    list
}

pub fn states(cells: &impl Cells) -> CellStates {
    let mut states = BTreeMap::new();
    for layer in 0..cells.layers() {
        live_cells(&Layer(cells, layer))
            .into_iter()
            .for_each(|(x, y)| *states.entry((y, x)).or_insert(0) += weight(layer));
    }
    states.into_iter().map(|((y, x), state)| (x, y, state)).collect()
}

pub fn as_live_states(cells: &[(i64, i64)]) -> CellStates {
    cells.iter().map(|&(x, y)| (x, y, 1)).collect()
}

/// The cells of a list.
pub fn cell_set(list: &[(i64, i64)]) -> CellSet {
    list.iter().copied().collect()
}

pub fn cell_set_from_states(list: &[(i64, i64, u8)]) -> CellSet {
    let mut set = CellSet::default();
    list.iter().for_each(|&(x, y, state)| set.push(StateRun { x, y, length: 1, state }));
    set
}
