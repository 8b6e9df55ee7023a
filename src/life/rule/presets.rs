//! The rules that have a name, from `assets/rules.tsv`.

use std::sync::LazyLock;

use super::{Rule, bit, range};
use crate::names::normalise;

/// A rule with a name, and the soup that shows it at its best.
#[derive(Debug, PartialEq, Eq)]
pub struct RulePreset {
    /// What people call it.
    pub name: &'static str,
    /// The rule.
    pub rule: Rule,
    /// The soup's density in percent.
    pub density: u8,
    /// The side of the soup's patch, if it should not fill the grid.
    pub patch: Option<u32>,
    /// A line on what it does.
    pub description: &'static str,
}

/// Every named rule, Life first.
pub fn presets() -> &'static [RulePreset] {
    static PRESETS: LazyLock<Vec<RulePreset>> = LazyLock::new(|| {
        let lines = include_str!("../../../assets/rules.tsv").lines().skip(1);
        lines.map(|line| parse_preset(line).expect("a test reads every preset")).collect()
    });
    &PRESETS
}

fn parse_preset(line: &'static str) -> Option<RulePreset> {
    let [name, rule, density, patch, description] = Vec::from_iter(line.split('\t')).try_into().ok()?;
    let rule = if range::is_notation(rule) {
        range::parse(rule).ok()?.into()
    } else {
        bit::parse(rule).ok()?.into()
    };
    Some(RulePreset { name, rule, density: density.parse().ok()?, patch: patch.parse().ok(), description })
}

/// The rule of a name, whatever its case and punctuation.
pub(super) fn find_by_name(name: &str) -> Option<Rule> {
    match normalise(name).as_str() {
        "life" | "conway" | "conwayslife" | "gameoflife" | "conwaysgameoflife" => Some(Rule::LIFE),
        name => {
            presets().iter().find(|preset| normalise(preset.name) == name).map(|preset| preset.rule.clone())
        }
    }
}
