//! What can be done with a selection.

use bevy::prelude::*;

use super::{EditResult, Editor, Tool};
use crate::app::action::Action;
use crate::app::notices::{Notices, Severity};
use crate::app::scenes::{Failure, Recipe};
use crate::app::simulation::Simulation;
use crate::formats::write_rle;
use crate::job::Progress;
use crate::life::{
    Boundary, CellSet, Cells, Checkpoint, Clip, ClipError, Edit, Pattern, Rect, Size, Topology, Transform,
    Universe, Viewport,
};
use crate::numbers::{pluralise, with_commas};
use crate::seed::{Density, Soup, Symmetry};

/// The most cells, live or dead, that are inverted or filled.
const LARGEST_AREA: u128 = 1 << 22;

/// The turn that a command asks for.
pub(super) fn turn_of(command: Action) -> Option<Transform> {
    match command {
        Action::RotateRight => Some(Transform::RotateClockwise),
        Action::RotateLeft => Some(Transform::RotateAnticlockwise),
        Action::FlipHorizontal => Some(Transform::FlipHorizontal),
        Action::FlipVertical => Some(Transform::FlipVertical),
        _ => None,
    }
}

pub(super) fn obey(
    mut commands: MessageReader<Action>,
    (grid, recipe): (Res<Simulation>, Res<Recipe>),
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
            (Action::SelectAll, ..) => editor.selection = grid.status.extent,
            (Action::Copy, rect, _) => {
                editor.queue(move |history, progress| copy(history.universe(), rect, progress))
            }
            (_, Some(rect), Some(turn)) => editor.carry(rect, turn.apply_to_rect(rect), Some(turn), topology),
            (Action::Cut | Action::ClearSelection, Some(rect), _) => {
                editor.queue(move |history, progress| {
                    let news = if command == Action::Cut {
                        copy(history.universe(), Some(rect), progress)?
                    } else {
                        EditResult::None
                    };
                    let mut erase = clip(history.universe(), rect)?.to_cell_set();
                    erase.shift([rect.left.into(), rect.top.into()]);
                    Ok(history.edit(&Edit { erase, ..default() }, None).map(|()| news)?)
                })
            }
            (Action::InvertSelection | Action::FillSelection, Some(rect), _) => {
                editor.queue(move |history, _| {
                    let edit = repainted(
                        history.universe(),
                        rect,
                        (command == Action::FillSelection).then_some(density),
                    )?;
                    Ok(history.edit(&edit, None).map(|()| EditResult::None)?)
                })
            }
            (Action::CropToSelection, Some(rect), _) => editor.queue(move |history, progress| {
                let universe = history.universe();
                let pattern = universe.as_pattern(default()).with_cells(universe.copy_rect(rect));
                history.replace_cells(
                    Checkpoint::new(Universe::new(&pattern, universe.limits(), progress)?.0),
                    None,
                );
                Ok(EditResult::None)
            }),
            _ if command.needs_selection() && editor.selection.is_none() => {
                notices.post(Severity::Warning, "Select some cells first")
            }
            _ => {}
        }
    }
}

pub(super) fn clip(universe: &Universe, rect: Rect) -> Result<Clip, ClipError> {
    Clip::new(&universe.copy_rect(rect), rect, universe.generation())
}

/// The selection, or else everything, as RLE with its rule.
fn copy(universe: &Universe, rect: Option<Rect>, progress: &Progress) -> Result<EditResult, Failure> {
    let cells = clip(universe, rect.or_else(|| universe.bounds()).unwrap_or(Rect::cell(0, 0)))?.to_cell_set();
    let (rule, mut text) = (universe.rule(), Vec::new());
    let generation = if rule.is_strobing() { universe.generation() % 2 } else { 0 };
    write_rle(&Pattern { rule, generation, ..Pattern::from_cells(cells) }, &mut text, progress)?;
    let text = String::from_utf8(text)?;
    // The position is of no use to whoever gets the cells.
    Ok(EditResult::Copied(
        text.split_once('\n').filter(|_| generation == 0).map_or(&*text, |(_, rest)| rest).to_owned(),
    ))
}

/// The edit that fills a rectangle with a soup of some density, or else inverts it.
fn repainted(universe: &Universe, rect: Rect, density: Option<Density>) -> Result<Edit, Failure> {
    if rect.width().saturating_mul(rect.height()) > LARGEST_AREA {
        return Err(format!(
            "the selection is larger than the limit of {} cells for this",
            with_commas(LARGEST_AREA)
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
        CellSet::from_cells(&Soup { seed: Soup::random_seed(), density, size, symmetry: Symmetry::None }),
        size.centred(),
    );
    draw.shift([i128::from(rect.left) - i128::from(sown.left), i128::from(rect.top) - i128::from(sown.top)]);
    Ok(Edit { erase: those(false), draw })
}

/// The warning for cells that fell off the grid as a clip was put down.
pub(super) fn fallen(clip: &Clip, landed: usize) -> EditResult {
    let lost = (clip.population() - landed) as u128;
    if lost == 0 {
        EditResult::None
    } else {
        EditResult::Warning(format!("{} fell outside the grid", pluralise(lost, "live cell")))
    }
}

impl Editor {
    /// Moves the cells of one rectangle to another, as one step.
    pub(super) fn carry(&mut self, from: Rect, to: Rect, turn: Option<Transform>, grid: Option<Topology>) {
        let all = grid.map_or(Rect::ALL, Topology::rect);
        if to.width() > all.width() || to.height() > all.height() {
            return self.queue(|_, _| Err("turned, the selection would not fit the grid".into()));
        }
        // A rectangle cannot follow cells that go round a torus.
        let wraps = !all.contains_rect(to) && grid.is_some_and(|grid| grid.boundary() == Boundary::Torus);
        self.selection = to.intersection(all).filter(|_| !wraps);
        self.queue(move |history, _| {
            let mut clip = clip(history.universe(), from)?;
            let mut cells = Vec::from_iter(clip.cells_at(from, grid).map(|(x, y, _)| (x, y, 0)));
            let erased = cells.len();
            turn.into_iter().for_each(|turn| clip.transform(turn));
            cells.extend(clip.cells_at(to, grid));
            let news = fallen(&clip, cells.len() - erased);
            Ok(history.edit(&Edit::from_iter(cells), None).map(|()| news)?)
        });
    }
}
