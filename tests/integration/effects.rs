//! `vivarium render` with a camera, fades, glow, a caption, transparency, and a moving picture.

use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, Rgba, RgbaImage};
use serde_json::json;
use vivarium::internal::{
    ExportSettings, ExportTarget, Glow, Limits, Progress, Scene, SceneOptions, Source, estimate_bytes, export,
};

use crate::TestFolder;
use crate::render::{SOUP, drawn, generations, render_frames};

/// The mean difference of two frames' channels.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

fn largest_difference(a: &RgbaImage, b: &RgbaImage) -> u8 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// The white in a frame of the mono theme, in pixels, and where its middle is.
fn light(frame: &RgbaImage) -> (f64, [f64; 2]) {
    let moment = |weight: &dyn Fn(u32, u32) -> f64| -> f64 {
        frame.enumerate_pixels().map(|(x, y, pixel)| weight(x, y) * f64::from(pixel[0]) / 255.0).sum()
    };
    let total = moment(&|_, _| 1.0);
    (total, [moment(&|x, _| f64::from(x) + 0.5) / total, moment(&|_, y| f64::from(y) + 0.5) / total])
}

fn border_is_dark(frame: &RgbaImage) -> bool {
    let (width, height) = frame.dimensions();
    frame
        .enumerate_pixels()
        .all(|(x, y, pixel)| pixel[0] == 0 || x > 0 && y > 0 && x < width - 1 && y < height - 1)
}

fn still(folder: &TestFolder, words: &str) -> RgbaImage {
    folder.run(&format!("render {words} -o still.png")).ok();
    image::load_from_memory(&folder.read("still.png")).unwrap().into_rgba8()
}

#[test]
fn a_duration_is_the_whole_length() {
    let folder = TestFolder::new();
    for words in [
        "",
        "--hold 0.5 --ease 1",
        "--play bounce --hold 0.3",
        "--speed 4 --fade --play reverse",
        "--play seamless",
    ] {
        let report =
            folder.json(&format!("render {SOUP} --cell-size 1 --duration 2.5 --fps 10 {words} -o a.gif"));
        assert_eq!(report["frames"], 25, "{words}");
    }
    assert_eq!(folder.json("render glider --play loop --duration 1 -o a.gif")["frames"], 32);
    folder
        .run("render soup --duration 1 --hold 2 -o a.gif")
        .fails(1, "before it leaves the first generation");
    folder.run("render soup --duration 1 --frames 2 -o a.gif").fails(2, "cannot be used with");
    folder.run("render soup --duration 0 -o a.gif").fails(1, "--duration 0");
}

#[test]
fn an_aspect_is_filled_to_its_edges() {
    let folder = TestFolder::new();
    for (aspect, size) in [("9:16", [1080, 1920]), ("1:1", [1080, 1080]), ("16:9", [1920, 1080])] {
        let report = folder.json(&format!("render glider --theme mono --aspect {aspect} -o a.png"));
        assert_eq!(report["resolution"], json!(size));
    }
    RgbaImage::from_pixel(50, 20, Rgba([255; 4])).save(folder.path("white.png")).unwrap();
    for source in
        ["soup --density 100%", "soup --density 100% --size 37x22", "white.png", "white.png --size 31x31"]
    {
        let frame = still(&folder, &format!("{source} --theme mono --aspect 9:16 --resolution 90x160"));
        assert!(frame == RgbaImage::from_pixel(90, 160, Rgba([255; 4])), "{source}");
    }
}

#[test]
fn a_slow_run_shows_each_generation_and_fades_evenly_to_the_next() {
    let folder = TestFolder::new();
    let truth = Vec::from_iter(generations(&folder, 12).iter().map(|cells| drawn(cells)));
    let words = format!("{SOUP} --theme paper --cell-size 3x2 --start 2 --frames 32 --fps 40 --speed 10");
    let stepped = render_frames(&folder, &words, "a.apng");
    let faded = render_frames(&folder, &format!("{words} --fade"), "a.apng");
    assert_eq!((stepped.len(), faded.len()), (32, 32));
    for frame in 0..32 {
        let [before, after] = [&truth[2 + frame / 4], &truth[3 + frame / 4]];
        assert!(stepped[frame] == *before, "{frame}");
        let share = (frame % 4) as f32 / 4.0;
        let mixed = before
            .iter()
            .zip(after.iter())
            .map(|(&a, &b)| (f32::from(a) * (1.0 - share) + f32::from(b) * share).round() as u8);
        let mixed = RgbaImage::from_raw(before.width(), before.height(), mixed.collect()).unwrap();
        assert!(largest_difference(&faded[frame], &mixed) <= 1, "{frame}");
    }
}

#[test]
fn a_camera_eases_between_pixels() {
    let folder = TestFolder::new();
    folder.write("block.rle", "#CXRLE Pos=-1,-1\nx = 2, y = 2\n2o$2o!");
    let words = "block.rle --theme mono --resolution 40x40 --view 10x10 --view-to 10x10@2,0 --frames 41";
    let lights = Vec::from_iter(render_frames(&folder, words, "a.apng").iter().map(light));
    for (frame, &(area, [x, y])) in lights.iter().enumerate() {
        let time = frame as f64 / 40.0;
        let expected = 20.0 - 8.0 * time * time * (3.0 - 2.0 * time);
        assert!(
            (area - 64.0).abs() < 0.2 && (x - expected).abs() < 0.03 && (y - 20.0).abs() < 1e-6,
            "{frame}: {area} {x}"
        );
    }
}

#[test]
fn a_camera_follows_a_ship_and_fits_a_growing_pattern() {
    let folder = TestFolder::new();
    for ship in ["glider", "lwss"] {
        let frames = render_frames(
            &folder,
            &format!("{ship} --theme mono --resolution 64x48 --camera follow --frames 200"),
            "a.apng",
        );
        for (_, [x, y]) in frames.iter().map(light) {
            assert!((x - 32.0).abs() < 7.0 && (y - 24.0).abs() < 7.0, "{ship}: {x} {y}");
        }
    }
    let frames = render_frames(
        &folder,
        "r-pentomino --theme mono --resolution 240x240 --camera fit --frames 90 --fps 6 --step 4",
        "a.apng",
    );
    let cell_area = |frame: usize| {
        let population =
            folder.json(&format!("run r-pentomino -g {}", 4 * frame))["population"].as_f64().unwrap();
        light(&frames[frame]).0 / population
    };
    assert!(frames.iter().all(border_is_dark));
    assert!(cell_area(0) > 4.0 * cell_area(89), "{} {}", cell_area(0), cell_area(89));
}

#[test]
fn cameras_cope_with_nothing_and_with_the_ends_of_the_plane() {
    let folder = TestFolder::new();
    folder.write("edge.rle", format!("#CXRLE Pos={},{}\nx = 2, y = 2\n2o$2o!", i64::MAX - 2, i64::MIN + 1));
    let sources = [
        "@empty.rle",
        "@far-apart.rle",
        "edge.rle",
        "glider --step 2^50",
        "soup --size 9x9 --rule B2/S34H",
        "soup --size 1x1",
    ];
    let moves =
        ["--camera follow", "--camera fit", "--camera changes", "--view-to 3x900@5,5", "--aspect 1:1"];
    for source in sources {
        for camera in moves {
            folder
                .run(&format!(
                    "render {source} {camera} --resolution 24x24 --glow 100 --caption --frames 3 -o a.apng"
                ))
                .ok();
        }
    }
}

#[test]
fn glow_adds_light_around_cells_and_a_caption_stays_in_its_corner() {
    let folder = TestFolder::new();
    let words = "block --view 60x60 --cell-size 4";
    let plain = still(&folder, words);
    let glowing = still(&folder, &format!("{words} --glow 200%"));
    assert!(plain.iter().zip(glowing.iter()).all(|(plain, glowing)| glowing.saturating_add(12) >= *plain));
    let gain = |x: u32| glowing.get_pixel(x, 120)[1] - plain.get_pixel(x, 120)[1];
    assert!(gain(110) > gain(100) && gain(100) > 0 && gain(0) == 0, "{} {}", gain(110), gain(100));

    let [first, later] =
        [0, 1000].map(|start| still(&folder, &format!("{words} --theme mono --caption --start {start}")));
    let changed =
        Vec::from_iter(first.enumerate_pixels().filter(|&(x, y, pixel)| later.get_pixel(x, y) != pixel));
    assert!(changed.len() > 30 && changed.iter().all(|&(x, y, _)| x < 120 && y > 200));
}

#[test]
fn a_transparent_frame_over_its_background_is_the_opaque_frame() {
    let folder = TestFolder::new();
    for (theme, background) in [("aurora", [0x0B, 0x0E, 0x14]), ("ink", [0xF7, 0xF1, 0xE3]), ("mono", [0; 3])]
    {
        let words = format!("r-pentomino --theme {theme} --start 12 --cell-size 20 --speed 10 --frames 2");
        let opaque = render_frames(&folder, &words, "f/%03d.png");
        for name in ["f/%03d.png", "a.apng"] {
            let mut frame = render_frames(&folder, &format!("{words} --transparent"), name).remove(1);
            assert_eq!(frame.get_pixel(0, 0)[3], 0);
            for Rgba(pixel) in frame.pixels_mut() {
                let alpha = f32::from(pixel[3]) / 255.0;
                let over = |channel: usize| {
                    (f32::from(pixel[channel]) * alpha + background[channel] as f32 * (1.0 - alpha)).round()
                        as u8
                };
                *pixel = [over(0), over(1), over(2), 255];
            }
            assert!(largest_difference(&frame, &opaque[1]) <= 4, "{theme} {name}");
        }
    }
}

#[test]
fn resvg_draws_an_svg_as_we_draw_the_png() {
    let folder = TestFolder::new();
    for words in
        ["--theme paper", "--start 9", "--start 9 --transparent --theme mono", "--rule B2/S34H --theme mono"]
    {
        let words = format!("{SOUP} --cell-size 20 {words}");
        folder.run(&format!("render {words} -o a.svg")).ok();
        let png = still(&folder, &words);
        let tree =
            resvg::usvg::Tree::from_data(&folder.read("a.svg"), &Default::default(), &Default::default())
                .unwrap();
        let mut pixels =
            resvg::tiny_skia::Pixmap::new(tree.size().width() as u32, tree.size().height() as u32).unwrap();
        resvg::render(&tree, Default::default(), &mut pixels.as_mut());
        let svg = RgbaImage::from_raw(pixels.width(), pixels.height(), pixels.take()).unwrap();
        assert!(difference(&svg, &png) < 1.0, "{words}: {}", difference(&svg, &png));
    }
}

#[test]
fn a_gun_loops_exactly_and_a_soup_without_a_seam() {
    let folder = TestFolder::new();
    let gun = render_frames(
        &folder,
        "gosper-glider-gun --play seamless --frames 60 --cell-size 2 --glow 100",
        "a.apng",
    );
    assert!(gun[..30] == gun[30..] && gun[0] != gun[15]);
    let ship = render_frames(
        &folder,
        "glider --play loop --speed 2 --fps 10 --duration 4 --fade --cell-size 8",
        "a.apng",
    );
    assert!(
        (0..20).all(|frame| largest_difference(&ship[frame], &ship[frame + 20]) <= 1) && ship[0] != ship[10]
    );

    let soup = render_frames(
        &folder,
        "soup --seed 1 --size 60x40 --density 35% --cell-size 1 --play seamless --frames 90 --speed 6 --fade",
        "a.apng",
    );
    let steps = Vec::from_iter((0..90).map(|frame| difference(&soup[frame], &soup[(frame + 1) % 90])));
    let mean = steps.iter().sum::<f64>() / 90.0;
    assert!(mean > 1.0 && steps.iter().all(|step| (0.4 * mean..2.0 * mean).contains(step)), "{steps:?}");
}

#[test]
fn an_mp4_is_at_least_48_pixels_each_way() {
    let folder = TestFolder::new();
    assert_eq!(folder.json("render glider --play loop -o a.mp4")["resolution"], json!([48, 48]));
    assert_eq!(
        folder.json("render glider --resolution 99x9 --frames 2 --glow 50 -o a.mp4")["resolution"],
        json!([100, 48])
    );
}

#[test]
fn each_frame_of_an_animation_reaches_the_video() {
    let folder = TestFolder::new();
    let square_at = |left: u32| {
        let pixel = |x, y| {
            if (left..left + 12).contains(&x) && (10..22).contains(&y) {
                Rgba([255; 4])
            } else {
                Rgba([0, 0, 0, 255])
            }
        };
        Frame::from_parts(RgbaImage::from_fn(96, 32, pixel), 0, 0, Delay::from_numer_denom_ms(100, 1))
    };
    let mut file = Vec::new();
    GifEncoder::new(&mut file).encode_frames((0..8).map(|frame| square_at(4 + 10 * frame))).unwrap();
    folder.write("square.gif", file);
    let words = "square.gif --theme mono --cell-size 1 --fps 10 --frames 8";
    let has_square = |frame: &RgbaImage, left: u32| {
        (0..144).all(|at| frame.get_pixel(left + at % 12, 10 + at / 12)[0] == 255)
    };
    let fed = render_frames(&folder, words, "a.apng");
    assert!((0..8).all(|frame| has_square(&fed[frame], 4 + 10 * frame as u32)));
    assert!(light(&fed[7]).0 > 144.0 + 20.0, "the square leaves no trail");
    assert!(!has_square(&render_frames(&folder, &format!("{words} --first-frame"), "a.apng")[7], 74));
}

#[test]
fn an_estimate_is_near_the_size_of_the_file() {
    let folder = TestFolder::new();
    let progress = &Progress::default();
    let options = SceneOptions {
        seed: Some(1),
        size: "48x32".parse().ok(),
        density: "35%".parse().unwrap(),
        ..Default::default()
    };
    let universe = || Scene::new(Source::Soup, &options, Limits::default(), progress).unwrap().universe;
    let plain = ExportSettings { snapshots: 60, hold: 1.0, ..ExportSettings::default() };
    let smooth =
        ExportSettings { speed: Some(8.0), fade: true, glow: Glow::from_percent(100), ..plain.clone() };
    for (settings, name) in
        [(&plain, "a.gif"), (&plain, "a.mp4"), (&plain, "%d.png"), (&smooth, "a.apng"), (&smooth, "a.mp4")]
    {
        let target = ExportTarget::new(&folder.path(name)).unwrap();
        let estimate = estimate_bytes(universe(), settings, &target, progress).unwrap();
        let ratio = estimate as f64 / export(universe(), settings, &target, progress).unwrap().bytes as f64;
        assert!((0.7..1.4).contains(&ratio), "{name}: {ratio}");
    }
}
