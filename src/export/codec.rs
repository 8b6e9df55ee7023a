//! What each output format implements: a [`Codec`] encodes frames, and a [`Sink`] writes them.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use super::snapshot::Snapshot;
use crate::disk::File;

/// One frame, encoded.
pub type Packet = Vec<u8>;
/// The file that a container writes to.
pub type FileWriter<'a> = BufWriter<&'a File>;

/// Frames that follow each other, and can be encoded without any others.
pub struct Segment {
    /// The number of the first frame.
    pub first_frame: u32,
    /// The snapshot before them, if there is one.
    pub previous: Option<Arc<Snapshot>>,
    /// Each snapshot, with the number of frames that show it, which is not 0.
    pub snapshots: Vec<(Arc<Snapshot>, u32)>,
}

impl Segment {
    /// The segment of those snapshots that any frame shows, if there are any.
    pub fn new<'a>(
        first_frame: u32,
        previous: Option<Arc<Snapshot>>,
        snapshots: impl Iterator<Item = (&'a Arc<Snapshot>, u32)>,
    ) -> Option<Self> {
        let shown = snapshots.filter(|&(_, frames)| frames > 0);
        let snapshots = Vec::from_iter(shown.map(|(snapshot, frames)| (snapshot.clone(), frames)));
        (!snapshots.is_empty()).then_some(Self { first_frame, previous, snapshots })
    }
}

/// Turns snapshots into frames of some format.
pub trait Codec: Sync {
    /// The best number of snapshots for a segment.
    fn segment_length(&self) -> u64 {
        8
    }

    /// The size of a frame, if that is known beforehand.
    fn bytes_per_frame(&self) -> Option<usize> {
        None
    }

    /// Hands a packet for each frame to `emit`.
    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()>;

    /// The sink that makes one file of at most so many frames.
    fn container<'a>(&self, out: FileWriter<'a>, _frames: u32) -> io::Result<Box<dyn Sink + 'a>> {
        Ok(Box::new(ConcatSink { out, trailer: &[] }))
    }
}

/// Writes the packets out.
pub trait Sink: Send {
    /// Whether packets may come in any order.
    fn accepts_any_order(&self) -> bool {
        false
    }

    fn write(&mut self, frame: u32, packet: &[u8]) -> io::Result<()>;

    fn finish(&mut self) -> io::Result<()>;

    /// What the user should know about the finished file.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A file that is its packets, one after another, and then a trailer.
pub struct ConcatSink<'a> {
    pub out: FileWriter<'a>,
    pub trailer: &'static [u8],
}

impl Sink for ConcatSink<'_> {
    fn write(&mut self, _: u32, packet: &[u8]) -> io::Result<()> {
        self.out.write_all(packet)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.write_all(self.trailer)?;
        self.out.flush()
    }
}
