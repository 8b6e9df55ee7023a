//! Runs a universe and takes the snapshots of one export, in order.

mod camera;
mod crisp;
mod framing;
mod looping;
mod pace;
mod playhead;
mod shot;
mod smooth;
mod stall;

use crisp::CrispRenderer;
use framing::{BYTES_PER_PIXEL, grid_view};
use smooth::SmoothRenderer;
pub use stall::Stall;
use stall::StallDetector;

use super::snapshot::Snapshot;
use super::{ExportError, ExportFormat, ExportSettings, FrameSchedule};
use crate::job::Progress;
use crate::life::{Limits, Size, Tiling, Universe};
use crate::paint::{Layout, PixelFormat, Rgb, Scale};

/// Runs a universe, and takes the snapshots of one export in order.
pub struct FrameRenderer {
    renderer: AnyRenderer,
    stall_detector: StallDetector,
}

enum AnyRenderer {
    Crisp(Box<CrispRenderer>),
    Smooth(Box<SmoothRenderer>),
}

impl FrameRenderer {
    /// Whether frames need more than whole generations of square cells, in whole pixels and a theme's colours.
    pub fn would_be_smooth(universe: &Universe, settings: &ExportSettings, format: ExportFormat) -> bool {
        let fits_exactly = |view| Layout::new(view, settings.scale).is_exact_fit();
        let fills = matches!(settings.scale, Scale::Fill(_));
        let needs_scaling = fills && !settings.view.or(grid_view(universe)).is_some_and(fits_exactly);
        let rule = universe.rule();
        let has_own_cells = rule.as_states().is_some() || rule.tiling() != Tiling::Square;
        !format.is_numeric()
            && (settings.has_effects() || has_own_cells || needs_scaling || format == ExportFormat::Svg)
    }

    /// Finds the loop and the view, and refuses what the format or the memory cannot hold.
    pub fn new(
        universe: Universe,
        settings: &ExportSettings,
        format: ExportFormat,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        let (snapshots, renderer) = if Self::would_be_smooth(&universe, settings, format) {
            let settings =
                &ExportSettings { theme: settings.theme.for_rule(universe.rule()), ..settings.clone() };
            let renderer = SmoothRenderer::new(universe, settings, format, progress)?;
            (renderer.schedule().snapshots(), AnyRenderer::Smooth(Box::new(renderer)))
        } else {
            let renderer = CrispRenderer::new(universe, settings, format, progress)?;
            (renderer.schedule().snapshots(), AnyRenderer::Crisp(Box::new(renderer)))
        };
        Ok(Self { renderer, stall_detector: StallDetector::new(snapshots) })
    }

    /// Whether it draws between pixels and generations.
    pub fn is_smooth(&self) -> bool {
        matches!(self.renderer, AnyRenderer::Smooth(_))
    }

    /// Whether the camera moves by parts of a pixel.
    pub(super) fn has_moving_camera(&self) -> bool {
        matches!(&self.renderer, AnyRenderer::Smooth(renderer) if renderer.has_moving_camera())
    }

    /// How many frames show each snapshot.
    pub fn schedule(&self) -> FrameSchedule {
        match &self.renderer {
            AnyRenderer::Crisp(renderer) => renderer.schedule(),
            AnyRenderer::Smooth(renderer) => renderer.schedule(),
        }
    }

    /// Pixels across and down, or for numeric frames cells.
    pub fn size(&self) -> [usize; 2] {
        self.pixel_format().size
    }

    /// Whether the video is empty or frozen. That is known after its last snapshot.
    pub fn stall(&self) -> Option<Stall> {
        self.stall_detector.stall()
    }

    pub(super) fn pixel_format(&self) -> PixelFormat {
        match &self.renderer {
            AnyRenderer::Crisp(renderer) => renderer.pixel_format(),
            AnyRenderer::Smooth(renderer) => renderer.pixel_format(),
        }
    }

    /// Colours that stand for those of the whole video, if they are known without running it.
    pub(super) fn known_colours(&self) -> Option<Vec<Rgb>> {
        match &self.renderer {
            AnyRenderer::Crisp(renderer) => Some(renderer.sample_colours()),
            AnyRenderer::Smooth(_) => None,
        }
    }

    /// Draws no larger from now on than a preview of this size needs.
    pub(super) fn reduce_for_preview(&mut self, preview: Size) {
        match &mut self.renderer {
            AnyRenderer::Crisp(renderer) => renderer.reduce_for_preview(),
            AnyRenderer::Smooth(renderer) => renderer.reduce_for_preview(preview),
        }
    }

    pub(super) fn universe(&self) -> &Universe {
        match &self.renderer {
            AnyRenderer::Crisp(renderer) => renderer.universe(),
            AnyRenderer::Smooth(renderer) => renderer.universe(),
        }
    }

    pub(super) fn limits(&self) -> Limits {
        self.universe().limits()
    }

    /// The memory that a snapshot takes.
    pub(super) fn snapshot_bytes(&self) -> u64 {
        match &self.renderer {
            AnyRenderer::Crisp(renderer) => renderer.snapshot_bytes(),
            AnyRenderer::Smooth(renderer) => renderer.snapshot_bytes(),
        }
    }

    /// The memory that a thread takes to encode a frame.
    pub(super) fn encoder_bytes(&self) -> u64 {
        let [width, height] = self.size().map(|side| side as u64);
        width * height * BYTES_PER_PIXEL as u64
    }

    /// The universe as the first snapshot will show it. No snapshot has been taken yet.
    pub(super) fn advance_to_first_snapshot(
        &mut self,
        progress: &Progress,
    ) -> Result<&Universe, ExportError> {
        match &mut self.renderer {
            AnyRenderer::Crisp(renderer) => renderer.advance_to_first_snapshot(progress)?,
            AnyRenderer::Smooth(renderer) => renderer.advance_to_first_snapshot(progress)?,
        }
        Ok(self.universe())
    }

    pub(super) fn next_snapshot(&mut self, progress: &Progress) -> Result<Snapshot, ExportError> {
        let (snapshot, universe, viewport) = match &mut self.renderer {
            AnyRenderer::Crisp(renderer) => {
                (renderer.next_snapshot(progress)?, renderer.universe(), renderer.viewport())
            }
            AnyRenderer::Smooth(renderer) => {
                (renderer.next_snapshot(progress)?, renderer.universe(), renderer.viewport())
            }
        };
        self.stall_detector.observe(universe, viewport);
        Ok(snapshot)
    }
}
