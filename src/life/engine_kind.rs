//! The names of the engines.

/// A way of advancing a universe. All give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Every cell of a rectangle, one bit each, in every generation. Best on fresh soup.
    Dense,
    /// Only the tiles in which something happens. Best once a soup thins out.
    Tiles,
    /// Remembers the future of every block that it has seen. Best on whatever repeats.
    HashLife,
}

impl Engine {
    /// All three.
    pub const ALL: [Engine; 3] = [Self::Dense, Self::Tiles, Self::HashLife];

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
        }
    }
}
