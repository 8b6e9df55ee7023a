//! Writes a quadtree, each distinct block once and before those that use it.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{LEVEL_COMMENT, MAGIC, RULE_COMMENT};
use crate::formats::comments;
use crate::job::Progress;
use crate::life::layers;
use crate::life::quadtree::{BlockId, BlockMemo, EMPTY, LEAF_LEVEL, Leaf, Store};
use crate::life::{Cells, Limits, Pattern, Quadtree, RuleSpec};

/// The small blocks that are remembered at a time. To write one twice only makes the file longer.
const MAX_CACHED_NODES: usize = 1 << 17;

/// Writes a pattern as a macrocell file.
pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    progress.check().map_err(io::Error::other)?;
    let built;
    let tree = match pattern.cells.as_quadtree() {
        Some(tree) => tree,
        None => {
            // The tree is no larger than the cells that it is made from.
            built = Quadtree::from_cells(&pattern.cells, Limits { memory: u64::MAX, ..Limits::default() })
                .map_err(io::Error::other)?;
            &built
        }
    };
    writeln!(out, "{MAGIC} (vivarium {})", env!("CARGO_PKG_VERSION"))?;
    if tree.root != EMPTY {
        writeln!(out, "{LEVEL_COMMENT}{}", tree.level)?;
    }
    writeln!(out, "#R {}", RuleSpec::from_pattern(pattern))?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    comments::write(pattern, out)?;
    for line in pattern.rule.file_text().unwrap_or("").lines() {
        writeln!(out, "{}", format!("{RULE_COMMENT} {line}").trim_end())?;
    }

    let layers = pattern.rule.layers();
    Writer {
        out,
        store: &tree.store,
        progress,
        lines: 0,
        layers,
        has_state_nodes: layers > 1 || pattern.rule.as_states().is_some(),
        blocks: BlockMemo::new(&tree.store),
        leaves_8x8: FxHashMap::default(),
        small_nodes: FxHashMap::default(),
    }
    .write_block(tree.root, tree.level)
    .map(drop)
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    store: &'a Store,
    progress: &'a Progress,
    lines: u64,
    layers: usize,
    /// The smallest nodes hold four states, where otherwise they hold 8 x 8 cells.
    has_state_nodes: bool,
    /// The numbers of the nodes that have been written.
    blocks: BlockMemo<u64>,
    leaves_8x8: FxHashMap<[u8; 8], u64>,
    small_nodes: FxHashMap<(u32, [u64; 4]), u64>,
}

impl Writer<'_> {
    fn write_block(&mut self, id: BlockId, level: u32) -> io::Result<u64> {
        if let Some(number) = self.blocks.get(id).or((id == EMPTY).then_some(0)) {
            return Ok(number);
        }
        self.progress.check().map_err(io::Error::other)?;
        let store = self.store;
        let mut quarters = [0; 4];
        for (at, number) in quarters.iter_mut().enumerate() {
            *number = if level == LEAF_LEVEL {
                self.write_leaf_square(
                    &Vec::from_iter((0..self.layers).map(|layer| store.layer(id, layer))),
                    level - 1,
                    (at % 2 * 16, at / 2 * 16),
                )?
            } else {
                self.write_block(store.quarters(id)[at], level - 1)?
            };
        }
        let number = self.write_node(level, quarters)?;
        self.blocks.insert(id, number);
        Ok(number)
    }

    /// The square of `level` at `(x, y)` in the layers of a leaf.
    fn write_leaf_square(&mut self, leaves: &[&Leaf], level: u32, (x, y): (usize, usize)) -> io::Result<u64> {
        if level == 0 {
            return Ok(
                layers::state_from_layers(leaves.len(), |layer| leaves[layer].row(y) >> x & 1 == 1).into()
            );
        } else if let ([leaf], 3, false) = (leaves, level, self.has_state_nodes) {
            return self.write_8x8(std::array::from_fn(|row| (leaf.row(y + row) >> x) as u8));
        } else if self.leaves_8x8.len().max(self.small_nodes.len()) > MAX_CACHED_NODES {
            self.leaves_8x8 = FxHashMap::default();
            self.small_nodes = FxHashMap::default();
        }
        let mut quarters = [0; 4];
        let half = 1 << (level - 1);
        for (at, number) in quarters.iter_mut().enumerate() {
            *number = self.write_leaf_square(leaves, level - 1, (x + at % 2 * half, y + at / 2 * half))?;
        }
        if let Some(number) =
            self.small_nodes.get(&(level, quarters)).copied().or((quarters == [0; 4]).then_some(0))
        {
            return Ok(number);
        }
        let number = self.write_node(level, quarters)?;
        self.small_nodes.insert((level, quarters), number);
        Ok(number)
    }

    fn write_8x8(&mut self, rows: [u8; 8]) -> io::Result<u64> {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else { return Ok(0) };
        if let Some(&number) = self.leaves_8x8.get(&rows) {
            return Ok(number);
        }
        let cells =
            |row: u8| (0..8 - row.leading_zeros()).map(move |x| if row >> x & 1 == 1 { b'*' } else { b'.' });
        let line: Vec<u8> =
            rows[..=last].iter().flat_map(|&row| cells(row).chain([b'$'])).chain([b'\n']).collect();
        self.out.write_all(&line)?;
        self.lines += 1;
        self.leaves_8x8.insert(rows, self.lines);
        Ok(self.lines)
    }

    fn write_node(&mut self, level: u32, [nw, ne, sw, se]: [u64; 4]) -> io::Result<u64> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.lines += 1;
        Ok(self.lines)
    }
}
