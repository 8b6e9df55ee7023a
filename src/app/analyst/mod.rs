//! Watches the run from the side, and keeps what is known of the cells since they were last changed.

mod export;
mod sight;
mod vitals;

use std::sync::Arc;

use bevy::prelude::*;
pub use export::{Table, write};
pub use sight::Sight;
pub use vitals::Plot;
use web_time::Instant;

use super::Stage;
use super::command::{Change, Command};
use super::editor::Editor;
use super::grid::Grid;
use super::notices::{Notices, Tone};
use super::playback::Playback;
use super::scenes::Loader;
use crate::analysis::{
    Analysis, DEFAULT_GENERATIONS, GLIMPSE, Kind, Limits, REST, Tally, analyse_after, census,
};
use crate::job::{Job, Progress, runs_beside_frames};
use crate::life::{Halt, Resources, Universe};
use crate::numbers::grouped;

/// Asked for, it goes so far ahead.
const FAR: u128 = 100 * DEFAULT_GENERATIONS;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Analyst>()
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
pub struct Findings {
    pub analysis: Analysis,
    pub tallies: Vec<Tally>,
}

pub struct Look {
    pub began: Instant,
    pub job: Job<Result<Findings, Halt>>,
    /// Someone asked for it.
    pub is_asked: bool,
}

#[derive(Resource, Default)]
pub struct Analyst {
    pub on_settling: OnSettling,
    pub look: Option<Look>,
    /// The era that all of the following belongs to.
    era: u64,
    findings: Option<Arc<Findings>>,
    /// The next look waits for this time, and for a generation past this one.
    next: Option<(Instant, u128)>,
    has_reacted: bool,
}

impl Analyst {
    /// What is known of the cells on the grid, and never of others.
    pub fn findings(&self, grid: &Grid) -> Option<&Arc<Findings>> {
        self.findings.as_ref().filter(|_| self.era == grid.status.era)
    }

    /// The same, once the grid shows a generation that is settled.
    pub fn settled(&self, grid: &Grid) -> Option<&Arc<Findings>> {
        self.findings(grid)
            .filter(|findings| findings.analysis.settled_at.is_some_and(|at| at <= grid.status.generation))
    }

    /// For the status bar.
    pub fn headline(&self, grid: &Grid) -> String {
        let settled = self
            .settled(grid)
            .and_then(|findings| Some((&findings.analysis, grouped(findings.analysis.settled_at?))));
        match settled {
            _ if grid.status.population == 0
                && settled.as_ref().is_none_or(|(_, at)| *at == grouped(grid.status.changed_at)) =>
            {
                "Empty".to_owned()
            }
            None if self.findings(grid).is_some_and(|findings| findings.analysis.kind == Kind::Grows) => {
                "Growing".to_owned()
            }
            None => "Still evolving".to_owned(),
            Some((Analysis { whole: Some(whole), .. }, _))
                if whole.name().is_some() || whole.period.moves() =>
            {
                whole.describe()
            }
            Some((Analysis { period: Some(period), .. }, at)) => {
                format!("Settled at {at}, period {}", grouped(period.generations))
            }
            Some((_, at)) => format!("Died out at {at}"),
        }
    }

    /// Whether a look is under way, or will be without anything else happening.
    pub fn is_due(&self, grid: &Grid) -> bool {
        let is_open = self.findings(grid).is_none_or(|findings| findings.analysis.settled_at.is_none());
        self.look.is_some()
            || is_open && self.next.is_none_or(|(_, reached)| grid.status.generation > reached)
    }
}

fn watch(
    mut commands: MessageReader<Command>,
    (grid, editor, loader): (Res<Grid>, Res<Editor>, Res<Loader>),
    (mut analyst, mut notices): (ResMut<Analyst>, ResMut<Notices>),
) {
    if analyst.era != grid.status.era {
        *analyst = Analyst { era: grid.status.era, on_settling: analyst.on_settling, ..default() };
    }
    for command in commands.read() {
        match command {
            Command::Analyse => analyst.look = Some(look(&grid, true)),
            Command::Cancel if analyst.look.take_if(|look| look.is_asked).is_some() => {
                analyst.next = Some((Instant::now(), grid.status.generation));
            }
            _ => {}
        }
    }
    if let Some((began, is_asked, outcome)) =
        analyst.look.as_mut().and_then(|look| Some((look.began, look.is_asked, look.job.poll()?)))
    {
        let reached = outcome.as_ref().map_or(grid.status.generation, |findings| findings.analysis.reached);
        // What was found ahead need not be looked for again, but a search that fell behind goes on from the present.
        (analyst.look, analyst.next) =
            (None, Some((Instant::now() + REST * began.elapsed(), reached.max(grid.status.generation))));
        let halt = outcome
            .as_ref()
            .map_or_else(|halt| Some(halt.clone()), |findings| findings.analysis.halt.clone());
        if let Some(halt) = halt.filter(|_| is_asked) {
            notices.post(Tone::Warning, format!("The analysis stopped: {halt}"));
        }
        analyst.findings = outcome.ok().map(Arc::new).or(analyst.findings.take());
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

fn look(grid: &Grid, is_asked: bool) -> Look {
    let (shared, era) = (grid.shared().clone(), grid.status.era);
    let patience = match (runs_beside_frames(), is_asked) {
        (true, _) => (!is_asked).then_some(GLIMPSE),
        // The frames stand still meanwhile.
        (false, true) => Some(GLIMPSE * 10),
        (false, false) => Some(GLIMPSE / 10),
    };
    let work = move |progress: &Progress| {
        let (pattern, resources, origin) = shared.in_era(era, |history| {
            let universe = history.universe();
            (universe.snapshot(default()), universe.resources(), history.landmarks()[1])
        })?;
        let threads = if is_asked { resources.threads } else { 1 };
        let present = Universe::new(&pattern, Resources { threads, ..resources }, progress)?.0;
        let limits = Limits {
            generations: if is_asked { FAR } else { DEFAULT_GENERATIONS },
            deadline: patience.map(|time| Instant::now() + time),
        };
        let recall = |generation| shared.in_era(era, |history| history.way_to(generation))?(progress);
        let analysis = analyse_after(origin, recall, &present, limits, progress)?;
        let mut tallies = census(&analysis.objects);
        tallies.reverse();
        // Naming takes time, which the frames should not have to spend.
        tallies
            .iter()
            .map(|tally| &*tally.species)
            .chain(&analysis.whole)
            .for_each(|species| _ = species.name());
        Ok(Findings { analysis, tallies })
    };
    Look { began: Instant::now(), job: Job::spawn(work), is_asked }
}

fn react(
    (mut analyst, grid, mut playback): (ResMut<Analyst>, Res<Grid>, ResMut<Playback>),
    mut changes: MessageReader<Change>,
    mut commands: MessageWriter<Command>,
) {
    for change in changes.read() {
        if let Change::OnSettling(choice) = *change {
            (analyst.on_settling, analyst.has_reacted) = (choice, false);
        }
    }
    let Some(at) = analyst.settled(&grid).and_then(|findings| findings.analysis.settled_at) else {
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
            OnSettling::NewSoup => _ = commands.write(Command::NewSoup),
        }
    }
}
