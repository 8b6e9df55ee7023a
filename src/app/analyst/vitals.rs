//! Population, births and deaths since the last change, worked out while someone looks at them.

use bevy::prelude::*;

use crate::analysis::{PopulationSample, sample_population};
use crate::app::Stage;
use crate::app::simulation::Simulation;
use crate::job::{Job, Progress, runs_in_background};
use crate::life::EngineError;

/// A longer run is sampled at every second generation, every fourth, and so on.
const MOST_SAMPLES: u128 = 2048;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PopulationPlot>().add_systems(PostUpdate, extend.in_set(Stage::Camera));
}

#[derive(Resource, Default)]
pub struct PopulationPlot {
    /// The panel sets it while the plot is in view.
    pub is_wanted: bool,
    era: u64,
    samples: Vec<PopulationSample>,
    job: Option<Job<Result<Vec<PopulationSample>, EngineError>>>,
    has_failed: bool,
}

impl PopulationPlot {
    /// Those up to the present.
    pub fn samples(&self, grid: &Simulation) -> &[PopulationSample] {
        let known = self.samples.partition_point(|sample| sample.generation <= grid.status.generation);
        &self.samples[..if self.era == grid.status.revision { known } else { 0 }]
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

fn stride(grid: &Simulation) -> u128 {
    ((grid.status.generation - grid.status.changed_at) / MOST_SAMPLES + 1).next_power_of_two()
}

/// The work of sampling from one generation up to another.
pub(super) fn sampler(
    grid: &Simulation,
    [from, to]: [u128; 2],
) -> impl FnOnce(&Progress) -> Result<Vec<PopulationSample>, EngineError> + use<> {
    let (shared, era, stride) = (grid.runner().clone(), grid.status.revision, stride(grid));
    move |progress| {
        let mut universe = shared.read_revision(era, |history| history.replay_to(from))?(progress)?;
        let generations = std::iter::successors(Some(from), |generation| generation.checked_add(stride));
        let sample = |generation: u128| {
            universe.run(generation - universe.generation(), progress)?;
            sample_population(&mut universe, progress)
        };
        generations.take_while(|&generation| generation <= to).map(sample).collect()
    }
}

fn extend(mut plot: ResMut<PopulationPlot>, grid: Res<Simulation>) {
    let (is_wanted, first, stride) =
        (std::mem::take(&mut plot.is_wanted), grid.status.changed_at, stride(&grid));
    if plot.era != grid.status.revision {
        *plot = PopulationPlot { era: grid.status.revision, ..default() };
    }
    if let Some(outcome) = plot.job.as_mut().and_then(Job::poll) {
        (plot.job, plot.has_failed) = (None, outcome.is_err());
        plot.samples.extend(outcome.unwrap_or_default());
        plot.samples.retain(|sample| (sample.generation - first).is_multiple_of(stride));
    }
    let next = plot.samples.last().map_or(Some(first), |last| {
        (last.generation - first + 1).checked_next_multiple_of(stride)?.checked_add(first)
    });
    if !is_wanted {
        plot.job = None;
    } else if let Some(from) =
        next.filter(|&next| next <= grid.status.generation && plot.job.is_none() && !plot.has_failed)
    {
        let most =
            if runs_in_background() { u128::MAX } else { from.saturating_add(stride.saturating_mul(16)) };
        plot.job = Some(Job::spawn(sampler(&grid, [from, most.min(grid.status.generation)])));
    }
}
