//! The mosaic of oscillators, against the reference stepper.

use std::collections::BTreeSet;

use super::*;
use crate::life::reference::{ReferenceGrid, step_plane};
use crate::life::{Boundary, Edges, Rule, RuleSpec};

fn convert(picture: &Picture, grid: Size) -> Vec<(i64, i64)> {
    let conversion = Conversion { method: Method::Living, ..Conversion::default() };
    let greyscale = picture.to_greyscale(frame_whole(picture, grid, Fit::Stretch));
    live_cells(&greyscale.to_cells(conversion, 0, &Default::default()).unwrap())
}

/// Generations 0 to [`LIVING_PERIOD`].
fn generations(cells: Vec<(i64, i64)>) -> Vec<Vec<(i64, i64)>> {
    let all = std::iter::successors(Some(cells), |cells| Some(step_plane(cells, Rule::LIFE)));
    all.take(LIVING_PERIOD as usize + 1).collect()
}

fn noise(side: u32, seed: u64) -> Picture {
    let rng = &mut seeded_rng(seed);
    let greys: Vec<_> = (0..side * side).map(|_| rng.random::<u8>()).collect();
    picture(side, side, |x, y| grey(greys[(side * y + x) as usize]))
}

#[test]
fn it_has_period_12_and_no_two_tiles_ever_touch() {
    let photograph = Picture::decode(SAMPLE_PICTURES[0].bytes, Limits::default()).unwrap();
    for picture in [photograph, noise(24, 1)] {
        let generations = generations(convert(&picture, Size::clamped(192, 192)));
        assert_eq!(generations.iter().skip(1).position(|cells| *cells == generations[0]), Some(11));
        let ever_alive = BTreeSet::from_iter(generations.concat());
        for &(x, y) in &ever_alive {
            let mut near = Rect::cell(x, y).expanded(2).cells().filter(|cell| ever_alive.contains(cell));
            assert!(near.all(|(other_x, other_y)| (other_x >> 3, other_y >> 3) == (x >> 3, y >> 3)));
        }
    }
}

#[test]
fn it_repeats_within_every_boundary_that_gives_no_warning() {
    for boundary in Boundary::NAMED {
        for side in [8, 48, 55] {
            let grid = boundary.grid_for(Size::clamped(side, side));
            let cells = convert(&noise(6, side.into()), grid.size());
            let mut reference = ReferenceGrid::from_cells(grid, &cells);
            for _ in 0..LIVING_PERIOD {
                reference.step(&Rule::LIFE);
            }
            assert!(!cells.is_empty());
            let warning = Method::Living.warning(&Rule::LIFE, Edges::Bounded(boundary));
            assert_eq!(reference.positions() == cells, warning.is_none(), "{grid}");
        }
    }
    for rule in ["B2/S23", "B3/S2", "B03/S23", "23/3/3"] {
        assert!(Method::Living.warning(&rule.parse::<RuleSpec>().unwrap().rule, Edges::Infinite).is_some());
    }
}

#[test]
fn an_even_grey_gives_its_own_mean_density_and_does_not_blink_in_unison() {
    for value in [0, 40, 128, 200, 255] {
        let generations = generations(convert(&picture(8, 8, |_, _| grey(value)), Size::clamped(160, 160)));
        for cells in &generations {
            let density = cells.len() as f64 / 25_600.0;
            assert!((density - 0.25 * f64::from(value) / 255.0).abs() < 0.012, "{value}: {density}");
        }
        let first = BTreeSet::from_iter(&generations[0]);
        let births = generations[1].iter().filter(|cell| !first.contains(cell)).count();
        assert!(births * 6 >= first.len(), "{value}: {births} of {}", first.len());
    }
}
