//! Tiles of one byte a cell, for range rules and state rules. Only the cells near a change are stepped.

mod advance;
mod grid;
mod range_sums;
mod stepper;
mod sum_plan;
mod window;

use advance::Update;
use grid::{TileGrid, TileKey};
use rustc_hash::FxHashMap;
use stepper::Stepper;
use window::Window;

use super::EngineError;
use crate::life::{Boundary, Cells, GhostCell, Limits, Rect, Rule, Topology};

/// A tile is at least this many times as wide as the rule reaches, so that its halo adds little work.
const SIDE_PER_REACH: u32 = 12;

pub struct ByteTiles {
    pub cells: TileGrid,
    topology: Option<Topology>,
    rule: Rule,
    stepper: Stepper,
    pub limits: Limits,
    /// In each tile, the rectangle around the cells that may change in the next generation.
    awake: FxHashMap<TileKey, Rect>,
    /// The work of a generation. Further ones are kept for their buffers.
    updates: Vec<Update>,
    /// How many updates were done when a generation was cut off.
    unfinished: Option<usize>,
    /// One for each thread.
    windows: Vec<Window>,
    /// The live cells beyond an `alive` boundary have not been taken into account yet.
    boundary_is_new: bool,
}

/// A tile's side is `2^level`.
fn tile_level(rule: &Rule) -> u32 {
    match rule {
        Rule::Range(rule) => (SIDE_PER_REACH * rule.reach()).next_power_of_two().ilog2().clamp(7, 10),
        _ => 6,
    }
}

impl ByteTiles {
    /// About the memory for cells that fill so many blocks, if all of them are awake.
    pub fn bytes_for(blocks: u128) -> u128 {
        blocks.saturating_mul(3 * 32 * 32)
    }

    /// `cells` lie within the grid.
    pub fn new(
        cells: &impl Cells,
        topology: Option<Topology>,
        rule: Rule,
        limits: Limits,
    ) -> Result<Self, EngineError> {
        let mut grid = TileGrid::new(tile_level(&rule), rule.layers(), topology);
        grid.add(cells, limits)?;
        let occupied = Vec::from_iter(grid.occupied_rects());
        let mut tiles = Self {
            cells: grid,
            topology,
            stepper: Stepper::new(&rule),
            rule,
            limits,
            awake: FxHashMap::default(),
            updates: Vec::new(),
            unfinished: None,
            windows: Vec::new(),
            boundary_is_new: true,
        };
        for rect in occupied {
            tiles.wake_around(rect);
        }
        Ok(tiles)
    }

    pub fn bytes(&self) -> u64 {
        let updates: usize = self.updates.iter().map(Update::bytes).sum();
        let windows: usize = self.windows.iter().map(Window::bytes).sum();
        self.cells.bytes() + (updates + windows) as u64
    }

    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        self.cells.set_cell(x, y, state);
        self.wake_around(Rect::cell(x, y));
        self.unfinished = None;
    }

    fn grid_rect(&self) -> Rect {
        self.topology.map_or(Rect::ALL, Topology::rect)
    }

    /// Wakes the cells of a rectangle within the grid.
    fn wake(&mut self, rect: Rect) {
        for (key, part) in self.cells.layout.split(rect) {
            self.awake.entry(key).and_modify(|awake| *awake = awake.union(part)).or_insert(part);
        }
    }

    /// Wakes every cell that sees any of a rectangle. Neighbours are mutual, so across a boundary those are the
    /// cells that it sees.
    fn wake_around(&mut self, changed: Rect) {
        let seen = changed.expanded(self.rule.reach().into());
        let inside = self.grid_rect();
        if let Some(part) = seen.intersection(inside) {
            self.wake(part);
        }
        let Some(grid) = self.topology.filter(|_| !inside.contains_rect(seen)) else { return };
        let source = |(x, y)| match grid.ghost_at(x, y) {
            GhostCell::Cell(x, y) => Some(Rect::cell(x, y)),
            GhostCell::Dead | GhostCell::Alive => None,
        };
        for part in seen.parts_outside(inside) {
            if grid.is_shifted() {
                // A shift may take the two ends of a part to opposite ends of the grid.
                for cell in part.cells().filter_map(source) {
                    self.wake(cell);
                }
            } else if let Some((first, last)) =
                source((part.left, part.top)).zip(source((part.right, part.bottom)))
            {
                self.wake(first.union(last));
            }
        }
    }

    /// Wakes the cells that see an `alive` boundary, where that may change them.
    fn wake_at_live_boundary(&mut self) -> Result<(), EngineError> {
        let grid = self.topology.filter(|grid| grid.boundary() == Boundary::Alive);
        if let Some(rect) = grid.map(Topology::rect).filter(|_| self.boundary_is_new) {
            let tiles = (2 * (rect.width() + rect.height())) as u64 >> self.cells.layout.level;
            self.limits.check_usage(tiles.saturating_mul(self.cells.layout.tile_bytes()))?;
            for line in rect.outline() {
                self.wake_around(line);
            }
        }
        self.boundary_is_new = self.rule.is_strobing();
        Ok(())
    }
}
