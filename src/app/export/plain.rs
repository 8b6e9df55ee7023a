//! The settings of an export without a preset: the window's cells in the window's look, at a pace that suits the format.

use super::choices::{ExportChoices, Length, Pace};
use crate::app::appearance::Appearance;
use crate::app::simulation::Simulation;
use crate::export::{ExportFormat, ExportSettings, ExportTarget, ScriptSettings};
use crate::life::{Rect, Size};
use crate::paint::{Aspect, Glow, Scale};
use crate::seed::Method;

/// For a picture, in seconds: at full speed it would be gone in three frames.
const PICTURE_HOLD: f64 = 1.5;
const PICTURE_EASE: f64 = 3.0;
/// The most of a video's length that holding, and easing, take by default.
const MAX_HOLD_SHARE: f64 = 0.2;
const MAX_EASE_SHARE: f64 = 0.4;
/// A GIF or an APNG of a picture packs badly, so by default it is small, slow and short.
const SMALL_FRAME: Size = Size::clamped(512, 512);
const SMALL_FPS: f64 = 12.5;
const SMALL_SECONDS: f64 = 4.0;
/// The shorter side of a GIF or an APNG that has a shape.
const SMALL_SIDE: u32 = 360;

pub fn settings(
    choices: &ExportChoices,
    target: &ExportTarget,
    view: Option<Rect>,
    simulation: &Simulation,
    appearance: &Appearance,
) -> ExportSettings {
    let document = simulation.document();
    let status = simulation.status();
    let format = target.format();
    let takes_picture_colours =
        choices.picture_colours.unwrap_or(appearance.picture_colours && choices.theme.is_none());
    let can_glow = !format.is_numeric() && format != ExportFormat::Svg;
    let can_be_fed = !format.is_numeric() && !target.is_still();
    // A camera has no frames but the present one.
    let feed = document.feed().filter(|feed| can_be_fed && !feed.footage().is_live());
    let fed_cells = feed.as_ref().filter(|_| status.topology.is_none()).map(|feed| feed.cells());
    let mut settings = ExportSettings {
        view: view.or(fed_cells),
        metadata: (*document.metadata).clone(),
        theme: choices.theme.unwrap_or(appearance.theme),
        tint: if takes_picture_colours { document.tint().cloned() } else { None },
        glow: if can_glow { appearance.glow } else { Glow::OFF },
        transparent: choices.transparent && format.can_be_transparent(),
        feed,
        script: simulation
            .script()
            .filter(|_| appearance.shows_labels && !format.is_numeric())
            .and_then(ScriptSettings::labels_of),
        ..ExportSettings::default()
    };

    let method = document.placement().map(|placement| placement.method);
    let packs_badly = matches!(format, ExportFormat::Gif | ExportFormat::Apng);
    let is_small = packs_badly && method.is_some();
    settings.scale = match (choices.aspect, choices.scale, settings.view.or(status.extent)) {
        (Some(_), Scale::Frame(frame), _) => Scale::Fill(frame),
        (Some(aspect), ..) => {
            Scale::Fill(aspect.frame(if packs_badly { SMALL_SIDE } else { Aspect::DEFAULT_SIDE }))
        }
        (None, Scale::Auto, Some(cells)) if is_small => small_scale(cells),
        (None, scale, _) => scale,
    };
    set_length(&mut settings, choices, is_small);

    let begins_as_picture = method.is_some_and(|method| !matches!(method, Method::Assemble | Method::Living));
    let lingers = begins_as_picture && format.is_animated() && settings.feed.is_none();
    let seconds = settings.duration.unwrap_or(f64::INFINITY);
    let lingering = |usual: f64, share: f64| if lingers { usual.min(share * seconds) } else { 0.0 };
    settings.hold = choices.hold.unwrap_or(lingering(PICTURE_HOLD, MAX_HOLD_SHARE));
    settings.ease = choices.ease.unwrap_or(lingering(PICTURE_EASE, MAX_EASE_SHARE));
    settings.fade = matches!(choices.pace, Some(Pace::GenerationsPerSecond(speed)) if speed < settings.fps);
    if let (Some(Method::Mosaic), Some(cells)) = (method, status.extent) {
        // A crash eats through a mosaic in about as many generations as its longer side has cells.
        let frames =
            settings.duration.map_or(settings.snapshots.into(), |seconds| settings.frames_in(seconds));
        settings.step = cells.width().max(cells.height()).div_ceil(frames.max(1).into());
    }
    settings
}

fn set_length(settings: &mut ExportSettings, choices: &ExportChoices, is_small: bool) {
    let usual_seconds = f64::from(settings.snapshots) / settings.fps;
    settings.fps = choices.fps.unwrap_or(if is_small { SMALL_FPS } else { settings.fps });
    match choices.length {
        Some(Length::Seconds(seconds)) => settings.duration = Some(seconds),
        Some(Length::Frames(frames)) => settings.snapshots = frames,
        None if is_small => settings.duration = Some(SMALL_SECONDS),
        None => {
            let footage_seconds = settings.feed.as_ref().and_then(|feed| feed.footage().duration());
            settings.duration = footage_seconds.filter(|&seconds| seconds > usual_seconds);
        }
    }
}

/// Whole pixels a cell, if the cells fit the small frame at all.
fn small_scale(cells: Rect) -> Scale {
    let Ok(size) = Size::new(cells.width(), cells.height()) else { return Scale::Frame(SMALL_FRAME) };
    let fitted = size.scaled_to_fit(SMALL_FRAME);
    match (fitted.width() / size.width()).min(fitted.height() / size.height()) {
        0 => Scale::Frame(fitted),
        side => Scale::Cell(Size::clamped(side, side)),
    }
}
