//! The only door to the engines.

mod core;
mod pilot;
#[cfg(test)]
mod tests;

use self::core::{Core, Setting};
use self::pilot::Pilot;
use web_time::Instant;

use super::cells::Within;
use super::engine::{Dense, HashLife, Run, Tiles};
use super::{
    CellSet, Cells, Credits, Engine, Halt, Pattern, Quadtree, Rect, Resources, Rule, Shape, Span, Topology,
    Viewport,
};
use crate::job::Progress;

/// A grid that takes no more memory than this starts in the dense engine, however empty it is.
const SMALL_GRID: u128 = 4 << 20;
/// Tiles that take more than this no longer fit the cache. A compact pattern then starts in the dense engine.
const CACHED: u128 = 16 << 20;
/// A block of random cells takes at least this much in any engine.
const BLOCK_BYTES: u128 = 128;

/// Cells on a grid or on the infinite plane, under a rule, at a generation.
pub struct Universe {
    core: Core,
    setting: Setting,
    generation: u128,
    pilot: Pilot,
}

impl Universe {
    /// A universe with the cells, rule and generation of `pattern`, on its grid, and the number of its cells
    /// that lie outside that. What is past the memory cap is refused before it is allocated.
    pub fn new(
        pattern: &Pattern<impl Cells>,
        resources: Resources,
        progress: &Progress,
    ) -> Result<(Self, u128), Halt> {
        let Pattern { ref cells, rule, topology, generation, .. } = *pattern;
        // What the pattern itself takes counts only while both exist.
        let (held, resources) = (resources.in_use, Resources { in_use: 0, ..resources });
        let setting = Setting { rule, topology, resources };
        let (core, outside) = if let Some(original) = cells.quadtree() {
            let mut tree = original.copied();
            if let Some(grid) = topology {
                tree.root = tree.clipped(grid.rect());
            }
            let outside = topology.map_or(0, |_| original.population() - tree.population());
            let core = match resources.engine {
                Some(engine) if engine != Engine::HashLife => Self::first_core(&tree, &setting, held)?,
                _ => Core::HashLife(HashLife::new(tree, topology, rule, resources).with_long_steps()),
            };
            (core, outside)
        } else {
            let within = Within::new(cells, topology.map(Topology::rect), progress);
            (Self::first_core(&within, &setting, held)?, within.outside())
        };
        progress.check()?;
        Ok((Self { core, setting, generation, pilot: Pilot::default() }, outside))
    }

    /// Until there is something to measure, the engine is the one that holds the cells best.
    fn first_core(cells: &impl Cells, setting: &Setting, held: u64) -> Result<Core, Halt> {
        let Setting { rule, topology, resources } = *setting;
        let blocks = cells.blocks();
        let (sparse, cap) = (Tiles::bytes_for(blocks, rule), u128::from(resources.memory));
        let hopeless = blocks.saturating_mul(BLOCK_BYTES) > cap;
        let dense_is_best = || {
            let dense = Dense::bytes_for(cells, topology, rule);
            dense <= cap
                && if topology.is_some() { dense <= sparse.max(SMALL_GRID) } else { dense <= sparse / 3 }
        };
        let engine = match resources.engine {
            None | Some(Engine::Dense) if hopeless && topology.is_some() => Engine::Dense,
            _ if hopeless => {
                return Err(resources
                    .refusal(blocks.saturating_mul(BLOCK_BYTES), "the pattern".to_owned())
                    .into());
            }
            Some(forced) => forced,
            None if (topology.is_some() || sparse > CACHED.min(cap / 2)) && dense_is_best() => Engine::Dense,
            None if sparse <= setting.memory_for(Engine::Tiles).into() => Engine::Tiles,
            None => Engine::HashLife,
        };
        // The dense engine does not touch its second plane before it runs.
        match setting.build(engine, cells, if engine == Engine::Dense { 0 } else { held }) {
            Err(_) if resources.engine.is_none() && engine != Engine::HashLife && !hopeless => {
                setting.build(Engine::HashLife, cells, held)
            }
            built => built,
        }
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.setting.rule
    }

    /// Changes the rule and keeps the cells. Returns how many dying ones it has no state for, and drops.
    pub fn set_rule(&mut self, rule: Rule) -> Result<u128, Halt> {
        if rule.states() == self.rule().states() {
            (self.setting.rule, self.pilot) = (rule, Pilot::default());
            self.core.set_rule(rule);
            return Ok(0);
        }
        let mut pattern = self.snapshot(Credits::default());
        let dropped = pattern.set_rule(rule, self.resources())?;
        *self = Self::new(&pattern, self.resources(), &Progress::default())?.0;
        Ok(dropped)
    }

    /// The grid; `None` on the infinite plane.
    pub fn topology(&self) -> Option<Topology> {
        self.setting.topology
    }

    /// The caps that the universe runs under.
    pub fn resources(&self) -> Resources {
        self.setting.resources
    }

    /// The engine at work.
    pub fn engine(&self) -> Engine {
        self.core.engine()
    }

    /// The memory that the cells take.
    pub fn bytes(&self) -> u64 {
        self.core.bytes()
    }

    /// The generation that the cells show.
    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// Uses only this engine from now on, or with `None` measures and chooses.
    pub(super) fn keep_to(&mut self, engine: Option<Engine>) {
        self.setting.resources.engine = engine;
    }

    /// Takes the cells to be those of another generation.
    pub(super) fn set_generation(&mut self, generation: u128) {
        self.generation = generation;
    }

    /// The number of cells that are alive or dying.
    pub fn population(&self) -> u128 {
        self.core.population()
    }

    /// A cell's state: 0 for dead, as is everything outside the grid.
    pub fn cell(&self, x: i64, y: i64) -> u8 {
        self.core.cell(x, y)
    }

    /// Whether a cell lies in the grid, and the rule has a state.
    pub fn can_hold(&self, x: i64, y: i64, state: u8) -> bool {
        self.topology().is_none_or(|grid| grid.rect().contains(x, y))
            && u16::from(state) < self.setting.rule.states()
    }

    /// Sets a cell's state. Outside the grid, or for a state that the rule lacks, nothing happens.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) -> Result<(), Halt> {
        if self.can_hold(x, y, state) && self.cell(x, y) != state {
            if !self.core.reaches(x, y) {
                self.move_to(Engine::HashLife)?;
            }
            self.core.set_cell(x, y, state);
        }
        Ok(())
    }

    fn move_to(&mut self, engine: Engine) -> Result<(), Halt> {
        if engine != self.engine() {
            let build = |core: &Core| self.setting.build(engine, core, core.bytes());
            self.core = match (build(&self.core), &mut self.core) {
                // What HashLife remembers is about to go anyway.
                (Err(Halt::Memory(_)), Core::HashLife(hashlife)) => {
                    hashlife.forget();
                    build(&self.core)?
                }
                (built, _) => built?,
            };
        }
        Ok(())
    }

    /// Advances by `generations`, or by as many as can be done before `deadline`, and returns how many
    /// that were. Every call gets some work done. A generation that is cut off stays out of sight, and the
    /// next call goes on with it. After an error, the universe holds the last generation that it reached.
    pub fn advance(&mut self, generations: u128, deadline: Option<Instant>) -> Result<u128, Halt> {
        let (start, forced) = (self.generation, self.resources().engine);
        let mut run = Run::new(start, generations.min(u128::MAX - start), deadline);
        let mut halted = Vec::new();
        while run.left > 0 {
            forced.map_or(Ok(()), |engine| self.move_to(engine))?;
            let began = Instant::now();
            let review = forced.is_none().then(|| began + self.pilot.slice());
            let mut slice = Run { review, ..run };
            let outcome = self.core.advance(&mut slice);
            let (done, asked) = (run.left - slice.left, std::mem::replace(&mut run.left, slice.left));
            self.generation += done;
            if done > 0 {
                halted.clear();
            }
            match outcome {
                Err(halt) => {
                    halted.push(self.engine());
                    let mut others = [Engine::Tiles, Engine::HashLife, Engine::Dense]
                        .into_iter()
                        .filter(|engine| !halted.contains(engine));
                    if forced.is_some()
                        || !others.any(|engine| self.could_take_over(engine) && self.move_to(engine).is_ok())
                    {
                        return Err(halt);
                    }
                    continue;
                }
                Ok(()) if forced.is_none() => {
                    let next = self.pilot.steer(&self.core, &self.setting, (done, asked), began.elapsed());
                    // If there is no room for it, the present engine simply goes on.
                    let _ = self.move_to(next);
                }
                Ok(()) => {}
            }
            if run.is_late() {
                break;
            }
        }
        Ok(self.generation - start)
    }

    /// Advances by `generations`, unless it is cancelled.
    pub fn run(&mut self, mut generations: u128, progress: &Progress) -> Result<(), Halt> {
        generations = generations.min(u128::MAX - self.generation);
        while generations > 0 {
            progress.check()?;
            generations -= self.advance(generations, Some(Instant::now() + crate::job::BETWEEN_CHECKS))?;
        }
        Ok(())
    }

    /// A quadtree may hold more cells than could ever be listed, so that is not even begun.
    fn could_take_over(&self, engine: Engine) -> bool {
        engine == Engine::HashLife
            || self.blocks().saturating_mul(BLOCK_BYTES) <= self.resources().memory.into()
    }

    /// Fills `texels`, row by row: with states at level 0, and above it with densities from 0 to 255,
    /// rounded up so that only an empty block gives 0.
    pub fn draw(&self, viewport: &Viewport, texels: &mut Vec<u8>) {
        texels.clear();
        texels.resize(viewport.area(), 0);
        self.core.draw(viewport, texels);
    }

    /// The universe as a pattern that reads its cells in place.
    pub fn as_pattern(&self, credits: Credits) -> Pattern<&Self> {
        Pattern {
            cells: self,
            rule: self.rule(),
            topology: self.topology(),
            generation: self.generation,
            credits,
        }
    }

    /// Another universe that is just like this one.
    pub fn copied(&self, progress: &Progress) -> Result<Self, Halt> {
        Ok(Self::new(&self.as_pattern(Credits::default()), self.resources(), progress)?.0)
    }

    /// A copy of the cells in a rectangle.
    pub fn part(&self, rect: Rect) -> Shape {
        let Some(mut tree) = self.quadtree().map(Quadtree::copied) else {
            return Shape::Rows(CellSet::of(&Within::new(self, Some(rect), &Progress::default())));
        };
        tree.root = tree.clipped(rect);
        Shape::Tree(tree)
    }

    /// The universe's pattern as it is now.
    pub fn snapshot(&self, credits: Credits) -> Pattern {
        let cells =
            self.quadtree().map_or_else(|| Shape::Rows(CellSet::of(self)), |tree| Shape::Tree(tree.copied()));
        self.as_pattern(credits).with_cells(cells)
    }
}

impl Cells for Universe {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        self.core.layers()
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        self.core.try_for_each_span_in(layer, visit)
    }

    fn bounds(&self) -> Option<Rect> {
        self.core.bounds()
    }

    fn blocks(&self) -> u128 {
        self.core.blocks()
    }

    fn quadtree(&self) -> Option<&Quadtree> {
        self.core.quadtree()
    }
}
