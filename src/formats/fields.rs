//! Divides a line into fields, as spreadsheets, tables and programs' lists separate them.

const OPENING_BRACKETS: [char; 3] = ['(', '[', '{'];
const CLOSING_BRACKETS: [char; 3] = [')', ']', '}'];
/// Between two of these a field may be empty. Spaces separate the fields of a line that has none of them.
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
const QUOTES: [char; 2] = ['"', '\''];

/// The records of a line, each as its fields. A closing bracket ends a record, so `(1, 0), (2, 1)` has two.
pub fn records(line: &str) -> Vec<Vec<&str>> {
    if !has_brackets(line) {
        return vec![fields(line)];
    }
    let precedes_record = |c: char| OPENING_BRACKETS.contains(&c) || matches!(c, ',' | ';' | ' ' | '\t');
    let pieces = line.split(CLOSING_BRACKETS).map(|piece| piece.trim_start_matches(precedes_record));
    pieces.filter(|piece| !piece.is_empty()).map(fields).collect()
}

pub fn has_brackets(line: &str) -> bool {
    line.contains(OPENING_BRACKETS) || line.contains(CLOSING_BRACKETS)
}

/// Whether a character can only stand between fields or around them.
pub fn is_separator(c: char) -> bool {
    c == ' '
        || DELIMITERS.contains(&c)
        || QUOTES.contains(&c)
        || OPENING_BRACKETS.contains(&c)
        || CLOSING_BRACKETS.contains(&c)
}

fn fields(record: &str) -> Vec<&str> {
    let record = record.strip_prefix('|').unwrap_or(record);
    let pieces = match DELIMITERS.into_iter().find(|&delimiter| record.contains(delimiter)) {
        Some(delimiter) => Vec::from_iter(record.split(delimiter)),
        None => Vec::from_iter(record.split_whitespace()),
    };
    let mut fields = Vec::from_iter(pieces.into_iter().map(|piece| piece.trim().trim_matches(QUOTES).trim()));
    // A delimiter may end the last field too.
    if fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}
