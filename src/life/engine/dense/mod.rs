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
use layout::{Layout, Place, Plane};

use super::Halt;
use super::kernel::Circuit;
use crate::life::layers::{self, Layer};
use crate::life::{Cells, Rect, Resources, Rule, Size, Span, Topology, Viewport, bits};

/// On the plane, the box is made anew when the cells come this near to its edge.
const NEAR: u128 = 16;

pub struct Dense {
    /// `None` on the plane, where the grid is a box with dead edges that moves and grows with the cells.
    /// An endless axis of a grid does likewise.
    topology: Option<Topology>,
    rect: Rect,
    /// The generations that can pass, for certain, before cells reach the edge of the box.
    room: u128,
    layout: Layout,
    ghosts: Ghosts,
    circuit: Circuit,
    pub resources: Resources,
    /// Layer 0 of the present generation, and room for the next.
    planes: [Plane; 2],
    /// The other layers, and if there are any, room for the cells that count as neighbours.
    ages: Vec<Plane>,
    living: Option<Plane>,
    /// A row with every cell of the grid alive, to mask the rubbish beyond it.
    inside: Vec<u8>,
    /// How far a generation had come when it was cut off.
    rows_done: usize,
    /// And the time that it had taken by then.
    cut_off_after: Duration,
    /// What a generation took in the last pass.
    pace: Duration,
}

/// The grid, or on the plane a box with a margin around the cells.
fn rect_for(cells: &impl Cells, topology: Option<Topology>) -> Rect {
    Topology::extent(topology, || {
        let bounds = cells.bounds().unwrap_or(Rect::cell(0, 0));
        bounds.grown((bounds.width().min(bounds.height()) / 32).max(4 * NEAR) as i64)
    })
}

impl Dense {
    /// The memory that this engine would need.
    pub fn bytes_for(cells: &impl Cells, topology: Option<Topology>, rule: Rule) -> u128 {
        Self::bytes_of(rect_for(cells, topology), rule)
    }

    fn bytes_of(rect: Rect, rule: Rule) -> u128 {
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
        rule: Rule,
        resources: Resources,
    ) -> Result<Self, Halt> {
        let rect = rect_for(cells, topology);
        resources
            .afford(Self::bytes_of(rect, rule), || format!("a {}x{} grid", rect.width(), rect.height()))?;
        let layout = Layout::new(Size::nearest(rect.width() as u32, rect.height() as u32));
        let planes = [Plane::new(&layout)?, Plane::new(&layout)?];
        let ages = (1..rule.layers()).map(|_| Plane::new(&layout)).collect::<Result<Vec<_>, _>>()?;
        let living = (!ages.is_empty()).then(|| Plane::new(&layout)).transpose()?;
        let (mut plain, mut inside) = (layout.plain_row(), vec![0; layout.stride]);
        bits::fill(&mut plain, 0..layout.width);
        layout.pack(&plain, &mut inside);
        let (ghosts, circuit) = (Ghosts::new(layout, topology), Circuit::new(rule));
        let mut dense = Self {
            topology,
            rect,
            room: 0,
            layout,
            ghosts,
            circuit,
            resources,
            planes,
            ages,
            living,
            inside,
            rows_done: 0,
            cut_off_after: Duration::ZERO,
            pace: Duration::MAX,
        };
        (0..cells.layers().min(rule.layers())).for_each(|layer| dense.add(layer, &Layer(cells, layer)));
        Ok(dense)
    }

    /// The generations that can be done before the box has to be looked at again.
    fn make_room(&mut self) -> Result<u128, Halt> {
        let endless = self.topology.map_or([true; 2], Topology::endless);
        let room = |dense: &Self| {
            let margins = dense.bounds().map_or([u128::MAX; 2], |bounds| dense.rect.margins_around(bounds));
            (0..2).filter(|&axis| endless[axis]).map(|axis| margins[axis]).min().unwrap_or(u128::MAX)
        };
        if self.room == 0 {
            self.room = if endless.contains(&true) { room(self) } else { u128::MAX };
            if self.room < NEAR {
                let resources = self.resources;
                let moved = Self::new(
                    self,
                    self.topology,
                    self.circuit.rule,
                    Resources { in_use: resources.in_use + self.bytes(), ..resources },
                );
                *self = Self { resources, ..moved.inspect_err(|_| self.room = 0)? };
                self.room = room(self);
            }
        }
        if self.room > 0 { Ok(self.room) } else { Err(Halt::OutOfRange) }
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn bytes(&self) -> u64 {
        Self::bytes_of(self.rect, self.circuit.rule) as u64
    }

    /// To a rule with as many states.
    pub fn set_rule(&mut self, rule: Rule) {
        (self.circuit, self.rows_done) = (Circuit::new(rule), 0);
    }

    /// Row `y`, counted from 0.
    #[inline(always)]
    fn row(&self, layer: usize, y: usize) -> &[u8] {
        let plane = if layer == 0 { &self.planes[0] } else { &self.ages[layer - 1] };
        &plane.bytes()[(y + 1) * self.layout.stride..][..self.layout.stride]
    }

    /// A row to be edited, which voids a generation that is half done.
    fn row_mut(&mut self, layer: usize, y: usize) -> &mut [u8] {
        (self.rows_done, self.room) = (0, 0);
        let plane = if layer == 0 { &mut self.planes[0] } else { &mut self.ages[layer - 1] };
        &mut plane.bytes_mut()[(y + 1) * self.layout.stride..][..self.layout.stride]
    }

    fn locate(&self, x: i64, y: i64) -> Option<(Place, usize)> {
        let rect = self.rect;
        rect.contains(x, y).then(|| (self.layout.place((x - rect.left) as usize), (y - rect.top) as usize))
    }

    pub fn cell(&self, x: i64, y: i64) -> u8 {
        self.locate(x, y)
            .map_or(0, |(place, y)| layers::state(self.layers(), |layer| place.get(self.row(layer, y))))
    }

    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        if let Some((place, y)) = self.locate(x, y) {
            (0..self.layers())
                .for_each(|layer| place.set(self.row_mut(layer, y), layers::holds(layer, state)));
        }
    }

    /// The cells of row `y`, 64 at a time and in the engine's own order.
    #[inline(always)]
    fn words(&self, y: usize) -> impl Iterator<Item = u64> {
        let [row, inside] =
            [self.row(0, y), &self.inside].map(|row| self.layout.cells(row).as_chunks::<8>().0);
        row.iter().zip(inside).map(|(cells, inside)| u64::from_le_bytes(*cells) & u64::from_le_bytes(*inside))
    }

    pub fn population(&self) -> u128 {
        self.resources.kernel.vectorised(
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
        let (rect, layout) = (self.rect, self.layout);
        let (mut plain, mut open) = (layout.plain_row(), rect.top);
        let mut close = |y: i64, plain: &mut [u64]| {
            layout.pack(plain, self.row_mut(layer, (y - rect.top) as usize));
            plain.fill(0);
        };
        cells.for_each_span(|span| {
            let Some(live) = span.bounds() else { return };
            if open != span.y {
                close(std::mem::replace(&mut open, span.y), &mut plain);
            }
            for word in (live.left - rect.left) >> 6..=(live.right - rect.left) >> 6 {
                plain[word as usize] |= bits::window(span.bits, word * 64 - (span.x - rect.left));
            }
        });
        close(open, &mut plain);
    }
}

impl Cells for Dense {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        1 + self.ages.len()
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let (rect, mut plain) = (self.rect, self.layout.plain_row());
        (0..self.layout.height).filter(|&y| self.words(y).any(|word| word != 0)).try_for_each(|y| {
            self.layout.unpack(self.row(layer, y), &mut plain);
            visit(Span { x: rect.left, y: rect.top + y as i64, bits: &plain })
        })
    }

    fn blocks(&self) -> u128 {
        let view = Viewport::covering(self.rect, 5);
        let mut texels = vec![0; view.area()];
        self.draw(&view, &mut texels);
        texels.iter().filter(|&&density| density > 0).count() as u128
    }

    fn bounds(&self) -> Option<Rect> {
        let lives = |y: &usize| self.words(*y).any(|word| word != 0);
        let (top, bottom) = ((0..self.layout.height).find(lives)?, (0..self.layout.height).rfind(lives)?);
        let (mut shadow, mut plain) = (vec![0; self.layout.stride], self.layout.plain_row());
        for y in top..=bottom {
            shadow.iter_mut().zip(self.row(0, y)).for_each(|(shadow, cells)| *shadow |= cells);
        }
        self.layout.unpack(&shadow, &mut plain);
        let (left, right) = bits::extent(&plain)?;
        let Rect { left: x, top: y, .. } = self.rect;
        Some(Rect {
            left: x + left as i64,
            top: y + top as i64,
            right: x + right as i64,
            bottom: y + bottom as i64,
        })
    }
}
