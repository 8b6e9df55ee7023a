//! The canonical apgcode: the shortest, and then the first, over all phases and orientations.

use super::Period;
use super::cells::Cell;

/// A wider or higher object gets no apgcode.
const MAX_SIDE: i64 = 4096;

/// The apgcode of an object with these phases, unless it is too large for one.
pub fn canonical<'a>(phases: impl Iterator<Item = &'a Vec<Cell>>, period: Period) -> Option<String> {
    let mut phases = phases.peekable();
    let prefix = match period {
        Period { generations, displacement } if displacement != [0, 0] => format!("xq{generations}"),
        Period { generations: 1, .. } => format!("xs{}", phases.peek()?.len()),
        Period { generations, .. } => format!("xp{generations}"),
    };
    let codes = phases.flat_map(|cells| (0..8).map(|orientation| encode_strips(cells, orientation)));
    let best =
        codes.collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))?;
    Some(format!("{prefix}_{best}"))
}

/// The cells in extended Wechsler format: strips of five rows, with one digit for each column. The bits of
/// `orientation` flip x, flip y and swap the axes.
fn encode_strips(cells: &[Cell], orientation: u8) -> Option<String> {
    let flip = |at: i64, bit: u8| if orientation & bit == 0 { at } else { -at };
    let oriented = cells
        .iter()
        .map(|&(y, x, _)| if orientation & 4 == 0 { (x, y) } else { (y, x) })
        .map(|(x, y)| (flip(x, 1), flip(y, 2)));
    let left = oriented.clone().map(|(x, _)| x).min()?;
    let top = oriented.clone().map(|(_, y)| y).min()?;
    // The strip and column of each cell, and its bit in that column's digit.
    let mut bits = Vec::from_iter(oriented.map(|(x, y)| ((y - top) / 5, x - left, 1 << ((y - top) % 5))));
    bits.sort_unstable();

    let mut code = String::new();
    let mut strip = 0;
    let mut column = 0;
    for digit in bits
        .chunk_by(|(strip_a, column_a, _), (strip_b, column_b, _)| (strip_a, column_a) == (strip_b, column_b))
    {
        let (digit_strip, digit_column, _) = digit[0];
        if digit_column.max(5 * digit_strip) > MAX_SIDE {
            return None;
        } else if digit_strip > strip {
            code.extend((strip..digit_strip).map(|_| 'z'));
            strip = digit_strip;
            column = 0;
        }
        while column < digit_column {
            let gap = (digit_column - column).min(39);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', char::from_digit(gap as u32 - 4, 36)?]),
            }
            column += gap;
        }
        code.push(char::from_digit(digit.iter().map(|&(_, _, bit)| bit).sum(), 32)?);
        column += 1;
    }
    Some(code)
}
