//! What a pattern is, when it settles and what it leaves.

use std::sync::Arc;

use serde::Serialize;

use super::ash::{Ash, PeriodGuess, predicted_cells};
use super::cells::{lcm, origin_of, translated};
use super::growth::{Growth, describe_growth};
use super::period::find_own_period;
use super::search::{SearchLimits, SearchOutcome, search};
use super::{Object, Period, Species, census};
use crate::job::Progress;
use crate::life::{Boundary, EngineError, Topology, Universe};

/// A pattern of more cells than this, times its period, is not given a code as a whole.
const MAX_WHOLE_CELLS: u128 = 2_000_000;
/// A pattern of more cells than this is first compared with itself as a whole, which is far quicker than a census.
const LARGE_POPULATION: u128 = 20_000;
/// If it comes back, its parts are counted only if its cells times its period are fewer than this.
const MAX_CENSUS_CELLS: u128 = 16_000_000;

/// What a pattern is or does. The first three are for a pattern that comes back just as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum PatternKind {
    StillLife,
    Oscillator,
    Spaceship,
    Dies,
    Settles,
    Grows,
    Unknown,
}

impl PatternKind {
    /// The word in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        }
    }

    /// The kind of something that comes back.
    pub fn from_period(period: Period) -> Self {
        match period.generations {
            _ if period.is_moving() => Self::Spaceship,
            1 => Self::StillLife,
            _ => Self::Oscillator,
        }
    }
}

/// The result of analysing a pattern.
#[derive(Debug)]
pub struct Analysis {
    /// What the pattern is or does.
    pub kind: PatternKind,
    /// Its own period. If it settles, that of a grid's cycle, or on the plane of all that stays in place.
    pub period: Option<Period>,
    /// The pattern as one object, if it is that.
    pub whole: Option<Species>,
    /// The first generation from which only periodic objects remain, which never meet again.
    pub settled_at: Option<u128>,
    /// The objects that remain once it has settled.
    pub objects: Vec<Object>,
    /// The objects have been counted. They are not if it is unsettled, or a very large oscillator or spaceship.
    pub has_census: bool,
    /// How it grows, if that is in a line.
    pub growth: Option<Growth>,
    /// On a grid, the number of clusters that would not last on the plane: they depend on an edge, or reach all round.
    pub unclassified: usize,
    /// The last generation that the search reached.
    pub last_generation: u128,
    /// What ended the search before its limits.
    pub error: Option<EngineError>,
}

/// Analyses a universe from its present generation on. It fails only if it is cancelled or cannot begin.
pub fn analyse(
    start: &Universe,
    search_limits: SearchLimits,
    progress: &Progress,
) -> Result<Analysis, EngineError> {
    analyse_with_history(start.generation(), |_| start.duplicate(progress), start, search_limits, progress)
}

/// Analyses a run that began at the generation `origin`, and has come to `present`. `universe_at` gives its
/// earlier generations, which are needed only if it has settled already.
pub fn analyse_with_history(
    origin: u128,
    mut universe_at: impl FnMut(u128) -> Result<Universe, EngineError>,
    present: &Universe,
    search_limits: SearchLimits,
    progress: &Progress,
) -> Result<Analysis, EngineError> {
    // A trail or a mark would keep any pattern from repeating.
    let unmarked = present.without_marks(progress)?;
    let present = unmarked.as_ref().unwrap_or(present);
    let mut universe_at = |generation| {
        let universe = universe_at(generation)?;
        Ok::<_, EngineError>(universe.without_marks(progress)?.unwrap_or(universe))
    };
    let unknown = Analysis {
        kind: PatternKind::Unknown,
        period: None,
        whole: None,
        settled_at: None,
        objects: Vec::new(),
        has_census: false,
        growth: None,
        unclassified: 0,
        last_generation: present.generation(),
        error: None,
    };
    let mut own_period = None;
    if present.population() > LARGE_POPULATION && present.topology().is_none() {
        let start = universe_at(origin)?;
        own_period = find_own_period(&start, search_limits.generations, search_limits.deadline, progress)?;
    }
    let recurring = |period: Period, unknown: Analysis| Analysis {
        kind: PatternKind::from_period(period),
        period: Some(period),
        settled_at: Some(origin),
        ..unknown
    };
    if let Some(period) =
        own_period.filter(|period| period.generations * present.population() > MAX_CENSUS_CELLS)
    {
        return Ok(recurring(period, unknown));
    }

    let mut universe = present.duplicate(progress)?;
    let own_ash = |Period { generations: period, .. }: Period| {
        Ash::on_plane(present, PeriodGuess { period, max_window: period }, progress).ok().flatten()
    };
    let (outcome, error) = match own_period.and_then(own_ash) {
        Some(ash) => (SearchOutcome::Settled(ash), None),
        None => search(&mut universe, search_limits, progress),
    };
    progress.check()?;
    let unknown = Analysis { last_generation: universe.generation(), error, ..unknown };
    let ash = match (outcome, own_period) {
        (SearchOutcome::Settled(ash), _) => ash,
        (_, Some(period)) => return Ok(recurring(period, unknown)),
        (SearchOutcome::Growing, _) => {
            // Without room to look closer, it is still known to grow.
            let growth =
                universe_at(origin).and_then(|start| describe_growth(&start, progress)).unwrap_or(None);
            progress.check()?;
            return Ok(Analysis { kind: PatternKind::Grows, growth, ..unknown });
        }
        (SearchOutcome::Unknown, _) => return Ok(unknown),
    };

    let settled_at = if ash.is_reached_by(present, progress)? {
        first_generation_where(origin, present.generation(), |generation| {
            ash.is_reached_by(&universe_at(generation)?, progress)
        })?
    } else {
        let mut unsettled = present.duplicate(progress)?;
        first_generation_where(present.generation() + 1, ash.generation, |generation| {
            let mut probe = unsettled.duplicate(progress)?;
            probe.run(generation - probe.generation(), progress)?;
            let is_settled = ash.is_reached_by(&probe, progress)?;
            if !is_settled {
                unsettled = probe;
            }
            Ok(is_settled)
        })?
    };
    let has_died = universe.population() == 0;
    let as_whole =
        if settled_at == origin && !has_died { classify_whole(&ash, &universe, progress)? } else { None };
    let settled = Analysis {
        settled_at: Some(settled_at),
        objects: ash.survey.objects,
        has_census: true,
        unclassified: ash.survey.unclassified,
        ..unknown
    };
    Ok(match as_whole {
        Some((period, whole)) => {
            Analysis { kind: PatternKind::from_period(period), period: Some(period), whole, ..settled }
        }
        None if has_died => Analysis { kind: PatternKind::Dies, ..settled },
        None => {
            let period = Period { generations: ash.period, displacement: [0, 0] };
            Analysis { kind: PatternKind::Settles, period: Some(period), ..settled }
        }
    })
}

/// A binary search. `last` is known to hold, and so does everything after one that holds.
fn first_generation_where(
    mut first: u128,
    mut last: u128,
    mut holds: impl FnMut(u128) -> Result<bool, EngineError>,
) -> Result<u128, EngineError> {
    while first < last {
        let middle = first.midpoint(last);
        let is_true = holds(middle)?;
        if is_true {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    Ok(last)
}

/// The period of everything together, unless its parts drift apart.
fn classify_whole(
    ash: &Ash,
    universe: &Universe,
    progress: &Progress,
) -> Result<Option<(Period, Option<Species>)>, EngineError> {
    let periods = || ash.survey.clusters.iter().map(|cluster| cluster.species.period);
    let on_grid =
        universe.topology().map(|_| (Period { generations: ash.period, displacement: [0, 0] }, None));
    let Some(first) = periods().next().filter(|&first| {
        ash.survey.unclassified == 0 && periods().all(|other| other.has_same_velocity(first))
    }) else {
        return Ok(on_grid);
    };
    let generations = periods().fold(1, |all, period| lcm(all, period.generations));
    // Only a torus lets a ship be what it is on the plane.
    let is_as_on_plane = |grid: Topology| {
        if first.is_moving() { grid.boundary() == Boundary::Torus } else { generations == ash.period }
    };
    if !universe.topology().is_none_or(is_as_on_plane) {
        return Ok(on_grid);
    }
    let period = Period {
        generations,
        displacement: first
            .displacement
            .map(|by| by.saturating_mul((generations / first.generations) as i64)),
    };
    if generations.saturating_mul(universe.population()) > MAX_WHOLE_CELLS {
        return Ok(Some((period, None)));
    }
    let cells = predicted_cells(&ash.survey, ash.generation, None);
    let origin = origin_of(&cells, universe.rule()).unwrap_or_default();
    let cells = translated(&cells, origin.map(i64::wrapping_neg)).collect();
    let whole = Species::identify(
        cells,
        universe.rule(),
        ash.generation % 2 == 1,
        generations,
        universe.limits(),
        progress,
    )?;
    Ok(Some((whole.as_ref().map_or(period, |whole| whole.period), whole)))
}

/// The keys are a promise to scripts.
#[derive(Serialize)]
struct JsonReport<'a> {
    kind: &'static str,
    name: Option<&'static str>,
    apgcode: Option<&'a str>,
    period: Option<u128>,
    displacement: Option<[i64; 2]>,
    speed: Option<String>,
    settled_at: Option<u128>,
    census: Option<Vec<JsonCensusEntry<'a>>>,
    seed: Option<u64>,
    growth: Option<JsonGrowth<'a>>,
}

#[derive(Serialize)]
struct JsonGrowth<'a> {
    kind: Option<&'static str>,
    name: Option<&'static str>,
    apgcode: &'a str,
    period: Option<u128>,
    displacement: Option<[i64; 2]>,
    speed: Option<String>,
    output: Option<Vec<JsonCensusEntry<'a>>>,
}

impl<'a> JsonGrowth<'a> {
    fn new(growth: &'a Growth) -> Self {
        let emitter = growth.emitter.as_ref();
        let entry = |(species, count): &'a (Arc<Species>, usize)| JsonCensusEntry {
            apgcode: species.apgcode(),
            name: species.name(),
            count: *count,
        };
        Self {
            kind: emitter.map(|emitter| emitter.kind.name()),
            name: growth.name,
            apgcode: &growth.code,
            period: emitter.map(|emitter| emitter.period.generations),
            displacement: emitter.map(|emitter| emitter.period.displacement),
            speed: emitter.and_then(|emitter| emitter.period.speed()),
            output: emitter.map(|emitter| emitter.output.iter().map(entry).collect()),
        }
    }
}

#[derive(Serialize)]
struct JsonCensusEntry<'a> {
    apgcode: Option<&'a str>,
    name: Option<&'static str>,
    count: usize,
}

impl Analysis {
    /// One line of JSON. `seed` is that of the soup, if it was one.
    pub fn to_json(&self, seed: Option<u64>) -> String {
        let counts = census(&self.objects);
        let entries = counts.iter().map(|entry| JsonCensusEntry {
            apgcode: entry.species.apgcode(),
            name: entry.species.name(),
            count: entry.members.len(),
        });
        let unclassified = (self.unclassified > 0).then_some(JsonCensusEntry {
            apgcode: None,
            name: None,
            count: self.unclassified,
        });
        let report = JsonReport {
            kind: self.kind.name(),
            name: self.whole.as_ref().and_then(Species::name),
            apgcode: self.whole.as_ref().and_then(Species::apgcode),
            period: self.period.map(|period| period.generations),
            displacement: self
                .period
                .filter(|_| self.kind != PatternKind::Settles)
                .map(|period| period.displacement),
            speed: self.period.and_then(Period::speed),
            settled_at: self.settled_at,
            census: self.has_census.then(|| entries.chain(unclassified).collect()),
            seed,
            growth: self.growth.as_ref().map(JsonGrowth::new),
        };
        serde_json::to_string(&report).expect("plain data")
    }
}
