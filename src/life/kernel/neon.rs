//! NEON vectors, in pairs: with 32 registers there is room for that, and it keeps more of the units busy.

use std::arch::aarch64::*;

use super::gates::CHOICE;
use super::{Lanes, Quad};

#[derive(Clone, Copy)]
pub(super) struct Neon(uint64x2_t, uint64x2_t);

/// Methods that are one instruction for each half.
macro_rules! instructions {
    ($(fn $name:ident($($parameters:tt)*) = $low:expr, $high:expr;)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> Self {
            // SAFETY: this file is compiled only for targets that always have NEON.
            unsafe { Self($low, $high) }
        }
    )*};
}

impl Lanes for Neon {
    type Quad = Self;

    instructions! {
        fn splat(word: u64) = vdupq_n_u64(word), vdupq_n_u64(word);
        fn and(self, other: Self) = vandq_u64(self.0, other.0), vandq_u64(self.1, other.1);
        fn or(self, other: Self) = vorrq_u64(self.0, other.0), vorrq_u64(self.1, other.1);
        fn xor(self, other: Self) = veorq_u64(self.0, other.0), veorq_u64(self.1, other.1);
        fn and_not(self, other: Self) = vbicq_u64(self.0, other.0), vbicq_u64(self.1, other.1);
    }

    #[inline(always)]
    fn ternary_gate<const TABLE: i32>(a: Self, b: Self, c: Self, otherwise: Self) -> Self {
        // SAFETY: as above.
        if TABLE == CHOICE {
            unsafe { Self(vbslq_u64(a.0, b.0, c.0), vbslq_u64(a.1, b.1, c.1)) }
        } else {
            otherwise
        }
    }
}

impl Quad for Neon {
    instructions! {
        fn shifted_up(self) = vshlq_n_u64::<1>(self.0), vshlq_n_u64::<1>(self.1);
        fn shifted_down(self) = vshrq_n_u64::<1>(self.0), vshrq_n_u64::<1>(self.1);
        fn to_next_lanes(self) = vextq_u64::<1>(self.1, self.0), vextq_u64::<1>(self.0, self.1);
        fn to_previous_lanes(self) = vextq_u64::<1>(self.0, self.1), vextq_u64::<1>(self.1, self.0);
    }
}
