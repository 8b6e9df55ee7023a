//! Reads the lines after `[M2]`.

use std::array::from_fn;

use super::LEVEL;
use crate::formats::markup::is_prose;
use crate::formats::rle::Header;
use crate::formats::text::{Line, Lines};
use crate::formats::{DROPPED_WALLS, Fault, ReadError, Reading};
use crate::life::layers::{self, MOST_LAYERS};
use crate::life::quadtree::{EMPTY, Id, LEAF_LEVEL, Leaf};
use crate::life::{Quadtree, Resources, Shape};

/// Higher than any pattern within the range of coordinates needs, with empty space around it.
const DEEPEST: u32 = 255;

/// A node of the file. Those smaller than our leaves are kept as their rows.
#[derive(Clone, Copy, Default)]
struct Part {
    level: u32,
    id: Id,
    rows: Rows,
    /// Where its other layers are in [`Reader::ages`], counted from 1.
    ages: u32,
    used: bool,
}

type Rows = [u16; 16];

#[derive(Default)]
struct Reader {
    tree: Quadtree,
    /// In the order of the file, which numbers them from 1.
    parts: Vec<Part>,
    ages: Vec<[Rows; MOST_LAYERS - 1]>,
    header: Header,
    /// The root's level, if the file says it.
    level: Option<u32>,
    dropped_walls: bool,
    /// A timeline holds several generations; the last is read.
    has_frames: bool,
}

pub fn read(lines: &mut Lines, header: Header, resources: Resources) -> Result<Reading, ReadError> {
    let (mut reader, mut last) = (Reader { header, ..Reader::default() }, 1);
    while let Some(Line { number, text, fenced, .. }) = lines.next()? {
        // Prose may follow the nodes. If more were to come, the last one will not hold the others.
        if !reader.parts.is_empty() && is_prose(text) {
            break;
        }
        last = number;
        let bytes =
            reader.tree.bytes() + (size_of_val(&reader.parts[..]) + size_of_val(&reader.ages[..])) as u64;
        let room = resources.fill(bytes).map_err(Fault::from);
        room.and_then(|()| reader.line(text)).map_err(|fault| ReadError::AtLine(number, fault))?;
        if fenced {
            break;
        }
        lines.have_given(bytes);
    }
    reader.finish().map_err(|fault| ReadError::AtLine(last, fault))?;
    let empty = reader
        .parts
        .is_empty()
        .then(|| "the file has no nodes: it is an empty pattern, or cut short".to_owned());
    let warnings = reader.dropped_walls.then(|| DROPPED_WALLS.to_owned()).into_iter().chain(empty).collect();
    Ok(Reading { warnings, ..reader.header.with_cells(Shape::Tree(reader.tree)) })
}

impl Reader {
    fn line(&mut self, text: &str) -> Result<(), Fault> {
        match text.as_bytes() {
            [] => {}
            [b'#', b'R', b' ', ..] if !self.ages.is_empty() => return Err(Fault::LateRule),
            [b'#', b'R', b' ', ..] => self.header.set_rule(&text[2..])?,
            [b'#', b'G', b' ', ..] => {
                self.header.generation =
                    text[2..].trim().replace(',', "").parse().map_err(|_| Fault::Generation)?
            }
            _ if text.starts_with(LEVEL) => self.level = text[LEVEL.len()..].parse().ok(),
            _ if text.starts_with("#FRAME") => self.has_frames = true,
            [b'#', ..] => self.header.notes.take(text),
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
        let mut rows = [Rows::default(); MOST_LAYERS];
        for (at, written) in states.into_iter().enumerate() {
            let written = written.try_into().unwrap_or(u32::MAX);
            let state = self
                .header
                .spec
                .state(written)
                .ok_or(Fault::State(written, self.header.spec.rule.states()))?;
            self.dropped_walls |= self.header.spec.marked && written == 6;
            (0..MOST_LAYERS)
                .for_each(|layer| rows[layer][at / 2] |= u16::from(layers::holds(layer, state)) << (at % 2));
        }
        Ok(self.small(1, rows))
    }

    fn small(&mut self, level: u32, [rows, ages @ ..]: [Rows; MOST_LAYERS]) -> Part {
        let is_dying = ages != <[Rows; MOST_LAYERS - 1]>::default();
        if is_dying {
            self.ages.push(ages);
            self.tree.layers = self.header.spec.rule.layers();
        }
        Part { level, rows, ages: if is_dying { self.ages.len() as u32 } else { 0 }, ..Part::default() }
    }

    /// A layer of a part that is smaller than a leaf.
    fn rows<'a>(&'a self, part: &'a Part, layer: usize) -> &'a Rows {
        match (layer, part.ages as usize) {
            (0, _) => &part.rows,
            (_, 0) => &[0; 16],
            (layer, ages) => &self.ages[ages - 1][layer - 1],
        }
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
        let part = Part { level, ..Part::default() };
        if level > LEAF_LEVEL {
            return Part { id: self.tree.store.join(quarters.map(|quarter| quarter.id)), ..part };
        }
        let half = 1 << (level - 1);
        let leaf = |layer: usize| {
            let mut leaf = Leaf::default();
            for y in 0..2 * half {
                let [west, east] =
                    [0, 1].map(|side| u32::from(self.rows(&quarters[y / half * 2 + side], layer)[y % half]));
                leaf.add(y, west | east << half);
            }
            leaf
        };
        let rows = |leaf: Leaf| from_fn(|y| leaf.row(y) as u16);
        match (level, quarters.iter().any(|quarter| quarter.ages > 0)) {
            (LEAF_LEVEL, false) => Part {
                id: {
                    let leaf = leaf(0);
                    self.tree.store.add_leaf(leaf)
                },
                ..part
            },
            (LEAF_LEVEL, true) => {
                let layers: [Leaf; MOST_LAYERS] = from_fn(leaf);
                Part { id: self.tree.store.add_layers(layers.into_iter()), ..part }
            }
            (_, false) => Part { rows: rows(leaf(0)), ..part },
            (_, true) => self.small(level, from_fn(|layer| rows(leaf(layer)))),
        }
    }

    /// Makes the last node the root.
    fn finish(&mut self) -> Result<(), Fault> {
        if self.level.is_some_and(|level| self.parts.last().is_none_or(|root| root.level < level)) {
            return Err(Fault::Unfinished);
        }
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
        for (x, y) in (0..2 * half).flat_map(|y| (0..2 * half).map(move |x| (x, y))) {
            let row = |layer: usize| match root.id {
                EMPTY => self.rows(&root, layer).get(y).map_or(0, |&row| row.into()),
                id => self.tree.store.layer(id, layer).row(y),
            };
            if let state @ 1.. = layers::state(MOST_LAYERS, |layer| row(layer) >> x & 1 == 1) {
                self.tree.set_cell(x as i64 - half as i64, y as i64 + 1 - half as i64, state);
            }
        }
        Ok(())
    }
}

fn leaf_rows(text: &str) -> Option<Rows> {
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
