//! Population, births and deaths since the last change, worked out while someone looks at them.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use crate::analysis::{PopulationSample, sample_population};
use crate::app::Stage;
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks, take_result};
use crate::job::{Progress, runs_in_background};
use crate::life::{EngineError, RevisionId, Universe};
use crate::session::Status;

/// A longer run is sampled at every second generation, every fourth, and so on.
const MAX_SAMPLES: u128 = 2048;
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
    samples: Vec<PopulationSample>,
    task: Option<Task<Result<Vec<PopulationSample>, EngineError>>>,
    has_failed: bool,
}

impl PopulationPlot {
    /// Those up to the present.
    pub fn samples(&self, simulation: &Simulation) -> &[PopulationSample] {
        let status = simulation.status();
        if self.revision != status.revision {
            return &[];
        }
        &self.samples[..self.samples.partition_point(|sample| sample.generation <= status.generation)]
    }

    /// The first generation that is still to be sampled.
    fn next_generation(&self, status: &Status) -> Option<u128> {
        let Some(last) = self.samples.last() else { return Some(status.changed_at) };
        let offset = (last.generation - status.changed_at + 1).checked_next_multiple_of(stride(status))?;
        offset.checked_add(status.changed_at)
    }
}

/// The generations from one sample to the next.
pub(super) fn stride(status: &Status) -> u128 {
    ((status.generation - status.changed_at) / MAX_SAMPLES + 1).next_power_of_two()
}

/// Samples some generations, from a universe that is at the first of them.
pub(super) fn take_samples(
    mut universe: Universe,
    generations: RangeInclusive<u128>,
    stride: u128,
    progress: &Progress,
) -> Result<Vec<PopulationSample>, EngineError> {
    let mut samples = Vec::new();
    let mut next = Some(*generations.start());
    while let Some(generation) = next.filter(|next| generations.contains(next)) {
        universe.run(generation - universe.generation(), progress)?;
        samples.push(sample_population(&mut universe, progress)?);
        next = generation.checked_add(stride);
    }
    Ok(samples)
}

fn extend(mut plot: ResMut<PopulationPlot>, simulation: Res<Simulation>, mut tasks: ResMut<Tasks>) {
    let status = *simulation.status();
    let stride = stride(&status);
    let is_wanted = std::mem::take(&mut plot.is_wanted);
    if plot.revision != status.revision {
        *plot = PopulationPlot { revision: status.revision, ..default() };
    }
    if let Some(outcome) = take_result(&mut plot.task) {
        plot.has_failed = outcome.is_err();
        plot.samples.extend(outcome.unwrap_or_default());
        plot.samples.retain(|sample| (sample.generation - status.changed_at).is_multiple_of(stride));
    }
    if !is_wanted {
        plot.task = None;
        return;
    }
    let Some(first) = plot.next_generation(&status).filter(|&next| next <= status.generation) else { return };
    if plot.task.is_none() && !plot.has_failed {
        let limit = if runs_in_background() {
            u128::MAX
        } else {
            first.saturating_add(stride.saturating_mul(BLOCKING_SAMPLES))
        };
        let runner = simulation.runner().clone();
        let work = move |progress: &Progress| {
            let replay = runner.read_revision(status.revision, |history| history.replay_to(first))?;
            take_samples(replay(progress)?, first..=limit.min(status.generation), stride, progress)
        };
        plot.task = Some(tasks.spawn(TaskKind::Hidden, "Plotting", work));
    }
}
