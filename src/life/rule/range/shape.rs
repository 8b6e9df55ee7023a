//! The neighbourhoods of range rules, as a weight for each place around a cell.

use crate::life::rule::Tiling;

/// A neighbourhood. The letters are those after `N` in a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Moore,
    VonNeumann,
    Circle,
    EuclideanCircle,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagon,
    Asterisk,
    Tripod,
    Triangle,
    Gaussian,
    /// `@` or `W`, with a weight for each place in reading order.
    Listed {
        weights: Vec<i32>,
        tiling: Tiling,
    },
}

impl Shape {
    pub fn from_letter(letter: char) -> Option<Self> {
        Some(match letter {
            'M' => Self::Moore,
            'N' => Self::VonNeumann,
            'C' => Self::Circle,
            '2' => Self::EuclideanCircle,
            'B' => Self::Checkerboard,
            'D' => Self::AlignedCheckerboard,
            '+' => Self::Cross,
            'X' => Self::Saltire,
            '*' => Self::Star,
            '#' => Self::Hash,
            'H' => Self::Hexagon,
            'A' => Self::Asterisk,
            '3' => Self::Tripod,
            'L' => Self::Triangle,
            'G' => Self::Gaussian,
            _ => return None,
        })
    }

    /// Golly's limits.
    pub fn max_range(&self) -> u32 {
        match self {
            Self::Triangle => 250,
            Self::Gaussian => 50,
            _ => 500,
        }
    }

    pub fn tiling(&self) -> Tiling {
        match self {
            Self::Hexagon | Self::Asterisk | Self::Tripod => Tiling::Hexagonal,
            Self::Triangle => Tiling::Triangular,
            Self::Listed { tiling, .. } => *tiling,
            _ => Tiling::Square,
        }
    }

    /// The farthest that it reaches along either axis.
    pub fn reach(&self, range: u32) -> u32 {
        if *self == Self::Triangle { 2 * range } else { range }
    }

    /// Whether the cell itself adds to the sum, whatever the rule's `M` says.
    pub fn weighs_centre(&self) -> bool {
        matches!(self, Self::Gaussian | Self::Listed { .. })
    }

    /// The weight of a place within its reach. The centre has what the shape's formula gives it.
    pub fn weight(&self, range: u32, [x, y]: [i32; 2]) -> i32 {
        let r = range as i32;
        let is_neighbour = match self {
            Self::Gaussian => return (r + 1 - x.abs()) * (r + 1 - y.abs()),
            Self::Listed { weights, .. } => return weights[((y + r) * (2 * r + 1) + x + r) as usize],
            Self::Moore => true,
            Self::VonNeumann => x.abs() + y.abs() <= r,
            Self::Circle => x * x + y * y <= r * r + r,
            Self::EuclideanCircle => x * x + y * y <= r * r,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Cross => x == 0 || y == 0,
            Self::Saltire => x.abs() == y.abs(),
            Self::Star => x == 0 || y == 0 || x.abs() == y.abs(),
            Self::Hash => x.abs() == 1 || y.abs() == 1,
            Self::Hexagon => (x - y).abs() <= r,
            Self::Asterisk => x == 0 || y == 0 || x == y,
            Self::Tripod => x == 0 && y < 0 || y == 0 && x < 0 || x == y && x >= 0,
            Self::Triangle => y.abs() <= r && x.abs() <= if y < 0 { 2 * r + 1 + y } else { 2 * r - y },
        };
        is_neighbour.into()
    }
}
