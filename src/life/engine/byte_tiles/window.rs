//! A copy of the cells that one update needs: its own, and all that they see.

use super::grid::TileGrid;
use crate::life::{GhostCell, Rect, Topology};

/// The cells in a vector, and those that are worked on at once.
pub const LANES: usize = 32;
pub const BLOCK: usize = 4 * LANES;

/// Which cells of a window are stepped.
#[derive(Clone, Copy)]
pub struct StepArea {
    pub width: usize,
    pub height: usize,
    /// The first cell's x + y is odd, counted from a grid's corner.
    pub is_odd_cell: bool,
    pub is_odd_generation: bool,
}

/// Room for running sums.
#[derive(Default)]
pub struct SumBuffers {
    pub bytes: Vec<u8>,
    pub narrow: Vec<u16>,
    pub wide: Vec<u32>,
    /// The next states of triangles that point the other way.
    pub flipped: Vec<u8>,
}

/// One thread's room to work in.
#[derive(Default)]
pub struct Window {
    /// Row by row, with room to spare after them, so that whole blocks can be read anywhere.
    pub cells: Vec<u8>,
    /// From one row to the next. A whole number of vectors, with at least one spare cell.
    pub stride: usize,
    /// The cells on each side that are only seen.
    pub halo: usize,
    pub sums: SumBuffers,
}

impl Window {
    pub fn stride_for(width: usize, halo: usize) -> usize {
        (width + 2 * halo + 1).next_multiple_of(LANES)
    }

    pub fn bytes(&self) -> usize {
        let SumBuffers { bytes, narrow, wide, flipped } = &self.sums;
        self.cells.capacity()
            + bytes.len()
            + size_of_val(&narrow[..])
            + size_of_val(&wide[..])
            + flipped.len()
    }

    /// The index of the first cell that is not in the halo.
    pub fn first(&self) -> usize {
        self.halo * self.stride + self.halo
    }

    /// Copies the cells of a rectangle within the grid, and those within `halo` of it.
    pub fn fill(&mut self, cells: &TileGrid, topology: Option<Topology>, rect: Rect, halo: usize) {
        let seen = rect.expanded(halo as i64);
        let stride = Self::stride_for(rect.width() as usize, halo);
        self.stride = stride;
        self.halo = halo;
        self.cells.clear();
        self.cells.resize((stride * (seen.height() as usize + 1) + BLOCK).next_multiple_of(BLOCK), 0);
        let index_of = |x: i64, y: i64| (y - seen.top) as usize * stride + (x - seen.left) as usize;
        let inside = topology.map_or(Rect::ALL, Topology::rect);
        if let Some(part) = seen.intersection(inside) {
            cells.read(part, &mut self.cells[index_of(part.left, part.top)..], stride);
        }
        let Some(grid) = topology else { return };
        for part in seen.parts_outside(inside) {
            let GhostCell::Cell(left, top) = grid.ghost_at(part.left, part.top) else {
                if grid.ghost_at(part.left, part.top) == GhostCell::Alive {
                    for (x, y) in part.cells() {
                        self.cells[index_of(x, y)] = 1;
                    }
                }
                continue;
            };
            if grid.is_plain_torus() {
                let source = part.moved([left - part.left, top - part.top]);
                cells.read(source, &mut self.cells[index_of(part.left, part.top)..], stride);
                continue;
            }
            for (x, y) in part.cells() {
                if let GhostCell::Cell(source_x, source_y) = grid.ghost_at(x, y) {
                    self.cells[index_of(x, y)] = cells.cell(source_x, source_y);
                }
            }
        }
    }
}
