//! Opening and saving: asking for a path, dropped files, and the saves under way.

mod purpose;
mod save;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;
pub use purpose::FilePurpose;
use save::Capture;

use super::action::{Action, ActionOrder, TableKind, ValueAction};
use super::notices::{Notices, Severity};
use super::preferences::UserPreferences;
use super::simulation::{SceneLoaded, Simulation};
use crate::disk::typed_path;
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
        self.prompt =
            Some(PathPrompt { purpose: request.purpose, text: request.suggested.display().to_string() });
    }
}

impl PathPrompt {
    pub fn path(&self) -> Option<PathBuf> {
        typed_path(&self.text).map(|path| self.purpose.with_extension(&path))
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
            Action::ExportCensus => FilePurpose::Table(TableKind::Census),
            Action::ExportPlots => FilePurpose::Table(TableKind::Plots),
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
        let stem = simulation.document().file_stem();
        let suggested = match purpose {
            FilePurpose::Save | FilePurpose::SaveSelection => {
                match Capture::new(purpose, &simulation, &preferences) {
                    Ok(capture) => format!("{stem}.{}", files.capture.insert(capture).usual_extension()),
                    Err(error) => {
                        notices.post(Severity::Warning, error);
                        continue;
                    }
                }
            }
            FilePurpose::Table(TableKind::Census) => format!("{stem}-census.csv"),
            FilePurpose::Table(TableKind::Plots) => format!("{stem}-plots.csv"),
            FilePurpose::Open | FilePurpose::Picture | FilePurpose::Export => String::new(),
        };
        let request = FileRequest { purpose, suggested: suggested.into() };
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
