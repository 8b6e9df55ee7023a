//! H.264 in an MP4 file, as phones and browsers play it: 4:2:0, BT.709, and the index at the front.

use std::io::{self, Write};
use std::sync::Arc;

use muxide::api::{Muxer, MuxerBuilder, VideoCodec};
use rusty_h264::{EncoderConfig, NalUnit, NalUnitType, YuvFrame};
use rusty_h264_common::bit_writer::BitWriter;
use rusty_h264_common::nal::{emulation_unprevent, split_annex_b};

use super::codec::{Codec, FileWriter, Packet, Segment, Sink};
use crate::paint::{Rasteriser, Rgb};

/// At this quantiser, frames are about as true as those of x264 at `-crf 18`.
const QUANTISER: u8 = 27;
/// H.264's levels from 3.1 on, each with its most blocks of 16 x 16 in a frame and in a second.
const LEVELS: [(u8, usize, f64); 10] = [
    (31, 3_600, 108_000.0),
    (32, 5_120, 216_000.0),
    (41, 8_192, 245_760.0),
    (42, 8_704, 522_240.0),
    (50, 22_080, 589_824.0),
    (51, 36_864, 983_040.0),
    (52, 36_864, 2_073_600.0),
    (60, 139_264, 4_177_920.0),
    (61, 139_264, 8_355_840.0),
    (62, 139_264, 16_711_680.0),
];

fn level([width, height]: [usize; 2], fps: f64) -> u8 {
    let (across, down) = (width.div_ceil(16), height.div_ceil(16));
    let is_sufficient = |&&(_, frame, second): &&(u8, usize, f64)| {
        across * down <= frame
            && across.max(down).pow(2) <= 8 * frame
            && (across * down) as f64 * fps <= second
    };
    let &(level, ..) = LEVELS.iter().find(is_sufficient).unwrap_or(&LEVELS[LEVELS.len() - 1]);
    level
}

/// What the user should know about frames of this size.
pub fn size_warning([width, height]: [usize; 2]) -> Option<String> {
    (level([width, height], 1.0) > 52)
        .then(|| format!("many phones and browsers cannot play {width}x{height}; they stop at 4096x2304"))
}

pub struct Encoder {
    raster: Arc<Rasteriser>,
    fps: f64,
}

impl Encoder {
    pub fn new(raster: Arc<Rasteriser>, fps: f64) -> Self {
        Self { raster, fps }
    }

    fn config(&self) -> EncoderConfig {
        let [width, height] = self.raster.size();
        EncoderConfig {
            qp: QUANTISER,
            level_idc: level([width, height], self.fps),
            framerate: self.fps as f32,
            // A blinker is the same two frames ago.
            num_ref_frames: 2,
            // Looking ahead would hold frames back. The rest is made for photographs, and only costs time here.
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
        }
    }

    fn convert(&self, snapshot: &[u8], frame: &mut YuvFrame) {
        let image = self.raster.rasterise(snapshot);
        match self.raster.palette() {
            Some(palette) => {
                let table: [_; 256] =
                    std::array::from_fn(|index| yuv(*palette.get(index).unwrap_or(&[0; 3])));
                subsample(&image.bytes, frame, |&index| table[usize::from(index)]);
            }
            None => subsample(image.bytes.as_chunks::<3>().0, frame, |&colour| yuv(colour)),
        }
    }
}

/// BT.709 in the limited range, as three fields of 16 bits, so that pixels can be added up all at once.
#[inline]
fn yuv(colour: Rgb) -> u64 {
    let [red, green, blue] = colour.map(i32::from);
    let field =
        |[r, g, b]: [i32; 3], zero: i32| (((r * red + g * green + b * blue + (1 << 15)) >> 16) + zero) as u64;
    field([11_966, 40_254, 4_064], 16)
        | field([-6_596, -22_188, 28_784], 128) << 16
        | field([28_784, -26_145, -2_639], 128) << 32
}

fn subsample<P>(pixels: &[P], frame: &mut YuvFrame, yuv: impl Fn(&P) -> u64) {
    let width = frame.width;
    let chroma = frame.u.chunks_mut(width / 2).zip(frame.v.chunks_mut(width / 2));
    for ((pixels, luma), (blue, red)) in
        pixels.chunks(2 * width).zip(frame.y.chunks_mut(2 * width)).zip(chroma)
    {
        let (upper, lower) = pixels.split_at(width);
        let (upper_luma, lower_luma) = luma.split_at_mut(width);
        let squares = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
        let lumas = upper_luma.as_chunks_mut::<2>().0.iter_mut().zip(lower_luma.as_chunks_mut::<2>().0);
        for ((([a, b], [c, d]), (upper, lower)), (blue, red)) in
            squares.zip(lumas).zip(blue.iter_mut().zip(red))
        {
            let [a, b, c, d] = [yuv(a), yuv(b), yuv(c), yuv(d)];
            let mean = (a + b + c + d + 0x0002_0002_0000) >> 2;
            *upper = [a as u8, b as u8];
            *lower = [c as u8, d as u8];
            *blue = (mean >> 16) as u8;
            *red = (mean >> 32) as u8;
        }
    }
}

/// The encoder says nothing of colour, and players then guess differently. So the last flag of its sequence
/// parameters, which says that no more follow, is replaced.
fn add_colour_info(access_unit: &[u8]) -> Packet {
    let mut packet = Vec::with_capacity(access_unit.len() + 16);
    for unit in split_annex_b(access_unit) {
        if NalUnitType::from_id(unit[0] & 31) != NalUnitType::Sps {
            packet.extend([0, 0, 0, 1]);
            packet.extend(unit);
            continue;
        }
        let old = emulation_unprevent(&unit[1..]);
        let mut new = BitWriter::new();
        let bit = |at: usize| old[at / 8] << (at % 8) & 128 != 0;
        let stop = (0..old.len() * 8).rfind(|&at| bit(at)).unwrap_or(1);
        (0..stop - 1).for_each(|at| new.write_bit(bit(at)));
        // Usability information follows: no aspect ratio or overscan; an unspecified signal in the limited
        // range; BT.709's primaries, sRGB's curve and BT.709's matrix; and none of the six parts after those.
        [(0b100, 3), (1, 1), (5, 3), (0b01, 2), (1, 8), (13, 8), (1, 8), (0, 6)]
            .into_iter()
            .for_each(|(bits, count)| new.write_bits(bits, count));
        new.rbsp_trailing_bits();
        NalUnit::new(3, NalUnitType::Sps, new.into_bytes()).write_annex_b(&mut packet);
    }
    packet
}

impl Codec for Encoder {
    /// Each segment begins with a key frame, which costs more than the others.
    fn segment_length(&self) -> u64 {
        50
    }

    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let [width, height] = self.raster.size();
        let mut encoder = rusty_h264::Encoder::new(self.config()).map_err(io::Error::other)?;
        let mut frame = YuvFrame::black(width, height);
        for (snapshot, frames) in &segment.snapshots {
            self.convert(snapshot, &mut frame);
            for _ in 0..*frames {
                let packet = encoder.try_encode(&frame).map_err(io::Error::other)?;
                emit(if is_key_frame(&packet) { add_colour_info(&packet) } else { packet })?;
            }
        }
        Ok(())
    }

    fn container<'a>(&self, out: FileWriter<'a>, _: u32) -> io::Result<Box<dyn Sink + 'a>> {
        let [width, height] = self.raster.size().map(|side| side as u32);
        let muxer = MuxerBuilder::new(out)
            .video(VideoCodec::H264, width, height, self.fps)
            .with_fast_start(true)
            .build();
        Ok(Box::new(Mp4Sink { muxer: Some(muxer.map_err(io::Error::other)?), fps: self.fps }))
    }
}

/// A key frame begins with the sequence parameters.
fn is_key_frame(packet: &[u8]) -> bool {
    packet.get(4).is_some_and(|header| NalUnitType::from_id(header & 31) == NalUnitType::Sps)
}

struct Mp4Sink<'a> {
    muxer: Option<Muxer<FileWriter<'a>>>,
    fps: f64,
}

impl Sink for Mp4Sink<'_> {
    /// The index comes first, and cannot be made before the last frame.
    fn buffers_all_packets(&self) -> bool {
        true
    }

    fn write(&mut self, frame: u32, packet: &[u8]) -> io::Result<()> {
        let muxer = self.muxer.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        muxer.write_video(f64::from(frame) / self.fps, packet, is_key_frame(packet)).map_err(io::Error::other)
    }

    fn finish(&mut self) -> io::Result<()> {
        let mut muxer = self.muxer.take().ok_or(io::ErrorKind::BrokenPipe)?;
        muxer.finish_in_place().map_err(io::Error::other)?;
        muxer.into_writer().flush()
    }
}
