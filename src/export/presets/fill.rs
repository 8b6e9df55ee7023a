//! Makes a scene fill a frame.

use super::subject;
use crate::life::{Cells, Rect, Size, Topology, Universe};
use crate::paint::Lattice;
use crate::seed::{Crop, Fit, Method, Picture, SceneOptions, Soup, Source};

/// The grid that covers a frame with cells of this size.
pub(super) fn grid_for(frame: Size, cell: Size) -> Size {
    Size::clamped(frame.width().div_ceil(cell.width()), frame.height().div_ceil(cell.height()))
}

/// Gives a soup, words or a picture a grid in the shape of a frame, and crops the picture around its subject.
/// What the user has chosen stays: the options' size and crop, and a `fit`.
pub fn fill_frame(
    options: &mut SceneOptions,
    source: &Source,
    frame: Size,
    cell: Option<Size>,
    fit: Option<Fit>,
) {
    let method = options.conversion.method;
    let usual_grid = match source {
        Source::Soup => Soup::DEFAULT_SIZE,
        Source::Text(_) => method.default_grid(Soup::DEFAULT_SIZE),
        _ if picture_of(source).is_some() => method.default_grid(frame),
        _ => return,
    };
    let longer = |size: Size| size.width().max(size.height());
    let side = match method {
        Method::Mosaic => (longer(frame) / longer(usual_grid)).max(2),
        _ => longer(frame).div_ceil(longer(usual_grid)),
    };
    let grid = *options.size.get_or_insert(grid_for(frame, cell.unwrap_or(Size::clamped(side, side))));
    if let (Some(picture), None) = (picture_of(source), fit) {
        let whole = Crop::whole(picture.size());
        options.fit = Fit::Cover;
        options
            .crop
            .get_or_insert_with(|| subject::crop_around(subject::find(picture, whole), whole, grid, 1.0));
    }
}

pub(super) fn picture_of(source: &Source) -> Option<&Picture> {
    match source {
        Source::Picture(picture) => Some(picture),
        Source::Footage(footage) => Some(footage.first_picture()),
        _ => None,
    }
}

/// The view around the middle of a universe's grid, or else of its cells, that fills a frame with cells of this size.
pub fn view_at_cell_size(universe: &Universe, frame: Size, cell: Size) -> Rect {
    let cells = Topology::finite_rect(universe.topology()).or(universe.bounds()).unwrap_or(Rect::cell(0, 0));
    let cells = Lattice::for_rule(universe.rule()).sheared_rect(cells);
    let middle = |first: i64, count: u128| first.wrapping_add((count / 2) as i64);
    grid_for(frame, cell).around([middle(cells.left, cells.width()), middle(cells.top, cells.height())])
}
