//! The system's clipboard.

use std::path::PathBuf;
use std::sync::Arc;

use arboard::Clipboard;
use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy_egui::EguiClipboard;
use image::RgbaImage;

use super::requirements::is_on_wayland;
use crate::app::Stage;
use crate::app::action::{Action, ActionOrder};
use crate::app::clipboard::{self, TextCopied};
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::disk::typed_path;
use crate::formats::ReadOptions;
use crate::job::Progress;
use crate::life::Limits;
use crate::seed::{Picture, Source};
use crate::session::{AnyError, SceneSource};

/// Wayland takes a moment to hand the clipboard over, so it is read back in up to so many frames.
const COPY_CHECKS: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (paste.in_set(ActionOrder::Scenes), copy.in_set(Stage::Follow)));
}

struct Unconfirmed {
    text: String,
    checks_left: u32,
}

/// Writing gives no result, so the text is read back.
fn copy(
    mut commands: Commands,
    mut wanted: ResMut<clipboard::Clipboard>,
    mut system: ResMut<EguiClipboard>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut unconfirmed: Local<Option<Unconfirmed>>,
) {
    if let Some(text) = wanted.take_request() {
        system.set_text(&text);
        *unconfirmed = Some(Unconfirmed { text, checks_left: COPY_CHECKS });
    }
    let Some(Unconfirmed { text, checks_left }) = unconfirmed.take() else { return };
    if system.get_text().as_ref() == Some(&text) {
        commands.trigger(TextCopied(text));
    } else if checks_left > 1 {
        *unconfirmed = Some(Unconfirmed { text, checks_left: checks_left - 1 });
    } else {
        notices.post(Severity::Error, "Nothing was copied: the clipboard did not take it");
    }
    redraw.write(RequestRedraw);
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
            SceneSource::Clipboard(Box::new(move |options, limits, progress| {
                read_text(&text, options, limits, progress)
            }))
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
fn read_text(
    text: &str,
    options: &ReadOptions,
    limits: Limits,
    progress: &Progress,
) -> Result<(Source, Option<PathBuf>), AnyError> {
    if text.trim().is_empty() {
        return Err("the clipboard holds no picture and no pattern".into());
    }
    Ok(match file_named_by(text) {
        Some(path) => (Source::from_file(&path, options, limits, progress)?, Some(path)),
        None => (Source::from_pasted_text(text, &options.rules, limits, progress)?, None),
    })
}

/// A copied file, a picture or text; and the file's path if there is one.
fn read_clipboard(
    options: &ReadOptions,
    limits: Limits,
    progress: &Progress,
) -> Result<(Source, Option<PathBuf>), AnyError> {
    let mut clipboard = Clipboard::new().map_err(|cause| format!("the clipboard cannot be read: {cause}"))?;
    // File managers offer an icon too, so a file comes first. They may end its line as Windows does.
    let files = clipboard.get().file_list().unwrap_or_default();
    let text = clipboard.get_text().unwrap_or_default();
    if let Some(path) =
        files.first().and_then(|file| file_named_by(file.to_str()?)).or_else(|| file_named_by(&text))
    {
        return Ok((Source::from_file(&path, options, limits, progress)?, Some(path)));
    }
    let image = clipboard.get_image().ok();
    let pixels = image.and_then(|image| {
        RgbaImage::from_raw(image.width as u32, image.height as u32, image.bytes.into_owned())
    });
    match pixels.filter(|pixels| !pixels.is_empty()) {
        Some(pixels) => Ok((Source::Picture(Arc::new(Picture::from_image(pixels.into()))), None)),
        None => read_text(&text, options, limits, progress),
    }
}
