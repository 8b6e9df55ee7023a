//! The window in a page. The scripts in `web/page` are its other half.

mod controls;
mod inbox;
mod keyboard;
mod measure;
mod storage;
mod webcam;

use bevy::app::PanicHandlerPlugin;
use bevy::prelude::*;
use bevy_egui::egui::OutputCommand;
use bevy_egui::{EguiOutput, EguiPostUpdateSet};
use wasm_bindgen::prelude::*;

use super::window;
use crate::app::action::Action;
use crate::app::appearance::Appearance;
use crate::app::clipboard::Clipboard;
use crate::app::files::{FilePurpose, Files};
use crate::app::notices::Notices;
use crate::app::share::ShareLink;
use crate::app::simulation::Simulation;
use crate::app::tasks::Tasks;
use crate::app::{Stage, add_model};
use crate::disk::STORAGE;
use crate::seed::Source;
use crate::session::{Clock, Launch, LoadedScene};

/// The cap on history. With that on cells it leaves most of the 4G of addresses free, which a phone needs.
const HISTORY_BYTES: u64 = 128 << 20;

#[wasm_bindgen(raw_module = "./screen.js")]
extern "C" {
    /// The page's own.
    fn address() -> String;
    fn show(title: &str, full_screen: bool);
    fn size() -> Vec<u32>;
    fn announce(text: &str);
    #[wasm_bindgen(js_name = askBeforeLeaving)]
    fn ask_before_leaving(asks: bool);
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
    let scene = match LoadedScene::new(Source::Soup, None, &default(), default(), &default()) {
        Ok(scene) => scene,
        Err(error) => return fail(&error.to_string()),
    };
    let launch = Launch {
        rule_folders: Vec::new(),
        scene,
        options: default(),
        restore: true,
        fill_canvas: true,
        speed: None,
        theme: None,
        cell_shape: None,
        glow: None,
        picture_colours: false,
        paused: false,
        history_bytes: HISTORY_BYTES,
    };
    let launched = launch.start(Some(STORAGE.into()), Clock::system(), rand::random());

    let window = Window {
        canvas: Some("#app".to_owned()),
        // The first soup is made before the page has been measured again.
        resolution: <[u32; 2]>::try_from(size()).map_or(default(), Into::into),
        fit_canvas_to_parent: true,
        // The page decides, event by event, what is left to the browser.
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = App::new();
    // Bevy's panic hook would replace the one that tells the user.
    let bevy_plugins = window::bevy_plugins(window, default()).disable::<PanicHandlerPlugin>();
    app.add_plugins((bevy_plugins, window::plugin));
    add_model(&mut app, launched);
    app.world_mut().resource_mut::<ShareLink>().page_address = Some(address());
    app.add_plugins((controls::plugin, inbox::plugin, keyboard::plugin, storage::plugin, webcam::plugin))
        .add_systems(PostUpdate, ask_browser.in_set(Stage::Follow))
        .add_systems(
            Last,
            (show_title, announce_notices, guard_background_work, report_exit.run_if(on_message::<AppExit>)),
        )
        .add_systems(
            PostUpdate,
            copy_to_clipboard.after(EguiPostUpdateSet::ProcessOutput).after(Stage::Session),
        )
        .run();
}

fn ask_browser(mut actions: MessageReader<Action>, mut files: ResMut<Files>) {
    if let Some(request) = files.system_dialog.take() {
        choose(request.purpose == FilePurpose::Picture);
    }
    for _ in actions.read().filter(|&&action| action == Action::Paste) {
        paste();
    }
}

fn copy_to_clipboard(output: Single<&EguiOutput>, mut clipboard: ResMut<Clipboard>) {
    if let Some(text) = clipboard.take_request() {
        copy(&text);
    }
    for command in &output.platform_output.commands {
        if let OutputCommand::CopyText(text) = command {
            copy(text);
        }
    }
}

/// The first call also takes the loading screen away.
fn show_title(simulation: Res<Simulation>, appearance: Res<Appearance>, mut shown: Local<(String, bool)>) {
    let title = window::title(&simulation);
    let (shown_title, shown_full_screen) = &*shown;
    if simulation.change_count() > 0
        && (*shown_title != title || *shown_full_screen != appearance.full_screen)
    {
        show(&title, appearance.full_screen);
        *shown = (title, appearance.full_screen);
    }
}

/// A screen reader cannot see the toasts.
fn announce_notices(notices: Res<Notices>, mut announced: Local<String>) {
    let text = notices.shown.iter().map(|notice| notice.text.as_str()).collect::<Vec<_>>().join("\n");
    if *announced != text {
        announce(&text);
        *announced = text;
    }
}

/// An export ends with the page.
fn guard_background_work(tasks: Res<Tasks>, mut asks: Local<bool>) {
    let is_working = tasks.background_work().is_some();
    if *asks != is_working {
        ask_before_leaving(is_working);
        *asks = is_working;
    }
}

fn report_exit() {
    fail("the graphics have stopped working");
}
