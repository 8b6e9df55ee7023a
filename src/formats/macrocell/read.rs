//! Reads the lines after `[M2]`.

use crate::formats::notes::Notes;
use crate::formats::text::{Line, Lines};
use crate::formats::{DROPPED_WALLS, Fault, ReadError, Reading};
use crate::life::quadtree::{EMPTY, Id, LEAF_LEVEL, Leaf};
use crate::life::{Pattern, Quadtree, Resources, RuleSpec, Shape};

/// Higher than any pattern within the range of coordinates needs, with empty space around it.
const DEEPEST: u32 = 255;

/// A node of the file. Those smaller than our leaves are kept as their rows.
#[derive(Clone, Copy, Default)]
struct Part {
    level: u32,
    id: Id,
    rows: [u16; 16],
    used: bool,
}

#[derive(Default)]
struct Reader {
    tree: Quadtree,
    /// In the order of the file, which numbers them from 1.
    parts: Vec<Part>,
    spec: RuleSpec,
    generation: u128,
    notes: Notes,
    dropped_walls: bool,
    /// A timeline holds several generations; the last is read.
    has_frames: bool,
}

pub fn read(lines: &mut Lines, resources: Resources) -> Result<Reading, ReadError> {
    let (mut reader, mut last) = (Reader::default(), 1);
    while let Some(Line { number, text, fenced }) = lines.next()? {
        // Prose may follow the nodes. If more were to come, the last one will not hold the others.
        if !reader.parts.is_empty() && text.starts_with(char::is_alphabetic) {
            break;
        }
        last = number;
        let room =
            resources.fill(reader.tree.bytes() + size_of_val(&reader.parts[..]) as u64).map_err(Fault::from);
        room.and_then(|()| reader.line(text)).map_err(|fault| ReadError::AtLine(number, fault))?;
        if fenced {
            break;
        }
    }
    reader.finish().map_err(|fault| ReadError::AtLine(last, fault))?;
    let empty = reader
        .parts
        .is_empty()
        .then(|| "the file has no nodes: it is an empty pattern, or cut short".to_owned());
    let Reader {
        tree,
        spec: RuleSpec { rule, topology, .. },
        generation,
        notes: Notes { credits, .. },
        dropped_walls,
        ..
    } = reader;
    Ok(Reading {
        pattern: Pattern { cells: Shape::Tree(tree), rule, topology, generation, credits },
        warnings: dropped_walls.then(|| DROPPED_WALLS.to_owned()).into_iter().chain(empty).collect(),
    })
}

impl Reader {
    fn line(&mut self, text: &str) -> Result<(), Fault> {
        match text.as_bytes() {
            [] => {}
            [b'#', b'R', b' ', ..] => self.spec = text[2..].parse()?,
            [b'#', b'G', b' ', ..] => {
                self.generation = text[2..].trim().replace(',', "").parse().map_err(|_| Fault::Generation)?
            }
            _ if text.starts_with("#FRAME") => self.has_frames = true,
            [b'#', ..] => self.notes.take(text),
            [b'.' | b'*' | b'$', ..] => self.parts.push(Part {
                level: 3,
                rows: leaf_rows(text).ok_or(Fault::Node)?,
                ..Part::default()
            }),
            _ => {
                let mut numbers = text.split_ascii_whitespace().map(str::parse::<usize>);
                let mut next = || numbers.next().and_then(Result::ok).ok_or(Fault::Node);
                let (level, quarters) = (next()?, [next()?, next()?, next()?, next()?]);
                let part = match level {
                    _ if numbers.next().is_some() => Err(Fault::Node),
                    0 => Err(Fault::Node),
                    1 => self.states(quarters),
                    _ if level > DEEPEST as usize => Err(Fault::TooDeep(DEEPEST)),
                    _ => self.node(level as u32, quarters),
                }?;
                self.parts.push(part);
            }
        }
        Ok(())
    }

    /// A node of 2 x 2 cells, as files of rules with more states have them.
    fn states(&mut self, states: [usize; 4]) -> Result<Part, Fault> {
        let mut part = Part { level: 1, ..Part::default() };
        for (at, state) in states.into_iter().enumerate() {
            if state > 1 && !self.spec.marked {
                return Err(Fault::State(state.try_into().unwrap_or(u32::MAX)));
            }
            self.dropped_walls |= state == 6;
            part.rows[at / 2] |= (state as u16 % 2) << (at % 2);
        }
        Ok(part)
    }

    fn node(&mut self, level: u32, numbers: [usize; 4]) -> Result<Part, Fault> {
        let mut quarters = [Part::default(); 4];
        for (quarter, number) in quarters.iter_mut().zip(numbers).filter(|&(_, number)| number > 0) {
            let part = self.parts.get_mut(number - 1).ok_or(Fault::Undefined(number))?;
            part.used = true;
            *quarter = Some(*part).filter(|part| part.level + 1 == level).ok_or(Fault::WrongLevel(number))?;
        }
        Ok(self.joined(level, quarters))
    }

    fn joined(&mut self, level: u32, quarters: [Part; 4]) -> Part {
        let mut part = Part { level, ..Part::default() };
        if level > LEAF_LEVEL {
            part.id = self.tree.store.join(quarters.map(|quarter| quarter.id));
            return part;
        }
        let (half, mut leaf) = (1 << (level - 1), Leaf::default());
        for y in 0..2 * half {
            let [west, east] = [0, 1].map(|side| u32::from(quarters[y / half * 2 + side].rows[y % half]));
            leaf.add(y, west | east << half);
        }
        if level == LEAF_LEVEL {
            part.id = self.tree.store.add_leaf(leaf);
        } else {
            part.rows = std::array::from_fn(|y| leaf.row(y) as u16);
        }
        part
    }

    /// Makes the last node the root.
    fn finish(&mut self) -> Result<(), Fault> {
        let Some((root, others)) = self.parts.split_last() else { return Ok(()) };
        if !self.has_frames && others.iter().any(|part| !part.used && part.level >= root.level) {
            return Err(Fault::Unfinished);
        }
        if root.level > LEAF_LEVEL {
            (self.tree.root, self.tree.level) = (root.id, root.level);
            self.tree.shrink();
            return if self.tree.is_in_range() { Ok(()) } else { Err(Fault::TooFar) };
        }
        let (root, half) = (*root, 1 << (root.level - 1));
        let leaf = *self.tree.store.leaf(root.id);
        for (x, y) in (0..2 * half).flat_map(|y| (0..2 * half).map(move |x| (x, y))) {
            let row =
                if root.id == EMPTY { root.rows.get(y).map_or(0, |&row| row.into()) } else { leaf.row(y) };
            if row >> x & 1 == 1 {
                self.tree.flip(x as i64 - half as i64, y as i64 + 1 - half as i64);
            }
        }
        Ok(())
    }
}

fn leaf_rows(text: &str) -> Option<[u16; 16]> {
    let (mut rows, mut x, mut y) = ([0; 16], 0, 0);
    for byte in text.bytes() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' => x += 1,
            b'*' if x < 8 && y < 8 => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            _ => return None,
        }
    }
    Some(rows)
}
