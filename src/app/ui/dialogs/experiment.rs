//! The dialog that runs an experiment, and plots its runs as they come in.

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Color32, Id, ScrollArea, Sense, Ui};
use egui_plot::{Legend, Line, Plot, PlotPoint, PlotPoints, PlotResponse, PlotUi, Points};

use super::{Dialog, modal};
use crate::analysis::{
    Experiment, Measure, Run, parse_boundaries, parse_densities, parse_rules, parse_sizes,
};
use crate::app::action::{Action, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::inspector::{ExperimentForm, Experimenter};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, Choice, Field, ResponseExt, choice, muted};
use crate::numbers::{parse_count, pluralise, with_commas};
use crate::paint::series_colour;

const MEASURES: [Choice<Measure>; 2] = [
    choice(Measure::Lifespan, "Time to settle", "The generation from which each soup only repeats"),
    choice(Measure::FinalDensity, "What is left", "The share of the cells that live then"),
];
/// Of more runs than this, only the first are points. All count for the means.
const MAX_POINTS: usize = 5000;
/// A click this near to a point, in points, is on it.
const PICK_RADIUS: f32 = 12.0;
const FIELD_WIDTH: f32 = 150.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut experimenter: ResMut<Experimenter>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    mut sender: Sender,
    mut measure: Local<Measure>,
) {
    if !experimenter.is_open {
        return;
    }
    let room = (ui.ctx().viewport_rect().height() - 190.0).max(60.0);
    let dialog = modal(ui.ctx(), "Experiment", 860.0, |ui| {
        ui.heading("Experiment");
        widgets::scrolled(
            ui,
            ScrollArea::vertical().max_height(room).min_scrolled_height(room.min(520.0)),
            |ui| {
                show_form(ui, &mut experimenter.form, &simulation);
                *measure = widgets::segmented(ui, *measure, MEASURES).unwrap_or(*measure);
                let plot = RunPlot {
                    experimenter: &experimenter,
                    measure: *measure,
                    on_light: appearance.light_interface,
                };
                sender
                    .send_value(plot.show(ui, (room - 150.0).clamp(180.0, 380.0)).map(ValueAction::OpenRun));
                ui.label(muted(describe_progress(&experimenter)).size(12.0));
            },
        );
        ui.horizontal_wrapped(|ui| show_buttons(ui, &experimenter, &mut sender));
    });
    if dialog == Dialog::Closed {
        experimenter.is_open = false;
    }
}

fn show_form(ui: &mut Ui, form: &mut ExperimentForm, simulation: &Simulation) {
    let list = |ui: &mut Ui,
                name: &str,
                tooltip: &str,
                text: &mut String,
                check: &dyn Fn(&str) -> Result<(), String>| {
        labelled(ui, name, |ui| {
            let field = Field::new(name, &*text, FIELD_WIDTH, tooltip).id(Id::new(("experiment", name)));
            if let Some(typed) = field.parse(ui, |typed| check(typed).map(|()| typed.to_owned())) {
                *text = typed;
            }
        });
    };
    ui.horizontal_wrapped(|ui| {
        let tooltip = "A list such as 15%, 50%, or a range with its step: 5%..95%:5%";
        list(ui, "Densities", tooltip, &mut form.densities, &|text| parse_densities(text).map(drop));
        list(ui, "Sizes", "A list such as 64x64, 128x128", &mut form.sizes, &|text| {
            parse_sizes(text).map(drop)
        });
        let tooltip = "A list of torus, dead, infinite, mirror, klein and others";
        list(ui, "Boundaries", tooltip, &mut form.boundaries, &|text| parse_boundaries(text).map(drop));
        let check_rules = |text: &str| parse_rules(text, |rule| simulation.rules().parse(rule)).map(drop);
        list(ui, "Rules", "A list such as Life, HighLife, B36/S125", &mut form.rules, &check_rules);
        labelled(ui, "Soups of each", |ui| {
            let field =
                Field::new("Soups of each", form.seeds, FIELD_WIDTH, "The seeds for each combination")
                    .for_number();
            if let Some(seeds) = field.parse(ui, parse_count) {
                form.seeds = seeds.try_into().unwrap_or(u64::MAX);
            }
        });
    });
}

/// A field under its name, as one item of a row that wraps.
fn labelled(ui: &mut Ui, name: &str, field: impl FnOnce(&mut Ui)) {
    ui.allocate_ui([FIELD_WIDTH, widgets::control_height(ui) + 20.0].into(), |ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.label(muted(name).size(12.0));
            field(ui);
        });
    });
}

fn describe_progress(experimenter: &Experimenter) -> String {
    let Some(total) = experimenter.experiment.as_ref().and_then(|experiment| experiment.run_count().ok())
    else {
        return "Each combination of these values gets its own soups, which run until they settle."
            .to_owned();
    };
    let unsettled = experimenter.runs.iter().filter(|run| run.fate.settled_at.is_none()).count();
    let left_out = if unsettled > 0 {
        format!(", of which {} did not settle", with_commas(unsettled))
    } else {
        String::new()
    };
    format!(
        "{} of {}{left_out}. Lines join the means, and bars are their 95% confidence intervals. Click a point to open its soup.",
        with_commas(experimenter.runs.len()),
        pluralise(total.into(), "run")
    )
}

fn show_buttons(ui: &mut Ui, experimenter: &Experimenter, sender: &mut Sender) {
    let label = if experimenter.is_running() { "Stop" } else { "Run the soups" };
    let is_possible = experimenter.is_running() || !widgets::has_wrong_field(ui);
    let main = ui.add_enabled(is_possible, |ui: &mut Ui| widgets::primary_button(ui, label, 120.0));
    sender.send_on_click(main, Action::RunExperiment);
    let longest = experimenter.runs.iter().enumerate().max_by_key(|(_, run)| run.fate.settled_at);
    if let Some((index, _)) = longest {
        if ui.button("Open the longest-lived").clicked() {
            sender.send_value(ValueAction::OpenRun(index));
        }
        sender.send_on_click(
            ui.button("Export…").named(Action::ExportExperiment.info().label),
            Action::ExportExperiment,
        );
    }
    if ui.button("Close").clicked() {
        ui.close();
    }
}

struct RunPlot<'a> {
    experimenter: &'a Experimenter,
    measure: Measure,
    on_light: bool,
}

impl RunPlot<'_> {
    /// Returns the index of the run that was clicked.
    fn show(&self, ui: &mut Ui, height: f32) -> Option<usize> {
        let experiment = self.experimenter.experiment.as_ref();
        let plot = Plot::new(("experiment", self.measure.label()))
            .height(height)
            .legend(Legend::default())
            .x_axis_label(experiment.map_or("Density of the soup (%)", Experiment::x_label))
            .y_axis_label(self.measure.label())
            .y_axis_min_width(40.0)
            .grid_color(colours().hovered)
            .include_y(0.0)
            .show_x(false)
            .show_y(false)
            .allow_zoom(false)
            .allow_scroll(false);
        let plot = if self.experimenter.runs.is_empty() {
            let usual_top = if self.measure == Measure::Lifespan { 2000.0 } else { 0.04 };
            plot.include_x(0.0).include_x(100.0).include_y(usual_top)
        } else {
            plot
        };
        // The plot's axes would be controls without names, so it is disabled, and one control lies over it.
        let shown = ui.scope(|ui| {
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
            plot.show(ui, |plot| experiment.map_or_else(Vec::new, |experiment| self.draw(plot, experiment)))
        });
        let PlotResponse { inner: points, transform, .. } = shown.inner;
        let response = ui.interact(*transform.frame(), ui.id().with("plot"), Sense::CLICK);
        let response = response.named("Plot of the experiment").with_role(Role::Image);
        let pointer = response.hover_pos().or(response.interact_pointer_pos())?;
        let distances = points
            .iter()
            .map(|(index, point)| (*index, transform.position_from_point(point).distance(pointer)));
        let (index, _) = distances
            .filter(|&(_, distance)| distance <= PICK_RADIUS)
            .min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        let response =
            response.on_hover_text_at_pointer(describe_run(experiment?, &self.experimenter.runs[index]));
        response.clicked().then_some(index)
    }

    /// Returns the index and the point of each run that is drawn.
    fn draw(&self, plot: &mut PlotUi, experiment: &Experiment) -> Vec<(usize, PlotPoint)> {
        let Experimenter { runs, summaries, .. } = self.experimenter;
        let curves = experiment.curves(summaries);
        // For each set of conditions, its curve and its place along the axis.
        let places = Vec::from_iter(summaries.iter().map(|summary| {
            let name = experiment.curve_of(&summary.conditions);
            (curves.iter().position(|(own, _)| *own == name), experiment.x_of(&summary.conditions))
        }));
        let points = Vec::from_iter(runs.iter().take(MAX_POINTS).enumerate().filter_map(|(index, run)| {
            let &(curve, x) = places.get(run.conditions)?;
            Some((index, curve?, [x, self.measure.of(run, &summaries[run.conditions].conditions)?]))
        }));
        for (curve, (name, summaries)) in curves.iter().enumerate() {
            let [red, green, blue] = series_colour(curve, self.on_light);
            let colour = Color32::from_rgb(red, green, blue);
            let own = points.iter().filter(|&&(_, own, _)| own == curve).map(|&(.., point)| point);
            plot.points(
                Points::new("", PlotPoints::from_iter(own)).radius(1.6).color(colour.gamma_multiply(0.35)),
            );
            let estimates = Vec::from_iter(summaries.iter().filter_map(|summary| {
                Some((experiment.x_of(&summary.conditions), summary.estimate(self.measure)?))
            }));
            for &(x, estimate) in &estimates {
                if let Some((low, high)) = estimate.low.zip(estimate.high) {
                    plot.line(Line::new("", vec![[x, low.max(0.0)], [x, high]]).color(colour).width(4.0));
                }
            }
            let means = estimates.iter().map(|&(x, estimate)| [x, estimate.mean]);
            plot.line(Line::new(name, PlotPoints::from_iter(means)).color(colour).width(2.0));
        }
        points.into_iter().map(|(index, _, point)| (index, point.into())).collect()
    }
}

fn describe_run(experiment: &Experiment, run: &Run) -> String {
    let conditions = experiment.conditions(run.conditions);
    format!(
        "Seed {} at {:.1} %, {}: settles at generation {}, with {}",
        run.seed,
        100.0 * conditions.density.decimal(),
        experiment.curve_of(&conditions),
        with_commas(run.fate.settled_at.unwrap_or(0)),
        pluralise(run.fate.population.unwrap_or(0), "cell")
    )
}
