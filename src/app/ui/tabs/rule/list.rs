//! The list of rules: those of a family, or those that match what has been typed.

use bevy_egui::egui::{Align2, Sense, Ui, vec2};

use super::MENU_WIDTH;
use crate::app::action::ValueAction;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ToggleColours, muted};
use crate::life::{
    BitRule, MarkerFamily, Markers, Rule, RuleFamily, RulePreset, RuleSpec, StateRule, presets,
};
use crate::names::normalise;
use crate::seed::{LibraryPattern, library};

pub enum Entry<'a> {
    /// A rule for the present cells, with the soup that suits it.
    Preset(&'static RulePreset),
    /// The present rule, with marks.
    Marks(Markers),
    /// A scene in a rule whose soups show little.
    Example(&'static LibraryPattern),
    File(&'a str),
}

/// The rules in files follow those of any family.
pub fn of_family<'a>(family: RuleFamily, present: &Rule, file_names: &'a [String]) -> Vec<Entry<'a>> {
    let presets = presets().iter().filter(|preset| RuleFamily::of(&preset.rule) == family);
    let mut entries = Vec::from_iter(presets.map(Entry::Preset));
    let has_soups = !entries.is_empty();
    if family == RuleFamily::History {
        let with_marks = |marks| {
            present.base().and_then(|base| Markers::new(marks, base)).or(Markers::new(marks, BitRule::LIFE))
        };
        entries.extend(MarkerFamily::ALL.into_iter().filter_map(with_marks).map(Entry::Marks));
    }
    if !has_soups {
        let examples = library()
            .iter()
            .filter(|pattern| pattern.rule != Rule::LIFE && RuleFamily::of(&pattern.rule) == family);
        entries.extend(examples.map(Entry::Example));
    }
    entries.extend(file_names.iter().map(|name| Entry::File(name)));
    entries
}

/// Those with the query in their name or notation, and then those with it in their description.
pub fn matching_presets(query: &str) -> Vec<&'static RulePreset> {
    let query = normalise(query);
    let holds_query = |text: &str| normalise(text).contains(&query);
    let (named, others): (Vec<_>, Vec<_>) =
        presets().iter().partition(|preset| holds_query(preset.name) || holds_query(&preset.rule.label()));
    named.into_iter().chain(others.into_iter().filter(|preset| holds_query(preset.description))).collect()
}

pub fn matching<'a>(query: &str, file_names: &'a [String]) -> Vec<Entry<'a>> {
    let key = normalise(query);
    let is_example = |pattern: &&LibraryPattern| {
        pattern.rule.preset().is_none()
            && [&pattern.name, &pattern.rule.label()].iter().any(|text| normalise(text).contains(&key))
    };
    let presets = matching_presets(query).into_iter().map(Entry::Preset);
    let files = file_names.iter().filter(|name| normalise(name).contains(&key)).map(|name| Entry::File(name));
    presets.chain(library().iter().filter(is_example).map(Entry::Example)).chain(files).collect()
}

pub fn show(ui: &mut Ui, entries: &[Entry], simulation: &Simulation, sender: &mut Sender) {
    let present = &simulation.status().rule;
    if entries.is_empty() {
        ui.label(muted("No rule in the list matches."));
    }
    let first_file = entries.iter().position(|entry| matches!(entry, Entry::File(_)));
    for (index, entry) in entries.iter().enumerate() {
        if Some(index) == first_file {
            ui.add_space(6.0);
            let (name, _) = RuleFamily::File.name_and_description();
            widgets::heading(ui, name);
        }
        let action = match *entry {
            Entry::Preset(preset) => {
                let RulePreset { name, rule, density, description, .. } = preset;
                let hint = || {
                    format!(
                        "{}. An unedited soup is made again at {density}%; other cells are kept",
                        rule.label()
                    )
                };
                show_row(ui, name, description, rule == present, hint)
                    .then_some(ValueAction::NamedRule(preset))
            }
            Entry::Marks(markers) => {
                let rule = Rule::from(StateRule::from(markers));
                let hint = || "The cells are kept".to_owned();
                show_row(ui, &rule.label(), markers.family.description(), rule == *present, hint)
                    .then_some(ValueAction::Rule(RuleSpec { rule, topology: None }))
            }
            Entry::Example(pattern) => {
                let is_open = simulation.document().name == pattern.name;
                let hint = || format!("{}. It opens as a new scene", pattern.rule.label());
                show_row(ui, &pattern.name, &pattern.description, is_open, hint)
                    .then_some(ValueAction::LibraryPattern(pattern))
            }
            Entry::File(name) => {
                let is_present = present.as_states().is_some_and(|rule| rule.name() == name);
                let is_clicked = show_row(ui, name, "", is_present, || "The cells are kept".to_owned());
                let found = is_clicked.then(|| simulation.rules().parse(name));
                found
                    .and_then(|found| found.map_err(|error| sender.report_error(error)).ok())
                    .map(ValueAction::Rule)
            }
        };
        sender.send_value(action);
    }
}

/// Returns whether it was clicked.
fn show_row(
    ui: &mut Ui,
    name: &str,
    description: &str,
    is_chosen: bool,
    hint: impl FnOnce() -> String,
) -> bool {
    let text =
        ui.painter().layout(description.to_owned(), style::text(11.0), colours().muted, MENU_WIDTH - 24.0);
    let size = vec2(MENU_WIDTH, 28.0 + if description.is_empty() { 0.0 } else { text.size().y });
    let (rect, response) = widgets::custom_control(ui, size, Sense::click(), name);
    if ui.is_rect_visible(rect) {
        let painter = ui.painter_at(rect);
        let corner = rect.min + vec2(8.0, 5.0);
        let name_colour = if is_chosen { colours().accent } else { colours().text };
        painter.rect_filled(rect, ROUNDING, ToggleColours::new(is_chosen, &response).fill);
        painter.text(corner, Align2::LEFT_TOP, name, style::strong(13.0), name_colour);
        painter.galley(corner + vec2(0.0, 18.0), text, colours().muted);
    }
    response.on_hover_ui(|ui| drop(ui.label(hint()))).clicked()
}
