//! Sorts a universe's cells into clusters that keep to themselves, and finds out what each is.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cells::{Cell, Groups, alone, for_each_near, list_of, listed, moved};
use super::{Species, parts};
use crate::job::Progress;
use crate::life::{Boundary, Halt, Rect, Resources, Rule, Topology, Universe};

/// Around a torus, so many cells from the other side are seen too, so that an object on a seam is whole.
const MARGIN: i64 = 64;
/// A glance at a running universe follows its cells for so many generations, and each cluster alone for so many.
const GLANCE: [u128; 2] = [8, 64];

/// A species in some place.
#[derive(Clone, Debug)]
pub struct Object {
    /// What it is.
    pub species: Arc<Species>,
    /// Where the species' origin lies at `generation`, when it is in its first phase.
    pub(super) place: [i64; 2],
    pub(super) generation: u128,
}

impl Object {
    /// Its phase in any generation, if it has always been left alone, and where its origin lies then.
    fn phase_at(&self, generation: u128) -> (&[Cell], [i64; 2]) {
        let (period, elapsed) = (self.species.period, generation.wrapping_sub(self.generation) as i128);
        let (laps, phase) =
            (elapsed.div_euclid(period.generations as i128), elapsed.rem_euclid(period.generations as i128));
        let place = [0, 1]
            .map(|axis| self.place[axis].wrapping_add(period.displacement[axis].wrapping_mul(laps as i64)));
        (&self.species.phases[phase as usize], place)
    }

    /// Its cells then, as `(x, y, state)`.
    pub fn cells_at(&self, generation: u128, grid: Option<Topology>) -> impl Iterator<Item = (i64, i64, u8)> {
        let (cells, place) = self.phase_at(generation);
        moved(cells, place)
            .filter_map(move |(y, x, state)| Topology::fold(grid, x, y).map(|(x, y)| (x, y, state)))
    }

    /// The middle of its path then, as a cell and the way from that cell's corner. A spaceship's moves evenly.
    pub fn middle_at(&self, generation: u128, grid: Option<Topology>) -> ([i64; 2], [f32; 2]) {
        let (period, Rect { left, top, right, bottom }) = (self.species.period, self.species.envelope);
        let elapsed = generation.wrapping_sub(self.generation) as i128;
        let along = elapsed.rem_euclid(period.generations as i128) as f32 / period.generations as f32 - 0.5;
        let (place, sums) = (self.phase_at(generation).1, [left + right + 1, top + bottom + 1]);
        let offset = [0, 1].map(|axis| sums[axis] as f32 / 2.0 + along * period.displacement[axis] as f32);
        let [x, y] = [0, 1].map(|axis| place[axis].wrapping_add(offset[axis].floor() as i64));
        (Topology::fold(grid, x, y).unwrap_or((x, y)).into(), offset.map(|offset| offset - offset.floor()))
    }

    /// Around its cells in the period from its own generation on.
    pub(super) fn envelope(&self) -> Rect {
        let (Rect { left, top, right, bottom }, [x, y]) = (self.species.envelope, self.place);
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
    pub strangers: usize,
}

/// A cluster, and its parts around the same origin.
type Known = Option<(Arc<Species>, Vec<Arc<Species>>)>;

/// Follows a universe for `window` generations, and each cluster alone for up to `limit`. Unless it is to be
/// `thorough`, it stops at the first stranger.
pub fn survey(
    mut universe: Universe,
    [window, limit]: [u128; 2],
    thorough: bool,
    progress: &Progress,
) -> Result<Survey, Halt> {
    let (rule, generation, resources, grid) =
        (universe.rule(), universe.generation(), universe.resources(), universe.topology());
    let (mut survey, mut known) = (Survey::default(), FxHashMap::<Vec<Cell>, Known>::default());
    for cluster in clusters(&mut universe, window, progress)? {
        let place = [cluster[0].1, cluster[0].0];
        // Of an object's copies around a torus, one begins inside.
        if grid.is_some_and(|grid| !grid.rect().contains(place[0], place[1])) {
            continue;
        }
        let shape = Vec::from_iter(moved(&cluster, place.map(i64::wrapping_neg)));
        if !known.contains_key(&shape) {
            known.insert(
                shape.clone(),
                identify(shape.clone(), (rule, generation % 2 == 1), limit, resources, progress)?,
            );
        }
        let object = |species: &Arc<Species>| Object { species: species.clone(), place, generation };
        match &known[&shape] {
            Some((whole, parts)) => {
                survey.clusters.push(object(whole));
                survey.objects.extend(parts.iter().map(object));
            }
            None if thorough => survey.strangers += 1,
            None => return Ok(Survey { strangers: 1, ..survey }),
        }
    }
    Ok(survey)
}

fn identify(
    cells: Vec<Cell>,
    setting: (Rule, bool),
    limit: u128,
    resources: Resources,
    progress: &Progress,
) -> Result<Known, Halt> {
    let Some(whole) = Species::of(cells, setting, limit, resources, progress)?.map(Arc::new) else {
        return Ok(None);
    };
    let parts = parts::split(&whole, setting.0);
    if parts.len() == 1 {
        return Ok(Some((whole.clone(), vec![whole])));
    }
    let each = parts.into_iter().map(|part| {
        Ok(Species::of(part, setting, whole.period.generations, resources, progress)?.map(Arc::new))
    });
    let parts = each.collect::<Result<Option<Vec<_>>, Halt>>()?;
    Ok(Some((whole.clone(), parts.unwrap_or(vec![whole]))))
}

/// The present cells, grouped so that the descendants of two groups never come within two cells of each other.
fn clusters(universe: &mut Universe, window: u128, progress: &Progress) -> Result<Vec<Vec<Cell>>, Halt> {
    let first = with_margin(universe)?;
    let (mut groups, mut cells, mut ancestors) =
        (Groups::new(first.len()), first.clone(), Vec::from_iter(0..first.len()));
    for elapsed in 0..=window {
        progress.check()?;
        for_each_near(&cells, &cells, 2, |a, b| {
            if a < b && ancestors[a].max(ancestors[b]) != usize::MAX {
                groups.join(ancestors[a], ancestors[b]);
            }
        });
        if elapsed < window {
            universe.advance(1, None)?;
            let next = with_margin(universe)?;
            // A cell that comes from beyond an edge has no ancestor.
            let mut theirs = vec![usize::MAX; next.len()];
            for_each_near(&next, &cells, 1, |child, parent| {
                theirs[child] = theirs[child].min(ancestors[parent])
            });
            (cells, ancestors) = (next, theirs);
        }
    }
    Ok(groups.gather(&first))
}

fn with_margin(universe: &Universe) -> Result<Vec<Cell>, Halt> {
    let mut cells = listed(universe)?;
    let torus = universe.topology().filter(|grid| grid.boundary() == Boundary::Torus);
    if let Some((rect, grid)) = Topology::finite(torus).zip(torus) {
        let ([width, height], [across, down], count) =
            (grid.sides().map(i64::from), grid.shift(), cells.len());
        for (i, j) in Rect::cell(0, 0).grown(1).cells().filter(|&copy| copy != (0, 0)) {
            let copy = moved(&cells[..count], [i * width - j * across, j * height - i * down]);
            cells.extend(Vec::from_iter(copy.filter(|&(y, x, _)| rect.grown(MARGIN).contains(x, y))));
        }
        cells.sort();
    }
    Ok(cells)
}

/// The objects that can be told at a glance in a part of a universe, which need not have settled.
pub fn sight(universe: &Universe, rect: Rect) -> impl FnOnce(&Progress) -> Result<Vec<Object>, Halt> + use<> {
    let part = universe.part(rect.grown(2 * GLANCE[0] as i64));
    let (rule, generation, resources) = (universe.rule(), universe.generation(), universe.resources());
    move |progress| {
        let objects =
            survey(alone(&list_of(&part), rule, generation, resources)?, GLANCE, true, progress)?.objects;
        Ok(objects.into_iter().filter(|object| object.envelope().intersection(rect).is_some()).collect())
    }
}
