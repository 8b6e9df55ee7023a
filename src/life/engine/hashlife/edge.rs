//! HashLife on a bounded grid: long steps while the cells are clear of the edge, and single ones with the
//! boundary drawn in around it while they are not.

use super::HashLife;
use crate::life::engine::EngineError;
use crate::life::{Boundary, CellSet, Cells, GhostCell, Rect, StateRun, live_runs};

/// What the ghosts of one cell at the edge may take, while they are listed and built into the tree.
const GHOST_BYTES: u64 = 96;

impl HashLife {
    /// The generations that can pass before the boundary matters.
    pub(super) fn steps_to_boundary(&self) -> u128 {
        match self.topology {
            Some(grid) if grid.boundary() == Boundary::Alive => 0,
            Some(grid) => {
                self.tree.bounds().map_or(u128::MAX, |bounds| grid.rect().min_margin_around(bounds))
            }
            None => u128::MAX,
        }
    }

    /// Adds the cells that the boundary shows just outside the grid.
    pub(super) fn add_ghosts(&mut self) -> Result<(), EngineError> {
        let Some(grid) = self.topology else { return Ok(()) };
        let rect = grid.rect();
        let mut ghosts = Vec::new();
        if grid.boundary() == Boundary::Alive {
            self.limits
                .check_usage(self.tree.store.bytes() + (rect.width() + rect.height()) as u64 * GHOST_BYTES)?;
            ghosts
                .extend(rect.expanded(1).outline().into_iter().flat_map(Rect::cells).map(|(x, y)| (y, x, 1)));
        }
        // Neighbours are mutual: the cells that see a live cell across the boundary are those that it sees.
        let is_joined = !matches!(grid.boundary(), Boundary::Dead | Boundary::Alive);
        for edge in rect.outline().into_iter().filter(|_| is_joined) {
            // A small tree may hold more cells along the edge than could be listed.
            let on_edge = self.tree.clipped_root(edge);
            let listed = self
                .tree
                .population_of(on_edge)
                .saturating_add(ghosts.len() as u128)
                .saturating_mul(GHOST_BYTES.into());
            self.limits
                .check_usage(self.tree.bytes().saturating_add(listed.try_into().unwrap_or(u64::MAX)))?;
            self.tree.for_each_row_in(0, edge, |left, y, row| {
                for x in live_runs(&[row.into()])
                    .flatten()
                    .map(|at| left + at as i64)
                    .filter(|&x| edge.contains(x, y))
                {
                    let state = if self.tree.layers == 1 { 1 } else { self.tree.cell(x, y) };
                    let outside =
                        |x, y| Rect::cell(x, y).expanded(1).cells().filter(|&(x, y)| !rect.contains(x, y));
                    for seen in outside(x, y).map(|(x, y)| grid.ghost_at(x, y)) {
                        let GhostCell::Cell(seen_x, seen_y) = seen else { continue };
                        ghosts.extend(
                            outside(seen_x, seen_y)
                                .filter(|&(gx, gy)| grid.ghost_at(gx, gy) == GhostCell::Cell(x, y))
                                .map(|(gx, gy)| (gy, gx, state)),
                        );
                    }
                }
            });
        }
        ghosts.sort_unstable();
        ghosts.dedup();
        let mut cells = CellSet::default();
        for (y, x, state) in ghosts {
            cells.push(StateRun { x, y, length: 1, state });
        }
        Ok(self.tree.add(&cells, self.limits)?)
    }
}
