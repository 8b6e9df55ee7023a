//! A comparison's frames, for the window and as a video.

mod frame;
mod layout;

pub use frame::{ComparisonFrame, ComparisonPainter, ComparisonView};
pub use layout::{ComparisonCamera, ComparisonLayout};

use super::{ExportError, ExportSettings};
use crate::analysis::Comparison;
use crate::job::Progress;
use crate::life::{Rect, Size};
use crate::paint::{Glow, Lattice, Rgb, THEMES, Theme};

/// What a comparison's video shows.
#[derive(Clone, Debug, PartialEq)]
pub struct ComparisonSettings {
    /// From 1.
    pub frames: u32,
    /// The generations from one frame to the next.
    pub step: u128,
    /// Frames a second.
    pub fps: f64,
    /// In pixels.
    pub size: Size,
    /// The colours and shape of the cells.
    pub theme: Theme,
    /// The halo around the cells.
    pub glow: Glow,
    /// The cells in each pane. `None` for the grid, or on the plane the first cells with some room.
    pub cells: Option<Rect>,
}

impl Default for ComparisonSettings {
    fn default() -> Self {
        let size = Size::clamped(1280, 720);
        Self {
            frames: 600,
            step: 1,
            fps: ExportSettings::default().fps,
            size,
            theme: THEMES[0],
            glow: Glow::OFF,
            cells: None,
        }
    }
}

/// The cells that a comparison shows at first, in the coordinates of its camera.
pub fn comparison_extent(comparison: &Comparison) -> Rect {
    Lattice::for_rule(comparison.universes[0].universe.rule()).sheared_rect(comparison.extent())
}

/// Runs a comparison, and takes the frames of its video in order.
pub struct ComparisonRenderer {
    pub comparison: Comparison,
    painter: ComparisonPainter,
    view: ComparisonView,
    step: u128,
    has_begun: bool,
}

impl ComparisonRenderer {
    pub fn new(comparison: Comparison, settings: &ComparisonSettings) -> Result<Self, ExportError> {
        let cells = settings.cells.unwrap_or_else(|| comparison_extent(&comparison));
        // An MP4 has even sides.
        let size =
            [settings.size.width(), settings.size.height()].map(|side| (side as usize).next_multiple_of(2));
        let layout = ComparisonLayout::new(size, comparison.universes.len(), cells);
        let length = settings.step.checked_mul(settings.frames.saturating_sub(1).into());
        let plot_end = length
            .and_then(|length| comparison.generation().checked_add(length))
            .ok_or(ExportError::GenerationOverflow)?;
        let view = ComparisonView {
            camera: layout.fit(cells),
            layout,
            theme: settings.theme,
            glow: settings.glow,
            plot_end,
        };
        Ok(Self {
            comparison,
            painter: ComparisonPainter::default(),
            view,
            step: settings.step,
            has_begun: false,
        })
    }

    pub fn size(&self) -> [usize; 2] {
        self.view.layout.size
    }

    pub fn sample_colours(&self) -> Vec<Rgb> {
        ComparisonFrame::sample_colours(&self.comparison, &self.view.theme)
    }

    pub fn next_frame(&mut self, progress: &Progress) -> Result<ComparisonFrame, ExportError> {
        if self.has_begun {
            self.comparison.advance(self.step, progress)?;
        }
        self.has_begun = true;
        Ok(self.painter.paint(&self.comparison, &self.view))
    }
}
