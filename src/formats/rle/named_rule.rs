//! A rule that a header gives by name. Its file may come after the cells, so it is looked up when all has been read.

use crate::formats::{LineError, ReadError, ReadOptions, RuleFileError};
use crate::life::{Pattern, RuleSpec, StoredCells};

pub struct NamedRule {
    /// With any grid suffix.
    text: String,
    line: u64,
    /// The highest state among the cells, and the first line that has it.
    highest_state: (u8, u64),
}

impl NamedRule {
    pub fn new(text: &str, line: u64) -> Self {
        Self { text: text.to_owned(), line, highest_state: (0, line) }
    }

    /// Notes that the cells up to a line have a state.
    pub fn note_state(&mut self, state: u8, line: u64) {
        let (highest, _) = self.highest_state;
        if state > highest {
            self.highest_state = (state, line);
        }
    }

    /// Gives the rule to a pattern whose cells were read as if it had every state.
    pub fn resolve(self, pattern: &mut Pattern, options: &ReadOptions) -> Result<(), ReadError> {
        let (name, _) = RuleSpec::split(&self.text);
        let rule = match (options.rules.find(name), &options.fallback_rule) {
            (Ok(rule), _) => rule,
            (Err(_), Some(fallback)) => fallback.clone(),
            (Err(RuleFileError::Rule(cause)), _) => return Err(ReadError::AtLine(self.line, cause.into())),
            (Err(cause @ RuleFileError::Missing { .. }), _) => {
                return Err(ReadError::AtLine(self.line, LineError::RuleFile(cause)));
            }
            (Err(cause), _) => return Err(ReadError::RuleFile(cause)),
        };
        let (state, line) = self.highest_state;
        if u16::from(state) >= rule.states() {
            return Err(ReadError::AtLine(line, LineError::State(state.into(), rule.states())));
        }
        if let StoredCells::Tree(tree) = &mut pattern.cells {
            tree.layers = tree.layers.min(rule.layers());
        }
        pattern.topology = pattern.topology.map(|grid| grid.with_min_side(rule.min_grid_side()));
        pattern.rule = rule;
        Ok(())
    }
}
