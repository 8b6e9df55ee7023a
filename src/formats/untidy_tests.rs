//! Patterns as people keep them: in any signs, among prose, and several to a text.

use std::num::NonZeroUsize;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::life::reference::{TestRng, live_cells, seeded_rng};

type Places = Vec<(i64, i64)>;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const HIGHLIFE: &str = "B36/S23";

fn open_number(text: &str, number: usize) -> Result<ParsedPattern, ReadError> {
    let options = ReadOptions { pattern: NonZeroUsize::new(number), ..ReadOptions::default() };
    read_with_options(&options, text.as_bytes(), Limits::default(), &Progress::default())
}

fn open(text: &str) -> ParsedPattern {
    open_number(text, 0).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn cells(parsed: &ParsedPattern) -> Places {
    live_cells(&parsed.pattern.cells)
}

#[test]
fn grids_and_lists_open_without_a_warning() {
    let texts = [
        ".X\n..X\nXXX",
        "-#-\n--#\n###",
        "o*o\noo*\n***",
        "OXO\nOOX\nXXX",
        "□■□\n□□■\n■■■",
        "⬛🟩⬛\n⬛⬛🟩\n🟩🟩🟩",
        "⬜️⬛️⬜️\n⬜️⬜️⬛️\n⬛️⬛️⬛️",
        "3 3\n010\n001\n111",
        "Generation 10\n0 1 0\n0 0 1\n1 1 1",
        "0;1;0\n0;0;1\n1;1;1",
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"",
        "sep=,\n,x,\n,,x\nx,x,x\n,,",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
        "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00",
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "grid = [\n    [0, 1, 0],\n    [0, 0, 1],\n    [1, 1, 1],\n]",
        "SEED = [\n  \".O.\",\n  \"..O\",\n  \"OOO\",\n]",
        "|.|O|.|\n|.|.|O|\n|O|O|O|",
        "# Glider\n.#.\n..#\n###",
        "Notes\n\n***\n\n.O.\n..O\nOOO\n\n***\n\nThe end",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "5\n1 0\n2 1\n\n# the last row\n0 2\n1 2\n2 2",
        "[(1, 0), (2, 1), (0, 2),\n (1, 2), (2, 2)]",
        "steps = 5\nprint(steps)\n\n.O.\n..O\nOOO",
        "#########\n#-------#\n#########\nx = 3, y = 3\nbo$2bo$3o!",
    ];
    for text in texts {
        let parsed = open(text);
        assert_eq!((cells(&parsed), parsed.warnings), (GLIDER.to_vec(), Vec::new()), "{text}");
    }
}

#[test]
fn of_two_unknown_signs_the_rarer_is_alive_with_a_warning() {
    let parsed = open("kmkk\nkkmk\nmmmk");
    assert_eq!(cells(&parsed), GLIDER);
    assert!(parsed.warnings[0].contains("'m' was taken for a live cell"));
}

#[test]
fn a_grid_or_list_longer_than_the_prose_limit_is_streamed() {
    for (line, count) in [(".X.\n", 1), ("1,0,1\n", 2), ("O.O\n\n", 2)] {
        let parsed = open(&format!("{}That was all.", line.repeat(30_000)));
        assert_eq!((cells(&parsed).len(), parsed.warnings), (30_000 * count, Vec::new()));
    }
    let list = String::from_iter((0..30_000).map(|x| format!("{x}, 7\n")));
    assert_eq!(cells(&open(&list)).len(), 30_000);
    let damaged = format!("{}.X?\n.X.", ".X.\n".repeat(30_000));
    assert!(open_number(&damaged, 0).unwrap_err().to_string().contains("line 30001"));
}

#[test]
fn a_stated_rule_is_used() {
    for (text, is_warned) in [
        ("rule = B36/S23\nbo$2bo$3o!", false),
        ("bo$2bo$3o!\nrule: \"HighLife\"", false),
        ("#R23/36\nx = 3, y = 3\nbo$2bo$3o!", false),
        ("#C Rule: B36/S23 (HighLife)\nx = 3, y = 3\nbo$2bo$3o!", false),
        ("#Life 1.06\n#D Rule: 23/36\n1 0\n2 1\n0 2\n1 2\n2 2", false),
        ("**Rule:** B36/S23, unlike B3/S23\n\n010\n001\n111", false),
        ("Rule: B3/S23\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", false),
        ("It flies in HighLife.\n\n.O\n..O\nOOO", true),
        (".O\n..O\nOOO\n\nThe rule is 23/36.", true),
        ("In b36s23, try xq4_456", true),
    ] {
        let parsed = open(text);
        let found = (cells(&parsed), parsed.pattern.rule.to_string(), !parsed.warnings.is_empty());
        assert_eq!(found, (GLIDER.to_vec(), HIGHLIFE.to_owned(), is_warned), "{text}");
    }
    let later = open_number("All in B36/S23.\n\n2o$2o!\n\nbo$2bo$3o!", 2).unwrap();
    assert_eq!(later.pattern.rule.to_string(), HIGHLIFE);
    assert_eq!(open("Rule: keep your hands off my glider\n.O\n..O\nOOO").pattern.rule.to_string(), "B3/S23");
}

#[test]
fn a_refusal_names_the_true_cause() {
    for (text, cause) in [
        ("!Rule: Saltmarsh\n.O\n..O\nOOO", "\"Saltmarsh\" is not a rule"),
        ("In B36/S23 or B2/S:\n.O\n..O\nOOO", "names the rules B36/S23 and B2/S"),
        ("0,1,0\n0,0,1\n1,1", "line 3: this row has 2 cells, and the first row has 3"),
        (",1,0\n0,0,1\n1,1,1", "line 1: this row has an empty field"),
        ("#N/A,1,0,0,1\n0,0,1,0,0\n1,1,1,0,0", "line 1: '#'"),
        ("0,1,0\n0,0,1\n1,2,1", "line 3: '2'"),
        ("grid = [[0, 1, 0],\n[0, 0, 1],\n[1, 1, 1]]", "line 1: this line seems to hold cells"),
        ("Try bo$2bo$3o! today", "line 1: this line seems to hold cells"),
        (".#.\n..#\n\n###", "line 4: does this line belong"),
        ("XX  XX\n X  X", "line 1: are the spaces"),
        ("\tX\t\nX\t\tX\n\tX", "line 2: are the spaces"),
        ("1 0\n2 1\n0 2 7", "line 3: expected two whole numbers"),
        ("1 0\n2 1\nand\n0 2", "line 3: this line stands among"),
        ("{\n  \"rle\": \"bo$2bo$3o!\"\n}", "JSON"),
        ("{\\rtf1\\ansi\n.O.\\\n..O\\\nOOO}", "RTF"),
        ("<pre>\nx = 3, y = 3, rule = Saltmarsh\no!\n</pre>", "\"Saltmarsh\""),
        ("PK\u{3}\u{4}\u{14}\0", "ZIP"),
        ("local g = golly()\ng.putcells(g.parse(\"bo$2bo$3o!\"))", "script for Golly"),
        ("3D version=1 size=30\nx=2 y=1 z=2 rule=3D4/4\noo/oo!", "three dimensions"),
    ] {
        let message = open_number(text, 0).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}\n{message}");
    }
}

#[test]
fn cells_in_a_sentence_beside_a_pattern_get_a_warning() {
    let parsed = open("It is not 2o$2o! at all.\n\nx = 3, y = 3\nbo$2bo$3o!");
    assert_eq!(cells(&parsed), GLIDER);
    assert!(parsed.warnings[0].starts_with("line 1 looks like"));
}

#[test]
fn several_patterns_are_listed_and_each_can_be_chosen() {
    let text = "!Name: Pair\nOO\n!Name: Blinker\nOOO\n\n#N Broken\nx = 1, y = 2, rule = Saltmarsh\no$\no!\n\
                #Life 1.06\n#N Dot\n0 0\nthen\n#MCell 4\n#L 4A\n[M2]\n*****$\n#C end\nand\n\n6o!";
    let entries = list_patterns(text.as_bytes(), Limits::default(), &Progress::default()).unwrap();
    let listed = Vec::from_iter(entries.iter().map(|entry| {
        (entry.place.strip_prefix("line ").unwrap().parse::<u32>().unwrap(), entry.name.as_deref())
    }));
    let expected = [
        (1, Some("Pair")),
        (3, Some("Blinker")),
        (7, Some("Broken")),
        (10, Some("Dot")),
        (14, None),
        (16, None),
        (21, None),
    ];
    assert_eq!(listed, expected);
    for (number, population) in [(1, 2), (2, 3), (4, 1), (5, 4), (6, 5), (7, 6)] {
        let parsed = open_number(text, number).unwrap();
        assert_eq!((cells(&parsed).len(), parsed.warnings), (population, Vec::new()), "{number}");
    }
    assert!(open_number(text, 3).unwrap_err().to_string().contains("Saltmarsh"));
    assert!(open_number(text, 8).unwrap_err().to_string().contains("holds 7 patterns"));

    let sketch_first = open("OO\nOO\n\nx = 3, y = 3\nbo$2bo$3o!");
    assert_eq!(cells(&sketch_first), GLIDER);
    assert!(sketch_first.warnings[0].contains("2 patterns in the text, and this is number 2"));
    assert_eq!(cells(&open_number("xs4_33 and xq4_456", 2).unwrap()), GLIDER);
}

/// Rows of which each has a live cell and a dead one.
fn random_rows(rng: &mut TestRng) -> Vec<Vec<bool>> {
    let width = rng.random_range(3..12);
    let random_row = |rng: &mut TestRng| {
        let mut row = Vec::from_iter((0..width).map(|_| rng.random_bool(0.5)));
        let at = rng.random_range(1..width);
        row[at] = !row[0];
        row
    };
    (0..rng.random_range(3..8)).map(|_| random_row(rng)).collect()
}

fn places(rows: &[Vec<bool>]) -> Places {
    let all = (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row).map(move |(x, &is_alive)| (x, y, is_alive)));
    all.filter(|&(_, _, is_alive)| is_alive).map(|(x, y, _)| (x, y)).collect()
}

/// The lines of a pattern in any notation that has no rule.
fn spell(rows: &[Vec<bool>], rng: &mut TestRng) -> Vec<String> {
    let grid = |[dead, live]: [&str; 2], separator: &str| {
        let spell_row =
            |row: &Vec<bool>| Vec::from_iter(row.iter().map(|&is_alive| if is_alive { live } else { dead }));
        Vec::from_iter(rows.iter().map(|row| spell_row(row).join(separator)))
    };
    let runs = grid(["b", "o"], "").join("$") + "!";
    match rng.random_range(0..8) {
        0 => vec![runs],
        1 => vec![format!("x = 0, y = {}", rows.len()), runs],
        2 => places(rows).iter().map(|(x, y)| format!("{x} {y}")).collect(),
        3 => places(rows).iter().map(|(x, y)| format!("({x}, {y}),")).collect(),
        4 => grid([".", "O"], ""),
        _ => {
            let signs = [[".", "*"], [".", "X"], [".", "#"], ["0", "1"], ["-", "@"], ["⬜", "🟩"]];
            grid(*signs.choose(rng).unwrap(), ["", "", " ", ",", ", ", "\t"].choose(rng).unwrap())
        }
    }
}

fn random_prose(rng: &mut TestRng) -> String {
    let paragraphs = [
        "# Garden log",
        "## Day 2",
        "![a screenshot](shot.png)",
        "***",
        "* * *",
        "---",
        "Title\n=====",
        "I dropped it at x = 40, y = 12",
        "Look at this...",
        "Wow!",
        "!important\nRead on.",
        "It cost $5, or so. Oh boo!",
        "* one\n* two",
        "1. First\n2. Second",
        "2024",
        "OK",
        "Moves from (1, 2) to (3, 4) in 12 steps.",
        "As a rule it dies, 3/4 of the time.",
        "-- \nAnn",
        "See https://example.org/wiki/Glider.",
    ];
    String::from_iter((0..rng.random_range(0..4)).map(|_| format!("{}\n\n", paragraphs.choose(rng).unwrap())))
}

#[test]
fn a_pattern_in_prose_is_read_exactly_or_its_fault_is_named() {
    let rng = &mut seeded_rng(1);
    let mut refused_whole = 0;
    for _ in 0..1000 {
        let rows = random_rows(rng);
        let mut lines = spell(&rows, rng);
        let is_damaged = rng.random_bool(0.3);
        if is_damaged {
            let at = rng.random_range(0..lines.len());
            lines[at] = match rng.random_range(0..3) {
                0 => format!("SEED = \"\"\"{}", lines[at]),
                1 => format!("{}   <- this is the odd one", lines[at]),
                _ => format!("Here it is: {}", lines[at]),
            };
        }
        let statements = ["Rule: B36/S23\n\n", "It runs in B36/S23.\n\n", "rule = 23/36\n", "", "", ""];
        let statement = *statements.choose(rng).unwrap();
        let (open, close) = *[("", ""), ("```\n", "\n```"), ("[code]", "[/code]")].choose(rng).unwrap();
        let body = format!("{open}{}{close}\n\n", lines.join("\n"));
        let body =
            if rng.random_bool(0.7) { format!("{statement}{body}") } else { format!("{body}{statement}") };
        let text = format!("Hello.\n\n{}{body}{}", random_prose(rng), random_prose(rng));
        match open_number(&text, 0) {
            Ok(parsed) => {
                let rule = if statement.is_empty() { "B3/S23" } else { HIGHLIFE };
                assert_eq!(
                    (cells(&parsed), &*parsed.pattern.rule.to_string()),
                    (places(&rows), rule),
                    "{text}"
                );
                let is_expected = |warning: &String| warning.contains("which the text mentions");
                assert!(
                    is_damaged || parsed.warnings.iter().all(is_expected),
                    "{text}\n{:?}",
                    parsed.warnings
                );
            }
            Err(error) => {
                assert!(
                    matches!(error, ReadError::AtLine(..))
                        || is_damaged && matches!(error, ReadError::NotAPattern),
                    "{text}\n{error}"
                );
                refused_whole += usize::from(!is_damaged);
            }
        }
    }
    // Stars near a grid of stars may be a row.
    assert!(refused_whole < 15, "{refused_whole}");
}

#[test]
fn a_remark_in_a_files_own_comments_does_not_change_its_rule() {
    let parsed = open_number("!It also works in HighLife and B38/S23.\n.O\n..O\nOOO", 1).unwrap();
    assert_eq!(parsed.pattern.rule.to_string(), "B3/S23");
    assert!(parsed.warnings[0].contains("mentions the rule B36/S23"), "{:?}", parsed.warnings);
}
