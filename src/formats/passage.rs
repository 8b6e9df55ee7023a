//! The lines up to the next header, which are kept until it is known which of them are cells.

use super::comments::MAX_COMMENT_BYTES;
use super::format::Format;
use super::markup::is_comment;
use super::rle::{self, SizeLine};
use super::rule_file::{RuleText, begins_rule};
use super::rule_reader::read_embedded_rule;
use super::text::{Lines, OwnedLine};
use super::{ReadError, lif};

/// A pattern is looked for in this many bytes of other text.
const MAX_PROSE_BYTES: usize = 1 << 20;
const MAX_RULES: usize = 32;

/// Prose, comments and patterns without a header.
pub struct Passage {
    pub lines: Vec<OwnedLine>,
    /// The `.rule` files that stood among them.
    pub rules: Vec<RuleText>,
    pub end: PassageEnd,
}

/// What follows a passage.
pub enum PassageEnd {
    Header(Format, OwnedLine),
    /// More of the same, past the limit of what is kept.
    MoreText,
    EndOfText,
}

impl Passage {
    pub fn read(lines: &mut Lines) -> Result<Self, ReadError> {
        let mut kept = Vec::<OwnedLine>::new();
        let mut rules = Vec::new();
        let mut prose_bytes = 0;
        let mut comment_bytes = 0;
        // A line that is a header only if cells follow it.
        let mut possible_header = None;
        while prose_bytes < MAX_PROSE_BYTES {
            let Some(line) = lines.next()? else {
                return Ok(Self { lines: kept, rules, end: PassageEnd::EndOfText });
            };
            let line = line.to_owned_line();
            if let Some(name) = begins_rule(&line.text) {
                rules.push(read_embedded_rule(name, lines, |line| Format::announced_by(line).is_some())?);
                // So that there is a limit to the number of rules too.
                prose_bytes += MAX_PROSE_BYTES / MAX_RULES;
                continue;
            }
            if let Some(format) = Format::announced_by(&line.text) {
                return Ok(Self { lines: kept, rules, end: PassageEnd::Header(format, line) });
            }
            if !line.text.is_empty() {
                if let Some((format, at)) = possible_header
                    && begins_cells(format, &line.text)
                {
                    lines.push_back([line]);
                    lines.push_back(kept.drain(at + 1..).filter(OwnedLine::is_blank));
                    let header = kept.remove(at);
                    return Ok(Self { lines: kept, rules, end: PassageEnd::Header(format, header) });
                }
                possible_header = possibly_announced_by(&line.text).map(|format| (format, kept.len()));
            }
            let bytes = line.text.len() + size_of::<OwnedLine>();
            let is_note = line.text.starts_with('#') && is_comment(&line.text);
            if is_note && comment_bytes < MAX_COMMENT_BYTES {
                comment_bytes += bytes;
            } else if is_note && line.text.starts_with("#C ") || line.is_blank() && kept.is_empty() {
                continue;
            } else {
                prose_bytes += bytes;
            }
            kept.push(line);
        }
        Ok(Self { lines: kept, rules, end: PassageEnd::MoreText })
    }
}

/// Life 1.05 may begin with its first `#P`, and words may stand before the header of RLE.
fn possibly_announced_by(line: &str) -> Option<Format> {
    if line == "#P" || line.starts_with("#P ") {
        Some(Format::Life)
    } else {
        SizeLine::find(line).map(|_| Format::Rle)
    }
}

fn begins_cells(format: Format, line: &str) -> bool {
    if format == Format::Life {
        return lif::is_row(line);
    }
    // "Wow!" has only the letters of runs too.
    let runs = line.split('!').next().unwrap_or(line);
    let has_counts = runs.contains(|c: char| c.is_ascii_digit()) && runs.contains(['b', 'o', 'A']);
    let is_two_state = runs.contains('o') && runs.chars().all(|c| matches!(c, 'b' | 'o')) && runs != line;
    rle::is_runs(line) && (runs.contains('$') || has_counts && !runs.contains(' ') || is_two_state)
}
