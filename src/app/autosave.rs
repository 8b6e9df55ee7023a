//! Saves the session as it changes and when the window closes, and lists the earlier scenes.

use bevy::prelude::*;
use bevy::window::{ExitSystems, WindowFocused};

use super::Stage;
use super::action::{ActionOrder, ValueAction};
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use crate::session::{Autosaver, EarlierScene, SceneSource};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EarlierScenes>()
        .add_message::<WindowFocused>()
        .add_systems(
            PostUpdate,
            (handle_values.in_set(ActionOrder::Scenes), (save, list_earlier).in_set(Stage::Paint)),
        )
        .add_systems(Last, save_on_exit.after(ExitSystems).run_if(on_message::<AppExit>));
}

#[derive(Resource, Deref, DerefMut)]
pub struct Autosave(pub Autosaver);

/// The saved scenes that are not this window's.
#[derive(Resource, Default)]
pub struct EarlierScenes {
    /// The newest first.
    pub scenes: Vec<EarlierScene>,
    /// Setting this has the data folder looked through again in this frame.
    pub needs_refresh: bool,
}

fn save(
    mut focus: MessageReader<WindowFocused>,
    mut autosave: ResMut<Autosave>,
    mut simulation: ResMut<Simulation>,
    preferences: Res<UserPreferences>,
) {
    // Logging off begins with a click or a key outside the window.
    if focus.read().last().is_some_and(|event| !event.focused) {
        autosave.hurry();
    }
    autosave.update(&mut simulation, &preferences);
}

fn save_on_exit(
    mut autosave: ResMut<Autosave>,
    mut simulation: ResMut<Simulation>,
    preferences: Res<UserPreferences>,
) {
    simulation.finish_edits();
    autosave.update(&mut simulation, &preferences);
    autosave.writer().finish();
}

fn list_earlier(autosave: Res<Autosave>, mut earlier: ResMut<EarlierScenes>) {
    if earlier.needs_refresh || earlier.is_added() {
        *earlier = EarlierScenes { scenes: autosave.earlier_scenes(), needs_refresh: false };
    }
}

fn handle_values(
    mut values: MessageReader<ValueAction>,
    autosave: Res<Autosave>,
    mut earlier: ResMut<EarlierScenes>,
    mut simulation: ResMut<Simulation>,
) {
    for value in values.read() {
        match value {
            ValueAction::OpenEarlier(path) => {
                if let Some(data_folder) = autosave.data_folder() {
                    simulation.load(SceneSource::EarlierScene { path: path.clone(), data_folder });
                }
            }
            ValueAction::ForgetEarlier(paths) => {
                earlier.scenes.retain(|scene| paths.contains(&scene.path));
                autosave.forget(&earlier.scenes, &mut simulation);
                earlier.needs_refresh = true;
            }
            _ => {}
        }
    }
}
