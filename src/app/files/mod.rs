//! Opening and saving: asking for a path, dropped files, and the saves under way.

mod purpose;
mod save;

use std::path::{Path, PathBuf, is_separator};

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;
pub use purpose::FilePurpose;
use save::Capture;

use super::action::{Action, ActionOrder, TableKind, ValueAction};
use super::notices::{Notices, Severity};
use super::preferences::UserPreferences;
use super::simulation::{SceneLoaded, Simulation};
use crate::disk::{names_a_format, typed_path};
use crate::session::SceneSource;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Files>()
        .add_message::<FileDragAndDrop>()
        .add_plugins(save::plugin)
        .add_observer(remember_opened_file)
        .add_systems(Update, take_drops)
        .add_systems(
            PostUpdate,
            (open_files, ask_for_path.after(save::start_saves)).in_set(ActionOrder::Files),
        );
}

/// A path that is to be chosen.
#[derive(Clone, Debug)]
pub struct FileRequest {
    pub purpose: FilePurpose,
    /// A name to save under, perhaps in a folder. It is empty for opening.
    pub suggested: PathBuf,
}

/// A path that is being typed.
#[derive(Debug)]
pub struct PathPrompt {
    pub purpose: FilePurpose,
    pub text: String,
    /// The extension for a name that has none.
    pub format: &'static str,
    /// Why the text was refused, until it is changed.
    pub error: Option<String>,
}

/// The three ways of asking for a path. Each answers by sending [`FilePurpose::action`].
#[derive(Resource, Default)]
pub struct Files {
    pub prompt: Option<PathPrompt>,
    /// For the picker in the window.
    pub picker: Option<FileRequest>,
    /// For the system's dialog, or the browser's.
    pub system_dialog: Option<FileRequest>,
    /// A file is being dragged over the window.
    pub hovering: bool,
    /// The cells as they were when a path to save them to was asked for.
    capture: Option<Capture>,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.prompt.is_some() || self.picker.is_some() || self.system_dialog.is_some()
    }

    /// Asks for a path in the way that the user prefers.
    fn ask(&mut self, request: FileRequest, preferences: &UserPreferences) {
        // A browser chooses only files to open, and what is saved needs only a name.
        if crate::IN_BROWSER && !request.purpose.is_opening() {
            self.ask_for_typed_path(request);
        } else if crate::IN_BROWSER || preferences.system_file_dialogs {
            self.system_dialog = Some(request);
        } else {
            self.picker = Some(request);
        }
    }

    pub fn ask_for_typed_path(&mut self, request: FileRequest) {
        self.prompt = Some(PathPrompt::new(
            request.purpose,
            request.suggested.display().to_string(),
            request.purpose.format_of(&request.suggested),
        ));
    }

    /// The action for a path that a dialog has given, in which `format` was chosen. If the path cannot be used, or
    /// would replace a file that the dialog has not asked about, it is offered to be mended instead.
    pub fn accept(&mut self, purpose: FilePurpose, path: &Path, format: &'static str) -> Option<ValueAction> {
        let whole = purpose.with_extension(path, format);
        let error = purpose.check(&whole).err();
        if error.is_none() && (whole == path || !whole.exists()) {
            return Some(purpose.action(whole));
        }
        self.prompt =
            Some(PathPrompt { error, ..PathPrompt::new(purpose, whole.display().to_string(), format) });
        None
    }
}

impl PathPrompt {
    pub fn new(purpose: FilePurpose, text: String, format: &'static str) -> Self {
        Self { purpose, text, format, error: None }
    }

    /// `None` until the text names a file.
    pub fn path(&self) -> Option<PathBuf> {
        let path = typed_path(&self.text).filter(|_| !self.text.trim_end().ends_with(is_separator))?;
        Some(self.purpose.with_extension(&path, self.format))
    }

    /// The format that the name asks for, or else the chosen one.
    pub fn shown_format(&self) -> &'static str {
        self.path().map_or(self.format, |path| self.purpose.format_of(&path))
    }

    /// An extension that has been typed gives way to the new one.
    pub fn set_format(&mut self, format: &'static str) {
        if let Some(path) = typed_path(&self.text).filter(|path| names_a_format(path)) {
            self.text = path.with_extension(format).display().to_string();
        }
        self.format = format;
        self.error = None;
    }
}

fn ask_for_path(
    mut actions: MessageReader<Action>,
    simulation: Res<Simulation>,
    mut preferences: ResMut<UserPreferences>,
    mut files: ResMut<Files>,
    mut notices: ResMut<Notices>,
) {
    for &action in actions.read() {
        let purpose = match action {
            Action::Open | Action::OpenTyped => FilePurpose::Open,
            Action::ChoosePicture => FilePurpose::Picture,
            Action::Save | Action::SaveTyped => FilePurpose::Save,
            Action::SaveSelection => FilePurpose::SaveSelection,

            Action::SystemFileDialogs => {
                preferences.system_file_dialogs ^= true;
                continue;
            }
            _ => continue,
        };
        if files.system_dialog.is_some() {
            notices.post(Severity::Warning, "A file dialog is open already");
            continue;
        }
        let document = simulation.document();

        let suggested = match purpose {
            FilePurpose::Save | FilePurpose::SaveSelection => {
                match Capture::new(purpose, &simulation, &preferences) {
                    Ok(capture) => files.capture.insert(capture).suggested_path(document),
                    Err(error) => {
                        notices.post(Severity::Warning, error);
                        continue;
                    }
                }
            }
            _ => PathBuf::new(),
        };
        let request = FileRequest { purpose, suggested };
        if matches!(action, Action::OpenTyped | Action::SaveTyped) {
            files.ask_for_typed_path(request);
        } else {
            files.ask(request, &preferences);
        }
    }
}

fn open_files(
    mut values: MessageReader<ValueAction>,
    preferences: Res<UserPreferences>,
    mut files: ResMut<Files>,
    mut simulation: ResMut<Simulation>,
) {
    for value in values.read() {
        match value {
            ValueAction::Open(path) => {
                simulation.load(SceneSource::File { path: path.clone(), as_picture: false })
            }
            ValueAction::OpenPicture(path) => {
                simulation.load(SceneSource::File { path: path.clone(), as_picture: true })
            }
            ValueAction::BrowseForTable(table) => {
                let kind = match table {
                    TableKind::Census => "census",
                    TableKind::Plots => "plots",
                    TableKind::Experiment => "experiment",
                };
                let suggested = format!("{}-{kind}.csv", simulation.document().file_stem()).into();
                files.ask(FileRequest { purpose: FilePurpose::Table(*table), suggested }, &preferences);
            }
            ValueAction::BrowseForComparison => {
                let suggested = format!("{}-comparison.mp4", simulation.document().file_stem()).into();
                files.ask(FileRequest { purpose: FilePurpose::Comparison, suggested }, &preferences);
            }
            ValueAction::BrowseForExport(suggested) => {
                files.ask(
                    FileRequest { purpose: FilePurpose::Export, suggested: suggested.clone() },
                    &preferences,
                );
            }
            _ => {}
        }
    }
}

fn take_drops(
    mut drops: MessageReader<FileDragAndDrop>,
    mut files: ResMut<Files>,
    mut values: MessageWriter<ValueAction>,
) {
    for event in drops.read() {
        files.hovering = matches!(event, FileDragAndDrop::HoveredFile { .. });
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            values.write(ValueAction::Open(path_buf.clone()));
        }
    }
}

fn remember_opened_file(loaded: On<SceneLoaded>, mut preferences: ResMut<UserPreferences>) {
    if let Some(path) = &loaded.file {
        preferences.add_recent(path);
    }
}
