//! The rules that have a name, from `assets/rules.tsv`.

use std::sync::LazyLock;

use super::{Rule, parse};

/// A rule with a name, and the soup that shows it at its best.
#[derive(Debug, PartialEq, Eq)]
pub struct NamedRule {
    /// What people call it.
    pub name: &'static str,
    /// The rule.
    pub rule: Rule,
    /// The soup's density in percent.
    pub density: u8,
    /// The side of the soup's patch, if it should not fill the grid.
    pub patch: Option<u32>,
    /// A line on what it does.
    pub about: &'static str,
}

/// Every named rule, Life first.
pub fn gallery() -> &'static [NamedRule] {
    static GALLERY: LazyLock<Vec<NamedRule>> = LazyLock::new(|| {
        let lines = include_str!("../../../assets/rules.tsv").lines().skip(1);
        lines.map(|line| entry(line).expect("a test reads the whole gallery")).collect()
    });
    &GALLERY
}

fn entry(line: &'static str) -> Option<NamedRule> {
    let [name, rule, density, patch, about] = Vec::from_iter(line.split('\t')).try_into().ok()?;
    let rule = parse::notation(rule).ok()?;
    Some(NamedRule { name, rule, density: density.parse().ok()?, patch: patch.parse().ok(), about })
}

/// The rule of a name, whatever its case and punctuation.
pub(super) fn by_name(name: &str) -> Option<Rule> {
    let plain =
        |name: &str| name.to_lowercase().replace('&', "and").replace(|c: char| !c.is_alphanumeric(), "");
    match plain(name).as_str() {
        "life" | "conway" | "conwayslife" | "gameoflife" | "conwaysgameoflife" => Some(Rule::LIFE),
        name => gallery().iter().find(|named| plain(named.name) == name).map(|named| named.rule),
    }
}
