//! The library's thumbnails: still ones for the patterns in view, and moving ones where they are asked for.

use std::collections::HashMap;
use std::time::Duration;

use bevy_egui::egui::{Context, TextureHandle, TextureOptions};

use crate::app::ui::widgets::frame_image;
use crate::export::{PreviewFrame, thumbnail};
use crate::job::Job;
use crate::life::Limits;
use crate::paint::Theme;
use crate::seed::LibraryPattern;

const FRAMES_PER_SECOND: f64 = 16.0;
/// For a short period, which would otherwise only flicker.
const SLOW_FRAMES_PER_SECOND: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub struct ThumbnailStyle {
    pub theme: Theme,
    /// In pixels.
    pub side: u32,
}

/// A pattern, with no frames if there was no memory to make them.
struct Rendered {
    pattern: &'static LibraryPattern,
    frames: Vec<PreviewFrame>,
}

struct Animation {
    pattern: &'static LibraryPattern,
    job: Job<Vec<PreviewFrame>>,
    frames: Vec<PreviewFrame>,
    start_time: f64,
    texture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct Thumbnails {
    style: Option<ThumbnailStyle>,
    /// By name. `None` where there was no memory to make one.
    stills: HashMap<&'static str, Option<TextureHandle>>,
    /// Those that were asked for in this pass, and are still to be made.
    missing: Vec<&'static LibraryPattern>,
    job: Option<Job<Vec<Rendered>>>,
    animations: Vec<Animation>,
}

fn load_texture(ctx: &Context, frame: &PreviewFrame) -> TextureHandle {
    ctx.load_texture("pattern", frame_image(frame), TextureOptions::LINEAR)
}

impl Thumbnails {
    /// Drops all that was made in another style.
    pub fn set_style(&mut self, style: ThumbnailStyle) {
        if self.style != Some(style) {
            *self = Self { style: Some(style), ..Self::default() };
        }
    }

    /// A pattern's thumbnail. If there is none yet, [`Self::update`] makes it.
    pub fn request(&mut self, pattern: &'static LibraryPattern) -> Option<&TextureHandle> {
        let still = self.stills.get(pattern.name.as_str());
        if still.is_none() {
            self.missing.push(pattern);
        }
        let animation = self.animations.iter().find(|animation| animation.pattern == pattern);
        animation.and_then(|animation| animation.texture.as_ref()).or(still.and_then(Option::as_ref))
    }

    /// Makes what has been asked for, and moves the thumbnails of the `moving` patterns.
    pub fn update(&mut self, ctx: &Context, moving: &[&'static LibraryPattern], limits: Limits) {
        let Some(style) = self.style else { return };
        self.make_stills(ctx, style, limits);
        self.animations.retain(|animation| moving.contains(&animation.pattern));
        let now = ctx.input(|input| input.time);
        for &pattern in moving.iter().filter(|pattern| pattern.kind != "still life") {
            if !self.animations.iter().any(|animation| animation.pattern == pattern) {
                let job = Job::spawn(move |progress| {
                    thumbnail(pattern, (style.theme, style.side), true, limits, progress).unwrap_or_default()
                });
                self.animations.push(Animation {
                    pattern,
                    job,
                    frames: Vec::new(),
                    start_time: now,
                    texture: None,
                });
            }
        }
        for animation in &mut self.animations {
            animation.show_frame(ctx, now);
        }
    }

    fn make_stills(&mut self, ctx: &Context, style: ThumbnailStyle, limits: Limits) {
        let missing = std::mem::take(&mut self.missing);
        if let Some(job) = &mut self.job {
            if let Some(made) = job.poll() {
                for Rendered { pattern, frames } in made {
                    self.stills.insert(&pattern.name, frames.first().map(|frame| load_texture(ctx, frame)));
                }
                self.job = None;
            }
        } else if missing.is_empty() {
            return;
        } else {
            self.job = Some(Job::spawn(move |progress| {
                let render = |pattern| {
                    let frames = thumbnail(pattern, (style.theme, style.side), false, limits, progress);
                    Rendered { pattern, frames: frames.unwrap_or_default() }
                };
                missing.into_iter().map(render).collect()
            }));
        }
        ctx.request_repaint();
    }
}

impl Animation {
    fn show_frame(&mut self, ctx: &Context, now: f64) {
        if let Some(frames) = self.job.poll() {
            self.frames = frames;
            self.start_time = now;
        }
        let rate = if self.frames.len() > 8 { FRAMES_PER_SECOND } else { SLOW_FRAMES_PER_SECOND };
        let index = ((now - self.start_time) * rate) as usize % self.frames.len().max(1);
        if let Some(frame) = self.frames.get(index) {
            match &mut self.texture {
                Some(texture) => texture.set(frame_image(frame), TextureOptions::LINEAR),
                None => self.texture = Some(load_texture(ctx, frame)),
            }
        }
        ctx.request_repaint_after(Duration::from_secs_f64(0.5 / FRAMES_PER_SECOND));
    }
}
