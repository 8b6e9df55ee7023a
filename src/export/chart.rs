//! An experiment's plot, as a file.

use std::error::Error;
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use resvg::{tiny_skia, usvg};

use crate::analysis::{Estimate, Experiment, Measure, Summary};
use crate::paint::series_colour;
use crate::seed::FONT;

const SIZE: (u32, u32) = (1100, 460);
/// A PNG has so many pixels to each of the SVG's.
const PNG_SCALE: u32 = 2;
const FONT_FAMILY: &str = "sans-serif";
const INK: RGBColor = RGBColor(0x33, 0x38, 0x42);
const GRID: RGBColor = RGBColor(0xE6, 0xE8, 0xEC);

/// The kinds of file that a plot can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum ChartFormat {
    Png,
    Svg,
}

impl ChartFormat {
    /// The format that a name asks for.
    pub fn for_path(path: &Path) -> Result<Self, String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("svg") => Ok(Self::Svg),
            _ => Err(format!("{}: the name of a plot must end in .png or .svg", path.display())),
        }
    }

    /// The mean lifespans and final densities side by side, each with its confidence interval.
    pub fn draw(self, experiment: &Experiment, summaries: &[Summary]) -> Result<Vec<u8>, Box<dyn Error>> {
        let mut svg = String::new();
        {
            let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
            page.fill(&WHITE)?;
            let (panels, foot) = page.split_vertically(SIZE.1 - 28);
            for (panel, measure) in
                panels.split_evenly((1, 2)).iter().zip([Measure::Lifespan, Measure::FinalDensity])
            {
                draw_panel(panel, experiment, summaries, measure)?;
            }
            let note = format!("Means of up to {} soups, with 95% confidence intervals", experiment.seeds);
            foot.draw_text(&note, &(FONT_FAMILY, 14).into_font().color(&INK.mix(0.7)), (86, 4))?;
            page.present()?;
        }
        match self {
            Self::Svg => Ok(svg.into_bytes()),
            Self::Png => to_png(&svg),
        }
    }
}

fn draw_panel(
    panel: &DrawingArea<SVGBackend, Shift>,
    experiment: &Experiment,
    summaries: &[Summary],
    measure: Measure,
) -> Result<(), Box<dyn Error>> {
    let xs = || summaries.iter().map(|summary| experiment.x_of(&summary.conditions));
    let [left, right] = [xs().fold(f64::MAX, f64::min), xs().fold(0.0, f64::max)];
    let room = if left == right { 5.0 } else { (right - left) * 0.04 };
    let estimates = summaries.iter().filter_map(|summary| summary.estimate(measure));
    let highest = estimates.map(|estimate| estimate.high.unwrap_or(estimate.mean)).fold(0.0, f64::max);
    let top = if highest > 0.0 { highest * 1.08 } else { 1.0 };
    let font = |size: u32| (FONT_FAMILY, size).into_font().color(&INK);
    let mut chart = ChartBuilder::on(panel)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(70)
        .build_cartesian_2d(left - room..right + room, 0.0..top)?;
    let short = |value: &f64| ((value * 1e6).round() / 1e6).to_string();
    chart
        .configure_mesh()
        .x_desc(experiment.x_label())
        .y_desc(measure.label())
        .x_label_formatter(&short)
        .y_label_formatter(&short)
        .y_labels(7)
        .max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(INK.mix(0.5))
        .label_style(font(15))
        .axis_desc_style(font(17))
        .draw()?;

    let curves = Vec::from_iter(experiment.curves(summaries).into_iter().enumerate().map(
        |(index, (name, summaries))| {
            let [red, green, blue] = series_colour(index, true);
            let point_of =
                |summary: &&Summary| Some((experiment.x_of(&summary.conditions), summary.estimate(measure)?));
            let points: Vec<(f64, Estimate)> = summaries.iter().filter_map(point_of).collect();
            (name, RGBColor(red, green, blue), points)
        },
    ));
    // All bands lie under all lines.
    for (_, colour, points) in &curves {
        let highs = points.iter().map(|&(x, estimate)| (x, estimate.high.unwrap_or(estimate.mean)));
        let lows = points.iter().map(|&(x, estimate)| (x, estimate.low.unwrap_or(estimate.mean).max(0.0)));
        let band = Vec::from_iter(highs.chain(lows.rev()));
        if points.len() == 1 {
            chart.draw_series([PathElement::new(band, colour.mix(0.5).stroke_width(3))])?;
        } else {
            chart.draw_series([Polygon::new(band, colour.mix(0.16))])?;
        }
    }
    for (name, colour, points) in curves {
        let means = points.iter().map(|&(x, estimate)| (x, estimate.mean));
        chart
            .draw_series(LineSeries::new(means, colour.filled().stroke_width(2)).point_size(3))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)));
    }
    if measure == Measure::FinalDensity {
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::LowerMiddle)
            .background_style(WHITE.mix(0.85))
            .label_font(font(15))
            .draw()?;
    }
    Ok(())
}

fn to_png(svg: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let font = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(FONT.to_vec());
        fonts.set_sans_serif_family("Inter");
        fonts
    });
    let resolvers = usvg::Resolvers { font: &font, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let mut pixels =
        tiny_skia::Pixmap::new(SIZE.0 * PNG_SCALE, SIZE.1 * PNG_SCALE).ok_or("the plot has no area")?;
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(PNG_SCALE as f32, PNG_SCALE as f32),
        &mut pixels.as_mut(),
    );
    Ok(pixels.encode_png()?)
}
