//! The field in which any rule can be typed.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align, FontSelection, Key, Label, Layout, RichText, Sense, Ui, UiBuilder, vec2};

use super::{MENU_WIDTH, list};
use crate::app::action::ValueAction;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, ResponseExt, muted};
use crate::formats::RuleFinder;
use crate::life::{Rule, RulePreset, RuleSpec};
use crate::names::normalise;
use crate::remedies;

const REMARK_HEIGHT: f32 = 30.0;

/// What is in the field. It is dropped when the rule changes or the menu closes.
#[derive(Clone, Default)]
struct Draft {
    typed_over: Rule,
    text: String,
    /// What the text means. That may have taken reading a file.
    typed: Option<Result<TypedRule, String>>,
    pass: u64,
    has_had_focus: bool,
}

/// A field that says what it makes of each keystroke, and keeps a wrong rule so that it can be mended. Returns what
/// has been typed.
pub fn show(ui: &mut Ui, rule: &Rule, finder: &RuleFinder, takes_focus: bool, sender: &mut Sender) -> String {
    let id = ui.id().with("typed rule");
    let pass = ui.ctx().cumulative_pass_nr();
    let draft = ui.data_mut(|data| data.remove_temp::<Draft>(id)).filter(|draft| draft.pass + 1 >= pass);
    let has_had_focus = draft.as_ref().is_some_and(|draft| draft.has_had_focus);
    let label = rule.label();
    let (mut text, known) = draft
        .filter(|draft| draft.typed_over == *rule)
        .map_or_else(|| (label.clone(), None), |draft| (draft.text, draft.typed));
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
    let query = if text == label { String::new() } else { text.clone() };
    let typed = match known.filter(|_| !response.changed()) {
        _ if text == label => Ok(TypedRule::Written(RuleSpec { rule: rule.clone(), topology: None })),
        Some(known) => known,
        None => typed_rule(&text, finder),
    };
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
        match &typed {
            _ if query.trim().is_empty() => muted("Type a name or any rule, or switch neighbour counts"),
            Ok(TypedRule::Listed(preset)) => {
                RichText::new(format!("Press Enter for {}", preset.name)).color(colours().accent)
            }
            Ok(TypedRule::Written(spec)) => {
                let name = spec.rule.preset().map_or(String::new(), |preset| format!("{}, ", preset.name));
                let grid = spec.topology.map(|grid| format!(":{grid}")).unwrap_or_default();
                RichText::new(format!("Press Enter for {name}{}{grid}", spec.rule.label()))
                    .color(colours().accent)
            }

            Err(cause) => RichText::new(widgets::capitalised(cause)).color(colours().error),
        },
    );
    let draft = Draft {
        typed_over: rule.clone(),
        text,
        typed: Some(typed),
        pass,
        has_had_focus: has_had_focus || has_focus,
    };
    ui.data_mut(|data| data.insert_temp(id, draft));
    query
}

/// What Enter takes.
#[derive(Clone)]
enum TypedRule {
    Written(RuleSpec),
    /// The first of the list.
    Listed(&'static RulePreset),
}

impl TypedRule {
    fn action(&self) -> ValueAction {
        match self {
            Self::Written(spec) => ValueAction::Rule(spec.clone()),
            Self::Listed(preset) => ValueAction::NamedRule(preset),
        }
    }
}

fn typed_rule(text: &str, finder: &RuleFinder) -> Result<TypedRule, String> {
    finder.parse(text).map(TypedRule::Written).or_else(|cause| {
        let is_search = !normalise(text).is_empty() && !text.contains(['/', ':']);
        let first = list::matching_presets(text).into_iter().next().filter(|_| is_search);
        first.map(TypedRule::Listed).ok_or(remedies::for_window(&cause.to_string()))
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
