//! A short text with several patterns, such as a forum post, kept so that each of them can be offered.

use std::io::{BufReader, Read};
use std::num::NonZeroUsize;

use super::{ParsedPattern, ReadError, ReadOptions, RuleFinder, list_patterns, peek, read_with_options};
use crate::job::Progress;
use crate::life::Limits;

/// A text is read again for each of its patterns, so both must be limited.
const MAX_BYTES: u64 = 1 << 20;
const MAX_PATTERNS: usize = 100;

/// A text or an archive with several patterns, as it came.
#[derive(Debug)]
pub struct Post {
    bytes: Vec<u8>,
    rules: RuleFinder,
}

/// One of the patterns in a post.
#[derive(Debug)]
pub struct PostPattern {
    /// Where it is: its first line, or its file in an archive.
    pub place: String,
    /// The pattern, or what is wrong with it.
    pub parsed: Result<ParsedPattern, ReadError>,
}

impl Post {
    /// Reads a pattern as [`read_with_options`] does, and keeps the text with it if that is a post.
    pub fn read_pattern(
        options: &ReadOptions,
        input: impl Read,
        limits: Limits,
        progress: &Progress,
    ) -> Result<ParsedPattern, ReadError> {
        let (head, input) = peek(input, MAX_BYTES + 1)?;
        let mut parsed =
            read_with_options(options, BufReader::with_capacity(1 << 16, input), limits, progress)?;
        if head.len() as u64 <= MAX_BYTES && (2..=MAX_PATTERNS).contains(&parsed.pattern_count) {
            parsed.post = Some(Self { bytes: head, rules: options.rules.clone() });
        }
        Ok(parsed)
    }

    /// All its patterns, in order. Together they stay within the limits.
    pub fn patterns(&self, mut limits: Limits, progress: &Progress) -> Result<Vec<PostPattern>, ReadError> {
        let mut patterns = Vec::new();
        for entry in list_patterns(&self.bytes[..], limits, progress)? {
            progress.check()?;
            let options = ReadOptions {
                pattern: NonZeroUsize::new(patterns.len() + 1),
                fallback_rule: None,
                rules: self.rules.clone(),
            };
            let parsed = read_with_options(&options, &self.bytes[..], limits, progress);
            limits.in_use += parsed.as_ref().map_or(0, |parsed| parsed.pattern.cells.bytes());
            patterns.push(PostPattern { place: entry.place, parsed });
        }
        Ok(patterns)
    }
}
