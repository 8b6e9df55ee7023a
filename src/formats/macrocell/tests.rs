//! Macrocell files as Golly writes them, and as they are damaged.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::formats::{ParsedPattern, ReadError};
use crate::job::Progress;
use crate::life::reference::{cell_set, live_cells, random_life_like_rule, seeded_rng};
use crate::life::{Cells, Limits, Pattern, Rect};

fn read(text: impl AsRef<[u8]>) -> Result<ParsedPattern, ReadError> {
    crate::formats::read(text.as_ref(), Limits { memory: 1 << 20, ..Limits::default() }, &Progress::default())
}

fn to_macrocell(pattern: &Pattern<impl Cells>) -> String {
    let mut text = Vec::new();
    super::write(pattern, &mut text, &Progress::default()).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn the_root_lies_where_golly_has_it() {
    let glider = [(1, 1), (2, 2), (0, 3), (1, 3), (2, 3)];
    let texts = [
        "[M2] (golly 3.3)\n#R B3/S23\n#Glider by me\n.*$..*$***$\n4 0 0 0 1\nThanks, Bob",
        "> ```\r\n> [M2]\r\n> .*$..*$***$\r\n> 4 1 0 0 0\r\n> 5 2 0 0 0\r\n> 6 0 0 0 3\r\n> ```\r\nThanks",
        "[M2]\n#R LifeHistory\n1 0 1 0 0\n1 0 0 3 0\n1 1 1 0 0\n1 5 0 0 0\n2 1 2 3 4\n3 0 0 0 5",
    ];
    for text in texts {
        assert_eq!(live_cells(&read(text).unwrap().pattern.cells), glider, "{text}");
    }
}

#[test]
fn random_patterns_come_back_whole() {
    let rng = &mut seeded_rng(1);
    for _ in 0..60 {
        let mut list = Vec::new();
        for _ in 0..rng.random_range(0..4) {
            let [x, y] = [(); 2].map(|()| *[0, 31, -1000, i64::MAX, i64::MIN].choose(rng).unwrap());
            list.extend(
                Rect::cell(x, y).expanded(rng.random_range(0..40)).cells().filter(|_| rng.random_bool(0.3)),
            );
        }
        let mut pattern = Pattern {
            rule: random_life_like_rule(rng),
            generation: rng.random(),
            ..Pattern::from_cells(cell_set(&list))
        };
        pattern.metadata.name = Some("Näme".to_owned());
        pattern.metadata.comments = vec!["A comment".to_owned()];
        let back = read(to_macrocell(&pattern)).unwrap().pattern;
        assert_eq!(
            (live_cells(&back.cells), back.cells.bounds()),
            (live_cells(&pattern.cells), pattern.cells.bounds())
        );
        assert_eq!(
            (back.rule, back.generation, back.metadata),
            (pattern.rule, pattern.generation, pattern.metadata)
        );
    }
}

#[test]
fn more_cells_than_could_be_listed_go_in_and_out() {
    let doublings: String =
        (4..=60).map(|level| format!("{level}{}\n", format!(" {}", level - 3).repeat(4))).collect();
    let pattern = read(format!("[M2]\n**$**$\n{doublings}")).unwrap().pattern;
    assert_eq!(pattern.cells.as_quadtree().unwrap().population(), 4 << (2 * 57));
    assert!(to_macrocell(&pattern).ends_with(&format!("#R B3/S23\n**$**$\n{doublings}")));
}

#[test]
fn our_own_file_is_refused_wherever_it_is_cut() {
    let cells = Vec::from_iter(Rect::centred(90, 70).cells().filter(|(x, y)| (x * x + y) % 7 == 0));
    let text = to_macrocell(&Pattern::from_cells(cell_set(&cells)));
    for (end, _) in text.trim_end().match_indices('\n').skip(1) {
        assert!(read(&text[..end]).expect_err("a part").to_string().contains("cut short"));
    }
}

#[test]
fn a_refusal_names_its_line_and_cause() {
    let far: String = (4..=70).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    let causes = [
        ("*$\n4 1 2 0 0", "line 3: node 2 is used before"),
        ("*$\n5 1 0 0 0", "line 3: node 1 is not one level below"),
        ("*$\n4 1 0", "line 3: expected a leaf"),
        ("*********$", "line 2: expected a leaf"),
        ("*$\n4 1 0 0 0\n.*$", "cut short"),
        ("99999 0 0 0 0", "limit of 255"),
        ("1 2 0 0 0", "state 2"),
        ("#G soon", "line 2: expected a generation"),
        ("#R Saltmarsh", "Saltmarsh"),
        (&format!("*$\n{far}"), "2^63"),
    ];
    for (text, cause) in causes {
        let message = read(format!("[M2]\n{text}")).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn whatever_a_damaged_file_gives_can_be_written_and_read_again() {
    let clean = "[M2]\n#G 5\n.*$..*$***$\n4 1 0 0 1\n5 2 2 0 2\n6 0 3 3 0\n7 4 0 0 4\n";
    let rng = &mut seeded_rng(2);
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut bytes = clean.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..3) {
            let at = rng.random_range(0..bytes.len());
            bytes[at] = *clean.as_bytes().choose(rng).unwrap();
        }
        if let Ok(ParsedPattern { pattern, .. }) = read(&bytes) {
            assert_eq!(
                live_cells(&read(to_macrocell(&pattern)).unwrap().pattern.cells),
                live_cells(&pattern.cells)
            );
            accepted += 1;
        }
    }
    assert!((100..2900).contains(&accepted));
}
