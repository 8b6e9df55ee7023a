//! What several parts of the interface share, and nothing outside it knows.

use bevy::prelude::*;
use bevy_egui::egui::{PointerButton, Pos2, Rect};

use crate::app::action::Action;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    #[default]
    World,
    Patterns,
    Picture,
    Look,
    Analyse,
    Search,
}

/// How the window is laid out.
#[derive(Resource)]
pub struct Panels {
    /// The tabs are in a sheet at the bottom, and controls are sized for fingers.
    pub is_narrow: bool,
    pub is_sheet_open: bool,
    pub tab: Tab,
    /// What the panels leave for the cells, in points.
    pub canvas: Rect,
    pub has_dialog: bool,
    /// A menu or a dialog was open when this pass began. The click or key that closes it must do nothing more.
    pub is_covered: bool,
    pub offers_lesson: bool,
    /// The pencil's options show only once a tool has been chosen, so that the first screen is all cells.
    pub has_chosen_tool: bool,
    /// For the same reason, the Search tab is there only once it has been asked for.
    pub has_search_tab: bool,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            is_narrow: false,
            is_sheet_open: false,
            tab: Tab::World,
            canvas: Rect::ZERO,
            has_dialog: false,
            is_covered: false,
            offers_lesson: false,
            has_chosen_tool: false,
            has_search_tab: false,
        }
    }
}

impl Panels {
    pub fn open_tab(&mut self, tab: Tab) {
        self.tab = tab;
        self.is_sheet_open = true;
    }
}

/// What a button that went down on the canvas is doing.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Gesture {
    #[default]
    None,
    /// A finger is down, and may yet become half of a pinch.
    Touching {
        start: Pos2,
    },
    Drawing,
    Panning {
        button: PointerButton,
        last: Pos2,
    },
}

/// The pointer on the canvas.
#[derive(Resource, Default)]
pub struct CanvasPointer {
    pub gesture: Gesture,
    /// The cell under it, which may lie outside the grid.
    pub cell: Option<[i64; 2]>,
    pub is_on_grid: bool,
    /// The cell that a finger last came down on, for as long as nothing else has been pointed at.
    pub touched_cell: Option<[i64; 2]>,
}

impl CanvasPointer {
    pub fn cell_on_grid(&self) -> Option<[i64; 2]> {
        self.cell.filter(|_| self.is_on_grid)
    }
}

/// The keyboard's place on the canvas.
#[derive(Resource, Default)]
pub struct CanvasCursor {
    pub cell: [i64; 2],
    /// The canvas has the keyboard's focus.
    pub is_active: bool,
    pub is_dragging: bool,
}

pub fn handle_actions(mut actions: MessageReader<Action>, mut panels: ResMut<Panels>) {
    for action in actions.read() {
        match action {
            Action::Lesson => panels.offers_lesson = false,
            Action::Pencil | Action::Mirror => panels.has_chosen_tool = true,
            Action::SoupSearch | Action::StartSoupSearch => {
                panels.has_search_tab = true;
                panels.open_tab(Tab::Search);
            }
            _ => {}
        }
    }
}
