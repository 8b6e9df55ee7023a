//! The words of a script, and where they stand in the comments.

use std::ops::Range;

const OPEN: &str = "[[";
const CLOSE: &str = "]]";

pub struct Word<'a> {
    /// With its quotes, if it is a string.
    pub text: &'a str,
    /// The index of its comment.
    pub line: usize,
    pub range: Range<usize>,
}

impl Word<'_> {
    /// A decimal number or a fraction.
    pub fn number(&self) -> Option<f64> {
        let (numerator, denominator) = self.text.split_once('/').unwrap_or((self.text, "1"));
        Some(numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?)
            .filter(|number| number.abs() < 1e30)
    }

    /// A quoted string, with its line breaks.
    pub fn string(&self) -> Option<String> {
        let mut characters = self.text.strip_prefix('"')?.chars();
        let mut string = String::new();
        while let Some(character) = characters.next().filter(|&character| character != '"') {
            let escaped = if character == '\\' { characters.next() } else { None };
            string.push(if escaped == Some('n') { '\n' } else { escaped.unwrap_or(character) });
        }
        Some(string)
    }
}

/// Text as a string of a script.
pub fn quote(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    // LifeViewer would take that word for the end of the script.
    format!("\"{}\"", text.replace(char::is_control, " ").replace(CLOSE, "] ]"))
}

/// The words of all the blocks, in order.
pub fn split(comments: &[String]) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut is_inside = false;
    for (line, comment) in comments.iter().enumerate() {
        let mut end = if is_inside || comment.contains(OPEN) { 0 } else { comment.len() };
        while let Some(start) = comment[end..].find(|c: char| !c.is_whitespace()).map(|at| end + at) {
            let rest = &comment[start..];
            end = start
                + if is_inside && rest.starts_with('"') {
                    string_length(rest)
                } else {
                    rest.find(char::is_whitespace).unwrap_or(rest.len())
                };
            match &comment[start..end] {
                OPEN => is_inside = true,
                CLOSE => is_inside = false,
                text if is_inside => words.push(Word { text, line, range: start..end }),
                _ => {}
            }
        }
    }
    words
}

/// Up to the closing quote, or else to the end of the line.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        if character == '"' && !is_escaped {
            return at + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

/// Picks the lines of a script out of the text after a pattern, where they need no `#C`.
#[derive(Default)]
pub struct ScriptLines {
    is_inside: bool,
}

impl ScriptLines {
    /// The line as a comment, if it belongs to a script.
    pub fn take(&mut self, line: &str) -> Option<String> {
        let text = ["#C ", "# "].iter().find_map(|tag| line.strip_prefix(tag)).unwrap_or(line);
        let belongs = self.is_inside && !text.is_empty() || text.split_whitespace().next() == Some(OPEN);
        let last_bracket = text.split_whitespace().rfind(|&word| word == OPEN || word == CLOSE);
        self.is_inside = belongs && last_bracket != Some(CLOSE);
        belongs.then(|| format!("#C {text}"))
    }
}
