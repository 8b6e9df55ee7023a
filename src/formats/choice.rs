//! Keeps the one pattern that is wanted of those in a text, with what the text around it says.

use super::comments::CommentReader;
use super::stated_rule::StatedRules;
use super::text::OwnedLine;
use super::viewer_script::{ScriptLines, ViewerScript};
use super::{FilePattern, LineError, ParsedPattern, ReadError, ReadOptions, RuleText, prose};
use crate::life::{Cells, Limits, Rect, ScriptOrigin};
use crate::numbers::with_commas;
use crate::remedies::CHOOSE_PATTERN;

/// No more patterns than this are looked for in one text.
pub const MAX_PATTERNS: usize = 10_000;

/// One of the patterns in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternEntry {
    /// Where it is: its first line, or its file in an archive.
    pub place: String,
    /// The name that its comments give it, if it can be read.
    pub name: Option<String>,
}

struct Chosen {
    number: usize,
    /// No later pattern can take its place.
    is_final: bool,
    result: Result<FilePattern, ReadError>,
    rules: StatedRules,
    /// What was said about the nearest earlier pattern.
    earlier_rules: StatedRules,
}

/// Takes the prose and the patterns of a text, in their order.
#[derive(Default)]
pub struct Choice {
    options: ReadOptions,
    pub entries: Vec<PatternEntry>,
    chosen: Option<Chosen>,
    /// What has been said since the last pattern.
    rules: StatedRules,
    earlier_rules: StatedRules,
    /// The first line of prose that looks like cells.
    unread_line: Option<(u64, LineError)>,
    /// The rules that the text holds.
    rule_texts: Vec<RuleText>,
    script_lines: ScriptLines,
    /// The lines of a script since the last pattern.
    last_script: CommentReader,
}

impl Choice {
    pub fn new(options: ReadOptions) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn add_rules(&mut self, texts: impl IntoIterator<Item = RuleText>) {
        self.rule_texts.extend(texts);
    }

    pub fn add_prose(&mut self, line: &OwnedLine) {
        if let Some(comment) = self.script_lines.take(&line.text) {
            self.last_script.read_line(&comment);
            return;
        }
        self.rules.read_line(&line.text);
        if self.unread_line.is_none() {
            self.unread_line = prose::check_apart(&line.text).err().map(|error| (line.number, error));
        }
    }

    /// A fault in a pattern matters only if that is the one chosen. A fault in the file ends the reading.
    pub fn add_pattern(
        &mut self,
        line: u64,
        has_header: bool,
        result: Result<FilePattern, ReadError>,
    ) -> Result<(), ReadError> {
        let result = match result {
            Err(error) if !matches!(error, ReadError::AtLine(..)) => return Err(error),
            result => result,
        };
        let name = result.as_ref().ok().and_then(|read| read.pattern.metadata.name.clone());
        self.entries.push(PatternEntry { place: format!("line {line}"), name });
        let number = self.entries.len();
        self.last_script = CommentReader::default();
        let rules = std::mem::take(&mut self.rules);
        let earlier_rules = self.earlier_rules.clone();
        if !rules.is_empty() {
            self.earlier_rules = rules.as_mentions();
        }
        let is_wanted = match self.options.pattern {
            Some(wanted) => wanted.get() == number,
            None => self.chosen.as_ref().is_none_or(|chosen| has_header && !chosen.is_final),
        };
        if is_wanted {
            let is_final = has_header || self.options.pattern.is_some();
            self.chosen = Some(Chosen { number, is_final, result, rules, earlier_rules });
        }
        Ok(())
    }

    pub fn has_chosen(&self) -> bool {
        self.chosen.is_some()
    }

    /// Whether the rest of the text can change nothing.
    pub fn is_complete(&self) -> bool {
        let has_failed = self.chosen.as_ref().is_some_and(|chosen| chosen.is_final && chosen.result.is_err());
        has_failed || self.entries.len() >= MAX_PATTERNS
    }

    /// The limits for reading a further pattern beside the chosen one.
    pub fn remaining(&self, limits: Limits) -> Limits {
        let read = self.chosen.as_ref().and_then(|chosen| chosen.result.as_ref().ok());
        Limits { in_use: limits.in_use + read.map_or(0, |read| read.pattern.cells.bytes()), ..limits }
    }

    /// Why a text has no patterns.
    pub fn into_refusal(self) -> ReadError {
        if let Some(text) = self.rule_texts.into_iter().next() {
            return ReadError::OnlyRule(Box::new(text));
        }
        self.unread_line.map_or(ReadError::NotAPattern, |(line, error)| ReadError::AtLine(line, error))
    }

    pub fn finish(mut self) -> Result<ParsedPattern, ReadError> {
        let count = self.entries.len();
        let Some(Chosen { number, result, mut rules, earlier_rules, .. }) = self.chosen.take() else {
            return Err(match self.options.pattern {
                Some(wanted) if count > 0 => ReadError::NoSuchPattern { wanted: wanted.get(), count },
                _ => self.into_refusal(),
            });
        };
        let FilePattern { mut pattern, has_rule, named_rule, frame, mut warnings } = result?;
        if number == count {
            pattern.metadata.comments.extend(self.last_script.metadata.comments);
        }
        if let Some(named_rule) = named_rule {
            for text in self.rule_texts {
                self.options.rules.add_text(text);
            }
            named_rule.resolve(&mut pattern, &self.options)?;
        }
        if !has_rule && self.options.fallback_rule.is_none() {
            let mut in_comments = StatedRules::default();
            for comment in &pattern.metadata.comments {
                in_comments.read_line(comment);
            }
            // Files of Life patterns say things like "it also works in HighLife".
            let remarked = in_comments.take_mention();
            rules.extend(in_comments);
            // Prose speaks of the pattern that follows it, if there is one.
            if number == count {
                rules.extend(self.rules);
            }
            let stated = if rules.is_empty() { earlier_rules } else { rules };
            if let Some((spec, warning)) = stated.resolve()? {
                pattern.rule = spec.rule;
                pattern.topology = spec.topology.or(pattern.topology);
                warnings.extend(warning);
            } else if let Some(spec) = remarked {
                warnings.push(format!(
                    "a comment mentions the rule {spec}, but the pattern runs in Life unless you choose that"
                ));
            }
        }
        if let Some(script) = ViewerScript::from_metadata(&pattern.metadata) {
            let cells = frame
                .into_iter()
                .chain(pattern.cells.bounds())
                .reduce(Rect::union)
                .unwrap_or(Rect::cell(0, 0));
            pattern.metadata.script_origin =
                ScriptOrigin::in_file(cells, pattern.topology, pattern.generation);
            warnings.extend(script.cell_warning());
        }
        if count > 1 && self.options.pattern.is_none() {
            warnings.push(format!(
                "there are {} patterns in the text, and this is number {number}; {}",
                with_commas(count),
                CHOOSE_PATTERN.command_line
            ));
        }
        if let Some((line, _)) = self.unread_line {
            warnings.push(format!("line {line} looks like part of a pattern, but was passed over as prose"));
        }
        Ok(ParsedPattern { warnings, pattern_count: count, ..pattern.into() })
    }
}
