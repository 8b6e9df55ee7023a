//! What the user has said about a pattern file.

use std::num::NonZeroUsize;

use super::RuleFinder;
use crate::life::Rule;

/// How a pattern file is to be read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The rule for a file that gives none, or none that can be run.
    pub fallback_rule: Option<Rule>,
    /// Which of several patterns to read, from 1. By default it is the first that has a header, or else the first.
    pub pattern: Option<NonZeroUsize>,
    /// Where a rule is sought that the file only names.
    pub rules: RuleFinder,
}
