//! Bad input gets a message that names the cause, and costs nothing.

use crate::{RunOutput, TestFolder};

#[test]
fn each_fault_is_named_and_the_output_is_untouched() {
    let folder = TestFolder::new();
    folder.write("out.rle", "precious");
    folder.write("nothing.rle", "");
    folder.write("letter.txt", "Dear reader,\nthis is prose.\n");
    folder.write("half.rle", "x = 3, y = 3\nb2o$2");
    folder.write("half.rle.gz", &std::fs::read(crate::case("zipped.rle")).unwrap()[..30]);
    folder.write("vast.rle", "x = 1, y = 1\n4000000000000000o!");
    folder.write("escape.rle", "x = 1, y = 1, rule = \u{1b}[2J\no!");
    let faults = [
        ("absent.rle", "absent.rle: there is no such file"),
        (".", "folder"),
        ("nothing.rle", "empty"),
        ("letter.txt", "neither"),
        ("half.rle", "half.rle: line 2: the file is cut short"),
        ("half.rle.gz", "cut short"),
        ("vast.rle", "limit"),
        ("escape.rle", "\"\u{FFFD}[2J\""),
        ("soup --rule B3/S2x", "B3/S2x"),
        ("soup --rule B0/S8/3", "B0"),
        ("acron", "did you mean acorn"),
        ("./glider", "no such file"),
        ("xs6_69", "cut short"),
        ("soup --rule Life:T9,9 --size 8x8", "disagree"),
        ("soup --size 0x10", "size of 0"),
        ("soup --density 150%", "between 0% and 100%"),
        ("soup --size 8x6 --boundary sphere", "square"),
        ("soup --size 8x6 --patch 9x2", "9x2"),
        ("soup -g -5", "whole number"),
        ("soup --memory 12", "500M"),
        ("soup --size 100000x100000 --engine dense --memory 100M", "the cap is 100M"),
        ("soup --size 2000000000x2000000000", "--memory"),
        ("@bom.rle --size 2x9", "3x3 cells and does not fit a grid of 2x9"),
    ];
    for (words, cause) in faults {
        folder.run(&format!("run {words} -o out.rle")).fails(1, cause);
        assert_eq!(folder.read("out.rle"), b"precious");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_found_before_the_run() {
    let folder = TestFolder::new();
    folder.write("file", "");
    folder.run("run soup -g 1e30 --engine dense -o out.doc").fails(1, ".rle");
    folder.run("run soup -g 1e30 --engine dense -o file/out.rle").fails(1, "cannot be written");
}

#[test]
fn an_unknown_kernel_is_refused() {
    RunOutput::from_command(TestFolder::new().command("run soup").env("VIVARIUM_KERNEL", "abacus"), b"")
        .fails(1, "portable");
}

#[test]
fn wrong_usage_has_its_own_status() {
    for (words, cause) in [
        ("run", "SOURCE"),
        ("run soup --colour", "--colour"),
        ("run soup --boundary wall", "klein"),
        ("run soup --json -o -", "both"),
    ] {
        TestFolder::new().run(words).fails(2, cause);
    }
}

#[cfg(all(feature = "app", target_os = "linux"))]
#[test]
fn the_window_says_what_it_lacks() {
    TestFolder::new().run("").fails(1, "no display");
    TestFolder::new().run("absent.png").fails(1, "no such file");
    TestFolder::new().run("--speed 0").fails(1, "0.5");
}
