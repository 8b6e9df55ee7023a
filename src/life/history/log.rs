//! The tree of eras: every change that has been made, and the populations that were seen after it.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Patch;
use crate::job::Progress;
use crate::life::{EngineError, Limits, Pattern, Rule, Universe};

/// About so many points are kept of an era's population, and given of a timeline's.
const GRAPH_POINTS: usize = 1024;
const POINT_BYTES: u64 = size_of::<(u128, u128)>() as u64;

pub type RevisionId = u64;

/// A moment: a timeline, by its last era, and a generation. Every change up to that has been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub tip: RevisionId,
    pub generation: u128,
}

/// What began an era.
#[derive(Clone)]
pub enum Change {
    Whole(Arc<Pattern>),
    Patch(Arc<Patch>),
    Rule(Rule),
}

/// The universe of a pattern, at a generation.
pub fn restore_universe(
    pattern: &Pattern,
    generation: u128,
    limits: Limits,
) -> Result<Universe, EngineError> {
    Ok(Universe::new(
        &Pattern { generation, ..pattern.with_cells(&pattern.cells) },
        limits,
        &Progress::default(),
    )?
    .0)
}

impl Change {
    pub fn apply(&self, universe: &mut Universe) -> Result<(), EngineError> {
        match self {
            Self::Whole(pattern) => {
                *universe = restore_universe(pattern, universe.generation(), universe.limits())?
            }
            Self::Patch(patch) => patch.apply(universe)?,
            Self::Rule(rule) => drop(universe.set_rule(*rule)?),
        }
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Whole(pattern) => pattern.cells.bytes(),
            Self::Patch(patch) => patch.bytes(),
            Self::Rule(_) => 0,
        }
    }
}

pub struct Revision {
    parent: Option<RevisionId>,
    pub generation: u128,
    pub change: Change,
    /// The last generation that it has been run to.
    reached: u128,
    /// Generations and their populations, in order.
    graph: Vec<(u128, u128)>,
}

impl Revision {
    fn bytes(&self) -> u64 {
        2 * size_of::<Self>() as u64 + self.change.bytes() + self.graph.len() as u64 * POINT_BYTES
    }
}

/// A timeline as it is drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timeline {
    /// The first generation, and the last that has been reached.
    pub span: [u128; 2],
    /// Generations and their populations, in order.
    pub graph: Vec<(u128, u128)>,
    /// The generations at which something was changed.
    pub marks: Vec<u128>,
}

pub struct Log<S> {
    revisions: FxHashMap<RevisionId, Revision>,
    /// By their first era.
    scenes: FxHashMap<RevisionId, S>,
    last_id: RevisionId,
    bytes: u64,
}

impl<S> Default for Log<S> {
    fn default() -> Self {
        Self { revisions: FxHashMap::default(), scenes: FxHashMap::default(), last_id: 0, bytes: 0 }
    }
}

impl<S> Index<RevisionId> for Log<S> {
    type Output = Revision;

    fn index(&self, id: RevisionId) -> &Revision {
        &self.revisions[&id]
    }
}

impl<S> Log<S> {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn contains(&self, id: RevisionId) -> bool {
        self.revisions.contains_key(&id)
    }

    pub fn scene(&self, first: RevisionId) -> &S {
        &self.scenes[&first]
    }

    pub fn start(&mut self, pattern: Arc<Pattern>, scene: S) -> RevisionId {
        let id = self.add(None, pattern.generation, Change::Whole(pattern));
        self.scenes.insert(id, scene);
        id
    }

    pub fn branch(&mut self, parent: RevisionId, at: u128, change: Change) -> RevisionId {
        self.add(Some(parent), at, change)
    }

    /// Ids grow, so a path is in order.
    fn add(&mut self, parent: Option<RevisionId>, at: u128, change: Change) -> RevisionId {
        let revision = Revision { parent, generation: at, change, reached: at, graph: Vec::new() };
        (self.last_id, self.bytes) = (self.last_id + 1, self.bytes + revision.bytes());
        self.revisions.insert(self.last_id, revision);
        self.last_id
    }

    pub fn path_to(&self, tip: RevisionId) -> Vec<RevisionId> {
        let mut path = Vec::from_iter(std::iter::successors(Some(tip), |&id| self[id].parent));
        path.reverse();
        path
    }

    /// The place on a path of the era that a generation belongs to.
    pub fn index_on_path(&self, path: &[RevisionId], generation: u128) -> usize {
        path.partition_point(|&id| self[id].generation <= generation).saturating_sub(1)
    }

    pub fn mark_reached(&mut self, id: RevisionId, generation: u128) {
        self.revisions.entry(id).and_modify(|revision| revision.reached = revision.reached.max(generation));
    }

    pub fn record_population(&mut self, id: RevisionId, generation: u128, population: u128) {
        let Some(revision) = self.revisions.get_mut(&id) else { return };
        let (before, graph) = (revision.bytes(), &mut revision.graph);
        if let Err(place) = graph.binary_search_by_key(&generation, |point| point.0) {
            graph.insert(place, (generation, population));
        }
        if graph.len() > 2 * GRAPH_POINTS {
            thin(graph);
        }
        self.bytes = self.bytes - before + revision.bytes();
    }

    pub fn timeline(&self, path: &[RevisionId]) -> Timeline {
        let ends = path[1..].iter().map(|&next| self[next].generation).chain([u128::MAX]);
        let points = path
            .iter()
            .zip(ends)
            .flat_map(|(&id, end)| self[id].graph.iter().take_while(move |point| point.0 < end));
        let (mut graph, mut marks) = (
            Vec::from_iter(points.copied()),
            Vec::from_iter(path[1..].iter().map(|&id| self[id].generation)),
        );
        thin(&mut graph);
        marks.dedup();
        Timeline { span: [self[path[0]].generation, self[path[path.len() - 1]].reached], graph, marks }
    }

    pub fn retain_paths_to(&mut self, tips: impl Iterator<Item = RevisionId>) {
        let mut kept = FxHashSet::default();
        for tip in tips {
            let mut next = Some(tip);
            while let Some(id) = next.filter(|&id| kept.insert(id)) {
                next = self[id].parent;
            }
        }
        self.revisions.retain(|id, _| kept.contains(id));
        self.scenes.retain(|id, _| kept.contains(id));
        self.bytes = self.revisions.values().map(Revision::bytes).sum();
    }
}

/// Leaves points that are about evenly spaced, and the last.
fn thin(graph: &mut Vec<(u128, u128)>) {
    if let [(first, _), .., (last, _)] = graph[..] {
        graph.dedup_by(|later, earlier| {
            later.0 < last && later.0 - earlier.0 <= (last - first) / GRAPH_POINTS as u128
        });
    }
}
