//! The toggles for birth and survival.

use bevy_egui::egui::{Align2, Label, Sense, Ui, vec2};

use super::MENU_WIDTH;
use crate::app::action::ValueAction;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt, ToggleColours};
use crate::life::{BitRule, Rule, RuleFamily, RuleSpec};

/// Two rows, or for a rule that has no such counts as much room with a line on its family.
pub fn show(ui: &mut Ui, rule: &Rule, sender: &mut Sender) {
    if let Some(base) = rule.base() {
        count_toggles(ui, rule, base, false, sender);
        count_toggles(ui, rule, base, true, sender);
    } else {
        let height = 2.0 * widgets::control_height(ui) + ui.spacing().item_spacing.y;
        let (_, description) = RuleFamily::of(rule).name_and_description();
        let text = format!("{description}. It has {} states.", rule.states());
        ui.add_sized([MENU_WIDTH, height], Label::new(widgets::muted(text).size(12.0)).wrap());
    }
}

/// A toggle for each number of neighbours, for a live cell or for a dead one.
fn count_toggles(ui: &mut Ui, rule: &Rule, base: BitRule, is_alive: bool, sender: &mut Sender) {
    let label = if is_alive { "Survives" } else { "Born" };
    let outcome = if is_alive { "A live cell survives" } else { "A dead cell is born" };
    let height = widgets::control_height(ui);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (rect, _) = ui.allocate_exact_size(vec2(MENU_WIDTH - 9.0 * 28.0, height), Sense::hover());
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, style::text(12.5), colours().text);
        for count in 0..=base.neighbourhood().neighbour_count() {
            let lives = base.outcome_for_count(is_alive, count);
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
                match base
                    .with_outcome_for_count(is_alive, count, lives != Some(true))
                    .map(|base| rule.with_base(base))
                {
                    Ok(Some(rule)) => sender.send_value(ValueAction::Rule(RuleSpec { rule, topology: None })),
                    Ok(None) => sender.report_error(
                        "A rule with marks can have Born 0 only if it survives with all its neighbours",
                    ),
                    Err(error) => sender.report_error(error),
                }
            }
        }
    });
}
