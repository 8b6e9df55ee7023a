//! The dense engine against the reference stepper.

use std::time::Instant;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::life::engine::StepRequest;
use crate::life::reference::{
    ReferenceGrid, TestRng, cell_set, live_cells, random_life_like_rule, random_rule, seeded_rng, states,
};
use crate::life::{Boundary, Kernel, Rule};

/// Around a byte, a word, and the 128, 256 and 512 cells of a vector.
const WIDTHS: [u32; 21] =
    [1, 2, 3, 7, 8, 9, 56, 57, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1025];

fn boundaries() -> impl Iterator<Item = Boundary> {
    Boundary::NAMED.into_iter().chain([Boundary::KleinSideways])
}

fn engine(reference: &ReferenceGrid, rule: BitRule, kernel: Kernel, threads: usize) -> Dense {
    let limits = Limits { threads, memory: 1 << 30, in_use: 0, engine: None, kernel };
    Dense::new(&reference.cells(), Some(reference.topology), rule, limits).unwrap()
}

fn advance(dense: &mut Dense, generations: u128, deadline: Option<Instant>) -> u128 {
    let mut request = StepRequest::new(0, generations, deadline);
    dense.advance(&mut request).unwrap();
    generations - request.remaining
}

fn soup(boundary: Boundary, width: u32, height: u32, rng: &mut TestRng) -> ReferenceGrid {
    ReferenceGrid::random(boundary.grid_for(Size::clamped(width, height)), rng.random_range(0.2..0.8), rng)
}

/// Advances by each of `steps` in turn, on every kernel.
fn check(mut reference: ReferenceGrid, rule: BitRule, threads: usize, steps: &[u32]) {
    let mut engines: Vec<_> =
        Kernel::available().into_iter().map(|kernel| engine(&reference, rule, kernel, threads)).collect();
    for &step in steps {
        (0..step).for_each(|_| reference.step(&rule.into()));
        let expected = reference.positions();
        for dense in &mut engines {
            dense
                .advance(&mut StepRequest::new(reference.generation - u128::from(step), step.into(), None))
                .unwrap();
            let case =
                format!("{rule}:{} on {}, a step of {step}", reference.topology, dense.limits.kernel.name());
            assert!(states(dense) == reference.states(), "{case}");
            assert_eq!(dense.population(), expected.len() as u128, "{case}");
            assert_eq!(dense.bounds(), cell_set(&expected).bounds(), "{case}");
        }
    }
}

#[test]
fn every_kernel_and_boundary_at_awkward_sizes() {
    let rng = &mut seeded_rng(1);
    for boundary in boundaries() {
        for width in WIDTHS.into_iter().filter(|&width| boundary != Boundary::Sphere || width < 300) {
            for rule in [BitRule::LIFE, random_rule(rng).base().unwrap()] {
                let height = *[1, 2, 3, 8, 13, 33].choose(rng).unwrap();
                check(soup(boundary, width, height, rng), rule, 1, &[1, 3]);
            }
        }
    }
}

#[test]
fn tiny_grids_count_a_cell_several_times() {
    let rng = &mut seeded_rng(2);
    for boundary in boundaries() {
        for (width, height) in (1..=4).flat_map(|width| (1..=4).map(move |height| (width, height))) {
            for _ in 0..4 {
                check(
                    soup(boundary, width, height, rng),
                    random_life_like_rule(rng).base().unwrap(),
                    1,
                    &[1, 1],
                );
            }
        }
    }
}

#[test]
fn every_family_of_rules() {
    let rng = &mut seeded_rng(3);
    for _ in 0..400 {
        let rule = if rng.random_bool(0.5) { random_life_like_rule(rng) } else { random_rule(rng) };
        check(soup(Boundary::Torus, 40, 20, rng), rule.base().unwrap(), 1, &[1, 2, 5]);
    }
}

#[test]
fn deep_passes() {
    let rng = &mut seeded_rng(4);
    for boundary in boundaries() {
        for (width, height) in [(64, 131), (70, 64), (9, 97)] {
            check(soup(boundary, width, height, rng), BitRule::LIFE, 1, &[33, 7]);
        }
    }
}

#[test]
fn bands_on_threads() {
    let rng = &mut seeded_rng(5);
    for (boundary, threads) in
        [(Boundary::Torus, 2), (Boundary::Klein, 3), (Boundary::Dead, 7), (Boundary::Cross, 3)]
    {
        let reference = soup(boundary, 5, 12_301, rng);
        assert!(engine(&reference, BitRule::LIFE, Kernel::best(), threads).threads_for(12_301) > 1);
        check(reference, BitRule::LIFE, threads, &[1, 21]);
    }
}

#[test]
fn a_generation_that_is_cut_off_stays_hidden() {
    let mut reference = soup(Boundary::Torus, 3, 70_000, &mut seeded_rng(6));
    let mut dense = engine(&reference, BitRule::LIFE, Kernel::best(), 1);
    let mut cut_off = || advance(&mut dense, 5, Some(Instant::now()));
    assert_eq!([cut_off(), cut_off(), cut_off(), cut_off()], [0, 0, 1, 0]);
    reference.step(&Rule::LIFE);
    assert!(live_cells(&dense) == reference.positions());

    // An edit in rows that were done already must not be lost.
    let rect = reference.topology.rect();
    for x in 0..3 {
        reference.rows[9][x] ^= 1;
        dense.set_cell(rect.left + x as i64, rect.top + 9, reference.rows[9][x]);
    }
    let calls = [(); 3].map(|()| advance(&mut dense, 1, Some(Instant::now())));
    assert_eq!(calls, [0, 0, 1]);
    reference.step(&Rule::LIFE);
    assert!(live_cells(&dense) == reference.positions());
}

#[test]
fn drawing_matches_a_count_of_the_cells() {
    let rng = &mut seeded_rng(8);
    for case in 0..300 {
        let mut reference = soup(Boundary::Alive, *WIDTHS.choose(rng).unwrap(), rng.random_range(1..70), rng);
        let mut dense = engine(&reference, BitRule::LIFE, *Kernel::available().choose(rng).unwrap(), 1);
        // A step leaves garbage beyond the last column.
        advance(&mut dense, 1, None);
        reference.step(&Rule::LIFE);

        let level = *[0, 0, 1, 2, 3, 4, 5, 7, 40].choose(rng).unwrap();
        let (left, top) = (rng.random_range(-600..100) >> level, rng.random_range(-40..10) >> level);
        let (width, height) =
            (1 + (rng.random_range(0..1200u64) >> level), 1 + (rng.random_range(0..90u64) >> level));
        let view = Viewport { left, top, width: width as usize, height: height as usize, level };
        let mut counts = vec![0u128; view.area()];
        for (x, y) in reference.positions().into_iter().filter(|&(x, y)| view.cells().unwrap().contains(x, y))
        {
            counts[((y >> level) - top) as usize * view.width + ((x >> level) - left) as usize] += 1;
        }
        let full = if level == 0 { 1 } else { 255 };
        let expected: Vec<_> =
            counts.iter().map(|count| (count * full).div_ceil(1 << (2 * level)) as u8).collect();
        let mut texels = vec![0; view.area()];
        dense.draw(&view, &mut texels);
        assert!(texels == expected, "case {case}: {view:?} of {}", reference.topology);
    }
}

#[test]
#[cfg(target_arch = "aarch64")]
fn neon_is_among_the_kernels_that_are_tested() {
    assert_eq!(Kernel::best().name(), "neon");
}
