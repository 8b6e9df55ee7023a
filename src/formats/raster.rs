//! Cells as an array, one element each: a PNG, or NumPy's `.npy`. Both are streamed row by row.

use std::io::{self, Write};

use crate::job::Progress;
use crate::life::{Cells, Rect, live_runs};

/// Live cells are white on black.
pub fn write_png(cells: &impl Cells, area: Rect, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, area.width() as u32, area.height() as u32);
    encoder.set_color(png::ColorType::Grayscale);
    // Prediction only adds values to a picture that has two.
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    write_rows(cells, area, 255, &mut stream, progress)?;
    stream.finish()?;
    Ok(writer.finish()?)
}

/// An array of `uint8` states, of shape `(height, width)`.
pub fn write_npy(cells: &impl Cells, area: Rect, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    out.write_all(&npy_header(area.width(), area.height()))?;
    write_rows(cells, area, 1, out, progress)
}

/// What comes before the bytes of such an array, in version 1.0 of the format.
pub fn npy_header(width: u128, height: u128) -> Vec<u8> {
    let shape = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    // Ten bytes of magic, version and length, and a header of 118, put the data at a multiple of 64.
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{shape:117}\n").as_bytes()].concat()
}

/// `area` holds all of `cells`.
fn write_rows(
    cells: &impl Cells,
    area: Rect,
    alive: u8,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let (mut row, mut y) = (vec![0; area.width() as usize], 0);
    let mut write_up_to = |end: u64, row: &mut [u8]| {
        while y < end {
            progress.report(y, area.height() as u64).map_err(io::Error::other)?;
            out.write_all(row)?;
            row.fill(0);
            y += 1;
        }
        io::Result::Ok(())
    };
    cells.try_for_each_span(|span| {
        write_up_to(span.y.abs_diff(area.top), &mut row)?;
        for run in live_runs(span.bits) {
            row[(span.x + run.start as i64 - area.left) as usize..][..run.len()].fill(alive);
        }
        io::Result::Ok(())
    })?;
    write_up_to(area.height() as u64, &mut row)
}
