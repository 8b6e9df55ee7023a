//! Reads the cells that follow an RLE header.

use super::Header;
use super::runs::{Dialect, Runs};
use crate::formats::markup::is_prose;
use crate::formats::text::{Line, Lines};
use crate::formats::{DROPPED_WALLS, Fault, ReadError, Reading};
use crate::life::{Resources, Shape};

pub fn read(lines: &mut Lines, mut header: Header, resources: Resources) -> Result<Reading, ReadError> {
    let (mut runs, mut last) = (Runs::new(header.origin(), header.spec, Dialect::Rle, resources), 0);
    let mut after_gap = false;
    while let Some(Line { number, text, fenced, .. }) = lines.next()? {
        if text.starts_with("#r ") {
            return Err(ReadError::AtLine(number, Fault::LateRule));
        } else if text.starts_with('#') {
            header.notes.take(text);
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
            lines.have_given(runs.cells.bytes());
        }
    }
    // Comments may follow at once. What else comes after the end is no concern.
    while runs.closed
        && let Some(line) = lines
            .next()
            .or_else(|error| if matches!(error, ReadError::NotAPattern) { Ok(None) } else { Err(error) })?
        && line.text.starts_with("#C ")
    {
        header.notes.take(line.text);
    }
    runs.finish(header.size.1).map_err(|fault| ReadError::AtLine(last, fault))?;
    let warnings = Vec::from_iter(runs.dropped_walls.then(|| DROPPED_WALLS.to_owned()));
    Ok(Reading { warnings, ..header.with_cells(Shape::Rows(runs.cells)) })
}
