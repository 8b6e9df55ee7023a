//! Life 1.05, which has blocks of rows, and Life 1.06, which lists coordinates. Both use `.lif`, and files
//! mix them up, so one reader takes either.

use std::io::{self, Write};

use super::format::Format;
use super::markup::is_prose;
use super::rle::Header;
use super::text::{Line, Lines, OwnedLine};
use super::{FilePattern, LineError, ReadError};
use crate::job::Progress;
use crate::life::{CellSet, Cells, Limits, Pattern, StateRun, StoredCells};

/// A cell in the list, and at worst in the set that is made of it.
pub const CELL_BYTES: u64 = 16 + 32;
/// So many lines of prose after the cells are looked through for more of them.
const MAX_PROSE_LINES: usize = 1000;

pub fn is_row(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| matches!(byte, b'.' | b'*' | b'O' | b'o'))
}

struct Reader {
    header: Header,
    cells: Vec<(i64, i64)>,
    /// Where the next row begins. Wider than a coordinate: it may lie past the last row.
    row_x: i128,
    row_y: i128,
    limits: Limits,
}

pub fn read(lines: &mut Lines, header: Header, limits: Limits) -> Result<FilePattern, ReadError> {
    let mut reader = Reader { header, cells: Vec::new(), row_x: 0, row_y: 0, limits };
    let mut prose = Vec::<OwnedLine>::new();
    while prose.len() < MAX_PROSE_LINES
        && let Some(line) = lines.next()?
    {
        let Line { number, text, fenced, .. } = line;
        let has_cells = !reader.cells.is_empty();
        let is_cells = is_row(text) || text.starts_with("#P") || parse_coordinates(text).is_ok();
        if has_cells && !is_cells && Format::announced_by(text).is_some() {
            prose.push(line.to_owned_line());
            break;
        }
        // Prose may follow the cells, but more cells may not follow that.
        match prose.first() {
            Some(first) if is_cells => return Err(ReadError::AtLine(first.number, LineError::LifeLine)),
            None if is_cells || !has_cells || !is_prose(text) => {
                reader.read_line(text, number).map_err(|error| ReadError::AtLine(number, error))?
            }
            _ => prose.push(line.to_owned_line()),
        }
        if fenced && !reader.cells.is_empty() {
            break;
        }
        lines.record_cell_bytes(size_of_val(&reader.cells[..]) as u64);
    }
    lines.push_back(prose);
    Ok(reader.header.into_pattern(StoredCells::Rows(CellSet::from_iter(reader.cells))))
}

impl Reader {
    fn read_line(&mut self, text: &str, number: u64) -> Result<(), LineError> {
        match text.split_at_checked(2).unwrap_or((text, "")) {
            ("", _) => {}
            ("#N", "") => self.header.set_rule("B3/S23", number)?,
            ("#R" | "#r", rule) => self.header.set_rule(rule, number)?,
            ("#P", "") => (self.row_x, self.row_y) = (0, 0),
            ("#P", position) => (self.row_x, self.row_y) = parse_coordinates(position)?,
            ("#D" | "#C", comment) => {
                self.header.comments.read_labelled(comment.strip_prefix(' ').unwrap_or(comment))
            }
            _ if text.starts_with('#') => self.header.comments.read_line(text),
            _ if is_row(text) => {
                let y = self.row_y;
                (self.row_x..)
                    .zip(text.bytes())
                    .filter(|&(_, byte)| byte != b'.')
                    .try_for_each(|(x, _)| self.add_cell((x, y)))?;
                self.row_y += 1;
            }
            _ => self.add_cell(parse_coordinates(text)?)?,
        }
        Ok(())
    }

    fn add_cell(&mut self, (x, y): (i128, i128)) -> Result<(), LineError> {
        self.limits.check_usage(self.cells.len() as u64 * CELL_BYTES)?;
        self.cells.push(i64::try_from(x).ok().zip(i64::try_from(y).ok()).ok_or(LineError::OutOfRange)?);
        Ok(())
    }
}

fn parse_coordinates(text: &str) -> Result<(i128, i128), LineError> {
    let mut words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let mut number = || match words.next().map(str::parse::<i128>) {
        Some(Ok(number)) if i64::try_from(number).is_ok() => Ok(number),
        Some(Ok(_)) => Err(LineError::OutOfRange),
        _ => Err(LineError::LifeLine),
    };
    let pair = (number()?, number()?);
    words.next().map_or(Ok(pair), |_| Err(LineError::LifeLine))
}

/// Writes the live cells as Life 1.06.
pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    let Some(bounds) = pattern.cells.bounds() else { return Ok(()) };
    StateRun::try_for_each(&pattern.cells, |StateRun { x, y, length, state }| {
        progress.report(y.abs_diff(bounds.top), bounds.height() as u64).map_err(io::Error::other)?;
        (0..length as i64).filter(|_| state == 1).try_for_each(|at| writeln!(out, "{} {y}", x + at))
    })
}
