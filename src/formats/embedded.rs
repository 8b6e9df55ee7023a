//! The scene inside an exported PNG: a pattern file, in a compressed text chunk.

use std::io::{self, Cursor};

use png::text_metadata::ITXtChunk;

use super::{is_vast, write_scene};
use crate::job::Progress;
use crate::life::{Cells, Pattern};

const KEYWORD: &str = "Vivarium scene";
/// The most text in the chunk. A larger scene is left out.
const MAX_TEXT_BYTES: usize = 64 << 20;
/// A scene of no more blocks than this stays within that, as RLE.
const MAX_RLE_BLOCKS: u128 = MAX_TEXT_BYTES as u128 / 2200;

/// The chunk for a scene, unless that is too large.
pub fn scene_chunk(pattern: &Pattern<impl Cells>, progress: &Progress) -> io::Result<Option<ITXtChunk>> {
    if !is_vast(&pattern.cells) && pattern.cells.block_count() > MAX_RLE_BLOCKS {
        return Ok(None);
    }
    let mut text = Vec::new();
    write_scene(pattern, &mut text, progress)?;
    let mut chunk = ITXtChunk::new(KEYWORD, String::from_utf8_lossy(&text));
    chunk.compressed = true;
    Ok((text.len() <= MAX_TEXT_BYTES).then_some(chunk))
}

/// The scene's text, if a picture file has one.
pub fn embedded_scene(file: &[u8]) -> Option<String> {
    let reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    let mut chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.clone();
    chunk.decompress_text_with_limit(MAX_TEXT_BYTES).ok()?;
    chunk.get_text().ok()
}
