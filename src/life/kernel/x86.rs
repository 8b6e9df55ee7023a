//! AVX2 and AVX-512 vectors.
//!
//! The two types are private, and reach generic code only through `with_avx2` and `with_avx512`. So
//! wherever one of their methods runs, the processor has its instructions.

use std::arch::x86_64::*;

use super::{Lanes, Quad, VectorTask};

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn with_avx2<T: VectorTask>(task: T) -> T::Output {
    task.run::<Avx2<false>>()
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,popcnt")]
pub(super) fn with_avx512<T: VectorTask>(task: T) -> T::Output {
    task.run::<Avx512>()
}

/// Methods that are one instruction each.
macro_rules! instructions {
    ($(fn $name:ident($($parameters:tt)*) = $instruction:expr;)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> Self {
            // SAFETY: the processor has the instruction: see the top of the file.
            Self(unsafe { $instruction })
        }
    )*};
}

/// With `TERNARY`, the half-width vector of the AVX-512 kernel.
#[derive(Clone, Copy)]
struct Avx2<const TERNARY: bool>(__m256i);

impl<const TERNARY: bool> Lanes for Avx2<TERNARY> {
    const TERNARY: bool = TERNARY;
    type Quad = Self;

    instructions! {
        fn splat(word: u64) = _mm256_set1_epi64x(word as i64);
        fn and(self, other: Self) = _mm256_and_si256(self.0, other.0);
        fn or(self, other: Self) = _mm256_or_si256(self.0, other.0);
        fn xor(self, other: Self) = _mm256_xor_si256(self.0, other.0);
        fn and_not(self, other: Self) = _mm256_andnot_si256(other.0, self.0);
    }

    #[inline(always)]
    fn ternary_gate<const TABLE: i32>(a: Self, b: Self, c: Self, otherwise: Self) -> Self {
        // SAFETY: only the AVX-512 kernel sets `TERNARY`: see the top of the file.
        if TERNARY { Self(unsafe { _mm256_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) }) } else { otherwise }
    }
}

impl<const TERNARY: bool> Quad for Avx2<TERNARY> {
    instructions! {
        fn shifted_up(self) = _mm256_add_epi64(self.0, self.0);
        fn shifted_down(self) = _mm256_srli_epi64::<1>(self.0);
        fn to_next_lanes(self) = _mm256_permute4x64_epi64::<0b10_01_00_11>(self.0);
        fn to_previous_lanes(self) = _mm256_permute4x64_epi64::<0b00_11_10_01>(self.0);
        fn to_next_half_lanes(self) = _mm256_permutevar8x32_epi32(self.0, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
        fn to_previous_half_lanes(self) = _mm256_permutevar8x32_epi32(self.0, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
    }

    #[inline(always)]
    fn halves_shifted_up<const BITS: i32>(self) -> Self {
        // SAFETY: the processor has the instruction: see the top of the file.
        Self(unsafe { _mm256_slli_epi32::<BITS>(self.0) })
    }

    #[inline(always)]
    fn halves_shifted_down<const BITS: i32>(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_srli_epi32::<BITS>(self.0) })
    }

    #[inline(always)]
    fn nonzero_halves(self) -> u8 {
        // SAFETY: as above.
        unsafe {
            let are_zero = _mm256_cmpeq_epi32(self.0, _mm256_setzero_si256());
            !(_mm256_movemask_ps(_mm256_castsi256_ps(are_zero)) as u8)
        }
    }

    #[inline(always)]
    fn store_inner_halves(self, to: &mut [u32; 8]) {
        if TERNARY {
            // SAFETY: only the AVX-512 kernel sets `TERNARY`, and `to` is as large as the vector.
            unsafe { _mm256_mask_storeu_epi32(to.as_mut_ptr().cast(), 0b0111_1110, self.0) }
        } else {
            to[1..7].copy_from_slice(&self.halves()[1..7]);
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Lanes for Avx512 {
    const TERNARY: bool = true;
    type Quad = Avx2<true>;

    instructions! {
        fn splat(word: u64) = _mm512_set1_epi64(word as i64);
        fn and(self, other: Self) = _mm512_and_si512(self.0, other.0);
        fn or(self, other: Self) = _mm512_or_si512(self.0, other.0);
        fn xor(self, other: Self) = _mm512_xor_si512(self.0, other.0);
        fn and_not(self, other: Self) = _mm512_andnot_si512(other.0, self.0);
    }

    #[inline(always)]
    fn ternary_gate<const TABLE: i32>(a: Self, b: Self, c: Self, _: Self) -> Self {
        // SAFETY: the processor has the instruction: see the top of the file.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}
