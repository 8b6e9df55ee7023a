//! Pasting from the system's clipboard.

use std::path::PathBuf;
use std::sync::Arc;

use arboard::Clipboard;
use bevy::prelude::*;
use bevy_egui::EguiClipboard;
use image::RgbaImage;

use super::requirements::is_on_wayland;
use crate::app::action::{Action, ActionOrder};
use crate::app::simulation::Simulation;
use crate::disk::typed_path;
use crate::job::Progress;
use crate::life::Limits;
use crate::seed::{Picture, Source};
use crate::session::{AnyError, SceneSource};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, paste.in_set(ActionOrder::Scenes));
}

fn paste(
    mut actions: MessageReader<Action>,
    mut clipboard: ResMut<EguiClipboard>,
    mut simulation: ResMut<Simulation>,
) {
    for _ in actions.read().filter(|&&action| action == Action::Paste) {
        // Only the window itself may read Wayland's clipboard, and gets only text.
        let source = if is_on_wayland() {
            let text = clipboard.get_text().unwrap_or_default();
            SceneSource::Clipboard(Box::new(move |limits, progress| read_text(&text, limits, progress)))
        } else {
            SceneSource::Clipboard(Box::new(read_clipboard))
        };
        simulation.load(source);
    }
}

fn file_named_by(text: &str) -> Option<PathBuf> {
    typed_path(text).filter(|path| path.is_file())
}

/// The path of a file, or a pattern.
fn read_text(text: &str, limits: Limits, progress: &Progress) -> Result<(Source, Option<PathBuf>), AnyError> {
    if text.trim().is_empty() {
        return Err("the clipboard holds no picture and no pattern".into());
    }
    Ok(match file_named_by(text) {
        Some(path) => (Source::from_file(&path, None, limits, progress)?, Some(path)),
        None => (Source::from_pasted_text(text, limits, progress)?, None),
    })
}

/// A copied file, a picture or text; and the file's path if there is one.
fn read_clipboard(limits: Limits, progress: &Progress) -> Result<(Source, Option<PathBuf>), AnyError> {
    let mut clipboard = Clipboard::new().map_err(|cause| format!("the clipboard cannot be read: {cause}"))?;
    // File managers offer an icon too, so a file comes first. They may end its line as Windows does.
    let files = clipboard.get().file_list().unwrap_or_default();
    let text = clipboard.get_text().unwrap_or_default();
    if let Some(path) =
        files.first().and_then(|file| file_named_by(file.to_str()?)).or_else(|| file_named_by(&text))
    {
        return Ok((Source::from_file(&path, None, limits, progress)?, Some(path)));
    }
    let image = clipboard.get_image().ok();
    let pixels = image.and_then(|image| {
        RgbaImage::from_raw(image.width as u32, image.height as u32, image.bytes.into_owned())
    });
    match pixels.filter(|pixels| !pixels.is_empty()) {
        Some(pixels) => Ok((Source::Picture(Arc::new(Picture::from_image(pixels.into()))), None)),
        None => read_text(&text, limits, progress),
    }
}
