//! Notices, and the progress of long tasks, at the foot of the canvas.

use std::time::Duration;

use bevy::prelude::{InMut, MessageWriter, Res, ResMut};
use bevy_egui::egui::{
    Align2, Area, Frame, Label, Margin, Order, ProgressBar, Rect, RichText, Sense, Ui, vec2,
};
use egui_phosphor::regular as icon;

use crate::app::action::ValueAction;
use crate::app::notices::{Notice, Notices, Severity};
use crate::app::tasks::Tasks;
use crate::app::ui::state::Panels;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::ResponseExt;

/// A task that is over sooner is not worth a toast.
const MIN_TASK_AGE: Duration = Duration::from_millis(250);

pub fn show(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    tasks: Res<Tasks>,
    mut notices: ResMut<Notices>,
    mut actions: MessageWriter<ValueAction>,
) {
    let tasks = Vec::from_iter(tasks.listed().filter(|task| task.age > MIN_TASK_AGE));
    if tasks.is_empty() && notices.shown.is_empty() {
        return;
    }
    let width = (panels.canvas.width() - 56.0).clamp(120.0, 440.0);
    let foot = if panels.has_dialog {
        // Clear of the dialog's buttons.
        ui.ctx().content_rect().center_bottom() - vec2(0.0, 8.0)
    } else {
        let offer_height = ui.spacing().interact_size.y + 24.0;
        panels.canvas.center_bottom()
            - vec2(0.0, 20.0 + if panels.offers_lesson { offer_height } else { 0.0 })
    };
    let area = Area::new("toasts".into()).order(Order::Tooltip).pivot(Align2::CENTER_BOTTOM);
    area.fixed_pos(foot).show(ui.ctx(), |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        notices.shown.retain(|notice| !show_notice(ui, width, notice));
        for task in tasks {
            let cancelled = ui.push_id(task.id, |ui| show_task(ui, width, task.label, task.fraction));
            if cancelled.inner {
                actions.write(ValueAction::CancelTask(task.id));
            }
        }
    });
}

/// Returns whether the notice was dismissed.
fn show_notice(ui: &mut Ui, width: f32, notice: &Notice) -> bool {
    let sign = match notice.severity {
        Severity::Info => RichText::new(icon::INFO).color(colours().accent),
        Severity::Warning => RichText::new(icon::WARNING).color(colours().warning),
        Severity::Error => RichText::new(icon::WARNING_CIRCLE).color(colours().error),
    };
    let rect = toast(ui, width, |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.label(sign.size(16.0));
        ui.add(Label::new(&notice.text).wrap()).announced();
    });
    ui.interact(rect, ui.id().with(&notice.text), Sense::CLICK).on_hover_text("Click to dismiss").clicked()
}

/// Returns whether Cancel was clicked.
fn show_task(ui: &mut Ui, width: f32, label: &str, fraction: f32) -> bool {
    let mut is_cancelled = false;
    toast(ui, width, |ui| {
        ui.horizontal(|ui| {
            ui.label(format!("{label}…"));
            let bar = ProgressBar::new(fraction).desired_height(6.0).fill(colours().accent);
            ui.add(bar.desired_width((ui.available_width() - 76.0).max(8.0))).named(label);
            let button = ui.button("Cancel").named(&format!("Cancel: {label}"));
            is_cancelled = button.tooltip("Stop this, and nothing else").clicked();
        });
    });
    is_cancelled
}

fn toast(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui)) -> Rect {
    let frame = Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 10)).show(ui, |ui| {
        ui.set_width(width);
        ui.horizontal_top(content);
    });
    frame.response.rect
}
