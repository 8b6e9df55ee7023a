//! Quitting, which asks first while an export or a save would be lost by it.

use bevy::prelude::*;

use super::action::{Action, ActionOrder};
use super::notices::{Notices, Severity};
use super::tasks::Tasks;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Quitting>().add_systems(PostUpdate, handle_actions.in_set(ActionOrder::Files));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quitting {
    #[default]
    No,
    /// The user is being asked. Without an answer, the window closes when the work is done.
    AfterWork,
    Now,
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    tasks: Res<Tasks>,
    notices: Res<Notices>,
    mut quitting: ResMut<Quitting>,
) {
    let is_working = tasks.background_work().is_some();
    if *quitting == Quitting::AfterWork && !is_working {
        // Why the work failed must still be read.
        let has_failed = notices.shown.iter().any(|notice| notice.severity == Severity::Error);
        *quitting = if has_failed { Quitting::No } else { Quitting::Now };
    }
    for action in actions.read() {
        match action {
            Action::Quit if is_working => *quitting = Quitting::AfterWork,
            Action::Quit | Action::QuitNow => *quitting = Quitting::Now,
            _ => {}
        }
    }
}
