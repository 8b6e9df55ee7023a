//! The engine selector's choices, on machines whose speeds the tests lay down.

use Engine::{Dense, HashLife, Tiles};

use super::{GLIDER, SimulatedClock, advance_briefly, life, limits, random_cells, translated, universe};
use crate::job::Progress;
use crate::life::quadtree::Quadtree;
use crate::life::reference::{cell_set, seeded_rng};
use crate::life::{Engine, Limits, Pattern, Rect, RuleSpec, Universe};

/// A machine on which each engine takes so many microseconds a generation.
fn machine(dense: f64, tiles: f64, hashlife: f64) -> SimulatedClock {
    SimulatedClock::new(move |engine, generations| {
        let microseconds = match engine {
            Dense => dense,
            Tiles => tiles,
            HashLife => hashlife,
        };
        microseconds * 1e-6 * generations.max(1.0)
    })
}

/// A machine on which a step of HashLife takes as long as a generation of the others, however far it goes.
fn machine_that_suits_hashlife() -> SimulatedClock {
    SimulatedClock::new(|engine, generations| if engine == HashLife { 1e-5 } else { 1e-5 * generations })
}

/// A small torus that starts in the dense engine, and stays busy right up to its edges.
fn busy_torus() -> Universe {
    let RuleSpec { rule, topology, .. } = "B2/S:T64,64".parse().unwrap();
    let cells = random_cells(Rect::centred(64, 64), &mut seeded_rng(1));
    universe(&cells, &rule, topology, limits(None, 1 << 30))
}

/// Runs to the end, and returns the engines that had the universe.
fn run(universe: &mut Universe, generations: u128, clock: &SimulatedClock) -> Vec<Engine> {
    assert_eq!(universe.advance_with_clock(generations, None, clock), Ok(generations));
    clock.selected()
}

#[test]
fn the_faster_stepper_takes_over_and_hands_back_when_it_slows_down() {
    let mut torus = busy_torus();
    assert_eq!(run(&mut torus, 5_000, &machine(10.0, 5.0, 1000.0)), [Dense, Tiles]);
    assert_eq!(run(&mut torus, 20_000, &machine(10.0, 50.0, 1000.0)), [Tiles, Dense]);
}

#[test]
fn a_small_gain_is_not_worth_a_switch() {
    let clock = machine(10.0, 9.0, 1000.0);
    assert_eq!(run(&mut busy_torus(), 5_000, &clock), [Dense]);
    assert!(clock.seconds_in(Tiles) > 0.0, "the tiles were never timed");
}

#[test]
fn timing_a_slower_stepper_takes_a_small_share_of_the_run() {
    let clock = machine(10.0, 100.0, 1000.0);
    assert_eq!(run(&mut busy_torus(), 20_000, &clock), [Dense]);
    let share = clock.seconds_in(Tiles) / clock.seconds();
    assert!(share > 0.0 && share < 0.05, "{share}");
}

#[test]
fn on_the_plane_the_dense_engine_must_be_four_times_as_fast() {
    let soup = random_cells(Rect::centred(100, 100), &mut seeded_rng(2));
    for (dense, takes_over) in [(30.0, false), (20.0, true)] {
        let clock = machine(dense, 100.0, 1000.0);
        let selected = run(&mut life(&soup, None), 1_000, &clock);
        assert!(clock.seconds_in(Dense) > 0.0, "the dense engine was never timed");
        assert_eq!(selected.contains(&Dense), takes_over, "{selected:?}");
    }
}

#[test]
fn hashlife_is_kept_while_it_leads() {
    let clock = machine_that_suits_hashlife();
    assert_eq!(run(&mut life(&GLIDER, None), 1 << 50, &clock), [Tiles, HashLife]);
    assert!(clock.seconds() < 0.01, "{}", clock.seconds());
}

#[test]
fn hashlife_is_dropped_when_its_trial_has_cost_too_much() {
    let clock = machine(10.0, 10.0, 100.0);
    let selected = run(&mut life(&GLIDER, None), 100_000, &clock);
    assert_eq!(selected[..3], [Tiles, HashLife, Tiles]);
    assert_eq!(selected.last(), Some(&Tiles));
    // The tiles alone would take one second, and HashLife alone ten.
    assert!(clock.seconds() < 2.0, "{}", clock.seconds());
}

#[test]
fn hashlife_is_dropped_when_it_falls_behind_after_leading() {
    let mut glider = life(&GLIDER, None);
    assert_eq!(run(&mut glider, 4_096, &machine_that_suits_hashlife()), [Tiles, HashLife]);
    assert_eq!(run(&mut glider, 100_000, &machine(10.0, 10.0, 100.0))[..2], [HashLife, Tiles]);
}

#[test]
fn hashlife_may_finish_a_long_first_step_only_on_repeated_parts() {
    const GENERATIONS: u128 = 1024;
    let part = random_cells(Rect::centred(200, 200), &mut seeded_rng(3));
    for (copies, expected) in [(1, &[HashLife, Tiles][..]), (4, &[HashLife])] {
        let cells = Vec::from_iter((0..copies).flat_map(|copy| translated(&part, (0, 4096 * copy))));
        let open = |engine| {
            let limits = Limits { threads: 1, ..limits(engine, 1 << 30) };
            let tree = Quadtree::from_cells(&cell_set(&cells), limits).unwrap();
            Universe::new(&Pattern::from_cells(tree), limits, &Progress::default()).unwrap().0
        };
        let mut forced = open(Some(HashLife));
        let mut calls = 1.0;
        while advance_briefly(&mut forced, GENERATIONS, &SimulatedClock::default()) == 0 {
            calls += 1.0;
        }
        // HashLife needs 0.6 s for its one step, and the others a second.
        let clock = SimulatedClock::new(move |engine, generations| {
            if engine == HashLife { 0.6 / calls } else { generations / GENERATIONS as f64 }
        });
        assert_eq!(run(&mut open(None), GENERATIONS, &clock), expected, "{copies} copies");
    }
}

#[test]
fn hashlife_gets_no_trial_while_cells_touch_a_boundary() {
    assert_eq!(run(&mut busy_torus(), 5_000, &machine_that_suits_hashlife()), [Dense]);
}

#[test]
fn a_long_run_of_a_small_pattern_under_an_intricate_rule_begins_in_hashlife() {
    for (rule, generations, first) in
        [("B3/S2-i34q", 2000, HashLife), ("B3/S2-i34q", 100, Tiles), ("B36/S23", 2000, Tiles)]
    {
        let rule = rule.parse::<RuleSpec>().unwrap().rule;
        let mut glider = universe(&GLIDER, &rule, None, limits(None, 1 << 30));
        assert_eq!(run(&mut glider, generations, &machine(0.1, 0.1, 0.1))[0], first);
    }
}

#[test]
fn under_an_intricate_rule_hashlife_is_dropped_if_it_is_slow() {
    let rule = "B3/S2-i34q".parse::<RuleSpec>().unwrap().rule;
    let mut glider = universe(&GLIDER, &rule, None, limits(None, 1 << 30));
    assert_eq!(run(&mut glider, 20_000, &machine(10.0, 1.0, 100.0))[..2], [HashLife, Tiles]);
}

#[test]
fn a_short_run_measures_nothing() {
    let clock = machine(10.0, 1.0, 1.0);
    assert_eq!(run(&mut busy_torus(), 200, &clock), [Dense]);
    assert_eq!(clock.seconds_in(Dense), clock.seconds());
}

#[test]
fn a_forced_engine_runs_alone_however_slow() {
    let clock = machine(1.0, 1000.0, 1.0);
    let mut glider = life(&GLIDER, Some(Tiles));
    run(&mut glider, 5_000, &clock);
    assert_eq!(glider.engine(), Tiles);
    assert_eq!(clock.seconds_in(Tiles), clock.seconds());
}
