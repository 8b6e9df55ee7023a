//! The tree of eras: every change that has been made, and the populations that were seen after it.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Patch;
use crate::job::Progress;
use crate::life::{Halt, Pattern, Resources, Rule, Universe};

/// About so many points are kept of an era's population, and given of a timeline's.
const POINTS: usize = 1024;
const POINT_BYTES: u64 = size_of::<(u128, u128)>() as u64;

pub type Id = u64;

/// A moment: a timeline, by its last era, and a generation. Every change up to that has been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub tip: Id,
    pub generation: u128,
}

/// What began an era.
#[derive(Clone)]
pub enum Cause {
    Whole(Arc<Pattern>),
    Patch(Arc<Patch>),
    Rule(Rule),
}

/// The universe of a pattern, at a generation.
pub fn revived(pattern: &Pattern, generation: u128, resources: Resources) -> Result<Universe, Halt> {
    Ok(Universe::new(
        &Pattern { generation, ..pattern.with_cells(&pattern.cells) },
        resources,
        &Progress::default(),
    )?
    .0)
}

impl Cause {
    pub fn apply(&self, universe: &mut Universe) -> Result<(), Halt> {
        match self {
            Self::Whole(pattern) => {
                *universe = revived(pattern, universe.generation(), universe.resources())?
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

pub struct Era {
    parent: Option<Id>,
    pub at: u128,
    pub cause: Cause,
    /// The last generation that it has been run to.
    reached: u128,
    /// Generations and their populations, in order.
    graph: Vec<(u128, u128)>,
}

impl Era {
    fn bytes(&self) -> u64 {
        2 * size_of::<Self>() as u64 + self.cause.bytes() + self.graph.len() as u64 * POINT_BYTES
    }
}

/// A timeline as it is drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chronicle {
    /// The first generation, and the last that has been reached.
    pub span: [u128; 2],
    /// Generations and their populations, in order.
    pub graph: Vec<(u128, u128)>,
    /// The generations at which something was changed.
    pub marks: Vec<u128>,
}

pub struct Log<S> {
    eras: FxHashMap<Id, Era>,
    /// By their first era.
    scenes: FxHashMap<Id, S>,
    made: Id,
    bytes: u64,
}

impl<S> Default for Log<S> {
    fn default() -> Self {
        Self { eras: FxHashMap::default(), scenes: FxHashMap::default(), made: 0, bytes: 0 }
    }
}

impl<S> Index<Id> for Log<S> {
    type Output = Era;

    fn index(&self, id: Id) -> &Era {
        &self.eras[&id]
    }
}

impl<S> Log<S> {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn has(&self, id: Id) -> bool {
        self.eras.contains_key(&id)
    }

    pub fn scene(&self, first: Id) -> &S {
        &self.scenes[&first]
    }

    pub fn start(&mut self, pattern: Arc<Pattern>, scene: S) -> Id {
        let id = self.add(None, pattern.generation, Cause::Whole(pattern));
        self.scenes.insert(id, scene);
        id
    }

    pub fn branch(&mut self, parent: Id, at: u128, cause: Cause) -> Id {
        self.add(Some(parent), at, cause)
    }

    /// Ids grow, so a path is in order.
    fn add(&mut self, parent: Option<Id>, at: u128, cause: Cause) -> Id {
        let era = Era { parent, at, cause, reached: at, graph: Vec::new() };
        (self.made, self.bytes) = (self.made + 1, self.bytes + era.bytes());
        self.eras.insert(self.made, era);
        self.made
    }

    pub fn path_to(&self, tip: Id) -> Vec<Id> {
        let mut path = Vec::from_iter(std::iter::successors(Some(tip), |&id| self[id].parent));
        path.reverse();
        path
    }

    /// The place on a path of the era that a generation belongs to.
    pub fn place_of(&self, path: &[Id], generation: u128) -> usize {
        path.partition_point(|&id| self[id].at <= generation).saturating_sub(1)
    }

    pub fn reach(&mut self, id: Id, generation: u128) {
        self.eras.entry(id).and_modify(|era| era.reached = era.reached.max(generation));
    }

    pub fn note(&mut self, id: Id, generation: u128, population: u128) {
        let Some(era) = self.eras.get_mut(&id) else { return };
        let (before, graph) = (era.bytes(), &mut era.graph);
        if let Err(place) = graph.binary_search_by_key(&generation, |point| point.0) {
            graph.insert(place, (generation, population));
        }
        if graph.len() > 2 * POINTS {
            thin(graph);
        }
        self.bytes = self.bytes - before + era.bytes();
    }

    pub fn timeline(&self, path: &[Id]) -> Chronicle {
        let ends = path[1..].iter().map(|&next| self[next].at).chain([u128::MAX]);
        let points = path
            .iter()
            .zip(ends)
            .flat_map(|(&id, end)| self[id].graph.iter().take_while(move |point| point.0 < end));
        let (mut graph, mut marks) =
            (Vec::from_iter(points.copied()), Vec::from_iter(path[1..].iter().map(|&id| self[id].at)));
        thin(&mut graph);
        marks.dedup();
        Chronicle { span: [self[path[0]].at, self[path[path.len() - 1]].reached], graph, marks }
    }

    pub fn keep_paths_to(&mut self, tips: impl Iterator<Item = Id>) {
        let mut kept = FxHashSet::default();
        for tip in tips {
            let mut next = Some(tip);
            while let Some(id) = next.filter(|&id| kept.insert(id)) {
                next = self[id].parent;
            }
        }
        self.eras.retain(|id, _| kept.contains(id));
        self.scenes.retain(|id, _| kept.contains(id));
        self.bytes = self.eras.values().map(Era::bytes).sum();
    }
}

/// Leaves points that are about evenly spaced, and the last.
fn thin(graph: &mut Vec<(u128, u128)>) {
    if let [(first, _), .., (last, _)] = graph[..] {
        graph.dedup_by(|later, earlier| {
            later.0 < last && later.0 - earlier.0 <= (last - first) / POINTS as u128
        });
    }
}
