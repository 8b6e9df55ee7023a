//! The dialog that opens, names and deletes earlier scenes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::{InMut, Local, ResMut};
use bevy_egui::egui::{
    Align, Button, Id, Label, Layout, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icon;
use web_time::SystemTime;

use super::{Dialog, modal};
use crate::app::action::ValueAction;
use crate::app::autosave::{EarlierScenes, SceneSummary};
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{ROUNDING, colours};
use crate::app::ui::widgets::{self, Field, ResponseExt, muted};
use crate::life::Rule;
use crate::numbers::pluralise;
use crate::session::EarlierScene;

const THUMBNAIL_SIDE: f32 = 64.0;
const MAX_NAME_LENGTH: usize = 200;

#[derive(Default)]
pub struct DialogState {
    /// Their rows stay, so that nothing moves and they can be restored. The files go when the dialog closes.
    deleted: HashSet<PathBuf>,
    thumbnails: HashMap<PathBuf, TextureHandle>,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut earlier: ResMut<EarlierScenes>,
    mut sender: Sender,
    mut state: Local<DialogState>,
) {
    if !earlier.is_open {
        return;
    }
    let EarlierScenes { scenes, summaries, wanted, .. } = &mut *earlier;
    let dialog = modal(ui.ctx(), "Earlier scenes", 520.0, |ui| {
        ui.heading("Earlier scenes");
        if scenes.is_empty() {
            ui.label(muted(
                "None yet. When another scene replaces one that you have worked on, it is kept here.",
            ));
        }
        let height = (ui.ctx().viewport_rect().height() - 220.0).clamp(THUMBNAIL_SIDE, 460.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for (index, scene) in scenes.iter().enumerate() {
                let summary = summaries.get(&scene.path);
                let row = ui
                    .push_id(index, |ui| ui.horizontal(|ui| state.show_row(ui, scene, summary, &mut sender)));
                if summary.is_none() && ui.is_rect_visible(row.response.rect) {
                    *wanted = wanted.or(Some(index));
                    ui.ctx().request_repaint();
                }
            }
        });
        state.show_buttons(ui, scenes);
    });
    if dialog == Dialog::Closed {
        earlier.is_open = false;
        let DialogState { deleted, .. } = std::mem::take(&mut *state);
        if !deleted.is_empty() {
            sender.send_value(ValueAction::ForgetEarlier(deleted.into_iter().collect()));
        }
    }
}

impl DialogState {
    fn show_row(
        &mut self,
        ui: &mut Ui,
        scene: &EarlierScene,
        summary: Option<&Result<Arc<SceneSummary>, String>>,
        sender: &mut Sender,
    ) {
        let is_deleted = self.deleted.contains(&scene.path);
        let thumbnail = ui.add_enabled_ui(!is_deleted, |ui| {
            self.show_thumbnail(ui, scene, summary.and_then(|summary| summary.as_ref().ok()))
        });
        let mut opens = thumbnail.inner;
        let size = vec2(ui.available_width() - 10.0, THUMBNAIL_SIDE);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.add_enabled_ui(scene.can_be_forgotten(), |ui| self.delete_button(ui, scene));
            let label = if ui.available_width() > 240.0 { "Open" } else { icon::FOLDER_OPEN };
            let open = ui.add_enabled(!is_deleted, Button::new(label));
            opens |= open.named(&format!("Open {}", scene.name)).clicked();
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.add_space((THUMBNAIL_SIDE - widgets::control_height(ui) - 18.0) / 2.0);
                ui.add_enabled_ui(!is_deleted && scene.can_be_forgotten(), |ui| {
                    name_field(ui, scene, sender)
                });
                let facts = if is_deleted { "Deleted".to_owned() } else { describe(scene, summary) };
                ui.add(Label::new(muted(facts).size(12.0)).truncate());
            });
        });
        if opens {
            sender.send_value(ValueAction::OpenEarlier(scene.path.clone()));
            ui.close();
        }
    }

    /// Returns whether it was clicked.
    fn show_thumbnail(
        &mut self,
        ui: &mut Ui,
        scene: &EarlierScene,
        summary: Option<&Arc<SceneSummary>>,
    ) -> bool {
        let name = format!("Thumbnail of {}", scene.name);
        let (rect, response) =
            widgets::custom_control(ui, Vec2::splat(THUMBNAIL_SIDE), Sense::click(), &name);
        ui.painter().rect_filled(rect, ROUNDING, colours().inset);
        if let Some(summary) = summary {
            let texture = self.thumbnails.entry(scene.path.clone()).or_insert_with(|| {
                ui.ctx().load_texture(
                    "earlier scene",
                    widgets::frame_image(&summary.thumbnail),
                    TextureOptions::LINEAR,
                )
            });
            widgets::paint_fitted(ui, texture, rect);
        }
        response.tooltip("Open this scene").clicked()
    }

    fn delete_button(&mut self, ui: &mut Ui, scene: &EarlierScene) {
        let is_deleted = self.deleted.contains(&scene.path);
        let (icon, verb) =
            if is_deleted { (icon::ARROW_U_UP_LEFT, "Restore") } else { (icon::TRASH, "Delete") };
        let button = widgets::icon_button(ui, icon, &format!("{verb} {}", scene.name), false);
        if !button.tooltip(verb).clicked() {
            return;
        }
        if is_deleted {
            self.deleted.remove(&scene.path);
        } else {
            self.deleted.insert(scene.path.clone());
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, scenes: &[EarlierScene]) {
        let deletable = Vec::from_iter(scenes.iter().filter(|scene| scene.can_be_forgotten()));
        widgets::right_aligned_row(ui, |ui| {
            if widgets::primary_button(ui, "Close", 88.0).clicked() {
                ui.close();
            }
            if deletable.len() < 2 {
                return;
            }
            let are_all_deleted = self.deleted.len() == deletable.len();
            let button = Button::new(if are_all_deleted { "Restore all" } else { "Delete all" });
            if ui.add_sized([100.0, widgets::control_height(ui)], button).clicked() {
                let deleted = deletable.iter().filter(|_| !are_all_deleted);
                self.deleted = deleted.map(|scene| scene.path.clone()).collect();
            }
        });
    }
}

fn name_field(ui: &mut Ui, scene: &EarlierScene, sender: &mut Sender) {
    let label = format!("Name of {}", scene.name);
    let field = Field::new(&label, &scene.name, ui.available_width(), "Type to give it a name");
    let name = field.id(Id::new(&scene.path)).parse(ui, |text| match text.trim().chars().count() {
        1..=MAX_NAME_LENGTH => Ok(text.trim().to_owned()),
        _ => Err(format!("expected a name of 1 to {MAX_NAME_LENGTH} characters")),
    });
    sender.send_value(name.map(|name| ValueAction::RenameEarlier(scene.path.clone(), name)));
}

fn describe(scene: &EarlierScene, summary: Option<&Result<Arc<SceneSummary>, String>>) -> String {
    let mut facts = Vec::new();
    match summary {
        None => facts.push("Reading…".to_owned()),
        Some(Err(reason)) => facts.push(widgets::capitalised(reason)),
        Some(Ok(summary)) => {
            facts.push(pluralise(summary.population, "cell"));
            let rule = &summary.rule;
            let name = rule.preset().map_or_else(|| format!("rule {rule}"), |preset| preset.name.to_owned());
            facts.extend((*rule != Rule::LIFE).then_some(name));
        }
    }
    facts.push(if scene.is_in_use { "in another window".to_owned() } else { age_text(scene.saved) });
    facts.join(" · ")
}

fn age_text(time: SystemTime) -> String {
    let minutes = u128::from(time.elapsed().unwrap_or_default().as_secs() / 60);
    match minutes {
        0 => "just now".to_owned(),
        1..60 => format!("{minutes} min ago"),
        60..1440 => format!("{} ago", pluralise(minutes / 60, "hour")),
        _ => format!("{} ago", pluralise(minutes / 1440, "day")),
    }
}
