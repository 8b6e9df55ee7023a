//! The timing, the camera and the glow of each preset.

use super::artwork::{Artwork, Kind};

use super::shatter::{self, Damage};
use super::{Preset, PresetOptions};
use crate::export::{CameraMove, Easing, ExportSettings, PlayOrder};
use crate::job::Progress;
use crate::life::{EngineError, Rect, Size, Topology};
use crate::paint::{Glow, TintStyle};
use crate::seed::Scene;

/// Generations a second at which the eye can follow cells, and at which it can follow a pattern's workings.
const SLOW_SPEED: f64 = 7.0;
const PATTERN_SPEED: f64 = 20.0;
/// Generations a second at which oscillators shimmer rather than flicker.
const SHIMMER_SPEED: f64 = 5.0;

/// A preset that is being prepared.
pub struct Planner<'a> {
    pub preset: Preset,
    pub options: &'a PresetOptions,
    pub seed: u64,
    pub progress: &'a Progress,
}

impl Planner<'_> {
    /// Completes settings that have their length, frame and colours. Those for a picture have its cells as their view.
    pub fn add_motion(
        &self,
        scene: &mut Scene,
        settings: &mut ExportSettings,
        artwork: Option<&Artwork>,
    ) -> Result<(), EngineError> {
        settings.fade = true;
        settings.glow = Glow::from_percent(if settings.theme.is_light() { 45 } else { 100 });
        settings.tint_style = TintStyle::Bright;
        match (self.preset, artwork.zip(settings.view)) {
            (Preset::Dissolve | Preset::Reveal, Some((artwork, picture))) => {
                self.dissolve(settings, artwork, picture)
            }
            (Preset::Assemble, Some((_, picture))) => self.assemble(scene, settings, picture),
            (Preset::Shatter, Some((_, picture))) => self.shatter(scene, settings, picture)?,
            (Preset::Living, _) => {
                settings.play = PlayOrder::Seamless;
                settings.speed = Some(SHIMMER_SPEED);
            }
            (Preset::Wallpaper, _) => {
                let is_on_grid = Topology::finite_rect(scene.universe.topology()).is_some();
                settings.play = PlayOrder::Seamless;
                settings.speed = Some(if is_on_grid { SLOW_SPEED } else { PATTERN_SPEED / 2.0 });
            }
            (_, None) => {
                self.set_pace(settings, 0.05, 0.25);
                settings.speed = Some(PATTERN_SPEED);
                settings.camera = if settings.view.is_some() { CameraMove::Fixed } else { CameraMove::Fit };
            }
        }
        if self.preset == Preset::Reveal {
            settings.play = PlayOrder::Reverse;
        }
        Ok(())
    }

    /// Holds and eases for these shares of the length, unless the user has chosen otherwise.
    fn set_pace(&self, settings: &mut ExportSettings, hold: f64, ease: f64) {
        let duration = settings.duration.unwrap_or_default();
        settings.hold = self.options.hold.unwrap_or(hold * duration);
        settings.ease = self.options.ease.unwrap_or(ease * duration);
    }

    /// A reveal is a dissolve that plays backwards, and whose camera goes closer.
    fn dissolve(&self, settings: &mut ExportSettings, artwork: &Artwork, picture: Rect) {
        let is_reveal = self.preset == Preset::Reveal;
        let duration = settings.duration.unwrap_or_default();
        self.set_pace(settings, if is_reveal { 0.2 } else { 0.14 }, 0.3);
        // A short video does not hurry, and a long one does not run into ash.
        settings.speed = Some((SLOW_SPEED * 12.0 / duration).clamp(1.0, 10.0));
        if let Some(fade) = &mut settings.picture_fade {
            fade.time = if is_reveal { 0.1..0.9 } else { 0.05..0.95 };
        }
        let closeness = match (is_reveal, artwork.kind) {
            (true, _) => 0.4,
            (false, Kind::Photograph) => 0.8,
            (false, _) => return,
        };
        let sides = [picture.width(), picture.height()].map(|side| side as f32);
        let [x, y] =
            [0, 1].map(|axis| (sides[axis] * (artwork.subject[axis] - 0.5) * (1.0 - closeness)) as i64);
        let [width, height] = sides.map(|side| (side * closeness) as u32);
        settings.last_view = Some(Size::clamped(width, height).around([x, y]));
    }

    fn assemble(&self, scene: &Scene, settings: &mut ExportSettings, picture: Rect) {
        self.set_pace(settings, 0.0, 0.2);
        settings.tint_style = TintStyle::Settled;
        settings.glow = strong_glow(settings);
        let longer = picture.width().max(picture.height());
        settings.speed = Some(speed_to_cover(settings, scene.assembled_at.unwrap_or(longer), 0.85));
    }

    fn shatter(
        &self,
        scene: &mut Scene,
        settings: &mut ExportSettings,
        picture: Rect,
    ) -> Result<(), EngineError> {
        let generations = if self.options.scene.gliders > 0 {
            Damage::measure(&scene.universe, picture, self.progress)?.generations
        } else {
            scene.seed = Some(self.seed);
            shatter::add_glider(&mut scene.universe, picture, self.seed, self.progress)?
        };
        self.set_pace(settings, 0.17, 0.45);
        settings.easing = Easing::Exponential;
        settings.camera = CameraMove::Changes;
        settings.tint_style = TintStyle::Settled;
        settings.glow = strong_glow(settings);
        settings.speed = Some(speed_to_cover(settings, generations, 0.97));
        Ok(())
    }
}

/// The glow that fills the gaps between a mosaic's tiles.
fn strong_glow(settings: &ExportSettings) -> Glow {
    Glow::from_percent(if settings.theme.is_light() { 110 } else { 170 })
}

/// The speed at which so many generations have gone by after some share of the video's length.
fn speed_to_cover(settings: &ExportSettings, generations: u128, share: f64) -> f64 {
    let running = (share * settings.duration.unwrap_or_default() - settings.hold).max(1.0 / settings.fps);
    generations.max(1) as f64 / settings.easing.covered(running, settings.ease)
}
