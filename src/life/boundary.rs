//! What lies beyond the edge of a grid, and Golly's notation for it.

use std::fmt;
use std::str::FromStr;

use super::{Rect, Size, SizeError};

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
    pub fn around(self, size: Size) -> Topology {
        Topology { boundary: self, size: if self == Self::Sphere { size.squared() } else { size } }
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
    pub fn named() -> impl Iterator<Item = Edges> {
        [Self::Infinite].into_iter().chain(Boundary::NAMED.map(Self::Bounded))
    }

    /// The edges of a grid, or of the plane.
    pub fn of(topology: Option<Topology>) -> Self {
        topology.map_or(Self::Infinite, |grid| Self::Bounded(grid.boundary))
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
    pub fn around(self, size: Size) -> Option<Topology> {
        self.boundary().map(|boundary| boundary.around(size))
    }
}

/// What is seen in a place just outside a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Beyond {
    Dead,
    Alive,
    Cell(i64, i64),
}

/// A bounded grid: its size, and how its edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    boundary: Boundary,
    size: Size,
}

/// Why a grid was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TopologyError {
    #[error("a sphere must be square, and {0} is not")]
    OblongSphere(Size),
    #[error("\":{0}\" is not a grid suffix; expected one such as :T320,180")]
    Malformed(String),
    #[error("the grid \":{0}\" has {1}, which Vivarium does not support")]
    Unsupported(String, &'static str),
    #[error(transparent)]
    Size(#[from] SizeError),
}

impl Topology {
    /// A grid of exactly this size.
    pub fn new(boundary: Boundary, size: Size) -> Result<Self, TopologyError> {
        Some(boundary.around(size)).filter(|grid| grid.size == size).ok_or(TopologyError::OblongSphere(size))
    }

    /// How the edges are joined.
    pub fn boundary(self) -> Boundary {
        self.boundary
    }

    /// The extent.
    pub fn size(self) -> Size {
        self.size
    }

    /// The cells.
    pub fn rect(self) -> Rect {
        self.size.centred()
    }

    /// What is seen at `(x, y)`, which touches the grid from outside.
    pub fn beyond(self, x: i64, y: i64) -> Beyond {
        let Rect { left, top, right, bottom } = self.rect();
        let nearest = (x.clamp(left, right), y.clamp(top, bottom));
        let (at_side, at_end) = (nearest.0 != x, nearest.1 != y);
        // Going round leads to the mirror image of the nearest cell, and a twist mirrors too.
        let (mirror_x, mirror_y) = match self.boundary {
            Boundary::Dead => return Beyond::Dead,
            Boundary::Alive => return Beyond::Alive,
            Boundary::Sphere if at_side != at_end => return Beyond::Cell(nearest.1, nearest.0),
            Boundary::Sphere | Boundary::Mirror => (false, false),
            Boundary::Torus => (at_side, at_end),
            Boundary::Klein => (at_side != at_end, at_end),
            Boundary::KleinSideways => (at_side, at_side != at_end),
            Boundary::Cross => (at_side != at_end, at_side != at_end),
        };
        let x = if mirror_x { left + right - nearest.0 } else { nearest.0 };
        Beyond::Cell(x, if mirror_y { top + bottom - nearest.1 } else { nearest.1 })
    }
}

/// Reads a grid suffix without its colon, such as `T320,180`.
impl FromStr for Topology {
    type Err = TopologyError;

    fn from_str(suffix: &str) -> Result<Self, TopologyError> {
        let malformed = || TopologyError::Malformed(suffix.to_owned());
        let text = suffix.replace(char::is_whitespace, "").to_ascii_uppercase();
        let (letter, sides) = text.split_at_checked(1).ok_or_else(malformed)?;
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides.trim_end_matches('*')));
        let boundary = match (letter, width.contains('*'), height.contains('*')) {
            ("K", true, false) => Boundary::Klein,
            ("K", false, _) => Boundary::KleinSideways,
            ("P", false, false) => Boundary::Dead,
            ("T", false, false) => Boundary::Torus,
            ("C", false, false) => Boundary::Cross,
            ("S", false, false) => Boundary::Sphere,
            ("M", false, false) => Boundary::Mirror,
            ("A", false, false) => Boundary::Alive,
            _ => return Err(malformed()),
        };
        let side = |text: &str| match text.trim_end_matches('*').parse::<u128>() {
            Ok(0) => Err(TopologyError::Unsupported(suffix.to_owned(), "a size of 0 (an infinite axis)")),
            Ok(side) => Ok(side),
            Err(_) if text.chars().skip(1).any(|sign| "+-".contains(sign)) => {
                Err(TopologyError::Unsupported(suffix.to_owned(), "a shifted edge"))
            }
            Err(_) => Err(malformed()),
        };
        Self::new(boundary, Size::new(side(width)?, side(height)?)?)
    }
}

/// Writes the grid suffix without its colon.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (w, h) = (self.size.width(), self.size.height());
        match self.boundary {
            Boundary::Dead => write!(f, "P{w},{h}"),
            Boundary::Torus => write!(f, "T{w},{h}"),
            Boundary::Klein => write!(f, "K{w}*,{h}"),
            Boundary::KleinSideways => write!(f, "K{w},{h}*"),
            Boundary::Cross => write!(f, "C{w},{h}"),
            Boundary::Sphere => write!(f, "S{w}"),
            Boundary::Mirror => write!(f, "M{w},{h}"),
            Boundary::Alive => write!(f, "A{w},{h}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_are_written_as_they_are_read() {
        for suffix in ["P3,4", "T3,4", "K3*,4", "K3,4*", "C3,4", "S3", "M3,4", "A3,4"] {
            assert_eq!(suffix.parse::<Topology>().unwrap().to_string(), suffix);
        }
        for (typed, meant) in [("t10", "T10,10"), ("K3,4", "K3,4*"), ("T 10, 8", "T10,8"), ("S5,5", "S5")] {
            assert_eq!(typed.parse::<Topology>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn a_refused_suffix_names_its_cause() {
        let causes = [
            ("", "not a grid suffix"),
            ("é", "not a grid suffix"),
            ("Q3,4", "not a grid suffix"),
            ("T3*,4", "not a grid suffix"),
            ("K3*,4*", "not a grid suffix"),
            ("T3,4,5", "not a grid suffix"),
            ("S3,4", "square"),
            ("T0,4", "infinite axis"),
            ("T8+1,4", "shifted"),
            ("T2000000001,1", "limit"),
        ];
        for (suffix, cause) in causes {
            let message = suffix.parse::<Topology>().unwrap_err().to_string();
            assert!(message.contains(cause), "{suffix}: {message}");
        }
    }
}
