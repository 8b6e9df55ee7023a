//! A rule with its grid suffix, as files and people give it: by name or spelt out.

use std::fmt;
use std::str::FromStr;

use super::{Rule, RuleError, StateRule, bit, presets, range};
use crate::life::Topology;

/// Golly's limit.
const MAX_LENGTH: usize = 2000;

/// A rule as it is written in files and typed: with or without a grid suffix.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleSpec {
    /// The rule itself.
    pub rule: Rule,
    /// The grid of the suffix.
    pub topology: Option<Topology>,
}

impl RuleSpec {
    /// The rule's part of a text, and the grid suffix without its colon.
    pub fn split(text: &str) -> (&str, &str) {
        let (rule, suffix) = text.split_once(':').unwrap_or((text, ""));
        (rule.trim(), suffix.trim())
    }

    /// A rule on the grid of a suffix. As in Golly, a side that is too short for the rule is raised.
    pub fn with_suffix(rule: Rule, suffix: &str) -> Result<Self, RuleError> {
        let topology = if suffix.is_empty() { None } else { Topology::from_suffix(suffix)? };
        Ok(Self { topology: topology.map(|grid| grid.with_min_side(rule.min_grid_side())), rule })
    }
}

impl Rule {
    /// A rule whose spelling has one meaning everywhere, so that no `.rule` file can take its place.
    pub fn from_notation(typed: &str) -> Result<Self, RuleError> {
        if typed.len() > MAX_LENGTH {
            return Err(RuleError::TooLong(typed[..typed.floor_char_boundary(40)].to_owned(), MAX_LENGTH));
        } else if typed.eq_ignore_ascii_case("Life") {
            return Ok(Self::LIFE);
        } else if range::is_notation(typed) {
            return range::parse(typed).map(Self::from);
        }
        let fixed = StateRule::von_neumann(typed).or_else(|| StateRule::with_markers(typed, parse_base));
        fixed.map_or_else(|| bit::parse(typed).map(Self::from), |rule| Ok(rule.into()))
    }

    /// A rule that is spelt out, or that is built in under a name.
    fn from_text(typed: &str) -> Result<Self, RuleError> {
        Self::from_notation(typed).or_else(|error| match presets::find_by_name(typed) {
            Some(rule) => Ok(rule),
            None => StateRule::built_in(typed).unwrap_or(Err(error)).map(Self::from),
        })
    }
}

/// What stands before a suffix such as `History`.
fn parse_base(typed: &str) -> Option<bit::BitRule> {
    bit::parse(typed).ok().or_else(|| presets::find_by_name(typed)?.base())
}

impl FromStr for RuleSpec {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (rule, suffix) = Self::split(text);
        Self::with_suffix(Rule::from_text(rule)?, suffix)
    }
}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.map(|grid| format!(":{grid}")).unwrap_or_default())
    }
}
