//! Bounded grids, and Golly's notation for them.

use std::fmt;
use std::str::FromStr;

use super::{Boundary, Rect, Size, SizeError};

/// What stands for the length of an endless axis where a soup or a picture needs one.
const ENDLESS_AXIS_LENGTH: u128 = 320;

/// What is seen just outside a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum GhostCell {
    Dead,
    Alive,
    Cell(i64, i64),
}

/// A bounded grid: its size, and how its edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    boundary: Boundary,
    size: Size,
    /// The grid goes on for ever across, or down.
    endless: [bool; 2],
    shift: [i32; 2],
}

/// Why a grid was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TopologyError {
    #[error("a sphere must be square, and {0} is not")]
    NonSquareSphere(Size),
    #[error("\":{0}\" is not a grid suffix; expected one such as :T320,180")]
    Malformed(String),
    #[error("there is no grid \":{0}\": {1}")]
    Impossible(String, &'static str),
    #[error(transparent)]
    Size(#[from] SizeError),
}

impl Boundary {
    /// The smallest grid with this boundary that holds `size`: a sphere is square.
    pub fn grid_for(self, size: Size) -> Topology {
        Topology::unshifted(self, if self == Self::Sphere { size.bounding_square() } else { size })
    }
}

impl Topology {
    fn unshifted(boundary: Boundary, size: Size) -> Self {
        Self { boundary, size, endless: [false; 2], shift: [0; 2] }
    }

    /// A grid of exactly this size.
    pub fn new(boundary: Boundary, size: Size) -> Result<Self, TopologyError> {
        Some(boundary.grid_for(size))
            .filter(|grid| grid.size == size)
            .ok_or(TopologyError::NonSquareSphere(size))
    }

    /// How the edges are joined.
    pub fn boundary(self) -> Boundary {
        self.boundary
    }

    /// The extent, with a modest length for an endless axis.
    pub fn size(self) -> Size {
        self.size
    }

    /// The width and the height as a suffix gives them: 0 for an endless axis.
    pub fn sides(self) -> [u32; 2] {
        let sides = [self.size.width(), self.size.height()];
        [0, 1].map(|axis| if self.endless[axis] { 0 } else { sides[axis] })
    }

    /// Whether this is the grid's size, as far as it has one.
    pub fn has_size(self, size: Size) -> bool {
        self.sides().into_iter().zip([size.width(), size.height()]).all(|(own, side)| own == 0 || own == side)
    }

    /// Whether the grid goes on for ever across, and down.
    pub fn endless_axes(self) -> [bool; 2] {
        self.endless
    }

    /// How far across one moves on passing the bottom edge, and how far down on passing the right one.
    pub fn shift(self) -> [i64; 2] {
        self.shift.map(i64::from)
    }

    /// Whether two edges are joined with a shift.
    pub fn is_shifted(self) -> bool {
        self.shift != [0; 2]
    }

    /// Whether this is a torus without a shift.
    pub fn is_plain_torus(self) -> bool {
        self.boundary == Boundary::Torus && !self.is_shifted()
    }

    /// This grid, with `side` in place of any side that is shorter. An endless axis counts as 0.
    pub fn with_min_side(self, side: u32) -> Self {
        let [width, height] = self.sides();
        if width.min(height) >= side {
            return self;
        }
        Self { size: Size::clamped(width.max(side), height.max(side)), endless: [false; 2], ..self }
    }

    /// The cells.
    #[inline]
    pub fn rect(self) -> Rect {
        Self::rect_or_else(Some(self), || Rect::ALL)
    }

    /// The cells of a grid, and `otherwise` on the plane and along an endless axis.
    #[inline]
    pub fn rect_or_else(topology: Option<Self>, otherwise: impl FnOnce() -> Rect) -> Rect {
        let Some(Self { size, endless, .. }) = topology else { return otherwise() };
        match (endless, size.centred()) {
            ([true, _], Rect { top, bottom, .. }) => Rect { top, bottom, ..otherwise() },
            ([_, true], Rect { left, right, .. }) => Rect { left, right, ..otherwise() },
            (_, rect) => rect,
        }
    }

    /// The cells of a grid that ends on every side.
    pub fn finite_rect(topology: Option<Self>) -> Option<Rect> {
        topology.filter(|grid| grid.endless == [false; 2]).map(Self::rect)
    }

    /// The cell that any position stands for: on a torus the one that it wraps to, and outside another grid none.
    pub fn wrap(topology: Option<Self>, x: i64, y: i64) -> Option<(i64, i64)> {
        let Some(grid) = topology.filter(|grid| !grid.rect().contains(x, y)) else { return Some((x, y)) };
        let rect = grid.rect();
        let [across, down] = grid.shift.map(i128::from);
        let (x, y) = (i128::from(x) - i128::from(rect.left), i128::from(y) - i128::from(rect.top));
        let (width, height) = (rect.width() as i128, rect.height() as i128);
        let (x, y) = (x + across * y.div_euclid(height), y + down * x.div_euclid(width));
        let wrap_axis = |at: i128, side: i128, first: i64| (at.rem_euclid(side) + i128::from(first)) as i64;
        (grid.boundary == Boundary::Torus)
            .then(|| (wrap_axis(x, width, rect.left), wrap_axis(y, height, rect.top)))
    }

    /// What is seen at `(x, y)`, which lies outside the grid by no more than its side.
    pub fn ghost_at(self, x: i64, y: i64) -> GhostCell {
        let Rect { left, top, right, bottom } = self.rect();
        let reflected = |at: i64, first: i64, last: i64| {
            let nearest = at.clamp(first, last);
            nearest + (nearest - at) - (nearest - at).signum()
        };
        let near_x = reflected(x, left, right);
        let near_y = reflected(y, top, bottom);
        let at_side = near_x != x;
        let at_end = near_y != y;
        // Going round leads to the mirror image of the reflection in the edge, and a twist mirrors too.
        let (mirror_x, mirror_y) = match self.boundary {
            Boundary::Dead => return GhostCell::Dead,
            Boundary::Alive => return GhostCell::Alive,
            Boundary::Sphere if at_side != at_end => return GhostCell::Cell(near_y, near_x),
            Boundary::Sphere | Boundary::Mirror => (false, false),
            Boundary::Torus => (at_side, at_end),
            Boundary::Klein => (at_side != at_end, at_end),
            Boundary::KleinSideways => (at_side, at_side != at_end),
            Boundary::Cross => (at_side != at_end, at_side != at_end),
        };
        let seen_x = if mirror_x { left + right - near_x } else { near_x };
        let seen_y = if mirror_y { top + bottom - near_y } else { near_y };
        if !self.is_shifted() {
            return GhostCell::Cell(seen_x, seen_y);
        }
        // On a torus the way back undoes a shift. A twist does that by itself.
        let direction = |past: i64| if self.boundary == Boundary::Torus { past } else { -past.abs() };
        let moved =
            |at: i64, first: i64, last: i64, by: i64| first + (at + by - first).rem_euclid(last - first + 1);
        let [across, down] = self.shift();
        GhostCell::Cell(
            moved(seen_x, left, right, across * direction((y - near_y).signum())),
            moved(seen_y, top, bottom, down * direction((x - near_x).signum())),
        )
    }

    /// Reads a grid suffix without its colon, such as `T320,180`. Two endless axes are the plane.
    pub fn from_suffix(suffix: &str) -> Result<Option<Self>, TopologyError> {
        let malformed = || TopologyError::Malformed(suffix.to_owned());
        let impossible = |cause| Err(TopologyError::Impossible(suffix.to_owned(), cause));
        let text = suffix.replace(char::is_whitespace, "").to_ascii_uppercase();
        let (letter, sides) = text.split_at_checked(1).ok_or_else(malformed)?;
        let (width, height) =
            sides.split_once(',').unwrap_or((sides, sides.split(['*', '+', '-']).next().unwrap_or("")));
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
        let side = |text: &str| {
            let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
            let shift = if shift.is_empty() { 0 } else { shift.parse::<i64>().ok()? };
            Some((length.strip_suffix('*').unwrap_or(length).parse::<u128>().ok()?, shift))
        };
        let ((width, across), (height, down)) = side(width).zip(side(height)).ok_or_else(malformed)?;
        let endless = [width == 0, height == 0];
        let size = Size::new(
            if endless[0] { ENDLESS_AXIS_LENGTH } else { width },
            if endless[1] { ENDLESS_AXIS_LENGTH } else { height },
        )?;
        let [width, height] = [size.width(), size.height()].map(i64::from);
        let shift = match (boundary, across, down) {
            (Boundary::Dead | Boundary::Torus, 0, 0) if endless == [true; 2] => return Ok(None),
            (Boundary::Dead | Boundary::Torus, 0, 0) => [0, 0],
            _ if endless.contains(&true) => {
                return impossible("only :P and :T can have a size of 0, and then no shift");
            }
            (_, 0, 0) => [0, 0],
            (Boundary::Torus, 0, _) | (Boundary::Torus, _, 0) => [across % width, down % height],
            // On a twisted edge, any shift comes to the same as one cell or none.
            (Boundary::Klein, _, 0) => [1 - width % 2, 0],
            (Boundary::KleinSideways, 0, _) => [0, 1 - height % 2],
            _ => {
                return impossible(
                    "only one pair of edges can be shifted, on a torus or at a Klein bottle's twist",
                );
            }
        };
        Ok(Some(Self { endless, shift: shift.map(|by| by as i32), ..Self::new(boundary, size)? }))
    }
}

impl FromStr for Topology {
    type Err = TopologyError;

    fn from_str(suffix: &str) -> Result<Self, TopologyError> {
        Self::from_suffix(suffix)?
            .ok_or_else(|| TopologyError::Impossible(suffix.to_owned(), "that is the plane"))
    }
}

/// Writes the grid suffix without its colon.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [w, h] = self.sides();
        let [across, down] = self.shift.map(|by| if by == 0 { String::new() } else { format!("{by:+}") });
        match self.boundary {
            Boundary::Dead => write!(f, "P{w},{h}"),
            Boundary::Torus => write!(f, "T{w}{across},{h}{down}"),
            Boundary::Klein => write!(f, "K{w}*{across},{h}"),
            Boundary::KleinSideways => write!(f, "K{w},{h}*{down}"),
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
        for suffix in [
            "P3,4", "T3,4", "K3*,4", "K3,4*", "C3,4", "S3", "M3,4", "A3,4", "T0,4", "P3,0", "T8-3,4",
            "T8,4+1", "K4*+1,3", "K3,4*+1",
        ] {
            assert_eq!(suffix.parse::<Topology>().unwrap().to_string(), suffix);
        }
        for (typed, meant) in [
            ("t10", "T10,10"),
            ("K3,4", "K3,4*"),
            ("T 10, 8", "T10,8"),
            ("S5,5", "S5"),
            ("T8+11,8", "T8+3,8"),
            ("K7*+1,8", "K7*,8"),
        ] {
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
            ("C0,4", "size of 0"),
            ("T0,4+1", "no shift"),
            ("T8+1,4+1", "one pair"),
            ("K8+1,4*", "twist"),
            ("T2000000001,1", "limit"),
        ];
        for (suffix, cause) in causes {
            let message = suffix.parse::<Topology>().unwrap_err().to_string();
            assert!(message.contains(cause), "{suffix}: {message}");
        }
    }
}
