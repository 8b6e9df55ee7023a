//! The app's systems in a Bevy `App` without a screen, on clocks that the tests turn.

use std::path::Path;
use std::time::Duration;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use tempfile::TempDir;

use crate::app::action::ValueAction;
use crate::app::add_model;
use crate::app::autosave::Autosave;
use crate::app::camera::{PixelRect, ViewCamera};
use crate::app::clipboard::{Clipboard, TextCopied};
use crate::app::editor::Stroke;
use crate::app::export::ExportCards;
use crate::app::inspector::AutomaticAnalysis;
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::app::tasks::Tasks;
use crate::life::reference::live_cells;
use crate::seed::SceneOptions;
use crate::session::tests::fixture::{TEST_MEMORY, launch_of, small_soup, until_done};
use crate::session::{Document, Launch, ManualClock, Status};

/// A little over a tick of the fixed timestep, so that rounding loses none.
const FRAME: Duration = Duration::from_nanos(16_666_668);

pub struct Harness {
    pub app: App,
    clock: ManualClock,
    /// The data folder, if it goes with the harness. It is dropped after the app has saved to it.
    _folder: Option<TempDir>,
}

impl Harness {
    /// A paused soup of 60 x 40 cells, fitted to the canvas at 10 pixels a cell.
    pub fn new() -> Self {
        Self::launch(small_soup(), false)
    }

    pub fn launch(options: SceneOptions, fill_canvas: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut harness = Self::launch_in(folder.path(), options, fill_canvas);
        harness._folder = Some(folder);
        harness
    }

    /// Starts without arguments.
    pub fn restore(folder: &Path) -> Self {
        Self::launch_in(folder, default(), false)
    }

    /// With a data folder. As on the command line, the last scene comes back if no other is asked for.
    pub fn launch_in(folder: &Path, options: SceneOptions, fill_canvas: bool) -> Self {
        let clock = ManualClock::default();
        let launch = Launch { fill_canvas, ..launch_of(options, TEST_MEMORY) };
        let mut app = App::new();
        app.add_plugins(MinimalPlugins).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        add_model(&mut app, launch.start(Some(folder.to_owned()), clock.clock(), 1));
        // How far it gets depends on the machine.
        app.world_mut().remove_resource::<AutomaticAnalysis>();
        // Seven videos would be made whenever the Export dialog opens.
        app.world_mut().remove_resource::<ExportCards>();
        let mut harness = Self { app, clock, _folder: None };
        harness.get_mut::<ViewCamera>().canvas =
            PixelRect { min: DVec2::ZERO, max: DVec2::new(616.0, 416.0) };
        harness.settle();
        harness
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn get_mut<R: Resource<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, R> {
        self.app.world_mut().resource_mut()
    }

    /// One frame, in which no time passes.
    pub fn update(&mut self) -> &mut Self {
        self.app.update();
        self
    }

    /// Runs frames until no task is left. The clocks stand still meanwhile, however long that takes.
    pub fn settle(&mut self) -> &mut Self {
        // One task may lead to another in the next frame.
        let mut idle_frames = 0;
        until_done(|| {
            self.app.update();
            let is_running = self.get_mut::<Simulation>().run_queued();
            let is_busy = is_running
                || self.get::<Simulation>().is_busy()
                || self.get::<Tasks>().is_busy()
                || self.get::<Autosave>().is_saving();
            idle_frames = if is_busy { 0 } else { idle_frames + 1 };
            idle_frames == 2
        });
        self
    }

    /// Queues a message for the next frame.
    pub fn write(&mut self, message: impl Message) -> &mut Self {
        self.app.world_mut().write_message(message);
        self
    }

    pub fn send(&mut self, message: impl Message) -> &mut Self {
        self.write(message).settle()
    }

    /// One frame of a sixtieth of a second.
    pub fn tick(&mut self) -> &mut Self {
        self.clock.advance(FRAME);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME)).update();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        self
    }

    /// Lets so many sixtieths of a second go by, on a machine that keeps up with any speed.
    pub fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.tick();
            until_done(|| {
                let is_running = self.get_mut::<Simulation>().run_queued();
                if is_running {
                    self.app.update();
                }
                !is_running
            });
        }
        self.settle()
    }

    pub fn status(&self) -> &Status {
        self.get::<Simulation>().status()
    }

    pub fn document(&self) -> &Document {
        self.get::<Simulation>().document()
    }

    pub fn generation(&self) -> u128 {
        self.status().generation
    }

    pub fn cells(&self) -> Vec<(i64, i64)> {
        self.get::<Simulation>().runner().read(live_cells)
    }

    /// The newest.
    pub fn notice(&self) -> (Severity, &str) {
        let notice = self.get::<Notices>().shown.last().expect("a notice");
        (notice.severity, &notice.text)
    }

    /// Plays the platform's part: takes the text that is to be copied, and says that it has arrived.
    pub fn take_copied(&mut self) -> Option<String> {
        let text = self.get_mut::<Clipboard>().take_request()?;
        self.app.world_mut().trigger(TextCopied(text.clone()));
        Some(text)
    }

    pub fn glider(&mut self) -> &mut Self {
        self.stroke(&[(1, 0), (2, 1), (2, 2), (0, 2)])
    }

    /// Goes to a generation, and waits until it is there or has given up.
    pub fn go_to(&mut self, generation: u128) -> &mut Self {
        self.send(ValueAction::GoTo(generation)).wait(1)
    }

    /// Drags through the middles of these cells, in one frame, without letting go.
    pub fn drag(&mut self, cells: &[(i64, i64)]) -> &mut Self {
        for &(x, y) in cells {
            let pixel = self.get::<ViewCamera>().pixels_of_cell(x, y).center();
            self.write(Stroke::To(pixel));
        }
        self
    }

    /// Strokes through the middles of these cells, in one frame.
    pub fn stroke(&mut self, cells: &[(i64, i64)]) -> &mut Self {
        self.drag(cells).send(Stroke::End)
    }
}
