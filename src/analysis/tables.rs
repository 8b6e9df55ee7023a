//! The census and the population history as CSV. The columns are a promise to scripts.

use std::io::{self, Write};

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

/// Writes one row for each sample. Births and deaths that were not counted are empty.
pub struct PopulationCsv<W: Write> {
    writer: csv::Writer<W>,
    scene: String,
}

impl<W: Write> PopulationCsv<W> {
    /// Writes the header. `scene_name` fills the first column.
    pub fn new(scene_name: &str, out: W) -> io::Result<Self> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        writer.write_record(["scene", "generation", "population", "births", "deaths"])?;
        Ok(Self { writer, scene: escape_for_spreadsheet(scene_name) })
    }

    /// Writes a row.
    pub fn write(&mut self, sample: PopulationSample) -> io::Result<()> {
        let PopulationSample { generation, population, births, deaths } = sample;
        Ok(self.writer.serialize((&self.scene, generation, population, births, deaths))?)
    }

    /// Writes out the rows that are still held.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Keeps text from being run as a formula, by an apostrophe in front. Semicolons and tabs become spaces, because
/// some spreadsheets split a field there whatever the quotes say.
pub(super) fn escape_for_spreadsheet(text: &str) -> String {
    let spaced = text.replace([';', '\t'], " ");
    let is_formula = spaced.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{spaced}") } else { spaced }
}

pub(super) fn to_csv<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<u8> {
    const CANNOT_FAIL: &str = "rows of equal length are written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).expect(CANNOT_FAIL);
    for row in rows {
        writer.write_record(row).expect(CANNOT_FAIL);
    }
    writer.into_inner().expect(CANNOT_FAIL)
}
