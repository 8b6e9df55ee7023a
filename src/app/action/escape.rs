//! Esc undoes one thing: the topmost. Each feature says what it can undo, and in which layer.

use bevy::prelude::*;

use super::{Action, ActionOrder};

/// From the top down. Menus and dialogs lie above them all, and keep the key to themselves.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EscapeLayer {
    Drag,
    Task,
    Stamp,
    Selection,
    Following,
    SlowRun,
    FullScreen,
}

/// Esc has been pressed, and no layer has used it yet.
#[derive(Resource, Default, PartialEq)]
struct EscapePending(bool);

pub(super) fn plugin(app: &mut App) {
    use EscapeLayer::*;
    let layers = (Drag, Task, Stamp, Selection, Following, SlowRun, FullScreen).chain();
    app.init_resource::<EscapePending>()
        .configure_sets(PostUpdate, layers.in_set(ActionOrder::Escape))
        .add_systems(PostUpdate, note_escape.in_set(ActionOrder::Escape).before(Drag));
}

fn note_escape(mut actions: MessageReader<Action>, mut pending: ResMut<EscapePending>) {
    pending.0 = actions.read().filter(|&&action| action == Action::Cancel).count() > 0;
}

pub trait AddEscapeHandler {
    /// `handler` runs on Esc unless a layer above has used that. It says whether it had anything to undo.
    fn add_escape_handler<M>(
        &mut self,
        layer: EscapeLayer,
        handler: impl IntoSystem<(), bool, M>,
    ) -> &mut Self;
}

impl AddEscapeHandler for App {
    fn add_escape_handler<M>(
        &mut self,
        layer: EscapeLayer,
        handler: impl IntoSystem<(), bool, M>,
    ) -> &mut Self {
        let use_up = |In(is_used): In<bool>, mut pending: ResMut<EscapePending>| pending.0 &= !is_used;
        self.add_systems(
            PostUpdate,
            handler.pipe(use_up).run_if(resource_equals(EscapePending(true))).in_set(layer),
        )
    }
}
