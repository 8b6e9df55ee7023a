//! What the kernel asks of a vector, and the vector that needs no special instructions.

use std::array::from_fn;

/// A vector of bits.
pub(super) trait Lanes: Copy {
    /// Whether [`Lanes::ternary_gate`] is a single instruction.
    const TERNARY: bool = false;
    /// The vector of four words from the same instruction set.
    type Quad: Quad;

    /// The same word in every lane.
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// Any function of three bits: bit `4a + 2b + c` of `TABLE`. Vectors without such an instruction
    /// return `otherwise`, the same function from two-input gates; the compiler drops the unused half.
    #[inline(always)]
    fn ternary_gate<const TABLE: i32>(_a: Self, _b: Self, _c: Self, otherwise: Self) -> Self {
        otherwise
    }
}

/// A vector of exactly four words.
pub(super) trait Quad: Lanes {
    /// Each word shifted by one bit.
    fn shifted_up(self) -> Self;
    fn shifted_down(self) -> Self;
    /// The words rotated by one lane.
    fn to_next_lanes(self) -> Self;
    fn to_previous_lanes(self) -> Self;

    /// The words' eight halves rotated by one.
    #[inline(always)]
    fn to_next_half_lanes(self) -> Self {
        let [a, b, c, d, e, f, g, h] = self.halves();
        Self::load_halves(&[h, a, b, c, d, e, f, g])
    }

    #[inline(always)]
    fn to_previous_half_lanes(self) -> Self {
        let [a, b, c, d, e, f, g, h] = self.halves();
        Self::load_halves(&[b, c, d, e, f, g, h, a])
    }

    /// Each half shifted by some bits.
    #[inline(always)]
    fn halves_shifted_up<const BITS: i32>(self) -> Self {
        Self::load_halves(&self.halves().map(|half| half << BITS))
    }

    #[inline(always)]
    fn halves_shifted_down<const BITS: i32>(self) -> Self {
        Self::load_halves(&self.halves().map(|half| half >> BITS))
    }

    /// A bit for each half that is not zero.
    #[inline(always)]
    fn nonzero_halves(self) -> u8 {
        let mut bits = 0;
        for (index, half) in self.halves().into_iter().enumerate() {
            bits |= u8::from(half != 0) << index;
        }
        bits
    }

    /// Stores all halves but the first and the last.
    #[inline(always)]
    fn store_inner_halves(self, to: &mut [u32; 8]) {
        to[1..7].copy_from_slice(&self.halves()[1..7]);
    }

    #[inline(always)]
    fn load_halves(halves: &[u32; 8]) -> Self {
        Self::load(bytemuck::cast(*halves))
    }

    #[inline(always)]
    fn halves(self) -> [u32; 8] {
        bytemuck::cast(self.words())
    }

    #[inline(always)]
    fn load(words: [u64; 4]) -> Self {
        const { assert!(size_of::<Self>() == 32) };
        // SAFETY: the sizes are equal, and any bits make a valid vector.
        unsafe { std::mem::transmute_copy(&words) }
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        const { assert!(size_of::<Self>() == 32) };
        // SAFETY: as above.
        unsafe { std::mem::transmute_copy(&self) }
    }
}

/// `N` machine words, which compilers turn into whatever vectors the target always has.
///
/// With `TERNARY` it takes the paths of the AVX-512 kernel and reads their truth tables bit by bit, so
/// that the tests cover them on processors that lack the instructions.
#[derive(Clone, Copy)]
pub(super) struct Portable<const N: usize, const TERNARY: bool = false>([u64; N]);

impl<const N: usize, const TERNARY: bool> Lanes for Portable<N, TERNARY> {
    const TERNARY: bool = TERNARY;
    type Quad = Portable<4, TERNARY>;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; N])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] & other.0[i]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] | other.0[i]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] ^ other.0[i]))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] & !other.0[i]))
    }

    #[inline(always)]
    fn ternary_gate<const TABLE: i32>(a: Self, b: Self, c: Self, otherwise: Self) -> Self {
        if TERNARY { Self(from_fn(|i| look_up(TABLE, a.0[i], b.0[i], c.0[i]))) } else { otherwise }
    }
}

impl<const TERNARY: bool> Quad for Portable<4, TERNARY> {
    #[inline(always)]
    fn shifted_up(self) -> Self {
        Self(from_fn(|i| self.0[i] << 1))
    }

    #[inline(always)]
    fn shifted_down(self) -> Self {
        Self(from_fn(|i| self.0[i] >> 1))
    }

    #[inline(always)]
    fn to_next_lanes(self) -> Self {
        Self(from_fn(|i| self.0[(i + 3) % 4]))
    }

    #[inline(always)]
    fn to_previous_lanes(self) -> Self {
        Self(from_fn(|i| self.0[(i + 1) % 4]))
    }
}

fn look_up(table: i32, a: u64, b: u64, c: u64) -> u64 {
    let is = |word: u64, wanted: i32| if wanted != 0 { word } else { !word };
    let lines = (0..8).filter(|line| table >> line & 1 == 1);
    lines.fold(0, |out, line| out | is(a, line & 4) & is(b, line & 2) & is(c, line & 1))
}
