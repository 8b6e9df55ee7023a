//! A change of cells, as it is asked for and as it is kept.

use std::convert::Infallible;
use std::sync::Arc;

use crate::life::{CellSet, Cells, EngineError, StateRun, Universe};

/// Cells to kill, and then cells to set.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "described above")]
pub struct Edit {
    pub erase: CellSet,
    pub draw: CellSet,
}

/// From `(x, y, state)` in any order. Of several for one cell, the last counts.
impl FromIterator<(i64, i64, u8)> for Edit {
    fn from_iter<I: IntoIterator<Item = (i64, i64, u8)>>(cells: I) -> Self {
        let mut edit = Self::default();
        let mut cells = Vec::from_iter(cells);
        cells.reverse();
        cells.sort_by_key(|&(x, y, _)| (y, x));
        cells.dedup_by_key(|&mut (x, y, _)| (x, y));
        for (x, y, state) in cells {
            let set = if state == 0 { &mut edit.erase } else { &mut edit.draw };
            set.push(StateRun { x, y, length: 1, state: state.max(1) });
        }
        edit
    }
}

/// What an edit really changed: about two bits a cell.
#[derive(Default)]
pub struct Patch {
    /// The cells that were killed, in the states that they had.
    pub erased: CellSet,
    /// The cells that were drawn over, in the states that they had.
    pub covered: CellSet,
    /// The cells that were drawn.
    pub drawn: CellSet,
}

fn try_for_each_cell<E>(
    cells: &impl Cells,
    mut visit: impl FnMut(i64, i64, u8) -> Result<(), E>,
) -> Result<(), E> {
    StateRun::try_for_each(cells, |StateRun { x, y, length, state }| {
        (0..length as i64).try_for_each(|at| visit(x + at, y, state))
    })
}

fn for_each_cell(cells: &impl Cells, mut visit: impl FnMut(i64, i64, u8)) {
    let Ok(()) = try_for_each_cell::<Infallible>(cells, |x, y, state| {
        visit(x, y, state);
        Ok(())
    });
}

impl Edit {
    /// `None` if it would change nothing.
    pub(super) fn to_patch(&self, universe: &Universe) -> Option<Arc<Patch>> {
        let mut patch = Patch::default();
        let cell = |x, y, state| StateRun { x, y, length: 1, state };
        for_each_cell(&self.erase, |x, y, _| {
            if self.draw.word_at(x, y) & 1 == 0 {
                patch.erased.push(cell(x, y, universe.cell(x, y)));
            }
        });
        for_each_cell(&self.draw, |x, y, state| {
            let before = universe.cell(x, y);
            if before != state && universe.can_hold(x, y, state) {
                patch.covered.push(cell(x, y, before));
                patch.drawn.push(cell(x, y, state));
            }
        });
        (patch.erased.bytes() + patch.drawn.bytes() > 0).then(|| Arc::new(patch))
    }
}

impl Patch {
    pub(super) fn apply(&self, universe: &mut Universe) -> Result<(), EngineError> {
        try_for_each_cell(&self.erased, |x, y, _| universe.set_cell(x, y, 0))?;
        try_for_each_cell(&self.drawn, |x, y, state| universe.set_cell(x, y, state))
    }

    pub(super) fn revert(&self, universe: &mut Universe) -> Result<(), EngineError> {
        try_for_each_cell(&self.drawn, |x, y, _| universe.set_cell(x, y, 0))?;
        [&self.covered, &self.erased]
            .into_iter()
            .try_for_each(|cells| try_for_each_cell(cells, |x, y, state| universe.set_cell(x, y, state)))
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of::<Self>() as u64 + self.erased.bytes() + self.covered.bytes() + self.drawn.bytes()
    }
}
