//! How the cells and the interface are shown.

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
    /// The interface is light.
    pub light: bool,
    /// The interface's size, as one of [`SCALES`].
    pub scale: f32,
    /// The window fills the screen, and only the cells show.
    pub full_screen: bool,
}

const SCALES: [f32; 6] = [0.8, 1.0, 1.25, 1.5, 1.75, 2.0];

impl Look {
    pub fn nearest_scale(scale: f32) -> f32 {
        SCALES.into_iter().min_by(|a, b| (a - scale).abs().total_cmp(&(b - scale).abs())).unwrap_or(1.0)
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
            Command::LightInterface => look.light ^= true,
            Command::Larger => {
                look.scale = SCALES.into_iter().find(|&scale| scale > look.scale).unwrap_or(look.scale)
            }
            Command::Smaller => {
                look.scale = SCALES.into_iter().rfind(|&scale| scale < look.scale).unwrap_or(look.scale)
            }
            Command::FullScreen => look.full_screen ^= true,
            Command::Cancel => look.full_screen = false,
            _ => {}
        }
    }
    for change in changes.read() {
        if let Change::Theme(theme) = change {
            look.theme = *theme;
        }
    }
}
