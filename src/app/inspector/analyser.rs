//! Watches the run from the side, and keeps what is known of the cells since they were last changed.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

use crate::analysis::{
    Analysis, BACKGROUND_PAUSE_FACTOR, BACKGROUND_SEARCH_TIME, CensusEntry, DEFAULT_GENERATIONS, PatternKind,
    SearchLimits, analyse_with_history, census,
};
use crate::app::Stage;
use crate::app::action::{Action, OnSettling, ValueAction};
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::job::{Progress, runs_in_background};
use crate::life::{Boundary, EngineError, Limits, RevisionId, Universe};
use crate::numbers::with_commas;
use crate::session::Runner;

/// How far ahead an analysis goes that someone has asked for.
const REQUESTED_GENERATIONS: u128 = 100 * DEFAULT_GENERATIONS;

pub(super) fn plugin(app: &mut App) {
    let systems = (forget_other_cells, poll_search, start_search, act_on_settling).chain();
    app.init_resource::<Analyser>()
        .insert_resource(AutomaticAnalysis { first_time_limit: BACKGROUND_SEARCH_TIME })
        .add_systems(PostUpdate, systems.in_set(Stage::Follow));
}

/// While this is there, the cells are analysed without anyone asking, for a limited time.
#[derive(Resource)]
pub struct AutomaticAnalysis {
    /// While the Analyse tab is open, each search that finds no end has twice as long as the last.
    pub first_time_limit: Duration,
}

pub struct AnalysisResult {
    pub analysis: Analysis,
    /// The rarest first.
    pub census: Vec<CensusEntry>,
}

struct Search {
    task: Task<Result<AnalysisResult, EngineError>>,
    /// By the session's clock.
    started: Duration,
    /// The generation that it began at.
    from: u128,
    kind: SearchKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SearchKind {
    /// It keeps a little ahead of the run, for the status bar.
    Background,
    /// The Analyse tab is open.
    Watched,
    Requested,
}

/// What the next search that nobody asked for waits for.
#[derive(Clone, Copy)]
struct Pause {
    until: Duration,
    past_generation: u128,
}

#[derive(Resource, Default)]
pub struct Analyser {
    pub on_settling: OnSettling,
    /// The interface sets it in each frame in which the answer is in view.
    pub is_watched: bool,
    /// All of the following belongs to these cells.
    revision: RevisionId,
    search: Option<Search>,
    result: Option<Arc<AnalysisResult>>,
    pause: Option<Pause>,
    has_acted_on_settling: bool,
    /// The searches that have ended without an answer while someone watched.
    watched_searches: u32,
    /// Another such search would get no further.
    has_given_up: bool,
}

impl Analyser {
    /// What is known of the cells on the grid, and never of others.
    pub fn result(&self, simulation: &Simulation) -> Option<&Arc<AnalysisResult>> {
        self.result.as_ref().filter(|_| self.revision == simulation.status().revision)
    }

    /// What is known of the cells on the grid, once it shows a generation that is settled.
    pub fn settled(&self, simulation: &Simulation) -> Option<&Arc<AnalysisResult>> {
        let generation = simulation.status().generation;
        self.result(simulation).filter(|result| result.analysis.settled_at.is_some_and(|at| at <= generation))
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Whether the answer is still open, and will be looked for as long as it is watched.
    pub fn is_undecided(&self, simulation: &Simulation) -> bool {
        !self.has_given_up
            && self.result(simulation).is_none_or(|result| result.analysis.kind == PatternKind::Unknown)
    }

    /// Whether a search is under way that someone is waiting for.
    pub fn is_looking_further(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.kind != SearchKind::Background)
    }

    /// For the status bar.
    pub fn summary(&self, simulation: &Simulation) -> String {
        let status = simulation.status();
        let settled = self.settled(simulation).map(|result| &result.analysis);
        let settled_at = settled.and_then(|analysis| analysis.settled_at);
        if status.population == 0 && settled_at.is_none_or(|at| at == status.changed_at) {
            return "Empty".to_owned();
        }
        let (Some(analysis), Some(at)) = (settled, settled_at) else {
            return match self.result(simulation).map(|result| result.analysis.kind) {
                Some(PatternKind::Grows) => "Growing",
                None if !simulation.playback().is_playing() && self.is_searching() => "Analysing…",
                _ => "Still evolving",
            }
            .to_owned();
        };
        let edges =
            status.topology.map(|grid| format!(", {}", describe_edges(grid.boundary()))).unwrap_or_default();
        match (&analysis.whole, analysis.period) {
            (Some(whole), _) if whole.name().is_some() || whole.period.is_moving() => whole.describe(),
            (_, Some(period)) => {
                format!("Settled at {}, period {}{edges}", with_commas(at), with_commas(period.generations))
            }
            (_, None) => format!("Died out at {}{edges}", with_commas(at)),
        }
    }

    /// Whether a search is under way, or will be without anything else happening.
    pub fn is_due(&self, simulation: &Simulation) -> bool {
        let is_unsettled = self.result(simulation).is_none_or(|result| result.analysis.settled_at.is_none());
        let is_ahead = self.pause.is_none_or(|pause| simulation.status().generation > pause.past_generation);
        self.is_searching() || is_unsettled && is_ahead
    }
}

/// The edges change a pattern's fate, so every answer on a grid names them.
pub fn describe_edges(boundary: Boundary) -> &'static str {
    match boundary {
        Boundary::Dead => "with a dead edge",
        Boundary::Alive => "with a live edge",
        Boundary::Torus => "with edges that wrap",
        Boundary::Mirror => "with mirrored edges",
        Boundary::Klein | Boundary::KleinSideways => "joined as a Klein bottle",
        Boundary::Cross => "joined as a cross-surface",
        Boundary::Sphere => "joined as a sphere",
    }
}

fn forget_other_cells(simulation: Res<Simulation>, mut analyser: ResMut<Analyser>) {
    let revision = simulation.status().revision;
    if analyser.revision != revision {
        *analyser = Analyser {
            revision,
            on_settling: analyser.on_settling,
            is_watched: analyser.is_watched,
            ..default()
        };
    }
}

fn poll_search(simulation: Res<Simulation>, mut analyser: ResMut<Analyser>, mut notices: ResMut<Notices>) {
    let now = simulation.now();
    let generation = simulation.status().generation;
    let Some(search) = &mut analyser.search else { return };
    let kind = search.kind;
    if search.task.is_cancelled() {
        analyser.search = None;
        analyser.pause = Some(Pause { until: now, past_generation: generation });
        return;
    }
    let Some(outcome) = search.task.poll() else { return };
    let error = match &outcome {
        Ok(result) => result.analysis.error.as_ref(),
        Err(error) => Some(error),
    };
    if let Some(error) = error.filter(|_| kind == SearchKind::Requested) {
        notices.post(Severity::Warning, format!("The analysis stopped: {error}"));
    }
    // What was found ahead need not be looked for again, but a search that fell behind goes on from the present.
    let reached = outcome.as_ref().map_or(generation, |result| result.analysis.last_generation);
    let until = now + BACKGROUND_PAUSE_FACTOR * (now - search.started);
    let has_reached_limit = reached >= search.from.saturating_add(REQUESTED_GENERATIONS);
    analyser.pause = Some(Pause { until, past_generation: reached.max(generation) });
    analyser.search = None;
    if kind != SearchKind::Background {
        analyser.watched_searches += 1;
        analyser.has_given_up = has_reached_limit || error.is_some() || !runs_in_background();
    }
    // A short search says nothing that a longer one has not.
    let is_news = |result: &AnalysisResult| {
        result.analysis.kind != PatternKind::Unknown
            || analyser.result.as_ref().is_none_or(|known| known.analysis.last_generation < reached)
    };
    if let Some(result) = outcome.ok().filter(is_news) {
        analyser.result = Some(Arc::new(result));
    }
}

fn start_search(
    mut actions: MessageReader<Action>,
    simulation: Res<Simulation>,
    mut analyser: ResMut<Analyser>,
    mut tasks: ResMut<Tasks>,
    automatic: Option<Res<AutomaticAnalysis>>,
) {
    let now = simulation.now();
    let is_requested = actions.read().filter(|&&action| action == Action::Analyse).count() > 0;
    let is_watched = std::mem::take(&mut analyser.is_watched);
    // After a leap in time, the run may be further on than the search.
    let has_leapt =
        |search: &Search| !simulation.playback().is_active() && search.from < simulation.status().generation;
    analyser
        .search
        .take_if(|search| search.kind == SearchKind::Watched && (!is_watched || has_leapt(search)));
    let is_free = automatic.is_some() && !analyser.is_searching() && !simulation.is_changing();
    let kind = if is_requested {
        SearchKind::Requested
    } else if is_free && is_watched && analyser.is_undecided(&simulation) {
        SearchKind::Watched
    } else if is_free && analyser.is_due(&simulation) && analyser.pause.is_none_or(|pause| pause.until <= now)
    {
        SearchKind::Background
    } else {
        return;
    };
    let first_limit = automatic.map_or(BACKGROUND_SEARCH_TIME, |automatic| automatic.first_time_limit);
    let time_limit = time_limit(kind, first_limit, analyser.watched_searches);
    let runner = simulation.runner().clone();
    let revision = analyser.revision;
    let task_kind = if is_requested { TaskKind::Foreground } else { TaskKind::Hidden };
    let task = tasks
        .spawn(task_kind, "Analysing", move |progress| search(&runner, revision, kind, time_limit, progress));
    analyser.search = Some(Search { task, started: now, from: simulation.status().generation, kind });
}

/// How long a search may take. `None` if it goes on until it is cancelled.
fn time_limit(kind: SearchKind, first: Duration, watched_searches: u32) -> Option<Duration> {
    match (runs_in_background(), kind) {
        (true, SearchKind::Requested) => None,
        (true, SearchKind::Watched) => Some(first * (1 << watched_searches.min(30))),
        (true, SearchKind::Background) => Some(first),
        // The frames stand still meanwhile.
        (false, SearchKind::Requested) => Some(first * 10),
        (false, SearchKind::Watched) => Some(first),
        (false, SearchKind::Background) => Some(first / 10),
    }
}

fn search(
    runner: &Runner,
    revision: RevisionId,
    kind: SearchKind,
    time_limit: Option<Duration>,
    progress: &Progress,
) -> Result<AnalysisResult, EngineError> {
    let (pattern, limits, changed_at) = runner.read_revision(revision, |history| {
        let universe = history.universe();
        (universe.snapshot(default()), universe.limits(), history.last_change_generation())
    })?;
    let threads = if kind == SearchKind::Requested { limits.threads } else { 1 };
    let (present, _) = Universe::new(&pattern, Limits { threads, ..limits }, progress)?;
    let search_limits = SearchLimits {
        generations: if kind == SearchKind::Background { DEFAULT_GENERATIONS } else { REQUESTED_GENERATIONS },
        deadline: time_limit.map(|time| Instant::now() + time),
    };
    let universe_at =
        |generation| runner.read_revision(revision, |history| history.replay_to(generation))?(progress);
    let analysis = analyse_with_history(changed_at, universe_at, &present, search_limits, progress)?;
    let mut census = census(&analysis.objects);
    census.reverse();
    // Naming takes time, which the frames should not have to spend.
    for species in census.iter().map(|entry| &*entry.species).chain(&analysis.whole) {
        species.name();
    }
    for (species, _) in
        analysis.growth.iter().flat_map(|growth| &growth.emitter).flat_map(|emitter| &emitter.output)
    {
        species.name();
    }
    Ok(AnalysisResult { analysis, census })
}

fn act_on_settling(
    mut values: MessageReader<ValueAction>,
    mut analyser: ResMut<Analyser>,
    mut simulation: ResMut<Simulation>,
) {
    for value in values.read() {
        if let ValueAction::OnSettling(choice) = *value {
            analyser.on_settling = choice;
            analyser.has_acted_on_settling = false;
        }
    }
    let Some(settled_at) = analyser.settled(&simulation).and_then(|result| result.analysis.settled_at) else {
        analyser.has_acted_on_settling = false;
        return;
    };
    let is_running = simulation.playback().is_playing() && !simulation.playback().is_backwards();
    // What was settled from the first, such as a glider, is there to be watched.
    if is_running && settled_at > simulation.status().changed_at && !analyser.has_acted_on_settling {
        analyser.has_acted_on_settling = true;
        match analyser.on_settling {
            OnSettling::Nothing => {}
            OnSettling::Pause => simulation.go_to(settled_at),
            OnSettling::NewSoup => simulation.new_soup(),
        }
    }
}
