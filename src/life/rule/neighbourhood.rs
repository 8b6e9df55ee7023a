//! The nearest neighbours of a cell.

/// A cell and its eight neighbours as bits, in the order of Golly's `MAP` rules.
///
/// ```text
/// NW N NE      bit 8 7 6
/// W  C E           5 4 3
/// SW S SE          2 1 0
/// ```
pub type NeighbourMask = u16;
/// The cell itself among the nine.
pub const CENTRE: NeighbourMask = 0b000_010_000;
pub const ALL: NeighbourMask = 0b111_111_111;

/// The cells that count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    /// All eight.
    Moore,
    /// Six: without NE and SW.
    Hexagonal,
    /// N, E, S and W.
    VonNeumann,
}

impl Neighbourhood {
    pub(super) fn mask(self) -> NeighbourMask {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// How many neighbours a cell has.
    pub fn neighbour_count(self) -> u32 {
        self.mask().count_ones()
    }

    pub(super) fn count_live(self, cells: NeighbourMask) -> u32 {
        (cells & self.mask()).count_ones()
    }
}
