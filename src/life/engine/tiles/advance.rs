//! A step of the tiles: list those that are awake, advance each on its own, then store all the results.

use rayon::prelude::*;

use super::tile::{self, ALL_AROUND, RIM, Stepped, WHOLE};
use super::{Id, Tiles};
use crate::life::engine::kernel::{Film, Square, memory};
use crate::life::engine::{Halt, Run};

/// The tiles that a thread steps between looks at the clock.
const SLICE: usize = 2048;
/// No more tiles than this stay in the cache from one step to the next.
const CACHED: usize = 256;
/// Fewer tiles than this are not worth waking a thread for.
const THREAD_WORK: usize = 96;

impl Tiles {
    pub fn advance(&mut self, run: &mut Run) -> Result<(), Halt> {
        while run.left > 0 {
            let (depth, done) =
                match self.unfinished.take().filter(|&(depth, _)| u128::from(depth) <= run.left) {
                    Some(unfinished) => unfinished,
                    None => (self.list_awake()?.min(run.left.min(RIM as u128) as u32), 0),
                };
            if self.awake.is_empty() {
                // Everything sleeps, and will for ever.
                self.phase ^= (std::mem::take(&mut run.left) % 2) as usize;
                break;
            }
            if !self.step(depth, done, run) {
                break;
            }
            self.store(depth);
            run.left -= u128::from(depth);
            if run.is_late() {
                break;
            }
        }
        Ok(())
    }

    /// Wakes the tiles that were stirred, makes those that are missing, and drops those that are left empty.
    /// Returns the most generations that the step may take. After a failure it can simply be called again.
    fn list_awake(&mut self) -> Result<u32, Halt> {
        self.wake_live_boundary()?;
        for index in 0..self.touched.len() {
            let id = self.touched[index] as usize;
            let mut stirred = self.links[id].stirred;
            if stirred != 0 && self.links[id].at_edge {
                self.wake_across(self.links[id].key)?;
            }
            while stirred != 0 {
                let direction = stirred.trailing_zeros() as usize;
                stirred &= stirred - 1;
                match self.links[id].around[direction] {
                    0 => self.wake_at(tile::beside(self.links[id].key, direction))?,
                    neighbour => self.wake(neighbour),
                }
            }
        }
        while let Some(id) = self.touched.pop() {
            let links = &mut self.links[id as usize];
            (links.is_touched, links.stirred) = (false, 0);
            if links.is_empty && !links.is_awake {
                self.remove(id);
            }
        }
        if let Some(more) = self.awake.len().checked_sub(self.stepped.len()) {
            self.resources.fill(self.bytes() + (more * size_of::<Stepped>()) as u64)?;
            memory::make_room(&mut self.stepped, self.awake.len(), self.resources.memory);
            self.stepped.resize(self.awake.len(), Stepped::default());
        }
        // The boundary is applied generation by generation.
        let at_edge = self.topology.is_some() && self.awake.iter().any(|&id| self.links[id as usize].at_edge);
        Ok(if at_edge { 1 } else { RIM as u32 })
    }

    #[inline]
    pub(super) fn wake(&mut self, id: Id) {
        if !std::mem::replace(&mut self.links[id as usize].is_awake, true) {
            self.awake.push(id);
        }
    }

    /// Steps the awake tiles from the `done`th on, and says whether there was time for all.
    fn step(&mut self, depth: u32, mut done: usize, run: &Run) -> bool {
        let mut stepped = std::mem::take(&mut self.stepped);
        let threads = (self.awake.len() * (depth as usize + 2) / 10 / THREAD_WORK)
            .clamp(1, self.resources.threads.max(1));
        loop {
            let end = self.awake.len().min(done + threads * SLICE);
            let (ids, results) = (&self.awake[done..end], &mut stepped[done..end]);
            if threads == 1 {
                self.step_some(ids, results, depth);
            } else {
                let share = ids.len().div_ceil(threads);
                ids.par_chunks(share)
                    .zip(results.par_chunks_mut(share))
                    .for_each(|(ids, results)| self.step_some(ids, results, depth));
            }
            done = end;
            if done == self.awake.len() || run.is_late() {
                self.stepped = stepped;
                self.unfinished = (done < self.awake.len()).then_some((depth, done));
                return self.unfinished.is_none();
            }
        }
    }

    fn step_some(&self, ids: &[Id], results: &mut [Stepped], depth: u32) {
        let (kernel, mut film) = (self.resources.kernel, Film::default());
        kernel.vectorised(
            #[inline(always)]
            || {
                for (index, (&id, result)) in ids.iter().zip(results).enumerate() {
                    if self.awake.len() > CACHED {
                        self.prefetch(&ids[index + 1..], result);
                    }
                    let links = &self.links[id as usize];
                    let around: [&Square; 9] = std::array::from_fn(|direction| {
                        &self.cells[links.around[direction] as usize][self.phase]
                    });
                    tile::gather(around, &mut film[0]);
                    if depth == 1 {
                        film[2] = self.cells[id as usize][self.phase ^ 1];
                    }
                    let mut inside = None;
                    if links.at_edge {
                        inside = Some(self.apply_boundary(links.key, &mut film[0]));
                    }
                    kernel.step_square(&self.circuit, &mut film, depth as usize);
                    result.take(&film, depth as usize, inside.as_ref().unwrap_or(&WHOLE));
                }
            },
        );
    }

    /// While one tile is stepped, fetches what the next ones need.
    #[inline(always)]
    fn prefetch(&self, next: &[Id], result: &Stepped) {
        let lines = |square: &Square, from: usize, to: usize| {
            (from..to).step_by(2).for_each(|index| memory::prefetch(&square.0[index]))
        };
        lines(&result.now, 0, 16);
        if let [next, after, ..] = *next {
            memory::prefetch(&self.links[after as usize].around);
            for (direction, id) in self.links[next as usize].around.into_iter().enumerate() {
                lines(
                    &self.cells[id as usize][self.phase],
                    if direction < 6 { 0 } else { 8 },
                    if direction < 3 { 8 } else { 16 },
                );
            }
        }
    }

    fn store(&mut self, depth: u32) {
        self.phase ^= depth as usize % 2;
        for (index, (&id, result)) in self.awake.iter().zip(&self.stepped).enumerate() {
            if let Some(&later) = self.awake.get(index + 2) {
                self.cells[later as usize][self.phase].0.iter().step_by(2).for_each(memory::prefetch);
            }
            let (cells, links) = (&mut self.cells[id as usize], &mut self.links[id as usize]);
            cells[self.phase] = result.now;
            if result.has_before {
                cells[self.phase ^ 1] = result.before;
            }
            links.stirred = result.stirred | if depth == 1 { links.unsure } else { 0 };
            links.unsure = if result.has_before { 0 } else { ALL_AROUND };
            (links.is_touched, links.is_awake, links.is_empty) = (true, false, result.empty);
        }
        std::mem::swap(&mut self.touched, &mut self.awake);
    }
}
