//! Notices, and the progress of long work, at the foot of the canvas.

use std::time::Duration;

use bevy_egui::egui::{
    Align2, Area, Context, Frame, Label, Margin, Order, ProgressBar, Rect, RichText, Sense, Ui, vec2,
};
use egui_phosphor::regular as icon;

use super::{Desk, style, widgets};
use crate::app::action::Action;
use crate::app::notices::Severity;

/// Work that is over sooner is not worth a toast.
const LONG: Duration = Duration::from_millis(250);

const SAVING: &str = "Saving";
const EXPORTING: &str = "Exporting";

pub fn show(ctx: &Context, canvas: Rect, desk: &mut Desk) {
    let loading = desk.loader.running().map(|running| (running.label, running.began, running.fraction()));
    let saving =
        desk.files.saves.iter().map(|saving| (SAVING, saving.began, saving.job.progress().fraction()));
    let exporting = desk
        .exporter
        .running
        .iter()
        .map(|running| (EXPORTING, running.began, running.job.progress().fraction()));
    let going = desk
        .playback
        .journey
        .zip(desk.grid.runner().seek_progress())
        .map(|(began, done)| ("On the way", began, done));
    let editing = desk.editor.working().map(|(began, done)| ("Editing", began, done));
    let analysing = desk
        .analyst
        .look
        .iter()
        .filter(|look| look.is_asked)
        .map(|look| ("Analysing", look.began, look.job.progress().fraction()));
    let work: Vec<_> = saving
        .chain(exporting)
        .chain(loading)
        .chain(going)
        .chain(editing)
        .chain(analysing)
        .filter(|(_, began, _)| began.elapsed() > LONG)
        .collect();
    if work.is_empty() && desk.notices.shown.is_empty() {
        return;
    }
    let width = (canvas.width() - 56.0).clamp(120.0, 440.0);
    let area = Area::new("toasts".into()).order(Order::Tooltip).pivot(Align2::CENTER_BOTTOM);
    let foot = match ctx.memory(|memory| memory.top_modal_layer()) {
        // Clear of the dialog's buttons.
        Some(_) => ctx.content_rect().center_bottom() - vec2(0.0, 8.0),
        None => canvas.center_bottom() - vec2(0.0, if desk.state.offers_tour { 72.0 } else { 20.0 }),
    };
    area.fixed_pos(foot).show(ctx, |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        desk.notices.shown.retain(|notice| {
            let (sign, colour) = match notice.severity {
                Severity::Info => (icon::CHECK_CIRCLE, style::colours().accent),
                Severity::Warning => (icon::WARNING, style::colours().warning),
                Severity::Error => (icon::WARNING_CIRCLE, style::colours().error),
            };
            let toast = toast(ui, width, |ui| {
                ui.spacing_mut().interact_size.y = 0.0;
                ui.label(RichText::new(sign).size(16.0).color(colour));
                ui.add(Label::new(&notice.text).wrap());
            });
            !widgets::tip(
                ui.interact(toast, ui.id().with(&notice.text), Sense::CLICK),
                "Click to dismiss",
                &[],
            )
            .clicked()
        });
        for (label, _, fraction) in work {
            toast(ui, width, |ui| {
                ui.horizontal(|ui| {
                    ui.label(format!("{label}…"));
                    let bar = ProgressBar::new(fraction).desired_height(6.0).fill(style::colours().accent);
                    ui.add(bar.desired_width((ui.available_width() - 76.0).max(8.0)));
                    let cancel = match label {
                        SAVING => Action::CancelSave,
                        EXPORTING => Action::CancelExport,
                        _ => Action::Cancel,
                    };
                    desk.wire(ui.button(cancel.info().label), cancel);
                });
            });
        }
    });
}

fn toast(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui)) -> Rect {
    let frame = Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 10)).show(ui, |ui| {
        ui.set_width(width);
        ui.horizontal_top(content);
    });
    frame.response.rect
}
