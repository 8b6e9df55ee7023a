//! What a universe has settled into, with the proof that it has.

use super::Object;
use super::cells::{Cell, isolated_universe, lcm, try_list_cells};
use super::collision::{
    may_collide, may_collide_on_torus, may_collide_on_tube, steps_around_torus, window_needed,
};
use super::survey::{Survey, SurveyDurations, survey, survey_as_one_cluster};
use crate::job::Progress;
use crate::life::{EngineError, Topology, Universe};

/// Cells are followed for at most this many generations to see which belong together.
const MAX_WINDOW: u128 = 20_000;
/// On a grid whose cycle is known, the objects are only counted, and this many generations will do.
const CENSUS_WINDOW: u128 = 60;

/// A period that the population suggests, and that the cells have yet to confirm.
#[derive(Clone, Copy)]
pub struct PeriodGuess {
    /// The population seems to repeat after this many generations.
    pub period: u128,
    /// The most generations for which it is worth following cells that do not repeat.
    pub max_window: u128,
}

/// The periodic objects that a universe has settled into.
pub struct Ash {
    /// A generation that is settled.
    pub generation: u128,
    /// On a grid the length of the cycle. On the plane, the period of all that stays in place.
    pub period: u128,
    pub survey: Survey,
    /// The objects are all that there is, and predict every later generation.
    is_predictable: bool,
    grid: Option<Topology>,
}

/// The cells of the clusters in any generation, if they have always been there.
pub fn predicted_cells(survey: &Survey, generation: u128, grid: Option<Topology>) -> Vec<Cell> {
    let cells = survey.clusters.iter().flat_map(|cluster| cluster.cells_at(generation, grid));
    let mut cells = Vec::from_iter(cells.map(|(x, y, state)| (y, x, state)));
    cells.sort_unstable();
    cells
}

/// The clusters of some cells on the plane, if all of them are periodic and leave their neighbours alone.
fn survey_if_periodic(
    cells: &[Cell],
    template: &Universe,
    PeriodGuess { period, max_window }: PeriodGuess,
    progress: &Progress,
) -> Result<Option<Survey>, EngineError> {
    let mut window = period;
    while window <= MAX_WINDOW {
        let universe = isolated_universe(cells, template.rule(), template.generation(), template.limits())?;
        // A population can repeat sooner than its cells, as a glider's does.
        let durations = SurveyDurations { lead: window, window, isolated: 4 * window + 64 };
        let survey = survey(universe, durations, false, progress)?;
        match window_needed(&survey.clusters, window) {
            // A ship may leave debris for several periods before it clears that away.
            _ if survey.unclassified > 0 && 2 * window <= max_window.min(16 * period) => window *= 2,
            _ if survey.unclassified > 0 => break,
            needed if needed > window => window = needed,
            // What became periodic only during the lead is left for a later check.
            _ => {
                return Ok((predicted_cells(&survey, template.generation(), None) == cells).then_some(survey));
            }
        }
    }
    // Gliders may be on their way from one part to another for far longer than that.
    survey_as_one_cluster(cells, template, 4 * period + 64, progress)
}

/// The least divisor of a cycle's length that `repeats`.
pub fn shortest_repeating_divisor(
    mut length: u128,
    mut repeats: impl FnMut(u128) -> Result<bool, EngineError>,
) -> Result<u128, EngineError> {
    let mut rest = length;
    let mut prime = 2;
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

/// Whether a universe has just the same cells again after some generations.
pub fn repeats_after(
    universe: &Universe,
    generations: u128,
    progress: &Progress,
) -> Result<bool, EngineError> {
    let mut later = universe.duplicate(progress)?;
    later.run(generations, progress)?;
    Ok(!(universe.rule().is_strobing() && generations % 2 == 1)
        && later.population() == universe.population()
        && try_list_cells(&later)? == try_list_cells(universe)?)
}

/// Where to cut a ring so that the cut is farthest from any of the positions, counted from 0.
fn best_cut_position(positions: impl Iterator<Item = i64>, length: i64) -> i64 {
    let mut positions = Vec::from_iter(positions);
    positions.sort_unstable();
    let ends = positions.iter().skip(1).copied().chain(positions.first().map(|first| first + length));
    positions
        .iter()
        .zip(ends)
        .max_by_key(|&(from, to)| to - from)
        .map_or(0, |(from, to)| (from + to) / 2 % length)
}

fn unshifted_torus(universe: &Universe) -> Option<Topology> {
    universe.topology().filter(|grid| grid.is_plain_torus())
}

/// A torus's cells on the plane, cut open where they leave most room.
fn unroll_torus(universe: &Universe, grid: Topology) -> Result<Vec<Cell>, EngineError> {
    let mut cells = try_list_cells(universe)?;
    let rect = grid.rect();
    let [width, height] = grid.sides().map(i64::from);
    let mut unroll = |first: i64, length: i64, coordinate: fn(&mut Cell) -> &mut i64| {
        if length > 0 {
            let first =
                first + best_cut_position(cells.iter_mut().map(|cell| *coordinate(cell) - first), length);
            for at in cells.iter_mut().map(coordinate) {
                *at = first + (*at - first).rem_euclid(length);
            }
        }
    };
    unroll(rect.left, width, |(_, x, _)| x);
    unroll(rect.top, height, |(y, _, _)| y);
    cells.sort();
    Ok(cells)
}

impl Ash {
    /// The ash of a universe on the plane, if it has settled.
    pub fn on_plane(
        universe: &Universe,
        guess: PeriodGuess,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let survey = survey_if_periodic(&try_list_cells(universe)?, universe, guess, progress)?
            .filter(|survey| !may_collide(&survey.clusters));
        Ok(survey.map(|survey| Self::from_survey(survey, universe)))
    }

    /// The ash of objects that have room to fly away. Spaceships count for its period only if nothing else is left.
    fn from_survey(survey: Survey, universe: &Universe) -> Self {
        let periods = || survey.objects.iter().map(|object| object.species.period);
        let has_stationary = periods().any(|period| !period.is_moving());
        let period = periods()
            .filter(|period| period.is_moving() != has_stationary)
            .fold(1, |all, period| lcm(all, period.generations));
        Self {
            generation: universe.generation(),
            period,
            survey,
            is_predictable: true,
            grid: universe.topology(),
        }
    }

    /// The ash of a universe on a torus with one endless axis, if it has settled.
    pub fn on_tube(
        universe: &Universe,
        guess: PeriodGuess,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let Some(grid) = unshifted_torus(universe) else { return Ok(None) };
        let survey = survey_if_periodic(&unroll_torus(universe, grid)?, universe, guess, progress)?;
        Ok(survey
            .filter(|survey| !may_collide_on_tube(&survey.clusters, grid.sides()))
            .map(|survey| Self::from_survey(survey, universe)))
    }

    /// The ash of a universe on a torus with room between its objects, if it has settled. The cycle is calculated,
    /// because a spaceship may take far too long to be seen coming back.
    pub fn on_sparse_torus(
        universe: &Universe,
        guess: PeriodGuess,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let Some(grid) = unshifted_torus(universe) else { return Ok(None) };
        let survey = survey_if_periodic(&unroll_torus(universe, grid)?, universe, guess, progress)?;
        let Some(survey) = survey.filter(|survey| !may_collide_on_torus(&survey.clusters, grid.sides()))
        else {
            return Ok(None);
        };

        let cycle = |object: &Object| {
            let period = object.species.period;
            period.generations.saturating_mul(steps_around_torus(
                period.displacement.map(i128::from),
                grid.sides().map(i128::from),
            ))
        };
        let period = survey.objects.iter().map(cycle).fold(1, lcm);
        let ash = Self {
            generation: universe.generation(),
            period,
            survey,
            is_predictable: true,
            grid: Some(grid),
        };
        let now = ash.cells_at(ash.generation);
        let stride = 1 + u128::from(universe.rule().is_strobing());
        let period = shortest_repeating_divisor(period, |divisor| {
            Ok(divisor.is_multiple_of(stride) && ash.cells_at(ash.generation.wrapping_add(divisor)) == now)
        })?;
        Ok(Some(Self { period, ..ash }))
    }

    /// The ash of a universe on a grid that is just as it was `length` generations ago.
    pub fn on_cycle(universe: &Universe, length: u128, progress: &Progress) -> Result<Self, EngineError> {
        let period =
            shortest_repeating_divisor(length, |divisor| repeats_after(universe, divisor, progress))?;
        let window = period.min(CENSUS_WINDOW);
        let durations = SurveyDurations { lead: window, window, isolated: period.min(1024) + 64 };
        let mut best = survey(universe.duplicate(progress)?, durations, true, progress)?;
        // A ship is in pieces while it crosses a twisted seam.
        for later in (1..=3).map(|third| third * 11).take_while(|&later| later < period) {
            if best.unclassified == 0 || best.unclassified > 20 || unshifted_torus(universe).is_some() {
                break;
            }
            let durations = SurveyDurations { lead: window + later, ..durations };
            let other = survey(universe.duplicate(progress)?, durations, true, progress)?;
            if other.unclassified < best.unclassified {
                best = other;
            }
        }
        Ok(Self {
            generation: universe.generation(),
            period,
            survey: best,
            is_predictable: false,
            grid: universe.topology(),
        })
    }

    fn cells_at(&self, generation: u128) -> Vec<Cell> {
        predicted_cells(&self.survey, generation, self.grid)
    }

    /// Whether an earlier generation of the same run is settled already.
    pub fn is_reached_by(&self, universe: &Universe, progress: &Progress) -> Result<bool, EngineError> {
        if !self.is_predictable {
            return repeats_after(universe, self.period, progress);
        }
        let generation = universe.generation();
        let count: usize =
            self.survey.clusters.iter().map(|cluster| cluster.cells_at(generation, self.grid).count()).sum();
        Ok(universe.population() == count as u128 && try_list_cells(universe)? == self.cells_at(generation))
    }
}
