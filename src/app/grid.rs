//! The universe as a Bevy resource.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::prelude::*;

use super::Stage;
use super::shared::{History, Shared, Title};
use crate::life::{Cells, Chronicle, Engine, Gesture, Rect, Resources, Rule, Topology};

/// A universe of fewer bytes is light.
const LIGHT: u64 = 4 << 20;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (|mut grid: ResMut<Grid>| grid.observe()).in_set(Stage::Observe));
}

/// A gesture that no change has had yet.
pub fn new_gesture() -> Gesture {
    static GESTURES: AtomicU64 = AtomicU64::new(0);
    Some(GESTURES.fetch_add(1, Relaxed))
}

#[derive(Resource)]
pub struct Grid {
    shared: Arc<Shared>,
    /// The universe as it was last seen, with its title and timeline. Reading these never waits.
    pub status: Status,
    pub title: Title,
    pub chronicle: Chronicle,
    pub resources: Resources,
    /// Grows whenever the cells change.
    pub revision: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Status {
    /// A number that no other scene has.
    pub scene: u64,
    /// Likewise for the cells since they were last changed, and the generation of that change.
    pub era: u64,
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
    pub is_light: bool,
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
            era: history.era(),
            changed_at: change,
            generation: universe.generation(),
            population: universe.population(),
            rule: universe.rule(),
            topology,
            extent: Topology::finite(topology)
                .or_else(|| universe.bounds().map(|bounds| Topology::extent(topology, || bounds))),
            engine: universe.engine(),
            is_light: universe.bytes() < LIGHT,
            is_changed: change > start,
            can_undo,
            can_redo,
        }
    }
}

impl Grid {
    pub fn new(history: History) -> Self {
        let (status, title, resources) =
            (Status::of(&history), history.scene().0.clone(), history.universe().resources());
        Self {
            shared: Arc::new(Shared::new(history)),
            status,
            title,
            chronicle: default(),
            resources,
            revision: 0,
        }
    }

    pub fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }

    /// Takes note of any change, unless that would hold up the frame.
    pub fn observe(&mut self) {
        self.shared.glance_if_changed(|history| {
            let before = std::mem::replace(&mut self.status, Status::of(history));
            if before.scene != self.status.scene {
                self.title = history.scene().0.clone();
            }
            (self.chronicle, self.revision) = (history.timeline(self.status.population), self.revision + 1);
        });
    }
}
