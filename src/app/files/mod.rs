//! Opening and saving: what a file is asked for, dropped files and typed paths.

#[cfg(not(target_family = "wasm"))]
pub mod dialog;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;
use web_time::Instant;

use super::Stage;
use super::action::{Action, ValueAction};
use super::analyst::{self, Analyser, TableKind};
use super::appearance::Appearance;
use super::camera::ViewCamera;
use super::editor::Editor;
use super::notices::{Notices, Severity};
use super::playback::Playback;
use super::scenes::Failure;
use super::simulation::Simulation;
use super::store::{Store, scene_of, scene_view};
use crate::formats::SaveTarget;
use crate::job::Job;
use crate::life::{Engine, Pattern};

/// For a quadtree with more live cells than this, macrocell is offered rather than RLE.
const VAST: u128 = 1_000_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Files>()
        .add_message::<FileDragAndDrop>()
        .add_systems(Update, take_drops)
        .add_systems(PostUpdate, (obey.in_set(Stage::Commands), poll_saves.in_set(Stage::Jobs)))
        .add_systems(Last, finish_saves.run_if(on_message::<AppExit>));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    /// For its pixels, even if it holds a scene.
    Picture,
    Save,
    SaveSelection,
    Table(TableKind),
    Export,
}

impl FilePurpose {
    pub fn is_opening(self) -> bool {
        matches!(self, Self::Open | Self::Picture)
    }

    pub fn is_saving(self) -> bool {
        matches!(self, Self::Save | Self::SaveSelection | Self::Table(_))
    }

    /// A path to save to, with an extension if it had none.
    fn completed(self, path: &Path) -> PathBuf {
        let usual = if matches!(self, Self::Table(_)) { "csv" } else { "rle" };
        if path.extension().is_some() { path.to_owned() } else { path.with_extension(usual) }
    }

    /// What to do with the path.
    pub fn filters(self) -> &'static [FileFilter] {
        if self.is_opening() {
            &[FileFilter { name: "Patterns and pictures", extensions: &["rle", "png", "jpg"] }]
        } else {
            &[
                FileFilter { name: "RLE pattern", extensions: &["rle"] },
                FileFilter { name: "Macrocell pattern", extensions: &["mc"] },
            ]
        }
    }
    pub fn action(self, path: PathBuf) -> ValueAction {
        match self {
            Self::Open => ValueAction::Open(path),
            Self::Picture => ValueAction::OpenPicture(path),
            Self::Save => ValueAction::Save(self.completed(&path)),
            Self::SaveSelection => ValueAction::SaveSelection(self.completed(&path)),
            Self::Table(table) => ValueAction::SaveTable(table, self.completed(&path)),
            Self::Export => ValueAction::ExportTo(path),
        }
    }
}

/// A path that is being typed.
#[derive(Debug)]
pub struct PathPrompt {
    pub purpose: FilePurpose,
    pub text: String,
}

pub struct FileFilter {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
}
pub struct FileRequest {
    pub purpose: FilePurpose,
    pub suggested: PathBuf,
}
pub struct Saving {
    pub began: Instant,
    pub job: Job<Result<Option<String>, Failure>>,
    path: PathBuf,
    /// It can be opened again.
    is_scene: bool,
}

#[derive(Resource, Default)]
pub struct Files {
    pub picker: Option<FileRequest>,
    pub prompt: Option<PathPrompt>,
    /// A file is being dragged over the window.
    pub hovering: bool,
    pub saves: Vec<Saving>,
    /// What the system's dialog, or the browser's, is to choose a file for.
    pub asking: Option<FilePurpose>,
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.asking.is_some() || !self.saves.is_empty()
    }

    pub fn show_prompt(&mut self, purpose: FilePurpose, grid: &Simulation) {
        let text = if purpose.is_saving() { file_name(purpose, grid) } else { String::new() };
        self.prompt = Some(PathPrompt { purpose, text });
    }
}

impl PathPrompt {
    pub fn path(&self) -> Option<PathBuf> {
        typed_path(&self.text)
            .map(|path| if self.purpose.is_saving() { self.purpose.completed(&path) } else { path })
    }
}

/// A path, freed of what file managers and shells put around one.
pub fn typed_path(text: &str) -> Option<PathBuf> {
    let text = text.trim().trim_matches(['"', '\'']);
    let text = text.strip_prefix("file://").map_or(text.to_owned(), percent_decoded);
    let home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    (!text.is_empty()).then(|| home.unwrap_or(text.into()))
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(part.bytes().skip(if byte.is_some() { 2 } else { 0 }));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A name for the scene's file. A pattern's own name could hold anything, a path too.
pub fn file_stem(grid: &Simulation) -> String {
    let words: Vec<_> = grid
        .title
        .name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    if words.is_empty() { "pattern".to_owned() } else { words.join("-").to_lowercase() }
}

fn file_name(purpose: FilePurpose, grid: &Simulation) -> String {
    if let FilePurpose::Table(table) = purpose {
        return format!(
            "{}-{}.csv",
            file_stem(grid),
            if table == TableKind::Census { "census" } else { "plots" }
        );
    }
    let is_vast = grid.status.engine == Engine::HashLife && grid.status.population > VAST;
    format!("{}.{}", file_stem(grid), if is_vast { "mc" } else { "rle" })
}

fn obey(
    (mut commands, mut changes): (MessageReader<Action>, MessageReader<ValueAction>),
    (grid, editor): (Res<Simulation>, Res<Editor>),
    (viewer, look, playback): (Res<ViewCamera>, Res<Appearance>, Res<Playback>),
    (mut files, mut notices, analyst): (ResMut<Files>, ResMut<Notices>, Res<Analyser>),
) {
    for command in commands.read() {
        let mut ask = |purpose| {
            files.picker = Some(FileRequest { purpose, suggested: file_name(purpose, &grid).into() })
        };
        match command {
            Action::Open => ask(FilePurpose::Open),
            Action::ChoosePicture => ask(FilePurpose::Picture),
            Action::Save => ask(FilePurpose::Save),
            Action::SaveSelection if editor.selection.is_some() => ask(FilePurpose::SaveSelection),
            Action::ChooseExportPath => ask(FilePurpose::Export),
            Action::ExportCensus => ask(FilePurpose::Table(TableKind::Census)),
            Action::ExportPlots => ask(FilePurpose::Table(TableKind::Plots)),
            Action::OpenTyped => files.show_prompt(FilePurpose::Open, &grid),
            Action::SaveTyped => files.show_prompt(FilePurpose::Save, &grid),
            Action::CancelSave => files.saves.iter().for_each(|saving| saving.job.progress().cancel()),
            _ => {}
        }
    }
    for change in changes.read() {
        let (path, part) = match change {
            ValueAction::Save(path) => (path, None),
            ValueAction::SaveSelection(path) => (path, editor.selection),
            ValueAction::SaveTable(table, path) => {
                let write = analyst::write(*table, path.clone(), &analyst, &grid);
                let job = Job::spawn(|progress| write(progress).map(|()| None));
                files.saves.push(Saving { began: Instant::now(), job, path: path.clone(), is_scene: false });
                continue;
            }
            _ => continue,
        };
        match SaveTarget::new(path) {
            Ok(output) => {
                let (shared, scene_view) = (
                    grid.runner().clone(),
                    output.holds_scenes().then(|| scene_view(&grid, &viewer, &look, &playback)),
                );
                let job = Job::spawn(move |progress| {
                    let pattern = match part {
                        Some(rect) => shared.read(|universe| Pattern {
                            topology: None,
                            ..universe.as_pattern(default()).with_cells(universe.copy_rect(rect))
                        }),
                        None => shared.read_history(|history| scene_of(history, scene_view.as_ref())),
                    };
                    Ok(output.save(&pattern, progress)?)
                });
                files.saves.push(Saving { began: Instant::now(), job, path: path.clone(), is_scene: true });
            }
            Err(error) => notices.post(Severity::Error, error),
        }
    }
}

fn take_drops(
    mut drops: MessageReader<FileDragAndDrop>,
    mut files: ResMut<Files>,
    mut changes: MessageWriter<ValueAction>,
) {
    for event in drops.read() {
        files.hovering = matches!(event, FileDragAndDrop::HoveredFile { .. });
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            changes.write(ValueAction::Open(path_buf.clone()));
        }
    }
}

fn poll_saves(mut files: ResMut<Files>, mut store: ResMut<Store>, mut notices: ResMut<Notices>) {
    files.saves.retain_mut(|Saving { job, path, is_scene, .. }| {
        match job.poll() {
            None => return true,
            Some(Ok(warning)) => {
                if *is_scene && !crate::IN_BROWSER {
                    store.remember(path);
                }
                notices.post(
                    Severity::Info,
                    format!("Saved {}", std::path::absolute(&path).as_ref().unwrap_or(path).display()),
                );
                warning.into_iter().for_each(|warning| notices.post(Severity::Warning, warning));
            }
            Some(Err(error)) => notices.post(Severity::Error, error),
        }
        false
    });
}

/// Closing the window must not cost a save that is under way.
fn finish_saves(mut files: ResMut<Files>) {
    for error in files.saves.iter_mut().filter_map(|saving| saving.job.wait()?.err()) {
        log::error!("{error}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_as_they_are_pasted() {
        let path = |purpose, text: &str| PathPrompt { purpose, text: text.to_owned() }.path();
        for text in [" /a b/é.png\n", "\"/a b/é.png\"", "'/a b/é.png'", "file:///a%20b/%C3%A9.png"] {
            assert_eq!(path(FilePurpose::Open, text), Some("/a b/é.png".into()), "{text}");
        }
        assert_eq!(path(FilePurpose::Save, "glider"), Some("glider.rle".into()));
        assert_eq!(path(FilePurpose::Open, "  "), None);
    }
}
