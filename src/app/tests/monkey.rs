//! Random actions, keys and pointer events, sent to the app and its interface. A run replays from its seed.
//! `MONKEY_EVENTS` and `MONKEY_SEED` choose a longer or another one.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::harness::Harness;
use crate::app::action::{Action, OnSettling, ValueAction};
use crate::app::export::{Exporter, Length, Pace};
use crate::app::files::Files;
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::app::ui;
use crate::life::reference::{TestRng, random_rule, seeded_rng};
use crate::life::{Edges, RuleSpec, Size};
use crate::paint::Scale;
use crate::seed::{Density, Fit, LibraryPattern, Method, library};
use crate::session::Speed;

const TEXTS: [&str; 12] =
    ["0", "1", "-1", "37", "1e3", "2^200", "NaN", "é😀", "B36/S23", "glider", "3x2", "99999999999999999999"];
const SCREENS: [[f32; 2]; 6] =
    [[1280.0, 720.0], [1280.0, 720.0], [1024.0, 768.0], [360.0, 640.0], [640.0, 360.0], [1.0, 1.0]];
const KEYS: [Key; 7] =
    [Key::Escape, Key::Escape, Key::Enter, Key::Tab, Key::Space, Key::ArrowDown, Key::Backspace];

// The most work that one event may start.
const MAX_SIDE: u32 = 150;
const MAX_GENERATION: u128 = 300;
const MAX_GENERATIONS_PER_SECOND: f64 = 120.0;
const MAX_FRAMES: u32 = 3;

/// Where files go, whatever is typed.
#[derive(Resource)]
struct Folder(PathBuf);

impl Folder {
    fn confine(&self, path: &Path) -> PathBuf {
        self.0.join(path.file_name().unwrap_or_default())
    }
}

/// Keeps actions to the test's own folder, and to work that is soon done.
fn limit_actions(
    folder: Res<Folder>,
    mut actions: MessageMutator<Action>,
    mut values: MessageMutator<ValueAction>,
) {
    for action in actions.read() {
        if matches!(
            action,
            Action::Analyse
                | Action::FillView
                | Action::MutateRule
                | Action::Quit
                | Action::StartSoupSearch
                | Action::RunExperiment
        ) {
            *action = Action::Fit;
        }
    }
    for value in values.read() {
        match value {
            ValueAction::Open(path)
            | ValueAction::OpenPicture(path)
            | ValueAction::Save(path)
            | ValueAction::SaveSelection(path)
            | ValueAction::SaveTable(_, path)
            | ValueAction::ExportTo(path) => *path = folder.confine(path),
            ValueAction::SaveComparison(_) => *value = ValueAction::Gliders(1),
            ValueAction::GoTo(generation) => *generation %= MAX_GENERATION,
            ValueAction::Size(size) | ValueAction::Patch(Some(size)) => {
                *size = Size::clamped(size.width().min(MAX_SIDE), size.height().min(MAX_SIDE));
            }
            ValueAction::Fit(fit @ None) => *fit = Some(Fit::Contain),
            _ => {}
        }
    }
}

/// Keeps the dialogs to the test's own folder, and exports small.
fn limit_dialogs(folder: Res<Folder>, mut files: ResMut<Files>, mut exporter: ResMut<Exporter>) {
    // A picker would list other folders, and there is no system dialog to answer.
    if let Some(request) = files.picker.take().or(files.system_dialog.take()) {
        files.ask_for_typed_path(request);
    }
    if let Some(form) = &mut exporter.form {
        form.path = folder.confine(form.path.as_ref()).display().to_string();
        let choices = &mut form.choices;
        choices.length = Some(Length::Frames(MAX_FRAMES));
        choices.start = choices.start.map(|start| start % MAX_GENERATION);
        choices.pace = choices.pace.map(|pace| match pace {
            Pace::GenerationsPerFrame(step) => Pace::GenerationsPerFrame(step.min(MAX_GENERATION / 10)),
            Pace::GenerationsPerSecond(speed) => {
                Pace::GenerationsPerSecond(speed.min(MAX_GENERATIONS_PER_SECOND))
            }
        });
        choices.hold = Some(0.0);
        choices.ease = Some(0.0);
        choices.scale = Scale::Frame(Size::clamped(64, 48));
    }
}

/// The scene after a batch of events.
#[derive(Debug, PartialEq)]
struct Observation {
    generation: u128,
    cells_hash: u64,
    document: String,
}

struct Monkey {
    app: Harness,
    rng: TestRng,
    context: egui::Context,
    screen: [f32; 2],
    pointer: Pos2,
    events: Vec<Event>,
}

impl Monkey {
    fn new(seed: u64, folder: &Path) -> Self {
        let mut app = Harness::new();
        ui::add_state(&mut app.app);
        app.app
            .insert_resource(Folder(folder.to_owned()))
            .add_systems(Update, (limit_actions, limit_dialogs).run_if(resource_exists::<Folder>));
        Self {
            app,
            rng: seeded_rng(seed),
            context: egui::Context::default(),
            screen: SCREENS[0],
            pointer: Pos2::ZERO,
            events: Vec::new(),
        }
    }

    /// Sends so many events, in batches of a few.
    fn run(&mut self, events: u64) -> Vec<Observation> {
        let mut trace = Vec::new();
        for _ in 0..events {
            match self.rng.random_range(0..20) {
                0..4 => _ = self.app.write(*Action::ALL.choose(&mut self.rng).unwrap()),
                4 => _ = self.app.write(random_value_action(&mut self.rng)),
                _ => self.add_random_input(),
            }
            if self.rng.random_bool(0.4) {
                self.finish_batch();
                trace.push(self.observe());
            }
        }
        trace
    }

    /// Draws a pass, lets the app do all that has been asked for, and turns its clock on by a tick.
    fn finish_batch(&mut self) {
        self.context.begin_pass(egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, self.screen.into())),
            events: std::mem::take(&mut self.events),
            ..default()
        });
        ui::draw(self.app.app.world_mut(), &self.context);
        self.context.end_pass().drop_without_applying_deltas();
        self.app.settle();
        if self.app.get::<Simulation>().speed(self.app.get::<UserPreferences>()).per_second()
            > MAX_GENERATIONS_PER_SECOND
        {
            self.app.send(ValueAction::Speed(Speed::nearest(MAX_GENERATIONS_PER_SECOND / 2.0)));
        }
        self.app.wait(1);
    }

    fn observe(&self) -> Observation {
        let document = self.app.get::<Simulation>().document();
        let picture = &document.picture;
        Observation {
            generation: self.app.generation(),
            cells_hash: BuildHasherDefault::<DefaultHasher>::default().hash_one(self.app.cells()),
            document: format!(
                "{:?}",
                (
                    (
                        &document.name,
                        document.edited,
                        document.selection,
                        document.soup,
                        document.original_soup()
                    ),
                    (
                        &picture.image.name,
                        picture.method,
                        picture.level,
                        picture.fit,
                        picture.crop,
                        picture.inverts()
                    ),
                )
            ),
        }
    }

    fn add_random_input(&mut self) {
        let rng = &mut self.rng;
        let modifiers = Modifiers::NONE;
        let key = *KEYS.choose(rng).unwrap();
        let button = if rng.random_ratio(2, 3) { PointerButton::Primary } else { PointerButton::Secondary };
        let kind = rng.random_range(0..100);
        if kind < 60 {
            self.pointer = self.screen.map(|side| rng.random_range(-0.02..1.02) * side).into();
            self.events.push(Event::PointerMoved(self.pointer));
        }
        let pos = self.pointer;
        let button_event = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let key_event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        match kind {
            0..15 => {}
            15..45 => self.events.extend([true, false].map(button_event)),
            45..70 => self.events.push(button_event(rng.random())),
            70..76 => self.events.push(Event::Zoom(*[0.001, 0.5, 2.0, 1000.0].choose(rng).unwrap())),
            76..84 => self.events.push(Event::Text((*TEXTS.choose(rng).unwrap()).to_owned())),
            84..99 => self.events.extend([true, false].map(key_event)),
            _ => self.screen = *SCREENS.choose(rng).unwrap(),
        }
    }

    fn release_pointer(&mut self) {
        for button in [PointerButton::Primary, PointerButton::Secondary] {
            let modifiers = Modifiers::NONE;
            self.events.push(Event::PointerButton { pos: self.pointer, button, pressed: false, modifiers });
        }
        self.events.push(Event::PointerGone);
        self.finish_batch();
    }
}

fn random_value_action(rng: &mut TestRng) -> ValueAction {
    let [width, height] = [(); 2].map(|()| *[1, 2, 7, 64, MAX_SIDE].choose(rng).unwrap());
    match rng.random_range(0..10) {
        0 => ValueAction::Size(Size::clamped(width, height)),
        1 => ValueAction::Edges(*Vec::from_iter(Edges::all_named()).choose(rng).unwrap()),
        2 => ValueAction::Rule(random_rule(rng).to_string().parse::<RuleSpec>().unwrap()),
        3 => ValueAction::LibraryPattern(library().choose(rng).unwrap()),
        4 => ValueAction::Stamp(library().choose(rng).unwrap()),
        5 => ValueAction::GoTo(rng.random_range(0..MAX_GENERATION)),
        6 => ValueAction::Method(*[Method::Dither, Method::Edges, Method::Grain].choose(rng).unwrap()),
        7 => ValueAction::Text((*TEXTS.choose(rng).unwrap()).to_owned()),
        8 => {
            let position = [0, i64::MIN, i64::MAX - 3].choose(rng).unwrap();
            ValueAction::Paste(format!("#CXRLE Pos={position},{position}\n3o$bo!"))
        }
        _ => ValueAction::Density(Density::from_fraction(rng.random())),
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn a_monkey_finds_no_panic() {
    let folder = tempfile::tempdir().unwrap();
    let mut monkey = Monkey::new(setting("MONKEY_SEED", 1), folder.path());
    let trace = monkey.run(setting("MONKEY_EVENTS", 1000));
    let scenes = HashSet::<u64>::from_iter(trace.iter().map(|seen| seen.cells_hash));
    assert!(scenes.len() > 10, "the monkey hardly touched the cells");

    // Once the monkey has let go of the pointer, the app still works.
    monkey.release_pointer();
    let app = &mut monkey.app;
    app.app.world_mut().remove_resource::<Folder>();
    app.send(ValueAction::OnSettling(OnSettling::Nothing)).send(Action::Cancel).send(Action::Step);
    app.send(ValueAction::LibraryPattern(LibraryPattern::find("r-pentomino").unwrap())).go_to(1103);
    assert_eq!(app.get::<Simulation>().document().name, "R-pentomino");
    assert_eq!((app.generation(), app.cells().len()), (1103, 116));
}

#[test]
fn a_monkey_replays_from_its_seed() {
    let folder = tempfile::tempdir().unwrap();
    // Both runs use one path, since the interface shows it.
    let path = folder.path().join("files");
    let run = |seed| {
        std::fs::create_dir(&path).unwrap();
        let trace = Monkey::new(seed, &path).run(setting("MONKEY_EVENTS", 300));
        std::fs::remove_dir_all(&path).unwrap();
        trace
    };
    let seed = setting("MONKEY_SEED", 2);
    let first = run(seed);
    assert!(first.iter().any(|seen| seen.cells_hash != first[0].cells_hash));
    for (batch, (first, second)) in first.iter().zip(&run(seed)).enumerate() {
        assert_eq!(first, second, "after batch {batch}");
    }
}
