//! Rows of cells as plain bit strings: cell `x` is bit `x % 64` of word `x / 64`.

use std::ops::Range;

/// The first and the last live cell.
pub fn extent(bits: &[u64]) -> Option<(usize, usize)> {
    let first = bits.iter().position(|&word| word != 0)?;
    let last = bits.iter().rposition(|&word| word != 0)?;
    Some((first * 64 + bits[first].trailing_zeros() as usize, last * 64 + bits[last].ilog2() as usize))
}

/// The number of live cells.
pub fn count(bits: &[u64]) -> u64 {
    bits.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// The 64 cells from `start` on; those outside the row are dead.
pub fn word_at(bits: &[u64], start: i64) -> u64 {
    let word =
        |index: i64| usize::try_from(index).ok().and_then(|i| bits.get(i)).map_or(0, |&w| u128::from(w));
    ((word((start >> 6) + 1) << 64 | word(start >> 6)) >> (start & 63)) as u64
}

/// Kills every cell from `length` on, in a row of `length.div_ceil(64)` words.
pub fn truncate(bits: &mut [u64], length: usize) {
    if let Some(last) = bits.get_mut(length / 64) {
        *last &= (1 << (length % 64)) - 1;
    }
}

/// Turns a row of `length` cells end for end.
pub fn reverse(bits: &mut [u64], length: usize) {
    bits.reverse();
    bits.iter_mut().for_each(|word| *word = word.reverse_bits());
    let slack = (bits.len() * 64 - length) as i64;
    for index in 0..bits.len() {
        bits[index] = word_at(bits, index as i64 * 64 + slack);
    }
}

/// Brings the cells of `range`, which is not empty, to life.
pub fn fill(bits: &mut [u64], range: Range<usize>) {
    let (first, last) = (range.start / 64, (range.end - 1) / 64);
    let head = !0 << (range.start % 64);
    let tail = !0 >> (63 - (range.end - 1) % 64);
    if first == last {
        bits[first] |= head & tail;
    } else {
        bits[first] |= head;
        bits[first + 1..last].fill(!0);
        bits[last] |= tail;
    }
}

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Eight cells as the lowest bits of eight bytes.
#[inline(always)]
pub fn spread_to_bytes(cells: u8) -> u64 {
    let own_bits = (u64::from(cells) * LOW_BITS) & 0x8040_2010_0804_0201;
    ((own_bits + 0x7F * LOW_BITS) >> 7) & LOW_BITS
}

/// The lowest bits of eight bytes as eight cells.
#[inline(always)]
pub fn gather_from_bytes(bytes: u64) -> u8 {
    ((bytes & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The positions of a word's live cells.
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let first = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(first)
    })
}

/// The runs of live cells, from left to right.
pub fn live_runs(bits: &[u64]) -> impl Iterator<Item = Range<usize>> {
    let next = move |from: usize, flip: u64| {
        let mut index = from / 64;
        let mut word = (bits.get(index)? ^ flip) & !0 << (from % 64);
        while word == 0 {
            index += 1;
            word = bits.get(index)? ^ flip;
        }
        Some(index * 64 + word.trailing_zeros() as usize)
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = next(end, 0)?;
        end = next(start, !0).unwrap_or(bits.len() * 64);
        Some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cross_words_and_survive_reversal() {
        let runs = [0..1, 3..64, 70..200, 249..250];
        let mut bits = [0; 4];
        runs.iter().for_each(|run| fill(&mut bits, run.clone()));
        assert_eq!(live_runs(&bits).collect::<Vec<_>>(), runs);
        assert_eq!((extent(&bits), count(&bits)), (Some((0, 249)), 193));
        reverse(&mut bits, 250);
        assert_eq!(live_runs(&bits).collect::<Vec<_>>(), [0..1, 50..180, 186..247, 249..250]);
    }

    #[test]
    fn a_window_reads_dead_cells_outside() {
        assert_eq!([-64, -1, 0, 63, 64].map(|start| word_at(&[!0], start)), [0, !1, !0, 1, 0]);
    }
}
