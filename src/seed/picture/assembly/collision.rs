//! The collision of two gliders that leaves a block, and the other blocks that it would disturb.

use std::sync::LazyLock;

use super::PITCH;
use super::track::{Course, GLIDER_PERIOD, Track};
use crate::life::BitRule;
use crate::seed::picture::small_pattern::{Orientation, Point, are_near, shifted, sorted, step};

pub const BLOCK: [Point; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];

/// Two gliders from above that become [`BLOCK`], in the last generation before they affect each other.
///
/// They disturb no block in the rows below their own, nor on their right in that row, so every picture can be
/// built. At a pitch of 4, no collision of two gliders can make the last of four blocks in a square.
const GLIDERS: [[Point; 5]; 2] =
    [[[-1, 0], [0, -2], [0, 0], [1, -1], [1, 0]], [[2, -4], [2, -3], [3, -5], [3, -3], [4, -3]]];

/// The generations in which a glider passes from one site to the next.
pub const SITE_GENERATIONS: i32 = PITCH * GLIDER_PERIOD;
/// This long before the block is done, the gliders are far from it and from each other.
const APART_TIME: i32 = 4 * SITE_GENERATIONS;

/// The collision as it comes from each of the four sides.
pub static COLLISIONS: LazyLock<[Collision; 4]> = LazyLock::new(|| {
    let obstacles = find_obstacles(&courses(GLIDERS));
    Orientation::ROTATIONS.map(|orientation| {
        let turn = |obstacle: &Obstacle| Obstacle { site: orientation.apply(obstacle.site, 0), ..*obstacle };
        let (near, far) = obstacles.iter().map(turn).partition(|obstacle| obstacle.time < APART_TIME);
        let gliders = GLIDERS.map(|glider| glider.map(|cell| orientation.apply(cell, 1)));
        Collision { orientation, courses: courses(gliders), near, far }
    })
});

/// A way to make a block. Its times count back from the first generation in which the block is done.
pub struct Collision {
    pub orientation: Orientation,
    /// The reaction and the two gliders.
    courses: [Course; 3],
    near: Vec<Obstacle>,
    /// These recur at every step along their diagonals.
    far: Vec<Obstacle>,
}

/// A site where a block would be in a collision's way.
#[derive(Clone, Copy)]
pub struct Obstacle {
    /// In sites, from the one that the collision fills.
    pub site: Point,
    /// The block must not be there yet at this time.
    pub time: i32,
}

impl Collision {
    /// The tracks that make the block at `site`, which is done at `time`.
    pub fn tracks(&self, site: Point, time: i32) -> [Track<'_>; 3] {
        self.courses.each_ref().map(|course| Track::new(course, site.map(|part| part * PITCH), time))
    }

    /// The obstacles, at least until they are more than `reach` sites away along both axes.
    pub fn obstacles(&self, reach: i32) -> impl Iterator<Item = Obstacle> {
        let far = (0..reach).flat_map(|steps| {
            self.far.iter().map(move |&Obstacle { site, time }| Obstacle {
                site: site.map(|part| part + steps * part.signum()),
                time: time + steps * SITE_GENERATIONS,
            })
        });
        self.near.iter().copied().chain(far)
    }
}

fn courses(pair: [[Point; 5]; 2]) -> [Course; 3] {
    let mut reaction = Vec::new();
    let mut cells = step(pair.as_flattened(), BitRule::LIFE);
    while cells != BLOCK {
        let next = step(&cells, BitRule::LIFE);
        reaction.insert(0, cells);
        cells = next;
    }
    let start = reaction.len() as i32 + 1;
    let [first, second] = pair.map(|glider| glider_course(sorted(glider), start));
    [Course::new(reaction, 1, [0, 0]), first, second]
}

fn glider_course(glider: Vec<Point>, start: i32) -> Course {
    let mut later = vec![step(&glider, BitRule::LIFE)];
    for _ in 1..GLIDER_PERIOD {
        later.insert(0, step(&later[0], BitRule::LIFE));
    }
    let direction = [0, 1].map(|axis| glider[0][axis] - later[0][0][axis]);
    Course::new(later.iter().map(|phase| shifted(phase, direction)).collect(), start, direction)
}

/// Tries a block at each site that the collision comes near. No cell is a neighbour of two blocks, so it is
/// enough to try them one by one.
fn find_obstacles(courses: &[Course; 3]) -> Vec<Obstacle> {
    let mut obstacles = Vec::<Obstacle>::new();
    for time in 1..APART_TIME + SITE_GENERATIONS {
        let cells = sorted(courses.iter().flat_map(|course| Track::new(course, [0, 0], 0).cells_at(time)));
        let sites_around = |cell: &Point| {
            let [x, y] = cell.map(|part| part.div_euclid(PITCH));
            [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]]
        };
        for site in sorted(cells.iter().flat_map(sites_around)) {
            let is_new = site != [0, 0] && obstacles.iter().all(|obstacle| obstacle.site != site);
            if is_new && affect_each_other(&cells, &shifted(&BLOCK, site.map(|part| part * PITCH))) {
                obstacles.push(Obstacle { site, time });
            }
        }
    }
    obstacles
}

fn affect_each_other(cells: &[Point], block: &[Point]) -> bool {
    if !cells.iter().any(|&cell| block.iter().any(|&other| are_near(cell, other))) {
        return false;
    }
    let with_block = |cells: &[Point]| sorted(cells.iter().chain(block).copied());
    cells.iter().any(|cell| block.contains(cell))
        || step(&with_block(cells), BitRule::LIFE) != with_block(&step(cells, BitRule::LIFE))
}
