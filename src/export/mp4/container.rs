//! The MP4 file. Frames are written as they come, and at the end they move back to make room for the index.
//!
//! The parameter sets are in the index alone, so they can name a level that is known only after the last frame.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::num::NonZeroU32;

use rusty_h264::NalUnitType;
use rusty_h264_common::nal::split_annex_b;
use shiguredo_mp4::TrackKind;
use shiguredo_mp4::boxes::{Avc1Box, SampleEntry, VisualSampleEntryFields};
use shiguredo_mp4::mux::{Mp4FileMuxer, Mp4FileMuxerOptions, MuxError, Sample};

use super::level::VideoFormat;
use super::parameter_sets::ParameterSets;
use crate::disk::File;
use crate::export::codec::{FileWriter, Sink};

/// The duration of every frame. The length of a tick follows from the frame rate.
const TICKS_PER_FRAME: u32 = 3000;
/// The index takes less than this, and four bytes for each frame and for each key frame.
const FIXED_INDEX_BYTES: usize = 1024;
/// So many bytes are moved at a time.
const MOVE_BLOCK_BYTES: u64 = 1 << 20;

pub struct Mp4Sink<'a> {
    out: FileWriter<'a>,
    format: VideoFormat,
    parameter_sets: ParameterSets,
    frame_bytes: Vec<u32>,
    /// The numbers of the key frames, in order.
    key_frames: Vec<u32>,
}

impl<'a> Mp4Sink<'a> {
    /// A sink for an empty file that can also be read.
    pub fn new(out: FileWriter<'a>, format: VideoFormat) -> Self {
        let parameter_sets = ParameterSets::default();
        Self { out, format, parameter_sets, frame_bytes: Vec::new(), key_frames: Vec::new() }
    }

    fn sample_entry(&self) -> Option<SampleEntry> {
        let [width, height] = self.format.size.map(|side| side as u16);
        let visual = VisualSampleEntryFields {
            data_reference_index: VisualSampleEntryFields::DEFAULT_DATA_REFERENCE_INDEX,
            width,
            height,
            horizresolution: VisualSampleEntryFields::DEFAULT_HORIZRESOLUTION,
            vertresolution: VisualSampleEntryFields::DEFAULT_VERTRESOLUTION,
            frame_count: VisualSampleEntryFields::DEFAULT_FRAME_COUNT,
            compressorname: VisualSampleEntryFields::NULL_COMPRESSORNAME,
            depth: VisualSampleEntryFields::DEFAULT_DEPTH,
        };
        let avcc_box = self.parameter_sets.to_box(self.format.level(&self.frame_bytes).idc)?;
        Some(SampleEntry::Avc1(Avc1Box { visual, avcc_box, unknown_boxes: Vec::new() }))
    }

    /// All that comes before the first frame.
    fn header(&self) -> Result<Vec<u8>, MuxError> {
        let mut muxer = Mp4FileMuxer::with_options(Mp4FileMuxerOptions {
            reserved_moov_box_size: FIXED_INDEX_BYTES + 4 * (self.frame_bytes.len() + self.key_frames.len()),
            ..Mp4FileMuxerOptions::default()
        })?;
        let mut header = muxer.initial_boxes_bytes().to_vec();
        let ticks_per_second = (self.format.fps * f64::from(TICKS_PER_FRAME)).round() as u32;
        let mut sample_entry = self.sample_entry();
        let mut data_offset = header.len() as u64;
        for (frame, &bytes) in (0..).zip(&self.frame_bytes) {
            muxer.append_sample(&Sample {
                track_kind: TrackKind::Video,
                sample_entry: sample_entry.take(),
                keyframe: self.key_frames.binary_search(&frame).is_ok(),
                timescale: NonZeroU32::new(ticks_per_second).unwrap_or(NonZeroU32::MIN),
                duration: TICKS_PER_FRAME,
                composition_time_offset: None,
                data_offset,
                data_size: bytes as usize,
            })?;
            data_offset += u64::from(bytes);
        }
        let boxes = muxer.finalize()?;
        if !boxes.is_faststart_enabled() {
            return Err(MuxError::Overflow);
        }
        for (offset, bytes) in boxes.offset_and_bytes_pairs() {
            header[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(header)
    }
}

impl Sink for Mp4Sink<'_> {
    /// A packet's NAL units follow start codes. In the file, each follows its length.
    fn write(&mut self, frame: u32, packet: &[u8]) -> io::Result<()> {
        let mut bytes = 0;
        let mut is_key_frame = false;
        for unit in split_annex_b(packet) {
            match unit.first().map(|header| NalUnitType::from_id(header & 31)) {
                Some(NalUnitType::Sps) => self.parameter_sets.sequence = unit.to_vec(),
                Some(NalUnitType::Pps) => self.parameter_sets.picture = unit.to_vec(),
                unit_type => {
                    let length = unit.len() as u32;
                    self.out.write_all(&length.to_be_bytes())?;
                    self.out.write_all(unit)?;
                    bytes += 4 + length;
                    is_key_frame |= unit_type == Some(NalUnitType::IdrSlice);
                }
            }
        }
        self.frame_bytes.push(bytes);
        if is_key_frame {
            self.key_frames.push(frame);
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()?;
        let header = self.header().map_err(io::Error::other)?;
        prepend(self.out.get_ref(), &header)
    }

    fn warnings(&self) -> Vec<String> {
        self.format.warnings(&self.frame_bytes)
    }
}

/// Puts bytes in front of a file's content, with no second copy of that, and leaves the position at the end.
fn prepend(mut file: &File, header: &[u8]) -> io::Result<()> {
    let mut block = Vec::new();
    let mut end = file.seek(SeekFrom::End(0))?;
    while end > 0 {
        let start = end.saturating_sub(MOVE_BLOCK_BYTES);
        block.resize((end - start) as usize, 0);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut block)?;
        file.seek(SeekFrom::Start(start + header.len() as u64))?;
        file.write_all(&block)?;
        end = start;
    }
    file.rewind()?;
    file.write_all(header)?;
    file.seek(SeekFrom::End(0)).map(drop)
}

#[cfg(test)]
mod tests {
    use rusty_h264::{Encoder, EncoderConfig, YuvFrame};

    use super::*;

    #[test]
    fn a_header_of_any_length_goes_in_front() {
        let block = MOVE_BLOCK_BYTES as usize;
        for (header_length, content_length) in
            [(5, 0), (700, 9), (700, 2 * block + 3), (block + 1, 2 * block)]
        {
            let header = vec![255; header_length];
            let content = Vec::from_iter((0..content_length).map(|at| (at % 251) as u8));
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&content).unwrap();
            prepend(&file, &header).unwrap();
            assert_eq!(file.stream_position().unwrap(), (header_length + content_length) as u64);
            let mut whole = Vec::new();
            file.rewind().unwrap();
            file.read_to_end(&mut whole).unwrap();
            assert!(whole == [header, content].concat());
        }
    }

    #[test]
    fn the_index_of_the_longest_video_fits_and_counts_past_4_gb() {
        let file = tempfile::tempfile().unwrap();
        let format = VideoFormat { size: [48, 48], fps: 240.0, reference_frames: 1 };
        let mut sink = Mp4Sink::new(FileWriter::new(&file), format);
        let mut encoder = Encoder::new(EncoderConfig::baseline(48, 48)).unwrap();
        sink.write(0, &encoder.encode(&YuvFrame::black(48, 48))).unwrap();
        sink.frame_bytes = vec![10_000; 1_000_000];
        sink.key_frames = (0..1_000_000).step_by(2).collect();
        let header = sink.header().unwrap();
        // A length of 1 says that the true one, of 64 bits, follows the name.
        assert!(header.ends_with(&[b"\0\0\0\x01mdat", &10_000_000_016_u64.to_be_bytes()[..]].concat()));
    }
}
