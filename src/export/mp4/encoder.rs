//! The settings of the H.264 encoder, and the loop that feeds it.

use std::io;
use std::sync::Arc;

use rusty_h264::{EncoderConfig, YuvFrame};

use super::container::Mp4Sink;
use super::level::VideoFormat;
use crate::export::codec::{Codec, FileWriter, Packet, Segment, Sink};
use crate::paint::Rasteriser;

/// What the frames are like, which decides how they are best compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Square cells with hard edges, which stay in place and switch at once.
    Crisp,
    /// Cells that glow, fade or move by parts of a pixel, and photographs.
    #[allow(dead_code, reason = "no look is smooth yet")]
    Smooth,
}

pub struct Encoder {
    pub(super) raster: Arc<Rasteriser>,
    fps: f64,
    content: Content,
}

impl Encoder {
    pub fn new(raster: Arc<Rasteriser>, fps: f64, content: Content) -> Self {
        Self { raster, fps, content }
    }
}

/// The level is left as it comes: the container puts in the true one.
fn config([width, height]: [usize; 2], fps: f64, content: Content) -> EncoderConfig {
    let common = EncoderConfig {
        framerate: fps as f32,
        // Looking ahead would hold frames back. The rest costs more time than it is worth here.
        scenecut: 0,
        lookahead: 0,
        mbtree: false,
        aq_strength: 0.0,
        weightp: false,
        transform_8x8: false,
        cabac_rdoq: 0.0,
        cabac_rdoq_p: 0.0,
        me_wide: Some(false),
        ..EncoderConfig::new(width, height)
    };
    match content {
        Content::Crisp => EncoderConfig {
            // At this quantiser, frames are about as true as those of x264 at `-crf 18`.
            qp: 27,
            // A blinker is the same two frames ago.
            num_ref_frames: 2,
            ..common
        },
        Content::Smooth => common,
    }
}

impl Codec for Encoder {
    /// Each segment begins with a key frame, which costs more than the others.
    fn segment_length(&self) -> u64 {
        50
    }

    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let [width, height] = self.raster.size();
        let config = config([width, height], self.fps, self.content);
        let mut encoder = rusty_h264::Encoder::new(config).map_err(io::Error::other)?;
        let mut frame = YuvFrame::black(width, height);
        for (snapshot, frames) in &segment.snapshots {
            self.convert(snapshot, &mut frame);
            for _ in 0..*frames {
                emit(encoder.try_encode(&frame).map_err(io::Error::other)?)?;
            }
        }
        Ok(())
    }

    fn container<'a>(&self, out: FileWriter<'a>, _: u32) -> io::Result<Box<dyn Sink + 'a>> {
        let size = self.raster.size();
        let reference_frames = config(size, self.fps, self.content).num_ref_frames;
        Ok(Box::new(Mp4Sink::new(out, VideoFormat { size, fps: self.fps, reference_frames })))
    }
}
