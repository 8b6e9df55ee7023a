//! Play, pause and step, and the generation.

use bevy_egui::egui::{Align, Align2, Layout, Rect, Sense, Shape, Stroke, Ui, vec2};
use egui_phosphor::regular as icon;

use super::style::{self, colours};
use super::{Desk, bars, timeline, widgets};
use crate::app::action::Action;
use crate::numbers::abbreviate;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = if desk.state.narrow { 0.0 } else { 4.0 };
        bars::icon_command(ui, desk, Action::Restart, false);
        if !desk.state.narrow {
            bars::icon_command(
                ui,
                desk,
                Action::PlayBackwards,
                desk.playback.playing && desk.playback.backwards,
            );
        }
        bars::icon_command(ui, desk, Action::StepBack, false);
        play_button(ui, desk);
        bars::icon_command(ui, desk, Action::Step, false);
        generation(ui, desk);
        if desk.state.narrow {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button =
                    widgets::icon_button(ui, icon::SLIDERS_HORIZONTAL, "Settings", desk.state.sheet_open);
                desk.state.sheet_open ^= widgets::tip(button, "Show or hide the settings", &[]).clicked();
            });
        } else {
            timeline::show(ui, desk, 44.0);
        }
    });
}

fn play_button(ui: &mut Ui, desk: &mut Desk) {
    let (rect, response) =
        widgets::control(ui, vec2(44.0, 44.0), Sense::click(), Action::PlayPause.info().label);
    let (painter, middle) = (ui.painter(), rect.center());
    painter.circle_filled(middle, 20.0, widgets::accent_for(&response));
    if desk.playback.playing {
        for x in [-4.0, 4.0] {
            painter.rect_filled(
                Rect::from_center_size(middle + vec2(x, 0.0), vec2(4.0, 14.0)),
                1,
                colours().well,
            );
        }
    } else {
        let corners = [vec2(-4.5, -7.5), vec2(8.0, 0.0), vec2(-4.5, 7.5)];
        painter.add(Shape::convex_polygon(
            corners.map(|corner| middle + corner).to_vec(),
            colours().well,
            Stroke::NONE,
        ));
    }
    desk.wire(response, Action::PlayPause);
}

fn generation(ui: &mut Ui, desk: &mut Desk) {
    let text = abbreviate(desk.grid.status.generation, if desk.state.narrow { 8 } else { 18 });
    let number = ui.painter().layout_no_wrap(text, style::strong(17.0), colours().text);
    let size = vec2(number.size().x.max(96.0) + 16.0, 44.0);
    let (rect, response) = widgets::control(ui, size, Sense::click(), Action::GoTo.info().label);
    if response.hovered() {
        ui.painter().rect_filled(rect, 8, colours().raised);
    }
    ui.painter().text(
        rect.left_top() + vec2(8.0, 4.0),
        Align2::LEFT_TOP,
        "Generation",
        style::text(11.0),
        colours().muted,
    );
    ui.painter().galley(rect.left_top() + vec2(8.0, 19.0), number, colours().text);
    desk.wire(response, Action::GoTo);
}
