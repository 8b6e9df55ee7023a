//! The size of the frame, and the view where none is given.

use crate::export::{ExportError, ExportFormat, ExportSettings};
use crate::life::{Limits, Rect, Size, Topology, Universe};
use crate::paint::{Lattice, Layout, Scale};

/// The memory that encoding takes for each pixel of a frame, on each thread.
pub const BYTES_PER_PIXEL: u128 = 12;
/// Windows refuses an MP4 with a shorter side.
const MIN_MP4_SIDE: u128 = 48;
/// A GIF in a picture's colours packs badly, so by default it is no larger than this.
const TINTED_GIF_FRAME: Size = Size::clamped(800, 800);

/// Sets a view in a frame, and refuses what the format or the memory cannot hold.
pub fn lay_out(
    view: Rect,
    settings: &ExportSettings,
    format: ExportFormat,
    limits: Limits,
) -> Result<Layout, ExportError> {
    let layout = match (format, settings.scale) {
        _ if format.is_numeric() => Layout::new(view, Scale::Cell(Size::clamped(1, 1))),
        (ExportFormat::Mp4, scale) => Layout::new(view, scale).with_min_side(MIN_MP4_SIDE).with_even_sides(),
        (ExportFormat::Gif, Scale::Auto) if settings.tint.is_some() => {
            Layout::automatic(view, TINTED_GIF_FRAME)
        }
        (_, scale) => Layout::new(view, scale),
    };
    format.check_size(layout.frame)?;
    let [width, height] = layout.frame;
    let each = if format.is_numeric() { 3 } else { BYTES_PER_PIXEL };
    limits.check_allocation(width * height * each, || format!("a frame of {width}x{height}"))?;
    Ok(layout)
}

/// The view for a universe without a finite grid, in which the cells of `seen` appear.
pub fn plane_view(seen: Rect, universe: &Universe, format: ExportFormat) -> Rect {
    let margin = (seen.width().max(seen.height()) / 32).max(3) as i64;
    let seen = if format.is_numeric() { seen } else { seen.expanded(margin) };
    if format.is_numeric() || Lattice::for_rule(universe.rule()) != Lattice::Hexagonal {
        Topology::rect_or_else(universe.topology(), || seen)
    } else {
        seen
    }
}

/// The universe's grid as it is drawn, if that is finite.
pub fn grid_view(universe: &Universe) -> Option<Rect> {
    Topology::finite_rect(universe.topology())
        .map(|grid| Lattice::for_rule(universe.rule()).sheared_rect(grid))
}
