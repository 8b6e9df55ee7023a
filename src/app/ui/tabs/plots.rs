//! The Analyse tab's plots of the population, births and deaths.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{Align2, Color32, Sense, Ui, UiBuilder, vec2};
use egui_plot::{Line, Plot, PlotBounds, PlotPoints, VLine};

use crate::analysis::PopulationSample;
use crate::app::action::Action;
use crate::app::inspector::PopulationPlot;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt};
use crate::numbers::abbreviate;

/// A short run does not fill a plot: it is drawn as part of this many samples.
const MIN_SAMPLES: usize = 50;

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
    let samples = plot.samples(&simulation);
    let population = Series { name: "Population", colour: colours().accent, value: |at| Some(at.population) };
    let births = Series { name: "Births", colour: colours().accent, value: |at| at.births };
    let deaths = Series { name: "Deaths", colour: colours().warning, value: |at| at.deaths };
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, "Plots", |ui| sender.heading_button(ui, Action::ExportPlots, "Export…"));
        show_plot(ui, "Plot of the population", samples, &[population]);
        show_plot(ui, "Plot of births and deaths", samples, &[births, deaths]);
    });
}

/// The legend gives the values under the pointer, or else the latest.
fn show_plot(ui: &mut Ui, name: &str, samples: &[PopulationSample], series: &[Series]) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), 68.0), Sense::hover());
    ui.painter().rect_filled(frame, ROUNDING, colours().inset);
    // The first steps of a soup or a picture would flatten all the rest.
    let later = samples.iter().skip(samples.len().min(40) / 10);
    let values = later.flat_map(|sample| series.iter().filter_map(|series| (series.value)(sample)));
    let highest = values.max().unwrap_or(0).max(1) as f64;
    // Samples are evenly spaced, so x is their index: generations may be too large for an `f64` to tell apart.
    let width = samples.len().max(MIN_SAMPLES) as f64;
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
            let points = (0u32..)
                .zip(samples)
                .filter_map(|(index, sample)| Some([index.into(), (series.value)(sample)? as f64]));
            plot.line(Line::new(series.name, PlotPoints::from_iter(points)).color(series.colour).width(1.0));
        }
        let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
        let index = (pointer.x.round() as usize).min(samples.len().checked_sub(1)?);
        plot.vline(VLine::new("Pointer", index as f64).color(colours().muted).width(1.0));
        Some(&samples[index])
    });
    shown.response.named(name);

    let pointed = shown.inner;
    let font = style::text(11.0);
    let mut anchor = frame.left_top() + vec2(8.0, 6.0);
    for series in series {
        let value = pointed.or(samples.last()).and_then(series.value);
        let text = format!("{} {}", series.name, value.map(|value| abbreviate(value, 7)).unwrap_or_default());
        anchor.x =
            ui.painter().text(anchor, Align2::LEFT_TOP, text, font.clone(), series.colour).right() + 12.0;
    }
    if let Some(sample) = pointed {
        let text = format!("at {}", abbreviate(sample.generation, 7));
        ui.painter().text(
            frame.right_top() + vec2(-8.0, 6.0),
            Align2::RIGHT_TOP,
            text,
            font,
            colours().muted,
        );
    }
}
