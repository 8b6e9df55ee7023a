//! The timing, the camera and the glow of each preset.

use super::artwork::{Artwork, Kind};
use super::assembly::FirstBlock;
use super::shatter::{self, Damage};
use super::{Preset, PresetOptions};
use crate::export::{CameraMove, Easing, ExportSettings, PlayOrder};
use crate::job::Progress;
use crate::life::{EngineError, Rect, Size, Topology};
use crate::paint::{Glow, PictureFade, Theme, TintStyle};
use crate::seed::Scene;

/// Generations a second at which the eye can follow cells, and at which it can follow a pattern's workings.
const SLOW_SPEED: f64 = 7.0;
const PATTERN_SPEED: f64 = 20.0;
/// Generations a second at which a single glider is first seen to fly.
const GLIDER_SPEED: f64 = 14.0;
/// Generations a second at which oscillators shimmer rather than flicker.
const SHIMMER_SPEED: f64 = 4.0;
/// The generations in which a soup loses its first crowding.
const SOUP_START: u128 = 24;
/// An assembly begins so many generations before its first block, in a view of so many cells a side.
const BEFORE_FIRST_BLOCK: u128 = 28;
const FIRST_BLOCK_VIEW: Size = Size::clamped(44, 44);

/// The fewest cells along the shorter side of a close-up, which must not be all gap.
const LEAST_CLOSE_UP: f32 = 36.0;

/// A preset that is being prepared.
pub struct Planner<'a> {
    pub preset: Preset,
    pub options: &'a PresetOptions,
    pub seed: u64,
    pub progress: &'a Progress,
}

/// A picture that has become a scene's cells.
#[derive(Clone, Copy)]
pub struct PlacedArtwork<'a> {
    pub artwork: &'a Artwork,
    pub cells: Rect,
    /// Its timing is yet to be chosen.
    pub fade: &'a PictureFade,
}

impl Planner<'_> {
    /// Completes settings that have their length, frame and colours.
    pub fn add_motion(
        &self,
        scene: &mut Scene,
        settings: &mut ExportSettings,
        picture: Option<PlacedArtwork>,
    ) -> Result<(), EngineError> {
        // A bounce has only half of its length to get there.
        let whole_duration = settings.duration;
        if self.options.play == Some(PlayOrder::Bounce) {
            settings.duration = whole_duration.map(|seconds| seconds / 2.0);
        }
        self.set_pace(settings, 0.0, 0.0);
        settings.fade = true;
        settings.glow = glow(settings, 100, 50);
        settings.tint_style = TintStyle::Bright;
        match (self.preset, picture) {
            (Preset::Dissolve, Some(picture)) => self.dissolve(settings, picture),
            (Preset::Reveal, Some(picture)) => self.reveal(settings, picture),
            (Preset::Assemble, Some(picture)) => self.assemble(scene, settings, picture.cells)?,
            (Preset::Shatter, Some(picture)) => self.shatter(scene, settings, picture)?,
            (Preset::Living, _) => {
                settings.play = PlayOrder::Seamless;
                settings.speed = Some(SHIMMER_SPEED);
                settings.glow = glow(settings, 150, 150);
            }
            (Preset::Wallpaper, _) => wallpaper(scene, settings, picture),
            (_, None) => {
                self.set_pace(settings, 0.05, 0.25);
                settings.speed = Some(PATTERN_SPEED);
                settings.camera = if settings.view.is_some() { CameraMove::Fixed } else { CameraMove::Fit };
            }
        }
        settings.duration = whole_duration;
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

    fn dissolve(&self, settings: &mut ExportSettings, picture: PlacedArtwork) {
        self.set_pace(settings, 0.06, 0.2);
        settings.speed = Some(speed_to_cover(settings, 66, 1.0).min(1.5 * SLOW_SPEED));
        let is_photograph = picture.artwork.kind == Kind::Photograph;

        settings.picture_fade = Some(PictureFade {
            time: 0.02..0.97,
            front_time: 0.5,
            lasting_dots: 0.14,
            ..picture.fade.clone()
        });
        settings.last_view = is_photograph.then(|| picture.close_up(0.82));
    }

    /// A dissolve that plays backwards from a close-up, and takes its stages one after the other.
    fn reveal(&self, settings: &mut ExportSettings, picture: PlacedArtwork) {
        self.set_pace(settings, 0.16, 0.3);
        settings.speed = Some(speed_to_cover(settings, 32, 1.0).min(1.5 * SLOW_SPEED));
        settings.glow = glow(settings, 110, 55);
        settings.picture_fade = Some(PictureFade {
            time: 0.07..0.85,
            front_time: 0.28,
            lasting_dots: 0.5,
            ..picture.fade.clone()
        });
        settings.last_view = Some(picture.close_up(0.36));
        settings.camera_time = 0.1..1.0;
    }

    /// The first collisions are seen slowly and from near by.
    fn assemble(
        &self,
        scene: &Scene,
        settings: &mut ExportSettings,
        picture: Rect,
    ) -> Result<(), EngineError> {
        let assembled_at = scene.assembled_at.unwrap_or(picture.width().max(picture.height()));
        self.set_pace(settings, 0.0, 0.42);

        settings.tint_style = TintStyle::Settled;
        settings.glow = glow(settings, 340, 260);
        if let Some(first_block) = FirstBlock::find(&scene.universe, picture, assembled_at, self.progress)? {
            settings.start = first_block.generation.saturating_sub(BEFORE_FIRST_BLOCK);
            settings.view = Some(FIRST_BLOCK_VIEW.around(first_block.cell));
            settings.last_view = Some(picture);
            settings.camera_time = 0.1..0.62;
        }
        let remaining = assembled_at.saturating_sub(settings.start);
        accelerate(settings, remaining, 0.85);
        Ok(())
    }

    fn shatter(
        &self,
        scene: &mut Scene,
        settings: &mut ExportSettings,
        picture: PlacedArtwork,
    ) -> Result<(), EngineError> {
        let generations = if self.options.scene.gliders > 0 {
            Damage::measure(&scene.universe, picture.cells, self.progress)?.generations
        } else {
            scene.seed = Some(self.seed);
            shatter::add_glider(&mut scene.universe, picture.cells, self.seed, self.progress)?
        };
        self.set_pace(settings, 0.15, 0.33);

        settings.camera = CameraMove::Changes;
        // The damage is blue, unless the picture is.
        if self.options.theme.is_none() && !settings.theme.is_light() && picture.artwork.is_bluish() {
            let ember = Theme::find("ember").unwrap_or(&settings.theme);
            settings.theme = ember.with_shape(settings.theme.shape);
        }
        settings.tint_style = TintStyle::Settled;
        settings.glow = glow(settings, 170, 150);
        accelerate(settings, generations, 1.0);
        Ok(())
    }
}

fn wallpaper(scene: &Scene, settings: &mut ExportSettings, picture: Option<PlacedArtwork>) {
    let is_on_grid = Topology::finite_rect(scene.universe.topology()).is_some();
    settings.play = PlayOrder::Seamless;
    settings.speed = Some(if is_on_grid { SLOW_SPEED } else { PATTERN_SPEED / 2.0 });
    if scene.soup.is_some() {
        settings.start = SOUP_START;
    }
    if let Some(picture) = picture {
        settings.speed = Some(speed_to_cover(settings, 44, 1.0).min(SLOW_SPEED));
        // The fade is over before the loop begins, and leaves the picture in faint dots.
        settings.picture_fade =
            Some(PictureFade { time: -1.0..0.0, lasting_dots: 0.62, ..picture.fade.clone() });
    }
}

impl PlacedArtwork<'_> {
    /// The part with this share of the width and height that has the subject nearest to its middle.
    fn close_up(&self, share: f32) -> Rect {
        let sides = [self.cells.width(), self.cells.height()].map(|side| side as f32);
        let share = share.max(LEAST_CLOSE_UP / sides[0].min(sides[1])).min(1.0);
        let play = (1.0 - share) / 2.0;
        let middle =
            [0, 1].map(|axis| (sides[axis] * (self.artwork.subject[axis] - 0.5).clamp(-play, play)) as i64);
        let [width, height] = sides.map(|side| (side * share) as u32);
        Size::clamped(width, height).around(middle)
    }
}

/// A glow of so many percent, on a dark or on a light background.
fn glow(settings: &ExportSettings, on_dark: u16, on_light: u16) -> Glow {
    Glow::from_percent(if settings.theme.is_light() { on_light } else { on_dark })
}

/// Sets a pace that begins slowly enough for a glider to be followed, and grows as [`speed_to_cover`] needs it to.
fn accelerate(settings: &mut ExportSettings, generations: u128, share: f64) {
    const LEAST_GAIN: f64 = 2.0;
    let mut gain = LEAST_GAIN;
    // The full speed hardly depends on the gain, so a few rounds settle both.
    for _ in 0..4 {
        settings.easing = Easing::Exponential { gain };
        let speed = speed_to_cover(settings, generations, share);
        settings.speed = Some(speed);
        gain = (speed / GLIDER_SPEED).max(LEAST_GAIN);
    }
}

/// The speed at which so many generations have gone by after some share of the video's length.
fn speed_to_cover(settings: &ExportSettings, generations: u128, share: f64) -> f64 {
    let running = (share * settings.duration.unwrap_or_default() - settings.hold).max(1.0 / settings.fps);
    generations.max(1) as f64 / settings.easing.covered(running, settings.ease)
}
