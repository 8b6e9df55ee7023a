//! Reads the cells that follow an RLE header.

use super::Header;
use super::runs::{Dialect, RunReader};
use crate::formats::markup::is_prose;
use crate::formats::text::{Line, Lines};
use crate::formats::{DROPPED_WALLS_WARNING, LineError, ParsedPattern, ReadError};
use crate::life::{Limits, StoredCells};

pub fn read(lines: &mut Lines, mut header: Header, limits: Limits) -> Result<ParsedPattern, ReadError> {
    let (mut runs, mut last) = (RunReader::new(header.origin(), header.spec, Dialect::Rle, limits), 0);
    let mut after_gap = false;
    while let Some(Line { number, text, fenced, .. }) = lines.next()? {
        if text.starts_with("#r ") {
            return Err(ReadError::AtLine(number, LineError::LateRule));
        } else if text.starts_with('#') {
            header.comments.read_line(text);
        } else if std::mem::replace(&mut after_gap, text.is_empty())
            && runs.has_rows(header.size.1)
            && is_prose(text)
            && !text.contains(['$', '!'])
        {
            break;
        } else {
            runs.feed(text).map_err(|fault| ReadError::AtLine(number, fault))?;
            // A fence after the first line closes the block that the cells stand in.
            if std::mem::replace(&mut last, number) > 0 && fenced || runs.closed {
                break;
            }
            lines.record_cell_bytes(runs.cells.bytes());
        }
    }
    // Comments may follow at once. What else comes after the end is no concern.
    while runs.closed
        && let Some(line) = lines
            .next()
            .or_else(|error| if matches!(error, ReadError::Binary) { Ok(None) } else { Err(error) })?
        && line.text.starts_with("#C ")
    {
        header.comments.read_line(line.text);
    }
    runs.finish(header.size.1).map_err(|fault| ReadError::AtLine(last, fault))?;
    let warnings = Vec::from_iter(runs.dropped_walls.then(|| DROPPED_WALLS_WARNING.to_owned()));
    Ok(ParsedPattern { warnings, ..header.into_pattern(StoredCells::Rows(runs.cells)) })
}
