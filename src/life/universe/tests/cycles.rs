//! Runs that only end by skipping cycles, against the reference stepper.

use std::collections::HashMap;

use super::*;

const FAR: u128 = 1 << 100;

/// The cells after any number of generations, from a list of every generation up to the first repeat.
fn far_future(cells: &[(i64, i64)], rule: &Rule, grid: Topology, generations: u128) -> CellStates {
    let mut seen = HashMap::new();
    let mut history = Vec::new();
    let mut cells = as_live_states(cells);
    loop {
        let now = history.len() as u128;
        if let Some(first) = seen.insert((cells.clone(), now % 2), now) {
            return history.swap_remove((first + (generations - first) % (now - first)) as usize);
        }
        history.push(cells.clone());
        cells = stepped_states(cells, rule, Some(grid), now..now + 1);
    }
}

fn parse(text: &str) -> (Rule, Topology) {
    let spec: RuleSpec = text.parse().unwrap();
    (spec.rule, spec.topology.unwrap())
}

#[test]
fn a_soup_on_a_grid_reaches_any_generation() {
    let rng = &mut seeded_rng(41);
    for text in ["B3/S23:T20,17", "B3/S23:P19,16", "B36/S23:K14*,15", "B0124/S012:T16,16", "23/3/3:T14,14"] {
        let (rule, grid) = parse(text);
        let cells = random_cells(grid.rect(), rng);
        for (generations, engine) in (FAR..).zip(ENGINE_CHOICES) {
            let mut universe = universe(&cells, &rule, Some(grid), limits(engine, 1 << 30));
            assert_eq!(universe.advance(generations, None), Ok(generations));
            assert_eq!(
                states(&universe),
                far_future(&cells, &rule, grid, generations),
                "{text} in {engine:?}"
            );
        }
    }
}

#[test]
fn an_edit_or_another_rule_ends_a_known_cycle() {
    let (life, grid) = parse("B3/S23:T15,14");
    let mut universe = universe(&GLIDER, &life, Some(grid), limits(None, 1 << 30));
    universe.advance(FAR, None).unwrap();
    assert_eq!(states(&universe), far_future(&GLIDER, &life, grid, FAR));

    // The glider is back every 840 generations. Each later run is a multiple of that, so the old cycle would skip it whole.
    for (x, y) in R_PENTOMINO {
        universe.set_cell(x - 5, y - 5, 1).unwrap();
    }
    let edited = live_cells(&universe);
    universe.advance(840 << 90, None).unwrap();
    assert_eq!(states(&universe), far_future(&edited, &life, grid, 840 << 90));

    let (maze, _) = parse("B3/S12345:T15,14");
    let mut universe = super::universe(&GLIDER, &life, Some(grid), limits(None, 1 << 30));
    universe.advance(840 << 90, None).unwrap();
    universe.set_rule(maze.clone()).unwrap();
    universe.advance(840 << 90, None).unwrap();
    assert_eq!(states(&universe), far_future(&GLIDER, &maze, grid, 840 << 90));
}
