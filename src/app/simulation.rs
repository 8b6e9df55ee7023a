//! The universe as a Bevy resource.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::prelude::*;

use super::Stage;
use super::runner::{History, Runner, SceneInfo};
use crate::life::{Cells, Engine, Limits, Rect, Rule, Timeline, Topology, UndoGroup};

/// A universe of fewer bytes is light.
const LIGHT: u64 = 4 << 20;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (|mut grid: ResMut<Simulation>| grid.observe()).in_set(Stage::Observe));
}

/// A gesture that no change has had yet.
pub fn new_undo_group() -> UndoGroup {
    static GESTURES: AtomicU64 = AtomicU64::new(0);
    Some(GESTURES.fetch_add(1, Relaxed))
}

#[derive(Resource)]
pub struct Simulation {
    runner: Arc<Runner>,
    /// The universe as it was last seen, with its title and timeline. Reading these never waits.
    pub status: Status,
    pub title: SceneInfo,
    pub timeline: Timeline,
    pub limits: Limits,
    /// Grows whenever the cells change.
    pub change_count: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Status {
    /// A number that no other scene has.
    pub scene: u64,
    /// Likewise for the cells since they were last changed, and the generation of that change.
    pub revision: u64,
    pub changed_at: u128,
    pub generation: u128,
    pub population: u128,
    pub rule: Rule,
    /// `None` on the infinite plane.
    pub topology: Option<Topology>,
    /// The grid, or on the plane the live cells.
    pub extent: Option<Rect>,
    pub engine: Engine,
    /// So small that nothing done with it can hold up a frame.
    pub is_small: bool,
    /// It has been changed after it began to run.
    pub is_changed: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

impl Status {
    fn of(history: &History) -> Self {
        let (universe, [can_undo, can_redo], [start, change]) =
            (history.universe(), history.can_undo_and_redo(), history.landmarks());
        let topology = universe.topology();
        Self {
            scene: history.scene().1,
            revision: history.revision(),
            changed_at: change,
            generation: universe.generation(),
            population: universe.population(),
            rule: universe.rule(),
            topology,
            extent: Topology::finite_rect(topology)
                .or_else(|| universe.bounds().map(|bounds| Topology::rect_or_else(topology, || bounds))),
            engine: universe.engine(),
            is_small: universe.bytes() < LIGHT,
            is_changed: change > start,
            can_undo,
            can_redo,
        }
    }
}

impl Simulation {
    pub fn new(history: History) -> Self {
        let (status, title, limits) =
            (Status::of(&history), history.scene().0.clone(), history.universe().limits());
        Self {
            runner: Arc::new(Runner::new(history)),
            status,
            title,
            timeline: default(),
            limits,
            change_count: 0,
        }
    }

    pub fn runner(&self) -> &Arc<Runner> {
        &self.runner
    }

    /// Takes note of any change, unless that would hold up the frame.
    pub fn observe(&mut self) {
        self.runner.glance_if_changed(|history| {
            let before = std::mem::replace(&mut self.status, Status::of(history));
            if before.scene != self.status.scene {
                self.title = history.scene().0.clone();
            }
            (self.timeline, self.change_count) =
                (history.timeline(self.status.population), self.change_count + 1);
        });
    }
}
