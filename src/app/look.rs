//! How the cells are shown.

use bevy::prelude::*;

use super::Stage;
use super::command::{Change, Command};
use crate::paint::{CellShape, Theme};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, obey.in_set(Stage::Commands));
}

#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Look {
    pub theme: Theme,
    /// Cells take the colours of the picture that they came from.
    pub picture_colours: bool,
    pub grid_lines: bool,
    /// No ages, trails or eased camera moves.
    pub calm: bool,
}

impl Look {
    pub fn new(theme: Theme) -> Self {
        Self { theme, picture_colours: false, grid_lines: true, calm: false }
    }
}

fn obey(mut commands: MessageReader<Command>, mut changes: MessageReader<Change>, mut look: ResMut<Look>) {
    for command in commands.read() {
        match command {
            Command::GridLines => look.grid_lines ^= true,
            Command::PictureColours => look.picture_colours ^= true,
            Command::RoundCells if look.theme.shape == CellShape::Round => {
                look.theme.shape = CellShape::Square
            }
            Command::RoundCells => look.theme.shape = CellShape::Round,
            Command::Calm => look.calm ^= true,
            _ => {}
        }
    }
    for change in changes.read() {
        if let Change::Theme(theme) = change {
            look.theme = *theme;
        }
    }
}
