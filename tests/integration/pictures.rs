//! Methods, crops, words and gliders, as the command line offers them.

use crate::{RunOutput, TestFolder};

fn with_samples() -> TestFolder {
    let folder = TestFolder::new();
    vivarium::internal::SAMPLE_PICTURES
        .iter()
        .for_each(|sample| folder.write(&sample.name.to_lowercase(), sample.bytes));
    folder
}

fn states(folder: &TestFolder, words: &str) -> Vec<u8> {
    folder.run(&format!("run {words} -o states.npy")).ok();
    folder.read("states.npy")[128..].to_vec()
}

#[test]
fn every_single_glider_sets_a_mosaic_off() {
    let folder = with_samples();
    for picture in ["astronaut", "cat"] {
        let mosaic = format!("{picture} --method mosaic --size 350x350");
        let still = states(&folder, &mosaic);
        assert_eq!(states(&folder, &format!("{mosaic} -g 1000")), still);
        for seed in 0..12 {
            let changed = |generations: u32| {
                let later = states(&folder, &format!("{mosaic} --gliders 1 --seed {seed} -g {generations}"));
                later.iter().zip(&still).filter(|(a, b)| a != b).count()
            };
            assert!(
                changed(0) < 70 && changed(1000) > 1000,
                "{picture}, seed {seed}: {}, {}",
                changed(0),
                changed(1000)
            );
        }
    }
}

#[test]
fn chance_is_reported_and_repeats_with_its_seed_on_any_engine() {
    let folder = with_samples();
    for words in ["cat --method grain", "cat --method mosaic --size 140x140 --gliders 5"] {
        let seed = folder.json(&format!("run {words} -o first.npy"))["seed"].clone();
        assert_eq!(
            states(&folder, &format!("{words} --seed {seed} --engine hashlife")),
            folder.read("first.npy")[128..]
        );
        assert_ne!(states(&folder, &format!("{words} --seed 1{seed}")), folder.read("first.npy")[128..]);
    }
    assert!(folder.json("run cat --method dither")["seed"].is_null());
}

#[test]
fn gliders_fly_where_there_is_room_and_the_rule_lets_them() {
    let folder = TestFolder::new();
    assert_eq!(folder.json("run soup --density 0 --gliders 7 --seed 1")["population"], 35);
    assert_eq!(folder.json("run soup --density 0 --boundary infinite --gliders 1 -g 400")["population"], 5);
    for (words, warning) in [("--size 4x4", "room for 0 of 2"), ("--rule Seeds", "does not fly")] {
        assert!(folder.run(&format!("run soup --gliders 2 {words}")).ok().err.contains(warning));
    }
    folder.run("run soup --gliders 1001").fails(1, "limit is 1000");
}

#[test]
fn a_crop_is_of_the_upright_picture() {
    let folder = with_samples();
    let whole = states(&folder, "@phone.jpg");
    let size = folder.json("run @phone.jpg")["size"].clone();
    let width = size[0].as_u64().unwrap() as usize;
    let part: Vec<u8> = whole.chunks(width).skip(1).take(4).flat_map(|row| row[2..7].to_vec()).collect();
    assert_eq!(states(&folder, "@phone.jpg --crop 5x4+2+1"), part);
    folder.run("run cat --crop 400x300+52+0").fails(1, "451x300");
    folder.run("run cat --crop 0x5+1+1").fails(1, "--crop 0x5+1+1");
    assert_eq!(folder.json("run cat --crop 100x50 --method mosaic")["size"], serde_json::json!([1008, 504]));
}

#[test]
fn words_take_the_place_of_a_source() {
    let folder = TestFolder::new();
    let output = RunOutput::from_command(folder.command("run --json --text").arg("Żółć ☃"), b"");
    assert!(output.err.contains('☃') && !output.err.contains('Ż'), "{}", output.err);
    let report = output.json();
    assert!(
        report["size"] == serde_json::json!([320, 180])
            && report["boundary"] == "torus"
            && report["population"].as_u64() > Some(2000)
    );
    folder.run("run soup --text a").fails(2, "cannot be used with");
    folder.run("run").fails(2, "SOURCE");
}

#[test]
fn a_negative_and_a_mosaic_that_will_not_stand_are_told_of() {
    let folder = with_samples();
    let says = |words: &str, what: &str| {
        folder.run(&format!("render cat --size 70x70 -o a.png {words}")).ok().err.contains(what)
    };
    assert!(
        says("--theme paper", "--invert")
            && !says("--theme paper --invert", "--invert")
            && !says("", "--invert")
    );
    assert!(
        says("--method mosaic --boundary alive", "alive boundary") && !says("--method mosaic", "warning")
    );
}

#[test]
fn run_reports_when_gliders_have_assembled_a_picture() {
    let folder = with_samples();
    let words = "run --text Hi --method assemble --size 80x50";
    let start = folder.json(&format!("{words} -o gliders.rle"));
    let assembled_at = start["assembled_at"].as_u64().unwrap();
    assert_eq!(start["boundary"], "infinite");
    assert!(folder.run(words).ok().out.contains(&format!("assembled   at generation {assembled_at}")));
    let after = |generations: u64| folder.json(&format!("run gliders.rle -g {generations}"));
    let [before, done, later] = [assembled_at - 1, assembled_at, assembled_at + 1000].map(after);
    // Ten cells of gliders become four of a block.
    assert_eq!(done["population"].as_u64().unwrap() * 10, start["population"].as_u64().unwrap() * 4);
    assert_eq!((&later["population"], &later["bounds"]), (&done["population"], &done["bounds"]));
    assert_ne!(before["population"], done["population"]);
    assert!(done.get("assembled_at").is_none());
}
