//! Why a rule could not be had from a file.

use crate::life::RuleError;
use crate::remedies::SUPPLY_RULE;

/// Why a rule could not be had from a file.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum RuleFileError {
    #[error(
        "\"{name}\" is not a rule that Vivarium knows, and there is no {file} {}. {}, or write births and survivals as in B3/S23",
        list_places(places), SUPPLY_RULE.command_line
    )]
    Missing { name: String, file: String, places: Vec<String> },
    #[error("{file}, line {line}: {fault}")]
    Broken { file: String, line: u64, fault: String },
    #[error("{file} cannot be used: {cause}")]
    Unusable { file: String, cause: String },
    #[error(transparent)]
    Rule(#[from] RuleError),
}

fn list_places(places: &[String]) -> String {
    match places {
        [] => "to be found".to_owned(),
        [only] => format!("in {only}"),
        [others @ .., last] => format!("in {} or {last}", others.join(", ")),
    }
}
