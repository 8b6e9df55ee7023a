//! The timeline: the population graph, with marks where changes were made. A drag or the arrows scrub it.

use bevy_egui::egui::{
    Color32, CursorIcon, EventFilter, Key, Mesh, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::style::colours;
use super::{Desk, widgets};
use crate::app::action::{Action, ValueAction};
use crate::life::Timeline;

/// A short run does not fill the timeline: it is drawn as part of this many generations.
const SHORTEST_AXIS: u128 = 200;
/// A drag that comes this near to a mark, in points, lands on it.
const SNAP: f32 = 3.0;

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

pub fn show(ui: &mut Ui, desk: &mut Desk, height: f32) {
    let size = vec2((ui.available_width() - 8.0).max(16.0), height);
    let (rect, response) = widgets::control(ui, size, Sense::click_and_drag(), "Timeline");
    let (chronicle, now) = (&desk.grid.timeline, desk.grid.status.generation);
    let [first, last] = chronicle.span;
    let axis = Axis { rect: rect.shrink2(vec2(4.0, 0.0)), first, length: (last - first).max(SHORTEST_AXIS) };
    let aim = |x: f32| {
        let mark = chronicle
            .marks
            .iter()
            .find(|&&mark| (axis.x(mark) - x).abs() < SNAP && axis.length > axis.rect.width() as u128);
        mark.copied().unwrap_or(axis.generation(x)).min(last)
    };
    let mut wanted = response.interact_pointer_pos().map(|at| aim(at.x));
    if response.has_focus() {
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(
                response.id,
                EventFilter { horizontal_arrows: true, ..Default::default() },
            )
        });
        let [back, on] = [Key::ArrowLeft, Key::ArrowRight]
            .map(|key| ui.input(|input| input.num_presses(key)) as u128 * (axis.length / 100));
        wanted =
            wanted.or((back != on).then(|| now.saturating_add(on).saturating_sub(back).clamp(first, last)));
    }

    graph(ui, axis, chronicle, now);
    let painter = ui.painter();
    let mut marks = Vec::from_iter(chronicle.marks.iter().map(|&mark| axis.x(mark)));
    marks.dedup_by(|later, earlier| *later - *earlier < 2.0);
    for x in marks {
        let corners =
            [vec2(0.0, -7.0), vec2(4.0, 0.0), vec2(-4.0, 0.0)].map(|corner| pos2(x, rect.bottom()) + corner);
        painter.add(Shape::convex_polygon(corners.to_vec(), colours().warning, Stroke::NONE));
    }
    if let Some(at) = response.hover_pos().filter(|_| wanted.is_none()) {
        painter.vline(axis.x(aim(at.x)), rect.y_range(), Stroke::new(1.0, colours().muted));
    }
    painter.vline(axis.x(wanted.unwrap_or(now)), rect.y_range(), Stroke::new(2.0, colours().text));

    let is_moved = std::mem::replace(&mut desk.state.scrubbed, wanted) != wanted;
    desk.change(wanted.filter(|_| is_moved).map(ValueAction::GoTo));
    let tooltip = "The population over time, with a mark at each change. Drag to go back and forth";
    widgets::tip(
        response.on_hover_cursor(CursorIcon::ResizeHorizontal),
        tooltip,
        &[Action::StepBack, Action::Step],
    );
}

fn graph(ui: &Ui, axis: Axis, chronicle: &Timeline, now: u128) {
    let (painter, rect, points) = (ui.painter(), axis.rect, &chronicle.graph);
    painter.hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, colours().raised));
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
    area(ui, &line[past.saturating_sub(1)..], rect, colours().muted.gamma_multiply(0.7));
    area(ui, &line[..past], rect, colours().accent);
}

fn area(ui: &Ui, line: &[Pos2], rect: Rect, colour: Color32) {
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
