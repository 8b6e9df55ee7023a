//! The list of earlier scenes, with a thumbnail and a population for each.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use crate::app::appearance::Appearance;
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks, take_result};
use crate::export::{PreviewFrame, scene_thumbnail};
use crate::job::Progress;
use crate::life::{Limits, Rule, Universe};
use crate::paint::Theme;
use crate::remedies;
use crate::session::{AnyError, EarlierScene};

/// In pixels.
const THUMBNAIL_SIDE: u32 = 128;

/// The saved scenes that are not this window's.
#[derive(Resource, Default)]
pub struct EarlierScenes {
    pub is_open: bool,
    /// The newest first, as they were when the dialog opened.
    pub scenes: Vec<EarlierScene>,
    /// A scene that is in view and has no summary yet. The interface sets it.
    pub wanted: Option<usize>,
    /// Or why a scene cannot be read.
    pub summaries: HashMap<PathBuf, Result<Arc<SceneSummary>, String>>,
    task: Option<Task<Summarised>>,
}

pub struct SceneSummary {
    pub population: u128,
    pub rule: Rule,
    pub thumbnail: PreviewFrame,
}

struct Summarised {
    path: PathBuf,
    summary: Result<SceneSummary, AnyError>,
}

impl EarlierScenes {
    pub(super) fn open(&mut self, scenes: Vec<EarlierScene>) {
        *self = Self { is_open: true, scenes, ..default() };
    }
}

impl SceneSummary {
    fn new(
        scene: &EarlierScene,
        theme: Theme,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Self, AnyError> {
        let (universe, _) = Universe::new(&scene.read_pattern(limits, progress)?, limits, progress)?;
        Ok(Self {
            population: universe.reported_population(),
            rule: universe.rule().clone(),
            thumbnail: scene_thumbnail(universe, theme, THUMBNAIL_SIDE, progress)?,
        })
    }
}

/// Reads one scene at a time, since any of them may be large.
pub(super) fn summarise(
    mut earlier: ResMut<EarlierScenes>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    mut tasks: ResMut<Tasks>,
) {
    if !earlier.is_open {
        earlier.task = None;
        return;
    }
    if let Some(Summarised { path, summary }) = take_result(&mut earlier.task) {
        earlier
            .summaries
            .insert(path, summary.map(Arc::new).map_err(|error| remedies::for_window(&error.to_string())));
    }
    let wanted = earlier.wanted.take().and_then(|index| earlier.scenes.get(index));
    let Some(scene) = wanted.filter(|scene| !earlier.summaries.contains_key(&scene.path)).cloned() else {
        return;
    };
    if earlier.task.is_none() {
        scene.fetch();
        let theme = appearance.theme;
        let limits = Limits { threads: 1, engine: None, ..simulation.limits() };
        let work = move |progress: &Progress| Summarised {
            summary: SceneSummary::new(&scene, theme, limits, progress),
            path: scene.path,
        };
        earlier.task = Some(tasks.spawn(TaskKind::Hidden, "Reading a scene", work));
    }
}
