//! What a pattern is, when it settles and what it leaves.

use serde::Serialize;

use super::cells::{lcm, moved};
use super::remains::{Remains, cells_of};
use super::search::{Found, Limits, search};
use super::{Object, Period, Species, census};
use crate::job::Progress;
use crate::life::{Boundary, Halt, Topology, Universe};

/// A pattern of more cells than this, times its period, is not given a code as a whole.
const LARGEST_WHOLE: u128 = 2_000_000;

/// The first three are for a pattern that comes back just as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
    Dies,
    Settles,
    Grows,
    Unknown,
}

impl Kind {
    /// The word in reports.
    pub fn name(self) -> &'static str {
        ["still life", "oscillator", "spaceship", "dies", "settles", "grows", "unknown"][self as usize]
    }

    /// The kind of something that comes back.
    pub fn of(period: Period) -> Self {
        match period.generations {
            _ if period.moves() => Self::Spaceship,
            1 => Self::StillLife,
            _ => Self::Oscillator,
        }
    }
}

/// All that was found out.
#[derive(Debug)]
pub struct Analysis {
    /// What the pattern is or does.
    pub kind: Kind,
    /// Its own period. If it settles, that of a grid's cycle, or on the plane of all that stays in place.
    pub period: Option<Period>,
    /// The pattern as one object, if it is that.
    pub whole: Option<Species>,
    /// The first generation from which only periodic objects remain, which never meet again.
    pub settled_at: Option<u128>,
    /// Those objects.
    pub objects: Vec<Object>,
    /// On a grid, the things that would not last on the plane: they lean on an edge, or reach all round.
    pub strangers: usize,
    /// The last generation that was looked at.
    pub reached: u128,
    /// What ended the search before its limits.
    pub halt: Option<Halt>,
}

/// Analyses a universe from its present generation on. It fails only if it is cancelled or cannot begin.
pub fn analyse(start: &Universe, limits: Limits, progress: &Progress) -> Result<Analysis, Halt> {
    analyse_after(start.generation(), |_| start.copied(progress), start, limits, progress)
}

/// The same for a run that began at the generation `origin`, and has come to `present`. `recall` gives its
/// earlier generations, which are needed only if it has settled already.
pub fn analyse_after(
    origin: u128,
    mut recall: impl FnMut(u128) -> Result<Universe, Halt>,
    present: &Universe,
    limits: Limits,
    progress: &Progress,
) -> Result<Analysis, Halt> {
    let mut universe = present.copied(progress)?;
    let (found, halt) = search(&mut universe, limits, progress);
    progress.check()?;
    let nothing = Analysis {
        kind: Kind::Unknown,
        period: None,
        whole: None,
        settled_at: None,
        objects: Vec::new(),
        strangers: 0,
        reached: universe.generation(),
        halt,
    };
    let remains = match found {
        Found::Settled(remains) => remains,
        Found::Growing => return Ok(Analysis { kind: Kind::Grows, ..nothing }),
        Found::Nothing => return Ok(nothing),
    };

    let settled_at = if remains.hold_in(present, progress)? {
        first_that_holds(origin, present.generation(), |generation| {
            remains.hold_in(&recall(generation)?, progress)
        })?
    } else {
        let mut unsettled = present.copied(progress)?;
        first_that_holds(present.generation() + 1, remains.generation, |generation| {
            let mut probe = unsettled.copied(progress)?;
            probe.run(generation - probe.generation(), progress)?;
            remains.hold_in(&probe, progress).inspect(|holds| {
                if !holds {
                    unsettled = probe;
                }
            })
        })?
    };
    let (kind, period, whole) = match universe.population() {
        0 => (Kind::Dies, None, None),
        _ => match (settled_at == origin)
            .then(|| as_a_whole(&remains, &universe, progress))
            .transpose()?
            .flatten()
        {
            Some((period, whole)) => (Kind::of(period), Some(period), whole),
            None => (Kind::Settles, Some(Period { generations: remains.period, displacement: [0, 0] }), None),
        },
    };
    let (objects, strangers) = (remains.survey.objects, remains.survey.strangers);
    Ok(Analysis { kind, period, whole, settled_at: Some(settled_at), objects, strangers, ..nothing })
}

/// By halving. `last` is known to hold, and so does everything after one that holds.
fn first_that_holds(
    mut first: u128,
    mut last: u128,
    mut holds: impl FnMut(u128) -> Result<bool, Halt>,
) -> Result<u128, Halt> {
    while first < last {
        let middle = first.midpoint(last);
        (first, last) = if holds(middle)? { (first, middle) } else { (middle + 1, last) };
    }
    Ok(last)
}

/// The period of everything together, unless its parts drift apart.
fn as_a_whole(
    remains: &Remains,
    universe: &Universe,
    progress: &Progress,
) -> Result<Option<(Period, Option<Species>)>, Halt> {
    let periods = || remains.survey.clusters.iter().map(|cluster| cluster.species.period);
    let on_grid =
        universe.topology().map(|_| (Period { generations: remains.period, displacement: [0, 0] }, None));
    let Some(first) = periods().next().filter(|&first| {
        remains.survey.strangers == 0 && periods().all(|other| other.keeps_pace_with(first))
    }) else {
        return Ok(on_grid);
    };
    let generations = periods().fold(1, |all, period| lcm(all, period.generations));
    // Only a torus lets a ship be what it is on the plane.
    let is_as_on_plane = |grid: Topology| {
        if first.moves() { grid.boundary() == Boundary::Torus } else { generations == remains.period }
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
    if generations.saturating_mul(universe.population()) > LARGEST_WHOLE {
        return Ok(Some((period, None)));
    }
    let cells = cells_of(&remains.survey, remains.generation, None);
    let cells = moved(&cells, [cells[0].1, cells[0].0].map(i64::wrapping_neg)).collect();
    let whole = Species::of(
        cells,
        (universe.rule(), remains.generation % 2 == 1),
        generations,
        universe.resources(),
        progress,
    )?;
    Ok(Some((whole.as_ref().map_or(period, |whole| whole.period), whole)))
}

/// The keys are a promise to scripts.
#[derive(Serialize)]
struct Report<'a> {
    kind: &'static str,
    name: Option<&'static str>,
    apgcode: Option<&'a str>,
    period: Option<u128>,
    displacement: Option<[i64; 2]>,
    speed: Option<String>,
    settled_at: Option<u128>,
    census: Option<Vec<Entry<'a>>>,
    seed: Option<u64>,
}

#[derive(Serialize)]
struct Entry<'a> {
    apgcode: Option<&'a str>,
    name: Option<&'static str>,
    count: usize,
}

impl Analysis {
    /// One line of JSON. `seed` is that of the soup, if it was one.
    pub fn to_json(&self, seed: Option<u64>) -> String {
        let tallies = census(&self.objects);
        let entries = tallies.iter().map(|tally| Entry {
            apgcode: tally.species.apgcode(),
            name: tally.species.name(),
            count: tally.members.len(),
        });
        let strangers =
            (self.strangers > 0).then_some(Entry { apgcode: None, name: None, count: self.strangers });
        let report = Report {
            kind: self.kind.name(),
            name: self.whole.as_ref().and_then(Species::name),
            apgcode: self.whole.as_ref().and_then(Species::apgcode),
            period: self.period.map(|period| period.generations),
            displacement: self
                .period
                .filter(|_| self.kind != Kind::Settles)
                .map(|period| period.displacement),
            speed: self.period.and_then(Period::speed),
            settled_at: self.settled_at,
            census: self.settled_at.map(|_| entries.chain(strangers).collect()),
            seed,
        };
        serde_json::to_string(&report).expect("plain data")
    }
}
