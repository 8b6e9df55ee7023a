//! The window in a page. The scripts in `web/page` are its other half.

mod inbox;
mod keyboard;
mod measure;

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy_egui::egui::OutputCommand;
use bevy_egui::{EguiOutput, EguiPostUpdateSet};
use wasm_bindgen::prelude::*;

use super::command::Command;
use super::files::{Files, Purpose};
use super::grid::Grid;
use super::look::Look;
use super::notices::Notices;
use super::store::Autosaver;
use super::{Launch, LoadedScene, Stage, add_model, add_screen, window};
use crate::disk::STORAGE;
use crate::seed::Source;

/// The cap on history. With that on cells it leaves most of the 4G of addresses free, which a phone needs.
const HISTORY: u64 = 128 << 20;

static KEEPER: OnceLock<Arc<Autosaver>> = OnceLock::new();

#[wasm_bindgen(raw_module = "./screen.js")]
extern "C" {
    /// The page's own.
    pub fn address() -> String;
    fn show(title: &str, full_screen: bool);
    fn size() -> Vec<u32>;
    fn announce(text: &str);
    fn fail(cause: &str);
    fn complain(text: &str);
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    fn choose(as_picture: bool);
    fn copy(text: &str);
    fn paste();
}

struct Console;

impl log::Log for Console {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        complain(&record.args().to_string());
    }

    fn flush(&self) {}
}

/// Sets the app going, and returns.
pub fn run() {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
    log::set_max_level(log::set_logger(&Console).map_or(log::LevelFilter::Off, |()| log::LevelFilter::Error));
    let opened = match LoadedScene::new(Source::Soup, None, &default(), default(), &default()) {
        Ok(opened) => opened,
        Err(error) => return fail(&error.to_string()),
    };
    let launch = Launch {
        opened,
        options: default(),
        restore: true,
        fill_canvas: true,
        speed: None,
        paused: false,
        theme: None,
        picture_colours: false,
        history: HISTORY,
    };
    let (mut app, model) = (App::new(), launch.limits(Some(STORAGE.into())));
    KEEPER.get_or_init(|| model.store.keeper.clone());
    let window = Window {
        canvas: Some("#app".to_owned()),
        // The first soup is sown before the page has been measured again.
        resolution: <[u32; 2]>::try_from(size()).map_or(default(), Into::into),
        fit_canvas_to_parent: true,
        // The page decides, event by event, what is left to the browser.
        prevent_default_event_handling: false,
        ..default()
    };
    app.add_plugins(window::bevy_with(window));
    add_screen(&mut app);
    add_model(&mut app, model);
    app.add_plugins((inbox::plugin, keyboard::plugin))
        .add_systems(PostUpdate, ask_browser.in_set(Stage::Jobs))
        .add_systems(Last, (dress, read_out, report_end.run_if(on_message::<AppExit>)))
        .add_systems(PostUpdate, copy_out.after(EguiPostUpdateSet::ProcessOutput))
        .run();
}

/// Saves at once, as the page is hidden or left, and says whether that worked.
#[wasm_bindgen]
pub fn keep_now() -> bool {
    KEEPER.get().is_some_and(|keeper| keeper.write().is_ok())
}

fn ask_browser(mut commands: MessageReader<Command>, mut files: ResMut<Files>, grid: Res<Grid>) {
    match files.asking.take() {
        Some(purpose) if purpose.is_opening() => choose(purpose == Purpose::Picture),
        Some(purpose) => files.show_prompt(purpose, &grid),
        None => {}
    }
    if commands.read().any(|command| *command == Command::Paste) {
        paste();
    }
}

fn copy_out(output: Single<&EguiOutput>) {
    for command in &output.platform_output.commands {
        if let OutputCommand::CopyText(text) = command {
            copy(text);
        }
    }
}

fn dress(grid: Res<Grid>, look: Res<Look>, mut shown: Local<(String, bool)>) {
    let wanted = (window::title(&grid), look.full_screen);
    // Before the first frame with cells, the loading screen is the better sight.
    if grid.change_count > 0 && *shown != wanted {
        show(&wanted.0, wanted.1);
        *shown = wanted;
    }
}

/// A screen reader cannot see the toasts.
fn read_out(notices: Res<Notices>, mut said: Local<String>) {
    let text = Vec::from_iter(notices.shown.iter().map(|notice| notice.text.as_str())).join("\n");
    if *said != text {
        announce(&text);
        *said = text;
    }
}

fn report_end() {
    fail("the graphics have stopped working");
}
