//! Why a rule was refused.

use crate::life::TopologyError;
use crate::numbers::with_commas;

/// Why a rule was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum RuleError {
    #[error("\"{0}\" is not a rule that Vivarium knows; write births and survivals as in B3/S23")]
    Unknown(String),
    #[error("the rule \"{0}\" counts {1} neighbours, and a cell has {2}")]
    TooManyNeighbours(String, u32, u32),
    #[error("the rule \"{rule}\" names the shape {count}{letter}, and {count} takes {}", list_letters(known))]
    UnknownLetter { rule: String, count: u32, letter: char, known: String },
    #[error("the rule \"{0}\" must have from 2 to 256 states")]
    StateCount(String),
    #[error("the rule \"{0}\" needs 86 base-64 characters after MAP, or 22 or 6 for fewer neighbours")]
    MapLength(String),
    #[error("the rule \"{0}\" needs an even number up to 254, since an odd one would fill empty space")]
    WolframNumber(String),
    #[error(
        "the rule \"{0}\" cannot be read: {1}. Write it as in R5,C0,M1,S34..58,B34..45,NM or R2,C0,S6-9,B7-8"
    )]
    RangeNotation(String, String),
    #[error("the rule \"{0}\" is no turmite: {1}")]
    Turmite(String, &'static str),
    #[error("the rule that begins \"{0}\" is longer than the limit of {max} characters", max = with_commas(*.1))]
    TooLong(String, usize),
    #[error("\"{0}\" is {1}, which Vivarium does not run")]
    Unsupported(String, &'static str),
    #[error(transparent)]
    Topology(#[from] TopologyError),
}

fn list_letters(letters: &str) -> String {
    if letters.is_empty() { "no letters".to_owned() } else { format!("only the letters {letters}") }
}
