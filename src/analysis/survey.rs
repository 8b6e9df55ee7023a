//! Sorts a universe's cells into clusters that keep to themselves, and finds out what each is.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cells::{
    Cell, UnionFind, bounds, for_each_nearby_pair, isolated_universe, list_cells, translated, try_list_cells,
};
use super::{Species, pseudo_objects};
use crate::job::Progress;
use crate::life::{Boundary, EngineError, Limits, Rect, Rule, Topology, Universe};

/// Around a torus, so many cells from the other side are seen too, so that an object on a seam is whole.
const TORUS_MARGIN: i64 = 64;
/// The ancestor of a cell that comes from beyond an edge.
const NO_ANCESTOR: usize = usize::MAX;
/// For a running universe, whose present generation is wanted.
const QUICK_SURVEY: SurveyDurations = SurveyDurations { lead: 0, window: 8, isolated: 64 };

/// For how many generations cells are followed.
#[derive(Clone, Copy)]
pub struct SurveyDurations {
    /// Before the generation that is surveyed. This ties a loose spark, which only dies, to whatever gave it off.
    pub lead: u128,
    /// After it, to see what belongs together.
    pub window: u128,
    /// At most, each cluster alone, to see whether it comes back.
    pub isolated: u128,
}

/// A species in some place.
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
        let (period, elapsed) = (self.species.period, generation.wrapping_sub(self.generation) as i128);
        let (laps, phase) =
            (elapsed.div_euclid(period.generations as i128), elapsed.rem_euclid(period.generations as i128));
        let place = [0, 1]
            .map(|axis| self.origin[axis].wrapping_add(period.displacement[axis].wrapping_mul(laps as i64)));
        (&self.species.phases[phase as usize], place)
    }

    /// Its cells then, as `(x, y, state)`.
    pub fn cells_at(&self, generation: u128, grid: Option<Topology>) -> impl Iterator<Item = (i64, i64, u8)> {
        let (cells, place) = self.phase_at(generation);
        translated(cells, place)
            .filter_map(move |(y, x, state)| Topology::wrap(grid, x, y).map(|(x, y)| (x, y, state)))
    }

    /// The middle of its path then, as a cell and the way from that cell's corner. A spaceship's moves evenly.
    pub fn centre_at(&self, generation: u128, grid: Option<Topology>) -> ([i64; 2], [f32; 2]) {
        let (period, Rect { left, top, right, bottom }) = (self.species.period, self.species.envelope);
        let elapsed = generation.wrapping_sub(self.generation) as i128;
        let along = elapsed.rem_euclid(period.generations as i128) as f32 / period.generations as f32 - 0.5;
        let (place, sums) = (self.phase_at(generation).1, [left + right + 1, top + bottom + 1]);
        let offset = [0, 1].map(|axis| sums[axis] as f32 / 2.0 + along * period.displacement[axis] as f32);
        let [x, y] = [0, 1].map(|axis| place[axis].wrapping_add(offset[axis].floor() as i64));
        (Topology::wrap(grid, x, y).unwrap_or((x, y)).into(), offset.map(|offset| offset - offset.floor()))
    }

    /// Around its cells in the period from its own generation on.
    pub(super) fn envelope(&self) -> Rect {
        let (Rect { left, top, right, bottom }, [x, y]) = (self.species.envelope, self.origin);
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
    /// Each is too far from the others to feel them, for as long as they were followed.
    pub clusters: Vec<Object>,
    /// The same, split into their parts.
    pub objects: Vec<Object>,
    /// The clusters that do not come back when they are alone.
    pub unclassified: usize,
}

/// A cluster, and its parts around the same origin.
type Identified = Option<(Arc<Species>, Vec<Arc<Species>>)>;

/// Unless it is to be `thorough`, it stops at the first stranger.
pub fn survey(
    mut universe: Universe,
    durations: SurveyDurations,
    is_thorough: bool,
    progress: &Progress,
) -> Result<Survey, EngineError> {
    let (rule, generation, limits, grid) = (
        universe.rule(),
        universe.generation().saturating_add(durations.lead),
        universe.limits(),
        universe.topology(),
    );
    let (mut survey, mut known) = (Survey::default(), FxHashMap::<Vec<Cell>, Identified>::default());
    let mut wraps_around = false;
    for cluster in find_clusters(&mut universe, durations, progress)? {
        let place = [cluster[0].1, cluster[0].0];
        // Of an object's copies around a torus, one begins inside.
        if let Some(grid) = grid.map(Topology::rect).filter(|grid| !grid.contains(place[0], place[1])) {
            // Unless it reaches all round.
            wraps_around |= bounds(&cluster)
                .is_some_and(|own| own.width() > grid.width() || own.height() > grid.height());
            continue;
        }
        let shape = Vec::from_iter(translated(&cluster, place.map(i64::wrapping_neg)));
        if !known.contains_key(&shape) {
            known.insert(
                shape.clone(),
                identify(shape.clone(), (rule, generation % 2 == 1), durations.isolated, limits, progress)?,
            );
        }
        let object = |species: &Arc<Species>| Object { species: species.clone(), origin: place, generation };
        match &known[&shape] {
            Some((whole, parts)) => {
                survey.clusters.push(object(whole));
                survey.objects.extend(parts.iter().map(object));
            }
            None if is_thorough => survey.unclassified += 1,
            None => return Ok(Survey { unclassified: 1, ..survey }),
        }
    }
    Ok(Survey { unclassified: survey.unclassified.max(wraps_around.into()), ..survey })
}

/// Some cells as one cluster, if they come back within `limit` generations.
pub fn survey_as_one_cluster(
    cells: &[Cell],
    template: &Universe,
    limit: u128,
    progress: &Progress,
) -> Result<Option<Survey>, EngineError> {
    let (generation, Some(&(y, x, _))) = (template.generation(), cells.first()) else { return Ok(None) };
    let shape = translated(cells, [x, y].map(i64::wrapping_neg)).collect();
    let known = identify(shape, (template.rule(), generation % 2 == 1), limit, template.limits(), progress)?;
    let object = |species| Object { species, origin: [x, y], generation };
    Ok(known.map(|(whole, parts)| Survey {
        clusters: vec![object(whole)],
        objects: parts.into_iter().map(object).collect(),
        unclassified: 0,
    }))
}

fn identify(
    cells: Vec<Cell>,
    setting: (Rule, bool),
    limit: u128,
    limits: Limits,
    progress: &Progress,
) -> Result<Identified, EngineError> {
    let Some(whole) = Species::identify(cells, setting, limit, limits, progress)?.map(Arc::new) else {
        return Ok(None);
    };
    let parts = pseudo_objects::split_into_parts(&whole, setting.0, progress)?;
    if parts.len() == 1 {
        return Ok(Some((whole.clone(), vec![whole])));
    }
    let each = parts.into_iter().map(|part| {
        Ok(Species::identify(part, setting, whole.period.generations, limits, progress)?.map(Arc::new))
    });
    let parts = each.collect::<Result<Option<Vec<_>>, EngineError>>()?;
    Ok(Some((whole.clone(), parts.unwrap_or(vec![whole]))))
}

/// The cells after the lead, grouped so that two groups have not come within two cells of each other, and will not.
fn find_clusters(
    universe: &mut Universe,
    durations: SurveyDurations,
    progress: &Progress,
) -> Result<Vec<Vec<Cell>>, EngineError> {
    let first = cells_with_margin(universe)?;
    let mut before = UnionFind::new(first.len());
    let (cells, ancestors) = track_ancestry(universe, first, &mut before, durations.lead, progress)?;
    let (mut groups, mut eldest) = (UnionFind::new(cells.len()), FxHashMap::default());
    for (number, ancestor) in
        ancestors.into_iter().enumerate().filter(|&(_, ancestor)| ancestor != NO_ANCESTOR)
    {
        groups.union(number, *eldest.entry(before.find(ancestor)).or_insert(number));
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
    for elapsed in 0..=generations {
        progress.check()?;
        for_each_nearby_pair(&cells, &cells, 2, |a, b| {
            if a < b && ancestors[a].max(ancestors[b]) != NO_ANCESTOR {
                groups.union(ancestors[a], ancestors[b]);
            }
        });
        if elapsed < generations {
            universe.advance(1, None)?;
            let next = cells_with_margin(universe)?;
            let mut theirs = vec![NO_ANCESTOR; next.len()];
            for_each_nearby_pair(&next, &cells, 1, |child, parent| {
                theirs[child] = theirs[child].min(ancestors[parent])
            });
            (cells, ancestors) = (next, theirs);
        }
    }
    Ok((cells, ancestors))
}

fn cells_with_margin(universe: &Universe) -> Result<Vec<Cell>, EngineError> {
    let mut cells = try_list_cells(universe)?;
    let torus = universe.topology().filter(|grid| grid.boundary() == Boundary::Torus);
    if let Some((rect, grid)) = Topology::finite_rect(torus).zip(torus) {
        let ([width, height], [across, down], count) =
            (grid.sides().map(i64::from), grid.shift(), cells.len());
        for (i, j) in Rect::cell(0, 0).expanded(1).cells().filter(|&copy| copy != (0, 0)) {
            let copy = translated(&cells[..count], [i * width - j * across, j * height - i * down]);
            cells
                .extend(Vec::from_iter(copy.filter(|&(y, x, _)| rect.expanded(TORUS_MARGIN).contains(x, y))));
        }
        cells.sort();
    }
    Ok(cells)
}

/// The objects that can be told at a glance in a part of a universe, which need not have settled.
pub fn find_objects_in(
    universe: &Universe,
    rect: Rect,
) -> impl FnOnce(&Progress) -> Result<Vec<Object>, EngineError> + use<> {
    let part = universe.copy_rect(rect.expanded(2 * QUICK_SURVEY.window as i64));
    let (rule, generation, limits) = (universe.rule(), universe.generation(), universe.limits());
    move |progress| {
        let objects = survey(
            isolated_universe(&list_cells(&part), rule, generation, limits)?,
            QUICK_SURVEY,
            true,
            progress,
        )?
        .objects;
        Ok(objects.into_iter().filter(|object| object.envelope().intersection(rect).is_some()).collect())
    }
}
