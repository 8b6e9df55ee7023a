//! From a snapshot to the planes of a frame: 4:2:0 and BT.709, in the limited range.

use rusty_h264::YuvFrame;

use crate::paint::{RasterImage, Rgb, Rgba};

pub fn convert(image: &RasterImage, palette: Option<&[Rgb]>, frame: &mut YuvFrame) {
    match palette {
        Some(palette) => {
            let table = std::array::from_fn(|index| packed_yuv(*palette.get(index).unwrap_or(&[0; 3])));
            convert_indexed(&image.bytes, &table, frame);
        }
        None => convert_true_colour(image.bytes.as_chunks().0, frame),
    }
}

/// Three fields of 16 bits, so that pixels can be added up all at once.
#[inline]
fn packed_yuv(colour: Rgb) -> u64 {
    let [red, green, blue] = colour.map(i32::from);
    let field =
        |[r, g, b]: [i32; 3], zero: i32| (((r * red + g * green + b * blue + (1 << 15)) >> 16) + zero) as u64;
    field([11_966, 40_254, 4_064], 16)
        | field([-6_596, -22_188, 28_784], 128) << 16
        | field([28_784, -26_145, -2_639], 128) << 32
}

fn convert_indexed(pixels: &[u8], table: &[u64; 256], frame: &mut YuvFrame) {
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
            let [a, b, c, d] = [a, b, c, d].map(|&index| table[usize::from(index)]);
            let mean = (a + b + c + d + 0x0002_0002_0000) >> 2;
            *upper = [a as u8, b as u8];
            *lower = [c as u8, d as u8];
            *blue = (mean >> 16) as u8;
            *red = (mean >> 32) as u8;
        }
    }
}

/// The channels of a pixel, taken from it as one word. That form is vectorised.
#[inline]
fn channels(pixel: Rgba) -> [u16; 3] {
    let word = u32::from_le_bytes(pixel);
    [(word & 0xFF) as u16, (word >> 8 & 0xFF) as u16, (word >> 16 & 0xFF) as u16]
}

/// The weights have eight bits, so that every sum fits into sixteen.
fn convert_true_colour(pixels: &[Rgba], frame: &mut YuvFrame) {
    for (luma, &pixel) in frame.y.iter_mut().zip(pixels) {
        let [red, green, blue] = channels(pixel);
        *luma = ((47 * red + 157 * green + 16 * blue + (16 << 8) + 128) >> 8) as u8;
    }
    let width = frame.width;
    let mut means = vec![[0; 4]; width / 2];
    let chroma = frame.u.chunks_mut(width / 2).zip(frame.v.chunks_mut(width / 2));
    for (rows, (blue_row, red_row)) in pixels.chunks(2 * width).zip(chroma) {
        let (upper, lower) = rows.split_at(width);
        for ((mean, &[a, b]), &[c, d]) in means.iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0) {
            *mean = mean_of_four([a, b, c, d]);
        }
        for ((blue_difference, red_difference), &mean) in blue_row.iter_mut().zip(red_row).zip(&means) {
            const ZERO: u16 = (128 << 8) + 128;
            let [red, green, blue] = channels(mean);
            *blue_difference = ((ZERO + 112 * blue - 26 * red - 86 * green) >> 8) as u8;
            *red_difference = ((ZERO + 112 * red - 102 * green - 10 * blue) >> 8) as u8;
        }
    }
}

/// Adds two channels at a time, in the halves of a word.
#[inline]
fn mean_of_four(pixels: [Rgba; 4]) -> Rgba {
    const EVEN_BYTES: u32 = 0x00FF_00FF;
    let [a, b, c, d] = pixels.map(u32::from_le_bytes);
    let mean = |shift: u32| {
        let pair = |word: u32| word >> shift & EVEN_BYTES;
        (pair(a) + pair(b) + pair(c) + pair(d) + 0x0002_0002) >> 2 & EVEN_BYTES
    };
    (mean(0) | mean(8) << 8).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paint::opaque;

    #[test]
    fn true_colour_comes_out_within_one_level_of_a_palette() {
        let palette = Vec::from_iter(
            (0..216u8).map(|index| [index / 36, index / 6 % 6, index % 6].map(|level| 51 * level)),
        );
        for indices in [
            Vec::from_iter((0..432).map(|at| (at % 216) as u8)),
            (0..216).flat_map(|index| [index; 2]).collect(),
        ] {
            let colours = indices.iter().flat_map(|&index| opaque(palette[usize::from(index)])).collect();
            let [mut exact, mut quick] = [(); 2].map(|()| YuvFrame::black(2, 216));
            convert(&RasterImage { width: 2, height: 216, bytes: indices }, Some(&palette), &mut exact);
            convert(&RasterImage { width: 2, height: 216, bytes: colours }, None, &mut quick);
            for (exact, quick) in [(exact.y, quick.y), (exact.u, quick.u), (exact.v, quick.v)] {
                assert!(exact.iter().zip(&quick).all(|(a, b)| a.abs_diff(*b) <= 1));
            }
        }
    }
}
