//! Everything that changes the cells or the document, and the queue that keeps it in order.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::{Document, LookChange, SoupChange};
use super::editing::EditTask;
use super::event::AnyError;
use super::picture::PictureChange;
use super::runner::HistoryRequest;
use crate::formats::{ParsedPattern, ReadOptions};
use crate::job::Progress;
use crate::life::{Edges, Limits, Metadata, Pattern, Rect, RevisionId, Rule, Size, Topology, UndoGroup};
use crate::seed::{Footage, LibraryPattern, SamplePicture, SceneOptions, Source};

/// Reads what only the platform can, such as its clipboard. It also gives the file, if the source came from one.
pub type SourceReader = Box<
    dyn FnOnce(&ReadOptions, Limits, &Progress) -> Result<(Source, Option<PathBuf>), AnyError> + Send + Sync,
>;

/// Where a new scene comes from.
pub enum SceneSource {
    /// The document's soup with this seed.
    Soup {
        seed: u64,
    },
    /// A soup with a rule and a grid of its own.
    OtherSoup(Box<SceneOptions>),
    /// The document's soup, on a grid of another size.
    ResizedSoup(Size),
    /// The document's picture.
    Picture,
    Sample(&'static SamplePicture),
    Text(String),
    Camera(Footage),
    File {
        path: PathBuf,
        as_picture: bool,
    },
    /// A scene of the data folder, with its document and timeline.
    EarlierScene {
        path: PathBuf,
        data_folder: PathBuf,
    },
    /// What was on the clipboard. A pattern is not opened, but handed over to be put down.
    PastedText(String),
    /// The same, to be opened whatever it is.
    OpenedText(String),
    #[cfg_attr(
        target_family = "wasm",
        expect(dead_code, reason = "a browser hands its clipboard over as text")
    )]
    Clipboard(SourceReader),
    Pattern(Arc<Pattern>),
    /// A pattern with its view and its warnings.
    Parsed(Box<ParsedPattern>),
    Library(&'static LibraryPattern),
}

#[derive(Clone, Copy, Debug)]
pub enum GridChange {
    Edges(Edges),
    Size(Size),
    Topology(Topology),
}

/// Each is worked out against the document as it is when its turn comes.
pub(super) enum Request {
    Load(SceneSource),
    Clear,
    Grid(GridChange),
    Rule(Rule),
    /// Looks for a lively rule, near the present one or anywhere.
    FindRule {
        is_near: bool,
        seed: u64,
    },
    Describe(Arc<Metadata>),
    Soup(SoupChange),
    Picture(PictureChange),
    /// The user has chosen a theme, which may have turned from dark to light.
    FollowTheme,
    Look(LookChange),
    NoteSaved {
        scene: RevisionId,
        path: PathBuf,
    },
    /// Puts the scene's start under the rule, and on the grid, that were chosen later.
    KeepChoices,
    Select(Option<Rect>),
    Edit(EditTask),
    History(HistoryRequest),
}

impl Request {
    /// Whether it was aimed at the cells on the screen, and so must not wait for a new scene and land there.
    fn is_for_scene_on_screen(&self) -> bool {
        match self {
            Self::Edit(EditTask::SendGliders { .. }) => false,
            Self::Edit(_)
            | Self::Select(_)
            | Self::History(_)
            | Self::Look(_)
            | Self::Describe(_)
            | Self::NoteSaved { .. }
            | Self::KeepChoices => true,
            _ => false,
        }
    }

    /// Whether it may bring cells that nobody has seen yet.
    fn may_bring_new_scene(&self) -> bool {
        matches!(self, Self::Load(_) | Self::Soup(_) | Self::Picture(_) | Self::FollowTheme)
    }

    /// Whether an earlier request is pointless once this one follows it, as those of a slider are.
    fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Load(new), Self::Load(old)) => discriminant(new) == discriminant(old),
            (Self::Grid(new), Self::Grid(old)) => discriminant(new) == discriminant(old),
            (Self::Soup(new), Self::Soup(old)) => discriminant(new) == discriminant(old),
            (Self::Picture(new), Self::Picture(old)) => discriminant(new) == discriminant(old),
            (Self::Rule(_), Self::Rule(_))
            | (Self::Select(_), Self::Select(_))
            | (Self::Clear, Self::Clear) => true,
            _ => false,
        }
    }

    /// Makes the change, if it is one of the document's settings.
    pub fn apply_to(&self, document: &mut Document) {
        match *self {
            Self::Soup(change) => document.soup.apply(change),
            Self::Picture(change) => document.picture.apply(change),
            Self::Look(change) => document.look.apply(change),
            Self::Select(rect) => document.selection = rect,
            Self::Describe(ref metadata) => document.describe(metadata),
            _ => {}
        }
    }
}

pub(super) struct Queued {
    pub request: Request,
    pub group: UndoGroup,
}

#[derive(Default)]
pub(super) struct RequestQueue(VecDeque<Queued>);

impl RequestQueue {
    /// Adds a request at the end. One for the scene on the screen goes ahead of any new scene, whether that is queued
    /// or `is_scene_loading` already, and of all that waits for it.
    pub fn push(&mut self, request: Request, group: UndoGroup, is_scene_loading: bool) {
        let waits_for_new_scene = |queued: &Request| {
            if is_scene_loading { !queued.is_for_scene_on_screen() } else { queued.may_bring_new_scene() }
        };
        let first_waiting =
            self.requests().position(waits_for_new_scene).filter(|_| request.is_for_scene_on_screen());
        let index = first_waiting.unwrap_or(self.0.len());
        if index > 0 && request.supersedes(&self.0[index - 1].request) {
            self.0[index - 1] = Queued { request, group };
        } else {
            self.0.insert(index, Queued { request, group });
        }
    }

    /// Puts back a request that could not be carried out yet.
    pub fn push_front(&mut self, queued: Queued) {
        self.0.push_front(queued);
    }

    pub fn pop_front(&mut self) -> Option<Queued> {
        self.0.pop_front()
    }

    pub fn front(&self) -> Option<&Request> {
        self.0.front().map(|queued| &queued.request)
    }

    /// Whether the next request must be carried out before a new scene is put in place.
    pub fn front_is_for_scene_on_screen(&self) -> bool {
        self.front().is_some_and(Request::is_for_scene_on_screen)
    }

    /// Takes the edits that are next.
    pub fn pop_edits(&mut self) -> Vec<EditTask> {
        let mut edits = Vec::new();
        while let Some(Request::Edit(_)) = self.front() {
            let is_first = edits.is_empty();
            if !is_first && !self.front_is_for_scene_on_screen() {
                break;
            }
            if let Some(Queued { request: Request::Edit(edit), .. }) = self.0.pop_front() {
                edits.push(edit);
            }
        }
        edits
    }

    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.0.iter().map(|queued| &queued.request)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops the requests that may bring new scenes, and says whether there were any.
    pub fn drop_new_scenes(&mut self) -> bool {
        let before = self.0.len();
        self.0.retain(|queued| !queued.request.may_bring_new_scene());
        self.0.len() < before
    }
}
