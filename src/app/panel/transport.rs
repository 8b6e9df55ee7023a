//! Play, pause and step, the generation, and the population graph.

use bevy_egui::egui::{
    Align, Align2, Color32, Layout, Mesh, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use egui_phosphor::regular as icon;

use super::style::{self, ACCENT, MUTED, RAISED, TEXT, WELL};
use super::{Desk, bars, widgets};
use crate::app::command::Command;
use crate::numbers::brief;

/// A short run does not fill the graph: it is drawn as part of this many generations.
const SHORTEST_AXIS: u128 = 200;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal_centered(|ui| {
        bars::icon_command(ui, desk, Command::Restart, false);
        play_button(ui, desk);
        bars::icon_command(ui, desk, Command::Step, false);
        generation(ui, desk);
        if desk.state.narrow {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button =
                    widgets::icon_button(ui, icon::SLIDERS_HORIZONTAL, "Settings", desk.state.sheet_open);
                desk.state.sheet_open ^= widgets::tip(button, "Show or hide the settings", &[]).clicked();
            });
        } else {
            let (rect, response) =
                ui.allocate_exact_size(vec2((ui.available_width() - 8.0).max(0.0), 44.0), Sense::hover());
            graph(ui, rect, &desk.grid.graph);
            widgets::tip(response, "The population since the start", &[]);
        }
    });
}

fn play_button(ui: &mut Ui, desk: &mut Desk) {
    let (rect, response) =
        widgets::control(ui, vec2(44.0, 44.0), Sense::click(), Command::PlayPause.about().label);
    let (painter, middle) = (ui.painter(), rect.center());
    painter.circle_filled(middle, 20.0, widgets::accent_for(&response));
    if desk.playback.playing || desk.playback.journey.is_some() {
        for x in [-4.0, 4.0] {
            painter.rect_filled(Rect::from_center_size(middle + vec2(x, 0.0), vec2(4.0, 14.0)), 1, WELL);
        }
    } else {
        let corners = [vec2(-4.5, -7.5), vec2(8.0, 0.0), vec2(-4.5, 7.5)];
        painter.add(Shape::convex_polygon(
            corners.map(|corner| middle + corner).to_vec(),
            WELL,
            Stroke::NONE,
        ));
    }
    desk.wire(response, Command::PlayPause);
}

fn generation(ui: &mut Ui, desk: &mut Desk) {
    let text = brief(desk.grid.status.generation, if desk.state.narrow { 8 } else { 18 });
    let number = ui.painter().layout_no_wrap(text, style::strong(17.0), TEXT);
    let size = vec2(number.size().x.max(96.0) + 16.0, 44.0);
    let (rect, response) = widgets::control(ui, size, Sense::click(), Command::GoTo.about().label);
    if response.hovered() {
        ui.painter().rect_filled(rect, 8, RAISED);
    }
    ui.painter().text(
        rect.left_top() + vec2(8.0, 4.0),
        Align2::LEFT_TOP,
        "Generation",
        style::text(11.0),
        MUTED,
    );
    ui.painter().galley(rect.left_top() + vec2(8.0, 19.0), number, TEXT);
    desk.wire(response, Command::GoTo);
}

fn graph(ui: &Ui, rect: Rect, points: &[(u128, u128)]) {
    let painter = ui.painter();
    painter.hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, RAISED));
    let [(first, _), .., (last, _)] = *points else { return };
    // A picture loses nine cells in ten at once. That cliff is cut off, or it would flatten the rest.
    let later = points[1..].iter().map(|&(_, population)| population).max().unwrap_or(0).max(1);
    let highest = points[0].1.clamp(later, later * 3 / 2);
    let axis = (last - first).max(SHORTEST_AXIS) as f32;
    let place = |&(generation, population): &(u128, u128)| {
        pos2(
            rect.left() + rect.width() * (generation - first) as f32 / axis,
            rect.bottom() - (rect.height() - 2.0) * population.min(highest) as f32 / highest as f32,
        )
    };
    let mut line: Vec<Pos2> = points.iter().map(place).collect();
    let now = line[line.len() - 1];
    line.dedup_by(|later, earlier| later.x - earlier.x < 1.5 && *later != now);

    let mut area = Mesh::default();
    for (index, point) in (0..).zip(&line) {
        area.colored_vertex(*point, ACCENT.gamma_multiply(0.2));
        area.colored_vertex(pos2(point.x, rect.bottom()), ACCENT.gamma_multiply(0.05));
        if index > 0 {
            area.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            area.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(area);
    painter.line(line, Stroke::new(1.25, ACCENT));
    painter.circle_filled(now, 2.5, Color32::WHITE);
}
