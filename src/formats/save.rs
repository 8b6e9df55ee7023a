//! Saves a pattern by its file's extension, so that a failure never damages what was there.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{lif, macrocell, plaintext, raster, rle};
use crate::disk::Draft;
use crate::job::Progress;
use crate::life::{Cells, Credits, Pattern, Rect, Rule, Topology};
use crate::numbers::grouped;

/// Where a pattern is to go, and in which format.
#[derive(Clone, Debug)]
pub struct Output {
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: Format,
    zipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Rle,
    Macrocell,
    Plaintext,
    Life106,
    Png,
    Npy,
}

const EXTENSIONS: [(&str, Format); 8] = [
    (".rle", Format::Rle),
    (".rle.gz", Format::Rle),
    (".mc", Format::Macrocell),
    (".mc.gz", Format::Macrocell),
    (".cells", Format::Plaintext),
    (".lif", Format::Life106),
    (".png", Format::Png),
    (".npy", Format::Npy),
];

/// The most cells in a picture or an array, and the most on one side.
const LARGEST_RASTER: (u128, u128) = (1 << 32, 1 << 24);
/// A quadtree of more blocks than this would take hours and terabytes as RLE.
const MOST_LISTED_BLOCKS: u128 = 1 << 27;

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

impl Output {
    /// The file at `path`; `-` is RLE on standard output.
    pub fn new(path: &Path) -> Result<Self, SaveError> {
        if path == Path::new("-") {
            return Ok(Self { path: None, format: Format::Rle, zipped: false });
        }
        let name = path.to_string_lossy().to_lowercase();
        let known = EXTENSIONS.into_iter().find(|(extension, _)| name.ends_with(extension));
        let (_, format) = known.ok_or_else(|| SaveError::Extension(path.to_owned()))?;
        Ok(Self { path: Some(path.to_owned()), format, zipped: name.ends_with(".gz") })
    }

    /// Whether the format holds everything of a scene.
    pub fn holds_scenes(&self) -> bool {
        matches!(self.format, Format::Rle | Format::Macrocell)
    }

    /// Whether this is standard output.
    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    /// Finds out, before any long work, whether the file can be made.
    pub fn probe(&self, grid: Option<Topology>) -> Result<(), SaveError> {
        if let (Format::Png | Format::Npy, Some(grid)) = (self.format, Topology::finite(grid)) {
            check_raster(grid).map_err(|cause| self.failed(cause))?;
        }
        self.path
            .as_deref()
            .map_or(Ok(()), |path| Draft::new(path).map(drop))
            .map_err(|cause| self.failed(cause))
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
            Some(path) => {
                Draft::new(path).and_then(|draft| write(&mut draft.file()).and_then(|()| draft.finish()))
            }
        };
        written.map_err(|cause| self.failed(cause))?;
        Ok(self.caveat(pattern))
    }

    /// What a pattern format does not hold, or Golly does not open. A picture or an array promises neither.
    fn caveat(&self, pattern: &Pattern<impl Cells>) -> Option<String> {
        let name = match self.format {
            Format::Png | Format::Npy => return None,
            Format::Plaintext => "plaintext",
            Format::Life106 => "Life 1.06",
            Format::Rle | Format::Macrocell => {
                let ours =
                    pattern.topology.map(Topology::boundary).filter(|boundary| !boundary.is_in_golly())?;
                return Some(format!(
                    "Golly has no {} boundary, so only Vivarium opens this file",
                    ours.name()
                ));
            }
        };
        let is_plaintext = self.format == Format::Plaintext;
        let is_moved = || pattern.cells.bounds().is_some_and(|bounds| (bounds.left, bounds.top) != (0, 0));
        let losses = [
            (pattern.rule != Rule::LIFE, format!("the rule {}", pattern.rule)),
            (pattern.rule.states() > 2, "cells in dying states".to_owned()),
            (pattern.topology.is_some(), "the grid".to_owned()),
            (is_plaintext && is_moved(), "the position".to_owned()),
            (pattern.generation > 0, "the generation".to_owned()),
            (
                !is_plaintext && pattern.credits != Credits::default(),
                "the name, author and comments".to_owned(),
            ),
        ];
        let lost = Vec::from_iter(losses.into_iter().filter(|loss| loss.0).map(|loss| loss.1));
        (!lost.is_empty())
            .then(|| format!("{name} does not hold {}; save as .rle to keep everything", lost.join(", nor ")))
    }

    fn encode(
        &self,
        pattern: &Pattern<impl Cells>,
        out: &mut dyn Write,
        progress: &Progress,
    ) -> io::Result<()> {
        let cells = &pattern.cells;
        let bounds = || cells.bounds().unwrap_or(Rect::cell(0, 0));
        let area = || check_raster(Topology::extent(pattern.topology, bounds));
        match self.format {
            Format::Rle | Format::Life106
                if cells.quadtree().is_some_and(|tree| tree.blocks() > MOST_LISTED_BLOCKS) =>
            {
                Err(io::Error::other("the pattern has too many cells to list them; save it as .mc"))
            }
            Format::Rle => rle::write(pattern, out, progress),
            Format::Macrocell => macrocell::write(pattern, out, progress),
            Format::Plaintext => {
                check_raster(bounds()).and_then(|_| plaintext::write(pattern, out, progress))
            }
            Format::Life106 => lif::write(pattern, out, progress),
            Format::Png => raster::write_png(cells, pattern.rule.states(), area()?, out, progress),
            Format::Npy => raster::write_npy(cells, area()?, out, progress),
        }
    }

    fn failed(&self, cause: io::Error) -> SaveError {
        let name = self.path.as_ref().map_or("standard output".to_owned(), |path| path.display().to_string());
        SaveError::Io { name, cause }
    }
}

fn check_raster(area: Rect) -> io::Result<Rect> {
    let ((most, longest), width, height) = (LARGEST_RASTER, area.width(), area.height());
    if width.max(height) <= longest && width * height <= most {
        return Ok(area);
    }
    let [width, height, most, longest] = [width, height, most, longest].map(grouped);
    let limit = format!("the limit of {most} in all and {longest} a side");
    Err(io::Error::other(format!("{width} x {height} cells are past {limit}; save them as .rle or .mc")))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::life::plain::set_of;

    #[test]
    fn a_save_that_stops_half_way_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let pattern = Pattern::of(set_of(&[(0, 0)]));
        let cancelled = Progress::default();
        cancelled.cancel();
        for (extension, _) in EXTENSIONS {
            let path = folder.path().join(format!("old{extension}"));
            fs::write(&path, "precious").unwrap();
            assert!(Output::new(&path).unwrap().save(&pattern, &cancelled).is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), EXTENSIONS.len());
    }
}
