//! `vivarium run`: sources, options and the report.

use serde_json::json;

use crate::{RunOutput, TestFolder};

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn the_report_has_its_promised_keys() {
    let mut report = TestFolder::new().json("run soup --seed 7");
    assert!(report["seconds"].take().is_f64() && report["kernel"].take().is_string());
    let expected = json!({
        "generation": 0, "population": 8754, "rule": "B3/S23", "boundary": "torus", "size": [320, 180],
        "bounds": [-160, -90, 320, 180], "seed": 7, "engine": "dense", "kernel": null, "seconds": null,
    });
    assert_eq!(report, expected);
}

#[test]
fn a_random_seed_is_reported_and_gives_the_soup_again() {
    let folder = TestFolder::new();
    let seed = &folder.json("run soup -o first.rle")["seed"];
    assert_eq!(
        folder.run(&format!("run soup --seed {seed} -o -")).ok().out.as_bytes(),
        folder.read("first.rle")
    );
    assert!(folder.run("run soup").ok().out.contains("seed"));
}

#[test]
fn a_glider_circles_a_torus_and_ends_as_a_block_at_a_dead_edge() {
    let folder = TestFolder::new();
    let from_input = |words| RunOutput::from_command(&mut folder.command(words), GLIDER.as_bytes()).ok().out;
    let home = from_input("run - --size 10x10 -g 40 -o -");
    assert_eq!(home, format!("#CXRLE Pos=-1,-1 Gen=40\nx = 3, y = 3, rule = B3/S23:T10,10\n{GLIDER}\n"));
    assert!(
        from_input("run - --rule Life:P10,10 -g 1e2 -o -")
            .ends_with("Pos=3,3 Gen=100\nx = 2, y = 2, rule = B3/S23:P10,10\n2o$2o!\n")
    );
}

#[test]
fn a_saved_run_goes_on_where_it_stopped() {
    let folder = TestFolder::new();
    for boundary in ["dead", "torus", "klein", "cross", "sphere", "mirror", "alive"] {
        let soup =
            format!("run soup --seed 3 --size 50x50 --density 0.4 --rule B36/S23 --boundary {boundary}");
        let warning = folder.run(&format!("{soup} -g 20 -o half.rle.gz")).ok().err;
        assert_eq!(warning.contains("Golly"), ["mirror", "alive"].contains(&boundary));
        assert_eq!(
            folder.run("run half.rle.gz -g 30 -o -").ok().out,
            folder.run(&format!("{soup} -g 50 -o -")).ok().out
        );
    }
}

#[test]
fn grids_by_default_and_by_option() {
    let folder = TestFolder::new();
    folder.write("glider.rle", GLIDER);
    folder.write("bounded.rle", "#CXRLE Pos=3,1\nx = 3, y = 1, rule = B3/S23:P10,8\n3o!");
    let grid = |words: &str| {
        let report = folder.json(&format!("run {words}"));
        format!("{} {} {}", report["boundary"].as_str().unwrap(), report["size"], report["bounds"])
    };
    assert_eq!(grid("glider.rle --boundary dead"), "dead [131,131] [-1,-1,3,3]");
    assert_eq!(grid("bounded.rle --boundary mirror"), "mirror [10,8] [3,1,2,1]");
    assert_eq!(grid("bounded.rle --size 5x5"), "dead [5,5] [-1,0,3,1]");
    assert_eq!(grid("soup --boundary sphere --density 1 --patch 4x3"), "sphere [320,320] [-2,-1,4,3]");
    assert_eq!(grid("@white-logo.png"), "torus [64,48] [-24,-16,24,24]");
    assert!(folder.run("run bounded.rle").ok().err.contains("1 live cell fell outside"));
}

#[test]
fn a_file_wins_over_the_word_soup() {
    let folder = TestFolder::new();
    folder.write("soup", GLIDER);
    assert_eq!(folder.json("run soup")["population"], 5);
}

#[test]
fn kernels_and_threads_change_nothing() {
    let folder = TestFolder::new();
    let soup = "run soup --seed 5 --size 700x900 -g 70";
    let forced = RunOutput::from_command(
        folder.command(&format!("{soup} --threads 1 --json -o a.rle")).env("VIVARIUM_KERNEL", "portable"),
        b"",
    );
    assert_eq!(forced.json()["kernel"], "portable");
    folder.run(&format!("{soup} --engine dense --threads 8 -o b.rle")).ok();
    assert!(folder.read("a.rle") == folder.read("b.rle"));
}
