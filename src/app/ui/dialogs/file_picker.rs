//! The file picker inside the window. Typing a whole path hands over to the dialog for typed paths.

use std::path::{Path, PathBuf};

use bevy::prelude::{InMut, Local, ResMut};
use bevy_egui::egui::accesskit::{Node, Role};
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{
    Align2, Context, FocusDirection, Id, Key, LayerId, Modifiers, Order, TextEdit, Ui, Vec2, vec2,
};
use egui_file_dialog::{DialogState, FileDialog, FileDialogConfig, FileDialogLabels, Filter, OpeningMode};
use egui_phosphor::regular as icon;

use crate::app::files::{FilePurpose, FileRequest, Files, PathPrompt};
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, ResponseExt};

const ID: &str = "file picker";
const SIZE: Vec2 = vec2(720.0, 420.0);

#[derive(Default)]
pub struct FilePicker {
    open: Option<OpenPicker>,
    /// Where a file was last picked. The next picker starts there.
    last_folder: Option<PathBuf>,
}

struct OpenPicker {
    dialog: FileDialog,
    /// The field with the name to save as, once it has the focus.
    name_field: Option<Id>,
    has_typed: bool,
    /// The extension for a name that has none.
    format: &'static str,
    /// Its frame, backdrop and dividers, which take the focus and do nothing with it.
    inert: Vec<Id>,
}

enum Answer {
    Picked(PathBuf),
    /// The user has begun to type a path, which goes on from this text.
    Typing(String),
    Cancelled,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut files: ResMut<Files>,
    mut sender: Sender,
    mut picker: Local<FilePicker>,
) {
    let FilePicker { open, last_folder } = &mut *picker;
    let Some(request) = &files.picker else {
        *open = None;
        return;
    };
    let purpose = request.purpose;
    let shown = open.get_or_insert_with(|| OpenPicker::new(request, last_folder.as_deref()));
    let Some(answer) = shown.show(ui.ctx(), purpose) else { return };
    let format = shown.format;
    *open = None;
    files.picker = None;
    ui.memory_mut(|memory| memory.stop_text_input());
    // The Enter that closed the picker is not for the dialog that comes next.
    if !matches!(answer, Answer::Typing(_)) {
        ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    }
    match answer {
        Answer::Picked(path) => {
            *last_folder = path.parent().map(Path::to_owned);
            sender.send_value(files.accept(purpose, &path, format));
        }
        Answer::Typing(text) => files.prompt = Some(PathPrompt::new(purpose, text, format)),
        Answer::Cancelled => {}
    }
}

impl OpenPicker {
    fn new(request: &FileRequest, last_folder: Option<&Path>) -> Self {
        let mut config = styled_config();
        let suggested_folder = request.suggested.parent().filter(|folder| folder.is_dir());
        if let Some(folder) = suggested_folder.or(last_folder) {
            config.initial_directory = folder.to_owned();
        }
        let format = request.purpose.format_of(&request.suggested);
        let name = Path::new(request.suggested.file_name().unwrap_or_default());
        // The picker's own menu of formats does not tell what was chosen, so ours stands for the extension.
        let stem = name.with_extension("");
        // The picker refuses the name of a folder.
        let is_implied = request.purpose.with_extension(&stem, format) == name
            && !config.initial_directory.join(&stem).is_dir();
        config.default_file_name = if is_implied { stem.display() } else { name.display() }.to_string();
        for filter in request.purpose.filters().iter().filter(|_| request.purpose.is_opening()) {
            config.default_file_filter.get_or_insert_with(|| filter.name.to_owned());
            config = config.add_file_filter(filter.name, has_extension(filter.extensions));
        }
        let mut dialog = FileDialog::with_config(config);
        if request.purpose.is_opening() {
            dialog.pick_file();
        } else {
            dialog.save_file();
        }
        Self { dialog, name_field: None, has_typed: false, format, inert: Vec::new() }
    }

    fn show(&mut self, ctx: &Context, purpose: FilePurpose) -> Option<Answer> {
        let typed = widgets::typed_text(ctx);
        if !typed.is_empty() && !self.has_typed {
            self.has_typed = true;
            if typed.starts_with(['/', '\\', '~']) || Path::new(&typed).is_absolute() {
                return Some(Answer::Typing(String::new()));
            } else if purpose.is_opening() {
                let folder = self.dialog.storage_mut().last_visited_dir.clone().unwrap_or_default();
                return Some(Answer::Typing(folder.join("").display().to_string()));
            }
        }
        let is_escape = ctx.input(|input| input.key_pressed(Key::Escape));
        if is_escape && self.name_field.is_some_and(|id| ctx.memory(|memory| memory.had_focus_last_frame(id)))
        {
            return Some(Answer::Cancelled);
        }

        if ctx.memory(|memory| memory.focused()).is_some_and(|id| self.inert.contains(&id)) {
            let is_backwards = ctx.input(|input| input.modifiers.shift);
            ctx.memory_mut(|memory| {
                memory.move_focus(if is_backwards { FocusDirection::Previous } else { FocusDirection::Next })
            });
            ctx.request_repaint();
        }

        let size = SIZE.min(ctx.content_rect().size() - vec2(32.0, 80.0));
        let config = self.dialog.config_mut();
        config.min_size = size;
        config.max_size = Some(size);
        config.show_left_panel = size.x > 520.0;
        let usual_style = ctx.global_style();
        ctx.global_style_mut(|style| {
            // The parts of its path bar line up only at this height.
            style.spacing.interact_size = Vec2::splat(24.0);
            // It writes the chosen file's name in the colour that it also fills the chosen row with.
            style.visuals.selection.bg_fill = colours().accent;
            style.visuals.selection.stroke.color = colours().inset;
        });
        if purpose.is_saving() {
            let format = &mut self.format;
            self.dialog.update_with_right_panel_ui(ctx, &mut |ui, _| format_choice(ui, purpose, format));
        } else {
            self.dialog.update(ctx);
        }
        ctx.set_global_style(usual_style);
        // Its backdrop keeps the pointer from what lies behind, but not Tab.
        ctx.memory_mut(|memory| memory.set_modal_layer(LayerId::new(Order::Middle, Id::new(ID))));
        self.inert = describe_controls(ctx);
        if !purpose.is_opening() && self.name_field.is_none() {
            self.name_field = select_focused_text(ctx);
        }

        match self.dialog.state() {
            DialogState::Open => None,
            DialogState::Picked(path) => Some(Answer::Picked(path.clone())),
            _ => Some(Answer::Cancelled),
        }
    }
}

/// The picker tells screen readers only the text that it draws, which may be an icon or nothing.
/// Returns the parts that are no controls.
fn describe_controls(ctx: &Context) -> Vec<Id> {
    let controls: Vec<Id> = ctx.viewport(|viewport| {
        let layers = viewport
            .this_pass
            .widgets
            .layers()
            .filter(|(layer, _)| [Id::new(ID), Id::new(ID).with("modal_overlay")].contains(&layer.id));
        let widgets = layers.flat_map(|(_, widgets)| widgets);
        widgets
            .filter(|widget| widget.sense.interactive() || widget.sense.is_focusable())
            .map(|widget| widget.id)
            .collect()
    });
    let mut inert = Vec::new();
    for id in controls {
        ctx.accesskit_node_builder(id, |node| {
            if matches!(node.role(), Role::Window | Role::Unknown) {
                node.clear_actions();
                inert.push(id);
            } else if let Some(name) = missing_name(node) {
                node.set_label(name);
            }
        });
    }
    inert
}

fn missing_name(node: &Node) -> Option<&'static str> {
    Some(match (node.role(), node.label().unwrap_or_default()) {
        (Role::TextInput, _) => "File name",
        (Role::ComboBox, _) => "Kind of file",
        (_, icon::ARROW_UP) => "Parent folder",
        (_, icon::ARROW_LEFT) => "Back",
        (_, icon::ARROW_RIGHT) => "Forward",
        (_, icon::DOTS_THREE) => "More",
        (_, "/") => "Root folder",
        _ => return None,
    })
}

fn format_choice(ui: &mut Ui, purpose: FilePurpose, format: &mut &'static str) {
    widgets::heading(ui, "Format");
    for filter in purpose.filters() {
        ui.radio_value(format, filter.extensions[0], filter.name).tooltip("For a name without an extension");
    }
}

/// Selects all the text of the focused field. The picker leaves the extension out, so a typed one would be doubled.
fn select_focused_text(ctx: &Context) -> Option<Id> {
    let id = ctx.memory(|memory| memory.focused())?;
    let mut state = TextEdit::load_state(ctx, id)?;
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX))));
    state.store(ctx, id);
    Some(id)
}

fn has_extension(extensions: &'static [&'static str]) -> Filter<Path> {
    Filter::new(move |path: &Path| {
        path.extension()
            .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
    })
}

/// Our fonts have none of the picker's emoji, so each becomes an icon. Controls whose signs cannot be changed
/// are left out.
fn styled_config() -> FileDialogConfig {
    let labelled = |icon: &str, label: &str| format!("{icon}  {label}");
    let labels = FileDialogLabels {
        title_select_file: "Open a pattern or a picture".into(),
        title_save_file: "Save as a file".into(),
        overwrite: "Replace".into(),
        overwrite_file_modal_text: "This file exists. Replace it?".into(),
        reload: labelled(icon::ARROW_CLOCKWISE, "Reload"),
        working_directory: labelled(icon::ARROW_UP_RIGHT, "Go to the working folder"),
        home_dir: labelled(icon::HOUSE, "Home"),
        desktop_dir: labelled(icon::DESKTOP, "Desktop"),
        documents_dir: labelled(icon::FILES, "Documents"),
        downloads_dir: labelled(icon::DOWNLOAD_SIMPLE, "Downloads"),
        audio_dir: labelled(icon::MUSIC_NOTES, "Audio"),
        pictures_dir: labelled(icon::IMAGE, "Pictures"),
        videos_dir: labelled(icon::FILM_STRIP, "Videos"),
        selected_file: "Choose a file, or type a path".into(),
        file_name: "Name".into(),
        file_filter_all_files: "All files".into(),
        open_button: "Open".into(),
        save_button: "Save".into(),
        cancel_button: "Cancel".into(),
        ..Default::default()
    };
    let mut config = FileDialogConfig {
        labels,
        id: Some(Id::new(ID)),
        opening_mode: OpeningMode::AlwaysInitialDir,
        anchor: Some((Align2::CENTER_CENTER, Vec2::ZERO)),
        default_size: SIZE,
        right_panel_width: Some(150.0),
        resizable: false,
        movable: false,
        directory_separator: icon::CARET_RIGHT.into(),
        err_icon: icon::WARNING_CIRCLE.into(),
        warn_icon: icon::WARNING.into(),
        default_file_icon: icon::FILE.into(),
        default_folder_icon: icon::FOLDER.into(),
        device_icon: icon::HARD_DRIVE.into(),
        removable_device_icon: icon::USB.into(),
        parent_directory_icon: icon::ARROW_UP.into(),
        back_icon: icon::ARROW_LEFT.into(),
        forward_icon: icon::ARROW_RIGHT.into(),
        menu_icon: icon::DOTS_THREE.into(),
        show_new_folder_button: false,
        show_path_edit_button: false,
        show_select_all_button: false,
        show_pinned_folders: false,
        show_search: false,
        // Tests must not race a thread.
        load_via_thread: !cfg!(test),
        ..Default::default()
    };
    config.keybindings.new_folder.clear();
    config.keybindings.edit_path.clear();
    config.keybindings.home_edit_path.clear();
    config
}
