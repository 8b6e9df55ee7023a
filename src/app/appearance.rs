//! How the cells and the interface are shown.

use bevy::prelude::*;

use super::Stage;
use super::action::{Action, ValueAction};
use crate::paint::{CellShape, Theme};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, obey.in_set(Stage::Commands));
}

#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Appearance {
    pub theme: Theme,
    /// Cells take the colours of the picture that they came from.
    pub picture_colours: bool,
    pub grid_lines: bool,
    /// No ages, trails or eased camera moves.
    pub reduce_motion: bool,
    /// The interface is light.
    pub light_interface: bool,
    /// The interface's size, as one of [`SCALES`].
    pub interface_scale: f32,
    /// The window fills the screen, and only the cells show.
    pub full_screen: bool,
}

const SCALES: [f32; 6] = [0.8, 1.0, 1.25, 1.5, 1.75, 2.0];

impl Appearance {
    pub fn nearest_scale(interface_scale: f32) -> f32 {
        SCALES
            .into_iter()
            .min_by(|a, b| (a - interface_scale).abs().total_cmp(&(b - interface_scale).abs()))
            .unwrap_or(1.0)
    }
}

fn obey(
    mut commands: MessageReader<Action>,
    mut changes: MessageReader<ValueAction>,
    mut look: ResMut<Appearance>,
) {
    for command in commands.read() {
        match command {
            Action::GridLines => look.grid_lines ^= true,
            Action::PictureColours => look.picture_colours ^= true,
            Action::RoundCells if look.theme.shape == CellShape::Round => {
                look.theme.shape = CellShape::Square
            }
            Action::RoundCells => look.theme.shape = CellShape::Round,
            Action::ReduceMotion => look.reduce_motion ^= true,
            Action::LightInterface => look.light_interface ^= true,
            Action::LargerInterface => {
                look.interface_scale = SCALES
                    .into_iter()
                    .find(|&interface_scale| interface_scale > look.interface_scale)
                    .unwrap_or(look.interface_scale)
            }
            Action::SmallerInterface => {
                look.interface_scale = SCALES
                    .into_iter()
                    .rfind(|&interface_scale| interface_scale < look.interface_scale)
                    .unwrap_or(look.interface_scale)
            }
            Action::FullScreen => look.full_screen ^= true,
            Action::Cancel => look.full_screen = false,
            _ => {}
        }
    }
    for change in changes.read() {
        if let ValueAction::Theme(theme) = change {
            look.theme = *theme;
        }
    }
}
