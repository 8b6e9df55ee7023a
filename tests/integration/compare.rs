//! `vivarium compare`.

use crate::TestFolder;
use crate::render::animation;

#[test]
fn only_cells_that_differ_are_red() {
    let folder = TestFolder::new();
    let red_in_halves = |options: &str| {
        folder
            .run(&format!("compare block --size 12x12 --theme mono --resolution 400x240 {options} -o a.png"))
            .ok();
        let picture = image::load_from_memory(&folder.read("a.png")).unwrap().into_rgb8();
        let is_red = |half: u32| {
            picture.enumerate_pixels().any(|(x, _, pixel)| x / 200 == half && pixel.0 == [0xFF, 0x5C, 0x5C])
        };
        [is_red(0), is_red(1)]
    };
    // A block that has lost a cell gets it back, and a stray cell dies.
    assert_eq!(red_in_halves("--frames 1"), [true, false]);
    assert_eq!(red_in_halves("--frames 2"), [false, false]);
    assert_eq!(red_in_halves("--frames 1 --with flip=4,4"), [false, true]);
}

#[test]
fn four_universes_make_a_video_and_five_are_refused() {
    let folder = TestFolder::new();
    let soup = "compare soup --size 40x30 --seed 1 --resolution 321x200 --frames 6 --with flip --with dead --with HighLife";
    folder.run(&format!("{soup} -o a.gif")).ok();
    assert_eq!(animation(&folder, "a.gif").len(), 6);
    folder.run(&format!("{soup} -o a.mp4")).ok();
    folder.run(&format!("{soup} --with klein -o b.gif")).fails(1, "from 1 to 3");
    folder.run(&format!("{soup} -o b.svg")).fails(1, ".mp4, .gif");
    folder.run("compare block --size 9x9 --with flip=50,0 -o b.gif").fails(1, "not on the grid");
    folder.run("compare block --with sideways -o b.gif").fails(1, "not flip or a boundary");
}
