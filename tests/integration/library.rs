//! The library, the other formats and the other rules, as the command line offers them.

use serde_json::json;

use crate::{RunOutput, TestFolder};

#[test]
fn the_library_is_listed_and_searched() {
    let folder = TestFolder::new();
    let all = folder.json("library");
    assert_eq!(all.as_array().unwrap().iter().filter(|entry| entry["kind"] != "soup").count(), 179);
    let found = folder.json("library lightweight");
    assert_eq!(
        [&found[0]["id"], &found[0]["period"], &found[0]["displacement"]],
        [&json!("lightweight-spaceship"), &json!(4), &json!([-2, 0])]
    );
    assert!(folder.run("library gosper gun").ok().out.contains("gosper-glider-gun"));
    assert!(folder.run("library acron").ok().err.contains("did you mean acorn"));
}

#[test]
fn a_source_may_be_a_name_or_an_apgcode_and_a_file_wins() {
    let folder = TestFolder::new();
    for (word, population) in [
        ("Gosper_Glider_GUN", 36),
        ("r-pentomino", 5),
        ("LWSS", 9),
        ("xp15_4r4z4r4", 12),
        ("xs4_33/b36s23", 4),
    ] {
        assert_eq!(folder.json(&format!("run {word}"))["population"], population, "{word}");
    }
    assert_eq!(folder.json("run star-wars")["rule"], "345/2/4");
    assert_eq!(
        RunOutput::from_command(&mut folder.command("run - --json"), b"xq4_153\n").json()["population"],
        5
    );
    folder.write("acorn", "2o!");
    assert_eq!(folder.json("run acorn")["population"], 2);
}

#[test]
fn a_format_says_what_it_does_not_hold() {
    let folder = TestFolder::new();
    assert_eq!(folder.run("run glider -o a.cells").ok().err, "");
    let lost = folder.run("run glider -g 4 --rule 23/3/5 -o a.cells").ok().err;
    assert!(["23/3/5", "dying", "generation"].iter().all(|loss| lost.contains(loss)), "{lost}");
    assert!(folder.run("run glider -g 40 -o a.cells").ok().err.contains("position"));
    let lost = folder.run("run glider -g 40 -o a.lif").ok().err;
    assert!(lost.contains("name") && !lost.contains("position"), "{lost}");
    assert_eq!(folder.json("run a.lif")["bounds"], folder.json("run glider -g 40")["bounds"]);
}

#[test]
fn dying_cells_are_counted_saved_and_dropped_with_a_warning() {
    let folder = TestFolder::new();
    folder.write("pair.rle", "x = 2, y = 1, rule = B2/S/C3\n2o!");
    assert!(folder.run("run pair.rle -g 1 -o -").ok().out.ends_with("rule = /2/3\n2A$2B$2A!\n"));
    assert_eq!(folder.json("run pair.rle -g 1 -o next.npy")["population"], 6);
    assert_eq!(folder.read("next.npy")[128..], [1, 1, 2, 2, 1, 1]);
    folder.run("run pair.rle -g 1 -o next.mc").ok();
    let output = folder.run("run next.mc --rule life -o -").ok();
    assert!(
        output.err.contains("no state for 2 cells") && output.out.ends_with("2o2$2o!\n"),
        "{}",
        output.err
    );
}

#[test]
fn a_given_rule_rescues_a_file_with_none_or_a_misspelt_one() {
    let folder = TestFolder::new();
    folder.write("bare.rle", "x = 3, y = 1\nABC!");
    assert!(folder.run("run bare.rle --rule 345/2/4 -o -").ok().out.ends_with("ABC!\n"));
    folder.write("typo.rle", "x = 3, y = 1, rule = Lifee:T9,8\n3o!");
    assert_eq!(folder.json("run typo.rle --rule Life")["size"], json!([9, 8]));
    assert_eq!(folder.json("run typo.rle --rule Life:T0,0")["boundary"], "infinite");
}

#[test]
fn a_suffix_gives_an_endless_or_a_shifted_grid() {
    let folder = TestFolder::new();
    let report = folder.json("run glider --rule Life:T0,8 -g 3200 -o tube.rle");
    assert_eq!([&report["size"], &report["bounds"]], [&json!([0, 8]), &json!([799, -1, 3, 3])]);
    assert_eq!(folder.json("run tube.rle")["bounds"], report["bounds"]);
    assert_eq!(folder.json("run glider --rule Life:T20+3,8 -g 32")["bounds"], json!([-10, -1, 3, 3]));
    folder.run("render tube.rle --frames 3 -o tube.gif").ok();
}
