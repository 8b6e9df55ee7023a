//! The soup search: rounds in the background, the gallery of its finds, and opening their soups.

mod preview;

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
pub use preview::FindPreview;

use super::Stage;
use super::action::{Action, ActionOrder, ValueAction};
use super::notices::{Notices, Severity};
use super::simulation::{SceneLoaded, Simulation};
use super::tasks::{Task, TaskKind, Tasks, take_result};
use crate::analysis::{SearchError, SearchResult, SearchSpec, Shard, SoupSearch};
use crate::job::{Progress, runs_in_background};
use crate::life::Limits;
use crate::seed::{HashSoup, HashSymmetry};
use crate::session::SceneSource;

/// The gallery grows this often. Where the frames stand still meanwhile, a round is shorter.
const ROUND_TIME: Duration = Duration::from_millis(400);
const BLOCKING_ROUND_TIME: Duration = Duration::from_millis(20);
/// Of more kinds than this, the gallery has the rarest.
const MAX_FINDS: usize = 300;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SoupSearcher>().add_observer(fly_to_find).add_systems(
        PostUpdate,
        (handle_actions.in_set(ActionOrder::Scenes), run_rounds.in_set(Stage::Follow)),
    );
}

/// One kind of object in the gallery.
#[derive(Clone)]
pub struct GalleryFind {
    pub code: String,
    pub name: Option<&'static str>,
    pub count: u64,
    pub soup: HashSoup,
    pub preview: Arc<FindPreview>,
}

/// What a search has found.
#[derive(Clone)]
pub struct Gallery {
    pub result: SearchResult,
    /// The rarest first.
    pub finds: Vec<GalleryFind>,
}

/// An opened soup, whose object is to be shown once it is in place.
struct OpenedFind {
    scene_name: Option<String>,
    code: String,
}

#[derive(Resource)]
pub struct SoupSearcher {
    /// Of the next search.
    pub symmetry: HashSymmetry,
    /// Of the next search, or empty for a random one.
    pub root: String,
    /// A search stops after so many soups more.
    pub soups: u64,
    pub gallery: Option<Gallery>,
    round: Option<Task<Result<(SoupSearch, Gallery), SearchError>>>,
    opened: Option<OpenedFind>,
}

impl Default for SoupSearcher {
    fn default() -> Self {
        Self {
            symmetry: default(),
            root: String::new(),
            soups: 1_000_000,
            gallery: None,
            round: None,
            opened: None,
        }
    }
}

impl SoupSearcher {
    pub fn is_running(&self) -> bool {
        self.round.is_some()
    }

    /// Whether starting would go on with the gallery's search, and not begin another.
    pub fn would_go_on(&self, simulation: &Simulation) -> bool {
        self.gallery.as_ref().map(|gallery| &gallery.result.spec).is_some_and(|spec| {
            SearchSpec::check_rule(&simulation.status().rule).is_ok_and(|rule| spec.rule() == rule.into())
                && spec.symmetry == self.symmetry
                && (self.root.is_empty() || self.root == spec.root())
        })
    }

    fn start(
        &mut self,
        simulation: &Simulation,
        tasks: &mut Tasks,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let mut gallery = match &self.gallery {
            Some(gallery) if self.would_go_on(simulation) => gallery.clone(),
            _ => {
                let root = Some(self.root.as_str()).filter(|root| !root.is_empty());
                let spec = SearchSpec::new(&simulation.status().rule, self.symmetry, root)?;
                Gallery { result: SearchResult::new(spec, Shard::WHOLE, None), finds: Vec::new() }
            }
        };
        gallery.result.goal = Some(gallery.result.soups().saturating_add(self.soups));
        // One core is left to the window.
        let limits =
            Limits { threads: simulation.limits().threads.saturating_sub(1).max(1), ..simulation.limits() };
        self.round = Some(tasks.spawn(TaskKind::Hidden, "Searching soups", move |progress| {
            run_round(SoupSearch::new(gallery.result, limits, progress)?, &gallery.finds, limits, progress)
        }));
        Ok(())
    }

    fn open(&mut self, soup: &HashSoup, code: Option<&str>, simulation: &mut Simulation) {
        let pattern = soup.to_pattern();
        self.opened =
            code.map(|code| OpenedFind { scene_name: pattern.metadata.name.clone(), code: code.to_owned() });
        simulation.load(SceneSource::Pattern(Arc::new(pattern)));
    }
}

/// `earlier` are the finds whose thumbnails have been made already.
fn run_round(
    mut search: SoupSearch,
    earlier: &[GalleryFind],
    limits: Limits,
    progress: &Progress,
) -> Result<(SoupSearch, Gallery), SearchError> {
    search.run_round(
        if runs_in_background() { ROUND_TIME } else { BLOCKING_ROUND_TIME },
        progress,
        progress,
    )?;
    let result = search.result().clone();
    let mut census = result.census();
    // Of finds that are as rare as each other, a newer one is the more surprising.
    census.sort_by_key(|find| (find.count, std::cmp::Reverse(find.samples.first())));
    let finds = census.into_iter().take(MAX_FINDS).filter_map(|find| {
        let soup = result.spec.soup(*find.samples.first()?);
        let preview = match earlier.iter().find(|known| known.code == find.apgcode) {
            Some(known) => known.preview.clone(),
            None => Arc::new(FindPreview::new(find.apgcode, &soup, limits, progress).unwrap_or_default()),
        };
        Some(GalleryFind { code: find.apgcode.to_owned(), name: find.name, count: find.count, soup, preview })
    });
    let finds = finds.collect();
    Ok((search, Gallery { result, finds }))
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    mut searcher: ResMut<SoupSearcher>,
    mut simulation: ResMut<Simulation>,
    mut tasks: ResMut<Tasks>,
    mut notices: ResMut<Notices>,
) {
    for _ in actions.read().filter(|&&action| action == Action::StartSoupSearch) {
        if searcher.is_running() {
            searcher.round = None;
        } else if let Err(error) = searcher.start(&simulation, &mut tasks) {
            notices.post(Severity::Error, error);
        }
    }
    for value in values.read() {
        let Some(gallery) = &searcher.gallery else { continue };
        let (soup, code) = match value {
            ValueAction::OpenFind(code) => {
                let Some(find) = gallery.finds.iter().find(|find| find.code == *code) else { continue };
                // Only what repeats has a place to fly to.
                (find.soup.clone(), Some(code.as_str()).filter(|code| code.starts_with('x')))
            }
            &ValueAction::OpenSearchedSoup(number) => (gallery.result.spec.soup(number), None),
            _ => continue,
        };
        searcher.open(&soup, code, &mut simulation);
    }
}

fn run_rounds(
    mut searcher: ResMut<SoupSearcher>,
    simulation: Res<Simulation>,
    mut tasks: ResMut<Tasks>,
    mut notices: ResMut<Notices>,
) {
    match take_result(&mut searcher.round) {
        Some(Ok((search, gallery))) => {
            if !search.is_finished() {
                let earlier = gallery.finds.clone();
                let limits = simulation.limits();
                let work = move |progress: &Progress| run_round(search, &earlier, limits, progress);
                searcher.round = Some(tasks.spawn(TaskKind::Hidden, "Searching soups", work));
            }
            searcher.gallery = Some(gallery);
        }
        Some(Err(error)) => notices.post(Severity::Error, error),
        None => {}
    }
}

fn fly_to_find(
    _: On<SceneLoaded>,
    mut searcher: ResMut<SoupSearcher>,
    simulation: Res<Simulation>,
    mut actions: MessageWriter<Action>,
    mut values: MessageWriter<ValueAction>,
) {
    let opened = searcher.opened.take();
    if let Some(opened) =
        opened.filter(|opened| opened.scene_name.as_ref() == Some(&simulation.document().name))
    {
        actions.write(Action::Analyse);
        values.write(ValueAction::FlyToKind(opened.code));
    }
}
