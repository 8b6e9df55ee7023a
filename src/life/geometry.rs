//! Sizes, rectangles and viewports. x grows to the right and y down.

use std::fmt;
use std::str::FromStr;

use crate::numbers::{parse_count, with_commas};

/// The extent of a grid or a patch: from 1 to [`Size::MAX_SIDE`] cells each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

/// Why a size was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SizeError {
    #[error("expected a width and a height, such as 320x180")]
    Malformed,
    #[error("a size of 0 holds no cells: each side must be at least 1")]
    Zero,
    #[error("a side of {} cells is past the limit of {}", with_commas(.0), with_commas(Size::MAX_SIDE))]
    TooLarge(u128),
}

impl Size {
    /// The longest side, as in Golly.
    pub const MAX_SIDE: u32 = 2_000_000_000;

    /// A size from numbers that have not been checked.
    pub fn new(width: u128, height: u128) -> Result<Self, SizeError> {
        match (width.min(height), width.max(height)) {
            (0, _) => Err(SizeError::Zero),
            (_, longer) if longer > Self::MAX_SIDE.into() => Err(SizeError::TooLarge(longer)),
            _ => Ok(Self { width: width as u32, height: height as u32 }),
        }
    }

    /// The allowed size that is nearest to the one given.
    pub const fn clamped(width: u32, height: u32) -> Self {
        const fn allowed(side: u32) -> u32 {
            match side {
                0 => 1,
                1..=Size::MAX_SIDE => side,
                _ => Size::MAX_SIDE,
            }
        }
        Self { width: allowed(width), height: allowed(height) }
    }

    /// Cells across.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Cells down.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Cells in all.
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The smallest square that holds this size.
    pub fn bounding_square(self) -> Self {
        let side = self.width.max(self.height);
        Self { width: side, height: side }
    }

    /// The largest size of this shape that fits into `frame`.
    pub fn scaled_to_fit(self, frame: Size) -> Self {
        let scale = f64::min(
            f64::from(frame.width) / f64::from(self.width),
            f64::from(frame.height) / f64::from(self.height),
        );
        let scaled = |side: u32| (f64::from(side) * scale).round() as u32;
        Self::clamped(scaled(self.width), scaled(self.height))
    }

    /// Whether `other` fits into this size.
    pub fn can_contain(self, other: Size) -> bool {
        other.width <= self.width && other.height <= self.height
    }

    /// This size around the origin, where Golly puts a bounded grid.
    pub fn centred(self) -> Rect {
        Rect::centred(self.width().into(), self.height().into())
    }

    /// So many cells around one, as far as the plane reaches.
    pub fn around(self, middle: [i64; 2]) -> Rect {
        self.centred().moved(middle)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(SizeError::Malformed)?;
        let side = |text| parse_count(text).map_err(|_| SizeError::Malformed);
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A rectangle of cells that is not empty, by its outermost columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    /// This rectangle, moved right and down as far as the plane allows.
    pub fn moved(self, [across, down]: [i64; 2]) -> Rect {
        Rect {
            left: self.left.saturating_add(across),
            top: self.top.saturating_add(down),
            right: self.right.saturating_add(across),
            bottom: self.bottom.saturating_add(down),
        }
    }

    /// Every cell that has coordinates.
    pub const ALL: Rect = Rect { left: i64::MIN, top: i64::MIN, right: i64::MAX, bottom: i64::MAX };

    /// A rectangle whose top-left cell is `(-(width / 2), -(height / 2))`.
    pub fn centred(width: u128, height: u128) -> Self {
        let (left, top) = (((width / 2) as i64).wrapping_neg(), ((height / 2) as i64).wrapping_neg());
        Self { left, top, right: ((width - 1) / 2) as i64, bottom: ((height - 1) / 2) as i64 }
    }

    /// From one cell to another.
    pub fn from_corners([x, y]: [i64; 2], [other_x, other_y]: [i64; 2]) -> Self {
        Self::cell(x, y).union(Self::cell(other_x, other_y))
    }

    /// A single cell.
    pub fn cell(x: i64, y: i64) -> Self {
        Self { left: x, top: y, right: x, bottom: y }
    }

    /// Cells across.
    pub fn width(self) -> u128 {
        u128::from(self.right.abs_diff(self.left)) + 1
    }

    /// Cells down.
    pub fn height(self) -> u128 {
        u128::from(self.bottom.abs_diff(self.top)) + 1
    }

    /// The blocks of 32 x 32 cells that it takes to cover this.
    pub fn block_count(self) -> u128 {
        self.width().div_ceil(32) * self.height().div_ceil(32)
    }

    /// With `margin` more cells on each side, as far as there are coordinates.
    pub fn expanded(self, margin: i64) -> Rect {
        let Rect { left, top, right, bottom } = self;
        let (left, top) = (left.saturating_sub(margin), top.saturating_sub(margin));
        Rect { left, top, right: right.saturating_add(margin), bottom: bottom.saturating_add(margin) }
    }

    /// The outermost cells, as the top, bottom, left and right line. Each corner is in two of them.
    pub fn outline(self) -> [Rect; 4] {
        let Rect { left, top, right, bottom } = self;
        [
            Rect { bottom: top, ..self },
            Rect { top: bottom, ..self },
            Rect { right: left, ..self },
            Rect { left: right, ..self },
        ]
    }

    /// The up to eight parts of this that lie beside, above and below `inner`, and off its corners.
    pub fn parts_outside(self, inner: Rect) -> impl Iterator<Item = Rect> {
        let spans = |first: i64, last: i64| {
            let before = first.checked_sub(1).map(|end| (i64::MIN, end));
            let after = last.checked_add(1).map(|start| (start, i64::MAX));
            [before, Some((first, last)), after].into_iter().flatten()
        };
        let parts = spans(inner.top, inner.bottom).flat_map(move |(top, bottom)| {
            spans(inner.left, inner.right).map(move |(left, right)| Rect { left, top, right, bottom })
        });
        parts.filter(move |&part| part != inner).filter_map(move |part| part.intersection(self))
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = (i64, i64)> {
        (self.top..=self.bottom).flat_map(move |y| (self.left..=self.right).map(move |x| (x, y)))
    }

    /// Whether all of `other` lies inside.
    pub fn contains_rect(self, other: Rect) -> bool {
        self.union(other) == self
    }

    /// The narrower margin between `inner`, which lies inside, and the edge: across, and down.
    pub fn margins_around(self, inner: Rect) -> [u128; 2] {
        let across = self.left.abs_diff(inner.left).min(self.right.abs_diff(inner.right));
        [across.into(), self.top.abs_diff(inner.top).min(self.bottom.abs_diff(inner.bottom)).into()]
    }

    /// The narrowest of all.
    pub fn min_margin_around(self, inner: Rect) -> u128 {
        let [across, down] = self.margins_around(inner);
        across.min(down)
    }

    /// Whether the cell lies inside.
    pub fn contains(self, x: i64, y: i64) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Rect) -> Rect {
        Rect {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The cells that lie in both.
    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        let (top, bottom) = (self.top.max(other.top), self.bottom.min(other.bottom));
        (left <= right && top <= bottom).then_some(Rect { left, top, right, bottom })
    }
}

/// The part of a universe to draw, as a raster of texels. A texel is a block of `2^level` cells each
/// way. Blocks are aligned to the origin, so that the picture does not shimmer while it is panned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewport {
    /// The first column, in texels from the origin.
    pub left: i64,
    /// The first row, in texels from the origin.
    pub top: i64,
    /// Texels across.
    pub width: usize,
    /// Texels down.
    pub height: usize,
    /// 0 for one cell a texel.
    pub level: u32,
}

impl Viewport {
    /// The fewest texels that cover `cells`.
    pub fn covering(cells: Rect, level: u32) -> Self {
        let (left, top) = (cells.left >> level, cells.top >> level);
        let width = ((cells.right >> level) - left + 1) as usize;
        let height = ((cells.bottom >> level) - top + 1) as usize;
        Self { left, top, width, height, level }
    }

    /// How many of so many layers show: densities count layer 0 alone.
    pub fn visible_layers(&self, layers: usize) -> usize {
        if self.level == 0 { layers } else { 1 }
    }

    /// Texels in all.
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    /// The cells under the texels.
    pub fn cells(&self) -> Option<Rect> {
        let last =
            |first: i64, count: usize| (first + (count as i64 - 1)) << self.level | ((1 << self.level) - 1);
        (self.area() > 0).then(|| Rect {
            left: self.left << self.level,
            top: self.top << self.level,
            right: last(self.left, self.width),
            bottom: last(self.top, self.height),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_as_typed() {
        assert_eq!("320x180".parse(), Ok(Size::clamped(320, 180)));
        assert_eq!("1,000 × 20".parse(), Ok(Size::clamped(1000, 20)));
        assert_eq!("0x5".parse::<Size>(), Err(SizeError::Zero));
        assert_eq!("-1x5".parse::<Size>(), Err(SizeError::Malformed));
        assert_eq!("2000000001x1".parse::<Size>(), Err(SizeError::TooLarge(2_000_000_001)));
    }

    #[test]
    fn a_grid_lies_where_golly_puts_it() {
        assert_eq!(Size::clamped(10, 7).centred(), Rect { left: -5, top: -3, right: 4, bottom: 3 });
        assert_eq!(Size::clamped(1, 2).centred(), Rect { left: 0, top: -1, right: 0, bottom: 0 });
    }

    #[test]
    fn texels_are_aligned_to_the_origin() {
        let view = Viewport::covering(Rect { left: -5, top: 3, right: 4, bottom: 3 }, 2);
        assert_eq!(view, Viewport { left: -2, top: 0, width: 4, height: 1, level: 2 });
        assert_eq!(view.cells(), Some(Rect { left: -8, top: 0, right: 7, bottom: 3 }));
    }
}
