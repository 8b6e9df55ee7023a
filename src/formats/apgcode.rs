//! Catagolue's names for objects, such as `xq4_153`, which spell out their cells.

use super::text::OwnedLine;
use super::{FilePattern, LineError, ReadError};
use crate::life::{CellSet, Pattern, RuleSpec, StoredCells};

/// No object on record needs a hundredth of this.
const MAX_LENGTH: usize = 1 << 16;

/// Whether a word begins as an apgcode does: `xs4_`, or a prefix of those that hold no cells.
pub fn is_apgcode(word: &str) -> bool {
    let Some((prefix, _)) = word.split_once('_') else { return false };
    let number = ["xs", "xp", "xq", "yl"].iter().find_map(|kind| prefix.strip_prefix(kind));
    number.is_some_and(|number| number.parse::<u64>().is_ok()) || ["ov", "zz"].contains(&prefix)
}

/// The different apgcodes in a text, up to `limit`. As in Catagolue's addresses, a slash and a rule may follow each.
pub fn find(lines: &[OwnedLine], limit: usize) -> Vec<Mention<'_>> {
    let mut found = Vec::<Mention>::new();
    for line in lines {
        for word in line.text.split(|c: char| !c.is_ascii_alphanumeric() && !"_/-".contains(c)) {
            let mut parts = word.split('/').skip_while(|part| !is_apgcode(part));
            let Some(code) = parts.next() else { continue };
            let rule = parts.next().filter(|rule| !rule.is_empty());
            if let Some(earlier) = found.iter_mut().find(|earlier| earlier.code == code) {
                earlier.rule = rule.or(earlier.rule);
            } else if found.len() < limit {
                found.push(Mention { line: line.number, code, rule });
            }
        }
    }
    found
}

/// An apgcode in a text.
pub struct Mention<'a> {
    pub line: u64,
    code: &'a str,
    rule: Option<&'a str>,
}

impl Mention<'_> {
    pub fn read(&self) -> Result<FilePattern, ReadError> {
        read(self.code, self.rule).map_err(|error| ReadError::AtLine(self.line, error))
    }
}

fn read(code: &str, rule: Option<&str>) -> Result<FilePattern, LineError> {
    let (prefix, strips) = code
        .split_once('_')
        .filter(|_| code.starts_with('x'))
        .ok_or(LineError::Apgcode("it names a kind of object, and holds no cells"))?;
    if strips.len() > MAX_LENGTH {
        return Err(LineError::Apgcode("it is longer than the limit of 65,536 characters"));
    } else if strips.is_empty() {
        return Err(LineError::Apgcode("it ends before its cells"));
    }
    let mut cells = Vec::new();
    let mut x = 0;
    let mut top = 0;
    let mut characters = strips.chars();
    while let Some(character) = characters.next() {
        match character.to_digit(36).map(i64::from) {
            Some(column @ 0..32) => {
                cells.extend((0..5).filter(|row| column >> row & 1 == 1).map(|row| (x, top + row)));
                x += 1;
            }
            Some(32) => x += 2,
            Some(33) => x += 3,
            Some(34) => {
                x += 4 + i64::from(
                    characters
                        .next()
                        .and_then(|c| c.to_digit(36))
                        .ok_or(LineError::Apgcode("a y has no digit after it"))?,
                )
            }
            Some(_) => (x, top) = (0, top + 5),
            None if character == '_' => {
                return Err(LineError::Apgcode(
                    "it has cells in more than two states; paste the pattern's RLE",
                ));
            }
            None => return Err(LineError::Character(character)),
        }
    }
    if prefix.strip_prefix("xs").is_some_and(|count| count.parse() != Ok(cells.len())) {
        return Err(LineError::Apgcode("it does not hold as many cells as it says, so it may be cut short"));
    }
    let has_rule = rule.is_some();
    let RuleSpec { rule, topology, .. } = rule.map(str::parse).transpose()?.unwrap_or_default();
    let mut pattern =
        Pattern { rule, topology, ..Pattern::from_cells(StoredCells::Rows(CellSet::from_iter(cells))) };
    pattern.metadata.name = Some(code.to_owned());
    Ok(FilePattern { pattern, has_rule, named_rule: None, frame: None, warnings: Vec::new() })
}
