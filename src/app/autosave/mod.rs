//! Saves the session as it changes and when the window closes, and lists the earlier scenes.

mod earlier;

use bevy::prelude::*;
use bevy::window::{ExitSystems, WindowFocused};
pub use earlier::{EarlierScenes, SceneSummary};

use super::Stage;
use super::action::{Action, ActionOrder, ValueAction};
use super::notices::{Notices, Severity};
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use crate::session::{Autosaver, SceneSource};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EarlierScenes>()
        .add_message::<WindowFocused>()
        .add_systems(
            PostUpdate,
            (handle_actions.in_set(ActionOrder::Scenes), (save, earlier::summarise).in_set(Stage::Paint)),
        )
        .add_systems(Last, save_on_exit.after(ExitSystems).run_if(on_message::<AppExit>));
}

#[derive(Resource, Deref, DerefMut)]
pub struct Autosave(pub Autosaver);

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

fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    autosave: Res<Autosave>,
    mut earlier: ResMut<EarlierScenes>,
    mut simulation: ResMut<Simulation>,
    mut notices: ResMut<Notices>,
) {
    for _ in actions.read().filter(|&&action| action == Action::EarlierScenes) {
        earlier.open(autosave.earlier_scenes());
    }
    for value in values.read() {
        match value {
            ValueAction::OpenEarlier(path) => {
                if let Some(data_folder) = autosave.data_folder() {
                    simulation.load(SceneSource::EarlierScene { path: path.clone(), data_folder });
                }
            }
            ValueAction::RenameEarlier(path, name) => {
                let Some(scene) = earlier.scenes.iter_mut().find(|scene| scene.path == *path) else {
                    continue;
                };
                match autosave.rename(scene, name) {
                    Ok(()) => scene.name.clone_from(name),
                    Err(error) => notices.post(Severity::Error, error),
                }
            }
            ValueAction::ForgetEarlier(paths) => {
                let deleted =
                    Vec::from_iter(earlier.scenes.extract_if(.., |scene| paths.contains(&scene.path)));
                autosave.forget(&deleted, &mut simulation);
            }
            _ => {}
        }
    }
}
