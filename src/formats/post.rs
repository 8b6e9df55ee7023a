//! A short text with several patterns, such as a forum post, kept so that each of them can be offered.

use std::io::{BufReader, Read};
use std::num::NonZeroUsize;

use super::{ParsedPattern, ReadError, ReadOptions, list_patterns, peek, read_with_options};
use crate::job::Progress;
use crate::life::Limits;

/// A text is read again for each of its patterns, so both must be limited.
const MAX_BYTES: u64 = 1 << 20;
const MAX_PATTERNS: usize = 100;

/// A text with several patterns, as it came.
#[derive(Debug)]
pub struct Post(Vec<u8>);

/// One of the patterns in a post.
#[derive(Debug)]
pub struct PostPattern {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// The pattern, or what is wrong with it.
    pub parsed: Result<ParsedPattern, ReadError>,
}

impl Post {
    /// Reads a pattern as [`read_with_options`] does, and keeps the text with it if that is a post.
    pub fn read_pattern(
        options: ReadOptions,
        input: impl Read,
        limits: Limits,
        progress: &Progress,
    ) -> Result<ParsedPattern, ReadError> {
        let (head, input) = peek(input, MAX_BYTES + 1)?;
        let mut parsed =
            read_with_options(options, BufReader::with_capacity(1 << 16, input), limits, progress)?;
        if head.len() as u64 <= MAX_BYTES && (2..=MAX_PATTERNS).contains(&parsed.pattern_count) {
            parsed.post = Some(Self(head));
        }
        Ok(parsed)
    }

    /// All its patterns, in order. Together they stay within the limits.
    pub fn patterns(&self, mut limits: Limits, progress: &Progress) -> Result<Vec<PostPattern>, ReadError> {
        let mut patterns = Vec::new();
        for entry in list_patterns(&self.0[..], limits, progress)? {
            progress.check()?;
            let options = ReadOptions { pattern: NonZeroUsize::new(patterns.len() + 1), fallback_rule: None };
            let parsed = read_with_options(options, &self.0[..], limits, progress);
            limits.in_use += parsed.as_ref().map_or(0, |parsed| parsed.pattern.cells.bytes());
            patterns.push(PostPattern { line: entry.line, parsed });
        }
        Ok(patterns)
    }
}
