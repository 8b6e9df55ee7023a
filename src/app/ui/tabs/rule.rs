//! The rule's menu: a field to type in, toggles for birth and survival, and the gallery of presets.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Align, Align2, FontSelection, Key, Label, Layout, Response, RichText, ScrollArea, Sense, TextFormat, Ui,
    UiBuilder, vec2,
};

use crate::app::action::ValueAction;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::state::Panels;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt, ToggleColours, muted};
use crate::life::{Rule, RulePreset, RuleSpec, presets};
use crate::names::normalise;

const MENU_WIDTH: f32 = 312.0;
const REMARK_HEIGHT: f32 = 30.0;
/// A longer rule is cut short on its button.
const MAX_NOTATION_LENGTH: usize = 26;

pub fn show(InMut(ui): InMut<Ui>, simulation: Res<Simulation>, panels: Res<Panels>, mut sender: Sender) {
    let rule = simulation.status().rule;
    let opener = widgets::heading_with(ui, "Rule", |ui| {
        widgets::dropdown_button(ui, "Rule", button_text(rule), colours().inset)
    });
    // On a phone, the keyboard would cover the list.
    let takes_focus = !panels.is_narrow;
    widgets::menu(&opener.tooltip("When cells are born and when they survive"), MENU_WIDTH, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let query = rule_field(ui, rule, takes_focus, &mut sender);
        count_toggles(ui, rule, false, &mut sender);
        count_toggles(ui, rule, true, &mut sender);
        ui.separator();
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().viewport_rect().height() - 280.0).clamp(160.0, 560.0);
        let list = ScrollArea::vertical().id_salt(&query).max_height(height).min_scrolled_height(height);
        list.auto_shrink(false).show(ui, |ui| {
            let matches = matching_presets(&query);
            if matches.is_empty() {
                ui.label(muted("No rule in the list matches."));
            }
            for preset in matches {
                if preset_entry(ui, preset, preset.rule == rule).clicked() {
                    sender.send_value(ValueAction::NamedRule(preset));
                }
            }
        });
    });
}

/// Those with the query in their name or notation, and then those with it in their description.
fn matching_presets(query: &str) -> Vec<&'static RulePreset> {
    let query = normalise(query);
    let holds_query = |text: &str| normalise(text).contains(&query);
    let (named, others): (Vec<_>, Vec<_>) = presets()
        .iter()
        .partition(|preset| holds_query(preset.name) || holds_query(&preset.rule.to_string()));
    named.into_iter().chain(others.into_iter().filter(|preset| holds_query(preset.description))).collect()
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

/// What is in the field. It is dropped when the rule changes or the menu closes.
#[derive(Clone, Default)]
struct Draft {
    typed_over: Rule,
    text: String,
    pass: u64,
    has_had_focus: bool,
}

/// A field that says what it makes of each keystroke, and keeps a wrong rule so that it can be mended. Returns what
/// has been typed.
fn rule_field(ui: &mut Ui, rule: Rule, takes_focus: bool, sender: &mut Sender) -> String {
    let id = ui.id().with("typed rule");
    let pass = ui.ctx().cumulative_pass_nr();
    let draft = ui.data_mut(|data| data.remove_temp::<Draft>(id)).filter(|draft| draft.pass + 1 >= pass);
    let has_had_focus = draft.as_ref().is_some_and(|draft| draft.has_had_focus);
    let mut text =
        draft.filter(|draft| draft.typed_over == rule).map_or_else(|| rule.to_string(), |draft| draft.text);
    let output = widgets::text_box(ui, &mut text, MENU_WIDTH).hint_text("B36/S23, or a name").show(ui);
    let response = output.response.response.clone().named("Typed rule");
    let has_focus = response.has_focus();
    let is_starting = takes_focus && !has_had_focus && !has_focus;
    if is_starting {
        response.request_focus();
    }
    if is_starting || response.gained_focus() && !response.changed() {
        widgets::select_all(ui, output);
    }
    let query = if text == rule.to_string() { String::new() } else { text.clone() };
    let typed = typed_rule(&text);
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        match &typed {
            Ok(typed) => {
                sender.send_value(typed.action());
                ui.close();
            }
            Err(_) => response.request_focus(),
        }
    }
    show_remark(
        ui,
        match typed {
            _ if query.trim().is_empty() => muted("Type a name or any rule, or switch neighbour counts"),
            Ok(TypedRule::Listed(preset)) => {
                RichText::new(format!("Press Enter for {}", preset.name)).color(colours().accent)
            }
            Ok(TypedRule::Written(spec)) => {
                let name = spec.rule.preset().map_or(String::new(), |preset| format!("{}, ", preset.name));
                RichText::new(format!("Press Enter for {name}{spec}")).color(colours().accent)
            }

            Err(cause) => RichText::new(widgets::capitalised(&cause)).color(colours().error),
        },
    );
    let draft = Draft { typed_over: rule, text, pass, has_had_focus: has_had_focus || has_focus };
    ui.data_mut(|data| data.insert_temp(id, draft));
    query
}

/// What Enter takes.
enum TypedRule {
    Written(RuleSpec),
    /// The first of the list.
    Listed(&'static RulePreset),
}

impl TypedRule {
    fn action(&self) -> ValueAction {
        match *self {
            Self::Written(spec) => ValueAction::Rule(spec),
            Self::Listed(preset) => ValueAction::NamedRule(preset),
        }
    }
}

fn typed_rule(text: &str) -> Result<TypedRule, String> {
    text.parse::<RuleSpec>().map(TypedRule::Written).or_else(|cause| {
        let is_search = !normalise(text).is_empty() && !text.contains(['/', ':']);
        let first = matching_presets(text).into_iter().next().filter(|_| is_search);
        first.map(TypedRule::Listed).ok_or(cause.to_string())
    })
}

/// Always two lines high, so that the toggles under it stay in place.
fn show_remark(ui: &mut Ui, remark: RichText) {
    let (rect, _) = ui.allocate_exact_size(vec2(MENU_WIDTH, REMARK_HEIGHT), Sense::hover());
    let mut job = LayoutJob::default();
    remark.size(12.0).append_to(&mut job, ui.style(), FontSelection::Default, Align::Min);
    job.wrap.max_rows = 2;
    let layout = Layout::top_down(Align::Min);
    ui.new_child(UiBuilder::new().max_rect(rect).layout(layout)).add(Label::new(job).wrap());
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
                match rule.with_outcome_for_count(is_alive, count, lives != Some(true)) {
                    Ok(rule) => sender.send_value(ValueAction::Rule(RuleSpec { rule, ..Default::default() })),
                    Err(error) => sender.report_error(error),
                }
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
