//! Untidy and broken files, with their right results in `tests/cases/expected.tsv`.

use crate::TestFolder;

#[test]
fn every_case_gives_its_expected_result() {
    let folder = TestFolder::new();
    for line in include_str!("../cases/expected.tsv").lines().skip(1) {
        let [file, expected, _] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        if let Some(rest) = expected.strip_prefix("R-pentomino") {
            let output = folder.run(&format!("run @{file} {} -o -", rest.trim_start_matches(" with"))).ok();
            assert!(
                output.out.contains("rule = B3/S23") && output.out.ends_with("\nb2o$2o$bo!\n"),
                "{file}: {}",
                output.out
            );
        } else if let Some(rest) = expected.strip_prefix("error") {
            folder.run(&format!("run @{file}")).fails(1, rest.strip_prefix(" naming ").unwrap_or(file));
        } else {
            let report = folder.json(&format!("run @{file}"));
            for (key, value) in expected.split(' ').filter_map(|field| field.split_once('=')) {
                assert_eq!(report[key].to_string().trim_matches(['[', ']', '"']), value, "{file}");
            }
        }
    }
}

#[test]
fn a_picture_that_gives_nothing_suggests_inverting() {
    assert!(TestFolder::new().run("run @black-logo.png --size 8x6").ok().err.contains("--invert"));
}

#[test]
fn of_two_patterns_the_first_opens_with_a_warning() {
    let folder = TestFolder::new();
    let first = folder.run("run @two-patterns.txt -o -").ok();
    assert!(first.out.ends_with("\n2o$2o!\n"), "{}", first.out);
    assert!(first.err.contains("2 patterns") && first.err.contains("--pattern N"), "{}", first.err);
    assert_eq!(folder.run("run @two-patterns.txt --pattern 1").ok().err, "");
    folder.run("run @two-patterns.txt --pattern 3").fails(1, "no pattern 3: it holds 2 patterns");
    folder.run("run glider --pattern 2").fails(1, "it holds 1 pattern");
    folder.run("run @two-patterns.txt --pattern 0").fails(2, "--pattern");
    assert!(folder.run("run soup --pattern 2").ok().err.contains("--pattern has no effect"));
}

#[test]
fn escape_bytes_in_comments_do_not_reach_the_terminal() {
    let folder = TestFolder::new();
    folder.write("escape.rle", "#N \u{1b}[2J\n#O \u{9b}2J\n#C a\u{7}b\nx = 1, y = 1\no!");
    folder.write("escape.cells", "!Name: \u{1b}[2J\n!a\u{7}b\nO");
    for file in ["escape.rle", "escape.cells"] {
        let out = folder.run(&format!("run {file} -o -")).ok().out;
        assert!(
            out.contains("#C a\u{FFFD}b") && !out.contains(|c: char| c.is_control() && c != '\n'),
            "{out:?}"
        );
    }
}
