//! The sweep over a square of 64 x 64 cells, which is a tile with its rim, or four of HashLife's leaves.

use super::circuit::{Gates, Sums, Sweep};
use super::{Circuit, Kernel, Lanes, Quad};

/// Cell `(x, y)` is bit `x` of `[y % 16][y / 16]`: each vector holds four rows that lie 16 apart, so the
/// rows above and below them are simply the vectors before and after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Square(pub [[u64; 4]; 16]);

impl Square {
    #[inline(always)]
    pub fn row(&self, y: usize) -> u64 {
        self.0[y % 16][y / 16]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.0[y % 16][y / 16]
    }
}

/// The last three generations of a square: generation `g` is at `g % 3`.
pub type Film = [Square; 3];

impl Kernel {
    /// Advances the first square of `film`. With each generation, one more ring at its edge is rubbish.
    #[inline(always)]
    pub(in crate::life::engine) fn step_square(self, circuit: &Circuit, film: &mut Film, generations: usize) {
        circuit.run(self, Steps(film, generations));
    }
}

struct Steps<'a>(&'a mut Film, usize);

impl Sweep for Steps<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self, gates: impl Gates) {
        let Steps([from, to, spare], generations) = self;
        let (mut from, mut to, mut spare) = (&mut from.0, &mut to.0, &mut spare.0);
        for _ in 0..generations {
            let first = V::Quad::load(from[0]);
            let (mut above, mut here) = (sums(V::Quad::load(from[15]).to_next_lanes()), sums(first));
            // Three rows a turn, so that the sums come round to their own registers and need no copying.
            for turn in 0..5 {
                let index = 3 * turn;
                let below = sums(V::Quad::load(from[index + 1]));
                to[index] = gates.next(above, here, below).words();
                above = sums(V::Quad::load(from[index + 2]));
                to[index + 1] = gates.next(here, below, above).words();
                here = sums(V::Quad::load(from[index + 3]));
                to[index + 2] = gates.next(below, above, here).words();
            }
            to[15] = gates.next(above, here, sums(first.to_previous_lanes())).words();
            (from, to, spare) = (to, spare, from);
        }
    }
}

#[inline(always)]
fn sums<Q: Quad>(cells: Q) -> Sums<Q> {
    Sums::new(cells.shifted_up(), cells, cells.shifted_down())
}
