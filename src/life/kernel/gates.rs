//! The three-input gates that circuits and programs are made of.

use super::Lanes;

/// The inputs of a truth table: an expression in them is the table of that expression.
pub(super) const A: i32 = 0xF0;
pub(super) const B: i32 = 0xCC;
pub(super) const C: i32 = 0xAA;
/// `if a { b } else { c }`.
pub(super) const CHOICE: i32 = A & B | !A & C;

/// The low and the high bit of `a + b + c`.
#[inline(always)]
pub(super) fn full_add<V: Lanes>(a: V, b: V, c: V) -> (V, V) {
    let odd = a.xor(b);
    let low = V::ternary_gate::<{ A ^ B ^ C }>(a, b, c, odd.xor(c));
    // The carry is told from the sum rather than from `c`. The instruction overwrites one input, and
    // this way there is one to spare.
    (low, V::ternary_gate::<{ A & B | (A ^ B) & !C & 0xFF }>(a, b, low, a.and(b).or(odd.and(c))))
}

/// `if choice { yes } else { no }`.
#[inline(always)]
pub(super) fn choose<V: Lanes>(choice: V, yes: V, no: V) -> V {
    V::ternary_gate::<CHOICE>(choice, yes, no, no.xor(choice.and(yes.xor(no))))
}
