//! The rule's menu: a field to type in, toggles for birth and survival, and the gallery.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align2, Color32, Key, RichText, ScrollArea, Sense, TextFormat, Ui, vec2};

use super::Desk;
use super::style::{self, ROUNDING, colours};
use super::widgets::{self, muted};
use crate::app::action::ValueAction;
use crate::life::{Rule, RulePreset, RuleSpec, presets};

const WIDTH: f32 = 312.0;
/// A longer rule is cut short on its button.
const LONGEST: usize = 26;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let current = desk.grid.status.rule;
    let (name, mut spelt) = (current.preset().map_or("", |named| named.name), current.to_string());
    if name.len() + spelt.len() > LONGEST + 4 {
        spelt = if name.is_empty() { format!("{}…", &spelt[..LONGEST]) } else { String::new() };
    }
    let mut label = LayoutJob::default();
    label.append(name, 0.0, TextFormat::simple(style::text(13.0), colours().text));
    label.append(
        &spelt,
        5.0,
        TextFormat::simple(style::text(13.0), if name.is_empty() { colours().text } else { colours().muted }),
    );
    let opener =
        widgets::row(ui, widgets::height(ui), "Rule", |ui| widgets::dropdown(ui, label, colours().well));
    widgets::menu(&widgets::tip(opener, "When cells are born and when they survive", &[]), WIDTH, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        typed(ui, desk, current);
        toggles(ui, desk, current, false);
        toggles(ui, desk, current, true);
        ui.separator();
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().viewport_rect().height() - 280.0).clamp(160.0, 560.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for named in presets() {
                if entry(ui, named, named.rule == current) {
                    desk.change(ValueAction::NamedRule(named));
                }
            }
        });
    });
}

/// A field that says what it makes of each keystroke, and keeps a wrong rule so that it can be mended.
fn typed(ui: &mut Ui, desk: &mut Desk, current: Rule) {
    let id = ui.id().with("typed rule");
    let kept: Option<(Rule, String)> = ui.data_mut(|data| data.remove_temp(id));
    let mut text = kept.filter(|kept| kept.0 == current).map_or_else(|| current.to_string(), |kept| kept.1);
    let output = widgets::text_box(ui, &mut text, WIDTH).hint_text("B36/S23, or a name").show(ui);
    let (response, parsed) = (output.response.response.clone(), text.parse::<RuleSpec>());
    if response.gained_focus() {
        widgets::select_all(ui, output);
    }
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        if let Ok(spec) = parsed {
            desk.change(ValueAction::Rule(spec));
            return ui.close();
        }
        response.request_focus();
    }
    let remark = match parsed {
        Ok(spec) if spec.rule != current || spec.topology.is_some() => {
            let name = spec.rule.preset().map_or(String::new(), |named| format!("{}, ", named.name));
            RichText::new(format!("Press Enter for {name}{spec}")).color(colours().accent)
        }
        Err(cause) if !text.trim().is_empty() => RichText::new(cause.to_string()).color(colours().error),
        _ => muted("Type any rule, or switch neighbour counts below"),
    };
    ui.vertical(|ui| ui.label(remark.size(12.0)));
    ui.data_mut(|data| data.insert_temp(id, (current, text)));
}

fn toggles(ui: &mut Ui, desk: &mut Desk, rule: Rule, alive: bool) {
    let (label, outcome) =
        if alive { ("Survives", "A live cell survives") } else { ("Born", "A dead cell is born") };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH - 9.0 * 28.0, widgets::height(ui)), Sense::hover());
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, style::text(12.5), colours().text);
        for count in 0..=rule.neighbourhood().neighbour_count() {
            let lives = rule.outcome_for_count(alive, count);
            let (rect, response) = widgets::control(
                ui,
                vec2(26.0, widgets::height(ui)),
                Sense::click(),
                &format!("{label} {count}"),
            );
            let (fill, ink) = match lives {
                Some(true) => (colours().accent, colours().well),
                None => (colours().accent_wash, colours().accent),
                Some(false) => {
                    (if response.hovered() { colours().hovered } else { colours().well }, colours().muted)
                }
            };
            ui.painter().rect_filled(rect, ROUNDING, fill);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, count, style::strong(12.5), ink);
            let partly = if lives.is_none() { ". Now only in some arrangements" } else { "" };
            if widgets::tip(response, &format!("{outcome} with {count} of its neighbours alive{partly}"), &[])
                .clicked()
            {
                let toggled = rule.with_outcome_for_count(alive, count, lives != Some(true));
                desk.submit(
                    "Rule",
                    Some(toggled.map(|rule| ValueAction::Rule(RuleSpec { rule, ..Default::default() }))),
                );
            }
        }
    });
}

/// A rule of the gallery. Returns whether it was clicked.
fn entry(ui: &mut Ui, named: &RulePreset, chosen: bool) -> bool {
    let about =
        ui.painter().layout(named.description.to_owned(), style::text(11.0), colours().muted, WIDTH - 24.0);
    let (rect, response) =
        widgets::control(ui, vec2(WIDTH, 28.0 + about.size().y), Sense::click(), named.name);
    if ui.is_rect_visible(rect) {
        let fill = if chosen {
            colours().accent_wash
        } else if response.hovered() {
            colours().raised
        } else {
            Color32::TRANSPARENT
        };
        let (painter, inner) = (ui.painter(), rect.shrink2(vec2(8.0, 5.0)));
        painter.rect_filled(rect, ROUNDING, fill);
        painter.text(
            inner.left_top(),
            Align2::LEFT_TOP,
            named.name,
            style::strong(13.0),
            if chosen { colours().accent } else { colours().text },
        );
        painter.galley(inner.left_top() + vec2(0.0, 18.0), about, colours().muted);
    }
    let tooltip = |ui: &mut Ui| {
        drop(ui.label(format!(
            "{}. A soup is sown again at {}%; other cells are kept",
            named.rule, named.density
        )))
    };
    response.on_hover_ui(tooltip).clicked()
}
