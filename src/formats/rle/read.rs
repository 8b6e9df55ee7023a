//! Reads the cells that follow an RLE header.

use super::header::{Header, rule_of_comment};
use super::runs::{Dialect, RunReader};
use crate::formats::markup::is_prose;
use crate::formats::text::{Line, Lines};
use crate::formats::viewer_script::ScriptLines;
use crate::formats::{FilePattern, LineError, ReadError};
use crate::life::{Limits, StoredCells};

pub fn read(lines: &mut Lines, mut header: Header, limits: Limits) -> Result<FilePattern, ReadError> {
    let mut runs = RunReader::new(header.origin(), header.spec.rule.states(), Dialect::Rle, limits);
    let mut script_lines = ScriptLines::default();
    let mut last_line = 0;
    let mut after_gap = false;
    let (_, claimed_rows) = header.size;
    while let Some(line) = lines.next()? {
        let Line { number, text, fenced, .. } = line;
        if text.starts_with("#r") && rule_of_comment(text).is_some() {
            return Err(ReadError::AtLine(number, LineError::LateRule));
        } else if text.starts_with('#') {
            header.comments.read_line(text);
            continue;
        }
        if after_gap && runs.has_rows(claimed_rows) && is_prose(text) && !text.contains(['$', '!']) {
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        }
        after_gap = text.is_empty();
        runs.feed(text).map_err(|error| ReadError::AtLine(number, error))?;
        header.note_state(runs.highest_state, number);
        let is_first_line = last_line == 0;
        last_line = number;
        if runs.closed
            && let Some(comment) =
                text.split_once('!').and_then(|(_, rest)| script_lines.take(rest.trim_start()))
        {
            header.comments.read_line(&comment);
        }
        // A fence after the first line closes the block that the cells stand in.
        if (fenced && !is_first_line) || runs.closed {
            break;
        }
        lines.record_cell_bytes(runs.cells.bytes());
    }
    // Comments and a script may follow at once.
    while runs.closed
        && let Some(line) = lines
            .next()
            .or_else(|error| if matches!(error, ReadError::Binary) { Ok(None) } else { Err(error) })?
    {
        let comment = script_lines
            .take(line.text)
            .or_else(|| line.text.starts_with("#C ").then(|| line.text.to_owned()));
        let Some(comment) = comment else {
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        };
        header.comments.read_line(&comment);
    }
    runs.finish(claimed_rows).map_err(|error| ReadError::AtLine(last_line, error))?;
    Ok(FilePattern { frame: Some(header.frame()), ..header.into_pattern(StoredCells::Rows(runs.cells)) })
}
