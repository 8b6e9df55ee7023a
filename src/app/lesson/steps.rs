//! What the lesson says and shows.

use super::puzzle::Puzzle;
use crate::life::{CellSet, Limits, Metadata, Pattern, Rect, StoredCells};
use crate::seed::LibraryPattern;

pub struct Step {
    pub title: &'static str,
    pub text: &'static str,
    cells: StartingCells,
    /// Without one, the step explains, and the pointer does not draw.
    pub puzzle: Option<Puzzle>,
    /// The cells that are about to be born or to die are marked.
    pub marks_changes: bool,
}

enum StartingCells {
    Listed(&'static [(i64, i64)]),
    Library(&'static str),
}

const fn explanation(title: &'static str, text: &'static str, cells: &'static [(i64, i64)]) -> Step {
    Step { title, text, cells: StartingCells::Listed(cells), puzzle: None, marks_changes: false }
}

const fn drawing(
    title: &'static str,
    text: &'static str,
    puzzle: Puzzle,
    cells: &'static [(i64, i64)],
) -> Step {
    Step { title, text, cells: StartingCells::Listed(cells), puzzle: Some(puzzle), marks_changes: true }
}

const R_PENTOMINO: &[(i64, i64)] = &[(0, -1), (1, -1), (-1, 0), (0, 0), (0, 1)];

pub const STEPS: [Step; 8] = [
    explanation(
        "Neighbours",
        "Each square is a cell, alive or dead. Its fate depends on the eight cells around it. Point at a few.",
        R_PENTOMINO,
    ),
    explanation(
        "Living on, and dying",
        "A live cell with two or three live neighbours lives on. With fewer or more, it dies. Find one of each.",
        &[(-4, 0), (-3, -1), (2, -1), (1, 0), (2, 0), (3, 0), (2, 1)],
    ),
    explanation(
        "Birth",
        "A dead cell with exactly three live neighbours comes to life. Find the only one here.",
        &[(-1, -1), (1, -1), (0, 1)],
    ),
    Step {
        marks_changes: true,
        ..explanation(
            "All at once",
            "Those are all the rules. Rings mark the births and crosses the deaths. Step makes them all happen.",
            R_PENTOMINO,
        )
    },
    drawing(
        "Make a still life",
        "Draw a shape in which nothing is born and nothing dies. A click on a live cell takes it away.",
        Puzzle::StillLife,
        &[],
    ),
    drawing(
        "Make an oscillator",
        "Draw a shape that changes, and then comes back to what it was.",
        Puzzle::Oscillator,
        &[],
    ),
    drawing(
        "Make a glider",
        "Add one cell, so that these five come back in another place.",
        Puzzle::Glider,
        &[(1, 0), (-1, 1), (0, 1), (1, 1)],
    ),
    Step {
        title: "Stop the gun",
        text: "Play it: it fires gliders for ever. Then pause, and stop it by changing as little as you can.",
        cells: StartingCells::Library("gosper-glider-gun"),
        puzzle: Some(Puzzle::StopGun),
        marks_changes: false,
    },
];

impl Step {
    pub fn scene_name(&self) -> String {
        format!("Lesson: {}", self.title)
    }

    /// Its first cells, on the plane.
    pub fn pattern(&self, limits: Limits) -> Pattern {
        let pattern = match self.cells {
            StartingCells::Listed(cells) => {
                Pattern::from_cells(StoredCells::Rows(CellSet::from_iter(cells.iter().copied())))
            }
            StartingCells::Library(name) => {
                LibraryPattern::find(name).expect("a test opens every step").to_pattern(limits)
            }
        };
        Pattern { metadata: Metadata { name: Some(self.scene_name()), ..Metadata::default() }, ..pattern }
    }

    /// The cells to show, given those that the step starts with.
    pub fn view(live_cells: Option<Rect>) -> Rect {
        const LEAST: Rect = Rect { left: -5, top: -4, right: 5, bottom: 4 };
        live_cells.map_or(LEAST, |cells| cells.expanded(1).union(LEAST))
    }
}
