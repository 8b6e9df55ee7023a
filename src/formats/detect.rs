//! Finds a pattern among the lines of a text, and tells its format by its content.

use super::rle::{self, Header};
use super::text::{Lines, OwnedLine};
use super::xml::{XmlRoot, xml_root};
use super::{LineError, ParsedPattern, ReadError, apgcode, lif, macrocell, mcell, plaintext};
use crate::life::Limits;

/// A pattern is looked for in this many bytes of other text.
const MAX_PROSE_BYTES: usize = 1 << 20;

/// Reads up to the line that announces a format, and hands over to its reader.
pub fn read(lines: &mut Lines, mut header: Header, limits: Limits) -> Result<ParsedPattern, ReadError> {
    let mut prose = Vec::<OwnedLine>::new();
    let mut length = 0;
    let mut blank = true;
    // A `#P` line, which begins Life 1.05 if the next line that is not blank is a row of cells.
    let mut position_line = None;
    while length < MAX_PROSE_BYTES
        && let Some(line) = lines.next()?
    {
        let at_line = |error| ReadError::AtLine(line.number, error);
        let mut line = line.to_owned_line();
        let text = line.text.as_str();
        blank &= text.is_empty();
        if starts_with_ignore_case(text, macrocell::MAGIC) {
            return macrocell::read(lines, header.cleared(), limits);
        } else if starts_with_ignore_case(text, "#Life 1.0") {
            return lif::read(lines, header, limits);
        } else if starts_with_ignore_case(text, "#MCell") {
            return mcell::read(lines, header.cleared(), limits);
        } else if text.starts_with('#') {
            header.read_comment(text).map_err(at_line)?;
            position_line = (text == "#P" || text.starts_with("#P ")).then_some(line);
            continue;
        }
        let position = if text.is_empty() { None } else { position_line.take() };
        if let Some(position) = position
            && lif::is_row(text)
        {
            lines.push_back([position, line]);
            return lif::read(lines, header, limits);
        }
        let cells =
            if text.starts_with('!') { None } else { header.read_size_line(text).map_err(at_line)? };
        if let Some(cells) = cells {
            line.text = cells.to_owned();
            lines.push_back([line]);
            return rle::read(lines, header, limits);
        } else if !blank || line.fenced {
            length += text.len() + size_of::<OwnedLine>();
            prose.push(line);
        }
    }
    if blank {
        return Err(ReadError::Empty);
    }
    read_headerless(prose, lines, header, limits)
}

fn starts_with_ignore_case(line: &str, mark: &str) -> bool {
    line.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark))
}

/// Reads the formats that need no header.
fn read_headerless(
    mut prose: Vec<OwnedLine>,
    lines: &mut Lines,
    header: Header,
    limits: Limits,
) -> Result<ParsedPattern, ReadError> {
    let non_blank = Vec::from_iter(prose.iter().filter(|line| line.fenced || !line.text.is_empty()));
    let is_page = non_blank.first().is_some_and(|line| line.text.starts_with('<'));
    if let Some(first) = find_headerless_rle(&non_blank)? {
        lines.push_back(prose.into_iter().filter(|line| line.number >= first));
        rle::read(lines, header, limits)
    } else if is_page {
        let text = Vec::from_iter(non_blank.iter().map(|line| line.text.as_str())).join("\n");
        Err(if xml_root(&text) == XmlRoot::Svg { ReadError::SvgAfterComments } else { ReadError::WebPage })
    } else if let Some(first) = plaintext::find(&prose)? {
        lines.push_back(prose.split_off(first));
        plaintext::read(lines, header, limits)
    } else {
        apgcode::find(&prose)?.ok_or(ReadError::NotAPattern)
    }
}

/// The number of the first line of RLE that has no header. With nothing to announce it, only the letters of
/// two-state cells count, and a row or the pattern must end.
fn find_headerless_rle(lines: &[&OwnedLine]) -> Result<Option<u64>, ReadError> {
    let is_runs = |line: &OwnedLine| {
        let runs = line.text.split('!').next().unwrap_or_default();
        !runs.is_empty() && runs.chars().all(|c| "0123456789bo.Axy$ \t".contains(c))
    };
    let mut first = 0;
    for block in lines.chunk_by(|a, b| is_runs(a) && (is_runs(b) || b.text == "!")) {
        let has = |marks: &[char]| block.iter().any(|line| line.text.contains(marks));
        // An empty comment may follow the rows of plaintext.
        let are_rows =
            block.len() > 2 && block.iter().all(|line| line.text == "!" || plaintext::is_row(&line.text));
        if is_runs(block[0]) && has(&['$', '!']) && has(&['o', 'A']) && !are_rows {
            // A line that may be the first cells, or may be a year, a name or prose, must not be guessed at.
            let opening = &block[0];
            let is_wrapped =
                block.len() == 1 || opening.text.len() >= 40 || opening.text.contains(['$', '!']);
            let mixed = lines[..first]
                .last()
                .filter(|line| ["o$", "b$", "$o", "$b"].iter().any(|mark| line.text.contains(mark)));
            return match mixed.or((!is_wrapped).then_some(opening)) {
                Some(line) => Err(ReadError::AtLine(line.number, LineError::Ambiguous)),
                None => Ok(Some(opening.number)),
            };
        }
        first += block.len();
    }
    Ok(None)
}
