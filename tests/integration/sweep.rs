//! `vivarium sweep`.

use crate::TestFolder;

#[test]
fn each_row_is_the_soup_that_analyse_makes() {
    let folder = TestFolder::new();
    let report = folder.json("sweep --size 20x16 --density 15%..35%:20% --boundary dead,torus --seeds 2 -o runs.csv --plot runs.png");
    let table = String::from_utf8(folder.read("runs.csv")).unwrap();
    let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(
        rows[0].join(","),
        "rule,boundary,width,height,density,seed,kind,settled_at,period,population"
    );
    assert_eq!((rows.len(), rows[4][4], rows[4][5]), (9, "0.35", "1"));
    for row in &rows[1..] {
        let [_, boundary, _, _, density, seed, kind, settled_at, _, population] = row[..] else { panic!() };
        let soup = format!("soup --size 20x16 --boundary {boundary} --density {density} --seed {seed}");
        let analysis = folder.json(&format!("analyse {soup}"));
        assert_eq!(
            (analysis["kind"].as_str(), analysis["settled_at"].to_string().as_str()),
            (Some(kind), settled_at)
        );
        assert_eq!(folder.json(&format!("run {soup} -g {settled_at}"))["population"].to_string(), population);
    }
    let first_two: f64 = rows[1..3].iter().map(|row| row[7].parse::<f64>().unwrap()).sum();
    assert_eq!(report["summary"][0]["settled_at"]["mean"], first_two / 2.0);

    let plot = image::load_from_memory(&folder.read("runs.png")).unwrap().into_rgb8();
    for colour in [[0x0F, 0x76, 0x6E], [0xD9, 0x77, 0x06], [0x33, 0x38, 0x42]] {
        assert!(
            plot.pixels().filter(|pixel| pixel.0 == colour).count() > 500,
            "the two curves, and the text: {colour:?}"
        );
    }
}

#[test]
fn what_is_unknown_is_empty_and_a_slip_is_refused_at_once() {
    let folder = TestFolder::new();
    let ran = folder.run("sweep --size 64x64 --density 50% --rule B34/S34 --seeds 1 --max-generations 500 -o - --plot a.svg").ok();
    assert!(
        ran.out.ends_with("\nB34/S34,torus,64,64,0.5,0,unknown,,,\n") && ran.err.contains("leave out 1 run"),
        "{}",
        ran.out
    );
    assert!(folder.read("a.svg").starts_with(b"<svg"));
    for (options, cause) in [
        ("--seeds 1e9", "10,000,000"),
        ("--seeds 0", "from 1"),
        ("--plot a.pdf", ".png or .svg"),
        ("--boundary dead,tours", "tours"),
    ] {
        folder.run(&format!("sweep {options}")).fails(1, cause);
    }
}
