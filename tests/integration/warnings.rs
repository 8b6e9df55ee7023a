//! Warnings about options that change nothing, and about videos in which nothing happens.

use image::{Rgba, RgbaImage};

use crate::TestFolder;

#[test]
fn a_rules_soup_obeys_the_options_of_a_soup() {
    let folder = TestFolder::new();
    let cells = |words: &str| {
        let output = folder.run(&format!("run {words} -o -")).ok();
        assert_eq!(output.err, "");
        Vec::from_iter(output.out.lines().filter(|line| !line.starts_with('#')).map(str::to_owned))
    };
    assert_eq!(cells("star-wars --seed 3 --density 5%"), cells("soup --rule 345/2/4 --seed 3 --density 5%"));
    for name in ["star-wars", "maze", "highlife"] {
        assert_eq!(cells(&format!("{name} --seed 1")), cells(name));
        assert_ne!(cells(&format!("{name} --seed 2")), cells(name));
    }
}

#[test]
fn an_option_without_effect_is_named() {
    let folder = TestFolder::new();
    let unused = [
        ("run glider", "--density 5%"),
        ("run glider", "--seed 3"),
        ("analyse glider", "--symmetry quad"),
        ("link glider", "--patch 3x3"),
        ("run soup", "--method dither"),
        ("run soup", "--invert"),
        ("run @grey16.png", "--seed 3"),
        ("run @grey16.png", "--fit cover"),
        ("run @grey16.png --method auto", "--threshold 9"),
        ("run --text A --size 20x20", "--crop 2x2+0+0"),
        ("render glider --frames 3 -o a.gif", "--fade"),
        ("render glider --frames 3 -o a.gif", "--first-frame"),
        ("render glider -o a.png", "--fps 9"),
        ("render glider --play loop -o a.gif", "--frames 9"),
        ("render glider --play loop -o a.gif", "--camera fit"),
        ("render glider --play seamless --frames 8 -o a.gif", "--camera follow"),
        ("render glider --play loop --aspect 1:1 --resolution 50x50 -o a.gif", "--hold 1"),
        ("render glider --camera fit --resolution 50x50 --frames 3 -o a.gif", "--view 9x9"),
        ("render --text A --preset living --resolution 50x50 --frames 3 -o a.gif", "--seed 1"),
        ("render soup --preset wallpaper --size 9x9 --frames 1 -o a.gif", "--cell-size 3"),
        ("render glider --frames 3 -o %d.npy", "--cell-size 2"),
    ];
    for (command, option) in unused {
        let warning = format!("warning: {} has no effect: ", option.split(' ').next().unwrap());
        assert!(folder.run(&format!("{command} {option}")).ok().err.contains(&warning), "{command} {option}");
        assert!(!folder.run(command).ok().err.contains("no effect"), "{command}");
    }
    for command in [
        "run glider --gliders 1 --seed 3",
        "render r-pentomino --start 100 --step 5 -o a.png",
        "render pentadecathlon --play loop --duration 0.7 --fade -o a.gif",
        "run @grey16.png --method grain --seed 3",
        "run @grey16.png --size 9x9 --fit cover",
    ] {
        assert!(!folder.run(command).ok().err.contains("no effect"), "{command}");
    }
    assert!(
        folder
            .run("render glider --frames 3 --transparent -o a.gif")
            .ok()
            .err
            .contains("only PNG, APNG and SVG")
    );
}

#[test]
fn an_empty_or_frozen_video_names_a_flag_that_helps() {
    let folder = TestFolder::new();
    let pixel = |x: u32, y: u32| {
        if (60..100).contains(&x) && (60..100).contains(&y) { Rgba([0, 0, 0, 255]) } else { Rgba([255; 4]) }
    };
    RgbaImage::from_fn(160, 160, pixel).save(folder.path("logo.png")).unwrap();
    let cases = [
        ("logo.png", "is nearly empty", "--invert", "logo.png --invert --method grain --seed 1"),
        (
            "logo.png --method mosaic --size 70x70",
            "is frozen",
            "--gliders 1",
            "logo.png --method mosaic --size 70x70 --gliders 1 --seed 1",
        ),
        (
            "soup --size 40x40 --seed 1 --density 1%",
            "is empty",
            "--density 35%",
            "soup --size 40x40 --seed 1 --density 35%",
        ),
        ("blinker --step 2", "is frozen", "--step", "blinker --step 3"),
        ("die-hard --start 200", "is empty", "--start", "die-hard"),
        ("glider --view 9x9@90,-90", "is empty", "--camera follow", "glider --view 9x9 --camera follow"),
    ];
    for (words, problem, flag, better) in cases {
        let stderr =
            |words: &str| folder.run(&format!("render {words} --frames 40 --cell-size 1 -o a.gif")).ok().err;
        let warning = stderr(words);
        assert!(warning.contains(problem) && warning.contains(flag), "{words}: {warning}");
        assert_eq!(stderr(better), "", "{better}");
    }
    for healthy in
        ["--view 20x20@200,0 --view-to 20x20 --frames 24", "--speed 1 --fade --frames 25", "--frames 1"]
    {
        assert_eq!(
            folder.run(&format!("render pulsar {healthy} --cell-size 2 -o a.gif")).ok().err,
            "",
            "{healthy}"
        );
    }
}
