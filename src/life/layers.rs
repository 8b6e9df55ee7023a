//! States as layers of one bit a cell.
//!
//! Layer 0 holds every cell that is not dead, so it alone gives population, bounds and density. The others
//! hold `state - 1` in binary, the low bit first. A two-state rule has only layer 0.

use super::{CellSet, Cells, Span, bits, live_runs};

/// Enough for 256 states.
pub const MAX_LAYERS: usize = 9;

/// What a layer adds to a cell's state.
#[inline]
pub fn weight(layer: usize) -> u8 {
    1 << layer.saturating_sub(1)
}

/// Whether a layer holds the cells of a state.
#[inline]
pub fn has_state(layer: usize, state: u8) -> bool {
    state != 0 && (layer == 0 || (state - 1) & weight(layer) != 0)
}

/// The state of a cell, from the layers that hold it.
pub fn state_from_layers(layers: usize, is_in: impl Fn(usize) -> bool) -> u8 {
    (0..layers).filter(|&layer| is_in(layer)).map(weight).sum()
}

/// One layer of some cells.
pub struct Layer<'a, C>(pub &'a C, pub usize);

impl<C: Cells> Cells for Layer<'_, C> {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.0.try_for_each_span_in(self.1, visit)
    }
}

/// Cells of one state, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct StateRun {
    pub x: i64,
    pub y: i64,
    pub length: usize,
    pub state: u8,
}

impl StateRun {
    /// Visits the cells that are not dead, in reading order. One stretch may continue another.
    #[inline]
    pub fn try_for_each<E>(
        cells: &impl Cells,
        mut visit: impl FnMut(StateRun) -> Result<(), E>,
    ) -> Result<(), E> {
        let ages = Vec::from_iter((1..cells.layers()).map(|layer| CellSet::from_cells(&Layer(cells, layer))));
        cells.try_for_each_span(|Span { x, y, bits }| {
            if ages.is_empty() {
                return live_runs(bits).try_for_each(|run| {
                    visit(StateRun { x: x + run.start as i64, y, length: run.len(), state: 1 })
                });
            }
            for (index, &word) in bits.iter().enumerate().filter(|(_, word)| **word != 0) {
                let (x, mut words) = (x + 64 * index as i64, [word; MAX_LAYERS]);
                words[1..].iter_mut().zip(&ages).for_each(|(word, ages)| *word = ages.word_at(x, y));
                for at in bits::set_bits(word) {
                    let state = state_from_layers(1 + ages.len(), |layer| words[layer] >> at & 1 == 1);
                    visit(StateRun { x: x + i64::from(at), y, length: 1, state })?;
                }
            }
            Ok(())
        })
    }
}
