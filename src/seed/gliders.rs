//! Sends gliders into a scene, aimed so that their crashes spread.
//!
//! A third of all crashes fizzle out. So each shot is first played out on a copy of its surroundings, and
//! the first that sets off enough is taken.

use super::rng::{self, SeededRng, StreamKind};
use crate::job::Progress;
use crate::life::{
    Boundary, CellSet, Cells, Edit, Engine, EngineError, Limits, Pattern, Rect, Rule, Size, Universe,
    Viewport,
};
use crate::numbers::pluralise;

/// The most gliders that are sent at once.
pub const MAX_GLIDERS: u32 = 1000;
/// A glider that flies right and down, around its middle.
const GLIDER: [(i64, i64); 5] = [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)];
/// A glider sets out with no other cell this near to its middle.
const CLEARANCE: i64 = 4;
/// An object of up to this side is taken away whole, so that a still scene stays still.
const MAX_OBJECT_SIDE: i64 = 5;
/// The least and the most steps along the diagonal from the start to the cell that is aimed at. A step takes
/// four generations.
const APPROACH_STEPS: [i64; 2] = [7, 14];
/// How far around the start a trial looks, and for how many generations.
const TRIAL_RADIUS: i64 = 72;
const TRIAL_GENERATIONS: u128 = 320;
/// A crash has spread if so many cells are changed by it and still changing at the end of the trial.
const MIN_CHANGED_CELLS: usize = 220;
/// The places that are looked at for each glider, and how many of them are played out.
const MAX_CANDIDATES: u32 = 400;
const MAX_TRIALS: u32 = 40;

#[derive(Clone, Copy)]
struct GliderLaunch {
    start: (i64, i64),
    heading: (i64, i64),
}

/// The cells around a shot's start, row by row.
struct Surroundings {
    rect: Rect,
    states: Vec<u8>,
    /// What must go for the glider to set out. It is gone from the states.
    obstacles: Vec<(i64, i64)>,
}

/// Adds gliders to the universe, and returns the change and what the user should know.
pub fn send_gliders(
    universe: &mut Universe,
    count: u32,
    seed: u64,
    progress: &Progress,
) -> Result<(Edit, Option<String>), EngineError> {
    if count == 0 {
        return Ok((Edit::default(), None));
    }
    let grid = universe.topology().map_or(Rect::ALL.expanded(-2 * TRIAL_RADIUS), |grid| grid.rect());
    let targets = universe.bounds().unwrap_or(Rect::cell(0, 0).expanded(8 * i64::from(count.isqrt())));
    let (mut sent, mut changed) = (Vec::<GliderLaunch>::new(), Vec::new());
    for index in 0..count {
        progress.report(index.into(), count.into())?;
        let stream = &mut rng::stream(seed, StreamKind::Gliders, index.into());
        let Some((launch, surroundings)) = choose_launch(universe, grid, targets, &sent, stream)? else {
            break;
        };
        for (cell, state) in surroundings
            .obstacles
            .into_iter()
            .map(|cell| (cell, 0))
            .chain(launch.cells().map(|cell| (cell, 1)))
        {
            universe.set_cell(cell.0, cell.1, state)?;
            changed.push((cell.0, cell.1, state));
        }
        sent.push(launch);
    }
    let warning = if sent.len() < count as usize {
        Some(format!("there was room for {} of {}", sent.len(), pluralise(count.into(), "glider")))
    } else if !rule_has_glider(universe.rule(), universe.limits())? {
        Some(format!("a glider does not fly under the rule {}", universe.rule()))
    } else {
        None
    };
    Ok((Edit::from_iter(changed), warning))
}

fn choose_launch(
    universe: &Universe,
    grid: Rect,
    targets: Rect,
    sent: &[GliderLaunch],
    stream: &mut SeededRng,
) -> Result<Option<(GliderLaunch, Surroundings)>, EngineError> {
    let (mut best, mut trials) = (None::<(usize, GliderLaunch, Surroundings)>, 0);
    for candidate in 0..MAX_CANDIDATES {
        let mut along = |first: i64, count: u128| first.wrapping_add(rng::next_below(stream, count) as i64);
        let target = (along(targets.left, targets.width()), along(targets.top, targets.height()));
        let heading = (along(0, 2) * 2 - 1, along(0, 2) * 2 - 1);
        let back = |steps: i64| {
            (target.0.saturating_sub(steps * heading.0), target.1.saturating_sub(steps * heading.1))
        };
        let is_allowed = |&(x, y): &(i64, i64)| {
            let is_apart = |other: &GliderLaunch| {
                other.start.0.abs_diff(x).max(other.start.1.abs_diff(y)) > 2 * CLEARANCE as u64 + 4
            };
            grid.contains_rect(Rect::cell(x, y).expanded(2)) && sent.iter().all(is_apart)
        };
        let is_clear = |&(x, y): &(i64, i64)| {
            Rect::cell(x, y).expanded(CLEARANCE).cells().all(|(x, y)| universe.cell(x, y) == 0)
        };
        let mut starts = (APPROACH_STEPS[0]..=APPROACH_STEPS[1]).map(back).chain([target]).filter(is_allowed);
        // At first a shot must start in a clearing and have something ahead. Later, any place will do.
        let start = if candidate < MAX_CANDIDATES - MAX_TRIALS {
            starts.find(is_clear).filter(|_| !is_clear(&target))
        } else {
            starts.next()
        };
        let Some(start) = start else { continue };
        let launch = GliderLaunch { start, heading };
        let Some(surroundings) = Surroundings::new(universe, launch, grid) else { continue };
        let changed_cells = surroundings.count_changed_cells(launch, universe)?;
        if best.as_ref().is_none_or(|best| changed_cells > best.0) {
            best = Some((changed_cells, launch, surroundings));
        }
        trials += 1;
        if changed_cells >= MIN_CHANGED_CELLS || trials == MAX_TRIALS {
            break;
        }
    }
    Ok(best.map(|(_, launch, surroundings)| (launch, surroundings)))
}

impl GliderLaunch {
    fn cells(self) -> [(i64, i64); 5] {
        GLIDER.map(|(x, y)| (self.start.0 + x * self.heading.0, self.start.1 + y * self.heading.1))
    }
}

impl Surroundings {
    fn new(universe: &Universe, launch: GliderLaunch, grid: Rect) -> Option<Self> {
        let (rect, mut states) = (
            Rect::cell(launch.start.0, launch.start.1).expanded(TRIAL_RADIUS).intersection(grid)?,
            Vec::new(),
        );
        universe.draw(&Viewport::covering(rect, 0), &mut states);
        let mut surroundings = Self { rect, states, obstacles: Vec::new() };
        let clearing = Rect::cell(launch.start.0, launch.start.1).expanded(CLEARANCE);
        surroundings.obstacles = surroundings
            .remove_objects(clearing.cells(), |(x, y)| clearing.expanded(MAX_OBJECT_SIDE - 1).contains(x, y));
        // An object that the rim cuts in two would blow up by itself, and pass for the glider's work.
        let reach = Rect::cell(launch.start.0, launch.start.1).expanded(TRIAL_RADIUS);
        let rim = reach.outline().into_iter().flat_map(Rect::cells);
        surroundings.remove_objects(rim, |(x, y)| !reach.expanded(-MAX_OBJECT_SIDE).contains(x, y));
        Some(surroundings)
    }

    /// Takes away the objects that have any of some `cells`, as far as they lie `within` some area.
    fn remove_objects(
        &mut self,
        cells: impl Iterator<Item = (i64, i64)>,
        within: impl Fn((i64, i64)) -> bool,
    ) -> Vec<(i64, i64)> {
        let (mut ahead, mut taken) = (Vec::from_iter(cells), Vec::new());
        while let Some((x, y)) = ahead.pop() {
            if within((x, y)) && self.is_alive((x, y)) {
                let index = self.index((x, y));
                self.states[index] = 0;
                taken.push((x, y));
                ahead.extend(Rect::cell(x, y).expanded(2).cells());
            }
        }
        taken
    }

    fn index(&self, (x, y): (i64, i64)) -> usize {
        (y - self.rect.top) as usize * self.rect.width() as usize + (x - self.rect.left) as usize
    }

    fn is_alive(&self, (x, y): (i64, i64)) -> bool {
        self.rect.contains(x, y) && self.states[self.index((x, y))] != 0
    }

    /// How many cells the shot has changed, and is still changing, when the trial ends.
    fn count_changed_cells(&self, launch: GliderLaunch, universe: &Universe) -> Result<usize, EngineError> {
        let kept = || self.rect.cells().filter(|&cell| self.is_alive(cell));
        let grid =
            Boundary::Dead.grid_for(Size::clamped(self.rect.width() as u32, self.rect.height() as u32));
        let (view, corner) = (Viewport::covering(grid.rect(), 0), grid.rect());
        let play = |cells: &mut dyn Iterator<Item = (i64, i64)>| {
            let cells =
                cells.map(|(x, y)| (x - self.rect.left + corner.left, y - self.rect.top + corner.top));
            let pattern = Pattern {
                rule: universe.rule(),
                topology: Some(grid),
                ..Pattern::from_cells(CellSet::from_iter(cells))
            };
            let mut copy = trial_universe(&pattern, universe.limits())?;
            let mut seen = [Vec::new(), Vec::new()];
            // Twelve generations apart, nearly all debris looks the same.
            for (generations, states) in [TRIAL_GENERATIONS - 12, 12].into_iter().zip(&mut seen) {
                copy.advance(generations, None)?;
                copy.draw(&view, states);
            }
            Ok::<_, EngineError>(seen)
        };
        let ([_, without], [before, with]) = (play(&mut kept())?, play(&mut kept().chain(launch.cells()))?);
        Ok((0..with.len()).filter(|&at| with[at] != without[at] && with[at] != before[at]).count())
    }
}

fn trial_universe(pattern: &Pattern<impl Cells>, limits: Limits) -> Result<Universe, EngineError> {
    let limits = Limits { threads: 1, engine: Some(Engine::Dense), memory: u64::MAX, ..limits };
    Ok(Universe::new(pattern, limits, &Progress::default())?.0)
}

fn rule_has_glider(rule: Rule, limits: Limits) -> Result<bool, EngineError> {
    let mut glider =
        trial_universe(&Pattern { rule, ..Pattern::from_cells(CellSet::from_iter(GLIDER)) }, limits)?;
    glider.advance(4, None)?;
    Ok(glider.population() == 5 && GLIDER.iter().all(|(x, y)| glider.cell(x + 1, y + 1) == 1))
}
