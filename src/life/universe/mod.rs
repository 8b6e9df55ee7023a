//! The only door to the engines.

mod advance;
mod any_engine;
mod clock;
mod cycles;
mod selector;
#[cfg(test)]
mod tests;

use self::any_engine::{AnyEngine, EngineConfig};
use self::cycles::CycleFinder;
use self::selector::EngineSelector;
use super::cells::CroppedCells;
use super::engine::HashLife;
use super::{
    CellSet, Cells, Engine, EngineError, Limits, Metadata, Pattern, Quadtree, Rect, Rule, Span, StoredCells,
    Topology, Viewport,
};
use crate::job::Progress;

/// A grid that takes no more memory than this starts in the dense engine, however empty it is.
const SMALL_GRID_BYTES: u128 = 4 << 20;
/// Tiles that take more than this no longer fit the cache. A compact pattern then starts in the dense engine.
const CACHE_BYTES: u128 = 16 << 20;
/// A block of random cells takes at least this much in any engine.
const BLOCK_BYTES: u128 = 128;

/// A step of many generations, of which none can be seen before it has ended.
#[derive(Clone, Copy, Debug)]
pub struct UnfinishedStep {
    /// Its length.
    pub generations: u128,
    /// Roughly how much of it is done, from 0 to 1.
    pub share: f32,
}

/// Cells on a grid or on the infinite plane, under a rule, at a generation.
pub struct Universe {
    active: AnyEngine,
    config: EngineConfig,
    generation: u128,
    selector: EngineSelector,
    cycles: CycleFinder,
}

impl Universe {
    /// A universe with the cells, rule and generation of `pattern`, on its grid, and the number of its cells
    /// that lie outside that. What is past the memory cap is refused before it is allocated.
    pub fn new(
        pattern: &Pattern<impl Cells>,
        limits: Limits,
        progress: &Progress,
    ) -> Result<(Self, u128), EngineError> {
        let Pattern { ref cells, ref rule, topology, generation, .. } = *pattern;
        if topology.is_some_and(|grid| grid.with_min_side(rule.min_grid_side()) != grid) {
            return Err(EngineError::GridTooSmall(rule.min_grid_side()));
        }
        // What the pattern itself takes counts only while both exist.
        let pattern_bytes = limits.in_use;
        let limits = Limits { in_use: 0, ..limits };
        let config = EngineConfig { rule: rule.clone(), topology, limits };
        let (active, outside) = if let Some(original) = cells.as_quadtree() {
            let mut tree = original.duplicate();
            if let Some(grid) = topology {
                tree.root = tree.clipped_root(grid.rect());
            }
            let outside = topology.map_or(0, |_| original.population() - tree.population());
            let active = match config.only_engine() {
                Some(engine) if engine != Engine::HashLife => {
                    Self::initial_engine(&tree, &config, pattern_bytes)?
                }
                _ => AnyEngine::HashLife(HashLife::new(tree, topology, rule, limits).with_long_steps()),
            };
            (active, outside)
        } else {
            let cropped = CroppedCells::new(cells, topology.map(Topology::rect), progress);
            (Self::initial_engine(&cropped, &config, pattern_bytes)?, cropped.dropped_count())
        };
        progress.check()?;
        Ok((
            Self {
                selector: EngineSelector::new(&active),
                active,
                config,
                generation,
                cycles: CycleFinder::default(),
            },
            outside,
        ))
    }

    /// Until there is something to measure, the engine is the one that holds the cells best.
    fn initial_engine(
        cells: &impl Cells,
        config: &EngineConfig,
        pattern_bytes: u64,
    ) -> Result<AnyEngine, EngineError> {
        let EngineConfig { ref rule, topology, limits } = *config;
        let only_engine = config.only_engine();
        let blocks = cells.block_count();
        let sparse = config.tile_bytes(blocks);
        let cap = u128::from(limits.memory);
        let is_too_large = blocks.saturating_mul(BLOCK_BYTES) > cap;
        let dense_is_best = || {
            let most = if topology.is_some() { sparse.max(SMALL_GRID_BYTES) } else { sparse / 3 };
            config.dense_bytes(cells).is_some_and(|dense| dense <= most.min(cap))
        };
        let engine = match only_engine {
            None | Some(Engine::Dense)
                if is_too_large && topology.is_some() && Engine::Dense.supports(rule) =>
            {
                Engine::Dense
            }
            _ if is_too_large => {
                return Err(limits
                    .exceeds_cap_error(blocks.saturating_mul(BLOCK_BYTES), "the pattern".to_owned())
                    .into());
            }
            Some(forced) => forced,
            None if (topology.is_some() || sparse > CACHE_BYTES.min(cap / 2)) && dense_is_best() => {
                Engine::Dense
            }
            None if sparse <= config.memory_for(Engine::Tiles).into() => Engine::Tiles,
            None => Engine::HashLife,
        };
        // The dense engine does not touch its second plane before it runs.
        match config.build(engine, cells, if engine == Engine::Dense { 0 } else { pattern_bytes }) {
            Err(_) if only_engine.is_none() && engine != Engine::HashLife && !is_too_large => {
                config.build(Engine::HashLife, cells, pattern_bytes)
            }
            built => built,
        }
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.config.rule
    }

    /// Changes the rule and keeps the cells. Returns how many it has no state for, and drops.
    pub fn set_rule(&mut self, rule: Rule) -> Result<u128, EngineError> {
        if let Rule::Bits(bits) = rule
            && self.rule().has_same_storage(&rule)
        {
            self.config.rule = rule;
            self.selector = EngineSelector::default();
            self.cycles = CycleFinder::default();
            self.active.set_rule(bits);
            return Ok(0);
        }
        let mut pattern = self.snapshot(Metadata::default());
        let dropped = pattern.set_rule(rule, self.limits())?;
        *self = Self::new(&pattern, self.limits(), &Progress::default())?.0;
        Ok(dropped)
    }

    /// The grid; `None` on the infinite plane.
    pub fn topology(&self) -> Option<Topology> {
        self.config.topology
    }

    /// The caps that the universe runs under.
    pub fn limits(&self) -> Limits {
        self.config.limits
    }

    /// The engine at work.
    pub fn engine(&self) -> Engine {
        self.active.engine()
    }

    /// The memory that the cells take.
    pub fn bytes(&self) -> u64 {
        self.active.bytes()
    }

    /// The generation that the cells show.
    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// The step that the last call was cut off in, if it is one that can take long.
    pub fn unfinished_step(&self) -> Option<UnfinishedStep> {
        let AnyEngine::HashLife(hashlife) = &self.active else { return None };
        let step =
            UnfinishedStep { generations: hashlife.pending_generations(), share: hashlife.pending_share() };
        (step.generations > 0).then_some(step)
    }

    /// Roughly how much of a run between two generations is done, from 0 to 1. A step that is under way counts in part.
    pub fn share_of_run(&self, from: u128, to: u128) -> f32 {
        let under_way =
            self.unfinished_step().map_or(0.0, |step| step.generations as f64 * f64::from(step.share));
        (((self.generation - from) as f64 + under_way) / (to - from).max(1) as f64).min(1.0) as f32
    }

    /// Uses only this engine from now on, or with `None` measures and chooses.
    pub(super) fn force_engine(&mut self, engine: Option<Engine>) {
        self.config.limits.engine = engine;
    }

    /// Takes the cells to be those of another generation.
    pub(super) fn set_generation(&mut self, generation: u128) {
        self.generation = generation;
        self.cycles = CycleFinder::default();
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> u128 {
        self.active.population()
    }

    /// The population that people are told: under a rule with marks, only the live cells.
    pub fn reported_population(&self) -> u128 {
        self.rule().markers().map_or_else(
            || self.population(),
            |markers| self.active.count_where(|state| markers.is_alive(state)),
        )
    }

    /// Whether any cell has a mark.
    pub fn has_marks(&self) -> bool {
        self.rule().markers().is_some() && self.active.count_where(|state| state > 1) > 0
    }

    /// The rectangle around the cells that [`Universe::reported_population`] counts.
    pub fn reported_bounds(&self) -> Option<Rect> {
        self.as_pattern(Metadata::default()).live_cells().map_or_else(|| self.bounds(), |live| live.bounds())
    }

    /// Under a rule with marks that change nothing: the live cells alone, under the rule that they follow.
    pub fn without_marks(&self, progress: &Progress) -> Result<Option<Self>, EngineError> {
        let Some(markers) = self.rule().markers() else { return Ok(None) };
        if self.active.count_where(|state| markers.affects_live_cells(state)) > 0 {
            return Ok(None);
        }
        let mut cells = Quadtree::from_cells(self, self.limits())?;
        let rule = markers.base.into();
        cells.map_states(&self.rule().states_under(&rule), self.limits())?;
        let pattern = Pattern { rule, ..self.as_pattern(Metadata::default()).with_cells(cells) };
        Ok(Some(Self::new(&pattern, self.limits(), progress)?.0))
    }

    /// A cell's state: 0 for dead, as is everything outside the grid.
    pub fn cell(&self, x: i64, y: i64) -> u8 {
        self.active.cell(x, y)
    }

    /// Whether a cell lies in the grid, and the rule has a state.
    pub fn can_hold(&self, x: i64, y: i64, state: u8) -> bool {
        self.topology().is_none_or(|grid| grid.rect().contains(x, y))
            && u16::from(state) < self.config.rule.states()
    }

    /// Sets a cell's state. Outside the grid, or for a state that the rule lacks, nothing happens.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) -> Result<(), EngineError> {
        if self.can_hold(x, y, state) && self.cell(x, y) != state {
            if !self.active.can_address(x, y) {
                self.switch_engine(Engine::HashLife)?;
            }
            self.active.set_cell(x, y, state);
            self.cycles = CycleFinder::default();
        }
        Ok(())
    }

    /// Fills `texels`, row by row: with states at level 0, and above it with densities from 0 to 255,
    /// rounded up so that only an empty block gives 0.
    pub fn draw(&self, viewport: &Viewport, texels: &mut Vec<u8>) {
        texels.clear();
        texels.resize(viewport.area(), 0);
        self.active.draw(viewport, texels);
    }

    /// The universe as a pattern that reads its cells in place.
    pub fn as_pattern(&self, metadata: Metadata) -> Pattern<&Self> {
        Pattern {
            cells: self,
            rule: self.rule().clone(),
            topology: self.topology(),
            generation: self.generation,
            metadata,
        }
    }

    /// Another universe that is just like this one.
    pub fn duplicate(&self, progress: &Progress) -> Result<Self, EngineError> {
        Ok(Self::new(&self.as_pattern(Metadata::default()), self.limits(), progress)?.0)
    }

    /// A copy of the cells in a rectangle.
    pub fn copy_rect(&self, rect: Rect) -> StoredCells {
        let Some(mut tree) = self.as_quadtree().map(Quadtree::duplicate) else {
            return StoredCells::Rows(CellSet::from_cells(&CroppedCells::new(
                self,
                Some(rect),
                &Progress::default(),
            )));
        };
        tree.root = tree.clipped_root(rect);
        StoredCells::Tree(tree)
    }

    /// The universe's pattern as it is now.
    pub fn snapshot(&self, metadata: Metadata) -> Pattern {
        let cells = self.as_quadtree().map_or_else(
            || StoredCells::Rows(CellSet::from_cells(self)),
            |tree| StoredCells::Tree(tree.duplicate()),
        );
        self.as_pattern(metadata).with_cells(cells)
    }
}

impl Cells for Universe {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        self.active.layers()
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        self.active.try_for_each_span_in(layer, visit)
    }

    fn bounds(&self) -> Option<Rect> {
        self.active.bounds()
    }

    fn block_count(&self) -> u128 {
        self.active.block_count()
    }

    fn as_quadtree(&self) -> Option<&Quadtree> {
        self.active.as_quadtree()
    }
}
