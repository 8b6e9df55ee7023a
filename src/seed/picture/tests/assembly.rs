//! Gliders that build a picture, against the reference stepper.

use std::collections::BTreeSet;

use super::*;
use crate::job::Progress;
use crate::life::reference::step_plane;
use crate::life::{Boundary, Edges, Rule};
use crate::seed::{Scene, SceneError, SceneOptions, Source};

type CellList = Vec<(i64, i64)>;

fn options(size: Size) -> SceneOptions {
    let conversion = Conversion { method: Method::Assemble, ..Conversion::default() };
    SceneOptions { conversion, size: Some(size), fit: Fit::Stretch, ..SceneOptions::default() }
}

fn scene(picture: Picture, options: SceneOptions) -> Result<Scene, SceneError> {
    Scene::new(Source::Picture(picture.into()), &options, Limits::default(), &Progress::default())
}

fn cells_of(scene: &Scene) -> CellList {
    live_cells(&scene.universe.snapshot(Default::default()).cells)
}

/// A scene of random black and white tiles, and the blocks that stand for the white ones.
fn random_scene(columns: u32, rows: u32, density: f64, seed: u64) -> (Scene, CellList) {
    let rng = &mut seeded_rng(seed);
    let is_lit = Vec::from_iter((0..columns * rows).map(|at| at == 0 || rng.random_bool(density)));
    let is_lit = |x: u32, y: u32| is_lit[(y / 5 * columns + x / 5) as usize];
    let size = Size::clamped(5 * columns, 5 * rows);
    let area = size.centred();
    let blocks = area.cells().filter(|&(x, y)| {
        let [x, y] = [x - area.left, y - area.top].map(|part| part as u32);
        is_lit(x, y) && [x, y].iter().all(|part| matches!(part % 5, 1 | 2))
    });
    let tiles = picture(size.width(), size.height(), |x, y| grey(if is_lit(x, y) { 255 } else { 0 }));
    (scene(tiles, options(size)).unwrap(), blocks.collect())
}

/// The heading of each group of cells that is apart from all others. Each must be a glider.
fn glider_headings(cells: &[(i64, i64)]) -> Vec<(i64, i64)> {
    let mut rest = BTreeSet::from_iter(cells.iter().copied());
    let mut headings = Vec::new();
    while let Some(first) = rest.pop_first() {
        let mut group = Vec::new();
        let mut pending = vec![first];
        while let Some((x, y)) = pending.pop() {
            group.push((x, y));
            pending.extend(Rect::cell(x, y).expanded(2).cells().filter(|cell| rest.remove(cell)));
        }
        assert_eq!(group.len(), 5);
        let later =
            BTreeSet::from_iter((0..4).fold(group.clone(), |cells, _| step_plane(&cells, Rule::LIFE)));
        let moves_by =
            |&(dx, dy): &(i64, i64)| later == group.iter().map(|(x, y)| (x + dx, y + dy)).collect();
        headings.push([(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().find(moves_by).expect("a glider"));
    }
    headings
}

#[test]
fn only_gliders_from_outside_become_exactly_the_blocks_and_no_sooner() {
    let shapes =
        [(1, 1, 1.0), (2, 2, 1.0), (9, 1, 1.0), (1, 9, 1.0), (7, 7, 1.0), (12, 6, 0.5), (8, 14, 0.2)];
    for (seed, (columns, rows, density)) in (0..).zip(shapes) {
        let (scene, blocks) = random_scene(columns, rows, density, seed);
        let mut cells = cells_of(&scene);
        let area = scene.picture.as_ref().map(|(_, framing)| framing.cells.centred()).unwrap();
        assert!(scene.warnings.is_empty() && scene.universe.topology().is_none());
        assert!(cells.iter().all(|&(x, y)| !area.contains(x, y)));
        assert_eq!(glider_headings(&cells).len(), blocks.len() / 2);
        for _ in 0..scene.assembled_at.unwrap() {
            assert_ne!(cells, blocks);
            cells = step_plane(&cells, Rule::LIFE);
        }
        assert_eq!(cells, blocks, "{columns}x{rows}");
    }
}

#[test]
fn large_random_pictures_are_assembled_from_all_four_diagonals() {
    for (seed, (columns, rows, density)) in
        (0..).zip([(24, 20, 1.0), (40, 25, 0.5), (90, 60, 0.05), (70, 4, 0.8)])
    {
        let (mut scene, blocks) = random_scene(columns, rows, density, seed);
        let assembled_at = scene.assembled_at.unwrap();
        assert_eq!(BTreeSet::from_iter(glider_headings(&cells_of(&scene))).len(), 4);
        // One block after another would take 20 generations each.
        assert!(assembled_at < 6 * blocks.len() as u128 / 4, "{assembled_at} for {}", blocks.len() / 4);
        scene.universe.run(assembled_at - 1, &Progress::default()).unwrap();
        let last = cells_of(&scene);
        assert_ne!(last, blocks);
        assert_eq!(step_plane(&last, Rule::LIFE), blocks, "{columns}x{rows}");
    }
}

fn count_blocks(picture: &Picture, conversion: Conversion) -> usize {
    let greyscale = picture.to_greyscale(frame_whole(picture, picture.size(), Fit::Stretch));
    let conversion = Conversion { method: Method::Assemble, ..conversion };
    live_cells(&greyscale.to_cells(conversion, 0, &Progress::default()).unwrap()).len() / 4
}

#[test]
fn tones_follow_the_grey_the_level_and_invert_and_edges_are_straight() {
    let plain = Conversion::default();
    let count = |value: u8, conversion| count_blocks(&picture(200, 200, |_, _| grey(value)), conversion);
    assert_eq!([0, 6, 250, 255].map(|value| count(value, plain)), [0, 0, 1600, 1600]);
    assert!(count(64, plain).abs_diff(400) < 25);
    assert!(count(64, Conversion { invert: true, ..plain }).abs_diff(1200) < 25);
    assert!(count(64, Conversion { level: 64, ..plain }).abs_diff(800) < 25);
    // The edge runs through the third column of tiles, which is lit as a whole or not at all.
    let bar =
        |width: u32| count_blocks(&picture(40, 100, |x, _| grey(if x < width { 255 } else { 0 })), plain);
    assert_eq!([bar(12), bar(13)], [40, 60]);
}

#[test]
fn what_would_spoil_an_assembly_is_warned_of_and_too_much_is_refused() {
    let white = |options| scene(picture(4, 4, |_, _| grey(255)), options);
    let small = options(Size::clamped(20, 20));
    let outcome = |options, words: &str| {
        let scene = white(options).unwrap();
        assert!(scene.warnings.iter().any(|warning| warning.contains(words)), "{:?}", scene.warnings);
        assert!(scene.universe.topology().is_none());
        scene.assembled_at
    };
    let torus = SceneOptions { edges: Some(Edges::Bounded(Boundary::Torus)), ..small.clone() };
    assert_eq!(outcome(torus, "not torus"), white(small.clone()).unwrap().assembled_at);
    let rule = Some("B36/S23".parse::<crate::life::RuleSpec>().unwrap().rule);
    assert_eq!(outcome(SceneOptions { rule, ..small.clone() }, "B36/S23"), None);
    assert_eq!(outcome(SceneOptions { gliders: 1, seed: Some(1), ..small.clone() }, "--gliders"), None);
    assert_eq!(outcome(options(Size::clamped(4, 20)), "at least 5x5"), Some(0));
    let refusal = |width, height| white(options(Size::clamped(width, height))).err().unwrap().to_string();
    assert!(refusal(1000, 505).contains("20,200 blocks") && refusal(4001, 5).contains("4000x4000"));
}

#[test]
fn the_default_extent_has_about_3000_sites() {
    let extent = |width, height| Method::Assemble.default_grid(Size::clamped(width, height));
    assert_eq!([extent(16, 16), extent(1080, 1920)], [Size::clamped(275, 275), Size::clamped(205, 365)]);
    assert_eq!(extent(60_000, 1), Size::clamped(4000, 5));
}
