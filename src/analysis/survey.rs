//! Sorts a universe's cells into clusters that do not interact, and identifies each.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cells::{
    Cell, UnionFind, bounds, for_each_nearby_run, isolated_universe, list_cells, origin_of, translated,
    try_list_cells,
};
use super::{Species, pseudo_objects};
use crate::job::Progress;
use crate::life::{Boundary, EngineError, Limits, Rect, Rule, Topology, Universe};

/// On a torus, this many cells from the opposite side are copied around the edges, so that an object
/// on a seam is whole.
const TORUS_MARGIN: i64 = 64;
/// The ancestor of a cell that comes from beyond an edge.
const NO_ANCESTOR: usize = usize::MAX;
/// The durations for a universe that is still running, whose present generation is wanted.
const QUICK_SURVEY: SurveyDurations = SurveyDurations { lead: 0, window: 8, isolated: 64 };

/// For how many generations cells are followed.
#[derive(Clone, Copy)]
pub struct SurveyDurations {
    /// Before the generation that is surveyed. This ties a loose spark, which only dies, to whatever gave it off.
    pub lead: u128,
    /// After the generation that is surveyed, to see what belongs together.
    pub window: u128,
    /// The longest that each cluster is run alone, to see whether it repeats.
    pub isolated: u128,
}

/// A species at some position.
#[derive(Clone, Debug)]
pub struct Object {
    /// What it is.
    pub species: Arc<Species>,
    /// Where the species' origin lies at `generation`, when it is in its first phase.
    pub(super) origin: [i64; 2],
    pub(super) generation: u128,
}

impl Object {
    /// Its phase in any generation, if it has always been left alone, and where its origin lies then.
    fn phase_at(&self, generation: u128) -> (&[Cell], [i64; 2]) {
        let period = self.species.period;
        let elapsed = generation.wrapping_sub(self.generation) as i128;
        let laps = elapsed.div_euclid(period.generations as i128);
        let phase = elapsed.rem_euclid(period.generations as i128);
        let origin = [0, 1]
            .map(|axis| self.origin[axis].wrapping_add(period.displacement[axis].wrapping_mul(laps as i64)));
        (&self.species.phases[phase as usize], origin)
    }

    /// Its cells in any generation, as `(x, y, state)`.
    pub fn cells_at(&self, generation: u128, grid: Option<Topology>) -> impl Iterator<Item = (i64, i64, u8)> {
        let (cells, origin) = self.phase_at(generation);
        translated(cells, origin)
            .filter_map(move |(y, x, state)| Topology::wrap(grid, x, y).map(|(x, y)| (x, y, state)))
    }

    /// Its centre in any generation, as a cell and an offset from that cell's corner. A spaceship's centre moves
    /// at a steady speed.
    pub fn centre_at(&self, generation: u128, grid: Option<Topology>) -> ([i64; 2], [f32; 2]) {
        let period = self.species.period;
        let Rect { left, top, right, bottom } = self.species.envelope;
        let elapsed = generation.wrapping_sub(self.generation) as i128;
        let period_fraction =
            elapsed.rem_euclid(period.generations as i128) as f32 / period.generations as f32 - 0.5;
        let (_, origin) = self.phase_at(generation);
        let sums = [left + right + 1, top + bottom + 1];
        let offset =
            [0, 1].map(|axis| sums[axis] as f32 / 2.0 + period_fraction * period.displacement[axis] as f32);
        let [x, y] = [0, 1].map(|axis| origin[axis].wrapping_add(offset[axis].floor() as i64));
        (Topology::wrap(grid, x, y).unwrap_or((x, y)).into(), offset.map(|offset| offset - offset.floor()))
    }

    /// Counts from the start of the period that a later generation falls in.
    pub(super) fn move_to_lap_of(&mut self, generation: u128) {
        let period = self.species.period;
        let laps = (generation - self.generation) as u64 / period.generations as u64;
        self.generation += u128::from(laps) * period.generations;
        self.origin = [0, 1].map(|axis| self.origin[axis] + period.displacement[axis] * laps as i64);
    }

    /// The rectangle around its cells during one period, from its own generation on.
    pub(super) fn envelope(&self) -> Rect {
        let Rect { left, top, right, bottom } = self.species.envelope;
        let [x, y] = self.origin;
        Rect {
            left: left.saturating_add(x),
            top: top.saturating_add(y),
            right: right.saturating_add(x),
            bottom: bottom.saturating_add(y),
        }
    }
}

/// What was found in one generation.
#[derive(Default)]
pub struct Survey {
    /// Groups of cells that did not interact with each other for as long as they were followed.
    pub clusters: Vec<Object>,
    /// The clusters, split into their parts.
    pub objects: Vec<Object>,
    /// The number of clusters that do not repeat when they are run alone.
    pub unclassified: usize,
    /// The cells of those, if the survey was thorough.
    pub aperiodic: Vec<Vec<Cell>>,
}

/// A cluster that repeats, and its parts, which have the same origin.
pub struct Identified {
    pub whole: Arc<Species>,
    pub parts: Vec<Arc<Species>>,
}

/// Finds and identifies the clusters. Unless `is_thorough`, it stops at the first that is unclassified.
pub fn survey(
    mut universe: Universe,
    durations: SurveyDurations,
    is_thorough: bool,
    progress: &Progress,
) -> Result<Survey, EngineError> {
    let rule = &universe.rule().clone();
    let generation = universe.generation().saturating_add(durations.lead);
    let limits = universe.limits();
    let grid = universe.topology();
    let mut survey = Survey::default();
    let mut known = FxHashMap::<Vec<Cell>, Option<Identified>>::default();
    let mut wraps_around = false;
    for cluster in find_clusters(&mut universe, durations, progress)? {
        let (y, x, _) = cluster[0];
        let origin = origin_of(&cluster, rule).unwrap_or([x, y]);
        // Of an object's copies around a torus, one begins inside.
        if let Some(grid) = grid.map(Topology::rect).filter(|grid| !grid.contains(x, y)) {
            // A cluster that reaches all round the torus has no such copy.
            wraps_around |= bounds(&cluster)
                .is_some_and(|own| own.width() > grid.width() || own.height() > grid.height());
            continue;
        }
        let shape = Vec::from_iter(translated(&cluster, origin.map(i64::wrapping_neg)));
        if !known.contains_key(&shape) {
            let is_odd = generation % 2 == 1;
            let identified = identify(shape.clone(), rule, is_odd, durations.isolated, limits, progress)?;
            known.insert(shape.clone(), identified);
        }
        let object = |species: &Arc<Species>| Object { species: species.clone(), origin, generation };
        match &known[&shape] {
            Some(Identified { whole, parts }) => {
                survey.clusters.push(object(whole));
                survey.objects.extend(parts.iter().map(object));
            }
            None if is_thorough => {
                survey.unclassified += 1;
                survey.aperiodic.push(cluster);
            }
            None => return Ok(Survey { unclassified: 1, ..survey }),
        }
    }
    Ok(Survey { unclassified: survey.unclassified.max(wraps_around.into()), ..survey })
}

/// Some cells as one cluster, if they repeat within `max_generations`. `template` gives their rule and generation.
pub fn survey_as_one_cluster(
    cells: &[Cell],
    template: &Universe,
    max_generations: u128,
    progress: &Progress,
) -> Result<Option<Survey>, EngineError> {
    let Some([x, y]) = origin_of(cells, template.rule()) else { return Ok(None) };
    let generation = template.generation();
    let shape = translated(cells, [x, y].map(i64::wrapping_neg)).collect();
    let known =
        identify(shape, template.rule(), generation % 2 == 1, max_generations, template.limits(), progress)?;
    let object = |species| Object { species, origin: [x, y], generation };
    Ok(known.map(|Identified { whole, parts }| Survey {
        clusters: vec![object(whole)],
        objects: parts.into_iter().map(object).collect(),
        ..Survey::default()
    }))
}

/// What some cells are, if they repeat within `max_generations` when they are alone.
pub fn identify(
    cells: Vec<Cell>,
    rule: &Rule,
    is_odd: bool,
    max_generations: u128,
    limits: Limits,
    progress: &Progress,
) -> Result<Option<Identified>, EngineError> {
    let Some(whole) =
        Species::identify(cells, rule, is_odd, max_generations, limits, progress)?.map(Arc::new)
    else {
        return Ok(None);
    };
    let parts = pseudo_objects::split_into_parts(&whole, rule, progress)?;
    if parts.len() == 1 {
        return Ok(Some(Identified { whole: whole.clone(), parts: vec![whole] }));
    }
    let part_species = parts.into_iter().map(|part| {
        Ok(Species::identify(part, rule, is_odd, whole.period.generations, limits, progress)?.map(Arc::new))
    });
    let parts = part_species.collect::<Result<Option<Vec<_>>, EngineError>>()?;
    Ok(Some(Identified { whole: whole.clone(), parts: parts.unwrap_or(vec![whole]) }))
}

/// The cells after the lead, grouped so that two groups have not come within twice the rule's reach of each other, and will not.
fn find_clusters(
    universe: &mut Universe,
    durations: SurveyDurations,
    progress: &Progress,
) -> Result<Vec<Vec<Cell>>, EngineError> {
    let first = cells_with_margin(universe)?;
    let mut before = UnionFind::new(first.len());
    let (cells, ancestors) = track_ancestry(universe, first, &mut before, durations.lead, progress)?;
    let mut groups = UnionFind::new(cells.len());
    let mut first_descendant = FxHashMap::default();
    for (number, ancestor) in
        ancestors.into_iter().enumerate().filter(|&(_, ancestor)| ancestor != NO_ANCESTOR)
    {
        groups.union(number, *first_descendant.entry(before.find(ancestor)).or_insert(number));
    }
    track_ancestry(universe, cells.clone(), &mut groups, durations.window, progress)?;
    Ok(groups.partition(&cells))
}

/// Joins those of the present cells whose descendants come near each other. Returns the last generation, with an
/// ancestor for each of its cells.
fn track_ancestry(
    universe: &mut Universe,
    mut cells: Vec<Cell>,
    groups: &mut UnionFind,
    generations: u128,
    progress: &Progress,
) -> Result<(Vec<Cell>, Vec<usize>), EngineError> {
    let mut ancestors = Vec::from_iter(0..cells.len());
    let reach = i64::from(universe.rule().reach());
    for elapsed in 0..=generations {
        progress.check()?;
        for_each_nearby_run(&cells, &cells, 2 * reach, |a, b| {
            if a > b && ancestors[a].max(ancestors[b]) != NO_ANCESTOR {
                groups.union(ancestors[a], ancestors[b]);
            }
        });
        if elapsed < generations {
            universe.advance(1, None)?;
            let next = cells_with_margin(universe)?;
            let mut next_ancestors = vec![NO_ANCESTOR; next.len()];
            for_each_nearby_run(&next, &cells, reach, |child, parent| {
                next_ancestors[child] = next_ancestors[child].min(ancestors[parent])
            });
            cells = next;
            ancestors = next_ancestors;
        }
    }
    Ok((cells, ancestors))
}

/// The cells in reading order. On a torus, with copies of them in a margin around it.
fn cells_with_margin(universe: &Universe) -> Result<Vec<Cell>, EngineError> {
    let mut cells = try_list_cells(universe)?;
    let torus = universe.topology().filter(|grid| grid.boundary() == Boundary::Torus);
    if let Some((rect, grid)) = Topology::finite_rect(torus).zip(torus) {
        let [width, height] = grid.sides().map(i64::from);
        let [across, down] = grid.shift();
        let count = cells.len();
        for (i, j) in Rect::cell(0, 0).expanded(1).cells().filter(|&copy| copy != (0, 0)) {
            let copy = translated(&cells[..count], [i * width - j * across, j * height - i * down]);
            cells
                .extend(Vec::from_iter(copy.filter(|&(y, x, _)| rect.expanded(TORUS_MARGIN).contains(x, y))));
        }
        cells.sort();
    }
    Ok(cells)
}

/// Copies a part of a universe, which need not have settled, and returns the work of finding the objects of
/// short period in it.
pub fn find_objects_in(
    universe: &Universe,
    rect: Rect,
) -> impl FnOnce(&Progress) -> Result<Vec<Object>, EngineError> + use<> {
    let rule = universe.rule().clone();
    let part = universe.copy_rect(rect.expanded(2 * QUICK_SURVEY.window as i64 * i64::from(rule.reach())));
    let generation = universe.generation();
    let limits = universe.limits();
    move |progress| {
        let isolated = isolated_universe(&list_cells(&part), &rule, generation, limits)?;
        let isolated = isolated.without_marks(progress)?.unwrap_or(isolated);
        let objects = survey(isolated, QUICK_SURVEY, true, progress)?.objects;
        Ok(objects.into_iter().filter(|object| object.envelope().intersection(rect).is_some()).collect())
    }
}
