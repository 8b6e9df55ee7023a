//! Writes a quadtree, each distinct block once and before those that use it.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::MARK;
use crate::formats::notes;
use crate::job::Progress;
use crate::life::quadtree::{EMPTY, Id, LEAF_LEVEL, Leaf, Store};
use crate::life::{Cells, Pattern, Quadtree, Resources, RuleSpec};

/// The small blocks that are remembered at a time. To write one twice only makes the file longer.
const REMEMBERED: usize = 1 << 17;

pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    progress.check().map_err(io::Error::other)?;
    writeln!(out, "{MARK} (vivarium {})\n#R {}", env!("CARGO_PKG_VERSION"), RuleSpec::of(pattern))?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    notes::write(&pattern.credits, out)?;
    let made;
    let tree = match pattern.cells.quadtree() {
        Some(tree) => tree,
        None => {
            // The tree is no larger than the cells that it is made from.
            made = Quadtree::of(&pattern.cells, Resources { memory: u64::MAX, ..Resources::default() })
                .map_err(io::Error::other)?;
            &made
        }
    };
    let (blocks, eights, sixteens) = Default::default();
    Writer { out, store: &tree.store, progress, lines: 0, blocks, eights, sixteens }
        .block(tree.root, tree.level)
        .map(drop)
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    store: &'a Store,
    progress: &'a Progress,
    lines: u64,
    /// The numbers of the nodes that have been written.
    blocks: FxHashMap<Id, u64>,
    eights: FxHashMap<[u8; 8], u64>,
    sixteens: FxHashMap<[u64; 4], u64>,
}

impl Writer<'_> {
    fn block(&mut self, id: Id, level: u32) -> io::Result<u64> {
        if let Some(number) = self.blocks.get(&id).copied().or((id == EMPTY).then_some(0)) {
            return Ok(number);
        }
        self.progress.check().map_err(io::Error::other)?;
        let (store, mut quarters) = (self.store, [0; 4]);
        for (at, number) in quarters.iter_mut().enumerate() {
            *number = if level == LEAF_LEVEL {
                self.sixteen(store.leaf(id), at)?
            } else {
                self.block(store.quarters(id)[at], level - 1)?
            };
        }
        let number = self.node(level, quarters)?;
        self.blocks.insert(id, number);
        Ok(number)
    }

    /// One quarter of a leaf.
    fn sixteen(&mut self, leaf: &Leaf, quarter: usize) -> io::Result<u64> {
        if self.eights.len().max(self.sixteens.len()) > REMEMBERED {
            (self.eights, self.sixteens) = Default::default();
        }
        let mut quarters = [0; 4];
        for (at, number) in quarters.iter_mut().enumerate() {
            let (x, y) = (quarter % 2 * 16 + at % 2 * 8, quarter / 2 * 16 + at / 2 * 8);
            *number = self.eight(std::array::from_fn(|row| (leaf.row(y + row) >> x) as u8))?;
        }
        if let Some(number) = self.sixteens.get(&quarters).copied().or((quarters == [0; 4]).then_some(0)) {
            return Ok(number);
        }
        let number = self.node(4, quarters)?;
        self.sixteens.insert(quarters, number);
        Ok(number)
    }

    fn eight(&mut self, rows: [u8; 8]) -> io::Result<u64> {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else { return Ok(0) };
        if let Some(&number) = self.eights.get(&rows) {
            return Ok(number);
        }
        let cells =
            |row: u8| (0..8 - row.leading_zeros()).map(move |x| if row >> x & 1 == 1 { b'*' } else { b'.' });
        let line: Vec<u8> =
            rows[..=last].iter().flat_map(|&row| cells(row).chain([b'$'])).chain([b'\n']).collect();
        self.out.write_all(&line)?;
        self.lines += 1;
        self.eights.insert(rows, self.lines);
        Ok(self.lines)
    }

    fn node(&mut self, level: u32, [nw, ne, sw, se]: [u64; 4]) -> io::Result<u64> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.lines += 1;
        Ok(self.lines)
    }
}
