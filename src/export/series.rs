//! Numbered files, and frames that are just the states of their cells.

use std::io;
use std::path::{Path, PathBuf};

use super::codec::{Codec, Packet, Segment, Sink};
use super::target::Numbering;
use super::{ExportFormat, ExportTarget};
use crate::disk::{FileBatch, ensure_parent_folder, free_space};
use crate::formats::npy_header;

/// None of the files appears before all are there.
pub struct Series {
    folder: PathBuf,
    batch: FileBatch,
    numbering: Numbering,
    bytes: u64,
}

impl Series {
    pub fn new(target: &ExportTarget, numbering: &Numbering) -> io::Result<Self> {
        let folder = ensure_parent_folder(target.path())?.to_owned();
        Ok(Self {
            batch: FileBatch::new(&folder, &target.output_name())?,
            folder,
            numbering: numbering.clone(),
            bytes: 0,
        })
    }

    /// Finds out whether anything stands in the way of the files.
    pub fn check_names(&self, frames: u32) -> io::Result<()> {
        (0..frames).try_for_each(|frame| self.batch.check(&self.numbering.name(frame)))
    }

    /// A warning if a longer series was here before: whoever reads this one would run on into that.
    pub fn leftover_warning(&self, frames: u32) -> Option<String> {
        let next = self.folder.join(self.numbering.name(frames));
        next.exists().then(|| format!("{} and any after it are left from an earlier series", next.display()))
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Sink for Series {
    fn accepts_any_order(&self) -> bool {
        true
    }

    fn write(&mut self, frame: u32, packet: &[u8]) -> io::Result<()> {
        self.bytes += packet.len() as u64;
        self.batch.add(&self.numbering.name(frame), packet)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.batch.finish()
    }
}

/// Refuses output that is larger than the room for it, where that can be told.
pub fn check_free_space(path: &Path, needed: u128) -> io::Result<()> {
    let Some(free) = free_space(ensure_parent_folder(path)?).filter(|&free| needed > free) else {
        return Ok(());
    };
    let [needed, free] = [needed, free].map(crate::numbers::format_memory);
    let place = if crate::IN_BROWSER { "a page" } else { "the disk" };
    Err(io::Error::other(format!("it takes {needed}, and {place} has room for {free}")))
}

/// A byte a cell, row by row, after a header or none.
pub struct StateEncoder {
    header: Vec<u8>,
    cells: usize,
}

impl StateEncoder {
    pub fn new(format: ExportFormat, [width, height]: [usize; 2]) -> Self {
        let header =
            if format == ExportFormat::Npy { npy_header(width as u128, height as u128) } else { Vec::new() };
        Self { header, cells: width * height }
    }
}

impl Codec for StateEncoder {
    fn bytes_per_frame(&self) -> Option<usize> {
        Some(self.header.len() + self.cells)
    }

    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let mut frames = segment
            .snapshots
            .iter()
            .flat_map(|(snapshot, frames)| std::iter::repeat_n(snapshot, *frames as usize));
        frames.try_for_each(|snapshot| emit([&self.header[..], &snapshot.to_image().bytes].concat()))
    }
}
