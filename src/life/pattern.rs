//! What a pattern file holds.

use super::{CellSet, Cells, Limits, OutOfMemory, Quadtree, Rect, Rule, RuleSpec, Span, Topology};

/// Cells, with all that a file says about them.
#[derive(Debug, Default)]
pub struct Pattern<C = StoredCells> {
    /// The live cells, where they lie.
    pub cells: C,
    /// The rule that they run under.
    pub rule: Rule,
    /// The grid; `None` for the infinite plane.
    pub topology: Option<Topology>,
    /// The generation that the cells show.
    pub generation: u128,
    /// The words that come with them.
    pub metadata: Metadata,
}

impl<C> Pattern<C> {
    /// Life on the plane, at generation 0.
    pub fn from_cells(cells: C) -> Self {
        Pattern::<()>::default().with_cells(cells)
    }

    /// All of this but the cells.
    pub fn with_cells<D>(&self, cells: D) -> Pattern<D> {
        let Self { rule, topology, generation, .. } = *self;
        Pattern { cells, rule, topology, generation, metadata: self.metadata.clone() }
    }
}

impl Pattern {
    /// Changes the rule, and returns how many dying cells it has no state for. Those are dropped.
    pub fn set_rule(&mut self, rule: Rule, limits: Limits) -> Result<u128, OutOfMemory> {
        let mut dropped = 0;
        if rule.states() < self.rule.states() && self.cells.layers() > 1 {
            let mut tree = Quadtree::from_cells(&self.cells, limits)?;
            let before = tree.population();
            tree.keep_states_below(rule.states());
            dropped = before - tree.population();
            self.cells = StoredCells::Tree(tree);
        }
        self.rule = rule;
        Ok(dropped)
    }
}

impl RuleSpec {
    /// A pattern's rule and grid.
    pub fn from_pattern<C>(pattern: &Pattern<C>) -> Self {
        Self { rule: pattern.rule, topology: pattern.topology, has_marker_states: false }
    }
}

/// A pattern's name, author and comments, each a single line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Metadata {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

/// Cells that are kept in memory, in the form that they came in.
#[derive(Debug)]
pub enum StoredCells {
    /// Row by row.
    Rows(CellSet),
    /// As a quadtree, which may hold far more cells than could be listed.
    Tree(Quadtree),
}

impl StoredCells {
    /// Moves the cells, which stay within the range of coordinates.
    pub fn shift(&mut self, by: [i128; 2], limits: Limits) -> Result<(), OutOfMemory> {
        match self {
            Self::Rows(rows) => rows.shift(by),
            Self::Tree(tree) => tree.shift(by, limits)?,
        }
        Ok(())
    }

    /// The same cells, in the same form.
    pub fn duplicate(&self) -> Self {
        match self {
            Self::Rows(rows) => Self::Rows(rows.clone()),
            Self::Tree(tree) => Self::Tree(tree.duplicate()),
        }
    }

    /// The memory that the cells take.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Rows(rows) => rows.bytes(),
            Self::Tree(tree) => tree.bytes(),
        }
    }
}

impl Default for StoredCells {
    fn default() -> Self {
        Self::Rows(CellSet::default())
    }
}

impl Cells for StoredCells {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        match self {
            Self::Rows(rows) => rows.layers(),
            Self::Tree(tree) => tree.layers(),
        }
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Rows(rows) => rows.try_for_each_span_in(layer, visit),
            Self::Tree(tree) => tree.try_for_each_span_in(layer, visit),
        }
    }

    fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Rows(rows) => rows.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    fn block_count(&self) -> u128 {
        match self {
            Self::Rows(rows) => rows.block_count(),
            Self::Tree(tree) => tree.block_count(),
        }
    }

    fn as_quadtree(&self) -> Option<&Quadtree> {
        if let Self::Tree(tree) = self { Some(tree) } else { None }
    }
}
