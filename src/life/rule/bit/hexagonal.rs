//! The letters for the ways in which six neighbours can lie: ortho, meta and para, as on a benzene ring.

use crate::life::rule::neighbourhood::NeighbourMask;

/// N, E, SE, S, W and NW.
const RING: [NeighbourMask; 6] = [128, 8, 1, 2, 32, 256];

/// The letter of the neighbours' shape: a space for a count that has only one shape.
pub fn letter(cells: NeighbourMask) -> char {
    let count = RING.iter().filter(|&&place| cells & place != 0).count();
    // Four neighbours take the letter of their gaps.
    let is_marked = |place: usize| (cells & RING[place % 6] != 0) != (count == 4);
    let pairs_at = |distance: usize| (0..6).filter(|&at| is_marked(at) && is_marked(at + distance)).count();
    match (count, pairs_at(1)) {
        (2 | 4, 1) | (3, 2) => 'o',
        (2 | 4, _) if pairs_at(2) == 1 => 'm',
        (3, 1) => 'm',
        (2..=4, _) => 'p',
        _ => ' ',
    }
}

/// The letters for so many neighbours, in order.
pub fn letters(count: u32) -> String {
    if (2..=4).contains(&count) { "omp" } else { "" }.to_owned()
}
