//! Range rules and state rules, whose engines keep a byte for a cell.

use super::*;
use crate::life::reference::{random_range_rule, random_state_rule};

fn rule(text: &str) -> Rule {
    text.parse::<RuleSpec>().unwrap().rule
}

#[test]
fn engines_agree_on_the_plane() {
    let rng = &mut seeded_rng(1);
    for case in 0..40 {
        let (x, y) =
            *[(0, 0), (-61, 130), (1 << 40, -7), (i64::MIN + 5000, i64::MAX - 5000)].choose(rng).unwrap();
        let rule = if case % 2 == 0 { random_range_rule(rng) } else { random_state_rule(rng) };
        let area = Rect::cell(x, y).expanded(rng.random_range(2..12));
        if rule.as_states().is_some() {
            check_random_operations(None, area, rule, rng);
        } else {
            // These grow too fast for many generations of the reference.
            check_run(None, area, &rule, 5, rng);
        }
    }
}

#[test]
fn engines_agree_on_every_boundary() {
    let rng = &mut seeded_rng(2);
    for boundary in Boundary::NAMED.into_iter().chain([Boundary::KleinSideways]) {
        for (width, height, is_range) in
            [(8, 9, true), (23, 12, true), (1, 1, false), (3, 2, false), (70, 33, false), (20, 66, false)]
        {
            let grid = boundary.grid_for(Size::clamped(width, height));
            let rule = if is_range { random_range_rule(rng) } else { random_state_rule(rng) };
            let corner = Rect::cell(grid.rect().right, grid.rect().top).expanded(12);
            check_random_operations(Some(grid), corner.intersection(grid.rect()).unwrap(), rule, rng);
        }
    }
}

#[test]
fn engines_agree_on_shifted_and_endless_grids() {
    let rng = &mut seeded_rng(3);
    for suffix in ["T70+7,20", "T30,67-52", "K70*+1,9", "T0,13", "P9,0"] {
        let grid: Topology = suffix.parse().unwrap();
        let Rect { right, top, .. } = Topology::rect_or_else(Some(grid), || Rect::cell(0, 0));
        let area = Rect::cell(right, top).expanded(12).intersection(grid.rect()).unwrap();
        check_random_operations(Some(grid), area, random_state_rule(rng), rng);
        if grid.is_shifted() {
            check_run(Some(grid), area, &random_range_rule(rng), 4, rng);
        }
    }
}

/// A soup, on every kernel.
fn check_run(topology: Option<Topology>, area: Rect, rule: &Rule, generations: u128, rng: &mut TestRng) {
    let cells = random_cells(area, rng);
    let expected = stepped_states(as_live_states(&cells), rule, topology, 0..generations);
    for kernel in Kernel::available() {
        let mut universe = universe(&cells, rule, topology, Limits { kernel, ..limits(None, 1 << 30) });
        advance(&mut universe, generations).unwrap();
        assert!(states(&universe) == expected, "{rule} on {topology:?}, {}", kernel.name());
    }
}

#[test]
fn every_shape_of_neighbourhood() {
    let rng = &mut seeded_rng(4);
    let grid = Boundary::Torus.grid_for(Size::clamped(22, 14));
    for _ in 0..300 {
        check_run(Some(grid), grid.rect(), &random_range_rule(rng), 2, rng);
    }
}

/// Sums of more than one byte and of more than two, over several tiles.
#[test]
fn large_sums() {
    let rng = &mut seeded_rng(5);
    for (text, width, height) in [
        ("R5,C0,M1,S34..58,B34..45,NM", 300, 20),
        ("R10,C0,M1,S123..212,B123..170,NM", 270, 21),
        ("R12,C3,S150-200,B170-210,NC", 40, 30),
        ("R15,C0,S20000-26500,B25000-27000,NG", 33, 31),
        ("R17,C0,S30000-42500,B41000-70000,NG", 36, 35),
    ] {
        let grid = Boundary::Torus.grid_for(Size::clamped(width, height));
        check_run(Some(grid), grid.rect(), &rule(text), 1, rng);
    }
}

#[test]
fn a_tiny_memory_cap_slows_hashlife_down_and_changes_nothing() {
    let rule = rule("LifeHistory");
    let cells = random_cells(Rect::centred(60, 60), &mut seeded_rng(6));
    let expected = stepped_states(as_live_states(&cells), &rule, None, 0..150);
    let cap = 96 << 10;
    let mut free = universe(&cells, &rule, None, limits(Some(Engine::HashLife), 1 << 30));
    let mut capped = universe(&cells, &rule, None, limits(Some(Engine::HashLife), cap));
    for universe in [&mut free, &mut capped] {
        advance(universe, 150).unwrap();
        assert!(states(universe) == expected);
    }
    assert!(free.bytes() > 4 * cap && capped.bytes() < 3 * cap, "{} and {}", free.bytes(), capped.bytes());
}

#[test]
fn where_memory_ends_the_last_whole_generation_is_kept() {
    let rule = rule("R2,C0,S,B2-3");
    let cells = random_cells(Rect::centred(8, 8), &mut seeded_rng(7));
    let mut capped = universe(&cells, &rule, None, limits(None, 1 << 20));
    assert!(matches!(advance(&mut capped, 1 << 20), Err(EngineError::Memory(_))));
    assert!(capped.generation() > 30 && capped.bytes() <= 1 << 20);
    let mut free = universe(&cells, &rule, None, limits(None, 1 << 30));
    advance(&mut free, capped.generation()).unwrap();
    assert!(states(&capped) == states(&free));
}

#[test]
fn marks_do_not_count_as_population() {
    let mut universe = universe(&GLIDER, &rule("LifeHistory"), None, limits(None, 1 << 30));
    advance(&mut universe, 400).unwrap();
    assert_eq!(universe.reported_population(), 5);
    assert_eq!(universe.reported_bounds(), cell_set(&translated(&GLIDER, (100, 100))).bounds());
    assert!(universe.population() > 300 && universe.has_marks());
    universe.set_rule(Rule::LIFE).unwrap();
    assert_cells(&universe, &translated(&GLIDER, (100, 100)), "under Life again");
}
