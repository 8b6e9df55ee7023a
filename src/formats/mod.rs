//! Pattern files in and out.

mod apgcode;
mod detect;
mod error;
mod lif;
mod macrocell;
mod markup;
mod mcell;
mod notes;
mod plaintext;
mod raster;
mod rle;
mod save;
mod staging;
mod still;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, BufRead, Write};

pub use apgcode::is_apgcode;
pub use error::{Fault, ReadError};
pub use raster::npy_header;
pub use rle::write as write_rle;
pub use save::{Output, SaveError};
pub use staging::{Camera, Sowing, Staging};
pub use still::{scene_chunk, scene_in};
pub use text::peek;

use crate::job::Progress;
use crate::life::{Cells, Pattern, Resources, Rule};

/// A scene that is a quadtree of more blocks than this is kept as that.
const LISTED_BLOCKS: u128 = 1 << 12;
const DROPPED_WALLS: &str =
    "cells in state 6, which kill their neighbours, were dropped: the pattern may run differently";

/// A pattern that has been read, how it is to be shown, and what the user should know about it.
#[derive(Debug)]
#[allow(missing_docs, reason = "described above")]
pub struct Reading {
    pub pattern: Pattern,
    pub staging: Option<Staging>,
    pub warnings: Vec<String>,
}

impl From<Pattern> for Reading {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, staging: None, warnings: Vec::new() }
    }
}

/// Reads a pattern in any encoding, gzipped or not, from among whatever text surrounds it.
pub fn read(input: impl BufRead, resources: Resources, progress: &Progress) -> Result<Reading, ReadError> {
    read_under(None, input, resources, progress)
}

/// Likewise, with a rule for a file that names none, or none that can be run.
pub fn read_under(
    rule: Option<Rule>,
    input: impl BufRead,
    resources: Resources,
    progress: &Progress,
) -> Result<Reading, ReadError> {
    let mut lines = text::Lines::new(input, resources.memory, progress)?;
    let mut reading = detect::read(&mut lines, rle::Header::under(rule), resources)?;
    reading.staging = Staging::take_from(&mut reading.pattern.credits)
        .map_err(|warning| reading.warnings.push(warning))
        .unwrap_or_default();
    lines.finish().map(|()| reading)
}

/// Whether macrocell suits a scene better than RLE.
pub fn is_vast(cells: &impl Cells) -> bool {
    cells.quadtree().is_some_and(|tree| tree.blocks() > LISTED_BLOCKS)
}

/// Writes a scene in the format that suits it.
pub fn write_scene(scene: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    if is_vast(&scene.cells) {
        macrocell::write(scene, out, progress)
    } else {
        rle::write(scene, out, progress)
    }
}
