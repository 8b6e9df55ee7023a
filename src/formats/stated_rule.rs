//! The rule that comments or prose state for a pattern whose format gives none.

use super::{ReadError, rle};
use crate::life::{Rule, RuleError, RuleSpec};

/// More words than this after `Rule:` are a sentence, not a name.
const MAX_NAME_WORDS: usize = 3;

/// What some lines say about the rule.
#[derive(Clone, Default)]
pub struct StatedRules {
    /// From lines such as `Rule: B36/S23`.
    labelled: Vec<RuleSpec>,
    /// From such a line, whose rule cannot be run.
    unusable: Option<RuleError>,
    /// From sentences such as "it replicates in B36/S23".
    mentioned: Vec<RuleSpec>,
}

impl StatedRules {
    pub fn is_empty(&self) -> bool {
        self.labelled.is_empty() && self.unusable.is_none() && self.mentioned.is_empty()
    }

    pub fn read_line(&mut self, line: &str) {
        match rle::rule_of_comment(line)
            .or_else(|| labelled_value(line))
            .map(|value| (value, parse_value(value)))
        {
            Some((_, Ok(spec))) => add(&mut self.labelled, spec),
            Some((value, Err(error))) if value.split_whitespace().count() <= MAX_NAME_WORDS => {
                self.unusable.get_or_insert(error);
            }
            _ => self.read_sentence(line),
        }
    }

    /// Drops the rules that sentences mention, and gives the first of them that is not Life.
    pub fn take_mention(&mut self) -> Option<RuleSpec> {
        std::mem::take(&mut self.mentioned).into_iter().find(|spec| spec.rule != Rule::LIFE)
    }

    pub fn extend(&mut self, later: Self) {
        for spec in later.labelled {
            add(&mut self.labelled, spec);
        }
        for spec in later.mentioned {
            add(&mut self.mentioned, spec);
        }
        self.unusable = self.unusable.take().or(later.unusable);
    }

    fn read_sentence(&mut self, line: &str) {
        let words = line.split(|c: char| c.is_whitespace() || "=\"'`*()[]<>".contains(c));
        let mut follows_label = false;
        for word in words.map(|word| word.trim_matches(['.', ',', ';', ':', '!', '?', '#'])) {
            let is_notation = word.starts_with(['B', 'b', 'S', 's'])
                && word.contains(|c: char| c.is_ascii_digit())
                && (word.contains('/') || word.contains(['B', 'b']) && word.contains(['S', 's']));
            let is_name = word.len() > "Life".len() && word.ends_with("Life");
            // A lone `b` or `s` would be a rule too.
            let is_labelled = follows_label && word.len() > 2;
            if (is_notation || is_name || is_labelled)
                && self.mentioned.len() < 2
                && let Ok(spec) = word.parse()
            {
                add(&mut self.mentioned, spec);
            }
            follows_label = is_label(word) || follows_label && ["", "is"].contains(&word);
        }
    }

    /// The rule, and a warning if it is not Life and no line says outright that it is the pattern's.
    pub fn resolve(self) -> Result<Option<(RuleSpec, Option<String>)>, ReadError> {
        if let Some(error) = self.unusable {
            return Err(ReadError::StatedRule(error));
        }
        let is_labelled = !self.labelled.is_empty();
        let specs = if is_labelled { self.labelled } else { self.mentioned };
        match &specs[..] {
            [] => Ok(None),
            [spec] => {
                let needs_warning = !is_labelled && (spec.rule != Rule::LIFE || spec.topology.is_some());
                let warning = format!(
                    "the pattern has no rule of its own, so it runs in {spec}, which the text mentions"
                );
                Ok(Some((spec.clone(), needs_warning.then_some(warning))))
            }
            [first, second, ..] => Err(ReadError::SeveralRules(first.to_string(), second.to_string())),
        }
    }

    /// These statements, as they bear on a later pattern that has none of its own.
    pub fn as_mentions(&self) -> Self {
        let mentioned = if self.labelled.is_empty() { &self.mentioned } else { &self.labelled };
        Self { labelled: Vec::new(), unusable: self.unusable.clone(), mentioned: mentioned.clone() }
    }
}

/// Two different rules are enough to report.
fn add(specs: &mut Vec<RuleSpec>, spec: RuleSpec) {
    let is_new = !specs.iter().any(|known| known.rule == spec.rule && known.topology == spec.topology);
    if is_new && specs.len() < 2 {
        specs.push(spec);
    }
}

fn is_label(word: &str) -> bool {
    ["rule", "rules", "rulestring", "ruleset"].iter().any(|label| word.eq_ignore_ascii_case(label))
}

/// What follows `rule:` or `rule =` at the start of a line or a comment, without quotes.
fn labelled_value(line: &str) -> Option<&str> {
    let (label, value) = line.split_once([':', '='])?;
    let label = ["#C ", "#c ", "#D "].iter().find_map(|tag| label.strip_prefix(tag)).unwrap_or(label);
    let value = value.trim_matches([' ', '\t', '"', '\'', '`', '*', ',', ';', '.']);
    (is_label(label.trim_matches(|c: char| !c.is_alphanumeric())) && !value.is_empty()).then_some(value)
}

/// A remark may follow the rule, as in `B36/S23 (HighLife)`.
fn parse_value(value: &str) -> Result<RuleSpec, RuleError> {
    value.parse().or_else(|error| {
        let first_word = value.split([' ', '"', '\'']).next().unwrap_or(value).trim_end_matches([',', ';']);
        if first_word.len() > 2 { first_word.parse().map_err(|_| error) } else { Err(error) }
    })
}
