//! The search dialog: commands, patterns and rules by name, and any rule or pattern that is typed or pasted.

use std::cmp::Reverse;

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{Button, Key, Modifiers, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32String};

use super::{Dialog, OpenDialogs, modal};
use crate::app::action::{Action, ValueAction};
use crate::app::editor::{Editor, Tool};
use crate::app::ui::sender::{Sender, pattern_action};
use crate::app::ui::widgets::{self, ResponseExt, muted};
use crate::formats::is_apgcode;
use crate::life::{RulePreset, RuleSpec, presets};
use crate::names::normalise;
use crate::seed::{LibraryPattern, library};

const MAX_RESULTS: usize = 8;

pub struct SearchDialog {
    query: String,
    results: Vec<SearchResult>,
    /// The index of the result that Enter takes.
    highlighted: usize,
}

impl Default for SearchDialog {
    fn default() -> Self {
        Self { query: String::new(), results: search(""), highlighted: 0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum SearchResult {
    Action(Action),
    Preset(&'static RulePreset),
    Pattern(&'static LibraryPattern),
    TypedRule(RuleSpec),
    CellsToPlace(String),
    CellsToOpen(String),
}

impl SearchResult {
    fn name(&self) -> String {
        match self {
            Self::Action(action) => action.info().label.to_owned(),
            Self::Preset(preset) => preset.name.to_owned(),
            Self::Pattern(pattern) => pattern.name.clone(),
            Self::TypedRule(spec) => spec.to_string(),
            Self::CellsToPlace(_) => "Place these cells".to_owned(),
            Self::CellsToOpen(_) => "Open these cells".to_owned(),
        }
    }

    fn icon(&self) -> &'static str {
        match self {
            Self::Action(action) => action.info().icon,
            Self::Preset(_) | Self::TypedRule(_) => icon::FUNCTION,
            Self::Pattern(_) => icon::DOTS_NINE,
            Self::CellsToPlace(_) => icon::STAMP,
            Self::CellsToOpen(_) => icon::ARROW_SQUARE_OUT,
        }
    }

    /// What stands at its right: its shortcut, or else its kind.
    fn note(&self, ui: &Ui) -> String {
        match self {
            Self::Action(action) => widgets::shortcut_text(ui.ctx(), *action).unwrap_or("Command".to_owned()),
            Self::Preset(_) | Self::TypedRule(_) => "Rule".to_owned(),
            Self::Pattern(pattern) => widgets::capitalised(pattern.kind),
            Self::CellsToPlace(_) | Self::CellsToOpen(_) => "Pattern".to_owned(),
        }
    }

    fn send(self, sender: &mut Sender, is_stamping: bool) {
        match self {
            Self::Action(action) => sender.send(action),
            Self::Preset(preset) => sender.send_value(ValueAction::NamedRule(preset)),
            Self::Pattern(pattern) => sender.send_value(pattern_action(pattern, is_stamping)),
            Self::TypedRule(spec) => sender.send_value(ValueAction::Rule(spec)),
            Self::CellsToOpen(text) => sender.send_value(ValueAction::OpenText(text)),
            Self::CellsToPlace(text) => sender.send_value(ValueAction::Paste(text)),
        }
    }
}

/// How a query matches, from the best way to the worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    WholeName,
    WordsInName,
    /// But for its spaces and punctuation.
    StartOfName,
    TypedRule,
    WordsInDescription,
    Misspelt,
    LettersInName,
}

/// The best results for a query, in order.
fn search(query: &str) -> Vec<SearchResult> {
    let query = query.trim();
    if query.contains(['$', '!']) || query.split('/').any(is_apgcode) {
        return vec![
            SearchResult::CellsToPlace(query.to_owned()),
            SearchResult::CellsToOpen(query.to_owned()),
        ];
    }
    let actions =
        Action::ALL.iter().copied().filter(|action| action.is_searchable()).map(SearchResult::Action);
    let candidates = actions
        .chain(presets().iter().map(SearchResult::Preset))
        .chain(library().iter().map(SearchResult::Pattern));
    if query.is_empty() {
        return candidates.take(MAX_RESULTS).collect();
    }

    let [words, letters] = [AtomKind::Substring, AtomKind::Fuzzy]
        .map(|kind| Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, kind));
    let mut matcher = Matcher::default();
    matcher.config.prefer_prefix = true;
    let mut score =
        |pattern: &Pattern, text: &str| pattern.score(Utf32String::from(text).slice(..), &mut matcher);
    let letters_and_digits = normalise(query);
    let similar = LibraryPattern::similar_to(query);
    let mut ranked = Vec::from_iter(candidates.filter_map(|result| {
        let name = result.name();
        let is_described = match result {
            SearchResult::Action(action) => {
                score(&words, &format!("{name} {}", action.info().tooltip)).is_some()
            }
            SearchResult::Pattern(pattern) => pattern.matches(query),
            _ => score(&words, &format!("{name} rule")).is_some(),
        };
        let name_score = score(&letters, &name);
        let kind = match result {
            _ if name.eq_ignore_ascii_case(query) => Match::WholeName,
            _ if score(&words, &name).is_some() => Match::WordsInName,
            _ if !letters_and_digits.is_empty() && normalise(&name).starts_with(&letters_and_digits) => {
                Match::StartOfName
            }
            _ if is_described => Match::WordsInDescription,
            SearchResult::Pattern(pattern) if similar.contains(&pattern) => Match::Misspelt,
            _ if name_score.is_some() => Match::LettersInName,
            _ => return None,
        };
        Some(((kind, Reverse(name_score), name.len()), result))
    }));
    let is_name = ranked.iter().any(|((kind, ..), _)| *kind == Match::WholeName);
    if let Some(spec) = query.parse().ok().filter(|_| !is_name) {
        // With a slash it can only be meant as a rule.
        let kind = if query.contains('/') { Match::WholeName } else { Match::TypedRule };
        ranked.push(((kind, Reverse(None), 0), SearchResult::TypedRule(spec)));
    }
    ranked.sort_by(|(rank, _), (other, _)| rank.cmp(other));
    ranked.into_iter().map(|(_, result)| result).take(MAX_RESULTS).collect()
}

pub fn show(InMut(ui): InMut<Ui>, mut open: ResMut<OpenDialogs>, editor: Res<Editor>, mut sender: Sender) {
    let Some(search) = &mut open.search else { return };
    let dialog = modal(ui.ctx(), "Search", 480.0, |ui| {
        if let Some(result) = search.show(ui) {
            result.send(&mut sender, editor.tool == Tool::Stamp);
            ui.close();
        }
    });
    if dialog == Dialog::Closed {
        open.search = None;
    }
}

impl SearchDialog {
    /// Returns the result that was chosen.
    fn show(&mut self, ui: &mut Ui) -> Option<SearchResult> {
        let [ups, downs, enters] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = widgets::text_box(ui, &mut self.query, ui.available_width())
            .hint_text("A command, a pattern, a rule, or pasted cells")
            .prefix(muted(icon::MAGNIFYING_GLASS));
        let field = ui.add(field).named("Search for");
        field.request_focus();
        if field.changed() {
            self.results = search(&self.query);
            self.highlighted = 0;
        }
        let last = self.results.len().saturating_sub(1);
        self.highlighted = (self.highlighted + downs).saturating_sub(ups).min(last);

        ui.spacing_mut().item_spacing.y = 2.0;
        let bottom = ui.cursor().top() + MAX_RESULTS as f32 * (widgets::control_height(ui) + 2.0);
        let mut chosen = self.results.get(self.highlighted).filter(|_| enters > 0);
        for (index, result) in self.results.iter().enumerate() {
            let name = result.name();
            let label = (RichText::new(result.icon()).size(15.0), name.as_str());
            let button = Button::selectable(index == self.highlighted, label)
                .gap(10.0)
                .truncate()
                .right_text(muted(result.note(ui)))
                .min_size(vec2(ui.available_width(), 0.0));
            if ui.add(button).named(&name).clicked() {
                chosen = Some(result);
            }
        }
        if self.results.is_empty() {
            ui.label(muted("Nothing has such a name."));
        }
        // Of one height, or the field would jump with every letter.
        ui.add_space((bottom - ui.cursor().top()).max(0.0));
        chosen.cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_result_is_what_was_meant() {
        let meant = [
            ("undo", "Undo"),
            ("glider", "Glider"),
            ("gosper gun", "Gosper glider gun"),
            ("gspr gun", "Gosper glider gun"),
            ("star wars", "Star Wars"),
            ("b36s23", "B36/S23"),
            ("b52", "B-52 bomber"),
            ("b52/s", "B25/S"),
            ("b36", "B36/S"),
            ("acron", "Acorn"),
            ("lwss", "Lightweight spaceship"),
            ("video", "Export…"),
            ("bo$2bo$3o!", "Place these cells"),
        ];
        for (query, name) in meant {
            assert_eq!(search(query)[0].name(), name, "{query}");
        }
        assert_eq!(search("qqqq"), []);
    }
}
