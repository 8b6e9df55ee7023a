//! Random numbers that a seed gives on every platform and in every release.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Only its raw `next_u64` may be used: `rand`'s distributions change between versions.
pub type SeededRng = Xoshiro256PlusPlus;

/// What the numbers are for, so that one seed gives unrelated numbers for each. The order is part of the recipe.
#[derive(Clone, Copy)]
pub enum StreamKind {
    Soup,
    Grain,
    Gliders,
    Living,
}

/// One of a seed's many streams.
pub fn stream(seed: u64, kind: StreamKind, index: u64) -> SeededRng {
    let mut keys = SeededRng::seed_from_u64(seed);
    let key = (0..=kind as u8).fold(0, |_, _| keys.next_u64());
    SeededRng::seed_from_u64(key ^ index)
}

/// A number below `count`, which is at most 2^64.
pub fn next_below(stream: &mut SeededRng, count: u128) -> u128 {
    (u128::from(stream.next_u64()) * count) >> 64
}
