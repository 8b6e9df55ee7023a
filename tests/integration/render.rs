//! `vivarium render`: every format is decoded again, and compared with a stepper that is written out here.

use std::io::Cursor;
use std::process::{Command, Stdio};

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, Frame, Rgba, RgbaImage};

use crate::{Process, TestFolder};

pub const SOUP: &str = "soup --seed 5 --size 37x22 --density 35%";
const WIDTH: usize = 37;
const HEIGHT: usize = 22;

/// The states of the first generations of the soup, on its torus.
pub fn generations(folder: &TestFolder, count: usize) -> Vec<Vec<u8>> {
    folder.run(&format!("run {SOUP} -o start.npy")).ok();
    let step = |cells: &Vec<u8>| {
        let next = |at: usize| {
            let near = |by: usize| {
                cells[(at / WIDTH + HEIGHT + by / 3 - 1) % HEIGHT * WIDTH + (at + WIDTH + by % 3 - 1) % WIDTH]
            };
            let nine: u8 = (0..9).map(near).sum();
            u8::from(nine == 3 || nine == 4 && cells[at] == 1)
        };
        Some((0..cells.len()).map(next).collect())
    };
    std::iter::successors(Some(folder.read("start.npy")[128..].to_vec()), step).take(count).collect()
}

/// In the paper theme, with cells of 3 x 2.
pub fn drawn(cells: &[u8]) -> RgbaImage {
    RgbaImage::from_fn(3 * WIDTH as u32, 2 * HEIGHT as u32, |x, y| {
        match cells[y as usize / 2 * WIDTH + x as usize / 3] {
            0 => Rgba([0xCF, 0xDF, 0xFF, 255]),
            _ => Rgba([0, 0, 0, 255]),
        }
    })
}

pub fn series(folder: &TestFolder, name: &str) -> Vec<Vec<u8>> {
    (0..)
        .map_while(|number| std::fs::read(folder.path(&name.replace("%03d", &format!("{number:03}")))).ok())
        .collect()
}

pub fn animation(folder: &TestFolder, name: &str) -> Vec<Frame> {
    let file = Cursor::new(folder.read(name));
    let frames = if name.ends_with("gif") {
        GifDecoder::new(file).unwrap().into_frames()
    } else {
        PngDecoder::new(file).unwrap().apng().unwrap().into_frames()
    };
    frames.collect_frames().unwrap()
}

/// Renders, and decodes what was written.
pub fn render_frames(folder: &TestFolder, words: &str, name: &str) -> Vec<RgbaImage> {
    let _ = std::fs::remove_dir_all(folder.path("f"));
    folder.run(&format!("render {words} -o {name}")).ok();
    if name.contains('%') {
        series(folder, name).iter().map(|file| image::load_from_memory(file).unwrap().into_rgba8()).collect()
    } else {
        animation(folder, name).into_iter().map(Frame::into_buffer).collect()
    }
}

#[test]
fn every_order_in_every_exact_format() {
    let folder = TestFolder::new();
    let truth = generations(&folder, 60);
    let orders: [(&str, Vec<usize>); 4] = [
        ("--frames 20 --start 1 --step 3", (1..60).step_by(3).collect()),
        ("--frames 19 --play reverse --hold 0.1", (0..19).rev().chain([0; 3]).collect()),
        ("--frames 17 --play bounce --threads 1", (0..17).chain((1..16).rev()).collect()),
        ("--frames 6 --fps 8 --ease 1", vec![0, 0, 0, 0, 1, 1, 2, 3, 4, 5]),
    ];
    for (words, order) in orders {
        let words = format!("{SOUP} --theme paper --cell-size 3x2 {words}");
        for name in ["f/%03d.png", "a.gif", "a.apng"] {
            assert!(
                render_frames(&folder, &words, name)
                    == Vec::from_iter(order.iter().map(|&at| drawn(&truth[at]))),
                "{words} -o {name}"
            );
        }
        for (name, header) in [("f/%03d.raw", &[][..]), ("f/%03d.npy", &folder.read("start.npy")[..128])] {
            folder.run(&format!("render {words} -o {name}")).ok();
            assert!(
                series(&folder, name)
                    == Vec::from_iter(order.iter().map(|&at| [header, &truth[at]].concat())),
                "{words} -o {name}"
            );
        }
    }
}

#[test]
fn round_cells_with_trails_are_exact_in_a_gif_too() {
    let folder = TestFolder::new();
    let truth = generations(&folder, 45);
    for size in ["--cell-size 9", "--resolution 200x131", "--resolution 20x20"] {
        let words = format!("{SOUP} --frames 45 {size} --play reverse");
        let frames = render_frames(&folder, &words, "f/%03d.png");
        assert!(
            frames == render_frames(&folder, &words, "a.gif")
                && frames == render_frames(&folder, &words, "a.apng"),
            "{size}"
        );
        for (frame, cells) in frames.iter().rev().zip(&truth).filter(|_| size == "--cell-size 9") {
            let is_lit = |at: usize| {
                u8::from(frame[((at % WIDTH * 9 + 4) as u32, (at / WIDTH * 9 + 4) as u32)][1] > 128)
            };
            assert_eq!(&Vec::from_iter((0..cells.len()).map(is_lit)), cells);
        }
    }
    // One frame has the same trails as it would have in a video.
    folder.run(&format!("render {SOUP} --start 44 -o one.png")).ok();
    let last = render_frames(&folder, &format!("{SOUP} --frames 45"), "a.gif").pop().unwrap();
    let one = image::load_from_memory(&folder.read("one.png")).unwrap().into_rgba8();
    assert!(one == last);
}

#[test]
fn an_exported_png_reopens_as_its_scene_unless_it_is_taken_for_a_picture() {
    let folder = TestFolder::new();
    folder.run(&format!("render {SOUP} --rule 345/2/4 --boundary klein --start 40 -o still.png")).ok();
    let scene = folder.run(&format!("run {SOUP} --rule 345/2/4 --boundary klein -g 40 -o -")).ok().out;
    assert_eq!(folder.run("run still.png -o -").ok().out, scene);
    for option in ["--method threshold", "--threshold 128", "--fit contain"] {
        assert_eq!(
            folder.json(&format!("run still.png {option}"))["size"],
            serde_json::json!([4 * WIDTH, 4 * HEIGHT])
        );
    }
}

#[test]
fn a_gif_keeps_its_rate_on_average_and_says_when_it_cannot() {
    let folder = TestFolder::new();
    for (fps, name, seconds, warns) in
        [(30, "a.gif", 2.0, false), (60, "a.gif", 1.2, true), (60, "a.apng", 1.0, false)]
    {
        let output = folder.run(&format!("render {SOUP} --frames 60 --fps {fps} -o {name}")).ok();
        let delays =
            animation(&folder, name).into_iter().map(|frame| std::time::Duration::from(frame.delay()));
        assert!(
            (delays.sum::<std::time::Duration>().as_secs_f64() - seconds).abs() < 0.005,
            "{name} at {fps}"
        );
        assert_eq!(output.err.contains("50 frames a second"), warns);
    }
}

#[test]
fn cells_take_the_colour_under_them() {
    let folder = TestFolder::new();
    let colour = |x: u32| if x < 16 { [250, 200, 40, 255] } else { [90, 200, 250, 255] };
    RgbaImage::from_fn(32, 32, |x, _| Rgba(colour(x))).save(folder.path("halves.png")).unwrap();
    let words = "halves.png --method grain --seed 1 --theme mono --cell-size 1 --frames 5";
    let plain = render_frames(&folder, words, "a.apng");
    for (name, slack) in [("f/%03d.png", 0), ("a.apng", 0), ("a.gif", 6)] {
        let tinted = render_frames(&folder, &format!("{words} --picture-colors"), name);
        for ((x, _, pixel), cell) in
            tinted.iter().flat_map(RgbaImage::enumerate_pixels).zip(plain.iter().flat_map(RgbaImage::pixels))
        {
            let wanted = if cell[0] == 0 { cell.0 } else { colour(x) };
            assert!(
                (0..4).all(|at| pixel[at].abs_diff(wanted[at]) <= slack),
                "{name}: {pixel:?} for {wanted:?}"
            );
        }
    }
}

#[test]
fn on_the_plane_the_view_holds_the_run_and_a_loop_follows_its_ship() {
    let folder = TestFolder::new();
    folder.write("glider", "bo$2bo$3o!");
    let run = folder.json("render glider --frames 41 -o f/%03d.raw");
    assert_eq!(run["resolution"], serde_json::json!([13, 13]));
    let frames = series(&folder, "f/%03d.raw");
    assert!(frames.iter().all(|frame| frame.iter().sum::<u8>() == 5) && frames[0][..29] == frames[40][140..]);

    for (step, frames) in [(1, 4), (2, 2), (3, 4), (400, 1)] {
        let report = folder.json(&format!("render glider --play loop --step {step} -o a.gif"));
        assert!(
            report["frames"] == frames && report["resolution"][0].as_u64() < Some(48),
            "{step}: {report}"
        );
    }
    // Trails and all, the loop goes on as it began.
    let lap = render_frames(&folder, "glider --play loop", "a.gif");
    assert!(
        lap == render_frames(&folder, "glider --play loop --start 4", "a.gif")
            && lap[0].pixels().any(|pixel| pixel[2] > 2 * pixel[1])
    );
    folder.write("tee", "3o$bo!");
    folder.run("render tee --play loop -o a.gif").fails(1, "--start 9");
    folder.run("render soup --size 8x8 --seed 1 --density 50% --rule B2/S --boundary infinite --play loop -o a.gif").fails(1, "no loop");
}

#[test]
fn an_mp4_has_even_sides_its_index_in_front_and_the_cells() {
    let folder = TestFolder::new();
    let truth = generations(&folder, 60);
    let report =
        folder.json(&format!("render {SOUP} --theme mono --cell-size 3 --frames 60 --play reverse -o a.mp4"));
    assert_eq!(report["resolution"], serde_json::json!([112, 66]));
    let file = folder.read("a.mp4");
    let after = |name: &[u8]| file.windows(4).position(|four| four == name).unwrap() + 4;
    assert!(after(b"moov") < after(b"mdat"));
    let frames = crate::mp4::decode(&file);
    assert_eq!(frames.len(), 60);
    for (frame, cells) in frames.iter().rev().zip(&truth) {
        assert!(
            (0..66)
                .all(|y| (0..111)
                    .all(|x| u8::from(frame.y[y * 112 + x] > 128) == cells[y / 3 * WIDTH + x / 3]))
        );
    }
}

#[test]
#[ignore = "needs ffmpeg; .ci/run installs it"]
fn an_mp4_through_ffmpeg() {
    let folder = TestFolder::new();
    let truth = generations(&folder, 150);
    let tool = |words: &str| {
        let mut words = words.split(' ');
        let mut command = Command::new(words.next().unwrap());
        let stdout = std::fs::File::create(folder.path("stdout")).unwrap();
        command.args(["-v", "warning"]).args(words).current_dir(folder.path(""));
        command.stdin(Stdio::null()).stdout(stdout).stderr(Stdio::piped());
        assert_eq!(Process::spawn(&mut command).finish().ok().err, "");
        folder.read("stdout")
    };
    for (play, order) in
        [("forward", Vec::from_iter(0..150)), ("bounce", (0..150).chain((1..149).rev()).collect())]
    {
        folder
            .run(&format!(
                "render {SOUP} --theme paper --cell-size 3x2 --frames 150 --fps 60 --play {play} -o a.mp4"
            ))
            .ok();
        let facts = tool(
            "ffprobe -show_entries stream=codec_name,width,height,pix_fmt,avg_frame_rate -of csv=p=0 a.mp4",
        );
        // The cells are 44 pixels high, with two rows of background above and below.
        assert_eq!(facts, b"h264,112,48,yuv420p,60/1\n");
        let pixels = tool("ffmpeg -i a.mp4 -f rawvideo -pix_fmt rgb24 -");
        assert_eq!(pixels.len(), order.len() * 112 * 48 * 3);
        for (frame, at) in pixels.chunks(112 * 48 * 3).zip(order) {
            let error = |(x, y, colour): (u32, u32, &Rgba<u8>)| {
                usize::from(frame[((y + 2) * 112 + x) as usize * 3 + 1].abs_diff(colour[1]))
            };
            let errors = Vec::from_iter(drawn(&truth[at]).enumerate_pixels().map(error));
            let worst = *errors.iter().max().unwrap();
            let mean = errors.iter().sum::<usize>() / errors.len();
            // Three pixels from the edge of a block, H.264's deblocking mixes in a quarter of the next cell.
            assert!(worst < 0xDF / 3 && mean < 5, "{play}, generation {at}: worst {worst}, mean {mean}");
        }
    }
}

#[test]
fn what_cannot_be_done_is_refused_and_leaves_what_was_there() {
    let folder = TestFolder::new();
    ["old.gif", "old.mp4", "old-0.png", "file"].iter().for_each(|name| folder.write(name, "precious"));
    std::fs::create_dir(folder.path("old-2.png")).unwrap();
    let refusals = [
        ("-o old.avi", ".mp4, .gif"),
        ("-o file/a.gif", "file/a.gif cannot be written"),
        ("-o file/%d.png", "cannot be written"),
        ("-o old-%d.png", "old-2.png: it is a folder"),
        ("-o old.gif --cell-size 300", "96,000 x 54,000 pixels is too large for GIF"),
        ("-o old.mp4 --cell-size 30", "too large for MP4"),
        ("-o old.mp4 --cell-size 10 --memory 10M", "--memory"),
        ("-o old.gif --frames 1e9", "limit is 1,000,000"),
        ("-o old.gif --frames 0", "--frames 0"),
        ("-o old.gif --step 0", "--step 0"),
        ("-o old.gif --step 2^127", "last generation"),
        ("-o old.gif --fps nan", "--fps nan"),
        ("-o old.gif --hold -1", "--hold -1"),
        ("-o old.gif --live-color reddish", "--live-color reddish"),
    ];
    for (words, cause) in refusals {
        folder.run(&format!("render soup --seed 1 {words}")).fails(1, cause);
    }
    folder
        .run("render soup --size 30000x30000 --density 0 --memory 8G --frames 1e6 -o old-%d.raw")
        .fails(1, "the disk has room for");
    assert!(["old.gif", "old.mp4", "old-0.png"].iter().all(|name| folder.read(name) == b"precious"));
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 5);
}

#[test]
fn the_readmes_series_is_black_on_pale_blue() {
    let folder = TestFolder::new();
    let words = "soup --size 320x180 --density 50% --boundary dead --theme paper --start 1 --frames 20";
    let frames = render_frames(&folder, words, "life-%03d.png");
    assert!(frames.len() == 20 && frames.iter().all(|frame| frame.dimensions() == (1280, 720)));
    let is_right = |(x, y, pixel): (u32, u32, &Rgba<u8>)| {
        [[0, 0, 0, 255], [0xCF, 0xDF, 0xFF, 255]].contains(&pixel.0) && *pixel == frames[19][(x & !3, y & !3)]
    };
    assert!(frames[19].enumerate_pixels().all(is_right));
    assert!(
        folder
            .run("render soup --frames 3 -o life-%03d.png")
            .ok()
            .err
            .contains("life-003.png and any after it")
    );
}
