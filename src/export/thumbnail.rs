//! Small pictures of scenes, and small animations of the library's patterns.

use super::{ExportError, ExportFormat, ExportSettings, FrameRenderer, PlayOrder, PreviewFrame};
use crate::job::Progress;
use crate::life::{Cells, Limits, Rect, Size, Tiling, Universe};
use crate::paint::{Lattice, Scale, Theme};
use crate::seed::LibraryPattern;

/// The snapshots of a pattern that does not repeat.
const SNAPSHOTS: u32 = 150;
/// A soup is shown in a square of so many cells a side.
const SOUP_SIDE: u128 = 72;
/// A soup is shown from this generation on.
const SOUP_START: u128 = 30;
/// An ant has drawn next to nothing before this generation, and goes so many a frame.
const TURMITE_START: u128 = 3000;
const TURMITE_STEP: u128 = 60;

/// All the live cells of a universe, in a square of `side` pixels.
pub fn scene_thumbnail(
    universe: Universe,
    theme: Theme,
    side: u32,
    progress: &Progress,
) -> Result<PreviewFrame, ExportError> {
    let frame = Size::clamped(side, side);
    let cells = universe.bounds().unwrap_or(Rect::cell(0, 0));
    let view = Some(Lattice::for_rule(universe.rule()).sheared_rect(cells).expanded(2));
    let settings =
        ExportSettings { snapshots: 1, view, scale: Scale::Frame(frame), theme, ..ExportSettings::default() };
    FrameRenderer::new(universe, &settings, ExportFormat::Png, progress)?.first_preview(frame, progress)
}

/// The frames of a library pattern in a square of `side` pixels: all of them if `animated`, and otherwise the first.
pub fn thumbnail(
    pattern: &LibraryPattern,
    (theme, side): (Theme, u32),
    animated: bool,
    limits: Limits,
    progress: &Progress,
) -> Result<Vec<PreviewFrame>, ExportError> {
    let limits = Limits { threads: 1, engine: None, ..limits };
    let (universe, _) = Universe::new(&pattern.to_pattern(limits), limits, progress)?;
    let frame = Size::clamped(side, side);
    let bounds = Lattice::for_rule(&pattern.rule).sheared_rect(universe.bounds().unwrap_or(Rect::cell(0, 0)));
    let mut settings = ExportSettings {
        snapshots: SNAPSHOTS,
        scale: Scale::Frame(frame),
        theme,
        ..ExportSettings::default()
    };
    match pattern.kind {
        "still life" | "oscillator" | "spaceship" => settings.play = PlayOrder::Loop,
        "soup" => {
            // Hexagons and triangles must be large enough to be told from squares.
            let side = if pattern.rule.tiling() == Tiling::Square {
                SOUP_SIDE
            } else {
                SOUP_SIDE / 5 * u128::from(pattern.rule.reach())
            };
            settings.view = Some(Rect::centred(side, side));
            settings.start = SOUP_START;
        }
        "turmite" => {
            settings.view = Some(Rect::centred(SOUP_SIDE / 2, SOUP_SIDE / 2));
            settings.start = TURMITE_START;
            settings.step = TURMITE_STEP;
        }
        "one-dimensional" => {
            settings.view = Some(Rect::centred(SOUP_SIDE, SOUP_SIDE).moved([0, SOUP_SIDE as i64 / 2 - 2]));
            settings.start = SOUP_START;
            settings.snapshots = SOUP_SIDE as u32;
        }
        _ => {
            // A square, with room for what comes out.
            let side = bounds.width().max(bounds.height()) as i64;
            let middle = Rect::cell(bounds.left.midpoint(bounds.right), bounds.top.midpoint(bounds.bottom));
            settings.view = Some(middle.expanded(side / 2 + (side / 8).max(8)));
        }
    }
    let mut renderer = FrameRenderer::new(universe, &settings, ExportFormat::Png, progress)?;
    let mut frames = Vec::new();
    if animated {
        renderer.render_preview(frame, progress, |preview| frames.push(preview))?;
    } else {
        frames.push(renderer.first_preview(frame, progress)?);
    }
    Ok(frames)
}
