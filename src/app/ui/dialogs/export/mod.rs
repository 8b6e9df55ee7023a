//! The Export dialog: a card for each kind of video, and under them its controls beside a preview that plays it.

mod cards;
mod controls;
mod crop_editor;
mod player;

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::{Align, Frame, Label, Layout, Margin, RichText, ScrollArea, Ui, vec2};
use cards::CardRow;
use controls::Controls;
use crop_editor::CropEditor;
use player::{Forecast, PreviewPlayer};

use super::{Dialog, modal};
use crate::app::action::Action;
use crate::app::appearance::Appearance;
use crate::app::export::{
    ExportCards, ExportFacts, ExportForm, ExportPreview, Exporter, UnwritablePath, remedy,
};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, ResponseExt, muted};
use crate::life::Size;
use crate::paint::Aspect;
use crate::session::Document;

const WIDTH: f32 = 920.0;
const CONTROLS_WIDTH: f32 = 290.0;
/// The height of the preview and of the controls beside it, where there is room.
const BODY_HEIGHT: f32 = 380.0;
/// The height of all else, with the cards and without them.
const WIDE_SURROUND: f32 = 320.0;
const NARROW_SURROUND: f32 = 270.0;
const NARROW_PREVIEW_HEIGHT: f32 = 220.0;
/// With less room than this, all is in one column that scrolls.
const MIN_WIDE_WIDTH: f32 = 640.0;
const MIN_BODY_HEIGHT: f32 = 200.0;

#[derive(Default)]
pub struct DialogState {
    cards: CardRow,
    player: PreviewPlayer,
    crop_editor: CropEditor,
    shows_more: bool,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut exporter: ResMut<Exporter>,
    previews: Option<Res<ExportCards>>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    mut sender: Sender,
    mut state: Local<DialogState>,
) {
    if !exporter.is_open {
        return;
    }
    let Exporter {
        form: Some(form),
        preview,
        last_facts,
        estimate,
        is_open,
        is_cropping,
        starting,
        unwritable,
        ..
    } = &mut *exporter
    else {
        return;
    };
    let DialogState { cards, player, crop_editor, shows_more } = &mut *state;
    let document = simulation.document();
    let facts = last_facts.as_deref();
    let shape = crop_shape(form, facts);
    let forecast = Forecast::new(form, preview);
    let mut is_cancelled = false;

    let mut show_cards = |ui: &mut Ui, form: &mut ExportForm| {
        cards.show(ui, &mut form.preset, previews.as_deref(), appearance.reduce_motion);
    };
    let mut show_picture = |ui: &mut Ui, height: f32, is_cropping: &mut bool, sender: &mut Sender| {
        if *is_cropping {
            crop_editor.show(ui, height, document, shape, is_cropping, sender);
        } else {
            player.show(ui, height, &forecast, preview, estimate.bytes);
        }
    };
    let dialog = modal(ui.ctx(), "Export", WIDTH, |ui| {
        let screen_height = ui.ctx().viewport_rect().height();
        let height = BODY_HEIGHT.min(screen_height - WIDE_SURROUND);
        let narrow_height = (screen_height - NARROW_SURROUND).max(60.0);
        let is_wide = ui.available_width() >= MIN_WIDE_WIDTH && height >= MIN_BODY_HEIGHT;
        ui.horizontal(|ui| {
            ui.heading("Export");
            if is_wide {
                ui.add_space(6.0);
                ui.add(Label::new(muted(describe(form, document))).truncate());
            }
        });
        if is_wide {
            show_cards(ui, form);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 20.0;
                column(ui, ui.available_width() - CONTROLS_WIDTH - 20.0, |ui| {
                    show_picture(ui, height, is_cropping, &mut sender);
                });
                column(ui, CONTROLS_WIDTH, |ui| {
                    let sender = &mut sender;
                    let mut controls = Controls { form, facts, document, is_cropping, shows_more, sender };
                    scrolled(ui, height, |ui| controls.show(ui));
                });
            });
        } else if *is_cropping {
            show_picture(ui, narrow_height.max(MIN_BODY_HEIGHT), is_cropping, &mut sender);
        } else {
            scrolled(ui, narrow_height, |ui| {
                show_cards(ui, form);
                ui.label(muted(describe(form, document)).size(12.0));
                show_picture(ui, NARROW_PREVIEW_HEIGHT, is_cropping, &mut sender);
                Controls { form, facts, document, is_cropping, shows_more, sender: &mut sender }.show(ui);
            });
        }
        path_row(ui, form, unwritable.as_ref(), &mut sender);
        let footer = Footer {
            form,
            forecast: &forecast,
            preview,
            document,
            is_cropping: *is_cropping,
            is_starting: starting.is_some(),
            is_wide,
        };
        is_cancelled = footer.show(ui, &mut sender);
    });
    if is_cancelled || (dialog == Dialog::Closed && !*is_cropping) {
        *is_open = false;
    }
    if dialog == Dialog::Closed {
        *is_cropping = false;
    }
}

/// The shape that a crop is locked to. A preset always has one.
fn crop_shape(form: &ExportForm, facts: Option<&ExportFacts>) -> Option<Size> {
    let chosen = form.choices.aspect.map(|aspect| aspect.frame(Aspect::DEFAULT_SIDE));
    chosen.or_else(|| facts.filter(|_| form.preset.is_some())?.settings.scale.size())
}

fn describe(form: &ExportForm, document: &Document) -> String {
    let description = cards::description(form.preset);
    if form.uses_cells(document) || document.placement().is_some() {
        description.to_owned()
    } else {
        format!("{description}. The scene has no picture, so {} stands in", document.picture.image.name)
    }
}

fn column(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), content);
}

/// Always takes this height, and keeps the content clear of the scroll bar.
fn scrolled(ui: &mut Ui, height: f32, content: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
    widgets::scrolled(ui, area, |ui| {
        Frame::new().inner_margin(Margin { right: 10, ..Margin::same(1) }).show(ui, content);
    });
}

fn path_row(ui: &mut Ui, form: &mut ExportForm, unwritable: Option<&UnwritablePath>, sender: &mut Sender) {
    ui.horizontal(|ui| {
        let can_browse = Action::ChooseExportPath.is_available();
        let width = ui.available_width() - if can_browse { 108.0 } else { 0.0 };
        let field = ui.add(widgets::text_box(ui, &mut form.path, width).hint_text("Where to save it"));
        let field = field.named("Export path").tooltip("An extension such as .gif chooses the format");
        widgets::consume_escape(&field);
        if field.changed() {
            form.follow_path();
        }
        let unwritable = unwritable.filter(|unwritable| unwritable.path == form.path);
        if let Some(error) = form.path_error().or(unwritable.map(|unwritable| unwritable.reason.clone())) {
            widgets::show_field_error(ui, &field, &error);
        }
        if can_browse {
            sender.button(ui, Action::ChooseExportPath, 100.0);
        }
    });
}

struct Footer<'a> {
    form: &'a ExportForm,
    forecast: &'a Forecast,
    preview: &'a ExportPreview,
    document: &'a Document,
    is_cropping: bool,
    is_starting: bool,
    is_wide: bool,
}

impl Footer<'_> {
    /// Returns whether Cancel was clicked.
    fn show(&self, ui: &mut Ui, sender: &mut Sender) -> bool {
        let mut warnings = Vec::new();
        if let Some(stall) = self.preview.stall {
            warnings.push(format!("{stall}; {}", remedy(stall, self.form, self.document)));
        }
        if let Forecast::Ready(facts) = self.forecast {
            warnings.extend_from_slice(&facts.warnings);
        }
        let replaces = self.form.target().is_ok_and(|target| target.first_file().exists());
        if replaces {
            warnings.push("this file exists, and will be replaced".to_owned());
        }
        let sentences = Vec::from_iter(warnings.iter().map(|warning| widgets::capitalised(warning)));
        let text = RichText::new(sentences.join(". ")).size(12.0).color(colours().warning);
        if !self.is_wide && !warnings.is_empty() {
            ui.label(text.clone());
        }
        widgets::right_aligned_row(ui, |ui| {
            let is_possible =
                !matches!(self.forecast, Forecast::Impossible(_)) && !widgets::has_wrong_field(ui);
            ui.add_enabled_ui(is_possible && !self.is_cropping, |ui| {
                let label = if self.is_starting {
                    "Starting…"
                } else if replaces {
                    "Replace"
                } else {
                    "Export"
                };
                let start = widgets::primary_button(ui, label, 100.0);
                sender.send_on_click(start, Action::StartExport);
            });
            let cancel = ui.button("Cancel");
            if self.is_wide {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).wrap()));
            }
            if cancel.clicked() {
                ui.close();
            }
            cancel.clicked()
        })
    }
}
