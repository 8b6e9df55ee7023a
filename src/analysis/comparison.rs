//! The same cells under other boundaries or rules, or with one cell flipped, run in step.

use std::fmt::Display;

use crate::job::Progress;
use crate::life::{
    Cells, Edges, EngineError, Limits, Metadata, Pattern, Rect, Rule, RuleSpec, Size, Topology, Universe,
};
use crate::names;
use crate::numbers::{pluralise, with_commas};
use crate::seed::{Scene, SceneError, dropped_states_warning};

/// The most universes beside the first.
pub const MAX_VARIATIONS: usize = 3;
/// Past so many samples of the populations, every second one is dropped.
const MAX_SAMPLES: usize = 2048;
/// The cell to flip is sought this far from the middle, among so many, and judged after so many generations.
const FLIP_RADIUS: i64 = 32;
const FLIP_GENERATIONS: u128 = 128;
const FLIP_TRIES: usize = 24;
/// The room, across and down, that cells from the plane are given on a grid.
const GRID_MARGIN: i64 = 64;

/// How a universe differs from the first.
#[derive(Clone, Debug, PartialEq)]
pub enum Variation {
    /// One cell is flipped: this one, or else one near the middle that makes a difference.
    Flip(Option<[i64; 2]>),
    /// Another boundary.
    Edges(Edges),
    /// Another rule.
    Rule(Rule),
}

impl Variation {
    /// Reads `flip`, `flip=X,Y`, a boundary's name or a rule.
    pub fn parse<E: Display>(
        text: &str,
        parse_rule: impl Fn(&str) -> Result<RuleSpec, E>,
    ) -> Result<Self, String> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("flip") {
            return Ok(Self::Flip(None));
        } else if let Some(cell) = text.strip_prefix("flip=") {
            let cell = cell
                .split_once(',')
                .and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
            return cell
                .map(|cell| Self::Flip(Some(cell)))
                .ok_or("expected a cell such as flip=3,-7".to_owned());
        } else if let Some(edges) = Edges::all_named().find(|edges| names::is_same(text, edges.name())) {
            return Ok(Self::Edges(edges));
        }
        match parse_rule(text) {
            Ok(RuleSpec { rule, topology: None }) => Ok(Self::Rule(rule)),
            Ok(_) => Err("leave out the rule's grid; a boundary is a variation of its own".to_owned()),
            Err(cause) => Err(format!("this is not flip or a boundary, and as a rule: {cause}")),
        }
    }
}

/// Why there can be no such comparison.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ComparisonError {
    #[error("a comparison has from 1 to {MAX_VARIATIONS} universes beside the first, not {0}")]
    Count(usize),
    #[error("the cell ({0}, {1}) is not on the grid")]
    OffGrid(i64, i64),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// One of the universes of a comparison.
pub struct Compared {
    /// Its cells.
    pub universe: Universe,
    /// What sets it apart.
    pub label: String,
    /// It is the first with a cell flipped, so where the two differ is worth showing.
    pub is_flipped: bool,
    /// At each of the comparison's sampled generations.
    pub populations: Vec<u128>,
}

/// Two to four universes at the same generation.
pub struct Comparison {
    /// The original first.
    pub universes: Vec<Compared>,
    /// The generations whose populations are known, in order. The last is the present.
    pub sampled: Vec<u128>,
    /// What the user should know.
    pub warnings: Vec<String>,
    /// The least generations between two samples, but for the last.
    sample_gap: u128,
}

impl Comparison {
    /// Copies a universe once as it is, and once for each variation. They share its memory cap.
    pub fn new(
        original: &Universe,
        variations: &[Variation],
        progress: &Progress,
    ) -> Result<Self, ComparisonError> {
        if !(1..=MAX_VARIATIONS).contains(&variations.len()) {
            return Err(ComparisonError::Count(variations.len()));
        }
        let limits =
            Limits { memory: original.limits().memory / (variations.len() as u64 + 1), ..original.limits() };
        let copy = || original.snapshot(Metadata::default());
        let mut warnings = Vec::new();
        let mut universes = Vec::new();
        let mut add = |scene: Scene, label: String, is_flipped: bool| {
            warnings.extend(scene.warnings.iter().map(|warning| format!("{label}: {warning}")));
            let populations = vec![scene.universe.reported_population()];
            universes.push(Compared { universe: scene.universe, label, is_flipped, populations });
        };
        add(
            Scene::from_pattern_in_place(copy(), limits, progress)?,
            original_label(original, variations),
            false,
        );
        let mut flipped = Vec::new();
        for variation in variations {
            match *variation {
                Variation::Flip(cell) => {
                    let [x, y] = cell.map_or_else(|| cell_that_matters(original, &flipped, progress), Ok)?;
                    flipped.push([x, y]);
                    let mut scene = Scene::from_pattern_in_place(copy(), limits, progress)?;
                    if !original.can_hold(x, y, 1) {
                        return Err(ComparisonError::OffGrid(x, y));
                    }
                    scene.universe.set_cell(x, y, (original.cell(x, y) == 0).into())?;
                    add(scene, format!("Cell ({x}, {y}) flipped"), true);
                }
                Variation::Edges(edges) => {
                    let topology = edges.grid_for(grid_size(original)?);
                    add(
                        Scene::from_pattern_in_place(Pattern { topology, ..copy() }, limits, progress)?,
                        edges_label(edges),
                        false,
                    );
                }
                Variation::Rule(ref rule) => {
                    let mut pattern = copy();
                    let dropped = pattern.set_rule(rule.clone(), limits).map_err(EngineError::from)?;
                    let mut scene = Scene::from_pattern_in_place(pattern, limits, progress)?;
                    scene.warnings.extend(dropped_states_warning(dropped));
                    add(scene, rule.name_or_label(), false);
                }
            }
        }
        Ok(Self { universes, sampled: vec![original.generation()], warnings, sample_gap: 1 })
    }

    /// The generation that they all show.
    pub fn generation(&self) -> u128 {
        self.universes[0].universe.generation()
    }

    /// A rectangle around every grid, and around the cells of a universe on the plane.
    pub fn extent(&self) -> Rect {
        let universes = || self.universes.iter().map(|compared| &compared.universe);
        let grids =
            universes().filter_map(|universe| Topology::finite_rect(universe.topology())).reduce(Rect::union);
        let cells = || universes().filter_map(Cells::bounds).reduce(Rect::union).unwrap_or(Rect::cell(0, 0));
        grids.unwrap_or_else(|| cells().expanded(GRID_MARGIN / 2))
    }

    /// Advances them all. After an error they may be out of step.
    pub fn advance(&mut self, generations: u128, progress: &Progress) -> Result<(), EngineError> {
        if generations == 0 {
            return Ok(());
        }
        for compared in &mut self.universes {
            compared.universe.run(generations, &progress.for_part())?;
        }
        if let [.., before, last] = self.sampled[..]
            && last - before < self.sample_gap
        {
            self.retain_samples(|index, count| index + 1 < count);
        }
        if self.sampled.len() >= MAX_SAMPLES {
            self.retain_samples(|index, _| index % 2 == 0);
            self.sample_gap = (self.generation() - self.sampled[0]) / self.sampled.len() as u128;
        }
        self.sampled.push(self.generation());
        for compared in &mut self.universes {
            compared.populations.push(compared.universe.reported_population());
        }
        Ok(())
    }

    /// `is_kept` is given a sample's index, and the number of samples.
    fn retain_samples(&mut self, is_kept: impl Fn(usize, usize) -> bool) {
        let populations = self.universes.iter_mut().map(|compared| &mut compared.populations);
        for list in populations.chain([&mut self.sampled]) {
            let count = list.len();
            *list = (0..count).filter(|&index| is_kept(index, count)).map(|index| list[index]).collect();
        }
    }

    /// Each universe's label and population, as a sentence.
    pub fn describe(&self) -> String {
        let parts = self.universes.iter().map(|compared| {
            format!("{}: {}", compared.label, pluralise(compared.universe.reported_population(), "cell"))
        });
        format!("Generation {}. {}", with_commas(self.generation()), Vec::from_iter(parts).join("; "))
    }
}

/// The size of a universe's grid, or on the plane of one around the origin that holds its cells.
fn grid_size(universe: &Universe) -> Result<Size, SceneError> {
    if let Some(grid) = universe.topology().filter(|&grid| Topology::finite_rect(Some(grid)).is_some()) {
        return Ok(grid.size());
    }
    let cells = universe.bounds().unwrap_or(Rect::cell(0, 0));
    let side = |first: i64, last: i64| {
        2 * u128::from(first.unsigned_abs().max(last.unsigned_abs())) + GRID_MARGIN as u128
    };
    Ok(Size::new(side(cells.left, cells.right), side(cells.top, cells.bottom))?)
}

fn edges_label(edges: Edges) -> String {
    format!("Boundary: {}", edges.name())
}

/// What the original has in place of each variation.
fn original_label(original: &Universe, variations: &[Variation]) -> String {
    let varies = |is_kind: fn(&Variation) -> bool| variations.iter().any(is_kind);
    let edges = Edges::from_topology(original.topology());
    match (
        varies(|other| matches!(other, Variation::Rule(_))),
        varies(|other| matches!(other, Variation::Edges(_))),
    ) {
        (true, true) => format!("{}, {}", original.rule().name_or_label(), edges.name()),
        (true, false) => original.rule().name_or_label(),
        (false, true) => edges_label(edges),
        (false, false) => "Original".to_owned(),
    }
}

/// Of some live cells near the middle, the one whose death changes the population most. That of most is soon forgotten.
fn cell_that_matters(
    original: &Universe,
    taken: &[[i64; 2]],
    progress: &Progress,
) -> Result<[i64; 2], EngineError> {
    let bounds = original.bounds().unwrap_or(Rect::cell(0, 0));
    let [middle_x, middle_y] = [bounds.left.midpoint(bounds.right), bounds.top.midpoint(bounds.bottom)];
    let near = Rect::cell(middle_x, middle_y).expanded(FLIP_RADIUS);
    let mut cells =
        Vec::from_iter(near.cells().filter(|&(x, y)| original.cell(x, y) != 0 && !taken.contains(&[x, y])));
    cells.sort_by_key(|&(x, y)| (x - middle_x).pow(2) + (y - middle_y).pow(2));
    // Nothing farther away can have a part in the trial.
    let part = original.copy_rect(near.expanded(2 * FLIP_GENERATIONS as i64));
    let population_without = |cell: Option<(i64, i64)>| {
        let pattern = original.as_pattern(Metadata::default()).with_cells(&part);
        let (mut universe, _) = Universe::new(&pattern, original.limits(), progress)?;
        if let Some((x, y)) = cell {
            universe.set_cell(x, y, 0)?;
        }
        universe.run(FLIP_GENERATIONS, progress)?;
        Ok::<_, EngineError>(universe.reported_population())
    };
    let unchanged = population_without(None)?;
    let mut best = (0, cells.first().copied().unwrap_or((middle_x, middle_y)));
    for &cell in cells.iter().take(FLIP_TRIES) {
        let difference = population_without(Some(cell))?.abs_diff(unchanged);
        if difference > best.0 {
            best = (difference, cell);
        }
    }
    let (_, (x, y)) = best;
    Ok([x, y])
}
