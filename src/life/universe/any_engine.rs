//! Whichever engine is at work, behind one interface.

use crate::life::engine::{ByteTiles, Dense, HashLife, StepRequest, Tiles};
use crate::life::kernel::Circuit;
use crate::life::{
    BitRule, Cells, Engine, EngineError, Limits, Quadtree, Rect, Rule, Span, Topology, Viewport,
};

/// All that an engine is made from, beside cells.
#[derive(Clone, Debug)]
pub(super) struct EngineConfig {
    pub rule: Rule,
    /// `None` for the infinite plane.
    pub topology: Option<Topology>,
    pub limits: Limits,
}

pub(super) enum AnyEngine {
    Dense(Dense),
    Tiles(Tiles),
    ByteTiles(ByteTiles),
    HashLife(HashLife),
}

/// Evaluates an expression on the cells of any engine. HashLife's cells are its tree's.
macro_rules! with_cells {
    ($active:expr, $cells:ident => $action:expr) => {
        match $active {
            AnyEngine::Dense($cells) => $action,
            AnyEngine::Tiles($cells) => $action,
            AnyEngine::ByteTiles(ByteTiles { cells: $cells, .. }) => $action,
            AnyEngine::HashLife(HashLife { tree: $cells, .. }) => $action,
        }
    };
}

macro_rules! with_engine {
    ($active:expr, $engine:ident => $action:expr) => {
        match $active {
            AnyEngine::Dense($engine) => $action,
            AnyEngine::Tiles($engine) => $action,
            AnyEngine::ByteTiles($engine) => $action,
            AnyEngine::HashLife($engine) => $action,
        }
    };
}

impl EngineConfig {
    /// The engine that was asked for, if it can run the rule.
    pub fn forced_engine(&self) -> Option<Engine> {
        self.limits.engine.filter(|engine| engine.supports(&self.rule))
    }

    /// The one engine to use, unless there is a choice.
    pub fn only_engine(&self) -> Option<Engine> {
        self.forced_engine().or((!Engine::HashLife.supports(&self.rule)).then_some(Engine::Tiles))
    }

    /// Whether the rule has two states, and takes the kernel many gates.
    pub fn has_intricate_rule(&self) -> bool {
        matches!(self.rule, Rule::Bits(rule) if Circuit::new(rule).intricate_table().is_some())
    }

    /// The memory that `engine` may fill. Where it may have to hand over, tiles leave room for HashLife.
    pub fn memory_for(&self, engine: Engine) -> u64 {
        let memory = self.limits.memory;
        if engine == Engine::Tiles && self.only_engine().is_none() { memory / 10 * 7 } else { memory }
    }

    /// The memory that the tiles need for cells that fill so many blocks.
    pub fn tile_bytes(&self, blocks: u128) -> u128 {
        match self.rule {
            Rule::Bits(rule) => Tiles::bytes_for(blocks, rule),
            _ => ByteTiles::bytes_for(blocks),
        }
    }

    /// The memory that the dense engine needs, if it can run the rule.
    pub fn dense_bytes(&self, cells: &impl Cells) -> Option<u128> {
        let Rule::Bits(rule) = self.rule else { return None };
        Some(Dense::bytes_for(cells, self.topology, rule))
    }

    /// An engine that supports the rule, with `cells`, which lie within the grid. `in_use` bytes are taken already.
    pub fn build(&self, engine: Engine, cells: &impl Cells, in_use: u64) -> Result<AnyEngine, EngineError> {
        let Self { ref rule, topology, limits } = *self;
        let limits = Limits { in_use: in_use.max(limits.memory - self.memory_for(engine)), ..limits };
        let mut active = match (engine, rule) {
            (Engine::HashLife, _) => AnyEngine::HashLife(HashLife::new(
                Quadtree::from_cells(cells, limits)?,
                topology,
                rule,
                limits,
            )),
            (Engine::Dense, &Rule::Bits(rule)) => {
                AnyEngine::Dense(Dense::new(cells, topology, rule, limits)?)
            }
            (Engine::Tiles, &Rule::Bits(rule)) => {
                AnyEngine::Tiles(Tiles::new(cells, topology, rule, limits)?)
            }
            _ => AnyEngine::ByteTiles(ByteTiles::new(cells, topology, rule.clone(), limits)?),
        };
        with_engine!(&mut active, active => active.limits.in_use = self.limits.memory - self.memory_for(engine));
        Ok(active)
    }
}

impl AnyEngine {
    pub fn engine(&self) -> Engine {
        match self {
            Self::Dense(_) => Engine::Dense,
            Self::Tiles(_) | Self::ByteTiles(_) => Engine::Tiles,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    pub fn advance(&mut self, run: &mut StepRequest) -> Result<(), EngineError> {
        with_engine!(self, engine => engine.advance(run))
    }

    /// Changes from one rule of nine bits to another with as many states.
    pub fn set_rule(&mut self, rule: BitRule) {
        match self {
            Self::Dense(dense) => dense.set_rule(rule),
            Self::Tiles(tiles) => tiles.set_rule(rule),
            Self::HashLife(hashlife) => hashlife.set_rule(rule),
            Self::ByteTiles(_) => unreachable!("it runs no such rule"),
        }
    }

    /// Whether [`AnyEngine::set_cell`] can reach a cell of the universe.
    pub fn can_address(&self, x: i64, y: i64) -> bool {
        match self {
            Self::Dense(dense) => dense.rect().contains(x, y),
            Self::Tiles(_) => Tiles::RANGE.contains(x, y),
            Self::ByteTiles(_) | Self::HashLife(_) => true,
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

    /// Under a state rule, the number of cells whose state passes a test that 0 fails.
    pub fn count_where(&self, test: impl Fn(u8) -> bool) -> u128 {
        match self {
            Self::ByteTiles(tiles) => tiles.cells.count(test),
            Self::HashLife(hashlife) => hashlife.tree.count_where(test),
            Self::Dense(_) | Self::Tiles(_) => unreachable!("they run no such rule"),
        }
    }

    pub fn draw(&self, view: &Viewport, texels: &mut [u8]) {
        with_cells!(self, cells => cells.draw(view, texels));
    }

    pub fn bytes(&self) -> u64 {
        with_engine!(self, engine => engine.bytes())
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
