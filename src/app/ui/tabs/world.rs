//! The World tab's sections for the speed, the soup, the boundary and the size.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Align, Button, Color32, Label, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::app::action::{Action, ValueAction};
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::widgets::{self, Choice, Dropdown, Field, ResponseExt, choice, muted};
use crate::life::{Boundary, Edges, Size, SizeError, Topology};
use crate::numbers::parse_count;
use crate::seed::{Density, Symmetry};
use crate::session::Speed;

const COMMON_EDGES: [Edges; 3] =
    [Edges::Infinite, Edges::Bounded(Boundary::Dead), Edges::Bounded(Boundary::Torus)];
const SYMMETRIES: [Choice<Symmetry>; 6] = [
    choice(Symmetry::None, "No symmetry", "Every cell is random"),
    choice(Symmetry::Mirror, "Mirror", "The right half mirrors the left"),
    choice(Symmetry::Quad, "Four mirrors", "Mirrored left to right and top to bottom"),
    choice(Symmetry::Rotate2, "Half turn", "The same upside down"),
    choice(Symmetry::Rotate4, "Quarter turn", "The same after a quarter turn. It fills a square"),
    choice(
        Symmetry::Kaleidoscope,
        "Kaleidoscope",
        "Mirrored along both axes and both diagonals. It fills a square",
    ),
];

pub fn show_speed(
    InMut(ui): InMut<Ui>,
    simulation: Res<Simulation>,
    preferences: Res<UserPreferences>,
    mut sender: Sender,
) {
    let speed = simulation.speed(&preferences);
    widgets::section(ui, |ui| {
        widgets::heading(ui, "Speed");
        let label =
            if speed.exponent().is_some() { "Generations per step" } else { "Generations per second" };
        let slider =
            widgets::labelled_slider(ui, label, speed.to_string(), speed.stop(), 0..=Speed::LAST_STOP);
        slider.response.tooltip_with_keys("Slower and faster", &[Action::Slower, Action::Faster]);
        sender.send_value(slider.inner.map(|stop| ValueAction::Speed(Speed::at_stop(stop))));
    });
}

pub fn show_soup(InMut(ui): InMut<Ui>, simulation: Res<Simulation>, mut sender: Sender) {
    let soup = simulation.document().soup;
    let is_on_grid = simulation.document().is_unedited_soup();
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, if is_on_grid { "Soup" } else { "Next soup" }, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 6.0;
            patch_menu(ui, soup.patch, &mut sender);
            let symmetries = Dropdown::new("Symmetry", "What the soup looks the same under", &SYMMETRIES);
            sender.send_value(symmetries.subtle().show(ui, soup.symmetry).map(ValueAction::Symmetry));
        });
        density_slider(ui, soup.density, is_on_grid, &mut sender);
        ui.horizontal(|ui| {
            const BUTTON_WIDTH: f32 = 108.0;
            let width = ui.available_width() - BUTTON_WIDTH - 8.0;
            let field = Field::new(
                "Soup seed",
                soup.seed,
                width,
                "Type a seed to make its soup. The same seed always gives the same one",
            );
            sender.send_value(field.prefix("Seed ").for_number().parse(ui, parse_seed));
            sender.button(ui, Action::NewSoup, BUTTON_WIDTH);
        });
    });
}

fn parse_seed(text: &str) -> Result<ValueAction, &'static str> {
    let seed = parse_count(text).ok().and_then(|seed| seed.try_into().ok());
    seed.map(ValueAction::Seed).ok_or("expected a whole number from 0, of at most 19 digits")
}

fn density_slider(ui: &mut Ui, density: Density, is_on_grid: bool, sender: &mut Sender) {
    let percent = density.fraction() * 100.0;
    let text = format!("{} %", (percent * 10.0).round() / 10.0);
    let slider = widgets::labelled_slider(ui, "Density", text, percent.round() as u32, 0..=100);
    slider.response.tooltip(if is_on_grid {
        "The share of cells alive. Moving it makes the soup again from the same seed"
    } else {
        "The share of cells alive in the next soup. The cells on the grid stay as they are"
    });
    if let Some(percent) = slider.inner {
        sender.send_value(ValueAction::Density(Density::from_fraction(f64::from(percent) / 100.0)));
    }
}

fn patch_menu(ui: &mut Ui, current: Option<Size>, sender: &mut Sender) {
    let label = |patch: Option<Size>| {
        patch.map_or("Whole grid".to_owned(), |size| format!("{} × {}", size.width(), size.height()))
    };
    let opener =
        widgets::dropdown_button(ui, "Soup area", muted(label(current)).size(12.0), Color32::TRANSPARENT);
    widgets::menu(&opener.tooltip("The part of the grid that the soup fills"), 200.0, |ui| {
        let squares = [16, 32, 64, 128].map(|side| Some(Size::clamped(side, side)));
        for patch in [None].into_iter().chain(squares) {
            let tooltip =
                if patch.is_some() { "Fill only this much, in the middle" } else { "Fill all of it" };
            if widgets::menu_entry(ui, &label(patch), "", patch == current).tooltip(tooltip).clicked() {
                sender.send_value(ValueAction::Patch(patch));
            }
        }
        ui.separator();
        let field =
            Field::new("Another soup area", "", 200.0, "Width and height").hint("Another size: 40x20");
        if let Some(size) = field.parse(ui, str::parse) {
            sender.send_value(ValueAction::Patch(Some(size)));
            ui.close();
        }
    });
}

pub fn show_boundary(InMut(ui): InMut<Ui>, simulation: Res<Simulation>, mut sender: Sender) {
    let topology = simulation.status().topology;
    let edges = Edges::from_topology(topology);
    widgets::heading_with(ui, "Boundary", |ui| {
        if !COMMON_EDGES.contains(&edges) {
            ui.label(muted(edges_choice(edges).label).size(12.0));
        }
    });
    boundary_segments(ui, edges, &mut sender);
    size_fields(ui, simulation.grid_size(), topology, &mut sender);
}

fn edges_choice(edges: Edges) -> Choice<Edges> {
    let named = |label, tooltip| choice(edges, label, tooltip);
    let Edges::Bounded(boundary) = edges else { return named("Infinite", "No edge at all") };
    match boundary {
        Boundary::Dead => named("Dead edge", "Everything outside the grid is dead"),
        Boundary::Torus => named("Wrap", "A torus: what leaves at one edge comes back at the opposite one"),
        Boundary::Klein => named("Klein bottle", "Wraps, and comes back mirrored at the top and bottom"),
        Boundary::KleinSideways => named("Klein bottle", "Wraps, and comes back mirrored at the sides"),
        Boundary::Cross => named("Cross-surface", "Wraps, and comes back mirrored at every edge"),
        Boundary::Sphere => {
            named("Sphere", "The top joins the left edge, and the bottom the right. The grid is square")
        }
        Boundary::Mirror => named("Mirror", "Each edge reflects the cells beside it"),
        Boundary::Alive => named("Live edge", "Everything outside the grid is alive"),
    }
}

fn boundary_segments(ui: &mut Ui, current: Edges, sender: &mut Sender) {
    let position = COMMON_EDGES.iter().position(|&edges| edges == current);
    let more = format!("More {}", icon::CARET_DOWN);
    let [infinite, dead, torus] = COMMON_EDGES.map(|edges| edges_choice(edges).label);
    let [responses @ .., opener] =
        widgets::segments(ui, [infinite, dead, torus, &more], position.or(Some(COMMON_EDGES.len())));
    for (edges, response) in COMMON_EDGES.into_iter().zip(responses) {
        if response.tooltip(edges_choice(edges).tooltip).clicked() {
            sender.send_value(ValueAction::Edges(edges));
        }
    }
    widgets::menu(
        &opener.named("More boundaries").with_role(Role::Button).tooltip("Other ways to join the edges"),
        160.0,
        |ui| {
            for edges in Edges::all_named().filter(|edges| !COMMON_EDGES.contains(edges)) {
                let Choice { label, tooltip, .. } = edges_choice(edges);
                if widgets::menu_entry(ui, label, "", edges.name() == current.name())
                    .tooltip(tooltip)
                    .clicked()
                {
                    sender.send_value(ValueAction::Edges(edges));
                }
            }
        },
    );
}

fn size_fields(ui: &mut Ui, size: Size, topology: Option<Topology>, sender: &mut Sender) {
    let is_square = Edges::from_topology(topology) == Edges::Bounded(Boundary::Sphere);
    let field_width = |side: u32| (side.to_string().len() as f32 * 8.5 + 18.0).max(60.0);
    let field = |name, side, tooltip| {
        Field::new(name, side, field_width(side), tooltip).align(Align::Center).for_number()
    };
    let height = widgets::control_height(ui);
    // From left to right, which is also the order of the Tab key.
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label(if Topology::finite_rect(topology).is_none() { "Soup size" } else { "Size" });
        let needed = field_width(size.width()) + field_width(size.height()) + 68.0;
        ui.add_space((ui.available_width() - needed).max(0.0));
        let info = Action::FillView.info();
        let fill_view = Button::new(muted(info.icon).size(16.0)).frame_when_inactive(false);
        sender.send_on_click(ui.add_sized(vec2(44.0, height), fill_view).named(info.label), Action::FillView);

        let square_or = |side: u128, width: u128, height: u128| {
            if is_square { Size::new(side, side) } else { Size::new(width, height) }
        };
        let across = field("Width", size.width(), "Cells across, or a whole size such as 320x180")
            .parse(ui, |text| parse_side(text, |side| square_or(side, side, size.height().into())));
        ui.add_sized(vec2(12.0, height), Label::new(muted("×")));
        let down = field("Height", size.height(), "Cells down")
            .parse(ui, |text| parse_side(text, |side| square_or(side, size.width().into(), side)));
        sender.send_value(across.or(down).map(ValueAction::Size));
    });
}

/// One side of the grid, or else both.
fn parse_side(text: &str, size_with_side: impl Fn(u128) -> Result<Size, SizeError>) -> Result<Size, String> {
    parse_count(text).map_or_else(|_| text.parse(), size_with_side).map_err(|error| match error {
        SizeError::Malformed => "expected a whole number of cells, or a size such as 320x180".to_owned(),
        other => other.to_string(),
    })
}
