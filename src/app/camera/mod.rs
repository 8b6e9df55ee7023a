//! Pan, zoom and fit.

mod view;

use bevy::math::DVec2;
use bevy::prelude::*;
pub use view::{GRID_LINE_ZOOM, PixelRect, ViewCamera};

use super::Stage;
use super::action::Action;
use super::appearance::Appearance;
use super::notices::{Notices, Severity};
use super::simulation::{GridResized, SceneLoaded, Simulation};
use crate::life::{Rect, Topology};
use crate::paint::Lattice;

pub(super) fn plugin(app: &mut App) {
    let systems = (follow_lattice, handle_actions, handle_gestures, move_camera).chain();
    app.init_resource::<ViewCamera>()
        .add_message::<CameraGesture>()
        .add_observer(show_loaded_scene)
        .add_observer(|_: On<GridResized>, mut camera: ResMut<ViewCamera>| camera.fit_immediately())
        .add_systems(PostUpdate, systems.in_set(Stage::Camera));
}

/// A gesture on the canvas, in pixels of the window.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum CameraGesture {
    Pan(DVec2),
    Zoom { factor: f64, about: DVec2 },
}

fn show_loaded_scene(loaded: On<SceneLoaded>, simulation: Res<Simulation>, mut camera: ResMut<ViewCamera>) {
    if let Some(saved) = loaded.camera {
        camera.restore(saved, lattice_of(&simulation));
    } else if loaded.is_empty {
        camera.fit_for_drawing();
    } else if loaded.needs_fit {
        camera.fit_immediately();
    }
    camera.follows_script = false;
    if loaded.camera.is_none() {
        begin_script(&simulation, &mut camera);
    }
}

/// Hands the view to the scene's script, if that asks for it.
fn begin_script(simulation: &Simulation, camera: &mut ViewCamera) {
    match simulation.script() {
        Some(script) if script.keeps_fitting => camera.keeps_fitting = true,
        Some(script) if script.timeline.has_camera => {
            camera.keeps_fitting = false;
            camera.follow_script();
        }
        _ => {}
    }
}

fn lattice_of(simulation: &Simulation) -> Lattice {
    let status = simulation.status();
    Lattice::for_rule(&status.rule).on_grid(status.topology)
}

/// The grid in the camera's coordinates; `None` if it is endless.
fn finite_grid(simulation: &Simulation, camera: &ViewCamera) -> Option<Rect> {
    Topology::finite_rect(simulation.status().topology).map(|grid| camera.lattice.sheared_rect(grid))
}

fn follow_lattice(simulation: Res<Simulation>, mut camera: ResMut<ViewCamera>) {
    let lattice = lattice_of(&simulation);
    if camera.lattice != lattice {
        camera.lattice = lattice;
        camera.fit_immediately();
    }
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    mut notices: ResMut<Notices>,
    mut camera: ResMut<ViewCamera>,
) {
    let grid = finite_grid(&simulation, &camera);
    let middle = camera.canvas.center();
    for action in actions.read() {
        match action {
            Action::ZoomIn => camera.zoom_about(2.0, middle, grid),
            Action::ZoomOut => camera.zoom_about(0.5, middle, grid),
            Action::PanLeft => camera.pan_towards(DVec2::NEG_X),
            Action::PanRight => camera.pan_towards(DVec2::X),
            Action::PanUp => camera.pan_towards(DVec2::NEG_Y),
            Action::PanDown => camera.pan_towards(DVec2::Y),
            Action::GridLines if appearance.grid_lines && camera.zoom() < GRID_LINE_ZOOM * camera.scale => {
                notices.post(Severity::Info, "Grid lines show once you zoom in");
            }
            Action::Fit => camera.fit(),
            Action::KeepFitting => {
                camera.keeps_fitting ^= true;
                camera.follows_script = false;
            }
            Action::Restart => begin_script(&simulation, &mut camera),
            _ => {}
        }
    }
}

fn handle_gestures(
    mut gestures: MessageReader<CameraGesture>,
    simulation: Res<Simulation>,
    mut camera: ResMut<ViewCamera>,
) {
    let grid = finite_grid(&simulation, &camera);
    for gesture in gestures.read() {
        match *gesture {
            CameraGesture::Pan(pixels) => camera.drag_by(pixels),
            CameraGesture::Zoom { factor, about } => camera.zoom_about(factor, about, grid),
        }
    }
}

fn move_camera(
    time: Res<Time>,
    appearance: Res<Appearance>,
    mut simulation: ResMut<Simulation>,
    mut camera: ResMut<ViewCamera>,
) {
    let grid = finite_grid(&simulation, &camera);
    let cells = simulation.status().extent.map(|cells| camera.lattice.sheared_rect(cells));
    let script = simulation.script_time().filter(|_| camera.follows_script);
    let is_scripted = script.is_some();
    match script {
        Some((script, seconds)) => camera.move_with_script(script, seconds, cells),
        None => camera.follow_fit(grid, cells),
    }
    camera.zoom_in_to_draw(grid);
    camera.keep_near(grid.unwrap_or(Rect::ALL));
    camera.ease(time.delta_secs_f64(), appearance.reduce_motion);
    // Saved without a view, the scene follows its script again when it is opened.
    simulation.camera = camera.to_saved().filter(|_| !is_scripted);
}
