//! Lists of live cells with no header: `1 0`, `1,0` or `(1, 0), (2, 1)`.

use super::fields::records;
use super::lif::CELL_BYTES;
use super::markup::is_comment;
use super::rle::Header;
use super::text::Lines;
use super::{FilePattern, ReadError, prose};
use crate::life::{CellSet, Limits, StoredCells};

/// The cells that a line lists, if it holds nothing else.
pub fn parse_line(line: &str) -> Option<Vec<(i64, i64)>> {
    let pairs = records(line).into_iter().map(|fields| match fields[..] {
        [x, y] => parse_coordinate(x).zip(parse_coordinate(y)),
        _ => None,
    });
    pairs.collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty())
}

fn parse_coordinate(field: &str) -> Option<i64> {
    // `1,000` is one number.
    let is_padded = field.len() > 1 && field.starts_with('0');
    field.parse().ok().filter(|_| !is_padded)
}

pub fn read(lines: &mut Lines, mut header: Header, limits: Limits) -> Result<FilePattern, ReadError> {
    let mut cells = Vec::new();
    while let Some(line) = lines.next()? {
        let at_line = |error| ReadError::AtLine(line.number, error);
        if let Some(pairs) = parse_line(line.text) {
            cells.extend(pairs);
            limits.check_usage(cells.len() as u64 * CELL_BYTES).map_err(|full| at_line(full.into()))?;
        } else if let Some(comment) = line.text.strip_prefix('!') {
            header.comments.read_labelled(comment);
        } else if is_comment(line.text) {
            header.read_comment(line.text, line.number).map_err(at_line)?;
        } else if !line.text.is_empty() {
            // Only a list that is too long to have been looked through ends here.
            prose::check_beside_list(line.text).map_err(at_line)?;
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        }
        lines.record_cell_bytes(size_of_val(&cells[..]) as u64);
    }
    Ok(header.into_pattern(StoredCells::Rows(CellSet::from_iter(cells))))
}
