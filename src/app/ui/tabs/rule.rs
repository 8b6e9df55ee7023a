//! The rule's menu: a field to type in, toggles for birth and survival, and the gallery of presets.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align2, Key, Response, RichText, ScrollArea, Sense, TextFormat, Ui, vec2};

use crate::app::action::ValueAction;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt, ToggleColours, muted};
use crate::life::{Rule, RulePreset, RuleSpec, presets};

const MENU_WIDTH: f32 = 312.0;
/// A longer rule is cut short on its button.
const MAX_NOTATION_LENGTH: usize = 26;

pub fn show(InMut(ui): InMut<Ui>, simulation: Res<Simulation>, mut sender: Sender) {
    let rule = simulation.status().rule;
    let opener = widgets::row(ui, "Rule", |ui| {
        widgets::dropdown_button(ui, "Rule", button_text(rule), colours().inset)
    });
    widgets::menu(&opener.tooltip("When cells are born and when they survive"), MENU_WIDTH, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        rule_field(ui, rule, &mut sender);
        count_toggles(ui, rule, false, &mut sender);
        count_toggles(ui, rule, true, &mut sender);
        ui.separator();
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().viewport_rect().height() - 280.0).clamp(160.0, 560.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for preset in presets() {
                if preset_entry(ui, preset, preset.rule == rule).clicked() {
                    sender.send_value(ValueAction::NamedRule(preset));
                }
            }
        });
    });
}

fn button_text(rule: Rule) -> LayoutJob {
    let name = rule.preset().map_or("", |preset| preset.name);
    let mut notation = rule.to_string();
    if name.len() + notation.len() > MAX_NOTATION_LENGTH + 4 {
        notation =
            if name.is_empty() { format!("{}…", &notation[..MAX_NOTATION_LENGTH]) } else { String::new() };
    }
    let notation_colour = if name.is_empty() { colours().text } else { colours().muted };
    let mut text = LayoutJob::default();
    text.append(name, 0.0, TextFormat::simple(style::text(13.0), colours().text));
    text.append(&notation, 5.0, TextFormat::simple(style::text(13.0), notation_colour));
    text
}

/// What is in the field. It is dropped when the rule changes.
#[derive(Clone, Default)]
struct Draft {
    typed_over: Rule,
    text: String,
}

/// A field that says what it makes of each keystroke, and keeps a wrong rule so that it can be mended.
fn rule_field(ui: &mut Ui, rule: Rule, sender: &mut Sender) {
    let id = ui.id().with("typed rule");
    let draft = ui.data_mut(|data| data.remove_temp::<Draft>(id)).filter(|draft| draft.typed_over == rule);
    let mut text = draft.map_or_else(|| rule.to_string(), |draft| draft.text);
    let output = widgets::text_box(ui, &mut text, MENU_WIDTH).hint_text("B36/S23, or a name").show(ui);
    let response = output.response.response.clone().named("Typed rule");
    let parsed = text.parse::<RuleSpec>();
    if response.gained_focus() {
        widgets::select_all(ui, output);
    }
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        if let Ok(spec) = parsed {
            sender.send_value(ValueAction::Rule(spec));
            ui.close();
            return;
        }
        response.request_focus();
    }
    let remark = match parsed {
        Ok(spec) if spec.rule != rule || spec.topology.is_some() => {
            let name = spec.rule.preset().map_or(String::new(), |preset| format!("{}, ", preset.name));
            RichText::new(format!("Press Enter for {name}{spec}")).color(colours().accent)
        }
        Err(cause) if !text.trim().is_empty() => RichText::new(cause.to_string()).color(colours().error),
        _ => muted("Type any rule, or switch neighbour counts below"),
    };
    ui.vertical(|ui| ui.label(remark.size(12.0)));
    ui.data_mut(|data| data.insert_temp(id, Draft { typed_over: rule, text }));
}

/// A toggle for each number of neighbours, for a live cell or for a dead one.
fn count_toggles(ui: &mut Ui, rule: Rule, is_alive: bool, sender: &mut Sender) {
    let label = if is_alive { "Survives" } else { "Born" };
    let outcome = if is_alive { "A live cell survives" } else { "A dead cell is born" };
    let height = widgets::control_height(ui);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (rect, _) = ui.allocate_exact_size(vec2(MENU_WIDTH - 9.0 * 28.0, height), Sense::hover());
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, style::text(12.5), colours().text);
        for count in 0..=rule.neighbourhood().neighbour_count() {
            let lives = rule.outcome_for_count(is_alive, count);
            let name = format!("{label} {count}");
            let (rect, response) = widgets::custom_control(ui, vec2(26.0, height), Sense::click(), &name);
            widgets::report_toggled(&response, lives == Some(true));
            let look = match lives {
                Some(true) => ToggleColours { fill: colours().accent, text: colours().inset },
                None => ToggleColours { fill: colours().accent_fill, text: colours().accent },
                Some(false) if response.hovered() => {
                    ToggleColours { fill: colours().hovered, text: colours().muted }
                }
                Some(false) => ToggleColours { fill: colours().inset, text: colours().muted },
            };
            ui.painter().rect_filled(rect, ROUNDING, look.fill);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, count, style::strong(12.5), look.text);
            let partly = if lives.is_none() { ". Now only in some arrangements" } else { "" };
            if response.tooltip(&format!("{outcome} with {count} of its neighbours alive{partly}")).clicked()
            {
                let toggled = rule.with_outcome_for_count(is_alive, count, lives != Some(true));
                let action = toggled.map(|rule| ValueAction::Rule(RuleSpec { rule, ..Default::default() }));
                sender.send_typed("Rule", Some(action));
            }
        }
    });
}

fn preset_entry(ui: &mut Ui, preset: &RulePreset, is_chosen: bool) -> Response {
    let description = ui.painter().layout(
        preset.description.to_owned(),
        style::text(11.0),
        colours().muted,
        MENU_WIDTH - 24.0,
    );
    let size = vec2(MENU_WIDTH, 28.0 + description.size().y);
    let (rect, response) = widgets::custom_control(ui, size, Sense::click(), preset.name);
    if ui.is_rect_visible(rect) {
        let painter = ui.painter();
        let corner = rect.min + vec2(8.0, 5.0);
        let name_colour = if is_chosen { colours().accent } else { colours().text };
        painter.rect_filled(rect, ROUNDING, ToggleColours::new(is_chosen, &response).fill);
        painter.text(corner, Align2::LEFT_TOP, preset.name, style::strong(13.0), name_colour);
        painter.galley(corner + vec2(0.0, 18.0), description, colours().muted);
    }
    response.on_hover_ui(|ui| {
        let RulePreset { rule, density, .. } = preset;
        ui.label(format!("{rule}. An unedited soup is made again at {density}%; other cells are kept"));
    })
}
