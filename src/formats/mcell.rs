//! MCell (`.mcl`): keywords, and runs on `#L` lines.

use super::format::Format;
use super::rle::{Dialect, Header, RunReader};
use super::text::{Line, Lines};
use super::{FilePattern, LineError, ReadError};
use crate::life::{Boundary, Cells, Limits, Rect, Size, StoredCells};

#[derive(Default)]
struct Reader {
    header: Header,
    /// The line and the name of a family of rules that is not ours.
    other_game: Option<(u64, String)>,
    /// A `#GOLLY` line has named the rule, which `#RULE` then spells out in MCell's way.
    has_named_rule: bool,
    board: Option<Size>,
    wraps: bool,
    runs: Option<RunReader>,
}

/// Reads the lines after `#MCell`.
pub fn read(lines: &mut Lines, header: Header, limits: Limits) -> Result<FilePattern, ReadError> {
    let mut reader = Reader { header, ..Reader::default() };
    let mut last = 1;
    while let Some(line) = lines.next()? {
        let Line { number, text, fenced, .. } = line;
        if reader.runs.is_some() && Format::announced_by(text).is_some() {
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        }
        let at_line = |error| ReadError::AtLine(number, error);
        let (keyword, value) =
            text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_start()));
        if let Some(cells) = text.strip_prefix("#L") {
            if let Some((number, game)) = reader.other_game {
                return Err(ReadError::AtLine(number, LineError::UnsupportedGame(game)));
            }
            let new_runs =
                || RunReader::new((0, 0), reader.header.spec.rule.states(), Dialect::MCell, limits);
            let runs = reader.runs.get_or_insert_with(new_runs);
            runs.feed(cells).map_err(at_line)?;
            reader.header.note_state(runs.highest_state, number);
            last = number;
        } else if text.starts_with('#') {
            reader.keyword(&keyword.to_ascii_uppercase(), value, number).map_err(at_line)?;
        } else if reader.runs.is_some()
            && !text.is_empty()
            && text.chars().all(|c| matches!(c, '0'..='9' | '.' | '$' | 'A'..='X'))
        {
            return Err(at_line(LineError::MissingLineMarker));
        }
        if fenced && reader.runs.is_some() {
            break;
        }
        lines.record_cell_bytes(reader.runs.as_ref().map_or(0, |runs| runs.cells.bytes()));
    }
    let Reader { mut header, board, wraps, runs, .. } = reader;
    let mut runs = runs.ok_or(ReadError::AtLine(last, LineError::NoCells))?;
    runs.finish(0).map_err(|error| ReadError::AtLine(last, error))?;
    let boundary = if wraps { Boundary::Torus } else { Boundary::Dead };
    header.spec.topology = board
        .map(|size| boundary.grid_for(size).with_min_side(header.spec.rule.min_grid_side()))
        .or(header.spec.topology);
    if let Some(from) = runs.cells.bounds().filter(|_| header.spec.topology.is_some()) {
        let to = Rect::centred(from.width(), from.height());
        runs.cells
            .shift([i128::from(to.left) - i128::from(from.left), i128::from(to.top) - i128::from(from.top)]);
    }
    Ok(header.into_pattern(StoredCells::Rows(runs.cells)))
}

impl Reader {
    fn keyword(&mut self, keyword: &str, value: &str, number: u64) -> Result<(), LineError> {
        match keyword {
            "#GAME" | "#RULE" | "#GOLLY" if self.runs.is_some() => return Err(LineError::LateRule),
            "#GAME" => {
                let is_supported = ["Life", "Generations", "Larger than Life"]
                    .iter()
                    .any(|game| value.eq_ignore_ascii_case(game));
                self.other_game = (!is_supported).then(|| (number, value.chars().take(60).collect()));
            }
            // Another game's rule may look like ours and mean something else.
            "#RULE" if self.other_game.is_none() && !self.has_named_rule => {
                self.header.set_rule(value, number)?
            }
            "#GOLLY" => {
                self.header.set_rule(value, number)?;
                self.other_game = None;
                self.has_named_rule = true;
            }
            "#BOARD" => self.board = Some(value.parse().map_err(LineError::Board)?),
            "#WRAP" => self.wraps = value == "1",
            "#D" => self.header.comments.read_labelled(value),
            _ => {}
        }
        Ok(())
    }
}
