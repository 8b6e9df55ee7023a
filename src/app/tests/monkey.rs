//! Random commands, keys and pointer events, sent to the app and its panel. `MONKEY_EVENTS` and `MONKEY_SEED` choose
//! a longer or another run.

use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::app::ui::draw;
use crate::life::RuleSpec;
use crate::life::reference::{TestRng, random_rule, seeded_rng};
use crate::seed::{Method, library};

const TEXTS: [&str; 12] =
    ["0", "1", "-1", "37", "1e3", "2^200", "NaN", "é😀", "B36/S23", "glider", "3x2", "99999999999999999999"];
const SCREENS: [[f32; 2]; 6] =
    [[1280.0, 720.0], [1280.0, 720.0], [1024.0, 768.0], [360.0, 640.0], [640.0, 360.0], [1.0, 1.0]];

#[derive(Resource, Default)]
struct Screen {
    context: egui::Context,
    input: egui::RawInput,
    folder: std::path::PathBuf,
}

fn show(world: &mut World) {
    let mut screen = world.resource_mut::<Screen>();
    let context = screen.context.clone();
    let input = screen.input.take();
    screen.input.screen_rect = input.screen_rect;
    context.begin_pass(input);
    draw(world, &context);
    context.end_pass().drop_without_applying_deltas();
}

/// Whatever is typed, files go only to the test's own folder, and the user's clipboard is left alone.
fn confine(
    screen: Res<Screen>,
    mut changes: MessageMutator<ValueAction>,
    mut loader: ResMut<Loader>,
    mut exporter: ResMut<Exporter>,
) {
    let inside = |path: &Path| screen.folder.join(path.file_name().unwrap_or_default());
    for change in changes.read() {
        if let ValueAction::Open(path)
        | ValueAction::OpenPicture(path)
        | ValueAction::Save(path)
        | ValueAction::SaveSelection(path)
        | ValueAction::SaveTable(_, path) = change
        {
            *path = inside(path);
        }
    }
    loader.reads_clipboard = false;
    if let Some(plan) = &mut exporter.form {
        (plan.path, plan.settings.snapshots) =
            (inside(plan.path.as_ref()).display().to_string(), plan.settings.snapshots.min(5));
    }
}

fn any_change(rng: &mut TestRng) -> ValueAction {
    let mut side = || *[1, 2, 7, 64, 150].choose(rng).unwrap();
    let size = Size::clamped(side(), side());
    match rng.random_range(0..10) {
        0 => ValueAction::Size(size),
        1 => ValueAction::Edges(*Vec::from_iter(Edges::all_named()).choose(rng).unwrap()),
        2 => ValueAction::Rule(random_rule(rng).to_string().parse::<RuleSpec>().unwrap()),
        3 => ValueAction::LibraryPattern(library().choose(rng).unwrap()),
        4 => ValueAction::Stamp(library().choose(rng).unwrap()),
        5 => ValueAction::GoTo(rng.random_range(0..300)),
        6 => ValueAction::Method(*[Method::Dither, Method::Edges, Method::Grain].choose(rng).unwrap()),
        7 => ValueAction::Text((*TEXTS.choose(rng).unwrap()).to_owned()),
        8 => ValueAction::Paste(format!(
            "#CXRLE Pos={0},{0}\n3o$bo!",
            [0, i64::MIN, i64::MAX - 3].choose(rng).unwrap()
        )),
        _ => ValueAction::Density(Density::from_fraction(rng.random())),
    }
}

fn any_input(rng: &mut TestRng, input: &mut egui::RawInput, pos: &mut Pos2) {
    let (modifiers, size) = (Modifiers::NONE, input.screen_rect.unwrap().size());
    let key = *[Key::Escape, Key::Escape, Key::Enter, Key::Tab, Key::Space, Key::ArrowDown, Key::Backspace]
        .choose(rng)
        .unwrap();
    let button =
        *[PointerButton::Primary, PointerButton::Primary, PointerButton::Secondary].choose(rng).unwrap();
    let kind = rng.random_range(0..100);
    if kind < 60 {
        *pos = Pos2::new(rng.random_range(-0.02..1.02) * size.x, rng.random_range(-0.02..1.02) * size.y);
        input.events.push(Event::PointerMoved(*pos));
    }
    let press = |pressed| Event::PointerButton { pos: *pos, button, pressed, modifiers };
    match kind {
        0..15 => {}
        15..45 => input.events.extend([true, false].map(press)),
        45..70 => input.events.push(press(rng.random())),
        70..76 => input.events.push(Event::Zoom(*[0.001, 0.5, 2.0, 1000.0].choose(rng).unwrap())),
        76..84 => input.events.push(Event::Text((*TEXTS.choose(rng).unwrap()).to_owned())),
        84..99 => input.events.extend([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        })),
        _ => {
            input.screen_rect =
                Some(egui::Rect::from_min_size(Pos2::ZERO, (*SCREENS.choose(rng).unwrap()).into()))
        }
    }
}

#[test]
fn a_monkey_finds_no_panic() {
    let setting = |name: &str, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (rng, folder, mut app) =
        (&mut seeded_rng(setting("MONKEY_SEED", 1)), tempfile::tempdir().unwrap(), Harness::new());
    let mut screen = Screen { folder: folder.path().to_owned(), ..default() };
    screen.input.screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, SCREENS[0].into()));
    ui::add_state(&mut app.0);
    app.0.insert_resource(screen).add_systems(Update, (show, confine).chain());
    let (mut pos, mut eras) = (Pos2::ZERO, std::collections::HashSet::new());
    for _ in 0..setting("MONKEY_EVENTS", 1500) {
        let world = app.0.world_mut();
        match rng.random_range(0..20) {
            0..4 => _ = world.write_message(*Action::ALL.choose(rng).unwrap()),
            4 => _ = world.write_message(any_change(rng)),
            _ => any_input(rng, &mut world.resource_mut::<Screen>().input, &mut pos),
        }
        if rng.random_bool(0.4) {
            app.0.update();
            // There is no system dialog to answer.
            app.0.world_mut().resource_mut::<Files>().asking = None;
            eras.insert(app.get::<Simulation>().status.revision);
        }
    }
    assert!(eras.len() > 10, "the monkey hardly touched the cells");

    // Once the monkey has let go of the pointer, the app still works.
    let release = |button| Event::PointerButton { pos, button, pressed: false, modifiers: Modifiers::NONE };
    app.0.world_mut().resource_mut::<Screen>().input.events =
        vec![release(PointerButton::Primary), release(PointerButton::Secondary), Event::PointerGone];
    (0..3).for_each(|_| app.0.update());
    app.0.world_mut().write_message(ValueAction::OnSettling(default()));
    for command in [Action::Cancel, Action::CancelExport, Action::CancelSave] {
        app.0.world_mut().write_message(command);
    }
    app.0.world_mut().resource_mut::<Exporter>().is_open = false;
    app.0.world_mut().resource_mut::<Playback>().playing = false;
    app.settle();
    app.send(ValueAction::LibraryPattern(crate::seed::LibraryPattern::find("r-pentomino").unwrap()))
        .go_to(1103);
    let grid = app.get::<Simulation>();
    assert_eq!((&grid.title.name[..], app.generation(), grid.status.population), ("R-pentomino", 1103, 116));
}
