//! The Analyse tab's plots of the population, births and deaths.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Align2, Color32, Rect, Sense, Ui, UiBuilder, vec2};
use egui_plot::{Line, Plot, PlotBounds, PlotPoints, VLine};

use crate::analysis::PopulationSample;
use crate::app::action::Action;
use crate::app::inspector::PopulationPlot;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt, muted};
use crate::numbers::abbreviate;
use crate::remedies;
use crate::session::Status;

struct Series {
    name: &'static str,
    colour: Color32,
    value: fn(&PopulationSample) -> Option<u128>,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut plot: ResMut<PopulationPlot>,
    simulation: Res<Simulation>,
    mut sender: Sender,
) {
    plot.is_wanted = true;
    let status = simulation.status();
    let samples = plot.samples(status);
    let progress = plot.progress(&simulation);
    // The latest sample stands for the present only once no more are to come.
    let latest = samples.last().filter(|_| progress.is_none() && plot.error.is_none());
    let present = PopulationSample {
        generation: status.generation,
        population: status.population,
        births: None,
        deaths: None,
    };
    let population = Series { name: "Population", colour: colours().accent, value: |at| Some(at.population) };
    let births = Series { name: "Births", colour: colours().accent, value: |at| at.births };
    let deaths = Series { name: "Deaths", colour: colours().warning, value: |at| at.deaths };
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, "Plots", |ui| {
            sender.heading_button(ui, Action::ExportPlots, "Export…");
            if let Some(share) = progress {
                let text = if share < 0.01 {
                    "Plotting…".to_owned()
                } else {
                    format!("Plotting… {:.0} %", (share * 100.0).floor())
                };
                ui.label(muted(text).size(12.0));
            }
        });
        let graph = |name, latest| Graph { name, samples: &samples, latest, status };
        graph("Plot of the population", Some(&present)).show(ui, &[population]);
        graph("Plot of births and deaths", latest).show(ui, &[births, deaths]);
        if let Some(error) = &plot.error {
            ui.label(muted(format!("The plots end early: {}.", remedies::for_window(error))).size(12.0));
        }
    });
}

struct Graph<'a> {
    name: &'a str,
    samples: &'a [PopulationSample],
    /// What the legend gives while the pointer is elsewhere.
    latest: Option<&'a PopulationSample>,
    status: &'a Status,
}

impl Graph<'_> {
    fn show(self, ui: &mut Ui, series: &[Series]) {
        let Self { name, samples, latest, status } = self;
        let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), 68.0), Sense::hover());
        ui.painter().rect_filled(frame, ROUNDING, colours().inset);
        // The first steps of a soup or a picture would flatten all the rest.
        let later = samples.iter().skip(samples.len().min(40) / 10);
        let values = later.flat_map(|sample| series.iter().filter_map(|series| (series.value)(sample)));
        let highest = values.max().unwrap_or(0).max(1) as f64;
        // From the last change: generations themselves may be too large for an `f64` to tell apart.
        let x_of = |generation: u128| (generation - status.changed_at) as f64;
        let width = x_of(status.generation).max(1.0);
        let bounds = PlotBounds::from_min_max([0.0, -0.03 * highest], [width, 1.03 * highest]);

        let rect = frame.shrink(8.0).with_min_y(frame.top() + 24.0);
        let plot = Plot::new(name)
            .min_size(vec2(1.0, 1.0))
            .height(rect.height())
            .sense(Sense::hover())
            .show_axes(false)
            .show_grid(false)
            .show_background(false)
            .show_x(false)
            .show_y(false)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false);
        let shown = plot.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), |plot| {
            plot.set_plot_bounds(bounds);
            for series in series {
                let points = samples
                    .iter()
                    .filter_map(|sample| Some([x_of(sample.generation), (series.value)(sample)? as f64]));
                plot.line(
                    Line::new(series.name, PlotPoints::from_iter(points)).color(series.colour).width(1.0),
                );
            }
            let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
            let distance = |sample: &PopulationSample| (x_of(sample.generation) - pointer.x).abs();
            let nearest = samples.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            plot.vline(VLine::new("Pointer", x_of(nearest.generation)).color(colours().muted).width(1.0));
            Some(nearest)
        });
        if status.generation == status.changed_at {
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Drawn as it runs",
                style::text(11.0),
                colours().muted,
            );
        }
        let response = shown.response.named(name).with_role(Role::Image);
        let legend = paint_legend(ui, frame, series, shown.inner.or(latest));
        response.with_value(&legend);
    }
}

/// The values of a sample, with its generation. Returns all that as text.
fn paint_legend(ui: &Ui, frame: Rect, series: &[Series], sample: Option<&PopulationSample>) -> String {
    let font = style::text(11.0);
    let mut anchor = frame.left_top() + vec2(8.0, 6.0);
    let mut parts = Vec::new();
    for series in series {
        let value = sample.and_then(series.value).map_or("…".to_owned(), |value| abbreviate(value, 7));
        let text = format!("{} {value}", series.name);
        anchor.x =
            ui.painter().text(anchor, Align2::LEFT_TOP, &text, font.clone(), series.colour).right() + 12.0;
        parts.push(text);
    }
    if let Some(sample) = sample {
        let text = format!("at {}", abbreviate(sample.generation, 7));
        ui.painter().text(
            frame.right_top() + vec2(-8.0, 6.0),
            Align2::RIGHT_TOP,
            &text,
            font,
            colours().muted,
        );
        parts.push(text);
    }
    parts.join(", ")
}
