//! Pattern files in and out.

mod apgcode;
mod detect;
mod draft;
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

use std::io::BufRead;

pub use apgcode::is_apgcode;
pub use draft::{DRAFT_PREFIX, Draft, made_folder_of, replaceable};
pub use error::{Fault, ReadError};
pub use raster::npy_header;
pub use rle::write as write_rle;
pub use save::{Output, SaveError};
pub use staging::{Camera, Staging};
pub use still::{scene_chunk, scene_in};
pub use text::peek;

use crate::job::Progress;
use crate::life::{Pattern, Resources, Rule};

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
