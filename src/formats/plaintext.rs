//! Plaintext (`.cells`): a character a cell, a line a row, and comments after `!`.

use std::io::{self, Read, Write};

use super::rle::Header;
use super::text::{Line, Lines, OwnedLine};
use super::{LineError, ParsedPattern, ReadError};
use crate::job::Progress;
use crate::life::{CellSet, Cells, Limits, Pattern, StateRun, StoredCells};

fn is_cell(c: char) -> bool {
    matches!(c, '.' | 'O' | 'o' | '*')
}

pub fn is_row(line: &str) -> bool {
    !line.is_empty() && line.chars().all(is_cell)
}

/// A line beside the rows that is mostly cells is a damaged row. Passed over as prose, it would leave another pattern.
fn check_is_prose(line: &str, number: u64) -> Result<(), ReadError> {
    match line.chars().find(|&c| !is_cell(c)) {
        Some(stray)
            if 2 * line.matches(is_cell).count() >= line.chars().count().max(3) && !line.starts_with('!') =>
        {
            Err(ReadError::AtLine(number, LineError::Character(stray)))
        }
        _ => Ok(()),
    }
}

/// The index of the pattern's first line. Among prose, a line of dots or stars is not yet a pattern: it takes
/// a comment or a fence before it, or another row next to it.
pub fn find(lines: &[OwnedLine]) -> Result<Option<usize>, ReadError> {
    let belongs = |line: &OwnedLine| line.text.is_empty() || line.text.starts_with('!') || is_row(&line.text);
    let mut first = 0;
    for block in lines.chunk_by(|a, b| belongs(a) && belongs(b)) {
        if let Some(row) = block.iter().position(|line| is_row(&line.text)) {
            let comment = block[..row].iter().position(|line| line.text.starts_with('!'));
            let lives = block.iter().any(|line| is_row(&line.text) && line.text.contains(|c| c != '.'));
            let stands_out = block.len() == lines.len()
                || block[..=row].iter().any(|line| line.fenced)
                || block.windows(2).any(|pair| pair.iter().all(|line| is_row(&line.text)));
            if comment.is_some() || lives && stands_out {
                if let (0, Some(before)) = (row, lines[..first].last()) {
                    check_is_prose(&before.text, before.number)?;
                }
                return Ok(Some(first + comment.unwrap_or(row)));
            }
        }
        first += block.len();
    }
    Ok(None)
}

pub fn read(lines: &mut Lines, mut header: Header, limits: Limits) -> Result<ParsedPattern, ReadError> {
    let mut cells = CellSet::default();
    let mut y = 0;
    let mut first_indent = None;
    let mut uneven = None;
    let mut has_dots = false;
    while let Some(Line { number, text, fenced, indent }) = lines.next()? {
        if let Some(comment) = text.strip_prefix('!') {
            header.comments.read_labelled(comment);
        } else if is_row(text) || text.is_empty() {
            has_dots |= text.contains('.');
            if !text.is_empty() {
                let expected_indent = *first_indent.get_or_insert(indent);
                if indent != expected_indent {
                    uneven.get_or_insert(number);
                }
            }
            for (x, chunk) in (0..).step_by(64).zip(text.as_bytes().chunks(64)) {
                let word = chunk.iter().rfold(0, |word, &byte| word << 1 | u64::from(byte != b'.'));
                if word != 0 {
                    cells.push_word(x, y, word);
                }
            }
            limits.check_usage(cells.bytes()).map_err(|full| ReadError::AtLine(number, full.into()))?;
            if fenced && y > 0 {
                break;
            }
            y += 1;
            lines.record_cell_bytes(cells.bytes());
        } else if !text.starts_with('#') {
            check_is_prose(text, number)?;
            let next = lines.next()?;
            if next.is_some_and(|next| is_row(next.text)) {
                return Err(ReadError::AtLine(number, LineError::ProseAmongRows));
            }
            break;
        }
    }
    match uneven.filter(|_| !has_dots) {
        Some(number) => Err(ReadError::AtLine(number, LineError::Spaces)),
        None => Ok(header.into_pattern(StoredCells::Rows(cells))),
    }
}

/// Writes the live cells from the corner of their bounding box.
pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let metadata = &pattern.metadata;
    for (label, texts) in [
        ("Name: ", metadata.name.as_slice()),
        ("Author: ", metadata.author.as_slice()),
        ("", &metadata.comments),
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
