//! Saves the census and the plots as CSV or JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::analyser::Analyser;
use super::plot::{stride, take_samples};
use crate::analysis::{census_csv, population_csv};
use crate::app::Stage;
use crate::app::action::{Action, ActionOrder, TableKind, ValueAction};
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::disk::AtomicFile;
use crate::job::Progress;
use crate::life::EngineError;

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
    let result = analyser.result(simulation).filter(|result| result.analysis.settled_at.is_some()).cloned();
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

fn plots_encoder(simulation: &Simulation) -> TableEncoder {
    let status = simulation.status().clone();
    let name = simulation.document().name.clone();
    let replay =
        simulation.runner().read_revision(status.revision, |history| history.replay_to(status.changed_at));
    Box::new(move |format, progress| {
        let universe = replay.map_err(EngineError::from)?(progress)?;
        let mut samples = Vec::new();
        take_samples(universe, status.changed_at..=status.generation, stride(&status), progress, |sample| {
            samples.push(sample)
        })?;
        Ok(match format {
            TableFormat::Csv => population_csv(&name, &samples),
            TableFormat::Json => serde_json::to_vec(&samples)?,
        })
    })
}

fn write_table(path: &Path, encode: TableEncoder, progress: &Progress) -> Result<(), TableError> {
    let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => TableFormat::Csv,
        Some("json") => TableFormat::Json,
        _ => return Err(TableError::Extension(path.to_owned())),
    };
    let bytes = encode(format, progress)?;
    let write = || {
        let file = AtomicFile::new(path)?;
        file.file().write_all(&bytes)?;
        file.finish()
    };
    write().map_err(|cause| TableError::Write { path: path.to_owned(), cause })
}

/// Nobody is asked for a path for a census that there is not.
fn ask_for_path(
    mut actions: MessageReader<Action>,
    analyser: Res<Analyser>,
    simulation: Res<Simulation>,
    mut values: MessageWriter<ValueAction>,
    mut notices: ResMut<Notices>,
) {
    let has_census = analyser.result(&simulation).is_some_and(|result| result.analysis.settled_at.is_some());
    for action in actions.read() {
        let table = match action {
            Action::ExportCensus if !has_census => {
                notices.post(Severity::Warning, TableError::NoCensus);
                continue;
            }
            Action::ExportCensus => TableKind::Census,
            Action::ExportPlots => TableKind::Plots,
            _ => continue,
        };
        values.write(ValueAction::BrowseForTable(table));
    }
}

fn start_saves(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    analyser: Res<Analyser>,
    simulation: Res<Simulation>,
    mut tables: ResMut<Tables>,
    mut tasks: ResMut<Tasks>,
) {
    let encoder_for = |kind| match kind {
        TableKind::Census => census_encoder(&analyser, &simulation),
        TableKind::Plots => plots_encoder(&simulation),
    };
    for action in actions.read() {
        let kind = match action {
            Action::ExportCensus => TableKind::Census,
            Action::ExportPlots => TableKind::Plots,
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
