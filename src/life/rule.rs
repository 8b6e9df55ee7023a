//! Two-state rules that count eight neighbours, in the spellings that people use.

use std::fmt;
use std::str::FromStr;

use super::{Pattern, Topology, TopologyError};

/// The neighbour counts at which a dead cell is born and a live one survives. Never B0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Bit `n` stands for `n` live neighbours.
    birth: u16,
    survival: u16,
}

/// Rules that have a name: the name, the rule, and what it does.
pub const NAMED_RULES: [(&str, Rule, &str); 12] = [
    ("Life", Rule::LIFE, "Conway's rule: gliders, oscillators and long-lived chaos"),
    ("HighLife", Rule::of(b"36", b"23"), "Like Life, with a small pattern that copies itself"),
    ("Day & Night", Rule::of(b"3678", b"34678"), "Live and dead cells behave alike; try 50% density"),
    ("Seeds", Rule::of(b"2", b""), "Every cell dies at once, and nearly everything explodes"),
    ("Maze", Rule::of(b"3", b"12345"), "Grows into winding corridors"),
    ("Coral", Rule::of(b"3", b"45678"), "Grows slowly, like a reef"),
    ("Diamoeba", Rule::of(b"35678", b"5678"), "Diamonds with restless edges; try 50% density"),
    ("Anneal", Rule::of(b"4678", b"35678"), "Smooths noise into blobs; try 50% density"),
    ("34 Life", Rule::of(b"34", b"34"), "Small oscillators, and soups that boil for ever"),
    ("2x2", Rule::of(b"36", b"125"), "Patterns made of 2 x 2 blocks stay so"),
    ("Replicator", Rule::of(b"1357", b"1357"), "Every pattern turns into copies of itself"),
    ("Life without Death", Rule::of(b"3", b"012345678"), "Cells never die; ladders shoot out of the ink"),
];

/// Why a rule was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum RuleError {
    #[error("\"{0}\" is not a rule that Vivarium knows; write births and survivals as in B3/S23")]
    Unknown(String),
    #[error("the rule \"{0}\" counts 9 neighbours, and a cell has 8")]
    Nine(String),
    #[error("\"{0}\" is {1}, which Vivarium does not run; it runs two-state rules such as B3/S23")]
    Unsupported(String, &'static str),
    #[error(transparent)]
    Topology(#[from] TopologyError),
}

impl Rule {
    /// Conway's B3/S23.
    pub const LIFE: Rule = Rule::of(b"3", b"23");

    const fn of(birth: &[u8], survival: &[u8]) -> Self {
        const fn mask(digits: &[u8]) -> u16 {
            match digits {
                [] => 0,
                [digit, rest @ ..] => 1 << (*digit - b'0') | mask(rest),
            }
        }
        Self { birth: mask(birth), survival: mask(survival) }
    }

    /// Whether a cell with so many live neighbours lives in the next generation.
    pub fn lives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }

    /// The rule's common name.
    pub fn name(self) -> Option<&'static str> {
        NAMED_RULES.iter().find(|(_, rule, _)| *rule == self).map(|(name, ..)| *name)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = |mask: u16| {
            ('0'..='8').zip(0..).filter(|(_, n)| mask >> n & 1 == 1).map(|(d, _)| d).collect::<String>()
        };
        write!(f, "B{}/S{}", digits(self.birth), digits(self.survival))
    }
}

/// A rule as it is written in files and typed: with or without a grid suffix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleSpec {
    /// The rule itself.
    pub rule: Rule,
    /// The grid of the suffix.
    pub topology: Option<Topology>,
    /// A History or Super rule: its further states only mark cells, and the odd ones are alive.
    pub marked: bool,
}

impl RuleSpec {
    /// A pattern's rule and grid.
    pub fn of<C>(pattern: &Pattern<C>) -> Self {
        Self { rule: pattern.rule, topology: pattern.topology, marked: false }
    }
}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.map(|grid| format!(":{grid}")).unwrap_or_default())
    }
}

impl FromStr for RuleSpec {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (typed, suffix) =
            text.split_once(':').map_or((text, None), |(rule, suffix)| (rule, Some(suffix)));
        let typed = typed.trim();
        let word = typed.replace(char::is_whitespace, "").to_lowercase();
        let bare = word.strip_suffix("history").or(word.strip_suffix("super"));
        let rule = parse_rule(bare.unwrap_or(&word), typed)?;
        Ok(Self { rule, topology: suffix.map(str::parse).transpose()?, marked: bare.is_some() })
    }
}

/// `word` is `typed` in lower case and without spaces.
fn parse_rule(word: &str, typed: &str) -> Result<Rule, RuleError> {
    if let Some(rule) = by_name(word) {
        return Ok(rule);
    }
    let Some((birth, survival)) = halves(word) else {
        return Err(match family(word) {
            Some(family) => RuleError::Unsupported(typed.to_owned(), family),
            None => RuleError::Unknown(typed.to_owned()),
        });
    };
    if word.contains('9') {
        return Err(RuleError::Nine(typed.to_owned()));
    }
    if birth.contains('0') {
        return Err(RuleError::Unsupported(typed.to_owned(), "a B0 rule"));
    }
    let distinct =
        |digits: &str| (b'0'..=b'8').filter(|digit| digits.as_bytes().contains(digit)).collect::<Vec<_>>();
    Ok(Rule::of(&distinct(birth), &distinct(survival)))
}

fn by_name(word: &str) -> Option<Rule> {
    let letters =
        |name: &str| name.to_lowercase().replace('&', "and").replace([' ', '-', '_', '\'', '’'], "");
    match letters(word).as_str() {
        "conway" | "conwayslife" | "gameoflife" | "conwaysgameoflife" => Some(Rule::LIFE),
        word => NAMED_RULES.iter().find(|(name, ..)| letters(name) == word).map(|(_, rule, _)| *rule),
    }
}

/// The digits for birth and for survival, if the word is made of just these.
fn halves(word: &str) -> Option<(&str, &str)> {
    let (first, second) = word
        .split_once(['/', '_'])
        .unwrap_or_else(|| word.split_at(word.rfind(['b', 's']).filter(|&at| at > 0).unwrap_or(word.len())));
    let (birth, survival) = match (first.chars().next(), second.chars().next()) {
        (Some('b'), _) | (_, Some('s')) => (first, second),
        (Some('s'), _) | (_, Some('b')) => (second, first),
        // Bare digits name survival first.
        _ if word.contains('/') => (second, first),
        _ => return None,
    };
    let (birth, survival) =
        (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    birth.bytes().chain(survival.bytes()).all(|byte| byte.is_ascii_digit()).then_some((birth, survival))
}

/// The family of a rule that is well formed but not ours.
fn family(word: &str) -> Option<&'static str> {
    let numbered =
        |prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let ends_with = |letter| word.strip_suffix(letter).and_then(halves).is_some();
    let without_shapes = word.replace(|c| "-aceijknqrtwyz".contains(c), "");
    match word {
        _ if word.starts_with("map") => Some("a MAP rule"),
        _ if word == "wireworld" || word.starts_with("jvn") => Some("a rule table"),
        _ if numbered('r') => Some("a Larger than Life rule"),
        _ if numbered('w') => Some("a one-dimensional rule"),
        _ if numbered('g') || word.matches('/').count() == 2 => Some("a Generations rule"),
        _ if ends_with('h') => Some("a hexagonal rule"),
        _ if ends_with('v') => Some("a von Neumann rule"),
        _ if numbered('b') && halves(&without_shapes).is_some() => Some("an isotropic non-totalistic rule"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(text: &str) -> String {
        text.parse::<RuleSpec>().unwrap().rule.to_string()
    }

    #[test]
    fn every_spelling_of_life() {
        for text in [
            "B3/S23",
            "b3s23",
            "S23/B3",
            "s32b3",
            "23/3",
            "B3_S23",
            "Life",
            "conway",
            " B3 / S23 ",
            "LifeHistory",
        ] {
            assert_eq!(canonical(text), "B3/S23", "{text}");
        }
    }

    #[test]
    fn other_rules() {
        let rules = [
            ("B2", "B2/S"),
            ("/2", "B2/S"),
            ("S23", "B/S23"),
            ("B/S", "B/S"),
            ("day and night", "B3678/S34678"),
        ];
        for (text, meant) in rules {
            assert_eq!(canonical(text), meant, "{text}");
        }
        for (name, rule, _) in NAMED_RULES {
            assert_eq!(canonical(name), rule.to_string());
            assert_eq!(canonical(&rule.to_string()), rule.to_string());
        }
    }

    #[test]
    fn a_refused_rule_is_named_with_its_cause() {
        let causes = [
            ("", "not a rule"),
            ("23", "not a rule"),
            ("banana", "not a rule"),
            ("B3/B3", "not a rule"),
            ("Bé/S", "not a rule"),
            ("B39/S23", "9 neighbours"),
            ("B03/S23", "B0"),
            ("345/2/4", "Generations"),
            ("B2/S34H", "hexagonal"),
            ("B2/S3V", "von Neumann"),
            ("B2-a/S12", "non-totalistic"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("W110", "one-dimensional"),
            ("WireWorld", "rule table"),
        ];
        for (text, cause) in causes {
            let message = text.parse::<RuleSpec>().unwrap_err().to_string();
            assert!(message.contains(cause) && message.contains(text), "{text}: {message}");
        }
    }
}
