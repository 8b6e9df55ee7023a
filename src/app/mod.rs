//! The window. Only this module knows Bevy and egui.

mod analyst;
mod camera;
mod canvas;
mod clipboard;
mod command;
mod editor;
mod export;
mod files;
mod gliders;
mod grid;
mod launch;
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
mod store;
#[cfg(test)]
mod tests;
mod window;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;
pub use launch::Launch;
pub use opened::Opened;
pub use speed::Speed;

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
    let (mut app, resources) = (App::new(), launch.resources(store::data_folder()));
    let keeper = resources.store.keeper.clone();
    app.add_plugins((window::plugin(resources.store.settings.window), canvas::plugin, panel::plugin));
    add_model(&mut app, resources);
    #[cfg(unix)]
    keeper.clone().finish_on_signal();
    let exit = app.run();
    keeper.finish();
    // Bevy ends with 130 after Ctrl-C.
    if exit.is_success() || exit == AppExit::from_code(130) { Ok(()) } else { Err(window::WindowError::Lost) }
}

/// All that works without a screen.
fn add_model(app: &mut App, resources: launch::Model) {
    let stages = (Stage::Commands, Stage::Jobs, Stage::Observe, Stage::Camera, Stage::Paint).chain();
    app.configure_sets(PostUpdate, stages.after(EguiPostUpdateSet::EndPass).before(AssetEventSystems))
        .insert_resource(resources.grid)
        .insert_resource(resources.recipe)
        .insert_resource(resources.loader)
        .insert_resource(resources.playback)
        .insert_resource(resources.picture)
        .insert_resource(resources.look)
        .insert_resource(resources.store)
        .add_plugins((
            analyst::plugin,
            camera::plugin,
            command::plugin,
            editor::plugin,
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
            store::plugin,
        ));
}
