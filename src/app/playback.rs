//! Play, pause, speed and moves in time, and the one system that advances the grid.

use bevy::prelude::*;

use super::action::{Action, ActionOrder, AddEscapeHandler, EscapeLayer, ValueAction};
use super::notices::{Notices, Severity};
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use crate::session::{MAX_BACKLOG, TICKS_PER_SECOND};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND))
        .insert_resource(Time::<Virtual>::from_max_delta(MAX_BACKLOG))
        .add_systems(FixedUpdate, advance)
        .add_systems(PostUpdate, handle_actions.in_set(ActionOrder::Playback))
        .add_escape_handler(EscapeLayer::SlowRun, stop_slow_run);
}

fn advance(mut simulation: ResMut<Simulation>, preferences: Res<UserPreferences>) {
    let speed = simulation.speed(&preferences);
    simulation.tick(speed);
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    mut simulation: ResMut<Simulation>,
    mut preferences: ResMut<UserPreferences>,
    mut notices: ResMut<Notices>,
) {
    for action in actions.read() {
        let speed = simulation.speed(&preferences);
        match action {
            Action::PlayPause => simulation.toggle_playing(),
            Action::PlayBackwards => simulation.toggle_playing_backwards(),
            Action::Step => simulation.step(),
            Action::StepBack => simulation.step_back(),
            Action::Restart => simulation.restart(),
            Action::Undo => simulation.undo(),
            Action::Redo => simulation.redo(),
            Action::Faster if speed.faster() == speed => {
                notices.post(Severity::Info, "This is the highest speed")
            }
            Action::Slower if speed.slower() == speed => {
                notices.post(Severity::Info, "This is the lowest speed")
            }
            Action::Faster => simulation.choose_speed(speed.faster(), &mut preferences),
            Action::Slower => simulation.choose_speed(speed.slower(), &mut preferences),
            _ => {}
        }
    }
    for value in values.read() {
        match *value {
            ValueAction::Speed(speed) => simulation.choose_speed(speed, &mut preferences),
            ValueAction::GoTo(generation) => simulation.go_to(generation),
            _ => {}
        }
    }
}

fn stop_slow_run(mut simulation: ResMut<Simulation>) -> bool {
    let is_slow = simulation.is_falling_behind();
    if is_slow {
        simulation.stop();
    }
    is_slow
}
