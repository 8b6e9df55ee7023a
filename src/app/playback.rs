//! Play, pause and speed, and the one system that advances the grid.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::command::{Change, Command};
use super::grid::Grid;
use super::notices::{Notices, Tone};
use super::scenes::{Loader, Request};
use super::speed::TICKS_PER_SECOND;
use super::tools::Tools;
use super::{Speed, Stage};
use crate::job::Job;
use crate::numbers::grouped;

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
    pub speed: Speed,
    /// The generations a second really reached, once there has been time to tell.
    pub reached: Option<f64>,
    /// The way to a generation that has been asked for.
    pub journey: Option<Journey>,
    /// Single steps that have been asked for.
    steps: u128,
    /// The part of a generation that is due already.
    carry: f64,
    /// How much longer to stand still before running.
    lingering: Duration,
    /// Where the present measurement began: real time, generation and epoch.
    mark: Option<(Duration, u128, u64)>,
    job: Option<Job<()>>,
}

pub struct Journey {
    pub to: u128,
    /// Where it set out from, once it has.
    pub from: Option<u128>,
    pub began: Instant,
    /// It ends with the scene that it set out in.
    epoch: Option<u64>,
}

impl Playback {
    pub fn new(speed: Speed, playing: bool) -> Self {
        Self {
            playing,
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

    /// Runs, unless it is on its way to a generation. The first comes at once, however slow the speed.
    pub fn play(&mut self) {
        if self.journey.is_none() {
            (self.playing, self.carry, self.lingering) = (true, 1.0, Duration::ZERO);
        }
    }

    pub fn pause(&mut self, grid: &Grid) {
        if std::mem::take(&mut self.playing) | self.journey.take().is_some() {
            grid.shared().stop();
        }
    }
}

fn obey(
    mut commands: MessageReader<Command>,
    mut changes: MessageReader<Change>,
    grid: Res<Grid>,
    mut playback: ResMut<Playback>,
    (mut loader, mut notices): (ResMut<Loader>, ResMut<Notices>),
) {
    let before = playback.speed;
    for command in commands.read() {
        match command {
            Command::Cancel if playback.journey.is_some() || !playback.playing => {
                playback.pause(&grid);
                grid.shared().stop();
            }
            // Esc also ends a run that cannot keep up.
            Command::Cancel if playback.job.is_some() => playback.pause(&grid),
            Command::PlayPause if !playback.playing && playback.journey.is_none() => playback.play(),
            Command::PlayPause | Command::Restart | Command::Clear => playback.pause(&grid),
            Command::Step => {
                playback.pause(&grid);
                playback.steps += 1;
            }
            Command::Faster => playback.speed = playback.speed.faster(),
            Command::Slower => playback.speed = playback.speed.slower(),
            _ => {}
        }
    }
    for change in changes.read() {
        match *change {
            Change::Speed(speed) => playback.speed = speed,
            Change::GoTo(to) => {
                playback.pause(&grid);
                let first = grid.shared().start().map_or(grid.status.generation, |start| start.generation);
                if to < first {
                    notices.post(Tone::Error, format!("This scene begins at generation {}", grouped(first)));
                    continue;
                }
                // Life cannot run backwards, but it can run again.
                if to < grid.status.generation {
                    loader.request(Request::Restart);
                }
                playback.journey = Some(Journey { to, from: None, epoch: None, began: Instant::now() });
            }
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
    grid: Res<Grid>,
    mut playback: ResMut<Playback>,
    loader: Res<Loader>,
    tools: Res<Tools>,
    mut notices: ResMut<Notices>,
) {
    playback.job.take_if(|job| job.poll().is_some());
    playback.lingering = playback.lingering.saturating_sub(time.delta());
    if let Some(halt) = grid.shared().take_halt() {
        playback.pause(&grid);
        notices.post(Tone::Error, format!("Stopped: {halt}"));
    }
    if loader.is_busy() {
        return;
    }
    // A journey sets out, and ends, when nothing else is on its way.
    let (idle, epoch) = (playback.job.is_none(), grid.epoch);
    if let Some(journey) = playback.journey.as_mut().filter(|_| idle) {
        let now = grid.shared().read(|universe| universe.generation());
        if *journey.epoch.get_or_insert(epoch) == epoch && now < journey.to {
            journey.from.get_or_insert(now);
            grid.shared().owe(journey.to - now, journey.to - now);
        } else {
            playback.journey = None;
        }
    }
    if playback.steps > 0 {
        grid.shared().owe(std::mem::take(&mut playback.steps), u128::MAX);
    }
    // A stroke holds the run, or its first cells would be dead before its last are drawn.
    if playback.playing && playback.lingering.is_zero() && !tools.is_stroking() {
        let per_second = playback.speed.per_second();
        let due = playback.carry + per_second / TICKS_PER_SECOND;
        playback.carry = due.fract();
        grid.shared().owe(due as u128, (per_second * BACKLOG.as_secs_f64()).ceil() as u128);
    }
    let is_quick = grid.status.is_light && grid.shared().is_punctual();
    if playback.job.is_none() && grid.shared().owed() > 0 && (!is_quick || grid.shared().work(ON_THE_SPOT)) {
        let shared = grid.shared().clone();
        playback.job =
            Some(Job::spawn(move |progress| while progress.check().is_ok() && shared.work(SLICE) {}));
    }
}

/// Measures from one change of generation to a later one, which is exact at slow speeds too.
fn measure(
    time: Res<Time<Real>>,
    grid: Res<Grid>,
    tools: Res<Tools>,
    mut playback: ResMut<Playback>,
    mut last: Local<u128>,
) {
    let (now, generation) = (time.elapsed(), grid.status.generation);
    if !playback.playing {
        (playback.mark, playback.reached) = (None, None);
    } else if tools.is_stroking() {
        playback.mark = None;
    } else if std::mem::replace(&mut *last, generation) < generation {
        if let Some((then, from, _)) = playback.mark.filter(|mark| mark.2 == grid.epoch) {
            if now - then < Duration::from_secs(1) {
                return;
            }
            playback.reached = Some((generation - from) as f64 / (now - then).as_secs_f64());
        }
        playback.mark = Some((now, generation, grid.epoch));
    }
}
