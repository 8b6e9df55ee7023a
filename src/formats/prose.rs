//! Tells prose from lines that hold cells but cannot be read. Passed over, those would leave another pattern.

use super::fields::{has_brackets, is_separator};
use super::markup::is_comment;
use super::signs::{Signs, is_live_sign};
use super::{LineError, rle};

/// So many numbers in a row are a list of cells or a row of a grid.
const MANY_NUMBERS: usize = 6;
/// A word of so many dots and live signs is a row, wherever it stands.
const LONG_ROW: usize = 5;

fn words(line: &str) -> Vec<&str> {
    line.split(|c| is_separator(c) || matches!(c, '=' | ':' | '\\')).filter(|word| !word.is_empty()).collect()
}

/// Each stretch of words in a row that pass a test.
fn stretches<'a>(words: &'a [&'a str], passes: impl Fn(&str) -> bool) -> impl Iterator<Item = &'a [&'a str]> {
    words.split(move |word| !passes(word))
}

/// Checks a line that touches a grid whose rows have `width` cells.
pub fn check_beside_grid(line: &str, signs: &Signs, width: usize) -> Result<(), LineError> {
    if is_comment(line) {
        return Ok(());
    }
    let characters = Vec::from_iter(line.chars().filter(|&c| !is_separator(c)));
    let cell_count = characters.iter().filter(|&&c| signs.accepts(c)).count();
    // Beside rows of one length, `8 8` or `Generation 10` is too short to be another.
    let shortest_row = if signs.allow_short_rows() { 2 } else { width };
    let length = if signs.are_plaintext() { line.chars().count() } else { characters.len() };
    let is_mostly_cells = 2 * cell_count >= length.max(3) && cell_count + 1 >= shortest_row;
    let words = words(line);
    let has_row = stretches(&words, |word| word.chars().all(|c| signs.accepts(c))).any(|stretch| {
        let row = stretch.concat();
        row.chars().count() >= shortest_row && row.chars().any(|c| Some(c) != signs.dead() && c != '.')
    });
    let has_empty_field = line.trim_end_matches([',', ';']).split([',', ';', '\t']).any(str::is_empty)
        || line.ends_with([',', ';']) && cell_count + 1 == width;
    match characters.into_iter().find(|&c| !signs.accepts(c)) {
        None if cell_count > 0 && has_empty_field => Err(LineError::EmptyField),
        None if has_row && line.contains(' ') => Err(LineError::Spaces),
        _ if has_row => Err(LineError::CellsAmongWords),
        Some(stray) if is_mostly_cells => Err(LineError::Character(stray)),
        _ => Ok(()),
    }
}

/// Checks a line that touches a list of coordinates.
pub fn check_beside_list(line: &str) -> Result<(), LineError> {
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let has_pair = stretches(&words(line), is_number).any(|numbers| numbers.len() >= 2);
    if has_pair && !is_comment(line) { Err(LineError::Coordinates) } else { Ok(()) }
}

/// Checks a line that touches RLE without a header.
pub fn check_beside_runs(line: &str) -> Result<(), LineError> {
    let has_runs = ["o$", "b$", "$o", "$b"].iter().any(|mark| line.contains(mark));
    if rle::is_broken_header(line) {
        Err(LineError::Header)
    } else if has_runs && !is_comment(line) {
        Err(LineError::Ambiguous)
    } else {
        Ok(())
    }
}

/// Checks a line that belongs to no pattern.
pub fn check_apart(line: &str) -> Result<(), LineError> {
    if is_comment(line) {
        return Ok(());
    } else if rle::is_broken_header(line) {
        return Err(LineError::Header);
    }
    let words = words(line);
    let is_row = |word: &&str| {
        word.len() >= LONG_ROW
            && word.trim_end_matches('.').contains('.')
            && word.contains(|c| c != '.')
            && word.chars().all(|c| c == '.' || is_live_sign(c) && c != '1')
    };
    let is_runs = |word: &&str| {
        word.len() > 3 && word.contains('$') && word.contains(['o', 'A']) && rle::looks_like_cells(word)
    };
    let has_numbers = stretches(&words, |word| word.parse::<i64>().is_ok()).any(|numbers| {
        numbers.len() >= MANY_NUMBERS
            && (has_brackets(line) || numbers.iter().all(|&number| number == "0" || number == "1"))
    });
    let has_one_sign = |sign: char| is_live_sign(sign) && line.chars().all(|c| c == sign || c == ' ');
    if line.contains("  ") && line.starts_with(has_one_sign) {
        Err(LineError::Spaces)
    } else if has_numbers || words.iter().any(|word| is_row(word) || is_runs(word)) {
        Err(LineError::CellsAmongWords)
    } else {
        Ok(())
    }
}
