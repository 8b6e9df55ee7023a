//! Play, pause and speed, and the one system that advances the grid.

use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

use super::action::{Action, ValueAction};
use super::editor::Editor;
use super::notices::{Notices, Severity};
use super::runner::HistoryRequest;
use super::scenes::Loader;
use super::simulation::Simulation;
use super::speed::TICKS_PER_SECOND;
use super::{Speed, Stage};
use crate::job::{Job, runs_in_background};
use crate::numbers::with_commas;

/// Ticks come in bursts when frames are slow. More than this much time, and the work for it, is dropped.
const BACKLOG: Duration = Duration::from_millis(125);
/// What a tick does on the spot. An ordinary scene needs no more, and so shows each generation on time.
const ON_THE_SPOT: Duration = Duration::from_millis(1);
/// How long the thread holds the universe at a time.
const SLICE: Duration = Duration::from_millis(4);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND))
        .insert_resource(Time::<Virtual>::from_max_delta(BACKLOG))
        .add_systems(FixedUpdate, advance)
        .add_systems(PostUpdate, (obey.in_set(Stage::Commands), measure.in_set(Stage::Camera)));
}

#[derive(Resource)]
pub struct Playback {
    pub playing: bool,
    pub backwards: bool,
    pub speed: Speed,
    /// The generations a second really reached, once there has been time to tell.
    pub reached: Option<f64>,
    /// Since when it has been on its way to another moment.
    pub journey: Option<Instant>,
    /// Single steps that have been asked for.
    steps: u128,
    /// The part of a generation that is due already.
    carry: f64,
    /// How much longer to stand still before running.
    lingering: Duration,
    /// Where the present measurement began: real time, generation and scene.
    mark: Option<(Duration, u128, u64)>,
    job: Option<Job<()>>,
}

impl Playback {
    pub fn new(speed: Speed, playing: bool) -> Self {
        Self {
            playing,
            backwards: false,
            speed,
            reached: None,
            journey: None,
            steps: 0,
            carry: 0.0,
            lingering: Duration::ZERO,
            mark: None,
            job: None,
        }
    }

    /// Whether generations are on their way.
    pub fn is_active(&self) -> bool {
        self.playing || self.steps > 0 || self.journey.is_some() || self.job.is_some()
    }

    /// Stands still for a while, so that a new scene can be seen before it changes.
    pub fn linger(&mut self, time: Duration) {
        self.lingering = time;
    }

    /// Runs forwards. The first generation comes at once, however slow the speed.
    pub fn play(&mut self) {
        (self.playing, self.backwards, self.carry, self.lingering) = (true, false, 1.0, Duration::ZERO);
    }

    pub fn pause(&mut self, grid: &Simulation) {
        if std::mem::take(&mut self.playing) {
            grid.runner().stop();
        }
    }

    /// Pauses, and goes back if it has run past a generation.
    pub fn pause_at(&mut self, generation: u128, grid: &Simulation) {
        self.travel(HistoryRequest::Seek(generation), grid);
    }

    /// Goes on to a generation, and from there plays or stands as it does now.
    pub fn catch_up(&mut self, generation: u128, grid: &Simulation) {
        let playing = self.playing;
        self.pause_at(generation, grid);
        (self.playing, self.backwards) = (playing, false);
    }

    fn travel(&mut self, errand: HistoryRequest, grid: &Simulation) {
        (self.playing, self.steps) = (false, 0);
        self.journey.get_or_insert_with(Instant::now);
        grid.runner().send(errand);
    }
}

fn obey(
    mut commands: MessageReader<Action>,
    mut changes: MessageReader<ValueAction>,
    grid: Res<Simulation>,
    mut playback: ResMut<Playback>,
    (mut loader, mut editor, mut notices): (ResMut<Loader>, ResMut<Editor>, ResMut<Notices>),
) {
    let before = playback.speed;
    for command in commands.read() {
        match command {
            Action::Cancel | Action::PlayPause
                if playback
                    .journey
                    .is_some_and(|began| *command == Action::Cancel || began.elapsed() > BACKLOG) =>
            {
                grid.runner().cancel_seek()
            }
            Action::Cancel if !playback.playing => grid.runner().stop(),
            // Esc also ends a run that cannot keep up.
            Action::Cancel if playback.job.is_some() => playback.pause(&grid),
            Action::PlayPause if !playback.playing => playback.play(),
            Action::PlayBackwards if !playback.playing || !playback.backwards => {
                grid.runner().stop();
                playback.play();
                playback.backwards = true;
            }
            Action::PlayPause | Action::PlayBackwards | Action::Clear => playback.pause(&grid),
            Action::Restart => playback.travel(HistoryRequest::Seek(0), &grid),
            Action::StepBack => playback.travel(HistoryRequest::Back(1), &grid),
            // The last step may be one that is still on its way.
            Action::Undo if loader.abandon() | editor.abandon() => {}
            Action::Undo => playback.travel(HistoryRequest::Undo, &grid),
            Action::Redo => playback.travel(HistoryRequest::Redo, &grid),
            Action::Step => {
                playback.pause(&grid);
                playback.steps += 1;
            }
            Action::Faster => playback.speed = playback.speed.faster(),
            Action::Slower => playback.speed = playback.speed.slower(),
            _ => {}
        }
    }
    for change in changes.read() {
        match *change {
            ValueAction::Speed(speed) => playback.speed = speed,
            ValueAction::GoTo(to) if to < grid.timeline.span[0] => {
                notices.post(
                    Severity::Error,
                    format!("This scene begins at generation {}", with_commas(grid.timeline.span[0])),
                );
            }
            ValueAction::GoTo(to) => playback.travel(HistoryRequest::Seek(to), &grid),
            _ => {}
        }
    }
    if playback.speed != before {
        playback.mark = None;
    }
}

/// Turns the speed into generations owed, works off what it can at once, and leaves the rest to a thread.
fn advance(
    time: Res<Time>,
    grid: Res<Simulation>,
    mut playback: ResMut<Playback>,
    loader: Res<Loader>,
    editor: Res<Editor>,
    mut notices: ResMut<Notices>,
) {
    playback.job.take_if(|job| job.poll().is_some());
    playback.lingering = playback.lingering.saturating_sub(time.delta());
    if let Some(halt) = grid.runner().take_halt() {
        playback.pause(&grid);
        notices.post(Severity::Error, format!("Stopped: {halt}"));
    }
    let is_travelling = grid.runner().seek_progress().is_some();
    playback.journey.take_if(|_| !is_travelling);
    if loader.is_busy() {
        return;
    }
    if playback.steps > 0 && !editor.is_busy() {
        grid.runner().queue_generations(std::mem::take(&mut playback.steps), u128::MAX);
    }
    if playback.playing && playback.lingering.is_zero() && !editor.holds_the_run() && !is_travelling {
        let per_second = playback.speed.per_second();
        let due = playback.carry + per_second / TICKS_PER_SECOND;
        playback.carry = due.fract();
        if !playback.backwards {
            grid.runner().queue_generations(due as u128, (per_second * BACKLOG.as_secs_f64()).ceil() as u128);
        } else if grid.status.generation <= grid.timeline.span[0] {
            playback.playing = false;
        } else if due >= 1.0 {
            grid.runner().send(HistoryRequest::Back(due as u128));
        }
    }
    // An undo may bring back a universe of any size.
    let is_quick = grid.status.is_small
        && grid.runner().is_punctual()
        && playback.journey.is_none()
        && !editor.is_busy();
    let has_work = grid.runner().queued_generations() > 0 || grid.runner().seek_progress().is_some();
    if playback.job.is_none() && has_work && (!is_quick || grid.runner().work(ON_THE_SPOT)) {
        let shared = grid.runner().clone();
        playback.job = Some(Job::spawn(move |progress| match runs_in_background() {
            true => while progress.check().is_ok() && shared.work(SLICE) {},
            false => _ = shared.work(3 * SLICE),
        }));
    }
}

/// Measures from one change of generation to a later one, which is exact at slow speeds too.
fn measure(
    time: Res<Time<Real>>,
    grid: Res<Simulation>,
    editor: Res<Editor>,
    mut playback: ResMut<Playback>,
    mut last: Local<u128>,
) {
    let (now, generation) = (time.elapsed(), grid.status.generation);
    if !playback.playing {
        (playback.mark, playback.reached) = (None, None);
    } else if editor.holds_the_run() {
        playback.mark = None;
    } else if std::mem::replace(&mut *last, generation) != generation {
        if let Some((then, from, _)) = playback.mark.filter(|mark| mark.2 == grid.status.scene) {
            if now - then < Duration::from_secs(1) {
                return;
            }
            playback.reached = Some(generation.abs_diff(from) as f64 / (now - then).as_secs_f64());
        }
        playback.mark = Some((now, generation, grid.status.scene));
    }
}
