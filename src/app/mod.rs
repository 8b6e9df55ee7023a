//! The window. Only this module knows Bevy and egui.

mod action;
mod analyst;
mod appearance;
mod camera;
mod canvas;
#[cfg(not(target_family = "wasm"))]
mod clipboard;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod editor;
mod export;
mod files;
mod gliders;
mod launch;
mod notices;
mod opened;
mod picture;
mod playback;
mod preview;
mod runner;
mod scenes;
mod share;
mod simulation;
mod speed;
mod store;
mod tasks;
#[cfg(test)]
mod tests;
mod ui;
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
pub use opened::LoadedScene;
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
    app.add_plugins((window::plugin, canvas::plugin, ui::plugin));
}

/// All that works without a screen.
fn add_model(app: &mut App, limits: launch::Model) {
    let stages = (Stage::Commands, Stage::Jobs, Stage::Observe, Stage::Camera, Stage::Paint).chain();
    app.configure_sets(PostUpdate, stages.after(EguiPostUpdateSet::EndPass).before(AssetEventSystems))
        .insert_resource(limits.grid)
        .insert_resource(limits.recipe)
        .insert_resource(limits.loader)
        .insert_resource(limits.playback)
        .insert_resource(limits.picture)
        .insert_resource(limits.look)
        .insert_resource(limits.store)
        .init_resource::<tasks::Tasks>()
        .add_plugins((
            analyst::plugin,
            camera::plugin,
            action::plugin,
            editor::plugin,
            export::plugin,
            files::plugin,
            gliders::plugin,
            simulation::plugin,
            appearance::plugin,
            notices::plugin,
            picture::plugin,
            playback::plugin,
            preview::plugin,
            scenes::plugin,
            store::plugin,
        ))
        .add_plugins(share::plugin);
}
