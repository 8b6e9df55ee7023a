//! The Export dialog's preview, which plays the video as it will be.

use std::sync::Arc;

use bevy_egui::egui::{Color32, Rect, Sense, TextureFilter, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::export::{ExportFacts, ExportForm, ExportPreview};
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, muted};
use crate::export::PreviewFrame;
use crate::numbers::pluralise;

/// The room under the preview, for a line of text.
const CAPTION_HEIGHT: f32 = 26.0;

/// What a form would give.
pub enum Forecast {
    Pending,
    Impossible(String),
    Ready(Arc<ExportFacts>),
}

impl Forecast {
    pub fn new(form: &ExportForm, preview: &ExportPreview) -> Self {
        match (form.path_error(), &preview.facts) {
            (Some(_), _) => Self::Impossible("The file needs another name".to_owned()),
            (_, None) => Self::Pending,
            (_, Some(Err(reason))) => Self::Impossible(widgets::capitalised(reason)),
            (_, Some(Ok(facts))) => Self::Ready(facts.clone()),
        }
    }
}

/// The frame of a preview that has been handed to egui.
#[derive(Default)]
pub struct FrameTexture(Option<(Arc<PreviewFrame>, TextureHandle)>);

impl FrameTexture {
    /// The nearest that the preview has to a frame of the video.
    pub fn at(
        &mut self,
        ui: &Ui,
        preview: &ExportPreview,
        facts: &ExportFacts,
        position: usize,
    ) -> Option<&TextureHandle> {
        let snapshot = if preview.is_complete() { facts.schedule.order().nth(position)? } else { 0 };
        let frame = preview.frames.iter().rfind(|frame| frame.snapshot <= snapshot)?;
        self.0.take_if(|(shown, _)| !Arc::ptr_eq(shown, frame));
        let (_, texture) = self.0.get_or_insert_with(|| {
            let magnification =
                if frame.size == facts.size { TextureFilter::Nearest } else { TextureFilter::Linear };
            let options = TextureOptions { magnification, ..TextureOptions::LINEAR };
            (frame.clone(), ui.ctx().load_texture("export preview", widgets::frame_image(frame), options))
        });
        Some(texture)
    }
}

#[derive(Default)]
pub struct PreviewPlayer {
    texture: FrameTexture,
    /// It plays once all of it is there, and shows the first frame until then.
    start_time: Option<f64>,
}

impl PreviewPlayer {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        height: f32,
        forecast: &Forecast,
        preview: &ExportPreview,
        estimated_bytes: Option<u64>,
    ) {
        let size = vec2(ui.available_width(), height - CAPTION_HEIGHT);
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(rect, ROUNDING, colours().inset);
        let now = ui.input(|input| input.time);
        self.start_time = if preview.is_complete() { self.start_time.or(Some(now)) } else { None };
        let mut caption = " ".to_owned();
        match forecast {
            Forecast::Pending => paint_message(ui, rect, "Getting ready…", colours().muted),
            Forecast::Impossible(reason) => paint_message(ui, rect, reason, colours().error),
            Forecast::Ready(facts) => {
                self.play(ui, rect, facts, preview, now);
                caption = describe(facts, estimated_bytes);
            }
        }
        ui.label(muted(caption).size(12.0));
    }

    fn play(&mut self, ui: &Ui, rect: Rect, facts: &ExportFacts, preview: &ExportPreview, now: f64) {
        let frame_count = facts.schedule.frame_count() as usize;
        let position =
            self.start_time.map(|start| ((now - start) * facts.settings.fps) as usize % frame_count);
        if let Some(texture) = self.texture.at(ui, preview, facts, position.unwrap_or(0)) {
            widgets::paint_fitted(ui, texture, rect.shrink(8.0));
        }
        if frame_count == 1 {
            return;
        }
        let made = preview.frames.last().map_or(0, |frame| frame.snapshot);
        let (share, colour) = match position {
            Some(position) => (position as f32 / frame_count as f32, colours().accent),
            None => (made as f32 / facts.schedule.snapshots() as f32, colours().muted),
        };
        let line = rect.shrink2(vec2(8.0, 3.0));
        ui.painter().hline(line.left()..=line.left() + share * line.width(), line.bottom(), (2.0, colour));
    }
}

fn describe(facts: &ExportFacts, estimated_bytes: Option<u64>) -> String {
    let [width, height] = facts.size;
    let frame_count = facts.schedule.frame_count();
    let mut text = format!("{width} × {height}, {}", pluralise(frame_count.into(), "frame"));
    if frame_count > 1 {
        text += &format!(", {:.1} seconds", f64::from(frame_count) / facts.settings.fps);
    }
    if let Some(bytes) = estimated_bytes {
        text += &format!(", about {}", rough_size(bytes));
    }
    text
}

/// With no more digits than an estimate deserves.
fn rough_size(bytes: u64) -> String {
    let bytes = bytes as f64;
    let (count, unit) = match bytes {
        ..1e6 => (bytes / 1e3, "kB"),
        ..1e9 => (bytes / 1e6, "MB"),
        _ => (bytes / 1e9, "GB"),
    };
    let decimals = usize::from(count < 10.0);
    format!("{:.decimals$} {unit}", count.max(0.1))
}

fn paint_message(ui: &Ui, rect: Rect, text: &str, colour: Color32) {
    let galley = ui.painter().layout(text.to_owned(), style::text(13.0), colour, rect.width() - 48.0);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
}
