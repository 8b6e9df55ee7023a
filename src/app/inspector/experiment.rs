//! The experiment: what it is to run, and its runs as they come in.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use bevy::prelude::*;

use crate::analysis::{
    DEFAULT_GENERATIONS, Experiment, ExperimentError, Run, Summary, parse_boundaries, parse_densities,
    parse_rules, parse_sizes,
};
use crate::app::Stage;
use crate::app::action::{Action, ActionOrder, ValueAction};
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::formats::RuleFinder;
use crate::session::SceneSource;

/// The means are worked out again no more often than this.
const SUMMARY_INTERVAL: Duration = Duration::from_millis(100);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Experimenter>().add_systems(
        PostUpdate,
        (handle_actions.in_set(ActionOrder::Scenes), collect_runs.in_set(Stage::Follow)),
    );
}

/// The lists as they were typed.
pub struct ExperimentForm {
    pub densities: String,
    pub sizes: String,
    pub boundaries: String,
    pub rules: String,
    pub seeds: u64,
}

impl Default for ExperimentForm {
    fn default() -> Self {
        Self {
            densities: "5%..95%:5%".to_owned(),
            sizes: "64x64".to_owned(),
            boundaries: "torus, dead".to_owned(),
            rules: "Life".to_owned(),
            seeds: 50,
        }
    }
}

impl ExperimentForm {
    fn to_experiment(&self, finder: &RuleFinder) -> Result<Experiment, String> {
        let experiment = Experiment {
            rules: parse_rules(&self.rules, |rule| finder.parse(rule))?,
            boundaries: parse_boundaries(&self.boundaries)?,
            sizes: parse_sizes(&self.sizes)?,
            densities: parse_densities(&self.densities)?,
            seeds: self.seeds,
            max_generations: DEFAULT_GENERATIONS,
        };
        experiment.run_count().map_err(|error| error.to_string())?;
        Ok(experiment)
    }
}

struct Running {
    task: Task<Result<(), ExperimentError>>,
    runs: Mutex<Receiver<Run>>,
    summarised_at: Duration,
}

#[derive(Resource, Default)]
pub struct Experimenter {
    pub is_open: bool,
    pub form: ExperimentForm,
    /// The one that the runs are of.
    pub experiment: Option<Experiment>,
    pub runs: Vec<Run>,
    pub summaries: Vec<Summary>,
    running: Option<Running>,
}

impl Experimenter {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    fn start(&mut self, simulation: &Simulation, tasks: &mut Tasks) -> Result<(), String> {
        let experiment = self.form.to_experiment(simulation.rules())?;
        let limits = simulation.limits();
        let (sender, receiver) = mpsc::channel();
        self.experiment = Some(experiment.clone());
        self.runs.clear();
        self.summaries.clear();
        let task = tasks.spawn(TaskKind::Background, "Running the experiment", move |progress| {
            // Sending fails only once nobody wants the runs, and then the task has been cancelled too.
            experiment.run(limits, progress, |run| _ = sender.send(run))
        });
        self.running = Some(Running { task, runs: Mutex::new(receiver), summarised_at: Duration::ZERO });
        Ok(())
    }
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    mut experimenter: ResMut<Experimenter>,
    mut simulation: ResMut<Simulation>,
    mut tasks: ResMut<Tasks>,
    mut notices: ResMut<Notices>,
) {
    for action in actions.read().filter(|action| matches!(action, Action::Experiment | Action::RunExperiment))
    {
        experimenter.is_open = true;
        match (action, &experimenter.running) {
            (Action::Experiment, _) => {}
            (_, Some(running)) => running.task.cancel(),
            (_, None) => {
                if let Err(error) = experimenter.start(&simulation, &mut tasks) {
                    notices.post(Severity::Error, error);
                }
            }
        }
    }
    for value in values.read() {
        if let ValueAction::OpenRun(index) = *value
            && let Some((experiment, run)) =
                experimenter.experiment.as_ref().zip(experimenter.runs.get(index))
        {
            let options = experiment.conditions(run.conditions).options(run.seed);
            simulation.load(SceneSource::OtherSoup(Box::new(options)));
            experimenter.is_open = false;
        }
    }
}

fn collect_runs(time: Res<Time<Real>>, mut experimenter: ResMut<Experimenter>, mut notices: ResMut<Notices>) {
    let Experimenter { experiment: Some(experiment), running: Some(running), runs, summaries, .. } =
        &mut *experimenter
    else {
        return;
    };
    let outcome = running.task.poll();
    runs.extend(running.runs.get_mut().into_iter().flat_map(|runs| runs.try_iter()));
    if outcome.is_some() || time.elapsed() >= running.summarised_at + SUMMARY_INTERVAL {
        *summaries = experiment.summarise(runs);
        running.summarised_at = time.elapsed();
    }
    let Some(outcome) = outcome else { return };
    if let Some(error) = outcome.err().filter(|_| !running.task.is_cancelled()) {
        notices.post(Severity::Error, error);
    }
    experimenter.running = None;
}
