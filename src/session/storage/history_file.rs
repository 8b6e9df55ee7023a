//! The file that holds all of a saved scene but its present cells: its document, timeline and undo steps.
//! `docs/formats.md` describes it.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};

use super::document_json::{DocumentJson, RestoredScene, SceneJson};
use super::error::RestoreError;
use super::picture_json::PictureJson;
use crate::formats::{self, SceneView, SoupSpec};
use crate::job::Progress;
use crate::life::{
    CellSet, Cells, Change, HistoryRecord, InvalidRecord, Limits, Metadata, Patch, Pattern, Position,
    Revision, RevisionId, Rule, RuleSpec, StoredCells, UndoStep,
};
use crate::seed::{Picture, Soup};
use crate::session::document::Document;

const VERSION: u64 = 1;
/// The oldest steps are left out until the cells of all revisions take no more memory than this, and the file no
/// more room than that. A page draws no frame while it saves.
const MAX_CELL_BYTES: u64 = if crate::IN_BROWSER { 16 << 20 } else { 32 << 20 };
const MAX_FILE_BYTES: usize = if crate::IN_BROWSER { 8 << 20 } else { 64 << 20 };
/// About so many points of the population are kept of each revision.
const GRAPH_POINTS: usize = 256;

#[derive(Serialize, Deserialize)]
struct HistoryJson<'a> {
    version: u64,
    pictures: Vec<Cow<'a, PictureJson>>,
    scenes: Vec<SceneJson>,
    /// None, if the timeline was too large.
    revisions: Vec<RevisionJson<'a>>,
    present: StepJson,
    undo: Vec<StepJson>,
    redo: Vec<StepJson>,
}

#[derive(Serialize, Deserialize)]
struct StepJson {
    tip: RevisionId,
    generation: u128,
    document: DocumentJson,
}

#[derive(Serialize, Deserialize)]
struct RevisionJson<'a> {
    id: RevisionId,
    parent: Option<RevisionId>,
    generation: u128,
    reached: u128,
    graph: Vec<(u128, u128)>,
    change: Cow<'a, ChangeJson>,
}

/// Cells are RLE or macrocell.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ChangeJson {
    Whole(String),
    Patch { erased: String, covered: String, drawn: String },
    Rule(String),
}

/// A history file.
pub struct EncodedHistory {
    pub json: Vec<u8>,
    /// Otherwise it holds only the document.
    pub has_timeline: bool,
}

/// What a history file holds.
pub enum DecodedHistory {
    Whole(HistoryRecord<Document>),
    DocumentOnly(Document),
}

/// Encodes the records of one history. It remembers the revisions and pictures of the last, which never change.
#[derive(Default)]
pub struct HistoryEncoder {
    changes: HashMap<RevisionId, ChangeJson>,
    pictures: Vec<(Weak<Picture>, PictureJson)>,
}

impl HistoryEncoder {
    pub fn encode(&mut self, mut record: HistoryRecord<Document>) -> io::Result<EncodedHistory> {
        loop {
            if record.cell_bytes() <= MAX_CELL_BYTES {
                let json = self.encode_whole(&record)?;
                if json.len() <= MAX_FILE_BYTES || record.revisions.is_empty() {
                    return Ok(EncodedHistory { json, has_timeline: !record.revisions.is_empty() });
                }
            }
            if record.undo.is_empty() && record.redo.is_empty() {
                record.revisions.clear();
            } else {
                record.drop_oldest_steps();
            }
        }
    }

    fn encode_whole(&mut self, record: &HistoryRecord<Document>) -> io::Result<Vec<u8>> {
        self.encode_changes(record)?;
        self.encode_pictures(record)?;
        let mut scenes = Vec::new();
        let mut scene_indices = HashMap::new();
        let mut encode_step = |step: &UndoStep<Document>| {
            let document = &step.document;
            // Each scene has metadata of its own, which its documents share.
            let scene = *scene_indices.entry(Arc::as_ptr(&document.metadata)).or_insert_with(|| {
                let picture =
                    self.picture_index(&document.picture.image.picture).expect("it has just been encoded");
                scenes.push(SceneJson::encode(document, picture));
                scenes.len() - 1
            });
            let Position { tip, generation } = step.position;
            StepJson { tip, generation, document: DocumentJson::encode(document, scene) }
        };
        let present = encode_step(&record.present);
        let undo = record.undo.iter().map(&mut encode_step).collect();
        let redo = record.redo.iter().map(&mut encode_step).collect();
        let revisions = record.revisions.iter().map(|(&id, revision)| RevisionJson {
            id,
            parent: revision.parent,
            generation: revision.generation,
            reached: revision.reached,
            graph: thinned(&revision.graph),
            change: Cow::Borrowed(&self.changes[&id]),
        });
        let pictures = self.pictures.iter().map(|(_, json)| Cow::Borrowed(json)).collect();
        let file = HistoryJson {
            version: VERSION,
            pictures,
            scenes,
            revisions: revisions.collect(),
            present,
            undo,
            redo,
        };
        Ok(serde_json::to_vec(&file)?)
    }

    fn encode_changes(&mut self, record: &HistoryRecord<Document>) -> io::Result<()> {
        self.changes.retain(|id, _| record.revisions.contains_key(id));
        let soups: HashMap<RevisionId, Soup> = record
            .steps()
            .filter_map(|step| {
                Some((record.revisions.get(&step.position.tip)?.root, step.document.original_soup()?))
            })
            .collect();
        for (id, revision) in &record.revisions {
            if !self.changes.contains_key(id) {
                let soup = soups.get(id).copied().filter(|_| revision.generation == 0);
                self.changes.insert(*id, ChangeJson::encode(&revision.change, soup)?);
            }
        }
        Ok(())
    }

    fn encode_pictures(&mut self, record: &HistoryRecord<Document>) -> io::Result<()> {
        let images = || record.steps().map(|step| &step.document.picture.image);
        self.pictures
            .retain(|(known, _)| images().any(|image| known.as_ptr() == Arc::as_ptr(&image.picture)));
        for image in images() {
            if self.picture_index(&image.picture).is_none() {
                self.pictures.push((Arc::downgrade(&image.picture), PictureJson::encode(image)?));
            }
        }
        Ok(())
    }

    fn picture_index(&self, picture: &Arc<Picture>) -> Option<usize> {
        self.pictures.iter().position(|(known, _)| known.as_ptr() == Arc::as_ptr(picture))
    }
}

/// Evenly spaced points of a graph, with its last.
fn thinned(graph: &[(u128, u128)]) -> Vec<(u128, u128)> {
    let mut points: Vec<_> =
        graph.iter().copied().step_by(graph.len().div_ceil(GRAPH_POINTS).max(1)).collect();
    points.extend(graph.last());
    points.dedup();
    points
}

impl ChangeJson {
    /// Cells that are known to be a `soup` are written as its recipe.
    fn encode(change: &Change, soup: Option<Soup>) -> io::Result<Self> {
        Ok(match (change, soup) {
            (Change::Whole(pattern), Some(soup)) => {
                let view = SceneView { soup: Some(SoupSpec::from(soup)), ..SceneView::default() };
                let metadata = view.add_to(Metadata::default());
                Self::Whole(pattern_to_text(&Pattern { metadata, ..pattern.with_cells(CellSet::default()) })?)
            }
            (Change::Whole(pattern), None) => Self::Whole(pattern_to_text(pattern)?),
            (Change::Patch(patch), _) => Self::Patch {
                erased: cells_to_text(&patch.erased)?,
                covered: cells_to_text(&patch.covered)?,
                drawn: cells_to_text(&patch.drawn)?,
            },
            (Change::Rule(rule), _) => Self::Rule(rule.to_string()),
        })
    }

    fn decode(&self, limits: Limits, progress: &Progress) -> Result<Change, RestoreError> {
        let cells = |text: &str| -> Result<CellSet, RestoreError> {
            if text.is_empty() {
                return Ok(CellSet::default());
            }
            match formats::read(text.as_bytes(), limits, progress)?.pattern.cells {
                StoredCells::Rows(cells) => Ok(cells),
                StoredCells::Tree(_) => Err(RestoreError::damaged("an edit is not RLE")),
            }
        };
        Ok(match self {
            Self::Whole(text) => {
                let parsed = formats::read(text.as_bytes(), limits, progress)?;
                let soup = Soup::from_parsed(&parsed);
                let mut pattern = parsed.pattern;
                if let Some(soup) = soup {
                    let bytes = u128::from(soup.size.area() / 8);
                    let allocation =
                        limits.check_allocation(bytes, || format!("a soup of {} cells", soup.size));
                    allocation.map_err(|error| RestoreError::Unavailable(error.into()))?;
                    pattern.cells = StoredCells::Rows(CellSet::from_cells(&soup));
                }
                Change::Whole(Arc::new(pattern))
            }
            Self::Patch { erased, covered, drawn } => Change::Patch(Arc::new(Patch {
                erased: cells(erased)?,
                covered: cells(covered)?,
                drawn: cells(drawn)?,
            })),
            Self::Rule(rule) => Change::Rule(rule.parse::<RuleSpec>().map_err(RestoreError::damaged)?.rule),
        })
    }
}

fn pattern_to_text(pattern: &Pattern<impl Cells>) -> io::Result<String> {
    let mut text = Vec::new();
    formats::write_scene(pattern, &mut text, &Progress::default())?;
    String::from_utf8(text).map_err(io::Error::other)
}

/// Nothing, for no cells.
fn cells_to_text(cells: &CellSet) -> io::Result<String> {
    if cells.bounds().is_none() {
        return Ok(String::new());
    }
    let rule = if cells.layers() > 1 { Rule::ANY_STATES } else { Rule::LIFE };
    pattern_to_text(&Pattern { rule, ..Pattern::from_cells(cells) })
}

/// Reads the history of a scene whose present cells are at `generation`.
pub fn decode(
    file: &[u8],
    generation: u128,
    limits: Limits,
    progress: &Progress,
) -> Result<DecodedHistory, RestoreError> {
    #[derive(Deserialize)]
    struct Head {
        version: u64,
    }
    if serde_json::from_slice::<Head>(file)?.version > VERSION {
        return Err(RestoreError::LaterVersion);
    }
    let json: HistoryJson = serde_json::from_slice(file)?;
    let pictures =
        json.pictures.iter().map(|picture| picture.decode(limits)).collect::<Result<Vec<_>, _>>()?;
    let decode_scene = |scene: SceneJson| {
        let picture = pictures.get(scene.picture).ok_or(InvalidRecord)?;
        scene.decode(picture)
    };
    let scenes: Vec<RestoredScene> = json.scenes.into_iter().map(decode_scene).collect::<Result<_, _>>()?;
    let decode_step = |step: &StepJson| -> Result<UndoStep<Document>, RestoreError> {
        let document = step.document.decode(scenes.get(step.document.scene).ok_or(InvalidRecord)?)?;
        Ok(UndoStep { position: Position { tip: step.tip, generation: step.generation }, document })
    };
    let present = decode_step(&json.present)?;
    if json.revisions.is_empty() {
        return Ok(DecodedHistory::DocumentOnly(present.document));
    }
    let mut record = HistoryRecord {
        revisions: decode_revisions(json.revisions, limits, progress)?,
        present,
        undo: json.undo.iter().map(decode_step).collect::<Result<_, _>>()?,
        redo: json.redo.iter().map(decode_step).collect::<Result<_, _>>()?,
    };
    record.check(generation)?;
    count_picture_bytes(&mut record);
    Ok(DecodedHistory::Whole(record))
}

fn decode_revisions(
    revisions: Vec<RevisionJson>,
    limits: Limits,
    progress: &Progress,
) -> Result<BTreeMap<RevisionId, Revision>, RestoreError> {
    let mut decoded: BTreeMap<RevisionId, Revision> = BTreeMap::new();
    for RevisionJson { id, parent, generation, reached, graph, change } in revisions {
        let root = match parent {
            Some(parent) => decoded.get(&parent).ok_or(InvalidRecord)?.root,
            None => id,
        };
        let change = change.decode(limits, progress)?;
        decoded.insert(id, Revision { parent, root, generation, change, reached, graph, document_bytes: 0 });
    }
    Ok(decoded)
}

/// Counts each picture's memory with the first scene that has it.
fn count_picture_bytes(record: &mut HistoryRecord<Document>) {
    let mut first_scenes = HashMap::new();
    for step in record.steps() {
        let picture = &step.document.picture.image.picture;
        let root = record.revisions[&step.position.tip].root;
        first_scenes.entry(Arc::as_ptr(picture)).or_insert((root, picture.bytes()));
    }
    for (root, bytes) in first_scenes.into_values() {
        record.revisions.entry(root).and_modify(|revision| revision.document_bytes += bytes);
    }
}

/// What was done after a scene's first generation, only to be compared. `None` if the file cannot be read.
pub fn later_changes(file: &[u8]) -> Option<Vec<(u128, serde_json::Value)>> {
    #[derive(Deserialize)]
    struct Changes {
        revisions: Vec<DatedChange>,
    }
    #[derive(Deserialize)]
    struct DatedChange {
        generation: u128,
        change: serde_json::Value,
    }

    let Changes { revisions } = serde_json::from_slice(file).ok()?;
    let first = revisions.first().map(|revision| revision.generation);
    let later = revisions.into_iter().filter(|revision| Some(revision.generation) > first);
    Some(later.map(|revision| (revision.generation, revision.change)).collect())
}
