//! Where the cells of a view lie in a picture.

use crate::life::{Rect, Size, Viewport};

/// Where no size is asked for: the side of a cell, and the frame that it is reduced to fit.
const DEFAULT_CELL_PIXELS: u32 = 4;
const DEFAULT_FRAME: Size = Size::clamped(3840, 2160);
/// Cells of one size are crisper, and worth this much of a frame's width. Otherwise some are a pixel larger.
const MIN_WHOLE_PIXEL_FILL: f64 = 0.85;

/// A downscaled view is drawn finer than its pixels, with up to this many texels. Otherwise a mosaic shows moire.
const MAX_FINE_TEXELS: u128 = 5 << 18;

/// How large a picture is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Four pixels a cell, or less if the frame would pass 3840 x 2160.
    #[default]
    Auto,
    /// This many pixels a cell.
    Cell(Size),
    /// A frame of this size, with the view in its middle.
    Frame(Size),
    /// A frame of this size without margins. A grid loses two edges to it, and on the plane more is shown.
    Fill(Size),
}

/// The shapes of frame that videos are posted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Aspect {
    /// Upright, for phones
    #[value(name = "9:16")]
    Portrait,
    /// Square
    #[value(name = "1:1")]
    Square,
    /// Wide
    #[value(name = "16:9")]
    Landscape,
}

impl Aspect {
    /// The shorter side of a frame, in pixels, where no other is asked for.
    pub const DEFAULT_SIDE: u32 = 1080;

    /// The frame of this shape with a given shorter side.
    pub fn frame(self, shorter: u32) -> Size {
        let longer = (shorter.saturating_mul(16) / 9).next_multiple_of(2);
        match self {
            Self::Portrait => Size::clamped(shorter, longer),
            Self::Square => Size::clamped(shorter, shorter),
            Self::Landscape => Size::clamped(longer, shorter),
        }
    }

    /// The shape that cuts the least off something of this size.
    pub fn nearest(size: Size) -> Self {
        let [width, height] = [size.width(), size.height()].map(u64::from);
        if 3 * width >= 4 * height {
            Self::Landscape
        } else if 3 * height >= 4 * width {
            Self::Portrait
        } else {
            Self::Square
        }
    }
}

impl Scale {
    /// The size of the cell or of the frame.
    pub fn size(self) -> Option<Size> {
        match self {
            Self::Auto => None,
            Self::Cell(size) | Self::Frame(size) | Self::Fill(size) => Some(size),
        }
    }

    /// Reads pixels a cell: `4`, or `4x2`.
    pub fn parse_cell(text: &str) -> Result<Self, &'static str> {
        let size = text.parse().or_else(|_| format!("{text}x{text}").parse());
        size.map(Self::Cell).map_err(|_| "expected whole pixels from 1, such as 4 or 4x2")
    }

    /// Reads the size of a frame.
    pub fn parse_frame(text: &str) -> Result<Self, &'static str> {
        text.parse()
            .map(Self::Frame)
            .map_err(|_| "expected a width and a height in pixels, such as 1920x1080")
    }
}

/// A view set in a frame. It is worked out without allocating, so that an oversized one can be refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Pixels across and down.
    pub frame: [u128; 2],
    /// The pixels that show cells.
    pub(super) inner: [u128; 2],
    /// The pixels to the left of the cells, and above them.
    pub margin: [u128; 2],
    /// Cells across and down.
    cells: [u128; 2],
}

impl Layout {
    /// Sets `view` in a frame.
    pub fn new(view: Rect, scale: Scale) -> Self {
        Self::within(view, scale, DEFAULT_FRAME)
    }

    /// As [`Scale::Auto`], for frames that should be no larger than `limit`.
    pub fn automatic(view: Rect, limit: Size) -> Self {
        Self::within(view, Scale::Auto, limit)
    }

    fn within(view: Rect, scale: Scale, automatic_limit: Size) -> Self {
        let cells = [view.width(), view.height()];
        let sides = |size: Size| [size.width(), size.height()].map(u128::from);
        let fitting = |frame: Size| {
            f64::min(f64::from(frame.width()) / cells[0] as f64, f64::from(frame.height()) / cells[1] as f64)
        };
        let scaled = |zoom: f64| cells.map(|cells| ((cells as f64 * zoom).round() as u128).max(1));
        let inner = match scale {
            Scale::Cell(cell) => [0, 1].map(|axis| cells[axis] * sides(cell)[axis]),
            Scale::Auto => {
                let zoom = fitting(automatic_limit).min(DEFAULT_CELL_PIXELS.into());
                scaled(if zoom >= 1.0 { zoom.floor() } else { zoom })
            }
            Scale::Frame(frame) | Scale::Fill(frame) => {
                let zoom = fitting(frame);
                scaled(if zoom.floor() >= MIN_WHOLE_PIXEL_FILL * zoom { zoom.floor() } else { zoom })
            }
        };
        let frame = if let Scale::Frame(frame) | Scale::Fill(frame) = scale { sides(frame) } else { inner };
        Self { frame, inner, margin: [0, 1].map(|axis| (frame[axis] - inner[axis]) / 2), cells }
    }

    /// This layout with one more column or row of background where the frame's width or height is odd.
    pub fn with_even_sides(self) -> Self {
        Self { frame: self.frame.map(|side| side.next_multiple_of(2)), ..self }
    }

    /// This layout with more background around it, where a side of the frame is shorter than `least`.
    pub fn with_min_side(self, least: u128) -> Self {
        let frame = self.frame.map(|side| side.max(least));
        Self { frame, margin: [0, 1].map(|axis| (frame[axis] - self.inner[axis]) / 2), ..self }
    }

    /// Whether the cells cover the frame exactly, with the same number of whole pixels for each.
    pub fn is_exact_fit(&self) -> bool {
        self.inner == self.frame && (0..2).all(|axis| self.inner[axis].is_multiple_of(self.cells[axis]))
    }

    /// Pixels a cell, across and down.
    pub fn zoom(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.inner[axis] as f64 / self.cells[axis] as f64)
    }

    /// A frame of this shape that fits into `limit`, with whole pixels a cell if it can have any.
    pub fn size_to_fit(&self, limit: Size) -> Size {
        let [width, height] = self.frame.map(|side| side as f64);
        let zoom = self.inner[0] as f64 / self.cells[0] as f64;
        let most = zoom * f64::min(f64::from(limit.width()) / width, f64::from(limit.height()) / height);
        let share = if most >= 1.0 { most.floor() } else { most } / zoom;
        Size::clamped((width * share).ceil() as u32, (height * share).ceil() as u32)
    }

    /// Whether a pixel shows more than one cell.
    pub fn is_downscaled(&self) -> bool {
        (0..2).any(|axis| self.inner[axis] < self.cells[axis])
    }

    /// The texels to draw, for a view with this top-left cell. They are never larger than a pixel.
    pub fn viewport(&self, left: i64, top: i64) -> Viewport {
        let longer = usize::from(self.cells[1] > self.cells[0]);
        let coarsest = (self.cells[longer] / self.inner[longer]).max(1).ilog2().min(63);
        let is_affordable = |level: &u32| {
            (self.cells[0] >> level).max(1).saturating_mul((self.cells[1] >> level).max(1)) <= MAX_FINE_TEXELS
        };
        let level = (coarsest.saturating_sub(3)..coarsest).find(is_affordable).unwrap_or(coarsest);
        // Blocks are aligned to the origin and not to the view, so it may take one more.
        let [width, height] =
            self.cells.map(|cells| (cells + (1 << level) - 1).div_ceil(1 << level) as usize);
        Viewport { left: left >> level, top: top >> level, width, height, level }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_as_they_are_asked_for() {
        let size = Size::clamped;
        let cases = [
            (size(320, 180), Scale::Auto, [1280, 720], [1280, 720]),
            (size(1008, 671), Scale::Auto, [3024, 2013], [3024, 2013]),
            (size(8000, 2000), Scale::Auto, [3840, 960], [3840, 960]),
            (size(1, 2_000_000_000), Scale::Auto, [1, 2160], [1, 2160]),
            (size(10, 10), Scale::Cell(size(4, 2)), [40, 20], [40, 20]),
            (size(500, 500), Scale::Frame(size(1920, 1080)), [1920, 1080], [1000, 1000]),
            (size(700, 700), Scale::Frame(size(1920, 1080)), [1920, 1080], [1080, 1080]),
            (size(1008, 1008), Scale::Frame(size(1280, 720)), [1280, 720], [720, 720]),
        ];
        for (cells, scale, frame, inner) in cases {
            let layout = Layout::new(cells.centred(), scale);
            assert_eq!((layout.frame, layout.inner), (frame, inner), "{cells} {scale:?}");
            assert!(
                layout.viewport(0, 0).area() as u128 <= (12 * inner[0] * inner[1]).max(2 * MAX_FINE_TEXELS)
            );
        }
    }
}
