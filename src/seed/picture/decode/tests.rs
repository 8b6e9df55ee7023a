//! Each file in `tests/cases/pictures` has its pixels in `expected/`, as ImageMagick with Little CMS, libtiff or
//! Pillow gives them. A file whose profile is broken, or whose EXIF they pass over, has those it was made from.

use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use rand::RngExt;

use super::*;
use crate::life::reference::seeded_rng;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/pictures")
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(name)).unwrap()
}

fn case_names() -> Vec<String> {
    let paths = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.is_file());
    let mut names = Vec::from_iter(files.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()));
    names.sort();
    assert!(names.len() > 30);
    names
}

fn decode(file: impl AsRef<[u8]>) -> Result<Picture, PictureError> {
    Picture::decode(file.as_ref(), Limits { memory: 256 << 20, ..Limits::default() })
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, cause: &str) {
    assert!(Picture::has_signature(file.as_ref()), "{cause}");
    let message = decode(file).map(drop).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn largest_difference(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn colours_and_greys_are_those_that_other_programs_give() {
    let mut failures = Vec::new();
    for name in case_names() {
        let expected = image::load_from_memory(&case(&format!("expected/{name}.png"))).unwrap();
        let expected = Picture::from_image(expected);
        let picture = decode(case(&name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(picture.size(), expected.size(), "{name}");
        // JPEG's decoders round differently, and a profile's curves magnify that in the shadows.
        let tolerance = if name.contains("jp") { 6 } else { 2 };
        let colours = largest_difference(picture.colours(), expected.colours());
        let greys = largest_difference(&picture.pixels, &expected.pixels);
        if colours > tolerance || greys > 2 {
            failures.push(format!("{name}: colours differ by {colours}, greys by {greys}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn an_srgb_profile_changes_nothing() {
    let stored = image::load_from_memory(&case("srgb.png")).unwrap().into_rgba8();
    assert_eq!(decode(case("srgb.png")).unwrap().colours(), &stored);
}

#[test]
fn a_damaged_file_is_refused_or_opens_and_a_cut_one_is_never_half_shown() {
    let rng = &mut seeded_rng(1);
    for name in case_names() {
        let file = case(&name);
        for _ in 0..10 {
            let mut damaged = file.clone();
            for _ in 0..rng.random_range(1..4) {
                damaged[rng.random_range(0..file.len())] = rng.random::<u8>() >> rng.random_range(0..8);
            }
            if let Err(error) = Picture::decode(&damaged, Limits { memory: 4 << 20, ..Limits::default() }) {
                assert!(!error.to_string().is_empty());
            }
        }
        let whole = decode(&file).unwrap();
        for length in [3, 9, 30, file.len() / 4, file.len() / 2] {
            if let Ok(cut) = decode(&file[..length]) {
                assert_eq!(cut.pixels, whole.pixels, "{name} at {length}");
            }
        }
    }
}

#[test]
fn a_jpeg_may_lack_its_end_marker_but_no_pixel() {
    let file = include_bytes!("../../../../tests/cases/no-end-marker.jpg");
    let whole = decode([&file[..], &[0xFF, 0xD9]].concat()).unwrap();
    assert_eq!(decode(file).unwrap().pixels, whole.pixels);
    for length in 3..file.len() {
        assert!(decode(&file[..length]).is_err(), "{length}");
    }
}

#[test]
fn netpbm_opens_as_text_and_as_bytes() {
    let files: [&[u8]; 5] = [
        b"P1\n# 1 is black\n2 1\n1 0\n",
        b"P2 2 1 15 0 15",
        b"P4\n2 1\n\x80",
        b"P6\n2 1\n255\n\0\0\0\xFF\xFF\xFF",
        b"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nTUPLTYPE GRAYSCALE\nENDHDR\n\0\xFF",
    ];
    for file in files {
        assert_eq!(decode(file).unwrap().pixels.as_raw(), &[0, 255, 255, 255], "{file:?}");
    }
    assert_refused(b"P5 100000 100000 255 ", "400 megapixels");
}

/// A little-endian TIFF whose directories, of one number a tag, lie at the offsets 100, 200 and so on.
fn tiff_with(directories: &[&[(u16, u32)]]) -> Vec<u8> {
    let mut file = b"II*\0\x64\0\0\0".to_vec();
    for (index, tags) in directories.iter().enumerate() {
        file.resize(100 * (index + 1), 0);
        file.extend((tags.len() as u16).to_le_bytes());
        for (tag, value) in *tags {
            file.extend([&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
        }
        file.extend([0; 4]);
    }
    file
}

/// The tags of a grey picture of 2 x 2 pixels.
const THUMBNAIL: [(u16, u32); 6] = [(256, 2), (257, 2), (258, 8), (262, 1), (273, 20), (279, 4)];

fn thumbnail_with(tag: u16, value: u32) -> Vec<(u16, u32)> {
    [&THUMBNAIL[..], &[(tag, value)]].concat()
}

#[test]
fn a_raw_file_is_refused_by_name_and_not_opened_as_its_thumbnail() {
    assert_eq!(decode(tiff_with(&[&THUMBNAIL])).unwrap().size(), Size::clamped(2, 2));
    assert_refused(tiff_with(&[&thumbnail_with(50_706, 0x0401)]), "raw file (DNG)");
    let mut canon = tiff_with(&[&THUMBNAIL]);
    canon[8..12].copy_from_slice(b"CR\x02\0");
    assert_refused(canon, "raw file (CR2)");

    for (make, name) in [("NIKON CORPORATION", "(NEF)"), ("SONY ", "(ARW)"), ("Other", "raw file")] {
        let from_camera = |photometric: u32| {
            let first = [&[(271, 40)], &thumbnail_with(330, 200)[..]].concat();
            let mut file = tiff_with(&[&first, &[(262, photometric)]]);
            // The first entry becomes text, at the offset 40.
            file[104..107].copy_from_slice(&[2, 0, make.len() as u8]);
            file[40..40 + make.len()].copy_from_slice(make.as_bytes());
            file
        };
        assert_refused(from_camera(32_803), name);
        assert!(decode(from_camera(2)).is_ok());
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    for (tag, value, cause) in [
        (259, 50_000, "TIFF with Zstandard compression"),
        (259, 6, "old-style JPEG"),
        (262, 8, "Lab colours"),
        (258, 12, "12 bits a sample"),
        (339, 2, "signed samples"),
        (256, 300_000_000, "400 megapixels"),
        (256, 100_000_000, "a picture of 100,000,000 x 2 pixels"),
    ] {
        assert_refused(tiff_with(&[&thumbnail_with(tag, value)]), cause);
    }
    assert_refused(b"8BPS\0\x01", "Photoshop");
    assert_refused(b"\xFF\x0A\x00", "JPEG XL");
    assert_refused(b"\0\0\0\x18ftypcrx ", "CR3");
    assert_refused(b"P5\n# grey\n2 2\n255\n", "cut short");
    assert!(!Picture::has_signature(b"P5 oscillator\nx = 3, y = 1\n3o!"));

    let mut jpeg = case("grey-profile.jpg");
    let frame = memchr::memmem::find(&jpeg, &[0xFF, 0xC0]).unwrap();
    jpeg[frame + 1] = 0xCD;
    assert_refused(jpeg, "JPEG with arithmetic coding");
}

fn svg(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 2">{content}</svg>"#)
}

const LEFT_HALF: &str = r##"<rect width="32" height="2" fill="#ff8000" fill-opacity="0.6"/>"##;

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn an_svg_is_drawn_with_its_transparency_however_it_is_saved() {
    let plain = svg(LEFT_HALF);
    let declared = format!("<?xml version=\"1.0\"?>\n<!-- {} -->\n{plain}", "Licence. ".repeat(600));
    let illustrator = format!(
        "<?xml version=\"1.0\" encoding=\"iso-8859-1\"?>\r\n<!-- Généré -->\r\n<!DOCTYPE svg [\r\n\
         <!ENTITY ns \"http://www.w3.org/2000/svg\">\r\n]>\r\n<svg xmlns=\"&ns;\" width=\"64mm\" height=\"2mm\" \
         viewBox=\"0 0 64 2\">{LEFT_HALF}</svg>"
    );
    for file in [
        plain.clone().into_bytes(),
        format!("\u{FEFF}\n<!-- <html> -->{plain}").into_bytes(),
        format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzipped(declared.as_bytes()),
        declared.into_bytes(),
        illustrator.chars().map(|letter| letter as u8).collect(),
    ] {
        let picture = decode(&file).unwrap();
        assert_eq!(picture.size(), Size::clamped(2048, 64));
        assert_eq!(picture.colours().get_pixel(1022, 30).0, [255, 128, 0, 153]);
        assert_eq!(picture.colours().get_pixel(1025, 30).0, [0; 4]);
        // The autosave keeps this, and decodes it again.
        assert_eq!(picture.file(), Some(&file[..]));
    }
}

#[test]
fn pages_and_patterns_that_hold_an_svg_are_not_pictures() {
    for before in ["<!DOCTYPE html>", "<?xml version=\"1.0\"?><html>", "<!-- saved --><div>", "#C ", "<svgs>"]
    {
        let text = format!("{before}{}\nx = 3, y = 1\n3o!", svg(LEFT_HALF));
        assert!(!Picture::has_signature(text.as_bytes()), "{before}");
        assert!(!Picture::has_signature(&gzipped(text.as_bytes())), "{before}");
    }
}

#[test]
fn text_in_a_font_that_is_missing_is_drawn_in_inter() {
    let drawn = |font: &str| {
        decode(svg(&format!(r#"<text y="1.8" font-size="2" {font}>Life</text>"#))).unwrap().colours
    };
    let inter = drawn(r#"font-family="Inter""#);
    assert!(drawn("") == inter && drawn(r#"font-family="No Such Font""#) == inter);
    let ink = |pixels: &RgbaImage| pixels.pixels().filter(|pixel| pixel[3] > 127).count();
    assert!(ink(&inter) > 500 && ink(&drawn(r#"font-weight="bold""#)) > ink(&inter));
}

#[test]
fn an_svg_shows_embedded_pictures_and_reads_no_other_file() {
    let showing = |href: &str| svg(&format!(r#"<image width="2" height="2" href="{href}"/>"#));
    let embedded =
        |mime: &str, file: &[u8]| showing(&format!("data:{mime};base64,{}", BASE64_STANDARD.encode(file)));
    let picture = decode(embedded("image/png", &case("srgb.png"))).unwrap();
    assert_eq!(picture.colours().get_pixel(32, 32)[3], 255);

    let linked = showing(folder().join("srgb.png").to_str().unwrap());
    assert_refused(&linked, "draws nothing");
    assert_refused(embedded("image/svg+xml", linked.as_bytes()), "draws nothing");

    let mut huge = case("grey-profile.jpg");
    let frame = memchr::memmem::find(&huge, &[0xFF, 0xC0]).unwrap();
    huge[frame + 5..frame + 9].fill(0x75);
    assert_refused(embedded("image/jpeg", &huge), "400 megapixels");
}

#[test]
fn an_svg_is_held_to_the_limits() {
    let nested = |depth: usize| svg(&format!("{}{LEFT_HALF}{}", "<g>".repeat(depth), "</g>".repeat(depth)));
    assert!(decode(nested(120)).is_ok());
    assert_refused(nested(50_000), "nested 128 deep");
    assert_refused(&svg(LEFT_HALF)[..90], "cut short");

    let tile = format!(
        r#"<pattern id="p" width="9000" height="9000" patternUnits="userSpaceOnUse">{LEFT_HALF}</pattern>"#
    );
    assert_refused(
        svg(&format!(r#"{tile}<rect width="9" height="2" fill="url(#p)"/>"#)),
        "a picture of 2,048 x 64",
    );

    let spaces = gzipped(&[b' '; 1 << 20]).repeat(65);
    assert_refused([gzipped(svg(LEFT_HALF).as_bytes()), spaces].concat(), "limit of 64M");
}
