//! Tiles at the edge of a bounded grid.

use super::Tiles;
use super::tile::{self, ALL_TILES, HALO, SIDE, TileKey};
use crate::life::engine::EngineError;
use crate::life::kernel::Square;
use crate::life::{Boundary, GhostCell, bits};

impl Tiles {
    pub(super) fn is_at_edge(&self, key: TileKey) -> bool {
        self.topology.is_some_and(|grid| !grid.rect().contains_rect(tile::rect_of(key).expanded(HALO)))
    }

    /// Wakes a tile, which is made if need be, unless it lies outside the grid.
    pub(super) fn wake_at(&mut self, key: TileKey) -> Result<(), EngineError> {
        if self.topology.is_none_or(|grid| grid.rect().intersection(tile::rect_of(key)).is_some()) {
            let id = self.get_or_create(key)?;
            self.wake(id);
        }
        Ok(())
    }

    /// Wakes the tiles that touch this one across the boundary. A piece of edge is joined to another that
    /// is no longer than a tile, so its ends and corners find them all, unless a shift takes it round a corner.
    pub(super) fn wake_across_boundary(&mut self, key: TileKey) -> Result<(), EngineError> {
        let Some((grid, own)) =
            self.topology.and_then(|grid| Some((grid, tile::rect_of(key).intersection(grid.rect())?)))
        else {
            return Ok(());
        };
        let looked_at = |first: i64, last: i64| {
            let stride = if grid.is_shifted() { 1 } else { (last - first).max(1) as usize };
            (first..=last).step_by(stride).chain([first - 1, last + 1])
        };
        for y in looked_at(own.top, own.bottom) {
            for x in looked_at(own.left, own.right) {
                if !grid.rect().contains(x, y)
                    && let GhostCell::Cell(x, y) = grid.ghost_at(x, y)
                {
                    self.wake_at(tile::key_of(x, y))?;
                }
            }
        }
        Ok(())
    }

    /// A live boundary brings cells to life where there was nothing, so at first its whole edge is awake.
    pub(super) fn wake_live_boundary(&mut self) -> Result<(), EngineError> {
        if let Some(grid) =
            self.topology.filter(|grid| self.boundary_is_new && grid.boundary() == Boundary::Alive)
        {
            let rect = grid.rect();
            self.limits.check_usage(
                ((rect.width() + rect.height()) as u64 / SIDE as u64 * 2)
                    .saturating_mul(Self::tile_bytes(self.layers)),
            )?;
            let (left, top) = tile::key_of(rect.left, rect.top);
            let (right, bottom) = tile::key_of(rect.right, rect.bottom);
            let ends = (left..=right).flat_map(|column| [(column, top), (column, bottom)]);
            for key in ends.chain((top..=bottom).flat_map(|row| [(left, row), (right, row)])) {
                let id = self.get_or_create(key)?;
                self.mark_edited(id, ALL_TILES);
            }
        }
        self.boundary_is_new = false;
        Ok(())
    }

    /// Adds to a gathered square what lies just beyond the boundary, and returns the tile's cells in the grid.
    pub(super) fn apply_boundary(&self, key: TileKey, layer: usize, square: &mut Square) -> Square {
        let mut inside = Square::default();
        let whole = tile::rect_of(key);
        let Some((grid, own)) = self.topology.and_then(|grid| Some((grid, whole.intersection(grid.rect())?)))
        else {
            return inside;
        };
        let place = |x: i64, y: i64| ((x - whole.left + HALO) as usize, (y - whole.top + HALO) as usize);
        let mut row = [0];
        let (left, top) = place(own.left, own.top);
        let (right, bottom) = place(own.right, own.bottom);
        bits::fill(&mut row, left..right + 1);
        (top..=bottom).for_each(|line| *inside.row_mut(line) = row[0]);

        let mut source_key = key;
        let mut source = self.square_at(key, layer);
        let sides = grid
            .rect()
            .expanded(1)
            .outline()
            .into_iter()
            .filter_map(|side| side.intersection(own.expanded(1)));
        for (x, y) in sides.flat_map(|side| side.cells()) {
            let alive = match grid.ghost_at(x, y) {
                GhostCell::Dead => 0,
                GhostCell::Alive => u64::from(layer == 0),
                GhostCell::Cell(x, y) => {
                    let (key, column, line) = tile::locate(x, y);
                    if source_key != key {
                        source_key = key;
                        source = self.square_at(key, layer);
                    }
                    source.row(line) >> column & 1
                }
            };
            let (column, line) = place(x, y);
            *square.row_mut(line) |= alive << column;
        }
        inside
    }
}
