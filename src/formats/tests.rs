//! What holds for every format, and the cases of those that are one file each.

use std::io::Write;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::life::reference::{
    CellStates, TestRng, cell_set, cell_set_from_states, live_cells, random_range_rule, random_rule,
    random_state_rule, seeded_rng, states,
};
use crate::life::{Cells, Metadata, Rect, Rule, RuleSpec};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// A glider in every format.
const SAMPLES: [&str; 7] = [
    "#N Glider\nx = 3, y = 3, rule = 23/3/30\n.A$2.A$3A!\n",
    "[M2]\n#R 23/3/4\n1 0 0 0 1\n1 0 0 1 1\n1 1 0 1 0\n1 0 1 0 0\n1 0 0 0 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 6 0 7\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    "#Life 1.05\n#D Glider\n#R 23/3\n#P 1 0\n*\n#P 0 1\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "#MCell 4.20\n#GAME Generations\n#RULE 23/3/40\n#D Glider\n#L .A$..A\n#L $3A\n",
    "xq4_456\n",
];

type Writer = fn(&Pattern<crate::life::CellSet>, &mut dyn Write, &Progress) -> std::io::Result<()>;

fn open(text: impl AsRef<[u8]>) -> Result<Pattern, ReadError> {
    let limits = Limits { memory: 1 << 22, ..Limits::default() };
    read(text.as_ref(), limits, &Progress::default()).map(|parsed| parsed.pattern)
}

fn cells(text: &str) -> Vec<(i64, i64)> {
    live_cells(&open(text).unwrap_or_else(|error| panic!("{text}: {error}")).cells)
}

fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipper.write_all(bytes).unwrap();
    zipper.finish().unwrap()
}

/// Cells in any state, with some in the first row and column.
fn random_states(rule: &Rule, rng: &mut TestRng) -> CellStates {
    let area = Rect { left: 0, top: 0, right: rng.random_range(0..150), bottom: rng.random_range(0..40) };
    let density = *[0.01, 0.4, 1.0].choose(rng).unwrap();
    let cell = |(x, y)| {
        ((x, y) == (0, 0) || rng.random_bool(density))
            .then(|| (x, y, rng.random_range(1..rule.states()) as u8))
    };
    area.cells().filter_map(cell).collect()
}

#[test]
fn every_format_is_read_however_it_was_saved_or_pasted() {
    for clean in SAMPLES {
        let expected = open(clean).unwrap();
        assert_eq!(live_cells(&expected.cells).len(), 5, "{clean}");
        let each_line = |before: &str, after: &str| {
            String::from_iter(clean.lines().map(|line| format!("{before}{line}{after}")))
        };
        let texts = [
            format!("\u{FEFF}{clean}"),
            format!("\n\n{clean}\n\n"),
            clean.trim_end().to_owned(),
            each_line("", "\r\n"),
            each_line("", "\r"),
            each_line("", "\r\r\n"),
            format!("[quote=\"Ann\"]Here: [code]{}[/code] nice[/quote]", clean.trim_end()),
            format!("Code: Select all{clean}"),
            format!("{clean}-- \nAnn"),
            format!("{clean}\n\u{1A}"),
            each_line("\t  ", " \n"),
            each_line("\u{A0}", "\u{A0}\n"),
            format!("Ann wrote:\n{}\nNice one.", each_line("> ", "\n")),
            format!("Look at this...\n\n```text\n{clean}```\n\n* * *\nWhat is it?"),
            format!("Found today:\n[code]{}[/code]\nEnjoy", clean.trim_end()),
            format!("Here it is.\n\n{clean}\nRegards,\nAnn"),
        ];
        let utf16 = Vec::from_iter(format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in
            texts.map(String::into_bytes).into_iter().chain([zipped(clean.as_bytes()), zipped(&utf16), utf16])
        {
            let case = String::from_utf8_lossy(&bytes);
            let pattern = open(&bytes).unwrap_or_else(|error| panic!("{case}: {error}"));
            assert_eq!(
                (states(&pattern.cells), pattern.rule),
                (states(&expected.cells), expected.rule.clone()),
                "{case}"
            );
            assert_eq!(pattern.metadata, expected.metadata, "{case}");
        }
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_by_name() {
    for sample in SAMPLES {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let message =
                open(Vec::from_iter(sample.encode_utf16().flat_map(to_bytes))).unwrap_err().to_string();
            assert!(message.contains("UTF-16"), "{sample}: {message}");
        }
    }
}

#[test]
fn each_line_is_utf8_or_else_latin1_with_or_without_a_mark() {
    for mark in ["", "\u{FEFF}"] {
        let bytes = [mark.as_bytes(), b"#N Ren\xE9e\n", "#O Müller\no!".as_bytes()].concat();
        let metadata = open(bytes).unwrap().metadata;
        assert_eq!(metadata.name.as_deref(), Some("Renée"));
        assert_eq!(metadata.author.as_deref(), Some("Müller"));
    }
}

#[test]
fn the_samples_are_gliders() {
    for sample in SAMPLES.into_iter().filter(|sample| !sample.starts_with("[M2]")) {
        assert_eq!(cells(sample), GLIDER, "{sample}");
    }
    assert_eq!(cells("#P 1 0\n*\n#P 0 1\n..*\n***"), GLIDER);
    assert_eq!(cells("See https://example.org/object/xq4_456/b36s23 (xq4_456)."), GLIDER);
    assert_eq!(open("xq4_456/b36s23").unwrap().rule.to_string(), "B36/S23");
    assert_eq!(cells("xp15_4r4z4r4").len(), 12);
    assert_eq!(cells("xs0_0"), []);
    assert_eq!(cells("x = 3, y = 3\nbo$2bo$3o\n\nbob"), GLIDER);
    assert_eq!(cells("#Pattern\n.O…\n..O\nOOO\nor"), GLIDER);
    assert_eq!(
        open("x = 3, y = 3\nbo$2bo$3o!\n#C [[ GPS 4 ]]\n\n#C Another").unwrap().metadata.comments,
        ["[[ GPS 4 ]]"]
    );
}

#[test]
fn what_is_written_comes_back() {
    let rng = &mut seeded_rng(1);
    let metadata = Metadata {
        name: Some("Näme".into()),
        author: Some("Ann".into()),
        comments: vec!["x = 1, y = 1".into()],
        ..Metadata::default()
    };
    // Whether each holds the rule and the states, and the metadata.
    let writers: [(Writer, bool, bool); 4] = [
        (rle::write, true, true),
        (macrocell::write, true, true),
        (plaintext::write, false, true),
        (lif::write, false, false),
    ];
    for (case, (write, holds_rule, holds_metadata)) in writers.into_iter().cycle().take(160).enumerate() {
        let rule = [random_rule, random_range_rule, random_state_rule][case % 3](rng);
        let mut list = if case < 4 { Vec::new() } else { random_states(&rule, rng) };
        if let Some((_, _, corner_state)) = list.first_mut() {
            *corner_state = 1;
        }
        let pattern = Pattern {
            rule: rule.clone(),
            metadata: metadata.clone(),
            ..Pattern::from_cells(cell_set_from_states(&list))
        };
        let mut text = Vec::new();
        write(&pattern, &mut text, &Progress::default()).unwrap();
        let back = open(&text).unwrap();
        list.retain(|&(_, _, state)| holds_rule || state == 1);
        assert!(states(&back.cells) == list, "case {case}");
        assert_eq!(back.rule, if holds_rule { rule } else { Rule::LIFE });
        assert_eq!(back.metadata == metadata, holds_metadata, "case {case}: {:?}", back.metadata);
    }
}

/// The formats that are only read are written here in the plainest way.
#[test]
fn mcell_life_105_and_apgcodes_come_back() {
    let rng = &mut seeded_rng(2);
    let rule = "/2/256".parse::<RuleSpec>().unwrap().rule;
    for _ in 0..40 {
        let list = random_states(&rule, rng);
        let places = Vec::from_iter(list.iter().map(|&(x, y, _)| (x, y)));
        let Rect { right, bottom, .. } = cell_set(&places).bounds().unwrap();
        let state = |x: i64, y: i64| {
            list.binary_search_by_key(&(y, x), |&(x, y, _)| (y, x)).map_or(0, |at| list[at].2)
        };
        let rows = |cell: &dyn Fn(u8) -> String| {
            Vec::from_iter((0..=bottom).map(|y| String::from_iter((0..=right).map(|x| cell(state(x, y))))))
        };

        let letters = |state: u8| match state.checked_sub(1) {
            None => ".".to_owned(),
            Some(age @ 0..24) => char::from(b'A' + age).to_string(),
            Some(age) => String::from_iter([b'a' + age / 24 - 1, b'A' + age % 24].map(char::from)),
        };
        let mcell = format!("#MCell 4\n#RULE /2/256\n#L {}", rows(&letters).join("$\n#L "));
        assert!(states(&open(mcell).unwrap().cells) == list);

        let stars = rows(&|state| if state == 0 { "." } else { "*" }.to_owned());
        let blocks = stars.iter().enumerate().rev().map(|(y, row)| format!("#P 0 {y}\n{row}\n"));
        assert!(cells(&format!("#Life 1.05\n{}", String::from_iter(blocks))) == places);

        let column = |x: i64, top: i64| {
            char::from_digit((0..5).map(|row| u32::from(state(x, top + row) != 0) << row).sum(), 32).unwrap()
        };
        let strips = Vec::from_iter(
            (0..=bottom).step_by(5).map(|top| String::from_iter((0..=right).map(|x| column(x, top)))),
        );
        let code = strips.join("z").replace(&"0".repeat(14), "ya").replace("000", "x").replace("00", "w");
        assert!(cells(&format!("xs{}_{code}", list.len())) == places);
    }
}

#[test]
fn an_mcell_board_holds_the_cells_in_its_middle() {
    let pattern = open("#MCell 2.0\n#BOARD 10x8\n#WRAP 1\n#L 5$7.3B$7.A").unwrap();
    assert_eq!(RuleSpec::from_pattern(&pattern).to_string(), "B3/S23:T10,8");
    assert_eq!(states(&pattern.cells), [(-1, -1, 1), (0, -1, 1), (1, -1, 1), (-1, 0, 1)]);
}

#[test]
fn an_mcell_table_takes_the_rule_that_is_named_for_golly() {
    for lines in ["#GOLLY WireWorld\n#RULE 1,0,0,\n#RULE 0,3", "#RULE 1,0,0,\n#GOLLY WireWorld"] {
        assert_eq!(
            open(format!("#MCell 4\n#GAME Rules table\n{lines}\n#L ABC")).unwrap().rule.to_string(),
            "WireWorld"
        );
    }
}

#[test]
fn a_refusal_names_its_line_and_cause() {
    let causes = [
        ("Well...\n...\n\n***\n\nO\nwell", "neither"),
        ("<html>xq4_153</html>", "web page"),
        ("!Name: x\n.O.\n.OQ\nOOO", "line 3: 'Q'"),
        (".O?.\n..O\nOOO", "line 1: '?'"),
        (".O\n..O\nand then\nOOO", "line 3: this line stands among the rows"),
        ("#Life 1.06\n0 0\n1", "line 3: expected"),
        ("#Life 1.06\n0 0\nand\n1 1", "line 3: expected"),
        ("#Life 1.06\n0 9223372036854775808", "line 2: a run or a position"),
        ("#Life 1.05\n#P 9223372036854775807 0\n**", "line 3: a run or a position"),
        ("#Life 1.05\n#R Saltmarsh\n*", "line 2: \"Saltmarsh\""),
        (
            "#MCell 4\n#GAME Weighted Life\n#RULE 23/3\n#L A",
            "line 2: the rule is of MCell's game \"Weighted Life\"",
        ),
        ("#MCell 4\n#RULE /2/3\n#L C", "line 3: a cell is in state 3"),
        ("#MCell 4\n#BOARD 0x5\n#L A", "line 2: the board"),
        ("!\n *\n  *\n***", "line 3: are the spaces"),
        ("#MCell 4\n#L A$\n2A", "line 3: these cells"),
        ("#MCell 4\n#RULE /2/3", "no #L line"),
        ("xs6_69", "as many cells"),
        ("xp2_7y", "no digit"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
    ];
    for (text, cause) in causes {
        let message = open(text).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn compressed_text_that_gives_no_cells_is_refused_early() {
    let filler = zipped(&[&[b' '; 1 << 16][..], b"\n"].concat().repeat(16));
    for start in ["#C", "x = 1, y = 1", "o!", "[M2]", "#Life 1.06", "#MCell", "!\nO"] {
        let bomb = [zipped(format!("{start}\n").as_bytes()), filler.repeat(100)].concat();
        let mut unread = &bomb[..];
        let message =
            read(&mut unread, Limits { memory: 1 << 20, ..Limits::default() }, &Progress::default())
                .expect_err(start)
                .to_string();
        assert!(message.contains("unpacks to") && unread.len() > bomb.len() / 10 * 9, "{start}: {message}");
    }
}

#[test]
fn whatever_a_damaged_file_gives_can_be_written_and_read_again() {
    let rng = &mut seeded_rng(3);
    for clean in SAMPLES {
        let mut accepted = 0;
        for _ in 0..2000 {
            let mut bytes = clean.as_bytes().to_vec();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..bytes.len());
                match rng.random_range(0..5) {
                    0 => bytes[at] = rng.random(),
                    1 | 2 => bytes[at] = *SAMPLES.choose(rng).unwrap().as_bytes().choose(rng).unwrap(),
                    3 => drop(bytes.splice(at..at, vec![b'9'; rng.random_range(1..25)])),
                    _ => bytes.truncate(at + 1),
                }
            }
            if let Some(pattern) = open(&bytes).ok().filter(|pattern| pattern.cells.block_count() < 100) {
                let mut text = Vec::new();
                rle::write(&pattern, &mut text, &Progress::default()).unwrap();
                assert_eq!(
                    states(&open(text).unwrap().cells),
                    states(&pattern.cells),
                    "{}",
                    String::from_utf8_lossy(&bytes)
                );
                accepted += 1;
            }
        }
        assert!((20..1980).contains(&accepted), "{clean}: {accepted}");
    }
}
