//! Goes through a text, and hands each pattern in it to the reader of its format.
//!
//! A text is a series of passages, each ended by a header. The cells after a header are streamed. A passage is kept,
//! and divided into blocks of cells and the prose between them.

use std::num::NonZeroUsize;

use super::blocks::{self, Block, Notation, Surroundings};
use super::choice::{Choice, MAX_PATTERNS, PatternEntry};
use super::format::Format;
use super::options::ReadOptions;
use super::passage::{Passage, PassageEnd};
use super::rle::{self, Header, SizeLine};
use super::text::{Lines, OwnedLine};
use super::wrapper::Wrapper;
use super::{FilePattern, ParsedPattern, ReadError, apgcode, coordinates, grid, lif, macrocell, mcell};
use crate::life::{Limits, Rule};

/// Reads the pattern that `options` ask for.
pub fn read(lines: &mut Lines, options: &ReadOptions, limits: Limits) -> Result<ParsedPattern, ReadError> {
    let scanner = Scanner::scan(lines, options, limits)?;
    scanner.choice.finish().map_err(|error| explain(scanner.wrapper, error))
}

pub fn list(lines: &mut Lines, limits: Limits) -> Result<Vec<PatternEntry>, ReadError> {
    let keep_none = ReadOptions { pattern: Some(NonZeroUsize::MAX), ..ReadOptions::default() };
    let Scanner { choice, wrapper, .. } = Scanner::scan(lines, &keep_none, limits)?;
    if choice.entries.is_empty() { Err(explain(wrapper, choice.into_refusal())) } else { Ok(choice.entries) }
}

fn explain(wrapper: Option<Wrapper>, error: ReadError) -> ReadError {
    match wrapper {
        Some(wrapper) => wrapper.explain(error),
        None => error,
    }
}

struct Scanner {
    choice: Choice,
    wrapper: Option<Wrapper>,
    fallback_rule: Option<Rule>,
    limits: Limits,
}

impl Scanner {
    fn scan(lines: &mut Lines, options: &ReadOptions, limits: Limits) -> Result<Self, ReadError> {
        let first = Passage::read(lines)?;
        let header_line = match &first.end {
            PassageEnd::Header(_, line) => Some(line),
            _ if first.rules.is_empty() && first.lines.iter().all(|line| line.text.is_empty()) => {
                return Err(ReadError::Empty);
            }
            _ => None,
        };
        let wrapper = Wrapper::detect(first.lines.iter().chain(header_line));
        let mut scanner = Self {
            choice: Choice::new(options.clone()),
            wrapper,
            fallback_rule: options.fallback_rule.clone(),
            limits,
        };
        match scanner.read_passages(first, lines) {
            // What follows a whole pattern need not be text.
            Err(ReadError::Binary | ReadError::TooLong(_)) if scanner.choice.has_chosen() => Ok(scanner),
            result => result.map(|()| scanner),
        }
    }

    fn read_passages(&mut self, mut passage: Passage, lines: &mut Lines) -> Result<(), ReadError> {
        loop {
            let may_have_more = self.read_passage(passage, lines)?;
            if !may_have_more || self.choice.is_complete() {
                return Ok(());
            }
            passage = Passage::read(lines)?;
        }
    }

    /// Reads the patterns in a passage, and that whose header ends it. False if no more are to be looked for.
    fn read_passage(&mut self, passage: Passage, lines: &mut Lines) -> Result<bool, ReadError> {
        let Passage { lines: kept, rules, end } = passage;
        self.choice.add_rules(rules);
        let surroundings = Surroundings {
            after_pattern: !self.choice.entries.is_empty(),
            before_header: matches!(end, PassageEnd::Header(..)),
        };
        let mut blocks = blocks::find(&kept, surroundings);
        let is_markup = self.wrapper.is_some_and(Wrapper::is_markup);
        blocks.retain(|block| !is_markup || matches!(block.notation, Notation::Runs));
        blocks.truncate(MAX_PATTERNS);
        let has_blocks = !blocks.is_empty();
        let last_text = kept.iter().rposition(|line| !line.is_blank()).unwrap_or(0);
        let mut rest = kept.into_iter();
        let mut taken = 0;
        for block in blocks {
            let prose = Vec::from_iter(rest.by_ref().take(block.lines.start - taken));
            let goes_on = matches!(end, PassageEnd::MoreText) && block.lines.end > last_text;
            let length = if goes_on { usize::MAX } else { block.lines.len() };
            let cells = Vec::from_iter(rest.by_ref().take(length));
            taken = block.lines.end;
            let first_line = cells.first().map_or(0, |line| line.number);
            let result = self
                .read_prose(&prose)
                .and_then(|header| self.read_block(block, cells, goes_on, header, lines));
            self.choice.add_pattern(first_line, false, result)?;
        }
        let prose = Vec::from_iter(rest);
        let header = self.read_prose(&prose);
        if let PassageEnd::Header(format, line) = end {
            let first_line = line.number;
            let result = header.and_then(|header| self.read_announced(format, line, header, lines));
            let has_failed = result.is_err();
            self.choice.add_pattern(first_line, true, result)?;
            if has_failed && !self.choice.is_complete() {
                skip_rest_of_pattern(lines)?;
            }
            return Ok(true);
        }
        // Beside other patterns, an apgcode is only the name of an object.
        if self.choice.entries.is_empty() && !is_markup {
            for mention in apgcode::find(&prose, MAX_PATTERNS) {
                self.choice.add_pattern(mention.line, false, mention.read())?;
            }
        }
        Ok(has_blocks && matches!(end, PassageEnd::MoreText))
    }

    /// Takes the lines before a pattern. Those that begin with `#` are its header.
    fn read_prose(&mut self, prose: &[OwnedLine]) -> Result<Header, ReadError> {
        for line in prose {
            self.choice.add_prose(line);
        }
        let mut header = Header::with_fallback_rule(self.fallback_rule.clone());
        for line in prose.iter().filter(|line| line.text.starts_with('#')) {
            header
                .read_comment(&line.text, line.number)
                .map_err(|error| ReadError::AtLine(line.number, error))?;
        }
        Ok(header)
    }

    /// A block that `goes_on` past the lines that were kept is streamed from there.
    fn read_block(
        &self,
        block: Block,
        cells: Vec<OwnedLine>,
        goes_on: bool,
        header: Header,
        lines: &mut Lines,
    ) -> Result<FilePattern, ReadError> {
        if let Some(fault) = block.fault {
            return Err(fault);
        }
        let limits = self.choice.remaining(self.limits);
        let read = |lines: &mut Lines| match &block.notation {
            Notation::Runs => rle::read(lines, header, limits),
            Notation::Coordinates => coordinates::read(lines, header, limits),
            Notation::Grid { signs, .. } => grid::read(lines, header, signs, limits),
        };
        if goes_on {
            lines.push_back(cells);
            read(lines)
        } else {
            lines.read_only(cells, read)
        }
    }

    fn read_announced(
        &self,
        format: Format,
        line: OwnedLine,
        mut header: Header,
        lines: &mut Lines,
    ) -> Result<FilePattern, ReadError> {
        let limits = self.choice.remaining(self.limits);
        match format {
            Format::Macrocell => macrocell::read(lines, header.cleared(), limits),
            Format::MCell => mcell::read(lines, header.cleared(), limits),
            Format::Life => {
                if line.text.starts_with("#P") {
                    lines.push_back([line]);
                }
                lif::read(lines, header, limits)
            }
            Format::Rle => {
                if let Some(size_line) = SizeLine::find(&line.text) {
                    header
                        .read_size_line(&size_line, line.number)
                        .map_err(|error| ReadError::AtLine(line.number, error))?;
                    lines.push_back([OwnedLine { text: size_line.cells.to_owned(), ..line }]);
                }
                rle::read(lines, header, limits)
            }
        }
    }
}

/// Passes over the cells of a pattern that could not be read, so that they do not count as another.
fn skip_rest_of_pattern(lines: &mut Lines) -> Result<(), ReadError> {
    while let Some(line) = lines.next()? {
        if Format::announced_by(line.text).is_some() {
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        } else if line.text.is_empty() || line.fenced || line.text.ends_with('!') {
            break;
        }
    }
    Ok(())
}
