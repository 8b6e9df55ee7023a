//! Grids: a sign a cell and a line a row. Plaintext (`.cells`) is the grid of `.` and `O`.

use super::markup::is_comment;
use super::rle::Header;
use super::signs::{BLANK, Row, Signs, parse_rows};
use super::text::Lines;
use super::{FilePattern, LineError, ReadError, plaintext, prose};
use crate::life::{CellSet, Limits, StoredCells};

struct Reader<'a> {
    signs: &'a Signs,
    dead: Option<char>,
    cells: CellSet,
    y: i64,
    /// Those of the first row.
    indent: Option<usize>,
    width: Option<usize>,
}

/// Reads the comments and rows of a grid that is known to be in these `signs`.
pub fn read(
    lines: &mut Lines,
    mut header: Header,
    signs: &Signs,
    limits: Limits,
) -> Result<FilePattern, ReadError> {
    let mut reader =
        Reader { signs, dead: signs.dead(), cells: CellSet::default(), y: 0, indent: None, width: None };
    while let Some(line) = lines.next()? {
        let at_line = |error| ReadError::AtLine(line.number, error);
        if line.text.is_empty() {
            reader.y += 1;
        } else if reader.read_line(line.text, line.indent).map_err(at_line)? {
            limits.check_usage(reader.cells.bytes()).map_err(|full| at_line(full.into()))?;
        } else if let Some(comment) = line.text.strip_prefix('!') {
            header.comments.read_labelled(comment);
        } else if is_comment(line.text) {
            header.read_comment(line.text, line.number).map_err(at_line)?;
        } else {
            // Only a grid that is too long to have been looked through ends here.
            prose::check_beside_grid(line.text, signs, reader.width.unwrap_or(0)).map_err(at_line)?;
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        }
        if line.fenced && reader.y > 1 {
            break;
        }
        lines.record_cell_bytes(reader.cells.bytes());
    }
    let warnings = Vec::from_iter(signs.guess_warning());
    Ok(FilePattern { warnings, ..header.into_pattern(StoredCells::Rows(reader.cells)) })
}

impl Reader<'_> {
    /// Takes the line if it is cells.
    fn read_line(&mut self, text: &str, indent: usize) -> Result<bool, LineError> {
        if self.signs.are_plaintext() && plaintext::is_row(text) {
            let dead = self.dead;
            self.push_row(text.as_bytes(), |byte| byte != b'.' && Some(char::from(byte)) != dead);
        } else {
            let are_ours = |rows: &Vec<Row>| rows.iter().flatten().all(|&sign| self.signs.accepts(sign));
            let Some(rows) = parse_rows(text).filter(are_ours) else { return Ok(false) };
            if self.dead.is_none() && text.contains(' ') && !text.contains(',') {
                return Err(LineError::Spaces);
            }
            for row in rows {
                let width = *self.width.get_or_insert(row.len());
                if row.len() != width && !self.signs.allow_short_rows() {
                    return Err(LineError::RowLength(row.len(), width));
                }
                let dead = self.dead;
                self.push_row(&row, |sign| Some(sign) != dead);
            }
        }
        let first_indent = *self.indent.get_or_insert(indent);
        if indent != first_indent && matches!(self.dead, None | Some(BLANK)) {
            return Err(LineError::Spaces);
        }
        Ok(true)
    }

    fn push_row<T: Copy>(&mut self, row: &[T], is_alive: impl Fn(T) -> bool) {
        for (x, chunk) in (0..).step_by(64).zip(row.chunks(64)) {
            let word = chunk.iter().rfold(0, |word, &sign| word << 1 | u64::from(is_alive(sign)));
            if word != 0 {
                self.cells.push_word(x, self.y, word);
            }
        }
        self.y += 1;
    }
}
