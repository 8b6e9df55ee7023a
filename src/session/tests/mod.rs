//! The session by itself, without an `App`.

mod autosave;
mod browser_storage;
mod document;
mod feeding;
pub mod fixture;
mod restoring;
mod rules;
mod running;

use std::fs;
use std::path::{Path, PathBuf};

use fixture::*;

use super::*;
use crate::life::{Rect, Size};
use crate::seed::{Density, SceneOptions};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const BLOCK: [(i64, i64); 4] = [(-20, -15), (-19, -15), (-20, -14), (-19, -14)];

fn density(fraction: f64) -> SoupChange {
    SoupChange::Density(Density::from_fraction(fraction))
}

fn file(path: PathBuf) -> SceneSource {
    SceneSource::File { path, as_picture: false }
}

fn photograph() -> SceneSource {
    file(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/pictures/cat.jpg"))
}
