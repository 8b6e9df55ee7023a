//! The objects in view, for the inspect tool and the overlay, and the one that the camera follows.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Analyser, AnalysisResult};
use crate::analysis::{Object, find_objects_in};
use crate::app::Stage;
use crate::app::action::{Action, ValueAction};
use crate::app::camera::{CameraGesture, ViewCamera};
use crate::app::editor::{Editor, Tool};
use crate::app::simulation::Simulation;
use crate::job::Job;
use crate::life::{EngineError, Rect};

/// Until a run has settled, objects are told only this far from the middle of the view.
const REACH: i64 = 256;
/// What was seen is shown for so many generations, while the next look is under way.
const FRESH: u128 = 32;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inspector>()
        .add_systems(PostUpdate, (glance, follow).chain().after(Stage::Observe).before(Stage::Camera));
}

/// An era, a generation and a part of the grid.
type View = (u64, u128, Rect);
type Glance = Job<Result<(View, Vec<Object>), EngineError>>;

#[derive(Resource, Default)]
pub struct Inspector {
    /// Objects are coloured by their kind.
    pub overlay: bool,
    /// The cell under the pointer, which the panel sets.
    pub pointer: Option<[i64; 2]>,
    /// With its era.
    followed: Option<(u64, Object)>,
    settled: Option<Arc<AnalysisResult>>,
    seen: Option<(View, Vec<Object>)>,
    job: Option<Glance>,
}

impl Inspector {
    /// The objects that are known to be on the grid now.
    pub fn objects(&self, grid: &Simulation) -> &[Object] {
        let is_fresh = |&(era, generation, _): &View| {
            era == grid.status.revision && generation.abs_diff(grid.status.generation) <= FRESH
        };
        match (&self.settled, &self.seen) {
            (Some(findings), _) => &findings.analysis.objects,
            (_, Some((view, objects))) if is_fresh(view) => objects,
            _ => &[],
        }
    }

    /// The one that has a cell nearest to the pointer, if that is within `reach` cells.
    pub fn under_pointer(&self, grid: &Simulation, reach: u64) -> Option<&Object> {
        let ([x, y], generation, topology) = (self.pointer?, grid.status.generation, grid.status.topology);
        let distance = |object: &Object| {
            object.cells_at(generation, topology).map(|cell| cell.0.abs_diff(x).max(cell.1.abs_diff(y))).min()
        };
        let near = self
            .objects(grid)
            .iter()
            .filter_map(|object| Some((distance(object).filter(|&cells| cells <= reach)?, object)));
        near.min_by_key(|near| near.0).map(|near| near.1)
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

fn glance(
    mut sight: ResMut<Inspector>,
    (analyst, grid): (Res<Analyser>, Res<Simulation>),
    (editor, viewer): (Res<Editor>, Res<ViewCamera>),
) {
    sight.settled = analyst.settled(&grid).cloned();
    if let Some(outcome) = sight.job.as_mut().and_then(Job::poll) {
        (sight.job, sight.seen) = (None, outcome.ok());
    }
    let middle = if sight.overlay {
        Some(viewer.cell_at(viewer.canvas.center()))
    } else {
        sight.pointer.filter(|_| editor.tool == Tool::Inspect)
    };
    let Some([x, y]) =
        middle.filter(|_| sight.settled.is_none() && sight.job.is_none() && grid.status.is_small)
    else {
        return;
    };
    // On a coarse lattice, so that a small move asks for nothing new.
    let rect = Rect::cell(x & !15, y & !15).expanded(if sight.overlay { REACH } else { REACH / 4 });
    let (era, shared) = (grid.status.revision, grid.runner().clone());
    if sight.seen.as_ref().is_none_or(|(view, _)| *view != (era, grid.status.generation, rect)) {
        sight.job = Some(Job::spawn(move |progress| {
            let (generation, look) = shared.read_revision(era, |history| {
                (history.universe().generation(), self::find_objects_in(history.universe(), rect))
            })?;
            // What cannot be told, for want of memory, is not asked again.
            Ok(((era, generation, rect), look(progress).unwrap_or_default()))
        }));
    }
}

fn follow(
    (mut commands, mut changes, mut moves): (
        MessageReader<Action>,
        MessageReader<ValueAction>,
        MessageReader<CameraGesture>,
    ),
    (mut sight, analyst, grid): (ResMut<Inspector>, Res<Analyser>, Res<Simulation>),
    mut viewer: ResMut<ViewCamera>,
) {
    let (era, generation, topology) = (grid.status.revision, grid.status.generation, grid.status.topology);
    for command in commands.read() {
        match command {
            Action::ColourByKind => sight.overlay ^= true,
            Action::Follow => {
                sight.followed =
                    sight.under_pointer(&grid, viewer.pick_radius()).map(|object| (era, object.clone()))
            }
            Action::Cancel
            | Action::Fit
            | Action::KeepFitting
            | Action::PanLeft
            | Action::PanRight
            | Action::PanUp
            | Action::PanDown => sight.followed = None,
            _ => {}
        }
    }
    let is_panned = moves.read().any(|gesture| matches!(gesture, CameraGesture::Pan(_)));
    sight.followed.take_if(|followed| is_panned || followed.0 != era);
    for change in changes.read() {
        if let Some(object) = analyst.result(&grid).and_then(|findings| match change {
            ValueAction::FlyTo(index) => findings.analysis.objects.get(*index),
            _ => None,
        }) {
            sight.followed = Some((era, object.clone()));
            viewer.zoom_to_object(object.species.longest_side());
        }
    }
    if let Some((_, object)) = &sight.followed {
        let (cell, within) = object.centre_at(generation, topology);
        viewer.look_at(cell, within);
    }
}
