//! The settings of the H.264 encoder, and the loop that feeds it.

use std::io;

use rusty_h264::{EncoderConfig, YuvFrame};

use super::container::Mp4Sink;
use super::level::VideoFormat;
use super::yuv;
use crate::export::codec::{Codec, FileWriter, Packet, Segment, Sink};
use crate::paint::PixelFormat;

/// What the frames are like, which decides how they are best compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Square cells with hard edges, which stay in place and switch at once.
    Crisp,
    /// Cells that glow or fade, or a photograph, under a camera that stands still.
    Fading,
    /// The same under a camera that moves by parts of a pixel.
    Drifting,
}

pub struct Encoder {
    format: PixelFormat,
    fps: f64,
    content: Content,
}

impl Encoder {
    pub fn new(format: PixelFormat, fps: f64, content: Content) -> Self {
        Self { format, fps, content }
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
        Content::Fading | Content::Drifting => EncoderConfig {
            // At this quantiser, frames are about as true as those of x264 at `-crf 23`.
            qp: 26,
            // A key frame that is much finer than the frames before it shows as a pulse.
            i_qp_offset: -1,
            num_ref_frames: 1,
            // Motion by quarters of a pixel, found in one pass with the cheapest measure of difference.
            tune_subpel: content == Content::Drifting,
            tune_me_subpel_iter: false,
            tune_satd_q: 0.0,
            // More bits for the even parts of a photograph, where blocks would show.
            aq_strength: 1.0,
            // This would cost a search for the whole frame's motion.
            tune_lme_hi: None,
            ..common
        },
    }
}

impl Codec for Encoder {
    /// Each segment begins with a key frame, which costs more than the others.
    fn segment_length(&self) -> u64 {
        50
    }

    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let [width, height] = self.format.size;
        let config = config([width, height], self.fps, self.content);
        let mut encoder = rusty_h264::Encoder::new(config).map_err(io::Error::other)?;
        let mut frame = YuvFrame::black(width, height);
        for (snapshot, frames) in &segment.snapshots {
            yuv::convert(&snapshot.to_image(), self.format.palette.as_deref(), &mut frame);
            for _ in 0..*frames {
                emit(encoder.try_encode(&frame).map_err(io::Error::other)?)?;
            }
        }
        Ok(())
    }

    fn container<'a>(&self, out: FileWriter<'a>, _: u32) -> io::Result<Box<dyn Sink + 'a>> {
        let size = self.format.size;
        let reference_frames = config(size, self.fps, self.content).num_ref_frames;
        Ok(Box::new(Mp4Sink::new(out, VideoFormat { size, fps: self.fps, reference_frames })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 96;

    /// Round, soft cells that drift by a fifth of a pixel in each frame.
    fn drifting_cells(index: usize) -> YuvFrame {
        let wave = |pixel: usize| ((pixel as f64 + 0.2 * index as f64) * 0.7).sin();
        let mut frame = YuvFrame::black(SIDE, SIDE);
        for (at, luma) in frame.y.iter_mut().enumerate() {
            *luma = (128.0 + 90.0 * wave(at % SIDE) * wave(at / SIDE)) as u8;
        }
        frame
    }

    /// The bytes of the encoded frames, and the squared error of the decoded ones.
    fn bytes_and_error(frames: &[YuvFrame], content: Content) -> (usize, u64) {
        let mut encoder = rusty_h264::Encoder::new(config([SIDE; 2], 30.0, content)).unwrap();
        let packets = Vec::from_iter(frames.iter().map(|frame| encoder.encode(frame)));
        assert!(packets.iter().all(|packet| !packet.is_empty()), "a frame was held back");
        let stream = packets.concat();
        let decoded = rusty_h264::Decoder::new().decode_stream(&stream).unwrap();
        assert_eq!(decoded.len(), frames.len());
        let pixels = frames.iter().zip(&decoded).flat_map(|(frame, decoded)| frame.y.iter().zip(&decoded.y));
        (stream.len(), pixels.map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum())
    }

    #[test]
    fn slow_motion_is_smaller_and_truer_as_drifting_content() {
        let frames = Vec::from_iter((0..12).map(drifting_cells));
        let (crisp_bytes, crisp_error) = bytes_and_error(&frames, Content::Crisp);
        let (smooth_bytes, smooth_error) = bytes_and_error(&frames, Content::Drifting);
        assert!(smooth_bytes < crisp_bytes, "{smooth_bytes} against {crisp_bytes}");
        assert!(smooth_error < crisp_error, "{smooth_error} against {crisp_error}");
    }
}
