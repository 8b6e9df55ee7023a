//! The Analyse tab's sections on what the pattern does and what it leaves.

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::{Align2, Button, Color32, Rect, Response, RichText, Sense, Spinner, Ui, Vec2, vec2};

use crate::analysis::{Analysis, CensusEntry, Growth, PatternKind, Species};
use crate::app::action::{Action, OnSettling, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::inspector::{Analyser, Inspector, describe_edges};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, Choice, Dropdown, ResponseExt, ToggleColours, choice, muted};
use crate::life::{self, Topology};
use crate::numbers::{pluralise, with_commas};
use crate::session::Status;

const ON_SETTLING: [Choice<OnSettling>; 3] = [
    choice(OnSettling::Nothing, "Keep running", "A run goes on when it has settled"),
    choice(OnSettling::Pause, "Pause", "Pause at the generation at which a run settles"),
    choice(OnSettling::NewSoup, "New soup", "Start a new random soup whenever a run settles"),
];
/// Room for three lines.
const FATE_HEIGHT: f32 = 48.0;
/// Of a longer census, only so many of the rarest kinds are listed.
const MAX_ROWS: usize = 300;

pub fn show_fate(
    InMut(ui): InMut<Ui>,
    mut analyser: ResMut<Analyser>,
    simulation: Res<Simulation>,
    mut sender: Sender,
) {
    analyser.is_watched = true;
    let analysis = analyser.result(&simulation).map(|result| &result.analysis);
    let is_looking =
        analyser.is_looking_further() || analyser.is_undecided(&simulation) && analysis.is_some();
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, "Fate", |ui| {
            if is_looking {
                ui.add(Spinner::new().size(14.0).color(colours().muted));
            } else if analysis.is_none_or(|analysis| analysis.settled_at.is_none()) {
                sender.heading_button(ui, Action::Analyse, "Look further");
            }
        });
        let text = match analysis {
            None => "Looking…".to_owned(),
            Some(analysis) if is_looking && analysis.kind == PatternKind::Unknown => {
                format!("Still looking, past generation {}…", with_commas(analysis.last_generation))
            }
            Some(analysis) => describe_fate(analysis, simulation.status()),
        };
        // Of one height, so that an answer moves nothing under it.
        ui.vertical(|ui| {
            ui.set_min_height(FATE_HEIGHT);
            ui.label(text);
        });
        let dropdown = Dropdown::new("When it settles", "What happens when a run settles", &ON_SETTLING);
        let chosen = widgets::row(ui, muted("When it settles"), |ui| dropdown.show(ui, analyser.on_settling));
        sender.send_value(chosen.map(ValueAction::OnSettling));
    });
}

/// The ways to ask about more than this one run.
pub fn show_more(InMut(ui): InMut<Ui>, mut sender: Sender) {
    widgets::section(ui, |ui| {
        widgets::heading(ui, "More runs");
        ui.spacing_mut().button_padding.x = 4.0;
        ui.horizontal(|ui| {
            let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
            for action in [Action::Compare, Action::Experiment, Action::SoupSearch] {
                let button = Button::new(RichText::new(action.info().label).size(12.0));
                sender.send_on_click(ui.add_sized([width, widgets::control_height(ui)], button), action);
            }
        });
    });
}

fn describe_place(topology: Option<Topology>) -> String {
    let Some(grid) = topology else { return "On the infinite plane".to_owned() };
    let edges = describe_edges(grid.boundary());
    match Topology::finite_rect(topology) {
        Some(cells) => format!("On this {} × {} grid, {edges},", cells.width(), cells.height()),
        None => format!("On this endless strip, {edges},"),
    }
}

fn describe_fate(analysis: &Analysis, status: &Status) -> String {
    let place = describe_place(status.topology);
    let period = with_commas(analysis.period.map_or(1, |period| period.generations));
    let reached = with_commas(analysis.last_generation);
    let at = with_commas(analysis.settled_at.unwrap_or(0));
    let is_past = analysis.settled_at <= Some(status.generation);
    let name =
        analysis.whole.as_ref().and_then(Species::name).map_or(String::new(), |name| format!("{name}: "));
    match analysis.kind {
        PatternKind::StillLife => format!("{name}A still life."),
        PatternKind::Oscillator => format!("{name}An oscillator of period {period}."),
        PatternKind::Spaceship => {
            let speed = analysis.period.and_then(|period| period.speed()).unwrap_or_default();
            format!("{name}A spaceship of period {period}, at {speed}.")
        }
        PatternKind::Dies if is_past => format!("{place} nothing is left at generation {at}."),
        PatternKind::Dies => format!("{place} it will die out at generation {at}."),
        PatternKind::Settles if is_past => {
            format!("{place} it settled at generation {at}, with period\u{A0}{period}.")
        }
        PatternKind::Settles => {
            format!("{place} it will settle at generation {at}, with period\u{A0}{period}.")
        }
        PatternKind::Grows => match analysis.growth.as_ref().and_then(Growth::describe) {
            Some(description) => description,
            None => format!("{place} it grows steadily, as far as generation {reached}."),
        },
        PatternKind::Unknown => format!("{place} it is not known to settle by generation {reached}."),
    }
}

/// The row of the census that was last clicked, and how often before. Each click goes on to another object.
#[derive(Clone, Copy)]
pub struct LastClick {
    row: usize,
    repeats: usize,
}

pub fn show_census(
    InMut(ui): InMut<Ui>,
    analyser: Res<Analyser>,
    inspector: Res<Inspector>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    mut sender: Sender,
    mut last_click: Local<Option<LastClick>>,
) {
    let result = analyser.result(&simulation);
    let settled_at =
        result.and_then(|result| result.analysis.settled_at.filter(|_| result.analysis.has_census));
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, "Census", |ui| {
            if settled_at.is_some() {
                sender.heading_button(ui, Action::ExportCensus, "Export…");
            }
        });
        sender.switch(ui, Action::ColourByKind, inspector.overlay);
        if inspector.overlay {
            colour_legend(ui, appearance.light_interface);
        }
        let Some((result, settled_at)) = result.zip(settled_at) else {
            ui.label(muted(if result.is_some_and(|result| result.analysis.settled_at.is_some()) {
                "It is too large for its parts to be counted."
            } else {
                "What it leaves is listed here, once it is known to settle."
            }));
            return;
        };
        if result.census.is_empty() && result.analysis.unclassified == 0 {
            ui.label(muted("It leaves nothing, so there is nothing to count."));
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        for (row, entry) in result.census.iter().take(MAX_ROWS).enumerate() {
            if census_row(ui, entry, appearance.light_interface).clicked() {
                let repeats = last_click.filter(|last| last.row == row).map_or(0, |last| last.repeats + 1);
                *last_click = Some(LastClick { row, repeats });
                if simulation.status().generation < settled_at {
                    sender.send_value(ValueAction::GoTo(settled_at));
                }
                sender.send_value(ValueAction::FlyTo(entry.members[repeats % entry.members.len()]));
            }
        }
        remainder(ui, result.census.len().saturating_sub(MAX_ROWS), "commoner kind", "in the export");
        remainder(ui, result.analysis.unclassified, "thing", "that would not last off this grid");
    });
}

fn remainder(ui: &mut Ui, count: usize, noun: &str, ending: &str) {
    if count > 0 {
        ui.label(muted(format!("And {} {ending}.", pluralise(count as u128, noun))));
    }
}

fn colour_legend(ui: &mut Ui, on_light: bool) {
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        for (kind, label) in [
            (PatternKind::StillLife, "Still lifes"),
            (PatternKind::Oscillator, "Oscillators"),
            (PatternKind::Spaceship, "Spaceships"),
        ] {
            ui.label(RichText::new(label).size(12.0).color(style::kind_colour(kind, on_light)));
        }
    });
}

fn census_row(ui: &mut Ui, entry: &CensusEntry, on_light: bool) -> Response {
    let description = entry.species.describe();
    let size = vec2(ui.available_width(), widgets::control_height(ui).max(40.0));
    let (rect, response) = widgets::custom_control(ui, size, Sense::click(), &description);
    if ui.is_rect_visible(rect) {
        let painter = ui.painter();
        painter.rect_filled(rect, ROUNDING, ToggleColours::new(false, &response).fill);
        let thumbnail = Rect::from_center_size(rect.left_center() + vec2(20.0, 0.0), Vec2::splat(34.0));
        let colour = style::kind_colour(PatternKind::from_period(entry.species.period), on_light);
        painter.rect_filled(thumbnail, 4, colours().inset);
        paint_species(ui, thumbnail.shrink(3.0), &entry.species, colour);

        let (name, behaviour) = description.rsplit_once(", ").unwrap_or((&description, ""));
        let anchor = thumbnail.right_center() + vec2(10.0, 1.0);
        let clipped = painter.with_clip_rect(rect.with_max_x(rect.right() - 48.0));
        clipped.text(anchor, Align2::LEFT_BOTTOM, name, style::text(13.0), colours().text);
        clipped.text(
            anchor + vec2(0.0, 1.0),
            Align2::LEFT_TOP,
            behaviour,
            style::text(11.0),
            colours().muted,
        );
        let count = with_commas(entry.members.len());
        let anchor = rect.right_center() - vec2(6.0, 0.0);
        painter.text(anchor, Align2::RIGHT_CENTER, count, style::strong(13.0), colours().text);
    }
    response.tooltip("Fly to one of these")
}

fn paint_species(ui: &Ui, rect: Rect, species: &Species, colour: Color32) {
    let Some(bounds) = species.cells().map(|(x, y)| life::Rect::cell(x, y)).reduce(life::Rect::union) else {
        return;
    };
    let size = vec2(bounds.width() as f32, bounds.height() as f32);
    let cell_size = (rect.width() / size.max_elem()).min(6.0);
    for (x, y) in species.cells().take(4000) {
        let offset = vec2((x - bounds.left) as f32, (y - bounds.top) as f32) + Vec2::splat(0.5) - size / 2.0;
        ui.painter().circle_filled(rect.center() + offset * cell_size, (0.45 * cell_size).max(0.5), colour);
    }
}
