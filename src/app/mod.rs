//! The window. Only this module knows Bevy and egui.

mod camera;
mod canvas;
mod clipboard;
mod command;
mod export;
mod files;
mod gliders;
mod grid;
mod look;
mod notices;
mod opened;
mod panel;
mod picture;
mod playback;
mod preview;
mod scenes;
mod shared;
mod speed;
#[cfg(test)]
mod tests;
mod tools;
mod window;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;
pub use opened::Opened;
pub use speed::Speed;

use crate::paint::Theme;
use crate::seed::Options;

/// What the command line asks of the window.
pub struct Launch {
    pub opened: Opened,
    pub options: Options,
    /// Sow the soup again, as large as the canvas, once that is known.
    pub fill_canvas: bool,
    pub speed: Speed,
    pub paused: bool,
    pub theme: Theme,
    pub picture_colours: bool,
}

/// What happens in a frame once the panel has sent its commands, so that they show in that same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    Commands,
    Jobs,
    Observe,
    Camera,
    Paint,
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> Result<(), window::WindowError> {
    window::check_machine()?;
    let mut app = App::new();
    app.add_plugins((window::plugin, canvas::plugin, panel::plugin));
    add_model(&mut app, launch);
    if app.run().is_success() { Ok(()) } else { Err(window::WindowError::Lost) }
}

/// All that works without a screen.
fn add_model(app: &mut App, launch: Launch) {
    let Launch { opened, options, fill_canvas, speed, paused, theme, picture_colours } = launch;
    let look = look::Look { picture_colours, ..look::Look::new(theme) };
    let picture = picture::PictureSeed::new(&options, &look, opened.is_text());
    let (grid, recipe, loader) = scenes::launch(opened, &options, fill_canvas);
    let stages = (Stage::Commands, Stage::Jobs, Stage::Observe, Stage::Camera, Stage::Paint).chain();
    app.configure_sets(PostUpdate, stages.after(EguiPostUpdateSet::EndPass).before(AssetEventSystems))
        .insert_resource(grid)
        .insert_resource(recipe)
        .insert_resource(loader)
        .insert_resource(playback::Playback::new(speed, !paused))
        .insert_resource(picture)
        .insert_resource(look)
        .add_plugins((
            camera::plugin,
            command::plugin,
            export::plugin,
            files::plugin,
            gliders::plugin,
            grid::plugin,
            look::plugin,
            notices::plugin,
            picture::plugin,
            playback::plugin,
            preview::plugin,
            scenes::plugin,
            tools::plugin,
        ));
}
