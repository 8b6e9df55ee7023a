//! Tells a picture's format by its first bytes.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use image::ImageFormat;

use crate::formats::{XmlRoot, xml_root};

/// How much of a file is looked at.
pub const HEAD_BYTES: usize = 512;
/// How much of the text that those bytes unpack to is looked at.
const HEAD_TEXT_BYTES: u64 = 4096;
/// Every binary format here has a zero within this many bytes, and no text that begins like one does.
const ZERO_WITHIN_BYTES: usize = 32;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Raster(ImageFormat),
    Svg,
    /// What a camera's sensor recorded, by its usual extension. It cannot be read.
    CameraRaw(&'static str),
    /// A format that cannot be read, by its name.
    Other(&'static str),
}

/// The format of a file that begins so, if it is a picture.
pub fn detect(file: &[u8]) -> Option<Format> {
    let head = &file[..file.len().min(HEAD_BYTES)];
    let is_binary = head.iter().take(ZERO_WITHIN_BYTES).any(|&byte| byte == 0);
    match head.get(4..12) {
        Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1" | b"ftypmsf1") => {
            return Some(Format::Other("HEIC"));
        }
        Some(b"ftypavif" | b"ftypavis") => return Some(Format::Other("AVIF")),
        Some(b"JXL \r\n\x87\n") => return Some(Format::Other("JPEG XL")),
        Some(b"jP  \r\n\x87\n") => return Some(Format::Other("JPEG 2000")),
        Some(b"ftypcrx ") => return Some(Format::CameraRaw("CR3")),
        _ => {}
    }
    match head {
        [0xFF, 0x0A, ..] => Some(Format::Other("JPEG XL")),
        [0xFF, 0x4F, 0xFF, 0x51, ..] => Some(Format::Other("JPEG 2000")),
        [b'8', b'B', b'P', b'S', 0, ..] => Some(Format::Other("Photoshop")),
        [b'%', b'P', b'D', b'F', b'-', ..] => Some(Format::Other("PDF")),
        [b'I', b'I', b'U', 0, ..] => Some(Format::CameraRaw("RW2")),
        [b'I', b'I', b'R', b'O' | b'S', ..] | [b'M', b'M', b'O', b'R', ..] if is_binary => {
            Some(Format::CameraRaw("ORF"))
        }
        _ if head.starts_with(b"FUJIFILMCCD-RAW") => Some(Format::CameraRaw("RAF")),
        // BigTIFF.
        [b'I', b'I', b'+', 0, ..] | [b'M', b'M', 0, b'+', ..] => Some(Format::Raster(ImageFormat::Tiff)),
        _ => match image::guess_format(head) {
            // "BM" may begin a sentence too.
            Ok(ImageFormat::Bmp) if !is_binary => None,
            Ok(ImageFormat::Pnm) if !is_netpbm(head) => None,
            Ok(format) if format.reading_enabled() => Some(Format::Raster(format)),
            Ok(ImageFormat::OpenExr) => Some(Format::Other("OpenEXR")),
            Ok(ImageFormat::Qoi) if is_binary => Some(Format::Other("QOI")),
            _ => is_svg(head).then_some(Format::Svg),
        },
    }
}

/// Whether the mark, such as `P5`, is followed by a width and a height. Prose about an oscillator begins so too.
fn is_netpbm(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let mut words = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    let is_number = |word: Option<&str>| word.is_some_and(|word| word.parse::<u32>().is_ok());
    match words.next() {
        Some("P7") => text.contains("WIDTH"),
        Some(mark) => mark.len() == 2 && is_number(words.next()) && is_number(words.next()),
        None => false,
    }
}

/// XML whose root lies beyond the head counts too: no pattern begins with an XML declaration.
fn is_svg(head: &[u8]) -> bool {
    let mut text = Vec::new();
    // The head of a compressed file ends in an error, after the text that it holds.
    let _ = text_reader(head).take(HEAD_TEXT_BYTES).read_to_end(&mut text);
    let text = String::from_utf8_lossy(&text);
    match xml_root(&text) {
        XmlRoot::Svg => true,
        XmlRoot::NotReached => text.starts_with("<?xml"),
        XmlRoot::Other => false,
    }
}

/// An SVG's text: unpacked if it is gzipped, and without its byte-order mark, by which UTF-16 becomes UTF-8.
pub fn text_reader(file: &[u8]) -> impl Read {
    let is_gzipped = file.starts_with(&[0x1F, 0x8B]);
    let input: Box<dyn Read> = if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}
