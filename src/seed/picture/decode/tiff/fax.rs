//! TIFFs in CCITT's codes. Of these the `tiff` crate has only group 4, in one order of bits.

use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::ImageFormat;
use tiff::tags::{CompressionMethod, Tag};

use super::super::error::PictureError;
use super::header::{Header, damaged, unsupported};

/// Its lowest bit says that rows may be coded by their difference from the row above.
const GROUP_3_OPTIONS: Tag = Tag::Unknown(292);

pub fn is_fax(header: &Header) -> bool {
    matches!(
        header.compression,
        CompressionMethod::Huffman | CompressionMethod::Fax3 | CompressionMethod::Fax4
    )
}

/// A byte for each pixel, which is 0 or 1.
pub fn read_samples(header: &Header) -> Result<Vec<u8>, PictureError> {
    if header.bits_per_sample != 1 || header.samples_per_pixel != 1 {
        return Err(unsupported("fax compression of more than one bit a pixel"));
    }
    let (chunk_width, chunk_height) = header.chunk_size;
    let mut samples = vec![0; header.pixel_count()];
    let mut ranges = header.chunk_ranges()?.into_iter();
    for band in samples.chunks_mut(header.width as usize * chunk_height.min(header.height) as usize) {
        let row_count = band.len() / header.width as usize;
        for left in (0..header.width as usize).step_by(chunk_width as usize) {
            let mut data = header.tags.file[ranges.next().ok_or(PictureError::Truncated)?].to_vec();
            if header.has_reversed_bits() {
                for byte in &mut data {
                    *byte = byte.reverse_bits();
                }
            }
            let rows = band.chunks_mut(header.width as usize);
            let mut painter = RowPainter { rows, left, chunk_width };
            hayro_ccitt::decode(&data, &mut painter, &settings(header, chunk_width, row_count as u32))
                .map_err(|cause| PictureError::damaged(ImageFormat::Tiff, cause))?;
            if painter.rows.next().is_some() {
                return Err(damaged("its fax data has too few rows"));
            }
        }
    }
    Ok(samples)
}

fn settings(header: &Header, columns: u32, rows: u32) -> DecodeSettings {
    let is_two_dimensional = header.tags.number(GROUP_3_OPTIONS).is_some_and(|options| options & 1 != 0);
    DecodeSettings {
        columns,
        rows,
        encoding: match header.compression {
            CompressionMethod::Fax4 => EncodingMode::Group4,
            CompressionMethod::Fax3 if is_two_dimensional => EncodingMode::Group3_2D,
            _ => EncodingMode::Group3_1D,
        },
        end_of_block: header.compression != CompressionMethod::Huffman,
        end_of_line: header.compression == CompressionMethod::Fax3,
        rows_are_byte_aligned: header.compression == CompressionMethod::Huffman,
        // A fax that came over a telephone line often has a few bad rows.
        strict: false,
        cancel: None,
    }
}

/// Fills in one strip or tile.
struct RowPainter<'a> {
    /// The whole rows of the picture that it has yet to cross.
    rows: std::slice::ChunksMut<'a, u8>,
    left: usize,
    chunk_width: u32,
}

impl hayro_ccitt::Decoder for RowPainter<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let Some(row) = self.rows.next() else { return };
        let row = &mut row[self.left..];
        let width = row.len().min(self.chunk_width as usize);
        for run in changes.chunks(2) {
            let end = run.get(1).map_or(width, |&end| width.min(end as usize));
            row[end.min(run[0] as usize)..end].fill(1);
        }
    }
}
