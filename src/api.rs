//! The library's public interface: a thin front on the engines, so that those stay free to change.

use std::fmt;
use std::path::Path;

use crate::formats::{ReadOptions, RuleFinder, SaveTarget, write_rle};
use crate::job::Progress;
use crate::life::{self, Cells, Limits, Metadata, Size};
use crate::seed::{Density, Scene, SceneOptions, Source};

/// Why something could not be done. Its text names the cause, and is meant for people.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<dyn std::error::Error + Send + Sync>);

fn wrap_error(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error(cause.into())
}

/// The smallest rectangle around the live cells. All four edges are within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub struct Bounds {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

/// Cells under a rule, on the infinite plane or a grid. x runs to the right and y down; a grid lies around the origin.
///
/// It chooses its algorithm by itself, and uses all cores and at most half the machine's memory, or 4 GB.
pub struct Universe {
    cells: life::Universe,
    metadata: Metadata,
    warnings: Vec<String>,
}

impl Universe {
    fn new(source: Source, options: &SceneOptions) -> Result<Self, Error> {
        let Scene { universe, metadata, warnings, .. } =
            Scene::new(source, options, Limits::default(), &Progress::default()).map_err(wrap_error)?;
        Ok(Self { cells: universe, metadata, warnings })
    }

    /// Reads a pattern in any format, the name of a built-in one, an apgcode or a link.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let source = Source::from_pasted_text(
            text,
            &RuleFinder::on_this_machine(&[]),
            Limits::default(),
            &Progress::default(),
        );
        Self::new(source.map_err(|cause| wrap_error(cause.with_name("the text")))?, &SceneOptions::default())
    }

    /// Opens a pattern file or a picture, as `vivarium run` does without options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let options = ReadOptions { rules: RuleFinder::on_this_machine(&[]), ..ReadOptions::default() };
        let source = Source::from_file(path.as_ref(), &options, Limits::default(), &Progress::default());
        Self::new(source.map_err(wrap_error)?, &SceneOptions::default())
    }

    /// Life on a torus of random cells, with a density from 0 to 1. The same arguments always give the same cells.
    pub fn soup(width: u32, height: u32, density: f64, seed: u64) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&density) {
            return Err(wrap_error("a density lies between 0 and 1"));
        }
        let size = Size::new(width.into(), height.into()).map_err(wrap_error)?;
        let density = Density::from_fraction(density);
        Self::new(
            Source::Soup,
            &SceneOptions { size: Some(size), density, seed: Some(seed), ..SceneOptions::default() },
        )
    }

    /// What was amiss in the text or the file, though it could be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Runs on. If memory or the coordinates run out, it stays at the last generation that it reached.
    pub fn advance(&mut self, generations: u128) -> Result<(), Error> {
        self.generation()
            .checked_add(generations)
            .ok_or(wrap_error("the last generation that can be counted is 2^128 - 1"))?;
        self.cells.run(generations, &Progress::default()).map_err(wrap_error)
    }

    /// The generation that the cells show.
    pub fn generation(&self) -> u128 {
        self.cells.generation()
    }

    /// The number of cells that are not in state 0. Under History, Super and Investigator, only the live ones.
    pub fn population(&self) -> u128 {
        self.cells.reported_population()
    }

    /// `None` if nothing lives.
    pub fn bounds(&self) -> Option<Bounds> {
        self.cells.reported_bounds().map(|life::Rect { left, top, right, bottom }| Bounds {
            left,
            top,
            right,
            bottom,
        })
    }

    /// A cell's state: 0 for dead, 1 for alive, and more for dying or whatever else the rule has. Outside a grid it is 0.
    pub fn cell(&self, x: i64, y: i64) -> u8 {
        self.cells.cell(x, y)
    }

    /// Sets a cell's state. It fails outside a grid, and for a state that the rule lacks.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) -> Result<(), Error> {
        if !self.cells.can_hold(x, y, state) {
            return Err(wrap_error(format!(
                "({x}, {y}) is outside the grid, or the rule has no state {state}"
            )));
        }
        self.cells.set_cell(x, y, state).map_err(wrap_error)
    }

    /// The cells as RLE, with position, generation, rule and grid. It fails for one that fills over 130 million cells.
    pub fn to_rle(&self) -> Result<String, Error> {
        if self.cells.block_count() > 1 << 17 {
            return Err(wrap_error("the pattern is too large for a string; save it as a file"));
        }
        let mut text = Vec::new();
        write_rle(&self.cells.as_pattern(self.metadata.clone()), &mut text, &Progress::default())
            .map_err(wrap_error)?;
        String::from_utf8(text).map_err(wrap_error)
    }

    /// Saves in the format of the path's extension, and returns a warning if that format loses anything. A failure
    /// leaves an earlier file as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Option<String>, Error> {
        let pattern = self.cells.as_pattern(self.metadata.clone());
        SaveTarget::new(path.as_ref())
            .and_then(|output| output.save(&pattern, &Progress::default()))
            .map_err(wrap_error)
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Universe");
        fields
            .field("generation", &self.generation())
            .field("population", &self.population())
            .finish_non_exhaustive()
    }
}
