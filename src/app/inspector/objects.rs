//! The objects in view, for the Inspect tool and the overlay, and the one that the camera follows.

use std::sync::Arc;

use bevy::prelude::*;

use super::analyser::{Analyser, AnalysisResult};
use crate::analysis::{Object, find_objects_in};
use crate::app::Stage;
use crate::app::action::{Action, AddEscapeHandler, EscapeLayer, ValueAction};
use crate::app::camera::{CameraGesture, ViewCamera};
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks, take_result};
use crate::job::Progress;
use crate::life::{EngineError, Rect, RevisionId};

/// Until a run has settled, objects are found only this far from the middle of the view, or from the pointer.
const OVERLAY_RADIUS: i64 = 256;
const POINTER_RADIUS: i64 = 64;
/// What was found is shown for so many generations, while the next search is under way.
const MAX_AGE: u128 = 32;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inspector>()
        .add_systems(
            PostUpdate,
            (find_objects, report_missed_click, fly_to_kind, follow_object)
                .chain()
                .after(Stage::Follow)
                .before(Stage::Camera),
        )
        .add_escape_handler(EscapeLayer::Following, |mut inspector: ResMut<Inspector>| {
            inspector.followed.take().is_some()
        });
}

/// A part of the grid at one moment.
#[derive(Clone, Copy, PartialEq)]
struct Region {
    revision: RevisionId,
    generation: u128,
    rect: Rect,
}

struct RegionObjects {
    region: Region,
    objects: Vec<Object>,
}

struct Followed {
    revision: RevisionId,
    object: Object,
}

#[derive(Resource, Default)]
pub struct Inspector {
    /// Objects are coloured by their kind.
    pub overlay: bool,
    /// The cell under the pointer, which the interface sets while the Inspect tool is in hand.
    pub pointer: Option<[i64; 2]>,
    followed: Option<Followed>,
    settled: Option<Arc<AnalysisResult>>,
    found: Option<RegionObjects>,
    task: Option<Task<Result<RegionObjects, EngineError>>>,
}

impl Inspector {
    /// The objects that are known to be on the grid now.
    pub fn objects(&self, simulation: &Simulation) -> &[Object] {
        let status = simulation.status();
        let is_fresh = |region: Region| {
            region.revision == status.revision && region.generation.abs_diff(status.generation) <= MAX_AGE
        };
        match (&self.settled, &self.found) {
            (Some(result), _) => &result.analysis.objects,
            (None, Some(found)) if is_fresh(found.region) => &found.objects,
            _ => &[],
        }
    }

    /// The object that has a cell nearest to the pointer, if that is within `radius` cells.
    pub fn under_pointer(&self, simulation: &Simulation, radius: u64) -> Option<&Object> {
        let [pointer_x, pointer_y] = self.pointer?;
        let status = simulation.status();
        let distance = |object: &Object| {
            let cells = object.cells_at(status.generation, status.topology);
            cells.map(|(x, y, ..)| x.abs_diff(pointer_x).max(y.abs_diff(pointer_y))).min()
        };
        let with_distances =
            self.objects(simulation).iter().filter_map(|object| Some((object, distance(object)?)));
        let (nearest, distance) = with_distances.min_by_key(|&(_, distance)| distance)?;
        (distance <= radius).then_some(nearest)
    }
}

fn find_objects(
    mut inspector: ResMut<Inspector>,
    analyser: Res<Analyser>,
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    mut tasks: ResMut<Tasks>,
) {
    inspector.settled = analyser.settled(&simulation).cloned();
    if let Some(outcome) = take_result(&mut inspector.task) {
        inspector.found = outcome.ok();
    }
    let status = simulation.status();
    if inspector.settled.is_some() || inspector.task.is_some() || !status.is_small {
        return;
    }
    let ([x, y], radius) = match inspector.pointer {
        _ if inspector.overlay => (camera.cell_at(camera.canvas.center()), OVERLAY_RADIUS),
        Some(pointer) => (pointer, POINTER_RADIUS),
        None => return,
    };
    // On a coarse lattice, so that a small move asks for nothing new.
    let rect = Rect::cell(x & !15, y & !15).expanded(radius);
    let wanted = Region { revision: status.revision, generation: status.generation, rect };
    if inspector.found.as_ref().is_none_or(|found| found.region != wanted) {
        let runner = simulation.runner().clone();
        let work = move |progress: &Progress| {
            let (generation, search) = runner.read_revision(wanted.revision, |history| {
                (history.universe().generation(), find_objects_in(history.universe(), rect))
            })?;
            // What cannot be found, for want of memory, is not sought again.
            Ok(RegionObjects {
                region: Region { generation, ..wanted },
                objects: search(progress).unwrap_or_default(),
            })
        };
        inspector.task = Some(tasks.spawn(TaskKind::Hidden, "Finding objects", work));
    }
}

fn report_missed_click(
    mut actions: MessageReader<Action>,
    inspector: Res<Inspector>,
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    mut notices: ResMut<Notices>,
) {
    for _ in actions.read().filter(|&&action| action == Action::Follow) {
        // A click beside an object is also how to stop following it.
        if inspector.followed.is_none()
            && inspector.under_pointer(&simulation, camera.pick_radius()).is_none()
        {
            notices.post(Severity::Info, "No still life, oscillator or spaceship is known here");
        }
    }
}

/// Waits for the analysis, which may take some frames.
fn fly_to_kind(
    mut values: MessageReader<ValueAction>,
    mut inspector: ResMut<Inspector>,
    analyser: Res<Analyser>,
    mut simulation: ResMut<Simulation>,
    mut camera: ResMut<ViewCamera>,
    mut wanted: Local<Option<(RevisionId, String)>>,
) {
    let revision = simulation.status().revision;
    for value in values.read() {
        if let ValueAction::FlyToKind(code) = value {
            *wanted = Some((revision, code.clone()));
        }
    }
    wanted.take_if(|(own, _)| *own != revision);
    let Some(analysis) = analyser.result(&simulation).map(|result| &result.analysis) else { return };
    let Some((settled_at, (_, code))) = analysis.settled_at.and_then(|at| Some((at, wanted.take()?))) else {
        return;
    };
    if let Some(object) = analysis.objects.iter().find(|object| object.species.apgcode() == Some(&code)) {
        simulation.go_to(settled_at);
        inspector.followed = Some(Followed { revision, object: object.clone() });
        camera.zoom_to_object(object.species.longest_side());
    }
}

fn follow_object(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    mut gestures: MessageReader<CameraGesture>,
    mut inspector: ResMut<Inspector>,
    analyser: Res<Analyser>,
    simulation: Res<Simulation>,
    mut camera: ResMut<ViewCamera>,
) {
    let status = simulation.status();
    let follow = |object: &Object| Followed { revision: status.revision, object: object.clone() };
    for action in actions.read() {
        match action {
            Action::ColourByKind => inspector.overlay ^= true,
            Action::Follow => {
                inspector.followed = inspector.under_pointer(&simulation, camera.pick_radius()).map(follow)
            }
            Action::Fit
            | Action::KeepFitting
            | Action::PanLeft
            | Action::PanRight
            | Action::PanUp
            | Action::PanDown => {
                inspector.followed = None;
            }
            _ => {}
        }
    }
    let is_panned = gestures.read().filter(|gesture| matches!(gesture, CameraGesture::Pan(_))).count() > 0;
    inspector.followed.take_if(|followed| is_panned || followed.revision != status.revision);
    for value in values.read() {
        if let ValueAction::FlyTo(index) = *value
            && let Some(object) =
                analyser.result(&simulation).and_then(|result| result.analysis.objects.get(index))
        {
            inspector.followed = Some(follow(object));
            camera.zoom_to_object(object.species.longest_side());
        }
    }
    if let Some(followed) = &inspector.followed {
        let (cell, within) = followed.object.centre_at(status.generation, status.topology);
        camera.look_at(cell, within);
    }
}
