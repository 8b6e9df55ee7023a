//! Saves the cells or the selection to a file, beside the frames.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::Files;
use super::purpose::FilePurpose;
use crate::app::Stage;
use crate::app::action::{ActionOrder, ValueAction};
use crate::app::notices::{Notices, Severity};
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::formats::{self, SaveError, SaveTarget, SceneView};
use crate::job::Progress;
use crate::life::{Pattern, RevisionId};
use crate::session::{AnyError, Document};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Saves>()
        .add_systems(PostUpdate, (start_saves.in_set(ActionOrder::Files), poll_saves.in_set(Stage::Follow)));
}

/// A copy of what is to be saved. The scene may run on or be replaced while someone looks for a folder.
pub(super) struct Capture {
    purpose: FilePurpose,
    pattern: Pattern,
    /// `None` for a selection, which is no scene.
    view: Option<SceneView>,
    scene: Option<RevisionId>,
}

#[derive(Debug, thiserror::Error)]
#[error("Select some cells first")]
pub(super) struct NoSelection;

/// The saves under way. Closing the window must not cost one, so dropping them waits for their end.
#[derive(Resource, Default)]
pub(super) struct Saves(Vec<Saving>);

struct Saving {
    path: PathBuf,
    /// `None` for a selection.
    scene: Option<RevisionId>,
    /// It gives what the user should know about the file.
    task: Task<Result<Option<String>, SaveError>>,
}

impl Capture {
    pub fn new(
        purpose: FilePurpose,
        simulation: &Simulation,
        preferences: &UserPreferences,
    ) -> Result<Self, NoSelection> {
        let document = simulation.document();
        if purpose != FilePurpose::SaveSelection {
            let pattern =
                simulation.runner().read(|universe| universe.snapshot((*document.metadata).clone()));
            let scene = Some(simulation.status().scene);
            return Ok(Self { purpose, pattern, view: Some(simulation.scene_view(preferences)), scene });
        }
        // An edit that is under way may be moving the selection with its cells.
        let pattern = simulation.runner().read_history(|history| {
            let rect = history.document().selection.ok_or(NoSelection)?;
            let universe = history.universe();
            Ok(universe.as_pattern(default()).with_cells(universe.copy_rect(rect)))
        })?;
        Ok(Self { purpose, pattern: Pattern { topology: None, ..pattern }, view: None, scene: None })
    }

    /// A scene is offered the file that it had last. A selection is not, since it would replace the whole.
    pub fn suggested_path(&self, document: &Document) -> PathBuf {
        let extension = if formats::is_vast(&self.pattern.cells) { "mc" } else { "rle" };
        let stem = document.file_stem();
        match &document.file {
            _ if self.scene.is_none() => format!("{stem}-selection.{extension}").into(),
            Some(file) if extension == "mc" && file.extension().is_some_and(|own| own == "rle") => {
                file.with_extension(extension)
            }
            Some(file) => file.clone(),
            None => format!("{stem}.{extension}").into(),
        }
    }

    fn save_to(mut self, path: &Path, tasks: &mut Tasks) -> Result<Saving, SaveError> {
        let target = SaveTarget::new(path)?;
        if let Some(view) = self.view.filter(|_| target.holds_scenes()) {
            self.pattern.metadata = view.add_to(self.pattern.metadata);
        }
        let scene = self.scene;
        let work = move |progress: &Progress| target.save(&self.pattern, progress);
        Ok(Saving { path: path.to_owned(), scene, task: tasks.spawn(TaskKind::Background, "Saving", work) })
    }
}

pub(super) fn start_saves(
    mut values: MessageReader<ValueAction>,
    simulation: Res<Simulation>,
    preferences: Res<UserPreferences>,
    mut files: ResMut<Files>,
    mut saves: ResMut<Saves>,
    mut tasks: ResMut<Tasks>,
    mut notices: ResMut<Notices>,
) {
    for value in values.read() {
        let (purpose, path) = match value {
            ValueAction::Save(path) => (FilePurpose::Save, path),
            ValueAction::SaveSelection(path) => (FilePurpose::SaveSelection, path),
            _ => continue,
        };
        let mut start = || -> Result<Saving, AnyError> {
            let capture = match files.capture.take_if(|capture| capture.purpose == purpose) {
                Some(capture) => capture,
                None => Capture::new(purpose, &simulation, &preferences)?,
            };
            Ok(capture.save_to(path, &mut tasks)?)
        };
        match start() {
            Ok(saving) => saves.0.push(saving),
            Err(error) => notices.post(Severity::Error, error),
        }
    }
    if !files.is_asking() {
        files.capture = None;
    }
}

fn poll_saves(
    mut simulation: ResMut<Simulation>,
    mut saves: ResMut<Saves>,
    mut preferences: ResMut<UserPreferences>,
    mut notices: ResMut<Notices>,
) {
    saves.0.retain_mut(|Saving { path, scene, task }| {
        let Some(outcome) = task.poll() else { return true };
        match outcome {
            Ok(warning) => {
                if !crate::IN_BROWSER {
                    preferences.add_recent(path);
                }
                notices.post_saved(path);
                if let Some(scene) = *scene {
                    let absolute = std::path::absolute(&*path).ok().filter(|_| !crate::IN_BROWSER);
                    simulation.note_saved(scene, absolute.unwrap_or_else(|| path.clone()));
                }
                if let Some(warning) = warning {
                    notices.post(Severity::Warning, warning);
                }
            }
            Err(_) if task.is_cancelled() => notices.post(Severity::Info, "Cancelled: nothing was written"),
            Err(error) => notices.post(Severity::Error, error),
        }
        false
    });
}

impl Drop for Saves {
    fn drop(&mut self) {
        for saving in &mut self.0 {
            if let Some(Err(error)) = saving.task.wait() {
                log::error!("{error}");
            }
        }
    }
}
