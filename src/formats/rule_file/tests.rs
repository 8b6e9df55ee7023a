use std::path::Path;

use rand::RngExt;

use super::*;
use crate::formats::RuleFinder;
use crate::formats::rule_reader::read_rule_file;
use crate::life::reference::seeded_rng;
use crate::life::{Rule, RuleSpec};

fn read(text: &str) -> Result<Rule, RuleFileError> {
    RuleFinder::default().rule_of(read_rule_file(Path::new("Test.rule"), text.as_bytes())?)
}

fn table(states: u16, neighbourhood: &str, symmetries: &str, lines: &str) -> String {
    format!(
        "@RULE Test\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n{lines}\n"
    )
}

/// The cells are in reading order.
fn next(rule: &Rule, cells: [u8; 9]) -> u8 {
    rule.as_states().unwrap().transition().next(cells)
}

#[test]
fn life_as_a_permuted_table() {
    let any = String::from_iter("abcdefgh".chars().map(|name| format!("var {name}={{0,1}}\n")));
    let lines = format!("0111000001\n1110000001\n1111000001\n{any}1,a,b,c,d,e,f,g,h,0");
    let rule = read(&table(2, "Moore", "permute", &lines)).unwrap();
    for bits in 0..512u16 {
        let cells = std::array::from_fn(|at| (bits >> (8 - at) & 1) as u8);
        assert_eq!(next(&rule, cells) == 1, Rule::LIFE.base().unwrap().lives(bits), "{cells:?}");
    }
}

#[test]
fn a_variable_that_is_used_twice_is_bound() {
    let rule = read(&table(4, "vonNeumann", "rotate4", "var a={1,2,3}\n0,a,0,a,0,a")).unwrap();
    assert_eq!(next(&rule, [0, 2, 0, 0, 0, 0, 0, 2, 0]), 2);
    assert_eq!(next(&rule, [1, 0, 1, 3, 0, 3, 1, 0, 1]), 3);
    assert_eq!(next(&rule, [0, 2, 0, 0, 0, 0, 0, 3, 0]), 0);
}

#[test]
fn a_tree_descends_from_north_to_the_centre() {
    // The next state is the north's.
    let nodes = "1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7";
    let rule =
        read(&format!("@RULE Test\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n{nodes}")).unwrap();
    let rng = &mut seeded_rng(1);
    for _ in 0..50 {
        let cells = std::array::from_fn(|_| rng.random_range(0..2));
        assert_eq!(next(&rule, cells), cells[1]);
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_rule() {
    let clean = table(3, "vonNeumann", "none", "0,1,0,0,0,2\n@NAMES\n2 échos\n@COLORS\n2 1 2 3");
    let utf16 =
        Vec::from_iter("\u{FEFF}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes));
    let untidy = format!("\u{FEFF}{}", clean.replace('\n', " \r\n\r\n").replace(',', ", "));
    for bytes in [clean.as_bytes(), &utf16, untidy.as_bytes()] {
        let rule =
            RuleFinder::default().rule_of(read_rule_file(Path::new("Test.rule"), bytes).unwrap()).unwrap();
        assert_eq!((next(&rule, [0, 1, 0, 0, 0, 0, 0, 0, 0]), rule.state_name(2)), (2, "échos".to_owned()));
        assert_eq!(read(rule.file_text().unwrap()).unwrap(), rule);
    }
}

#[test]
fn a_broken_file_gives_its_line_and_the_cause() {
    let tree =
        |nodes: &str| format!("@RULE Test\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n{nodes}");
    let cases = [
        (table(300, "Moore", "none", ""), 3, "256"),
        (table(2, "Margolus", "none", ""), 4, "Margolus"),
        (table(2, "vonNeumann", "rotate8", ""), 5, "rotate8"),
        (table(2, "vonNeumann", "none", "0,1,0,0,1"), 6, "6"),
        (table(2, "vonNeumann", "none", "\n0,1,0,0,0,2"), 7, "2"),
        (table(2, "vonNeumann", "none", "0,lost,0,0,0,1"), 6, "lost"),
        (table(3, "vonNeumann", "none", "var a={1,2}\n0,1,0,0,0,a"), 7, "a"),
        (table(2, "vonNeumann", "none", "0,0,0,0,0,1"), 6, "empty space"),
        (tree("1 0 0\n2 0 7"), 7, "7"),
    ];
    for (text, line, cause) in cases {
        let message = read(&text).unwrap_err().to_string();
        let (_, after_line) =
            message.split_once(&format!("line {line}")).unwrap_or_else(|| panic!("{message}"));
        assert!(after_line.contains(cause), "{message}");
    }
}

#[test]
fn a_table_past_the_limit_is_refused() {
    let all = Vec::from_iter((1..200).map(|state| state.to_string())).join(",");
    let lines = format!("var a={{{all}}}\nvar b=a\nvar c=a\nvar d=a\n0,a,a,b,b,c,c,d,d,1");
    let message = read(&table(200, "Moore", "none", &lines)).unwrap_err().to_string();
    assert!(message.contains("500,000"), "{message}");
}

#[test]
fn a_file_without_a_table_restyles_a_built_in_rule() {
    let text =
        read_rule_file(Path::new("WireWorld.rule"), &b"@RULE WireWorld\n@NAMES\n3 copper"[..]).unwrap();
    let rule = RuleFinder::default().rule_of(text).unwrap();
    let plain = "WireWorld".parse::<RuleSpec>().unwrap().rule;
    let [colour, plain_colour] = [&rule, &plain].map(|rule| rule.as_states().unwrap().style().colour(1));
    assert_eq!((rule.state_name(3), colour), ("copper".to_owned(), plain_colour));
    assert_eq!(next(&rule, [1, 0, 0, 0, 3, 0, 0, 0, 0]), 1);
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let icons = "@ICONS\nXPM\n\"7 7 2 1\"\n\". c #000000\"\n\"A c #FFFFFF\"\n".to_owned()
        + &"\"..AAA..\"\n".repeat(7);
    let text = table(
        3,
        "hexagonal",
        "rotate6",
        &format!("var a={{1,2}}\n0,a,a,0,0,0,0,a\n@COLORS\n0 0 0 9 9 9\n{icons}"),
    );
    assert!(read(&text).unwrap().as_states().unwrap().style().icons.is_some());
    let rng = &mut seeded_rng(2);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut damaged = text.clone();
        let at = rng.random_range(0..text.len() - 3);
        let pieces = ["", "\n", "é", "0", "99999999999", "{", "\"", ",", " ", "@TREE\n"];
        damaged.replace_range(at..at + rng.random_range(0..3), pieces[rng.random_range(0..pieces.len())]);
        refused += usize::from(read(&damaged).is_err());
    }
    assert!((500..2900).contains(&refused), "{refused}");
}
