//! The window. Only this module knows Bevy and egui.

mod analyst;
mod camera;
mod canvas;
#[cfg(not(target_family = "wasm"))]
mod clipboard;
mod command;
#[cfg(not(target_family = "wasm"))]
mod desktop;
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
mod share;
mod shared;
mod speed;
mod store;
#[cfg(test)]
mod tests;
#[cfg(target_family = "wasm")]
mod web;
mod window;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;
#[cfg(target_os = "linux")]
pub use desktop::prefer_x11;
#[cfg(not(target_family = "wasm"))]
pub use desktop::{link_base, run};
pub use launch::Launch;
pub use opened::Opened;
pub use speed::Speed;
#[cfg(target_family = "wasm")]
pub use web::run;

/// What happens in a frame once the panel has sent its commands, so that they show in that same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    Commands,
    Jobs,
    Observe,
    Camera,
    Paint,
}

fn add_screen(app: &mut App) {
    app.add_plugins((window::plugin, canvas::plugin, panel::plugin));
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
        ))
        .add_plugins(share::plugin);
}
