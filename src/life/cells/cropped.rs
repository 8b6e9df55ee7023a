//! A view of the cells that lie in a rectangle.

use std::cell::Cell;

use super::{Cells, Span};
use crate::job::Progress;
use crate::life::{Rect, bits};

/// The cells that lie in a grid. A visit reports its progress, and ends early if it is cancelled.
pub struct CroppedCells<'a, C> {
    cells: &'a C,
    rect: Rect,
    progress: &'a Progress,
    dropped: Cell<u128>,
}

impl<'a, C: Cells> CroppedCells<'a, C> {
    pub fn new(cells: &'a C, grid: Option<Rect>, progress: &'a Progress) -> Self {
        Self { cells, rect: grid.unwrap_or(Rect::ALL), progress, dropped: Cell::new(0) }
    }

    /// How many cells the last visit left out.
    pub fn dropped_count(&self) -> u128 {
        self.dropped.get()
    }
}

impl<C: Cells> Cells for CroppedCells<'_, C> {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        self.cells.layers()
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let rect = self.rect;
        let mut outside = 0;
        let visited = self.cells.try_for_each_span_in(layer, |span| {
            self.progress
                .report(span.y.abs_diff(rect.top), rect.bottom.abs_diff(rect.top))
                .map_err(|_| None)?;
            let Some(live) = span.bounds() else { return Ok(()) };
            if rect.contains_rect(live) {
                return visit(span).map_err(Some);
            }
            outside += u128::from(bits::count(span.bits));
            let Some(part) = live.intersection(rect) else { return Ok(()) };
            let starts = (part.left - span.x..=part.right - span.x).step_by(64);
            let mut bits: Vec<_> = starts.map(|start| bits::word_at(span.bits, start)).collect();
            bits::truncate(&mut bits, part.width() as usize);
            outside -= u128::from(bits::count(&bits));
            visit(Span { x: part.left, y: span.y, bits: &bits }).map_err(Some)
        });
        if layer == 0 {
            self.dropped.set(outside);
        }
        visited.or_else(|error| error.map_or(Ok(()), Err))
    }

    fn block_count(&self) -> u128 {
        self.cells.block_count().min(self.rect.block_count())
    }
}
