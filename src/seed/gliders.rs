//! Sends gliders into a scene, aimed so that their collisions spread.
//!
//! A third of all collisions fizzle out. So each launch is first tried on a copy of its surroundings, and the
//! first that changes enough cells is taken.

use std::ops::RangeInclusive;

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
/// A glider starts with no other cell this near to its middle.
const CLEARANCE: i64 = 4;
/// An object of up to this side is taken away whole, so that a still scene stays still.
const MAX_OBJECT_SIDE: i64 = 5;
/// The steps along the diagonal from the start to the cell that is aimed at. A step takes four generations.
const APPROACH_STEPS: RangeInclusive<i64> = 7..=14;
/// How far around the start a trial looks, and for how many generations.
const TRIAL_RADIUS: i64 = 72;
const TRIAL_GENERATIONS: u128 = 320;
/// A collision has spread if this many cells are changed by it and still changing at the end of the trial.
const MIN_CHANGED_CELLS: usize = 220;
/// The targets that are considered for each glider, and how many of them get a trial.
const MAX_CANDIDATES: u32 = 400;
const MAX_TRIALS: u32 = 40;

#[derive(Clone, Copy)]
struct GliderLaunch {
    /// The glider's middle.
    start: (i64, i64),
    /// 1 or -1 along each axis.
    heading: (i64, i64),
}

/// Where gliders may go.
#[derive(Clone, Copy)]
struct Aim {
    grid: Rect,
    targets: Rect,
    /// The steps through empty space that a glider should have ahead of it.
    run_up: i64,
}

impl Aim {
    fn new(universe: &Universe, gliders: u32, run_up: i64) -> Self {
        let grid = universe.topology().map_or(Rect::ALL.expanded(-2 * TRIAL_RADIUS), |grid| grid.rect());
        let targets = universe.bounds().unwrap_or(Rect::cell(0, 0).expanded(8 * i64::from(gliders.isqrt())));
        Self { grid, targets, run_up }
    }
}

/// The cells around a launch's start, row by row.
struct Surroundings {
    rect: Rect,
    states: Vec<u8>,
    /// The cells that must be erased to make room for the glider. They are already dead in `states`.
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
    let aim = Aim::new(universe, count, 0);
    let mut sent = Vec::<GliderLaunch>::new();
    let mut changed = Vec::new();
    for index in 0..count {
        progress.report(index.into(), count.into())?;
        let stream = &mut rng::stream(seed, StreamKind::Gliders, index.into());
        let Some((launch, surroundings)) = choose_launch(universe, aim, &sent, stream)? else {
            break;
        };
        changed.extend(place(universe, launch, surroundings)?);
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

/// Adds one glider that flies `run_up` steps through empty space before it hits, if there is room for that.
pub fn send_glider_from_afar(universe: &mut Universe, run_up: i64, seed: u64) -> Result<(), EngineError> {
    let stream = &mut rng::stream(seed, StreamKind::Gliders, 0);
    if let Some((launch, surroundings)) = choose_launch(universe, Aim::new(universe, 1, run_up), &[], stream)?
    {
        place(universe, launch, surroundings)?;
    }
    Ok(())
}

/// Makes room for a glider and adds it. Returns each cell that was set, with its state.
fn place(
    universe: &mut Universe,
    launch: GliderLaunch,
    surroundings: Surroundings,
) -> Result<Vec<(i64, i64, u8)>, EngineError> {
    let erased = surroundings.obstacles.into_iter().map(|(x, y)| (x, y, 0));
    let changed = Vec::from_iter(erased.chain(launch.cells().map(|(x, y)| (x, y, 1))));
    for &(x, y, state) in &changed {
        universe.set_cell(x, y, state)?;
    }
    Ok(changed)
}

/// The first launch whose collision spreads, or else the best that was tried. `None` if there is no room.
fn choose_launch(
    universe: &Universe,
    aim: Aim,
    sent: &[GliderLaunch],
    stream: &mut SeededRng,
) -> Result<Option<(GliderLaunch, Surroundings)>, EngineError> {
    let Aim { grid, targets, run_up } = aim;
    let mut best = None::<(usize, GliderLaunch, Surroundings)>;
    let mut trials = 0;
    for candidate in 0..MAX_CANDIDATES {
        let mut random = |first: i64, count: u128| first.wrapping_add(rng::next_below(stream, count) as i64);
        let target_x = random(targets.left, targets.width());
        let target_y = random(targets.top, targets.height());
        let dx = random(0, 2) * 2 - 1;
        let dy = random(0, 2) * 2 - 1;
        let target = (target_x, target_y);
        let back = |steps: i64| (target_x.saturating_sub(steps * dx), target_y.saturating_sub(steps * dy));
        let is_allowed = |&(x, y): &(i64, i64)| {
            let is_apart = |other: &GliderLaunch| {
                let (other_x, other_y) = other.start;
                other_x.abs_diff(x).max(other_y.abs_diff(y)) > 2 * CLEARANCE as u64 + 4
            };
            grid.contains_rect(Rect::cell(x, y).expanded(2)) && sent.iter().all(is_apart)
        };
        let is_clear = |&(x, y): &(i64, i64)| {
            Rect::cell(x, y).expanded(CLEARANCE).cells().all(|(x, y)| universe.cell(x, y) == 0)
        };
        let mut starts = APPROACH_STEPS.map(back).chain([target]).filter(is_allowed);
        // At first a glider must start in empty space and have something ahead. Later, any start will do.
        let start = if candidate < MAX_CANDIDATES - MAX_TRIALS {
            let nearest = starts.find(is_clear).filter(|_| !is_clear(&target));
            nearest.and_then(|(x, y)| {
                let lane = Vec::from_iter((0..=run_up).map(|steps| (x - steps * dx, y - steps * dy)));
                lane.last().copied().filter(|_| lane.iter().all(|place| is_allowed(place) && is_clear(place)))
            })
        } else {
            starts.next()
        };
        let Some(start) = start else { continue };
        let launch = GliderLaunch { start, heading: (dx, dy) };
        let Some(surroundings) = Surroundings::new(universe, launch, grid) else { continue };
        let changed_cells = surroundings.count_changed_cells(launch, universe)?;
        if best.as_ref().is_none_or(|&(most_changed, ..)| changed_cells > most_changed) {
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
        let Self { start: (start_x, start_y), heading: (dx, dy) } = self;
        GLIDER.map(|(x, y)| (start_x + x * dx, start_y + y * dy))
    }
}

impl Surroundings {
    fn new(universe: &Universe, launch: GliderLaunch, grid: Rect) -> Option<Self> {
        let (start_x, start_y) = launch.start;
        let trial_area = Rect::cell(start_x, start_y).expanded(TRIAL_RADIUS);
        let rect = trial_area.intersection(grid)?;
        let mut states = Vec::new();
        universe.draw(&Viewport::covering(rect, 0), &mut states);
        let mut surroundings = Self { rect, states, obstacles: Vec::new() };
        let clearing = Rect::cell(start_x, start_y).expanded(CLEARANCE);
        surroundings.obstacles = surroundings
            .remove_objects(clearing.cells(), |(x, y)| clearing.expanded(MAX_OBJECT_SIDE - 1).contains(x, y));
        // An object that the rim cuts in two would blow up by itself, and pass for the glider's work.
        let rim = trial_area.outline().into_iter().flat_map(Rect::cells);
        surroundings.remove_objects(rim, |(x, y)| !trial_area.expanded(-MAX_OBJECT_SIDE).contains(x, y));
        Some(surroundings)
    }

    /// Takes away the objects that have any of some `cells`, as far as they lie `within` some area.
    fn remove_objects(
        &mut self,
        cells: impl Iterator<Item = (i64, i64)>,
        within: impl Fn((i64, i64)) -> bool,
    ) -> Vec<(i64, i64)> {
        let mut pending = Vec::from_iter(cells);
        let mut taken = Vec::new();
        while let Some((x, y)) = pending.pop() {
            if within((x, y)) && self.is_alive((x, y)) {
                let index = self.index((x, y));
                self.states[index] = 0;
                taken.push((x, y));
                pending.extend(Rect::cell(x, y).expanded(2).cells());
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

    /// How many cells the glider has changed, and is still changing, when the trial ends.
    fn count_changed_cells(&self, launch: GliderLaunch, universe: &Universe) -> Result<usize, EngineError> {
        let kept = || self.rect.cells().filter(|&cell| self.is_alive(cell));
        let grid =
            Boundary::Dead.grid_for(Size::clamped(self.rect.width() as u32, self.rect.height() as u32));
        let view = Viewport::covering(grid.rect(), 0);
        let corner = grid.rect();
        let run_trial = |cells: &mut dyn Iterator<Item = (i64, i64)>| {
            let cells =
                cells.map(|(x, y)| (x - self.rect.left + corner.left, y - self.rect.top + corner.top));
            let pattern = Pattern {
                rule: universe.rule().clone(),
                topology: Some(grid),
                ..Pattern::from_cells(CellSet::from_iter(cells))
            };
            let mut copy = trial_universe(&pattern, universe.limits())?;
            let mut seen = [Vec::new(), Vec::new()];
            // Twelve generations apart, nearly all ash looks the same.
            for (generations, states) in [TRIAL_GENERATIONS - 12, 12].into_iter().zip(&mut seen) {
                copy.advance(generations, None)?;
                copy.draw(&view, states);
            }
            Ok::<_, EngineError>(seen)
        };
        let [_, without] = run_trial(&mut kept())?;
        let [before, with] = run_trial(&mut kept().chain(launch.cells()))?;
        Ok((0..with.len()).filter(|&at| with[at] != without[at] && with[at] != before[at]).count())
    }
}

fn trial_universe(pattern: &Pattern<impl Cells>, limits: Limits) -> Result<Universe, EngineError> {
    let limits = Limits { threads: 1, engine: Some(Engine::Dense), memory: u64::MAX, ..limits };
    let (universe, _) = Universe::new(pattern, limits, &Progress::default())?;
    Ok(universe)
}

fn rule_has_glider(rule: &Rule, limits: Limits) -> Result<bool, EngineError> {
    let mut glider = trial_universe(
        &Pattern { rule: rule.clone(), ..Pattern::from_cells(CellSet::from_iter(GLIDER)) },
        limits,
    )?;
    glider.advance(4, None)?;
    Ok(glider.population() == 5 && GLIDER.iter().all(|(x, y)| glider.cell(x + 1, y + 1) == 1))
}
