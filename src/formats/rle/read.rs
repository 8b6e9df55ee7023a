//! Finds an RLE pattern among the lines of a text, and reads it.

use super::header::Header;
use super::runs::Runs;
use crate::formats::notes::Notes;
use crate::formats::text::{Line, Lines};
use crate::formats::{DROPPED_WALLS, Fault, ReadError, Reading, macrocell};
use crate::life::{Pattern, Resources, Shape};

/// A header is looked for in this many bytes of other text.
const LONGEST_PROSE: usize = 1 << 20;

/// A line that is kept until it is known whether it is prose or cells.
struct Kept {
    number: u64,
    text: String,
    fenced: bool,
}

pub fn read(lines: &mut Lines, resources: Resources) -> Result<Reading, ReadError> {
    let mut header = Header::default();
    let Some(first_lines) = find_cells(lines, &mut header)? else {
        return macrocell::read(lines, resources);
    };
    let mut runs = Runs::new(header.origin(), header.spec.marked, resources);
    let (mut last, mut ended) = (0, false);
    let mut feed = |line: Line| {
        if !ended && line.text.starts_with("#r ") {
            return Err(ReadError::AtLine(line.number, Fault::LateRule));
        } else if !ended && !line.text.starts_with('#') {
            runs.feed(line.text).map_err(|fault| ReadError::AtLine(line.number, fault))?;
            // A fence after the first line closes the block that the cells stand in.
            ended = runs.closed || line.fenced && last > 0;
            last = line.number;
        }
        Ok::<_, ReadError>(ended)
    };
    let mut done = false;
    for Kept { number, text, fenced } in first_lines {
        done = feed(Line { number, text: &text, fenced })?;
    }
    while !done && let Some(line) = lines.next()? {
        done = feed(line)?;
    }
    runs.finish(header.size.1).map_err(|fault| ReadError::AtLine(last, fault))?;

    let Header { spec, generation, notes: Notes { credits, .. }, .. } = header;
    Ok(Reading {
        pattern: Pattern {
            cells: Shape::Rows(runs.cells),
            rule: spec.rule,
            topology: spec.topology,
            generation,
            credits,
        },
        warnings: runs.dropped_walls.then(|| DROPPED_WALLS.to_owned()).into_iter().collect(),
    })
}

/// Reads up to the header, and returns the lines of cells that have been read by then. `None` if a
/// macrocell pattern begins first.
fn find_cells(lines: &mut Lines, header: &mut Header) -> Result<Option<Vec<Kept>>, ReadError> {
    let (mut prose, mut length, mut blank) = (Vec::new(), 0, true);
    while length < LONGEST_PROSE
        && let Some(Line { number, text, fenced }) = lines.next()?
    {
        let at_line = |fault| ReadError::AtLine(number, fault);
        blank &= text.is_empty();
        if let Some(format) = other_format(text) {
            return Err(ReadError::OtherFormat(format));
        } else if text.starts_with(macrocell::MARK) {
            return Ok(None);
        } else if text.starts_with('#') {
            header.comment(text).map_err(at_line)?;
        } else if let Some(cells) = header.sizes(text).map_err(at_line)? {
            return Ok(Some(vec![Kept { number, text: cells.to_owned(), fenced }]));
        } else if fenced || !text.is_empty() {
            length += text.len() + size_of::<Kept>();
            prose.push(Kept { number, text: text.to_owned(), fenced });
        }
    }
    match bare_cells(&prose)? {
        Some(first) => Ok(Some(prose.split_off(first))),
        None if blank => Err(ReadError::Empty),
        None if prose.first().is_some_and(|line| line.text.starts_with('<')) => Err(ReadError::WebPage),
        None if is_plaintext(&prose) => Err(ReadError::OtherFormat("plaintext")),
        None => Err(ReadError::NotAPattern),
    }
}

/// The first line of a pattern that has no header. With nothing to announce it, only the letters of
/// two-state cells count, and a row or the pattern must end.
fn bare_cells(lines: &[Kept]) -> Result<Option<usize>, ReadError> {
    let is_runs = |line: &Kept| {
        let runs = line.text.split('!').next().unwrap_or_default();
        !runs.is_empty() && runs.chars().all(|c| "0123456789bo.Axy$ \t".contains(c))
    };
    let mut first = 0;
    for block in lines.chunk_by(|a, b| is_runs(a) && (is_runs(b) || b.text == "!")) {
        let has = |marks: &[char]| block.iter().any(|line| line.text.contains(marks));
        if is_runs(&block[0]) && has(&['$', '!']) && has(&['o', 'A']) && !is_plaintext(block) {
            // A line that may be the first cells, or may be a year, a name or prose, must not be guessed at.
            let opening = &block[0];
            let is_wrapped =
                block.len() == 1 || opening.text.len() >= 40 || opening.text.contains(['$', '!']);
            let mixed = lines[..first]
                .last()
                .filter(|line| ["o$", "b$", "$o", "$b"].iter().any(|mark| line.text.contains(mark)));
            return match mixed.or((!is_wrapped).then_some(opening)) {
                Some(line) => Err(ReadError::AtLine(line.number, Fault::Ambiguous)),
                None => Ok(Some(first)),
            };
        }
        first += block.len();
    }
    Ok(None)
}

fn is_plaintext(lines: &[Kept]) -> bool {
    let mut rows =
        lines.iter().filter(|line| !line.text.is_empty() && !line.text.starts_with('!')).peekable();
    let closed = lines.last().is_some_and(|line| line.text == "!");
    !closed && rows.peek().is_some() && rows.all(|line| line.text.chars().all(|c| ".Oo*".contains(c)))
}

fn other_format(line: &str) -> Option<&'static str> {
    let marks = [("#Life 1.05", "Life 1.05"), ("#Life 1.06", "Life 1.06"), ("#MCell", "MCell")];
    marks.into_iter().find(|(mark, _)| line.starts_with(mark)).map(|(_, format)| format)
}
