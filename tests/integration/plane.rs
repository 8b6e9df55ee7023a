//! The infinite plane, and runs that end early.

use serde_json::json;

use crate::TestFolder;

const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

#[test]
fn classic_patterns_have_their_populations_in_every_engine() {
    let folder = TestFolder::new();
    let mut lines =
        include_str!("../../assets/library.tsv").lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let names = lines.next().unwrap();
    let [name, population] =
        ["name", "population_at_1000"].map(|wanted| names.iter().position(|name| *name == wanted).unwrap());
    for row in lines {
        let word = row[name].replace(' ', "-");
        for engine in ["auto", "dense", "tiles", "hashlife"] {
            let report = folder.json(&format!("run {word} -g 1000 --engine {engine}"));
            assert_eq!(report["population"].to_string(), row[population], "{} in {engine}", row[name]);
            let has_every_engine =
                !["marked", "circuit", "turmite", "blocks", "constructor"].contains(&row[1]);
            assert!(engine == "auto" || report["engine"] == engine || engine == "dense" && !has_every_engine);
        }
    }
}

#[test]
fn a_gun_runs_for_ages_and_is_saved_as_a_small_macrocell_file() {
    let folder = TestFolder::new();
    folder.write("gun.rle", GUN);
    folder.run("run gun.rle -g 3e11 -o gun.mc.gz").ok();
    let report = folder.json("run gun.mc.gz -g 30");
    // The gun's 36 cells, and a glider of five for every 30 generations.
    assert_eq!([&report["generation"], &report["population"]], [300_000_000_030u64, 36 + 5 * 10_000_000_001]);
    assert_eq!(
        [&report["boundary"], &report["size"], &report["engine"]],
        [&json!("infinite"), &json!(null), &json!("hashlife")]
    );
    assert!(folder.read("gun.mc.gz").len() < 20_000);
    for (output, cause) in [("gun.rle", "save it as .mc"), ("gun.png", "limit")] {
        let result = folder.run(&format!("run gun.mc.gz -o {output}"));
        assert!(
            result.status == Some(1) && result.err.contains(cause) && result.out.contains("population"),
            "{}",
            result.err
        );
    }
    assert_eq!(folder.read("gun.rle"), GUN.as_bytes());
}

#[test]
fn a_vast_macrocell_pattern_is_put_on_a_grid_without_being_listed() {
    let folder = TestFolder::new();
    let doublings: String =
        (4..=30).map(|level| format!("{level}{}\n", format!(" {}", level - 3).repeat(4))).collect();
    folder.write("blocks.mc", format!("[M2]\n**$**$\n{doublings}"));
    let report = folder.json("run blocks.mc --boundary dead -g 100");
    let side = (1i64 << 30) - 6;
    assert_eq!(
        [&report["population"], &report["bounds"]],
        [&json!(1u64 << 56), &json!([-side / 2, -side / 2, side, side])]
    );
    // On a torus that it fills, the cells along the edge would have to be listed.
    let result = folder.run(&format!("run blocks.mc --size {side}x{side} -g 1 --memory 20M"));
    assert!(result.status == Some(1) && result.err.contains("memory cap"), "{}", result.err);
}

#[test]
fn an_empty_soup_needs_no_room() {
    assert_eq!(TestFolder::new().json("run soup --size 1e6x1e6 --density 0 -g 5")["population"], 0);
}

#[test]
fn on_the_plane_a_size_is_the_extent_and_a_picture_is_the_bounding_box() {
    let folder = TestFolder::new();
    let report = folder.json("run soup --boundary infinite --size 10x4 --density 1 -g 1 -o box.png");
    assert_eq!([&report["size"], &report["bounds"]], [&json!(null), &json!([-6, -3, 12, 6])]);
    assert_eq!(image::load_from_memory(&folder.read("box.png")).unwrap().into_luma8().dimensions(), (12, 6));
}

#[test]
fn a_run_that_cannot_go_on_saves_what_it_reached() {
    let folder = TestFolder::new();
    folder.write("glider.rle", "#CXRLE Pos=9223372036854775795,0\nx = 3, y = 3\nbo$2bo$3o!");
    let result = folder.run("run glider.rle -g 1000 -o end.rle");
    assert!(
        result.status == Some(1) && result.err.contains("stopped at generation 42: the pattern would leave"),
        "{}",
        result.err
    );
    assert_eq!(folder.json("run end.rle")["generation"], 42);
}
