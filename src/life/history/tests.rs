//! The history against a plain model that keeps every state.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::life::plain::{Dice, Plain, States, dice, set_of_states, states};
use crate::life::{Engine, Rect, Resources, RuleSpec, Topology};

#[derive(Clone, Debug, PartialEq)]
struct State {
    cells: States,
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
            let mut plain = Plain {
                generation: self.states.len() as u128 - 1,
                ..Plain::of_states(last.grid, &last.cells)
            };
            plain.step(last.rule);
            self.states.push(State { cells: plain.states(), ..*last });
        }
        self.now = to;
    }
}

fn random_state(dice: &mut Dice) -> State {
    let grid = ["T14,11", "P9,12", "K10*,9"].choose(dice).unwrap().parse().unwrap();
    let rule = ["Life", "345/2/4", "B013568/S01"].choose(dice).unwrap().parse::<RuleSpec>().unwrap().rule;
    State { cells: Plain::random(grid, 0.4, dice).states(), rule, grid }
}

fn outset(state: &State, engine: Option<Engine>) -> Outset {
    let pattern =
        Pattern { rule: state.rule, topology: Some(state.grid), ..Pattern::of(set_of_states(&state.cells)) };
    Outset::new(
        Universe::new(&pattern, Resources { engine, ..Resources::default() }, &Progress::default())
            .unwrap()
            .0,
    )
}

fn seen(universe: &Universe) -> State {
    State { cells: states(universe), rule: universe.rule(), grid: universe.topology().unwrap() }
}

/// With every slice as short as can be.
fn arrive<S>(history: &mut History<S>) {
    while history.travelled().is_some() {
        history.travel(Some(Instant::now())).unwrap();
    }
}

#[test]
fn any_sequence_matches_a_model_that_keeps_every_state() {
    let dice = &mut dice(1);
    for case in 0..120 {
        let (engine, first) = (Engine::ALL.get(case % 4).copied(), random_state(dice));
        let mut history = History::new(outset(&first, engine), 0, None, DEFAULT_HISTORY);
        let mut model = Model { scene: 0, changes: 0, states: vec![first], now: 0 };
        let (mut settled, mut undo, mut redo, mut last_gesture) =
            (model.clone(), Vec::new(), Vec::new(), None);
        for turn in 1..60 {
            let has_moved = (settled.changes, settled.now) != (model.changes, model.now);
            let (before, gesture) =
                (model.clone(), [None, Some(u64::from(turn) / 8)][dice.random_range(0..2)]);
            let mut state = model.states[model.now].clone();
            match dice.random_range(0..16) {
                0..=3 => {
                    let corner = Rect::cell(dice.random_range(-7..7), dice.random_range(-6..6));
                    let drawn: States = corner
                        .grown(1)
                        .cells()
                        .map(|(x, y)| (x, y, dice.random_range(0..state.rule.states()) as u8))
                        .collect();
                    history.edit(&Edit::from_iter(drawn.clone()), gesture).unwrap();
                    let all = BTreeMap::from_iter(
                        state.cells.iter().chain(&drawn).map(|&(x, y, state)| ((y, x), state)),
                    );
                    let kept =
                        all.into_iter().filter(|&((y, x), own)| own != 0 && state.grid.rect().contains(x, y));
                    state.cells = kept.map(|((y, x), own)| (x, y, own)).collect();
                }
                4 => {
                    state = random_state(dice);
                    history.recast(outset(&state, engine), gesture);
                }
                5 if state.rule.states() == 2 => {
                    state.rule = "HighLife".parse::<RuleSpec>().unwrap().rule;
                    history.set_rule(state.rule, gesture).unwrap();
                }
                5 | 6 => {
                    let generations = dice.random_range(0..9);
                    history.advance(generations as u128, None).unwrap();
                    model.go(model.now + generations);
                }
                7 => {
                    state = random_state(dice);
                    history.begin(outset(&state, engine), turn, gesture);
                    model = Model { scene: turn, now: 0, ..model };
                }
                8..=10 => {
                    model.go(dice.random_range(0..model.states.len() + 4));
                    history.seek(model.now as u128).unwrap();
                }
                11..=13 => {
                    history.undo().unwrap();
                    if let Some(earlier) = if has_moved { Some(settled.clone()) } else { undo.pop() } {
                        redo.push(std::mem::replace(&mut model, earlier));
                        (settled, last_gesture) = (model.clone(), None);
                    }
                }
                _ => {
                    history.redo().unwrap();
                    if let Some(later) = redo.pop() {
                        undo.extend(has_moved.then(|| settled.clone()).into_iter().chain([model]));
                        (model, settled, last_gesture) = (later.clone(), later, None);
                    }
                }
            }
            if state != before.states[before.now] {
                if gesture.is_none() || gesture != last_gesture {
                    undo.extend(has_moved.then(|| settled.clone()).into_iter().chain([before]));
                }
                model.states.splice(model.now.., [state]);
                model.changes = turn;
                (settled, redo, last_gesture) = (model.clone(), Vec::new(), gesture);
            }
            arrive(&mut history);
            // Keyframes come by the clock, which a test cannot count on.
            if dice.random_bool(0.3) {
                history.keyframes.keep(history.now.era(), &history.now.universe, Default::default());
            }
            let universe = history.universe();
            assert_eq!(
                (universe.generation(), *history.scene().0),
                (model.now as u128, model.scene),
                "case {case}, turn {turn}"
            );
            assert_eq!(seen(universe), model.states[model.now], "case {case}, turn {turn}");
            let other = dice.random_range(0..model.states.len());
            assert_eq!(
                seen(&history.way_to(other as u128)(&Progress::default()).unwrap()),
                model.states[other]
            );
        }
    }
}

#[test]
fn a_small_cap_loses_old_steps_but_never_the_start_or_the_present() {
    let (dice, cap) = (&mut dice(2), 12_000);
    let first = random_state(dice);
    let mut history = History::new(outset(&first, None), (), None, cap);
    for turn in 0..300 {
        history.advance(1, None).unwrap();
        history.keyframes.keep(history.now.era(), &history.now.universe, Default::default());
        let before = seen(history.universe());
        history.edit(&Edit::from_iter([(0, 0, u8::from(history.universe().cell(0, 0) == 0))]), None).unwrap();
        let present = seen(history.universe());
        assert!(history.bytes() <= cap && present != before, "turn {turn}");
        for (generation, expected) in [(0, &first), (turn + 1, &present)] {
            history.seek(generation).unwrap();
            arrive(&mut history);
            assert_eq!(&seen(history.universe()), expected);
        }
    }
}

#[test]
fn a_move_that_is_given_up_leaves_the_present_and_the_timeline_shows_the_changes() {
    let mut history = History::new(outset(&random_state(&mut dice(3)), None), (), None, DEFAULT_HISTORY);
    for generations in [5, 4] {
        history.advance(generations, None).unwrap();
        history.recast(outset(&random_state(&mut dice(4)), None), None);
    }
    history.advance(3, None).unwrap();
    history.seek(2).unwrap();
    history.stay();
    let timeline = history.timeline(7);
    assert_eq!(timeline, Chronicle { span: [0, 12], graph: vec![(12, 7)], marks: vec![5, 9] });
    history.seek(6).unwrap();
    arrive(&mut history);
    history.set_rule("B/S".parse::<RuleSpec>().unwrap().rule, None).unwrap();
    assert_eq!(history.timeline(1), Chronicle { span: [0, 6], graph: vec![(6, 1)], marks: vec![5, 6] });
    history.undo().unwrap();
    arrive(&mut history);
    assert_eq!(history.timeline(2), Chronicle { graph: vec![(6, 2), (12, 7)], ..timeline });
}
