//! How the cells are shown.

use bevy::prelude::*;

use super::Stage;
use super::command::{Change, Command};
use crate::paint::Theme;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, obey.in_set(Stage::Commands));
}

#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Look {
    pub theme: &'static Theme,
    pub grid_lines: bool,
    /// No ages, trails or eased camera moves.
    pub calm: bool,
}

impl Look {
    pub fn new(theme: &'static Theme) -> Self {
        Self { theme, grid_lines: true, calm: false }
    }
}

fn obey(mut commands: MessageReader<Command>, mut changes: MessageReader<Change>, mut look: ResMut<Look>) {
    for command in commands.read() {
        match command {
            Command::GridLines => look.grid_lines ^= true,
            Command::Calm => look.calm ^= true,
            _ => {}
        }
    }
    for change in changes.read() {
        if let Change::Theme(theme) = change {
            look.theme = theme;
        }
    }
}
