//! One frame as an SVG file.

use std::io;

use super::codec::{Codec, Packet, Segment};
use super::snapshot::Snapshot;

pub struct Encoder;

impl Codec for Encoder {
    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        segment.snapshots.iter().try_for_each(|(snapshot, _)| match &**snapshot {
            Snapshot::Composition(compositor, composition) => {
                emit(compositor.to_svg(composition).into_bytes())
            }
            _ => Err(io::Error::other("an SVG is made from a composition")),
        })
    }
}
