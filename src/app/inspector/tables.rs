//! Saves the census, the plots and the experiment as CSV or JSON.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::analyser::Analyser;
use super::experiment::Experimenter;
use super::plot::take_samples;
use crate::analysis::{PopulationCsv, census_csv};
use crate::app::Stage;
use crate::app::action::{Action, ActionOrder, TableKind, ValueAction};
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::disk::write_whole;
use crate::job::Progress;
use crate::life::EngineError;

/// A longer run is saved at every second generation, every fourth, and so on.
const MAX_ROWS: u128 = 1 << 17;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tables>().add_systems(
        PostUpdate,
        (
            ask_for_path.in_set(ActionOrder::Playback),
            start_saves.in_set(ActionOrder::Files),
            poll_saves.in_set(Stage::Follow),
        ),
    );
}

#[derive(Clone, Copy)]
enum TableFormat {
    Csv,
    Json,
}

#[derive(Debug, thiserror::Error)]
enum TableError {
    #[error("{}: the name must end in .csv or .json", .0.display())]
    Extension(PathBuf),
    #[error("there is no census until the pattern is known to settle")]
    NoCensus,
    #[error("the experiment has no runs yet")]
    NoRuns,
    #[error(transparent)]
    Csv(#[from] io::Error),
    #[error("{} cannot be written: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

/// Makes a table's file. It holds all that it needs, so the scene may have changed meanwhile.
type TableEncoder = Box<dyn FnOnce(TableFormat, &Progress) -> Result<Vec<u8>, TableError> + Send + Sync>;

#[derive(Resource, Default)]
struct Tables {
    /// The table as it was when a path for it was asked for.
    requested: Option<(TableKind, TableEncoder)>,
    saves: Vec<(PathBuf, Task<Result<(), TableError>>)>,
}

fn census_encoder(analyser: &Analyser, simulation: &Simulation) -> TableEncoder {
    let result = analyser.result(simulation).filter(|result| result.analysis.has_census).cloned();
    let name = simulation.document().name.clone();
    let seed = simulation.document().original_soup().map(|soup| soup.seed);
    Box::new(move |format, _| {
        let analysis = &result.ok_or(TableError::NoCensus)?.analysis;
        Ok(match format {
            TableFormat::Csv => census_csv(&name, analysis),
            TableFormat::Json => analysis.to_json(seed).into_bytes(),
        })
    })
}

/// The whole run up to the present, with each change that was made on the way.
fn plots_encoder(simulation: &Simulation) -> TableEncoder {
    let status = simulation.status().clone();
    let name = simulation.document().name.clone();
    let first = status.first_generation;
    let stride = ((status.generation - first) / MAX_ROWS + 1).next_power_of_two();
    let changes =
        simulation.timeline().marks.iter().copied().filter(|&mark| first < mark && mark <= status.generation);
    let starts = Vec::from_iter(BTreeSet::from_iter(changes.chain([first])));
    let replays = simulation.runner().read_revision(status.revision, |history| {
        Vec::from_iter(starts.iter().map(|&start| history.replay_to(start)))
    });
    Box::new(move |format, progress| {
        let mut samples = Vec::new();
        for (index, replay) in replays.map_err(EngineError::from)?.into_iter().enumerate() {
            let last = starts.get(index + 1).map_or(status.generation, |next| next - 1);
            take_samples(replay(progress)?, starts[index]..=last, stride, progress, |sample| {
                samples.push(sample)
            })?;
        }
        if let TableFormat::Json = format {
            return Ok(serde_json::to_vec(&samples)?);
        }
        let mut bytes = Vec::new();
        let mut table = PopulationCsv::new(&name, &mut bytes)?;
        for sample in samples {
            table.write(sample)?;
        }
        table.finish()?;
        Ok(bytes)
    })
}

fn experiment_encoder(experimenter: &Experimenter) -> TableEncoder {
    let experiment = experimenter.experiment.clone();
    let runs = experimenter.runs.clone();
    Box::new(move |format, _| {
        let experiment = experiment.ok_or(TableError::NoRuns)?;
        Ok(match format {
            TableFormat::Csv => experiment.to_csv(&runs),
            TableFormat::Json => experiment.to_json(&runs).into_bytes(),
        })
    })
}

fn write_table(path: &Path, encode: TableEncoder, progress: &Progress) -> Result<(), TableError> {
    let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => TableFormat::Csv,
        Some("json") => TableFormat::Json,
        _ => return Err(TableError::Extension(path.to_owned())),
    };
    write_whole(path, &encode(format, progress)?)
        .map_err(|cause| TableError::Write { path: path.to_owned(), cause })
}

/// Nobody is asked for a path for a table that there is not.
fn ask_for_path(
    mut actions: MessageReader<Action>,
    experimenter: Res<Experimenter>,
    analyser: Res<Analyser>,
    simulation: Res<Simulation>,
    mut values: MessageWriter<ValueAction>,
    mut notices: ResMut<Notices>,
) {
    let has_census = analyser.result(&simulation).is_some_and(|result| result.analysis.has_census);
    for action in actions.read() {
        let table = match action {
            Action::ExportExperiment if experimenter.runs.is_empty() => {
                notices.post(Severity::Warning, TableError::NoRuns);
                continue;
            }
            Action::ExportCensus if !has_census => {
                notices.post(Severity::Warning, TableError::NoCensus);
                continue;
            }
            Action::ExportCensus => TableKind::Census,
            Action::ExportPlots => TableKind::Plots,
            Action::ExportExperiment => TableKind::Experiment,
            _ => continue,
        };
        values.write(ValueAction::BrowseForTable(table));
    }
}

fn start_saves(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    analyser: Res<Analyser>,
    experimenter: Res<Experimenter>,
    simulation: Res<Simulation>,
    mut tables: ResMut<Tables>,
    mut tasks: ResMut<Tasks>,
) {
    let encoder_for = |kind| match kind {
        TableKind::Census => census_encoder(&analyser, &simulation),
        TableKind::Plots => plots_encoder(&simulation),
        TableKind::Experiment => experiment_encoder(&experimenter),
    };
    for action in actions.read() {
        let kind = match action {
            Action::ExportCensus => TableKind::Census,
            Action::ExportPlots => TableKind::Plots,
            Action::ExportExperiment => TableKind::Experiment,
            _ => continue,
        };
        tables.requested = Some((kind, encoder_for(kind)));
    }
    for value in values.read() {
        let ValueAction::SaveTable(kind, path) = value else { continue };
        let encode = match tables.requested.take() {
            Some((requested, encode)) if requested == *kind => encode,
            _ => encoder_for(*kind),
        };
        let target = path.clone();
        let task = tasks
            .spawn(TaskKind::Background, "Saving", move |progress| write_table(&target, encode, progress));
        tables.saves.push((path.clone(), task));
    }
}

fn poll_saves(mut tables: ResMut<Tables>, mut notices: ResMut<Notices>) {
    tables.saves.retain_mut(|(path, task)| {
        match task.poll() {
            None => return true,
            Some(Ok(())) => notices.post_saved(path),
            Some(Err(_)) if task.is_cancelled() => {
                notices.post(Severity::Info, "Cancelled: nothing was written")
            }
            Some(Err(error)) => notices.post(Severity::Error, error),
        }
        false
    });
}

/// Closing the window must not cost a save that is under way.
impl Drop for Tables {
    fn drop(&mut self) {
        for (_, task) in &mut self.saves {
            if let Some(Err(error)) = task.wait() {
                log::error!("{error}");
            }
        }
    }
}
