//! An experiment's means, with their confidence intervals, and the curves that they make.

use serde::Serialize;

use super::plan::{Conditions, Experiment, Run};

/// Student's t for a two-sided 95% interval, from one degree of freedom on.
const T_VALUES: [f64; 10] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

/// A mean, and its 95% confidence interval. One value has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "described above")]
pub struct Estimate {
    pub mean: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let freedom = values.len().checked_sub(1)?;
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / freedom as f64;
        // Past the table, the first terms of Fisher's expansion are right to three digits.
        let expansion = 1.95996
            + 2.37228 / freedom as f64
            + 2.82250 / (freedom as f64).powi(2)
            + 2.55585 / (freedom as f64).powi(3);
        let margin = freedom
            .checked_sub(1)
            .map(|index| T_VALUES.get(index).unwrap_or(&expansion) * (variance / count).sqrt());
        Some(Self { mean, low: margin.map(|margin| mean - margin), high: margin.map(|margin| mean + margin) })
    }
}

/// What is plotted of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// The generation at which it settles.
    #[default]
    Lifespan,
    /// The share of the soup's area that lives then.
    FinalDensity,
}

impl Measure {
    /// For an axis.
    pub fn label(self) -> &'static str {
        match self {
            Self::Lifespan => "Generations until it settles",
            Self::FinalDensity => "Final density",
        }
    }

    /// `None` if the run has not settled.
    pub fn of(self, run: &Run, conditions: &Conditions) -> Option<f64> {
        match self {
            Self::Lifespan => run.fate.settled_at.map(|at| at as f64),
            Self::FinalDensity => {
                run.fate.population.map(|population| population as f64 / conditions.size.area() as f64)
            }
        }
    }
}

/// The runs under one set of conditions. The means are of those that have settled.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Summary {
    pub conditions: Conditions,
    pub runs: usize,
    pub settled: usize,
    pub lifespan: Option<Estimate>,
    pub final_density: Option<Estimate>,
}

impl Summary {
    /// The mean of a measure.
    pub fn estimate(&self, measure: Measure) -> Option<Estimate> {
        match measure {
            Measure::Lifespan => self.lifespan,
            Measure::FinalDensity => self.final_density,
        }
    }
}

/// The keys are a promise to scripts.
#[derive(Serialize)]
struct JsonSummary {
    rule: String,
    boundary: &'static str,
    width: u32,
    height: u32,
    density: f64,
    runs: usize,
    settled: usize,
    settled_at: Option<Estimate>,
    final_density: Option<Estimate>,
}

#[derive(Serialize)]
struct JsonReport {
    runs: usize,
    summary: Vec<JsonSummary>,
}

impl Experiment {
    /// One for each set of conditions, in the order of [`Experiment::conditions`].
    pub fn summarise(&self, runs: &[Run]) -> Vec<Summary> {
        let mut grouped = vec![Vec::new(); self.condition_count()];
        for run in runs {
            grouped[run.conditions].push(run);
        }
        let summary = |(index, runs): (usize, Vec<&Run>)| {
            let conditions = self.conditions(index);
            let values =
                |measure: Measure| Vec::from_iter(runs.iter().filter_map(|run| measure.of(run, &conditions)));
            let lifespans = values(Measure::Lifespan);
            let final_density = Estimate::of(&values(Measure::FinalDensity));
            Summary {
                runs: runs.len(),
                settled: lifespans.len(),
                lifespan: Estimate::of(&lifespans),
                final_density,
                conditions,
            }
        };
        grouped.into_iter().enumerate().map(summary).collect()
    }

    /// The summary as one line of JSON.
    pub fn to_json(&self, runs: &[Run]) -> String {
        let entry = |Summary { conditions, runs, settled, lifespan, final_density }| JsonSummary {
            rule: conditions.rule.to_string(),
            boundary: conditions.edges.name(),
            width: conditions.size.width(),
            height: conditions.size.height(),
            density: conditions.density.decimal(),
            runs,
            settled,
            settled_at: lifespan,
            final_density,
        };
        let report =
            JsonReport { runs: runs.len(), summary: self.summarise(runs).into_iter().map(entry).collect() };
        serde_json::to_string(&report).expect("plain data")
    }

    /// A plot runs along the densities, unless only the size varies.
    fn plots_sizes(&self) -> bool {
        self.densities.len() == 1 && self.sizes.len() > 1
    }

    /// The label of a plot's horizontal axis.
    pub fn x_label(&self) -> &'static str {
        if self.plots_sizes() { "Side of the soup (cells)" } else { "Density of the soup (%)" }
    }

    /// Where some conditions lie on that axis.
    pub fn x_of(&self, conditions: &Conditions) -> f64 {
        if self.plots_sizes() {
            (conditions.size.area() as f64).sqrt()
        } else {
            100.0 * conditions.density.decimal()
        }
    }

    /// The name of the curve that they lie on: whatever else varies.
    pub fn curve_of(&self, conditions: &Conditions) -> String {
        let has_sizes = self.sizes.len() > 1 && !self.plots_sizes();
        let has_boundaries = self.boundaries.len() > 1 || self.rules.len() == 1 && !has_sizes;
        let parts = [
            (self.rules.len() > 1).then(|| conditions.rule.name_or_label()),
            has_boundaries.then(|| conditions.edges.name().to_owned()),
            has_sizes.then(|| conditions.size.to_string()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// Each curve's name and its points, from left to right.
    pub fn curves<'a>(&self, summaries: &'a [Summary]) -> Vec<(String, Vec<&'a Summary>)> {
        let mut curves = Vec::<(String, Vec<&Summary>)>::new();
        for summary in summaries {
            let name = self.curve_of(&summary.conditions);
            match curves.iter_mut().find(|(own, _)| *own == name) {
                Some((_, points)) => points.push(summary),
                None => curves.push((name, vec![summary])),
            }
        }
        for (_, points) in &mut curves {
            points.sort_by(|a, b| self.x_of(&a.conditions).total_cmp(&self.x_of(&b.conditions)));
        }
        curves
    }
}
