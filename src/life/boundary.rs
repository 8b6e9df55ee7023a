//! What lies beyond the edge of a grid.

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
}
