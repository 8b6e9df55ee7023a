//! `vivarium search` and `vivarium merge`.

use serde_json::{Value, json};

use crate::{Process, TestFolder, wait_until};

fn without_time(mut report: Value) -> Value {
    report["seconds"].take();
    report
}

#[test]
fn a_find_opens_by_its_id() {
    let folder = TestFolder::new();
    let report = folder.json("search --root k_test --soups 3");
    assert_eq!(
        [&report["rule"], &report["symmetry"], &report["objects"]],
        [&json!("B3/S23"), &json!("C1"), &json!(92)]
    );
    assert_eq!(
        report["census"][0],
        json!({"apgcode": "xp2_7", "name": "Blinker", "count": 35, "samples": [0, 1, 2]})
    );
    assert_eq!(folder.json("run k_test1")["population"], 138);

    let text = folder.run("search --root mine --soups 1 --symmetry D4_+2 --rule B36/S125").ok().out;
    let id = text.split_whitespace().last().unwrap();
    assert_eq!(
        (id, &folder.json(&format!("run {id}"))["rule"]),
        ("D4_+2/mine0/B36/S125", &json!("B36/S125"))
    );
}

#[test]
fn shards_merge_into_one_run_and_nothing_else_does() {
    let folder = TestFolder::new();
    for (options, file) in [
        ("--shard 1/3", "a"),
        ("--shard 2/3", "b"),
        ("--shard 3/3", "c"),
        ("--shard 1/2", "half"),
        ("--shard 2/3 --symmetry C2_4", "other"),
    ] {
        folder.run(&format!("search --root k_test --soups 20 {options} -o {file}")).ok();
    }
    let whole = without_time(folder.json("search --root k_test --soups 20"));
    assert_eq!(without_time(folder.json("merge c a b -o all")), whole);
    assert_eq!(without_time(folder.json("search -o all")), whole);

    let partial = folder.run("merge a c -o ac --json");
    assert!(partial.err.contains("missing shards: 2/3"), "{}", partial.err);
    assert_eq!(partial.json()["missing_shards"], json!([2]));
    assert_eq!(without_time(folder.json("merge ac b")), whole);
    folder.run("merge ac a").fails(1, "both hold shard 1/3");
    folder.run("merge b half").fails(1, "overlap");
    folder.run("merge a other").fails(1, "different searches");
}

#[test]
fn a_search_that_is_killed_goes_on_with_no_soup_lost() {
    let folder = TestFolder::new();
    let saved_soups = || {
        let file: Value = serde_json::from_slice(&std::fs::read(folder.path("s.json")).ok()?).unwrap();
        file["searched"]["1"].as_u64()
    };
    let process = Process::spawn(&mut folder.command("search --threads 1 -o s.json"));
    wait_until("there is a checkpoint", || saved_soups() > Some(0));
    drop(process);
    let soups = saved_soups().unwrap() + 50;
    let resumed = without_time(folder.json(&format!("search --soups {soups} -o s.json")));
    let root = resumed["root"].as_str().unwrap();
    assert_eq!(without_time(folder.json(&format!("search --soups {soups} --root {root}"))), resumed);
}

#[test]
fn what_cannot_be_searched_is_refused_and_no_file_is_lost() {
    let folder = TestFolder::new();
    folder.write("notes.txt", "mine");
    folder.run("search --root k_test --soups 5 -o s.json").ok();
    let before = folder.read("s.json");
    for (options, cause) in [
        ("--rule B2/S", "explodes"),
        ("--rule /2/3", "two states"),
        ("--rule B2/S34H", "two states"),
        ("--rule B3/S23:T9", "infinite plane"),
        ("--symmetry C3", "expected one of C1"),
        ("--root a;b", "only the letters"),
        ("--shard 1/2", "needs --root"),
        ("--shard 0/2 --root k_a", "counts from 1"),
        ("-o notes.txt", "not a file that"),
        ("-o s.json --root k_other", "a different search"),
        ("-o s.json --shard 1/2", "a different shard"),
        ("-o s.json", "5 soups already"),
    ] {
        folder.run(&format!("search --soups 2 {options}")).fails(1, cause);
    }
    assert_eq!((folder.read("notes.txt"), folder.read("s.json")), (b"mine".to_vec(), before));
}
