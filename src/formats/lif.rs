//! Life 1.05, which has blocks of rows, and Life 1.06, which lists coordinates. Both use `.lif`, and files
//! mix them up, so one reader takes either.

use std::io::{self, Write};

use super::markup::is_prose;
use super::rle::Header;
use super::text::{Line, Lines};
use super::{Fault, ReadError, Reading};
use crate::job::Progress;
use crate::life::{CellSet, Cells, Pattern, Resources, RuleSpec, Shape, Stretch};

/// A cell in the list, and at worst in the set that is made of it.
const CELL_BYTES: u64 = 16 + 32;

pub fn is_row(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| matches!(byte, b'.' | b'*' | b'O' | b'o'))
}

struct Reader {
    header: Header,
    cells: Vec<(i64, i64)>,
    /// Where the next row begins. Wider than a coordinate: it may lie past the last row.
    row: (i128, i128),
    resources: Resources,
}

pub fn read(lines: &mut Lines, header: Header, resources: Resources) -> Result<Reading, ReadError> {
    let (mut reader, mut prose) = (Reader { header, cells: Vec::new(), row: (0, 0), resources }, None);
    while let Some(Line { number, text, fenced, .. }) = lines.next()? {
        // Prose may follow the cells, but more cells may not follow that.
        let is_cells = is_row(text) || text.starts_with("#P") || pair(text).is_ok();
        match prose {
            Some(first) if is_cells => return Err(ReadError::AtLine(first, Fault::LifeLine)),
            Some(_) => {}
            None if is_prose(text) && !is_cells && !reader.cells.is_empty() => prose = Some(number),
            None => reader.line(text).map_err(|fault| ReadError::AtLine(number, fault))?,
        }
        if fenced && !reader.cells.is_empty() {
            break;
        }
        lines.have_given(size_of_val(&reader.cells[..]) as u64);
    }
    Ok(reader.header.with_cells(Shape::Rows(CellSet::from_iter(reader.cells))))
}

impl Reader {
    fn line(&mut self, text: &str) -> Result<(), Fault> {
        match text.split_at_checked(2).unwrap_or((text, "")) {
            ("", _) => {}
            ("#N", "") => self.header.spec = RuleSpec::default(),
            ("#R" | "#r", rule) => self.header.set_rule(rule)?,
            ("#P", "") => self.row = (0, 0),
            ("#P", place) => self.row = pair(place)?,
            ("#D" | "#C", comment) => {
                self.header.notes.take_labelled(comment.strip_prefix(' ').unwrap_or(comment))
            }
            _ if text.starts_with('#') => self.header.notes.take(text),
            _ if is_row(text) => {
                let (left, y) = self.row;
                (left..)
                    .zip(text.bytes())
                    .filter(|&(_, byte)| byte != b'.')
                    .try_for_each(|(x, _)| self.add((x, y)))?;
                self.row.1 += 1;
            }
            _ => self.add(pair(text)?)?,
        }
        Ok(())
    }

    fn add(&mut self, (x, y): (i128, i128)) -> Result<(), Fault> {
        self.resources.fill(self.cells.len() as u64 * CELL_BYTES)?;
        self.cells.push(i64::try_from(x).ok().zip(i64::try_from(y).ok()).ok_or(Fault::TooFar)?);
        Ok(())
    }
}

fn pair(text: &str) -> Result<(i128, i128), Fault> {
    let mut words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let mut number = || match words.next().map(str::parse::<i128>) {
        Some(Ok(number)) if i64::try_from(number).is_ok() => Ok(number),
        Some(Ok(_)) => Err(Fault::TooFar),
        _ => Err(Fault::LifeLine),
    };
    let pair = (number()?, number()?);
    words.next().map_or(Ok(pair), |_| Err(Fault::LifeLine))
}

/// Writes the live cells as Life 1.06.
pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    let Some(bounds) = pattern.cells.bounds() else { return Ok(()) };
    Stretch::try_for_each(&pattern.cells, |Stretch { x, y, length, state }| {
        progress.report(y.abs_diff(bounds.top), bounds.height() as u64).map_err(io::Error::other)?;
        (0..length as i64).filter(|_| state == 1).try_for_each(|at| writeln!(out, "{} {y}", x + at))
    })
}
