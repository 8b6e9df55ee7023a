//! For a rule of few states: a table with a place for every neighbourhood, which is filled as they are met.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::Transition;
use crate::life::rule::Neighbourhood;

/// Enough for four states with eight neighbours, and for twelve with four.
const PLACES: usize = 1 << 18;
/// No rule that fits has such a state.
const UNKNOWN: u8 = u8::MAX;
/// The cells whose places are worked out together.
pub const CHUNK: usize = 32;

/// A neighbourhood's place is its cells as the digits of a number. Threads share the table without locks.
pub struct DirectTable {
    next_states: Box<[AtomicU8; PLACES]>,
    /// What each of the nine cells counts for, in reading order.
    weights: [u32; 9],
}

impl DirectTable {
    /// `None` if the neighbourhoods are too many.
    pub(super) fn new(states: u16, neighbourhood: Neighbourhood) -> Option<Self> {
        let counted = neighbourhood.mask() | crate::life::rule::CENTRE;
        u32::from(states).checked_pow(counted.count_ones()).filter(|&places| places as usize <= PLACES)?;
        let weights = std::array::from_fn(|cell| {
            let later = counted & ((1 << (8 - cell)) - 1);
            u32::from(counted >> (8 - cell) & 1) * u32::from(states).pow(later.count_ones())
        });
        let next_states = Box::from_iter((0..PLACES).map(|_| AtomicU8::new(UNKNOWN)));
        Some(Self { next_states: next_states.try_into().expect("it has that length"), weights })
    }

    /// Fills `next` with the next states of a row. The three rows begin one cell before it, and go on for at least
    /// [`CHUNK`] and one bytes after it.
    #[inline(always)]
    pub(super) fn step_row(&self, transition: &Transition, rows: [&[u8]; 3], next: &mut [u8]) {
        for (start, next) in (0..).step_by(CHUNK).zip(next.chunks_mut(CHUNK)) {
            let mut places = [0; CHUNK];
            for (row, weights) in rows.iter().zip(self.weights.as_chunks::<3>().0) {
                let cells = &row[start..start + CHUNK + 2];
                for (x, place) in places.iter_mut().enumerate() {
                    *place += weights[0] * u32::from(cells[x])
                        + weights[1] * u32::from(cells[x + 1])
                        + weights[2] * u32::from(cells[x + 2]);
                }
            }
            for (x, (next, place)) in next.iter_mut().zip(places).enumerate() {
                let slot = &self.next_states[place as usize % PLACES];
                *next = match slot.load(Relaxed) {
                    UNKNOWN => self.fill(slot, transition, rows, start + x),
                    known => known,
                };
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn fill(&self, slot: &AtomicU8, transition: &Transition, rows: [&[u8]; 3], x: usize) -> u8 {
        let cells =
            std::array::from_fn(
                |cell| if self.weights[cell] == 0 { 0 } else { rows[cell / 3][x + cell % 3] },
            );
        let next = transition.next(cells);
        slot.store(next, Relaxed);
        next
    }
}
