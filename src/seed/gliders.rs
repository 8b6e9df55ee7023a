//! Sends gliders into a scene, aimed so that their crashes spread.
//!
//! A third of all crashes fizzle out. So each shot is first played out on a copy of its surroundings, and
//! the first that sets off enough is taken.

use super::dice::{self, Purpose, Stream};
use crate::job::Progress;
use crate::life::{
    Boundary, CellSet, Cells, Edit, Engine, Halt, Pattern, Rect, Resources, Rule, Size, Universe, Viewport,
};
use crate::numbers::counted;

/// The most gliders that are sent at once.
pub const MOST_GLIDERS: u32 = 1000;
/// A glider that flies right and down, around its middle.
const GLIDER: [(i64, i64); 5] = [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)];
/// A glider sets out with no other cell this near to its middle.
const CLEARANCE: i64 = 4;
/// An object of up to this side is taken away whole, so that a still scene stays still.
const OBJECT: i64 = 5;
/// The least and the most steps along the diagonal from the start to the cell that is aimed at. A step takes
/// four generations.
const RUN_UP: [i64; 2] = [7, 14];
/// How far around the start a trial looks, and for how many generations.
const REACH: i64 = 72;
const TRIAL: u128 = 320;
/// A crash has spread if so many cells are changed by it and still changing at the end of the trial.
const SPREAD: usize = 220;
/// The places that are looked at for each glider, and how many of them are played out.
const LOOKS: u32 = 400;
const TRIALS: u32 = 40;

#[derive(Clone, Copy)]
struct Shot {
    start: (i64, i64),
    heading: (i64, i64),
}

/// The cells around a shot's start, row by row.
struct Surroundings {
    rect: Rect,
    states: Vec<u8>,
    /// What must go for the glider to set out. It is gone from the states.
    in_the_way: Vec<(i64, i64)>,
}

/// Adds gliders to the universe, and returns the change and what the user should know.
pub fn send_gliders(
    universe: &mut Universe,
    count: u32,
    seed: u64,
    progress: &Progress,
) -> Result<(Edit, Option<String>), Halt> {
    if count == 0 {
        return Ok((Edit::default(), None));
    }
    let grid = universe.topology().map_or(Rect::ALL.grown(-2 * REACH), |grid| grid.rect());
    let targets = universe.bounds().unwrap_or(Rect::cell(0, 0).grown(8 * i64::from(count.isqrt())));
    let (mut sent, mut changed) = (Vec::<Shot>::new(), Vec::new());
    for index in 0..count {
        progress.report(index.into(), count.into())?;
        let stream = &mut dice::stream(seed, Purpose::Gliders, index.into());
        let Some((shot, around)) = aim(universe, grid, targets, &sent, stream)? else { break };
        for (cell, state) in
            around.in_the_way.into_iter().map(|cell| (cell, 0)).chain(shot.cells().map(|cell| (cell, 1)))
        {
            universe.set_cell(cell.0, cell.1, state)?;
            changed.push((cell.0, cell.1, state));
        }
        sent.push(shot);
    }
    let warning = if sent.len() < count as usize {
        Some(format!("there was room for {} of {}", sent.len(), counted(count.into(), "glider")))
    } else if !flies(universe.rule(), universe.resources())? {
        Some(format!("a glider does not fly under the rule {}", universe.rule()))
    } else {
        None
    };
    Ok((Edit::from_iter(changed), warning))
}

fn aim(
    universe: &Universe,
    grid: Rect,
    targets: Rect,
    sent: &[Shot],
    stream: &mut Stream,
) -> Result<Option<(Shot, Surroundings)>, Halt> {
    let (mut best, mut trials) = (None::<(usize, Shot, Surroundings)>, 0);
    for look in 0..LOOKS {
        let mut along = |first: i64, count: u128| first.wrapping_add(dice::below(stream, count) as i64);
        let target = (along(targets.left, targets.width()), along(targets.top, targets.height()));
        let heading = (along(0, 2) * 2 - 1, along(0, 2) * 2 - 1);
        let back = |steps: i64| {
            (target.0.saturating_sub(steps * heading.0), target.1.saturating_sub(steps * heading.1))
        };
        let is_allowed = |&(x, y): &(i64, i64)| {
            let is_apart = |other: &Shot| {
                other.start.0.abs_diff(x).max(other.start.1.abs_diff(y)) > 2 * CLEARANCE as u64 + 4
            };
            grid.holds(Rect::cell(x, y).grown(2)) && sent.iter().all(is_apart)
        };
        let is_clear = |&(x, y): &(i64, i64)| {
            Rect::cell(x, y).grown(CLEARANCE).cells().all(|(x, y)| universe.cell(x, y) == 0)
        };
        let mut starts = (RUN_UP[0]..=RUN_UP[1]).map(back).chain([target]).filter(is_allowed);
        // At first a shot must start in a clearing and have something ahead. Later, any place will do.
        let start = if look < LOOKS - TRIALS {
            starts.find(is_clear).filter(|_| !is_clear(&target))
        } else {
            starts.next()
        };
        let Some(start) = start else { continue };
        let shot = Shot { start, heading };
        let Some(around) = Surroundings::of(universe, shot, grid) else { continue };
        let spread = around.spread(shot, universe)?;
        if best.as_ref().is_none_or(|best| spread > best.0) {
            best = Some((spread, shot, around));
        }
        trials += 1;
        if spread >= SPREAD || trials == TRIALS {
            break;
        }
    }
    Ok(best.map(|(_, shot, around)| (shot, around)))
}

impl Shot {
    fn cells(self) -> [(i64, i64); 5] {
        GLIDER.map(|(x, y)| (self.start.0 + x * self.heading.0, self.start.1 + y * self.heading.1))
    }
}

impl Surroundings {
    fn of(universe: &Universe, shot: Shot, grid: Rect) -> Option<Self> {
        let (rect, mut states) =
            (Rect::cell(shot.start.0, shot.start.1).grown(REACH).intersection(grid)?, Vec::new());
        universe.draw(&Viewport::covering(rect, 0), &mut states);
        let mut around = Self { rect, states, in_the_way: Vec::new() };
        let clearing = Rect::cell(shot.start.0, shot.start.1).grown(CLEARANCE);
        around.in_the_way =
            around.take_objects(clearing.cells(), |(x, y)| clearing.grown(OBJECT - 1).contains(x, y));
        // An object that the rim cuts in two would blow up by itself, and pass for the glider's work.
        let reach = Rect::cell(shot.start.0, shot.start.1).grown(REACH);
        let rim = reach.outline().into_iter().flat_map(Rect::cells);
        around.take_objects(rim, |(x, y)| !reach.grown(-OBJECT).contains(x, y));
        Some(around)
    }

    /// Takes away the objects that have any of some `cells`, as far as they lie `within` some area.
    fn take_objects(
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
                ahead.extend(Rect::cell(x, y).grown(2).cells());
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
    fn spread(&self, shot: Shot, universe: &Universe) -> Result<usize, Halt> {
        let kept = || self.rect.cells().filter(|&cell| self.is_alive(cell));
        let grid = Boundary::Dead.around(Size::nearest(self.rect.width() as u32, self.rect.height() as u32));
        let (view, corner) = (Viewport::covering(grid.rect(), 0), grid.rect());
        let play = |cells: &mut dyn Iterator<Item = (i64, i64)>| {
            let cells =
                cells.map(|(x, y)| (x - self.rect.left + corner.left, y - self.rect.top + corner.top));
            let pattern = Pattern {
                rule: universe.rule(),
                topology: Some(grid),
                ..Pattern::of(CellSet::from_iter(cells))
            };
            let mut copy = trial(&pattern, universe.resources())?;
            let mut seen = [Vec::new(), Vec::new()];
            // Twelve generations apart, nearly all debris looks the same.
            for (generations, states) in [TRIAL - 12, 12].into_iter().zip(&mut seen) {
                copy.advance(generations, None)?;
                copy.draw(&view, states);
            }
            Ok::<_, Halt>(seen)
        };
        let ([_, without], [before, with]) = (play(&mut kept())?, play(&mut kept().chain(shot.cells()))?);
        Ok((0..with.len()).filter(|&at| with[at] != without[at] && with[at] != before[at]).count())
    }
}

fn trial(pattern: &Pattern<impl Cells>, resources: Resources) -> Result<Universe, Halt> {
    let resources = Resources { threads: 1, engine: Some(Engine::Dense), memory: u64::MAX, ..resources };
    Ok(Universe::new(pattern, resources, &Progress::default())?.0)
}

fn flies(rule: Rule, resources: Resources) -> Result<bool, Halt> {
    let mut glider = trial(&Pattern { rule, ..Pattern::of(CellSet::from_iter(GLIDER)) }, resources)?;
    glider.advance(4, None)?;
    Ok(glider.population() == 5 && GLIDER.iter().all(|(x, y)| glider.cell(x + 1, y + 1) == 1))
}
