//! Population, births and deaths since the last change, worked out while someone looks at them.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use bevy::prelude::*;

use crate::analysis::{PopulationSample, sample_population};
use crate::app::Stage;
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::job::{Progress, runs_in_background};
use crate::life::{EngineError, RevisionId, Universe};
use crate::session::Status;

/// A longer run is sampled at every second generation, every fourth, and so on.
const MAX_SAMPLES: u128 = 2048;
/// Where many samples are missing, every so many of them are taken first, to give the outline.
const OUTLINE_STRIDE: u128 = 32;
const MIN_OUTLINE_SAMPLES: u128 = 8;
/// A run is always a few samples ahead of its plot.
const USUAL_LAG: u128 = 32;
/// The samples that are taken at a time where the frames stand still meanwhile.
const BLOCKING_SAMPLES: u128 = 16;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PopulationPlot>().add_systems(PostUpdate, extend.in_set(Stage::Follow));
}

#[derive(Resource, Default)]
pub struct PopulationPlot {
    /// The interface sets it in each frame in which the plot is in view.
    pub is_wanted: bool,
    revision: RevisionId,
    stride: u128,
    /// Every one that is wanted, from the last change on, as far as they are known.
    samples: Vec<PopulationSample>,
    /// A few of those that are still missing.
    outline: Vec<PopulationSample>,
    sampling: Option<Sampling>,
    /// Why there will be no more.
    pub error: Option<String>,
}

struct Sampling {
    task: Task<Result<(), EngineError>>,
    updates: Mutex<Receiver<Update>>,
}

enum Update {
    Outline(PopulationSample),
    Sample(PopulationSample),
}

impl PopulationPlot {
    /// Those up to the present, in order.
    pub fn samples(&self, status: &Status) -> Vec<PopulationSample> {
        let last = self.samples.last().map(|sample| sample.generation);
        let outline = self.outline.iter().filter(|sample| Some(sample.generation) > last);
        let is_shown = |sample: &&PopulationSample| {
            self.revision == status.revision && sample.generation <= status.generation
        };
        self.samples.iter().chain(outline).take_while(is_shown).copied().collect()
    }

    /// While more samples are to come, the share that is there.
    pub fn progress(&self, simulation: &Simulation) -> Option<f32> {
        let status = simulation.status();
        let stride = stride(status);
        let wanted = (status.generation - status.changed_at) / stride + 1;
        let is_current = self.revision == status.revision && self.stride == stride;
        let known = if is_current { self.samples.len() as u128 } else { 0 };
        let lag = if simulation.playback().is_playing() { USUAL_LAG } else { 0 };
        (self.error.is_none() && known + lag < wanted).then(|| known as f32 / wanted as f32)
    }

    /// The first generation that is still to be sampled.
    fn next_generation(&self, status: &Status) -> Option<u128> {
        self.samples.last().map_or(Some(status.changed_at), |last| last.generation.checked_add(self.stride))
    }

    fn follow(&mut self, status: &Status) {
        let stride = stride(status);
        // After a long way back, the samples are too far apart.
        if self.revision != status.revision || stride < self.stride {
            *self = Self { revision: status.revision, ..default() };
        }
        if stride > self.stride {
            self.stride = stride;
            self.sampling = None;
            self.samples.retain(|sample| (sample.generation - status.changed_at).is_multiple_of(stride));
        }
    }

    fn poll(&mut self) {
        let Some(sampling) = &mut self.sampling else { return };
        let outcome = sampling.task.poll();
        for update in sampling.updates.get_mut().into_iter().flat_map(|updates| updates.try_iter()) {
            match update {
                Update::Outline(sample) => self.outline.push(sample),
                Update::Sample(sample) => self.samples.push(sample),
            }
        }
        if let Some(outcome) = outcome {
            self.sampling = None;
            self.error = outcome
                .err()
                .filter(|error| !matches!(error, EngineError::Cancelled(_)))
                .map(|error| error.to_string());
        }
    }
}

/// The generations from one sample to the next.
fn stride(status: &Status) -> u128 {
    ((status.generation - status.changed_at) / MAX_SAMPLES + 1).next_power_of_two()
}

/// Samples some generations, from a universe that is at the first of them.
pub(super) fn take_samples(
    mut universe: Universe,
    generations: RangeInclusive<u128>,
    stride: u128,
    progress: &Progress,
    mut deliver: impl FnMut(PopulationSample),
) -> Result<(), EngineError> {
    let rows_before = |generation: u128| ((generation - generations.start()) / stride) as u64;
    let part = &progress.for_part();
    let mut next = Some(*generations.start());
    while let Some(generation) = next.filter(|next| generations.contains(next)) {
        progress.report(rows_before(generation), rows_before(*generations.end()))?;
        universe.run(generation - universe.generation(), part)?;
        deliver(sample_population(&mut universe, part)?);
        next = generation.checked_add(stride);
    }
    Ok(())
}

fn extend(mut plot: ResMut<PopulationPlot>, simulation: Res<Simulation>, mut tasks: ResMut<Tasks>) {
    let status = simulation.status().clone();
    let is_wanted = std::mem::take(&mut plot.is_wanted);
    plot.follow(&status);
    plot.poll();
    if !is_wanted {
        plot.sampling = None;
        return;
    }
    let Some(first) = plot.next_generation(&status).filter(|&next| next <= status.generation) else { return };
    if plot.sampling.is_some() || plot.error.is_some() {
        return;
    }
    let stride = plot.stride;
    let last = if runs_in_background() {
        status.generation
    } else {
        first.saturating_add(stride.saturating_mul(BLOCKING_SAMPLES)).min(status.generation)
    };
    let needs_outline = (last - first) / stride >= OUTLINE_STRIDE * MIN_OUTLINE_SAMPLES;
    if needs_outline {
        plot.outline.clear();
    }
    let runner = simulation.runner().clone();
    let (sender, updates) = mpsc::channel();
    let work = move |progress: &Progress| {
        let replay = runner.read_revision(status.revision, |history| history.replay_to(first))?;
        let universe = replay(progress)?;
        // Sending fails only once nobody wants the samples, and then the task has been cancelled too.
        let send = |update| drop(sender.send(update));
        if needs_outline {
            let copy = universe.duplicate(progress)?;
            take_samples(copy, first..=last, stride * OUTLINE_STRIDE, progress, |sample| {
                send(Update::Outline(sample))
            })?;
        }
        take_samples(universe, first..=last, stride, progress, |sample| send(Update::Sample(sample)))
    };
    plot.sampling = Some(Sampling {
        task: tasks.spawn(TaskKind::Hidden, "Plotting", work),
        updates: Mutex::new(updates),
    });
}
