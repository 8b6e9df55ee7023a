//! The device's camera. `web/page/camera.js` is the other half.

use bevy::prelude::*;
use image::RgbaImage;
use wasm_bindgen::prelude::*;

use super::inbox::post;
use crate::app::Stage;
use crate::app::action::Action;
use crate::app::simulation::Simulation;

#[wasm_bindgen(raw_module = "./camera.js")]
extern "C" {
    fn toggle();
    fn release();
}

/// The page is sending frames.
#[derive(Resource)]
struct WebcamRunning;

pub(super) fn plugin(app: &mut App) {
    let release = release_when_unused.run_if(resource_exists::<WebcamRunning>);
    app.add_systems(PostUpdate, (release, handle_actions).chain().in_set(Stage::Follow));
}

fn handle_actions(mut actions: MessageReader<Action>) {
    for _ in actions.read().filter(|&&action| action == Action::Camera) {
        toggle();
    }
}

fn release_when_unused(mut commands: Commands, simulation: Res<Simulation>) {
    if !simulation.is_webcam_on() {
        release();
        commands.remove_resource::<WebcamRunning>();
    }
}

/// A frame, as rows of RGBA. The first begins a new scene.
#[wasm_bindgen]
pub fn camera_frame(width: u32, height: u32, pixels: Vec<u8>, is_first: bool) {
    let Some(frame) = RgbaImage::from_raw(width, height, pixels).filter(|_| width > 0 && height > 0) else {
        return;
    };
    post(move |world| {
        if is_first {
            world.insert_resource(WebcamRunning);
            world.resource_mut::<Simulation>().start_webcam(frame);
        } else {
            world.resource::<Simulation>().push_webcam_frame(frame);
        }
    });
}

/// The page has turned the camera off.
#[wasm_bindgen]
pub fn camera_stopped() {
    post(|world| {
        world.remove_resource::<WebcamRunning>();
        world.resource_mut::<Simulation>().stop_webcam();
    });
}
