//! The census and the population history as CSV. The columns are a promise to scripts.

use super::{Analysis, PatternKind, PopulationSample, census};

/// One row for each kind of object, the rarest first, and then one for all that is unclassified. `scene_name`
/// fills the first column.
pub fn census_csv(scene_name: &str, analysis: &Analysis) -> Vec<u8> {
    let scene = escape_for_spreadsheet(scene_name);
    let mut rows = Vec::new();
    for entry in census(&analysis.objects).iter().rev() {
        let species = &entry.species;
        rows.push([
            scene.clone(),
            species.apgcode().unwrap_or_default().to_owned(),
            escape_for_spreadsheet(species.name().unwrap_or_default()),
            PatternKind::from_period(species.period).name().to_owned(),
            species.period.generations.to_string(),
            entry.members.len().to_string(),
        ]);
    }
    if analysis.unclassified > 0 {
        let count = analysis.unclassified.to_string();
        rows.push([scene, String::new(), String::new(), "unclassified".to_owned(), String::new(), count]);
    }
    to_csv(["scene", "apgcode", "name", "kind", "period", "count"], rows)
}

/// One row for each sample. Births and deaths that were not counted are empty. `scene_name` fills the first column.
pub fn population_csv(scene_name: &str, samples: &[PopulationSample]) -> Vec<u8> {
    let scene = escape_for_spreadsheet(scene_name);
    let optional = |count: Option<u128>| count.map(|count| count.to_string()).unwrap_or_default();
    let rows = samples.iter().map(|sample| {
        [
            scene.clone(),
            sample.generation.to_string(),
            sample.population.to_string(),
            optional(sample.births),
            optional(sample.deaths),
        ]
    });
    to_csv(["scene", "generation", "population", "births", "deaths"], rows)
}

/// Keeps text from being run as a formula, by an apostrophe in front. Semicolons and tabs become spaces, because
/// some spreadsheets split a field there whatever the quotes say.
fn escape_for_spreadsheet(text: &str) -> String {
    let spaced = text.replace([';', '\t'], " ");
    let is_formula = spaced.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{spaced}") } else { spaced }
}

fn to_csv<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<u8> {
    const CANNOT_FAIL: &str = "rows of equal length are written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).expect(CANNOT_FAIL);
    for row in rows {
        writer.write_record(row).expect(CANNOT_FAIL);
    }
    writer.into_inner().expect(CANNOT_FAIL)
}
