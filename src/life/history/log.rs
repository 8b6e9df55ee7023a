//! The tree of revisions: every change that has been made, and the populations that were seen after it.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Patch;
use crate::job::Progress;
use crate::life::{EngineError, Limits, Pattern, Rule, Universe};

/// About so many points are kept of a revision's population, and given of a timeline's.
const GRAPH_POINTS: usize = 1024;
const POINT_BYTES: u64 = size_of::<(u128, u128)>() as u64;

/// Ids grow, so those of a path are in order.
pub type RevisionId = u64;

/// A moment of a timeline. Every change up to that generation has been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The timeline's last revision.
    pub tip: RevisionId,
    /// The generation.
    pub generation: u128,
}

/// What began a revision.
#[derive(Clone)]
pub enum Change {
    /// Other cells, with their grid and rule.
    Whole(Arc<Pattern>),
    /// An edit.
    Patch(Arc<Patch>),
    /// Another rule that [keeps cells in the same way](Rule::has_same_storage).
    Rule(Rule),
}

/// The universe of a pattern, at a generation.
pub fn restore_universe(
    pattern: &Pattern,
    generation: u128,
    limits: Limits,
) -> Result<Universe, EngineError> {
    let pattern = Pattern { generation, ..pattern.with_cells(&pattern.cells) };
    let (universe, _) = Universe::new(&pattern, limits, &Progress::default())?;
    Ok(universe)
}

impl Change {
    pub(super) fn apply(&self, universe: &mut Universe) -> Result<(), EngineError> {
        match self {
            Self::Whole(pattern) => {
                *universe = restore_universe(pattern, universe.generation(), universe.limits())?;
            }
            Self::Patch(patch) => patch.apply(universe)?,
            Self::Rule(rule) => {
                universe.set_rule(rule.clone())?;
            }
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Whole(pattern) => pattern.cells.bytes(),
            Self::Patch(patch) => patch.bytes(),
            Self::Rule(_) => 0,
        }
    }
}

/// A change, and the run that followed it.
#[derive(Clone)]
pub struct Revision {
    /// `None` for the first of a scene.
    pub parent: Option<RevisionId>,
    /// The first of its scene.
    pub root: RevisionId,
    /// When the change was made.
    pub generation: u128,
    /// The change.
    pub change: Change,
    /// The last generation that it has been run to.
    pub reached: u128,
    /// Generations and their populations, in order.
    pub graph: Vec<(u128, u128)>,
    /// In the first of a scene, the memory that the scene's documents hold.
    pub document_bytes: u64,
}

impl Revision {
    fn new(parent: Option<RevisionId>, generation: u128, change: Change) -> Self {
        Self {
            parent,
            root: 0,
            generation,
            change,
            reached: generation,
            graph: Vec::new(),
            document_bytes: 0,
        }
    }

    pub(super) fn content_bytes(&self) -> u64 {
        self.change.bytes() + self.document_bytes
    }

    /// The factor allows for the table's spare room, and for an undo step.
    fn bytes(&self) -> u64 {
        2 * size_of::<Self>() as u64 + self.content_bytes() + self.graph.len() as u64 * POINT_BYTES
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

#[derive(Default)]
pub struct Log {
    revisions: FxHashMap<RevisionId, Revision>,
    last_id: RevisionId,
    bytes: u64,
}

impl Index<RevisionId> for Log {
    type Output = Revision;

    fn index(&self, id: RevisionId) -> &Revision {
        &self.revisions[&id]
    }
}

impl Log {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn contains(&self, id: RevisionId) -> bool {
        self.revisions.contains_key(&id)
    }

    pub fn revisions(&self) -> impl Iterator<Item = (RevisionId, &Revision)> {
        self.revisions.iter().map(|(&id, revision)| (id, revision))
    }

    pub fn add_root(&mut self, pattern: Arc<Pattern>, document_bytes: u64) -> RevisionId {
        self.add(Revision {
            document_bytes,
            ..Revision::new(None, pattern.generation, Change::Whole(pattern))
        })
    }

    pub fn add_child(&mut self, parent: RevisionId, generation: u128, change: Change) -> RevisionId {
        self.add(Revision::new(Some(parent), generation, change))
    }

    /// Gives a revision the next id, and its parent's root.
    pub fn add(&mut self, mut revision: Revision) -> RevisionId {
        self.last_id += 1;
        revision.root = revision.parent.map_or(self.last_id, |parent| self[parent].root);
        self.bytes += revision.bytes();
        self.revisions.insert(self.last_id, revision);
        self.last_id
    }

    pub fn path_to(&self, tip: RevisionId) -> Vec<RevisionId> {
        let mut path: Vec<_> = std::iter::successors(Some(tip), |&id| self[id].parent).collect();
        path.reverse();
        path
    }

    /// The index on a path of the revision that a generation belongs to.
    pub fn index_on_path(&self, path: &[RevisionId], generation: u128) -> usize {
        path.partition_point(|&id| self[id].generation <= generation).saturating_sub(1)
    }

    pub fn mark_reached(&mut self, id: RevisionId, generation: u128) {
        if let Some(revision) = self.revisions.get_mut(&id) {
            revision.reached = revision.reached.max(generation);
        }
    }

    pub fn record_population(&mut self, id: RevisionId, generation: u128, population: u128) {
        let Some(revision) = self.revisions.get_mut(&id) else { return };
        self.bytes -= revision.bytes();
        if let Err(index) = revision.graph.binary_search_by_key(&generation, |&(generation, _)| generation) {
            revision.graph.insert(index, (generation, population));
        }
        if revision.graph.len() > 2 * GRAPH_POINTS {
            thin(&mut revision.graph);
        }
        self.bytes += revision.bytes();
    }

    pub fn timeline(&self, path: &[RevisionId]) -> Timeline {
        let mut marks: Vec<u128> = path[1..].iter().map(|&id| self[id].generation).collect();
        let mut graph = Vec::new();
        for (&id, &end) in path.iter().zip(marks.iter().chain(&[u128::MAX])) {
            graph.extend(self[id].graph.iter().take_while(|&&(generation, _)| generation < end));
        }
        thin(&mut graph);
        marks.dedup();
        Timeline { span: [self[path[0]].generation, self[path[path.len() - 1]].reached], graph, marks }
    }

    pub fn retain_paths_to(&mut self, tips: impl Iterator<Item = RevisionId>) {
        let mut kept = FxHashSet::default();
        for tip in tips {
            let mut next = Some(tip);
            while let Some(id) = next
                && !kept.contains(&id)
            {
                kept.insert(id);
                next = self[id].parent;
            }
        }
        self.revisions.retain(|id, _| kept.contains(id));
        self.bytes = self.revisions.values().map(Revision::bytes).sum();
    }
}

/// Leaves points that are about evenly spaced, and the last.
fn thin(graph: &mut Vec<(u128, u128)>) {
    if let [(first, _), .., (last, _)] = graph[..] {
        let spacing = (last - first) / GRAPH_POINTS as u128;
        graph.dedup_by(|(later, _), (earlier, _)| *later < last && *later - *earlier <= spacing);
    }
}
