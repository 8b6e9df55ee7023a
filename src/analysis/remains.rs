//! What a universe has settled into, with the proof that it has.

use super::Object;
use super::cells::{Cell, alone, lcm, listed};
use super::meeting::{laps, may_meet, may_meet_on_torus, may_meet_on_tube, window_needed};
use super::survey::{Spans, Survey, survey, whole};
use crate::job::Progress;
use crate::life::{Boundary, Halt, Topology, Universe};

/// Cells are followed for at most so many generations to see which belong together.
const LONGEST_WINDOW: u128 = 20_000;
/// On a grid whose cycle is known, the objects are only counted, and so many generations will do.
const CENSUS_WINDOW: u128 = 60;

/// What the population suggests.
#[derive(Clone, Copy)]
pub struct Hunch {
    /// It seems to repeat after so many generations.
    pub period: u128,
    /// The most generations for which it is worth following cells that do not.
    pub effort: u128,
}

pub struct Remains {
    /// A generation that is settled.
    pub generation: u128,
    /// On a grid the length of the cycle. On the plane, the period of all that stays in place.
    pub period: u128,
    pub survey: Survey,
    /// The objects are all that there is, and tell every later generation.
    is_foretold: bool,
    grid: Option<Topology>,
}

/// What the clusters are in any generation, if they have always been there.
pub fn cells_of(survey: &Survey, generation: u128, grid: Option<Topology>) -> Vec<Cell> {
    let cells = survey.clusters.iter().flat_map(|cluster| cluster.cells_at(generation, grid));
    let mut cells = Vec::from_iter(cells.map(|(x, y, state)| (y, x, state)));
    cells.sort_unstable();
    cells
}

/// The clusters of some cells on the plane, if all of them are periodic and leave their neighbours alone.
fn periodic(
    cells: &[Cell],
    like: &Universe,
    Hunch { period, effort }: Hunch,
    progress: &Progress,
) -> Result<Option<Survey>, Halt> {
    let mut window = period;
    while window <= LONGEST_WINDOW {
        let universe = alone(cells, like.rule(), like.generation(), like.resources())?;
        // A population can repeat sooner than its cells, as a glider's does.
        let survey =
            survey(universe, Spans { lead: window, window, alone: 4 * window + 64 }, false, progress)?;
        match window_needed(&survey.clusters, window) {
            // A ship may leave debris for several periods before it clears that away.
            _ if survey.strangers > 0 && 2 * window <= effort.min(16 * period) => window *= 2,
            _ if survey.strangers > 0 => break,
            needed if needed > window => window = needed,
            // What became periodic only during the lead is left for a later look.
            _ => return Ok((cells_of(&survey, like.generation(), None) == cells).then_some(survey)),
        }
    }
    // Gliders may be on their way from one part to another for far longer than that.
    whole(cells, like, 4 * period + 64, progress)
}

/// The least divisor of a cycle's length that `repeats`.
fn shortest(mut length: u128, mut repeats: impl FnMut(u128) -> Result<bool, Halt>) -> Result<u128, Halt> {
    let (mut rest, mut prime) = (length, 2);
    while rest > 1 {
        prime = if prime * prime > rest || prime > 1 << 20 { rest } else { prime };
        if !rest.is_multiple_of(prime) {
            prime += 1;
            continue;
        }
        rest /= prime;
        if repeats(length / prime)? {
            length /= prime;
        }
    }
    Ok(length)
}

fn comes_back(universe: &Universe, generations: u128, progress: &Progress) -> Result<bool, Halt> {
    let mut later = universe.copied(progress)?;
    later.run(generations, progress)?;
    Ok(!(universe.rule().strobes() && generations % 2 == 1)
        && later.population() == universe.population()
        && listed(&later)? == listed(universe)?)
}

/// Where to cut a ring so that the cut is farthest from any of some places, counted from 0.
fn cut(places: impl Iterator<Item = i64>, length: i64) -> i64 {
    let mut places = Vec::from_iter(places);
    places.sort_unstable();
    let ends = places.iter().skip(1).copied().chain(places.first().map(|first| first + length));
    places
        .iter()
        .zip(ends)
        .max_by_key(|&(from, to)| to - from)
        .map_or(0, |(from, to)| (from + to) / 2 % length)
}

fn plain_torus(universe: &Universe) -> Option<Topology> {
    universe.topology().filter(|grid| grid.boundary() == Boundary::Torus && !grid.is_shifted())
}

/// A torus's cells on the plane, cut open where they leave most room.
fn unrolled(universe: &Universe, grid: Topology) -> Result<Vec<Cell>, Halt> {
    let (mut cells, rect, [width, height]) = (listed(universe)?, grid.rect(), grid.sides().map(i64::from));
    let mut unroll = |first: i64, length: i64, place: fn(&mut Cell) -> &mut i64| {
        if length > 0 {
            let first = first + cut(cells.iter_mut().map(|cell| *place(cell) - first), length);
            cells.iter_mut().map(place).for_each(|at| *at = first + (*at - first).rem_euclid(length));
        }
    };
    unroll(rect.left, width, |cell| &mut cell.1);
    unroll(rect.top, height, |cell| &mut cell.0);
    cells.sort();
    Ok(cells)
}

impl Remains {
    /// For a universe on the plane.
    pub fn on_plane(universe: &Universe, hunch: Hunch, progress: &Progress) -> Result<Option<Self>, Halt> {
        let survey = periodic(&listed(universe)?, universe, hunch, progress)?
            .filter(|survey| !may_meet(&survey.clusters));
        Ok(survey.map(|survey| Self::open(survey, universe)))
    }

    /// Of objects that have room to fly away.
    fn open(survey: Survey, universe: &Universe) -> Self {
        let periods = || survey.objects.iter().map(|object| object.species.period);
        let stays = periods().any(|period| !period.moves());
        let period = periods()
            .filter(|period| period.moves() != stays)
            .fold(1, |all, period| lcm(all, period.generations));
        Self {
            generation: universe.generation(),
            period,
            survey,
            is_foretold: true,
            grid: universe.topology(),
        }
    }

    /// Likewise on a torus with one endless axis.
    pub fn on_tube(universe: &Universe, hunch: Hunch, progress: &Progress) -> Result<Option<Self>, Halt> {
        let Some(grid) = plain_torus(universe) else { return Ok(None) };
        let survey = periodic(&unrolled(universe, grid)?, universe, hunch, progress)?;
        Ok(survey
            .filter(|survey| !may_meet_on_tube(&survey.clusters, grid.sides()))
            .map(|survey| Self::open(survey, universe)))
    }

    /// Likewise on a torus with room between its objects, where a ship may take far too long to be seen coming back.
    pub fn on_open_torus(
        universe: &Universe,
        hunch: Hunch,
        progress: &Progress,
    ) -> Result<Option<Self>, Halt> {
        let Some(grid) = plain_torus(universe) else { return Ok(None) };
        let survey = periodic(&unrolled(universe, grid)?, universe, hunch, progress)?;
        let Some(survey) = survey.filter(|survey| !may_meet_on_torus(&survey.clusters, grid.sides())) else {
            return Ok(None);
        };

        let cycle = |object: &Object| {
            let period = object.species.period;
            period
                .generations
                .saturating_mul(laps(period.displacement.map(i128::from), grid.sides().map(i128::from)))
        };
        let period = survey.objects.iter().map(cycle).fold(1, lcm);
        let remains =
            Self { generation: universe.generation(), period, survey, is_foretold: true, grid: Some(grid) };
        let (now, stride) = (remains.cells_at(remains.generation), 1 + u128::from(universe.rule().strobes()));
        let period = shortest(period, |sooner| {
            Ok(sooner.is_multiple_of(stride)
                && remains.cells_at(remains.generation.wrapping_add(sooner)) == now)
        })?;
        Ok(Some(Self { period, ..remains }))
    }

    /// For a universe on a grid that is just as it was `length` generations ago.
    pub fn on_cycle(universe: &Universe, length: u128, progress: &Progress) -> Result<Self, Halt> {
        let period = shortest(length, |sooner| comes_back(universe, sooner, progress))?;
        let window = period.min(CENSUS_WINDOW);
        let spans = Spans { lead: window, window, alone: period.min(1024) + 64 };
        let mut best = survey(universe.copied(progress)?, spans, true, progress)?;
        // A ship is in pieces while it crosses a twisted seam.
        for later in (1..=3).map(|third| third * 11).take_while(|&later| later < period) {
            if best.strangers == 0 || best.strangers > 20 || plain_torus(universe).is_some() {
                break;
            }
            let other =
                survey(universe.copied(progress)?, Spans { lead: window + later, ..spans }, true, progress)?;
            best = if other.strangers < best.strangers { other } else { best };
        }
        let survey = best;
        Ok(Self {
            generation: universe.generation(),
            period,
            survey,
            is_foretold: false,
            grid: universe.topology(),
        })
    }

    fn cells_at(&self, generation: u128) -> Vec<Cell> {
        cells_of(&self.survey, generation, self.grid)
    }

    /// Whether an earlier generation of the same run is settled already.
    pub fn hold_in(&self, universe: &Universe, progress: &Progress) -> Result<bool, Halt> {
        if !self.is_foretold {
            return comes_back(universe, self.period, progress);
        }
        let generation = universe.generation();
        let count: usize =
            self.survey.clusters.iter().map(|cluster| cluster.cells_at(generation, self.grid).count()).sum();
        Ok(universe.population() == count as u128 && listed(universe)? == self.cells_at(generation))
    }
}
