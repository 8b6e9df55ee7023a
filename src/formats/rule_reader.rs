//! Reads the lines of a rule, from a file of its own or from among other text.

use std::io::{BufReader, Read};
use std::path::Path;

use super::ReadError;
use super::rule_file::{MAX_RULE_BYTES, RuleFileError, RuleText, begins_rule};
use super::text::Lines;
use crate::job::Progress;
use crate::numbers::format_memory;

/// Reads a whole file.
pub fn read_rule_file(path: &Path, input: impl Read) -> Result<RuleText, RuleFileError> {
    let mut text = RuleText::for_file(path);
    let progress = Progress::default();
    let read = Lines::new(BufReader::new(input), 2 * MAX_RULE_BYTES, &progress).and_then(|mut lines| {
        let mut bytes = 0;
        while let Some(line) = lines.next()? {
            count_line(line.text, &mut bytes)?;
            if begins_rule(line.text).is_none() {
                text.add_line(line.number, line.text);
            }
        }
        Ok(())
    });
    match read {
        Ok(()) => Ok(text),
        Err(cause) => Err(text.unusable(&cause.to_string())),
    }
}

/// Reads what follows a `@RULE` line among other text: up to the end of its code block, another rule or a pattern.
pub fn read_embedded_rule(
    name: &str,
    lines: &mut Lines,
    begins_pattern: impl Fn(&str) -> bool,
) -> Result<RuleText, ReadError> {
    let mut text = RuleText::new(name, format!("the rule {name}"));
    let mut bytes = 0;
    while let Some(line) = lines.next()? {
        count_line(line.text, &mut bytes)?;
        let has_sections = text.has_sections();
        if begins_rule(line.text).is_some() || has_sections && begins_pattern(line.text) {
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        }
        text.add_line(line.number, line.text);
        if line.fenced && has_sections {
            break;
        }
    }
    Ok(text)
}

fn count_line(line: &str, bytes: &mut u64) -> Result<(), ReadError> {
    *bytes += line.len() as u64 + 1;
    if *bytes > MAX_RULE_BYTES {
        Err(ReadError::RuleTooLong(format_memory(MAX_RULE_BYTES.into())))
    } else {
        Ok(())
    }
}
