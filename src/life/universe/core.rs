//! Whichever engine is at work, behind one interface.

use crate::life::engine::{Dense, HashLife, Run, Tiles};
use crate::life::{Cells, Engine, Halt, Quadtree, Rect, Resources, Rule, Span, Topology, Viewport};

/// All that an engine is made from, beside cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setting {
    pub rule: Rule,
    /// `None` for the infinite plane.
    pub topology: Option<Topology>,
    pub resources: Resources,
}

pub(super) enum Core {
    Dense(Dense),
    Tiles(Tiles),
    HashLife(HashLife),
}

/// Does the same with any engine. HashLife's cells are its tree's.
macro_rules! with_cells {
    ($core:expr, $cells:ident => $action:expr) => {
        match $core {
            Core::Dense($cells) => $action,
            Core::Tiles($cells) => $action,
            Core::HashLife(HashLife { tree: $cells, .. }) => $action,
        }
    };
}

macro_rules! with_engine {
    ($core:expr, $engine:ident => $action:expr) => {
        match $core {
            Core::Dense($engine) => $action,
            Core::Tiles($engine) => $action,
            Core::HashLife($engine) => $action,
        }
    };
}

impl Setting {
    /// The memory that `engine` may fill. Where it may have to hand over, tiles leave room for HashLife.
    pub fn memory_for(&self, engine: Engine) -> u64 {
        let Resources { memory, engine: forced, .. } = self.resources;
        if engine == Engine::Tiles && forced.is_none() { memory / 10 * 7 } else { memory }
    }

    /// An engine with `cells`, which lie within the grid, made while `in_use` bytes are taken already.
    pub fn build(&self, engine: Engine, cells: &impl Cells, in_use: u64) -> Result<Core, Halt> {
        let Self { rule, topology, resources } = *self;
        let resources =
            Resources { in_use: in_use.max(resources.memory - self.memory_for(engine)), ..resources };
        let mut core = match engine {
            Engine::Dense => Core::Dense(Dense::new(cells, topology, rule, resources)?),
            Engine::Tiles => Core::Tiles(Tiles::new(cells, topology, rule, resources)?),
            Engine::HashLife => {
                Core::HashLife(HashLife::new(Quadtree::of(cells, resources)?, topology, rule, resources))
            }
        };
        with_engine!(&mut core, core => core.resources.in_use = self.resources.memory - self.memory_for(engine));
        Ok(core)
    }
}

impl Core {
    pub fn engine(&self) -> Engine {
        match self {
            Self::Dense(_) => Engine::Dense,
            Self::Tiles(_) => Engine::Tiles,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    pub fn advance(&mut self, run: &mut Run) -> Result<(), Halt> {
        with_engine!(self, engine => engine.advance(run))
    }

    pub fn set_rule(&mut self, rule: Rule) {
        with_engine!(self, engine => engine.set_rule(rule));
    }

    /// Whether [`Core::set_cell`] can reach a cell of the universe.
    pub fn reaches(&self, x: i64, y: i64) -> bool {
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

impl Cells for Core {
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

    fn blocks(&self) -> u128 {
        with_cells!(self, cells => cells.blocks())
    }

    fn quadtree(&self) -> Option<&Quadtree> {
        with_cells!(self, cells => cells.quadtree())
    }
}
