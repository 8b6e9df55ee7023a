//! Plaintext (`.cells`): a character a cell, a line a row, and comments after `!`. It is read as any grid is.

use std::io::{self, Read, Write};

use crate::job::Progress;
use crate::life::{Cells, Pattern, StateRun};

pub fn is_cell(c: char) -> bool {
    matches!(c, '.' | 'O' | 'o' | '*')
}

pub fn is_row(line: &str) -> bool {
    !line.is_empty() && line.chars().all(is_cell)
}

/// Writes the live cells from the corner of their bounding box.
pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let metadata = &pattern.metadata;
    for (label, texts) in [
        ("Name: ", metadata.name.as_slice()),
        ("Author: ", metadata.author.as_slice()),
        ("", &super::comments::for_file(pattern)),
    ] {
        texts.iter().try_for_each(|text| writeln!(out, "!{label}{text}"))?;
    }
    let Some(bounds) = pattern.cells.bounds() else {
        // A dot alone would be prose.
        return progress.check().map_err(io::Error::other).and_then(|()| writeln!(out, "!\n."));
    };
    let (mut column, mut row) = (0, 0);
    let repeat = |byte: u8, count: u64, out: &mut dyn Write| io::copy(&mut io::repeat(byte).take(count), out);
    StateRun::try_for_each(&pattern.cells, |StateRun { x, y, length, state }| {
        let (x, y) = (x.abs_diff(bounds.left), y.abs_diff(bounds.top));
        while row < y {
            // Some programs pass over an empty line.
            out.write_all(if column == 0 { b".\n" } else { b"\n" })?;
            (column, row) = (0, row + 1);
        }
        repeat(b'.', x - column, out)?;
        column = x + repeat(if state == 1 { b'O' } else { b'.' }, length as u64, out)?;
        progress.report(y, bounds.height() as u64).map_err(io::Error::other)
    })?;
    writeln!(out)
}
