//! What lies beyond the edge of a grid.

use super::{Size, Topology};

/// What a cell at the edge sees when it looks outwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    /// Dead cells.
    Dead,
    /// The opposite edge.
    Torus,
    /// The opposite edge, reversed at the top and bottom.
    Klein,
    /// The opposite edge, reversed at the sides.
    KleinSideways,
    /// The opposite edge, always reversed.
    Cross,
    /// The top edge meets the left, and the bottom the right.
    Sphere,
    /// The nearest cell inside.
    Mirror,
    /// Live cells.
    Alive,
}

impl Boundary {
    /// The boundaries that can be asked for by name.
    pub const NAMED: [Boundary; 7] =
        [Self::Dead, Self::Torus, Self::Klein, Self::Cross, Self::Sphere, Self::Mirror, Self::Alive];

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Torus => "torus",
            Self::Klein | Self::KleinSideways => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
            Self::Mirror => "mirror",
            Self::Alive => "alive",
        }
    }

    /// Whether Golly has this boundary too.
    pub fn is_in_golly(self) -> bool {
        !matches!(self, Self::Mirror | Self::Alive)
    }

    /// The smallest grid with this boundary that holds `size`: a sphere is square.
    pub fn grid_for(self, size: Size) -> Topology {
        Topology::unshifted(self, if self == Self::Sphere { size.bounding_square() } else { size })
    }
}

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
