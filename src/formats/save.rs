//! Saves a pattern by its file's extension, so that a failure never damages what was there.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{lif, macrocell, plaintext, raster, rle};
use crate::disk::{AtomicFile, check_writable};
use crate::job::Progress;
use crate::life::{Cells, Metadata, Pattern, Rect, Rule, Topology};
use crate::numbers::with_commas;

/// Where a pattern is to go, and in which format.
#[derive(Clone, Debug)]
pub struct SaveTarget {
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: SaveFormat,
    zipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SaveFormat {
    Rle,
    Macrocell,
    Plaintext,
    Life106,
    Png,
    Npy,
}

const EXTENSIONS: [(&str, SaveFormat); 8] = [
    (".rle", SaveFormat::Rle),
    (".rle.gz", SaveFormat::Rle),
    (".mc", SaveFormat::Macrocell),
    (".mc.gz", SaveFormat::Macrocell),
    (".cells", SaveFormat::Plaintext),
    (".lif", SaveFormat::Life106),
    (".png", SaveFormat::Png),
    (".npy", SaveFormat::Npy),
];

/// The most cells in a picture or an array.
const MAX_RASTER_CELLS: u128 = 1 << 32;
/// The most cells on one side of a picture or an array.
const MAX_RASTER_SIDE: u128 = 1 << 24;
/// A quadtree of more blocks than this would take hours and terabytes as RLE.
const MAX_LISTED_BLOCKS: u128 = 1 << 27;

/// Why a pattern was not saved.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SaveError {
    #[error(
        "{}: the name must end in one of {}, which chooses the format",
        .0.display(), EXTENSIONS.map(|(extension, _)| extension).join(", ")
    )]
    Extension(PathBuf),
    #[error("{name} cannot be written: {cause}")]
    Io { name: String, cause: io::Error },
}

impl SaveTarget {
    /// The file at `path`; `-` is RLE on standard output.
    pub fn new(path: &Path) -> Result<Self, SaveError> {
        if path == Path::new("-") {
            return Ok(Self { path: None, format: SaveFormat::Rle, zipped: false });
        }
        let name = path.to_string_lossy().to_lowercase();
        let known = EXTENSIONS.into_iter().find(|(extension, _)| name.ends_with(extension));
        let (_, format) = known.ok_or_else(|| SaveError::Extension(path.to_owned()))?;
        Ok(Self { path: Some(path.to_owned()), format, zipped: name.ends_with(".gz") })
    }

    /// Whether the format holds everything of a scene.
    pub fn holds_scenes(&self) -> bool {
        matches!(self.format, SaveFormat::Rle | SaveFormat::Macrocell)
    }

    /// Whether the file holds a pattern, as against a picture or an array.
    pub fn holds_patterns(&self) -> bool {
        !matches!(self.format, SaveFormat::Png | SaveFormat::Npy)
    }

    /// Whether this is standard output.
    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    /// Finds out, before any long work, whether the file can be made.
    pub fn check_writable(&self, grid: Option<Topology>) -> Result<(), SaveError> {
        if let (SaveFormat::Png | SaveFormat::Npy, Some(grid)) = (self.format, Topology::finite_rect(grid)) {
            check_raster(grid).map_err(|cause| self.io_error(cause))?;
        }
        self.path.as_deref().map_or(Ok(()), check_writable).map_err(|cause| self.io_error(cause))
    }

    /// Writes the pattern, and returns what the user should know about the file.
    pub fn save(
        &self,
        pattern: &Pattern<impl Cells>,
        progress: &Progress,
    ) -> Result<Option<String>, SaveError> {
        let write = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 16, out);
            if self.zipped {
                let mut zipped = BufWriter::new(GzEncoder::new(&mut out, Compression::default()));
                self.encode(pattern, &mut zipped, progress)?;
                zipped.into_inner()?.finish()?;
            } else {
                self.encode(pattern, &mut out, progress)?;
            }
            out.flush()
        };
        let written = match &self.path {
            None => write(&mut io::stdout().lock()),
            Some(path) => AtomicFile::new(path)
                .and_then(|atomic_file| write(&mut atomic_file.file()).and_then(|()| atomic_file.finish())),
        };
        written.map_err(|cause| self.io_error(cause))?;
        Ok(self.loss_warning(pattern))
    }

    /// What a pattern format does not hold, or Golly does not open. A picture or an array promises neither.
    fn loss_warning(&self, pattern: &Pattern<impl Cells>) -> Option<String> {
        let name = match self.format {
            SaveFormat::Png | SaveFormat::Npy => return None,
            SaveFormat::Plaintext => "plaintext",
            SaveFormat::Life106 => "Life 1.06",
            SaveFormat::Rle | SaveFormat::Macrocell => {
                let boundary =
                    pattern.topology.map(Topology::boundary).filter(|boundary| !boundary.is_in_golly())?;
                return Some(format!(
                    "Golly has no {} boundary, so only Vivarium opens this file",
                    boundary.name()
                ));
            }
        };
        let is_plaintext = self.format == SaveFormat::Plaintext;
        let is_moved = || pattern.cells.bounds().is_some_and(|bounds| (bounds.left, bounds.top) != (0, 0));
        let further_states = match &pattern.rule {
            rule if rule.markers().is_some() => "the marks",
            Rule::States(_) => "cells in states above 1",
            _ => "cells in dying states",
        };
        let losses = [
            (pattern.rule != Rule::LIFE, format!("the rule {}", pattern.rule)),
            (pattern.rule.states() > 2, further_states.to_owned()),
            (pattern.topology.is_some(), "the grid".to_owned()),
            (is_plaintext && is_moved(), "the position".to_owned()),
            (pattern.generation > 0, "the generation".to_owned()),
            (
                !is_plaintext && pattern.metadata != Metadata::default(),
                "the name, author and comments".to_owned(),
            ),
        ];
        let lost = Vec::from_iter(losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)));
        (!lost.is_empty())
            .then(|| format!("{name} does not hold {}; save as .rle to keep everything", lost.join(", nor ")))
    }

    fn encode(
        &self,
        pattern: &Pattern<impl Cells>,
        out: &mut dyn Write,
        progress: &Progress,
    ) -> io::Result<()> {
        if matches!(self.format, SaveFormat::Plaintext | SaveFormat::Life106)
            && let Some(live) = pattern.live_cells()
        {
            return self.encode(&Pattern { rule: Rule::LIFE, ..pattern.with_cells(live) }, out, progress);
        }
        let cells = &pattern.cells;
        let bounds = || cells.bounds().unwrap_or(Rect::cell(0, 0));
        let area = || check_raster(Topology::rect_or_else(pattern.topology, bounds));
        match self.format {
            SaveFormat::Rle | SaveFormat::Life106
                if cells.as_quadtree().is_some_and(|tree| tree.block_count() > MAX_LISTED_BLOCKS) =>
            {
                Err(io::Error::other("the pattern has too many cells to list them; save it as .mc"))
            }
            SaveFormat::Rle => rle::write(pattern, out, progress),
            SaveFormat::Macrocell => macrocell::write(pattern, out, progress),
            SaveFormat::Plaintext => {
                check_raster(bounds()).and_then(|_| plaintext::write(pattern, out, progress))
            }
            SaveFormat::Life106 => lif::write(pattern, out, progress),
            SaveFormat::Png => raster::write_png(cells, pattern.rule.states(), area()?, out, progress),
            SaveFormat::Npy => raster::write_npy(cells, area()?, out, progress),
        }
    }

    fn io_error(&self, cause: io::Error) -> SaveError {
        let name = self.path.as_ref().map_or("standard output".to_owned(), |path| path.display().to_string());
        SaveError::Io { name, cause }
    }
}

fn check_raster(area: Rect) -> io::Result<Rect> {
    let width = area.width();
    let height = area.height();
    if width.max(height) <= MAX_RASTER_SIDE && width * height <= MAX_RASTER_CELLS {
        return Ok(area);
    }
    let [width, height, most, longest] = [width, height, MAX_RASTER_CELLS, MAX_RASTER_SIDE].map(with_commas);
    let limit = format!("the limit of {most} in all and {longest} a side");
    Err(io::Error::other(format!("{width} x {height} cells are past {limit}; save them as .rle or .mc")))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::life::reference::cell_set;

    #[test]
    fn a_save_that_stops_half_way_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let pattern = Pattern::from_cells(cell_set(&[(0, 0)]));
        let cancelled = Progress::default();
        cancelled.cancel();
        for (extension, _) in EXTENSIONS {
            let path = folder.path().join(format!("old{extension}"));
            fs::write(&path, "precious").unwrap();
            assert!(SaveTarget::new(&path).unwrap().save(&pattern, &cancelled).is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), EXTENSIONS.len());
    }
}
