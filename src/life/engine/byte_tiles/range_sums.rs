//! Steps a range rule by the running sums of a [`SumPlan`].
//!
//! A window is treated as one long row, in which every direction is a fixed distance. Sums that run across the end
//! of a row, or that overflow, are wrong by amounts that cancel. Every pass is plain arithmetic on whole vectors.

use std::array::from_fn;

use super::sum_plan::{MAX_ROW_SUM, Offset, SumPlan};
use super::window::{BLOCK, LANES, StepArea, Window};
use crate::life::{Counts, Kernel, RangeRule, RangeStep};

/// A vector that lies across two of these takes twice as long to store.
const CACHE_LINE: usize = 64;

/// A number that sums wrap around in.
trait Sum: Copy + Default + Ord + From<u8> {
    fn truncated(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The lowest four bits, and the rest.
    fn split_nibble(self) -> [Self; 2];
}

macro_rules! impl_sum {
    ($($number:ty),*) => {$(
        impl Sum for $number {
            #[inline(always)]
            fn truncated(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn split_nibble(self) -> [Self; 2] {
                [self & 15, self >> 4]
            }
        }
    )*};
}

impl_sum!(u8, u16, u32);

pub struct RangeStepper {
    plan: SumPlan,
    /// For the cells whose x + y is odd, if they see their neighbourhood upside down.
    flipped_plan: Option<SumPlan>,
    /// From an even generation, and from an odd one.
    steps: [RangeStep; 2],
    state_weights: Option<[u8; 256]>,
    last_state: u8,
    /// From the least sum to the greatest. The narrowest numbers that tell all of those apart are the quickest.
    span: u32,
}

impl RangeStepper {
    pub fn new(rule: &RangeRule) -> Self {
        let state_weights =
            rule.state_weights().map(|weights| from_fn(|state| *weights.get(state).unwrap_or(&0)));
        let heaviest_state =
            state_weights.and_then(|weights: [u8; 256]| weights.into_iter().max()).unwrap_or(1);
        let span: u32 =
            rule.weights().map(|(_, weight)| weight.unsigned_abs() * u32::from(heaviest_state)).sum();
        Self {
            plan: SumPlan::new(rule.weights()),
            flipped_plan: rule
                .alternates()
                .then(|| SumPlan::new(rule.weights().map(|([x, y], weight)| ([x, -y], weight)))),
            steps: [false, true].map(|odd| rule.step(odd)),
            state_weights,
            last_state: (rule.states() - 1) as u8,
            span,
        }
    }

    pub fn strobes(&self) -> bool {
        self.steps[0] != self.steps[1]
    }

    pub fn step(&self, kernel: Kernel, window: &mut Window, area: StepArea, next: &mut [u8]) {
        let mut sums = std::mem::take(&mut window.sums);
        let step = &self.steps[usize::from(area.is_odd_generation)];
        let mut run = |plan: &SumPlan, next: &mut [u8]| {
            kernel.vectorised(
                #[inline(always)]
                || {
                    if self.span < u8::MAX.into() {
                        self.run(plan, step, window, &mut sums.bytes, next);
                    } else if self.span < u16::MAX.into() {
                        self.run(plan, step, window, &mut sums.narrow, next);
                    } else {
                        self.run(plan, step, window, &mut sums.wide, next);
                    }
                },
            );
        };
        run(&self.plan, next);
        if let Some(plan) = &self.flipped_plan {
            sums.flipped.resize(next.len(), 0);
            run(plan, &mut sums.flipped);
            let rows = next.chunks_mut(window.stride).zip(sums.flipped.chunks(window.stride));
            for (y, (next, flipped)) in rows.take(area.height).enumerate() {
                for x in ((y + usize::from(!area.is_odd_cell)) % 2..area.width).step_by(2) {
                    next[x] = flipped[x];
                }
            }
        }
        window.sums = sums;
    }

    /// Gives each value from `start` on the weight of `count` cells in a row, of which its own is the last.
    #[inline(always)]
    fn fill_with_row_sums<T: Sum>(&self, sums: &mut [T], start: usize, cells: &[u8], count: usize) {
        let values = sums[start..].iter_mut().zip(cells);
        if let Some(weights) = &self.state_weights {
            for (sum, &state) in values {
                *sum = weights[usize::from(state)].into();
            }
            if count > 1 {
                sum_with_earlier(sums, start, 1, count);
            }
        } else if count > 1 {
            count_living_in_rows(sums, start, cells, count);
        } else {
            for (sum, &state) in values {
                *sum = u8::from(state == 1).into();
            }
        }
    }

    #[inline(always)]
    fn run<T: Sum>(
        &self,
        plan: &SumPlan,
        step: &RangeStep,
        window: &Window,
        sums: &mut Vec<T>,
        next: &mut [u8],
    ) {
        let distance = |[x, y]: Offset| y as isize * window.stride as isize + x as isize;
        let lags = Vec::from_iter(plan.directions.iter().map(|&direction| distance(direction) as usize));
        // Zeros before the cells, for as far back as any pass looks.
        let padding = (lags.iter().sum::<usize>() + 3 * LANES).next_multiple_of(BLOCK);
        let length = padding + window.cells.len();
        sums.resize(length + CACHE_LINE, T::default());
        let aligned = sums.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        let sums = &mut sums[aligned..aligned + length];
        sums[..padding].fill(T::default());
        self.fill_with_row_sums(sums, padding, &window.cells, plan.row_sum);
        for lag in lags {
            take_running_sum(sums, padding, lag);
        }

        let first = window.first();
        let taps = Vec::from_iter(
            plan.taps
                .iter()
                .map(|tap| ((padding + first).wrapping_add_signed(distance(tap.offset)), tap.weight)),
        );
        let [birth, survival] = [&step.birth, &step.survival].map(to_tests::<T>);
        let own_cells = window.cells[first..].as_chunks::<BLOCK>().0;
        let last_state = self.last_state;
        for (index, (next, own)) in next.as_chunks_mut::<BLOCK>().0.iter_mut().zip(own_cells).enumerate() {
            let mut total = [T::default(); BLOCK];
            for &(start, weight) in &taps {
                let sums = vector(sums, start + index * BLOCK);
                match weight {
                    1 => combine(&mut total, sums, T::plus),
                    -1 => combine(&mut total, sums, T::minus),
                    _ => combine(&mut total, sums, |total, sum| {
                        total.plus(sum.times(T::truncated(weight.into())))
                    }),
                }
            }
            let is_born = passes_any(&total, &birth);
            let survives = passes_any(&total, &survival);
            let own = *own;
            if last_state == 1 {
                for lane in 0..BLOCK {
                    next[lane] = own[lane] & survives[lane] | !own[lane] & is_born[lane];
                }
                continue;
            }
            for lane in 0..BLOCK {
                let aged = if own[lane] == last_state { 0 } else { own[lane].wrapping_add(1) };
                let unless_dead = if (own[lane] == 1) & (survives[lane] != 0) { 1 } else { aged };
                next[lane] = if own[lane] == 0 { is_born[lane] } else { unless_dead };
            }
        }
    }
}

#[inline(always)]
fn vector<T: Copy, const N: usize>(values: &[T], start: usize) -> &[T; N] {
    values[start..start + N].try_into().expect("it has that length")
}

#[inline(always)]
fn combine<T: Copy, const N: usize>(totals: &mut [T; N], values: &[T; N], operation: impl Fn(T, T) -> T) {
    for lane in 0..N {
        totals[lane] = operation(totals[lane], values[lane]);
    }
}

/// For the block at `at`, the sums of `count` values that lie `lag` apart, of which its own are the last.
#[inline(always)]
fn block_sums<T: Sum>(values: &[T], at: usize, lag: usize, count: usize) -> [T; BLOCK] {
    let near = &values[at - (count - 1) * lag..at + BLOCK];
    let mut sums = *vector::<T, BLOCK>(near, 0);
    for term in 1..count {
        combine(&mut sums, vector(near, term * lag), T::plus);
    }
    sums
}

/// Replaces the values from `start` on with their [`block_sums`].
#[inline(always)]
fn sum_with_earlier<T: Sum>(values: &mut [T], start: usize, lag: usize, count: usize) {
    for at in (start / BLOCK..values.len() / BLOCK).rev().map(|block| block * BLOCK) {
        let sums = block_sums(values, at, lag, count);
        values[at..at + BLOCK].copy_from_slice(&sums);
    }
}

/// Gives each value from `start` on the number of living among `count` cells in a row. That fits in four bits, so the two
/// halves of the cells are summed at once, the second in the higher bits.
#[inline(always)]
fn count_living_in_rows<T: Sum>(values: &mut [T], start: usize, cells: &[u8], count: usize) {
    const { assert!(MAX_ROW_SUM < 16) };
    let second_half = cells.len() / BLOCK / 2 * BLOCK;
    let pack = |first: u8, second: u8| T::from(u8::from(first == 1) | u8::from(second == 1) << 4);
    for (value, &second) in values[start - LANES..start].iter_mut().zip(&cells[second_half - LANES..]) {
        *value = pack(0, second);
    }
    for (value, (&first, &second)) in values[start..].iter_mut().zip(cells.iter().zip(&cells[second_half..]))
    {
        *value = pack(first, second);
    }
    for at in (0..(cells.len() - second_half) / BLOCK).rev().map(|block| start + block * BLOCK) {
        let mut first = block_sums(values, at, 1, count);
        let mut second = first;
        for lane in 0..BLOCK {
            [first[lane], second[lane]] = first[lane].split_nibble();
        }
        values[at..][..BLOCK].copy_from_slice(&first);
        values[at + second_half..][..BLOCK].copy_from_slice(&second);
    }
    values[start - LANES..start].fill(T::default());
}

/// Adds to each value from `start` on all those that lie a multiple of `lag` before it.
#[inline(always)]
fn take_running_sum<T: Sum>(values: &mut [T], start: usize, mut lag: usize) {
    // Within a vector each sum would wait for the last. So four values are summed at a time until the lag is long enough.
    while lag < LANES {
        sum_with_earlier(values, start, lag, 4);
        lag *= 4;
    }
    if lag == 2 * LANES {
        // Sums along a row end here, and are carried in registers.
        let mut sums = [T::default(); 2 * LANES];
        for values in values[start..].as_chunks_mut().0 {
            combine(&mut sums, values, T::plus);
            *values = sums;
        }
        return;
    }
    for at in (start / LANES..values.len() / LANES).map(|index| index * LANES) {
        let mut sums = *vector::<T, LANES>(values, at - lag);
        combine(&mut sums, vector(values, at), T::plus);
        values[at..at + LANES].copy_from_slice(&sums);
    }
}

/// Each interval as what moves its start to 0, and where its end then lies.
fn to_tests<T: Sum>(counts: &Counts) -> Vec<[T; 2]> {
    let ends = counts.intervals().iter().map(|interval| [*interval.start(), *interval.end()].map(i64::from));
    ends.map(|[low, high]| [T::truncated(-low), T::truncated(high - low)]).collect()
}

/// 1 for each sum that lies in any of the intervals.
#[inline(always)]
fn passes_any<T: Sum>(sums: &[T; BLOCK], tests: &[[T; 2]]) -> [u8; BLOCK] {
    let mut passes = [0; BLOCK];
    for &[shift, end] in tests {
        for lane in 0..BLOCK {
            passes[lane] |= u8::from(sums[lane].plus(shift) <= end);
        }
    }
    passes
}
