//! The Export dialog's preview, which plays the video as it will be.

use std::sync::Arc;

use bevy_egui::egui::{Color32, Rect, Sense, TextureFilter, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::export::{ExportFacts, ExportForm, ExportPreview};
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, muted};
use crate::export::{FrameSchedule, PreviewFrame};
use crate::numbers::pluralise;

/// What a form would give.
pub enum Forecast {
    Pending,
    Impossible(String),
    Ready(Video),
}

pub struct Video {
    fps: f64,
    schedule: FrameSchedule,
    size: [usize; 2],
}

impl Forecast {
    pub fn new(form: &ExportForm, preview: &ExportPreview) -> Self {
        let (settings, _) = match form.target() {
            Ok(target) => target.adapt(&form.settings),
            Err(error) => return Self::Impossible(error.to_string()),
        };
        match &preview.facts {
            None => Self::Pending,
            Some(Err(error)) => Self::Impossible(error.to_string()),
            &Some(Ok(ExportFacts { snapshots, size })) => {
                match FrameSchedule::new(&settings, snapshots.into()) {
                    Ok(schedule) => Self::Ready(Video { fps: settings.fps, schedule, size }),
                    Err(error) => Self::Impossible(error.to_string()),
                }
            }
        }
    }
}

#[derive(Default)]
pub struct PreviewPlayer {
    /// The frame that has been handed to egui.
    shown: Option<(Arc<PreviewFrame>, TextureHandle)>,
    /// It plays once all of it is there, and shows the first frame until then.
    start_time: Option<f64>,
}

impl PreviewPlayer {
    pub fn show(&mut self, ui: &mut Ui, height: f32, forecast: &Forecast, preview: &ExportPreview) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        ui.painter().rect_filled(rect, ROUNDING, colours().inset);
        let mut caption = " ".to_owned();
        match forecast {
            Forecast::Pending => paint_message(ui, rect, "Getting ready…", colours().muted),
            Forecast::Impossible(reason) => paint_message(ui, rect, reason, colours().error),
            Forecast::Ready(video) => {
                self.play(ui, rect, video, preview);
                caption = video.describe();
            }
        }
        ui.label(muted(caption).size(12.0));
    }

    fn play(&mut self, ui: &Ui, rect: Rect, video: &Video, preview: &ExportPreview) {
        let now = ui.input(|input| input.time);
        self.start_time = if preview.is_busy() { None } else { self.start_time.or(Some(now)) };
        let frame_count = video.schedule.frame_count() as usize;
        let position = self.start_time.map(|start| ((now - start) * video.fps) as usize % frame_count);
        let snapshot = position.and_then(|position| video.schedule.order().nth(position)).unwrap_or(0);
        if let Some(frame) = preview.frames.iter().rfind(|frame| frame.snapshot <= snapshot) {
            widgets::paint_fitted(ui, self.texture(ui, frame, video), rect.shrink(8.0));
        }
        if frame_count > 1 {
            let line = rect.shrink2(vec2(8.0, 3.0));
            let played = line.width() * position.unwrap_or(0) as f32 / frame_count as f32;
            ui.painter().hline(line.left()..=line.left() + played, line.bottom(), (2.0, colours().accent));
        }
    }

    fn texture(&mut self, ui: &Ui, frame: &Arc<PreviewFrame>, video: &Video) -> &TextureHandle {
        self.shown.take_if(|(shown, _)| !Arc::ptr_eq(shown, frame));
        let (_, texture) = self.shown.get_or_insert_with(|| {
            let magnification =
                if frame.size == video.size { TextureFilter::Nearest } else { TextureFilter::Linear };
            let options = TextureOptions { magnification, ..TextureOptions::LINEAR };
            (frame.clone(), ui.ctx().load_texture("export preview", widgets::frame_image(frame), options))
        });
        texture
    }
}

impl Video {
    fn describe(&self) -> String {
        let [width, height] = self.size;
        let frame_count = self.schedule.frame_count();
        let mut text = format!("{width} × {height}, {}", pluralise(frame_count.into(), "frame"));
        if frame_count > 1 {
            text += &format!(", {:.1} seconds", f64::from(frame_count) / self.fps);
        }
        text
    }
}

fn paint_message(ui: &Ui, rect: Rect, text: &str, colour: Color32) {
    let galley = ui.painter().layout(text.to_owned(), style::text(13.0), colour, rect.width() - 48.0);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
}
