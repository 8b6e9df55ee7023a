//! RLE as it is written, and as it is found.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::formats::{ParsedPattern, ReadError};
use crate::job::Progress;
use crate::life::reference::{ReferenceGrid, cell_set, live_cells, random_life_like_rule, seeded_rng};
use crate::life::{Boundary, Cells, Limits, Metadata, Pattern, Size};

const R_PENTOMINO: [(i64, i64); 5] = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];

fn read(text: impl AsRef<[u8]>) -> Result<ParsedPattern, ReadError> {
    let limits = Limits { memory: 1 << 20, ..Limits::default() };
    crate::formats::read(text.as_ref(), limits, &Progress::default())
}

fn cells(text: &str) -> Vec<(i64, i64)> {
    live_cells(&read(text).unwrap_or_else(|error| panic!("{text}: {error}")).pattern.cells)
}

fn to_rle(pattern: &Pattern<impl Cells>) -> String {
    let mut text = Vec::new();
    super::write(pattern, &mut text, &Progress::default()).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn writes_position_generation_metadata_and_grid() {
    let text = "#CXRLE Pos=-1,-4 Gen=12\n#N Näme\n#O Author\n#C  indented\n#C\n\
                x = 13, y = 4, rule = B36/S23:K40*,30\nb12o3$o!\n";
    assert_eq!(to_rle(&read(text).unwrap().pattern), text);
    assert_eq!(
        to_rle(&Pattern::from_cells(cell_set(&[]))),
        "#CXRLE Pos=0,0 Gen=0\nx = 0, y = 0, rule = B3/S23\n!\n"
    );
}

#[test]
fn random_patterns_come_back_whole() {
    let rng = &mut seeded_rng(1);
    for _ in 0..100 {
        let size = Size::clamped(rng.random_range(1..300), rng.random_range(1..20));
        let topology = Boundary::NAMED.choose(rng).unwrap().grid_for(size);
        let list = ReferenceGrid::random(topology, *[0.002, 0.5, 0.99].choose(rng).unwrap(), rng).positions();
        let rule = random_life_like_rule(rng);
        let generation = rng.random();
        let pattern = Pattern {
            cells: cell_set(&list),
            rule,
            topology: Some(topology),
            generation,
            metadata: Metadata::default(),
        };
        let text = to_rle(&pattern);
        assert!(text.lines().all(|line| line.len() <= 70));
        let back = read(&text).unwrap().pattern;
        assert_eq!(
            (live_cells(&back.cells), back.rule, back.topology, back.generation),
            (list, pattern.rule, Some(topology), generation)
        );
    }
}

#[test]
fn untidy_text_gives_the_clean_result() {
    let texts = [
        "x = 3, y = 3\rb2o$2o$bo!\r",
        "x=3,y=3,rule=Conway's Life b2o$ 2o$bo! and more",
        "x = 3, y = 3 b2o$2o$bo!",
        "x = 3, y = 3, rule = B3/S23, h = 0, v = 0\nb2o$2o$bo!",
        "x = 3, y = 3, rule =\nb2o$2o$bo!",
        "x\t=\t3,\ty = 3\n\n\nb2o$\n#C between\n2o$bo\n!",
        "When x = 3, y = 4 and so on.\nCode: Select all x = 3, y = 3, rule = Life\nb2o$2o$bo!",
        "[CODE]x = 3, y = 3\nb2o$2o$bo[/CODE]\nNo closing mark.",
        "```rle\nb2o$2o$bo\n```\nThanks!",
        "`b2o$2o$bo!`",
        "Look:\n2024\nat this\nb2o$2o\n$bo\n!",
        ">> b2o$2o$\u{200B}bo!",
        ".2A$2A$.A!",
        "#random find\n#R -1 -1\nb2x$2x$\nbo!",
        "x = 3, y = 3\nbxy$2x$by!\0\0",
        "x = 3, y = 3, rule = LifeSuper\n.2pA$AC$.A!",
    ];
    for text in texts {
        assert_eq!(cells(text), R_PENTOMINO, "{text}");
    }
    let big_endian: Vec<u8> = "\u{FEFF}b2o$2o$bo!".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(live_cells(&read(big_endian).unwrap().pattern.cells), R_PENTOMINO);
}

#[test]
fn placing_on_a_grid_follows_golly() {
    assert_eq!(cells("x = 3, y = 3, rule = B3/S23:T10,8\no!"), [(-1, -1)]);
    assert_eq!(cells("x = 0, y = 0, rule = B3/S23:T10,8\no!"), [(-5, -4)]);
    assert_eq!(cells("x = 11, y = 3, rule = B3/S23:T10, 8 o!"), [(-5, -4)]);
    assert_eq!(cells("#CXRLE Pos=2,-3\nx = 3, y = 3, rule = B3/S23:T10,8\no!"), [(2, -3)]);
}

#[test]
fn the_ends_of_the_coordinates_come_back() {
    let corners = [(i64::MIN, i64::MIN), (i64::MAX - 1, i64::MAX), (i64::MAX, i64::MAX)];
    assert_eq!(cells(&to_rle(&Pattern::from_cells(cell_set(&corners)))), corners);
    assert!(read("#CXRLE Pos=9223372036854775807,0\n2o!").is_err());
}

#[test]
fn damage_to_compressed_text_is_never_another_pattern() {
    let text = to_rle(&Pattern::from_cells(
        ReferenceGrid::random("T30".parse().unwrap(), 0.3, &mut seeded_rng(3)).cells(),
    ));
    let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut zipper, text.as_bytes()).unwrap();
    let zipped = zipper.finish().unwrap();
    for at in 10..zipped.len() {
        let mut damaged = zipped.clone();
        damaged[at] ^= 1;
        assert!(
            read(damaged).ok().is_none_or(|parsed| live_cells(&parsed.pattern.cells) == cells(&text)),
            "byte {at}"
        );
    }
}

#[test]
fn an_old_rule_line_and_marks() {
    assert_eq!(read("#r 23/36\nx = 1, y = 1\no!").unwrap().pattern.rule.to_string(), "B36/S23");
    let marked = read("x = 3, y = 1, rule = LifeHistory\nABF!").unwrap();
    assert_eq!(
        (crate::life::reference::states(&marked.pattern.cells), marked.warnings),
        (vec![(0, 0, 1), (1, 0, 2), (2, 0, 6)], vec![])
    );
}

#[test]
fn a_refusal_names_its_line_and_cause() {
    let causes = [
        ("", "empty"),
        (" \n\n", "empty"),
        ("Dear Bob,\nhello!", "neither"),
        ("\u{7f}ELF\0\0", "neither"),
        ("#C only a comment", "neither"),
        ("x = three, y = 3, rule = B36/S23\nb2o$2o$bo!", "line 1: expected a header"),
        ("x = 3, y = 3, rul", "line 1: expected a header"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "line 1: expected a position"),
        ("#CXRLE Pos=9223372036854775808,0\nx = 1, y = 1\no!", "line 1: a run or a position"),
        ("#C\nx = 3, y = 3\nb2o$\n2?$bo!", "line 4: '?'"),
        ("b2o$2?$bo\n$3o!", "line 1: is this line prose or cells"),
        ("Try this: bo$2bo$\n3o!", "line 1: is this line prose or cells"),
        ("2024\nbo$2bo$3o!", "line 1: is this line prose or cells"),
        ("y = 3, x = 3, rule = B36/S23\nb2o$2o$bo!", "line 1: expected a header"),
        ("x = 1, y = 1\n#r 23/36\no!", "line 2: the rule must come before"),
        ("x = 3, y = 1\nAB!", "state 2"),
        ("x = 3, y = 3\nb2o$2", "line 2: the file is cut short"),
        ("x = 3, y = 3\nb2o$2o", "row 2 of 3"),
        ("x = 3, y = 3\n", "row 0 of 3"),
        ("x = 1, y = 1\n4000000000000000o!", "limit of 2,000,000,000"),
        ("x = 1, y = 1\n1000000000o!", "--memory"),
        ("x = 1, y = 1\n5000000000000000000$5000000000000000000$o!", "2^63"),
        ("x = 1, y = 1, rule = B3/S239\no!", "line 1: the rule"),
    ];
    for (text, cause) in causes {
        let message = read(text).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn whatever_a_damaged_file_gives_can_be_written_and_read_again() {
    let clean =
        "#CXRLE Pos=-1,-4 Gen=12\n#N é\n[code]x = 13, y = 4, rule = B36/S23:K40*,30\nb12o3$\n2x.A!\n[/code]";
    let rng = &mut seeded_rng(2);
    let mut accepted = 0;
    for _ in 0..5000 {
        let mut bytes = clean.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..bytes.len());
            match rng.random_range(0..4) {
                0 => bytes[at] = rng.random(),
                1 => bytes[at] = *clean.as_bytes().choose(rng).unwrap(),
                2 => drop(bytes.splice(at..at, vec![b'9'; rng.random_range(1..25)])),
                _ => bytes.truncate(at + 1),
            }
        }
        if let Ok(ParsedPattern { pattern, .. }) = read(&bytes)
            && pattern.cells.block_count() < 100
        {
            assert_eq!(cells(&to_rle(&pattern)), live_cells(&pattern.cells));
            accepted += 1;
        }
    }
    assert!((100..4900).contains(&accepted));
}
