//! Which part of a picture goes where on a grid.

use std::fmt;
use std::str::FromStr;

use crate::life::Size;

/// How a picture meets a grid of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Fit {
    /// All of the picture, with dead margins
    #[default]
    Contain,
    /// All of the grid, with the picture's edges cut off
    Cover,
    /// All of both, out of proportion
    Stretch,
}

/// A part of the upright picture, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Crop {
    pub left: u32,
    pub top: u32,
    pub size: Size,
}

/// Why a crop was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum CropError {
    #[error("expected a width and a height from 1 and the top-left corner, such as 200x200+140+20")]
    Malformed,
    #[error("the crop {0} reaches outside the picture, which is {1} pixels when upright")]
    Outside(Crop, Size),
}

impl Crop {
    /// All of a picture.
    pub fn whole(size: Size) -> Self {
        Self { left: 0, top: 0, size }
    }

    /// This crop, if it lies within a picture.
    pub fn check_inside(self, picture: Size) -> Result<Self, CropError> {
        let right = self.left.saturating_add(self.size.width());
        let bottom = self.top.saturating_add(self.size.height());
        let fits = right <= picture.width() && bottom <= picture.height();
        if fits { Ok(self) } else { Err(CropError::Outside(self, picture)) }
    }
}

impl FromStr for Crop {
    type Err = CropError;

    fn from_str(text: &str) -> Result<Self, CropError> {
        let (size, corner) = text.split_once('+').unwrap_or((text, "0+0"));
        let read = || {
            let (left, top) = corner.split_once('+')?;
            Some(Self {
                left: left.trim().parse().ok()?,
                top: top.trim().parse().ok()?,
                size: size.parse().ok()?,
            })
        };
        read().ok_or(CropError::Malformed)
    }
}

impl fmt::Display for Crop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}+{}+{}", self.size, self.left, self.top)
    }
}

/// A part of a picture, and the cells around the origin that it is scaled to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The size in cells that the part is scaled to.
    pub cells: Size,
    /// The part's top-left corner and its extent, in pixels.
    pub(super) corner: [f64; 2],
    pub(super) extent: [f64; 2],
}

impl Framing {
    /// Fits `crop` to `grid`.
    pub fn new(crop: Crop, grid: Size, fit: Fit) -> Self {
        let cells = if fit == Fit::Contain { crop.size.scaled_to_fit(grid) } else { grid };
        let [across, down] = [crop.size.width(), crop.size.height()].map(f64::from);
        let shape = f64::from(cells.width()) / f64::from(cells.height());
        let extent = match fit {
            Fit::Cover => [across.min(down * shape), down.min(across / shape)],
            _ => [across, down],
        };
        let corner = [
            f64::from(crop.left) + (across - extent[0]) / 2.0,
            f64::from(crop.top) + (down - extent[1]) / 2.0,
        ];
        Self { cells, corner, extent }
    }

    /// All of a picture, at one cell for each pixel.
    pub fn whole(picture: Size) -> Self {
        Self::new(Crop::whole(picture), picture, Fit::Stretch)
    }

    /// The part's left, top, width and height, as fractions of the picture's sides.
    pub fn fractions_of(self, picture: Size) -> [f64; 4] {
        let Self { corner: [left, top], extent: [across, down], .. } = self;
        let [width, height] = [picture.width(), picture.height()].map(f64::from);
        [left / width, top / height, across / width, down / height]
    }
}
