//! The choice among the patterns of a text that holds several, such as a forum post.

use std::sync::Arc;

use bevy::prelude::*;

use super::Stage;
use super::action::{ActionOrder, ValueAction};
use super::appearance::Appearance;
use super::notices::{Notices, Severity};
use super::simulation::{PatternPasted, PatternsOffered, Simulation};
use super::tasks::{Task, TaskKind, Tasks, take_result};
use crate::export::{PreviewFrame, scene_thumbnail};
use crate::life::{Limits, Universe};
use crate::session::{PatternOffer, SceneSource};

/// In pixels.
const THUMBNAIL_SIDE: u32 = 128;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PatternChooser>().add_observer(open).add_systems(
        PostUpdate,
        (handle_choice.in_set(ActionOrder::Scenes), summarise.in_set(Stage::Follow)),
    );
}

#[derive(Resource, Default)]
pub struct PatternChooser {
    pub offer: PatternOffer,
    /// Those of the first patterns, as far as they have been made. A broken pattern has none.
    pub summaries: Vec<Option<PatternSummary>>,
    task: Option<Task<Option<PatternSummary>>>,
}

pub struct PatternSummary {
    pub population: u128,
    pub thumbnail: PreviewFrame,
}

impl PatternChooser {
    pub fn is_open(&self) -> bool {
        !self.offer.patterns.is_empty()
    }
}

fn open(mut offered: On<PatternsOffered>, mut chooser: ResMut<PatternChooser>) {
    *chooser = PatternChooser { offer: std::mem::take(&mut offered.event_mut().0), ..default() };
}

fn handle_choice(
    mut commands: Commands,
    mut values: MessageReader<ValueAction>,
    mut chooser: ResMut<PatternChooser>,
    mut simulation: ResMut<Simulation>,
    mut notices: ResMut<Notices>,
) {
    for value in values.read() {
        let ValueAction::ChoosePattern(index) = *value else { continue };
        let PatternOffer { patterns, is_pasted } = std::mem::take(&mut *chooser).offer;
        let Some(chosen) = index.and_then(|index| patterns.into_iter().nth(index)) else { continue };
        match chosen.parsed {
            Ok(parsed) if is_pasted => {
                for warning in parsed.warnings {
                    notices.post(Severity::Warning, warning);
                }
                commands.trigger(PatternPasted(Arc::new(parsed.pattern)));
            }
            Ok(parsed) => simulation.load(SceneSource::Parsed(Box::new(parsed))),
            Err(error) => notices.post(Severity::Error, error),
        }
    }
}

/// One at a time, since any of them may be large.
fn summarise(
    mut chooser: ResMut<PatternChooser>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    mut tasks: ResMut<Tasks>,
) {
    if let Some(summary) = take_result(&mut chooser.task) {
        chooser.summaries.push(summary);
    }
    let next = chooser.offer.patterns.get(chooser.summaries.len());
    let Some(next) = next.filter(|_| chooser.task.is_none()) else { return };
    let pattern =
        next.parsed.as_ref().ok().map(|parsed| parsed.pattern.with_cells(parsed.pattern.cells.duplicate()));
    let theme = appearance.theme;
    let limits = Limits { threads: 1, engine: None, ..simulation.limits() };
    chooser.task = Some(tasks.spawn(TaskKind::Hidden, "Drawing a thumbnail", move |progress| {
        let (universe, _) = Universe::new(&pattern?, limits, progress).ok()?;
        let population = universe.population();
        Some(PatternSummary {
            population,
            thumbnail: scene_thumbnail(universe, theme, THUMBNAIL_SIDE, progress).ok()?,
        })
    }));
}
