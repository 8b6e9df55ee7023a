//! What a pattern is, when it settles and what it leaves.

use serde::Serialize;

use super::ash::{Ash, predicted_cells};
use super::cells::{lcm, translated};
use super::search::{SearchLimits, SearchOutcome, search};
use super::{Object, Period, Species, census};
use crate::job::Progress;
use crate::life::{Boundary, EngineError, Topology, Universe};

/// A pattern of more cells than this, times its period, is not given a code as a whole.
const MAX_WHOLE_CELLS: u128 = 2_000_000;

/// The first three are for a pattern that comes back just as it was given.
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
        ["still life", "oscillator", "spaceship", "dies", "settles", "grows", "unknown"][self as usize]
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

/// All that was found out.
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
    /// Those objects.
    pub objects: Vec<Object>,
    /// On a grid, the things that would not last on the plane: they lean on an edge, or reach all round.
    pub unclassified: usize,
    /// The last generation that was looked at.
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

/// The same for a run that began at the generation `origin`, and has come to `present`. `recall` gives its
/// earlier generations, which are needed only if it has settled already.
pub fn analyse_with_history(
    origin: u128,
    mut universe_at: impl FnMut(u128) -> Result<Universe, EngineError>,
    present: &Universe,
    search_limits: SearchLimits,
    progress: &Progress,
) -> Result<Analysis, EngineError> {
    let mut universe = present.duplicate(progress)?;
    let (found, error) = search(&mut universe, search_limits, progress);
    progress.check()?;
    let nothing = Analysis {
        kind: PatternKind::Unknown,
        period: None,
        whole: None,
        settled_at: None,
        objects: Vec::new(),
        unclassified: 0,
        last_generation: universe.generation(),
        error,
    };
    let ash = match found {
        SearchOutcome::Settled(ash) => ash,
        SearchOutcome::Growing => return Ok(Analysis { kind: PatternKind::Grows, ..nothing }),
        SearchOutcome::Unknown => return Ok(nothing),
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
            ash.is_reached_by(&probe, progress).inspect(|holds| {
                if !holds {
                    unsettled = probe;
                }
            })
        })?
    };
    let (kind, period, whole) = match universe.population() {
        0 => (PatternKind::Dies, None, None),
        _ => match (settled_at == origin)
            .then(|| classify_whole(&ash, &universe, progress))
            .transpose()?
            .flatten()
        {
            Some((period, whole)) => (PatternKind::from_period(period), Some(period), whole),
            None => {
                (PatternKind::Settles, Some(Period { generations: ash.period, displacement: [0, 0] }), None)
            }
        },
    };
    let (objects, unclassified) = (ash.survey.objects, ash.survey.unclassified);
    Ok(Analysis { kind, period, whole, settled_at: Some(settled_at), objects, unclassified, ..nothing })
}

/// By halving. `last` is known to hold, and so does everything after one that holds.
fn first_generation_where(
    mut first: u128,
    mut last: u128,
    mut holds: impl FnMut(u128) -> Result<bool, EngineError>,
) -> Result<u128, EngineError> {
    while first < last {
        let middle = first.midpoint(last);
        (first, last) = if holds(middle)? { (first, middle) } else { (middle + 1, last) };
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
    let cells = translated(&cells, [cells[0].1, cells[0].0].map(i64::wrapping_neg)).collect();
    let whole = Species::identify(
        cells,
        (universe.rule(), ash.generation % 2 == 1),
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
            census: self.settled_at.map(|_| entries.chain(unclassified).collect()),
            seed,
        };
        serde_json::to_string(&report).expect("plain data")
    }
}
