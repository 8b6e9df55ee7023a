//! The engine of the soup search: a fixed square of small tiles, which costs next to nothing to set up and to clear.
//!
//! A step is four generations, and a tile sleeps while nothing that it sees differs from the step before. So ash of
//! period 1, 2 or 4 is free. It stands beside [`crate::life::Universe`] and not behind it, since a soup is over in
//! less time than a universe takes to make.

use crate::life::kernel::strips::{HALO, SmallTile, StripCell, Strips, TILE_SIDE, TILES, TileSet, set_bits};
use crate::life::kernel::{Circuit, ClusterSearch, SmallTileStep};
use crate::life::{BitRule, Kernel, Rect};

/// Why [`SmallTiles::advance`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SmallTilesStop {
    /// It has reached the generation.
    Arrived,
    /// Every cell is as it was a step ago.
    Asleep,
    /// Cells are coming near tiles that are not in use. [`SmallTiles::use_new_tiles`] lets it go on.
    NeedsTiles,
}

/// Cells have come to the edge of the square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReachedEdge;

/// The cells of a two-state rule, in a square of 1,536 a side.
pub struct SmallTiles {
    circuit: Circuit,
    kernel: Kernel,
    /// The places around a cell at which another can act with it, as five rows.
    reach: [u32; 5],
    generation: u64,
    cells: Strips,
    /// The step before. A sleeping tile is the same in both.
    previous: Strips,
    awake: TileSet,
    /// All others are empty in every generation so far.
    in_use: TileSet,
    listed: Vec<SmallTile>,
    /// These two are empty but while clusters are being found.
    envelope: Strips,
    surveyed: Strips,
}

impl SmallTiles {
    /// The generations in a step.
    pub const STEP: u64 = HALO as u64;
    /// A soup of 16 x 16 that begins at this x and y lies in the middle of the middle tile.
    pub const MIDDLE: i64 = (TILES / 2 * TILE_SIDE + HALO) as i64;

    /// An empty square.
    pub fn new(rule: BitRule, kernel: Kernel) -> Self {
        // Two cells in opposite corners of a neighbourhood act together only if they can give birth by themselves.
        let corners_act = rule.lives(0) || rule.lives(0b100_000_001) || rule.lives(0b001_000_100);
        let outer_row = if corners_act { 0b11111 } else { 0b01110 };
        Self {
            circuit: Circuit::new(rule),
            kernel,
            reach: [outer_row, 0b11111, 0b11111, 0b11111, outer_row],
            generation: 0,
            cells: Strips::default(),
            previous: Strips::default(),
            awake: TileSet::EMPTY,
            in_use: TileSet::EMPTY,
            listed: Vec::new(),
            envelope: Strips::default(),
            surveyed: Strips::default(),
        }
    }

    /// The generation that the cells show.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Kills every cell, and goes back to generation 0.
    pub fn clear(&mut self) {
        for tile in self.in_use.iter().chain(self.awake.iter()) {
            self.cells.clear_tile(tile);
            self.previous.clear_tile(tile);
        }
        self.in_use = TileSet::EMPTY;
        self.awake = TileSet::EMPTY;
        self.generation = 0;
    }

    /// Brings some dead cells to life. `bounds` is a rectangle around them.
    pub fn insert(
        &mut self,
        bounds: Rect,
        cells: impl Iterator<Item = (i64, i64)>,
    ) -> Result<(), ReachedEdge> {
        let last = (TILES * TILE_SIDE - 1) as i64;
        if !(Rect { left: 0, top: 0, right: last, bottom: last }).contains_rect(bounds) {
            return Err(ReachedEdge);
        }
        self.awake.insert_rect(bounds.expanded(HALO as i64));
        for (x, y) in cells {
            self.cells.flip(StripCell { x: x as u16, y: y as u16 });
        }
        Ok(())
    }

    /// The number of live cells.
    pub fn population(&self) -> u32 {
        self.kernel.vectorised(
            #[inline(always)]
            || {
                let mut population = 0;
                for tile in self.in_use.iter() {
                    population += self.cells.population(tile);
                }
                population
            },
        )
    }

    /// Takes steps until the generation is at least `until`, or there is another reason to stop.
    pub fn advance(&mut self, until: u64) -> SmallTilesStop {
        while self.generation < until {
            self.listed.clear();
            let mut unused = 0;
            for column in set_bits(self.awake.used_columns) {
                let rows = std::mem::take(&mut self.awake.columns[column]);
                unused |= rows & !self.in_use.columns[column];
                for row in set_bits(rows) {
                    self.listed.push(SmallTile { column: column as u8, row: row as u8 });
                }
            }
            if unused != 0 {
                for &tile in &self.listed {
                    self.awake.insert(tile);
                }
                return SmallTilesStop::NeedsTiles;
            } else if self.listed.is_empty() {
                return SmallTilesStop::Asleep;
            }
            self.awake.used_columns = 0;
            self.step_listed(false);
        }
        SmallTilesStop::Arrived
    }

    #[inline(always)]
    fn step_listed(&mut self, marks_envelope: bool) {
        let step = SmallTileStep {
            tiles: &self.listed,
            from: &self.cells,
            to: &mut self.previous,
            woken: &mut self.awake,
            envelope: marks_envelope.then_some(&mut self.envelope),
        };
        self.kernel.step_small_tiles(&self.circuit, step);
        std::mem::swap(&mut self.cells, &mut self.previous);
        self.generation += Self::STEP;
    }

    /// Takes the tiles into use that the next step needs, and lists them.
    pub fn use_new_tiles(&mut self, new_tiles: &mut Vec<SmallTile>) -> Result<(), ReachedEdge> {
        new_tiles.clear();
        new_tiles.extend(self.awake.iter().filter(|&tile| !self.in_use.contains(tile)));
        if new_tiles.iter().any(|tile| tile.is_on_edge()) {
            return Err(ReachedEdge);
        }
        for &tile in new_tiles.iter() {
            self.in_use.insert(tile);
        }
        Ok(())
    }

    /// The tiles in use that have cells of a rectangle.
    pub fn tiles_in(&self, cells: Rect) -> impl Iterator<Item = SmallTile> {
        self.in_use.in_rect(cells)
    }

    /// Whether a tile is in use.
    pub fn uses(&self, tile: SmallTile) -> bool {
        self.in_use.contains(tile)
    }

    /// Stops using a tile that sees no live cell.
    pub fn release(&mut self, tile: SmallTile) {
        self.previous.clear_tile(tile);
        self.awake.remove(tile);
        self.in_use.remove(tile);
    }

    /// Takes out some cluster that a tile in use sees, or more than `limit` cells of it. `cluster` is left empty if it
    /// sees none. Before the next step, either [`Self::put_back`] the cells or release their tiles.
    pub fn take_cluster_near(&mut self, tile: SmallTile, limit: usize, cluster: &mut Vec<StripCell>) {
        let search = ClusterSearch { cells: &mut self.cells, reach: self.reach, cluster };
        self.kernel.take_cluster_near(search, tile, limit);
    }

    /// Takes out every cell. [`Self::clear`] comes next.
    pub fn take_cells(&mut self) -> Vec<StripCell> {
        let mut cells = Vec::new();
        let tiles = Vec::from_iter(self.in_use.iter());
        let search = ClusterSearch { cells: &mut self.cells, reach: self.reach, cluster: &mut Vec::new() };
        self.kernel.take_clusters(search, &tiles, |cluster| cells.append(cluster));
        cells
    }

    /// Restores cells that were taken out in this generation.
    pub fn put_back(&mut self, cells: &[StripCell]) {
        for &cell in cells {
            self.cells.flip(cell);
        }
    }

    /// Takes up to `steps` steps, and groups the cells as they were before those into clusters that have stayed apart.
    /// Returns the generations for which they have, which are fewer if a step needed new tiles.
    pub fn find_clusters(&mut self, steps: u64, mut visit: impl FnMut(&mut [StripCell])) -> u64 {
        let start = self.generation;
        self.listed.clear();
        self.listed.extend(self.in_use.iter());
        for &tile in &self.listed {
            self.surveyed.copy_tile(&self.cells, tile);
        }
        while self.generation - start < steps * Self::STEP
            && self.awake.iter().all(|tile| self.in_use.contains(tile))
        {
            self.awake = TileSet::EMPTY;
            self.step_listed(true);
        }
        let cluster = &mut Vec::with_capacity(64);
        let search = ClusterSearch { cells: &mut self.envelope, reach: self.reach, cluster };
        self.kernel.take_clusters(search, &self.listed, |cluster| {
            cluster.retain(|&cell| self.surveyed.is_alive(cell));
            visit(cluster);
        });
        self.generation - start
    }
}
