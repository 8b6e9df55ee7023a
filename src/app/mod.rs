//! The window. Only this module knows Bevy and egui. `docs/architecture.md` says which part may import which.

mod action;
mod appearance;
mod autosave;
mod camera;
mod canvas;
mod clipboard;
mod comparer;
mod editor;
mod export;
mod files;
mod inspector;
mod lesson;
mod notices;
mod pattern_chooser;
mod picture;
mod platform;
mod playback;
mod preferences;
mod quitting;
mod scenes;
mod share;
mod simulation;
mod soup_search;
mod tasks;
#[cfg(test)]
mod tests;
mod ui;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;
pub use platform::*;

use crate::session::Launched;

/// What happens in a frame once the interface has sent its actions, so that they show in that same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// Features turn actions into requests.
    Actions,
    /// The session carries those out, and tells what has happened.
    Session,
    /// Features follow the session, and look after their tasks.
    Follow,
    Camera,
    Paint,
}

/// All that works without a screen.
fn add_model(app: &mut App, launched: Launched) {
    let stages = (Stage::Actions, Stage::Session, Stage::Follow, Stage::Camera, Stage::Paint).chain();
    let Launched { session, preferences, autosaver, fill_canvas } = launched;
    app.configure_sets(PostUpdate, stages.after(EguiPostUpdateSet::EndPass).before(AssetEventSystems))
        .insert_resource(simulation::Simulation(session))
        .insert_resource(preferences::UserPreferences(preferences))
        .insert_resource(autosave::Autosave(autosaver))
        .add_plugins((action::plugin, notices::plugin, tasks::plugin, clipboard::plugin))
        .add_plugins((simulation::plugin, appearance::plugin, camera::plugin))
        .add_plugins((
            autosave::plugin,
            comparer::plugin,
            editor::plugin,
            export::plugin,
            files::plugin,
            inspector::plugin,
            lesson::plugin,
            pattern_chooser::plugin,
            picture::plugin,
            playback::plugin,
            quitting::plugin,
            scenes::plugin,
            share::plugin,
            soup_search::plugin,
        ));
    if let Some(group) = fill_canvas {
        app.insert_resource(scenes::FillCanvas(group));
    }
}
