//! The dialogs. Each is a system that shows nothing while its dialog is closed.

mod compare;
mod describe;
mod earlier_scenes;
mod experiment;
mod export;
mod file_picker;
mod go_to;
mod help;
mod paste_conflict;
mod pattern_chooser;
mod quit;
mod search;
mod share;
mod typed_path;

use bevy::prelude::{MessageReader, Res, ResMut, Resource, World};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Align2, Area, Context, Frame, Id, Key, Modal, Rect, Response, Ui};

use super::run;
use super::state::CanvasPointer;
use super::widgets::{self, ResponseExt};
use crate::app::action::Action;
use crate::app::autosave::EarlierScenes;
use crate::app::camera::ViewCamera;
use crate::app::comparer::Comparer;
use crate::app::editor::Editor;
use crate::app::export::Exporter;
use crate::app::files::Files;
use crate::app::inspector::Experimenter;
use crate::app::pattern_chooser::PatternChooser;
use crate::app::quitting::Quitting;
use crate::app::share::ShareLink;
use crate::app::simulation::Simulation;

/// The dialogs that only the interface knows. The others are open while their feature says so.
#[derive(Resource, Default)]
pub struct OpenDialogs {
    help: bool,

    /// What has been typed.
    go_to: Option<String>,
    search: Option<search::SearchDialog>,
    new_label: Option<describe::NewLabel>,
    description: Option<describe::Description>,
}

pub fn handle_actions(
    mut actions: MessageReader<Action>,
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    pointer: Res<CanvasPointer>,
    mut open: ResMut<OpenDialogs>,
) {
    for action in actions.read() {
        match action {
            Action::Help => open.help = true,

            Action::GoTo => open.go_to = Some(String::new()),
            Action::Search => open.search = Some(search::SearchDialog::default()),
            Action::Describe => open.description = Some(describe::Description::of(simulation.document())),
            Action::AddLabel => {
                let selected = simulation
                    .document()
                    .selection
                    .map(|rect| [rect.left.midpoint(rect.right), rect.top.midpoint(rect.bottom)]);
                let cell = selected.or(pointer.cell).unwrap_or(camera.cell_at(camera.canvas.center()));
                open.new_label = Some(describe::NewLabel { cell, text: String::new() });
            }

            _ => {}
        }
    }
}

pub fn is_any_open(world: &World) -> bool {
    let OpenDialogs { help, go_to, search, new_label, description } = world.resource();
    let files = world.resource::<Files>();
    *help
        || go_to.is_some()
        || search.is_some()
        || new_label.is_some()
        || description.is_some()
        || *world.resource::<Quitting>() == Quitting::AfterWork
        || world.resource::<PatternChooser>().is_open()
        || files.prompt.is_some()
        || files.picker.is_some()
        || world.resource::<EarlierScenes>().is_open
        || world.resource::<Exporter>().is_open
        || world.resource::<Experimenter>().is_open
        || world.resource::<Comparer>().is_open()
        || world.resource::<ShareLink>().is_open
        || world.resource::<Editor>().paste_conflict.is_some()
}

pub fn show(world: &mut World, ui: &mut Ui) {
    // The picker is a window, which egui puts under every modal dialog. So they wait until it is closed.
    if world.resource::<Files>().picker.is_none() {
        run(world, ui, export::show);
        run(world, ui, experiment::show);
        run(world, ui, compare::show);
        run(world, ui, share::show);
        run(world, ui, paste_conflict::show);
        run(world, ui, go_to::show);
        run(world, ui, describe::show);
        run(world, ui, describe::show_new_label);
        run(world, ui, pattern_chooser::show);
        run(world, ui, earlier_scenes::show);
        run(world, ui, help::show);
        run(world, ui, search::show);
    }
    // A page has no files to list, and its download is smaller without the picker.
    if !crate::IN_BROWSER {
        run(world, ui, file_picker::show);
    }
    // After the picker, which may hand over to it in the middle of a pass.
    run(world, ui, typed_path::show);
    run(world, ui, quit::show);
}

#[derive(PartialEq)]
#[must_use]
enum Dialog {
    StaysOpen,
    Closed,
}

/// A dialog opens in the middle of the window. Then its top stays in place, however its content grows.
#[derive(Clone, Copy)]
struct Placement {
    window: Rect,
    last_pass: u64,
    passes_shown: u32,
    top: f32,
}

impl Placement {
    /// The first pass measures a dialog, and the second centres it.
    const CENTRING_PASSES: u32 = 2;
    /// For a field's error, in points.
    const ROOM_UNDER_FOCUS: f32 = 48.0;

    fn load(ctx: &Context, id: Id) -> Self {
        let window = ctx.content_rect();
        let pass = ctx.cumulative_pass_nr();
        let last = ctx.data(|data| data.get_temp::<Self>(id));
        let last = last.filter(|last| last.window == window && last.last_pass + 1 >= pass);
        Self {
            last_pass: pass,
            ..last.unwrap_or(Self { window, last_pass: pass, passes_shown: 0, top: 0.0 })
        }
    }

    fn area(self, id: Id) -> Area {
        let area = Modal::default_area(id);
        if self.passes_shown < Self::CENTRING_PASSES {
            area
        } else {
            area.anchor(Align2::CENTER_TOP, [0.0, self.top]).constrain(self.top >= 0.0)
        }
    }

    fn store(mut self, ctx: &Context, id: Id, dialog: &Response) {
        if self.passes_shown < Self::CENTRING_PASSES {
            self.passes_shown += 1;
            self.top = ((self.window.height() - dialog.rect.height()) / 2.0).round().max(0.0);
        } else if dialog.rect.height() > self.window.height() {
            self.top = self.top_for_focus(dialog).unwrap_or(self.top);
        }
        ctx.data_mut(|data| data.insert_temp(id, self));
    }

    /// In a window that is too low for it, as above a phone's keyboard, a dialog moves up to show what has the focus.
    fn top_for_focus(self, dialog: &Response) -> Option<f32> {
        let control = dialog.ctx.read_response(dialog.ctx.memory(|memory| memory.focused())?)?;
        let visible = Some(control.interact_rect).filter(|_| control.layer_id == dialog.layer_id)?;
        let bottom = if visible.is_positive() { visible.bottom() } else { control.rect.bottom() };
        let depth = (bottom - dialog.rect.top()).min(dialog.rect.height());
        Some((self.window.height() - Self::ROOM_UNDER_FOCUS - depth).min(0.0).round())
    }
}

/// Shows a dialog, which [`Ui::close`], Esc or a click outside closes. Its name is for screen readers.
fn modal(ctx: &Context, name: &str, width: f32, content: impl FnOnce(&mut Ui)) -> Dialog {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(20);
    let id = Id::new(name);
    let placement = Placement::load(ctx, id);
    let modal = Modal::new(id).area(placement.area(id)).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.viewport_rect().width() - 64.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ctx.accesskit_node_builder(ui.unique_id(), |node| {
            node.set_role(Role::Dialog);
            node.set_label(name);
            node.set_modal();
        });
        content(ui);
    });
    placement.store(ctx, id, &modal.response);
    if !modal.should_close() {
        return Dialog::StaysOpen;
    }
    // Its field would otherwise keep the shortcuts from working for two more frames.
    ctx.memory_mut(|memory| memory.stop_text_input());
    Dialog::Closed
}

/// The main button and Cancel, which closes the dialog. Returns whether the main one was clicked.
fn confirm_buttons(ui: &mut Ui, label: &str, is_enabled: bool) -> bool {
    widgets::right_aligned_row(ui, |ui| {
        let main = ui.add_enabled(is_enabled, |ui: &mut Ui| widgets::primary_button(ui, label, 88.0));
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        main.clicked()
    })
}

/// Whether Enter was pressed, and not on a button or a field.
fn is_enter_unclaimed(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none())
}

/// The field that has the focus when a dialog opens.
struct MainField<'a> {
    name: &'a str,
    hint: &'a str,
    /// Its text is a suggestion, which typing replaces.
    is_suggested: bool,
}

impl MainField<'_> {
    /// Returns the field, and whether Enter was pressed in it.
    fn show(self, ui: &mut Ui, text: &mut String) -> (Response, bool) {
        let id = Id::new(("main field", self.name));
        let is_focus_free = ui.memory(|memory| memory.focused().is_none());
        if is_focus_free && !self.is_suggested {
            // A new dialog is measured before it takes input. What is typed meanwhile must not be lost.
            text.push_str(&widgets::typed_text(ui.ctx()));
        }
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter))
            && (is_focus_free || ui.memory(|memory| memory.has_focus(id)));
        let field = widgets::text_box(ui, text, ui.available_width()).id(id).hint_text(self.hint.to_owned());
        let output = field.show(ui);
        let response = output.response.response.clone().named(self.name);
        if ui.memory(|memory| memory.focused().is_none()) {
            response.request_focus();
            if self.is_suggested {
                widgets::select_all(ui, output);
            } else {
                widgets::move_cursor_to_end(ui, output);
            }
        }
        (response, is_entered)
    }
}
