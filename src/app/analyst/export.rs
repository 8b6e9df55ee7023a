//! The census and the plots as CSV or JSON.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Analyser, vitals};
use crate::analysis::PatternKind;
use crate::app::scenes::Failure;
use crate::app::simulation::Simulation;
use crate::disk::AtomicFile;
use crate::job::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Census,
    Plots,
}

/// A field in quotes. A spreadsheet takes one that begins so for a formula, unless an apostrophe comes first;
/// and some split at a semicolon or a tab whatever the quotes say.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let text = text.replace([';', '\t'], " ").replace('"', "\"\"");
    format!("\"{}{text}\"", if is_formula { "'" } else { "" })
}

fn csv<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<u8> {
    let lines = std::iter::once(heading.join(",")).chain(rows.map(|row| row.join(",")));
    String::from_iter(lines.map(|line| line + "\n")).into_bytes()
}

/// The work of writing a table, in the format of the path's extension.
pub fn write(
    table: TableKind,
    path: PathBuf,
    analyst: &Analyser,
    grid: &Simulation,
) -> impl FnOnce(&Progress) -> Result<(), Failure> + use<> {
    let (findings, sample) = (
        analyst.result(grid).cloned(),
        vitals::sampler(grid, [grid.status.changed_at, grid.status.generation]),
    );
    let (name, seed) = (grid.title.name.clone(), grid.title.soup);
    move |progress| {
        let is = |wanted: &str| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
        let number = |number: Option<u128>| number.map(|number| number.to_string()).unwrap_or_default();
        let bytes = match (table, findings.filter(|findings| findings.analysis.settled_at.is_some())) {
            _ if !is("csv") && !is("json") => {
                return Err(format!("{}: the name must end in .csv or .json", path.display()).into());
            }
            (TableKind::Census, None) => {
                return Err("there is no census until the pattern is known to settle".into());
            }
            (TableKind::Census, Some(findings)) if is("json") => findings.analysis.to_json(seed).into_bytes(),
            (TableKind::Census, Some(findings)) => {
                let rows = findings.tallies.iter().rev().map(|tally| {
                    let (species, period) = (&tally.species, tally.species.period);
                    let [code, known] =
                        [species.apgcode(), species.name()].map(|text| text.unwrap_or_default().to_owned());
                    [
                        as_text(&name),
                        code,
                        as_text(&known),
                        PatternKind::from_period(period).name().to_owned(),
                        period.generations.to_string(),
                        tally.members.len().to_string(),
                    ]
                });
                csv(["scene", "apgcode", "name", "kind", "period", "count"], rows)
            }
            (TableKind::Plots, _) if is("json") => serde_json::to_vec(&sample(progress)?)?,
            (TableKind::Plots, _) => {
                let rows = sample(progress)?.into_iter().map(|row| {
                    [
                        as_text(&name),
                        number(Some(row.generation)),
                        number(Some(row.population)),
                        number(row.births),
                        number(row.deaths),
                    ]
                });
                csv(["scene", "generation", "population", "births", "deaths"], rows)
            }
        };
        save(&path, &bytes).map_err(|cause| format!("{} cannot be written: {cause}", path.display()).into())
    }
}

fn save(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let draft = AtomicFile::new(path)?;
    draft.file().write_all(bytes)?;
    draft.finish()
}
