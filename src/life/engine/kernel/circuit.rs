//! A rule as logic gates, applied to every bit of a vector at once.
//!
//! Each row's sums of three cells are made once and serve three rows. Life then takes 19 two-input gates
//! a vector, or 9 three-input ones.

use std::array::from_fn;
use std::sync::{Arc, Mutex, PoisonError};

use super::program::Program;
use super::{Kernel, Lanes, Task};
use crate::life::Rule;
use crate::life::rule::{CENTRE, Nine, Table};

/// The inputs of a truth table: an expression in them is the table of that expression.
const A: i32 = 0xF0;
const B: i32 = 0xCC;
const C: i32 = 0xAA;
/// `if a { b } else { c }`.
pub(super) const CHOICE: i32 = A & B | !A & C;

/// A rule, made ready for the kernel.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub rule: Rule,
    /// For the step from an even generation, and from an odd one.
    wirings: [Wiring; 2],
}

#[derive(Clone, Debug)]
pub(super) enum Wiring {
    Counter(Counter),
    Program(Arc<Program>),
}

impl Circuit {
    pub fn new(rule: Rule) -> Self {
        // A program takes some milliseconds to find, and every change of engine asks for it again.
        static LAST: Mutex<Option<Circuit>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(circuit) = last.as_ref().filter(|circuit| circuit.rule == rule) {
            return circuit.clone();
        }
        let wire = |odd: bool| {
            let table = rule.step_from(odd);
            Counter::new(&table)
                .map_or_else(|| Wiring::Program(Arc::new(Program::new(&table))), Wiring::Counter)
        };
        let even = wire(false);
        let odd = if rule.strobes() { wire(true) } else { even.clone() };
        last.insert(Self { rule, wirings: [even, odd] }).clone()
    }

    #[inline(always)]
    pub(super) fn from(&self, odd: bool) -> &Wiring {
        &self.wirings[usize::from(odd)]
    }
}

/// The gates of a rule that counts eight neighbours.
///
/// The nine cells of a neighbourhood total `2 * pairs + odd`. Most rules let nothing live at most numbers
/// of pairs, and the gates for those are left out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    is_life: bool,
    /// All ones where the cell lives, by `[pairs][odd][cell]`.
    outcomes: [[[u64; 2]; 2]; 5],
    /// Bit `pairs` is set if anything lives at that number.
    used: u8,
}

impl Counter {
    /// `None` unless only the number of neighbours matters.
    fn new(table: &Table) -> Option<Self> {
        let example = |count: u32, cell: Nine| {
            let neighbours: Nine = (1 << count) - 1;
            table.has((neighbours & !15) << 1 | cell | neighbours & 15)
        };
        let lives = |total: usize, cell: usize| {
            (cell..=8 + cell).contains(&total) && example((total - cell) as u32, cell as Nine * CENTRE)
        };
        let outcomes: [[[u64; 2]; 2]; 5] =
            from_fn(|pairs| from_fn(|odd| from_fn(|cell| if lives(2 * pairs + odd, cell) { !0 } else { 0 })));
        let used = (0..5).filter(|&pairs| outcomes[pairs] != [[0; 2]; 2]).map(|pairs| 1 << pairs).sum();
        let counted = Table::of(|nine| example((nine & !CENTRE).count_ones(), nine & CENTRE));
        (counted == *table).then_some(Self { is_life: *table == Rule::LIFE.step_from(false), outcomes, used })
    }

    /// Runs `sweep` with the gates of this rule.
    #[inline]
    pub(super) fn run<S: Sweep>(&self, kernel: Kernel, sweep: S) -> S::Output {
        macro_rules! by_used {
            ($($used:literal)*) => {
                match self.used {
                    $($used => kernel.dispatch(Wired(sweep, Totals::<$used>(&self.outcomes))),)*
                    _ => kernel.dispatch(Wired(sweep, Totals::<31>(&self.outcomes))),
                }
            };
        }
        if self.is_life {
            return kernel.dispatch(Wired(sweep, Life));
        }
        // The unbroken ranges of pairs; the rare rule with a gap takes all the gates.
        by_used!(1 2 4 8 16 3 6 12 24 7 14 28 15 30)
    }
}

/// A walk over cells in some layout, written once for all vectors and rules.
pub(super) trait Sweep {
    type Output;
    fn run<V: Lanes>(self, gates: impl Gates) -> Self::Output;
}

struct Wired<S, G>(S, G);

impl<S: Sweep, G: Gates> Task for Wired<S, G> {
    type Output = S::Output;

    #[inline(always)]
    fn run<V: Lanes>(self) -> S::Output {
        self.0.run::<V>(self.1)
    }
}

/// Cells, and how many live among each and its two neighbours in the row.
#[derive(Clone, Copy)]
pub(super) struct Sums<V> {
    cells: V,
    /// The two neighbours alone, as the low and the high bit of their sum.
    sides: (V, V),
    /// All three.
    low: V,
    high: V,
}

impl<V: Lanes> Sums<V> {
    #[inline(always)]
    pub(super) fn new(west: V, cells: V, east: V) -> Self {
        let (low, high) = add(west, east, cells);
        Self { cells, sides: (west.xor(east), west.and(east)), low, high }
    }
}

/// The low and the high bit of `a + b + c`.
#[inline(always)]
pub(super) fn add<V: Lanes>(a: V, b: V, c: V) -> (V, V) {
    let odd = a.xor(b);
    let low = V::gate::<{ A ^ B ^ C }>(a, b, c, odd.xor(c));
    // The carry is told from the sum rather than from `c`. The instruction overwrites one input, and
    // this way there is one to spare.
    (low, V::gate::<{ A & B | (A ^ B) & !C & 0xFF }>(a, b, low, a.and(b).or(odd.and(c))))
}

/// `if choice { yes } else { no }`.
#[inline(always)]
pub(super) fn choose<V: Lanes>(choice: V, yes: V, no: V) -> V {
    V::gate::<CHOICE>(choice, yes, no, no.xor(choice.and(yes.xor(no))))
}

/// The next generation of a row, from its sums and those of the rows beside it.
pub(super) trait Gates: Copy {
    fn next<V: Lanes>(self, above: Sums<V>, here: Sums<V>, below: Sums<V>) -> V;
}

#[derive(Clone, Copy)]
struct Life;

impl Gates for Life {
    #[inline(always)]
    fn next<V: Lanes>(self, above: Sums<V>, here: Sums<V>, below: Sums<V>) -> V {
        if V::TERNARY {
            // Nine cells total `odd + 2 * (carry + twos) + 4 * fours`, and the cell lives at 3, or at 4 if
            // it is alive. The three tables come from a search over all such circuits.
            let (odd, carry) = add(above.low, below.low, here.low);
            let (twos, fours) = add(above.high, below.high, here.high);
            let first = V::gate::<0x16>(odd, carry, fours, odd);
            let second = V::gate::<0xD6>(twos, fours, first, odd);
            return V::gate::<0x54>(odd, here.cells, second, odd);
        }
        // Eight neighbours total `odd + 2 * (a + b + c + d)`: 2 or 3 where exactly one of the four is set.
        let (odd, d) = add(above.low, below.low, here.sides.0);
        let (a, b, c) = (above.high, below.high, here.sides.1);
        let in_one_half = a.or(b).xor(c.or(d));
        in_one_half.and(a.xor(b).xor(c.xor(d))).and(odd.or(here.cells))
    }
}

#[derive(Clone, Copy)]
struct Totals<'a, const USED: u8>(&'a [[[u64; 2]; 2]; 5]);

impl<const USED: u8> Gates for Totals<'_, USED> {
    #[inline(always)]
    fn next<V: Lanes>(self, above: Sums<V>, here: Sums<V>, below: Sums<V>) -> V {
        // The number of pairs is `a + b + 2c`.
        let (odd, a) = add(above.low, below.low, here.low);
        let (b, c) = add(above.high, below.high, here.high);
        let one = a.xor(b);
        let has_pairs = [
            V::gate::<{ !(A | B | C) & 0xFF }>(a, b, c, V::splat(!0).but(a.or(b).or(c))),
            V::gate::<{ (A ^ B) & !C }>(a, b, c, one.but(c)),
            V::gate::<{ (A ^ C) & !(A ^ B) }>(a, b, c, a.xor(c).but(one)),
            V::gate::<{ (A ^ B) & C }>(a, b, c, one.and(c)),
            V::gate::<{ A & B & C }>(a, b, c, a.and(b).and(c)),
        ];
        let mut next = V::splat(0);
        for (pairs, &has) in has_pairs.iter().enumerate() {
            if USED >> pairs & 1 == 1 {
                let [at_even, at_odd] = self.0[pairs];
                let at_even = choose(here.cells, V::splat(at_even[1]), V::splat(at_even[0]));
                let at_odd = choose(here.cells, V::splat(at_odd[1]), V::splat(at_odd[0]));
                let lives = choose(odd, at_odd, at_even);
                next = V::gate::<{ A | B & C }>(next, has, lives, next.or(has.and(lives)));
            }
        }
        next
    }
}
