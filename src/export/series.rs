//! Numbered files, and frames that are just the states of their cells.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::Format;
use super::reels::{Codec, Packet, Reel, Sink};
use super::target::Numbering;
use crate::formats::{DRAFT_PREFIX, made_folder_of, npy_header, replaceable};

/// The files gather in a hidden folder, and are moved out only when all are there.
pub struct Series {
    folder: PathBuf,
    drafts: TempDir,
    numbering: Numbering,
    frames: u32,
    bytes: u64,
}

impl Series {
    pub fn new(path: &Path, numbering: &Numbering) -> io::Result<Self> {
        let folder = made_folder_of(path)?.to_owned();
        let drafts = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .tempdir_in(&folder)
            .map_err(|cause| io::Error::from(cause.kind()))?;
        Ok(Self { folder, drafts, numbering: numbering.clone(), frames: 0, bytes: 0 })
    }

    /// Finds out whether anything stands in the way of the files.
    pub fn check_names(&self, frames: u32) -> io::Result<()> {
        (0..frames).map(|frame| self.numbering.name(frame)).try_for_each(|name| {
            replaceable(&self.folder.join(&name))
                .map(drop)
                .map_err(|cause| io::Error::other(format!("{name}: {cause}")))
        })
    }

    /// A warning if a longer series was here before: whoever reads this one would run on into that.
    pub fn leftovers(&self, frames: u32) -> Option<String> {
        let next = self.folder.join(self.numbering.name(frames));
        next.exists().then(|| format!("{} and any after it are left from an earlier series", next.display()))
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Sink for Series {
    fn takes_any_order(&self) -> bool {
        true
    }

    fn write(&mut self, frame: u32, packet: &[u8]) -> io::Result<()> {
        (self.frames, self.bytes) = (self.frames + 1, self.bytes + packet.len() as u64);
        fs::write(self.drafts.path().join(self.numbering.name(frame)), packet)
    }

    fn finish(&mut self) -> io::Result<()> {
        let mut names = (0..self.frames).map(|frame| self.numbering.name(frame));
        names.try_for_each(|name| fs::rename(self.drafts.path().join(&name), self.folder.join(&name)))
    }
}

/// Refuses output that is larger than the room on its disk, where the system tells that.
#[cfg_attr(not(unix), allow(unused_variables, reason = "only Unix is asked"))]
pub fn check_room(path: &Path, needed: u128) -> io::Result<()> {
    #[cfg(unix)]
    if let Ok(disk) = rustix::fs::statvfs(made_folder_of(path)?) {
        let free = u128::from(disk.f_bavail) * u128::from(disk.f_frsize);
        // Some file systems report no size at all.
        if disk.f_blocks > 0 && needed > free {
            let [needed, free] = [needed, free].map(crate::numbers::memory);
            return Err(io::Error::other(format!("it takes {needed}, and the disk has room for {free}")));
        }
    }
    Ok(())
}

/// A byte a cell, row by row, after a header or none.
pub struct Numbers {
    header: Vec<u8>,
    cells: usize,
}

impl Numbers {
    pub fn new(format: Format, [width, height]: [usize; 2]) -> Self {
        let header =
            if format == Format::Npy { npy_header(width as u128, height as u128) } else { Vec::new() };
        Self { header, cells: width * height }
    }
}

impl Codec for Numbers {
    fn bytes_a_frame(&self) -> Option<usize> {
        Some(self.header.len() + self.cells)
    }

    fn encode(&self, reel: &Reel, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let mut frames =
            reel.shots.iter().flat_map(|(shot, frames)| std::iter::repeat_n(shot, *frames as usize));
        frames.try_for_each(|shot| emit([&self.header[..], shot].concat()))
    }
}
