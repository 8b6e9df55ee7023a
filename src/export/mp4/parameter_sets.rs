//! What a decoder must know before the first frame: H.264's sequence and picture parameter sets.

use rusty_h264::{NalUnit, NalUnitType};
use rusty_h264_common::bit_writer::BitWriter;
use rusty_h264_common::nal::{emulation_unprevent, split_annex_b};
use shiguredo_mp4::Uint;
use shiguredo_mp4::boxes::AvccBox;

/// Places in a sequence parameter set, counted from its NAL header.
const PROFILE_BYTE: usize = 1;
const CONSTRAINTS_BYTE: usize = 2;
const LEVEL_BYTE: usize = 3;

/// Two NAL units as the encoder wrote them, without start codes.
#[derive(Default)]
pub struct ParameterSets {
    pub sequence: Vec<u8>,
    pub picture: Vec<u8>,
}

impl ParameterSets {
    /// The sets as the index holds them, with the video's level and colours. `None` if the encoder has written none.
    pub fn to_box(&self, level_idc: u8) -> Option<AvccBox> {
        let mut sequence = add_colour_info(&self.sequence)?;
        *sequence.get_mut(LEVEL_BYTE)? = level_idc;
        Some(AvccBox {
            avc_profile_indication: sequence[PROFILE_BYTE],
            profile_compatibility: sequence[CONSTRAINTS_BYTE],
            avc_level_indication: level_idc,
            length_size_minus_one: Uint::new(3),
            sps_list: vec![sequence],
            pps_list: vec![self.picture.clone()],
            // 1 stands for 4:2:0.
            chroma_format: Some(Uint::new(1)),
            bit_depth_luma_minus8: Some(Uint::new(0)),
            bit_depth_chroma_minus8: Some(Uint::new(0)),
            sps_ext_list: Vec::new(),
        })
    }
}

/// The encoder says nothing of colour, and players then guess differently. So the last flag of its sequence
/// parameters, which says that no more follow, is replaced.
fn add_colour_info(sequence: &[u8]) -> Option<Vec<u8>> {
    let old = emulation_unprevent(sequence.get(1..)?);
    let bit = |at: usize| old[at / 8] << (at % 8) & 128 != 0;
    let stop_bit = (1..old.len() * 8).rfind(|&at| bit(at))?;
    let mut new = BitWriter::new();
    for at in 0..stop_bit - 1 {
        new.write_bit(bit(at));
    }
    // Usability information follows: no aspect ratio or overscan; an unspecified signal in the limited
    // range; BT.709's primaries, sRGB's curve and BT.709's matrix; and none of the six parts after those.
    for (bits, count) in [(0b100, 3), (1, 1), (5, 3), (0b01, 2), (1, 8), (13, 8), (1, 8), (0, 6)] {
        new.write_bits(bits, count);
    }
    new.rbsp_trailing_bits();
    let mut annex_b = Vec::new();
    NalUnit::new(3, NalUnitType::Sps, new.into_bytes()).write_annex_b(&mut annex_b);
    split_annex_b(&annex_b).first().map(|unit| unit.to_vec())
}
