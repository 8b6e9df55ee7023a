//! Unpacks a TIFF's samples to a byte each, pixel by pixel, whatever they mean.
//!
//! The `tiff` crate refuses some colour models, but unpacks any number of grey channels. So it is given a copy
//! of the file whose tags call the samples grey.

use std::io::Cursor;

use image::{ImageError, ImageFormat};
use tiff::TiffError;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::{CompressionMethod, Tag};

use super::super::error::PictureError;
use super::fax;
use super::header::{ColourModel, Header, damaged, unsupported};

const BLACK_IS_ZERO: u32 = 1;

/// About the most memory that unpacking and colouring take at once.
pub fn memory_needed(header: &Header) -> u64 {
    let pixels = u64::from(header.width) * u64::from(unpacked_height(header));
    let samples = pixels.saturating_mul(header.samples_per_pixel as u64);
    let unpacked = samples.saturating_mul(header.bits_per_sample.into()) / 8;
    let is_plain =
        matches!(header.model, ColourModel::Rgb | ColourModel::BlackIsZero | ColourModel::WhiteIsZero)
            && header.samples_per_pixel == header.model.channels();
    let is_ready = is_plain && header.bits_per_sample == 8 && !header.is_planar;
    let converted = if is_ready { 0 } else { samples };
    let coloured = if is_plain { 0 } else { 4 * header.pixel_count() as u64 };
    (header.tags.file.len() as u64 + unpacked + coloured).saturating_add(converted)
}

/// Samples run from 0 to 255, but for a palette's indices.
pub fn read(header: &Header) -> Result<Vec<u8>, PictureError> {
    let mut samples = if fax::is_fax(header) {
        fax::read_samples(header)?
    } else if let Some(block) = chroma_block(header) {
        read_subsampled(header, block)?
    } else {
        read_whole(header)?
    };
    if header.bits_per_sample < 8 && header.model != ColourModel::Palette {
        let step = u8::MAX / ((1 << header.bits_per_sample) - 1);
        for sample in &mut samples {
            *sample *= step;
        }
    }
    Ok(samples)
}

fn read_whole(header: &Header) -> Result<Vec<u8>, PictureError> {
    let height = unpacked_height(header);
    let mut samples = unpack(header, &[(Tag::ImageLength, height)])?;
    if header.bits_per_sample < 8 {
        let row_samples = header.width as usize * if header.is_planar { 1 } else { header.samples_per_pixel };
        samples = split_bytes(&samples, header.bits_per_sample as usize, row_samples);
    }
    let plane_samples = header.width as usize * height as usize;
    if samples.len() != plane_samples * header.samples_per_pixel {
        return Err(damaged("its samples do not fill it"));
    }
    if header.is_planar {
        let planes = Vec::from_iter(samples.chunks(plane_samples));
        let pixels = 0..header.pixel_count();
        return Ok(pixels.flat_map(|pixel| planes.iter().map(move |plane| plane[pixel])).collect());
    }
    Ok(samples)
}

/// Tiled planes are unpacked with the padding below them: the `tiff` crate panics if it has to cut that off.
fn unpacked_height(header: &Header) -> u32 {
    let (_, chunk_height) = header.chunk_size;
    let has_tiled_planes = header.is_planar && header.tags.contains(Tag::TileOffsets);
    if has_tiled_planes { header.height.next_multiple_of(chunk_height) } else { header.height }
}

/// Decompresses the picture as grey, with further tags `changed`. Samples of under 8 bits stay packed.
fn unpack(header: &Header, changed: &[(Tag, u32)]) -> Result<Vec<u8>, PictureError> {
    let mut copy = header.tags.file.to_vec();
    if header.has_reversed_bits() {
        for range in header.chunk_ranges()? {
            for byte in &mut copy[range] {
                *byte = byte.reverse_bits();
            }
        }
    }
    header.tags.overwrite(&mut copy, Tag::PhotometricInterpretation, BLACK_IS_ZERO);
    for &(tag, value) in changed {
        header.tags.overwrite(&mut copy, tag, value);
    }

    let mut limits = tiff::decoder::Limits::default();
    limits.decoding_buffer_size = usize::try_from(memory_needed(header)).unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = usize::MAX;
    let mut decoder = Decoder::new(Cursor::new(copy.as_slice())).map_err(explain)?.with_limits(limits);
    let mut samples = DecodingResult::U8(Vec::new());
    decoder.read_image_to_buffer(&mut samples).map_err(explain)?;

    let from_fraction = |sample: f32| (sample * 255.0).round() as u8;
    Ok(match samples {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => {
            samples.iter().map(|&sample| ((u32::from(sample) + 128) / 257) as u8).collect()
        }
        DecodingResult::U32(samples) => samples.iter().map(|sample| (sample >> 24) as u8).collect(),
        DecodingResult::U64(samples) => samples.iter().map(|sample| (sample >> 56) as u8).collect(),
        DecodingResult::F16(samples) => samples.iter().map(|sample| from_fraction(sample.to_f32())).collect(),
        DecodingResult::F32(samples) => samples.iter().map(|&sample| from_fraction(sample)).collect(),
        DecodingResult::F64(samples) => samples.iter().map(|&sample| from_fraction(sample as f32)).collect(),
        _ => return Err(unsupported("signed samples")),
    })
}

fn explain(error: TiffError) -> PictureError {
    match error {
        TiffError::IoError(cause) => ImageError::IoError(cause).into(),
        TiffError::UnsupportedError(cause) => unsupported(format!("a rare layout ({cause})")),
        other => PictureError::damaged(ImageFormat::Tiff, other),
    }
}

/// Gives each sample of 1, 2 or 4 bits a byte. Each row of `packed` begins on a byte.
fn split_bytes(packed: &[u8], bits: usize, row_samples: usize) -> Vec<u8> {
    let rows = packed.chunks_exact((row_samples * bits).div_ceil(8));
    let mut samples = Vec::with_capacity(rows.len() * row_samples);
    for row in rows {
        let first_bits = (0..row_samples).map(|index| index * bits);
        samples.extend(first_bits.map(|bit| (row[bit / 8] << (bit % 8)) >> (8 - bits)));
    }
    samples
}

/// The width and height of the pixels that share their Cb and Cr, if several do. JPEG undoes that by itself.
fn chroma_block(header: &Header) -> Option<(u32, u32)> {
    let mut sides = header.tags.numbers(Tag::ChromaSubsampling).map(|side| side as u32);
    let block = (sides.next().unwrap_or(2), sides.next().unwrap_or(2));
    let is_stored = header.model == ColourModel::YCbCr && header.compression != CompressionMethod::ModernJPEG;
    (is_stored && block != (1, 1)).then_some(block)
}

/// Each block is stored as its Y samples, then a Cb and a Cr. A row of blocks is unpacked as one row of grey.
fn read_subsampled(header: &Header, (across, down): (u32, u32)) -> Result<Vec<u8>, PictureError> {
    let is_usual = [across, down].iter().all(|side| [1, 2, 4].contains(side))
        && header.bits_per_sample == 8
        && header.samples_per_pixel == 3
        && !header.is_planar
        && header.tags.number(Tag::Predictor).unwrap_or(1) == 1;
    if !is_usual {
        return Err(unsupported("a rare kind of subsampled YCbCr"));
    }
    let block_bytes = across * down + 2;
    let bytes_across = |pixels: u32| pixels.div_ceil(across) * block_bytes;
    let (chunk_width, chunk_height) = header.chunk_size;
    let changed = [
        (Tag::SamplesPerPixel, 1),
        (Tag::BitsPerSample, 8),
        (Tag::ImageWidth, bytes_across(header.width)),
        (Tag::ImageLength, header.height.div_ceil(down)),
        (Tag::RowsPerStrip, chunk_height.div_ceil(down)),
        (Tag::TileWidth, bytes_across(chunk_width)),
        (Tag::TileLength, chunk_height.div_ceil(down)),
    ];
    let blocks = unpack(header, &changed)?;

    let block_rows = Vec::from_iter(blocks.chunks_exact(bytes_across(header.width) as usize));
    let mut samples = Vec::with_capacity(3 * header.pixel_count());
    for y in 0..header.height {
        let row = block_rows.get((y / down) as usize).ok_or(PictureError::Truncated)?;
        for x in 0..header.width {
            let block = &row[(x / across * block_bytes) as usize..][..block_bytes as usize];
            let (lumas, chromas) = block.split_at(block.len() - 2);
            samples.push(lumas[(y % down * across + x % across) as usize]);
            samples.extend_from_slice(chromas);
        }
    }
    Ok(samples)
}
