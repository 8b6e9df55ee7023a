//! `vivarium analyse`.

use serde_json::json;

use crate::TestFolder;

#[test]
fn the_keys_and_what_does_not_apply() {
    let folder = TestFolder::new();
    let glider = json!({"kind": "spaceship", "name": "Glider", "apgcode": "xq4_153", "period": 4, "displacement": [1, 1],
        "speed": "c/4 diagonal", "settled_at": 0, "census": [{"apgcode": "xq4_153", "name": "Glider", "count": 1}], "seed": null});
    assert_eq!(folder.json("analyze xq4_456"), glider);
    let unknown = json!({"kind": "unknown", "name": null, "apgcode": null, "period": null, "displacement": null, "speed": null,
        "settled_at": null, "census": null, "seed": null});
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
