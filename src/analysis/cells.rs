//! Cells as plain lists, and which of them belong together.

use std::convert::Infallible;

use crate::job::Progress;
use crate::life::{CellSet, Cells, Engine, EngineError, Limits, Pattern, Rect, Rule, StateRun, Universe};

/// `(y, x, state)`, so that the natural order is the reading order.
pub type Cell = (i64, i64, u8);

/// The memory for a cell in a list, with all that is kept beside it while it is sorted into an object.
const CELL_BYTES: u128 = 160;

/// The cells in order, unless they are too many for the memory cap.
pub fn try_list_cells(universe: &Universe) -> Result<Vec<Cell>, EngineError> {
    universe
        .limits()
        .check_allocation(universe.population().saturating_mul(CELL_BYTES), || "the analysis".to_owned())?;
    Ok(list_cells(universe))
}

/// The cells in reading order.
pub fn list_cells(cells: &impl Cells) -> Vec<Cell> {
    let mut list = Vec::new();
    let Ok(()) = StateRun::try_for_each::<Infallible>(cells, |StateRun { x, y, length, state }| {
        list.extend((0..length as i64).map(|at| (y, x + at, state)));
        Ok(())
    });
    list
}

pub fn bounds(cells: &[Cell]) -> Option<Rect> {
    cells.iter().map(|&(y, x, _)| Rect::cell(x, y)).reduce(Rect::union)
}

pub fn translated(cells: &[Cell], [across, down]: [i64; 2]) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |&(y, x, state)| (y.wrapping_add(down), x.wrapping_add(across), state))
}

/// The place that some cells are counted from: the first, or beside it if its triangle would otherwise turn over.
pub fn origin_of(cells: &[Cell], rule: &Rule) -> Option<[i64; 2]> {
    let &(y, x, _) = cells.first()?;
    Some(if rule.is_same_after_moving([x, y]) { [x, y] } else { [x.wrapping_sub(1), y] })
}

/// A universe with only these cells on the plane.
pub fn isolated_universe(
    cells: &[Cell],
    rule: &Rule,
    generation: u128,
    limits: Limits,
) -> Result<Universe, EngineError> {
    let mut set = CellSet::default();
    for &(y, x, state) in cells {
        set.push(StateRun { x, y, length: 1, state });
    }
    let limits = Limits { threads: 1, engine: Some(Engine::Tiles), ..limits };
    let pattern = Pattern { rule: rule.clone(), generation, ..Pattern::from_cells(set) };
    let (universe, _) = Universe::new(&pattern, limits, &Progress::default())?;
    Ok(universe)
}

/// Visits the indices of all pairs from two lists that are at most `max_distance` apart each way, in one sweep.
pub fn for_each_nearby_pair(
    cells: &[Cell],
    others: &[Cell],
    max_distance: i64,
    mut visit: impl FnMut(usize, usize),
) {
    for dy in -max_distance..=max_distance {
        let mut first = 0;
        for (index, &(y, x, _)) in cells.iter().enumerate() {
            let y = y.saturating_add(dy);
            let left = x.saturating_sub(max_distance);
            let right = x.saturating_add(max_distance);
            while others.get(first).is_some_and(|&(row, column, _)| (row, column) < (y, left)) {
                first += 1;
            }
            let near = others[first..].iter().take_while(|&&(row, column, _)| (row, column) <= (y, right));
            for (other, _) in (first..).zip(near) {
                visit(index, other);
            }
        }
    }
}

/// As [`for_each_nearby_pair`], but of the others in one row only the first and the last, so that a long range costs
/// little. Each of those between lies within `max_distance` of one of the two.
pub fn for_each_nearby_run(
    cells: &[Cell],
    others: &[Cell],
    max_distance: i64,
    mut visit: impl FnMut(usize, usize),
) {
    if max_distance <= 2 {
        return for_each_nearby_pair(cells, others, max_distance, visit);
    }
    for dy in -max_distance..=max_distance {
        let mut first = 0;
        let mut end = 0;
        for (index, &(y, x, _)) in cells.iter().enumerate() {
            let y = y.saturating_add(dy);
            while others
                .get(first)
                .is_some_and(|&(row, column, _)| (row, column) < (y, x.saturating_sub(max_distance)))
            {
                first += 1;
            }
            while others
                .get(end)
                .is_some_and(|&(row, column, _)| (row, column) <= (y, x.saturating_add(max_distance)))
            {
                end += 1;
            }
            if first < end {
                visit(index, first);
                visit(index, end - 1);
            }
        }
    }
}

/// Numbers that are joined into groups.
pub struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// The least number of the group that `number` is in.
    pub fn find(&mut self, mut number: usize) -> usize {
        while self.parents[number] != number {
            self.parents[number] = self.parents[self.parents[number]];
            number = self.parents[number];
        }
        number
    }

    /// Joins the groups of two numbers, and returns whether they were apart.
    pub fn union(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b);
        a != b
    }

    /// Sorts cells into their groups. A cell's number is its index.
    pub fn partition(&mut self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let mut groups = Vec::<Vec<Cell>>::new();
        let mut group_index = vec![0; cells.len()];
        for (number, &cell) in cells.iter().enumerate() {
            let first = self.find(number);
            if first == number {
                group_index[number] = groups.len();
                groups.push(Vec::new());
            }
            groups[group_index[first]].push(cell);
        }
        groups
    }
}

pub fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub fn lcm(a: u128, b: u128) -> u128 {
    (a / gcd(a, b)).saturating_mul(b)
}
