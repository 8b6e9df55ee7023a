//! The interface around the canvas. It shows the app's resources and sends actions.
//!
//! Each bar, section and dialog is a small system that takes the [`Ui`] as its input and names the resources that
//! it shows. [`layout`] runs them, each in its place.

mod bars;
mod dialogs;
mod input;
mod layout;
mod overlays;
mod sender;
mod state;
mod style;
mod tabs;
#[cfg(test)]
mod tests;
mod widgets;

use bevy::asset::AssetEventSystems;
use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy_egui::egui::Ui;
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPreUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
};
pub(super) use layout::draw;
#[allow(unused_imports, reason = "only a page has a number pad")]
pub(super) use widgets::is_number_field_active;

pub(super) fn plugin(app: &mut App) {
    add_state(app);
    app.add_plugins(EguiPlugin::default())
        // Otherwise a letter's first frame may come before the texture that holds it.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(PreUpdate, input::layouts::mend_key_presses.before(InputSystems))
        .add_systems(
            PreUpdate,
            input::keys::drop_unchanged_modifiers
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, draw_in_window);
}

/// Adds what [`draw`] needs, with or without a window.
pub(super) fn add_state(app: &mut App) {
    app.init_resource::<state::Panels>()
        .init_resource::<state::CanvasPointer>()
        .init_resource::<state::CanvasCursor>()
        .init_resource::<dialogs::OpenDialogs>()
        .init_resource::<tabs::PictureTextures>()
        .add_systems(Last, (state::handle_actions, dialogs::handle_actions));
}

fn draw_in_window(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
) -> Result {
    let ctx = contexts.single_mut(world)?.get_mut().clone();
    draw(world, &ctx);
    Ok(())
}

/// Runs a system that draws into `ui`. Its `Local` state lasts from one call to the next.
fn run<Marker>(
    world: &mut World,
    ui: &mut Ui,
    system: impl IntoSystem<InMut<'static, Ui>, (), Marker> + 'static,
) {
    world.run_system_cached_with(system, ui).expect("the app has every resource that the interface shows");
}
