//! Cells as an array, one element each: a PNG, or NumPy's `.npy`. Both are streamed row by row.

use std::io::{self, Write};

use crate::job::Progress;
use crate::life::{Cells, Rect, StateRun};

/// Live cells are white on black, and dying ones grey: the darker, the later their state of `states`.
pub fn write_png(
    cells: &impl Cells,
    states: u16,
    area: Rect,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, area.width() as u32, area.height() as u32);
    encoder.set_color(png::ColorType::Grayscale);
    // Prediction only adds values to a picture that has two.
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let grey = |state: u8| (255 * (states - u16::from(state))).div_ceil(states - 1) as u8;
    write_rows(cells, area, grey, &mut stream, progress)?;
    stream.finish()?;
    Ok(writer.finish()?)
}

/// An array of `uint8` states, of shape `(height, width)`.
pub fn write_npy(cells: &impl Cells, area: Rect, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    out.write_all(&npy_header(area.width(), area.height()))?;
    write_rows(cells, area, |state| state, out, progress)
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
    value: impl Fn(u8) -> u8,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let mut row = vec![0; area.width() as usize];
    let mut y = 0;
    let mut write_up_to = |end: u64, row: &mut [u8]| {
        while y < end {
            progress.report(y, area.height() as u64).map_err(io::Error::other)?;
            out.write_all(row)?;
            row.fill(0);
            y += 1;
        }
        io::Result::Ok(())
    };
    StateRun::try_for_each(cells, |StateRun { x, y, length, state }| {
        write_up_to(y.abs_diff(area.top), &mut row)?;
        row[(x - area.left) as usize..][..length].fill(value(state));
        io::Result::Ok(())
    })?;
    write_up_to(area.height() as u64, &mut row)
}
