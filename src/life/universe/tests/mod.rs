//! Every engine, and any switch between them, against the reference stepper.

mod byte_rules;
mod cycles;
mod selection;
mod simulated_clock;
mod threads;

use std::ops::Range;
use std::time::Instant;

use rand::RngExt;
use rand::seq::IndexedRandom;

use self::simulated_clock::SimulatedClock;
use super::*;
use crate::life::reference::{
    CellStates, ReferenceGrid, TestRng, as_live_states, cell_set, cell_set_from_states, live_cells,
    random_rule, seeded_rng, states, step_plane, step_states,
};
use crate::life::{Boundary, Kernel, OutOfMemory, RuleSpec, Size};

type Positions = Vec<(i64, i64)>;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const R_PENTOMINO: [(i64, i64); 5] = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];
const ENGINE_CHOICES: [Option<Engine>; 4] =
    [None, Some(Engine::Dense), Some(Engine::Tiles), Some(Engine::HashLife)];

fn limits(engine: Option<Engine>, memory: u64) -> Limits {
    Limits { threads: 2, memory, in_use: 0, engine, kernel: Kernel::best() }
}

fn universe(cells: &[(i64, i64)], rule: &Rule, topology: Option<Topology>, limits: Limits) -> Universe {
    Universe::new(
        &Pattern { rule: rule.clone(), topology, ..Pattern::from_cells(cell_set(cells)) },
        limits,
        &Progress::default(),
    )
    .unwrap()
    .0
}

fn life(cells: &[(i64, i64)], engine: Option<Engine>) -> Universe {
    universe(cells, &Rule::LIFE, None, limits(engine, 1 << 30))
}

fn advance(universe: &mut Universe, generations: u128) -> Result<u128, EngineError> {
    universe.advance_with_clock(generations, None, &SimulatedClock::default())
}

/// Advances with a deadline that is already past, so that each call does as little as it can.
fn advance_briefly(universe: &mut Universe, generations: u128, clock: &SimulatedClock) -> u128 {
    universe.advance_with_clock(generations, Some(Instant::now()), clock).unwrap()
}

fn translated(cells: &[(i64, i64)], (across, down): (i64, i64)) -> Positions {
    cells.iter().map(|(x, y)| (x + across, y + down)).collect()
}

fn random_cells(rect: Rect, rng: &mut TestRng) -> Positions {
    rect.cells().filter(|_| rng.random_bool(0.4)).collect()
}

fn stepped(cells: &[(i64, i64)], rule: &Rule, topology: Option<Topology>, generations: u128) -> Positions {
    positions_of(&stepped_states(as_live_states(cells), rule, topology, 0..generations))
}

fn positions_of(cells: &CellStates) -> Positions {
    cells.iter().map(|&(x, y, _)| (x, y)).collect()
}

fn stepped_states(
    cells: CellStates,
    rule: &Rule,
    topology: Option<Topology>,
    generations: Range<u128>,
) -> CellStates {
    let Some(grid) = topology else {
        return generations.fold(cells, |cells, generation| step_states(&cells, rule, generation));
    };
    // Along an endless axis, a grid that is longer than the cells can reach will do.
    let [width, height] = grid.sides().map(|side| if side == 0 { 600 } else { side });
    let grid = if grid.endless_axes() == [false; 2] {
        grid
    } else {
        grid.boundary().grid_for(Size::clamped(width, height))
    };
    let mut reference =
        ReferenceGrid { generation: generations.start, ..ReferenceGrid::from_states(grid, &cells) };
    generations.for_each(|_| reference.step(rule));
    reference.states()
}

#[track_caller]
fn assert_cells(universe: &Universe, cells: &[(i64, i64)], case: &str) {
    let case = format!("{case}: {:?} at generation {}", universe.engine(), universe.generation());
    assert!(live_cells(universe) == cells, "{case}");
    assert_eq!(
        (universe.population(), universe.bounds()),
        (cells.len() as u128, cell_set(cells).bounds()),
        "{case}"
    );
}

/// Random runs, edits, changes of rule and of engine, with every run cut off as often as can be.
fn check_random_operations(topology: Option<Topology>, area: Rect, first_rule: Rule, rng: &mut TestRng) {
    let mut rule = first_rule.clone();
    let mut cells = as_live_states(&random_cells(area, rng));
    if rule.as_states().is_some() {
        for (_, _, state) in &mut cells {
            *state = rng.random_range(1..rule.states()) as u8;
        }
    }
    let kernel = *Kernel::available().choose(rng).unwrap();
    let pattern =
        Pattern { rule: rule.clone(), topology, ..Pattern::from_cells(cell_set_from_states(&cells)) };
    let mut universe =
        Universe::new(&pattern, Limits { kernel, ..limits(None, 1 << 30) }, &Progress::default()).unwrap().0;
    let clock = SimulatedClock::default();
    for round in 0..12 {
        let case = format!("{}, {}, round {round}", RuleSpec { rule: rule.clone(), topology }, kernel.name());
        if round % 3 == 0 {
            universe.config.limits.engine = *ENGINE_CHOICES.choose(rng).unwrap();
        }
        match rng.random_range(0..8) {
            0 => {
                let other = ["B3/S12", "345/3/6"].choose(rng).unwrap().parse::<RuleSpec>().unwrap().rule;
                let next = if rule == first_rule { other } else { first_rule.clone() };
                let new_states = rule.states_under(&next);
                rule = next;
                let before = cells.len();
                cells.retain_mut(|(_, _, state)| {
                    *state = new_states[usize::from(*state)];
                    *state != 0
                });
                assert_eq!(universe.set_rule(rule.clone()), Ok((before - cells.len()) as u128), "{case}");
            }
            1..=3 => {
                let reach = Topology::rect_or_else(topology, || area.expanded(90));
                let (x, y) =
                    (rng.random_range(reach.left..=reach.right), rng.random_range(reach.top..=reach.bottom));
                let state = rng.random_range(0..rule.states()) as u8;
                for (x, y) in
                    Rect::cell(x, y).expanded(1).cells().filter(|&(x, y)| reach.contains(x, y)).take(5)
                {
                    universe.set_cell(x, y, state).unwrap();
                    assert_eq!(universe.cell(x, y), state, "{case}");
                    cells.retain(|&(other_x, other_y, _)| (other_x, other_y) != (x, y));
                    cells.extend((state != 0).then_some((x, y, state)));
                }
                cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
            }
            _ => {}
        }
        let longest = if rule == Rule::LIFE { 40 } else { 9 };
        let mut left = *[1, 1, 2, 3, 8, longest].choose(rng).unwrap();
        cells = stepped_states(cells, &rule, topology, universe.generation()..universe.generation() + left);
        while left > 0 {
            let deadline = rng.random_bool(0.5).then(Instant::now);
            left -= universe.advance_with_clock(left, deadline, &clock).unwrap();
        }
        assert_cells(&universe, &positions_of(&cells), &case);
        let view = Viewport::covering(area.expanded(3), 0);
        let mut texels = Vec::new();
        universe.draw(&view, &mut texels);
        let drawn = area
            .expanded(3)
            .cells()
            .zip(texels)
            .filter(|&(_, state)| state != 0)
            .map(|((x, y), state)| (x, y, state));
        assert!(
            states(&universe) == cells
                && drawn.eq(cells.iter().copied().filter(|&(x, y, _)| area.expanded(3).contains(x, y))),
            "{case}"
        );
    }
}

#[test]
fn engines_agree_on_the_plane() {
    let rng = &mut seeded_rng(1);
    for case in 0..60 {
        let (x, y) =
            *[(0, 0), (-40, 31), (1 << 40, -7), (i64::MIN + 5000, i64::MAX - 5000)].choose(rng).unwrap();
        let rule = if case % 3 > 0 { random_rule(rng) } else { Rule::LIFE };
        check_random_operations(None, Rect::cell(x, y).expanded(rng.random_range(2..20)), rule, rng);
    }
}

#[test]
fn engines_agree_on_every_boundary() {
    let rng = &mut seeded_rng(2);
    for boundary in Boundary::NAMED.into_iter().chain([Boundary::KleinSideways]) {
        for (width, height) in [(1, 1), (2, 3), (5, 1), (17, 9), (96, 20), (30, 97), (98, 64), (131, 120)] {
            let grid = boundary.grid_for(Size::clamped(width, height));
            let rect = grid.rect();
            let rule = if rng.random_bool(0.6) { random_rule(rng) } else { Rule::LIFE };
            // A patch in a corner, on an edge or in the middle, so that most of a larger grid sleeps.
            let (x, y) = (
                *[rect.left, 0, rect.right].choose(rng).unwrap(),
                *[rect.top, 0, rect.bottom].choose(rng).unwrap(),
            );
            check_random_operations(
                Some(grid),
                Rect::cell(x, y).expanded(12).intersection(rect).unwrap(),
                rule,
                rng,
            );
        }
    }
}

#[test]
fn engines_agree_on_shifted_and_endless_grids() {
    let rng = &mut seeded_rng(8);
    for suffix in ["T100+7,20", "T30,101-52", "T3+1,2", "K100*+1,9", "K7,98*+1", "T0,13", "P9,0", "T1,0"] {
        let grid: Topology = suffix.parse().unwrap();
        let Rect { right, top, .. } = Topology::rect_or_else(Some(grid), || Rect::cell(0, 0));
        for rule in [Rule::LIFE, random_rule(rng), random_rule(rng)] {
            check_random_operations(
                Some(grid),
                Rect::cell(right, top).expanded(12).intersection(grid.rect()).unwrap(),
                rule,
                rng,
            );
        }
    }
}

#[test]
fn long_steps_keep_the_phase_of_a_strobe_and_the_age_of_dying_cells() {
    let cells = random_cells(Rect::centred(12, 12), &mut seeded_rng(9));
    for (text, from, generations) in
        [("B013568/S01", 0, 71), ("B013568/S01", 1, 70), ("23/3/256", 0, 300), ("345/3/6", 0, 70)]
    {
        let rule = text.parse::<RuleSpec>().unwrap().rule;
        let expected = stepped_states(as_live_states(&cells), &rule, None, from..from + generations);
        for engine in ENGINE_CHOICES {
            let mut universe = universe(&cells, &rule, None, limits(engine, 1 << 30));
            universe.generation = from;
            advance(&mut universe, generations).unwrap();
            assert!(states(&universe) == expected, "{text} from {from} in {engine:?}");
        }
    }
}

#[test]
fn a_glider_crosses_every_seam_of_a_sleeping_grid() {
    for boundary in Boundary::NAMED.into_iter().chain([Boundary::KleinSideways]) {
        let grid = Some(boundary.grid_for(Size::clamped(150, 110)));
        let cells = live_cells(&cell_set(
            &[translated(&GLIDER, (50, 10)), translated(&GLIDER, (-30, 35)), vec![(0, 0), (1, 0), (2, 0)]]
                .concat(),
        ));
        let expected = stepped(&cells, &Rule::LIFE, grid, 301);
        for engine in ENGINE_CHOICES {
            let mut universe = universe(&cells, &Rule::LIFE, grid, limits(engine, 1 << 30));
            advance(&mut universe, 301).unwrap();
            assert_cells(&universe, &expected, boundary.name());
        }
    }
}

#[test]
fn sleeping_tiles_keep_their_phase_and_wake_to_an_edit() {
    let blinker = [(46, 47), (47, 47), (48, 47)];
    let mut universe = life(&blinker, Some(Engine::Tiles));
    advance(&mut universe, 1_000_000_000_001).unwrap();
    assert_cells(&universe, &[(47, 46), (47, 47), (47, 48)], "asleep");
    // A lone cell is gone after a step, which leaves its tile just as it was two generations before.
    universe.set_cell(49, 47, 1).unwrap();
    let mut cells = live_cells(&universe);
    for _ in 0..12 {
        advance(&mut universe, 1).unwrap();
        cells = step_plane(&cells, Rule::LIFE);
        assert_cells(&universe, &cells, "woken");
    }
}

#[test]
fn a_step_that_is_cut_off_stays_hidden() {
    let rng = &mut seeded_rng(3);
    let corners = Rect::centred(70, 70).cells().map(|(column, row)| (column * 48 + 20, row * 48 + 20));
    let cells = live_cells(&cell_set(
        &corners.flat_map(|(x, y)| random_cells(Rect::cell(x, y).expanded(2), rng)).collect::<Positions>(),
    ));
    for engine in [Engine::Tiles, Engine::HashLife] {
        let mut universe = life(&cells, Some(engine));
        let clock = SimulatedClock::default();
        assert_eq!(advance_briefly(&mut universe, 2, &clock), 0);
        assert_cells(&universe, &cells, "cut off");
        universe.set_cell(cells[0].0, cells[0].1, 0).unwrap();
        while universe.generation() < 2 {
            let left = 2 - universe.generation();
            advance_briefly(&mut universe, left, &clock);
        }
        assert_cells(&universe, &stepped(&cells[1..], &Rule::LIFE, None, 2), "taken up");
    }
}

#[test]
fn hashlife_forgets_its_futures_with_their_rule() {
    let start = random_cells(Rect::centred(40, 40), &mut seeded_rng(2));
    let blocks = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (x + 500, y));
    let mut cells = [&start[..], &blocks].concat();
    let mut universe = life(&cells, Some(Engine::HashLife));
    for rule in ["B3/S23", "B3/S2", "B2-a/S12", "B3/S2-i34q", "B3/S23"] {
        let rule = rule.parse::<RuleSpec>().unwrap().rule;
        universe.set_rule(rule.clone()).unwrap();
        advance(&mut universe, 48).unwrap();
        cells = stepped(&cells, &rule, None, 48);
        assert_cells(&universe, &cells, &rule.to_string());
    }
}

#[test]
fn a_tiny_memory_cap_slows_down_and_changes_nothing() {
    let cells = random_cells(Rect::centred(110, 110), &mut seeded_rng(4));
    let expected = stepped(&cells, &Rule::LIFE, None, 700);
    let mut free = life(&cells, Some(Engine::HashLife));
    advance(&mut free, 700).unwrap();
    for engine in [None, Some(Engine::HashLife)] {
        let cap = 48 << 10;
        assert!(free.bytes() > 4 * cap);
        let mut universe = universe(&cells, &Rule::LIFE, None, limits(engine, cap));
        let clock = SimulatedClock::default();
        let mut left = 700;
        while left > 0 {
            left -= advance_briefly(&mut universe, left, &clock);
            assert!(universe.bytes() < 3 * cap);
        }
        assert_cells(&universe, &expected, "under the cap");
    }
}

#[test]
fn where_memory_ends_the_last_whole_generation_is_kept() {
    let rule = "B2/S".parse::<RuleSpec>().unwrap().rule;
    let cells = random_cells(Rect::centred(8, 8), &mut seeded_rng(5));
    for engine in ENGINE_CHOICES {
        let mut capped = universe(&cells, &rule, None, limits(engine, 64 << 10));
        let error = advance(&mut capped, 1 << 20).unwrap_err();
        assert!(
            matches!(error, EngineError::Memory(OutOfMemory::Full(_) | OutOfMemory::ExceedsCap { .. }))
                && capped.generation() > 30,
            "{engine:?}"
        );
        let mut free = universe(&cells, &rule, None, limits(Some(Engine::Dense), 1 << 30));
        advance(&mut free, capped.generation()).unwrap();
        assert_cells(&capped, &live_cells(&free), "at the cap");
    }
}

#[test]
fn a_glider_goes_to_the_end_of_the_coordinates_and_no_farther() {
    let mut universe = life(&GLIDER, None);
    advance(&mut universe, (1 << 64) + 4).unwrap();
    assert_cells(&universe, &translated(&GLIDER, ((1 << 62) + 1, (1 << 62) + 1)), "far");
    assert_eq!(advance(&mut universe, 1 << 100), Err(EngineError::OutOfRange));
    // A glider's lower edge moves on in the first of its four generations.
    assert_eq!(universe.generation(), 4 * (i64::MAX as u128 - 2));
    assert_cells(&universe, &translated(&GLIDER, (i64::MAX - 2, i64::MAX - 2)), "at the end");

    let homeward: Positions =
        live_cells(&cell_set(&GLIDER.map(|(x, y)| (i64::MIN + 700 - x, i64::MIN + 700 - y))));
    for engine in ENGINE_CHOICES {
        let mut universe = life(&homeward, engine);
        assert_eq!(advance(&mut universe, 4000), Err(EngineError::OutOfRange));
        assert!(universe.population() == 5 && universe.bounds().unwrap().left < i64::MIN + 400, "{engine:?}");
    }
}

#[test]
fn a_huge_and_nearly_empty_torus_takes_little_memory() {
    let grid = "T1000000,1000000".parse().ok();
    for engine in [None, Some(Engine::HashLife)] {
        let mut universe = universe(&GLIDER, &Rule::LIFE, grid, limits(engine, 4 << 20));
        advance(&mut universe, 3 * 4_000_000 + 4).unwrap();
        assert_cells(&universe, &translated(&GLIDER, (1, 1)), "three times round");
    }
}

#[test]
fn published_populations() {
    let acorn = [(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)];
    for engine in ENGINE_CHOICES {
        for (cells, generations, population) in [(&R_PENTOMINO[..], 1103, 116), (&acorn, 5206, 633)] {
            let mut universe = life(cells, engine);
            advance(&mut universe, generations).unwrap();
            assert_eq!(universe.population(), population, "{engine:?}");
        }
    }
}

#[test]
fn cells_outside_the_grid_are_counted_and_dropped() {
    let rng = &mut seeded_rng(6);
    for engine in ENGINE_CHOICES.into_iter().cycle().take(40) {
        let cells = random_cells(Rect::centred(rng.random_range(1..300), 70), rng);
        let grid = Boundary::Dead.grid_for(Size::clamped(rng.random_range(1..200), rng.random_range(1..70)));
        let inside: Positions = cells.iter().copied().filter(|&(x, y)| grid.rect().contains(x, y)).collect();
        let set = cell_set(&cells);
        let limits = limits(engine, 1 << 30);
        for shape in [StoredCells::Tree(Quadtree::from_cells(&set, limits).unwrap()), StoredCells::Rows(set)]
        {
            let pattern = Pattern { topology: Some(grid), ..Pattern::from_cells(shape) };
            let (universe, outside) = Universe::new(&pattern, limits, &Progress::default()).unwrap();
            assert_eq!(outside, (cells.len() - inside.len()) as u128);
            assert_cells(&universe, &inside, "cropped");
        }
    }
}

#[test]
fn every_engine_draws_a_count_of_the_cells() {
    let rng = &mut seeded_rng(7);
    for engine in Engine::ALL.into_iter().cycle().take(150) {
        let (x, y) = *[(0, 0), (-300, 77), (1 << 61, -(1 << 61))].choose(rng).unwrap();
        let cells = random_cells(Rect::cell(x, y).expanded(rng.random_range(0..70)), rng);
        let level = *[0, 0, 1, 2, 3, 4, 5, 6, 9, 50].choose(rng).unwrap();
        let view = Viewport::covering(
            Rect::cell(x + rng.random_range(-60..60), y + rng.random_range(-60..60)).expanded(50),
            level,
        );
        assert_draws_counts(&cells, engine, &view);
    }
}

/// A quadtree's blocks lie one row below the texels, so the rows on either side of a texel's edge matter most.
#[test]
fn a_row_at_the_edge_of_a_texel_is_drawn_on_its_own_side() {
    for engine in Engine::ALL {
        for level in [5, 6, 10, 13] {
            let side = 1 << level;
            let one_texel = Viewport { left: 0, top: 0, width: 1, height: 1, level };
            let around_it = Viewport { left: -2, top: -2, width: 5, height: 5, level };
            for y in [-side - 1, -side, -1, 0, 1, side - 1, side, side + 1] {
                let row = Vec::from_iter((-side..side + 3).map(|x| (x, y)));
                assert_draws_counts(&row, engine, &one_texel);
                assert_draws_counts(&row, engine, &around_it);
            }
        }
    }
}

#[track_caller]
fn assert_draws_counts(cells: &[(i64, i64)], engine: Engine, view: &Viewport) {
    let level = view.level;
    let mut counts = vec![0u128; view.area()];
    for &(x, y) in cells.iter().filter(|&&(x, y)| view.cells().unwrap().contains(x, y)) {
        counts[((y >> level) - view.top) as usize * view.width + ((x >> level) - view.left) as usize] += 1;
    }
    let full = if level == 0 { 1 } else { 255 };
    let expected: Vec<_> =
        counts.iter().map(|count| (count * full).div_ceil(1 << (2 * level)) as u8).collect();
    let mut texels = Vec::new();
    life(cells, Some(engine)).draw(view, &mut texels);
    assert!(texels == expected, "{engine:?}: {view:?}");
}
