//! What each preset promises the viewer, measured on small videos.

use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::TestFolder;
use crate::effects::difference;
use crate::render::render_frames;

/// A folder with `photo.png`, a square portrait, and `logo.png`, a red disc and a blue bar on white.
fn folder_with_pictures() -> TestFolder {
    let folder = TestFolder::new();
    photo().save(folder.path("photo.png")).unwrap();
    let pixel = |x: u32, y: u32| match (x, y) {
        _ if x.abs_diff(30).pow(2) + y.abs_diff(48).pow(2) < 400 => Rgba([220, 40, 30, 255]),
        (60..84, 24..72) => Rgba([20, 90, 220, 255]),
        _ => Rgba([255; 4]),
    };
    RgbaImage::from_fn(96, 96, pixel).save(folder.path("logo.png")).unwrap();
    folder
}

fn photo() -> RgbaImage {
    let whole = image::load_from_memory(include_bytes!("../../assets/pictures/astronaut.jpg")).unwrap();
    imageops::thumbnail(&whole.into_rgba8(), 128, 128)
}

fn video(folder: &TestFolder, words: &str) -> Vec<RgbaImage> {
    render_frames(folder, &format!("{words} --seed 1 --resolution 128x128"), "a.apng")
}

fn brightness(frame: &RgbaImage) -> f64 {
    imageops::grayscale(frame).iter().map(|&grey| f64::from(grey)).sum::<f64>() / (frame.len() / 4) as f64
}

/// Pearson's correlation of two frames' greys, seen from afar.
fn likeness(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let [a, b] = [a, b].map(|frame| {
        let greys = imageops::resize(&imageops::grayscale(frame), 16, 16, FilterType::Triangle);
        let mean = greys.iter().map(|&grey| f64::from(grey)).sum::<f64>() / 256.0;
        Vec::from_iter(greys.iter().map(|&grey| f64::from(grey) - mean))
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

/// The differences from each frame to the next, and from the last to the first.
fn steps(frames: &[RgbaImage]) -> Vec<f64> {
    frames.iter().zip(frames.iter().cycle().skip(1)).map(|(a, b)| difference(a, b)).collect()
}

#[test]
fn a_dissolve_begins_as_the_photograph_and_can_be_recognised_after_a_third() {
    let frames = video(&folder_with_pictures(), "photo.png --preset dissolve --frames 31 --fps 3");
    assert_eq!(frames.len(), 31);
    assert!(difference(&frames[0], &photo()) < 0.5);
    assert!(likeness(&frames[10], &photo()) > 0.7, "{}", likeness(&frames[10], &photo()));
    assert!(difference(&frames[30], &photo()) > 40.0 && difference(&frames[29], &frames[30]) > 2.0);
}

#[test]
fn a_reveal_is_bright_throughout_and_ends_as_the_photograph_without_a_jump() {
    let frames =
        video(&folder_with_pictures(), "photo.png --preset reveal --size 128x128 --duration 6 --fps 30");
    let levels = Vec::from_iter(frames.iter().map(brightness));
    assert!(difference(&frames[179], &photo()) < 0.5 && likeness(&frames[0], &photo()) < 0.5);
    assert!(levels.iter().all(|level| *level > 0.5 * levels[179]), "{levels:?}");
    assert!(levels.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 5.0), "{levels:?}");
}

#[test]
fn an_assembly_ends_as_the_picture_and_stands_still() {
    let folder = folder_with_pictures();
    let frames = video(&folder, "logo.png --preset assemble --duration 12 --fps 10");
    let picture = &video(&folder, "logo.png --preset dissolve --frames 2")[0];
    assert!(likeness(&frames[119], picture) > 0.9 && likeness(&frames[0], picture) < 0.5);
    assert!(frames[118] == frames[119] && frames[60] != frames[61]);
    let bounce = video(&folder, "logo.png --preset assemble --duration 8 --fps 10 --play bounce");
    assert!(likeness(&bounce[40], picture) > 0.9);
}

#[test]
fn a_living_mosaic_shimmers_in_an_exact_loop() {
    let frames =
        video(&folder_with_pictures(), "photo.png --preset living --crop 128x128+0+0 --duration 6 --fps 8");
    assert!(frames[..24] == frames[24..] && steps(&frames).iter().all(|&step| step > 1.0));
    assert!(frames.iter().all(|frame| likeness(frame, &photo()) > 0.85));
}

#[test]
fn a_mosaic_stands_until_it_is_shattered() {
    let frames =
        video(&folder_with_pictures(), "photo.png --preset shatter --crop 128x128+0+0 --duration 10 --fps 4");
    let likenesses = Vec::from_iter(frames.iter().map(|frame| likeness(frame, &photo())));
    // The camera is close to the glider in between.
    assert!(likenesses[0] > 0.85 && likenesses[10] < 0.5 && likenesses[39] < 0.7, "{likenesses:?}");
    assert!(difference(&frames[38], &frames[39]) > 2.0);
}

#[test]
fn any_source_gives_a_lively_wallpaper_without_a_seam() {
    let folder = folder_with_pictures();
    for source in
        ["soup", "photo.png", "logo.png", "--text Hi", "gosper-glider-gun", "glider", "r-pentomino", "pulsar"]
    {
        let steps = steps(&video(&folder, &format!("{source} --preset wallpaper --duration 3 --fps 20")));
        let largest_inside = steps[..59].iter().copied().fold(0.0, f64::max);
        assert!(
            steps.iter().all(|&step| step > 0.05) && steps[59] < 1.3 * largest_inside,
            "{source}: {steps:?}"
        );
    }
}

#[test]
fn a_logo_on_white_keeps_its_background_and_its_colours_and_lives() {
    let folder = folder_with_pictures();
    for preset in ["dissolve", "reveal", "assemble", "living", "shatter", "wallpaper"] {
        let seed = if matches!(preset, "assemble" | "living") { "" } else { "--seed 1" };
        let output = folder
            .run(&format!("render logo.png --preset {preset} {seed} --resolution 128x128 --fps 2 -o a.apng"))
            .ok();
        assert_eq!(output.err, "", "{preset}");
        let frames = crate::render::animation(&folder, "a.apng");
        let pixels = Vec::from_iter(frames.iter().flat_map(|frame| frame.buffer().pixels()));
        let has =
            |is_wanted: fn([i32; 4]) -> bool| pixels.iter().any(|pixel| is_wanted(pixel.0.map(i32::from)));
        assert!(
            has(|pixel| pixel == [255; 4])
                && has(|[r, _, b, _]| r > b + 90)
                && has(|[r, _, b, _]| b > r + 90),
            "{preset}"
        );
    }
}

#[test]
fn any_flag_overrides_a_preset() {
    let folder = folder_with_pictures();
    let report = folder.json(
        "render photo.png --preset reveal --aspect 9:16 --resolution 54x96 --duration 1.5 --fps 4 -o a.mp4",
    );
    assert_eq!(
        (&report["frames"], &report["resolution"], &report["fps"]),
        (&json!(6), &json!([54, 96]), &json!(4.0))
    );

    let words = "photo.png --preset dissolve --frames 4 --fps 2";
    let usual = video(&folder, words);
    let flags = [
        "--theme ember",
        "--cell-shape square",
        "--glow 0",
        "--no-fade",
        "--method dither",
        "--threshold 200",
        "--invert",
        "--size 20x20",
        "--crop 40x40+0+0",
        "--fit contain --crop 40x90+0+0",
        "--rule B36/S23",
        "--boundary alive",
        "--start 9",
        "--step 9",
        "--speed 1",
        "--hold 1",
        "--play reverse",
        "--view 9x9",
        "--caption",
        "--transparent",
    ];
    for flag in flags {
        assert!(video(&folder, &format!("{words} {flag}")) != usual, "{flag}");
    }
    assert!(video(&folder, words) == usual);
    // A smaller frame has too few cells for a close-up.
    let larger = |flag: &str| {
        render_frames(&folder, &format!("{words} --resolution 256x256 --seed 1{flag}"), "a.apng")
    };
    assert!(larger(" --camera fixed") != larger(""));
}

#[test]
fn presets_that_need_a_picture_say_so_and_odd_pictures_do_no_harm() {
    let folder = TestFolder::new();
    folder.run("render glider --preset assemble -o a.mp4").fails(1, "needs a picture or some words");
    for (width, height, pixel) in [(1, 1, [0; 4]), (1, 300, [255; 4]), (300, 2, [9, 9, 9, 255])] {
        RgbaImage::from_pixel(width, height, Rgba(pixel)).save(folder.path("odd.png")).unwrap();
        for preset in ["dissolve", "reveal", "assemble", "living", "shatter", "wallpaper"] {
            for size in ["1x1", "31x17"] {
                folder
                    .run(&format!("render odd.png --preset {preset} --resolution {size} --frames 2 -o a.gif"))
                    .ok();
            }
        }
    }
}
