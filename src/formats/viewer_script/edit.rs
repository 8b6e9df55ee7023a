//! Changes a script where it stands in the comments, so that all that Vivarium does not know of it is kept.

use std::borrow::Cow;
use std::ops::Range;

use super::parse::parse;
use super::words::{Word, quote, split};
use crate::life::{Metadata, ScriptOrigin};

/// New text for a part of a comment.
struct Replacement {
    line: usize,
    range: Range<usize>,
    text: String,
}

impl Replacement {
    fn of(word: &Word, text: String) -> Self {
        Self { line: word.line, range: word.range.clone(), text }
    }
}

fn replace(comments: &mut [String], mut replacements: Vec<Replacement>) {
    replacements.sort_by_key(|replacement| replacement.range.start);
    for Replacement { line, range, text } in replacements.into_iter().rev() {
        comments[line].replace_range(range, &text);
    }
}

/// The comments, with the script's places counted from the origin that they have in a file.
pub fn comments_for_file(metadata: &Metadata, origin: impl FnOnce() -> ScriptOrigin) -> Cow<'_, [String]> {
    let words = split(&metadata.comments);
    if words.is_empty() {
        return Cow::Borrowed(&metadata.comments);
    }
    let [from, to] = [metadata.script_origin, origin()];
    let parsed = parse(&words, from);
    let mut replacements = Vec::new();
    for (indices, from, to) in
        [(&parsed.label_coordinates, from.labels, to.labels), (&parsed.view_coordinates, from.view, to.view)]
    {
        for axis in (0..2).filter(|&axis| from[axis] != to[axis]) {
            let by = (i128::from(from[axis]) - i128::from(to[axis])) as f64;
            let moved = |word: &Word| Some(Replacement::of(word, rounded(word.number()? + by)));
            replacements.extend(indices[axis].iter().filter_map(|&index| moved(&words[index])));
        }
    }
    let mut comments = metadata.comments.clone();
    replace(&mut comments, replacements);
    Cow::Owned(comments)
}

fn rounded(number: f64) -> String {
    ((number * 1e4).round() / 1e4 + 0.0).to_string()
}

/// Adds a label that is centred on a cell, and has its usual size at so many pixels a cell.
pub fn add_label(metadata: &mut Metadata, cell: [i64; 2], zoom: f64, text: &str) {
    let [x, y] = [0, 1].map(|axis| i128::from(cell[axis]) - i128::from(metadata.script_origin.labels[axis]));
    let zoom = if zoom < 1.0 { -(1.0 / zoom).min(32.0) } else { zoom.min(64.0) };
    let zoom = (zoom * 10.0).round() / 10.0;
    // It comes first, where no setting for other labels holds yet.
    let first_script = split(&metadata.comments).first().map(|word| word.line);
    let at = first_script
        .and_then(|line| metadata.comments[..=line].iter().rposition(|comment| comment.contains("[[")));
    let label = format!("[[ LABEL {x} {y} {zoom} FIXED {} ]]", quote(text));
    metadata.comments.insert(at.unwrap_or(metadata.comments.len()), label);
}

/// Gives other words to a label, by its index among the script's annotations.
pub fn set_label_text(metadata: &mut Metadata, index: usize, text: &str) {
    let words = split(&metadata.comments);
    let own = parse(&words, metadata.script_origin).annotation_words.get(index).cloned().unwrap_or_default();
    let string = words[own].last().filter(|word| word.string().is_some());
    let replacements = Vec::from_iter(string.map(|word| Replacement::of(word, quote(text))));
    replace(&mut metadata.comments, replacements);
}

/// Removes a label, by its index among the script's annotations, and any comment that held nothing else.
pub fn remove_label(metadata: &mut Metadata, index: usize) {
    let words = split(&metadata.comments);
    let own = parse(&words, metadata.script_origin).annotation_words.get(index).cloned().unwrap_or_default();
    let replacements = words[own].iter().map(|word| Replacement::of(word, String::new())).collect();
    replace(&mut metadata.comments, replacements);
    metadata.comments.retain(|comment| !comment.split_whitespace().eq(["[[", "]]"]));
}
