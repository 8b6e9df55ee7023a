//! The dense engine: a rectangle of cells at one bit a cell, twice over, and more for dying cells.

mod advance;
mod ageing;
mod draw;
mod ghosts;
mod layout;
#[cfg(test)]
mod tests;

use std::time::Duration;

use ghosts::Ghosts;
use layout::{BitPosition, Layout, Plane};

use super::EngineError;
use crate::life::cells::Layer;
use crate::life::kernel::Circuit;
use crate::life::{BitRule, Cells, Limits, Rect, Size, Span, Topology, Viewport, bits, layers};

/// On the plane, the box is made anew when the cells come this near to its edge.
const MIN_MARGIN: u128 = 16;

pub struct Dense {
    /// `None` on the plane, where the grid is a box with dead edges that moves and grows with the cells.
    /// The box also moves and grows along an endless axis of a grid.
    topology: Option<Topology>,
    rect: Rect,
    /// The generations that can pass, for certain, before cells reach the edge of the box.
    safe_generations: u128,
    layout: Layout,
    ghosts: Ghosts,
    circuit: Circuit,
    pub limits: Limits,
    /// Layer 0 of the present generation, and room for the next.
    planes: [Plane; 2],
    /// The other layers, and if there are any, room for the cells that count as neighbours.
    age_planes: Vec<Plane>,
    living: Option<Plane>,
    /// A row with every cell of the grid alive, to mask the garbage beyond it.
    inside_mask: Vec<u8>,
    /// How far a generation had come when it was cut off.
    rows_done: usize,
    /// The time that a generation had taken when it was cut off.
    time_in_unfinished: Duration,
    /// What a generation took in the last pass.
    time_per_generation: Duration,
}

/// The grid, or on the plane a box with a margin around the cells.
fn rect_for(cells: &impl Cells, topology: Option<Topology>) -> Rect {
    Topology::rect_or_else(topology, || {
        let bounds = cells.bounds().unwrap_or(Rect::cell(0, 0));
        bounds.expanded((bounds.width().min(bounds.height()) / 32).max(4 * MIN_MARGIN) as i64)
    })
}

impl Dense {
    /// The memory that this engine would need.
    pub fn bytes_for(cells: &impl Cells, topology: Option<Topology>, rule: BitRule) -> u128 {
        Self::bytes_for_rect(rect_for(cells, topology), rule)
    }

    fn bytes_for_rect(rect: Rect, rule: BitRule) -> u128 {
        let planes = if rule.layers() == 1 { 2 } else { 2 + rule.layers() as u128 };
        match Size::new(rect.width(), rect.height()) {
            Ok(size) => planes * Layout::new(size).plane_bytes(),
            Err(_) => rect.width().saturating_mul(rect.height().div_ceil(4)).max(1 << 64),
        }
    }

    /// `cells` lie within the grid.
    pub fn new(
        cells: &impl Cells,
        topology: Option<Topology>,
        rule: BitRule,
        limits: Limits,
    ) -> Result<Self, EngineError> {
        let rect = rect_for(cells, topology);
        limits.check_allocation(Self::bytes_for_rect(rect, rule), || {
            format!("a {}x{} grid", rect.width(), rect.height())
        })?;
        let layout = Layout::new(Size::clamped(rect.width() as u32, rect.height() as u32));
        let planes = [Plane::new(&layout)?, Plane::new(&layout)?];
        let age_planes = (1..rule.layers()).map(|_| Plane::new(&layout)).collect::<Result<Vec<_>, _>>()?;
        let living = (!age_planes.is_empty()).then(|| Plane::new(&layout)).transpose()?;
        let mut bit_row = layout.empty_bit_row();
        let mut inside_mask = vec![0; layout.stride];
        bits::fill(&mut bit_row, 0..layout.width);
        layout.pack(&bit_row, &mut inside_mask);
        let ghosts = Ghosts::new(layout, topology);
        let circuit = Circuit::new(rule);
        let mut dense = Self {
            topology,
            rect,
            safe_generations: 0,
            layout,
            ghosts,
            circuit,
            limits,
            planes,
            age_planes,
            living,
            inside_mask,
            rows_done: 0,
            time_in_unfinished: Duration::ZERO,
            time_per_generation: Duration::MAX,
        };
        (0..cells.layers().min(rule.layers())).for_each(|layer| dense.add(layer, &Layer(cells, layer)));
        Ok(dense)
    }

    /// The generations that can be done before the box has to be looked at again.
    fn ensure_margin(&mut self) -> Result<u128, EngineError> {
        let endless = self.topology.map_or([true; 2], Topology::endless_axes);
        let room = |dense: &Self| {
            let margins = dense.bounds().map_or([u128::MAX; 2], |bounds| dense.rect.margins_around(bounds));
            (0..2).filter(|&axis| endless[axis]).map(|axis| margins[axis]).min().unwrap_or(u128::MAX)
        };
        if self.safe_generations == 0 {
            self.safe_generations = if endless.contains(&true) { room(self) } else { u128::MAX };
            if self.safe_generations < MIN_MARGIN {
                let limits = self.limits;
                let moved = Self::new(
                    self,
                    self.topology,
                    self.circuit.rule,
                    Limits { in_use: limits.in_use + self.bytes(), ..limits },
                );
                *self = Self { limits, ..moved.inspect_err(|_| self.safe_generations = 0)? };
                self.safe_generations = room(self);
            }
        }
        if self.safe_generations > 0 { Ok(self.safe_generations) } else { Err(EngineError::OutOfRange) }
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn bytes(&self) -> u64 {
        Self::bytes_for_rect(self.rect, self.circuit.rule) as u64
    }

    /// Changes to a rule with as many states.
    pub fn set_rule(&mut self, rule: BitRule) {
        self.circuit = Circuit::new(rule);
        self.rows_done = 0;
    }

    /// Row `y`, counted from 0.
    #[inline(always)]
    fn row(&self, layer: usize, y: usize) -> &[u8] {
        let plane = if layer == 0 { &self.planes[0] } else { &self.age_planes[layer - 1] };
        &plane.bytes()[(y + 1) * self.layout.stride..][..self.layout.stride]
    }

    /// A row to be edited, which discards a generation that is half done.
    fn row_mut(&mut self, layer: usize, y: usize) -> &mut [u8] {
        self.rows_done = 0;
        self.safe_generations = 0;
        let plane = if layer == 0 { &mut self.planes[0] } else { &mut self.age_planes[layer - 1] };
        &mut plane.bytes_mut()[(y + 1) * self.layout.stride..][..self.layout.stride]
    }

    fn locate(&self, x: i64, y: i64) -> Option<(BitPosition, usize)> {
        let rect = self.rect;
        rect.contains(x, y)
            .then(|| (self.layout.bit_position((x - rect.left) as usize), (y - rect.top) as usize))
    }

    pub fn cell(&self, x: i64, y: i64) -> u8 {
        self.locate(x, y).map_or(0, |(position, y)| {
            layers::state_from_layers(self.layers(), |layer| position.get(self.row(layer, y)))
        })
    }

    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        if let Some((position, y)) = self.locate(x, y) {
            (0..self.layers())
                .for_each(|layer| position.set(self.row_mut(layer, y), layers::has_state(layer, state)));
        }
    }

    /// The cells of row `y`, 64 at a time and in the engine's own order.
    #[inline(always)]
    fn words(&self, y: usize) -> impl Iterator<Item = u64> {
        let [row, inside_mask] =
            [self.row(0, y), &self.inside_mask].map(|row| self.layout.cells(row).as_chunks::<8>().0);
        row.iter()
            .zip(inside_mask)
            .map(|(cells, inside_mask)| u64::from_le_bytes(*cells) & u64::from_le_bytes(*inside_mask))
    }

    pub fn population(&self) -> u128 {
        self.limits.kernel.vectorised(
            #[inline(always)]
            || {
                let mut population = 0;
                for y in 0..self.layout.height {
                    for word in self.words(y) {
                        population += u64::from(word.count_ones());
                    }
                }
                population.into()
            },
        )
    }

    fn add(&mut self, layer: usize, cells: &impl Cells) {
        let rect = self.rect;
        let layout = self.layout;
        let mut bit_row = layout.empty_bit_row();
        let mut current_row = rect.top;
        let mut flush = |y: i64, bit_row: &mut [u64]| {
            layout.pack(bit_row, self.row_mut(layer, (y - rect.top) as usize));
            bit_row.fill(0);
        };
        cells.for_each_span(|span| {
            let Some(live) = span.bounds() else { return };
            if current_row != span.y {
                flush(std::mem::replace(&mut current_row, span.y), &mut bit_row);
            }
            for word in (live.left - rect.left) >> 6..=(live.right - rect.left) >> 6 {
                bit_row[word as usize] |= bits::word_at(span.bits, word * 64 - (span.x - rect.left));
            }
        });
        flush(current_row, &mut bit_row);
    }
}

impl Cells for Dense {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        1 + self.age_planes.len()
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let rect = self.rect;
        let mut bit_row = self.layout.empty_bit_row();
        (0..self.layout.height).filter(|&y| self.words(y).any(|word| word != 0)).try_for_each(|y| {
            self.layout.unpack(self.row(layer, y), &mut bit_row);
            visit(Span { x: rect.left, y: rect.top + y as i64, bits: &bit_row })
        })
    }

    fn block_count(&self) -> u128 {
        let view = Viewport::covering(self.rect, 5);
        let mut texels = vec![0; view.area()];
        self.draw(&view, &mut texels);
        texels.iter().filter(|&&density| density > 0).count() as u128
    }

    fn bounds(&self) -> Option<Rect> {
        let lives = |y: &usize| self.words(*y).any(|word| word != 0);
        let (top, bottom) = ((0..self.layout.height).find(lives)?, (0..self.layout.height).rfind(lives)?);
        let mut any_row = vec![0; self.layout.stride];
        let mut bit_row = self.layout.empty_bit_row();
        for y in top..=bottom {
            any_row.iter_mut().zip(self.row(0, y)).for_each(|(any_row, cells)| *any_row |= cells);
        }
        self.layout.unpack(&any_row, &mut bit_row);
        let (left, right) = bits::extent(&bit_row)?;
        let Rect { left: x, top: y, .. } = self.rect;
        Some(Rect {
            left: x + left as i64,
            top: y + top as i64,
            right: x + right as i64,
            bottom: y + bottom as i64,
        })
    }
}
