//! Recognises camera raw files, which are TIFFs whose first picture is mostly a thumbnail.

use tiff::tags::Tag;

use super::directory::Directory;

const DNG_VERSION: Tag = Tag::Unknown(50_706);
/// The photometric interpretations of a sensor's data: a colour filter array, and linear raw.
const SENSOR_INTERPRETATIONS: [u32; 2] = [32_803, 34_892];
/// Sony's, Nikon's and Pentax's own.
const SENSOR_COMPRESSIONS: [u32; 3] = [32_767, 34_713, 65_535];
const MAX_SUB_DIRECTORIES: usize = 16;
const EXTENSIONS_BY_MAKE: [(&str, &str); 5] =
    [("NIKON", "NEF"), ("SONY", "ARW"), ("PENTAX", "PEF"), ("RICOH", "PEF"), ("SAMSUNG", "SRW")];

/// The name of the file's raw format, if it has one.
pub fn detect(tags: Directory) -> Option<&'static str> {
    if tags.contains(DNG_VERSION) {
        return Some("DNG");
    }
    if tags.file.get(8..12) == Some(b"CR\x02\0") {
        return Some("CR2");
    }
    // The make alone would not do: cameras and scanners write ordinary TIFFs too.
    let offsets = tags.numbers(Tag::SubIfd).take(MAX_SUB_DIRECTORIES);
    if !offsets.filter_map(|offset| tags.at_offset(offset)).chain([tags]).any(holds_sensor_data) {
        return None;
    }
    let make = tags.bytes(Tag::Make).unwrap_or_default().to_ascii_uppercase();
    let known = EXTENSIONS_BY_MAKE.iter().find(|(name, _)| make.starts_with(name.as_bytes()));
    Some(known.map_or("TIFF/EP", |(_, extension)| extension))
}

fn holds_sensor_data(tags: Directory) -> bool {
    let is_among = |tag, values: &[u32]| tags.number(tag).is_some_and(|value| values.contains(&value));
    is_among(Tag::PhotometricInterpretation, &SENSOR_INTERPRETATIONS)
        || is_among(Tag::Compression, &SENSOR_COMPRESSIONS)
}
