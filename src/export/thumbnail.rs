//! Small films of the library's patterns.

use super::{ExportError, ExportFormat, ExportSettings, FrameRenderer, PlayOrder, PreviewFrame};
use crate::job::Progress;
use crate::life::{Cells, Limits, Rect, Size, Universe};
use crate::paint::{Lattice, Scale, Theme};
use crate::seed::LibraryPattern;

/// The shots of a pattern that does not repeat.
const SNAPSHOTS: u32 = 150;
/// A soup is shown so many cells wide, from this generation on.
const SOUP: (u128, u128) = (72, 30);

/// The shots of an exhibit in a square of `side` pixels, or unless it is `moving` just the first.
pub fn thumbnail(
    pattern: &LibraryPattern,
    (theme, side): (Theme, u32),
    animated: bool,
    limits: Limits,
    progress: &Progress,
) -> Result<Vec<PreviewFrame>, ExportError> {
    let limits = Limits { threads: 1, engine: None, ..limits };
    let (universe, frame) =
        (Universe::new(&pattern.to_pattern(limits), limits, progress)?.0, Size::clamped(side, side));
    let bounds = Lattice::for_rule(pattern.rule).sheared_rect(universe.bounds().unwrap_or(Rect::cell(0, 0)));
    let mut settings = ExportSettings {
        snapshots: SNAPSHOTS,
        scale: Scale::Frame(frame),
        theme,
        ..ExportSettings::default()
    };
    match pattern.kind {
        "still life" | "oscillator" | "spaceship" => settings.play = PlayOrder::Loop,
        "soup" => (settings.view, settings.start) = (Some(Rect::centred(SOUP.0, SOUP.0)), SOUP.1),
        _ => {
            // A square, with room for what comes out.
            let side = bounds.width().max(bounds.height()) as i64;
            let middle = Rect::cell(bounds.left.midpoint(bounds.right), bounds.top.midpoint(bounds.bottom));
            settings.view = Some(middle.expanded(side / 2 + (side / 8).max(8)));
        }
    }
    let (mut renderer, mut frames) =
        (FrameRenderer::new(universe, &settings, ExportFormat::Png, progress)?, Vec::new());
    if !animated {
        renderer.keep_only_first_snapshot()?;
    }
    renderer.render_preview(&settings, frame, progress, |preview| frames.push(preview))?;
    Ok(frames)
}
