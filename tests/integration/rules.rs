//! Range rules, rules with marks, `.rule` files and the zip files that hold them.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::TestFolder;

/// A dead cell takes the state of the one above it, and a live one dies.
const FALL: &str = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\nvar a={1,2}\n\
    var n={0,1,2}\nvar e=n\nvar s=n\nvar w=n\n0,a,e,s,w,a\na,n,e,s,w,0\n@COLORS\n1 10 200 30\n2 250 0 120\n";
const FALLING_PAIR: &str = "x = 2, y = 1, rule = Fall\nAB!\n";

/// The cells of an RLE text, on one line.
fn cells_of(rle: &str) -> String {
    let cells = String::from_iter(rle.lines().skip_while(|line| !line.starts_with("x = ")).skip(1));
    cells.split_inclusive('!').next().unwrap().to_owned()
}

#[track_caller]
fn assert_falls(folder: &TestFolder, source: &str) {
    let report = folder.json(&format!("run {source} -g 1000"));
    assert_eq!((&report["rule"], &report["population"]), (&"Fall".into(), &2.into()), "{source}");
    assert_eq!(report["bounds"][1], 1000, "{source}");
}

/// The results are Golly 5.1's. A start begins at (0, 0), or at a grid's top-left corner.
#[test]
fn every_family_gives_gollys_results() {
    let folder = TestFolder::new();
    for line in include_str!("../cases/rules.tsv").lines().skip(1) {
        let [name, rule, start, generations, _, result] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        let sides = rule.split_once(':').and_then(|(_, grid)| grid[1..].split_once(','));
        let [left, top] =
            <[&str; 2]>::from(sides.unwrap_or(("0", "0"))).map(|side| -(side.parse::<i64>().unwrap() / 2));
        folder.write(
            "start.rle",
            format!("#CXRLE Pos={left},{top}\nx = 0, y = 0, rule = {rule}\n{}\n", start.replace("\\n", "\n")),
        );
        for engine in ["tiles", "hashlife"] {
            let rle = folder.run(&format!("run start.rle -g {generations} --engine {engine} -o -")).ok().out;
            assert_eq!(cells_of(&rle), result, "{name} in {engine}");
        }
    }
}

#[test]
fn a_rule_is_found_in_the_pattern_beside_it_or_in_a_given_folder() {
    let folder = TestFolder::new();
    folder.write("embedded.rle", format!("{FALLING_PAIR}\n{FALL}"));
    assert_falls(&folder, "embedded.rle");

    folder.write("alone.rle", FALLING_PAIR);
    std::fs::create_dir(folder.path("mine")).unwrap();
    folder.run("run alone.rle --rules mine").fails(1, "Fall.rule");
    folder.run("run alone.rle --rules mine").fails(1, "mine");
    folder.run("run alone.rle --rules nowhere").fails(1, "no such folder");
    folder.write("mine/Fall.rule", FALL);
    assert_falls(&folder, "alone.rle --rules mine");
    folder.write("mine/beside.rle", FALLING_PAIR);
    assert_falls(&folder, "mine/beside.rle");
    assert_eq!(folder.json("run soup --size 8x8 --rule mine/Fall.rule")["rule"], "Fall");
}

#[test]
fn what_is_saved_or_linked_carries_its_rule() {
    let folder = TestFolder::new();
    folder.write("embedded.rle", format!("{FALLING_PAIR}{FALL}"));
    for file in ["saved.rle", "saved.mc", "saved.mc.gz"] {
        folder.run(&format!("run embedded.rle -o {file}")).ok();
        assert_falls(&folder, file);
    }
    let link = folder.run("link embedded.rle").ok().out;
    assert_falls(&folder, link.trim());
}

#[test]
fn a_rules_colours_are_drawn() {
    let folder = TestFolder::new();
    folder.write("embedded.rle", format!("{FALLING_PAIR}{FALL}"));
    folder.run("render embedded.rle --cell-size 16 -o pair.png").ok();
    let picture = image::load_from_memory(&folder.read("pair.png")).unwrap().into_rgb8();
    for colour in [[10, 200, 30], [250, 0, 120]] {
        assert!(picture.pixels().any(|pixel| pixel.0 == colour), "{colour:?}");
    }
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_file_opens_with_its_rules_and_writes_nothing() {
    let folder = TestFolder::new();
    let script = ("run.lua", "io.open('written', 'w')");
    let files = [
        ("__MACOSX/._a.rle", "\0"),
        ("a/pair.rle", FALLING_PAIR),
        ("a/Fall.rule", FALL),
        ("b.rle", "3o!"),
        script,
    ];
    folder.write("all.zip", zip_of(&files));
    assert_falls(&folder, "all.zip");
    let warnings = folder.run("run all.zip").ok().err;
    assert!(warnings.contains("2 patterns") && warnings.contains("run.lua was not run"), "{warnings}");
    assert_eq!(folder.json("run all.zip --pattern 2")["population"], 3);
    folder.run("run all.zip --pattern 3").fails(1, "2 patterns");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);

    folder.write("script.zip", zip_of(&[script]));
    folder.run("run script.zip").fails(1, "run.lua");
    folder.write("broken.zip", zip_of(&[("pair.rle", FALLING_PAIR)]));
    folder.run("run broken.zip").fails(1, "pair.rle");
    folder.write("cut.zip", &zip_of(&files)[..200]);
    folder.run("run cut.zip").fails(1, "cut.zip");
}

/// The ant's highway moves two cells diagonally and leaves twelve more cells every 104 steps (Gale, 1993).
#[test]
fn langtons_ant_builds_its_highway() {
    let folder = TestFolder::new();
    folder.write("ant.rle", "x = 1, y = 1, rule = Langtons-Ant\nB!");
    let [before, after] =
        [20_000, 20_000 + 104_000].map(|generations| folder.json(&format!("run ant.rle -g {generations}")));
    assert_eq!(after["population"].as_u64().unwrap() - before["population"].as_u64().unwrap(), 12_000);
}

#[test]
fn a_script_that_changes_cells_is_warned_of() {
    let folder = TestFolder::new();
    folder.write("paste.rle", "x = 3, y = 1\n3o!\n[[ PASTET 5 PASTE glider 9 9 ]]");
    assert!(folder.run("run paste.rle -g 9").ok().err.contains("PASTE"));
}

#[test]
fn a_video_follows_the_script_unless_told_not_to() {
    let folder = TestFolder::new();
    folder.write("post.rle", "#C [[ ZOOM 20 GPS 4 LOOP 8 COLOR LABEL 255 0 0 LABEL 1 -3 20 \"Glider\" ]]\nx = 3, y = 3\nbo$2bo$3o!");
    assert_eq!(folder.json("render post.rle --fps 10 -o post.gif")["frames"], 20);
    let has_label = |flags: &str| {
        folder.run(&format!("render post.rle --resolution 320x240 {flags} -o post.png")).ok();
        let picture = image::load_from_memory(&folder.read("post.png")).unwrap().into_rgb8();
        picture.pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 60)
    };
    assert!(has_label("") && !has_label("--no-script"));
}
