//! The search box: commands, patterns and rules by name, and any rule or pattern that is typed or pasted.

use bevy_egui::egui::{Align2, Button, Key, Modifiers, RichText, Sense, Ui, vec2};
use egui_phosphor::regular as icon;

use super::Desk;
use super::style::{self, ROUNDING, colours};
use super::widgets::{self, muted};
use crate::app::action::{Action, ValueAction};
use crate::app::editor::Tool;
use crate::formats::is_apgcode;
use crate::life::{RuleSpec, presets};
use crate::seed::{LibraryPattern, library};

const MOST_RESULTS: usize = 8;

/// What is being typed, and which result is chosen.
#[derive(Default)]
pub struct Search {
    query: String,
    chosen: usize,
}

#[derive(Clone, Debug, PartialEq)]
enum Choice {
    Command(Action),
    Change(ValueAction),
}

struct Found {
    icon: &'static str,
    name: String,
    kind: String,
    action: Choice,
}

/// The field in the menu bar, which opens the dialog.
pub fn opener(ui: &mut Ui, desk: &mut Desk, width: f32) {
    let (rect, response) =
        widgets::control(ui, vec2(width, 28.0), Sense::click(), Action::Search.info().label);
    let (ink, inner) =
        (if response.hovered() { colours().text } else { colours().muted }, rect.shrink2(vec2(10.0, 0.0)));
    let hint = if width > 280.0 { "Search commands, patterns and rules" } else { "Search" };
    ui.painter().rect_filled(rect, ROUNDING, colours().well);
    ui.painter().text(
        inner.left_center(),
        Align2::LEFT_CENTER,
        format!("{}  {hint}", icon::MAGNIFYING_GLASS),
        style::text(12.5),
        ink,
    );
    ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, "/", style::text(12.5), ink);
    desk.wire(response, Action::Search);
}

/// The best first: whole names, then beginnings, then anything that has all the words.
fn results(query: &str, stamps: bool) -> Vec<Found> {
    let (query, lower) = (query.trim(), query.trim().to_lowercase());
    let has_words = |text: String| lower.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let found = |icon, name: &str, kind: &str, action| Found {
        icon,
        name: name.to_owned(),
        kind: kind.to_owned(),
        action,
    };
    let commands = Action::ALL.iter().filter(|command| command.is_searchable()).filter_map(|&command| {
        let about = command.info();
        has_words(format!("{} {}", about.label, about.tooltip))
            .then(|| found(about.icon, about.label, "Command", Choice::Command(command)))
    });
    let rules = presets().iter().filter(|named| has_words(format!("{} rule", named.name)));
    let rules = rules.map(|named| {
        found(icon::FUNCTION, named.name, "Rule", Choice::Change(ValueAction::NamedRule(named)))
    });
    let pattern = |exhibit: &'static LibraryPattern| {
        let change = if stamps && exhibit.kind != "soup" {
            ValueAction::Stamp(exhibit)
        } else {
            ValueAction::LibraryPattern(exhibit)
        };
        found(
            icon::DOTS_NINE,
            &exhibit.name,
            &(exhibit.kind[..1].to_uppercase() + &exhibit.kind[1..]),
            Choice::Change(change),
        )
    };
    let mut all = Vec::from_iter(
        commands.chain(rules).chain(library().iter().filter(|exhibit| exhibit.matches(query)).map(pattern)),
    );
    all.sort_by_key(|found| {
        let name = found.name.to_lowercase();
        (name != lower, !name.starts_with(&lower), !has_words(name))
    });

    if let Some(spec) = query
        .parse::<RuleSpec>()
        .ok()
        .filter(|_| all.first().is_none_or(|first| !first.name.eq_ignore_ascii_case(query)))
    {
        all.insert(
            0,
            found(icon::FUNCTION, &spec.to_string(), "Rule", Choice::Change(ValueAction::Rule(spec))),
        );
    }
    if query.contains(['$', '!']) || query.split('/').any(is_apgcode) {
        all = vec![found(
            icon::CLIPBOARD,
            "Place these cells",
            "Pattern",
            Choice::Change(ValueAction::Paste(query.to_owned())),
        )];
    } else if all.is_empty() {
        all.extend(LibraryPattern::similar_to(query).into_iter().map(pattern));
    }
    all.truncate(MOST_RESULTS);
    all
}

pub fn dialog(ui: &mut Ui, desk: &mut Desk) {
    let Some(Search { query, chosen }) = &mut desk.state.search else { return };
    let [up, down, entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
    let field = widgets::text_box(ui, query, ui.available_width())
        .hint_text("A command, a pattern, a rule, or pasted cells");
    let field = ui.add(field.prefix(muted(icon::MAGNIFYING_GLASS)));
    field.request_focus();
    let results = results(query, desk.editor.tool == Tool::Stamp);
    *chosen = if field.changed() {
        0
    } else {
        (*chosen + down).saturating_sub(up).min(results.len().saturating_sub(1))
    };

    ui.spacing_mut().item_spacing.y = 2.0;
    let (top, mut action) =
        (ui.cursor().top(), results.get(*chosen).filter(|_| entered > 0).map(|found| found.action.clone()));
    for (index, found) in results.iter().enumerate() {
        let shortcut = if let Choice::Command(command) = found.action {
            widgets::shortcut(ui.ctx(), command)
        } else {
            None
        };
        let button =
            Button::selectable(index == *chosen, (RichText::new(found.icon).size(15.0), found.name.as_str()))
                .gap(10.0)
                .truncate();
        let button = button
            .right_text(muted(shortcut.unwrap_or(found.kind.clone())))
            .min_size(vec2(ui.available_width(), 0.0));
        action = action.or(ui.add(button).clicked().then(|| found.action.clone()));
    }
    if results.is_empty() {
        ui.label(muted("Nothing has such a name."));
    }
    // Of one height, or the field would jump with every letter.
    ui.add_space((top + MOST_RESULTS as f32 * (widgets::height(ui) + 2.0) - ui.cursor().top()).max(0.0));
    let Some(action) = action else { return };
    ui.close();
    match action {
        Choice::Command(command) => desk.send(command),
        Choice::Change(change) => desk.change(change),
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
            ("star wars", "Star Wars"),
            ("b36s23", "B36/S23"),
            ("acron", "Acorn"),
            ("bo$2bo$3o!", "Place these cells"),
        ];
        for (query, name) in meant {
            assert_eq!(results(query, false)[0].name, name);
        }
    }
}
