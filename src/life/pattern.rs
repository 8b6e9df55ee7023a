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
        let Self { topology, generation, .. } = *self;
        Pattern { cells, rule: self.rule.clone(), topology, generation, metadata: self.metadata.clone() }
    }
}

impl<C: Cells> Pattern<C> {
    /// Under a rule with marks, the live cells alone, all in state 1.
    pub fn live_cells(&self) -> Option<Quadtree> {
        let markers = self.rule.markers()?;
        // The tree is no larger than the cells that it is made from.
        let limits = Limits { memory: u64::MAX, ..Limits::default() };
        let mut tree = Quadtree::from_cells(&self.cells, limits).ok()?;
        tree.map_states(&self.rule.states_under(&markers.base.into()), limits).ok()?;
        Some(tree)
    }
}

impl Pattern {
    /// Changes the rule, and returns how many cells it has no state for. Those are dropped.
    pub fn set_rule(&mut self, rule: Rule, limits: Limits) -> Result<u128, OutOfMemory> {
        let mut dropped = 0;
        let new_states = self.rule.states_under(&rule);
        let changes_states = (0..self.rule.states()).zip(new_states).any(|(old, new)| old != u16::from(new));
        if changes_states && self.cells.layers() > 1 {
            let mut tree = Quadtree::from_cells(&self.cells, limits)?;
            let before = tree.population();
            tree.map_states(&new_states, limits)?;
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
        Self { rule: pattern.rule.clone(), topology: pattern.topology }
    }
}

/// A pattern's name, author and comments, each a single line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Metadata {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// What any LifeViewer script among the comments counts from.
    pub script_origin: ScriptOrigin,
}

/// The cells and the generation that the numbers in a LifeViewer script count from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ScriptOrigin {
    /// The cell that labels count from.
    pub labels: [i64; 2],
    /// The cell that the camera counts from.
    pub view: [i64; 2],
    /// The generation that times count from.
    pub generation: u128,
}

impl ScriptOrigin {
    /// The origin in a file whose cells fill a rectangle. On a grid, labels count from its middle.
    pub fn in_file(cells: Rect, topology: Option<Topology>, generation: u128) -> Self {
        let middle = |first: i64, side: u128| first.saturating_add_unsigned((side / 2) as u64);
        Self {
            labels: if topology.is_some() { [0, 0] } else { [cells.left, cells.top] },
            view: [middle(cells.left, cells.width()), middle(cells.top, cells.height())],
            generation,
        }
    }

    /// This origin, after the cells have been moved.
    pub fn moved(self, by: [i128; 2]) -> Self {
        let moved = |cell: [i64; 2]| [0, 1].map(|axis| cell[axis].wrapping_add(by[axis] as i64));
        Self { labels: moved(self.labels), view: moved(self.view), ..self }
    }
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
