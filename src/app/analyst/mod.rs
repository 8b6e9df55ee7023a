//! Watches the run from the side, and keeps what is known of the cells since they were last changed.

mod export;
mod sight;
mod vitals;

use std::sync::Arc;

use bevy::prelude::*;
pub use export::{TableKind, write};
pub use sight::Inspector;
pub use vitals::PopulationPlot;
use web_time::Instant;

use super::Stage;
use super::action::{Action, ValueAction};
use super::editor::Editor;
use super::notices::{Notices, Severity};
use super::playback::Playback;
use super::scenes::Loader;
use super::simulation::Simulation;
use crate::analysis::{
    Analysis, BACKGROUND_PAUSE_FACTOR, BACKGROUND_SEARCH_TIME, CensusEntry, DEFAULT_GENERATIONS, PatternKind,
    SearchLimits, analyse_with_history, census,
};
use crate::job::{Job, Progress, runs_in_background};
use crate::life::{EngineError, Limits, Universe};
use crate::numbers::with_commas;

/// Asked for, it goes so far ahead.
const FAR: u128 = 100 * DEFAULT_GENERATIONS;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Analyser>()
        .add_plugins((sight::plugin, vitals::plugin))
        .add_systems(PostUpdate, (watch, react).chain().in_set(Stage::Camera));
}

/// What happens when a run settles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnSettling {
    #[default]
    Nothing,
    Pause,
    NewSoup,
}

/// An analysis with its census, the rarest first.
pub struct AnalysisResult {
    pub analysis: Analysis,
    pub tallies: Vec<CensusEntry>,
}

pub struct Look {
    pub began: Instant,
    pub job: Job<Result<AnalysisResult, EngineError>>,
    /// Someone asked for it.
    pub is_asked: bool,
}

#[derive(Resource, Default)]
pub struct Analyser {
    pub on_settling: OnSettling,
    pub look: Option<Look>,
    /// The era that all of the following belongs to.
    era: u64,
    result: Option<Arc<AnalysisResult>>,
    /// The next look waits for this time, and for a generation past this one.
    next: Option<(Instant, u128)>,
    has_reacted: bool,
}

impl Analyser {
    /// What is known of the cells on the grid, and never of others.
    pub fn result(&self, grid: &Simulation) -> Option<&Arc<AnalysisResult>> {
        self.result.as_ref().filter(|_| self.era == grid.status.revision)
    }

    /// The same, once the grid shows a generation that is settled.
    pub fn settled(&self, grid: &Simulation) -> Option<&Arc<AnalysisResult>> {
        self.result(grid)
            .filter(|result| result.analysis.settled_at.is_some_and(|at| at <= grid.status.generation))
    }

    /// For the status bar.
    pub fn summary(&self, grid: &Simulation) -> String {
        let settled = self
            .settled(grid)
            .and_then(|result| Some((&result.analysis, with_commas(result.analysis.settled_at?))));
        match settled {
            _ if grid.status.population == 0
                && settled.as_ref().is_none_or(|(_, at)| *at == with_commas(grid.status.changed_at)) =>
            {
                "Empty".to_owned()
            }
            None if self.result(grid).is_some_and(|result| result.analysis.kind == PatternKind::Grows) => {
                "Growing".to_owned()
            }
            None => "Still evolving".to_owned(),
            Some((Analysis { whole: Some(whole), .. }, _))
                if whole.name().is_some() || whole.period.is_moving() =>
            {
                whole.describe()
            }
            Some((Analysis { period: Some(period), .. }, at)) => {
                format!("Settled at {at}, period {}", with_commas(period.generations))
            }
            Some((_, at)) => format!("Died out at {at}"),
        }
    }

    /// Whether a look is under way, or will be without anything else happening.
    pub fn is_due(&self, grid: &Simulation) -> bool {
        let is_open = self.result(grid).is_none_or(|result| result.analysis.settled_at.is_none());
        self.look.is_some()
            || is_open && self.next.is_none_or(|(_, reached)| grid.status.generation > reached)
    }
}

fn watch(
    mut commands: MessageReader<Action>,
    (grid, editor, loader): (Res<Simulation>, Res<Editor>, Res<Loader>),
    (mut analyst, mut notices): (ResMut<Analyser>, ResMut<Notices>),
) {
    if analyst.era != grid.status.revision {
        *analyst = Analyser { era: grid.status.revision, on_settling: analyst.on_settling, ..default() };
    }
    for command in commands.read() {
        match command {
            Action::Analyse => analyst.look = Some(look(&grid, true)),
            Action::Cancel if analyst.look.take_if(|look| look.is_asked).is_some() => {
                analyst.next = Some((Instant::now(), grid.status.generation));
            }
            _ => {}
        }
    }
    if let Some((began, is_asked, outcome)) =
        analyst.look.as_mut().and_then(|look| Some((look.began, look.is_asked, look.job.poll()?)))
    {
        let reached =
            outcome.as_ref().map_or(grid.status.generation, |result| result.analysis.last_generation);
        // What was found ahead need not be looked for again, but a search that fell behind goes on from the present.
        (analyst.look, analyst.next) = (
            None,
            Some((
                Instant::now() + BACKGROUND_PAUSE_FACTOR * began.elapsed(),
                reached.max(grid.status.generation),
            )),
        );
        let halt =
            outcome.as_ref().map_or_else(|halt| Some(halt.clone()), |result| result.analysis.error.clone());
        if let Some(halt) = halt.filter(|_| is_asked) {
            notices.post(Severity::Warning, format!("The analysis stopped: {halt}"));
        }
        analyst.result = outcome.ok().map(Arc::new).or(analyst.result.take());
    }
    let is_rested = analyst.next.is_none_or(|(time, _)| time <= Instant::now());
    if analyst.look.is_none()
        && analyst.is_due(&grid)
        && is_rested
        && !editor.holds_the_run()
        && !loader.is_busy()
    {
        analyst.look = Some(look(&grid, false));
    }
}

fn look(grid: &Simulation, is_asked: bool) -> Look {
    let (shared, era) = (grid.runner().clone(), grid.status.revision);
    let patience = match (runs_in_background(), is_asked) {
        (true, _) => (!is_asked).then_some(BACKGROUND_SEARCH_TIME),
        // The frames stand still meanwhile.
        (false, true) => Some(BACKGROUND_SEARCH_TIME * 10),
        (false, false) => Some(BACKGROUND_SEARCH_TIME / 10),
    };
    let work = move |progress: &Progress| {
        let (pattern, limits, origin) = shared.read_revision(era, |history| {
            let universe = history.universe();
            (universe.snapshot(default()), universe.limits(), history.landmarks()[1])
        })?;
        let threads = if is_asked { limits.threads } else { 1 };
        let present = Universe::new(&pattern, Limits { threads, ..limits }, progress)?.0;
        let limits = SearchLimits {
            generations: if is_asked { FAR } else { DEFAULT_GENERATIONS },
            deadline: patience.map(|time| Instant::now() + time),
        };
        let recall =
            |generation| shared.read_revision(era, |history| history.replay_to(generation))?(progress);
        let analysis = analyse_with_history(origin, recall, &present, limits, progress)?;
        let mut tallies = census(&analysis.objects);
        tallies.reverse();
        // Naming takes time, which the frames should not have to spend.
        tallies
            .iter()
            .map(|tally| &*tally.species)
            .chain(&analysis.whole)
            .for_each(|species| _ = species.name());
        Ok(AnalysisResult { analysis, tallies })
    };
    Look { began: Instant::now(), job: Job::spawn(work), is_asked }
}

fn react(
    (mut analyst, grid, mut playback): (ResMut<Analyser>, Res<Simulation>, ResMut<Playback>),
    mut changes: MessageReader<ValueAction>,
    mut commands: MessageWriter<Action>,
) {
    for change in changes.read() {
        if let ValueAction::OnSettling(choice) = *change {
            (analyst.on_settling, analyst.has_reacted) = (choice, false);
        }
    }
    let Some(at) = analyst.settled(&grid).and_then(|result| result.analysis.settled_at) else {
        return analyst.has_reacted = false;
    };
    // What was settled from the first, such as a glider, is there to be watched.
    if playback.playing
        && !playback.backwards
        && at > grid.status.changed_at
        && !std::mem::replace(&mut analyst.has_reacted, true)
    {
        match analyst.on_settling {
            OnSettling::Nothing => {}
            OnSettling::Pause => playback.pause_at(at, &grid),
            OnSettling::NewSoup => _ = commands.write(Action::NewSoup),
        }
    }
}
