//! Cells as plain lists, and which of them belong together.

use std::convert::Infallible;

use crate::job::Progress;
use crate::life::{CellSet, Cells, Engine, EngineError, Limits, Pattern, Rect, Rule, StateRun, Universe};

/// `(y, x, state)`, so that the natural order is the reading order.
pub type Cell = (i64, i64, u8);

/// A cell in a list, with all that is kept beside it while it is sorted into an object.
const CELL_BYTES: u128 = 160;

/// The cells in order, unless they are too many for the memory cap.
pub fn try_list_cells(universe: &Universe) -> Result<Vec<Cell>, EngineError> {
    universe
        .limits()
        .check_allocation(universe.population().saturating_mul(CELL_BYTES), || "the analysis".to_owned())?;
    Ok(list_cells(universe))
}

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

/// Some cells alone on the plane.
pub fn isolated_universe(
    cells: &[Cell],
    rule: Rule,
    generation: u128,
    limits: Limits,
) -> Result<Universe, EngineError> {
    let mut set = CellSet::default();
    cells.iter().for_each(|&(y, x, state)| set.push(StateRun { x, y, length: 1, state }));
    let limits = Limits { threads: 1, engine: Some(Engine::Tiles), ..limits };
    Ok(Universe::new(
        &Pattern { rule, generation, ..Pattern::from_cells(set) },
        limits,
        &Progress::default(),
    )?
    .0)
}

/// Visits the indices of all pairs from two lists that are at most `reach` apart each way, in one sweep.
pub fn for_each_nearby_pair(ours: &[Cell], theirs: &[Cell], reach: i64, mut visit: impl FnMut(usize, usize)) {
    for dy in -reach..=reach {
        let mut first = 0;
        for (index, &(y, x, _)) in ours.iter().enumerate() {
            let (y, left, right) = (y.saturating_add(dy), x.saturating_sub(reach), x.saturating_add(reach));
            while theirs.get(first).is_some_and(|cell| (cell.0, cell.1) < (y, left)) {
                first += 1;
            }
            let near = theirs[first..].iter().take_while(|cell| (cell.0, cell.1) <= (y, right));
            (first..).zip(near).for_each(|(other, _)| visit(index, other));
        }
    }
}

/// Numbers that are joined into groups.
pub struct UnionFind(Vec<usize>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The least number of a group.
    pub fn find(&mut self, mut number: usize) -> usize {
        while self.0[number] != number {
            self.0[number] = self.0[self.0[number]];
            number = self.0[number];
        }
        number
    }

    /// Says whether they were apart.
    pub fn union(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }

    /// Sorts some cells, which have the first numbers, into their groups.
    pub fn partition(&mut self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let (mut groups, mut place) = (Vec::<Vec<Cell>>::new(), vec![0; cells.len()]);
        for (number, &cell) in cells.iter().enumerate() {
            let first = self.find(number);
            if first == number {
                place[number] = groups.len();
                groups.push(Vec::new());
            }
            groups[place[first]].push(cell);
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
