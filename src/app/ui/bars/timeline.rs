//! The timeline: the population graph, with marks where changes were made. A drag or the arrows scrub it.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::accesskit::{self, Role};
use bevy_egui::egui::{
    Color32, CursorIcon, EventFilter, Key, Mesh, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use crate::app::action::{Action, ValueAction};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, colours};
use crate::app::ui::widgets::{self, ResponseExt};
use crate::life::Timeline;
use crate::numbers::{abbreviate, with_commas};

/// The room for the numbers under the graph, and the least from one to the next, in points.
const NUMBER_HEIGHT: f32 = 14.0;
const NUMBER_SPACING: f32 = 90.0;
/// A drag that comes this near to a mark, in points, lands on it.
const SNAP_DISTANCE: f32 = 3.0;

/// Where generations lie.
#[derive(Clone, Copy)]
struct Axis {
    rect: Rect,
    first: u128,
    length: u128,
}

impl Axis {
    fn x(self, generation: u128) -> f32 {
        self.rect.left()
            + self.rect.width() * (generation.saturating_sub(self.first) as f64 / self.length as f64) as f32
    }

    fn generation(self, x: f32) -> u128 {
        let share = f64::from((x - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0);
        self.first.saturating_add((share * self.length as f64).round() as u128)
    }
}

/// `last_target` is the generation that a drag has asked for already.
pub fn show(
    InMut(ui): InMut<Ui>,
    simulation: Res<Simulation>,
    mut sender: Sender,
    mut last_target: Local<Option<u128>>,
) {
    let size = vec2((ui.available_width() - 8.0).max(16.0), ui.available_height().min(52.0));
    let (rect, response) = widgets::custom_control(ui, size, Sense::click_and_drag(), "Timeline");
    let timeline = simulation.timeline();
    let now = simulation.status().generation;
    let [first, last] = timeline.span;
    let graph = rect.shrink2(vec2(4.0, 0.0)).with_max_y(rect.bottom() - NUMBER_HEIGHT);
    let axis = Axis { rect: graph, first, length: (last - first).max(1) };
    let span = format!("{} to {}", with_commas(first), with_commas(last));
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_role(Role::Slider);
        node.set_value(format!("Generation {}, of {span}", with_commas(now)));
        node.set_numeric_value(now as f64);
        node.set_min_numeric_value(first as f64);
        node.set_max_numeric_value(last as f64);
        node.add_action(accesskit::Action::Decrement);
        node.add_action(accesskit::Action::Increment);
    });
    let generation_at = |x: f32| {
        let can_miss = axis.length > axis.rect.width() as u128;
        let mark = timeline.marks.iter().find(|&&mark| can_miss && (axis.x(mark) - x).abs() < SNAP_DISTANCE);
        mark.copied().unwrap_or(axis.generation(x)).min(last)
    };
    let dragged_to = response.interact_pointer_pos().filter(|_| widgets::is_drag_for_control(ui.ctx()));
    let mut target = dragged_to.map(|at| generation_at(at.x));
    if response.has_focus() {
        let filter = EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    }
    let step = (axis.length / 100).max(1);
    let back = step * count_steps(&response, Key::ArrowLeft, accesskit::Action::Decrement);
    let forward = step * count_steps(&response, Key::ArrowRight, accesskit::Action::Increment);
    if target.is_none() && back != forward {
        target = Some(now.saturating_add(forward).saturating_sub(back).clamp(first, last));
    }

    paint_graph(ui, axis, timeline, now);
    paint_marks(ui, axis, timeline);
    let pointed = target.or(response.hover_pos().map(|at| generation_at(at.x)));
    paint_numbers(ui, axis, last, pointed);
    if let Some(pointed) = pointed {
        ui.painter().vline(axis.x(pointed), graph.y_range(), Stroke::new(1.0, colours().muted));
    }
    ui.painter().vline(axis.x(target.unwrap_or(now)), graph.y_range(), Stroke::new(2.0, colours().text));

    if target != *last_target {
        sender.send_value(target.map(ValueAction::GoTo));
    }
    *last_target = target;
    response.on_hover_cursor(CursorIcon::ResizeHorizontal).tooltip_with_keys(
        "The population over time, with a mark at each change. Drag to go back and forth",
        &[Action::StepBack, Action::Step],
    );
}

/// The steps in one direction that the keyboard or a screen reader has asked for.
fn count_steps(timeline: &Response, key: Key, request: accesskit::Action) -> u128 {
    let has_focus = timeline.has_focus();
    timeline.ctx.input(|input| {
        let presses = if has_focus { input.num_presses(key) } else { 0 };
        (presses + input.num_accesskit_action_requests(timeline.id, request)) as u128
    })
}

/// The generation under the pointer, the first, the last, and round ones between. One that has no room is left out.
fn paint_numbers(ui: &Ui, axis: Axis, last: u128, pointed: Option<u128>) {
    let step = round_step(axis.length, (axis.rect.width() / NUMBER_SPACING) as u128);
    let round = std::iter::successors(axis.first.checked_next_multiple_of(step), |at| at.checked_add(step));
    let others = [last, axis.first].into_iter().chain(round.take_while(|&at| at < last));
    let pointed = pointed.map(|at| (at, colours().text));
    let mut taken: Vec<Rect> = Vec::new();
    for (generation, colour) in pointed.into_iter().chain(others.map(|at| (at, colours().muted))) {
        let galley = ui.painter().layout_no_wrap(abbreviate(generation, 7), style::text(10.0), colour);
        let left = (axis.x(generation) - galley.size().x / 2.0).min(axis.rect.right() - galley.size().x);
        let place =
            Rect::from_min_size(pos2(left.max(axis.rect.left()), axis.rect.bottom() + 2.0), galley.size());
        if taken.iter().all(|other| !other.expand(8.0).intersects(place)) {
            ui.painter().galley(place.min, galley, colour);
            taken.push(place);
        }
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that divides a length into at most so many parts.
fn round_step(length: u128, parts: u128) -> u128 {
    let least = length.div_ceil(parts.max(1)).max(1);
    let power = 10u128.pow(least.ilog10());
    [1, 2, 5, 10]
        .into_iter()
        .map(|factor| power.saturating_mul(factor))
        .find(|&step| step >= least)
        .unwrap_or(least)
}

fn paint_marks(ui: &Ui, axis: Axis, timeline: &Timeline) {
    let mut marks = Vec::from_iter(timeline.marks.iter().map(|&mark| axis.x(mark)));
    marks.dedup_by(|later, earlier| *later - *earlier < 2.0);
    for x in marks {
        let foot = pos2(x, axis.rect.bottom());
        let corners = [vec2(0.0, -7.0), vec2(4.0, 0.0), vec2(-4.0, 0.0)].map(|corner| foot + corner);
        ui.painter().add(Shape::convex_polygon(corners.to_vec(), colours().warning, Stroke::NONE));
    }
}

fn paint_graph(ui: &Ui, axis: Axis, timeline: &Timeline, now: u128) {
    let rect = axis.rect;
    let points = &timeline.graph;
    ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, colours().raised));
    let [(_, start), later @ ..] = &points[..] else { return };
    // A picture loses nine cells in ten at once. That cliff is cut off, or it would flatten the rest.
    let later = later.iter().map(|&(_, population)| population).max().unwrap_or(0).max(1);
    let highest = (*start).clamp(later, later.saturating_add(later / 2));
    let place = |&(generation, population): &(u128, u128)| {
        pos2(
            axis.x(generation),
            rect.bottom() - (rect.height() - 4.0) * (population.min(highest) as f64 / highest as f64) as f32,
        )
    };
    let mut line: Vec<Pos2> = points.iter().map(place).collect();
    let end = line[line.len() - 1];
    line.dedup_by(|later, earlier| later.x - earlier.x < 1.5 && *later != end);

    // What is still to come is dimmer.
    let past = line.partition_point(|point| point.x <= axis.x(now));
    paint_area(ui, &line[past.saturating_sub(1)..], rect, colours().muted.gamma_multiply(0.7));
    paint_area(ui, &line[..past], rect, colours().accent);
}

fn paint_area(ui: &Ui, line: &[Pos2], rect: Rect, colour: Color32) {
    let mut area = Mesh::default();
    for (index, point) in (0..).zip(line) {
        area.colored_vertex(*point, colour.gamma_multiply(0.2));
        area.colored_vertex(pos2(point.x, rect.bottom()), colour.gamma_multiply(0.05));
        if index > 0 {
            area.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            area.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(area);
    ui.painter().line(line.to_vec(), Stroke::new(1.25, colour));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_round_and_few() {
        let steps = [(1, 6), (13, 6), (131, 6), (1_000_000, 6), (7, 0)]
            .map(|(length, parts)| round_step(length, parts));
        assert_eq!(steps, [1, 5, 50, 200_000, 10]);
        assert_eq!(round_step(u128::MAX, 1), u128::MAX);
    }
}
