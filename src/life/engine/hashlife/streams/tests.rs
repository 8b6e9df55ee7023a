//! Streams that are kept apart, against the tiles.

use rand::RngExt;
use web_time::Instant;

use super::axis::Axis;
use crate::life::engine::{HashLife, StepRequest, Tiles};
use crate::life::reference::{TestRng, cell_set, live_cells, seeded_rng, step_plane};
use crate::life::{BitRule, Kernel, Limits, Quadtree, Rect, Rule};

type Positions = Vec<(i64, i64)>;

/// It flies south-east.
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// It flies east.
const LIGHTWEIGHT_SHIP: [(i64, i64); 9] =
    [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];

/// A ship in any phase, on the `axis`th of [`Axis::ALL`], so far along it and so far to the side.
fn ship(axis: usize, is_returning: bool, along: i64, aside: i64, rng: &mut TestRng) -> Positions {
    let cells = if axis < 2 { GLIDER.to_vec() } else { LIGHTWEIGHT_SHIP.to_vec() };
    let cells = (0..rng.random_range(0..4)).fold(cells, |cells, _| step_plane(&cells, Rule::LIFE));
    let placed = cells.into_iter().map(|(x, y)| {
        let (x, y) = if is_returning { (-x, -y) } else { (x, y) };
        let (x, y) = if axis < 2 { (x + along + aside, y + along) } else { (x + along, y + aside) };
        [(x, y), (-x, y), (x, y), (y, x)][axis]
    });
    placed.collect()
}

/// Ships at uneven distances, outward on the first lane and returning on the second.
fn streams(axis: usize, lanes: [i64; 2], length: i64, rng: &mut TestRng) -> Positions {
    let mut cells = Vec::new();
    for (is_returning, lane) in [false, true].into_iter().zip(lanes) {
        let mut along = -length / 2;
        while along < length / 2 {
            cells.extend(ship(axis, is_returning, along, lane, rng));
            along += rng.random_range(16..90);
        }
    }
    cells
}

fn limits(threads: usize, memory: u64) -> Limits {
    Limits { threads, memory, in_use: 0, engine: None, kernel: Kernel::best() }
}

fn hashlife(cells: &Positions, limits: Limits) -> HashLife {
    let tree = Quadtree::from_cells(&cell_set(cells), limits).unwrap();
    HashLife::new(tree, None, &Rule::LIFE, limits).with_long_steps()
}

/// It keeps to `axis`, whatever the cells are.
fn with_axis(mut hashlife: HashLife, axis: Option<usize>) -> HashLife {
    hashlife.streams.axis = axis.map(|axis| Axis::ALL[axis]);
    hashlife.streams.next_sample = u64::MAX;
    hashlife
}

fn advance(hashlife: &mut HashLife, generations: u128) {
    let mut request = StepRequest::new(0, generations, None);
    hashlife.advance(&mut request).unwrap();
    assert_eq!(request.remaining, 0);
}

fn by_tiles(cells: &Positions, generations: u128) -> Positions {
    let mut tiles = Tiles::new(&cell_set(cells), None, BitRule::LIFE, limits(1, 1 << 30)).unwrap();
    tiles.advance(&mut StepRequest::new(0, generations, None)).unwrap();
    live_cells(&tiles)
}

#[test]
fn two_ships_meet_or_pass_on_any_lanes() {
    let rng = &mut seeded_rng(1);
    for (axis, aside) in (0..4).flat_map(|axis| (-36..=36).map(move |aside| (axis, aside))) {
        let [along, lane] = [(); 2].map(|()| rng.random_range(-600..600));
        let cells =
            [ship(axis, false, along - 200, lane, rng), ship(axis, true, along + 200, lane + aside, rng)]
                .concat();
        let mut hashlife = with_axis(hashlife(&cells, limits(1, 1 << 30)), Some(axis));
        advance(&mut hashlife, 1024);
        assert!(live_cells(&hashlife.tree) == by_tiles(&cells, 1024), "axis {axis}, {aside} aside");
    }
}

#[test]
fn streams_run_into_debris_and_are_edited_on_any_number_of_threads() {
    let rng = &mut seeded_rng(2);
    for (axis, threads) in (0..4).zip([1, 2, 3, 8]) {
        let mut cells = streams(axis, [0, 40], 4000, rng);
        cells.extend(Rect::centred(30, 30).cells().filter(|_| rng.random_bool(0.3)));
        cells.sort_unstable();
        cells.dedup();
        let mut hashlife = with_axis(hashlife(&cells, limits(threads, 1 << 30)), Some(axis));
        for generations in [512, 1, 16, 1000, 256] {
            advance(&mut hashlife, generations);
            cells = by_tiles(&cells, generations);
            assert!(live_cells(&hashlife.tree) == cells, "axis {axis}, after {generations}");
            let (x, y) = cells.remove(rng.random_range(0..cells.len()));
            hashlife.set_cell(x, y, 0);
        }
    }
}

#[test]
fn steps_that_are_cut_off_and_short_of_memory_give_the_same_cells_and_say_how_far_they_are() {
    let cells = streams(0, [0, 50], 60_000, &mut seeded_rng(3));
    let cap = 2 << 20;
    let mut free = with_axis(hashlife(&cells, limits(1, 1 << 30)), Some(0));
    advance(&mut free, 4096);
    assert!(free.bytes() > 2 * cap, "it takes only {} bytes", free.bytes());

    let mut hashlife = with_axis(hashlife(&cells, limits(2, cap)), Some(0));
    let mut request = StepRequest::new(0, 4096, Some(Instant::now()));
    let mut shares = Vec::new();
    while request.remaining > 0 {
        hashlife.advance(&mut request).unwrap();
        assert!(hashlife.bytes() < cap / 4 * 5, "it takes {} bytes", hashlife.bytes());
        shares.extend((request.remaining == 4096).then(|| hashlife.pending_share()));
    }
    assert!(live_cells(&hashlife.tree) == by_tiles(&cells, 4096));
    assert!(shares[0] < 0.2 && shares.iter().any(|share| (0.3..0.7).contains(share)), "{shares:?}");
    assert!(shares[shares.len() - 1] > 0.9 && shares.iter().all(|&share| share <= 1.0), "{shares:?}");
}

#[test]
fn streams_are_found_by_themselves_and_then_take_under_half_the_blocks() {
    for axis in 0..4 {
        let cells = streams(axis, [0, 50], 30_000, &mut seeded_rng(4));
        let mut chosen = hashlife(&cells, limits(1, 1 << 30));
        let mut plain = with_axis(hashlife(&cells, limits(1, 1 << 30)), None);
        advance(&mut chosen, 1 << 14);
        advance(&mut plain, 1 << 14);
        assert_eq!(chosen.streams.noted_axis, Some(Axis::ALL[axis]));
        assert!(live_cells(&chosen.tree) == live_cells(&plain.tree));
        assert!(
            2 * chosen.blocks_done < plain.blocks_done,
            "{} and {}",
            chosen.blocks_done,
            plain.blocks_done
        );
    }
}

#[test]
fn streams_that_pass_too_close_to_be_advanced_alone_go_back_to_plain_hashlife() {
    let cells = streams(0, [0, 14], 60_000, &mut seeded_rng(4));
    let mut hashlife = hashlife(&cells, limits(1, 1 << 30));
    for _ in 0..8 {
        advance(&mut hashlife, 1024);
    }
    assert_eq!([hashlife.streams.noted_axis, hashlife.streams.axis], [Some(Axis::ALL[0]), None]);
    let later = live_cells(&hashlife.tree);
    assert!(later == by_tiles(&cells, 8192) && later.len() == cells.len());
}

#[test]
fn a_soup_and_a_single_stream_are_left_to_plain_hashlife() {
    let rng = &mut seeded_rng(5);
    let soup: Positions = Rect::centred(300, 300).cells().filter(|_| rng.random_bool(0.4)).collect();
    let one_way: Positions = (0..2000).flat_map(|index| ship(0, false, 37 * index, 0, rng)).collect();
    for cells in [soup, one_way] {
        let mut hashlife = hashlife(&cells, limits(1, 1 << 30));
        advance(&mut hashlife, 256);
        advance(&mut hashlife, 256);
        assert!(hashlife.streams.next_sample > 0, "it has been sampled");
        assert_eq!(hashlife.streams.noted_axis, None);
    }
}
