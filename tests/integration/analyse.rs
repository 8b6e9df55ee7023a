//! `vivarium analyse`.

use serde_json::json;

use crate::TestFolder;

#[test]
fn the_keys_and_what_does_not_apply() {
    let folder = TestFolder::new();
    let glider = json!({"kind": "spaceship", "name": "Glider", "apgcode": "xq4_153", "period": 4, "displacement": [1, 1],
        "speed": "c/4 diagonal", "settled_at": 0, "census": [{"apgcode": "xq4_153", "name": "Glider", "count": 1}], "seed": null, "growth": null});
    assert_eq!(folder.json("analyze xq4_456"), glider);
    let unknown = json!({"kind": "unknown", "name": null, "apgcode": null, "period": null, "displacement": null, "speed": null,
        "settled_at": null, "census": null, "seed": null, "growth": null});
    assert_eq!(folder.json("analyse acorn --max-generations 1000"), unknown);
    assert!(folder.run("analyse r-pentomino").ok().out.contains("1,103\n         8  Block, still life\n"));
}

#[test]
fn the_memory_cap_ends_an_explosion() {
    let ran = TestFolder::new()
        .run("analyse soup --seed 1 --rule B2/S --boundary infinite --size 20x20 --memory 200K")
        .ok();
    assert!(ran.err.contains("memory") && !ran.out.contains("settled"), "{}", ran.err);
}

#[test]
fn a_gun_keeps_its_keys_and_gains_its_growth() {
    let gun = TestFolder::new().json("analyse gosper-glider-gun --max-generations 10000");
    assert_eq!(
        [&gun["kind"], &gun["period"], &gun["growth"]["kind"]],
        [&json!("grows"), &json!(null), &json!("gun")]
    );
    assert_eq!([&gun["growth"]["name"], &gun["growth"]["period"]], [&json!("Gosper glider gun"), &json!(30)]);
    assert_eq!(gun["growth"]["output"], json!([{"apgcode": "xq4_153", "name": "Glider", "count": 1}]));
}

#[test]
fn a_series_has_a_row_for_each_generation_and_the_run_ends_where_it_was_asked_to() {
    let folder = TestFolder::new();
    folder.write("t.rle", "#N T\n3o$bo!");
    assert_eq!(folder.json("run t.rle -g 2 --series t.csv")["generation"], 2);
    let expected = "scene,generation,population,births,deaths\nT,0,4,3,0\nT,1,7,3,4\nT,2,6,4,4\n";
    assert_eq!(String::from_utf8(folder.read("t.csv")).unwrap(), expected);
}
