//! A rule with its grid suffix, as files and people give it: by name or spelt out.

use std::fmt;
use std::str::FromStr;

use super::parse::parse_notation;
use super::{Rule, RuleError, presets};
use crate::life::Topology;

/// No rule is as long as this, so no more of a mistake is quoted.
const MAX_LENGTH: usize = 400;

/// A rule as it is written in files and typed: with or without a grid suffix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleSpec {
    /// The rule itself.
    pub rule: Rule,
    /// The grid of the suffix.
    pub topology: Option<Topology>,
    /// A History or Super rule: its further states only mark cells, and the odd ones are alive.
    pub has_marker_states: bool,
}

impl RuleSpec {
    /// The state that a file's state stands for; `None` if the rule has no such state.
    pub fn state_from_file(&self, written: u32) -> Option<u8> {
        if self.has_marker_states {
            return Some(written as u8 % 2);
        }
        (written < self.rule.states.into()).then_some(written as u8)
    }
}

impl FromStr for RuleSpec {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if text.len() > MAX_LENGTH {
            return Err(RuleError::Unknown(format!("{}...", &text[..text.floor_char_boundary(40)])));
        }
        let (typed, suffix) =
            text.split_once(':').map_or((text, None), |(rule, suffix)| (rule, Some(suffix)));
        let typed = typed.trim();
        let without = |ending: &str| {
            let (bare, last) = typed.split_at_checked(typed.len().checked_sub(ending.len())?)?;
            last.eq_ignore_ascii_case(ending).then_some(bare)
        };
        let marked = without("History").or_else(|| without("Super")).and_then(|bare| parse_rule(bare).ok());
        let marked = marked.filter(|rule| rule.states == 2);
        Ok(Self {
            rule: marked.map_or_else(|| parse_rule(typed), Ok)?,
            topology: suffix.map(Topology::from_suffix).transpose()?.flatten(),
            has_marker_states: marked.is_some(),
        })
    }
}

fn parse_rule(typed: &str) -> Result<Rule, RuleError> {
    parse_notation(typed).or_else(|error| presets::find_by_name(typed).ok_or(error))
}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.map(|grid| format!(":{grid}")).unwrap_or_default())
    }
}
