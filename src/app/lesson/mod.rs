//! The lesson: a few scenes on the real canvas that explain the rule, and puzzles that check themselves.

mod neighbourhood;
mod puzzle;
mod steps;

use bevy::math::DVec2;
use bevy::prelude::*;
pub use neighbourhood::{Fate, Neighbourhood};
use puzzle::{Judgement, Puzzle};
pub use steps::{STEPS, Step};

use super::Stage;
use super::action::{Action, ActionOrder, ValueAction};
use super::camera::ViewCamera;
use super::simulation::{SceneLoaded, Simulation};
use super::tasks::{Task, TaskKind, Tasks, take_result};
use crate::formats::{ParsedPattern, SceneView};
use crate::life::{Rect, Rule, Universe};
use crate::session::{Moment, SceneSource, Status};

/// Generations a second: slow enough to follow, and for the gun fast enough to see it fire.
const SPEED: f64 = 4.0;
const GUN_SPEED: f64 = 20.0;
/// Births and deaths are marked among no more cells than this.
const MAX_MARKED_AREA: u128 = 64 * 64;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lesson>().add_observer(follow_scene).add_systems(
        PostUpdate,
        (handle_actions.in_set(ActionOrder::Scenes), (frame_cells, read_cells, judge).in_set(Stage::Follow)),
    );
}

#[derive(Resource, Default)]
pub struct Lesson {
    /// Of the step that is open.
    index: Option<usize>,
    /// The step's scene has arrived, so what is on the canvas is meant for it.
    has_scene: bool,
    /// The cells that the canvas is to show.
    view: Option<Rect>,
    /// The canvas that the view was last fitted to.
    framed_canvas: Option<DVec2>,
    /// The cell that is pointed at. The interface sets it.
    pub pointer: Option<[i64; 2]>,
    pub pointed: Option<Neighbourhood>,
    /// The cells that are about to be born or to die, if the step marks them.
    pub changes: Vec<([i64; 2], Fate)>,
    pub judgement: Option<Judgement>,
    pub shows_hint: bool,
    /// The cells that were judged last, or are being judged.
    judged: Option<Attempt>,
    task: Option<Task<Option<Judgement>>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Attempt {
    version: u64,
    generation: u128,
}

impl Lesson {
    pub fn index(&self) -> Option<usize> {
        self.index
    }

    pub fn step(&self) -> Option<&'static Step> {
        STEPS.get(self.index?)
    }

    pub fn is_solved(&self) -> bool {
        self.judgement.as_ref().is_some_and(|judgement| judgement.is_solved)
    }

    /// What the lesson says holds only for Life, away from any edge.
    pub fn holds_for(status: &Status) -> bool {
        status.rule == Rule::LIFE && status.topology.is_none()
    }

    /// The step, if the cells on the canvas can be held to it.
    fn step_on_canvas(&self, status: &Status) -> Option<&'static Step> {
        self.step().filter(|_| self.has_scene && Self::holds_for(status))
    }
}

fn handle_actions(
    mut actions: ParamSet<(MessageReader<Action>, MessageWriter<Action>)>,
    mut values: MessageReader<ValueAction>,
    mut lesson: ResMut<Lesson>,
    mut simulation: ResMut<Simulation>,
) {
    let starts = actions.p0().read().filter(|&&action| action == Action::Lesson).count() > 0;
    let chosen = values.read().filter_map(|value| match *value {
        ValueAction::LessonStep(index) => Some(index),
        _ => None,
    });
    let Some(index) = chosen.last().or(starts.then_some(Some(0))) else { return };
    *lesson = Lesson { index, ..default() };
    // A finger cannot point without touching, so nothing draws until there is a puzzle.
    let explains = lesson.step().is_some_and(|step| step.puzzle.is_none());
    actions.p1().write(if explains { Action::PanTool } else { Action::Pencil });
    if let Some(step) = lesson.step() {
        let speed = if step.puzzle == Some(Puzzle::StopGun) { GUN_SPEED } else { SPEED };
        let scene_view = Some(SceneView { paused: Some(true), speed: Some(speed), ..default() });
        let scene = ParsedPattern { scene_view, ..step.pattern(simulation.limits()).into() };
        simulation.load(SceneSource::Parsed(Box::new(scene)));
    }
}

/// The lesson ends when the user turns to another scene. An empty one is a fresh start at the same step.
fn follow_scene(
    loaded: On<SceneLoaded>,
    simulation: Res<Simulation>,
    mut lesson: ResMut<Lesson>,
    mut values: MessageWriter<ValueAction>,
) {
    let Some(step) = lesson.step() else { return };
    let is_its_own = simulation.document().name == step.scene_name();
    if is_its_own || lesson.has_scene && loaded.is_empty {
        lesson.has_scene = true;
        lesson.view = Some(Step::view(simulation.status().extent));
        lesson.framed_canvas = None;
    } else if lesson.has_scene {
        values.write(ValueAction::LessonStep(None));
    }
}

/// The canvas shrinks as the lesson's panel opens, which may be after the scene has arrived.
fn frame_cells(mut lesson: ResMut<Lesson>, mut camera: ResMut<ViewCamera>) {
    let canvas = Some(camera.canvas.size());
    if let Some(view) = lesson.view.filter(|_| lesson.framed_canvas != canvas) {
        camera.zoom_to_cells(view);
        lesson.framed_canvas = canvas;
    }
}

fn read_cells(mut lesson: ResMut<Lesson>, simulation: Res<Simulation>) {
    let status = simulation.status();
    // Marks that change several times a second could not be followed.
    let step = lesson.step_on_canvas(status).filter(|_| !simulation.playback().is_playing());
    let Some(step) = step else {
        lesson.pointed = None;
        return lesson.changes.clear();
    };
    simulation.runner().try_read(|universe| {
        lesson.pointed = lesson.pointer.map(|cell| Neighbourhood::of(universe, cell));
        lesson.changes = status
            .extent
            .filter(|_| step.marks_changes)
            .map_or(Vec::new(), |cells| changes_in(universe, cells));
    });
}

fn changes_in(universe: &Universe, live_cells: Rect) -> Vec<([i64; 2], Fate)> {
    let area = live_cells.expanded(1);
    if area.width().saturating_mul(area.height()) > MAX_MARKED_AREA {
        return Vec::new();
    }
    let fates = area.cells().map(|(x, y)| ([x, y], Neighbourhood::of(universe, [x, y]).fate()));
    fates.filter(|(_, fate)| matches!(fate, Fate::IsBorn | Fate::Dies)).collect()
}

/// Judges the cells after each change, and wherever a run is paused.
fn judge(mut lesson: ResMut<Lesson>, simulation: Res<Simulation>, mut tasks: ResMut<Tasks>) {
    let status = simulation.status();
    let Some(puzzle) = lesson.step_on_canvas(status).and_then(|step| step.puzzle) else { return };
    if let Some(judgement) = take_result(&mut lesson.task) {
        lesson.judgement = judgement;
    }
    let attempt = Attempt { version: status.version, generation: status.generation };
    let has_only_run = lesson.judged.is_some_and(|judged| judged.version == attempt.version);
    let is_judged = lesson.judged == Some(attempt)
        || has_only_run && (simulation.playback().is_playing() || lesson.is_solved());
    if is_judged {
        return;
    }
    lesson.judged = Some(attempt);
    // The step's own cells are no attempt.
    if !simulation.document().edited {
        lesson.task = None;
        lesson.judgement = None;
        return;
    }
    let runner = simulation.runner().clone();
    lesson.task = Some(tasks.spawn(TaskKind::Hidden, "Checking a puzzle", move |progress| {
        let universe = runner.universe_at(Moment::Now, progress).ok()?;
        puzzle.judge(&universe, progress).ok()?
    }));
}
