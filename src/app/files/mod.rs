//! Opening and saving: what a file is asked for, dropped files and typed paths.

#[cfg(not(target_family = "wasm"))]
pub mod dialog;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;
use web_time::Instant;

use super::Stage;
use super::analyst::{self, Analyst, Table};
use super::camera::Viewer;
use super::command::{Change, Command};
use super::editor::Editor;
use super::grid::Grid;
use super::look::Look;
use super::notices::{Notices, Tone};
use super::playback::Playback;
use super::scenes::Failure;
use super::store::{Store, scene_of, staging};
use crate::formats::Output;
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
pub enum Purpose {
    Open,
    /// For its pixels, even if it holds a scene.
    Picture,
    Save,
    SaveSelection,
    Table(Table),
    Export,
}

impl Purpose {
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
    pub fn change(self, path: PathBuf) -> Change {
        match self {
            Self::Open => Change::Open(path),
            Self::Picture => Change::OpenPicture(path),
            Self::Save => Change::Save(self.completed(&path)),
            Self::SaveSelection => Change::SaveSelection(self.completed(&path)),
            Self::Table(table) => Change::SaveTable(table, self.completed(&path)),
            Self::Export => Change::ExportTo(path),
        }
    }
}

/// A path that is being typed.
#[derive(Debug)]
pub struct Prompt {
    pub purpose: Purpose,
    pub text: String,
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
    pub prompt: Option<Prompt>,
    /// A file is being dragged over the window.
    pub hovering: bool,
    pub saves: Vec<Saving>,
    /// What the system's dialog, or the browser's, is to choose a file for.
    pub asking: Option<Purpose>,
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.asking.is_some() || !self.saves.is_empty()
    }

    pub fn show_prompt(&mut self, purpose: Purpose, grid: &Grid) {
        let text = if purpose.is_saving() { file_name(purpose, grid) } else { String::new() };
        self.prompt = Some(Prompt { purpose, text });
    }
}

impl Prompt {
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
pub fn file_stem(grid: &Grid) -> String {
    let words: Vec<_> = grid
        .title
        .name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    if words.is_empty() { "pattern".to_owned() } else { words.join("-").to_lowercase() }
}

fn file_name(purpose: Purpose, grid: &Grid) -> String {
    if let Purpose::Table(table) = purpose {
        return format!(
            "{}-{}.csv",
            file_stem(grid),
            if table == Table::Census { "census" } else { "plots" }
        );
    }
    let is_vast = grid.status.engine == Engine::HashLife && grid.status.population > VAST;
    format!("{}.{}", file_stem(grid), if is_vast { "mc" } else { "rle" })
}

fn obey(
    (mut commands, mut changes): (MessageReader<Command>, MessageReader<Change>),
    (grid, editor): (Res<Grid>, Res<Editor>),
    (viewer, look, playback): (Res<Viewer>, Res<Look>, Res<Playback>),
    (mut files, mut notices, analyst): (ResMut<Files>, ResMut<Notices>, Res<Analyst>),
) {
    for command in commands.read() {
        let mut ask = |purpose| _ = files.asking.get_or_insert(purpose);
        match command {
            Command::Open => ask(Purpose::Open),
            Command::ChoosePicture => ask(Purpose::Picture),
            Command::Save => ask(Purpose::Save),
            Command::SaveSelection if editor.selection.is_some() => ask(Purpose::SaveSelection),
            Command::ExportWhere => ask(Purpose::Export),
            Command::ExportCensus => ask(Purpose::Table(Table::Census)),
            Command::ExportPlots => ask(Purpose::Table(Table::Plots)),
            Command::OpenTyped => files.show_prompt(Purpose::Open, &grid),
            Command::SaveTyped => files.show_prompt(Purpose::Save, &grid),
            Command::CancelSave => files.saves.iter().for_each(|saving| saving.job.progress().cancel()),
            _ => {}
        }
    }
    for change in changes.read() {
        let (path, part) = match change {
            Change::Save(path) => (path, None),
            Change::SaveSelection(path) => (path, editor.selection),
            Change::SaveTable(table, path) => {
                let write = analyst::write(*table, path.clone(), &analyst, &grid);
                let job = Job::spawn(|progress| write(progress).map(|()| None));
                files.saves.push(Saving { began: Instant::now(), job, path: path.clone(), is_scene: false });
                continue;
            }
            _ => continue,
        };
        match Output::new(path) {
            Ok(output) => {
                let (shared, staging) = (
                    grid.shared().clone(),
                    output.holds_scenes().then(|| staging(&grid, &viewer, &look, &playback)),
                );
                let job = Job::spawn(move |progress| {
                    let pattern = match part {
                        Some(rect) => shared.read(|universe| Pattern {
                            topology: None,
                            ..universe.as_pattern(default()).with_cells(universe.part(rect))
                        }),
                        None => shared.recall(|history| scene_of(history, staging.as_ref())),
                    };
                    Ok(output.save(&pattern, progress)?)
                });
                files.saves.push(Saving { began: Instant::now(), job, path: path.clone(), is_scene: true });
            }
            Err(error) => notices.post(Tone::Error, error),
        }
    }
}

fn take_drops(
    mut drops: MessageReader<FileDragAndDrop>,
    mut files: ResMut<Files>,
    mut changes: MessageWriter<Change>,
) {
    for event in drops.read() {
        files.hovering = matches!(event, FileDragAndDrop::HoveredFile { .. });
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            changes.write(Change::Open(path_buf.clone()));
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
                    Tone::Done,
                    format!("Saved {}", std::path::absolute(&path).as_ref().unwrap_or(path).display()),
                );
                warning.into_iter().for_each(|warning| notices.post(Tone::Warning, warning));
            }
            Some(Err(error)) => notices.post(Tone::Error, error),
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
        let path = |purpose, text: &str| Prompt { purpose, text: text.to_owned() }.path();
        for text in [" /a b/é.png\n", "\"/a b/é.png\"", "'/a b/é.png'", "file:///a%20b/%C3%A9.png"] {
            assert_eq!(path(Purpose::Open, text), Some("/a b/é.png".into()), "{text}");
        }
        assert_eq!(path(Purpose::Save, "glider"), Some("glider.rle".into()));
        assert_eq!(path(Purpose::Open, "  "), None);
    }
}
