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
                assert_eq!(report[key].to_string().trim_matches(['[', ']']), value, "{file}");
            }
        }
    }
}

#[test]
fn a_picture_that_gives_nothing_suggests_inverting() {
    assert!(TestFolder::new().run("run @black-logo.png --size 8x6").ok().err.contains("--invert"));
}
