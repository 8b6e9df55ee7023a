//! What the user has chosen for an export. All the rest is left to the preset, or to what suits the format.

use crate::export::{CameraMove, ExportSettings, PlayOrder};
use crate::life::Rect;
use crate::paint::{Aspect, Glow, Scale, Theme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Seconds(f64),
    /// Before any are added to hold and to ease.
    Frames(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    GenerationsPerFrame(u128),
    GenerationsPerSecond(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraChoice {
    Move(CameraMove),
    /// Eases from the export's area to what the window shows.
    ToCurrentView,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExportChoices {
    pub aspect: Option<Aspect>,
    pub scale: Scale,
    pub length: Option<Length>,
    pub start: Option<u128>,
    pub pace: Option<Pace>,
    pub fps: Option<f64>,
    pub play: Option<PlayOrder>,
    pub hold: Option<f64>,
    pub ease: Option<f64>,
    pub camera: Option<CameraChoice>,
    pub fade: Option<bool>,
    pub theme: Option<Theme>,
    pub picture_colours: Option<bool>,
    pub glow: Option<Glow>,
    pub caption: bool,
    pub transparent: bool,
}

impl ExportChoices {
    /// A frame whose size was chosen takes the new shape, and keeps its shorter side.
    pub fn set_aspect(&mut self, aspect: Option<Aspect>) {
        self.aspect = aspect;
        if let (Some(aspect), Scale::Frame(frame)) = (aspect, self.scale) {
            self.scale = Scale::Frame(aspect.frame(frame.width().min(frame.height())));
        }
    }

    /// Applies the choices that nothing else depends on. `current_view` is `None` unless the cells are the window's.
    pub(super) fn override_settings(&self, settings: &mut ExportSettings, current_view: Option<Rect>) {
        match self.pace {
            Some(Pace::GenerationsPerFrame(step)) => {
                settings.step = step;
                settings.speed = None;
            }
            Some(Pace::GenerationsPerSecond(speed)) => settings.speed = Some(speed),
            None => {}
        }
        match self.camera {
            Some(CameraChoice::Move(camera)) => {
                settings.camera = camera;
                settings.last_view = None;
            }
            Some(CameraChoice::ToCurrentView) if current_view.is_some() => {
                settings.camera = CameraMove::Fixed;
                settings.last_view = current_view;
            }
            _ => {}
        }
        settings.start = self.start.unwrap_or(settings.start);
        settings.play = self.play.unwrap_or(settings.play);
        settings.fade = self.fade.unwrap_or(settings.fade);
        settings.glow = self.glow.unwrap_or(settings.glow);
        settings.caption = self.caption;
    }
}
