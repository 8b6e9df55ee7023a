//! What a video shows.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::formats::ViewerScript;
use crate::life::{Metadata, Rect};
use crate::paint::{Glow, PictureFade, Scale, THEMES, Theme, TintStyle};
use crate::seed::{Feed, Tint};

/// The order of the snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PlayOrder {
    /// As it happens
    #[default]
    Forward,
    /// Backwards, so that chaos gathers into the start
    Reverse,
    /// There and back
    Bounce,
    /// Exactly one period, following a spaceship
    Loop,
    /// A loop of anything: whole periods where the frame comes to repeat, and otherwise a cross-fade
    Seamless,
}

impl PlayOrder {
    /// Whether the last frame leads into the first.
    pub fn is_loop(self) -> bool {
        matches!(self, Self::Loop | Self::Seamless)
    }
}

/// How a video gathers speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Easing {
    /// From a standstill, by the same amount in each second.
    #[default]
    Even,
    /// From a crawl, by the same factor in each second. That keeps pace with a camera that zooms out.
    Exponential {
        /// The full speed as a multiple of the first. It is more than 1.
        gain: f64,
    },
}

impl Easing {
    /// The time that it would take at full speed to get as far as a run does in `time`, if that eases for `ease`.
    pub fn covered(self, time: f64, ease: f64) -> f64 {
        if ease == 0.0 {
            return time;
        }
        let share = (time / ease).min(1.0);
        let while_easing = match self {
            Self::Even => share * share / 2.0,
            Self::Exponential { gain } => (gain.powf(share) - 1.0) / (gain * gain.ln()),
        };
        ease * while_easing + (time - ease).max(0.0)
    }
}

/// How the frame moves over the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum CameraMove {
    /// Stand still
    #[default]
    Fixed,
    /// Keep up with a spaceship, or with the front of a puffer
    Follow,
    /// Zoom out as the pattern grows
    Fit,
    /// Close in on the first change, and zoom out as changes spread
    Changes,
}

/// How much of a LifeViewer script a video follows. Its labels are always drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptSettings {
    /// The script.
    pub script: Arc<ViewerScript>,
    /// Its speeds, pauses, stop and loop take the place of the step and the speed.
    pub sets_pace: bool,
    /// Its camera takes the place of the view.
    pub sets_camera: bool,
}

impl ScriptSettings {
    /// Only the labels of a script, if it has any.
    pub fn labels_of(script: &Arc<ViewerScript>) -> Option<Self> {
        (!script.annotations.is_empty()).then(|| Self {
            script: script.clone(),
            sets_pace: false,
            sets_camera: false,
        })
    }
}

/// All the settings of an export. Snapshot `k` shows the universe after `start + k * step` generations.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportSettings {
    /// The number of snapshots, from 1. A loop has as many as it needs.
    pub snapshots: u32,
    /// The length in seconds, in place of a number of snapshots.
    pub duration: Option<f64>,
    /// The generations before the first snapshot.
    pub start: u128,
    /// The generations from one snapshot to the next, from 1.
    pub step: u128,
    /// Generations a second, in place of a step.
    pub speed: Option<f64>,
    /// Frames a second.
    pub fps: f64,
    /// The order of the snapshots.
    pub play: PlayOrder,
    /// The seconds that are added to the first snapshot.
    pub hold: f64,
    /// The seconds in which the video gathers speed from the first snapshot.
    pub ease: f64,
    /// How it does that.
    pub easing: Easing,
    /// The cells in the frame. `None` for the grid, or on the plane all that the video will show.
    pub view: Option<Rect>,
    /// The cells in the frame at the end, if a fixed camera is to ease there.
    pub last_view: Option<Rect>,
    /// When it does that, as shares of the video's length.
    pub camera_time: Range<f64>,
    /// How the frame moves.
    pub camera: CameraMove,
    /// The size of the frame.
    pub scale: Scale,
    /// The colours and shape of the cells.
    pub theme: Theme,
    /// The picture whose colours the cells take.
    pub tint: Option<Tint>,
    /// The moving picture that is put into the cells after each step. Its colours take the place of the tint's.
    pub feed: Option<Feed>,
    /// How cells take a picture's colours.
    pub tint_style: TintStyle,
    /// A picture that shows at first, and fades into the cells.
    pub picture_fade: Option<PictureFade>,
    /// Frames between two generations are mixed from both.
    pub fade: bool,
    /// The halo around the cells.
    pub glow: Glow,
    /// Each frame says which generation it shows.
    pub caption: bool,
    /// There is no background.
    pub transparent: bool,
    /// The name, author and comments for the scene that a single PNG holds.
    pub metadata: Metadata,
    /// The LifeViewer script that is followed.
    pub script: Option<ScriptSettings>,
}

impl ExportSettings {
    /// The most frames in a video.
    pub const MAX_FRAMES: u32 = super::MAX_FRAMES;

    /// Reads frames a second.
    pub fn parse_fps(text: &str) -> Result<f64, String> {
        parse_in_range(text, 0.1..=240.0)
    }

    /// Reads the length of a video.
    pub fn parse_duration(text: &str) -> Result<f64, String> {
        parse_in_range(text.trim().trim_end_matches('s'), 0.1..=86_400.0)
    }

    /// Reads generations a second.
    pub fn parse_speed(text: &str) -> Result<f64, String> {
        parse_in_range(text.trim().trim_end_matches("/s"), 0.01..=1e9)
    }

    /// The frames in some seconds.
    pub fn frames_in(&self, seconds: f64) -> u64 {
        (seconds * self.fps).round() as u64
    }

    /// Whether frames may be anything but whole generations in a view that moves by whole cells.
    pub fn has_effects(&self) -> bool {
        let moves = self.camera != CameraMove::Fixed || self.last_view.is_some();
        let is_timed_freely = self.speed.is_some()
            || self.fade
            || self.easing != Easing::Even
            || self.play == PlayOrder::Seamless;
        let has_layers = self.glow != Glow::OFF
            || self.caption
            || self.transparent
            || self.picture_fade.is_some()
            || self.script.is_some();
        moves || self.feed.is_some() || is_timed_freely || has_layers || self.tint_style != TintStyle::Plain
    }

    /// The first view or the last, whichever shows more.
    pub fn widest_view(&self) -> Option<Rect> {
        self.view.into_iter().chain(self.last_view).max_by_key(|view| view.width())
    }

    /// These settings with nothing that [`Self::has_effects`] counts.
    pub fn without_effects(self) -> Self {
        Self {
            step: self.speed.map_or(self.step, |speed| ((speed / self.fps).round() as u128).max(1)),
            speed: None,
            play: if self.play == PlayOrder::Seamless { PlayOrder::Forward } else { self.play },
            easing: Easing::Even,
            view: self.view.and(self.widest_view()),
            last_view: None,
            camera: CameraMove::Fixed,
            feed: None,
            tint_style: TintStyle::Plain,
            picture_fade: None,
            fade: false,
            glow: Glow::OFF,
            caption: false,
            transparent: false,
            script: None,
            ..self
        }
    }

    /// Reads a time to hold or to ease.
    pub fn parse_seconds(text: &str) -> Result<f64, String> {
        parse_in_range(text.trim().trim_end_matches('s'), 0.0..=600.0)
    }
}

fn parse_in_range(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().replace(',', ".").parse().ok().filter(|number| range.contains(number));
    number.ok_or(format!("expected a number from {} to {}", range.start(), range.end()))
}

impl Default for ExportSettings {
    fn default() -> Self {
        Self {
            snapshots: 300,
            duration: None,
            speed: None,
            last_view: None,
            camera_time: 0.0..1.0,
            camera: CameraMove::Fixed,
            tint_style: TintStyle::Plain,
            picture_fade: None,
            fade: false,
            glow: Glow::OFF,
            caption: false,
            transparent: false,
            start: 0,
            step: 1,
            fps: 30.0,
            play: PlayOrder::Forward,
            hold: 0.0,
            ease: 0.0,
            easing: Easing::Even,
            view: None,
            scale: Scale::Auto,
            theme: THEMES[0],
            tint: None,
            feed: None,
            metadata: Metadata::default(),
            script: None,
        }
    }
}
