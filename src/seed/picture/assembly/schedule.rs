//! Chooses a side and a time for each block, so that nothing meets too soon.
//!
//! It works backwards from the finished picture, where time is 0, and takes the picture apart from all four sides:
//! a block turns into two gliders that fly out past the blocks that remain, and never come near what has gone
//! before. Played forwards, the picture grows from its middle.
//!
//! What limits the pace is that the pairs of one side cross each other's paths. Seen from the top, a pair can follow
//! one on its left after 8 generations, but one on its right only after 32. So each side works in sweeps from left
//! to right, along a staircase of blocks.

use super::collision::{COLLISIONS, Collision, SITE_GENERATIONS};
use super::track::{Track, TrackIndex};
use crate::job::{Cancelled, Progress};
use crate::seed::picture::small_pattern::{Point, corners};

/// The sites from one step of a staircase to the next. On a steeper one, gliders that fly side by side would touch.
const STEP_WIDTH: i32 = 3;
/// A sweep fills the gaps in its staircase with blocks from among this many staircases.
const STAIRCASES_AHEAD: i32 = 30;
/// A block fills a gap only if its pair leaves within so many generations of the last, in a sweep or to begin one.
const MAX_DELAY_IN_SWEEP: i32 = 10;
const MAX_DELAY_BETWEEN_SWEEPS: i32 = 40;

/// A block as a side sees it, as if that side were the top.
#[derive(Clone, Copy)]
struct Target {
    site: Point,
    column: i32,
    /// From 0 at the top.
    row: i32,
    /// Counts the staircases from the top-left corner. Only blocks on earlier ones can be in this block's way.
    staircase: i32,
}

/// One of the four sides that gliders come from.
struct Side {
    collision: &'static Collision,
    /// The blocks that may remain, with the first staircase last.
    targets: Vec<Target>,
    /// When the latest pair passes the top.
    exit_time: i32,
    /// When the latest pair's block is done.
    time: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SiteState {
    Empty,
    Remaining,
    DoneAt(i32),
}

struct Scheduler {
    /// The top-left site of `states`.
    corner: Point,
    /// Row by row.
    states: Vec<Vec<SiteState>>,
    index: TrackIndex<'static>,
    /// The tracks of each block that has gone.
    tracks: Vec<[Track<'static>; 3]>,
}

/// The tracks that make a block at each of these sites. The block of site `[x, y]` begins at `PITCH * [x, y]`.
pub fn schedule(sites: &[Point], progress: &Progress) -> Result<Vec<Track<'static>>, Cancelled> {
    let mut scheduler = Scheduler::new(sites);
    let mut sides = COLLISIONS.each_ref().map(|collision| Side::new(collision, sites));
    while scheduler.tracks.len() < sites.len() {
        progress.report(scheduler.tracks.len() as u64, sites.len() as u64)?;
        sides.sort_by_key(|side| side.time);
        scheduler.sweep(&mut sides[0]);
    }
    Ok(scheduler.tracks.into_flattened())
}

impl Target {
    /// Whether the gliders of a block further right can fly just behind this one's.
    fn can_precede(self, other: Self) -> bool {
        other.column - self.column - (other.row - self.row).abs() >= STEP_WIDTH - 1
    }
}

impl Side {
    fn new(collision: &'static Collision, sites: &[Point]) -> Self {
        let axes = [[1, 0], [0, 1]].map(|axis| collision.orientation.apply(axis, 0));
        let turned =
            Vec::from_iter(sites.iter().map(|[x, y]| axes.map(|[across, down]| across * x + down * y)));
        let [[_, top], _] = corners(&turned);
        let mut targets = Vec::from_iter(sites.iter().zip(turned).map(|(&site, [column, row])| Target {
            site,
            column,
            row: row - top,
            staircase: column + STEP_WIDTH * row,
        }));
        targets.sort_by_key(|target| -target.staircase);
        Self { collision, targets, exit_time: 0, time: 0 }
    }
}

impl Scheduler {
    fn new(sites: &[Point]) -> Self {
        let [[left, top], [right, bottom]] = corners(sites);
        let row = vec![SiteState::Empty; (right - left + 1) as usize];
        let states = vec![row; (bottom - top + 1) as usize];
        let mut scheduler =
            Self { corner: [left, top], states, index: TrackIndex::default(), tracks: Vec::new() };
        for &site in sites {
            scheduler.set_state(site, SiteState::Remaining);
        }
        scheduler
    }

    fn state(&self, site: Point) -> SiteState {
        let [column, row] = [0, 1].map(|axis| usize::try_from(site[axis] - self.corner[axis]).ok());
        let state = || self.states.get(row?)?.get(column?).copied();
        state().unwrap_or(SiteState::Empty)
    }

    fn set_state(&mut self, site: Point, state: SiteState) {
        let [column, row] = [0, 1].map(|axis| (site[axis] - self.corner[axis]) as usize);
        self.states[row][column] = state;
    }

    /// Takes away the blocks of a side's first staircase, and later ones that cost little time.
    fn sweep(&mut self, side: &mut Side) {
        let remains = |target: &Target| self.state(target.site) == SiteState::Remaining;
        while side.targets.pop_if(|target| !remains(target)).is_some() {}
        let Some(&Target { staircase, .. }) = side.targets.last() else { return };
        let front =
            side.targets.iter().rev().take_while(|target| target.staircase < staircase + STAIRCASES_AHEAD);
        let mut front = Vec::from_iter(front.copied().filter(remains));
        front.sort_by_key(|target| target.column);
        let mut previous = None::<Target>;
        for (at, &target) in front.iter().enumerate() {
            let mut max_exit_time = i32::MAX;
            if target.staircase > staircase {
                let next = front[at..].iter().find(|next| next.staircase == staircase);
                let is_in_gap = previous.is_none_or(|previous| previous.can_precede(target))
                    && next.is_none_or(|&next| target.can_precede(next));
                if !is_in_gap {
                    continue;
                }
                let delay = if previous.is_some() { MAX_DELAY_IN_SWEEP } else { MAX_DELAY_BETWEEN_SWEEPS };
                max_exit_time = side.exit_time + delay;
            }
            if let Some(time) = self.find_time(side, target, max_exit_time) {
                self.take_away(side, target, time);
                previous = Some(target);
            }
        }
    }

    /// The first time at which a block can go, after the side's latest pair.
    fn find_time(&self, side: &Side, target: Target, max_exit_time: i32) -> Option<i32> {
        let flight = target.row * SITE_GENERATIONS;
        let first = self.unobstructed_time(side.collision, target.site)?.max(side.exit_time - flight);
        (first..=max_exit_time - flight).find(|&time| {
            side.collision.tracks(target.site, time).iter().all(|track| !self.index.any_meets(track))
        })
    }

    fn take_away(&mut self, side: &mut Side, target: Target, time: i32) {
        let tracks = side.collision.tracks(target.site, time);
        for track in tracks {
            self.index.insert(track);
        }
        self.tracks.push(tracks);
        self.set_state(target.site, SiteState::DoneAt(time));
        side.time = time;
        side.exit_time = time + target.row * SITE_GENERATIONS;
    }

    /// The time from which on no block is in a collision's way, unless one that remains is.
    fn unobstructed_time(&self, collision: &Collision, [x, y]: Point) -> Option<i32> {
        let mut time = 0;
        for obstacle in collision.obstacles(self.states.len().min(self.states[0].len()) as i32) {
            let [across, down] = obstacle.site;
            match self.state([x + across, y + down]) {
                SiteState::Empty => {}
                SiteState::Remaining => return None,
                SiteState::DoneAt(done) => time = time.max(done + 1 - obstacle.time),
            }
        }
        Some(time)
    }
}
