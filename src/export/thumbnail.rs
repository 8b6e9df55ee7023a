//! Small films of the library's patterns.

use super::{ExportError, Film, Format, Play, Rush, Shoot};
use crate::job::Progress;
use crate::life::{Cells, Rect, Resources, Size, Universe};
use crate::paint::{Lattice, Scale, Theme};
use crate::seed::Exhibit;

/// The shots of a pattern that does not repeat.
const SHOTS: u32 = 150;
/// A soup is shown so many cells wide, from this generation on.
const SOUP: (u128, u128) = (72, 30);

/// The shots of an exhibit in a square of `side` pixels, or unless it is `moving` just the first.
pub fn thumbnail(
    exhibit: &Exhibit,
    (theme, side): (Theme, u32),
    moving: bool,
    resources: Resources,
    progress: &Progress,
) -> Result<Vec<Rush>, ExportError> {
    let resources = Resources { threads: 1, engine: None, ..resources };
    let (universe, frame) =
        (Universe::new(&exhibit.pattern(resources), resources, progress)?.0, Size::nearest(side, side));
    let bounds = Lattice::of(exhibit.rule).places(universe.bounds().unwrap_or(Rect::cell(0, 0)));
    let mut film = Film { shots: SHOTS, scale: Scale::Frame(frame), theme, ..Film::default() };
    match exhibit.kind {
        "still life" | "oscillator" | "spaceship" => film.play = Play::Loop,
        "soup" => (film.view, film.start) = (Some(Rect::centred(SOUP.0, SOUP.0)), SOUP.1),
        _ => {
            // A square, with room for what comes out.
            let side = bounds.width().max(bounds.height()) as i64;
            let middle = Rect::cell(bounds.left.midpoint(bounds.right), bounds.top.midpoint(bounds.bottom));
            film.view = Some(middle.grown(side / 2 + (side / 8).max(8)));
        }
    }
    let (mut shoot, mut rushes) = (Shoot::new(universe, &film, Format::Png, progress)?, Vec::new());
    if !moving {
        shoot.keep_first_shot()?;
    }
    shoot.rushes(&film, frame, progress, |rush| rushes.push(rush))?;
    Ok(rushes)
}
