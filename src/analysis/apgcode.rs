//! The canonical apgcode: the shortest, and then the first, over all phases and orientations.

use super::Period;
use super::cells::Cell;

/// A wider or higher object gets none.
const MAX_SIDE: i64 = 4096;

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

fn encode_strips(cells: &[Cell], orientation: u8) -> Option<String> {
    let flip = |at: i64, bit: u8| if orientation & bit == 0 { at } else { -at };
    let turned = cells
        .iter()
        .map(|&(y, x, _)| if orientation & 4 == 0 { (x, y) } else { (y, x) })
        .map(|(x, y)| (flip(x, 1), flip(y, 2)));
    let (left, top) = (turned.clone().map(|cell| cell.0).min()?, turned.clone().map(|cell| cell.1).min()?);
    let mut bits = Vec::from_iter(turned.map(|(x, y)| ((y - top) / 5, x - left, 1 << ((y - top) % 5))));
    bits.sort_unstable();

    let (mut code, mut strip, mut column) = (String::new(), 0, 0);
    for same in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (own_strip, own_column, _) = same[0];
        if own_column.max(5 * own_strip) > MAX_SIDE {
            return None;
        } else if own_strip > strip {
            code.extend((strip..own_strip).map(|_| 'z'));
            (strip, column) = (own_strip, 0);
        }
        while column < own_column {
            let gap = (own_column - column).min(39);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', char::from_digit(gap as u32 - 4, 36)?]),
            }
            column += gap;
        }
        code.push(char::from_digit(same.iter().map(|cell| cell.2).sum(), 32)?);
        column += 1;
    }
    Some(code)
}
