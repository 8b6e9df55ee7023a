//! The system's dialogs for choosing a file.

use std::path::PathBuf;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy::winit::WINIT_WINDOWS;
use rfd::AsyncFileDialog;

use crate::app::action::ValueAction;
use crate::app::files::{FileRequest, Files};
use crate::app::tasks::{Task, TaskKind, Tasks, take_result};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_dialog);
}

fn dialog_for(request: &FileRequest) -> AsyncFileDialog {
    // With the window as its owner, it stays in front of that.
    let mut dialog = WINIT_WINDOWS.with_borrow(|all| match all.windows.values().next() {
        Some(window) => AsyncFileDialog::new().set_parent(&**window),
        None => AsyncFileDialog::new(),
    });
    for filter in request.purpose.filters() {
        let mut extensions: Vec<String> =
            filter.extensions.iter().map(|&extension| extension.to_owned()).collect();
        // Cameras write names such as IMG_0001.JPG.
        if request.purpose.is_opening() {
            extensions.extend(filter.extensions.iter().map(|extension| extension.to_uppercase()));
        }
        dialog = dialog.add_filter(filter.name, &extensions);
    }
    if let Some(folder) = request.suggested.parent().filter(|folder| folder.is_absolute()) {
        dialog = dialog.set_directory(folder);
    }
    if let Some(name) = request.suggested.file_name() {
        dialog = dialog.set_file_name(name.to_string_lossy());
    }
    // When saving, macOS would take the `*` for an extension, and add it to the name.
    if request.purpose.is_opening() { dialog.add_filter("All files", &["*"]) } else { dialog }
}

fn show_dialog(
    mut files: ResMut<Files>,
    mut tasks: ResMut<Tasks>,
    mut values: MessageWriter<ValueAction>,
    mut shown: Local<Option<Task<Option<PathBuf>>>>,
    _main_thread: NonSendMarker,
) {
    let Some(request) = &files.system_dialog else { return };
    let purpose = request.purpose;
    let format = purpose.format_of(&request.suggested);
    if shown.is_none() {
        let dialog = dialog_for(request);
        *shown = Some(tasks.spawn(TaskKind::Hidden, "Choosing a file", move |_| {
            let file = if purpose.is_opening() {
                block_on(dialog.pick_file())
            } else {
                block_on(dialog.save_file())
            };
            file.map(PathBuf::from)
        }));
    }
    let Some(answer) = take_result(&mut shown) else { return };
    files.system_dialog = None;
    values.write_batch(answer.and_then(|path| files.accept(purpose, &path, format)));
}
