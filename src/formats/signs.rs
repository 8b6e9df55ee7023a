//! The signs in which a grid is drawn, and which of them is a dead cell.

use super::fields::records;
use super::plaintext;

/// The sign of an empty field.
pub const BLANK: char = ' ';
/// Signs for a dead cell. Where a grid has two of them, the earlier one is dead.
const DEAD_SIGNS: &str = " .·0_-⬜□◻▫☐░○◯⚪bo";
/// Signs for a live cell. Where a grid has two of them, the later one is dead.
const LIVE_SIGNS: &str = "█■1Xx#*@●+▓🟩🟥🟦🟨🟧🟪⬛Oo";
/// Asks for a character to be shown as an emoji.
const EMOJI_SELECTOR: char = '\u{FE0F}';

/// The signs of one row, from the left.
pub type Row = Vec<char>;

/// The rows that a line spells, if it spells rows in signs that one grid can have.
pub fn parse_rows(line: &str) -> Option<Vec<Row>> {
    // `#C` and its like are comments that happen to have two signs.
    let is_tag = matches!(
        line.as_bytes(),
        [b'#', b'C' | b'c' | b'D' | b'N' | b'O' | b'P'] | [b'#', b'A'..=b'Z', b' ', ..]
    );
    if is_tag || line.starts_with('!') || line.contains('\\') {
        return None;
    }
    let rows: Vec<Row> = records(line).iter().map(|fields| parse_row(fields)).collect::<Option<_>>()?;
    // `[X][X]` is not a column.
    let are_rows = rows.len() == 1 || !rows.is_empty() && rows.iter().all(|row| row.len() > 1);
    (are_rows && Signs::default().with(&rows).is_some()).then_some(rows)
}

fn parse_row(fields: &[&str]) -> Option<Row> {
    match fields {
        [] => None,
        [field] if !field.is_empty() => Some(field.chars().filter(|&c| c != EMOJI_SELECTOR).collect()),
        _ => fields.iter().map(|field| parse_field(field)).collect(),
    }
}

/// The sign of a field that holds one cell.
fn parse_field(field: &str) -> Option<char> {
    let mut signs = field.chars().filter(|&c| c != EMOJI_SELECTOR);
    let Some(first) = signs.next() else { return Some(BLANK) };
    if signs.next().is_none() {
        return Some(first);
    }
    // NumPy writes `1.` and `1.000e+00`.
    let number = field.parse::<f64>().ok().filter(|_| field.contains('.'));
    if number == Some(0.0) || field.eq_ignore_ascii_case("false") {
        Some('0')
    } else if number == Some(1.0) || field.eq_ignore_ascii_case("true") {
        Some('1')
    } else {
        None
    }
}

pub fn is_live_sign(sign: char) -> bool {
    LIVE_SIGNS.contains(sign)
}

/// The signs of one grid, with how often each occurs: any two, or any of those of plaintext.
#[derive(Clone, Debug, Default)]
pub struct Signs(Vec<(char, usize)>);

impl Signs {
    /// These signs and those of more rows, if one grid can have them all.
    pub fn with(&self, rows: &[Row]) -> Option<Self> {
        let mut all = self.clone();
        for &sign in rows.iter().flatten() {
            if let Some((_, count)) = all.0.iter_mut().find(|(known, _)| *known == sign) {
                *count += 1;
                continue;
            }
            all.0.push((sign, 1));
            if all.len() > 2 && !all.are_plaintext() {
                return None;
            }
        }
        Some(all)
    }

    pub fn iter(&self) -> impl Iterator<Item = char> {
        self.0.iter().map(|&(sign, _)| sign)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn are_plaintext(&self) -> bool {
        self.iter().all(plaintext::is_cell)
    }

    /// Whether a character would be a cell of this grid.
    pub fn accepts(&self, c: char) -> bool {
        self.iter().any(|sign| sign == c) || self.are_plaintext() && plaintext::is_cell(c)
    }

    /// The sign of a dead cell. `None` if all cells are alive.
    pub fn dead(&self) -> Option<char> {
        if let [(only, _)] = self.0[..] {
            return (!is_live_sign(only)).then_some(only);
        }
        let deadness = |&&(sign, count): &&(char, usize)| {
            let rank = match (DEAD_SIGNS.find(sign), LIVE_SIGNS.find(sign)) {
                (Some(at), _) => 1000 - at,
                (None, None) => 500,
                (None, Some(at)) => at,
            };
            (rank, count)
        };
        self.0.iter().max_by_key(deadness).map(|&(sign, _)| sign)
    }

    pub fn has_live(&self) -> bool {
        self.iter().any(|sign| Some(sign) != self.dead())
    }

    /// Whether rows may leave out the dead cells at their ends.
    pub fn allow_short_rows(&self) -> bool {
        matches!(self.dead(), None | Some('.' | BLANK)) || self.are_plaintext()
    }

    /// What the user should know if nothing but the signs' numbers tells which is alive.
    pub fn guess_warning(&self) -> Option<String> {
        let dead = self.dead()?;
        let live = self.iter().find(|&sign| sign != dead)?;
        let is_known = |sign: char| DEAD_SIGNS.contains(sign) || is_live_sign(sign);
        (!self.iter().any(is_known)).then(|| {
            format!("{live:?} was taken for a live cell and {dead:?}, the commoner sign, for a dead one")
        })
    }
}
