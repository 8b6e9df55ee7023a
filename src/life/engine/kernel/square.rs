//! The sweep over a square of 64 x 64 cells, which is a tile with its rim, or four of HashLife's leaves.

use super::circuit::{Gates, Sums, Sweep, Wiring};
use super::machine::OnSquare;
use super::{Circuit, Kernel, Lanes, Quad, ageing};
use crate::life::layers::MOST_LAYERS;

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

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::bytes_of_mut(&mut self.0)
    }
}

/// The last three generations of a square: generation `g` is at `g % 3`.
pub type Film = [Square; 3];

impl Kernel {
    /// Advances the first squares of `films`, one film a layer, from an `odd` generation or an even one. With
    /// each generation, one more ring at the edge is rubbish.
    #[inline(always)]
    pub(in crate::life::engine) fn step_square(
        self,
        circuit: &Circuit,
        odd: bool,
        films: &mut [Film],
        generations: usize,
    ) {
        match (circuit.from(odd), films) {
            (Wiring::Counter(counter), [film]) if !circuit.rule.strobes() => {
                counter.run(self, Steps(film.each_mut(), generations));
            }
            (_, films) => self.step_singly(circuit, odd, films, generations),
        }
    }

    #[inline(never)]
    fn step_singly(self, circuit: &Circuit, odd: bool, films: &mut [Film], generations: usize) {
        let [cells, ages @ ..] = films else { return };
        let mut living = Square::default();
        for generation in 0..generations {
            let (now, next) = (generation % 3, (generation + 1) % 3);
            let [from, to, spare] =
                cells.get_disjoint_mut([now, next, 3 - now - next]).expect("three squares");
            let step =
                |from: &mut Square, to: &mut Square, spare| match circuit.from(odd ^ (generation % 2 == 1)) {
                    Wiring::Counter(counter) => counter.run(self, Steps([from, to, spare], 1)),
                    Wiring::Program(program) => self.dispatch(OnSquare(program, from, to)),
                };
            if ages.is_empty() {
                step(from, to, spare);
                continue;
            }
            self.vectorised(
                #[inline(always)]
                || {
                    living = *from;
                    for film in ages.iter_mut() {
                        film[next] = film[now];
                        ageing::keep_living(living.bytes_mut(), film[now].bytes());
                    }
                },
            );
            step(&mut living, to, spare);
            self.vectorised(
                #[inline(always)]
                || {
                    let (mut layers, count): ([&mut [u8]; MOST_LAYERS], _) = (Default::default(), ages.len());
                    layers
                        .iter_mut()
                        .zip(ages.iter_mut())
                        .for_each(|(layer, film)| *layer = film[next].bytes_mut());
                    let before = [from.bytes(), living.bytes()];
                    ageing::age(circuit.rule.states(), before, to.bytes_mut(), &mut layers[..count]);
                },
            );
        }
    }
}

struct Steps<'a>([&'a mut Square; 3], usize);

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
