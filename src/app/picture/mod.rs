//! Starting from a picture or from words, and sending gliders at the result.

mod preview;

use bevy::prelude::*;
pub use preview::{PREVIEW_GENERATIONS, PicturePreview, RenderedPreview};

use super::action::{Action, ActionOrder, ValueAction};
use super::preferences::UserPreferences;
use super::simulation::{SceneLoaded, Simulation};
use crate::session::{EditTask, PictureChange, SceneSource};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(GliderCount(3))
        .add_plugins(preview::plugin)
        .add_observer(reset_picture_colours)
        .add_systems(PostUpdate, (handle_values, handle_actions).chain().in_set(ActionOrder::Picture));
}

/// How many gliders are sent at a time.
#[derive(Resource)]
pub struct GliderCount(pub u32);

/// The colours that suited the last picture may hide this one: a black logo's would be black on black.
fn reset_picture_colours(loaded: On<SceneLoaded>, mut preferences: ResMut<UserPreferences>) {
    if loaded.is_new_picture {
        preferences.picture_colours = false;
    }
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    gliders: Res<GliderCount>,
    mut simulation: ResMut<Simulation>,
) {
    for action in actions.read() {
        match action {
            Action::StartFromPicture => simulation.load(SceneSource::Picture),
            Action::Invert => {
                let inverts = simulation.document().picture.inverts();
                simulation.change_picture(PictureChange::Invert(!inverts));
            }
            Action::Uncrop => simulation.change_picture(PictureChange::Crop(None)),
            Action::SendGliders => {
                let seed = simulation.random_seed();
                simulation.edit(EditTask::SendGliders { count: gliders.0, seed });
            }
            _ => {}
        }
    }
}

fn handle_values(
    mut values: MessageReader<ValueAction>,
    mut gliders: ResMut<GliderCount>,
    mut simulation: ResMut<Simulation>,
) {
    for value in values.read() {
        match *value {
            ValueAction::Method(method) => simulation.change_picture(PictureChange::Method(method)),
            ValueAction::Threshold(level) => simulation.change_picture(PictureChange::Level(level)),
            ValueAction::Fit(fit) => simulation.change_picture(PictureChange::Fit(fit)),
            ValueAction::Crop(crop) => simulation.change_picture(PictureChange::Crop(Some(crop))),
            ValueAction::Sample(sample) => simulation.load(SceneSource::Sample(sample)),
            ValueAction::Text(ref words) => simulation.load(SceneSource::Text(words.clone())),
            ValueAction::Gliders(count) => gliders.0 = count,
            _ => {}
        }
    }
}
