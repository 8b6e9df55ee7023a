//! What is on the system's clipboard, as a source.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use arboard::Clipboard;
use image::RgbaImage;

use super::files::typed_path;
use crate::job::Progress;
use crate::life::Limits;
use crate::seed::{Picture, Source};

/// A picture, a copied file, the path of a file, or a pattern as text; and the file's path if there is one.
pub fn paste(
    limits: Limits,
    progress: &Progress,
) -> Result<(Source, Option<PathBuf>), Box<dyn Error + Send + Sync>> {
    let mut clipboard = Clipboard::new().map_err(|cause| format!("the clipboard cannot be read: {cause}"))?;
    // File managers offer an icon too, so a file comes first. They may end its line as Windows does.
    let copied = clipboard.get().file_list().ok().and_then(|files| typed_path(files.first()?.to_str()?));
    let text = clipboard.get_text().ok().filter(|text| !text.trim().is_empty());
    if let Some(path) = copied.or_else(|| typed_path(text.as_ref()?)).filter(|path| path.is_file()) {
        return Ok((Source::from_file(&path, None, limits, progress)?, Some(path)));
    }
    let pixels = clipboard.get_image().ok().and_then(|image| {
        RgbaImage::from_raw(image.width as u32, image.height as u32, image.bytes.into_owned())
    });
    match (pixels.filter(|pixels| !pixels.is_empty()), text) {
        (Some(pixels), _) => Ok((Source::Picture(Arc::new(Picture::from_image(pixels.into()))), None)),
        (_, Some(text)) => Ok((Source::from_pasted_text(&text, limits, progress)?, None)),
        _ => Err("the clipboard holds no picture and no pattern".into()),
    }
}
