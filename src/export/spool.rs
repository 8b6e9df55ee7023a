//! Packets that wait for their turn. A video in reverse makes all of them wait, so most go to a file.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::codec::Packet;
use crate::disk::{File, anonymous_file};

/// So many bytes wait in memory.
const MAX_MEMORY_BYTES: usize = 4 << 20;

enum StoredPacket {
    InMemory(Packet),
    OnDisk { start: u64, length: usize },
}

pub struct Spool<'a> {
    /// The video's own folder: the system's temporary one may be memory too.
    folder: &'a Path,
    /// It has no name, so nothing is ever left behind.
    file: Option<File>,
    waiting: BTreeMap<u32, StoredPacket>,
    memory_bytes: usize,
}

impl<'a> Spool<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, file: None, waiting: BTreeMap::new(), memory_bytes: 0 }
    }

    fn file(&mut self) -> io::Result<&File> {
        let file = self.file.take().map_or_else(|| anonymous_file(self.folder), Ok)?;
        Ok(self.file.insert(file))
    }

    pub fn put(&mut self, frame: u32, mut packet: Packet) -> io::Result<()> {
        let waiting = if self.memory_bytes + packet.len() <= MAX_MEMORY_BYTES {
            self.memory_bytes += packet.len();
            packet.shrink_to_fit();
            StoredPacket::InMemory(packet)
        } else {
            let start = self.file()?.seek(SeekFrom::End(0))?;
            self.file()?.write_all(&packet)?;
            StoredPacket::OnDisk { start, length: packet.len() }
        };
        self.waiting.insert(frame, waiting);
        Ok(())
    }

    pub fn take(&mut self, frame: u32) -> io::Result<Option<Packet>> {
        match self.waiting.remove(&frame) {
            None => Ok(None),
            Some(StoredPacket::InMemory(packet)) => {
                self.memory_bytes -= packet.len();
                Ok(Some(packet))
            }
            Some(StoredPacket::OnDisk { start, length }) => {
                let mut packet = vec![0; length];
                let mut file = self.file()?;
                file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut packet))?;
                Ok(Some(packet))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_come_back_from_memory_and_from_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let mut spool = Spool::new(folder.path());
        let packet = |frame: u32| vec![frame as u8; MAX_MEMORY_BYTES / 3 + frame as usize];
        (0..6).rev().for_each(|frame| spool.put(frame, packet(frame)).unwrap());
        assert!(spool.file.is_some());
        assert!((0..7).all(|frame| spool.take(frame).unwrap() == (frame < 6).then(|| packet(frame))));
        // Windows lists the file until it is closed.
        let is_empty = || folder.path().read_dir().unwrap().count() == 0;
        assert!(cfg!(windows) || is_empty());
        drop(spool);
        assert!(is_empty());
    }
}
