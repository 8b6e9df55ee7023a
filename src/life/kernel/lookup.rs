//! Steps a square through a table, two by two cells at a time, and only where there are any.
//!
//! An intricate rule takes hundreds of gates for every vector, however empty. Most squares hold a few small objects.

use std::array::from_fn;

use super::square::Square;
use crate::life::rule::RuleTable;

/// For each 4 x 4 cells, the next generation of the 2 x 2 in their middle.
///
/// ```text
/// index   bits 15..12 last row | 11..8 | 7..4 | 3..0 first row      in each row, the lowest bit is the westmost
/// value   bits 3..2 second row | 1..0 first row
/// ```
#[derive(Debug)]
pub struct LookupTable(Box<[u8; 1 << 16]>);

/// The rows of a square, with an empty one before and after them.
type PaddedRows = [u64; 66];

/// Sixteen rows of as many cells, two to a word.
type RowPairs = [u32; 8];

/// The first bit of every group of two columns.
const GROUPS: u64 = 0x5555_5555_5555_5555;

impl LookupTable {
    pub fn new(table: &RuleTable) -> Self {
        // A neighbour mask has the north-west cell in its highest bit.
        let lives = |rows: usize| {
            let cells = (rows & 7 | rows >> 1 & 7 << 3 | rows >> 2 & 7 << 6) as u16;
            u8::from(table.contains(cells.reverse_bits() >> 7))
        };
        let of_three_rows = Vec::from_iter((0..1 << 12).map(|rows| lives(rows) | lives(rows >> 1) << 1));
        let entries = (0..1 << 16).map(|rows| of_three_rows[rows & 0xFFF] | of_three_rows[rows >> 4] << 2);
        Self(Vec::from_iter(entries).try_into().expect("it has that length"))
    }

    /// The look-ups that a generation of a square takes.
    #[inline(always)]
    pub fn count_lookups(square: &Square) -> u32 {
        let rows = padded(square);
        (0..64).step_by(2).map(|y| occupied_groups(four_rows(&rows, y)).count_ones()).sum()
    }

    /// As [`super::Kernel::step_square`] does for one ring.
    #[inline(always)]
    pub fn step(&self, ring: [&mut Square; 3], generations: usize) {
        let mut rows = padded(ring[0]);
        for generation in 1..=generations {
            let mut next = [0; 66];
            // The rows nearer to the edge are garbage by now.
            let margin = generation.min(32) / 2 * 2;
            for y in (margin..64 - margin).step_by(2) {
                [next[y + 1], next[y + 2]] = self.next_rows(four_rows(&rows, y));
            }
            rows = next;
            if generation + 2 >= generations {
                for (y, &row) in rows[1..65].iter().enumerate() {
                    *ring[generation % 3].row_mut(y) = row;
                }
            }
        }
    }

    /// Advances 16 x 16 cells by up to four generations. Each drops the cells at the edges, and moves the rest to the top left.
    #[inline(always)]
    pub fn step_inner(&self, rows: [u16; 16], generations: usize) -> [u16; 16] {
        let mut pairs: RowPairs = from_fn(|at| u32::from(rows[2 * at]) | u32::from(rows[2 * at + 1]) << 16);
        self.step_pairs::<7>(&mut pairs);
        if generations > 1 {
            self.step_pairs::<6>(&mut pairs);
        }
        if generations > 2 {
            self.step_pairs::<5>(&mut pairs);
        }
        if generations > 3 {
            self.step_pairs::<4>(&mut pairs);
        }
        from_fn(|y| (pairs[y / 2] >> (y % 2 * 16)) as u16)
    }

    /// One generation, which leaves `N` groups of 2 x 2 cells each way.
    #[inline(always)]
    fn step_pairs<const N: usize>(&self, pairs: &mut RowPairs) {
        for y in 0..N {
            let rows = u64::from(pairs[y]) | u64::from(pairs[y + 1]) << 32;
            pairs[y] = 0;
            if rows == 0 {
                continue;
            }
            for x in (0..N).map(|group| 2 * group) {
                // The product has the four rows' cells side by side in its top bits.
                let index = (rows >> x & 0x000F_000F_000F_000F).wrapping_mul(0x0001_0010_0100_1000) >> 48;
                let next = u32::from(self.0[index as usize]);
                pairs[y] |= ((next | next << 14) & 0x0003_0003) << x;
            }
        }
    }

    #[inline(always)]
    fn next_rows(&self, rows: [u64; 4]) -> [u64; 2] {
        let mut groups = occupied_groups(rows);
        let [a, b, c, d] = rows.map(|row| row.rotate_left(1));
        let mut first = 0;
        let mut second = 0;
        while groups != 0 {
            let x = groups.trailing_zeros();
            groups &= groups - 1;
            let cells = |row: u64| row.rotate_right(x) as usize & 15;
            let next = u64::from(self.0[cells(a) | cells(b) << 4 | cells(c) << 8 | cells(d) << 12]);
            first |= (next & 3) << x;
            second |= (next >> 2) << x;
        }
        [first, second]
    }
}

#[inline(always)]
fn padded(square: &Square) -> PaddedRows {
    let mut rows = [0; 66];
    for (y, row) in rows[1..65].iter_mut().enumerate() {
        *row = square.row(y);
    }
    rows
}

/// Rows `y` and `y + 1`, with the one above and the one below.
#[inline(always)]
fn four_rows(rows: &PaddedRows, y: usize) -> [u64; 4] {
    [rows[y], rows[y + 1], rows[y + 2], rows[y + 3]]
}

/// The groups of two columns that have a live cell in or beside them.
#[inline(always)]
fn occupied_groups([a, b, c, d]: [u64; 4]) -> u64 {
    let any = a | b | c | d;
    (any << 1 | any | any >> 1 | any >> 2) & GROUPS
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::life::reference::{seeded_rng, step_plane};
    use crate::life::{Rect, Rule, RuleSpec};

    #[test]
    fn the_last_three_generations_are_right_as_far_as_the_square_can_know() {
        let rng = &mut seeded_rng(1);
        let lopsided = format!(
            "MAP{}",
            &"ARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAA1".repeat(2)[..86].replace("Zof", "Xab")
        );
        for (name, generations) in
            [("B2ein3cijn4cnrwy/S1c2-ai3acny", 16), ("B2-a/S12", 7), (&lopsided[..], 2)]
        {
            let rule = name.parse::<RuleSpec>().unwrap().rule;
            let Rule::Bits(bits) = rule else { panic!("{name} has no table") };
            let whole = Rect { left: 0, top: 0, right: 63, bottom: 63 };
            let mut cells = Vec::from_iter(whole.cells().filter(|_| rng.random_bool(0.2)));
            let mut ring = [Square::default(); 3];
            for &(x, y) in &cells {
                *ring[0].row_mut(y as usize) |= 1 << x;
            }
            LookupTable::new(&bits.step_table(false)).step(ring.each_mut(), generations);
            for generation in 1..=generations {
                cells = step_plane(&cells, rule.clone());
                let known = whole
                    .cells()
                    .filter(|&(x, y)| [x, y, 63 - x, 63 - y].iter().all(|&gap| gap >= generation as i64));
                for (x, y) in known.filter(|_| generation + 2 >= generations) {
                    assert_eq!(
                        ring[generation % 3].row(y as usize) >> x & 1 == 1,
                        cells.contains(&(x, y)),
                        "{name}"
                    );
                }
            }
        }
    }
}
