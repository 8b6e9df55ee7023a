//! Reads the lines after `[M2]`.

use std::array::from_fn;

use super::{LEVEL_COMMENT, RULE_COMMENT};
use crate::formats::markup::is_prose;
use crate::formats::rle::{Header, rule_of_comment};
use crate::formats::rule_file::MAX_RULE_BYTES;
use crate::formats::text::{Line, Lines, OwnedLine};
use crate::formats::{FilePattern, LineError, ReadError};
use crate::life::layers::{self, MAX_LAYERS};
use crate::life::quadtree::{BlockId, EMPTY, LEAF_LEVEL, Leaf};
use crate::life::{Limits, Quadtree, StoredCells};

/// Higher than any pattern within the range of coordinates needs, with empty space around it.
const MAX_LEVEL: u32 = 255;

/// A node of the file. Those smaller than our leaves are kept as their rows.
#[derive(Clone, Copy, Default)]
struct FileNode {
    level: u32,
    id: BlockId,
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
    nodes: Vec<FileNode>,
    ages: Vec<[Rows; MAX_LAYERS - 1]>,
    header: Header,
    /// The root's level, if the file says it.
    level: Option<u32>,

    /// A timeline holds several generations; the last is read.
    has_frames: bool,
}

pub fn read(lines: &mut Lines, header: Header, limits: Limits) -> Result<FilePattern, ReadError> {
    let mut reader = Reader { header, ..Reader::default() };
    let mut last = 1;
    let mut rule_lines = Vec::new();
    let mut rule_bytes = 0;
    while let Some(line) = lines.next()? {
        let Line { number, text, fenced, .. } = line;
        if let Some(text) = text.strip_prefix(RULE_COMMENT)
            && rule_bytes <= MAX_RULE_BYTES
        {
            rule_bytes += text.len() as u64 + 1;
            rule_lines.push(OwnedLine {
                number,
                text: text.trim_start().to_owned(),
                fenced: false,
                indent: 0,
            });
            continue;
        }
        // Prose may follow the nodes. If more were to come, the last one will not hold the others.
        if !reader.nodes.is_empty() && is_prose(text) {
            let line = line.to_owned_line();
            lines.push_back([line]);
            break;
        }
        last = number;
        let bytes =
            reader.tree.bytes() + (size_of_val(&reader.nodes[..]) + size_of_val(&reader.ages[..])) as u64;
        let fits = limits.check_usage(bytes).map_err(LineError::from);
        fits.and_then(|()| reader.read_line(text, number))
            .map_err(|error| ReadError::AtLine(number, error))?;
        if fenced {
            break;
        }
        lines.record_cell_bytes(bytes);
    }
    reader.finish().map_err(|error| ReadError::AtLine(last, error))?;
    let empty = reader
        .nodes
        .is_empty()
        .then(|| "the file has no nodes: it is an empty pattern, or cut short".to_owned());
    let warnings = Vec::from_iter(empty);
    // They are read next, as a rule that follows the cells, and a fence ends them.
    if !rule_lines.is_empty() {
        rule_lines.push(OwnedLine { number: last, text: String::new(), fenced: true, indent: 0 });
        lines.push_back(rule_lines);
    }
    Ok(FilePattern { warnings, ..reader.header.into_pattern(StoredCells::Tree(reader.tree)) })
}

impl Reader {
    fn read_line(&mut self, text: &str, number: u64) -> Result<(), LineError> {
        let is_rule = text.starts_with("#R") && rule_of_comment(text).is_some();
        match text.as_bytes() {
            [] => {}
            [b'#', b'R', ..] if is_rule && !self.ages.is_empty() => return Err(LineError::LateRule),
            [b'#', b'R', ..] if is_rule => self.header.set_rule(&text[2..], number)?,
            [b'#', b'G', b' ', ..] => {
                self.header.generation =
                    text[2..].trim().replace(',', "").parse().map_err(|_| LineError::Generation)?
            }
            _ if text.starts_with(LEVEL_COMMENT) => self.level = text[LEVEL_COMMENT.len()..].parse().ok(),
            _ if text.starts_with("#FRAME") => self.has_frames = true,
            [b'#', ..] => self.header.comments.read_line(text),
            [b'.' | b'*' | b'$', ..] => self.nodes.push(FileNode {
                level: 3,
                rows: parse_leaf(text).ok_or(LineError::Node)?,
                ..FileNode::default()
            }),
            _ => {
                let mut numbers = text.split_ascii_whitespace().map(str::parse::<usize>);
                let mut next = || numbers.next().and_then(Result::ok).ok_or(LineError::Node);
                let level = next()?;
                let quarters = [next()?, next()?, next()?, next()?];
                let node = match level {
                    _ if numbers.next().is_some() => Err(LineError::Node),
                    0 => Err(LineError::Node),
                    1 => self.read_state_node(quarters, number),
                    _ if level > MAX_LEVEL as usize => Err(LineError::TooDeep(MAX_LEVEL)),
                    _ => self.read_node(level as u32, quarters),
                }?;
                self.nodes.push(node);
            }
        }
        Ok(())
    }

    /// A node of 2 x 2 cells, as files of rules with more states have them.
    fn read_state_node(&mut self, states: [usize; 4], number: u64) -> Result<FileNode, LineError> {
        let mut rows = [Rows::default(); MAX_LAYERS];
        for (at, written) in states.into_iter().enumerate() {
            let count = self.header.spec.rule.states();
            if written >= count.into() {
                return Err(LineError::State(written.try_into().unwrap_or(u32::MAX), count));
            }
            let state = written as u8;
            self.header.note_state(state, number);
            for (layer, rows) in rows.iter_mut().enumerate() {
                rows[at / 2] |= u16::from(layers::has_state(layer, state)) << (at % 2);
            }
        }
        Ok(self.small_node(1, rows))
    }

    fn small_node(&mut self, level: u32, [rows, ages @ ..]: [Rows; MAX_LAYERS]) -> FileNode {
        let is_dying = ages != <[Rows; MAX_LAYERS - 1]>::default();
        if is_dying {
            self.ages.push(ages);
            self.tree.layers = self.header.spec.rule.layers();
        }
        FileNode {
            level,
            rows,
            ages: if is_dying { self.ages.len() as u32 } else { 0 },
            ..FileNode::default()
        }
    }

    /// A layer of a node that is smaller than a leaf.
    fn rows<'a>(&'a self, node: &'a FileNode, layer: usize) -> &'a Rows {
        match (layer, node.ages as usize) {
            (0, _) => &node.rows,
            (_, 0) => &[0; 16],
            (layer, ages) => &self.ages[ages - 1][layer - 1],
        }
    }

    fn read_node(&mut self, level: u32, numbers: [usize; 4]) -> Result<FileNode, LineError> {
        let mut quarters = [FileNode::default(); 4];
        for (quarter, number) in quarters.iter_mut().zip(numbers).filter(|&(_, number)| number > 0) {
            let node = self.nodes.get_mut(number - 1).ok_or(LineError::UndefinedNode(number))?;
            node.used = true;
            *quarter =
                Some(*node).filter(|node| node.level + 1 == level).ok_or(LineError::WrongLevel(number))?;
        }
        Ok(self.join(level, quarters))
    }

    fn join(&mut self, level: u32, quarters: [FileNode; 4]) -> FileNode {
        let node = FileNode { level, ..FileNode::default() };
        if level > LEAF_LEVEL {
            return FileNode { id: self.tree.store.join(quarters.map(|quarter| quarter.id)), ..node };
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
            (LEAF_LEVEL, false) => FileNode {
                id: {
                    let leaf = leaf(0);
                    self.tree.store.add_leaf(leaf)
                },
                ..node
            },
            (LEAF_LEVEL, true) => {
                let layers: [Leaf; MAX_LAYERS] = from_fn(leaf);
                FileNode { id: self.tree.store.add_layers(layers.into_iter()), ..node }
            }
            (_, false) => FileNode { rows: rows(leaf(0)), ..node },
            (_, true) => self.small_node(level, from_fn(|layer| rows(leaf(layer)))),
        }
    }

    /// Makes the last node the root.
    fn finish(&mut self) -> Result<(), LineError> {
        if self.level.is_some_and(|level| self.nodes.last().is_none_or(|root| root.level < level)) {
            return Err(LineError::MissingRoot);
        }
        let Some((root, others)) = self.nodes.split_last() else { return Ok(()) };
        if !self.has_frames && others.iter().any(|node| !node.used && node.level >= root.level) {
            return Err(LineError::MissingRoot);
        }
        if root.level > LEAF_LEVEL {
            self.tree.root = root.id;
            self.tree.level = root.level;
            self.tree.shrink();
            return if self.tree.is_in_range() { Ok(()) } else { Err(LineError::OutOfRange) };
        }
        let root = *root;
        let half = 1 << (root.level - 1);
        for (x, y) in (0..2 * half).flat_map(|y| (0..2 * half).map(move |x| (x, y))) {
            let row = |layer: usize| match root.id {
                EMPTY => self.rows(&root, layer).get(y).map_or(0, |&row| row.into()),
                id => self.tree.store.layer(id, layer).row(y),
            };
            if let state @ 1.. = layers::state_from_layers(MAX_LAYERS, |layer| row(layer) >> x & 1 == 1) {
                self.tree.set_cell(x as i64 - half as i64, y as i64 + 1 - half as i64, state);
            }
        }
        Ok(())
    }
}

fn parse_leaf(text: &str) -> Option<Rows> {
    let mut rows = [0; 16];
    let mut x = 0;
    let mut y = 0;
    for byte in text.bytes() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' => x += 1,
            b'*' if x < 8 && y < 8 => {
                rows[y] |= 1 << x;
                x += 1;
            }
            _ => return None,
        }
    }
    Some(rows)
}
