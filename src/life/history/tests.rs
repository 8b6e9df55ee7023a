//! The history against a model that keeps every state.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::job::Progress;
use crate::life::reference::{CellStates, ReferenceGrid, TestRng, cell_set_from_states, seeded_rng, states};
use crate::life::{Engine, Limits, Rect, RuleSpec, Topology};

#[derive(Clone, Debug, PartialEq)]
struct State {
    cells: CellStates,
    rule: Rule,
    grid: Topology,
}

/// A timeline with every generation that it has had, and a place on it.
#[derive(Clone)]
struct Model {
    scene: u32,
    /// Tells timelines apart.
    changes: u32,
    states: Vec<State>,
    now: usize,
}

impl Model {
    fn go(&mut self, to: usize) {
        while let [.., last] = &self.states[..]
            && self.states.len() <= to
        {
            let mut reference = ReferenceGrid {
                generation: self.states.len() as u128 - 1,
                ..ReferenceGrid::from_states(last.grid, &last.cells)
            };
            reference.step(&last.rule);
            self.states.push(State { cells: reference.states(), ..last.clone() });
        }
        self.now = to;
    }
}

fn random_state(rng: &mut TestRng) -> State {
    let grid = ["T14,11", "P9,12", "K10*,9"].choose(rng).unwrap().parse().unwrap();
    let rule = ["Life", "345/2/4", "B013568/S01", "R2,C3,S6-11,B7-9", "WireWorld"]
        .choose(rng)
        .unwrap()
        .parse::<RuleSpec>()
        .unwrap()
        .rule;
    State { cells: ReferenceGrid::random(grid, 0.4, rng).states(), rule, grid }
}

fn checkpoint(state: &State, engine: Option<Engine>) -> Checkpoint {
    let pattern = Pattern {
        rule: state.rule.clone(),
        topology: Some(state.grid),
        ..Pattern::from_cells(cell_set_from_states(&state.cells))
    };
    Checkpoint::new(
        Universe::new(&pattern, Limits { engine, ..Limits::default() }, &Progress::default()).unwrap().0,
    )
}

fn seen(universe: &Universe) -> State {
    State { cells: states(universe), rule: universe.rule().clone(), grid: universe.topology().unwrap() }
}

/// With every slice as short as can be.
fn finish_seek<D: Clone>(history: &mut History<D>) {
    for _ in 0..100_000 {
        if history.seek_progress().is_none() {
            return;
        }
        history.continue_seek(Some(Instant::now())).unwrap();
    }
    panic!("the seek never ended");
}

#[test]
fn any_sequence_matches_a_model_that_keeps_every_state() {
    let rng = &mut seeded_rng(1);
    for case in 0..120 {
        let (engine, first) = (Engine::ALL.get(case % 4).copied(), random_state(rng));
        let mut history = History::new(checkpoint(&first, engine), 0, None, DEFAULT_HISTORY_BYTES);
        let mut model = Model { scene: 0, changes: 0, states: vec![first], now: 0 };
        let (mut settled, mut undo, mut redo, mut last_group) = (model.clone(), Vec::new(), Vec::new(), None);
        for turn in 1..60 {
            let has_moved = (settled.changes, settled.now) != (model.changes, model.now);
            let (before, group) = (model.clone(), [None, Some(u64::from(turn) / 8)][rng.random_range(0..2)]);
            let mut state = model.states[model.now].clone();
            match rng.random_range(0..16) {
                0..=3 => {
                    let corner = Rect::cell(rng.random_range(-7..7), rng.random_range(-6..6));
                    let drawn: CellStates = corner
                        .expanded(1)
                        .cells()
                        .map(|(x, y)| (x, y, rng.random_range(0..state.rule.states()) as u8))
                        .collect();
                    history.edit(&Edit::from_iter(drawn.clone()), group).unwrap();
                    let all = BTreeMap::from_iter(
                        state.cells.iter().chain(&drawn).map(|&(x, y, state)| ((y, x), state)),
                    );
                    let kept =
                        all.into_iter().filter(|&((y, x), own)| own != 0 && state.grid.rect().contains(x, y));
                    state.cells = kept.map(|((y, x), own)| (x, y, own)).collect();
                }
                4 => {
                    state = random_state(rng);
                    history.replace_cells(checkpoint(&state, engine), group);
                }
                5 if state.rule.states() == 2 => {
                    state.rule = "HighLife".parse::<RuleSpec>().unwrap().rule;
                    history.set_rule(state.rule.clone(), group).unwrap();
                }
                5 | 6 => {
                    let generations = rng.random_range(0..9);
                    history.advance(generations as u128, None).unwrap();
                    model.go(model.now + generations);
                }
                7 => {
                    state = random_state(rng);
                    history.begin_scene(checkpoint(&state, engine), turn, group);
                    model = Model { scene: turn, now: 0, ..model };
                }
                8..=10 => {
                    model.go(rng.random_range(0..model.states.len() + 4));
                    history.seek(model.now as u128).unwrap();
                }
                11..=13 => {
                    history.undo().unwrap();
                    if let Some(earlier) = if has_moved { Some(settled.clone()) } else { undo.pop() } {
                        redo.push(std::mem::replace(&mut model, earlier));
                        (settled, last_group) = (model.clone(), None);
                    }
                }
                _ => {
                    history.redo().unwrap();
                    if let Some(later) = redo.pop() {
                        undo.extend(has_moved.then(|| settled.clone()).into_iter().chain([model]));
                        (model, settled, last_group) = (later.clone(), later, None);
                    }
                }
            }
            if state != before.states[before.now] {
                if group.is_none() || group != last_group {
                    undo.extend(has_moved.then(|| settled.clone()).into_iter().chain([before]));
                }
                model.states.splice(model.now.., [state]);
                model.changes = turn;
                (settled, redo, last_group) = (model.clone(), Vec::new(), group);
            }
            finish_seek(&mut history);
            // Keyframes come by the clock, which a test cannot count on.
            if rng.random_bool(0.3) {
                history.keyframes.add(history.now.revision(), &history.now.universe, Default::default());
            }
            let universe = history.universe();
            assert_eq!(
                (universe.generation(), *history.document()),
                (model.now as u128, model.scene),
                "case {case}, turn {turn}"
            );
            assert_eq!(seen(universe), model.states[model.now], "case {case}, turn {turn}");
            let other = rng.random_range(0..model.states.len());
            assert_eq!(
                seen(&history.replay_to(other as u128)(&Progress::default()).unwrap()),
                model.states[other]
            );
        }
    }
}

#[test]
fn a_small_cap_loses_old_steps_but_never_the_start_or_the_present() {
    let (rng, cap) = (&mut seeded_rng(2), 12_000);
    let first = random_state(rng);
    let mut history = History::new(checkpoint(&first, None), (), None, cap);
    for turn in 0..300 {
        history.advance(1, None).unwrap();
        history.keyframes.add(history.now.revision(), &history.now.universe, Default::default());
        let before = seen(history.universe());
        history.edit(&Edit::from_iter([(0, 0, u8::from(history.universe().cell(0, 0) == 0))]), None).unwrap();
        let present = seen(history.universe());
        assert!(history.bytes() <= cap && present != before, "turn {turn}");
        for (generation, expected) in [(0, &first), (turn + 1, &present)] {
            history.seek(generation).unwrap();
            finish_seek(&mut history);
            assert_eq!(&seen(history.universe()), expected);
        }
    }
}

#[test]
fn a_move_that_is_given_up_leaves_the_present_and_the_timeline_shows_the_changes() {
    let mut history =
        History::new(checkpoint(&random_state(&mut seeded_rng(3)), None), (), None, DEFAULT_HISTORY_BYTES);
    for generations in [5, 4] {
        history.advance(generations, None).unwrap();
        history.replace_cells(checkpoint(&random_state(&mut seeded_rng(4)), None), None);
    }
    history.advance(3, None).unwrap();
    history.seek(2).unwrap();
    history.cancel_seek();
    let timeline = history.timeline(7);
    assert_eq!(timeline, Timeline { span: [0, 12], graph: vec![(12, 7)], marks: vec![5, 9] });
    history.seek(6).unwrap();
    finish_seek(&mut history);
    history.set_rule("B/S".parse::<RuleSpec>().unwrap().rule, None).unwrap();
    assert_eq!(history.timeline(1), Timeline { span: [0, 6], graph: vec![(6, 1)], marks: vec![5, 6] });
    history.undo().unwrap();
    finish_seek(&mut history);
    assert_eq!(history.timeline(2), Timeline { graph: vec![(6, 2), (12, 7)], ..timeline });
}
