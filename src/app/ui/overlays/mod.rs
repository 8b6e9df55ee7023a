//! What is drawn over the cells.

mod annotations;
mod editing;
mod neighbours;
mod objects;
pub mod toasts;

use bevy::math::DVec2;
use bevy::prelude::{InMut, Res, World};
use bevy_egui::egui::{Align2, Area, Color32, Pos2, Rect, Stroke, StrokeKind, Ui};

use super::run;
use super::sender::Sender;
use super::state::Panels;
use super::style::{self, colours};
use crate::app::action::Action;
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::files::Files;

/// Corners are drawn no farther outside the canvas than this, in points.
const MAX_OVERHANG: f64 = 20_000.0;

pub fn show(world: &mut World, ui: &mut Ui) {
    run(world, ui, objects::show);
    run(world, ui, annotations::show);
    run(world, ui, editing::show);
    run(world, ui, neighbours::show);
    run(world, ui, editing::show_cursor);
    run(world, ui, show_drop_target);
}

/// A colour that stands out from every theme's background and cells.
fn overlay_colour(appearance: &Appearance) -> Color32 {
    if appearance.theme.is_light() {
        Color32::from_rgb(0xC2, 0x41, 0x0C)
    } else {
        Color32::from_rgb(0xFB, 0xBF, 0x5A)
    }
}

/// Where a cell is on the screen, in points.
fn cell_rect(camera: &ViewCamera, x: i64, y: i64) -> Rect {
    let cell = camera.pixels_of_cell(x, y);
    let overhang = DVec2::splat(MAX_OVERHANG * camera.scale);
    let [min, max] = [cell.min, cell.max].map(|corner| {
        let corner = corner.clamp(camera.canvas.min - overhang, camera.canvas.max + overhang);
        Pos2::from((corner / camera.scale).as_vec2().to_array())
    });
    Rect { min, max }
}

fn show_drop_target(InMut(ui): InMut<Ui>, files: Res<Files>, panels: Res<Panels>) {
    if !files.hovering {
        return;
    }
    let fill = colours().inset.gamma_multiply(0.8);
    let outline = Stroke::new(2.0, colours().accent);
    ui.painter().rect(panels.canvas.shrink(8.0), 12, fill, outline, StrokeKind::Inside);
    let text = "Drop a picture, a pattern or a rule";
    ui.painter().text(
        panels.canvas.center(),
        Align2::CENTER_CENTER,
        text,
        style::strong(18.0),
        colours().accent,
    );
}

/// A phone has no key to bring the panels back.
pub fn show_leave_full_screen(InMut(ui): InMut<Ui>, mut sender: Sender) {
    let corner = Area::new("leave full screen".into()).anchor(Align2::RIGHT_TOP, [-8.0, 8.0]);
    corner.show(ui.ctx(), |ui| sender.icon_button(ui, Action::FullScreen, false));
}
