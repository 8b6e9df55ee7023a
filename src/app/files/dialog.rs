//! The system's dialogs for choosing a file.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::block_on;
use rfd::AsyncFileDialog;

use super::{FilePurpose, Files, PathPrompt, file_name, typed_path};
use crate::app::action::ValueAction;
use crate::app::export::Exporter;
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::job::Job;

const PICTURES: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff"];
const PATTERNS: [&str; 8] = ["rle", "mc", "gz", "cells", "lif", "life", "mcl", "txt"];
/// A dialog that ends sooner than a person could close it was never shown: Linux has none without a portal
/// or zenity, and reports that just like Cancel.
const NEVER_SHOWN: Duration = Duration::from_millis(600);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, ask);
}

enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

fn dialog_for(purpose: FilePurpose, grid: &Simulation, exporter: &Exporter) -> AsyncFileDialog {
    let either_case = |extensions: &[&str]| {
        Vec::from_iter(extensions.iter().flat_map(|end| [end.to_string(), end.to_uppercase()]))
    };
    let dialog = AsyncFileDialog::new();
    match purpose {
        FilePurpose::Open => {
            dialog.add_filter("Patterns and pictures", &either_case(&[PATTERNS, PICTURES].concat()))
        }
        FilePurpose::Picture => dialog.add_filter("Pictures", &either_case(&PICTURES)),
        FilePurpose::Save | FilePurpose::SaveSelection => dialog
            .add_filter("RLE pattern", &["rle"])
            .add_filter("Macrocell pattern", &["mc"])
            .add_filter("Plaintext pattern", &["cells"])
            .add_filter("Life 1.06 pattern", &["lif"])
            .add_filter("PNG picture", &["png"])
            .set_file_name(file_name(purpose, grid)),
        FilePurpose::Table(_) => dialog
            .add_filter("CSV table", &["csv"])
            .add_filter("JSON", &["json"])
            .set_file_name(file_name(purpose, grid)),
        FilePurpose::Export => {
            let path = exporter.form.as_ref().and_then(|plan| typed_path(&plan.path)).unwrap_or_default();
            dialog
                .set_directory(path.parent().unwrap_or(&path))
                .set_file_name(path.file_name().unwrap_or_default().to_string_lossy())
        }
    }
    .add_filter("All files", &["*"])
}

fn ask(
    (mut files, grid, exporter): (ResMut<Files>, Res<Simulation>, Res<Exporter>),
    (mut changes, mut notices): (MessageWriter<ValueAction>, ResMut<Notices>),
    mut shown: Local<Option<Job<Answer>>>,
) {
    let Some(purpose) = files.asking else { return };
    let job = shown.get_or_insert_with(|| {
        let (dialog, began) = (dialog_for(purpose, &grid, &exporter), Instant::now());
        Job::spawn(move |_| {
            match if purpose.is_opening() {
                block_on(dialog.pick_file())
            } else {
                block_on(dialog.save_file())
            } {
                Some(file) => Answer::Chosen(file.into()),
                None if began.elapsed() < NEVER_SHOWN => Answer::NoDialog,
                None => Answer::Cancelled,
            }
        })
    });
    let Some(answer) = job.poll() else { return };
    (files.asking, *shown) = (None, None);
    match (answer, purpose) {
        // The dialog has not asked about replacing a file of this name.
        (Answer::Chosen(path), _)
            if purpose.is_saving() && path.extension().is_none() && purpose.completed(&path).exists() =>
        {
            files.prompt = Some(PathPrompt { purpose, text: purpose.completed(&path).display().to_string() });
        }
        (Answer::Chosen(path), _) => drop(changes.write(purpose.action(path))),
        (Answer::NoDialog, FilePurpose::Export) => {
            notices.post(Severity::Warning, "This system has no file dialog; type the path instead")
        }
        (Answer::NoDialog, _) => files.show_prompt(purpose, &grid),
        (Answer::Cancelled, _) => {}
    }
}
