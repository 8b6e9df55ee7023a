//! WebAssembly's vectors, `N` at a time. Rows take one, since browsers on x86-64 have few registers to spare.

use std::arch::wasm32::*;
use std::array::from_fn;

use super::{Lanes, Quad};

#[derive(Clone, Copy)]
pub(super) struct Simd128<const N: usize>([v128; N]);

/// Methods that are one instruction for each vector.
macro_rules! instructions {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self(from_fn(|i| $instruction(self.0[i], other.0[i])))
        }
    )*};
}

impl<const N: usize> Lanes for Simd128<N> {
    type Quad = Simd128<2>;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([u64x2_splat(word); N])
    }

    instructions! {
        and = v128_and;
        or = v128_or;
        xor = v128_xor;
        and_not = v128_andnot;
    }
}

impl Quad for Simd128<2> {
    #[inline(always)]
    fn shifted_up(self) -> Self {
        Self([u64x2_shl(self.0[0], 1), u64x2_shl(self.0[1], 1)])
    }

    #[inline(always)]
    fn shifted_down(self) -> Self {
        Self([u64x2_shr(self.0[0], 1), u64x2_shr(self.0[1], 1)])
    }

    #[inline(always)]
    fn to_next_lanes(self) -> Self {
        let [low, high] = self.0;
        Self([u64x2_shuffle::<1, 2>(high, low), u64x2_shuffle::<1, 2>(low, high)])
    }

    #[inline(always)]
    fn to_previous_lanes(self) -> Self {
        let [low, high] = self.0;
        Self([u64x2_shuffle::<1, 2>(low, high), u64x2_shuffle::<1, 2>(high, low)])
    }
}
