//! The rule's menu: a field to type in, toggles for birth and survival, the families, and their rules.

mod families;
mod field;
mod list;
mod toggles;

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{ScrollArea, TextFormat, Ui};

use super::thumbnails::Thumbnails;
use crate::app::action::Action;
use crate::app::appearance::Appearance;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::state::Panels;
use crate::app::ui::style::{self, colours};
use crate::app::ui::widgets::{self, ResponseExt};
use crate::life::{Rule, RuleFamily};

const MENU_WIDTH: f32 = 312.0;
/// A longer rule is cut short on its button.
const MAX_NOTATION_LENGTH: usize = 26;

/// What the menu keeps while it is open.
#[derive(Default)]
pub struct RuleMenu {
    /// The family whose rules are listed, if that is not the present rule's.
    family: Option<RuleFamily>,
    /// The rules in the user's folders, once they have been looked for.
    file_names: Option<Vec<String>>,
    thumbnails: Thumbnails,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    simulation: Res<Simulation>,
    panels: Res<Panels>,
    appearance: Res<Appearance>,
    mut sender: Sender,
    mut menu: Local<RuleMenu>,
) {
    let rule = &simulation.status().rule;
    let opener = widgets::heading_with(ui, "Rule", |ui| {
        widgets::dropdown_button(ui, "Rule", button_text(rule), colours().inset)
    });
    // On a phone, the keyboard would cover the list.
    let takes_focus = !panels.is_narrow;
    let mut is_open = false;
    widgets::menu(&opener.tooltip("When cells are born and when they survive"), MENU_WIDTH, |ui| {
        is_open = true;
        let RuleMenu { family, file_names, thumbnails } = &mut *menu;
        let file_names = file_names.get_or_insert_with(|| simulation.rules().names());
        ui.spacing_mut().item_spacing.y = 4.0;
        let query = field::show(ui, rule, simulation.rules(), takes_focus, &mut sender);
        toggles::show(ui, rule, &mut sender);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for action in [Action::SurpriseRule, Action::MutateRule] {
                sender.button(ui, action, MENU_WIDTH / 2.0 - 2.0);
            }
        });
        ui.separator();
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().viewport_rect().height() - 312.0).clamp(160.0, 560.0);
        let area = ScrollArea::vertical().id_salt(&query).max_height(height).min_scrolled_height(height);
        area.auto_shrink(false).show(ui, |ui| {
            let entries = if query.is_empty() {
                let shown = family.unwrap_or_else(|| RuleFamily::of(rule));
                let chosen = families::show(ui, shown, thumbnails, &appearance, simulation.limits());
                *family = chosen.or(*family);
                list::of_family(shown, rule, file_names)
            } else {
                list::matching(&query, file_names)
            };
            list::show(ui, &entries, &simulation, &mut sender);
        });
    });
    if !is_open && menu.file_names.is_some() {
        *menu = RuleMenu::default();
    }
}

fn button_text(rule: &Rule) -> LayoutJob {
    let name = rule.preset().map_or("", |preset| preset.name);
    let mut notation = rule.label();
    if name.len() + notation.len() > MAX_NOTATION_LENGTH + 4 {
        notation = if name.is_empty() {
            notation.chars().take(MAX_NOTATION_LENGTH).chain(['…']).collect()
        } else {
            String::new()
        };
    }
    let notation_colour = if name.is_empty() { colours().text } else { colours().muted };
    let mut text = LayoutJob::default();
    text.append(name, 0.0, TextFormat::simple(style::text(13.0), colours().text));
    text.append(&notation, 5.0, TextFormat::simple(style::text(13.0), notation_colour));
    text
}
