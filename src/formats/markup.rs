//! What forums, mail and Markdown put around a pattern.

const OPENING_TAG: &str = "[code]";
const OPENING_TAGS: [&str; 2] = [OPENING_TAG, "code: select all"];
const CLOSING_TAG: &str = "[/code]";
/// What a spreadsheet writes after `#` in place of a value.
const SPREADSHEET_ERRORS: [&str; 7] = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];

/// Cuts a line where a code block begins or ends within it. `None` if it has no such place.
pub fn split_at_tags(line: &str) -> Option<Vec<String>> {
    if !line.contains(['[', ':']) {
        return None;
    }
    let lower = line.to_ascii_lowercase();
    let mut pieces = vec![String::new()];
    let mut from = 0;
    // A comment may speak of tags.
    let openings = if strip_markup(line).0.starts_with(['#', '!'])
        && !lower.contains("[code]#")
        && !lower.contains("[code]!")
    {
        &[][..]
    } else {
        &OPENING_TAGS
    };
    let mut tags = Vec::from_iter(
        openings.iter().chain([&CLOSING_TAG]).flat_map(|tag| lower.match_indices(tag).take(8)),
    );
    tags.sort_unstable();
    for (at, tag) in tags {
        pieces.last_mut()?.push_str(&line[from..at]);
        if tag == CLOSING_TAG {
            pieces.last_mut()?.push_str(CLOSING_TAG);
        }
        pieces.push(if tag == CLOSING_TAG { "" } else { OPENING_TAG }.to_owned());
        from = at + tag.len();
    }
    pieces.last_mut()?.push_str(&line[from..]);
    pieces.retain(|piece| strip_markup(piece) != ("", false));
    (from > 0).then_some(pieces)
}

/// Whether a line after some numbers or rows of cells cannot be more of them, whole or damaged.
pub fn is_prose(line: &str) -> bool {
    let unsigned = line.strip_prefix(['-', '+']).unwrap_or(line);
    !line.is_empty()
        && !line.starts_with(['#', '.', '*', '$'])
        && !unsigned.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a line is a comment after `!` or `#`. Markdown's `![picture]` is none, nor is a row such as `#..#`.
pub fn is_comment(line: &str) -> bool {
    match line.strip_prefix('#') {
        Some(rest) if SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error)) => false,
        Some(rest) => {
            rest.is_empty() || rest.trim_start_matches(['#', ' ']).starts_with(char::is_alphanumeric)
        }
        None => line.starts_with('!') && !(line.starts_with("![") && line.contains("](")),
    }
}

/// Strips what forums, mail and Markdown put around a line, and says whether that held a fence.
pub fn strip_markup(line: &str) -> (&str, bool) {
    let bare = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>').trim_end();
    if !bare.starts_with(['[', '`', '~']) && !bare.ends_with([']', '`']) {
        return (bare, false);
    }
    let is_tag = |part: Option<&str>, tag: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(tag));
    let mut text = bare;
    if is_tag(text.get(..6), "[code]") {
        text = &text[6..];
    }
    if is_tag(text.get(text.len().saturating_sub(7)..), "[/code]") {
        text = &text[..text.len() - 7];
    }
    let names_language =
        |fence| text.strip_prefix(fence).is_some_and(|rest: &str| rest.chars().all(char::is_alphabetic));
    let text =
        if names_language("```") || names_language("~~~") { "" } else { text.trim_matches('`').trim() };
    (text, text.len() != bare.len())
}
