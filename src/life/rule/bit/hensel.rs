//! Hensel's letters for the ways in which neighbours can lie, up to turning and mirroring.

use std::sync::LazyLock;

use crate::life::rule::neighbourhood::{CENTRE, NeighbourMask};

/// The neighbours clockwise from the north.
const RING: [NeighbourMask; 8] = [128, 64, 8, 1, 2, 4, 32, 256];

/// For one to four neighbours, each letter with the places on the ring of one example. Five to seven
/// neighbours take the letter of their gaps.
const EXAMPLES: [&str; 4] = [
    "c1 e0",
    "a01 c13 e02 i04 k03 n15",
    "a012 c135 e024 i017 j016 k025 n013 q015 r014 y035",
    "a0123 c1357 e0246 i0134 j0146 k0136 n0137 q0125 r0124 t0147 w0156 y0135 z0145",
];

static LETTERS: LazyLock<[char; 512]> = LazyLock::new(|| {
    let mut letters = [' '; 512];
    for example in EXAMPLES.iter().flat_map(|examples| examples.split(' ')) {
        let letter = char::from(example.as_bytes()[0]);
        let places = &example.as_bytes()[1..];
        for (rotation, direction) in
            [0, 2, 4, 6].into_iter().flat_map(|rotation| [(rotation, 1), (rotation, 7)])
        {
            let place = |digit: &u8| RING[(usize::from(digit - b'0') * direction + rotation) % 8];
            let cells: NeighbourMask = places.iter().map(place).sum();
            letters[usize::from(cells)] = letter;
            if places.len() < 4 {
                letters[usize::from(cells ^ 511 ^ CENTRE)] = letter;
            }
        }
    }
    letters
});

/// The letter of the neighbours' shape: a space for none and for all eight.
pub fn letter(cells: NeighbourMask) -> char {
    LETTERS[usize::from(cells & !CENTRE)]
}

/// The letters for so many neighbours, in order.
pub fn letters(count: u32) -> String {
    let examples = count.min(8 - count).checked_sub(1).map_or("", |index| EXAMPLES[index as usize]);
    examples.matches(char::is_alphabetic).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Burnside's lemma gives 51 ways for eight neighbours to lie.
    #[test]
    fn the_letters_name_every_shape() {
        let mut seen = Vec::from_iter(
            (0..512).map(|cells: NeighbourMask| ((cells & !CENTRE).count_ones(), letter(cells))),
        );
        seen.sort_unstable();
        seen.dedup();
        assert_eq!(seen.len(), 51);
        assert!(seen.iter().all(|&(count, letter)| count % 8 == 0 || letters(count).contains(letter)));
    }
}
