//! The dialogs for a pattern's words: one that adds a label, and one for its name, author, comments and labels.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{Id, ScrollArea, TextEdit, Ui};
use egui_phosphor::regular as icon;

use super::{Dialog, MainField, OpenDialogs, confirm_buttons, modal};
use crate::app::action::ValueAction;
use crate::app::camera::ViewCamera;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::widgets::{self, ResponseExt, muted};
use crate::formats::{AnnotationKind, ViewerScript, add_label, remove_label, set_label_text};
use crate::life::Metadata;
use crate::session::Document;

/// Longer comments would make typing slow.
const MAX_EDITED_BYTES: usize = 200_000;

/// A label that is being typed.
pub struct NewLabel {
    pub cell: [i64; 2],
    pub text: String,
}

/// The words as they are being edited. The labels are those of the script in the comments.
pub struct Description {
    name: String,
    author: String,
    comments: String,
}

impl Description {
    pub fn of(document: &Document) -> Self {
        let Metadata { author, comments, .. } = &*document.metadata;
        Self {
            name: document.title(),
            author: author.clone().unwrap_or_default(),
            comments: comments.join("\n"),
        }
    }

    fn to_metadata(&self, original: &Metadata) -> Metadata {
        let one_line = |text: &str| text.replace(|c: char| c.is_control() && c != '\t', " ");
        let unless_empty = |text: &str| Some(one_line(text.trim())).filter(|text| !text.is_empty());
        Metadata {
            name: unless_empty(&self.name),
            author: unless_empty(&self.author),
            comments: self.comments.lines().map(one_line).collect(),
            script_origin: original.script_origin,
        }
    }
}

pub fn show_new_label(
    InMut(ui): InMut<Ui>,
    mut open: ResMut<OpenDialogs>,
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    mut sender: Sender,
) {
    let Some(NewLabel { cell, text }) = &mut open.new_label else { return };
    let dialog = modal(ui.ctx(), "Add a label", 380.0, |ui| {
        ui.heading("Add a label");
        let (_, is_entered) =
            MainField { name: "Label", hint: "Glider gun", is_suggested: false }.show(ui, text);
        let [x, y] = *cell;
        ui.label(
            muted(format!(
                "At ({x}, {y}). It grows and shrinks with the cells, and is saved as LifeViewer reads it."
            ))
            .size(12.0),
        );
        let has_text = !text.trim().is_empty();
        let is_confirmed = confirm_buttons(ui, "Add", has_text) || is_entered;
        if is_confirmed && has_text {
            let mut metadata = Metadata::clone(&simulation.document().metadata);
            add_label(&mut metadata, *cell, camera.zoom() / camera.scale, text.trim());
            sender.send_value(ValueAction::Describe(metadata));
            ui.close();
        }
    });
    if dialog == Dialog::Closed {
        open.new_label = None;
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut open: ResMut<OpenDialogs>,
    simulation: Res<Simulation>,
    mut sender: Sender,
) {
    let Some(description) = &mut open.description else { return };
    let original = &simulation.document().metadata;
    let dialog = modal(ui.ctx(), "Name and comments", 480.0, |ui| {
        ui.heading("Name and comments");
        let list_height = ((ui.ctx().viewport_rect().height() - 380.0) / 2.0).clamp(60.0, 200.0);
        MainField { name: "Name", hint: "Name", is_suggested: true }.show(ui, &mut description.name);
        let author = widgets::text_box(ui, &mut description.author, ui.available_width()).hint_text("Author");
        ui.add(author).named("Author");
        if description.comments.len() > MAX_EDITED_BYTES {
            ui.label(muted("The comments are too long to be edited here."));
        } else {
            ScrollArea::vertical().id_salt("comments").max_height(list_height).show(ui, |ui| {
                let comments = TextEdit::multiline(&mut description.comments).hint_text("Comments").margin(8);
                ui.add(comments.desired_rows(5).desired_width(f32::INFINITY)).named("Comments");
            });
            show_labels(ui, description, original, list_height);
        }
        if confirm_buttons(ui, "Apply", true) {
            sender.send_value(ValueAction::Describe(description.to_metadata(original)));
            ui.close();
        }
    });
    if dialog == Dialog::Closed {
        open.description = None;
    }
}

/// A row for each label, whose changes go into the comments.
fn show_labels(ui: &mut Ui, description: &mut Description, original: &Metadata, height: f32) {
    let mut metadata = description.to_metadata(original);
    let annotations =
        ViewerScript::from_metadata(&metadata).map(|script| script.annotations).unwrap_or_default();
    let labels = Vec::from_iter(annotations.into_iter().enumerate().filter_map(|(index, annotation)| {
        match annotation.kind {
            AnnotationKind::Label(text) => Some((index, text)),
            _ => None,
        }
    }));
    if labels.is_empty() {
        return;
    }
    widgets::heading(ui, "Labels");
    let row_height = widgets::control_height(ui).max(36.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut has_changed = false;
    ScrollArea::vertical().id_salt("labels").max_height(height).show_rows(
        ui,
        row_height,
        labels.len(),
        |ui, rows| {
            for (number, (index, text)) in (rows.start + 1..).zip(&labels[rows]) {
                ui.horizontal(|ui| {
                    ui.set_height(row_height);
                    let mut typed = text.replace('\n', "\\n");
                    let field = widgets::text_box(ui, &mut typed, ui.available_width() - row_height - 16.0)
                        .id(Id::new(("label", index)));
                    if ui.add(field).named(&format!("Label {number}")).changed() {
                        set_label_text(&mut metadata, *index, &typed.replace("\\n", "\n"));
                        has_changed = true;
                    }
                    if widgets::icon_button(ui, icon::TRASH, &format!("Delete label {number}"), false)
                        .tooltip("Delete this label")
                        .clicked()
                    {
                        remove_label(&mut metadata, *index);
                        has_changed = true;
                    }
                });
            }
        },
    );
    ui.add_space(10.0);
    if has_changed {
        description.comments = metadata.comments.join("\n");
    }
}
