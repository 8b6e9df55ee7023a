//! States as layers of one bit a cell.
//!
//! Layer 0 holds every cell that is not dead, so it alone gives population, bounds and density. The others
//! hold `state - 1` in binary, the low bit first. A two-state rule has only layer 0.

/// Enough for 256 states.
pub const MAX_LAYERS: usize = 9;

/// The layers that so many states take, the dead one included.
pub fn count_for(states: u16) -> usize {
    1 + (u16::BITS - (states - 2).leading_zeros()) as usize
}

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
