//! The choice between the infinite plane and a bounded grid.

use super::{Boundary, Size, Topology};

/// The boundary as a user chooses it: none at all, or a grid's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// The infinite plane.
    Infinite,
    /// A grid.
    Bounded(Boundary),
}

impl Edges {
    /// Those that can be asked for by name.
    pub fn all_named() -> impl Iterator<Item = Edges> {
        [Self::Infinite].into_iter().chain(Boundary::NAMED.map(Self::Bounded))
    }

    /// The edges of a grid, or of the plane.
    pub fn from_topology(topology: Option<Topology>) -> Self {
        topology.map_or(Self::Infinite, |grid| Self::Bounded(grid.boundary()))
    }

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.boundary().map_or("infinite", Boundary::name)
    }

    /// The grid's boundary, if there is a grid.
    pub fn boundary(self) -> Option<Boundary> {
        if let Self::Bounded(boundary) = self { Some(boundary) } else { None }
    }

    /// The smallest grid with these edges that holds `size`; `None` for the plane.
    pub fn grid_for(self, size: Size) -> Option<Topology> {
        self.boundary().map(|boundary| boundary.grid_for(size))
    }
}
