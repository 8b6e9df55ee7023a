//! Each method against what it promises, on the sample photographs and on pictures made for it.

use clap::ValueEnum;

use super::*;
use crate::life::reference::{ReferenceGrid, step_plane};
use crate::life::{Boundary, Edges, Rule, Viewport};
use crate::seed::Source;

fn convert(picture: &Picture, grid: Size, method: Method, invert: bool) -> Vec<(i64, i64)> {
    let conversion = Conversion { method, invert, ..Conversion::default() };
    live_cells(
        &picture
            .to_greyscale(frame_whole(picture, grid, Fit::Stretch))
            .to_cells(conversion, 1, &Default::default())
            .unwrap(),
    )
}

/// Pearson's, between the cells and the grey in blocks of 24 x 24 at 480 x 480. The grey is `image`'s own.
fn correlation(sample: &SamplePicture, cells: &[(i64, i64)]) -> f64 {
    let greys =
        image::imageops::thumbnail(&image::load_from_memory(sample.bytes).unwrap().into_luma8(), 20, 20);
    let mut counts = [0.0; 400];
    for (x, y) in cells {
        counts[((y + 240) / 24 * 20 + (x + 240) / 24) as usize] += 1.0;
    }
    let centred = |values: Vec<f64>| {
        Vec::from_iter(values.iter().map(|value| value - values.iter().sum::<f64>() / 400.0))
    };
    let (a, b) = (centred(counts.to_vec()), centred(greys.iter().map(|&grey| grey.into()).collect()));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

#[test]
fn the_tonal_methods_follow_the_photograph_and_a_mosaic_stands() {
    for sample in &SAMPLE_PICTURES {
        let picture = Picture::decode(sample.bytes, Limits::default()).unwrap();
        let grid = Size::clamped(480, 480);
        for method in [Method::Dither, Method::Grain, Method::Mosaic] {
            let [positive, negative] =
                [false, true].map(|invert| correlation(sample, &convert(&picture, grid, method, invert)));
            assert!(
                positive > 0.93 && negative < -0.9,
                "{method:?} of {}: {positive}, {negative}",
                sample.name
            );
        }
        let mosaic = convert(&picture, grid, Method::Mosaic, false);
        assert_eq!(step_plane(&mosaic, Rule::LIFE), mosaic);
    }
}

#[test]
fn a_mosaic_stands_within_every_boundary_that_gives_no_warning() {
    let rng = &mut seeded_rng(3);
    let greys: Vec<_> = (0..36).map(|_| rng.random::<u8>()).collect();
    let patchwork = picture(6, 6, |x, y| grey(greys[(6 * y + x) as usize] | 64));
    for boundary in Boundary::NAMED {
        for side in [7, 28, 41] {
            let grid = boundary.grid_for(Size::clamped(side, side));
            let cells = convert(&patchwork, grid.size(), Method::Mosaic, false);
            let mut reference = ReferenceGrid::from_cells(grid, &cells);
            reference.step(&Rule::LIFE);
            assert!(!cells.is_empty());
            assert_eq!(
                reference.positions() == cells,
                Method::Mosaic.warning(&Rule::LIFE, Edges::Bounded(boundary)).is_none(),
                "{grid}"
            );
        }
    }
    let warns = |rule: &str| {
        Method::Mosaic
            .warning(&rule.parse::<crate::life::RuleSpec>().unwrap().rule, Edges::Infinite)
            .is_some()
    };
    assert_eq!(["B3/S238", "B2/S23", "B3/S2", "B34/S23"].map(warns), [false, true, true, true]);
}

#[test]
fn an_even_grey_gives_its_own_density() {
    for value in [0, 64, 200, 255] {
        let even = picture(8, 8, |_, _| grey(value));
        for (method, fullest) in [(Method::Dither, 1.0), (Method::Grain, 0.45), (Method::Mosaic, 16.0 / 49.0)]
        {
            let density = convert(&even, Size::clamped(210, 210), method, false).len() as f64 / 44_100.0;
            assert!(
                (density - fullest * f64::from(value) / 255.0).abs() < 0.01,
                "{method:?} at {value}: {density}"
            );
        }
    }
}

#[test]
fn otsu_parts_two_dark_greys() {
    let dusk = picture(40, 10, |x, y| grey(if x < 10 { 70 } else { 20 } + ((x + y) % 5) as u8));
    assert_eq!(dusk.to_greyscale(frame_whole(&dusk, dusk.size(), Fit::Stretch)).auto_level(), 48);
    assert_eq!(
        [Method::Threshold, Method::Auto].map(|method| convert(&dusk, dusk.size(), method, false).len()),
        [0, 100]
    );
}

#[test]
fn edges_lie_on_a_discs_outline_and_all_round_it() {
    let radius = |x: f64, y: f64| (x + 0.5).hypot(y + 0.5);
    let disc = picture(100, 100, |x, y| {
        grey(if radius(f64::from(x) - 50.0, f64::from(y) - 50.0) < 30.0 { 150 } else { 110 })
    });
    let cells = convert(&disc, disc.size(), Method::Edges, false);
    assert!(cells.iter().all(|&(x, y)| (radius(x as f64, y as f64) - 30.0).abs() < 2.5));
    assert!((-28..28).all(|y| {
        [-1, 1].iter().all(|side| cells.iter().any(|cell| cell.1 == y && cell.0.signum() == *side))
    }));
}

#[test]
fn no_method_puts_a_cell_on_a_transparent_pixel_or_fails_on_a_tiny_grid() {
    let half = picture(60, 28, |x, y| if x < 31 { grey((x * 5 + y * 3) as u8) } else { [255, 255, 255, 0] });
    for (&method, invert) in
        Method::value_variants().iter().flat_map(|method| [(method, false), (method, true)])
    {
        let cells = convert(&half, half.size(), method, invert);
        assert!(!cells.is_empty() && cells.iter().all(|&(x, _)| x <= 0), "{method:?}");
        for (width, height) in [(1, 1), (1, 9), (9, 1), (2, 2)] {
            assert!(
                convert(&half, Size::clamped(width, height), method, invert).len()
                    <= (width * height) as usize
            );
        }
    }
}

#[test]
fn cells_and_colours_come_from_the_same_crop() {
    // Larger than the colours are kept. The crop is red on its left and white on its right.
    let wide = picture(3000, 30, |x, _| if x < 2000 { [255, 0, 0, 255] } else { grey(255) });
    let framing = Framing::new("600x20+1700+5".parse().unwrap(), Size::clamped(30, 1), Fit::Contain);
    assert_eq!(
        live_cells(&wide.threshold_cells(framing, Conversion::default())),
        Vec::from_iter((0..15).map(|x| (x, 0)))
    );
    let under = wide.tint(framing).sample(&Viewport { left: -20, top: 3, width: 40, height: 1, level: 0 });
    assert_eq!((&under[..18], &under[22..]), (&[[255, 0, 0, 255]; 18][..], &[grey(255); 18][..]));
}

#[test]
fn words_keep_their_accents_and_name_what_the_font_lacks() {
    let grid = Size::clamped(160, 90);
    let draw = |text: &str| {
        Picture::from_text(text, grid)
            .map(|(picture, warning)| (convert(&picture, grid, Method::Threshold, false), warning))
    };
    let (accented, warning) = draw("Café").unwrap();
    let (unaccented, _) = draw("Cafe").unwrap();
    assert!(warning.is_none() && accented.len() > unaccented.len() + 10);
    assert_eq!(draw(" Cafe\u{301}\r\n").unwrap(), (accented, None));
    assert_eq!(
        draw("Cafe命命").unwrap(),
        (unaccented, Some("the font lacks 命 (U+547D), left out of the text".to_owned()))
    );
    assert!(matches!(draw("命"), Err(TextError::Undrawable(_))) && draw(" \n") == Err(TextError::Empty));
    // Wrapped, a sentence is as tall as half of the grid, and stays clear of its edges.
    let bounds =
        crate::life::reference::cell_set(&draw("the quick brown fox jumps over the lazy dog").unwrap().0)
            .bounds()
            .unwrap();
    assert!(bounds.height() > 45 && grid.centred().min_margin_around(bounds) > 3);
}

#[test]
fn only_a_picture_on_a_light_theme_suits_inverting() {
    let photograph = Source::Picture(picture(1, 1, |_, _| grey(0)).into());
    assert!(photograph.suits_inverting(true));
    assert!(!photograph.suits_inverting(false));
    assert!(!Source::Text("Life".to_owned()).suits_inverting(true));
    assert!(!Source::Soup.suits_inverting(true));
}
