//! The World tab: speed, soup, boundary, size and rule.

use bevy_egui::egui::{Align, Button, Color32, Label, Ui, vec2};
use egui_phosphor::regular as icon;

use super::widgets::{self, muted};
use super::{Desk, rule};
use crate::app::Speed;
use crate::app::action::{Action, ValueAction};
use crate::life::{Boundary, Edges, Size, Topology};
use crate::numbers::parse_count;
use crate::seed::{Density, Symmetry};

const SYMMETRIES: [(Symmetry, &str, &str); 6] = [
    (Symmetry::None, "No symmetry", "Every cell by chance"),
    (Symmetry::Mirror, "Mirror", "The right half mirrors the left"),
    (Symmetry::Quad, "Four mirrors", "Mirrored left to right and top to bottom"),
    (Symmetry::Rotate2, "Half turn", "The same upside down"),
    (Symmetry::Rotate4, "Quarter turn", "The same after a quarter turn. It is sown in a square"),
    (
        Symmetry::Kaleidoscope,
        "Kaleidoscope",
        "Mirrored along both axes and both diagonals. It is sown in a square",
    ),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, desk, "Speed", |_, _| {}, speed);
    widgets::section(ui, desk, "Soup", shape, soup);
    widgets::section(
        ui,
        desk,
        "Boundary",
        |_, _| {},
        |ui, desk| {
            boundary(ui, desk);
            size(ui, desk);
            rule::show(ui, desk);
        },
    );
}

fn speed(ui: &mut Ui, desk: &mut Desk) {
    let speed = desk.playback.speed;
    let tip = ("Slower and faster", &[Action::Slower, Action::Faster][..]);
    let label = if speed.exponent().is_some() { "Generations per step" } else { "Generations per second" };
    let stop = widgets::slider(ui, (label, speed.to_string()), speed.stop(), 0..=Speed::LAST_STOP, tip);
    desk.change(stop.map(|stop| ValueAction::Speed(Speed::at_stop(stop))));
}

fn soup(ui: &mut Ui, desk: &mut Desk) {
    let percent = desk.recipe.density.fraction() * 100.0;
    let shown = format!("{} %", (percent * 10.0).round() / 10.0);
    let tip = ("The share of cells alive. Moving it sows the same seed again", &[][..]);
    let moved = widgets::slider(ui, ("Density", shown), percent.round() as u32, 0..=100, tip);
    desk.change(
        moved.map(|percent| ValueAction::Density(Density::from_fraction(f64::from(percent) / 100.0))),
    );

    ui.horizontal(|ui| {
        const BUTTON: f32 = 108.0;
        let (seed, width) = (desk.recipe.seed.to_string(), ui.available_width() - BUTTON - 8.0);
        let tooltip = "The same seed always gives the same soup";
        let typed = widgets::field(ui, "seed", seed, width, tooltip, |edit| edit.prefix(muted("Seed ")));
        let seed = |text: String| {
            parse_count(&text).ok().and_then(|seed| seed.try_into().ok()).map(ValueAction::Seed)
        };
        desk.submit(
            "Seed",
            typed.map(|text| seed(text).ok_or("expected a whole number from 0, of at most 19 digits")),
        );
        desk.wire(
            ui.add_sized(vec2(BUTTON, widgets::height(ui)), widgets::button(Action::NewSoup)),
            Action::NewSoup,
        );
    });
}

fn shape(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 6.0;
    patch(ui, desk);
    let chosen =
        widgets::picker(ui, desk.recipe.symmetry, &SYMMETRIES, "What the soup looks the same under", true);
    desk.change(chosen.map(ValueAction::Symmetry));
}

fn patch(ui: &mut Ui, desk: &mut Desk) {
    let current = desk.recipe.patch;
    let name = |patch: Option<Size>| {
        patch.map_or("Whole grid".to_owned(), |size| format!("{} × {}", size.width(), size.height()))
    };
    let opener = widgets::dropdown(ui, muted(name(current)).size(12.0), Color32::TRANSPARENT);
    widgets::menu(&widgets::tip(opener, "Where the soup is sown", &[]), 200.0, |ui| {
        for patch in [None].into_iter().chain([16, 32, 64, 128].map(|side| Some(Size::clamped(side, side)))) {
            let tooltip =
                if patch.is_some() { "Sow only this much, in the middle" } else { "Sow everywhere" };
            if widgets::choice(ui, &name(patch), "", patch == current, tooltip) {
                desk.change(ValueAction::Patch(patch));
            }
        }
        ui.separator();
        let typed = widgets::field(ui, "patch", String::new(), 200.0, "Width and height", |edit| {
            edit.hint_text("Another size: 40x20")
        });
        if typed.is_some() {
            ui.close();
        }
        desk.submit("Patch", typed.map(|text| text.parse().map(|size| ValueAction::Patch(Some(size)))));
    });
}

/// A boundary's label, and what it does.
fn about(edges: Edges) -> (&'static str, &'static str) {
    let Edges::Bounded(boundary) = edges else { return ("Infinite", "No edge at all") };
    match boundary {
        Boundary::Dead => ("Dead edge", "Everything outside the grid is dead"),
        Boundary::Torus => ("Wrap", "A torus: what leaves at one edge comes back at the opposite one"),
        Boundary::Klein => ("Klein bottle", "Wraps, and comes back mirrored at the top and bottom"),
        Boundary::KleinSideways => ("Klein bottle", "Wraps, and comes back mirrored at the sides"),
        Boundary::Cross => ("Cross-surface", "Wraps, and comes back mirrored at every edge"),
        Boundary::Sphere => {
            ("Sphere", "The top joins the left edge, and the bottom the right. The grid is square")
        }
        Boundary::Mirror => ("Mirror", "Each edge reflects the cells beside it"),
        Boundary::Alive => ("Live edge", "Everything outside the grid is alive"),
    }
}

fn boundary(ui: &mut Ui, desk: &mut Desk) {
    const IN_VIEW: [Edges; 3] =
        [Edges::Infinite, Edges::Bounded(Boundary::Dead), Edges::Bounded(Boundary::Torus)];
    let current = Edges::from_topology(desk.grid.status.topology);
    let chosen = IN_VIEW.iter().position(|&edges| edges == current);
    let more = format!("{} {}", if chosen.is_some() { "More" } else { about(current).0 }, icon::CARET_DOWN);
    let [infinite, dead, torus] = IN_VIEW.map(|edges| about(edges).0);
    let [responses @ .., opener] =
        widgets::segments(ui, [infinite, dead, torus, &more], chosen.unwrap_or(IN_VIEW.len()));
    for (edges, response) in IN_VIEW.into_iter().zip(responses) {
        if widgets::tip(response, about(edges).1, &[]).clicked() {
            desk.change(ValueAction::Edges(edges));
        }
    }
    widgets::menu(&widgets::tip(opener, "Other ways to join the edges", &[]), 160.0, |ui| {
        for edges in Edges::all_named().filter(|edges| !IN_VIEW.contains(edges)) {
            if widgets::choice(ui, about(edges).0, "", edges.name() == current.name(), about(edges).1) {
                desk.change(ValueAction::Edges(edges));
            }
        }
    });
}

fn size(ui: &mut Ui, desk: &mut Desk) {
    let edges = Edges::from_topology(desk.grid.status.topology);
    let sides = [desk.recipe.size.width(), desk.recipe.size.height()];
    let widths = sides.map(|side| (side.to_string().len() as f32 * 8.5 + 18.0).max(60.0));
    let label = if Topology::finite_rect(desk.grid.status.topology).is_none() { "Soup size" } else { "Size" };
    // From left to right, which is also the order of the Tab key.
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label(label);
        ui.add_space((ui.available_width() - widths[0] - widths[1] - 68.0).max(0.0));
        let fill = Button::new(muted(Action::FillView.info().icon).size(16.0)).frame_when_inactive(false);
        desk.wire(ui.add_sized(vec2(44.0, widgets::height(ui)), fill), Action::FillView);
        for (axis, name, tooltip) in [(0, "width", "Cells across"), (1, "height", "Cells down")] {
            let typed = widgets::field(ui, name, sides[axis].to_string(), widths[axis], tooltip, |edit| {
                edit.horizontal_align(Align::Center)
            });
            let size = |text: String| match axis {
                _ if edges == Edges::Bounded(Boundary::Sphere) => format!("{text}x{text}"),
                0 => format!("{text}x{}", sides[1]),
                _ => format!("{}x{text}", sides[0]),
            };
            desk.submit("Size", typed.map(|text| size(text).parse().map(ValueAction::Size)));
            if axis == 0 {
                ui.add_sized(vec2(12.0, widgets::height(ui)), Label::new(muted("×")));
            }
        }
    });
}
