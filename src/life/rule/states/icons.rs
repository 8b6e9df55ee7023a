//! Small pictures that cells are drawn as.

use std::sync::Arc;

/// A square picture, row by row, in red, green, blue and opacity.
pub type Icon = Vec<[u8; 4]>;

/// An icon for each state from 1. The last stands for any further states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Icons {
    /// The pixels along each side.
    pub side: usize,
    /// There is at least one.
    pub icons: Arc<[Icon]>,
    /// Only their opacities count, and they take their states' colours.
    pub is_tinted: bool,
}

impl Icons {
    /// The largest side.
    pub const MAX_SIDE: usize = 31;

    /// Tinted icons for the states below `states`, from a test of whether a point is in a state's shape.
    /// Points run from -1 to 1, right and down.
    pub fn from_shapes(states: u16, contains: impl Fn(u8, [f32; 2]) -> bool) -> Self {
        let side = Self::MAX_SIDE;
        let coordinate =
            |pixel: usize, half: usize| (2 * (2 * pixel + half) + 1) as f32 / (2 * side) as f32 - 1.0;
        let icon = |state: u16| {
            let pixel = |at: usize| {
                let samples = (0..4)
                    .map(|sample| [coordinate(at % side, sample % 2), coordinate(at / side, sample / 2)]);
                let inside = samples.filter(|&point| contains(state as u8, point)).count();
                [255, 255, 255, (inside * 255 / 4) as u8]
            };
            (0..side * side).map(pixel).collect()
        };
        Self { side, icons: (1..states).map(icon).collect(), is_tinted: true }
    }

    /// The icon of a state that is not 0.
    pub fn of(&self, state: u8) -> &Icon {
        &self.icons[usize::from(state - 1).min(self.icons.len() - 1)]
    }
}

/// A point as it lies after the picture has been turned clockwise by so many quarters.
pub(super) fn turned([x, y]: [f32; 2], quarters: u8) -> [f32; 2] {
    match quarters % 4 {
        0 => [x, y],
        1 => [-y, x],
        2 => [-x, -y],
        _ => [y, -x],
    }
}
