//! Remembers what a rule made of the neighbourhoods that it has met. A run meets few of all that there are, so
//! a rule of any size costs about one load a cell, and none needs compiling.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Transition;
use crate::life::rule::Neighbourhood;

const INDEX_BITS: u32 = 17;
const ENTRIES: usize = 1 << INDEX_BITS;
/// Odd, so that multiplying by it loses nothing.
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const IS_FILLED: u64 = 1 << 16;

/// The hash of eight neighbours and a cell is as long as the neighbours, and gives them back once the cell is
/// known. Its top bits are an entry's index, and the entry holds the rest:
///
/// ```text
/// bit  63 .. 17          | 16     | 15 .. 8  | 7 .. 0
///      rest of the hash  | filled | the cell | its next state
/// ```
///
/// An entry is thus one word that is true by itself, and threads share the table without locks.
pub struct TransitionCache {
    entries: Box<[AtomicU64; ENTRIES]>,
    /// The bytes of the neighbours that count: NW N NE SW S SE W E, from the lowest.
    mask: u64,
}

/// A rule's function, behind its cache.
#[derive(Clone, Copy)]
pub struct CachedTransition<'a> {
    entries: &'a [AtomicU64; ENTRIES],
    mask: u64,
    transition: &'a Transition,
}

impl TransitionCache {
    pub(super) fn new(neighbourhood: Neighbourhood) -> Self {
        let entries = Box::from_iter((0..ENTRIES).map(|_| AtomicU64::new(0)));
        let counted = match neighbourhood {
            Neighbourhood::Moore => [255; 8],
            Neighbourhood::Hexagonal => [255, 255, 0, 0, 255, 255, 255, 255],
            Neighbourhood::VonNeumann => [0, 255, 0, 0, 255, 0, 255, 255],
        };
        Self { entries: entries.try_into().expect("it has that length"), mask: u64::from_le_bytes(counted) }
    }

    pub(super) fn of<'a>(&'a self, transition: &'a Transition) -> CachedTransition<'a> {
        CachedTransition { entries: &self.entries, mask: self.mask, transition }
    }
}

impl CachedTransition<'_> {
    /// Fills `next` with the next states of a row. The three rows begin one cell before it, and go on for two
    /// bytes after it, of which the last is not used.
    #[inline(always)]
    pub fn step_row(self, [above, own, below]: [&[u8]; 3], next: &mut [u8]) {
        let length = next.len();
        let [above, own, below] = [above, own, below].map(|row| &row[..length + 3]);
        let three = |row: &[u8], x: usize| {
            u64::from(u32::from_le_bytes(row[x..x + 4].try_into().expect("four bytes")) & 0xFF_FFFF)
        };
        for (x, next) in next.iter_mut().enumerate() {
            let middle = three(own, x);
            let sides = middle << 48 & 0xFF << 48 | middle >> 16 << 56;
            let neighbours = (three(above, x) | three(below, x) << 24 | sides) & self.mask;
            let cell = middle & 0xFF00;
            // The shift brings the last bytes down, since a product's top bits alone would mix them too little.
            let hash = (neighbours ^ neighbours >> 29).wrapping_add(cell << 28).wrapping_mul(MULTIPLIER);
            let slot = &self.entries[(hash >> (64 - INDEX_BITS)) as usize];
            let key = hash << INDEX_BITS | IS_FILLED | cell;
            let found = slot.load(Relaxed) ^ key;
            *next = if found < 256 { found as u8 } else { self.fill(slot, key, neighbours) };
        }
    }

    #[cold]
    #[inline(never)]
    fn fill(self, slot: &AtomicU64, key: u64, neighbours: u64) -> u8 {
        let [nw, n, ne, sw, s, se, w, e] = neighbours.to_le_bytes();
        let next = self.transition.next([nw, n, ne, w, (key >> 8) as u8, e, sw, s, se]);
        slot.store(key | u64::from(next), Relaxed);
        next
    }
}
