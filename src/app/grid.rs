//! The universe as a Bevy resource.

use std::sync::Arc;

use bevy::prelude::*;

use super::Stage;
use super::shared::Shared;
use crate::life::{Cells, Credits, Engine, Pattern, Rect, Resources, Rule, Topology, Universe};
use crate::seed::Tint;

/// The points that the population graph keeps.
const GRAPH_POINTS: usize = 1024;
/// A universe of fewer bytes is light.
const LIGHT: u64 = 4 << 20;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, observe.in_set(Stage::Observe));
}

#[derive(Resource)]
pub struct Grid {
    shared: Arc<Shared>,
    /// The universe as it was last seen. Reading this never waits.
    pub status: Status,
    pub name: String,
    pub credits: Credits,
    /// The picture that the cells came from.
    pub tint: Option<Tint>,
    pub resources: Resources,
    /// Generation and population since the start, thinned as the run grows.
    pub graph: Vec<(u128, u128)>,
    /// Grows whenever the cells change.
    pub revision: u64,
    /// Grows whenever they are replaced by others.
    pub epoch: u64,
    /// Grows whenever those belong to another scene.
    pub scene: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Status {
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
}

impl Status {
    fn of(universe: &Universe) -> Self {
        Self {
            generation: universe.generation(),
            population: universe.population(),
            rule: universe.rule(),
            topology: universe.topology(),
            extent: Topology::finite(universe.topology())
                .or_else(|| universe.bounds().map(|bounds| Topology::extent(universe.topology(), || bounds))),
            engine: universe.engine(),
            is_light: universe.bytes() < LIGHT,
        }
    }
}

impl Grid {
    pub fn new(universe: Universe, name: String, credits: Credits, tint: Option<Tint>) -> Self {
        let (status, resources) = (Status::of(&universe), universe.resources());
        let shared = Arc::new(Shared::new(universe, None));
        Self {
            shared,
            status,
            name,
            credits,
            tint,
            resources,
            graph: Vec::new(),
            revision: 0,
            epoch: 0,
            scene: 0,
        }
    }

    /// Goes on in another universe: the same cells on a new grid, or the start again. A thread that is still
    /// at work on the old one is left to finish alone.
    pub fn carry_on(&mut self, universe: Universe) {
        self.replace(universe, self.shared.start());
    }

    /// Begins a new scene.
    pub fn begin(&mut self, universe: Universe, name: String, credits: Credits, tint: Option<Tint>) {
        self.replace(universe, None);
        (self.name, self.credits, self.tint, self.scene) = (name, credits, tint, self.scene + 1);
        self.graph.clear();
    }

    fn replace(&mut self, universe: Universe, start: Option<Arc<Pattern>>) {
        self.shared.stop();
        (self.status, self.epoch) = (Status::of(&universe), self.epoch + 1);
        self.shared = Arc::new(Shared::new(universe, start));
    }

    pub fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }
}

fn observe(mut grid: ResMut<Grid>) {
    let Some(status) = grid.shared.glance_if_changed(Status::of) else { return };
    grid.status = status;
    grid.revision += 1;
    let graph = &mut grid.graph;
    graph.truncate(graph.partition_point(|&(generation, _)| generation < status.generation));
    // The last point is always the present; it is kept only if it is far enough from the one before.
    if let [(first, _), .., (before, _), (last, _)] = graph[..]
        && last - before < (last - first) / GRAPH_POINTS as u128
    {
        graph.pop();
    }
    if graph.len() >= 2 * GRAPH_POINTS {
        let spacing = (status.generation - graph[0].0) / GRAPH_POINTS as u128;
        graph.dedup_by(|later, earlier| later.0 - earlier.0 < spacing);
    }
    graph.push((status.generation, status.population));
}
