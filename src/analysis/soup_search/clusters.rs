//! Remembers what each shape of cluster is, so that nearly all of them cost one look-up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::codes::{CodeId, Tally, census_code};
use crate::analysis::Species;
use crate::analysis::cells::{Cell, translated};
use crate::analysis::survey::{Identified, identify};
use crate::job::Progress;
use crate::life::{EngineError, Limits, Rule, StripCell};

/// The cells of all remembered shapes together. Past that they are forgotten, so that memory stays flat.
const MAX_REMEMBERED_CELLS: usize = 1 << 19;
/// A larger ship, or one of a longer period, is stepped like any other cells.
const MAX_SHIP_CELLS: usize = 48;
const MAX_SHIP_PERIOD: u128 = 64;

/// Cells in reading order, each as its offset from the first.
type Shape = Vec<[i16; 2]>;

/// A cluster that repeats when it is alone.
pub struct KnownCluster {
    pub period: u64,
    pub is_moving: bool,
    /// The objects that it splits into.
    pub codes: Vec<CodeId>,
}

/// A spaceship in one orientation, from one phase on.
pub struct KnownShip {
    pub species: Arc<Species>,
    pub code: CodeId,
}

pub struct ClusterCache {
    rule: Rule,
    limits: Limits,
    clusters: FxHashMap<Shape, KnownCluster>,
    remembered_cells: usize,
    ships: FxHashMap<Shape, KnownShip>,
    largest_ship: usize,
    shape: Shape,
}

impl ClusterCache {
    pub fn new(rule: Rule, limits: Limits) -> Self {
        Self {
            rule,
            limits,
            clusters: FxHashMap::default(),
            remembered_cells: 0,
            ships: FxHashMap::default(),
            largest_ship: 0,
            shape: Shape::new(),
        }
    }

    /// The most cells in any known ship.
    pub fn largest_ship(&self) -> usize {
        self.largest_ship
    }

    /// Sorts the cells, and notes their shape.
    fn take_shape(&mut self, cells: &mut [StripCell]) {
        cells.sort_unstable_by_key(|cell| u32::from(cell.y) << 16 | u32::from(cell.x));
        self.shape.clear();
        let offset =
            |cell: &StripCell| [cell.x as i16 - cells[0].x as i16, cell.y as i16 - cells[0].y as i16];
        self.shape.extend(cells.iter().map(offset));
    }

    /// The ship that these cells are, if it has been seen before. They are left in reading order.
    pub fn ship(&mut self, cells: &mut [StripCell]) -> Option<&KnownShip> {
        self.take_shape(cells);
        self.ships.get(&self.shape)
    }

    /// What these cells are, if they have been seen before.
    pub fn cluster(&mut self, cells: &mut [StripCell]) -> Option<&KnownCluster> {
        self.take_shape(cells);
        self.clusters.get(&self.shape)
    }

    /// Runs the cells alone, and remembers what they are if they repeat within `max_generations`.
    pub fn learn_cluster(
        &mut self,
        cells: &mut [StripCell],
        max_generations: u64,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<Option<&KnownCluster>, EngineError> {
        self.take_shape(cells);
        let shape = self.shape.clone();
        let cells = shape.iter().map(|&[x, y]| (y.into(), x.into(), 1)).collect();
        let Some(Identified { whole, parts }) =
            identify(cells, &self.rule, false, max_generations.into(), self.limits, progress)?
        else {
            return Ok(None);
        };
        for part in &parts {
            self.learn_ship(part, tally, progress)?;
        }
        self.remembered_cells += shape.len();
        if self.remembered_cells > MAX_REMEMBERED_CELLS {
            self.remembered_cells = shape.len();
            self.clusters.clear();
        }
        let known = KnownCluster {
            period: whole.period.generations as u64,
            is_moving: whole.period.is_moving(),
            codes: parts.iter().map(|part| tally.id_of(census_code(part))).collect(),
        };
        Ok(Some(self.clusters.entry(shape).or_insert(known)))
    }

    /// Remembers an object in every orientation and phase, if it is a small ship.
    pub fn learn_ship(
        &mut self,
        species: &Species,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if !species.period.is_moving() || species.period.generations > MAX_SHIP_PERIOD {
            return Ok(());
        }
        for phase in species.even_phases().filter(|phase| phase.len() <= MAX_SHIP_CELLS) {
            for orientation in 0..8 {
                let cells = oriented(phase, orientation);
                let shape = Shape::from_iter(cells.iter().map(|&(y, x, _)| [x as i16, y as i16]));
                if self.ships.contains_key(&shape) {
                    continue;
                }
                let period = species.period.generations;
                if let Some(ship) =
                    Species::identify(cells, &self.rule, false, period, self.limits, progress)?
                {
                    self.largest_ship = self.largest_ship.max(shape.len());
                    let code = tally.id_of(census_code(species));
                    self.ships.insert(shape, KnownShip { species: Arc::new(ship), code });
                }
            }
        }
        Ok(())
    }
}

/// The cells in reading order, counted from the first. The bits of `orientation` flip x, flip y and swap the axes.
fn oriented(cells: &[Cell], orientation: u8) -> Vec<Cell> {
    let flip = |at: i64, bit: u8| if orientation & bit == 0 { at } else { -at };
    let swapped = cells.iter().map(|&(y, x, _)| if orientation & 4 == 0 { (y, x) } else { (x, y) });
    let mut cells = Vec::from_iter(swapped.map(|(y, x)| (flip(y, 2), flip(x, 1), 1)));
    cells.sort_unstable();
    let (y, x, _) = cells[0];
    translated(&cells, [-x, -y]).collect()
}
