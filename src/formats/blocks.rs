//! Finds the patterns that no header announces: blocks of lines that are runs, coordinates or rows of a grid.

use std::collections::HashSet;
use std::ops::Range;

use super::markup::is_comment;
use super::signs::{Row, Signs, is_live_sign, parse_rows};
use super::text::OwnedLine;
use super::{LineError, ReadError, coordinates, plaintext, prose, rle};

/// RLE is wrapped into lines of at least this length.
const WRAPPED_LINE: usize = 40;
/// Words have two signs too, so a grid that is not plaintext needs this many cells.
const MIN_GRID_CELLS: usize = 6;

/// How the cells of a block are written.
pub enum Notation {
    Runs,
    Coordinates,
    Grid { signs: Signs, width: usize },
}

/// The lines of one pattern, with the comments that touch it.
pub struct Block {
    pub lines: Range<usize>,
    pub notation: Notation,
    /// Why it is unclear where the pattern begins or ends.
    pub fault: Option<ReadError>,
}

/// What lies around the lines that are looked through.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub after_pattern: bool,
    pub before_header: bool,
}

/// The blocks among `lines`, in order.
pub fn find(lines: &[OwnedLine], surroundings: Surroundings) -> Vec<Block> {
    let is_cells_or_comment =
        |line: &OwnedLine| line.is_blank() || is_comment(&line.text) || plaintext::is_row(&line.text);
    let Surroundings { after_pattern, before_header } = surroundings;
    let is_only_passage = !after_pattern && !before_header;
    let has_prose = !is_only_passage || !lines.iter().all(is_cells_or_comment);
    let finder = Finder { lines, before_header, is_only_passage, has_prose };
    let mut blocks = Vec::<Block>::new();
    let mut at = 0;
    while at < lines.len() {
        let free_from = blocks.last().map_or(0, |block| block.lines.end);
        match finder.block_at(at, free_from) {
            Ok(block) => {
                at = block.lines.end;
                blocks.push(block);
            }
            Err(next) => at = next,
        }
    }
    for index in 0..blocks.len() {
        let free_from = blocks[..index].last().map_or(0, |block| block.lines.end);
        let free_to = blocks.get(index + 1).map_or(lines.len(), |block| block.lines.start);
        blocks[index].fault = finder.check_edges(&blocks[index], free_from..free_to).err();
    }
    blocks
}

struct Finder<'a> {
    lines: &'a [OwnedLine],
    before_header: bool,
    is_only_passage: bool,
    has_prose: bool,
}

/// Lines in a row whose signs one grid can have.
#[derive(Default)]
struct Rows {
    signs: Signs,
    end: usize,
    count: usize,
    cells: usize,
    last_width: usize,
    /// Some row has more than one sign.
    is_mixed: bool,
    /// Some line has separators, or other signs than those of plaintext.
    is_not_plaintext: bool,
}

impl Finder<'_> {
    /// The block whose cells begin at a line, or else the next line at which any can begin. The lines before
    /// `free_from` are taken.
    fn block_at(&self, first: usize, free_from: usize) -> Result<Block, usize> {
        if self.lines[first].text.is_empty() {
            return Err(first + 1);
        }
        let continues_runs = first > free_from && is_open_runs(&self.lines[first - 1].text);
        if !continues_runs && let Some(end) = self.end_of_runs(first) {
            return Ok(Block { lines: first..end, notation: Notation::Runs, fault: None });
        }
        let start = self.start_of_comments(first, free_from);
        if let Some(end) = self.end_of_list(first) {
            return Ok(Block { lines: start..end, notation: Notation::Coordinates, fault: None });
        }
        let rows = self.rows_from(first);
        if !self.is_grid(&rows, start, first) {
            return Err(rows.end.saturating_sub(1).max(first + 1));
        }
        let end = self.end_of_comments(rows.end);
        let notation = Notation::Grid { signs: rows.signs, width: rows.last_width };
        Ok(Block { lines: start..end, notation, fault: None })
    }

    /// The lines from `first` on, with their indices, up to the end of the code block that they may stand in.
    fn until_fence(&self, first: usize) -> impl Iterator<Item = (usize, &str)> {
        let rest = (first..self.lines.len()).take_while(move |&at| {
            let follows_fence = at > first + 1 && self.lines[at - 1].fenced;
            !follows_fence && !self.lines[at].is_fence()
        });
        rest.map(|at| (at, self.lines[at].text.as_str()))
    }

    /// The first of the `!` comments above the cells that begin at `first`.
    fn start_of_comments(&self, first: usize, free_from: usize) -> usize {
        let mut start = first;
        for at in (free_from..first).rev() {
            let line = &self.lines[at];
            if self.lines[at + 1].fenced || !line.is_blank() && !is_comment(&line.text) {
                break;
            }
            if line.text.starts_with('!') {
                start = at;
            }
        }
        start
    }

    /// The end of the comments that follow some cells at once.
    fn end_of_comments(&self, end: usize) -> usize {
        let is_trailing = |text: &str| is_comment(text) && !begins_pattern(text);
        let comments = self.until_fence(end - 1).skip(1).take_while(|&(_, text)| is_trailing(text));
        end + comments.count()
    }

    /// With nothing to announce RLE, only the letters of two-state cells count, and a row or the pattern must end.
    fn end_of_runs(&self, first: usize) -> Option<usize> {
        let mut end = first;
        let mut has_live_cells = false;
        let mut has_row_end = false;
        let mut are_all_rows = true;
        for (at, text) in self.until_fence(first) {
            if at > first && (text.starts_with('#') || text.is_empty() && has_live_cells && !are_all_rows) {
                continue;
            } else if at > first && text == "!" {
                // An empty comment may follow the rows of plaintext.
                let is_closing = !are_all_rows || at == first + 1;
                return (has_live_cells && is_closing).then(|| self.end_of_comments(at + 1));
            } else if !is_runs(text) {
                // A damaged line of runs stays in the block, for the reader to name.
                end += usize::from(at == end && !text.is_empty());
                break;
            }
            end = at + 1;
            let runs = text.split('!').next().unwrap_or(text);
            has_live_cells |= runs.contains(['o', 'A']);
            has_row_end |= runs.contains('$');
            are_all_rows &= plaintext::is_row(text);
            if text.contains('!') {
                return has_live_cells.then(|| self.end_of_comments(end));
            }
        }
        (has_live_cells && has_row_end).then_some(end)
    }

    fn end_of_list(&self, first: usize) -> Option<usize> {
        let mut cells = HashSet::new();
        let mut end = first;
        let mut is_binary = true;
        for (at, text) in self.until_fence(first) {
            if let Some(pairs) = coordinates::parse_line(text) {
                for (x, y) in pairs {
                    is_binary &= matches!((x, y), (0 | 1, 0 | 1));
                    let is_new = cells.insert((x, y));
                    if is_binary && !is_new {
                        // It is a grid of two columns.
                        return None;
                    }
                }
                end = at + 1;
            } else if at == first || !text.is_empty() && !is_comment(text) {
                break;
            }
        }
        (cells.len() >= 2).then_some(end)
    }

    fn rows_from(&self, first: usize) -> Rows {
        let mut rows = Rows { end: first, ..Rows::default() };
        let mut after_gap = false;
        for (at, text) in self.until_fence(first) {
            let may_follow = !self.is_divider(at) && (!after_gap || plaintext::is_row(text));
            if may_follow && rows.try_add(text) {
                rows.end = at + 1;
                after_gap = false;
            } else if at > first && text.is_empty() && !rows.is_not_plaintext {
                // In plaintext an empty line is a row.
                after_gap = true;
            } else if at == first
                || !is_comment(text)
                || begins_pattern(text)
                || after_gap && text.starts_with('#')
            {
                break;
            }
        }
        rows
    }

    /// Whether a line is Markdown's `***` between two paragraphs.
    fn is_divider(&self, at: usize) -> bool {
        let text = &self.lines[at].text;
        self.has_prose
            && text.len() >= 3
            && text.chars().all(|c| c == '*')
            && !self.lines[at].fenced
            && self.lines[..at].last().is_none_or(OwnedLine::is_blank)
            && self.lines.get(at + 1).is_none_or(OwnedLine::is_blank)
    }

    /// Among prose, a line of signs is not yet a pattern: it takes a comment or a fence before it, or more rows.
    /// The comments begin at `start`, and the rows at `first`.
    fn is_grid(&self, rows: &Rows, start: usize, first: usize) -> bool {
        if rows.count == 0 {
            return false;
        }
        let lines = &self.lines[first..rows.end];
        let above = self.lines[..first].iter().rfind(|line| !line.is_blank());
        let is_fenced = lines[0].fenced || above.is_some_and(OwnedLine::is_fence);
        let is_alone = above.is_none_or(|line| is_comment(&line.text))
            && self.lines[rows.end..].iter().all(|line| line.is_blank() || is_comment(&line.text))
            && self.is_only_passage;
        let is_commented = start < first;
        let is_set_apart = is_commented || is_fenced || is_alone;
        if !rows.is_not_plaintext {
            let has_pair = lines.windows(2).any(|pair| pair.iter().all(|line| plaintext::is_row(&line.text)));
            return is_commented || rows.signs.has_live() && (is_set_apart || has_pair);
        }
        let may_be_comments = lines.iter().all(|line| line.text.starts_with('#'));
        if may_be_comments && (self.before_header || !rows.is_mixed) && !is_fenced && !is_alone {
            return false;
        }
        let is_familiar = rows.signs.iter().any(is_live_sign) && rows.signs.has_live();
        let is_large = rows.cells >= MIN_GRID_CELLS;
        match rows.count {
            1 => is_commented && rows.is_mixed && rows.signs.dead() == Some('.'),
            _ if is_familiar && is_set_apart => true,
            _ if rows.signs.len() == 1 => is_familiar && rows.cells >= 4,
            2 => is_large && rows.is_mixed,
            _ => is_large,
        }
    }

    /// Checks that the lines around a block are not more of its cells. Those in `free` belong to no other block.
    fn check_edges(&self, block: &Block, free: Range<usize>) -> Result<(), ReadError> {
        let Range { start, end } = block.lines;
        let first = &self.lines[start];
        let last = &self.lines[end - 1];
        // The fence of a block's only line may be on either side of it.
        let has_sure_fences = end - start > 1 || matches!(block.notation, Notation::Runs);
        let is_fenced_above = first.fenced && has_sure_fences;
        let is_fenced_below = last.fenced && has_sure_fences;
        if !is_fenced_above && !begins_pattern(&first.text) {
            self.check_side(block, (0..start).rev(), &free)?;
        }
        if matches!(block.notation, Notation::Runs) {
            // A first line that may be cells, or may be a year, a name or prose, must not be guessed at.
            let is_wrapped = first.text.len() >= WRAPPED_LINE
                || first.text.contains(['$', '!'])
                || self.lines.get(start + 1).is_some_and(|line| line.text == "!" && first.text.len() > 1);
            return if is_wrapped {
                Ok(())
            } else {
                Err(ReadError::AtLine(first.number, LineError::Ambiguous))
            };
        }
        if is_fenced_below { Ok(()) } else { self.check_side(block, end..self.lines.len(), &free) }
    }

    /// `outwards` are the lines on one side of a block, the nearest first.
    fn check_side(
        &self,
        block: &Block,
        outwards: impl Iterator<Item = usize>,
        free: &Range<usize>,
    ) -> Result<(), ReadError> {
        let outwards = outwards.take_while(|&at| !self.lines[at].is_fence());
        let mut outwards = outwards.map(|at| (&self.lines[at], free.contains(&at)));
        let Some((touching, is_free)) = outwards.next() else { return Ok(()) };
        let checked = match &block.notation {
            Notation::Runs if !is_free => Ok(()),
            Notation::Runs => prose::check_beside_runs(&touching.text),
            Notation::Coordinates => prose::check_beside_list(&touching.text),
            Notation::Grid { signs, width } => prose::check_beside_grid(&touching.text, signs, *width),
        };
        checked.map_err(|error| ReadError::AtLine(touching.number, error))?;
        let beyond =
            if touching.is_blank() { outwards.find(|(line, _)| !line.is_blank()) } else { outwards.next() };
        let Some((beyond, true)) = beyond else { return Ok(()) };
        let is_more = match &block.notation {
            Notation::Runs => rle::is_broken_header(&beyond.text),
            Notation::Coordinates => coordinates::parse_line(&beyond.text).is_some(),
            Notation::Grid { signs, width } => is_row_of(&beyond.text, signs, *width),
        };
        match (&block.notation, is_more) {
            (_, false) => Ok(()),
            (Notation::Runs, true) => Err(ReadError::AtLine(beyond.number, LineError::Header)),
            _ if touching.is_blank() => Err(ReadError::AtLine(beyond.number, LineError::StrayRow)),
            _ => Err(ReadError::AtLine(touching.number, LineError::ProseAmongRows)),
        }
    }
}

impl Rows {
    /// Adds a line if it is more rows of the same grid.
    fn try_add(&mut self, text: &str) -> bool {
        let Some(rows) = parse_rows(text) else { return false };
        let Some(signs) = self.signs.with(&rows) else { return false };
        let width = rows.last().map_or(0, Vec::len);
        // A line such as `--` has a length of its own, and none of the grid's signs.
        let is_foreign = self.count > 0
            && width != self.last_width
            && !signs.allow_short_rows()
            && !rows.iter().flatten().any(|&sign| self.signs.accepts(sign));
        if is_foreign {
            return false;
        }
        self.signs = signs;
        self.count += rows.len();
        self.cells += rows.iter().map(Vec::len).sum::<usize>();
        self.last_width = width;
        self.is_mixed |= rows.iter().any(|row| row.windows(2).any(|pair| pair[0] != pair[1]));
        self.is_not_plaintext |= !plaintext::is_row(text);
        true
    }
}

/// Whether a line that stands apart from a grid would be a row of it with live cells.
fn is_row_of(text: &str, signs: &Signs, width: usize) -> bool {
    let fits = |row: &Row| {
        row.iter().all(|&sign| signs.iter().any(|known| known == sign))
            && row.iter().any(|&sign| Some(sign) != signs.dead())
            && (row.len() == width || signs.allow_short_rows() && !text.contains(' '))
    };
    parse_rows(text).is_some_and(|rows| rows.iter().all(fits))
}

/// Whether a comment is the name with which the next pattern begins.
fn begins_pattern(comment: &str) -> bool {
    comment.starts_with("!Name:") || comment.starts_with("#N ")
}

fn is_runs(text: &str) -> bool {
    let runs = text.split('!').next().unwrap_or_default();
    !runs.is_empty() && runs.chars().all(|c| "0123456789bo.Axy$ \t".contains(c))
}

fn is_open_runs(text: &str) -> bool {
    is_runs(text) && !text.contains('!')
}
