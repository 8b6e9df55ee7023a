//! A rule as logic gates, applied to every bit of a vector at once.
//!
//! Each row's sums of three cells are made once and serve three rows. Life then takes 19 two-input gates
//! a vector, or 9 three-input ones.

use std::array::from_fn;
use std::sync::{Arc, Mutex, PoisonError};

use super::gates::{A, B, C, choose, full_add};
#[cfg(target_arch = "x86_64")]
use super::jit::{Function, Layout, RuleCode, RuleLogic};
use super::table_logic::TableLogic;
use super::{Kernel, Lanes, VectorTask};
use crate::life::BitRule;
use crate::life::rule::{CENTRE, NeighbourMask, RuleTable};

/// The circuits that are kept, for runs of several rules side by side.
const RECENT_CIRCUITS: usize = 8;

/// A rule, made ready for the kernel.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub rule: BitRule,
    /// For the step from an even generation, and from an odd one.
    logic: [Logic; 2],
    /// For the same two steps. Life needs none.
    #[cfg(target_arch = "x86_64")]
    code: Arc<[Option<RuleCode>; 2]>,
}

#[derive(Clone, Debug)]
pub(super) enum Logic {
    Totalistic(Totalistic),
    Table(Arc<TableLogic>),
}

impl Circuit {
    pub fn new(rule: BitRule) -> Self {
        // A program takes some milliseconds to find, and every change of engine asks for it again.
        static RECENT: Mutex<Vec<Circuit>> = Mutex::new(Vec::new());
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(circuit) = recent().iter().find(|circuit| circuit.rule == rule) {
            return circuit.clone();
        }
        let compile = |odd: bool| {
            let table = rule.step_table(odd);
            Totalistic::new(&table)
                .map_or_else(|| Logic::Table(Arc::new(TableLogic::new(table))), Logic::Totalistic)
        };
        let even = compile(false);
        let odd = if rule.is_strobing() { compile(true) } else { even.clone() };
        let circuit = Self {
            rule,
            #[cfg(target_arch = "x86_64")]
            code: Arc::new([even.code(), odd.code()]),
            logic: [even, odd],
        };
        let mut recent = recent();
        recent.insert(0, circuit.clone());
        recent.truncate(RECENT_CIRCUITS);
        circuit
    }

    /// The table of a rule that takes many gates, if it has two states and does not strobe.
    pub fn intricate_table(&self) -> Option<&Arc<TableLogic>> {
        let Logic::Table(table) = &self.logic[0] else { return None };
        (self.rule.layers() == 1 && !self.rule.is_strobing()).then_some(table)
    }

    #[inline(always)]
    pub(super) fn logic_for(&self, odd: bool) -> &Logic {
        &self.logic[usize::from(odd)]
    }

    /// Machine code for the step from an `odd` generation or an even one, if there is any for this kernel.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn function_for(&self, odd: bool, kernel: Kernel, layout: Layout) -> Option<&Function> {
        self.code[usize::from(odd && self.rule.is_strobing())].as_ref()?.function(kernel, layout)
    }
}

#[cfg(target_arch = "x86_64")]
impl Logic {
    fn code(&self) -> Option<RuleCode> {
        match self {
            Self::Totalistic(counter) if counter.is_life => None,
            Self::Totalistic(Totalistic { outcomes, .. }) => {
                let cases = (0..18).filter(|case| {
                    let cell = case % 2;
                    let total = case / 2 + cell;
                    outcomes[total / 2][total % 2][cell] != 0
                });
                Some(RuleCode::new(RuleLogic::Totalistic(cases.map(|case| 1 << case).sum())))
            }
            Self::Table(logic) => Some(RuleCode::new(RuleLogic::Table(logic.clone()))),
        }
    }
}

/// The gates of a rule that counts eight neighbours.
///
/// The nine cells of a neighbourhood total `2 * pairs + odd`. Most rules let nothing live at most numbers
/// of pairs, and the gates for those are left out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Totalistic {
    is_life: bool,
    /// All ones where the cell lives, by `[pairs][odd][cell]`.
    outcomes: [[[u64; 2]; 2]; 5],
    /// Bit `pairs` is set if anything lives at that number.
    used: u8,
}

impl Totalistic {
    /// `None` unless only the number of neighbours matters.
    fn new(table: &RuleTable) -> Option<Self> {
        let example = |count: u32, cell: NeighbourMask| {
            let neighbours: NeighbourMask = (1 << count) - 1;
            table.contains((neighbours & !15) << 1 | cell | neighbours & 15)
        };
        let lives = |total: usize, cell: usize| {
            (cell..=8 + cell).contains(&total)
                && example((total - cell) as u32, cell as NeighbourMask * CENTRE)
        };
        let outcomes: [[[u64; 2]; 2]; 5] =
            from_fn(|pairs| from_fn(|odd| from_fn(|cell| if lives(2 * pairs + odd, cell) { !0 } else { 0 })));
        let used = (0..5).filter(|&pairs| outcomes[pairs] != [[0; 2]; 2]).map(|pairs| 1 << pairs).sum();
        let counted = RuleTable::from_fn(|cells| example((cells & !CENTRE).count_ones(), cells & CENTRE));
        (counted == *table).then_some(Self {
            is_life: *table == BitRule::LIFE.step_table(false),
            outcomes,
            used,
        })
    }

    /// Runs `sweep` with the gates of this rule.
    #[inline]
    pub(super) fn run<S: Sweep>(&self, kernel: Kernel, sweep: S) -> S::Output {
        macro_rules! by_used {
            ($($used:literal)*) => {
                match self.used {
                    $($used => kernel.dispatch(SweepTask(sweep, TotalisticGates::<$used>(&self.outcomes))),)*
                    _ => kernel.dispatch(SweepTask(sweep, TotalisticGates::<31>(&self.outcomes))),
                }
            };
        }
        if self.is_life {
            return kernel.dispatch(SweepTask(sweep, LifeGates));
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

struct SweepTask<S, G>(S, G);

impl<S: Sweep, G: Gates> VectorTask for SweepTask<S, G> {
    type Output = S::Output;

    #[inline(always)]
    fn run<V: Lanes>(self) -> S::Output {
        self.0.run::<V>(self.1)
    }
}

/// Cells, and how many live among each and its two neighbours in the row.
#[derive(Clone, Copy)]
pub(super) struct RowSums<V> {
    cells: V,
    /// The two neighbours alone, as the low and the high bit of their sum.
    sides_low: V,
    sides_high: V,
    /// All three.
    low: V,
    high: V,
}

impl<V: Lanes> RowSums<V> {
    #[inline(always)]
    pub(super) fn new(west: V, cells: V, east: V) -> Self {
        let (low, high) = full_add(west, east, cells);
        Self { cells, sides_low: west.xor(east), sides_high: west.and(east), low, high }
    }

    /// The sums of cells that have been moved to other rows.
    #[inline(always)]
    pub(super) fn map(self, moved: impl Fn(V) -> V) -> Self {
        Self {
            cells: moved(self.cells),
            sides_low: moved(self.sides_low),
            sides_high: moved(self.sides_high),
            low: moved(self.low),
            high: moved(self.high),
        }
    }
}

/// The next generation of a row, from its sums and those of the rows beside it.
pub(super) trait Gates: Copy {
    fn next<V: Lanes>(self, above: RowSums<V>, here: RowSums<V>, below: RowSums<V>) -> V;
}

#[derive(Clone, Copy)]
struct LifeGates;

impl Gates for LifeGates {
    #[inline(always)]
    fn next<V: Lanes>(self, above: RowSums<V>, here: RowSums<V>, below: RowSums<V>) -> V {
        if V::TERNARY {
            // Nine cells total `odd + 2 * (carry + twos) + 4 * fours`, and the cell lives at 3, or at 4 if
            // it is alive. The three tables come from a search over all such circuits.
            let (odd, carry) = full_add(above.low, below.low, here.low);
            let (twos, fours) = full_add(above.high, below.high, here.high);
            let first = V::ternary_gate::<0x16>(odd, carry, fours, odd);
            let second = V::ternary_gate::<0xD6>(twos, fours, first, odd);
            return V::ternary_gate::<0x54>(odd, here.cells, second, odd);
        }
        // Eight neighbours total `odd + 2 * (a + b + c + d)`: 2 or 3 where exactly one of the four is set.
        let (odd, d) = full_add(above.low, below.low, here.sides_low);
        let (a, b, c) = (above.high, below.high, here.sides_high);
        let in_one_half = a.or(b).xor(c.or(d));
        in_one_half.and(a.xor(b).xor(c.xor(d))).and(odd.or(here.cells))
    }
}

#[derive(Clone, Copy)]
struct TotalisticGates<'a, const USED: u8>(&'a [[[u64; 2]; 2]; 5]);

impl<const USED: u8> Gates for TotalisticGates<'_, USED> {
    #[inline(always)]
    fn next<V: Lanes>(self, above: RowSums<V>, here: RowSums<V>, below: RowSums<V>) -> V {
        // The number of pairs is `a + b + 2c`.
        let (odd, a) = full_add(above.low, below.low, here.low);
        let (b, c) = full_add(above.high, below.high, here.high);
        let one = a.xor(b);
        let has_pairs = [
            V::ternary_gate::<{ !(A | B | C) & 0xFF }>(a, b, c, V::splat(!0).and_not(a.or(b).or(c))),
            V::ternary_gate::<{ (A ^ B) & !C }>(a, b, c, one.and_not(c)),
            V::ternary_gate::<{ (A ^ C) & !(A ^ B) }>(a, b, c, a.xor(c).and_not(one)),
            V::ternary_gate::<{ (A ^ B) & C }>(a, b, c, one.and(c)),
            V::ternary_gate::<{ A & B & C }>(a, b, c, a.and(b).and(c)),
        ];
        let mut next = V::splat(0);
        for (pairs, &has) in has_pairs.iter().enumerate() {
            if USED >> pairs & 1 == 1 {
                let [at_even, at_odd] = self.0[pairs];
                let at_even = choose(here.cells, V::splat(at_even[1]), V::splat(at_even[0]));
                let at_odd = choose(here.cells, V::splat(at_odd[1]), V::splat(at_odd[0]));
                let lives = choose(odd, at_odd, at_even);
                next = V::ternary_gate::<{ A | B & C }>(next, has, lives, next.or(has.and(lives)));
            }
        }
        next
    }
}
