//! The Analyse tab: what the pattern does, plots, and the census.

use bevy_egui::egui::{Align2, Button, Color32, Pos2, Rect, RichText, Sense, Stroke, Ui, Vec2, pos2, vec2};

use super::style::{self, ROUNDING, colours};
use super::widgets::{self, muted};
use super::{Desk, bars, inspect};
use crate::analysis::{Analysis, CensusEntry, PatternKind, PopulationSample, Species};
use crate::app::action::{Action, ValueAction};
use crate::app::analyst::OnSettling;
use crate::life;
use crate::numbers::{abbreviate, pluralise, with_commas};

const CHOICES: [(OnSettling, &str, &str); 3] = [
    (OnSettling::Nothing, "Keep running", "A run goes on when it has settled"),
    (OnSettling::Pause, "Pause", "Pause at the generation at which a run settles"),
    (OnSettling::NewSoup, "New soup", "Sow a new soup whenever a run settles"),
];
/// Of a longer census, only so many of the rarest kinds are listed.
const MOST_ROWS: usize = 300;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, desk, "Fate", |ui, desk| aside(ui, desk, Action::Analyse, "Look further"), fate);
    widgets::section(ui, desk, "Plots", |ui, desk| aside(ui, desk, Action::ExportPlots, "Export…"), plots);
    widgets::section(ui, desk, "Census", |ui, desk| aside(ui, desk, Action::ExportCensus, "Export…"), census);
}

fn aside(ui: &mut Ui, desk: &mut Desk, command: Action, label: &str) {
    let is_known =
        desk.analyst.result(&desk.grid).is_some_and(|findings| findings.analysis.settled_at.is_some());
    if command == Action::ExportPlots || is_known == (command == Action::ExportCensus) {
        desk.wire(ui.add(Button::new(muted(label).size(12.0)).frame_when_inactive(false)), command);
    }
}

fn sentence(analysis: &Analysis, now: u128) -> String {
    let (period, reached) =
        (analysis.period.map_or(1, |period| period.generations), with_commas(analysis.last_generation));
    let (at, is_past) = (with_commas(analysis.settled_at.unwrap_or(0)), analysis.settled_at <= Some(now));
    let name =
        analysis.whole.as_ref().and_then(Species::name).map_or(String::new(), |name| format!("{name}: "));
    match analysis.kind {
        PatternKind::StillLife => format!("{name}A still life."),
        PatternKind::Oscillator => format!("{name}An oscillator of period {}.", with_commas(period)),
        PatternKind::Spaceship => format!(
            "{name}A spaceship of period {period}, at {}.",
            analysis.period.and_then(|period| period.speed()).unwrap_or_default()
        ),
        PatternKind::Dies => {
            format!("{} at generation {at}.", if is_past { "Nothing is left" } else { "It will die out" })
        }
        PatternKind::Settles => format!(
            "It {} at generation {at}, with period\u{A0}{}.",
            if is_past { "settled" } else { "will settle" },
            with_commas(period)
        ),
        PatternKind::Grows => format!("It grows steadily, as far as generation {reached}."),
        PatternKind::Unknown => format!("It is not known to settle by generation {reached}."),
    }
}

fn fate(ui: &mut Ui, desk: &mut Desk) {
    let findings = desk.analyst.result(&desk.grid);
    ui.label(findings.map_or("Looking…".to_owned(), |findings| {
        sentence(&findings.analysis, desk.grid.status.generation)
    }));
    let chosen = widgets::row(ui, widgets::height(ui), muted("When it settles"), |ui| {
        widgets::picker(ui, desk.analyst.on_settling, &CHOICES, "What happens when a run settles", false)
    });
    desk.change(chosen.map(ValueAction::OnSettling));
}

type Series = (&'static str, Color32, fn(&PopulationSample) -> Option<u128>);

fn plots(ui: &mut Ui, desk: &mut Desk) {
    desk.plot.is_wanted = true;
    let samples = desk.plot.samples(&desk.grid);
    plot(ui, samples, &[("Population", colours().accent, |sample| Some(sample.population))]);
    plot(
        ui,
        samples,
        &[
            ("Births", colours().accent, |sample| sample.births),
            ("Deaths", colours().warning, |sample| sample.deaths),
        ],
    );
}

/// The legend gives the values under the pointer, or else the latest.
fn plot(ui: &mut Ui, samples: &[PopulationSample], series: &[Series]) {
    let (well, response) = ui.allocate_exact_size(vec2(ui.available_width(), 68.0), Sense::hover());
    let (painter, rect) = (ui.painter(), well.shrink(8.0).with_min_y(well.top() + 24.0));
    painter.rect_filled(well, ROUNDING, colours().well);
    let x = |index: usize| rect.left() + rect.width() * index as f32 / samples.len().max(50) as f32;
    let pointed = response
        .hover_pos()
        .map(|at| (0..samples.len()).take_while(|&index| x(index) <= at.x).count().saturating_sub(1));
    let shown = pointed.map_or(samples.last(), |index| samples.get(index));
    // The first steps of a soup or a picture would flatten all the rest.
    let later = samples.iter().skip(samples.len().min(40) / 10);
    let highest = later
        .flat_map(|sample| series.iter().filter_map(|series| series.2(sample)))
        .max()
        .unwrap_or(0)
        .max(1);
    let mut legend = well.left_top() + vec2(8.0, 6.0);
    for &(label, colour, value) in series.iter() {
        let y =
            |value: u128| rect.bottom() - rect.height() * (value.min(highest) as f64 / highest as f64) as f32;
        let points =
            samples.iter().enumerate().filter_map(|(index, sample)| Some(pos2(x(index), y(value(sample)?))));
        let mut line: Vec<Pos2> = points.collect();
        line.dedup_by(|later, earlier| later.x - earlier.x < 1.0);
        painter.line(line, Stroke::new(1.0, colour));
        let text = format!(
            "{label} {}",
            shown.and_then(value).map(|value| abbreviate(value, 7)).unwrap_or_default()
        );
        legend.x = painter.text(legend, Align2::LEFT_TOP, text, style::text(11.0), colour).right() + 12.0;
    }
    if let Some((index, sample)) = pointed.zip(shown) {
        painter.vline(x(index), rect.y_range(), Stroke::new(1.0, colours().muted));
        painter.text(
            well.right_top() + vec2(-8.0, 6.0),
            Align2::RIGHT_TOP,
            format!("at {}", abbreviate(sample.generation, 7)),
            style::text(11.0),
            colours().muted,
        );
    }
}

fn census(ui: &mut Ui, desk: &mut Desk) {
    bars::switch(ui, desk, Action::ColourByKind);
    if desk.sight.overlay {
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            for (kind, label) in [
                (PatternKind::StillLife, "Still lifes"),
                (PatternKind::Oscillator, "Oscillators"),
                (PatternKind::Spaceship, "Spaceships"),
            ] {
                ui.label(
                    RichText::new(label)
                        .size(12.0)
                        .color(inspect::colour_of(kind, desk.look.light_interface)),
                );
            }
        });
    }
    let findings = desk.analyst.result(&desk.grid).cloned();
    let Some((findings, at)) =
        findings.and_then(|findings| findings.analysis.settled_at.map(|at| (findings, at)))
    else {
        return drop(ui.label(muted("What it leaves is listed here, once it is known to settle.")));
    };
    ui.spacing_mut().item_spacing.y = 2.0;
    for (row, tally) in findings.tallies.iter().take(MOST_ROWS).enumerate() {
        if entry(ui, tally, desk.look.light_interface) {
            // Each further click goes on to the next of its kind.
            let nth = desk.state.flown.filter(|flown| flown.0 == row).map_or(0, |flown| flown.1 + 1);
            desk.state.flown = Some((row, nth));
            desk.change((desk.grid.status.generation < at).then_some(ValueAction::GoTo(at)));
            desk.change(ValueAction::FlyTo(tally.members[nth % tally.members.len()]));
        }
    }
    let more = [
        (findings.tallies.len().saturating_sub(MOST_ROWS), "commoner kind", "in the export"),
        (findings.analysis.unclassified, "thing", "that would not last off this grid"),
    ];
    for (count, noun, place) in more.into_iter().filter(|more| more.0 > 0) {
        ui.label(muted(format!("And {} {place}.", pluralise(count as u128, noun))));
    }
}

fn entry(ui: &mut Ui, tally: &CensusEntry, light: bool) -> bool {
    let (species, description) = (&tally.species, tally.species.describe());
    let (rect, response) = widgets::control(
        ui,
        vec2(ui.available_width(), widgets::height(ui).max(40.0)),
        Sense::click(),
        &description,
    );
    if ui.is_rect_visible(rect) {
        let (painter, (name, does)) =
            (ui.painter(), description.rsplit_once(", ").unwrap_or((&description, "")));
        painter.rect_filled(
            rect,
            ROUNDING,
            if response.hovered() { colours().raised } else { Color32::TRANSPARENT },
        );
        let well = Rect::from_center_size(rect.left_center() + vec2(20.0, 0.0), Vec2::splat(34.0));
        painter.rect_filled(well, 4, colours().well);
        thumbnail(
            ui,
            well.shrink(3.0),
            species,
            inspect::colour_of(PatternKind::from_period(species.period), light),
        );
        let (text, words) = (
            well.right_center() + vec2(10.0, 1.0),
            painter.with_clip_rect(rect.with_max_x(rect.right() - 48.0)),
        );
        words.text(text, Align2::LEFT_BOTTOM, name, style::text(13.0), colours().text);
        words.text(text + vec2(0.0, 1.0), Align2::LEFT_TOP, does, style::text(11.0), colours().muted);
        painter.text(
            rect.right_center() - vec2(6.0, 0.0),
            Align2::RIGHT_CENTER,
            with_commas(tally.members.len()),
            style::strong(13.0),
            colours().text,
        );
    }
    widgets::tip(response, "Fly to one of these", &[]).clicked()
}

fn thumbnail(ui: &Ui, rect: Rect, species: &Species, colour: Color32) {
    let Some(bounds) = species.cells().map(|(x, y)| life::Rect::cell(x, y)).reduce(life::Rect::union) else {
        return;
    };
    let size = vec2(bounds.width() as f32, bounds.height() as f32);
    let cell = (rect.width() / size.max_elem()).min(6.0);
    for (x, y) in species.cells().take(4000) {
        let at = rect.center()
            + (vec2((x - bounds.left) as f32, (y - bounds.top) as f32) + Vec2::splat(0.5) - size / 2.0)
                * cell;
        ui.painter().circle_filled(at, (0.45 * cell).max(0.5), colour);
    }
}
