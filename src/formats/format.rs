//! The formats that begin with a line of their own.

use super::macrocell;
use super::rle::SizeLine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Rle,
    Macrocell,
    /// Life 1.05 or 1.06.
    Life,
    MCell,
}

impl Format {
    /// The format that a line announces, whatever follows it.
    pub fn announced_by(line: &str) -> Option<Self> {
        let starts_with =
            |mark: &str| line.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
        if starts_with(macrocell::MAGIC) {
            Some(Self::Macrocell)
        } else if starts_with("#Life 1.0") {
            Some(Self::Life)
        } else if starts_with("#MCell") {
            Some(Self::MCell)
        } else {
            SizeLine::find(line)
                .filter(|size| !size.follows_words || !size.cells.is_empty())
                .map(|_| Self::Rle)
        }
    }
}
