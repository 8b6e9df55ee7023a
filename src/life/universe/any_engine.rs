//! Whichever engine is at work, behind one interface.

use crate::life::engine::{Dense, HashLife, StepRequest, Tiles};
use crate::life::{Cells, Engine, EngineError, Limits, Quadtree, Rect, Rule, Span, Topology, Viewport};

/// All that an engine is made from, beside cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct EngineConfig {
    pub rule: Rule,
    /// `None` for the infinite plane.
    pub topology: Option<Topology>,
    pub limits: Limits,
}

pub(super) enum AnyEngine {
    Dense(Dense),
    Tiles(Tiles),
    HashLife(HashLife),
}

/// Evaluates an expression on the cells of any engine. HashLife's cells are its tree's.
macro_rules! with_cells {
    ($active:expr, $cells:ident => $action:expr) => {
        match $active {
            AnyEngine::Dense($cells) => $action,
            AnyEngine::Tiles($cells) => $action,
            AnyEngine::HashLife(HashLife { tree: $cells, .. }) => $action,
        }
    };
}

macro_rules! with_engine {
    ($active:expr, $engine:ident => $action:expr) => {
        match $active {
            AnyEngine::Dense($engine) => $action,
            AnyEngine::Tiles($engine) => $action,
            AnyEngine::HashLife($engine) => $action,
        }
    };
}

impl EngineConfig {
    /// The memory that `engine` may fill. Where it may have to hand over, tiles leave room for HashLife.
    pub fn memory_for(&self, engine: Engine) -> u64 {
        let Limits { memory, engine: forced, .. } = self.limits;
        if engine == Engine::Tiles && forced.is_none() { memory / 10 * 7 } else { memory }
    }

    /// An engine with `cells`, which lie within the grid, made while `in_use` bytes are taken already.
    pub fn build(&self, engine: Engine, cells: &impl Cells, in_use: u64) -> Result<AnyEngine, EngineError> {
        let Self { rule, topology, limits } = *self;
        let limits = Limits { in_use: in_use.max(limits.memory - self.memory_for(engine)), ..limits };
        let mut active = match engine {
            Engine::Dense => AnyEngine::Dense(Dense::new(cells, topology, rule, limits)?),
            Engine::Tiles => AnyEngine::Tiles(Tiles::new(cells, topology, rule, limits)?),
            Engine::HashLife => AnyEngine::HashLife(HashLife::new(
                Quadtree::from_cells(cells, limits)?,
                topology,
                rule,
                limits,
            )),
        };
        with_engine!(&mut active, active => active.limits.in_use = self.limits.memory - self.memory_for(engine));
        Ok(active)
    }
}

impl AnyEngine {
    pub fn engine(&self) -> Engine {
        match self {
            Self::Dense(_) => Engine::Dense,
            Self::Tiles(_) => Engine::Tiles,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    pub fn advance(&mut self, run: &mut StepRequest) -> Result<(), EngineError> {
        with_engine!(self, engine => engine.advance(run))
    }

    pub fn set_rule(&mut self, rule: Rule) {
        with_engine!(self, engine => engine.set_rule(rule));
    }

    /// Whether [`AnyEngine::set_cell`] can reach a cell of the universe.
    pub fn can_address(&self, x: i64, y: i64) -> bool {
        match self {
            Self::Dense(dense) => dense.rect().contains(x, y),
            Self::Tiles(_) => Tiles::RANGE.contains(x, y),
            Self::HashLife(_) => true,
        }
    }

    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        with_engine!(self, engine => engine.set_cell(x, y, state));
    }

    pub fn cell(&self, x: i64, y: i64) -> u8 {
        with_cells!(self, cells => cells.cell(x, y))
    }

    pub fn population(&self) -> u128 {
        with_cells!(self, cells => cells.population())
    }

    pub fn draw(&self, view: &Viewport, texels: &mut [u8]) {
        with_cells!(self, cells => cells.draw(view, texels));
    }

    pub fn bytes(&self) -> u64 {
        with_cells!(self, cells => cells.bytes())
    }
}

impl Cells for AnyEngine {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        with_cells!(self, cells => cells.layers())
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        with_cells!(self, cells => cells.try_for_each_span_in(layer, visit))
    }

    fn bounds(&self) -> Option<Rect> {
        with_cells!(self, cells => cells.bounds())
    }

    fn block_count(&self) -> u128 {
        with_cells!(self, cells => cells.block_count())
    }

    fn as_quadtree(&self) -> Option<&Quadtree> {
        with_cells!(self, cells => cells.as_quadtree())
    }
}
