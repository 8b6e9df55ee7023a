//! Spaceships that have been taken off the tiles, because nothing lies in their way.
//!
//! That changes no result: no tile in use touches the path that such a ship has before it, and when one comes to, the
//! ship is put back where it has flown to.

use super::clusters::ClusterCache;
use super::codes::CodeId;
use crate::analysis::Object;
use crate::analysis::cells::Cell;
use crate::analysis::collision::may_collide;
use crate::life::{ReachedEdge, Rect, SmallTile, SmallTiles, StripCell};

/// The most ships that are taken off together.
const MAX_GROUP: usize = 8;
/// Cells that are farther apart than this do not act on each other.
const MARGIN: i64 = 2;
/// Within this distance of the soup's start, most new tiles are for chaos. That is told from a ship the sooner, the
/// smaller the ships that are looked for.
const NEAR: i64 = 200;
const MAX_NEAR_SHIP_CELLS: usize = 5;

#[derive(Default)]
pub struct Escapees {
    ships: Vec<Object>,
    codes: Vec<CodeId>,
    /// The last generation in which a ship was put back. No more are taken off in it, since the tiles that one ship
    /// comes back to can be in another's path, and the two would change places for ever.
    put_back_at: Option<u128>,
    /// The cells and the tiles of the ships that are being taken off.
    taken_cells: Vec<StripCell>,
    emptied_tiles: Vec<SmallTile>,
    cluster: Vec<StripCell>,
}

/// A rectangle around all cells that a ship will ever act on.
fn path_of(ship: &Object) -> Rect {
    let Rect { left, top, right, bottom } = ship.envelope().expanded(MARGIN);
    let [across, down] = ship.species.period.displacement;
    Rect {
        left: if across < 0 { i64::MIN } else { left },
        top: if down < 0 { i64::MIN } else { top },
        right: if across > 0 { i64::MAX } else { right },
        bottom: if down > 0 { i64::MAX } else { bottom },
    }
}

impl Escapees {
    pub fn clear(&mut self) {
        self.ships.clear();
        self.codes.clear();
        self.put_back_at = None;
    }

    /// Each ship's code and period.
    pub fn iter(&self) -> impl Iterator<Item = (CodeId, u64)> {
        self.codes.iter().copied().zip(self.ships.iter().map(|ship| ship.species.period.generations as u64))
    }

    /// The cells of all the ships.
    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = Cell> {
        self.ships
            .iter()
            .flat_map(move |ship| ship.cells_at(generation.into(), None))
            .map(|(x, y, state)| (y, x, state))
    }

    /// Takes off the ships that have brought new tiles into use, and puts back those that the others are in the way of.
    pub fn update(
        &mut self,
        tiles: &mut SmallTiles,
        new_tiles: &[SmallTile],
        cache: &mut ClusterCache,
    ) -> Result<(), ReachedEdge> {
        let generation = tiles.generation().into();
        for ship in &mut self.ships {
            ship.move_to_lap_of(generation);
        }
        for &tile in new_tiles {
            if tiles.uses(tile) && self.put_back_at != Some(generation) {
                self.try_taking_off(tiles, tile, cache);
            }
        }
        for index in (0..self.ships.len()).rev() {
            let path = path_of(&self.ships[index]);
            if new_tiles.iter().any(|&tile| tile.rect().intersection(path).is_some() && tiles.uses(tile)) {
                let ship = self.ships.swap_remove(index);
                self.codes.swap_remove(index);
                self.put_back_at = Some(generation);
                tiles.insert(ship.envelope(), ship.cells_at(generation, None).map(|(x, y, _)| (x, y)))?;
            }
        }
        Ok(())
    }

    fn try_taking_off(&mut self, tiles: &mut SmallTiles, tile: SmallTile, cache: &mut ClusterCache) {
        let earlier = self.ships.len();
        self.taken_cells.clear();
        self.emptied_tiles.clear();
        let is_clear =
            self.clear_paths(tiles, tile, cache) && (self.ships.len() < 2 || !may_collide(&self.ships));
        if is_clear && self.ships.len() > earlier {
            for &tile in &self.emptied_tiles {
                tiles.release(tile);
            }
        } else {
            tiles.put_back(&self.taken_cells);
            self.ships.truncate(earlier);
            self.codes.truncate(earlier);
        }
    }

    /// Takes the ships off a tile, and off every tile in their paths. Returns whether there was nothing else.
    fn clear_paths(&mut self, tiles: &mut SmallTiles, first: SmallTile, cache: &mut ClusterCache) -> bool {
        let earlier = self.ships.len();
        let is_near =
            Rect::cell(SmallTiles::MIDDLE, SmallTiles::MIDDLE).expanded(NEAR).contains_rect(first.rect());
        let max_cells = if is_near { MAX_NEAR_SHIP_CELLS } else { cache.largest_ship() };
        self.emptied_tiles.push(first);
        let mut next = 0;
        while let Some(&tile) = self.emptied_tiles.get(next) {
            tiles.take_cluster_near(tile, max_cells, &mut self.cluster);
            if self.cluster.is_empty() {
                next += 1;
                continue;
            }
            self.taken_cells.extend(&self.cluster);
            if self.cluster.len() > max_cells || self.ships.len() - earlier == MAX_GROUP {
                return false;
            }
            let Some(known) = cache.ship(&mut self.cluster) else { return false };
            let StripCell { x, y } = self.cluster[0];
            let ship = Object {
                species: known.species.clone(),
                origin: [x.into(), y.into()],
                generation: tiles.generation().into(),
            };
            for tile in tiles.tiles_in(path_of(&ship)) {
                if !self.emptied_tiles.contains(&tile) {
                    self.emptied_tiles.push(tile);
                }
            }
            self.ships.push(ship);
            self.codes.push(known.code);
        }
        true
    }
}
