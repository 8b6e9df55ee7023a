//! What can be done with a selection.

use bevy::prelude::*;

use super::{Editor, News, Tool};
use crate::app::command::Command;
use crate::app::grid::Grid;
use crate::app::notices::{Notices, Tone};
use crate::app::scenes::{Failure, Recipe};
use crate::formats::write_rle;
use crate::job::Progress;
use crate::life::{
    Boundary, CellSet, Cells, Clip, ClipError, Edit, Outset, Pattern, Rect, Size, Topology, Turn, Universe,
    Viewport,
};
use crate::numbers::{counted, grouped};
use crate::seed::{Density, Soup, Symmetry};

/// The most cells, live or dead, that are inverted or filled.
const LARGEST_AREA: u128 = 1 << 22;

/// The turn that a command asks for.
pub(super) fn turn_of(command: Command) -> Option<Turn> {
    match command {
        Command::TurnRight => Some(Turn::Clockwise),
        Command::TurnLeft => Some(Turn::Anticlockwise),
        Command::FlipAcross => Some(Turn::LeftToRight),
        Command::FlipDown => Some(Turn::TopToBottom),
        _ => None,
    }
}

pub(super) fn obey(
    mut commands: MessageReader<Command>,
    (grid, recipe): (Res<Grid>, Res<Recipe>),
    (mut editor, mut notices): (ResMut<Editor>, ResMut<Notices>),
    mut known: Local<(u64, Option<Topology>)>,
) {
    let (topology, density) = (grid.status.topology, recipe.density);
    if std::mem::replace(&mut *known, (grid.status.scene, topology)) != *known {
        editor.selection = None;
    }
    for &command in commands.read() {
        match (command, editor.selection, turn_of(command)) {
            (.., Some(_)) if editor.tool == Tool::Stamp => {}
            (Command::SelectAll, ..) => editor.selection = grid.status.extent,
            (Command::Copy, rect, _) => {
                editor.queue(move |history, progress| copy(history.universe(), rect, progress))
            }
            (_, Some(rect), Some(turn)) => editor.carry(rect, turn.moved(rect), Some(turn), topology),
            (Command::Cut | Command::ClearSelection, Some(rect), _) => {
                editor.queue(move |history, progress| {
                    let news = if command == Command::Cut {
                        copy(history.universe(), Some(rect), progress)?
                    } else {
                        News::None
                    };
                    let mut erase = clip(history.universe(), rect)?.to_set();
                    erase.shift([rect.left.into(), rect.top.into()]);
                    Ok(history.edit(&Edit { erase, ..default() }, None).map(|()| news)?)
                })
            }
            (Command::InvertSelection | Command::FillSelection, Some(rect), _) => {
                editor.queue(move |history, _| {
                    let edit = repainted(
                        history.universe(),
                        rect,
                        (command == Command::FillSelection).then_some(density),
                    )?;
                    Ok(history.edit(&edit, None).map(|()| News::None)?)
                })
            }
            (Command::CropToSelection, Some(rect), _) => editor.queue(move |history, progress| {
                let universe = history.universe();
                let pattern = universe.as_pattern(default()).with_cells(universe.part(rect));
                history.recast(Outset::new(Universe::new(&pattern, universe.resources(), progress)?.0), None);
                Ok(News::None)
            }),
            _ if command.needs_selection() && editor.selection.is_none() => {
                notices.post(Tone::Warning, "Select some cells first")
            }
            _ => {}
        }
    }
}

pub(super) fn clip(universe: &Universe, rect: Rect) -> Result<Clip, ClipError> {
    Clip::new(&universe.part(rect), rect, universe.generation())
}

/// The selection, or else everything, as RLE with its rule.
fn copy(universe: &Universe, rect: Option<Rect>, progress: &Progress) -> Result<News, Failure> {
    let cells = clip(universe, rect.or_else(|| universe.bounds()).unwrap_or(Rect::cell(0, 0)))?.to_set();
    let (rule, mut text) = (universe.rule(), Vec::new());
    let generation = if rule.strobes() { universe.generation() % 2 } else { 0 };
    write_rle(&Pattern { rule, generation, ..Pattern::of(cells) }, &mut text, progress)?;
    let text = String::from_utf8(text)?;
    // The position is of no use to whoever gets the cells.
    Ok(News::Copied(
        text.split_once('\n').filter(|_| generation == 0).map_or(&*text, |(_, rest)| rest).to_owned(),
    ))
}

/// The edit that fills a rectangle with a soup of some density, or else inverts it.
fn repainted(universe: &Universe, rect: Rect, density: Option<Density>) -> Result<Edit, Failure> {
    if rect.width().saturating_mul(rect.height()) > LARGEST_AREA {
        return Err(format!(
            "the selection is larger than the limit of {} cells for this",
            grouped(LARGEST_AREA)
        )
        .into());
    }
    let mut states = Vec::new();
    universe.draw(&Viewport::covering(rect, 0), &mut states);
    let those = |are_dead: bool| {
        CellSet::from_iter(
            rect.cells().zip(&states).filter(|cell| (*cell.1 == 0) == are_dead).map(|cell| cell.0),
        )
    };
    let Some(density) = density else { return Ok(Edit { erase: those(false), draw: those(true) }) };
    let size = Size::new(rect.width(), rect.height())?;
    let (mut draw, sown) = (
        CellSet::of(&Soup { seed: Soup::random_seed(), density, size, symmetry: Symmetry::None }),
        size.centred(),
    );
    draw.shift([i128::from(rect.left) - i128::from(sown.left), i128::from(rect.top) - i128::from(sown.top)]);
    Ok(Edit { erase: those(false), draw })
}

/// The warning for cells that fell off the grid as a clip was put down.
pub(super) fn fallen(clip: &Clip, landed: usize) -> News {
    let lost = (clip.population() - landed) as u128;
    if lost == 0 {
        News::None
    } else {
        News::Warning(format!("{} fell outside the grid", counted(lost, "live cell")))
    }
}

impl Editor {
    /// Moves the cells of one rectangle to another, as one step.
    pub(super) fn carry(&mut self, from: Rect, to: Rect, turn: Option<Turn>, grid: Option<Topology>) {
        let all = grid.map_or(Rect::ALL, Topology::rect);
        if to.width() > all.width() || to.height() > all.height() {
            return self.queue(|_, _| Err("turned, the selection would not fit the grid".into()));
        }
        // A rectangle cannot follow cells that go round a torus.
        let wraps = !all.holds(to) && grid.is_some_and(|grid| grid.boundary() == Boundary::Torus);
        self.selection = to.intersection(all).filter(|_| !wraps);
        self.queue(move |history, _| {
            let mut clip = clip(history.universe(), from)?;
            let mut cells = Vec::from_iter(clip.placed(from, grid).map(|(x, y, _)| (x, y, 0)));
            let erased = cells.len();
            turn.into_iter().for_each(|turn| clip.turn(turn));
            cells.extend(clip.placed(to, grid));
            let news = fallen(&clip, cells.len() - erased);
            Ok(history.edit(&Edit::from_iter(cells), None).map(|()| news)?)
        });
    }
}
