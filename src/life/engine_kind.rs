//! The names of the engines.

use super::Rule;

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

    /// Whether it can run a rule. The tiles run them all, at a byte a cell where a bit will not do.
    pub fn supports(self, rule: &Rule) -> bool {
        match self {
            Self::Dense => matches!(rule, Rule::Bits(_)),
            Self::Tiles => true,
            Self::HashLife => !matches!(rule, Rule::Range(_)),
        }
    }

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
        }
    }
}
