//! Chooses a collision and a time for each block, so that nothing meets too soon.
//!
//! It works backwards from the finished picture, where time is 0, and takes the picture apart. At each time, every
//! block that can go does: it turns into two gliders that fly out past the blocks that remain, and never come near
//! what has gone before. Played forwards, the picture grows from its middle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::PITCH;
use super::collision::COLLISIONS;
use super::track::{Track, TrackIndex};
use crate::job::{Cancelled, Progress};
use crate::seed::picture::small_pattern::{Point, corners};

/// A collision that might make a block. They are tried in the order of these fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// No earlier time is possible.
    time: i32,
    distance_from_middle: Reverse<i32>,
    collision: usize,
    block: usize,
    /// So many of the collision's obstacles are known to be out of the way.
    cleared: usize,
}

struct Scheduler<'a> {
    sites: &'a [Point],
    /// The top-left site of `blocks`.
    corner: Point,
    /// The index of the block at each site, row by row.
    blocks: Vec<Vec<Option<usize>>>,
    /// When each block is done, once that is settled.
    times: Vec<Option<i32>>,
    /// For each block, the candidates that wait for it to go.
    waiting: Vec<Vec<Candidate>>,
    /// The candidates that no remaining block is in the way of.
    ready: BinaryHeap<Reverse<Candidate>>,
}

/// The tracks that make a block at each of these sites. The block of site `[x, y]` begins at `PITCH * [x, y]`.
pub fn schedule(sites: &[Point], progress: &Progress) -> Result<Vec<Track<'static>>, Cancelled> {
    let mut scheduler = Scheduler::new(sites);
    let [[left, top], [right, bottom]] = corners(sites);
    for (block, &[x, y]) in sites.iter().enumerate() {
        progress.report(0, sites.len() as u64)?;
        let distance_from_middle = Reverse((2 * x - left - right).pow(2) + (2 * y - top - bottom).pow(2));
        for collision in 0..COLLISIONS.len() {
            scheduler.enqueue(Candidate { time: 0, distance_from_middle, collision, block, cleared: 0 });
        }
    }
    let mut index = TrackIndex::default();
    let mut scheduled = Vec::new();
    while let Some(Reverse(mut candidate)) = scheduler.ready.pop() {
        if scheduler.times[candidate.block].is_some() {
            continue;
        }
        progress.report(scheduled.len() as u64, sites.len() as u64)?;
        let tracks = scheduler.tracks(candidate);
        let meeting = (0..tracks.len()).find_map(|part| Some((part, index.find_meeting(&tracks[part])?)));
        if let Some((part, other)) = meeting {
            while scheduler.tracks(candidate)[part].meets(&other) {
                candidate.time += 1;
            }
            scheduler.ready.push(Reverse(candidate));
        } else {
            for track in tracks {
                index.insert(track);
            }
            scheduled.push(tracks);
            scheduler.settle(candidate);
        }
    }
    Ok(scheduled.into_flattened())
}

impl<'a> Scheduler<'a> {
    fn new(sites: &'a [Point]) -> Self {
        let [[left, top], [right, bottom]] = corners(sites);
        let mut blocks = vec![vec![None; (right - left + 1) as usize]; (bottom - top + 1) as usize];
        for (block, &[x, y]) in sites.iter().enumerate() {
            blocks[(y - top) as usize][(x - left) as usize] = Some(block);
        }
        Self {
            sites,
            corner: [left, top],
            blocks,
            times: vec![None; sites.len()],
            waiting: vec![Vec::new(); sites.len()],
            ready: BinaryHeap::new(),
        }
    }

    fn block_at(&self, site: Point) -> Option<usize> {
        let [column, row] = [0, 1].map(|axis| usize::try_from(site[axis] - self.corner[axis]).ok());
        *self.blocks.get(row?)?.get(column?)?
    }

    fn tracks(&self, candidate: Candidate) -> [Track<'static>; 3] {
        let origin = self.sites[candidate.block].map(|part| part * PITCH);
        COLLISIONS[candidate.collision].tracks(origin, candidate.time)
    }

    /// Lets a candidate wait for the next block that is in its way, or else makes it ready.
    fn enqueue(&mut self, mut candidate: Candidate) {
        let collision = &COLLISIONS[candidate.collision];
        let [x, y] = self.sites[candidate.block];
        let count = collision.obstacle_count_within(self.blocks.len().min(self.blocks[0].len()));
        for index in candidate.cleared..count {
            let obstacle = collision.obstacle(index);
            let [across, down] = obstacle.site;
            let Some(block) = self.block_at([x + across, y + down]) else { continue };
            let Some(done) = self.times[block] else {
                self.waiting[block].push(Candidate { cleared: index, ..candidate });
                return;
            };
            candidate.time = candidate.time.max(done + 1 - obstacle.time);
        }
        self.ready.push(Reverse(candidate));
    }

    fn settle(&mut self, chosen: Candidate) {
        self.times[chosen.block] = Some(chosen.time);
        for candidate in std::mem::take(&mut self.waiting[chosen.block]) {
            if self.times[candidate.block].is_none() {
                self.enqueue(Candidate { time: candidate.time.max(chosen.time), ..candidate });
            }
        }
    }
}
