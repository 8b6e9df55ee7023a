//! Play, pause and step, and the generation.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{Align, Align2, Layout, Rect, Response, Sense, Shape, Stroke, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::app::action::Action;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::state::Panels;
use crate::app::ui::style::{self, colours};
use crate::app::ui::widgets::{self, ResponseExt};
use crate::numbers::abbreviate;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut panels: ResMut<Panels>,
    simulation: Res<Simulation>,

    mut sender: Sender,
) {
    let playback = simulation.playback();
    ui.spacing_mut().item_spacing.x = if panels.is_narrow { 0.0 } else { 4.0 };
    sender.icon_button(ui, Action::Restart, false);
    if !panels.is_narrow {
        sender.icon_button(ui, Action::PlayBackwards, playback.is_playing() && playback.is_backwards());
    }
    sender.icon_button(ui, Action::StepBack, false);
    sender.send_on_click(play_button(ui, playback.is_playing()), Action::PlayPause);
    sender.icon_button(ui, Action::Step, false);
    let digits = if panels.is_narrow { 8 } else { 18 };
    let [_, last] = simulation.timeline().span;
    let [generation, last] = [simulation.status().generation, last].map(|number| abbreviate(number, digits));
    sender.send_on_click(generation_button(ui, generation, &last), Action::GoTo);
    if panels.is_narrow {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = widgets::icon_button(ui, icon::SLIDERS_HORIZONTAL, "Settings", panels.is_sheet_open);
            if button.tooltip("Show or hide the settings").clicked() {
                panels.is_sheet_open = !panels.is_sheet_open;
            }
        });
    }
}

fn play_button(ui: &mut Ui, is_playing: bool) -> Response {
    let name = Action::PlayPause.info().label;
    let (rect, response) = widgets::custom_control(ui, vec2(44.0, 44.0), Sense::click(), name);
    let painter = ui.painter();
    painter.circle_filled(rect.center(), 20.0, widgets::primary_fill(&response));
    if is_playing {
        for x in [-4.0, 4.0] {
            let bar = Rect::from_center_size(rect.center() + vec2(x, 0.0), vec2(4.0, 14.0));
            painter.rect_filled(bar, 1, colours().inset);
        }
    } else {
        let corners =
            [vec2(-4.5, -7.5), vec2(8.0, 0.0), vec2(-4.5, 7.5)].map(|corner| rect.center() + corner);
        painter.add(Shape::convex_polygon(corners.to_vec(), colours().inset, Stroke::NONE));
    }
    response.with_value(if is_playing { "Playing" } else { "Paused" })
}

/// It has room for the timeline's `last` generation, or the timeline would move as it is dragged.
fn generation_button(ui: &mut Ui, generation: String, last: &str) -> Response {
    let widest = last.replace(|digit: char| digit.is_ascii_digit(), "0");
    let widest = ui.painter().layout_no_wrap(widest, style::strong(17.0), colours().text);
    let number = ui.painter().layout_no_wrap(generation.clone(), style::strong(17.0), colours().text);
    let size = vec2(number.size().x.max(widest.size().x).max(96.0) + 16.0, 44.0);
    let (rect, response) = widgets::custom_control(ui, size, Sense::click(), Action::GoTo.info().label);
    let painter = ui.painter();
    if response.hovered() {
        painter.rect_filled(rect, 8, colours().raised);
    }
    painter.text(
        rect.min + vec2(8.0, 4.0),
        Align2::LEFT_TOP,
        "Generation",
        style::text(11.0),
        colours().muted,
    );
    painter.galley(rect.min + vec2(8.0, 19.0), number, colours().text);
    response.with_value(&generation)
}
