//! From a snapshot to the planes of a frame: 4:2:0 and BT.709.

use rusty_h264::YuvFrame;

use super::encoder::Encoder;
use crate::export::snapshot::Snapshot;
use crate::paint::{Rgb, without_alpha};

impl Encoder {
    pub(super) fn convert(&self, snapshot: &Snapshot, frame: &mut YuvFrame) {
        let image = snapshot.to_image();
        match &self.format.palette {
            Some(palette) => {
                let table: [_; 256] =
                    std::array::from_fn(|index| yuv(*palette.get(index).unwrap_or(&[0; 3])));
                subsample(&image.bytes, frame, |&index| table[usize::from(index)]);
            }
            None => subsample(image.bytes.as_chunks().0, frame, |&colour| yuv(without_alpha(colour))),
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
