//! Edits of the cells. Each finds the selection as the edits before it have left it.

use std::sync::{Arc, OnceLock};

use super::document::History;
use super::event::SessionEvent;
use crate::formats::write_rle;
use crate::job::{Cancelled, Progress};
use crate::life::{
    Boundary, CellSet, Cells, Checkpoint, Clip, ClipError, Edit, EngineError, Metadata, Pattern, Rect, Size,
    SizeError, Topology, Transform, UndoGroup, Universe, Viewport,
};
use crate::numbers::{pluralise, with_commas};
use crate::seed::{Soup, Symmetry, send_gliders};

/// The most cells, live or dead, that are inverted or filled.
const MAX_FILL_AREA: u128 = 1 << 22;

#[derive(Clone, Debug)]
pub enum EditTask {
    /// Sets or kills cells. Tasks of one group, such as the parts of a stroke, are one step to undo.
    Draw {
        cells: Vec<(i64, i64)>,
        ink: Ink,
        group: UndoGroup,
    },
    /// Puts a clip down in a rectangle, which may then be selected.
    Stamp {
        clip: Clip,
        rect: Rect,
        select: bool,
    },
    /// Copies the selection, or else everything.
    Copy,
    /// Leaves only the live cells of the selection, or else of everything, under a rule with marks.
    ClearMarks,
    Selection(SelectionEdit),
    SendGliders {
        count: u32,
        seed: u64,
    },
}

/// What a stroke does to the cells that it touches.
#[derive(Clone, Debug)]
pub enum Ink {
    State(u8),
    /// State 0 if the cell where the stroke began has the `drawn` one. Its first part finds that out for all the others.
    Toggle {
        start: (i64, i64),
        drawn: u8,
        state: Arc<OnceLock<u8>>,
    },
}

impl Ink {
    fn state(&self, universe: &Universe) -> u8 {
        match self {
            Self::State(state) => *state,
            Self::Toggle { start: (x, y), drawn, state } => {
                *state.get_or_init(|| if universe.cell(*x, *y) == *drawn { 0 } else { *drawn })
            }
        }
    }
}

/// What can be done with a selection.
#[derive(Clone, Copy, Debug)]
pub enum SelectionEdit {
    /// Reports its cells, and changes nothing.
    Lift,
    MoveTo(Rect),
    Transform(Transform),
    Cut,
    Clear,
    Invert,
    Fill {
        seed: u64,
    },
    Crop,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("turned, the selection would not fit the grid")]
    DoesNotFit,
    #[error("the selection is larger than the limit of {} cells for this", with_commas(MAX_FILL_AREA))]
    TooLarge,
    #[error(transparent)]
    Clip(#[from] ClipError),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Write(#[from] std::io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What an edit has to report, if anything.
pub(super) type EditResult = Result<Option<SessionEvent>, EditError>;

impl EditTask {
    pub(super) fn run(self, history: &mut History, progress: &Progress) -> EditResult {
        progress.check()?;
        let topology = history.universe().topology();
        match self {
            Self::Draw { cells, ink, group } => {
                let state = ink.state(history.universe());
                apply(history, &Edit::from_iter(cells.into_iter().map(|(x, y)| (x, y, state))), group)?;
                Ok(None)
            }
            Self::Stamp { clip, rect, select } => {
                let cells: Vec<_> = clip.cells_at(rect, topology).collect();
                let warning = lost_cells_warning(&clip, cells.len());
                apply(history, &Edit::from_iter(cells), None)?;
                if select {
                    history.document_mut().selection = rect.intersection(grid_rect(topology));
                }
                Ok(warning)
            }
            Self::Copy => copy(history.universe(), history.document().selection, progress),
            Self::ClearMarks => clear_marks(history, progress),
            Self::Selection(edit) => match history.document().selection {
                Some(rect) => {
                    let version = history.version();
                    let event = edit.run(rect, history, progress)?;
                    let is_unchanged = history.version() == version;
                    Ok(event
                        .or(is_unchanged
                            .then(|| SessionEvent::info("That changes none of the selected cells"))))
                }
                None => Ok(Some(SessionEvent::warning("Select some cells first"))),
            },
            Self::SendGliders { count, seed } => {
                let mut trial = history.universe().duplicate(progress)?;
                let (edit, warning) = send_gliders(&mut trial, count, seed, progress)?;
                apply(history, &edit, None)?;
                Ok(warning.map(SessionEvent::warning))
            }
        }
    }
}

impl SelectionEdit {
    fn run(self, rect: Rect, history: &mut History, progress: &Progress) -> EditResult {
        let universe = history.universe();
        match self {
            Self::Lift => return Ok(Some(SessionEvent::SelectionLifted(clip_of(universe, rect)?))),
            Self::MoveTo(target) => return move_cells(history, rect, target, None),
            Self::Transform(transform) => {
                return move_cells(history, rect, transform.apply_to_rect(rect), Some(transform));
            }
            Self::Cut => {
                let copied = copy(universe, Some(rect), progress)?;
                Self::Clear.run(rect, history, progress)?;
                return Ok(copied);
            }
            Self::Clear => {
                let mut erase = clip_of(universe, rect)?.to_cell_set();
                erase.shift([rect.left.into(), rect.top.into()]);
                apply(history, &Edit { erase, ..Edit::default() }, None)?;
            }
            Self::Invert => {
                let (live, dead) = live_and_dead_cells(universe, rect)?;
                apply(history, &Edit { erase: live, draw: dead }, None)?;
            }
            Self::Fill { seed } => {
                let (live, _) = live_and_dead_cells(universe, rect)?;
                let size = Size::new(rect.width(), rect.height())?;
                let soup =
                    Soup { seed, density: history.document().soup.density, size, symmetry: Symmetry::None };
                let mut draw = CellSet::from_cells(&soup);
                let from = size.centred();
                draw.shift([
                    i128::from(rect.left) - i128::from(from.left),
                    i128::from(rect.top) - i128::from(from.top),
                ]);
                apply(history, &Edit { erase: live, draw }, None)?;
            }
            Self::Crop => {
                let pattern = universe.as_pattern(Metadata::default()).with_cells(universe.copy_rect(rect));
                let (cropped, _) = Universe::new(&pattern, universe.limits(), progress)?;
                history.replace_cells(Checkpoint::new(cropped), None);
                history.document_mut().edited = true;
            }
        }
        Ok(None)
    }
}

fn apply(history: &mut History, edit: &Edit, group: UndoGroup) -> Result<(), EngineError> {
    let has_changed = history.edit(edit, group)?;
    if has_changed {
        history.document_mut().edited = true;
    }
    Ok(())
}

fn clear_marks(history: &mut History, progress: &Progress) -> EditResult {
    let universe = history.universe();
    let Some(&markers) = universe.rule().markers() else {
        return Ok(Some(SessionEvent::info("Only History, Super and Investigator rules have marks")));
    };
    let version = history.version();
    if let Some(rect) = history.document().selection {
        let clip = clip_of(universe, rect)?;
        let cells = clip.cells_at(rect, None).map(|(x, y, state)| (x, y, markers.is_alive(state).into()));
        apply(history, &Edit::from_iter(cells), None)?;
    } else if let Some(live) =
        universe.as_pattern(Metadata::default()).live_cells().filter(|_| universe.has_marks())
    {
        let (cleared, _) = Universe::new(
            &universe.as_pattern(Metadata::default()).with_cells(live),
            universe.limits(),
            progress,
        )?;
        history.replace_cells(Checkpoint::new(cleared), None);
        history.document_mut().edited = true;
    }
    Ok((history.version() == version).then(|| SessionEvent::info("There are no marks to clear")))
}

fn grid_rect(topology: Option<Topology>) -> Rect {
    topology.map_or(Rect::ALL, Topology::rect)
}

fn clip_of(universe: &Universe, rect: Rect) -> Result<Clip, ClipError> {
    Clip::new(&universe.copy_rect(rect), rect, universe.generation())
}

/// Moves the cells of one rectangle to another, as one step, and the selection with them.
fn move_cells(history: &mut History, from: Rect, to: Rect, transform: Option<Transform>) -> EditResult {
    let topology = history.universe().topology();
    let grid = grid_rect(topology);
    if to.width() > grid.width() || to.height() > grid.height() {
        return Err(EditError::DoesNotFit);
    }
    let mut clip = clip_of(history.universe(), from)?;
    let mut cells: Vec<_> = clip.cells_at(from, topology).map(|(x, y, _)| (x, y, 0)).collect();
    let erased = cells.len();
    if let Some(transform) = transform {
        clip.transform(transform);
    }
    cells.extend(clip.cells_at(to, topology));
    let warning = lost_cells_warning(&clip, cells.len() - erased);
    apply(history, &Edit::from_iter(cells), None)?;
    // A rectangle cannot follow cells that go round a torus.
    let wraps = !grid.contains_rect(to) && topology.is_some_and(|grid| grid.boundary() == Boundary::Torus);
    history.document_mut().selection = if wraps { None } else { to.intersection(grid) };
    Ok(warning)
}

/// A rectangle, or else everything, as RLE with its rule.
fn copy(universe: &Universe, rect: Option<Rect>, progress: &Progress) -> EditResult {
    let rect = rect.or_else(|| universe.bounds()).unwrap_or(Rect::cell(0, 0));
    let clip = clip_of(universe, rect)?;
    let is_counted = |state: u8| universe.rule().markers().is_none_or(|markers| markers.is_alive(state));
    let population = clip.cells_at(rect, None).filter(|&(_, _, state)| is_counted(state)).count() as u128;
    if clip.population() == 0 {
        return Ok(Some(SessionEvent::info("There are no live cells to copy")));
    }
    let cells = clip.to_cell_set();
    let rule = universe.rule().clone();
    let generation = if rule.is_strobing() { universe.generation() % 2 } else { 0 };
    let mut rle = Vec::new();
    write_rle(&Pattern { rule, generation, ..Pattern::from_cells(cells) }, &mut rle, progress)?;
    let rle = String::from_utf8_lossy(&rle);
    // The first line gives the position, which is of no use to whoever gets the cells, and the generation.
    let text = match rle.split_once('\n') {
        Some((_, rest)) if generation == 0 => rest,
        _ => &rle,
    };
    Ok(Some(SessionEvent::Copied { rle: text.to_owned(), population }))
}

fn live_and_dead_cells(universe: &Universe, rect: Rect) -> Result<(CellSet, CellSet), EditError> {
    if rect.width().saturating_mul(rect.height()) > MAX_FILL_AREA {
        return Err(EditError::TooLarge);
    }
    let mut states = Vec::new();
    universe.draw(&Viewport::covering(rect, 0), &mut states);
    let is_alive =
        |state: u8| universe.rule().markers().map_or(state != 0, |markers| markers.is_alive(state));
    let cells_that_are = |live: bool| -> CellSet {
        rect.cells()
            .zip(&states)
            .filter(|&(_, &state)| is_alive(state) == live)
            .map(|(cell, _)| cell)
            .collect()
    };
    Ok((cells_that_are(true), cells_that_are(false)))
}

/// The warning for cells that fell off the grid as a clip was put down.
fn lost_cells_warning(clip: &Clip, placed: usize) -> Option<SessionEvent> {
    let lost = (clip.population() - placed) as u128;
    (lost > 0)
        .then(|| SessionEvent::warning(format!("{} fell outside the grid", pluralise(lost, "live cell"))))
}
