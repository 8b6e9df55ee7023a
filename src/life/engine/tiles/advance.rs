//! A step of the tiles: list those that are awake, advance each on its own, then store all the results.

use rayon::prelude::*;

use super::tile::{self, ALL_AROUND, RIM, Stepped, WHOLE};
use super::{Id, Tiles};
use crate::life::engine::kernel::{Film, Square, memory};
use crate::life::engine::{Halt, Run};
use crate::life::layers::MOST_LAYERS;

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
        let results = self.awake.len() * self.layers;
        if let Some(more) = results.checked_sub(self.stepped.len()) {
            self.resources.fill(self.bytes() + (more * size_of::<Stepped>()) as u64)?;
            memory::make_room(&mut self.stepped, results, self.resources.memory);
            self.stepped.resize(results, Stepped::default());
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
            let (ids, results) =
                (&self.awake[done..end], &mut stepped[done * self.layers..end * self.layers]);
            // Knowing that there is one layer, the compiler leaves out the loops over them.
            let step_some =
                if self.layers == 1 { Self::step_some::<1> } else { Self::step_some::<MOST_LAYERS> };
            if threads == 1 {
                step_some(self, ids, results, depth, run.is_odd());
            } else {
                let share = ids.len().div_ceil(threads);
                ids.par_chunks(share)
                    .zip(results.par_chunks_mut(share * self.layers))
                    .for_each(|(ids, results)| step_some(self, ids, results, depth, run.is_odd()));
            }
            done = end;
            if done == self.awake.len() || run.is_late() {
                self.stepped = stepped;
                self.unfinished = (done < self.awake.len()).then_some((depth, done));
                return self.unfinished.is_none();
            }
        }
    }

    fn step_some<const MOST: usize>(&self, ids: &[Id], results: &mut [Stepped], depth: u32, odd: bool) {
        let (kernel, mut films) = (self.resources.kernel, [Film::default(); MOST]);
        kernel.vectorised(
            #[inline(always)]
            || {
                let layers = if MOST == 1 { 1 } else { self.layers };
                let films = &mut films[..layers];
                for (index, (&id, results)) in ids.iter().zip(results.chunks_exact_mut(layers)).enumerate() {
                    if self.awake.len() > CACHED {
                        self.prefetch(&ids[index + 1..], &results[0]);
                    }
                    let (links, mut inside) = (&self.links[id as usize], None);
                    for (layer, film) in films.iter_mut().enumerate() {
                        let cells = |id: Id| &self.cells[id as usize * layers + layer];
                        let around: [&Square; 9] =
                            std::array::from_fn(|direction| &cells(links.around[direction])[self.phase]);
                        tile::gather(around, &mut film[0]);
                        if depth == 1 {
                            film[2] = cells(id)[self.phase ^ 1];
                        }
                        if links.at_edge {
                            inside = Some(self.apply_boundary(links.key, layer, &mut film[0]));
                        }
                    }
                    kernel.step_square(&self.circuit, odd, films, depth as usize);
                    for (result, film) in results.iter_mut().zip(&*films) {
                        result.take(film, depth as usize, inside.as_ref().unwrap_or(&WHOLE));
                    }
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
                    self.square(id, 0),
                    if direction < 6 { 0 } else { 8 },
                    if direction < 3 { 8 } else { 16 },
                );
            }
        }
    }

    fn store(&mut self, depth: u32) {
        self.phase ^= depth as usize % 2;
        for (index, (&id, results)) in
            self.awake.iter().zip(self.stepped.chunks_exact(self.layers)).enumerate()
        {
            if let Some(&later) = self.awake.get(index + 2) {
                self.square(later, 0).0.iter().step_by(2).for_each(memory::prefetch);
            }
            let links = &mut self.links[id as usize];
            links.stirred = if depth == 1 { links.unsure } else { 0 };
            (links.unsure, links.is_touched, links.is_awake, links.is_empty) = (0, true, false, true);
            for (cells, result) in self.cells[id as usize * self.layers..].iter_mut().zip(results) {
                cells[self.phase] = result.now;
                if result.has_before {
                    cells[self.phase ^ 1] = result.before;
                } else {
                    links.unsure = ALL_AROUND;
                }
                links.stirred |= result.stirred;
                links.is_empty &= result.empty;
            }
        }
        std::mem::swap(&mut self.touched, &mut self.awake);
    }
}
